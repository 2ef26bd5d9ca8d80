//! Gives each global variable its [storage type](super::storage), and converts its initializer to a
//! constant of that type with the same bytes.
//!
//! ```text
//! @a = global i24 7
//! @b = global <5 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5>
//!     =>
//! @a = global i32 7, align 4
//! @b = global [8 x i16] [i16 1, i16 2, i16 3, i16 4, i16 5, i16 0, i16 0, i16 0], align 16
//! ```
//!
//! A constant `getelementptr` over such a type becomes one over `i8`. Any other constant expression
//! with an illegal type is an error, since an initializer cannot hold instructions.

use llspv_ir::{
    CastOp, Constant, ConstantKind, EntitySet, Expr, Fault, List, Module, Op, Result, Site, Type,
    TypeData, Value, limits,
};
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::storage::{self, Slot, Storage};

pub(super) fn legalize(module: &mut Module, facts: &Facts, storage: &mut Storage) -> Result<()> {
    if module.globals.is_empty() {
        return Ok(());
    }
    let illegal_expressions = find_illegal_expressions(module, facts);
    let mut pass = Initializers {
        module,
        facts,
        storage,
        illegal_expressions,
        done: FxHashMap::default(),
        budget: limits::MODULE_EXPANSION as u64,
    };
    for global in pass.module.globals.keys() {
        let ty = pass.module.globals[global].value_type;
        let stored = pass.stored_type(ty);
        let initializer = pass.module.globals[global].initializer.map(|value| pass.convert(value));
        let initializer =
            initializer.transpose().map_err(|fault| fault.at(Site::Global(global)))?;
        let variable = &mut pass.module.globals[global];
        if stored != ty {
            variable.align.get_or_insert(pass.module.types.align(ty));
        }
        (variable.value_type, variable.initializer) = (stored, initializer);
    }
    Ok(())
}

/// Returns the constants that are, or contain, an expression over an illegal type.
fn find_illegal_expressions(module: &Module, facts: &Facts) -> EntitySet<Constant> {
    let (constants, mut found) = (&module.constants, EntitySet::new());
    for constant in constants.symbolic() {
        let (mut is_illegal, is_expression) = match &constants[constant].kind {
            ConstantKind::Expr(expr) => {
                let is_bool =
                    |it: Value| it.constant().is_some_and(|it| constants[it].ty == Type::I1);
                let is_illegal = match expr.op {
                    Op::Gep { source, indices, .. } => {
                        facts.needs_storage_type(source)
                            || expr.pool[indices.range()].iter().copied().any(is_bool)
                    }
                    Op::Cast { op: CastOp::IntToPtr | CastOp::PtrToInt, value, .. } => {
                        is_bool(value) || is_bool(constant.into())
                    }
                    _ => false,
                };
                (is_illegal, true)
            }
            ConstantKind::Aggregate(_) if !found.is_empty() => (false, false),
            _ => continue,
        };
        constants.for_each_part(constant, |part| {
            is_illegal |= found.contains(part)
                || (is_expression && !facts.of_value(constants[part].ty).is_empty());
        });
        if is_illegal {
            found.insert(constant);
        }
    }
    found
}

struct Initializers<'a> {
    module: &'a mut Module,
    facts: &'a Facts,
    storage: &'a mut Storage,
    illegal_expressions: EntitySet<Constant>,
    /// The constants that have been converted, with their results.
    done: FxHashMap<Constant, Constant>,
    /// How many more units the conversions may make. Each lane that they read adds to it, so that a
    /// small input cannot ask for a huge initializer.
    budget: u64,
}

impl Initializers<'_> {
    fn stored_type(&mut self, ty: Type) -> Type {
        self.storage.of(&mut self.module.types, self.facts, ty)
    }

    /// Returns the constant of the storage type that has the same bytes as `constant`.
    fn convert(&mut self, constant: Constant) -> Result<Constant> {
        let old = self.module.constants[constant].ty;
        let ty = self.stored_type(old);
        if ty == old && !self.illegal_expressions.contains(constant) {
            return Ok(constant);
        }
        if let Some(&known) = self.done.get(&constant) {
            return Ok(known);
        }
        let Module { types, constants, .. } = self.module;
        let stored = match constants[constant].kind.clone() {
            ConstantKind::Zero => constants.zero(types, ty),
            kind @ (ConstantKind::Undef | ConstantKind::Poison) => constants.intern(ty, kind),
            ConstantKind::Expr(expr) if ty == old => {
                self.convert_inner_expressions(constant)?;
                self.expression(*expr, ty)?
            }
            ConstantKind::Expr(_) => return Err(self.facts.illegal_expression(self.module, old)),
            ConstantKind::Aggregate(_) | ConstantKind::Numbers(_)
                if ty == old || types.is_aggregate(old) =>
            {
                let members = constants.members(types, constant);
                let members = self.members(&members, old, ty)?;
                self.module.constants.aggregate(&self.module.types, ty, members)
            }
            ConstantKind::Aggregate(lanes) => self.units(&lanes, old, ty)?,
            _ => self.units(&[constant], old, ty)?,
        };
        self.done.insert(constant, stored);
        Ok(stored)
    }

    /// Converts the illegal expressions inside `root`, innermost first. It uses a work list, since
    /// a chain of expressions may be too long for recursion.
    fn convert_inner_expressions(&mut self, root: Constant) -> Result<()> {
        let mut pending = vec![(root, false)];
        while let Some((constant, parts_are_done)) = pending.pop() {
            if parts_are_done {
                self.convert(constant)?;
            } else if !self.done.contains_key(&constant) {
                pending.extend((constant != root).then_some((constant, true)));
                let constants = &self.module.constants;
                constants.for_each_part(constant, |part| {
                    let is_expression = matches!(constants[part].kind, ConstantKind::Expr(_));
                    if is_expression && self.illegal_expressions.contains(part) {
                        pending.push((part, false));
                    }
                });
            }
        }
        Ok(())
    }

    /// Converts the members of an aggregate of type `old` for the storage type `ty`, and adds zeros
    /// for the padding of a struct.
    fn members(&mut self, members: &[Constant], old: Type, ty: Type) -> Result<Vec<Constant>> {
        if ty == old || !matches!(self.module.types[old], TypeData::Struct { .. }) {
            return members.iter().map(|&member| self.convert(member)).collect();
        }
        let slots = storage::slots_of(&self.module.types, old).into_iter();
        let fill = |slot| match slot {
            Slot::Field(index) => self.convert(members[index]),
            Slot::Padding(bytes) => {
                let padding = self.module.types.array(Type::I8, bytes);
                Ok(self.module.constants.zero(&self.module.types, padding))
            }
        };
        slots.map(fill).collect()
    }

    /// Converts a scalar, or the lanes of a vector, to the [units](storage::unit) of the storage
    /// type `ty`. Zeros fill the rest.
    fn units(&mut self, lanes: &[Constant], old: Type, ty: Type) -> Result<Constant> {
        let unit = storage::unit(&self.module.types, self.facts, old);
        let count = self.module.types.member_count(ty).filter(|_| ty != unit).unwrap_or(1);
        let budget = self.budget + (lanes.len() * limits::EXPANSION_FACTOR) as u64;
        self.budget = budget.checked_sub(count).ok_or_else(|| {
            Fault::limit(format!(
                "initializers of odd types take more than {} words",
                limits::MODULE_EXPANSION
            ))
        })?;
        let mut units = if unit == self.module.types.scalar(old) {
            lanes.iter().map(|&lane| self.convert(lane)).collect::<Result<Vec<_>>>()?
        } else {
            self.words(lanes, unit)?
        };
        units.resize(count as usize, self.module.constants.zero(&self.module.types, unit));
        Ok(if ty == unit {
            units[0]
        } else {
            self.module.constants.aggregate(&self.module.types, ty, units)
        })
    }

    /// Packs the bits of `numbers`, lowest first and without gaps, into integers of type `word`.
    fn words(&mut self, numbers: &[Constant], word: Type) -> Result<Vec<Constant>> {
        let Module { types, constants, .. } = self.module;
        let (word_bits, mut words, mut at) = (types.bits(word), Vec::<u64>::new(), 0);
        for &number in numbers {
            let ty = constants[number].ty;
            let limbs = match &constants[number].kind {
                ConstantKind::Bits(bits) => std::slice::from_ref(bits),
                ConstantKind::WideBits(limbs) => limbs,
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => &[],
                _ => return Err(self.facts.illegal_expression(self.module, ty)),
            };
            let (mut bit, bits) = (0, types.bits(ty));
            while bit < bits {
                let run = (bits - bit).min(64 - bit % 64).min(word_bits - at % word_bits);
                let rest = limbs.get(bit as usize / 64).map_or(0, |limb| limb >> (bit % 64));
                words.resize((at / word_bits + 1) as usize, 0);
                // `rest` needs no mask: its bits above the run are zeros, or do not fit in the
                // word.
                words[(at / word_bits) as usize] |= rest << (at % word_bits);
                (bit, at) = (bit + run, at + run);
            }
        }
        Ok(words.into_iter().map(|bits| constants.number(types, word, bits)).collect())
    }

    /// Rebuilds an expression with converted operands. A `getelementptr` becomes an offset in
    /// bytes.
    fn expression(&mut self, mut expr: Expr, ty: Type) -> Result<Constant> {
        if let Op::Gep { flags, source, base, indices } = expr.op {
            let offset = self.offset(source, &expr.pool[indices.range()]);
            let offset =
                offset.ok_or_else(|| self.facts.illegal_expression(self.module, source))?;
            let types = &self.module.types;
            let size_type = if types.bits(ty) <= 32 { Type::I32 } else { Type::I64 };
            let (offset, mut pool) =
                (self.module.constants.number(types, size_type, offset), vec![]);
            let indices = List::push(&mut pool, [offset.into()]);
            expr =
                Expr { op: Op::Gep { flags, source: Type::I8, base, indices }, pool: pool.into() };
        }
        let mut outcome = Ok(());
        expr.op.map_operands(&mut expr.pool, &mut [], |operand| {
            let Some(constant) = operand.constant() else { return operand };
            let ty = self.module.constants[constant].ty;
            let mapped = if self.facts.needs_storage_type(ty) {
                Err(self.facts.illegal_expression(self.module, ty))
            } else {
                self.convert(constant)
            };
            mapped.map(Value::from).unwrap_or_else(|fault| {
                outcome = Err(fault);
                operand
            })
        });
        outcome.map(|()| self.module.constants.expr(ty, expr.op, expr.pool))
    }

    /// Returns the offset in bytes that the indices of a `getelementptr` add, if they are all
    /// numbers.
    fn offset(&self, source: Type, indices: &[Value]) -> Option<u64> {
        let Module { types, constants, .. } = &*self.module;
        let number = |&index: &Value| match &constants[index.constant()?].kind {
            ConstantKind::WideBits(limbs) => Some(limbs[0]),
            _ => constants.signed_bits(types, index).map(|index| index as u64),
        };
        let Some((first, rest)) = indices.split_first() else { return Some(0) };
        let (mut ty, mut total) = (source, number(first)?.wrapping_mul(types.size(source)));
        for index in rest {
            let (member, offset) = types.member_and_offset(ty, number(index)?)?;
            (ty, total) = (member, total.wrapping_add(offset));
        }
        Some(total)
    }
}
