//! Legalises `alloca`, for targets whose variables hold one value and exist once in each call.
//!
//! An `alloca` with a constant count becomes one of an array:
//!
//! ```text
//! %a = alloca i32, i32 4  =>  %a = alloca [4 x i32]
//! ```
//!
//! An `alloca` in a loop gets new memory in each iteration. One variable can still serve them all,
//! unless the memory of an earlier iteration can be reached when the `alloca` runs again. An escape
//! analysis assumes so if the address is stored or is carried round the loop by a phi, and some
//! path back to the `alloca` does not free it. The count is then hidden behind a `freeze`, which
//! makes it a dynamic `alloca`. That is an error on a target without those.
//!
//! ```text
//! loop:                          loop:
//!   %b = alloca i32                %one = freeze i32 1
//!   store ptr %b, ptr %list  =>    %b = alloca i32, i32 %one
//!   br label %loop                 store ptr %b, ptr %list
//!                                  br label %loop
//! ```

use llspv_ir::{
    Block, Body, Builder, Cfg, Constants, EntitySet, Fault, Func, Inst, Instruction, Intrinsic,
    Module, Op, Result, Rewrite, SecondaryMap, Site, Type, Value, Visit, limits,
};
use rustc_hash::FxHashMap;

use crate::Context;

/// Whether an instruction is an `alloca` that this pass must look at: one whose count is not 1, or
/// a *late* one, which is outside the entry block.
#[inline(always)]
pub(crate) fn needs_legalizing(
    constants: &Constants,
    instruction: &Instruction,
    is_late: bool,
) -> bool {
    matches!(instruction.op, Op::Alloca { count, .. } if is_late || constants.bits(count) != Some(1))
}

/// Leaves only `alloca`s that can be one variable each, and those whose count is not a constant.
pub fn legalize_allocas(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut late = Vec::new();
    let Module { functions, types, constants, .. } = module;
    for (func, function) in functions.iter_mut() {
        let Some(body) = &mut function.body else { continue };
        let end_of_entry = body.terminator(Block::ENTRY);
        let is_odd = |(inst, it)| needs_legalizing(constants, it, inst > end_of_entry);
        if !body.unless_plain(|| body.insts.iter().any(is_odd)) {
            continue;
        }
        for (inst, data) in body.insts.iter_mut() {
            let Op::Alloca { allocated, count, .. } = &mut data.op else { continue };
            if let Some(len) = constants.bits(*count).filter(|&len| len != 1) {
                (*allocated, *count) =
                    (types.array(*allocated, len), constants.number(types, Type::I32, 1).into());
                if types.size(*allocated) > limits::TYPE_BYTES {
                    let message =
                        format!("the variable is larger than {} bytes", limits::TYPE_BYTES);
                    return Err(
                        Fault::limit(message).at(Site::Inst(func, body.origin(inst).inst()))
                    );
                }
            }
            if inst > end_of_entry {
                late.push((func, inst));
            }
        }
    }
    if late.is_empty() {
        return Ok(());
    }
    let repeated = needing_fresh_memory(module, &late);
    if let Some(&(func, alloca)) = repeated.first() {
        let message = || {
            "an `alloca` in a loop is not supported if its memory may outlive the iteration".into()
        };
        let allowed = cx.legality.dynamic_allocas.require(message);
        let origin = module.functions[func].body.as_ref().map(|it| it.origin(alloca).inst());
        allowed.map_err(|fault| fault.at(Site::Inst(func, origin.unwrap_or(alloca))))?;
    }
    let mut by_function = repeated.chunk_by(|a, b| a.0 == b.0);
    by_function.try_for_each(|own| cx.rewriter.rewrite(module, own[0].0, &mut MakeDynamic(own)))
}

/// Hides the constant count of the listed `alloca`s, so that they get new memory each time they
/// run.
struct MakeDynamic<'a>(&'a [(Func, Inst)]);

impl Rewrite for MakeDynamic<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let is_listed = || self.0.binary_search_by_key(&visit.inst, |entry| entry.1).is_ok();
        Ok(match visit.op {
            Op::Alloca { allocated, count, align } if count.constant().is_some() && is_listed() => {
                let count = b.push(Op::Freeze { value: count }, b.type_of(count));
                Some(b.push(Op::Alloca { allocated, count, align }, visit.ty))
            }
            _ => None,
        })
    }
}

/// Returns those of the `late` `alloca`s that may run again while their earlier memory can still be
/// reached.
fn needing_fresh_memory(module: &Module, late: &[(Func, Inst)]) -> Vec<(Func, Inst)> {
    let (stored, mut repeated) = (stored_values(module), Vec::new());
    for allocas in late.chunk_by(|a, b| a.0 == b.0) {
        let func = allocas[0].0;
        let body = module.functions[func].body.as_ref().expect("it has instructions");
        let mut loops = Loops::new(module, body);
        let carried = loops.carried_values();
        for &(_, alloca) in allocas {
            let rank = loops.ranks[body.block_of(alloca)];
            let outlives =
                stored[func].contains(alloca) || carried[alloca].is_some_and(|head| head <= rank);
            if outlives && loops.repeats_unfreed(alloca) {
                repeated.push((func, alloca));
            }
        }
    }
    repeated
}

/// Visits the operands that an instruction's result may be derived from, if it is an address.
fn for_each_source(body: &Body, inst: Inst, mut visit: impl FnMut(Inst)) {
    if !matches!(
        body[inst].op,
        Op::Load { .. } | Op::Compare { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }
    ) {
        body.for_each_operand(inst, |operand| operand.inst().into_iter().for_each(&mut visit));
    }
}

/// Whether a value might be an address, or hold one. Any integer might, except the result of a
/// call.
fn may_be_address(module: &Module, body: &Body, inst: Inst) -> bool {
    !matches!(body[inst].op, Op::Call { .. }) || module.types.holds_pointer(body[inst].ty)
}

/// Returns the values of each function that may be written to memory, there or in a callee. A
/// function that is only declared is taken for a builtin, and those keep no pointer.
fn stored_values(module: &Module) -> SecondaryMap<Func, EntitySet<Inst>> {
    let mut pending = Vec::new();
    let mut arguments = FxHashMap::<(Func, Inst), Vec<(Func, Value)>>::default();
    for (func, function) in &module.functions {
        let Some(body) = &function.body else { continue };
        for data in body.insts.values() {
            match data.op {
                Op::Store { value, .. }
                | Op::AtomicRmw { value, .. }
                | Op::CmpXchg { new: value, .. } => pending.push((func, value)),
                Op::Call { callee, args, .. } => {
                    let Some(callee) = module.constants.function(callee) else {
                        pending.extend(body[args].iter().map(|&arg| (func, arg)));
                        continue;
                    };
                    let params = module.functions[callee].body.iter().flat_map(Body::params);
                    for (param, &arg) in params.zip(&body[args]) {
                        arguments.entry((callee, param)).or_default().push((func, arg));
                    }
                }
                _ => {}
            }
        }
    }
    let mut stored = SecondaryMap::<Func, EntitySet<Inst>>::new();
    while let Some((func, value)) = pending.pop() {
        let (Some(inst), Some(body)) = (value.inst(), &module.functions[func].body) else {
            continue;
        };
        if may_be_address(module, body, inst) && stored[func].insert(inst) {
            for_each_source(body, inst, |source| pending.push((func, source.into())));
            pending.extend(arguments.remove(&(func, inst)).into_iter().flatten());
        }
    }
    stored
}

/// Searches the cycles of one function.
struct Loops<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: Cfg,
    /// The number of each block in reverse postorder, from 1. Every cycle has a back edge, which
    /// leads to the same or a lower rank.
    ranks: SecondaryMap<Block, u32>,
    /// How many more instructions the searches may look at.
    budget: usize,
}

impl<'a> Loops<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        let (mut cfg, mut ranks) = (Cfg::default(), SecondaryMap::new());
        cfg.compute(body);
        cfg.reverse_postorder().iter().zip(1..).for_each(|(&block, rank)| ranks[block] = rank);
        Self { module, body, cfg, ranks, budget: limits::SEARCH_FACTOR * body.insts.len() }
    }

    /// Returns, for each value that a phi may carry round a loop, the lowest rank of such a phi.
    fn carried_values(&self) -> SecondaryMap<Inst, Option<u32>> {
        let (mut carried, mut pending) = (SecondaryMap::<Inst, Option<u32>>::new(), Vec::new());
        for &head in self.cfg.reverse_postorder() {
            let rank = self.ranks[head];
            let edges = self.body.phis(head).flat_map(|phi| phi.1);
            pending.extend(
                edges
                    .filter(|edge| self.ranks[edge.block] >= rank)
                    .flat_map(|edge| edge.value.inst()),
            );
            while let Some(inst) = pending.pop() {
                if carried[inst].is_none() && may_be_address(self.module, self.body, inst) {
                    carried[inst] = Some(rank);
                    for_each_source(self.body, inst, |source| pending.push(source));
                }
            }
        }
        carried
    }

    /// Whether some path leads from an `alloca` back to it without freeing it. The answer is also
    /// yes if the budget runs out.
    fn repeats_unfreed(&mut self, alloca: Inst) -> bool {
        let home = self.body.block_of(alloca);
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending =
            Vec::from_iter(self.cfg.is_reachable(home).then_some((home, Some(alloca))));
        while let Some((block, after)) = pending.pop() {
            let insts = self.body.block_insts(block);
            let Some(left) = self.budget.checked_sub(insts.len()) else { return true };
            self.budget = left;
            let mut insts = insts.filter(|&inst| Some(inst) > after);
            match insts.find(|&inst| inst == alloca || self.frees(inst, alloca)) {
                Some(inst) if inst == alloca => return true,
                Some(_) => {}
                None => pending.extend(
                    self.body
                        .successors(block)
                        .filter(|&next| seen.insert(next))
                        .map(|next| (next, None)),
                ),
            }
        }
        false
    }

    /// Whether `inst` ends the lifetime of `alloca`, or restores the stack to a state from before
    /// it.
    fn frees(&self, inst: Inst, alloca: Inst) -> bool {
        let Op::Call { callee, args, .. } = self.body[inst].op else { return false };
        let position = |inst| (self.ranks[self.body.block_of(inst)], inst);
        let argument = self.body[args].first().and_then(|arg| arg.inst());
        match self.module.constants.function(callee).and_then(|func| self.module.intrinsic(func)) {
            Some(Intrinsic::LifetimeEnd) => argument == Some(alloca),
            Some(Intrinsic::StackRestore) => {
                argument.is_some_and(|saved| position(saved) < position(alloca))
            }
            _ => false,
        }
    }
}
