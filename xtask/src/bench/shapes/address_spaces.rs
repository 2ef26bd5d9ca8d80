//! Shapes with flat pointers, whose address spaces have to be inferred.

use super::{Modules, Shape, alone, each, kernel};

pub const SHAPES: &[(&str, Shape)] = &[
    ("A chain of *N* calls", chain),
    ("*N* exported callers of one function", fan_in),
    ("A list of *N* variables", variables),
    ("*N* pointers through memory", memory),
    ("A loop through *N* phis", phis),
];

/// A pointer goes down the chain and back up. It is global for one call and private for another.
fn chain(n: usize) -> Modules {
    let link = |i: usize| {
        format!(
            "define internal ptr @f{}(ptr %p) {{
              %next = getelementptr i32, ptr %p, i64 1
              %last = call ptr @f{i}(ptr %next)
              ret ptr %last
            }}",
            i + 1
        )
    };
    let calls = format!(
        "%own = alloca [{n} x i32]
        %a = call ptr @f{n}(ptr %flat)
        %b = call ptr @f{n}(ptr %own)
        store i32 %x, ptr %a
        store i32 %x, ptr %b"
    );
    let end = "define internal ptr @f0(ptr %p) { ret ptr %p }\n";
    alone(kernel(&calls) + end + &each(0..n, link))
}

fn fan_in(n: usize) -> Modules {
    let caller = |i| format!("define void @f{i}(ptr %p) {{ call void @put(ptr %p) ret void }}");
    let callee = "define internal void @put(ptr %p) { store i32 1, ptr %p ret void }\n";
    let calls = each(0..n, |i| format!("call void @f{i}(ptr %flat)"));
    alone(kernel(&calls) + callee + &each(0..n, caller))
}

/// Each constant has the address of the one before, and the first of all is written.
fn variables(n: usize) -> Modules {
    let variable =
        |i| format!("@g{} = internal constant {{ i32, ptr }} {{ i32 {i}, ptr @g{i} }}", i + 1);
    let first = "@g0 = internal global { i32, ptr } zeroinitializer\n";
    let copy = |i| format!("%v{i} = load i32, ptr @g{}\nstore i32 %v{i}, ptr @g0", i + 1);
    alone(kernel(&each(0..n, copy)) + first + &each(0..n, variable))
}

/// The pointer passes through variables of its own and through fields of structs, in turns.
fn memory(n: usize) -> Modules {
    let step = |i: usize| {
        let (ty, field) = if i.is_multiple_of(2) { ("ptr", "") } else { ("{ ptr, i32 }", ".f") };
        let address = format!("%s{i}.f = getelementptr {ty}, ptr %s{i}, i32 0, i32 0");
        format!(
            "%s{i} = alloca {ty}
            {}
            store ptr %p{i}, ptr %s{i}{field}
            %p{} = load ptr, ptr %s{i}{field}",
            if field.is_empty() { "" } else { &address },
            i + 1
        )
    };
    let steps = each(0..n, step);
    alone(kernel(&format!(
        "%p0 = getelementptr i32, ptr %flat, i32 %x\n{steps}store i32 %x, ptr %p{n}"
    )))
}

/// Each phi takes the value of the next one, so a fact that moved one step for each pass over the
/// code would need *N* passes.
fn phis(n: usize) -> Modules {
    let phis = each(0..n, |i| format!("%p{i} = phi ptr [ %flat, %entry ], [ %p{}, %loop ]", i + 1));
    alone(kernel(&format!(
        "%p{n} = alloca i32
          br label %loop
        loop:
          {phis}
          %more = load i32, ptr %p0
          %is_done = icmp eq i32 %more, %x
          br i1 %is_done, label %done, label %loop
        done:"
    )))
}
