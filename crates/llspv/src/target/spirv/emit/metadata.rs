//! Reads SPIR-V's enumerants and operands from the tuples of `!spirv.*` metadata.
//!
//! Metadata is unchecked input, so each number is looked up in the grammar before it is written. An
//! error here is a phrase that says why, which [`malformed`] turns into a fault.

use llspv_ir::{Fault, Md, Module, Result, Type};
use llspv_spirv::{Category, Enumerant, Kind, Operand, Quantifier};

/// Returns the fault for a bad node of `!spirv.{name}`.
pub(crate) fn malformed(name: &str, why: impl std::fmt::Display) -> Fault {
    Fault::invalid(format!("`!spirv.{name}` is malformed: {why}"))
}

fn word(module: &Module, node: Md, index: usize) -> Option<u32> {
    u32::try_from(module.md_integer(node, index)?).ok()
}

/// Reads the item at `index` of a tuple as the number of an enumerant of this kind.
pub(crate) fn enumerant(
    module: &Module,
    node: Md,
    index: usize,
    kind: Kind,
) -> Result<Enumerant, String> {
    let value = word(module, node, index);
    let value = value.ok_or_else(|| format!("item {} is no 32-bit integer", index + 1))?;
    let found = Some(Enumerant { kind, value }).filter(|found| found.is_known());
    found.ok_or_else(|| format!("{value} is no {}", kind.name()))
}

/// Reads the items of a tuple from `first` on as the operands of `owner`.
pub(crate) fn operands(
    module: &Module,
    node: Md,
    first: usize,
    owner: Enumerant,
) -> Result<Vec<Operand<'_>>, String> {
    let (infos, given) = (owner.operands(), module.metadata.items(node).len() - first);
    let is_open = infos.last().is_some_and(|info| info.quantifier == Quantifier::Many);
    if given != infos.len() && !(is_open && given > infos.len()) {
        let count = infos.len();
        return Err(format!("{owner} takes {count} operand{}", if count == 1 { "" } else { "s" }));
    }
    let operand = |index: usize| {
        let (kind, at) = (infos[index.min(infos.len() - 1)].kind, first + index);
        let float = || {
            let constant = module.metadata.constant(module.metadata.item(node, at)?)?;
            let bits = module.constants.bits(constant)?;
            (module.constants[constant].ty == Type::FLOAT).then_some(bits as u32)
        };
        let operand = match kind {
            Kind::LiteralString => module.md_string(node, at).map(Operand::String),
            Kind::LiteralInteger => word(module, node, at).map(Operand::Literal),
            Kind::LiteralFloat => float().map(Operand::Literal),
            _ if kind.category() == Category::Id => return Err(format!("{owner} takes an id")),
            _ => return enumerant(module, node, at, kind).map(Operand::Enumerant),
        };
        operand.ok_or_else(|| format!("operand {} of {owner} is no {}", index + 1, kind.name()))
    };
    (0..given).map(operand).collect()
}
