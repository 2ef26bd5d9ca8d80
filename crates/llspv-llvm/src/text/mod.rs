//! The reader of `.ll` text, a recursive-descent parser that builds the IR directly.
//!
//! Text may use a name before defining it, so the reader goes over it three times:
//!
//! 1. The [`outline`] finds where each top-level entity starts and ends.
//! 2. Types, attribute groups and the head of each variable, alias and function are read. A head is
//!    the part before the initializer, aliasee or body.
//! 3. Initializers and bodies are read, when every global that they can name is known. Only bodies
//!    are read on several threads.
//!
//! A metadata node is read only when something that is kept refers to it.

mod attributes;
mod block_addresses;
mod body;
mod calls;
mod constants;
mod cursor;
mod debug;
mod entities;
mod exceptions;
mod expressions;
mod floats;
mod instructions;
mod lazy;
mod memory;
mod metadata;
mod named_types;
mod names;
mod outline;
mod parallel;
mod types;

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use llspv_ir::{
    AttributeSet, Constant, EntitySet, Fault, Func, Md, MdNode, Module, Result, SecondaryMap,
    Shared, Site, Symbol, Type, limits,
};
use rustc_hash::FxHashMap;

use crate::opened::Comdats;
use crate::{Options, upgrade};
use block_addresses::Scouting;
use body::Code;
use constants::Literals;
use cursor::Cursor;
use entities::Entity;
pub(crate) use lazy::open;
use metadata::{Locations, Progress};
use named_types::NamedType;
use names::{Name, Table};
use outline::Outline;
use types::TypeCache;

pub(crate) fn read(text: &[u8], options: Options) -> Result<Module> {
    let mut parser = Parser::new(text, options)?;
    let (outline, entities) = parser.heads()?;
    parser.definitions(&entities)?;
    parser.named_metadata(&outline.named_metadata)?;
    upgrade::finish(&mut parser.module)?;
    Ok(parser.module)
}

/// Returns the offset in `text` of a site in the module that was read from it.
///
/// This reads the text again, so that modules need not carry positions for the sake of errors.
pub fn locate(text: &[u8], site: Site) -> Option<usize> {
    // Sites do not depend on what is kept, and keeping nothing cannot exceed a limit that the first
    // reading stayed within.
    let mut parser = Parser::new(text, Options::BARE).ok()?;
    let (_, entities) = parser.heads().ok()?;
    let find = |site| entities.iter().find(|entity| entity.site == site);
    match site {
        Site::Inst(func, inst) => parser.locate_inst(find(Site::Function(func))?, func, inst),
        Site::Function(func) if find(site).is_none() => {
            parser.definitions(&entities).ok()?;
            parser.undeclared.values().find(|call| call.0 == func).map(|call| call.1)
        }
        _ => Some(find(site)?.start),
    }
}

struct Parser<'a> {
    input: Cursor<'a>,
    module: Module,
    options: Options,

    named_types: Table<NamedType>,
    type_cache: TypeCache,
    type_depth: u32,
    in_type_definition: bool,

    literals: Literals,
    constant_depth: u32,
    /// How many more lanes `splat` constants may expand to. This keeps a small file from expanding
    /// into a huge module.
    splat_budget: usize,
    /// The address of each variable, alias and function.
    globals: Table<Constant>,
    /// The type of each function in the text. A fork needs these because its module has no
    /// functions.
    signatures: SecondaryMap<Func, Option<Type>>,
    /// The intrinsics that are called without a declaration, by name and signature, each with the
    /// offset of its first call.
    undeclared: FxHashMap<(Symbol, Type), (Func, usize)>,
    undeclared_names: EntitySet<Symbol>,
    attribute_groups: Table<AttributeSet>,
    /// `None` unless the module is read for the linker.
    comdats: Option<Comdats>,

    /// The offset of the definition of each numbered metadata node.
    nodes: Arc<Table<NonZeroU32>>,
    progress: Table<Progress>,
    unique_nodes: FxHashMap<MdNode, Md>,
    /// In a fork (see [`parallel`]), the text that each of its metadata nodes stands in for. It is
    /// `None` in the caller's parser.
    stand_ins: Option<Vec<Range<usize>>>,
    has_debug_info: bool,
    /// `None` unless all of the debug information is kept.
    debug: Option<Box<debug::Debug>>,
    locations: Locations,
    /// The offset of the list of `!llvm.ident`, which names the compiler that wrote the file.
    ident: Option<usize>,

    /// The name and offset of each parameter of each function with a body.
    params: Shared<Vec<(Option<Name>, usize)>>,
    code: Code,
    scouting: Scouting<'a>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8], options: Options) -> Result<Self> {
        // A caller in C may count the terminator of its string.
        let text = text.strip_suffix(b"\0").unwrap_or(text);
        if text.len() > limits::TEXT_BYTES {
            let limit = limits::TEXT_BYTES;
            return Err(Fault::limit(format!("the text exceeds the limit of {limit} bytes")));
        }
        Ok(Self::at_start(text, options))
    }

    fn at_start(text: &'a [u8], options: Options) -> Self {
        Self {
            input: Cursor::new(text),
            module: Module::default(),
            options,
            named_types: Table::new(text.len()),
            type_cache: TypeCache::default(),
            type_depth: 0,
            in_type_definition: false,
            literals: Literals::default(),
            constant_depth: 0,
            splat_budget: text
                .len()
                .saturating_mul(limits::EXPANSION_FACTOR)
                .max(limits::EXPANSION),
            globals: Table::new(text.len()),
            signatures: SecondaryMap::new(),
            undeclared: FxHashMap::default(),
            undeclared_names: EntitySet::new(),
            attribute_groups: Table::new(text.len()),
            comdats: None,
            nodes: Arc::default(),
            progress: Table::new(text.len()),
            unique_nodes: FxHashMap::default(),
            stand_ins: None,
            has_debug_info: false,
            debug: None,
            locations: Locations::new(text.len()),
            ident: None,
            params: Shared::default(),
            code: Code::default(),
            scouting: Scouting::default(),
        }
    }

    /// Reads everything that initializers and bodies may refer to.
    fn heads(&mut self) -> Result<(Outline, Vec<Entity>)> {
        let mut outline = self.outline()?;
        if let Some(layout) = outline.layout.take() {
            self.module.types.set_data_layout(layout);
        }
        self.find_debug_version(&outline.module_flags)?;
        for &(name, at) in &outline.types {
            self.named_type(name, at)?;
        }
        for &at in &outline.attribute_groups {
            self.attribute_group(at)?;
        }
        let entities = self.entity_heads(&outline.entities)?;
        let triple = &self.module.symbols[self.module.triple];
        if self.has_debug_info
            && !outline.units.is_empty()
            && (self.options.keeps_debug_info)(triple)
        {
            self.debug = Some(Box::new(debug::Debug::new(self.input.text().len())));
            self.options.threads = 1;
            self.debug_lists(upgrade::UNITS, &outline.units)?;
            self.debug_lists(b"llvm.module.flags", &outline.module_flags)?;
        }
        Ok((outline, entities))
    }

    /// Runs `read` with the cursor at the offset `at`, and then restores the cursor.
    fn read_at<T>(&mut self, at: usize, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let resume = self.input;
        self.input.seek(at);
        let result = read(self);
        self.input = resume;
        result
    }

    /// Reads a list of items with commas between them, up to and including `close`. The opening
    /// bracket has been consumed.
    #[inline]
    fn list<T, C: Default + Extend<T>>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<C> {
        let mut items = C::default();
        let mut more = !self.input.eat(close);
        while more {
            items.extend([item(self)?]);
            more = self.input.list_continues(close)?;
        }
        Ok(items)
    }
}

#[cold]
fn located(at: usize, mut fault: Fault) -> Fault {
    fault.offset = Some(at);
    fault
}

#[cold]
fn invalid(at: usize, message: impl Into<String>) -> Fault {
    located(at, Fault::invalid(message))
}

#[cold]
fn unsupported(at: usize, what: &str) -> Fault {
    located(at, Fault::unsupported(format!("{what} is not supported")))
}

#[cold]
fn too_deep(at: usize, what: &str, limit: u32) -> Fault {
    located(at, Fault::limit(format!("the nesting of {what} exceeds the limit of {limit} levels")))
}
