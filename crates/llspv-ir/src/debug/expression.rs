//! Expressions, which compute a variable from the values of a record by operations on a stack.
//!
//! An expression is a list of numbers, in which each of DWARF's operations is followed by its
//! operands. One that ends in a *fragment* describes only some bits of the variable:
//!
//! ```text
//! DW_OP_plus_uconst, 4, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32
//! ```

#![allow(non_upper_case_globals, reason = "DWARF's names are used as patterns")]

use smallvec::SmallVec;

use super::dwarf::*;

pub const FRAGMENT: u64 = 0x1000;
pub const CONVERT: u64 = 0x1001;
/// Pushes one of the record's values. Without it, the only value starts on the stack.
pub const ARGUMENT: u64 = 0x1005;
pub const EXTRACT_SIGNED: u64 = 0x1006;
pub const EXTRACT_UNSIGNED: u64 = 0x1007;
pub const DEREF: u64 = DW_OP_deref.0 as u64;
pub const STACK_VALUE: u64 = DW_OP_stack_value.0 as u64;
pub const UNSIGNED: u64 = DW_OP_constu.0 as u64;
const SWAP: u64 = DW_OP_swap.0 as u64;
const DEREF_IN_SPACE: u64 = DW_OP_xderef.0 as u64;

/// Returns how many operands an operation has, and the first release of LLVM from 15 on that takes
/// it. Returns `None` for one that has no meaning before registers are allocated.
fn describe(operation: u64) -> Option<(usize, u32)> {
    Some(match operation {
        FRAGMENT | CONVERT => (2, 15),
        ARGUMENT => (1, 15),
        EXTRACT_SIGNED | EXTRACT_UNSIGNED => (2, 19),
        _ => match DwOp(operation.try_into().ok()?) {
            DW_OP_constu | DW_OP_consts | DW_OP_plus_uconst | DW_OP_deref_size => (1, 15),
            DW_OP_deref | DW_OP_xderef | DW_OP_stack_value | DW_OP_push_object_address => (0, 15),
            DW_OP_plus | DW_OP_minus | DW_OP_mul | DW_OP_div | DW_OP_mod | DW_OP_not => (0, 15),
            DW_OP_and | DW_OP_or | DW_OP_xor | DW_OP_shl | DW_OP_shr | DW_OP_shra => (0, 15),
            DW_OP_dup | DW_OP_over | DW_OP_swap | DW_OP_lit0 => (0, 15),
            DW_OP_eq | DW_OP_ne | DW_OP_gt | DW_OP_ge | DW_OP_lt | DW_OP_le => (0, 17),
            DW_OP_neg | DW_OP_rot | DW_OP_abs => (0, 22),
            _ => return None,
        },
    })
}

/// Splits an expression into its operations, each with its operands. It stops at one that is unknown
/// or cut short.
pub fn operations(mut words: &[u64]) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || words.split_off(..=describe(*words.first()?)?.0))
}

/// Returns the first release of LLVM that takes a valid expression.
pub fn first_release(words: &[u64]) -> u32 {
    operations(words).filter_map(|it| describe(it[0])).map(|it| it.1).max().unwrap_or(0)
}

/// Returns how many values an expression names, or `None` if it is not valid.
pub(super) fn argument_count(words: &[u64]) -> Option<u64> {
    let (mut rest, mut count) = (words, 0);
    for operation in operations(words) {
        rest = &rest[operation.len()..];
        match (operation, rest) {
            ([FRAGMENT, _, 1..=u64::MAX], []) | ([STACK_VALUE], [] | [FRAGMENT, _, _]) => {}
            ([FRAGMENT | STACK_VALUE, ..], _) => return None,
            ([SWAP], _) if words.len() == 1 => return None,
            ([ARGUMENT, index], _) => count = count.max(index.saturating_add(1)),
            _ => {}
        }
    }
    rest.is_empty().then_some(count)
}

/// Whether an expression names its values, so that LLVM wants them in a `DIArgList`.
pub fn has_arguments(words: &[u64]) -> bool {
    operations(words).any(|operation| operation[0] == ARGUMENT)
}

/// The bits of a variable that a record describes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Fragment {
    pub offset: u64,
    pub size: u64,
}

/// Returns an expression without its fragment, and the fragment.
pub fn split(words: &[u64]) -> (&[u64], Option<Fragment>) {
    match operations(words).last() {
        Some(last @ &[FRAGMENT, offset, size]) if words.ends_with(last) => {
            (&words[..words.len() - 3], Some(Fragment { offset, size }))
        }
        _ => (words, None),
    }
}

/// The inverse of [`split`].
pub fn join(words: &[u64], fragment: Option<Fragment>) -> SmallVec<[u64; 8]> {
    let fragment = fragment.into_iter().flat_map(|it| [FRAGMENT, it.offset, it.size]);
    words.iter().copied().chain(fragment).collect()
}

/// Whether an expression without a fragment leaves its value as it is. Clang starts each expression
/// for SPIR with three operations that only name the address space.
pub fn is_identity(words: &[u64]) -> bool {
    matches!(words, [] | [STACK_VALUE] | [UNSIGNED, _, SWAP, DEREF_IN_SPACE])
}
