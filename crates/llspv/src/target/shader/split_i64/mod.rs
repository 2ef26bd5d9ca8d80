//! Splits each `i64` into two 32-bit words, so that a shader need not ask for the `Int64`
//! capability.
//!
//! The optimiser makes 64-bit integers where the source has none: it widens indices and counters,
//! sums a series in 33 bits, and joins pairs of words. Often only one of the two words is used, and
//! dead-code elimination removes the other.
//!
//! ```text
//! %wide = zext i32 %x to i64
//! %sum = add i64 %wide, 5                      %low = add i32 %x, 5
//! %shifted = lshr i64 %sum, 32          =>     %wraps = icmp ult i32 %low, %x
//! %high = trunc i64 %shifted to i32            %high = zext i1 %wraps to i32
//! ```
//!
//! The pass splits all or nothing. If one `i64` has to stay, as for a load, the shader needs the capability
//! anyway. In HLSL, only what is cheap is split. Every size and address of a kernel has 64 bits, so there
//! divisions, conversions, aggregates and parameters are split too.

mod arithmetic;
mod counters;

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Constant, ConstantKind, Edge, EntitySet, Func, Inst, Module,
    Op, Predicate, Result, Rewrite, Symbol, Type, TypeData, Types, Value, Visit,
};

use llspv_passes::Context;
use llspv_passes::opaque::types_holding;
use llspv_spirv::Op as Spv;
use rustc_hash::FxHashMap;

use self::arithmetic::{binary, compare, long_multiplication, to_float};
use super::Shader;
use super::kernels::instructions::{Instruction, Instructions};

/// The low word and the high one.
type Pair = [Value; 2];

/// Runs the pass, if all the 64-bit integers can go and the source has no use for them.
pub(super) fn split(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    let (functions, kernels) = (&shader.functions, shader.kernels.as_deref_mut());
    let holders = types_holding(&module.types, |ty| ty == Type::I64);
    let is_wanted = kernels.as_ref().map_or(!shader.has_64_bit_product, |it| it.avoids_int64);
    if !is_wanted || !can_split(module, functions, &holders, kernels.is_some()) {
        return Ok(());
    }
    let instructions = kernels.map(|kernels| &mut kernels.instructions);
    let mut pass = SplitI64 {
        holders,
        types: FxHashMap::default(),
        short_steps: EntitySet::new(),
        instructions,
    };
    for &func in functions {
        let signature = pass.ty(module, module.functions[func].signature)?;
        module.functions[func].set_signature(signature);
        let body = module.functions[func].body.as_ref().expect("it is defined");
        if body.insts.keys().any(|inst| pass.affects(module, body, inst)) {
            pass.short_steps = counters::short_steps(module, body);
            cx.rewriter.rewrite(module, func, &mut pass)?;
        }
    }
    Ok(())
}

/// Returns the two words of any 64-bit value, by a `bitcast` to `<2 x i32>`.
pub(super) fn words_of(b: &mut Builder, value: Value) -> Pair {
    let vector = b.module.types.vector(Type::I32, 2);
    let words = b.bitcast(value, vector);
    halves(b, words)
}

/// Makes a 64-bit value of type `ty` from its words. It is the inverse of [`words_of`].
pub(super) fn from_words(b: &mut Builder, words: Pair, ty: Type) -> Value {
    let vector = b.module.types.vector(Type::I32, 2);
    let words = b.compose(vector, &words);
    b.bitcast(words, ty)
}

fn bodies<'m>(module: &'m Module, functions: &[Func]) -> impl Iterator<Item = &'m Body> {
    functions.iter().flat_map(|&func| &module.functions[func].body)
}

/// Whether the source may want the upper half of a 64-bit product, which a device computes faster
/// with `i64` than with words. The sign of that is a right shift of an `i64`, together with a
/// multiplication by anything but a small constant.
///
/// Call this before type legalisation, which rounds widths such as `i33` up to `i64`.
pub(super) fn has_64_bit_product(module: &Module, functions: &[Func]) -> bool {
    let is_small = |factor| module.constants.bits(factor).is_some_and(|bits| bits < 1 << 16);
    let (mut multiplies, mut shifts) = (false, false);
    for inst in bodies(module, functions).flat_map(|body| body.insts.values()) {
        if let (Type::I64, Op::Binary { op, rhs, .. }) = (inst.ty, inst.op) {
            multiplies |= op == BinaryOp::Mul && !is_small(rhs);
            shifts |= matches!(op, BinaryOp::LShr | BinaryOp::AShr);
        }
    }
    multiplies && shifts
}

/// Whether [`SplitI64`] would leave no 64-bit integer. `holders` are the types that have any. Unless it
/// `is_thorough`, as it is for kernels, only the instructions that are cheap to split count as possible.
fn can_split(
    module: &Module,
    functions: &[Func],
    holders: &EntitySet<Type>,
    is_thorough: bool,
) -> bool {
    let types = &module.types;
    let vectors = types_holding(types, |ty| types.lanes(ty).is_some() && holders.contains(ty));
    bodies(module, functions).all(|body| {
        body.insts.keys().all(|inst| {
            let fits = |ty| {
                !holders.contains(ty)
                    || (ty == Type::I64 && is_cheap_to_split(module, body, inst))
                    || (is_thorough && !vectors.contains(ty) && can_be_split(module, body, inst))
            };
            let mut all_fit = fits(body[inst].ty);
            body.for_each_operand(inst, |it| all_fit &= fits(body.type_of(&module.constants, it)));
            all_fit
        })
    })
}

/// Whether [`SplitI64`] can do an instruction's work at all.
fn can_be_split(module: &Module, body: &Body, inst: Inst) -> bool {
    match body[inst].op {
        Op::Binary { op, .. } => op != BinaryOp::SRem,
        Op::Cast { op, .. } => matches!(op, CastOp::UiToFp | CastOp::SiToFp),
        Op::Call { callee, .. } => {
            module.constants.function(callee).is_some_and(|it| module.functions[it].body.is_some())
        }
        Op::Switch { cases, .. } => body[cases]
            .iter()
            .all(|case| module.constants.bits(case.value).is_some_and(|it| it < u32::MAX.into())),
        Op::Param | Op::Return { .. } | Op::ExtractValue { .. } | Op::InsertValue { .. } => true,
        op => matches!(op, Op::Phi { .. } | Op::Freeze { .. }),
    }
}

/// Whether [`SplitI64`] can do an instruction's work with a few instructions on words.
fn is_cheap_to_split(module: &Module, body: &Body, inst: Inst) -> bool {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
    match body[inst].op {
        Op::Binary { op: Shl | LShr | AShr, rhs, .. } => module.constants.bits(rhs).is_some(),
        Op::Binary { op, .. } => matches!(op, Add | Sub | Mul | And | Or | Xor),
        Op::Cast { op, .. } => {
            matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::BitCast)
        }
        Op::Compare { .. } | Op::Select { .. } | Op::Phi { .. } | Op::Freeze { .. } => true,
        Op::ExtractElement { .. } | Op::InsertElement { .. } => true,
        _ => false,
    }
}

/// The rewrite, in which each `i64` becomes a `[2 x i32]`.
struct SplitI64<'a> {
    holders: EntitySet<Type>,
    /// A cache of the new types.
    types: FxHashMap<Type, Type>,
    /// The additions in the current function that need no upper word.
    short_steps: EntitySet<Inst>,
    /// A module of kernels calls `OpUMulExtended` through this, for the upper word of a product. HLSL has `None`.
    instructions: Option<&'a mut Instructions>,
}

impl SplitI64<'_> {
    fn affects(&self, module: &Module, body: &Body, inst: Inst) -> bool {
        let mut has_i64 = self.holders.contains(body[inst].ty);
        body.for_each_operand(inst, |it| {
            has_i64 |= self.holders.contains(body.type_of(&module.constants, it))
        });
        has_i64
    }

    fn high_product(&mut self, b: &mut Builder, x: Value, y: Value) -> Value {
        let Some(instructions) = &mut self.instructions else {
            return long_multiplication(b, x, y);
        };
        let words = b.module.types.tuple(&[Type::I32; 2]);
        let product = instructions.call(b, Instruction::Core(Spv::UMulExtended), words, &[x, y]);
        b.extract(product, 1)
    }
}

impl Rewrite for SplitI64<'_> {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        if !self.holders.contains(ty) {
            return Ok(ty);
        }
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let mut data = module.types[ty].clone();
        data.parts_mut().try_for_each(|part| self.ty(module, *part).map(|new| *part = new))?;
        let new = match data {
            TypeData::Int(_) => module.types.array(Type::I32, 2),
            TypeData::Struct { packed, fields, .. } => {
                module.types.intern(TypeData::Struct { name: Symbol::EMPTY, packed, fields })
            }
            data => module.types.intern(data),
        };
        Ok(*self.types.entry(ty).or_insert(new))
    }

    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        let old = b.module.constants[constant].ty;
        let ty = self.ty(b.module, old)?;
        Ok(match b.module.constants[constant].kind {
            _ if ty == old => constant.into(),
            ConstantKind::Bits(bits) => {
                let words = [bits, bits >> 32].map(|word| b.number(Type::I32, word));
                join(b, words)
            }
            ConstantKind::Aggregate(_) | ConstantKind::Numbers(_) => {
                let members = b.module.constants.members(&b.module.types, constant);
                b.spend(members.len() as u64)?;
                let members = members
                    .into_iter()
                    .map(|it| self.constant(b, it))
                    .collect::<Result<Vec<_>>>()?;
                b.compose(ty, &members)
            }
            _ => b.zero(ty),
        })
    }

    fn splits_phi(&self, types: &Types, ty: Type) -> bool {
        types[ty] == TypeData::Array { element: Type::I32, len: 2 }
    }

    fn count_unchanged(
        &self,
        module: &Module,
        old: &Body,
        next: &[llspv_ir::Instruction],
    ) -> usize {
        let is_unchanged = |it: &&llspv_ir::Instruction| {
            let mut has_i64 = self.holders.contains(it.ty);
            it.op.for_each_operand(&old.values, &old.edges, |operand| {
                has_i64 |= self.holders.contains(old.type_of(&module.constants, operand));
            });
            !has_i64
        };
        next.iter().take_while(is_unchanged).count()
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let old = visit.old[visit.inst];
        if !self.affects(b.module, visit.old, visit.inst) {
            return Ok(None);
        }
        let words = match visit.op {
            Op::Binary { lhs, .. } if self.short_steps.contains(visit.inst) => {
                let low = b.extract(lhs, 0);
                [b.add(low, 1), b.zero(Type::I32)]
            }
            Op::Binary { op, lhs, rhs, .. } => {
                let (x, y) = (halves(b, lhs), halves(b, rhs));
                binary(b, op, x, y, &mut |b, x, y| self.high_product(b, x, y))
            }
            Op::Select { condition, if_true, if_false, .. } => {
                let (x, y) = (halves(b, if_true), halves(b, if_false));
                [0, 1].map(|word| b.select(condition, x[word], y[word]))
            }
            Op::Freeze { value } if old.ty == Type::I64 => {
                halves(b, value).map(|word| b.freeze(word))
            }
            Op::Cast { value, .. } if b.type_of(value) == visit.ty => return Ok(Some(value)),
            Op::Cast { op, value, .. } if old.ty == Type::I64 => widen(b, op, value),
            Op::ExtractValue { aggregate, index } => return Ok(Some(b.extract(aggregate, index))),
            Op::InsertValue { .. } | Op::Return { .. } | Op::Freeze { .. } => return Ok(None),
            op => return Ok(Some(from_i64_operands(b, op, visit.ty))),
        };
        Ok(Some(join(b, words)))
    }
}

fn halves(b: &mut Builder, value: Value) -> Pair {
    [0, 1].map(|word| b.extract(value, word))
}

fn join(b: &mut Builder, words: Pair) -> Value {
    let ty = b.module.types.array(Type::I32, 2);
    b.compose(ty, &words)
}

/// Expands a cast to `i64`.
fn widen(b: &mut Builder, op: CastOp, value: Value) -> Pair {
    if op == CastOp::BitCast {
        return words_of(b, value);
    }
    let low = b.cast(op, value, Type::I32);
    [low, if op == CastOp::SExt { b.ashr(low, 31) } else { b.zero(Type::I32) }]
}

/// Expands an instruction that has an `i64` operand and a result of another type.
fn from_i64_operands(b: &mut Builder, mut op: Op, ty: Type) -> Value {
    match op {
        Op::Compare { predicate, lhs, rhs, .. } => {
            let (x, y) = (halves(b, lhs), halves(b, rhs));
            compare(b, predicate, x, y)
        }
        Op::Cast { op: CastOp::BitCast, value, .. } => {
            let words = halves(b, value);
            from_words(b, words, ty)
        }
        Op::Cast { op: op @ (CastOp::UiToFp | CastOp::SiToFp), value, .. } => {
            let words = halves(b, value);
            to_float(b, op == CastOp::SiToFp, words, ty)
        }
        Op::Call { callee, args, .. } => {
            let (func, args) =
                (b.module.constants.function(callee).expect("it is direct"), b.body[args].to_vec());
            b.call(func, &args)
        }
        // No case is the greatest word, so that stands for every number that needs both.
        Op::Switch { value, default, cases } => {
            let [low, high] = halves(b, value);
            let is_short = b.compare(Predicate::Eq, high, 0);
            let (selector, mut cases) = (b.select(is_short, low, u64::MAX), b.body[cases].to_vec());
            cases.iter_mut().for_each(|case: &mut Edge| case.value = b.extract(case.value, 0));
            b.switch(selector, default, &cases)
        }
        Op::Cast { value, .. } => {
            let low = b.extract(value, 0);
            b.trunc(low, ty)
        }
        Op::ExtractElement { ref mut index, .. } | Op::InsertElement { ref mut index, .. } => {
            *index = b.extract(*index, 0);
            b.push(op, ty)
        }
        _ => unreachable!("`can_split` has seen every instruction"),
    }
}
