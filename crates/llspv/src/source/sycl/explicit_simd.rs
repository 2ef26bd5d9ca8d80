//! Prepares a module of explicit SIMD code (ESIMD), in which one thread computes on whole vectors.
//!
//! Its functions have the attribute `"VCFunction"`. Their vectors may have any number of lanes, and
//! go as they are to `llvm.genx.*` intrinsics, which the driver knows. So the pass lifts the
//! target's limit on lanes.
//!
//! A global in address space 0 is a variable of each thread, which lives in its registers. It moves
//! to the space for SPIR-V's storage class `Private`, which the driver reads as space 0 again:
//!
//! ```text
//! @v = global <16 x i32> zeroinitializer "VCGlobalVariable"
//! %x = load <16 x i32>, ptr @v
//!   =>
//! @v = addrspace(10) global <16 x i32> zeroinitializer "VCGlobalVariable"
//! %p = call ptr @__spirv_Bitcast(ptr addrspace(10) @v)
//! %x = load <16 x i32>, ptr %p
//! ```

use llspv_ir::{
    Builder, Constant, ConstantKind, EntitySet, Fault, Global, GlobalVariable, Module, Op, Result,
    Rewrite, Site, Value, Visit, limits,
};
use llspv_passes::Context;
use rustc_hash::FxHashMap;

use crate::space;

/// Whether the module has explicit SIMD code.
pub(crate) fn is_explicit_simd(module: &Module) -> bool {
    module.symbols.find(b"VCFunction").is_some()
}

/// Whether the module has a variable of this name that belongs to explicit SIMD code.
pub(crate) fn has_simd_variable(module: &Module, name: &str) -> bool {
    let is_it = |data: &GlobalVariable| &module.symbols[data.name] == name.as_bytes();
    module.globals.values().any(|data| is_it(data) && is_simd_variable(module, data))
}

fn is_simd_variable(module: &Module, data: &GlobalVariable) -> bool {
    module
        .attributes
        .of_function(data.attributes)
        .string(&module.symbols, "VCGlobalVariable")
        .is_some()
}

pub(super) fn read(module: &mut Module, cx: &mut Context) -> Result<()> {
    cx.legality.any_vector_lanes |= cx.legality.explicit_simd && is_explicit_simd(module);
    let is_per_thread = |&global: &Global| {
        let data = &module.globals[global];
        data.space == space::PRIVATE && is_simd_variable(module, data)
    };
    let variables: Vec<Global> = module.globals.keys().filter(is_per_thread).collect();
    let Some(&first) = variables.first() else { return Ok(()) };
    if !cx.legality.explicit_simd {
        return Err(Fault::unsupported(format!("{} has no variable of one thread outside a function", cx.legality.name))
            .note("for SPIR-V, `--spirv-ext=+SPV_INTEL_vector_compute` allows those of explicit SIMD code")
            .at(Site::Global(first)));
    }
    let mut pass = Move { moved: FxHashMap::default(), affected: EntitySet::new(), depth: 0 };
    for global in variables {
        let old = module.global_address(global);
        module.globals[global].space = space::SHADER_PRIVATE;
        pass.moved.insert(old, module.global_address(global));
    }
    for constant in module.constants.keys() {
        let mut is_affected = pass.moved.contains_key(&constant);
        module.constants.for_each_part(constant, |it| is_affected |= pass.affected.contains(it));
        if is_affected {
            pass.affected.insert(constant);
        }
    }
    for (global, data) in &module.globals {
        if data.initializer.is_some_and(|value| pass.affected.contains(value))
            && !module.symbols[data.name].starts_with(b"llvm.")
        {
            return Err(misplaced().at(Site::Global(global)));
        }
    }
    module.functions.keys().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut pass))
}

fn misplaced() -> Fault {
    Fault::unsupported("this constant cannot hold the address of a variable of one thread")
}

struct Move {
    /// The new address for each old one.
    moved: FxHashMap<Constant, Constant>,
    /// The constants that are or contain an old address.
    affected: EntitySet<Constant>,
    /// How many expressions enclose the constant that is being replaced.
    depth: u32,
}

impl Rewrite for Move {
    /// Computes a constant that has an old address with instructions.
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        if !self.affected.contains(constant) {
            return Ok(constant.into());
        }
        let data = b.module.constants[constant].clone();
        if let Some(&address) = self.moved.get(&constant) {
            let (global, from) = (b.module.constants.global(address), b.type_of(address.into()));
            // The suffix keeps the pointee of each variable apart.
            let name = format!("__spirv_Bitcast_RP{}", global.map_or(0, Global::as_u32));
            let cast = b.declare(&name, data.ty, &[from]);
            return Ok(b.call(cast, &[address.into()]));
        }
        let ConstantKind::Expr(expr) = data.kind else { return Err(misplaced()) };
        let (Op::Cast { value: inner, .. } | Op::Gep { base: inner, .. }) = expr.op else {
            return Err(misplaced());
        };
        let is_plain =
            |index: &Value| index.constant().is_some_and(|it| !self.affected.contains(it));
        if self.depth == limits::CONSTANT_DEPTH || !expr.pool.iter().all(is_plain) {
            return Err(misplaced());
        }
        self.depth += 1;
        let inner = self.constant(b, inner.constant().expect("it is a constant's operand"))?;
        self.depth -= 1;
        Ok(match expr.op {
            Op::Gep { flags, source, .. } => b.gep(flags, source, inner, &expr.pool),
            Op::Cast { op, .. } => b.cast(op, inner, data.ty),
            _ => unreachable!("other operations have been refused"),
        })
    }

    fn instruction(&mut self, _: &mut Builder, _: Visit) -> Result<Option<Value>> {
        Ok(None)
    }
}
