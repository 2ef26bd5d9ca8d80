//! Inlines each function that handles or pointers pass through, and makes the global variables that
//! hold handles local to the entry points. Other calls stay.

use llspv_ir::{
    Align, Block, Body, Builder, CastOp, Cfg, Constant, ConstantKind, EntityRef, Func, Global,
    Inst, Module, Op, Origin, Pass, PointeeRole, Result, Rewriter, SecondaryMap, Step, Type, Value,
    ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::entries::EntryPoint;
use super::intrinsics::{Intrinsics, Spv};
use super::opaque::{Opaque, Part};
use super::resources::ConstantBuffers;
use super::sources::Sources;
use crate::legalize::{copy_to_stack, nothing};
use crate::space;

/// `reached` has each function after those that it calls. Returns those that keep a body.
pub(super) fn inline(
    module: &mut Module,
    rewriter: &mut Rewriter,
    intrinsics: &mut Intrinsics,
    (entries, reached): (&[EntryPoint], &[Func]),
    buffers: &ConstantBuffers,
    sources: &mut Sources,
) -> Result<Vec<Func>> {
    let opaque = Opaque::of(module);
    let (mut callees, mut kept) = (FxHashMap::<Func, Callee>::default(), Vec::new());
    let is_entry: FxHashSet<Func> = entries.iter().map(|entry| entry.func).collect();
    let becomes_local = |module: &Module, global: Global| {
        let data = &module.globals[global];
        opaque.occurs_in(data.value_type)
            && matches!(data.space, space::PRIVATE | space::SHADER_PRIVATE)
            && !buffers.is_handle(global)
    };
    for &func in reached {
        let body = module.functions[func].body.as_ref().expect("only definitions are reached");
        let named = Named::in_body(module, body, &callees, |global| becomes_local(module, global));
        let signature = module.functions[func].signature;
        // Lavapipe cannot make a pipeline in which a function takes or gives an empty struct.
        let is_empty = |ty| module.types.is_aggregate(ty) && module.types.size(ty) == 0;
        let cannot_stay = named.reaches_global
            || opaque.occurs_in(signature)
            || module.types.parts(signature).any(is_empty);
        if cannot_stay && !is_entry.contains(&func) {
            callees.insert(func, Callee::take(module, func, named));
            continue;
        }
        kept.push(func);
        if named.reaches_global || !named.callees.is_empty() {
            let next_origin = origin_count(module, func, body);
            let mut pass = Inliner {
                func,
                intrinsics,
                callees: &callees,
                opaque: &opaque,
                unmade: named.all_globals(&callees),
                variables: FxHashMap::default(),
                bundle: None,
                first_origins: FxHashMap::default(),
                next_origin,
                sources,
            };
            rewriter.rewrite(module, func, &mut pass)?;
        }
    }
    Ok(kept)
}

/// The globals with handles that a function names, and the functions to inline that it calls.
#[derive(Default)]
struct Named {
    globals: Vec<Global>,
    callees: Vec<Func>,
    /// Whether it or any function inlined into it names such a global.
    reaches_global: bool,
}

impl Named {
    fn in_body(
        module: &Module,
        body: &Body,
        callees: &FxHashMap<Func, Callee>,
        becomes_local: impl Fn(Global) -> bool,
    ) -> Self {
        let mut named = Self::default();
        let mut note =
            |operand: Value| match operand.constant().map(|it| &module.constants[it].kind) {
                Some(&ConstantKind::Global(global)) if becomes_local(global) => {
                    named.globals.push(global);
                    named.reaches_global = true;
                }
                Some(ConstantKind::Function(func)) if let Some(callee) = callees.get(func) => {
                    named.callees.push(*func);
                    named.reaches_global |= callee.named.reaches_global;
                }
                _ => {}
            };
        body.insts.keys().for_each(|inst| body.for_each_operand(inst, &mut note));
        named
    }

    fn all_globals(&self, callees: &FxHashMap<Func, Callee>) -> Vec<Global> {
        let (mut all, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![self]);
        while let Some(named) = pending.pop() {
            all.extend(&named.globals);
            let unseen = named.callees.iter().filter(|&&callee| seen.insert(callee));
            pending.extend(unseen.map(|callee| &callees[callee].named));
        }
        all.sort_unstable();
        all.dedup();
        all
    }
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
    named: Named,
}

impl Callee {
    fn take(module: &mut Module, func: Func, named: Named) -> Self {
        let body = module.functions[func].body.take().expect("only definitions are reached");
        let mut cfg = Cfg::default();
        cfg.compute(&body);
        let (order, origin_count) =
            (cfg.reverse_postorder().to_vec(), origin_count(module, func, &body));
        Self { body, order, origin_count, named }
    }
}

struct Inliner<'a> {
    func: Func,
    intrinsics: &'a mut Intrinsics,
    callees: &'a FxHashMap<Func, Callee>,
    opaque: &'a Opaque,
    /// The globals that have yet to get their variables.
    unmade: Vec<Global>,
    variables: FxHashMap<Global, Value>,
    /// The bundle of the call that comes next.
    bundle: Option<Op>,
    first_origins: FxHashMap<Func, usize>,
    next_origin: usize,
    sources: &'a mut Sources,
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

impl Pass for Inliner<'_> {
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        self.start(b)?;
        let variable = b.module.constants.global(constant).and_then(|it| self.variables.get(&it));
        Ok(variable.copied().unwrap_or(constant.into()))
    }

    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        self.start(b)?;
        let outer_origin = b.origin;
        let mut frames = Vec::new();
        let mut result = self.copy(b, step.op, step.ty, &mut frames)?;
        while let Some(frame) = frames.last_mut() {
            if let Some(value) = result.take() {
                frame.values[Inst::new(frame.left.start - 1)] = Some(value);
            }
            result = match frame.next(b) {
                Some(inst) => self.copy_from_callee(b, inst, &mut frames)?,
                None => Some(self.leave(b, frames.pop().expect("it has just been seen"))?),
            };
            b.reserve(0)?;
        }
        b.origin = outer_origin;
        Ok(result)
    }
}

impl<'a> Inliner<'a> {
    /// Makes the variables that stand for globals.
    fn start(&mut self, b: &mut Builder) -> Result<()> {
        for global in std::mem::take(&mut self.unmade) {
            let data = b.module.globals[global].clone();
            let variable = b.alloca(data.value_type);
            let pointer_type = b.module.types.pointer(data.space);
            self.variables.insert(global, b.cast(CastOp::AddrSpaceCast, variable, pointer_type));
            let Some(initializer) = data.initializer else { continue };
            if !b.module.constants.is_undefined(initializer) {
                for Part { path, offset, .. } in self.opaque.parts(b, data.value_type)? {
                    let value =
                        path.iter().fold(initializer.into(), |whole, &at| b.extract(whole, at));
                    let pointer = b.byte_offset(variable, offset);
                    b.store(value, pointer, Align::ONE);
                }
            }
        }
        Ok(())
    }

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
            self.sources.add(self.func, first, func);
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
        old.for_each_operand(inst, |operand| operands.push(operand));
        for operand in &mut operands {
            *operand = self.map(b, frame, *operand)?;
        }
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
                if self.intrinsics.called(b.module, callee) == Some(Spv::ConvergenceEntry) =>
            {
                Ok(Some(frame.token.unwrap_or_else(|| self.intrinsics.anchor(b))))
            }
            _ => self.copy(b, op, ty, frames),
        }
    }

    fn map(&mut self, b: &mut Builder, frame: &Frame, value: Value) -> Result<Value> {
        match value.kind() {
            ValueKind::Constant(constant) => self.constant(b, constant),
            ValueKind::Inst(inst) => Ok(frame.values[inst].expect("it dominates its use")),
        }
    }

    /// Completes the phis of a callee, and carries on after its call.
    fn leave(&mut self, b: &mut Builder, frame: Frame) -> Result<Value> {
        for (phi, edges) in
            frame.callee.order.iter().flat_map(|&block| frame.callee.body.phis(block))
        {
            let phi = self.map(b, &frame, phi.into())?;
            for edge in edges {
                if let Some((_, end)) = frame.labels[edge.block] {
                    let value = self.map(b, &frame, edge.value)?;
                    b.incoming(phi, value, end);
                }
            }
        }
        b.begin(frame.after);
        Ok(match frame.returns[..] {
            [] if frame.result == Type::VOID => nothing(b),
            [] => b.poison(frame.result),
            [(value, _)] => value,
            _ => {
                let phi = b.phi(frame.result);
                frame.returns.iter().for_each(|&(value, from)| b.incoming(phi, value, from));
                phi
            }
        })
    }
}

impl Frame<'_> {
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
