//! Reads the type table.
//!
//! Each record defines the next type from the numbers of earlier ones. Typed pointers become opaque
//! pointers or handles, and what they pointed to is remembered for the hints of parameters.

use llspv_ir::{AddressSpace, FloatKind, Result, Symbol, TargetType, Type, TypeData, limits};
use rustc_hash::FxHashMap;

use super::codes::{block, ty};
use super::record::{Operands, Record};
use super::stream::{Codes, Stream};
use super::{Reader, corrupt, lookup};
use crate::upgrade;

#[derive(Clone, Default)]
pub(super) struct TypeTable {
    types: Vec<Type>,
    /// For each typed pointer that is not a handle, the number of its pointee, which may come
    /// later.
    pointees: FxHashMap<u64, u64>,
    /// The numbers of each function type's parameters. They are recorded only once a typed pointer
    /// has been seen.
    params: FxHashMap<u64, Box<[u64]>>,
    /// The code, operands and name of each type that came before one of its parts, as can happen in
    /// a cycle through typed pointers. These are made at the end of the block.
    waiting: FxHashMap<u64, (u32, Box<[u64]>, Symbol)>,
}

/// Returns the numbers of the types that a type is made of, leaving out what it points to.
fn part_ids(code: u32, record: &[u64]) -> &[u64] {
    match code {
        ty::ARRAY | ty::TUPLE | ty::STRUCT | ty::FUNCTION => record.get(1..).unwrap_or_default(),
        _ => &[],
    }
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn ty(&self, id: u64) -> Result<Type> {
        lookup(&self.types.types, id, "a type").copied()
    }

    pub(super) fn read_types(&mut self, stream: &mut Stream) -> Result<()> {
        let mut name = Symbol::EMPTY;
        stream.records(block::TYPES, Codes::ALL, |code, record| {
            match code {
                ty::COUNT => {}
                ty::NAME => name = self.symbol(record),
                _ => {
                    let (id, name) = (self.types.types.len() as u64, std::mem::take(&mut name));
                    let is_missing =
                        |part: &u64| *part >= id || self.types.waiting.contains_key(part);
                    let ty = if part_ids(code, record.0).iter().any(is_missing) {
                        self.types.waiting.insert(id, (code, record.0.into(), name));
                        Type::VOID
                    } else {
                        self.type_record(id, code, record, name)?
                    };
                    self.types.types.push(ty);
                }
            }
            Ok(())
        })?;
        let mut waiting: Vec<u64> = self.types.waiting.keys().copied().collect();
        waiting.sort_unstable();
        waiting.into_iter().try_for_each(|id| self.complete_type(id, limits::TYPE_DEPTH))
    }

    fn complete_type(&mut self, id: u64, levels: u32) -> Result<()> {
        let Some((code, record, name)) = self.types.waiting.remove(&id) else { return Ok(()) };
        let levels = levels.checked_sub(1).ok_or_else(|| corrupt("its types nest too deeply"))?;
        for &part in part_ids(code, &record) {
            self.complete_type(part, levels)?;
        }
        self.types.types[id as usize] = self.type_record(id, code, Record(&record), name)?;
        Ok(())
    }

    fn type_record(
        &mut self,
        id: u64,
        code: u32,
        mut record: Record,
        name: Symbol,
    ) -> Result<Type> {
        let data = match code {
            ty::VOID => return Ok(Type::VOID),
            ty::LABEL => return Ok(Type::LABEL),
            ty::METADATA => return Ok(Type::METADATA),
            ty::TOKEN => return Ok(Type::TOKEN),
            ty::HALF => return Ok(Type::HALF),
            ty::FLOAT => return Ok(Type::FLOAT),
            ty::DOUBLE => return Ok(Type::DOUBLE),
            ty::TYPED_POINTER => return self.typed_pointer(record),
            ty::BFLOAT => TypeData::Float(FloatKind::BFloat),
            ty::X86_FP80 => TypeData::Float(FloatKind::X86Fp80),
            ty::FP128 => TypeData::Float(FloatKind::Fp128),
            ty::PPC_FP128 => TypeData::Float(FloatKind::PpcFp128),
            ty::X86_MMX => TypeData::Foreign(self.module.symbols.intern(b"x86_mmx")),
            ty::X86_AMX => TypeData::Foreign(self.module.symbols.intern(b"x86_amx")),
            ty::INTEGER | ty::BYTE => TypeData::Int(record.next_u32()?),
            ty::POINTER => TypeData::Pointer(AddressSpace(record.next_u32()?)),
            ty::OPAQUE => TypeData::Opaque(name),
            ty::ARRAY => TypeData::Array { len: record.next()?, element: self.ty(record.next()?)? },
            ty::VECTOR => self.vector_type(record)?,
            ty::TUPLE | ty::STRUCT => {
                TypeData::Struct { name, packed: record.next()? != 0, fields: self.parts(record)? }
            }
            ty::FUNCTION => self.function_type(id, record)?,
            ty::TARGET => {
                let count = record.next()?;
                let types = self.parts(record.take(count)?)?;
                let numbers = record.0.iter().map(|&number| number as u32).collect();
                TypeData::Target(Box::new(TargetType { name, types, numbers }))
            }
            _ => return Err(self.unknown("type code", code)),
        };
        upgrade::limited_type(&mut self.module.types, data)
    }

    fn parts(&self, record: Record) -> Result<Box<[Type]>> {
        let mut parts = Vec::with_capacity(record.0.len());
        for &id in record.0 {
            parts.push(self.ty(id)?);
        }
        Ok(parts.into())
    }

    fn vector_type(&mut self, mut record: Record) -> Result<TypeData> {
        let lanes = record.next_u32()?;
        let element = self.ty(record.next()?)?;
        let is_scalable = record.next_or_zero() != 0;
        if !is_scalable {
            return Ok(TypeData::Vector { element, lanes });
        }
        Ok(upgrade::scalable_vector(&mut self.module, element, lanes))
    }

    fn function_type(&mut self, id: u64, mut record: Record) -> Result<TypeData> {
        let variadic = record.next()? != 0;
        let result = self.ty(record.next()?)?;
        if !self.types.pointees.is_empty() {
            self.types.params.insert(id, record.0.into());
        }
        Ok(TypeData::Function { result, params: self.parts(record)?, variadic })
    }

    fn typed_pointer(&mut self, mut record: Record) -> Result<Type> {
        let pointee = record.next()?;
        let space = AddressSpace(record.next_or_zero() as u32);
        // A pointee that comes later is a struct with a body, so a pointer to it is not a handle.
        let known = self.types.types.get(pointee as usize).copied();
        let ty = upgrade::pointer_to(&mut self.module, known.unwrap_or(Type::VOID), space);
        if self.module.types.address_space(ty).is_some() {
            self.types.pointees.insert(self.types.types.len() as u64, pointee);
        }
        Ok(ty)
    }

    /// Returns the pointee hints for a function whose type has this number.
    pub(super) fn pointee_hints(&mut self, signature: u64) -> Result<Box<[Option<Type>]>> {
        let params = self.types.params.get(&signature).cloned().unwrap_or_default();
        let hints = params.iter().map(|&param| self.pointee(param, limits::TYPE_DEPTH));
        Ok(upgrade::pointee_hints(hints.collect::<Result<_>>()?))
    }

    fn pointee(&mut self, pointer: u64, levels: u32) -> Result<Option<Type>> {
        self.spend(1)?;
        let Some(&id) = self.types.pointees.get(&pointer) else { return Ok(None) };
        let ty = self.ty(id)?;
        let (Some(space), Some(levels)) =
            (self.module.types.address_space(ty), levels.checked_sub(1))
        else {
            return Ok(Some(ty));
        };
        let Some(pointee) = self.pointee(id, levels)? else { return Ok(Some(ty)) };
        let data = TypeData::TypedPointer { pointee, space };
        upgrade::limited_type(&mut self.module.types, data).map(Some)
    }
}
