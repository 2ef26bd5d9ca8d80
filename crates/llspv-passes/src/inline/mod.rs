//! Replaces calls by the bodies of their callees (inlining).
//!
//! The caller of the pass chooses the functions, and each of those is inlined at every call and then becomes
//! a declaration. A target uses this for functions that it cannot express, such as those that take a pointer
//! under logical addressing. Only [`optional`], which is for a target that can also leave the calls, takes
//! the length of a function into account.
//!
//! ```text
//! define i32 @get(ptr %p) {         declare i32 @get(ptr)
//!   %x = load i32, ptr %p           define i32 @main(ptr %q) {
//!   ret i32 %x                        br label %get
//! }                                 get:
//! define i32 @main(ptr %q) {    =>    %y = load i32, ptr %q
//!   %y = call i32 @get(ptr %q)        br label %after
//!   ret i32 %y                      after:
//! }                                   ret i32 %y
//!                                   }
//! ```
//!
//! Only the functions that stay are rewritten. Calls nested in an inlined body are expanded on the
//! spot, with an explicit stack of frames, so the work is linear in the size of the result and a
//! deep chain of calls cannot overflow the stack.

mod optional;
mod origins;

use llspv_ir::debug::{CallChains, Record};
use llspv_ir::{
    Block, Body, Builder, CastOp, Cfg, EntityRef, Func, Inst, Module, Op, Origin, PointeeRole,
    Result, Rewrite, SecondaryMap, Type, Value, Visit,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::optional::inline_where_possible;
pub use self::origins::InlinedOrigins;
use crate::thunks::copy_to_stack;
use crate::{Context, nothing};

/// The intrinsic whose convergence token stands for the threads that entered a function together.
const ENTRY_TOKEN: &str = "llvm.experimental.convergence.entry";
/// The intrinsic whose convergence token promises nothing about which threads share it.
const ANCHOR_TOKEN: &str = "llvm.experimental.convergence.anchor";

/// Inlines the `functions` for which `is_inlined` holds into the others, and returns those others.
///
/// `functions` must be definitions, each after those that it calls, as [`crate::global_dce()`]
/// returns them. A call may have one operand bundle, its convergence token;
/// [`crate::expand_operations`] removes all others.
pub fn inline(
    module: &mut Module,
    cx: &mut Context,
    functions: &[Func],
    is_inlined: impl Fn(Func) -> bool,
) -> Result<Vec<Func>> {
    cx.rewriter.measure(module);
    let (mut callees, mut kept) = (FxHashMap::<Func, Callee>::default(), Vec::new());
    for &func in functions {
        if is_inlined(func) {
            callees.insert(func, Callee::take(module, func));
            continue;
        }
        kept.push(func);
        let body = module.functions[func].body.as_ref().expect("the function is a definition");
        if module.callees(body).any(|callee| callees.contains_key(&callee)) {
            let mut inliner = Inliner {
                func,
                callees: &callees,
                bundle: None,
                first_origins: FxHashMap::default(),
                next_origin: origin_count(module, func, body),
                inlined: &mut cx.inlined,
            };
            cx.rewriter.rewrite(module, func, &mut inliner)?;
        }
    }
    Ok(kept)
}

/// Returns a number above every instruction index in a function's origins and attachments.
fn origin_count(module: &Module, func: Func, body: &Body) -> usize {
    let noted = module.functions[func].notes.attachments.last().map(|entry| entry.0);
    let origins = body.insts.keys().map(|inst| body.origin(inst).inst());
    origins.chain(noted).max().map_or(0, |last| last.index() + 1)
}

/// The body of a function that is inlined, which has been taken out of the module.
struct Callee {
    body: Body,
    /// The reachable blocks, each after its dominators.
    order: Vec<Block>,
    origin_count: usize,
}

impl Callee {
    fn take(module: &mut Module, func: Func) -> Self {
        let body = module.functions[func].make_declaration().expect("the function is a definition");
        let mut cfg = Cfg::default();
        cfg.compute(&body);
        let (order, origin_count) =
            (cfg.reverse_postorder().to_vec(), origin_count(module, func, &body));
        Self { body, order, origin_count }
    }
}

/// The rewrite of one function that stays, `func`.
struct Inliner<'a> {
    func: Func,
    callees: &'a FxHashMap<Func, Callee>,
    /// The operand bundle of the next call, which is held back in case that call is inlined.
    bundle: Option<Op>,
    /// For each callee that has been inlined here, where the range of origins starts that its calls
    /// without debug information share.
    first_origins: FxHashMap<Func, usize>,
    /// The first origin that belongs neither to `func` nor to one of those callees.
    next_origin: usize,
    inlined: &'a mut InlinedOrigins,
}

/// One call that is being inlined.
struct Frame<'a> {
    callee: &'a Callee,
    result: Type,
    first_origin: usize,
    /// `None` unless the call has debug information.
    chains: Option<CallChains>,
    /// The convergence token that the call was given.
    token: Option<Value>,
    /// The caller's copy of each of the callee's values.
    values: SecondaryMap<Inst, Option<Value>>,
    /// For each block of the callee, the first and the last block of its copy. They differ if a
    /// call in the block is inlined too.
    labels: SecondaryMap<Block, Option<(Block, Block)>>,
    /// How many blocks of `callee.order` have been begun.
    begun: usize,
    /// The instructions of the current block that are still to be copied.
    left: std::ops::Range<usize>,
    /// The block where the caller carries on after the call.
    after: Block,
    /// Each value that the callee returns, with the block that it is returned from.
    returns: Vec<(Value, Block)>,
}

impl Rewrite for Inliner<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let outer_origin = b.origin;
        let mut frames = Vec::new();
        let mut result = self.copy(b, visit.op, visit.ty, &mut frames)?;
        while let Some(frame) = frames.last_mut() {
            if let Some(value) = result.take() {
                frame.values[Inst::new(frame.left.start - 1)] = Some(value);
            }
            result = match frame.next(b) {
                Some(inst) => self.copy_from_callee(b, inst, &mut frames)?,
                None => frames.pop().map(|frame| frame.leave(b)),
            };
            b.reserve(0)?;
        }
        b.origin = outer_origin;
        Ok(result)
    }
}

impl<'a> Inliner<'a> {
    /// Adds an instruction whose operands are already mapped, and returns its value. For a call
    /// that is to be inlined, it pushes a frame instead and returns `None`.
    fn copy(
        &mut self,
        b: &mut Builder,
        op: Op,
        ty: Type,
        frames: &mut Vec<Frame<'a>>,
    ) -> Result<Option<Value>> {
        match op {
            Op::Bundle { .. } => {
                self.bundle = Some(op);
                return Ok(Some(nothing(b)));
            }
            Op::Call { callee, args, .. }
                if let Some(func) = b.module.constants.function(callee)
                    && let Some(callee) = self.callees.get(&func) =>
            {
                let args = SmallVec::<[Value; 8]>::from_slice(&b.body[args]);
                frames.push(self.enter(b, func, callee, &args)?);
                return Ok(None);
            }
            Op::Call { .. } if let Some(bundle) = self.bundle.take() => {
                b.push(bundle, Type::VOID);
            }
            _ => {}
        }
        Ok(Some(b.push(op, ty)))
    }

    /// Starts to inline a call: binds the parameters, copies the `byval` arguments, and jumps to
    /// the callee's entry block.
    fn enter(
        &mut self,
        b: &mut Builder,
        func: Func,
        callee: &'a Callee,
        args: &[Value],
    ) -> Result<Frame<'a>> {
        let token = match self.bundle.take() {
            Some(Op::Bundle { args, .. }) => b.body[args].first().copied(),
            _ => None,
        };
        b.spend((callee.body.insts.len() / 8) as u64)?;
        let mut values = SecondaryMap::new();
        for (param, &arg) in callee.body.params().zip(args) {
            let attributes =
                b.module.attributes.of_param(b.module.functions[func].attributes, param.index());
            values[param] = Some(match attributes.pointee_as(PointeeRole::ByVal) {
                Some(ty) => {
                    let copy = copy_to_stack(b, arg, ty, attributes.align);
                    b.cast(CastOp::AddrSpaceCast, copy, b.type_of(arg))
                }
                None => arg,
            });
        }
        let mut labels = SecondaryMap::new();
        for &block in &callee.order {
            let label = b.label();
            labels[block] = Some((label, label));
        }
        let call = b.module.functions[self.func].notes.locations[b.origin.inst()];
        let mut chains = CallChains::new(&mut b.module.debug, call);
        let frame = Frame {
            callee,
            result: b.module.signature(func).0,
            first_origin: self.adopt_notes(b, func, callee, chains.as_mut())?,
            chains,
            token,
            values,
            labels,
            begun: 0,
            left: 0..0,
            after: b.label(),
            returns: Vec::new(),
        };
        b.jump(frame.label(Block::ENTRY));
        Ok(frame)
    }

    /// Gives the caller a copy of a callee's names, lines and hints, and returns its first origin.
    /// With debug information, the lines say where they are inlined, so each call needs a copy.
    fn adopt_notes(
        &mut self,
        b: &mut Builder,
        func: Func,
        callee: &Callee,
        mut chains: Option<&mut CallChains>,
    ) -> Result<usize> {
        let first = self.next_origin;
        if chains.is_some() {
            b.spend(callee.origin_count as u64 / 8)?;
        } else if let shared = *self.first_origins.entry(func).or_insert(first)
            && shared != first
        {
            return Ok(shared);
        }
        let from = b.module.functions[func].notes.clone();
        let moved = |inst: Inst| Inst::new(first + inst.index());
        for inst in (0..callee.origin_count).map(Inst::new) {
            let location = from.locations[inst];
            let location =
                chains.as_mut().map_or(location, |it| it.moved(&mut b.module.debug, location));
            let notes = &mut b.module.functions[self.func].notes;
            (notes.names[moved(inst)], notes.locations[moved(inst)]) = (from.names[inst], location);
        }
        let attachments =
            from.attachments.iter().map(|&(inst, kind, node)| (moved(inst), kind, node));
        b.module.functions[self.func].notes.attachments.extend(attachments);
        self.next_origin += callee.origin_count;
        self.inlined.add(self.func, first, func);
        b.spend(chains.map_or(0, |it| it.size() as u64)).and(Ok(first))
    }

    /// Copies an instruction of the innermost frame's callee, and returns what [`Self::copy`] does.
    /// A `ret` becomes a jump, and an `alloca` of one element moves to the caller's entry block.
    fn copy_from_callee(
        &mut self,
        b: &mut Builder,
        inst: Inst,
        frames: &mut Vec<Frame<'a>>,
    ) -> Result<Option<Value>> {
        let frame = frames.last_mut().expect("the instruction is from a frame");
        let old = &frame.callee.body;
        if !old.records.is_empty() {
            frame.copy_records(b, old.records_at(inst))?;
        }
        let (origin, ty) = (old.origin(inst), old[inst].ty);
        let moved = Origin::heir_of(Inst::new(frame.first_origin + origin.inst().index()));
        b.origin = moved.location_only();
        if matches!(old[inst].op, Op::Phi { .. }) {
            return Ok(Some(b.phi(ty)));
        }
        let mut operands = SmallVec::<[Value; 8]>::new();
        old.for_each_operand(inst, |operand| operands.push(frame.map(operand)));
        let mut op = b.body.adopt(old, inst, &operands);
        if op.is_terminator() {
            frame.end_block(b);
            op.map_blocks(&mut b.body.edges, |block| frame.label(block));
        }
        b.origin = if origin.is_heir() { moved } else { moved.location_only() };
        match op {
            Op::Return { value } => {
                frame.returns.extend(value.map(|value| (value, b.current())));
                Ok(Some(b.jump(frame.after)))
            }
            Op::Alloca { allocated, count, align } if b.constant_bits(count) == Some(1) => {
                let variable = b.aligned_alloca(allocated, Some(align));
                Ok(Some(b.cast(CastOp::AddrSpaceCast, variable, ty)))
            }
            Op::Call { callee, .. }
                if let Some(func) = b.module.constants.function(callee)
                    && b.module.function_name(func) == ENTRY_TOKEN.as_bytes() =>
            {
                // The threads that enter the callee together are those that made the call
                // together, so the call's token replaces the entry token.
                Ok(Some(frame.token.unwrap_or_else(|| {
                    let anchor = b.declare(ANCHOR_TOKEN, Type::TOKEN, &[]);
                    b.call(anchor, &[])
                })))
            }
            _ => self.copy(b, op, ty, frames),
        }
    }
}

impl Frame<'_> {
    /// Returns the caller's copy of one of the callee's values.
    fn map(&self, value: Value) -> Value {
        value.inst().map_or(value, |inst| self.values[inst].expect("it dominates its use"))
    }

    /// Puts copies of some of the callee's records before the next instruction.
    fn copy_records(&mut self, b: &mut Builder, records: &[Record]) -> Result<()> {
        let size = |chains: &Option<CallChains>| chains.as_ref().map_or(0, CallChains::size);
        let known = size(&self.chains);
        for record in records {
            let mut copy = Record { before: b.body.insts.next_key(), ..record.clone() };
            copy.map_values(|value| value.inst().map_or(Some(value), |inst| self.values[inst]));
            if let Some(chains) = &mut self.chains {
                copy.location = chains.moved(&mut b.module.debug, copy.location);
            }
            b.body.records.push(copy);
        }
        b.spend((records.len() / 8 + size(&self.chains) - known) as u64)
    }

    /// Completes the callee's phis, carries on after the call, and returns the call's result.
    fn leave(self, b: &mut Builder) -> Value {
        for (phi, edges) in self.callee.order.iter().flat_map(|&block| self.callee.body.phis(block))
        {
            for edge in edges {
                if let Some((_, end)) = self.labels[edge.block] {
                    b.incoming(self.map(phi.into()), self.map(edge.value), end);
                }
            }
        }
        b.begin(self.after);
        match self.returns[..] {
            [] if self.result == Type::VOID => nothing(b),
            [] => b.poison(self.result),
            [(value, _)] => value,
            _ => {
                let phi = b.phi(self.result);
                self.returns.iter().for_each(|&(value, from)| b.incoming(phi, value, from));
                phi
            }
        }
    }

    fn label(&self, block: Block) -> Block {
        self.labels[block].expect("a reachable block leads to it").0
    }

    /// Returns the next instruction to copy, and begins its block if it is the first there.
    fn next(&mut self, b: &mut Builder) -> Option<Inst> {
        if self.left.is_empty() {
            let &block = self.callee.order.get(self.begun)?;
            self.begun += 1;
            b.begin(self.label(block));
            let end = self.callee.body.terminator(block).index() + 1;
            self.left = end - self.callee.body.block_insts(block).len()..end;
        }
        self.left.next().map(Inst::new)
    }

    /// Records where the copy of the current block ends, for the phis of its successors.
    fn end_block(&mut self, b: &Builder) {
        let block = self.callee.order[self.begun - 1];
        self.labels[block] = Some((self.label(block), b.current()));
    }
}
