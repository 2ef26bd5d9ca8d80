//! Debug information: the source's files, scopes, types and variables, and where each variable is.
//!
//! It has LLVM's model, in three parts:
//!
//! - [`DebugInfo`] is a graph of nodes, such as `DISubprogram`. The [`schema`] lists their fields.
//!   A node never refers to code, so no pass has to look at the graph.
//! - Each instruction's [`Location`](crate::Location) names its scope.
//! - The [`Record`]s of a body say which value a variable has from some instruction on. They are
//!   not instructions, so they change no code. The rewriter carries them from body to body.
//!
//! The graph comes from untrusted input. [`validate`] makes it obey the rules of LLVM's verifier, or else
//! removes it. [`tidy`] then drops the scopes and records in functions that do not fit the graph, and runs
//! again after passes have moved code.

mod check;
pub mod expression;
mod inlining;
mod prune;
mod record;
mod rules;
pub mod schema;
mod tidy;
pub mod words;

use std::borrow::Cow;

use cranelift_entity::{EntityRef, Keys, PrimaryMap, entity_impl};
pub use gimli::constants as dwarf;

pub use self::check::validate;
pub use self::inlining::CallChains;
pub(crate) use self::record::follow_rewrite;
pub use self::record::{Record, Role, describe_by_members};
use self::schema::{Class, MOST_FIELDS};
pub use self::schema::{Field, Kind};
pub use self::tidy::{strip, tidy};
pub use self::words::{Flags, SubprogramFlags};
use crate::{Constant, Symbol};

/// A node of debug information.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Di(u32);
entity_impl!(Di, "di");

impl Di {
    /// Stands for `null`. Every field of it is zero, so a chain of look-ups needs no test on the way.
    pub const NULL: Self = Self(0);

    #[inline]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }
}

impl From<Di> for u64 {
    #[inline]
    fn from(node: Di) -> Self {
        node.0.into()
    }
}

/// The nodes of a module. It is empty, and has allocated nothing, if the module has none.
#[derive(Clone, Default)]
pub struct DebugInfo {
    headers: PrimaryMap<Di, Header>,
    /// The fields of all nodes. One that names a node holds that node's index.
    fields: Vec<u64>,
    /// The compile units, in the order of the input.
    pub units: Vec<Di>,
    /// The version of DWARF that the module asks for, or 0.
    pub dwarf_version: u32,
    /// What is wrong with the debug information, if anything. [`validate`] then removes the rest.
    pub flaw: Option<&'static str>,
}

#[derive(Clone, Copy, Default)]
struct Header {
    kind: Kind,
    is_distinct: bool,
    start: u32,
    len: u32,
    /// See [`Node::subprogram`].
    subprogram: Di,
}

/// A node, with the table that its references lead into.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    info: &'a DebugInfo,
    pub id: Di,
    pub kind: Kind,
    /// Whether the node equals no other, whatever its fields.
    pub is_distinct: bool,
    /// The fields in the order of [`Kind::slots`], or the items of a list or an expression.
    pub fields: &'a [u64],
}

impl DebugInfo {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.headers.is_empty()
    }

    pub fn keys(&self) -> Keys<Di> {
        self.headers.keys()
    }

    pub fn nodes_of(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.headers.iter().filter(move |entry| entry.1.kind == kind).map(|entry| self.get(entry.0))
    }

    /// Returns how many nodes and fields there are, from which the budgets for work on them grow.
    pub fn size(&self) -> usize {
        self.headers.len() + self.fields.len()
    }

    /// Returns a node. One that is out of range reads as null.
    #[inline]
    pub fn get(&self, id: Di) -> Node<'_> {
        let Header { kind, is_distinct, start, len, .. } =
            self.headers.get(id).copied().unwrap_or_default();
        let fields = &self.fields[start as usize..][..len as usize];
        Node { info: self, id, kind, is_distinct, fields }
    }

    /// Makes room for about this many more nodes.
    pub fn expect(&mut self, nodes: usize) {
        const USUAL_FIELDS: usize = 6;
        self.headers.reserve(nodes);
        self.fields.reserve(nodes * USUAL_FIELDS);
    }

    /// Returns the node that [`Self::reserve`] will give next.
    #[inline]
    pub fn next_key(&self) -> Di {
        Di::new(self.headers.len().max(1))
    }

    /// Adds a node that reads as null until it is [filled](Self::fill).
    #[inline]
    pub fn reserve(&mut self) -> Di {
        if self.headers.is_empty() {
            self.headers.push(Header::default());
        }
        self.headers.push(Header::default())
    }

    /// Gives a node its contents. The fields that are missing at the end are zero.
    #[inline]
    pub fn fill(
        &mut self,
        id: Di,
        kind: Kind,
        is_distinct: bool,
        fields: impl IntoIterator<Item = u64>,
    ) {
        let start = self.fields.len();
        self.fields.extend(fields);
        if !kind.slots().is_empty() {
            self.fields.resize(start + kind.slots().len(), 0);
        }
        let (start, len) = (start as u32, (self.fields.len() - start) as u32);
        self.headers[id] = Header { kind, is_distinct, start, len, subprogram: Di::NULL };
    }

    /// Does what [`Self::fill`] does for a kind with named fields, which are the first of these. Copies
    /// of a fixed size are several times as fast, if each is short enough not to be a call of `memcpy`.
    #[inline]
    pub fn fill_from(
        &mut self,
        id: Di,
        kind: Kind,
        is_distinct: bool,
        fields: &[u64; MOST_FIELDS],
    ) {
        let (start, len) = (self.fields.len() as u32, kind.slots().len() as u32);
        let (first, rest) = fields.split_at(MOST_FIELDS / 2);
        self.fields.extend_from_slice(first);
        if len as usize > first.len() {
            self.fields.extend_from_slice(rest);
        }
        self.fields.truncate((start + len) as usize);
        self.headers[id] = Header { kind, is_distinct, start, len, subprogram: Di::NULL };
    }

    /// Does what [`Self::fill`] does, with the fields that are not zero given by name.
    pub fn fill_named(&mut self, id: Di, kind: Kind, is_distinct: bool, fields: &[(Field, u64)]) {
        self.fill(id, kind, is_distinct, []);
        fields.iter().for_each(|&(field, value)| self.set(id, field, value));
    }

    /// Adds a node, and works out its [subprogram](Node::subprogram), which its scope must already have.
    pub fn add(&mut self, kind: Kind, is_distinct: bool, fields: &[(Field, u64)]) -> Di {
        let id = self.reserve();
        self.fill_named(id, kind, is_distinct, fields);
        self.find_subprogram(id);
        id
    }

    #[inline]
    fn add_plain(&mut self, kind: Kind, fields: impl IntoIterator<Item = u64>) -> Di {
        let id = self.reserve();
        self.fill(id, kind, false, fields);
        id
    }

    /// Adds a string. The empty one is null.
    pub fn text(&mut self, text: Symbol) -> Di {
        if text == Symbol::EMPTY {
            Di::NULL
        } else {
            self.add_plain(Kind::Text, [text.as_u32().into()])
        }
    }

    /// Adds a constant, which must be a number of up to 64 bits.
    pub fn constant(&mut self, constant: Constant) -> Di {
        self.add_plain(Kind::Constant, [constant.as_u32().into()])
    }

    /// Adds a list. The empty one is null.
    pub fn list(&mut self, items: &[Di]) -> Di {
        if items.is_empty() {
            Di::NULL
        } else {
            self.add_plain(Kind::List, items.iter().map(|&it| it.into()))
        }
    }

    pub fn expression(&mut self, words: &[u64]) -> Di {
        self.add_plain(Kind::Expression, words.iter().copied())
    }

    /// Changes a field, if the node's kind has it.
    #[inline]
    pub fn set(&mut self, id: Di, field: Field, value: impl Into<u64>) {
        let Header { kind, start, .. } = self.headers[id];
        if let Some(position) = kind.position(field) {
            self.fields[start as usize + position] = value.into();
        }
    }

    /// Takes the items that `keep` refuses out of a field that is a list. The list itself stays as it
    /// is, since other nodes may share it.
    pub fn retain(&mut self, id: Di, field: Field, mut keep: impl FnMut(Node) -> bool) {
        let list = self.get(id).get(field);
        if list.is_null() {
            return;
        }
        let kept = Vec::from_iter(list.items().filter(|&item| keep(item)).map(|item| item.id));
        if kept.len() < list.fields.len() {
            let list = self.list(&kept);
            self.set(id, field, list);
        }
    }

    /// Works out [`Node::subprogram`] from that of the node's scope.
    #[inline]
    fn find_subprogram(&mut self, id: Di) {
        let node = self.get(id);
        self.headers[id].subprogram = match node.number(Field::InlinedAt) {
            _ if node.kind == Kind::Subprogram => id,
            0 => node.get(Field::Scope).subprogram(),
            caller => node.at(caller).subprogram(),
        };
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub fn is_null(self) -> bool {
        self.kind == Kind::Null
    }

    /// Returns a field as it is stored, or 0 if the node's kind has no such field.
    #[inline]
    pub fn number(self, field: Field) -> u64 {
        self.kind.position(field).map_or(0, |position| self.fields[position])
    }

    /// Returns the node that a field names.
    #[inline]
    pub fn get(self, field: Field) -> Self {
        self.at(self.number(field))
    }

    /// Returns the node that one of [`Self::fields`] names.
    #[inline]
    pub fn at(self, reference: u64) -> Self {
        self.info.get(Di(reference as u32))
    }

    /// Returns the items of a list. Any other node has none.
    #[inline]
    pub fn items(
        self,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone + use<'a> {
        let items = if self.kind == Kind::List { self.fields } else { &[] };
        items.iter().map(move |&item| self.at(item))
    }

    /// Returns each node that this one names, in the order of its fields.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        let named = self.kind.slots().iter().zip(self.fields).filter(|it| it.0.class.is_node());
        named.map(move |it| self.at(*it.1)).chain(self.items()).filter(|it| !it.is_null())
    }

    /// Returns the text of a string, which is empty for any other node.
    #[inline]
    pub fn as_text(self) -> Symbol {
        if self.kind == Kind::Text {
            Symbol::from_u32(self.fields[0] as u32)
        } else {
            Symbol::EMPTY
        }
    }

    #[inline]
    pub fn as_constant(self) -> Option<Constant> {
        (self.kind == Kind::Constant).then(|| Constant::from_u32(self.fields[0] as u32))
    }

    #[inline]
    pub fn text(self, field: Field) -> Symbol {
        self.get(field).as_text()
    }

    #[inline]
    pub fn tag(self) -> dwarf::DwTag {
        dwarf::DwTag(self.number(Field::Tag) as u16)
    }

    #[inline]
    pub fn flags(self) -> Flags {
        Flags::from_bits_truncate(self.number(Field::Flags) as u32)
    }

    #[inline]
    pub fn subprogram_flags(self) -> SubprogramFlags {
        SubprogramFlags::from_bits_truncate(self.number(Field::SubprogramFlags) as u32)
    }

    #[inline]
    pub fn is_defined_subprogram(self) -> bool {
        self.subprogram_flags().contains(SubprogramFlags::Definition)
    }

    /// Returns the innermost subprogram that the node is or lies in. For a location, it is the one
    /// that all inlining leads to.
    #[inline]
    pub fn subprogram(self) -> Di {
        self.info.headers.get(self.id).map_or(Di::NULL, |header| header.subprogram)
    }

    /// Returns a type, the type that it is derived from, and so on.
    pub fn derivation(self) -> impl Iterator<Item = Self> + use<'a> {
        let base = |ty: &Self| (ty.kind == Kind::Derived).then(|| ty.get(Field::Type));
        std::iter::successors(Some(self), base).take(crate::limits::TYPE_DEPTH as usize)
    }

    /// Returns the size of a type in bits, or 0 if it is unknown.
    pub fn size_in_bits(self) -> u64 {
        self.derivation().map(|ty| ty.number(Field::Size)).find(|&size| size != 0).unwrap_or(0)
    }
}

/// Returns the path of a file, which is `name` if that is absolute and else `directory/name`.
pub fn source_path<'a>(name: &'a [u8], directory: &[u8]) -> Cow<'a, [u8]> {
    let absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    if absolute || name.is_empty() || directory.is_empty() {
        return name.into();
    }
    let separator: &[u8] = if matches!(directory, [.., b'/' | b'\\']) { b"" } else { b"/" };
    [directory, separator, name].concat().into()
}

/// Returns the fields and the subprogram of a node, with the entity references that `remap` gives
/// them in another module.
pub fn remapped(node: Node, remap: &mut impl crate::Remap) -> (Vec<u64>, Di) {
    let mut reference = |field: u64| u64::from(remap.debug_node(Di(field as u32)));
    let mut fields = node.fields.to_vec();
    let classes = node.kind.slots().iter().map(|slot| slot.class);
    let items = std::iter::repeat_n(Class::Text, node.items().len());
    for (field, _) in fields.iter_mut().zip(classes.chain(items)).filter(|it| it.1.is_node()) {
        *field = reference(*field);
    }
    match node.as_constant() {
        Some(constant) => fields[0] = remap.constant(constant).as_u32().into(),
        None if node.kind == Kind::Text => fields[0] = remap.symbol(node.as_text()).as_u32().into(),
        None => {}
    }
    (fields, remap.debug_node(node.subprogram()))
}

impl DebugInfo {
    /// Fills a node as the copy of `original`, with what [`remapped`] has returned for that.
    pub fn fill_copy(&mut self, id: Di, original: Node, (fields, subprogram): (Vec<u64>, Di)) {
        self.fill(id, original.kind, original.is_distinct, fields);
        self.headers[id].subprogram = subprogram;
        if original.kind == Kind::Unit {
            self.units.push(id);
        }
    }
}
