//! Tests of the IR's verifier and printer. They are in this crate because their inputs are text.

use std::fmt::Write;

use llspv_ir::{
    AddressSpace, Fault, FaultKind, GlobalVariable, Module, Site, Symbol, Type, TypeData, limits,
    print, verify,
};

fn read(text: &str) -> Module {
    llspv_llvm::read(text.as_bytes()).unwrap_or_else(|fault| panic!("{fault}, reading:\n{text}"))
}

/// Returns the verifier's fault for a module, and its site: an instruction as it is printed, or a
/// name.
fn refusal(text: &str) -> (Fault, String) {
    let module = read(text);
    let fault = verify(&module).expect_err(text);
    let printed = print::module(&module);
    assert!(printed.ends_with('\n'), "{printed}");
    let name = |symbol| format!("@{}", module.symbols.display(symbol));
    let site = match fault.site {
        Site::Inst(func, inst) => print::instruction(&module, func, inst),
        Site::Function(func) => name(module.functions[func].name),
        Site::Global(global) => name(module.globals[global].name),
        Site::Alias(alias) => name(module.aliases[alias].name),
        Site::Module => String::new(),
    };
    (fault, site)
}

#[test]
fn an_intrinsic_is_no_operand_but_the_callee() {
    for instruction in [
        "store ptr @llvm.trap, ptr %p, align 8",
        "%x = phi ptr [ @llvm.trap, %entry ]",
        "call void %p(ptr @llvm.trap)",
        "call void @llvm.assume(i1 true) [ \"nonnull\"(ptr @llvm.assume) ]",
        "%x = call ptr @llvm.launder.invariant.group.p0(ptr @llvm.trap)",
        "ret ptr @llvm.trap",
    ] {
        let (fault, _) = refusal(&format!(
            "declare void @llvm.trap()\ndeclare void @llvm.assume(i1)\n\
            define ptr @f(ptr %p) {{\nentry: br label %next\nnext: {instruction}\nret ptr %p\n}}"
        ));
        assert_eq!(&*fault.message, "an intrinsic can only be called: it has no address");
    }
}

#[test]
fn an_intrinsic_of_any_family_is_called_with_its_own_type() {
    for name in ["llvm.ctpop.i64", "llvm.nvvm.popc.ll", "llvm.vendor.magic"] {
        let (fault, _) = refusal(&format!(
            "declare i64 @{name}(i64)\ndefine void @f() {{\n%x = call i64 @{name}(i8 0)\nret void\n}}"
        ));
        assert_eq!(&*fault.message, "an intrinsic is called with another type than its own");
    }
}

#[test]
fn an_ill_typed_instruction_is_refused() {
    const PARAMS: &str = "i1 %c, i32 %i, i64 %l, float %f, ptr %p, ptr addrspace(1) %g, \
        <2 x i1> %m, <4 x i32> %v, <2 x ptr> %w, { i32, float } %s";
    for line in include_str!("verify/instructions.txt").lines() {
        let (instruction, message) = line.split_once(" ; ").unwrap();
        let text = format!(
            "define void @f({PARAMS}) {{\n{instruction}\nret void\n}}\ndeclare void @callee(i32)"
        );
        let (fault, site) = refusal(&text);
        assert_eq!((&*fault.message, &*site), (message, instruction));
    }
}

/// Each paragraph of the file is a module, whose first line is `; SITE ; MESSAGE`.
#[test]
fn an_ill_formed_module_is_refused() {
    for text in include_str!("verify/modules.txt").split("\n\n") {
        let (fault, site) = refusal(text);
        assert_eq!(text.lines().next().unwrap(), format!("; {site} ; {fault}"));
    }
}

/// The text reader refuses these types itself, so they are put into the module directly.
#[test]
fn an_ill_formed_type_is_refused_where_it_is_used() {
    let function =
        |result, param| TypeData::Function { result, params: [param].into(), variadic: false };
    for (data, message) in [
        (TypeData::Int(0), "`i0` has no bits"),
        (TypeData::Vector { element: Type::I8, lanes: 0 }, "`<0 x i8>` has no lanes"),
        (
            TypeData::Vector { element: Type::TOKEN, lanes: 2 },
            "neither integers, floats nor pointers",
        ),
        (TypeData::Array { element: Type::LABEL, len: 1 }, "has a member that is no data"),
        (function(Type::METADATA, Type::I8), "has a result that no function can return"),
        (function(Type::I8, Type::VOID), "has a parameter that no function can take"),
        (TypeData::Int(limits::INTEGER_BITS + 1), "exceeds the limit of 4096 bits"),
    ] {
        let mut module = read("@first = global i8 0");
        let faulty = module.types.intern(data);
        let holder = module.types.tuple(&[faulty]);
        let user = module.globals.push(GlobalVariable::new(Symbol::EMPTY, holder, AddressSpace(0)));
        let fault = verify(&module).unwrap_err();
        assert!(fault.message.ends_with(message), "{fault}");
        assert_eq!(fault.site, Site::Global(user));
    }
}

#[test]
fn a_valid_module_is_accepted_and_printed_as_it_was_written() {
    let text = include_str!("verify/valid.ll");
    let module = read(text);
    verify(&module).unwrap();
    assert_eq!(print::module(&module), text);
}

#[test]
fn a_phi_may_have_very_many_entries() {
    const CASES: usize = 20_000;
    let mut text = "define i32 @f(i32 %x) {\nentry:\nswitch i32 %x, label %end [".to_owned();
    (0..CASES).for_each(|case| writeln!(text, "i32 {case}, label %b{case}").unwrap());
    text += "]\n";
    (0..CASES).for_each(|case| writeln!(text, "b{case}: br label %end").unwrap());
    text += "end:\n%y = phi i32 [ %x, %entry ]";
    (0..CASES).rev().for_each(|case| write!(text, ", [ {case}, %b{case} ]").unwrap());
    text += "\nret i32 %y\n}";
    verify(&read(&text)).unwrap();
    let (fault, site) = refusal(&text.replace("[ 7, %b7 ]", "[ 8, %b8 ]"));
    assert_eq!(fault.message, "a phi must have one entry for each edge into its block");
    assert_eq!(site.len(), limits::QUOTED_BYTES + '…'.len_utf8());
}

#[test]
fn a_chain_of_aliases_is_limited() {
    let mut text = "@a0 = global i8 0\n".to_owned();
    (0..10_000).for_each(|n| writeln!(text, "@a{} = alias i8, ptr @a{n}", n + 1).unwrap());
    assert_eq!(refusal(&text).0.kind, FaultKind::Limit);
}

#[test]
fn a_type_of_exponential_length_is_cut_short() {
    let mut module = Module::default();
    let ty = (0..200).fold(module.types.tuple(&[]), |ty, _| module.types.tuple(&[ty, ty]));
    assert_eq!(print::ty(&module, ty).to_string(), "{ ".repeat(limits::QUOTED_BYTES / 2) + "…");
}
