//! Prints a module in LLVM's text form, and single types, constants and instructions for messages.
//!
//! The module need not have been verified. The text does not depend on the order in which things
//! were interned, which differs between the readers: structs and metadata are defined in the order
//! of their first use, and unused ones are left out.

mod code;
mod constants;
mod debug;
mod globals;
mod names;
mod types;

use std::fmt::{self, Display, Write};

use cranelift_entity::{EntityRef, SecondaryMap};

use rustc_hash::FxHashMap;

use self::debug::Numbered;
use self::names::{GlobalNames, Namer};
use crate::{Constant, Func, Inst, Module, SyncScope, Type, limits};

/// Prints the whole module. Text beyond [`limits::PRINTED_BYTES`] is replaced by `…`, which no
/// reader accepts.
pub fn module(module: &Module) -> String {
    render(module, limits::PRINTED_BYTES, Printer::module)
}

/// The spellings that differ between LLVM's releases and targets. The newest reads the default.
#[derive(Clone, Copy, Default)]
pub struct Dialect {
    /// Whether a function has `memory(none)` in place of `readnone`, and so on.
    pub has_memory: bool,
    /// Whether a parameter has `captures(none)` in place of `nocapture`.
    pub has_captures: bool,
    /// Whether a function has `denormal_fpenv(…)` in place of `"denormal-fp-math"="…"`.
    pub has_denormal_fpenv: bool,
    /// Whether the scope of a work-group is called `block`, as it is for NVPTX.
    pub has_block_scope: bool,
    /// Whether a record of debug information is a call, such as of `llvm.dbg.value`.
    pub has_debug_calls: bool,
}

impl Dialect {
    /// Returns the name in `syncscope("name")`.
    pub fn scope_name(self, scope: SyncScope) -> &'static str {
        match scope {
            SyncScope::Subgroup | SyncScope::Workgroup if self.has_block_scope => "block",
            _ => scope.keyword(),
        }
    }
}

/// Prints the whole module in a dialect, unless that takes more than [`limits::PRINTED_BYTES`].
pub fn module_in(module: &Module, dialect: Dialect) -> Option<String> {
    let mut printer = Printer { dialect, ..Printer::new(module, limits::PRINTED_BYTES) };
    printer.module().ok().map(|()| printer.text)
}

/// Prints one instruction or parameter of a function's current body, cut short if it is long.
pub fn instruction(module: &Module, func: Func, inst: Inst) -> String {
    render(module, limits::QUOTED_BYTES, |printer| printer.lone_instruction(func, inst))
}

/// Prints a type, cut short if it is long.
pub fn ty(module: &Module, ty: Type) -> impl Display + use<> {
    render(module, limits::QUOTED_BYTES, |printer| printer.ty(ty))
}

/// Prints a constant with its type, as in `i32 7`, cut short if it is long.
pub fn constant(module: &Module, constant: Constant) -> impl Display + use<> {
    render(module, limits::QUOTED_BYTES, |printer| printer.typed_constant(constant))
}

fn render<'m>(
    module: &'m Module,
    limit: usize,
    print: impl FnOnce(&mut Printer<'m>) -> fmt::Result,
) -> String {
    let mut printer = Printer::new(module, limit);
    if print(&mut printer).is_err() {
        printer.text.push('…');
    }
    printer.text
}

/// The text so far, and the names that it has given out.
///
/// Types and constants share their parts, so their text can be exponentially longer than the input.
/// A write beyond `limit` therefore fails, and the error ends whatever walk is in progress.
struct Printer<'m> {
    module: &'m Module,
    dialect: Dialect,
    text: String,
    limit: usize,
    /// The names of the globals, which are chosen when the first is printed.
    global_names: Option<GlobalNames>,
    struct_namer: Namer,
    structs: Mentions<Type>,
    /// The metadata that has been mentioned, in order, and the number of each.
    nodes: (Vec<Numbered>, FxHashMap<Numbered, usize>),
    /// Whether a constant inside a metadata node is being printed.
    inside_node: bool,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.limit.saturating_sub(self.text.len()));
        self.text.push_str(&text[..fitting]);
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module, limit: usize) -> Self {
        Self {
            module,
            dialect: Dialect::default(),
            text: String::new(),
            limit,
            global_names: None,
            struct_namer: Namer::default(),
            structs: Mentions::default(),
            nodes: Default::default(),
            inside_node: false,
        }
    }

    /// Prints items with commas between them.
    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        items.into_iter().enumerate().try_for_each(|(index, item)| {
            self.write_if(index > 0, ", ")?;
            print(self, item)
        })
    }

    fn write_if(&mut self, condition: bool, text: &str) -> fmt::Result {
        if condition { self.write_str(text) } else { Ok(()) }
    }
}

/// The structs that the text has referred to, and so must define, in the
/// order of their first mention.
struct Mentions<K: EntityRef> {
    order: Vec<K>,
    names: SecondaryMap<K, String>,
}

impl<K: EntityRef> Default for Mentions<K> {
    fn default() -> Self {
        Self { order: Vec::new(), names: SecondaryMap::new() }
    }
}

impl<K: EntityRef> Mentions<K> {
    /// Returns the name of `key`. On the first mention, `name` makes it from the number of keys
    /// that came before.
    fn mention(&mut self, key: K, name: impl FnOnce(usize) -> String) -> String {
        if self.names[key].is_empty() {
            self.names[key] = name(self.order.len());
            self.order.push(key);
        }
        self.names[key].clone()
    }
}
