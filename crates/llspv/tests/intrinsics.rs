//! Checks the table of intrinsics against the list that the newest LLVM has of them.

use anyhow::Result;
use llspv_ir::{Intrinsic, RefusedIntrinsics};
use llspv_testkit::process::Run;
use llspv_testkit::tools;

/// Prints the names of LLVM's intrinsics, through its C interface, until the first target's begin.
const LIST_NAMES: &str = "
import ctypes, itertools, sys
name_of = ctypes.CDLL(sys.argv[1]).LLVMIntrinsicGetName
name_of.restype, size = ctypes.c_void_p, ctypes.c_size_t()
for number in itertools.count(1):
    start = name_of(number, ctypes.byref(size))
    name = ctypes.string_at(start, size.value).decode()
    if name.startswith('llvm.aarch64.'):
        break
    print(name)
";

#[test]
fn each_target_independent_intrinsic_has_a_lowering_or_else_a_reason() -> Result<()> {
    let library =
        tools::newest_clang_folder().join(format!("lib/libLLVM-{}.so", tools::NEWEST_LLVM));
    let names = tools::system("python3")?.args(["-c", LIST_NAMES]).arg(library).read()?;
    assert!(names.lines().count() > 500, "{names}");
    // A convergence token is recognised by its type, and has no row.
    let names = names.lines().filter(|name| !name.starts_with("llvm.experimental.convergence."));
    let has_both_or_neither = |name: &&str| {
        Intrinsic::from_name(name.as_bytes()).is_some()
            == RefusedIntrinsics::reason_for(name.as_bytes()).is_some()
    };
    assert_eq!(Vec::from_iter(names.filter(has_both_or_neither)), [""; 0]);
    Ok(())
}
