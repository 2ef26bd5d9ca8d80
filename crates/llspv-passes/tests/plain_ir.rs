//! Runs passes on IR such as a C compiler makes, for a target that exists only in this file.
//!
//! The tests show that the passes need neither a source language nor one of llspv's targets, and
//! how a new target calls them.

use llspv_ir::{
    AddressSpace, EntityRef, Fault, FaultKind, Func, Inst, Intrinsic, Module, Op, Result, Site,
    print,
};
use llspv_passes::opaque::Opaque;
use llspv_passes::{
    self as passes, AddressSpaces, Context, Feature, FloatAtomics, IntegerDot, KnownFunctions,
    Legality, MemoryModel, Pass, Runner, Sizes, Workarounds,
};

/// A small machine with no intrinsics and no optional features.
const TOY: Legality = Legality {
    name: "Toy",
    int_widths: 8 | 16 | 32 | 64,
    odd_int_widths: false,
    vector_lanes: &[2, 4],
    any_vector_lanes: false,
    memory: MemoryModel::Physical,
    spaces: AddressSpaces {
        private: AddressSpace(0),
        global: AddressSpace(10),
        constant: AddressSpace(11),
        local: AddressSpace(12),
        generic: AddressSpace(13),
    },
    sizes: Sizes { operands: 100, parameters: 100, switch_cases: 100, fields: 16 },
    has_intrinsic: |_, _, _| false,
    keeps_intrinsic: |_, _, _| false,
    bfloat_casts: false,
    bfloat_bit_conversions: false,
    half_casts: true,
    bit_instructions: false,
    arithmetic_fences: false,
    integer_dot: IntegerDot::Never,
    float_atomics: FloatAtomics { add: false, add_half: false, min_max: false },
    private_pointers_may_be_shared: false,
    convergence_tokens: false,
    zeroes_local_memory: false,
    printf_from_any_space: false,
    function_pointers: Feature::Absent { advice: None },
    dynamic_allocas: Feature::Absent { advice: None },
    generic_pointers: false,
    exports_linkonce_odr: false,
    recursion: false,
    max_errors: Feature::Absent { advice: None },
    rounds_division: false,
    cast_handle: None,
    annotations: false,
    explicit_simd: false,
    masked_gathers: false,
    workarounds: Workarounds::empty(),
};

fn context(legality: Legality) -> Context {
    let known = KnownFunctions {
        is_builtin: |_, _| false,
        overload_with_type: |_, _, _| None,
        is_runtime_function: |_, _| false,
        reads_any_memory: |_, _| false,
        has_typed_spaces: |_| false,
        is_called_by_runtime: |_, _| false,
    };
    Context::new(legality, known, 1)
}

fn read(text: &str) -> Module {
    let module = llspv_llvm::read(text.as_bytes()).unwrap();
    llspv_ir::verify(&module).unwrap();
    module
}

fn function(module: &Module, name: &str) -> Func {
    module.functions.keys().find(|&func| module.function_name(func) == name.as_bytes()).unwrap()
}

/// Checks that the module is valid and prints as `expected`, ignoring blank lines and indentation.
#[track_caller]
fn assert_prints(module: &Module, expected: &str) {
    fn lines(text: &str) -> Vec<&str> {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    }
    let printed = print::module(module);
    llspv_ir::verify(module).unwrap_or_else(|fault| panic!("{fault}:\n{printed}"));
    assert!(lines(&printed) == lines(expected), "expected:\n{expected}\n\nprinted:\n{printed}");
}

/// Inlines into `@main` all that it calls.
fn inline_all(module: &mut Module, cx: &mut Context) -> Result<()> {
    let main = function(module, "main");
    let reached = passes::global_dce(module, [main].into_iter()).unwrap();
    passes::inline(module, cx, &reached, |func| func != main).map(drop)
}

fn mem2reg_main(module: &mut Module, cx: &mut Context) -> Result<()> {
    let (main, opaque) = (function(module, "main"), Opaque::of(module));
    passes::mem2reg(module, &mut cx.rewriter, main, &opaque, &|_| false)
}

#[test]
fn inline_expands_nested_calls_of_the_chosen_functions_and_joins_their_returns() {
    let mut module = read(
        "define internal i32 @twice(i32 %x) {
           %sum = add i32 %x, %x
           ret i32 %sum
         }
         define internal i32 @twice_or_zero(i32 %x) {
           %negative = icmp slt i32 %x, 0
           br i1 %negative, label %low, label %high
         low:
           ret i32 0
         high:
           %y = call i32 @twice(i32 %x)
           ret i32 %y
         }
         define i32 @kept(i32 %x) {
           ret i32 %x
         }
         define i32 @main(i32 %n) {
           %a = call i32 @twice_or_zero(i32 %n)
           %b = call i32 @kept(i32 %a)
           ret i32 %b
         }",
    );
    let order = ["twice", "twice_or_zero", "kept", "main"].map(|name| function(&module, name));
    let is_inlined = |func| order[..2].contains(&func);
    let left = passes::inline(&mut module, &mut context(TOY), &order, is_inlined).unwrap();
    assert_eq!(left, order[2..]);
    assert_prints(
        &module,
        "declare i32 @twice(i32)
         declare i32 @twice_or_zero(i32)
         define i32 @kept(i32 %x) {
         0:
           ret i32 %x
         }
         define i32 @main(i32 %n) {
         0:
           br label %1
         1:
           %negative = icmp slt i32 %n, 0
           br i1 %negative, label %2, label %3
         2:
           br label %6
         3:
           br label %4
         4:
           %sum = add i32 %n, %n
           br label %5
         5:
           br label %6
         6:
           %a = phi i32 [ 0, %2 ], [ %sum, %5 ]
           %b = call i32 @kept(i32 %a)
           ret i32 %b
         }",
    );
}

#[test]
fn inline_keeps_the_alignment_of_variables_and_of_copied_arguments() {
    let mut module = read(
        "define internal void @callee(ptr byval(i32) align 32 %copy) {
           %variable = alloca i32, align 64
           ret void
         }
         define void @main(ptr %p) {
           call void @callee(ptr byval(i32) align 32 %p)
           ret void
         }",
    );
    inline_all(&mut module, &mut context(TOY)).unwrap();
    let printed = print::module(&module);
    assert!(printed.contains("= alloca i32, align 32"), "{printed}");
    assert!(printed.contains("%variable = alloca i32, align 64"), "{printed}");
}

#[test]
fn mem2reg_places_phis_in_a_loop_and_keeps_a_variable_that_escapes() {
    let mut module = read(
        "declare void @scan(ptr)
         define i32 @main() {
         entry:
           %limit = alloca i32
           %i = alloca i32
           call void @scan(ptr %limit)
           store i32 0, ptr %i
           br label %loop
         loop:
           %old = load i32, ptr %i
           %new = add i32 %old, 1
           store i32 %new, ptr %i
           %n = load i32, ptr %limit
           %again = icmp slt i32 %new, %n
           br i1 %again, label %loop, label %done
         done:
           %result = load i32, ptr %i
           ret i32 %result
         }",
    );
    mem2reg_main(&mut module, &mut context(TOY)).unwrap();
    assert_prints(
        &module,
        "declare void @scan(ptr)
         define i32 @main() {
         entry:
           %limit = alloca i32, align 4
           call void @scan(ptr %limit)
           br label %loop
         loop:
           %0 = phi i32 [ 0, %entry ], [ %new, %loop ]
           %new = add i32 %0, 1
           %n = load i32, ptr %limit, align 4
           %again = icmp slt i32 %new, %n
           br i1 %again, label %loop, label %done
         done:
           ret i32 %new
         }",
    );
}

#[test]
fn mem2reg_promotes_a_field_whose_address_was_kept_in_another_variable() {
    let mut module = read(
        "define i32 @main(i32 %x, i32 %y) {
           %pair = alloca { i32, i32 }
           %slot = alloca ptr
           %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
           store i32 %x, ptr %pair
           store ptr %second, ptr %slot
           %pointer = load ptr, ptr %slot
           store i32 %y, ptr %pointer
           %a = load i32, ptr %pair
           %b = load i32, ptr %second
           %difference = sub i32 %a, %b
           ret i32 %difference
         }",
    );
    mem2reg_main(&mut module, &mut context(TOY)).unwrap();
    assert_prints(
        &module,
        "define i32 @main(i32 %x, i32 %y) {
         0:
           %difference = sub i32 %x, %y
           ret i32 %difference
         }",
    );
}

#[test]
fn dce_removes_a_dead_cycle_and_pure_calls_and_keeps_effects() {
    let mut module = read(
        "declare i32 @hash(i32)
         declare i32 @getchar()
         define void @main(ptr %p) {
         entry:
           %plain = load i32, ptr %p
           %device = load volatile i32, ptr %p
           br label %loop
         loop:
           %state = phi i32 [ %plain, %entry ], [ %next, %loop ]
           %next = call i32 @hash(i32 %state)
           %char = call i32 @getchar()
           %again = icmp ne i32 %char, -1
           br i1 %again, label %loop, label %done
         done:
           ret void
         }",
    );
    let [main, hash] = ["main", "hash"].map(|name| function(&module, name));
    passes::dce(&mut module, main, &|func| func == hash);
    assert_prints(
        &module,
        "declare i32 @hash(i32)
         declare i32 @getchar()
         define void @main(ptr %p) {
         entry:
           %device = load volatile i32, ptr %p, align 4
           br label %loop
         loop:
           %char = call i32 @getchar()
           %again = icmp ne i32 %char, -1
           br i1 %again, label %loop, label %done
         done:
           ret void
         }",
    );
}

#[test]
fn an_intrinsic_is_expanded_only_for_a_target_that_lacks_it() {
    let input = "define i32 @main(i32 %x, i32 %y) {
                 entry:
                   %larger = call i32 @llvm.umax.i32(i32 %x, i32 %y)
                   ret i32 %larger
                 }
                 declare i32 @llvm.umax.i32(i32, i32)";
    let expanded = |legality| {
        let mut module = read(input);
        passes::expand_operations(&mut module, &mut context(legality)).unwrap();
        module
    };
    let has_umax =
        Legality { has_intrinsic: |_, _, call| call.intrinsic == Intrinsic::UMax, ..TOY };
    assert_prints(&expanded(has_umax), input);
    assert_prints(
        &expanded(TOY),
        "define i32 @main(i32 %x, i32 %y) {
         entry:
           %0 = icmp ugt i32 %x, %y
           %larger = select i1 %0, i32 %x, i32 %y
           ret i32 %larger
         }
         declare i32 @llvm.umax.i32(i32, i32)",
    );
}

#[test]
fn a_table_is_split_only_for_a_target_whose_instructions_are_too_short() {
    let input = "@primes = constant [5 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11]";
    let split = |operands| {
        let (mut module, sizes) = (read(input), Sizes { operands, ..TOY.sizes });
        passes::split_tables(&mut module, &mut context(Legality { sizes, ..TOY })).unwrap();
        module
    };
    assert_prints(&split(5), input);
    assert_prints(
        &split(2),
        "@primes = constant { [2 x [2 x i32]], [1 x i32] } { \
           [2 x [2 x i32]] [[2 x i32] [i32 2, i32 3], [2 x i32] [i32 5, i32 7]], \
           [1 x i32] [i32 11] }",
    );
}

/// `%slot` escapes until `@halve` is inlined.
const CALL_BY_REFERENCE: &str = "
    define internal void @halve(ptr %p) {
      %whole = load i32, ptr %p
      %half = sdiv i32 %whole, 2
      store i32 %half, ptr %p
      ret void
    }
    define i32 @main(i32 %n) {
      %slot = alloca i32
      store i32 %n, ptr %slot
      call void @halve(ptr %slot)
      %result = load i32, ptr %slot
      ret i32 %result
    }";

#[test]
fn the_runner_runs_shows_and_times_each_pass_in_order() {
    let count_loads = |module: &mut Module, _: &mut Context, counts: &mut Vec<usize>| {
        counts.push(print::module(module).matches("load").count());
        Ok(())
    };
    let list = [
        Pass::new("inline", inline_all),
        Pass::with_state("count", count_loads),
        Pass::new("mem2reg", mem2reg_main),
        Pass::with_state("count", count_loads),
    ];
    let (mut module, mut counts, mut shown) = (read(CALL_BY_REFERENCE), Vec::new(), Vec::new());
    let mut observer = |name, module: &Module| {
        shown.push((name, print::module(module).contains("alloca")));
    };
    let mut runner = Runner::new(true, Some(&mut observer));
    runner.run(&list, &mut module, &mut context(TOY), &mut counts).unwrap();
    let timed: Vec<_> = runner.into_timings().into_iter().map(|timing| timing.0).collect();

    assert_eq!(timed, ["inline", "count", "mem2reg", "count"]);
    assert_eq!(shown, [("inline", true), ("count", true), ("mem2reg", false), ("count", false)]);
    assert_eq!(counts, [2, 0]);
    assert_prints(
        &module,
        "declare void @halve(ptr)
         define i32 @main(i32 %n) {
         0:
           br label %1
         1:
           %half = sdiv i32 %n, 2
           br label %2
         2:
           ret i32 %half
         }",
    );
}

#[test]
fn the_runner_stops_at_a_fault_in_inlined_code_and_points_into_the_callee() {
    fn refuse_arithmetic(module: &mut Module, _: &mut Context) -> Result<()> {
        let main = function(module, "main");
        let body = module.functions[main].body.as_ref().unwrap();
        let inst = body.insts.keys().find(|&inst| matches!(body[inst].op, Op::Binary { .. }));
        let site = Site::Inst(main, body.origin(inst.unwrap()).inst());
        Err(Fault::unsupported("Toy cannot divide").at(site))
    }
    let list = [
        Pass::new("inline", inline_all),
        Pass::new("refuse", refuse_arithmetic),
        Pass::new("next", |_, _| panic!("a pass ran after the fault")),
    ];
    let mut module = read(CALL_BY_REFERENCE);
    let result = Runner::new(false, None).run(&list, &mut module, &mut context(TOY), &mut ());

    let (fault, input) = (result.unwrap_err(), read(CALL_BY_REFERENCE));
    let Site::Inst(func, inst) = fault.site else { panic!("the site is {:?}", fault.site) };
    assert_eq!((fault.kind, func), (FaultKind::Unsupported, function(&input, "halve")));
    assert_eq!(print::instruction(&input, func, inst).trim(), "%half = sdiv i32 %whole, 2");
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds verify after each pass")]
fn the_runner_names_the_pass_that_breaks_the_ir() {
    let list = [Pass::new("drop-result", |module, _| {
        let main = function(module, "main");
        let body = module.functions[main].body.as_mut().unwrap();
        body.insts[Inst::new(0)].op = Op::Return { value: None };
        Ok(())
    })];
    let mut module = read("define i32 @main() { ret i32 0 }");
    let result = Runner::new(false, None).run(&list, &mut module, &mut context(TOY), &mut ());

    let fault = result.unwrap_err();
    assert_eq!(fault.kind, FaultKind::Internal);
    assert!(fault.message.contains("the pass `drop-result` left invalid IR"), "{fault}");
}
