//! Declares each global entity once. An entity is written when it is first asked for, which is
//! after its operands, so the order is right by construction.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operands::{instructions, seal};
use super::{Builder, Operands, Section, Writer, encode};
use crate::{ErrorKind, Id, Limit, Op, StorageClass};

#[derive(Default)]
pub(super) struct Registry {
    /// Each key is an instruction without its result id, then whatever else tells entities apart.
    keys: Vec<u32>,
    /// In the order of their ids.
    entities: Vec<Entity>,
    /// Places in `entities`, each after its hash, so that the table grows without reading keys.
    by_key: HashTable<(u32, u32)>,
    /// How deeply each struct nests others.
    pub struct_depths: FxHashMap<Id, u32>,
    incomplete_pointers: usize,
    variables: usize,
    was_asked: Cell<bool>,
}

struct Entity {
    id: Id,
    /// Empty for a forward pointer that is not complete.
    key: Range<u32>,
}

impl Entity {
    fn key<'k>(&self, keys: &'k [u32]) -> &'k [u32] {
        &keys[self.key.start as usize..self.key.end as usize]
    }
}

impl Registry {
    pub fn is_unused(&self) -> bool {
        self.entities.is_empty() && !self.was_asked.get()
    }

    pub fn has_incomplete_pointers(&self) -> bool {
        self.incomplete_pointers != 0
    }

    /// Looks up the key that starts at `start` and runs to the end. If it is new, it is entered as
    /// that of the entity at `place`.
    fn find_or_enter(&mut self, start: usize, place: usize) -> Option<Id> {
        let key = &self.keys[start..];
        let hash = FxBuildHasher.hash_one(key) as u32;
        let spread = |hash| u64::from(hash) * 0x1_0000_0001;
        let is_it = |&(other, at): &(u32, u32)| {
            other == hash && self.entities[at as usize].key(&self.keys) == key
        };
        match self.by_key.entry(spread(hash), is_it, |entry| spread(entry.0)) {
            Entry::Occupied(entry) => Some(self.entities[entry.get().1 as usize].id),
            Entry::Vacant(entry) => {
                entry.insert((hash, place as u32));
                None
            }
        }
    }

    /// `id` is the newest, and its key starts at `start` and runs to the end.
    fn push(&mut self, id: Id, start: usize) {
        self.entities.push(Entity { id, key: start as u32..self.keys.len() as u32 });
    }

    fn place_of(&self, id: Id) -> Option<usize> {
        self.entities.binary_search_by_key(&id.get(), |entity| entity.id.get()).ok()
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

    /// Finds or writes an entity, and says whether it is new. `identity` is a part of its key but
    /// not of its instruction.
    pub(super) fn intern(
        &mut self,
        op: Op,
        operands: impl Operands,
        identity: impl Operands,
    ) -> (Id, bool) {
        let key = self.push_key(op, operands);
        identity.write(&mut Writer {
            op,
            words: &mut self.registry.keys,
            requirements: &mut self.requirements,
        });
        self.find_or_define(key)
    }

    fn find_or_define(&mut self, key: Range<usize>) -> (Id, bool) {
        if let Some(id) = self.registry.find_or_enter(key.start, self.registry.entities.len()) {
            self.registry.keys.truncate(key.start);
            return (id, false);
        }
        let id = self.id();
        self.registry.push(id, key.start);
        self.define(key, id);
        (id, true)
    }

    /// A constant, `OpUndef` or other global value that is the same whenever its operands are.
    pub fn constant(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        self.intern(op, (ty, operands), ()).0
    }

    /// A global value that has an identity of its own, such as a specialization constant.
    pub fn unique(&mut self, op: Op, ty: Id, operands: impl Operands) -> Id {
        self.declaration(op, (ty, operands))
    }

    /// A global entity that has no type and an identity of its own, such as an alias scope.
    pub fn declaration(&mut self, op: Op, operands: impl Operands) -> Id {
        let (id, key) = (self.id(), self.push_key(op, operands));
        self.registry.push(id, key.start);
        self.define(key, id);
        id
    }

    /// A scalar specialization constant, which is the same whenever its id and default are.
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

    /// An `OpString`.
    pub fn string(&mut self, text: impl AsRef<[u8]>) -> Id {
        self.intern(Op::String, text.as_ref(), ()).0
    }

    /// An extended instruction set.
    pub fn import(&mut self, name: &str) -> Id {
        self.intern(Op::ExtInstImport, name, ()).0
    }

    /// A pointer type that structs may hold before its pointee exists.
    pub fn forward_pointer(&mut self, class: StorageClass) -> Id {
        let id = self.id();
        self.registry.push(id, self.registry.keys.len());
        self.registry.incomplete_pointers += 1;
        self.append(Section::Globals, Op::TypeForwardPointer, (id, class));
        id
    }

    /// Defines a [forward pointer](Self::forward_pointer). From now on [`ty`](Self::ty) gives `id` for
    /// this class and pointee, unless it has given another id for them already.
    pub fn complete_pointer(&mut self, id: Id, class: StorageClass, pointee: Id) {
        let is_incomplete = |&place: &usize| self.registry.entities[place].key.is_empty();
        let Some(place) = self.registry.place_of(id).filter(is_incomplete) else {
            return self.requirements.fail(ErrorKind::Misuse, Op::TypeForwardPointer.into());
        };
        self.registry.incomplete_pointers -= 1;
        let key = self.push_key(Op::TypePointer, (class, pointee));
        self.registry.entities[place].key = key.start as u32..key.end as u32;
        self.registry.find_or_enter(key.start, place);
        self.define(key, id);
    }

    /// The opcode and operands of a global entity: its result type first if it has one, and no result id.
    pub fn describe(&self, id: Id) -> Option<(Op, &[u32])> {
        self.registry.was_asked.set(true);
        let key = self.registry.entities[self.registry.place_of(id)?].key(&self.registry.keys);
        instructions(key).next()
    }
}
