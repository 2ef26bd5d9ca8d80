//! The bugs in drivers that change what llspv writes.
//!
//! Each row names a construct that is valid, but that some driver gets wrong. A target turns on the
//! rows of the drivers that it must run on, in its [`Legality`](crate::Legality). Searching for a
//! row's name finds the code that avoids the construct. Where one of two equally good expansions
//! was chosen for a driver's sake, there is nothing to turn off, and a comment there says so.

bitflags::bitflags! {
    /// The constructs that a target avoids.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Workarounds: u32 {
        /// Intel's CPU runtime miscomputes vectors of integers with odd widths, and crashes on a
        /// `switch` over such an integer. A module that has either gets all its integers widened.
        const ODD_WIDTH_VECTORS_AND_SWITCHES = 1;
        /// The vectoriser of Intel's CPU runtime crashes on a phi of a struct or an array, so each
        /// member gets a phi of its own.
        const AGGREGATE_PHIS = 1 << 1;
        /// The same vectoriser crashes on a call that passes or returns an aggregate, and garbles
        /// an argument of three lanes, so the driver is asked to inline such functions.
        const AGGREGATE_CALLS = 1 << 2;
        /// The same vectoriser runs a loop from zero past the bound in `i <= n`, so the test is
        /// written as `i - 1 < n` where that is equal.
        const INCLUSIVE_LOOP_BOUNDS = 1 << 3;
        /// Intel's CPU runtime cannot build `OpFRem`, so `frem` calls the library's `fmod`.
        const FREM_INSTRUCTION = 1 << 4;
        /// Lavapipe cannot make a pipeline in which a function takes or returns an empty struct, so
        /// such functions are inlined.
        const EMPTY_STRUCT_CALLS = 1 << 5;
        /// The vectoriser of Intel's CPU runtime crashes on some loops in functions that may not be
        /// inlined. Unoptimised code marks every function so, because `optnone` requires it. Where
        /// `optnone` is not passed on, that `noinline` is not either.
        const NOINLINE_OF_OPTNONE = 1 << 6;
        /// PoCL gives a function that it has not inlined another copy of a local variable than the
        /// kernel has. So the driver is asked to inline each function that reaches a variable
        /// whose initializer has become stores.
        const LOCAL_VARIABLES_IN_CALLEES = 1 << 7;
        /// The vectoriser of Intel's CPU runtime can crash on recursion that has become a loop. So
        /// a kernel that reaches such a loop gets a `vec_type_hint`, which turns the vectoriser
        /// off.
        const VECTORIZED_TRAMPOLINES = 1 << 8;
        /// PoCL deletes the paths that end in `OpUnreachable`, and can then take the wrong case of
        /// a `switch` that led to one. So such a path returns. A function that never returns may
        /// then be inlined, or PoCL can crash on the code after its call.
        const UNREACHABLE_INSTRUCTION = 1 << 9;
        /// The Khronos translator computes a constant sampler in the block that names it, which for a
        /// phi is too late. LLVM notices that in a module with debug information, so there the sampler
        /// is copied in the predecessor.
        const CONSTANT_SAMPLERS_IN_PHIS = 1 << 10;
        /// Mesa takes a number that is converted to a float and back for unchanged, unless the
        /// conversion is marked `NoContraction`. Directed rounding depends on that difference.
        const UNMARKED_CONVERSIONS = 1 << 11;
    }
}
