//! Replaces recursion by a loop over an explicit stack.
//!
//! OpenCL forbids any cycle in the call graph, even one that never runs. A call through a pointer
//! easily makes such a cycle, since its dispatcher may call every function of its type. Each cycle,
//! or more exactly each strongly connected component, becomes a *trampoline*:
//!
//! - Each function becomes a [`step`], which keeps its variables and values in a frame. Instead of
//!   calling a function of the cycle, it fills the next frame and returns. When it is run again, it
//!   goes on after that call.
//! - A *runner* runs the step of the top frame again and again, and pushes or pops a frame each
//!   time.
//! - The original function makes the stack, fills the first frame, and calls the runner.
//!
//! ```text
//! define i32 @f(i32 %n) {                  define i32 @f(i32 %n) {
//!   ...                                      %stack = alloca [65 x FRAME]
//!   %r = call i32 @f(i32 %m)         =>      ; stores %n in the first frame
//!   ...                                      call void @llspv.run(ptr %stack)
//! }                                          ; returns the result in the first frame
//! ```
//!
//! The stack has [`DEPTH`] frames, and a call beyond those traps.

mod frames;
mod step;

use llspv_ir::{
    Builder, Edge, EntitySet, Fault, Func, Intrinsic, MdKind, MdNode, Module, Op, Predicate,
    Result, SecondaryMap, Site, Type, Value,
};
use rustc_hash::FxHashMap;

use self::frames::Frames;
use crate::function_pointers::is_dispatcher;
use crate::references::{References, fitting_callee};
use crate::thunks::{add_internal_function, define};
use crate::{Context, Reachability, Workarounds};

/// How deeply the calls of one cycle may nest. A call through a pointer counts twice.
const DEPTH: u64 = 64;

/// Removes the cycles that go through a dispatcher, and all others if the target allows no
/// recursion.
pub fn remove_recursion(module: &mut Module, cx: &mut Context) -> Result<()> {
    let is_forbidden =
        |module: &Module, func| !cx.legality.recursion || is_dispatcher(module, func);
    if !module.bodies().any(|(func, _)| is_forbidden(module, func)) {
        return Ok(());
    }
    let mut cycles = cycles(module, &References::of(module, &cx.legality).functions);
    cycles.retain(|cycle| cycle.iter().any(|&func| is_forbidden(module, func)));
    if !cycles.is_empty() && cx.legality.workarounds.contains(Workarounds::VECTORIZED_TRAMPOLINES) {
        keep_from_vectorizer(module, &cycles);
    }
    for cycle in cycles {
        let site = Site::Function(cycle[0]);
        make_trampoline(module, cx, &cycle).map_err(|fault| fault.at(site))?;
        let message = format!(
            "this function may call itself, and ends the work item if such calls nest \
             more than {DEPTH} deep"
        );
        cx.warnings.push(
            Fault::unsupported(message).note("a call through a pointer counts twice").at(site),
        );
    }
    Ok(())
}

/// Returns the function that an operation calls directly with that function's own types.
fn callee(module: &Module, op: Op) -> Option<Func> {
    let Op::Call { callee, site, .. } = op else { return None };
    fitting_callee(module, callee, module.attributes[site].signature)
}

/// Returns the components of the call graph that have a cycle, in the order of their functions.
fn cycles(module: &Module, functions: &EntitySet<Func>) -> Vec<Vec<Func>> {
    let callees = |func: Func| {
        let insts = module.functions[func].body.iter().flat_map(|body| body.insts.values());
        insts.filter_map(|it| callee(module, it.op))
    };
    let graph = Reachability::from_roots(functions.iter(), |func, list| list.extend(callees(func)));
    let (mut cycles, mut positions) = (Vec::<Vec<Func>>::new(), FxHashMap::default());
    for func in functions.iter() {
        let component = graph.component(func);
        if callees(func).any(|callee| graph.component(callee) == component) {
            let position = *positions.entry(component).or_insert(cycles.len());
            cycles.resize_with(cycles.len().max(position + 1), Vec::new);
            cycles[position].push(func);
        }
    }
    cycles
}

/// Tells the driver that each kernel which reaches a cycle is vectorised already.
fn keep_from_vectorizer(module: &mut Module, cycles: &[Vec<Func>]) {
    let mut callers = SecondaryMap::<Func, Vec<Func>>::new();
    for (caller, body) in module.bodies() {
        module.callees(body).for_each(|callee| callers[callee].push(caller));
    }
    let starts = cycles.iter().map(|cycle| cycle[0]);
    let affected = Reachability::from_roots(starts, |func, list| list.extend(&callers[func]));
    let vector = module.types.vector(Type::FLOAT, 4);
    let item = module.metadata.nodes.push(MdNode::Constant(module.constants.undef(vector)));
    let hint =
        module.metadata.nodes.push(MdNode::Tuple { distinct: false, items: [Some(item)].into() });
    for (func, function) in module.functions.iter_mut() {
        let has_hint = function.attachments.get(MdKind::VecTypeHint).is_some();
        if function.is_kernel() && !has_hint && affected.reaches(func) {
            function.attachments.set(MdKind::VecTypeHint, hint);
        }
    }
}

fn make_trampoline(module: &mut Module, cx: &mut Context, cycle: &[Func]) -> Result<()> {
    let frames = Frames::of(module, cycle)?;
    let pointer = module.types.pointer(cx.legality.spaces.private);
    let mut steps = Vec::new();
    for &func in cycle {
        let name = [module.function_name(func), b".step"].concat();
        let signature = module.types.function(Type::I1, &[pointer]);
        let step = add_internal_function(module, &name, signature);
        let function = &mut module.functions[func];
        let (old, notes) =
            (function.body.take().expect("it makes calls"), std::mem::take(&mut function.notes));
        (module.functions[step].location, module.functions[step].notes) =
            (function.location, notes);
        define(module, &mut cx.rewriter, step, |b, params| {
            step::build(b, &frames, func, &old, params[0])
        })?;
        steps.push(step);
    }
    let signature = module.types.function(Type::VOID, &[pointer]);
    let runner = add_internal_function(module, b"llspv.run", signature);
    define(module, &mut cx.rewriter, runner, |b, params| {
        run(b, &frames, &steps, params[0]);
        Ok(())
    })?;
    cycle.iter().try_for_each(|&func| {
        define(module, &mut cx.rewriter, func, |b, params| {
            // The step of the last frame fills one more before the runner finds the stack full.
            let bytes = b.module.types.array(Type::I8, frames.size.saturating_mul(DEPTH + 1));
            b.module.types.check_limits(bytes)?;
            let stack = b.aligned_alloca(bytes, Some(frames.align));
            frames.enter(b, func, stack, params);
            b.call(runner, &[stack]);
            let value = frames[func].result.map(|slot| slot.load(b, stack));
            b.push(Op::Return { value }, Type::VOID);
            Ok(())
        })
    })
}

/// Builds the runner, which returns when the step of the first frame has finished.
fn run(b: &mut Builder, frames: &Frames, steps: &[Func], stack: Value) {
    let size_type = b.size_type(stack);
    let first = b.zero(size_type);
    b.do_while([first], |b, [depth]| {
        let size = b.number(size_type, frames.size);
        let offset = b.mul(depth, size);
        let frame = b.byte_offset(stack, offset);
        let cases = Vec::from_iter(
            (0..steps.len())
                .map(|index| Edge { value: b.number(Type::I32, index as u64), block: b.label() }),
        );
        let (function, stepped) = (Frames::FUNCTION.load(b, frame), b.label());
        b.switch(function, cases[0].block, &cases[1..]);
        let mut outcomes = Vec::new();
        for (&step, case) in steps.iter().zip(&cases) {
            b.begin(case.block);
            outcomes.push((b.call(step, &[frame]), case.block));
            b.jump(stepped);
        }
        b.begin(stepped);
        let calls = b.phi(Type::I1);
        outcomes.into_iter().for_each(|(outcome, block)| b.incoming(calls, outcome, block));
        let (deeper, shallower, limit) =
            (b.add(depth, 1), b.sub(depth, 1), b.number(size_type, DEPTH));
        let next = b.select(calls, deeper, shallower);
        let is_full = b.compare(Predicate::Eq, next, limit);
        b.when(is_full, |b| _ = b.call_intrinsic(Intrinsic::Trap, Type::VOID, &[]));
        ([next], b.compare(Predicate::Sge, next, 0))
    });
    b.push(Op::Return { value: None }, Type::VOID);
}
