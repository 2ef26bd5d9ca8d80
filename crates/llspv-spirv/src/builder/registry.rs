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
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::operands::{instructions, seal};
use super::{Builder, Encoder, Operands, Section, encode};
use crate::{ErrorKind, Id, Limit, Op, StorageClass};

/// How many words of declarations lie between two [marks](Registry::marks), at least.
const MARK_DISTANCE: usize = 128;

/// Everything that has been declared outside functions.
#[derive(Default)]
pub(super) struct Registry {
    /// The keys of the declarations that can be looked up, end to end. A key is the instruction
    /// without its result id, followed by whatever else tells declarations apart, such as an
    /// array's stride. After each key comes its id.
    keys: Vec<u32>,
    by_key: HashTable<Key>,
    /// The id and the place of some of the instructions in [`Section::Globals`], in order. The
    /// search for an id starts from the last mark before it.
    marks: Vec<(Id, u32)>,
    /// How deeply each struct nests others.
    pub struct_depths: FxHashMap<Id, u32>,
    incomplete_pointers: FxHashSet<Id>,
    variables: usize,
    /// Whether [`Builder::describe`] has been called, which a drafter cannot answer rightly.
    was_asked: Cell<bool>,
}

/// A range of [`Registry::keys`], with its hash, so that the table can grow without reading keys.
struct Key {
    hash: u32,
    start: u32,
    end: u32,
}

impl Registry {
    pub fn has_incomplete_pointers(&self) -> bool {
        !self.incomplete_pointers.is_empty()
    }

    /// Notes that the declaration of `id`, the highest so far, is at `place` among the globals.
    #[inline]
    pub fn mark(&mut self, id: Id, place: usize) {
        if self.marks.last().is_none_or(|last| place >= last.1 as usize + MARK_DISTANCE) {
            self.marks.push((id, place as u32));
        }
    }

    /// Looks up the key that runs from `start` to the end of `keys`, and removes it again if it is
    /// known. If it is new, it is entered as the key of `id`.
    fn find_or_enter(&mut self, start: usize, id: Id) -> Option<Id> {
        let key = &self.keys[start..];
        let hash = FxBuildHasher.hash_one(key) as u32;
        let spread = |hash| u64::from(hash) * 0x1_0000_0001;
        let is_it =
            |it: &Key| it.hash == hash && self.keys[it.start as usize..it.end as usize] == *key;
        match self.by_key.entry(spread(hash), is_it, |it| spread(it.hash)) {
            Entry::Occupied(entry) => {
                self.keys.truncate(start);
                Id::new(self.keys[entry.get().end as usize])
            }
            Entry::Vacant(entry) => {
                entry.insert(Key { hash, start: start as u32, end: self.keys.len() as u32 });
                self.keys.push(id.get());
                None
            }
        }
    }
}

impl Builder {
    /// Whether nothing has been declared or looked up.
    pub(super) fn has_declared_nothing(&self) -> bool {
        let sections = [Section::Sources, Section::Imports, Section::AliasScopes, Section::Globals];
        sections.iter().all(|&section| self.sections[section as usize].is_empty())
            && !self.registry.was_asked.get()
    }

    fn push_key(&mut self, op: Op, operands: impl Operands) -> Range<usize> {
        let start = self.registry.keys.len();
        encode(&mut self.registry.keys, &mut self.requirements, op, operands);
        start..self.registry.keys.len()
    }

    /// Writes the instruction that `key` describes.
    fn define(&mut self, key: Range<usize>, id: Id) {
        let (op, _) = Op::unpack(self.registry.keys[key.start]);
        let section = match op {
            Op::String => Section::Sources,
            Op::ExtInstImport => Section::Imports,
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                Section::AliasScopes
            }
            _ => Section::Globals,
        };
        if matches!(section, Section::Globals) && !self.registry.incomplete_pointers.contains(&id) {
            self.registry.mark(id, self.sections[section as usize].len());
        }
        let (section, words) = (&mut self.sections[section as usize], &self.registry.keys[key]);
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
        if let Some(id) = self.registry.find_or_enter(key.start, self.next_id) {
            return (id, false);
        }
        let id = self.id();
        self.define(key, id);
        (id, true)
    }

    /// Declares a constant, an `OpUndef` or another global value that is the same whenever its
    /// operands are. It does not find what [`Self::number`] has declared.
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
        self.define(key.clone(), id);
        self.registry.keys.truncate(key.start);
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
        self.registry.incomplete_pointers.insert(id);
        self.append(Section::Globals, Op::TypeForwardPointer, (id, class));
        id
    }

    /// Defines a [forward pointer](Self::forward_pointer). After this, [`ty`](Self::ty) gives `id`
    /// for this class and pointee, unless it has given another id for them already.
    pub fn complete_pointer(&mut self, id: Id, class: StorageClass, pointee: Id) {
        if !self.registry.incomplete_pointers.contains(&id) {
            return self.requirements.fail(ErrorKind::Misuse, Op::TypeForwardPointer.into());
        }
        let key = self.push_key(Op::TypePointer, (class, pointee));
        self.define(key.clone(), id);
        self.registry.incomplete_pointers.remove(&id);
        self.registry.find_or_enter(key.start, id);
    }

    /// Returns the opcode of a type, a constant or a global variable, and its operands after the
    /// result id. It may not find a forward pointer.
    pub fn describe(&self, id: Id) -> Option<(Op, &[u32])> {
        self.registry.was_asked.set(true);
        let (marks, words) = (&self.registry.marks, &self.sections[Section::Globals as usize]);
        let next = marks.partition_point(|mark| mark.0.get() <= id.get());
        let end = marks.get(next).map_or(words.len(), |mark| mark.1 as usize);
        let start = marks[..next].last()?.1 as usize;
        instructions(&words[start..end]).find_map(|(op, operands)| {
            let (&result, rest) =
                operands.get(usize::from(op.has_result_type())..)?.split_first()?;
            (result == id.get() && op.has_result()).then_some((op, rest))
        })
    }
}
