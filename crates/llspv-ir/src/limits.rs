//! Bounds on the input, so that a small file cannot demand much memory, time or stack.
//!
//! Readers refuse what exceeds them, so later stages may recurse over types and constants.

/// How deeply types nest. SPIR-V itself allows structs 255 deep.
pub const TYPE_DEPTH: u32 = 300;
/// How deeply aggregates, constant casts and aliases nest. Other expressions chain without a limit.
pub const CONSTANT_DEPTH: u32 = 300;
/// The widest integer, in bits.
pub const INTEGER_BITS: u32 = 4096;
/// The most lanes in a vector.
pub const VECTOR_LANES: u32 = 4096;
/// The largest type, in bytes.
pub const TYPE_BYTES: u64 = 1 << 48;
/// How deeply the types in a mangled name nest. Deeper ones are not understood.
pub const MANGLING_DEPTH: u32 = 64;
/// The longest MSVC encoding whose parameters are read, in bytes. That also bounds their depth.
pub const MSVC_NAME_BYTES: usize = 200;
/// How many instructions the passes may make for a module, beyond [`EXPANSION_FACTOR`].
pub const EXPANSION: usize = 1 << 20;
/// How many instructions a pass may make for each one that it reads.
pub const EXPANSION_FACTOR: usize = 4;
/// The longest text that a module is printed as, in bytes.
pub const PRINTED_BYTES: usize = 1 << 29;
/// The most of a type, a constant or an instruction that a message quotes, in bytes.
pub const QUOTED_BYTES: usize = 400;
/// The largest bitcode file, in bytes.
pub const BITCODE_BYTES: usize = 1 << 29;
/// How many items bitcode may make out of shared ones (names, splats, parameters), for each byte.
pub const BITCODE_EXPANSION: usize = 64;
/// How many such items a file of any size may make.
pub const BITCODE_ALLOWANCE: usize = 1 << 22;
/// How many parameters of a function or a call in bitcode may have attributes. SPIR-V allows 255.
pub const ATTRIBUTED_PARAMS: usize = 4096;
/// How many abbreviations each kind of block may start with. LLVM defines about 20.
pub const BITCODE_ABBREVIATIONS: usize = 256;
/// How many operands of an abbreviation may take no bits. LLVM uses up to 5.
pub const BITCODE_LITERALS: usize = 16;
/// The longest text that is read, in bytes.
pub const TEXT_BYTES: usize = 1 << 30;
/// How many times over the searches for an `alloca` that repeats may read a function.
pub const SEARCH_FACTOR: usize = 256;
/// The most string attributes, of those that are kept, that text may give one function or call.
pub const STRING_ATTRIBUTES: usize = 64;
/// How long a string about a kernel's argument may be without counting, in bytes.
pub const ARGUMENT_STRING_BYTES: usize = 64;
/// How many bytes the longer ones may add up to beyond that, counted for each argument that has one.
pub const ARGUMENT_TEXT_BYTES: usize = 1 << 24;
/// How many times over the searches for where loop counters come from may read a function.
pub const COUNTER_FACTOR: usize = 16;
/// How many values, and how many blocks before each load, one such search follows.
pub const COUNTER_SOURCES: usize = 32;
/// How many of a loop's properties are searched for a hint.
pub const LOOP_PROPERTIES: usize = 64;
/// How many global variables the entry points may list, all together.
pub const INTERFACE_VARIABLES: usize = 1 << 22;
/// How many calls and constants the searches for those may follow, all together.
pub const INTERFACE_STEPS: usize = 1 << 26;
/// How deeply a shader's loops and selections nest. The limit is SPIR-V's.
pub const CONSTRUCT_DEPTH: usize = 1023;
/// How many variables deep a shader may keep the address of one variable in the next.
pub const PROMOTION_ROUNDS: usize = 32;
/// How many bytes a shader's variables with initializers other than zero may have, all together.
pub const SHADER_INITIALIZER_BYTES: u64 = 1 << 22;
