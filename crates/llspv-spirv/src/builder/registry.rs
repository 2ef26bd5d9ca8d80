//! Declares each global entity once. An entity is written when it is first asked for, which is
//! after its operands, so the order is right by construction.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operands::seal;
use super::{Builder, Operands, Section, Writer, encode};
use crate::{ErrorKind, Id, Limit, Op, StorageClass};

#[derive(Default)]
pub(super) struct Registry {
    /// Each key is an instruction without its result id, then whatever else tells entities apart.
    keys: Vec<u32>,
    by_key: HashTable<(Range<usize>, Id)>,
    /// The instruction part of each entity's key.
    by_id: FxHashMap<Id, Range<usize>>,
    /// How deeply each struct nests others.
    pub struct_depths: FxHashMap<Id, u32>,
    incomplete_pointers: usize,
    variables: usize,
}

impl Registry {
    pub fn has_incomplete_pointers(&self) -> bool {
        self.incomplete_pointers != 0
    }

    /// Looks up the key that starts at `start` and runs to the end.
    fn find(&self, start: usize) -> Option<Id> {
        let key = &self.keys[start..];
        let found = self
            .by_key
            .find(FxBuildHasher.hash_one(key), |(other, _)| self.keys[other.clone()] == *key);
        found.map(|&(_, id)| id)
    }

    fn insert(&mut self, start: usize, id: Id) {
        let hash = |(key, _): &(Range<usize>, Id)| FxBuildHasher.hash_one(&self.keys[key.clone()]);
        let entry = (start..self.keys.len(), id);
        self.by_key.insert_unique(hash(&entry), entry, hash);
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
        let words = &self.registry.keys[key.clone()];
        let op = Op(words[0] & 0xffff);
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
        self.registry.by_id.insert(id, key);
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
        if let Some(id) = self.registry.find(key.start) {
            self.registry.keys.truncate(key.start);
            return (id, false);
        }
        let id = self.id();
        self.registry.insert(key.start, id);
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
        self.registry.incomplete_pointers += 1;
        self.append(Section::Globals, Op::TypeForwardPointer, (id, class));
        id
    }

    /// Defines a [forward pointer](Self::forward_pointer). From now on [`ty`](Self::ty) gives `id` for
    /// this class and pointee, unless it has given another id for them already.
    pub fn complete_pointer(&mut self, id: Id, class: StorageClass, pointee: Id) {
        if !self.registry.has_incomplete_pointers() || self.registry.by_id.contains_key(&id) {
            return self.requirements.fail(ErrorKind::Misuse, Op::TypeForwardPointer.into());
        }
        self.registry.incomplete_pointers -= 1;
        let key = self.push_key(Op::TypePointer, (class, pointee));
        if self.registry.find(key.start).is_none() {
            self.registry.insert(key.start, id);
        }
        self.define(key, id);
    }

    /// The opcode and operands of a global entity: its result type first if it has one, and no result id.
    pub fn describe(&self, id: Id) -> Option<(Op, &[u32])> {
        let (first, operands) =
            self.registry.keys[self.registry.by_id.get(&id)?.clone()].split_first()?;
        Some((Op(first & 0xffff), operands))
    }
}
