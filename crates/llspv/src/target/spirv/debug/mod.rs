//! Writes debug information in one of SPIR-V's [instruction sets](sets) for it.
//!
//! While functions are written, [`code`] states their scopes, lines and variables, and only reserves an
//! id for each node that it names. At the end, [`declarations`] writes those nodes and all that they
//! lead to, when it is known which functions and globals the module has.
//!
//! The output is valid, which the Khronos translator's is not, and is also what that translator reads
//! rightly, since most drivers are built on it. What cannot be said in such a way is left out.

mod code;
mod declarations;
mod expressions;
pub(crate) mod sets;
mod sources;
mod types;

use llspv_ir::debug::{DebugInfo, Di, Field, Kind, Node};
use llspv_ir::{SecondaryMap, Symbol, Type};
use llspv_spirv::{Capability, Extension, Id, Limit, Op, ShaderDebugInfo as Instruction};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dialect::InstructionSet;
use super::writer::Writer;
use crate::options::DebugInfoVersion;

const SMALL_CONSTANTS: usize = 4096;

/// The operands of an instruction, of which each is an id or a literal.
type Words = SmallVec<[u32; 16]>;

/// What has been written of a module's debug information.
pub(crate) struct DebugWriter<'a> {
    info: &'a DebugInfo,
    version: DebugInfoVersion,
    /// Whether the source is HLSL, which clang's compile units call C++.
    is_hlsl: bool,
    /// The ids of the instruction set, and of the type of every instruction in it.
    set: Id,
    void: Id,
    /// The id of each node that has been named, whether or not it has been written.
    ids: SecondaryMap<Di, Option<Id>>,
    /// The nodes that must be written, in order.
    wanted: Vec<Di>,
    /// The function that each subprogram describes, if the module has it.
    functions: FxHashMap<Di, Id>,
    /// The subprograms of the entry points.
    entry_points: Vec<Di>,
    strings: SecondaryMap<Symbol, Option<Id>>,
    /// Most operands are lines, flags and sizes, which this table finds sooner than the writer's.
    small_constants: Vec<Option<Id>>,
    none: Option<Id>,
    sources: sources::Sources,
    expressions: expressions::Expressions,
    code: code::Code,
}

impl<'a> DebugWriter<'a> {
    pub fn new(
        w: &mut Writer,
        info: &'a DebugInfo,
        version: DebugInfoVersion,
        is_hlsl: bool,
    ) -> Self {
        if version.is_non_semantic() {
            w.spirv.require_for(Extension::SPV_KHR_non_semantic_info, "debug information");
            // The Khronos translator takes the id of a parameter's number for that number. If the ids are
            // small and in order, it still gets the order of the parameters right.
            let numbers =
                info.nodes_of(Kind::LocalVariable).map(|it| it.number(Field::Argument) as u32);
            (1..=numbers.max().unwrap_or(0).min(Limit::PARAMETERS.maximum))
                .for_each(|it| _ = w.u32(it));
        }
        Self {
            info,
            version,
            is_hlsl,
            set: w.spirv.import(version.set_name()),
            void: w.ty(Type::VOID),
            ids: SecondaryMap::with_capacity(info.keys().len()),
            wanted: Vec::new(),
            functions: FxHashMap::default(),
            entry_points: Vec::new(),
            strings: SecondaryMap::with_capacity(w.module.symbols.keys().len()),
            small_constants: vec![None; SMALL_CONSTANTS],
            none: None,
            sources: sources::Sources::new(w, info, version),
            expressions: Default::default(),
            code: Default::default(),
        }
    }

    #[inline]
    fn id(&mut self, w: &mut Writer, node: Di) -> Id {
        *self.ids[node].get_or_insert_with(|| w.spirv.id())
    }

    /// Returns the id of a node that is to be written at the end.
    #[inline]
    fn want(&mut self, w: &mut Writer, node: Di) -> Id {
        if self.ids[node].is_none() {
            self.wanted.push(node);
        }
        self.id(w, node)
    }

    /// Writes an instruction outside the functions, with a fresh id.
    fn declare(&mut self, w: &mut Writer, instruction: Instruction, operands: &[u32]) -> u32 {
        let id = w.spirv.id();
        w.spirv.debug_declaration([self.void, id, self.set], instruction.0, operands);
        id.get()
    }

    /// Writes an instruction in the open function.
    #[inline]
    fn state(&mut self, w: &mut Writer, instruction: Instruction, operands: &[u32]) {
        w.spirv.value(Op::ExtInst, self.void, (self.set, instruction.0, operands));
    }

    /// Returns the operand for a number, which is a literal or a constant, as the set has it.
    #[inline]
    fn number(&mut self, w: &mut Writer, number: u32) -> u32 {
        if self.version.is_non_semantic() { self.constant(w, number) } else { number }
    }

    #[inline]
    fn constant(&mut self, w: &mut Writer, number: u32) -> u32 {
        match self.small_constants.get_mut(number as usize) {
            Some(known) => known.get_or_insert_with(|| w.u32(number)).get(),
            None => w.u32(number).get(),
        }
    }

    /// Returns the id of `DebugInfoNone`.
    fn none(&mut self, w: &mut Writer) -> u32 {
        let known = self.none.map(Id::get);
        let none = known.unwrap_or_else(|| self.declare(w, Instruction::DebugInfoNone, &[]));
        self.none = Id::new(none);
        none
    }

    /// Returns the id of an `OpString`.
    #[inline]
    fn string(&mut self, w: &mut Writer, text: Symbol) -> u32 {
        let declare = || w.spirv.debug_string(&w.module.symbols[text]);
        self.strings[text].get_or_insert_with(declare).get()
    }

    #[inline]
    fn text(&mut self, w: &mut Writer, node: Node, field: Field) -> u32 {
        self.string(w, node.text(field))
    }
}

/// Whether the module is for OpenCL. A kernel for Vulkan counts as a shader here.
fn is_kernel(w: &Writer) -> bool {
    w.dialect.instruction_set == InstructionSet::OpenCl
}

/// Returns a constant with this value, unless that needs 64 bits and the module has no such integers.
/// Debug information asks nothing more of a device than the code does.
fn integer(w: &mut Writer, value: u64) -> Option<u32> {
    if let Ok(value) = u32::try_from(value) {
        return Some(w.u32(value).get());
    }
    let has_them = is_kernel(w) && w.size_type == Type::I64 || w.spirv.has(Capability::Int64);
    has_them.then(|| w.int(Type::I64, value).id.get())
}
