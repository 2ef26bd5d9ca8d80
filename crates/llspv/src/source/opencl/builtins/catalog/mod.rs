//! Spells the table out for people and for front ends.
//!
//! `llspv --builtins` lists the names, and `--builtins NAME` the overloads of one.
//! `--builtin-header` writes a [`header`] that declares the `__spirv_*` ones. Compiling a module
//! uses none of this.

mod header;
mod members;

use std::collections::BTreeSet;
use std::fmt;

use llspv_spirv::{AddressingModel, Builder, ExtensionSet, MemoryModel, Op, Quantifier, Target};

pub use self::header::builtin_header;
use self::members::Member;
use super::convention::names;
use super::family::Binding;
use super::operation::Operation;
use super::suffixes::Suffixes;
use super::table::{self, Traits};

/// One overload of a builtin, with its types as OpenCL C spells them.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BuiltinOverload {
    /// The name with its suffixes, as in `convert_int4_sat`.
    pub name: String,
    /// The type of the result.
    pub result: String,
    /// The type of each parameter. A last `...` stands for any further ones.
    pub params: Vec<String>,
    /// The instruction or the variable that does the work of a call.
    pub becomes: String,
}

/// Writes a line such as `float4 acos(float4) -> OpenCL.std acos`.
impl fmt::Display for BuiltinOverload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}({}) -> {}", self.result, self.name, self.params.join(", "), self.becomes)
    }
}

/// The error for a name that no builtin has. Its message suggests a similar name if there is one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{}` is no builtin{}", name.escape_debug(), nearest.as_ref().map_or(String::new(), |it| format!("; did you mean `{it}`?")))]
pub struct UnknownBuiltin {
    name: String,
    nearest: Option<String>,
}

/// Returns the names of all builtins, sorted, and without their suffixes.
pub fn builtin_names() -> Vec<String> {
    let untyped = untyped_instructions().map(|op| format!("{}{}", names::PREFIX, op.name()));
    let names: BTreeSet<_> = table::names().map(String::from).chain(untyped).collect();
    names.into_iter().collect()
}

/// Returns the overloads of a builtin. `becomes` says what the target makes of each.
pub fn describe_overloads(
    name: &str,
    becomes: impl Fn(Operation, Binding, Suffixes) -> String,
) -> Result<Vec<BuiltinOverload>, UnknownBuiltin> {
    let (stem, has_suffixes) = if name.starts_with(names::PREFIX) {
        let (stem, suffixes) = names::split(name);
        (stem, suffixes.result.is_some() || !suffixes.traits().is_empty())
    } else {
        let stem = table::stem(name.as_bytes()).map_or(name, |(stem, _)| &name[..stem.len()]);
        (stem.into(), stem != name)
    };
    let is_lenient = |row: &table::Row| row.traits.contains(Traits::LENIENT);
    let only_lenient = table::rows_named(stem.as_bytes()).all(is_lenient);
    let rows = table::rows_named(stem.as_bytes()).filter(|row| only_lenient || !is_lenient(row));
    let mut seen = BTreeSet::new();
    let mut overloads: Vec<_> = rows
        .flat_map(|row| members::of_row(&stem, row))
        .filter(|member| !has_suffixes || member.name == name)
        .map(|it| from_member(&it, becomes(it.row.operation, it.binding, it.suffixes)))
        .filter(|overload| {
            seen.insert((overload.name.clone(), overload.params.clone(), overload.result.clone()))
        })
        .collect();
    let instruction = names::instruction(&stem).filter(|_| overloads.is_empty() && !has_suffixes);
    overloads.extend(untyped_instructions().find(|&op| Some(op) == instruction).map(from_grammar));
    if overloads.is_empty() {
        let nearest = names::nearest(name).filter(|nearest| nearest != name);
        return Err(UnknownBuiltin { name: name.to_owned(), nearest });
    }
    Ok(overloads)
}

/// Returns the instructions that a kernel can call although they have no row.
fn untyped_instructions() -> impl Iterator<Item = Op> {
    let mut kernel = Builder::new(Target { extensions: ExtensionSet::all(), ..Target::default() });
    kernel.memory_model(AddressingModel::Physical64, MemoryModel::OpenCL);
    Op::all().filter(move |&op| names::needs_no_row(op) && kernel.allows(op))
}

/// Describes an instruction that has no row, by the operands that SPIR-V's grammar gives it.
fn from_grammar(op: Op) -> BuiltinOverload {
    let param = |operand: &llspv_spirv::OperandInfo| {
        let kind = operand.kind.name().trim_start_matches("Id");
        let ty = if kind == "Ref" { "any" } else { kind };
        match operand.quantifier {
            Quantifier::One => ty.to_owned(),
            Quantifier::Optional => format!("[{ty}]"),
            Quantifier::Many => "...".to_owned(),
        }
    };
    BuiltinOverload {
        name: format!("{}{}", names::PREFIX, op.name()),
        result: if op.has_result() { "any" } else { "void" }.to_owned(),
        params: op.inputs().iter().map(param).collect(),
        becomes: op.to_string(),
    }
}

fn from_member(member: &Member, becomes: String) -> BuiltinOverload {
    let params = member.params.iter().map(|param| param.to_string());
    BuiltinOverload {
        name: member.name.clone(),
        result: member.result.to_string(),
        params: params.chain(member.variadic.then(|| "...".to_owned())).collect(),
        becomes,
    }
}
