//! Lifts debug information, in any of the three instruction sets.
//!
//! Each instruction among the declarations first gets a node, and only then are the nodes filled, since
//! the Khronos translator refers ahead anywhere. It departs from the specifications in other ways too,
//! which are noted where they are read. A malformed instruction is a flaw of the debug information, and
//! no fault of the module.

mod code;
mod complete;
mod operands;
mod scopes;
mod types;

use llspv_ir::debug::{Di, Field, Kind};
use llspv_ir::{Result, Symbol};
use llspv_spirv::ShaderDebugInfo as Which;
use rustc_hash::FxHashMap;

use self::operands::Operands;
use super::Lifter;
use super::ids::Entity;
use super::words::Instruction;

/// What has been read of the debug information.
#[derive(Default)]
pub(super) struct Debug {
    /// The id of each instruction among the declarations.
    declared: Vec<u32>,
    /// Whether the number of a parameter is a literal in the non-semantic sets too.
    has_literal_arguments: bool,
    /// The node of each `OpString` that has been named.
    texts: FxHashMap<u32, Di>,
    files: FxHashMap<Symbol, Di>,
    /// The path of each `DebugSource`.
    paths: FxHashMap<u32, Symbol>,
    /// The id of the value of each record of the current function, which may be defined later.
    values: Vec<u32>,
}

impl<'a> Lifter<'a> {
    /// Gives a node to an instruction among the declarations, if it is debug information that is kept.
    pub(super) fn note_debug_declaration(&mut self, inst: &Instruction<'a>) -> Result<()> {
        if self.debug_operands(inst).is_none() {
            return Ok(());
        }
        let node = self.b.module.debug.reserve();
        self.debug.declared.push(inst.result);
        self.ids.define(inst, Entity::Debug(node))
    }

    /// Fills the nodes, once all constants and variables are known.
    pub(super) fn lift_debug_declarations(&mut self) {
        if self.debug.declared.is_empty() {
            return;
        }
        let declared = std::mem::take(&mut self.debug.declared);
        let all = Vec::from_iter(declared.into_iter().filter_map(|id| self.debug_definition(id)));
        self.debug.has_literal_arguments =
            self.is_from_translator() || !self.are_arguments_constants(&all);
        let lifted = self.find_aliases(&all).and_then(|()| {
            all.iter().try_for_each(|&it| self.fill_debug_node(it))?;
            self.lift_source_texts(&all)?;
            all.iter().try_for_each(|&it| self.link_debug_node(it))
        });
        match lifted {
            Ok(()) => self.complete_debug_info(),
            Err(_) => self.b.module.debug.flaw = Some("one of its instructions is malformed"),
        }
    }

    /// Whether the Khronos translator has written the module, as its header says.
    fn is_from_translator(&self) -> bool {
        const TRANSLATOR: u32 = 6;
        self.words[2] >> 16 == TRANSLATOR
    }

    fn are_arguments_constants(&mut self, all: &[Operands]) -> bool {
        let variables = all.iter().filter(|it| it.which == Which::DebugLocalVariable);
        variables.filter_map(|it| it.words.get(7)).all(|&id| self.debug_constant(id).is_some())
    }

    /// Finds the ids that get no node of their own. `DebugInfoNone` and a file without a path stand for null,
    /// the wrapper of a template for what it wraps, and the declaration of a struct for its definition, if
    /// the module has that.
    fn find_aliases(&mut self, all: &[Operands]) -> Result<()> {
        const NAME_TO_LINKAGE_NAME: usize = 7;
        let composites = all.iter().filter(|it| it.which == Which::DebugTypeComposite);
        let (mut defined, mut aliases) = (FxHashMap::default(), Vec::new());
        for it in composites.clone().rev() {
            if !self.is_forward_declaration(*it)? {
                defined.insert(&it.words[..NAME_TO_LINKAGE_NAME], it.id);
            }
        }
        for it in composites {
            if self.is_forward_declaration(*it)? {
                aliases.extend(
                    defined.get(&it.words[..NAME_TO_LINKAGE_NAME]).map(|&other| (it.id, other)),
                );
            }
        }
        for it in all {
            match it.which {
                Which::DebugInfoNone => aliases.push((it.id, 0)),
                Which::DebugSource if self.file_name(it.word(0)?)? == Symbol::EMPTY => {
                    self.debug.paths.insert(it.id, Symbol::EMPTY);
                    aliases.push((it.id, 0));
                }
                Which::DebugTypeTemplate => aliases.push((it.id, it.word(0)?)),
                _ => {}
            }
        }
        for (id, other) in aliases {
            self.ids.get_mut(id)?.entity = Entity::DebugAlias(self.debug_node(other));
        }
        Ok(())
    }

    fn fill_debug_node(&mut self, it: Operands) -> Result<()> {
        let Entity::Debug(node) = self.ids.get(it.id).entity else { return Ok(()) };
        match self.lift_scope_or_variable(node, it)? {
            true => Ok(()),
            false => self.lift_debug_type(node, it),
        }
    }

    /// Does what needs other nodes to have been filled.
    fn link_debug_node(&mut self, it: Operands) -> Result<()> {
        let node = self.debug_node(it.id);
        match it.which {
            Which::DebugTypeTemplate if !node.is_null() => {
                let parameters =
                    self.debug_list(it.rest(1), llspv_ir::debug::schema::TEMPLATE_PARAMETERS);
                self.b.module.debug.set(node, Field::TemplateParameters, parameters);
            }
            Which::DebugTypeComposite => self.adopt_members(node),
            Which::DebugEntryPoint => {
                let unit = self.debug_node(it.word(1)?);
                for (field, index) in [(Field::Producer, 2), (Field::CommandLine, 3)] {
                    let text = self.debug_text(it.word(index)?);
                    if self.b.module.debug.get(unit).kind == Kind::Unit {
                        self.b.module.debug.set(unit, field, text);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
