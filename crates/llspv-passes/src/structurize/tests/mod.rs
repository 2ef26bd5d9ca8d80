//! Tests of the structuriser on random functions, and on shapes that are hard for it.
//!
//! With `LLSPV_GRAPHS=100` in the environment, they try 100 times as many random functions.

mod check;
mod programs;

use fastrand::Rng;
use llspv_ir::{EntityRef, FaultKind, Func, MdKind, Op};

use self::check::{Structured, read, structure, validate};
use self::programs::{Generator, loop_token, module, random_graph, step};
use super::structurize;

/// Checks batches of functions, each made from its own seed.
fn for_seeds(count: u64, check: impl Fn(&mut Rng) -> Structured) {
    let batches = std::env::var("LLSPV_GRAPHS").map_or(1, |text| text.parse().unwrap());
    for batch in 0..batches {
        let seeds = batch * count..(batch + 1) * count;
        validate(&seeds.map(|seed| check(&mut Rng::with_seed(seed))).collect::<Vec<_>>());
    }
}

/// Joins the text of the links with the numbers from 1 to `count`.
fn chain(count: usize, link: impl Fn(usize) -> String) -> String {
    (1..=count).map(link).collect()
}

fn plain_step(id: usize) -> String {
    step(id, "%p", "0", None)
}

fn depth(function: &Structured) -> usize {
    function.depths().into_iter().map(|depth| depth.0).max().unwrap()
}

/// Returns how many loops are around each step, in the order of their numbers.
fn loops_around_steps(function: &Structured) -> Vec<usize> {
    let (depths, mut steps) = (function.depths(), function.steps().collect::<Vec<_>>());
    steps.sort();
    steps.iter().map(|(_, block)| depths[block.index()].1).collect()
}

#[test]
fn any_graph_gets_a_valid_structure_and_does_the_same() {
    for_seeds(400, |rng| {
        let size = if rng.u8(..20) == 0 { rng.usize(30..90) } else { rng.usize(1..16) };
        let function = structure(&random_graph(rng, size));
        assert!(function.growth < 4.0, "it grew {} times", function.growth);
        function
    });
}

#[test]
fn structured_source_keeps_its_loops_and_needs_no_gate() {
    for_seeds(100, |rng| {
        let text = Generator::generate(rng, true);
        let function = structure(&text);
        let depths = function.depths();
        for ([id, loops], block) in function.steps() {
            assert_eq!(Some(depths[block.index()].1 as u64), loops, "step {id:?} of {text}");
        }
        assert_eq!(function.gates(), 0, "{text}");
        function
    });
}

#[test]
fn structured_source_needs_no_gate_without_tokens() {
    for_seeds(100, |rng| {
        let text = Generator::generate(rng, false);
        let function = structure(&text);
        assert_eq!(function.gates(), 0, "{text}");
        function
    });
}

/// Structures a loop around step 1, followed by one block that has both `inside` and `outside`.
fn loop_with_joined_tail(inside: &str, outside: &str) -> Structured {
    let (loop_token, first) = (loop_token(1, 0), plain_step(1));
    structure(&module(&format!(
        "br label %loop\nloop:\n{loop_token}{first}br i1 %c1, label %loop, label %tail
tail:\n{inside}{outside}ret i32 %v2"
    )))
}

#[test]
fn a_block_is_cut_between_a_loops_token_and_an_outer_one() {
    let function =
        loop_with_joined_tail(&step(2, "%v1", "0", Some(1)), &step(3, "%v2", "0", Some(0)));
    assert_eq!(loops_around_steps(&function), [1, 1, 0]);
    assert_eq!(function.gates(), 0);
}

#[test]
fn a_pointer_is_made_again_after_a_cut() {
    let pointer =
        "%a = getelementptr i32, ptr null, i32 %v1\n%b = getelementptr i8, ptr %a, i32 4\n";
    let function = loop_with_joined_tail(
        &(pointer.to_owned() + &step(2, "0", "0", Some(1))),
        &(step(3, "0", "0", Some(0)) + "%f = freeze ptr %b\n"),
    );
    let Structured { body, .. } = &function;
    assert_eq!(function.count(|op| matches!(op, Op::Gep { .. })), 4);
    for (inst, data) in body.insts.iter() {
        if let Op::Freeze { value } | Op::Gep { base: value, .. } = data.op {
            assert!(value.inst().is_none_or(|used| body.block_of(used) == body.block_of(inst)));
        }
    }
}

#[test]
fn a_convergent_call_on_the_way_out_waits_for_the_other_lanes() {
    let loops = |call: &str| {
        let [first, second, last] = [1, 2, 4].map(plain_step);
        loops_around_steps(&structure(&module(&format!(
            "br label %loop\nloop:\n{first}br i1 %c1, label %latch, label %way_out
latch:\n{second}br i1 %c2, label %loop, label %after
way_out:\n{call}\nbr label %after\nafter:\n{last}ret i32 0"
        ))))
    };
    assert_eq!(loops(&plain_step(3)), [1, 1, 1, 0]);
    assert_eq!(loops(&step(3, "0", "0", Some(0))), [1, 1, 0, 0]);
    assert_eq!(loops("call i32 @step(i32 3, i32 0, i32 0) convergent"), [1, 1, 0, 0]);
}

#[test]
fn lanes_meet_at_the_join_and_hints_are_kept() {
    let [first, second, third, fourth] = [1, 2, 3, 4].map(plain_step);
    let blocks = format!(
        "br label %loop\nloop:\n{first}br i1 %c1, label %yes, label %no, !hlsl.controlflow.hint !0
yes:\n{second}br label %join\nno:\n{third}br label %join
join:\n%x = phi i32 [%v2, %yes], [%v3, %no]\n{fourth}br i1 %c4, label %loop, label %after, !llvm.loop !0
after:\nret i32 %x"
    );
    let function = structure(&(module(&blocks) + "\n!0 = !{}"));
    let (depths, mut steps) = (function.depths(), function.steps().collect::<Vec<_>>());
    steps.sort();
    assert!(steps.iter().map(|step| depths[step.1.index()].0).eq([1, 2, 2, 1]));
    assert_eq!(function.count(|op| matches!(op, Op::Alloca { .. })), 0);
    let notes = &function.module.functions[Func::new(0)].notes;
    let hints = function.constructs.values().flatten().map(|construct| construct.hints.unwrap());
    let kinds = hints.flat_map(|origin| notes.attachments(origin)).map(|hint| hint.0);
    assert!(kinds.eq([MdKind::Loop, MdKind::ControlFlowHint]));
}

/// Returns chains of `count` links, which would nest that deep if no arm were laid flat.
fn long_shapes(count: usize) -> Vec<String> {
    let end = count + 1;
    let link = |id: usize, other: String| {
        format!("b{id}:\n{}br i1 %c{id}, label %b{}, label %{other}\n", plain_step(id), id + 1)
    };
    let side =
        |id: usize, next: String| format!("s{id}:\n{}br label %{next}\n", plain_step(end + id));
    let entries = chain(count, |id| format!(", [%v{id}, %s{id}]"));
    let join = format!("b{end}:\n%x = phi i32 [0, %b{count}]{entries}\nret i32 %x");
    let last = format!(
        "b{end}:\nbr label %s{end}\ns{end}:\nbr label %s0\ns0:\n{}ret i32 0",
        plain_step(0)
    );
    let with_sides = |next: &dyn Fn(usize) -> String| {
        chain(count, |id| link(id, format!("s{id}")) + &side(id, next(id)))
    };
    let cases = chain(count, |id| format!("i32 {id}, label %s{id} "));
    let shapes = [
        // One `if` after another, `else if`, `if` within `if`, and a ladder of `goto`s.
        with_sides(&|id| format!("b{}", id + 1)) + &last,
        with_sides(&|_| format!("b{end}")) + &join,
        with_sides(&|id| format!("s{}", id - 1)) + &last.replace("%s0", &format!("%s{count}")),
        with_sides(&|id| format!("s{}", id + 1)) + &last,
        // Each case falls through.
        format!("b1:\nswitch i32 %p, label %b{end} [{cases}]\n")
            + &chain(count, |id| side(id, format!("s{}", id + 1)))
            + &last,
        // Each link continues one loop.
        with_sides(&|_| "b1".to_owned()) + &last,
        // One loop after another, each of which can leave for the end.
        with_sides(&|id| format!("r{id}"))
            + &chain(count, |id| {
                format!("r{id}:\nbr i1 %c{}, label %b{id}, label %s0\n", end + id)
            })
            + &last,
    ];
    shapes.map(|blocks| module(&format!("br label %b1\n{blocks}"))).into()
}

#[test]
fn long_chains_stay_shallow_and_grow_linearly() {
    let short: Vec<_> = long_shapes(60).iter().map(|text| structure(text)).collect();
    validate(&short);
    for (shape, text) in long_shapes(1100).iter().enumerate() {
        let function = structure(text);
        assert!(depth(&function) < 50, "shape {shape} nests {} deep", depth(&function));
        assert!(function.growth < 5.0, "shape {shape} grew {} times", function.growth);
    }
}

/// Returns `count` nested loops. The innermost has an exit to the latch of each, which has a phi.
fn nest(count: usize) -> String {
    let headers = chain(count, |id| format!("h{id}:\n{}br label %h{}\n", plain_step(id), id + 1));
    let cases = chain(count, |id| format!("i32 {id}, label %l{id} "));
    let inner = count + 1;
    let latches = chain(count, |id| {
        format!(
            "l{id}:\n%x{id} = phi i32 [%v{id}, %h{inner}], [0, %l{}]\n{}br i1 %c{}, label %h{id}, label %l{}\n",
            id + 1,
            step(inner + id, &format!("%x{id}"), "0", None),
            inner + id,
            id - 1
        )
    });
    module(&format!(
        "br label %h1\n{headers}h{inner}:\nswitch i32 %p, label %l{inner} [{cases}]
l{inner}:\nbr label %l{count}\n{latches}l0:\nret i32 0"
    ))
}

#[test]
fn exits_from_a_deep_nest_grow_linearly() {
    validate(&[structure(&nest(40))]);
    let function = structure(&nest(1000));
    assert!(function.growth < 3.0, "it grew {} times", function.growth);
}

#[test]
fn loops_deeper_than_spirv_allows_are_refused() {
    for count in [1023, 1500] {
        let fault = structurize(&mut read(&nest(count)), Func::new(0)).unwrap_err();
        assert_eq!(fault.kind, FaultKind::Limit);
        assert!(fault.message.contains("more than 1023 deep"));
    }
}
