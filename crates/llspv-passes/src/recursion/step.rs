//! Builds the step of a function: its code, which can stop at a call and go on from there.
//!
//! The step returns true if it has filled the next frame for a call, and false if it has finished.
//!
//! ```text
//! %r = call i32 @f(i32 %m)         entry:  switch on the frame's place, to %start or %after
//! %s = add i32 %r, %n        =>            ...
//!                                          ; stores %m in the next frame, and the place 1 here
//!                                          ret i1 true
//!                                  after:  ; loads %r from the next frame, and %n from this one
//!                                          %s = add i32 %r, %n
//! ```
//!
//! The jumps into the middle of the code break dominance, so no value passes from one segment to
//! another except through the frame, and no phi is left.

use llspv_ir::{
    Block, Body, Builder, CastOp, Edge, Func, Inst, Intrinsic, Op, Result, SecondaryMap, Type,
    Value,
};
use smallvec::SmallVec;

use super::callee;
use super::frames::{Frames, Home};

pub(super) fn build(
    b: &mut Builder,
    frames: &Frames,
    func: Func,
    old: &Body,
    frame: Value,
) -> Result<()> {
    let mut labels = SecondaryMap::with_default(Block::ENTRY);
    old.blocks().for_each(|block| labels[block] = b.label());
    let calls = old.insts.values().filter(|it| frames.callee(b.module, it.op).is_some()).count();
    let places = Vec::from_iter(
        (1..=calls as u64).map(|it| Edge { value: b.number(Type::I32, it), block: b.label() }),
    );
    let place = Frames::PLACE.load(b, frame);
    b.switch(place, labels[Block::ENTRY], &places);
    let mut outgoing = SecondaryMap::<Block, Vec<(Inst, Value)>>::new();
    for (phi, edges) in old.blocks().flat_map(|block| old.phis(block)) {
        edges.iter().for_each(|edge| outgoing[edge.block].push((phi, edge.value)));
    }
    let mut step = Step {
        frames,
        func,
        old,
        frame,
        labels,
        places: places.into_iter(),
        values: SecondaryMap::new(),
    };
    for block in old.blocks() {
        b.begin(step.labels[block]);
        for inst in old.block_insts(block) {
            b.origin = old.origin(inst).location_only();
            for &(phi, input) in outgoing[block].iter().filter(|_| inst == old.terminator(block)) {
                let input = step.operand(b, input);
                frames[func].phi_inputs[&phi].store(b, frame, input);
            }
            step.values[inst] = step.instruction(b, inst);
            if let (Some(value), Home::Slot(slot)) = (step.values[inst], frames[func].homes[inst]) {
                slot.store(b, frame, value);
            }
            b.reserve(0)?;
        }
    }
    Ok(())
}

struct Step<'a> {
    frames: &'a Frames,
    func: Func,
    old: &'a Body,
    frame: Value,
    labels: SecondaryMap<Block, Block>,
    /// The number and the label of the place after each call that has not been reached yet.
    places: std::vec::IntoIter<Edge>,
    values: SecondaryMap<Inst, Option<Value>>,
}

impl Step<'_> {
    fn operand(&self, b: &mut Builder, value: Value) -> Value {
        let Some(inst) = value.inst() else { return value };
        let ty = self.old[inst].ty;
        match self.frames[self.func].homes[inst] {
            // Only unreachable code can use a value before its definition.
            Home::Segment => self.values[inst].unwrap_or_else(|| b.poison(ty)),
            Home::Slot(slot) => slot.load(b, self.frame),
            Home::Address(slot) => {
                let address = slot.address(b, self.frame);
                b.cast(CastOp::AddrSpaceCast, address, ty)
            }
        }
    }

    /// Appends what an old instruction becomes, and returns its result.
    fn instruction(&mut self, b: &mut Builder, inst: Inst) -> Option<Value> {
        let (op, own) = (self.old[inst].op, &self.frames[self.func]);
        let intrinsic = callee(b.module, op).and_then(|func| b.module.intrinsic(func));
        match op {
            Op::Phi { .. } => return Some(own.phi_inputs[&inst].load(b, self.frame)),
            Op::Alloca { .. } => return None,
            _ if matches!(intrinsic, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                return None;
            }
            _ => {}
        }
        let mut operands = SmallVec::<[Value; 8]>::new();
        self.old.for_each_operand(inst, |value| operands.push(value));
        operands.iter_mut().for_each(|operand| *operand = self.operand(b, *operand));
        if let Some(callee) = self.frames.callee(b.module, op) {
            return self.call(b, callee, &operands[1..]);
        }
        if let Op::Return { .. } = op {
            own.result.into_iter().for_each(|slot| slot.store(b, self.frame, operands[0]));
            leave(b, false);
            return None;
        }
        let mut op = b.body.adopt(self.old, inst, &operands);
        op.map_blocks(&mut b.body.edges, |block| self.labels[block]);
        b.origin = self.old.origin(inst);
        let value = b.push(op, self.old[inst].ty);
        b.origin = b.origin.location_only();
        Some(value)
    }

    fn call(&mut self, b: &mut Builder, callee: Func, args: &[Value]) -> Option<Value> {
        let place = self.places.next().expect("the calls have been counted");
        let next_frame = |b: &mut Builder| {
            let size_type = b.size_type(self.frame);
            let size = b.number(size_type, self.frames.size);
            b.byte_offset(self.frame, size)
        };
        let next = next_frame(b);
        self.frames.enter(b, callee, next, args);
        Frames::PLACE.store(b, self.frame, place.value);
        leave(b, true);
        b.begin(place.block);
        let next = next_frame(b);
        self.frames[callee].result.map(|slot| slot.load(b, next))
    }
}

fn leave(b: &mut Builder, calls: bool) {
    let value = Some(b.number(Type::I1, calls.into()));
    b.push(Op::Return { value }, Type::VOID);
}
