//! Replaces calls by the bodies of their callees (inlining).
//!
//! The caller of the pass chooses the functions, and each of those is inlined at every call and then
//! becomes a declaration. A target uses this for functions that it cannot express, such as those that
//! take a pointer in a shader; there is no cost model.
//!
//! ```text
//! define i32 @get(ptr %p) {
//!   %x = load i32, ptr %p                       br label %get
//!   ret i32 %x                                get:
//! }                                    =>       %x = load i32, ptr %q
//! ...                                           br label %after
//! %y = call i32 @get(ptr %q)                  after:                  ; uses of %y become %x
//! ```
//!
//! Only the functions that stay are rewritten. Calls nested in an inlined body are expanded on the
//! spot, with an explicit stack of frames, so the work is linear in the size of the result and a
//! deep chain of calls cannot overflow the stack.

mod origins;

use llspv_ir::{
    Block, Body, Builder, CastOp, Cfg, EntityRef, Func, Inst, Module, Op, Origin, PointeeRole,
    Result, Rewrite, SecondaryMap, Type, Value, Visit,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::origins::InlinedOrigins;
use crate::thunks::copy_to_stack;
use crate::{Context, nothing};

/// The token of the threads that entered a function together, and one that promises nothing.
const ENTRY_TOKEN: &str = "llvm.experimental.convergence.entry";
const ANCHOR_TOKEN: &str = "llvm.experimental.convergence.anchor";

/// Inlines the `functions` for which `is_inlined` holds into the others, and returns those others.
/// `functions` must be definitions, each after those that it calls.
pub fn inline(
    module: &mut Module,
    cx: &mut Context,
    functions: &[Func],
    is_inlined: impl Fn(Func) -> bool,
) -> Result<Vec<Func>> {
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

/// A bound on the instructions that a function's origins and notes are about.
fn origin_count(module: &Module, func: Func, body: &Body) -> usize {
    let noted = module.functions[func].notes.attachments.last().map(|entry| entry.0);
    let origins = body.insts.keys().map(|inst| body.origin(inst).inst());
    origins.chain(noted).max().map_or(0, |last| last.index() + 1)
}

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

struct Inliner<'a> {
    func: Func,
    callees: &'a FxHashMap<Func, Callee>,
    /// The bundle of the call that comes next.
    bundle: Option<Op>,
    first_origins: FxHashMap<Func, usize>,
    next_origin: usize,
    inlined: &'a mut InlinedOrigins,
}

/// One call that is being inlined.
struct Frame<'a> {
    callee: &'a Callee,
    result: Type,
    first_origin: usize,
    token: Option<Value>,
    values: SecondaryMap<Inst, Option<Value>>,
    /// The label that each block starts with, and the one that it ends with.
    labels: SecondaryMap<Block, Option<(Block, Block)>>,
    /// How many blocks have been begun, and what is left of the last.
    begun: usize,
    left: std::ops::Range<usize>,
    after: Block,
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
    /// Adds an instruction whose operands are mapped. Gives no value if it has opened a frame.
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
                    let copy = copy_to_stack(b, arg, ty, None);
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
        let frame = Frame {
            callee,
            result: b.module.signature(func).0,
            first_origin: self.adopt_notes(b.module, func, callee),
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

    /// Gives the caller a copy of a callee's names, lines and hints, once. Returns where it starts.
    fn adopt_notes(&mut self, module: &mut Module, func: Func, callee: &Callee) -> usize {
        *self.first_origins.entry(func).or_insert_with(|| {
            let (first, from) = (self.next_origin, module.functions[func].notes.clone());
            let moved = |inst: Inst| Inst::new(first + inst.index());
            let notes = &mut module.functions[self.func].notes;
            for inst in (0..callee.origin_count).map(Inst::new) {
                (notes.names[moved(inst)], notes.locations[moved(inst)]) =
                    (from.names[inst], from.locations[inst]);
            }
            notes.attachments.extend(
                from.attachments.iter().map(|&(inst, kind, node)| (moved(inst), kind, node)),
            );
            self.next_origin += callee.origin_count;
            self.inlined.add(self.func, first, func);
            first
        })
    }

    fn copy_from_callee(
        &mut self,
        b: &mut Builder,
        inst: Inst,
        frames: &mut Vec<Frame<'a>>,
    ) -> Result<Option<Value>> {
        let frame = frames.last_mut().expect("the instruction is from a frame");
        let old = &frame.callee.body;
        let (origin, ty) = (old.origin(inst), old[inst].ty);
        let moved = Origin::heir_of(Inst::new(frame.first_origin + origin.inst().index()));
        b.origin = moved.helper();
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
        b.origin = if origin.is_heir() { moved } else { moved.helper() };
        match op {
            Op::Return { value } => {
                frame.returns.extend(value.map(|value| (value, b.current())));
                Ok(Some(b.jump(frame.after)))
            }
            Op::Alloca { allocated, count, .. } if b.known(count) == Some(1) => {
                let variable = b.alloca(allocated);
                Ok(Some(b.cast(CastOp::AddrSpaceCast, variable, ty)))
            }
            Op::Call { callee, .. }
                if let Some(func) = b.module.constants.function(callee)
                    && b.module.function_name(func) == ENTRY_TOKEN.as_bytes() =>
            {
                // The threads that enter the callee together are those that made the call together.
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

    /// The next instruction to copy, after beginning its block if need be.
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

    fn end_block(&mut self, b: &Builder) {
        let block = self.callee.order[self.begun - 1];
        self.labels[block] = Some((self.label(block), b.current()));
    }
}
