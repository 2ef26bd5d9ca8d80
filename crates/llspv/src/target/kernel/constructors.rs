//! Turns the lists of a module's constructors and destructors into entry points.
//!
//! SPIR-V 1.1 has the execution modes `Initializer` and `Finalizer` for a kernel that runs when a
//! program is loaded or released. It puts several such kernels in no order, so one kernel calls all
//! the functions of a list, by their priorities:
//!
//! ```text
//! @llvm.global_ctors = [{ 200, @second }, { 100, @first }]
//!
//! =>
//!
//! define spir_kernel void @__llspv_initialize() {    ; with the mode Initializer
//!   call void @first()
//!   call void @second()
//! ```
//!
//! C++ for OpenCL lists a kernel, which its users run by name. If that is all, it gets the mode
//! itself.

use llspv_ir::{
    CallingConvention, Constant, ConstantKind, Fault, Func, Global, MdNode, Module, Op, Result,
    Site, Type,
};
use llspv_passes::{Context, add_internal_function, define};
use llspv_spirv::ExecutionMode;

use crate::source::opencl::builtins::function_behind;

/// Each list, with the kernel that it becomes and that kernel's mode.
const LISTS: [(&[u8], &[u8], ExecutionMode); 2] = [
    (b"llvm.global_ctors", b"__llspv_initialize", ExecutionMode::Initializer),
    (b"llvm.global_dtors", b"__llspv_finalize", ExecutionMode::Finalizer),
];

/// Empties both lists, unless the driver has function pointers and so reads them itself.
pub(super) fn make_entry_points(module: &mut Module, cx: &mut Context) -> Result<()> {
    if cx.legality.function_pointers.is_present() {
        return Ok(());
    }
    for (list, name, mode) in LISTS {
        let Some(list) = module.symbols.find(list) else { continue };
        let Some(list) = module.globals.keys().find(|&it| module.globals[it].name == list) else {
            continue;
        };
        let mut functions = take_functions(module, list).map_err(|it| it.at(Site::Global(list)))?;
        if mode == ExecutionMode::Finalizer {
            functions.reverse();
        }
        let kernel = match functions[..] {
            [] => continue,
            [only]
                if module.functions[only].is_kernel() && module.functions[only].body.is_some() =>
            {
                only
            }
            _ => {
                let signature = module.types.function(Type::VOID, &[]);
                let kernel = add_internal_function(module, name, signature);
                module.functions[kernel].convention = CallingConvention::SPIR_KERNEL;
                define(module, &mut cx.rewriter, kernel, |b, _| {
                    functions.iter().for_each(|&func| _ = b.call(func, &[]));
                    b.push(Op::Return { value: None }, Type::VOID);
                    Ok(())
                })?;
                kernel
            }
        };
        state_mode(module, kernel, mode);
    }
    Ok(())
}

/// Empties a list, and returns its functions from the lowest priority to the highest.
fn take_functions(module: &mut Module, list: Global) -> Result<Vec<Func>> {
    let Some(entries) = module.globals[list].initializer else { return Ok(Vec::new()) };
    let (types, constants) = (&module.types, &module.constants);
    let mut found = Vec::new();
    let mut each = Vec::new();
    constants.for_each_part(entries, |entry| each.push(entry));
    // An array of numbers has no parts. It stands for its elements, which are refused below.
    each.extend(matches!(constants[entries].kind, ConstantKind::Numbers(_)).then_some(entries));
    for entry in each.into_iter().filter(|&entry| !constants.is_zero(entry)) {
        let mut fields = Vec::<Constant>::new();
        constants.for_each_part(entry, |field| fields.push(field));
        let [priority, callee, ..] = fields[..] else {
            return Err(Fault::invalid(
                "an entry of this list must have a priority and a function",
            ));
        };
        let func = function_behind(module, callee).filter(|&it| module.signature(it).1.is_empty());
        match func {
            Some(func) => found.push((constants.signed_bits(types, priority), func)),
            None if constants.is_zero(callee) => {}
            None => {
                return Err(Fault::unsupported(
                    "this list may hold only functions without parameters",
                ));
            }
        }
    }
    let empty = module.types.array(Type::I8, 0);
    module.globals[list].value_type = empty;
    module.globals[list].initializer = Some(module.constants.zero(&module.types, empty));
    found.sort_by_key(|entry| entry.0);
    Ok(found.into_iter().map(|entry| entry.1).collect())
}

/// Adds a mode for a kernel to `!spirv.ExecutionMode`.
fn state_mode(module: &mut Module, kernel: Func, mode: ExecutionMode) {
    let items = [
        module.function_address(kernel),
        module.constants.number(&module.types, Type::I32, mode.0.into()),
    ];
    let items = items.map(|item| Some(module.metadata.nodes.push(MdNode::Constant(item))));
    let node = module.metadata.nodes.push(MdNode::Tuple { distinct: false, items: items.into() });
    let name = module.symbols.intern(b"spirv.ExecutionMode");
    match module.metadata.named.iter_mut().find(|entry| entry.0 == name) {
        Some(entry) => entry.1.push(node),
        None => module.metadata.named.push((name, vec![node])),
    }
}
