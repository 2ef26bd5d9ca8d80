//! Declares each type, constant and other global result only once.
//!
//! This is hash-consing: an instruction is looked up by its words, without its result id. It is
//! written when it is first asked for, which is after its operands have been, so the order of the
//! declarations is right by construction.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operands::{instructions, seal};
use super::{Builder, Encoder, Operands, Section, encode};
use crate::{ErrorKind, Id, Limit, Op, StorageClass};

/// Everything that has been declared outside functions.
#[derive(Default)]
pub(super) struct Registry {
    /// The keys of all declarations, end to end. A key is the instruction without its result id,
    /// followed by whatever else tells declarations apart, such as an array's stride.
    keys: Vec<u32>,
    /// These are in the order of their ids.
    declarations: Vec<Declaration>,
    /// Indices into `declarations`, each after the hash of its key, so that the table can grow
    /// without reading keys.
    by_key: HashTable<(u32, u32)>,
    /// How deeply each struct nests others.
    pub struct_depths: FxHashMap<Id, u32>,
    incomplete_pointers: usize,
    variables: usize,
    /// Whether [`Builder::describe`] has been called, which a drafter cannot answer rightly.
    was_asked: Cell<bool>,
}

struct Declaration {
    id: Id,
    /// A range of [`Registry::keys`]. It is empty for a forward pointer that is not complete.
    key: Range<u32>,
}

impl Declaration {
    fn key<'k>(&self, keys: &'k [u32]) -> &'k [u32] {
        &keys[self.key.start as usize..self.key.end as usize]
    }
}

impl Registry {
    /// Whether nothing has been declared or looked up.
    pub fn is_unused(&self) -> bool {
        self.declarations.is_empty() && !self.was_asked.get()
    }

    pub fn has_incomplete_pointers(&self) -> bool {
        self.incomplete_pointers != 0
    }

    /// Looks up the key that runs from `start` to the end of `keys`. If it is new, it is entered as
    /// the key of the declaration at `index`.
    fn find_or_enter(&mut self, start: usize, index: usize) -> Option<Id> {
        let key = &self.keys[start..];
        let hash = FxBuildHasher.hash_one(key) as u32;
        let spread = |hash| u64::from(hash) * 0x1_0000_0001;
        let is_it = |&(other, at): &(u32, u32)| {
            other == hash && self.declarations[at as usize].key(&self.keys) == key
        };
        match self.by_key.entry(spread(hash), is_it, |entry| spread(entry.0)) {
            Entry::Occupied(entry) => Some(self.declarations[entry.get().1 as usize].id),
            Entry::Vacant(entry) => {
                entry.insert((hash, index as u32));
                None
            }
        }
    }

    /// Adds a declaration, whose key runs from `start` to the end of `keys`. `id` must be the
    /// highest so far.
    fn push(&mut self, id: Id, start: usize) {
        self.declarations.push(Declaration { id, key: start as u32..self.keys.len() as u32 });
    }

    fn index_of(&self, id: Id) -> Option<usize> {
        self.declarations.binary_search_by_key(&id.get(), |declaration| declaration.id.get()).ok()
    }
}

impl Builder {
    fn push_key(&mut self, op: Op, operands: impl Operands) -> Range<usize> {
        let start = self.registry.keys.len();
        encode(&mut self.registry.keys, &mut self.requirements, op, operands);
        start..self.registry.keys.len()
    }

    /// Writes the instruction that `key` describes.
    fn define(&mut self, key: Range<usize>, id: Id) {
        let words = &self.registry.keys[key];
        let (op, _) = Op::unpack(words[0]);
        let section = match op {
            Op::String => Section::Sources,
            Op::ExtInstImport => Section::Imports,
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                Section::AliasScopes
            }
            _ => Section::Globals,
        };
        let section = &mut self.sections[section as usize];
        let (before, after) =
            words.split_at(words.len().min(1 + usize::from(op.has_result_type())));
        let start = section.len();
        for part in [before, &[id.get()], after] {
            section.extend_from_slice(part);
        }
        seal(&mut section[start..], &mut self.requirements, op);
    }

    /// Finds or writes a declaration, and returns its id and whether it is new. `identity` is a
    /// part of its key but not of its instruction.
    pub(super) fn intern(
        &mut self,
        op: Op,
        operands: impl Operands,
        identity: impl Operands,
    ) -> (Id, bool) {
        let key = self.push_key(op, operands);
        identity.write(&mut Encoder {
            op,
            words: &mut self.registry.keys,
            requirements: &mut self.requirements,
        });
        self.find_or_define(key)
    }

    fn find_or_define(&mut self, key: Range<usize>) -> (Id, bool) {
        if let Some(id) = self.registry.find_or_enter(key.start, self.registry.declarations.len()) {
            self.registry.keys.truncate(key.start);
            return (id, false);
        }
        let id = self.id();
        self.registry.push(id, key.start);
        self.define(key, id);
        (id, true)
    }

    /// Declares a constant, an `OpUndef` or another global value that is the same whenever its
    /// operands are.
    pub fn constant(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        self.intern(op, (ty, operands), ()).0
    }

    /// Declares a global value that has an identity of its own, without looking for an equal one.
    pub fn unique(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        self.declaration(op, (ty, operands))
    }

    /// Declares something that has no type and an identity of its own, such as an alias scope.
    pub fn declaration(&mut self, op: Op, operands: impl Operands) -> Id {
        let (id, key) = (self.id(), self.push_key(op, operands));
        self.registry.push(id, key.start);
        self.define(key, id);
        id
    }

    /// Declares a scalar specialization constant, which is the same whenever its `SpecId`, its type
    /// and its default are.
    pub fn spec_constant(&mut self, op: Op, ty: Id, default: impl Operands, spec_id: u32) -> Id {
        let (id, is_new) = self.intern(op, (ty, default), spec_id);
        if is_new {
            self.decorate(id, crate::Decoration::SpecId, spec_id);
        }
        id
    }

    pub fn global_variable(
        &mut self,
        pointer_type: Id,
        class: StorageClass,
        initializer: Option<Id>,
    ) -> Id {
        self.registry.variables += 1;
        self.requirements.check_limit(
            Limit::GLOBAL_VARIABLES,
            self.registry.variables,
            Op::Variable.into(),
        );
        self.unique(Op::Variable, pointer_type, (class, initializer))
    }

    /// Declares inline assembly, whose texts are its target, its instructions and its constraints.
    pub fn assembly(
        &mut self,
        result: Id,
        signature: Id,
        [target, text, constraints]: [&[u8]; 3],
        has_side_effects: bool,
    ) -> Id {
        let target = self.intern(Op::AsmTargetINTEL, target, ()).0;
        let operands = (result, signature, target, text, constraints);
        let (id, is_new) = self.intern(Op::AsmINTEL, operands, u32::from(has_side_effects));
        if is_new && has_side_effects {
            self.decorate(id, crate::Decoration::SideEffectsINTEL, ());
        }
        id
    }

    /// Returns the `OpString` with this text.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> Id {
        self.intern(Op::String, text.as_ref(), ()).0
    }

    /// Imports an extended instruction set, unless that has been done, and returns its id.
    pub fn import(&mut self, name: &str) -> Id {
        self.intern(Op::ExtInstImport, name, ()).0
    }

    /// Declares a pointer type that structs may hold before its pointee exists.
    pub fn forward_pointer(&mut self, class: StorageClass) -> Id {
        let id = self.id();
        self.registry.push(id, self.registry.keys.len());
        self.registry.incomplete_pointers += 1;
        self.append(Section::Globals, Op::TypeForwardPointer, (id, class));
        id
    }

    /// Defines a [forward pointer](Self::forward_pointer). After this, [`ty`](Self::ty) gives `id`
    /// for this class and pointee, unless it has given another id for them already.
    pub fn complete_pointer(&mut self, id: Id, class: StorageClass, pointee: Id) {
        let is_incomplete = |&index: &usize| self.registry.declarations[index].key.is_empty();
        let Some(index) = self.registry.index_of(id).filter(is_incomplete) else {
            return self.requirements.fail(ErrorKind::Misuse, Op::TypeForwardPointer.into());
        };
        self.registry.incomplete_pointers -= 1;
        let key = self.push_key(Op::TypePointer, (class, pointee));
        self.registry.declarations[index].key = key.start as u32..key.end as u32;
        self.registry.find_or_enter(key.start, index);
        self.define(key, id);
    }

    /// Returns the opcode and the operands of a global declaration. The operands start with its
    /// result type if it has one, and leave out its result id.
    pub fn describe(&self, id: Id) -> Option<(Op, &[u32])> {
        self.registry.was_asked.set(true);
        let key = self.registry.declarations[self.registry.index_of(id)?].key(&self.registry.keys);
        instructions(key).next()
    }
}
