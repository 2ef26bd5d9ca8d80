//! The choices that the readers leave to their caller.
//!
//! Front ends say much in named metadata and string attributes, and a given caller uses little of
//! it. What the caller does not ask for is skipped without being decoded, which saves time, and a
//! mistake inside it goes unreported.

/// How to read a module. The default uses one thread and keeps everything.
#[derive(Clone, Copy)]
pub struct Options {
    /// The most threads that read function bodies, counting the caller's.
    ///
    /// Any number gives the same module, apart from the numbering of what is interned, and the same
    /// first fault. The exceptions are corrupt bitcode, metadata with unpaired brackets, and input
    /// near a limit on expansion, where several threads may report a different fault from one.
    pub threads: usize,
    /// Says whether to keep `!name = !{…}`, with the nodes that it leads to. `triple` is the
    /// module's target triple, or empty if the input has given none by that point.
    pub keeps_named_metadata: fn(name: &[u8], triple: &[u8]) -> bool,
    /// Says whether to keep an attribute `"key"="value"`.
    pub keeps_string_attribute: fn(key: &[u8]) -> bool,
    /// Says whether to keep all of the debug information, and not just its files, lines and columns.
    /// A module whose debug information is kept is read on one thread.
    pub keeps_debug_info: fn(triple: &[u8]) -> bool,
    /// Whether the debug information must keep the functions that are only declared, such as the
    /// methods of a class that the module never calls.
    pub keeps_declared_functions: bool,
}

impl Options {
    /// Uses one thread, and keeps nothing that may be left out.
    pub(crate) const BARE: Self = Self {
        threads: 1,
        keeps_named_metadata: |_, _| false,
        keeps_string_attribute: |_| false,
        keeps_debug_info: |_| false,
        keeps_declared_functions: false,
    };
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            keeps_named_metadata: |_, _| true,
            keeps_string_attribute: |_| true,
            keeps_debug_info: |_| true,
            keeps_declared_functions: true,
        }
    }
}
