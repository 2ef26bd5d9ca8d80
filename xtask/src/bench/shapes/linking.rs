//! Shapes of several modules.

use super::{Modules, Shape, each, kernel};

pub const SHAPES: &[(&str, Shape)] = &[
    ("*N* functions and tables from one library", large_library),
    ("*N* functions from *N*/10 libraries", many_libraries),
    ("A chain of *N* calls through *N*/10 libraries", chain),
    ("*N*/10 inputs with the same ten internal names", clashes),
    ("Four inputs with the same *N* comdats", comdats),
    ("*N*/10 inputs with their own names for ten structs", structs),
];

/// How many functions each of many modules has.
const FEW: usize = 10;

/// Returns a module whose kernel calls the first `n` functions, which it does not define.
fn caller(n: usize) -> String {
    let calls = each(0..n, |i| format!("call void @f{i}(ptr addrspace(1) %out)"));
    kernel(&calls) + &each(0..n, declaration)
}

fn declaration(i: usize) -> String {
    format!("declare void @f{i}(ptr addrspace(1))")
}

fn definition(i: usize, code: &str) -> String {
    format!("define void @f{i}(ptr addrspace(1) %p) {{ {code} ret void }}")
}

fn store(i: usize) -> String {
    format!("store i32 {i}, ptr addrspace(1) %p")
}

fn large_library(n: usize) -> Modules {
    let with_table = |i| {
        let copy =
            format!("%v = load i32, ptr addrspace(2) @t{i} store i32 %v, ptr addrspace(1) %p");
        let function = definition(i, &copy);
        format!("@t{i} = addrspace(2) constant [2 x i32] [i32 {i}, i32 1]\n{function}")
    };
    Modules { inputs: vec![caller(n)], libraries: vec![each(0..n, with_table)] }
}

fn many_libraries(n: usize) -> Modules {
    let library = |first| each(first..first + FEW, |i| definition(i, &store(i)));
    Modules { inputs: vec![caller(n)], libraries: (0..n).step_by(FEW).map(library).collect() }
}

/// Each function calls one in the library before its own, so each starts the search again.
fn chain(n: usize) -> Modules {
    let count = n / FEW;
    let link = |i: usize| match i + 1 {
        next if next == n => definition(i, &store(i)),
        next => {
            definition(i, &format!("call void @f{next}(ptr addrspace(1) %p)")) + &declaration(next)
        }
    };
    let library = |index| each(0..FEW, |lap| link(lap * count + index));
    Modules { inputs: vec![caller(1)], libraries: (0..count).rev().map(library).collect() }
}

fn clashes(n: usize) -> Modules {
    let input = |index| {
        let helper = |i| {
            let code = store(index);
            format!("define internal void @helper.{i}(ptr addrspace(1) %p) {{ {code} ret void }}")
        };
        let calls = each(0..FEW, |i| format!("call void @helper.{i}(ptr addrspace(1) %p)"));
        each(0..FEW, helper) + &definition(index, &calls)
    };
    let inputs = (0..n / FEW).map(input).chain([caller(n / FEW)]).collect();
    Modules { inputs, libraries: Vec::new() }
}

/// Each comdat is an inline function with a static variable, as C++ has them.
fn comdats(n: usize) -> Modules {
    let inline = |i| {
        format!(
            "$f{i} = comdat any
            @count{i} = linkonce_odr addrspace(1) global i32 0, comdat($f{i})
            define linkonce_odr void @f{i}(ptr addrspace(1) %p) comdat {{
              store i32 {i}, ptr addrspace(1) @count{i}
              ret void
            }}"
        )
    };
    let mut inputs = vec![each(0..n, inline); 3];
    inputs.push(
        kernel(&each(0..n, |i| format!("call void @f{i}(ptr addrspace(1) %out)"))) + &inputs[0],
    );
    Modules { inputs, libraries: Vec::new() }
}

/// Each input passes structs to the one before it, so that all the names for each are joined.
fn structs(n: usize) -> Modules {
    let input = |index: usize| {
        each(0..FEW, |i| {
            let (ty, before) = (format!("%s{i}.{index}"), index.wrapping_sub(1));
            let (call, callee) = match index {
                0 => Default::default(),
                _ => (
                    format!("call void @f{i}.{before}({ty} %s)"),
                    format!("declare void @f{i}.{before}({ty})"),
                ),
            };
            format!(
                "{ty} = type {{ i32, float }}
                define void @f{i}.{index}({ty} %s) {{ {call} ret void }} {callee}"
            )
        })
    };
    Modules { inputs: (0..n / FEW).rev().map(input).collect(), libraries: Vec::new() }
}
