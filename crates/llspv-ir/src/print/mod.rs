//! The IR as text that LLVM reads, and parts of it for messages.
//!
//! The module need not have been verified. The text does not depend on the numbering of anything
//! interned: structs and metadata come in the order of their first use, and unused ones not at all.

mod code;
mod constants;
mod globals;
mod names;
mod types;

use std::fmt::{self, Display, Write};

use cranelift_entity::{EntityRef, SecondaryMap};

use self::names::{GlobalNames, Namer};
use crate::{Constant, Func, Inst, Md, Module, Type, limits};

/// The whole module. Beyond [`limits::PRINTED_BYTES`] it ends in `…`, which no reader accepts.
pub fn module(module: &Module) -> String {
    render(module, limits::PRINTED_BYTES, Printer::module)
}

/// One instruction or parameter of a function's present body, cut short if it is long.
pub fn instruction(module: &Module, func: Func, inst: Inst) -> String {
    render(module, limits::QUOTED_BYTES, |printer| printer.lone_instruction(func, inst))
}

/// A type, cut short if it is long.
pub fn ty(module: &Module, ty: Type) -> impl Display + use<> {
    render(module, limits::QUOTED_BYTES, |printer| printer.ty(ty))
}

/// A constant after its type, cut short if it is long.
pub fn constant(module: &Module, constant: Constant) -> impl Display + use<> {
    render(module, limits::QUOTED_BYTES, |printer| printer.typed_constant(constant))
}

fn render<'m>(
    module: &'m Module,
    limit: usize,
    print: impl FnOnce(&mut Printer<'m>) -> fmt::Result,
) -> String {
    let mut printer = Printer {
        module,
        text: String::new(),
        limit,
        global_names: None,
        struct_namer: Namer::default(),
        structs: Mentions::default(),
        nodes: Mentions::default(),
        inside_node: false,
    };
    if print(&mut printer).is_err() {
        printer.text.push('…');
    }
    printer.text
}

/// Types and constants share their parts, so their text can be exponentially long. Writing
/// therefore fails at a limit, which ends every walk.
struct Printer<'m> {
    module: &'m Module,
    text: String,
    limit: usize,
    global_names: Option<GlobalNames>,
    struct_namer: Namer,
    structs: Mentions<Type>,
    nodes: Mentions<Md>,
    inside_node: bool,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.limit.saturating_sub(self.text.len()));
        self.text.push_str(&text[..fitting]);
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Printer<'_> {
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

/// What the text has referred to so far and must define, in that order, with its name.
struct Mentions<H: EntityRef> {
    order: Vec<H>,
    names: SecondaryMap<H, String>,
}

impl<H: EntityRef> Default for Mentions<H> {
    fn default() -> Self {
        Self { order: Vec::new(), names: SecondaryMap::new() }
    }
}

impl<H: EntityRef> Mentions<H> {
    /// The handle's name, which on the first mention is made from its place in the order.
    fn mention(&mut self, handle: H, name: impl FnOnce(usize) -> String) -> String {
        if self.names[handle].is_empty() {
            self.names[handle] = name(self.order.len());
            self.order.push(handle);
        }
        self.names[handle].clone()
    }
}
