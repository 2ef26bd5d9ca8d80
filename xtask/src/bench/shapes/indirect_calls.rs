//! Shapes with calls through pointers, which become switches.

use super::{Modules, Shape, alone, each, kernel};

pub const SHAPES: &[(&str, Shape)] = &[
    ("*N* functions and *N* calls, of one type", one_type),
    ("*N* types of function", many_types),
    ("A struct of *N* callbacks", callbacks),
    ("*N* classes with one virtual function", classes),
    ("A class with *N* virtual functions", large_class),
    ("The same, and *N* other functions", class_and_callbacks),
    ("*N* functions that call each other", cycle),
];

fn functions(n: usize) -> String {
    each(0..n, |i| format!("define internal i32 @f{i}(ptr %this) {{ ret i32 {i} }}"))
}

/// Returns an array of the addresses of `n` functions, after those in `first`.
fn table(name: &str, first: &[&str], n: usize) -> String {
    let first = first.iter().map(|it| format!("ptr {it}"));
    let items = Vec::from_iter(first.chain((0..n).map(|i| format!("ptr @f{i}"))));
    format!("@{name} = internal constant [{} x ptr] [{}]\n", items.len(), items.join(", "))
}

/// The instructions that load `%f` from the place `%x` of `@table`.
const CHOOSE: &str = "%at = getelementptr ptr, ptr @table, i32 %x\n%f = load ptr, ptr %at\n";

/// Returns a call of the function in a slot of the table that `%object` has the address of.
fn call_slot(i: usize, slot: usize) -> String {
    format!(
        "%table{i} = load ptr, ptr %object
        %slot{i} = getelementptr i8, ptr %table{i}, i64 {}
        %f{i} = load ptr, ptr %slot{i}
        %r{i} = call i32 %f{i}(ptr %object)
        store i32 %r{i}, ptr addrspace(1) %out",
        8 * slot
    )
}

fn one_type(n: usize) -> Modules {
    let call = |i| format!("%r{i} = call i32 %f(ptr %flat)\nstore i32 %r{i}, ptr %flat");
    alone(
        kernel(&(CHOOSE.to_owned() + &each(0..n, call))) + &table("table", &[], n) + &functions(n),
    )
}

fn many_types(n: usize) -> Modules {
    let types = each(0..n, |i| format!("%s{i} = type {{ i32 }}"));
    let function = |i| format!("define internal void @f{i}(%s{i} %s) {{ ret void }}");
    let calls = each(0..n, |i| format!("call void %f(%s{i} zeroinitializer)"));
    let kernel = kernel(&(CHOOSE.to_owned() + &calls));
    alone(types + &kernel + &table("table", &[], n) + &each(0..n, function))
}

/// The calls look like virtual ones, but the table is no vtable.
fn callbacks(n: usize) -> Modules {
    let calls = each(0..n, |i| call_slot(i, i));
    let body = format!("%object = alloca ptr\nstore ptr @table, ptr %object\n{calls}");
    alone(kernel(&body) + &table("table", &[], n) + &functions(n))
}

fn classes(n: usize) -> Modules {
    let vtable =
        |i| format!("@_ZTV{i} = internal constant [3 x ptr] [ptr null, ptr null, ptr @f{i}]");
    let make_and_call = |i| {
        let call = call_slot(i, 0);
        format!("store ptr getelementptr (i8, ptr @_ZTV{i}, i64 16), ptr %object\n{call}")
    };
    let body = format!("%object = alloca ptr\n{}", each(0..n, make_and_call));
    alone(kernel(&body) + &each(0..n, vtable) + &functions(n))
}

fn large_class(n: usize) -> Modules {
    let body = format!(
        "%object = alloca ptr
        store ptr getelementptr (i8, ptr @_ZTV1A, i64 16), ptr %object
        {}",
        each(0..n, |i| call_slot(i, i))
    );
    alone(kernel(&body) + &table("_ZTV1A", &["null"; 2], n) + &functions(n))
}

/// Any of the other functions could be in any slot.
fn class_and_callbacks(n: usize) -> Modules {
    let others = (table("table", &[], n) + &functions(n)).replace("@f", "@other");
    let exported = others.replace("internal constant", "addrspace(1) global");
    alone(large_class(n).inputs.concat() + &exported)
}

/// The dispatcher closes a cycle of calls through every function, as in a threaded interpreter.
fn cycle(n: usize) -> Modules {
    let function = |i| {
        format!(
            "define internal void @f{i}(ptr addrspace(1) %code) {{
              %x = load i32, ptr addrspace(1) %code
              %next = getelementptr i32, ptr addrspace(1) %code, i64 {i}
              {CHOOSE}
              call void %f(ptr addrspace(1) %next)
              ret void
            }}"
        )
    };
    let kernel = kernel(&format!("{CHOOSE}call void %f(ptr addrspace(1) %out)"));
    alone(kernel + &table("table", &[], n) + &each(0..n, function))
}
