//! Reads the operands of an instruction of debug information.

use llspv_ir::debug::schema::Kinds;
use llspv_ir::debug::{Di, Field, Flags};
use llspv_ir::{Constant, ConstantKind, Fault, Result};
use llspv_spirv::{DebugInfoFlags, Op, ShaderDebugInfo as Which};

use crate::lift::Lifter;
use crate::lift::ids::Entity;
use crate::lift::words::{Instruction, too_few_operands};
use crate::options::DebugInfoVersion;
use crate::target::spirv::debug::sets::FLAGS;

/// An instruction of one of the sets.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub id: u32,
    pub version: DebugInfoVersion,
    pub which: Which,
    pub words: &'a [u32],
}

impl<'a> Operands<'a> {
    #[inline]
    pub fn word(self, index: usize) -> Result<u32> {
        self.words.get(index).copied().ok_or_else(too_few_operands)
    }

    /// Returns an operand that may be left out, or 0, which no id is.
    pub fn optional(self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub fn rest(self, index: usize) -> &'a [u32] {
        self.words.get(index..).unwrap_or_default()
    }
}

/// The fields of a node that are not zero.
pub(super) type Fields = smallvec::SmallVec<[(Field, u64); 16]>;

impl<'a> Lifter<'a> {
    /// Returns an instruction's operands, if it is debug information that is kept.
    #[inline]
    pub(super) fn debug_operands(&self, inst: &Instruction<'a>) -> Option<Operands<'a>> {
        match (inst.op, inst.operands) {
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[set, which, ref words @ ..])
                if let Entity::DebugSet(version) = self.ids.get(set).entity =>
            {
                Some(Operands { id: inst.result, version, which: Which(which), words })
            }
            _ => None,
        }
    }

    pub(super) fn debug_definition(&self, id: u32) -> Option<Operands<'a>> {
        let mut offset = Some(self.ids.get(id).definition as usize).filter(|&it| it != 0)?;
        self.debug_operands(&Instruction::read(self.words, &mut offset).ok()?)
    }

    /// Returns the node of an id, which is null for anything but debug information.
    #[inline]
    pub(super) fn debug_node(&self, id: u32) -> Di {
        match self.ids.get(id).entity {
            Entity::Debug(node) | Entity::DebugAlias(node) => node,
            _ => Di::NULL,
        }
    }

    /// Returns the list of those nodes that have been filled as one of the `kinds`.
    pub(super) fn debug_list(&mut self, ids: &[u32], kinds: Kinds) -> Di {
        let nodes = ids.iter().map(|&id| self.debug_node(id));
        let nodes =
            Vec::from_iter(nodes.filter(|&it| kinds.contains(self.b.module.debug.get(it).kind)));
        self.b.module.debug.list(&nodes)
    }

    /// Returns the node of an `OpString`, which is null for any other id.
    pub(super) fn debug_text(&mut self, id: u32) -> Di {
        if let Some(&known) = self.debug.texts.get(&id) {
            return known;
        }
        let text = self.file_name(id).unwrap_or_default();
        let node = self.b.module.debug.text(text);
        *self.debug.texts.entry(id).or_insert(node)
    }

    /// Returns the number or the boolean that an id is, if it is a constant one.
    #[inline]
    pub(super) fn debug_constant(&self, id: u32) -> Option<Constant> {
        let constant = self.ids.get(id).entity.value()?.constant()?;
        matches!(self.b.module.constants[constant].kind, ConstantKind::Bits(_)).then_some(constant)
    }

    /// Returns the value of a constant, or 0 for anything else, such as `DebugInfoNone`.
    #[inline]
    pub(super) fn debug_integer(&self, id: u32) -> u64 {
        self.debug_constant(id).and_then(|it| self.b.module.constants.bits(it)).unwrap_or(0)
    }

    /// Returns an operand that is a literal or a constant, as the set has it.
    #[inline]
    pub(super) fn debug_number(&self, it: Operands, index: usize) -> Result<u32> {
        let word = it.word(index)?;
        if !it.version.is_non_semantic() {
            return Ok(word);
        }
        let number = self.debug_constant(word).map(|_| self.debug_integer(word) as u32);
        number.ok_or_else(|| Fault::invalid("a number is no constant"))
    }

    /// Returns the flags at an operand, and those of them that LLVM has on every kind of node.
    pub(super) fn debug_flags(
        &self,
        it: Operands,
        index: usize,
    ) -> Result<(DebugInfoFlags, Flags)> {
        let bits = self.debug_number(it, index)?;
        let rows = FLAGS.iter().filter(|row| bits & row.1.0 != 0);
        Ok((DebugInfoFlags(bits), rows.fold(Flags::empty(), |all, row| all | row.0)))
    }

    /// Returns the file, the line and the column that start at an operand.
    pub(super) fn debug_place(&self, it: Operands, first: usize) -> Result<[(Field, u64); 3]> {
        let [line, column] = [self.debug_number(it, first + 1)?, self.debug_number(it, first + 2)?];
        let file = self.debug_node(it.word(first)?);
        Ok([(Field::File, file.into()), (Field::Line, line.into()), (Field::Column, column.into())])
    }

    /// Returns a parent. The Khronos translator names a file that is a scope by its path.
    pub(super) fn debug_scope(&mut self, id: u32) -> Di {
        match self.ids.get(id).entity {
            Entity::Other if let Ok(path) = self.file_name(id) => self.debug_file(path),
            _ => self.debug_node(id),
        }
    }

    /// Returns the name, the type, the place and the parent, with which many instructions start.
    pub(super) fn debug_head(&mut self, it: Operands) -> Result<Fields> {
        let mut fields = Fields::from_slice(&self.debug_place(it, 2)?);
        let (name, scope) = (self.debug_text(it.word(0)?), self.debug_scope(it.word(5)?));
        let ty = self.debug_node(it.word(1)?);
        fields.extend([
            (Field::Name, name.into()),
            (Field::Scope, scope.into()),
            (Field::Type, ty.into()),
        ]);
        Ok(fields)
    }
}
