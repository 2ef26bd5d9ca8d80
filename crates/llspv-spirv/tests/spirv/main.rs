//! Tests of the public interface. They need no external tool.

mod builder;
mod disassembler;
mod grammar;
mod requirements;

use llspv_spirv::*;

const INT: Type<'static> = Type::Int { width: 32, signed: false };

fn kernel_for(target: Target) -> Builder {
    let mut builder = Builder::new(target);
    builder.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
    builder
}

fn kernel() -> Builder {
    kernel_for(Target::default())
}

/// Finishes the module, and returns the assembly that follows its memory model.
fn body(builder: Builder) -> String {
    let text = disassemble(&builder.finish().unwrap().parts.concat()).unwrap();
    text.split_once("OpMemoryModel Physical64 OpenCL\n").unwrap().1.to_owned()
}

fn failure(builder: Builder) -> String {
    builder.finish().unwrap_err().to_string()
}

/// Opens a definition and its first block.
fn begin(builder: &mut Builder) {
    let void = builder.ty(Type::Void);
    let signature = builder.ty(Type::Function { result: void, parameters: &[] });
    let ids = builder.ids(2);
    builder.begin_function(FunctionKind::Definition, void, ids, FunctionControl::None, signature);
    builder.op(Op::Label, ids.offset(1));
}
