//! Lists the overloads that a row stands for, with their types as OpenCL C spells them.
//!
//! There is one for each signature, each member of its family, each address space of each pointer,
//! and each suffix. `T<n>(size_t, const T*)` under `vload` gives, among others,
//! `float4 vload4(size_t, const global float *)`.

use std::fmt;

use llspv_ir::AddressSpace;

use crate::source::opencl::builtins::convention::names;
use crate::source::opencl::builtins::family::{Binding, Kind, Scalar};
use crate::source::opencl::builtins::signature::{Element, Lanes, Param, Signature};
use crate::source::opencl::builtins::suffixes::{ROUNDINGS, Suffixes};
use crate::source::opencl::builtins::table::{Row, Traits};

/// The names of the address spaces, in the order of their numbers.
const SPACES: [&str; 5] = ["private", "global", "constant", "local", "generic"];

/// One overload of a row, under its name with suffixes.
#[derive(Clone)]
pub struct Member {
    pub row: &'static Row,
    pub name: String,
    pub suffixes: Suffixes,
    pub binding: Binding,
    pub result: Spelling,
    pub params: Vec<Spelling>,
    pub variadic: bool,
}

/// A type as OpenCL C spells it.
#[derive(Clone)]
pub struct Spelling {
    pub element: Element,
    /// The name of the type or of what it points to, such as `float4` or `read_only image2d_t`.
    pub name: String,
    /// The type of one lane, if that is a number.
    pub scalar: Option<Scalar>,
    /// The address space, if it is a pointer: one of [`SPACES`], or empty for C++'s plain pointer.
    pub space: Option<&'static str>,
    pub is_const: bool,
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let qualifier = if self.is_const { "const " } else { "" };
        match self.space {
            Some(space) => write!(f, "{qualifier}{space} {} *", self.name),
            None => f.write_str(&self.name),
        }
    }
}

pub fn of_row(stem: &str, row: &'static Row) -> Vec<Member> {
    let mut members = Vec::new();
    for signature in Signature::parse(row.overloads()) {
        for (binding, access) in bindings(&signature) {
            let spell = |&param: &Param| spellings(param, binding, access);
            let types = [&signature.result].into_iter().chain(&signature.params).map(spell);
            for mut params in product(types) {
                let result = params.remove(0);
                for (name, suffixes) in suffixed(stem, row.traits, &signature, binding, &result) {
                    let (result, params, variadic) =
                        (result.clone(), params.clone(), signature.variadic);
                    members.push(Member { row, name, suffixes, binding, result, params, variadic });
                }
            }
        }
    }
    members
}

/// Returns every list that takes one spelling from each of the choices (the Cartesian product).
fn product(choices: impl Iterator<Item = Vec<Spelling>>) -> Vec<Vec<Spelling>> {
    choices.fold(vec![Vec::new()], |lists, options| {
        let longer = |list: &Vec<_>| {
            options
                .iter()
                .map(|option| [list, std::slice::from_ref(option)].concat())
                .collect::<Vec<_>>()
        };
        lists.iter().flat_map(longer).collect()
    })
}

/// Returns the members of the family that differ in a variable that the signature uses.
fn bindings(signature: &Signature) -> Vec<(Binding, usize)> {
    let uses = |test: &dyn Fn(&Param) -> bool| {
        test(&signature.result) || signature.params.iter().any(test)
    };
    let depends_on_scalar = |param: &Param| {
        use Element::{AnySign, I, Pair, T, Truth, U, Wide};
        matches!(param.element, T | I | U | AnySign | Wide | Pair | Truth)
    };
    signature.family.members(
        uses(&depends_on_scalar),
        [0, 1].map(|index| uses(&|param| param.lanes == Lanes::Variable(index))),
        uses(&|param| matches!(param.element, Element::Image | Element::Sampled)),
    )
}

/// Returns the types that a parameter may have in one member of the family. There are several if it
/// has a choice of sign or of address space.
fn spellings(param: Param, binding: Binding, access: usize) -> Vec<Spelling> {
    let lanes = param.lanes.count(binding);
    let word = param.text.rsplit(' ').next().unwrap_or_default().trim_end_matches('*');
    let number = |scalar: Scalar| (Some(scalar), vector_name(scalar.name(), lanes));
    let names = match param.element {
        Element::Flag if lanes > 1 => vec![number(Scalar::new(Kind::Signed, 8))],
        Element::Flag | Element::Bool => vec![(None, vector_name("bool", lanes))],
        Element::Integer => vec![number(Scalar::new(Kind::Unsigned, 32))],
        Element::AnySign => [Kind::Signed, Kind::Unsigned]
            .map(|kind| number(Scalar::new(kind, binding.scalar.bits)))
            .into(),
        Element::Pair => vec![(None, format!("{}_pair", number(binding.scalar).1))],
        Element::Image => {
            let access = ["read_only", "write_only", "read_write"][access];
            vec![(None, format!("{access} image{}_t", binding.image.name()))]
        }
        Element::Sampled => {
            vec![(None, format!("__spirv_SampledImage__image{}_ro_t", binding.image.name()))]
        }
        Element::Size => vec![(None, vector_name("size_t", lanes))],
        Element::Enumerant | Element::Order | Element::Scope => vec![(None, word.to_owned())],
        element => vec![
            element.scalar(binding.scalar, 64, lanes > 1).map_or((None, word.to_owned()), number),
        ],
    };
    let spaces = (0..).zip(SPACES).filter(|&(space, _)| param.may_point_into(AddressSpace(space)));
    let spaces = spaces.map(|(_, name)| Some(name)).chain((!param.is_pointer()).then_some(None));
    let (element, is_const) = (param.element, param.text.starts_with("const "));
    let in_space = |space| {
        names.iter().cloned().map(move |(scalar, name)| Spelling {
            element,
            name,
            scalar,
            space,
            is_const,
        })
    };
    spaces.flat_map(in_space).collect()
}

pub fn vector_name(scalar: &str, lanes: u32) -> String {
    if lanes == 1 { scalar.to_owned() } else { format!("{scalar}{lanes}") }
}

/// Returns each name that the traits allow for one overload, with its saturation and rounding.
fn suffixed(
    stem: &str,
    traits: Traits,
    signature: &Signature,
    binding: Binding,
    result: &Spelling,
) -> Vec<(String, Suffixes)> {
    let mut name = stem.to_owned();
    if traits.contains(Traits::LANES) {
        name = vector_name(stem, binding.lanes[0]);
    }
    if traits.contains(Traits::RESULT) && stem.starts_with(names::PREFIX) {
        name = format!("{stem}_R{}", result.name);
    }
    if traits.contains(Traits::EXPLICIT) && signature.position(Element::Order).is_some() {
        name += "_explicit";
    }
    let options = |allowed, suffixes: &'static [&'static str]| {
        [&""].into_iter().chain(if traits.contains(allowed) { suffixes } else { &[] })
    };
    let with_rounding = |saturation| {
        options(Traits::ROUNDING, &ROUNDINGS).map(move |rounding| format!("{saturation}{rounding}"))
    };
    let finish = |suffixes: String| {
        (name.clone() + &suffixes, Suffixes::split_conversion(suffixes.as_bytes()).1)
    };
    options(Traits::SATURATION, &["_sat"]).flat_map(with_rounding).map(finish).collect()
}
