//! The workaround `INCLUSIVE_LOOP_BOUNDS`: tests a loop's counter with `i - 1 < n` in place of `i
//! <= n`, as LLVM's optimiser would.
//!
//! The vectoriser of Intel's CPU runtime runs a loop from zero past an inclusive bound. The
//! runtime's own optimiser removes such bounds only if the step has `nsw`, which needs SPIR-V 1.4.
//!
//! ```text
//! %more = icmp sle i32 %i, %n      =>      %previous = OpISub %uint %i %one
//!                                          %more = OpSLessThan %bool %previous %n
//! ```
//!
//! The two tests agree unless `i` is the least integer. The IR still has `nsw`, so a search for
//! where `i` comes from can rule that out. In unoptimised code the search follows `i` through its
//! variable.

use llspv_ir::{
    BinaryOp, Block, Body, CastOp, Cfg, EntityRef, EntitySet, Flags, Inst, Intrinsic, Module, Op,
    Predicate, Type, Value, limits,
};
use llspv_spirv as spirv;
use smallvec::SmallVec;

use crate::target::spirv::writer::{Typed, Writer};

/// Returns the comparisons of a function that must be written with [`exclusive_test`].
pub(super) fn inclusive_tests(module: &Module, body: &Body) -> EntitySet<Inst> {
    let steps_left = body.insts.len() * limits::COUNTER_FACTOR;
    let mut counters = Counters { module, body, steps_left, cfg: None, escaped: None };
    let (mut tests, mut headers) = (EntitySet::new(), EntitySet::new());
    for block in body.blocks().rev() {
        let (condition, target) = match body[body.terminator(block)].op {
            Op::Jump { target } => (None, target),
            Op::Branch { condition, if_true, if_false } => {
                (condition.inst(), if_true.min(if_false))
            }
            _ => continue,
        };
        if target <= block {
            headers.insert(target);
        }
        // Unoptimised blocks are in the source's order, so a loop's test is in the source or the
        // target of a backward jump.
        if let Some(test) = condition
            && let Some(Test { counter, .. }) = Test::of(body, test)
            && counters.counts_up(counter, target <= block || headers.contains(block)).is_some()
        {
            tests.insert(test);
        }
    }
    tests
}

/// Writes one of the [`inclusive_tests`] as a comparison of one less than its counter.
#[cold]
pub(super) fn exclusive_test(writer: &mut Writer, body: &Body, test: Inst) -> Typed {
    let Test { counter, extension, bound, exclusive } =
        Test::of(body, test).expect("it is one of the inclusive tests");
    let (counter, bound) = (writer.operand(counter), writer.operand(bound));
    let one = writer.int(counter.ty, 1);
    // The driver would fold a subtraction after the extension back into the test.
    let previous = writer.value(spirv::Op::ISub, counter.ty, (counter.id, one.id));
    let previous = writer.cast(extension, previous, bound.ty);
    writer.value(exclusive, Type::I1, (previous.id, bound.id))
}

/// A comparison such as `i <= n` or `i > n`, whose `i` may be a loop's counter.
struct Test {
    counter: Value,
    /// How the counter is extended, if it is narrower than the bound.
    extension: CastOp,
    bound: Value,
    /// The comparison that gives the same answer for one less than the counter.
    exclusive: spirv::Op,
}

impl Test {
    #[inline]
    fn of(body: &Body, test: Inst) -> Option<Self> {
        use {CastOp::*, Predicate::*};
        let Op::Compare { predicate, lhs, rhs, .. } = body[test].op else { return None };
        let (counter, extension, bound, exclusive) = match predicate {
            Sle => (lhs, SExt, rhs, spirv::Op::SLessThan),
            Sge => (rhs, SExt, lhs, spirv::Op::SLessThan),
            Sgt => (lhs, SExt, rhs, spirv::Op::SGreaterThanEqual),
            Slt => (rhs, SExt, lhs, spirv::Op::SGreaterThanEqual),
            Ugt => (lhs, ZExt, rhs, spirv::Op::UGreaterThanEqual),
            Ult => (rhs, ZExt, lhs, spirv::Op::UGreaterThanEqual),
            _ => return None,
        };
        let counter = match body[bound.inst().and(counter.inst())?].op {
            Op::Cast { op, value, .. } if op == extension => value,
            _ => counter,
        };
        let may_be_counter = match body[counter.inst()?].op {
            Op::Binary { flags, .. } => extension == SExt || flags.contains(Flags::NUW),
            // An unsigned counter starts at the least integer, so only its successor is safe.
            _ if extension == ZExt => false,
            // This is nearly always the `n` of an unoptimised `i < n`.
            Op::Load { .. } => predicate != Slt,
            _ => true,
        };
        may_be_counter.then_some(Self { counter, extension, bound, exclusive })
    }
}

/// The searches for where the tested values of one function come from.
struct Counters<'a> {
    module: &'a Module,
    body: &'a Body,
    /// The work that all the searches may still do, which keeps them linear in the function's size.
    steps_left: usize,
    cfg: Option<Cfg>,
    /// The values that are used other than as the address of a load or a store.
    escaped: Option<EntitySet<Inst>>,
}

/// A short queue that accepts each item only once.
struct Worklist<T> {
    items: SmallVec<[T; 8]>,
    taken: usize,
}

impl<T: Copy + PartialEq> Worklist<T> {
    fn new() -> Self {
        Self { items: SmallVec::new(), taken: 0 }
    }

    /// Adds an item unless it has been added before. Returns `None` if the list grows too long.
    fn add(&mut self, item: T) -> Option<()> {
        if !self.items.contains(&item) {
            self.items.push(item);
        }
        (self.items.len() <= limits::COUNTER_SOURCES).then_some(())
    }

    fn take(&mut self) -> Option<T> {
        self.items.get(self.taken).copied().inspect(|_| self.taken += 1)
    }
}

impl Counters<'_> {
    /// Returns `Some` if a tested value is a counter that needs the workaround, and for which it is
    /// safe.
    ///
    /// It is safe if the value comes only from steps up with `nsw`, and from constants above the
    /// least integer. It is needed if there is such a step, and one of the constants is 0 or -1.
    /// The search looks through loads only if `may_load` is set.
    fn counts_up(&mut self, tested: Value, may_load: bool) -> Option<()> {
        let Self { module, body, .. } = *self;
        matches!(body.type_of(&module.constants, tested), Type::I32 | Type::I64).then_some(())?;
        let known = |value: Value| module.constants.signed_bits(&module.types, value);
        let exceeds = |value, least: i32| known(value).is_some_and(|it| it > least.into());
        let stepped = |value: Value| match body[value.inst()?].op {
            Op::Binary { op: BinaryOp::Add, flags, lhs, rhs, .. } => {
                (flags.contains(Flags::NSW) && exceeds(rhs, 0)).then_some(lhs)
            }
            _ => None,
        };
        let (mut values, mut variables, mut steps_up) = (Worklist::new(), Worklist::new(), false);
        // Any such sum would be safe to rewrite, but only that of a counter needs it.
        values.add(stepped(tested).unwrap_or(tested))?;
        while let Some(value) = values.take() {
            match value.inst().map(|inst| (inst, body[inst].op)) {
                None if exceeds(value, i32::MIN) => {}
                Some((_, Op::Phi { incoming, .. })) => body[incoming]
                    .iter()
                    .try_for_each(|edge| self.spend().and_then(|()| values.add(edge.value)))?,
                Some((load, Op::Load { pointer, .. })) if may_load => {
                    variables.add(pointer.inst()?)?;
                    self.add_stored(&mut values, load, pointer.inst()?)?
                }
                _ if stepped(value).is_some() => steps_up = true,
                _ => return None,
            }
        }
        let starts_at_zero = values.items.iter().any(|&it| matches!(known(it), Some(-1 | 0)));
        (steps_up && starts_at_zero && !variables.items.iter().any(|&it| self.has_escaped(it)))
            .then_some(())
    }

    /// Adds to `values` what the last store to `variable` before `load` wrote, on each path.
    /// Returns `None` if some path has no such store, or the search gives up.
    fn add_stored(
        &mut self,
        values: &mut Worklist<Value>,
        load: Inst,
        variable: Inst,
    ) -> Option<()> {
        let Self { module, body, .. } = *self;
        matches!(body[variable].op, Op::Alloca { .. }).then_some(())?;
        let (mut blocks, mut block, mut last) = (Worklist::new(), body.block_of(load), load);
        loop {
            let first = body.block_insts(block).next()?;
            let mut stored = None;
            for inst in (first.index()..last.index()).rev().map(Inst::new) {
                self.spend().filter(|()| inst != variable)?;
                if let Op::Store { value, pointer, .. } = body[inst].op
                    && pointer == variable.into()
                {
                    stored = Some(value);
                    break;
                }
            }
            match stored {
                Some(value) if body.type_of(&module.constants, value) != body[load].ty => {
                    return None;
                }
                Some(value) => values.add(value)?,
                None => self.add_predecessors(&mut blocks, block)?,
            }
            let Some(next) = blocks.take() else { return Some(()) };
            (block, last) = (next, body.terminator(next));
        }
    }

    fn add_predecessors(&mut self, blocks: &mut Worklist<Block>, block: Block) -> Option<()> {
        let cfg = self.cfg.get_or_insert_with(|| {
            let mut cfg = Cfg::default();
            cfg.find_predecessors(self.body);
            cfg
        });
        let sources = cfg.predecessors(block);
        self.steps_left = self.steps_left.checked_sub(sources.len())?;
        sources.iter().try_for_each(|&source| blocks.add(source))
    }

    /// Uses up one step, or returns `None` if none is left.
    fn spend(&mut self) -> Option<()> {
        self.steps_left.checked_sub(1).map(|left| self.steps_left = left)
    }

    /// Whether anything but a store to the variable itself could change it.
    fn has_escaped(&mut self, variable: Inst) -> bool {
        let Self { module, body, .. } = *self;
        let is_marker = |callee| {
            let intrinsic = module.constants.function(callee).and_then(|it| module.intrinsic(it));
            matches!(intrinsic, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
        };
        let escaped = self.escaped.get_or_insert_with(|| {
            let mut escaped = EntitySet::with_capacity(body.insts.len());
            let mut escape = |value: Value| {
                if let Some(inst) = value.inst() {
                    escaped.insert(inst);
                }
            };
            for (inst, data) in body.insts.iter() {
                match data.op {
                    Op::Load { .. } => {}
                    Op::Call { callee, .. } if is_marker(callee) => {}
                    Op::Store { value, .. } => escape(value),
                    _ => body.for_each_operand(inst, &mut escape),
                }
            }
            escaped
        });
        escaped.contains(variable)
    }
}
