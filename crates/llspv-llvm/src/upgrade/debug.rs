//! The parts of reading debug information that bitcode and text share.

use llspv_ir::debug::{DebugInfo, Di, Record, expression};
use llspv_ir::{Body, Constant, ConstantKind, EntityRef, Inst, Module, Op, Value};

/// The name of the list of compile units.
pub(crate) const UNITS: &[u8] = b"llvm.dbg.cu";

/// The key of the one module flag that is read along with the debug information.
pub(crate) const DWARF_VERSION: &[u8] = b"Dwarf Version";

/// Whether a constant can be a node of debug information. An address cannot.
pub(crate) fn is_plain_number(module: &Module, constant: Constant) -> bool {
    matches!(module.constants[constant].kind, ConstantKind::Bits(_))
}

/// Takes the compile units, or the version of DWARF, from the named metadata that has them.
pub(crate) fn note_debug_list(module: &mut Module, name: &[u8], nodes: &[Di]) {
    if name == UNITS {
        return module.debug.units.extend(nodes);
    }
    let version = |&flag: &Di| {
        let mut items = module.debug.get(flag).items().skip(1);
        let is_version = &module.symbols[items.next()?.as_text()] == DWARF_VERSION;
        module.constants.bits(items.next()?.as_constant()?).filter(|_| is_version)
    };
    if let Some(version) = nodes.iter().find_map(version).filter(|_| name == b"llvm.module.flags") {
        module.debug.dwarf_version = version as u32;
    }
}

/// Turns the record of a `#dbg_assign` into a plain one.
///
/// Such a record follows the store that it is about, unless the optimiser has removed that. While the
/// store is there, the variable is in memory, where later stores without a record may change it.
pub(crate) fn assignment(
    debug: &mut DebugInfo,
    body: &Body,
    record: &mut Record,
    address: Option<Value>,
    to_address: Di,
) {
    let previous =
        record.before.index().checked_sub(1).and_then(|it| body.insts.get(Inst::new(it)));
    let is_stored = previous
        .is_some_and(|it| matches!(it.op, Op::Store { .. } | Op::Call { .. } | Op::Alloca { .. }));
    if let Some(address) = address.filter(|it| is_stored && it.inst().is_some()) {
        let load = [debug.get(to_address).fields, &[expression::DEREF]].concat();
        let words =
            expression::join(&load, expression::split(debug.get(record.expression).fields).1);
        (record.values, record.expression) = ([address][..].into(), debug.expression(&words));
    }
}
