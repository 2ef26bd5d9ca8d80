//! An index of a SPIR-V module's declarations, from which the report is made.
//!
//! The module may be an input, and so may be invalid. An id need not be defined, or be what its use
//! expects, and types may form cycles.

use llspv_spirv::{
    CLSPV_REFLECTION, Capability, ClspvReflection, Decoration, DisassemblyError, ExecutionMode,
    FunctionParameterAttribute, Instruction, LinkageType, MemoryModel, Op,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reflection::Reflected;

/// The decorations of a struct's member.
#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub offset: u32,
    pub matrix_stride: Option<u32>,
    pub is_row_major: bool,
}

/// An index of a SPIR-V module's declarations, names and decorations, by id.
#[derive(Default)]
pub(super) struct Listing<'a> {
    pub is_shader: bool,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
    pub entry_points: Vec<(u32, String)>,
    pub modes: FxHashMap<(u32, ExecutionMode), &'a [u32]>,
    pub names: FxHashMap<u32, String>,
    /// The types of each kernel's arguments, if an `OpString` has them, as in `float*,int,`.
    pub argument_types: FxHashMap<String, String>,
    /// The ids of the instruction set `NonSemantic.ClspvReflection`, and its instructions.
    reflection_sets: FxHashSet<u32>,
    pub reflection: Vec<Reflected<'a>>,
    pub strings: FxHashMap<u32, String>,
    /// The id and the name of each imported symbol.
    pub imports: Vec<(u32, String)>,
    /// Each `SpecId`, and the constant that has it.
    pub specializations: Vec<(u32, u32)>,
    /// The parameters that are marked `ByVal`.
    pub by_value: FxHashSet<u32>,
    /// The instruction that defines each id outside functions, such as a type or a constant.
    pub globals: FxHashMap<u32, Instruction<'a>>,
    /// The id and the type of each parameter of each function.
    pub parameters: FxHashMap<u32, Vec<(u32, u32)>>,
    /// The function that the scan has reached, or `None` before the first.
    function: Option<u32>,
    /// The types, in order.
    pub types: Vec<u32>,
    /// The global variables, in order.
    pub variables: Vec<u32>,
    /// The operand of each decoration that takes one number.
    pub numbers: FxHashMap<(u32, Decoration), u32>,
    /// The decorations of each member of a struct with an explicit layout.
    pub members: FxHashMap<(u32, u32), Member>,
    /// The blocks that have a member which is `NonWritable`, with the number of such members.
    pub read_only: FxHashMap<u32, usize>,
    /// The blocks that are marked `BufferBlock`, which is the older way to declare a storage
    /// buffer.
    pub buffer_blocks: FxHashSet<u32>,
}

impl<'a> Listing<'a> {
    pub fn of(words: &'a [u32]) -> Result<Self, DisassemblyError> {
        let mut listing = Self::default();
        llspv_spirv::instructions(words).try_for_each(|it| listing.record(it?))?;
        Ok(listing)
    }

    /// Adds the module's next instruction to the index.
    fn record(&mut self, mut it: Instruction<'a>) -> Result<(), DisassemblyError> {
        match (it.op, it.result, self.function) {
            (Op::Capability, ..) => self.capabilities.push(Capability(it.word()?)),
            (Op::Extension, ..) => self.extensions.push(it.lossy_string()?),
            (Op::MemoryModel, ..) => self.is_shader = it.words(2)?[1] != MemoryModel::OpenCL.0,
            (Op::EntryPoint, ..) => self.entry_points.push((it.words(2)?[1], it.lossy_string()?)),
            (Op::ExecutionMode | Op::ExecutionModeId, ..) => {
                self.modes.insert((it.word()?, ExecutionMode(it.word()?)), it.rest);
            }
            (Op::String, ..) => {
                let text = it.lossy_string()?;
                let entry =
                    text.strip_prefix("kernel_arg_type.").and_then(|it| it.rsplit_once('.'));
                self.argument_types.extend(entry.map(|(name, types)| (name.into(), types.into())));
                self.strings.extend(it.result.map(|id| (id, text)));
            }
            (Op::ExtInstImport, Some(id), _) => {
                let is_reflection = it.lossy_string()?.starts_with(CLSPV_REFLECTION);
                self.reflection_sets.extend(is_reflection.then_some(id));
            }
            (Op::ExtInst, Some(id), _)
                if let &[set, what, ref operands @ ..] = it.rest
                    && self.reflection_sets.contains(&set) =>
            {
                self.reflection.push(Reflected { id, what: ClspvReflection(what), operands });
            }
            (Op::Name, ..) => drop(self.names.insert(it.word()?, it.lossy_string()?)),
            (Op::Decorate, ..) => self.record_decoration(it)?,
            (Op::GroupDecorate, ..) => self.record_group(it.word()?, it.rest),
            (Op::MemberDecorate, ..) => self.record_member(it)?,
            (Op::Function, ..) => self.function = it.result,
            (Op::FunctionParameter, Some(id), Some(function)) => {
                self.parameters
                    .entry(function)
                    .or_default()
                    .extend(it.result_type.map(|ty| (id, ty)));
            }
            (op, Some(id), None) if !self.globals.contains_key(&id) => {
                self.variables.extend((op == Op::Variable).then_some(id));
                self.types.extend(op.name().starts_with("Type").then_some(id));
                self.globals.insert(id, it);
            }
            _ => {}
        }
        Ok(())
    }

    fn record_decoration(&mut self, mut it: Instruction<'_>) -> Result<(), DisassemblyError> {
        let id = it.word()?;
        match Decoration(it.word()?) {
            Decoration::SpecId => self.specializations.push((it.word()?, id)),
            Decoration::LinkageAttributes if it.rest.ends_with(&[LinkageType::Import.0]) => {
                self.imports.push((id, it.lossy_string()?));
            }
            Decoration::BufferBlock => _ = self.buffer_blocks.insert(id),
            Decoration::FuncParamAttr if it.rest == [FunctionParameterAttribute::ByVal.0] => {
                self.by_value.insert(id);
            }
            other if let &[number] = it.rest => {
                self.numbers.insert((id, other), number);
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives `targets` those decorations of a group that the report shows and producers group.
    fn record_group(&mut self, group: u32, targets: &[u32]) {
        if self.by_value.contains(&group) {
            self.by_value.extend(targets);
        }
        for decoration in [Decoration::BuiltIn, Decoration::DescriptorSet, Decoration::ArrayStride]
        {
            if let Some(&number) = self.numbers.get(&(group, decoration)) {
                self.numbers.extend(targets.iter().map(|&id| ((id, decoration), number)));
            }
        }
    }

    fn record_member(&mut self, mut it: Instruction<'_>) -> Result<(), DisassemblyError> {
        let (id, index) = (it.word()?, it.word()?);
        let member = self.members.entry((id, index)).or_default();
        match Decoration(it.word()?) {
            Decoration::Offset => member.offset = it.word()?,
            Decoration::MatrixStride => member.matrix_stride = Some(it.word()?),
            Decoration::RowMajor => member.is_row_major = true,
            Decoration::NonWritable => *self.read_only.entry(id).or_default() += 1,
            _ => {}
        }
        Ok(())
    }

    /// Returns the value of an integer constant, or the default of one that can be specialized.
    pub fn integer(&self, id: u32) -> Option<u64> {
        match self.global(id) {
            (Op::Constant | Op::SpecConstant, words) => Some(bits(words)),
            _ => None,
        }
    }

    /// Returns the opcode and the operands that define `id`, or `OpNop` if it is not in `globals`.
    pub fn global(&self, id: u32) -> (Op, &'a [u32]) {
        self.globals.get(&id).map_or((Op::Nop, &[]), |it| (it.op, it.rest))
    }
}

/// Returns the value of a literal, whose low word comes first, or its low 64 bits.
pub(super) fn bits(words: &[u32]) -> u64 {
    words.iter().take(2).rev().fold(0, |bits, &word| bits << 32 | u64::from(word))
}
