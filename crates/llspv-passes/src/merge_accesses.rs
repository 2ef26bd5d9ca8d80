//! Merges loads or stores of adjacent scalars into one of a vector, as LLVM's `LoadStoreVectorizer`
//! does.
//!
//! The optimiser takes a struct such as CUDA's `float4` apart, and leaves it to the back end to
//! access its fields together again:
//!
//! ```text
//! %x = load float, ptr %p, align 8              %xy = load <2 x float>, ptr %p, align 8
//! %q = getelementptr i8, ptr %p, i64 4    =>    %x = extractelement <2 x float> %xy, i32 0
//! %y = load float, ptr %q, align 4              %y = extractelement <2 x float> %xy, i32 1
//! ```
//!
//! There is no alias analysis. The pass looks at *runs*: loads in a block with no store between
//! them, or stores to one base pointer with no other access between them. The merged load takes the
//! place of the first of its parts, and the merged store that of the last.

use llspv_ir::{
    Align, Body, Builder, CastOp, Flags, Inst, Module, Op, Result, Rewrite, SecondaryMap, Type,
    Value, Visit,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Context, nothing};

/// The most bytes that a merged access has. It has two or four lanes, and is aligned to its size.
const WIDEST: u64 = 16;

/// Merges the accesses of every function. Each block must already come after its dominators.
pub fn merge_accesses(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut merge = Merge::default();
    for func in module.functions.keys() {
        let Some(body) = &module.functions[func].body else { continue };
        merge.find(module, body);
        if !merge.groups.is_empty() {
            cx.rewriter.rewrite(module, func, &mut merge)?;
        }
    }
    Ok(())
}

/// A plain load or store of a number, at a constant offset from some pointer.
#[derive(Clone, Copy)]
struct Part {
    base: Value,
    offset: i64,
    bytes: u64,
    inst: Inst,
    ty: Type,
    align: Align,
}

/// The parts of one merged access, by address.
struct Group {
    parts: SmallVec<[Part; 4]>,
    /// The new value of each lane, once it has been loaded or its store has been seen.
    lanes: [Option<Value>; 4],
}

#[derive(Default)]
struct Merge {
    /// The base and the offset of each address that has a constant offset from another.
    offsets: SecondaryMap<Inst, Option<(Value, i64)>>,
    run: Vec<Part>,
    groups: Vec<Group>,
    /// The group and the lane of each part.
    members: FxHashMap<Inst, (usize, usize)>,
}

impl Merge {
    fn find(&mut self, module: &Module, body: &Body) {
        self.offsets.clear();
        self.groups.clear();
        self.members.clear();
        let mut is_storing = false;
        for (inst, data) in &body.insts {
            let (pointer, ty, access, is_store) = match data.op {
                Op::Load { pointer, access } => (pointer, data.ty, access, false),
                Op::Store { value, pointer, access } => {
                    (pointer, body.type_of(&module.constants, value), access, true)
                }
                Op::Gep { source, base, indices, .. } => {
                    let (base, start) = self.split(base);
                    let step = module.constant_offset(source, &body[indices]);
                    self.offsets[inst] = step.and_then(|it| Some((base, start.checked_add(it)?)));
                    continue;
                }
                op if op.only_computes() => continue,
                _ => {
                    self.end_run();
                    continue;
                }
            };
            let ((base, offset), bytes) = (self.split(pointer), module.types.store_size(ty));
            let is_plain = !access.volatile && !access.is_atomic();
            let is_part = is_plain && is_number(ty);
            // Stores may be reordered only if they do not overlap, which increasing offsets ensure.
            let follows = |last: &Part| {
                is_part
                    && last.base == base
                    && last.offset.saturating_add(last.bytes as i64) <= offset
            };
            if is_store != is_storing
                || !is_plain
                || (is_store && !self.run.last().is_none_or(follows))
            {
                self.end_run();
            }
            is_storing = is_store;
            self.run.extend(is_part.then_some(Part {
                base,
                offset,
                bytes,
                inst,
                ty,
                align: access.align,
            }));
        }
    }

    fn split(&self, pointer: Value) -> (Value, i64) {
        pointer.inst().and_then(|inst| self.offsets[inst]).unwrap_or((pointer, 0))
    }

    #[inline]
    fn end_run(&mut self) {
        if self.run.len() > 1 {
            self.group_run();
        }
        self.run.clear();
    }

    fn group_run(&mut self) {
        self.run.sort_unstable_by_key(|it| {
            (it.base.inst(), it.base.constant(), it.bytes, it.offset, it.inst)
        });
        let mut rest = &self.run[..];
        while let Some(first) = rest.first() {
            let is_next = |&(lane, part): &(usize, &Part)| {
                (part.base, part.bytes) == (first.base, first.bytes)
                    && part.offset.checked_sub(first.offset)
                        == Some(lane as i64 * first.bytes as i64)
            };
            let most = (first.align.bytes().min(WIDEST) / first.bytes).clamp(1, 4) as usize;
            let count = rest.iter().take(most).enumerate().take_while(is_next).count();
            let parts;
            (parts, rest) = rest.split_at(1 << count.ilog2());
            if parts.len() > 1 {
                let group = self.groups.len();
                self.members
                    .extend(parts.iter().enumerate().map(|(lane, it)| (it.inst, (group, lane))));
                self.groups.push(Group { parts: parts.into(), lanes: [None; 4] });
            }
        }
    }
}

fn is_number(ty: Type) -> bool {
    use Type as T;
    matches!(ty, T::I8 | T::I16 | T::I32 | T::I64 | T::HALF | T::FLOAT | T::DOUBLE)
}

impl Rewrite for Merge {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (Op::Load { pointer, .. } | Op::Store { pointer, .. }) = visit.op else {
            return Ok(None);
        };
        let Some(&(group, lane)) = self.members.get(&visit.inst) else { return Ok(None) };
        let Group { parts, lanes } = &mut self.groups[group];
        let (first, vector) = (parts[0], b.module.types.vector(parts[0].ty, parts.len() as u32));
        let start = |b: &mut Builder| match lane {
            0 => pointer,
            _ => {
                let back = b.signed(Type::I64, first.offset - parts[lane].offset);
                b.gep(Flags::empty(), Type::I8, pointer, &[back])
            }
        };
        if let Op::Store { value, .. } = visit.op {
            lanes[lane] = Some(b.cast(CastOp::BitCast, value, first.ty));
            let Some(values) = lanes[..parts.len()].iter().copied().collect::<Option<Vec<_>>>()
            else {
                return Ok(Some(nothing(b)));
            };
            let (whole, start) = (b.compose(vector, &values), start(b));
            return Ok(Some(b.store(whole, start, first.align)));
        }
        if lanes[lane].is_none() {
            let start = start(b);
            let whole = b.load(vector, start, first.align);
            *lanes =
                std::array::from_fn(|at| (at < parts.len()).then(|| b.extract(whole, at as u32)));
        }
        Ok(lanes[lane].map(|value| b.cast(CastOp::BitCast, value, visit.ty)))
    }
}
