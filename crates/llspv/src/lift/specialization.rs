//! Lists specialization constants, and gives them their values.

use llspv_ir::{Result, Site, Type, Value};
use llspv_spirv::{Decoration, Op};
use rustc_hash::FxHashMap;

use super::ids::Entity;
use super::words::{HEADER_WORDS, Instruction, words};
use super::{Lifter, require};

/// A constant that the host may set.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct SpecializationConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// The width of its type, which is 1 for a boolean.
    pub bits: u32,
    pub is_float: bool,
    /// The bits of the value that it has unless it is set.
    pub default: u64,
}

/// Returns the specialization constants of a kernel or a shader, in the order of the module.
pub(crate) fn specialization_constants(bytes: &[u8]) -> Result<Vec<SpecializationConstant>> {
    let (words, mut offset) = (words(bytes)?, HEADER_WORDS);
    let (mut spec_ids, mut scalars) = (FxHashMap::default(), FxHashMap::default());
    let mut found = Vec::new();
    while offset < words.len() {
        let inst = Instruction::read(&words, &mut offset)?;
        match (inst.op, inst.operands) {
            (Op::Decorate, &[target, what, id]) if Decoration(what) == Decoration::SpecId => {
                spec_ids.insert(target, id);
            }
            (Op::GroupDecorate, [group, targets @ ..]) if let Some(&id) = spec_ids.get(group) => {
                spec_ids.extend(targets.iter().map(|&target| (target, id)));
            }
            (Op::TypeBool, _) => _ = scalars.insert(inst.result, (1, false)),
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => {
                scalars.insert(inst.result, (bits, inst.op == Op::TypeFloat));
            }
            (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, literal) => {
                let Some(&id) = spec_ids.get(&inst.result) else { continue };
                let scalar = scalars.get(&inst.result_type).filter(|it| (1..=64).contains(&it.0));
                require(scalar.is_some(), "a specialization constant must be a scalar")
                    .map_err(|fault| inst.blame(fault))?;
                let (bits, is_float) = scalar.copied().unwrap_or_default();
                let value = literal.iter().take(2).rfold(0, |high, &low| high << 32 | low as u64);
                let value = value | u64::from(inst.op == Op::SpecConstantTrue);
                let default = value & u64::MAX >> (64 - bits);
                found.push(SpecializationConstant { id, bits, is_float, default });
            }
            (Op::Function, _) => break,
            _ => {}
        }
    }
    Ok(found)
}

pub(super) struct Specialization {
    /// The value for each id that the caller has set.
    values: FxHashMap<u32, u64>,
}

impl Specialization {
    pub fn new(values: &[(u32, u64)]) -> Self {
        Self { values: values.iter().copied().collect() }
    }
}

impl<'a> Lifter<'a> {
    /// Lifts an `OpSpecConstant`, an `OpSpecConstantTrue` or an `OpSpecConstantFalse`.
    pub(super) fn specialize(&mut self, inst: &Instruction, ty: Type) -> Result<Entity> {
        let default = self.literal(inst, ty)?;
        let Some(id) = self.decoration(inst.result, Decoration::SpecId).map(|it| it.number())
        else {
            return Ok(Entity::Value(default.into()));
        };
        Ok(match self.specialization.values.get(&id) {
            Some(&bits) => {
                Entity::Value(self.b.number(ty, if ty == Type::I1 { bits.min(1) } else { bits }))
            }
            None if self.settings.keeps_specialization => Entity::Specializable(default),
            None => Entity::Value(default.into()),
        })
    }

    /// Appends the call that stands for a specialization constant which is kept.
    pub(super) fn call_spec_constant(&mut self, inst: &Instruction, ty: Type) -> Result<Value> {
        let id = self.decoration(inst.result, Decoration::SpecId).map_or(0, |it| it.number());
        let args = [self.b.number(Type::I32, id.into()), self.literal(inst, ty)?.into()];
        let code = match ty {
            Type::I1 => "b",
            Type::I8 => "c",
            Type::I16 => "s",
            Type::I32 => "i",
            Type::I64 => "l",
            Type::HALF => "Dh",
            Type::FLOAT => "f",
            Type::DOUBLE => "d",
            _ => {
                self.warn_of_fixed_default(inst.result);
                return Ok(args[1]);
            }
        };
        let func =
            self.b.declare(&format!("_Z20__spirv_SpecConstanti{code}"), ty, &[Type::I32, ty]);
        Ok(self.b.call(func, &args))
    }

    pub(super) fn warn_of_fixed_default(&mut self, id: u32) {
        let message = format!(
            "%{id} depends on a specialization constant, but is needed before the kernel is built, \
             so that use gets the default; `--spec-const` sets another value"
        );
        self.warn(message, Site::Module);
    }
}
