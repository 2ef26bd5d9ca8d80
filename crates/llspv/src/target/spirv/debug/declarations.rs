//! Writes the nodes of debug information, each after those that it names.
//!
//! A node that is needed as an operand is written on the spot. The graph may be too deep for that, so beyond
//! some depth it is only put on a stack, and the node that has needed it is tried again afterwards.

use llspv_ir::debug::dwarf::{DW_TAG_imported_module, DwLang};
use llspv_ir::debug::{Di, Field, Kind, Node, SubprogramFlags, expression};
use llspv_ir::{EntitySet, Fault, Result, Type, limits};
use llspv_spirv::{DebugInfoFlags, ShaderDebugInfo as Instruction, SourceLanguage, Version};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::code::{enclosing_block, scope_of_code};
use super::sets::{BIT_FIELD, FLAGS, LANGUAGES, LANGUAGES_OF_200, PRODUCER, to_spirv};
use super::types::{Open, is_record};
use super::{DebugWriter, Words, integer};
use crate::options::DebugInfoVersion;
use crate::target::spirv::writer::Writer;

/// This bounds the recursion.
const MOST_NESTING: usize = 48;

/// An instruction, and its operands.
pub(super) type Declaration = (Instruction, Words);

/// The state of writing the nodes.
pub(super) struct Declarer<'w, 'a, 'd> {
    pub w: &'w mut Writer<'a>,
    pub out: &'w mut DebugWriter<'d>,
    /// The node on top is tried next.
    stack: Vec<Di>,
    /// The node whose operands are being gathered, and the height of the stack when its turn came.
    current: Di,
    height: usize,
    /// How many nodes are being gathered, one for the sake of another.
    nesting: usize,
    /// The nodes that have been tried, and those that have been written.
    begun: EntitySet<Di>,
    written: EntitySet<Di>,
    /// The nodes that are to be written once the stack is empty, and those that need a template then.
    pub later: Vec<Di>,
    pub templates: Vec<Di>,
    /// The structs of a non-semantic set that wait for their members.
    pub open: FxHashMap<Di, Open>,
    /// The struct that has named each member.
    pub owners: FxHashMap<Di, Di>,
    /// The `OpVariable` or the constant for each global variable of the source that has one.
    globals: FxHashMap<Di, u32>,
    /// How many more operands may be gathered. Cycles can make a node be tried many times.
    budget: usize,
}

impl DebugWriter<'_> {
    /// Writes all nodes, once the code and the global variables have been written.
    pub fn finish(&mut self, w: &mut Writer) -> Result<()> {
        let info = self.info;
        let mut declarer = Declarer {
            stack: Vec::new(),
            current: Di::NULL,
            height: 0,
            nesting: 0,
            begun: EntitySet::with_capacity(info.keys().len()),
            written: EntitySet::with_capacity(info.keys().len()),
            later: info.units.iter().copied().chain(self.wanted.drain(..)).collect(),
            templates: Vec::new(),
            open: FxHashMap::default(),
            owners: FxHashMap::default(),
            globals: FxHashMap::default(),
            budget: limits::EXPANSION + limits::MODULE_EXPANSION_FACTOR * info.size(),
            w,
            out: self,
        };
        declarer.find_globals();
        declarer.write_all();
        if declarer.budget == 0 {
            return Err(Fault::limit("the debug information has too many cycles"));
        }
        declarer.entry_points();
        w.check()
    }
}

/// The order of writing.
impl<'d> Declarer<'_, '_, 'd> {
    fn write_all(&mut self) {
        while self.budget != 0 && !(self.later.is_empty() && self.templates.is_empty()) {
            for node in std::mem::take(&mut self.later) {
                self.stack.push(node);
                self.write_stack(0);
            }
            for node in std::mem::take(&mut self.templates) {
                while !self.template(self.out.info.get(node)) && self.budget != 0 {
                    self.write_stack(0);
                }
            }
        }
    }

    /// Writes nodes until the stack has this height.
    fn write_stack(&mut self, height: usize) {
        let outer = (self.current, self.height, self.nesting);
        self.nesting += 1;
        while let Some(&id) = self.stack[height..].last() {
            if self.written.contains(id) || self.budget == 0 {
                self.stack.pop();
                continue;
            }
            self.begun.insert(id);
            (self.current, self.height) = (id, self.stack.len());
            let (instruction, operands) = self.declaration(self.out.info.get(id));
            self.budget = self.budget.saturating_sub(1 + operands.len());
            if self.is_ready() {
                let ids = [self.out.void, self.out.id(self.w, id), self.out.set];
                self.w.spirv.debug_declaration(ids, instruction.0, &operands);
                self.written.insert(id);
            }
        }
        (self.current, self.height, self.nesting) = outer;
    }

    /// Whether all that the current node has [needed](Self::need) so far has been written, and has not in
    /// turn needed the node itself to be.
    #[inline]
    pub(super) fn is_ready(&self) -> bool {
        self.stack.len() == self.height && !self.written.contains(self.current)
    }

    /// Returns the id of a node that must come before the current one.
    #[inline]
    pub(super) fn need(&mut self, node: Node) -> u32 {
        if !self.written.contains(node.id) {
            if node.kind == Kind::Composite && self.open.contains_key(&node.id) {
                return self.forward_declaration(node);
            }
            self.stack.push(node.id);
            if self.nesting < MOST_NESTING {
                self.write_stack(self.stack.len() - 1);
            }
        }
        self.out.id(self.w, node.id).get()
    }

    #[inline]
    pub(super) fn number(&mut self, number: u32) -> u32 {
        self.out.number(self.w, number)
    }

    #[inline]
    pub(super) fn text(&mut self, node: Node, field: Field) -> u32 {
        self.out.text(self.w, node, field)
    }

    pub(super) fn flags(&mut self, node: Node, more: DebugInfoFlags) -> u32 {
        let (own, is_non_semantic) = (node.flags(), self.out.version.is_non_semantic());
        let rows = FLAGS
            .iter()
            .filter(|row| own.contains(row.0) && (is_non_semantic || row.1 != BIT_FIELD));
        self.number(rows.fold(more.0, |all, row| all | row.1.0))
    }

    /// Returns the name, the type, the place and the parent, with which many instructions start.
    pub(super) fn head(&mut self, node: Node, ty: u32) -> Words {
        let (name, [source, line, column]) =
            (self.text(node, Field::Name), self.out.place_of(self.w, node));
        smallvec![name, ty, source, line, column, self.parent(node)]
    }

    /// Returns the innermost scope around a node that SPIR-V allows as its parent.
    pub(super) fn parent(&mut self, node: Node) -> u32 {
        let outer =
            std::iter::successors(Some(node.get(Field::Scope)), |it| Some(it.get(Field::Scope)));
        let is_allowed = |scope: &Node| match scope.kind {
            Kind::Null | Kind::Unit | Kind::Namespace => true,
            _ if node.kind == Kind::Namespace => false,
            Kind::Block | Kind::Subprogram => self.may_lie_in(node, scope.subprogram()),
            _ => is_record(*scope),
        };
        let unit = || match node.number(Field::Unit) {
            0 => self.out.info.get(self.out.info.units[0]),
            unit => node.at(unit),
        };
        let parent = match node.kind {
            Kind::LocalVariable | Kind::Block | Kind::BlockFile => {
                Some(enclosing_block(node.get(Field::Scope)))
            }
            _ => outer.take(limits::TYPE_DEPTH as usize).find(is_allowed),
        };
        self.need(parent.filter(|it| !it.is_null()).unwrap_or_else(unit))
    }

    /// A function may return a type that is declared inside it. Each needs the other, so the type moves out.
    fn may_lie_in(&self, node: Node, subprogram: Di) -> bool {
        let is_waiting = self.begun.contains(subprogram) && !self.written.contains(subprogram);
        let is_type = matches!(node.kind, Kind::Composite | Kind::Derived);
        self.out.info.get(subprogram).is_defined_subprogram() && !(is_type && is_waiting)
    }
}

/// Scopes and variables.
impl<'d> Declarer<'_, '_, 'd> {
    fn declaration(&mut self, node: Node<'d>) -> Declaration {
        match node.kind {
            Kind::Unit => self.unit(node),
            Kind::Subprogram => self.function(node),
            Kind::Block | Kind::BlockFile | Kind::Namespace => self.block(node),
            Kind::Location => self.inlined_at(node),
            Kind::LocalVariable => {
                let ty = self.ty(node.get(Field::Type));
                let mut operands = self.head(node, ty);
                operands.push(self.flags(node, DebugInfoFlags::None));
                let argument = Some(node.number(Field::Argument) as u32).filter(|&it| it != 0);
                operands.extend(argument.map(|it| self.number(it)));
                (Instruction::DebugLocalVariable, operands)
            }
            Kind::GlobalVariable => self.global_variable(node),
            Kind::Import => self.import(node),
            _ => self.type_declaration(node),
        }
    }

    fn unit(&mut self, node: Node<'d>) -> Declaration {
        /// This is the version that the Khronos translator states, and the default of clang's DWARF.
        const VERSIONS: [u32; 2] = [0x1_0000, 4];
        let (version, language) = (self.out.version, DwLang(node.number(Field::Language) as u16));
        let is_200 = version == DebugInfoVersion::NonSemantic200;
        let common = if self.out.is_hlsl {
            Some(SourceLanguage::HLSL)
        } else {
            to_spirv(&LANGUAGES, language)
        };
        let language =
            to_spirv(&LANGUAGES_OF_200, language).filter(|_| is_200).or(common.map(|it| it.0));
        let dwarf = Some(self.out.info.dwarf_version).filter(|&it| it != 0).unwrap_or(VERSIONS[1]);
        let [own, dwarf, language] =
            [VERSIONS[0], dwarf, language.unwrap_or(0)].map(|it| self.number(it));
        let mut operands = smallvec![own, dwarf, self.out.place_of(self.w, node)[0], language];
        let producer = &self.w.module.symbols[node.text(Field::Producer)];
        if is_200 {
            Words::push(&mut operands, self.text(node, Field::Producer));
        } else if !version.is_non_semantic() && self.w.spirv.version() >= Version::V1_1 {
            let text = format!("{PRODUCER}{}", producer[..producer.len().min(1000)].escape_ascii());
            self.w.spirv.module_processed(&text);
        }
        // The Khronos translator and the validator disagree on the operands of OpenCL's import.
        let imports = version.is_non_semantic().then_some(Field::Imports);
        for list in [Field::Globals, Field::Enums, Field::Retained].into_iter().chain(imports) {
            self.keep(node.get(list));
        }
        (Instruction::DebugCompilationUnit, operands)
    }

    /// Has the items of a list written, though nothing may name them.
    fn keep(&mut self, list: Node<'d>) {
        for item in list.items() {
            let kept = match item.kind {
                Kind::GlobalPlace => Some(item.get(Field::Variable)),
                Kind::LocalVariable => Some(item),
                Kind::Import => Some(item)
                    .filter(|&it| self.out.version.is_non_semantic() && imported(it).is_some()),
                _ => super::types::written_as(item),
            };
            self.later.extend(kept.map(|it| it.id));
        }
    }

    fn function(&mut self, node: Node<'d>) -> Declaration {
        let own = node.subprogram_flags();
        let rows = [
            (SubprogramFlags::LocalToUnit, DebugInfoFlags::FlagIsLocal),
            (SubprogramFlags::Definition, DebugInfoFlags::FlagIsDefinition),
            (SubprogramFlags::Optimized, DebugInfoFlags::FlagIsOptimized),
        ];
        let flags = rows
            .into_iter()
            .filter(|row| own.contains(row.0))
            .fold(DebugInfoFlags::None, |all, row| all | row.1);
        let ty = self.need(node.get(Field::Type));
        let mut operands = self.head(node, ty);
        operands.extend([self.text(node, Field::LinkageName), self.flags(node, flags)]);
        if !node.is_defined_subprogram() {
            return (Instruction::DebugFunctionDeclaration, operands);
        }
        operands.push(self.number(node.number(Field::ScopeLine) as u32));
        if !self.out.version.is_non_semantic() {
            let function = self.out.functions.get(&node.id).map(|id| id.get());
            operands.push(function.unwrap_or_else(|| self.out.none(self.w)));
        }
        operands.extend(
            Some(node.get(Field::Declaration)).filter(|it| !it.is_null()).map(|it| self.need(it)),
        );
        if self.is_ready() {
            self.keep(node.get(Field::Retained));
            self.templates.push(node.id);
        }
        (Instruction::DebugFunction, operands)
    }

    fn block(&mut self, node: Node<'d>) -> Declaration {
        let mut operands = Words::from_iter(self.out.place_of(self.w, node));
        operands.push(self.parent(node));
        if node.kind == Kind::Namespace {
            operands.push(self.text(node, Field::Name));
            if self.out.version == DebugInfoVersion::NonSemantic200 {
                operands.push(self.w.int(Type::I1, node.number(Field::IsInline)).id.get());
            }
        } else if self.out.version.is_non_semantic() && operands[1] == self.number(0) {
            // The Khronos translator takes the id of the column for the column, which line 0 cannot have.
            operands[1] = self.number(1);
        }
        (Instruction::DebugLexicalBlock, operands)
    }

    fn inlined_at(&mut self, node: Node<'d>) -> Declaration {
        let mut operands: Words = smallvec![self.number(node.number(Field::Line) as u32)];
        if self.out.version == DebugInfoVersion::NonSemantic200 {
            operands.push(self.number(node.number(Field::Column) as u32));
        }
        let nodes = [scope_of_code(node.get(Field::Scope)), node.get(Field::InlinedAt)];
        operands.extend(nodes.into_iter().filter(|it| !it.is_null()).map(|it| self.need(it)));
        (Instruction::DebugInlinedAt, operands)
    }

    /// Notes where each global variable of the source is, if it is the whole of a global or a constant.
    fn find_globals(&mut self) {
        let info = self.out.info;
        for &(global, id) in &self.w.uses.globals {
            for place in self.w.module.globals[global].debug.iter().map(|&it| info.get(it)) {
                let (variable, words) =
                    (place.get(Field::Variable), place.get(Field::Expression).fields);
                self.later.push(variable.id);
                if expression::is_identity(words) && variable.number(Field::IsDefinition) != 0 {
                    self.globals.entry(variable.id).or_insert(id.get());
                }
            }
        }
        for place in info.units.iter().flat_map(|&unit| info.get(unit).get(Field::Globals).items())
        {
            if let &[expression::UNSIGNED, value, expression::STACK_VALUE] =
                place.get(Field::Expression).fields
                && let Some(constant) = integer(self.w, value)
            {
                self.globals.entry(place.get(Field::Variable).id).or_insert(constant);
            }
        }
    }

    fn global_variable(&mut self, node: Node<'d>) -> Declaration {
        let rows = [
            (Field::IsLocal, DebugInfoFlags::FlagIsLocal),
            (Field::IsDefinition, DebugInfoFlags::FlagIsDefinition),
        ];
        let flags = rows
            .into_iter()
            .filter(|row| node.number(row.0) != 0)
            .fold(DebugInfoFlags::None, |all, row| all | row.1);
        let ty = self.ty(node.get(Field::Type));
        let mut operands = self.head(node, ty);
        let variable = self.globals.get(&node.id).copied().unwrap_or_else(|| self.out.none(self.w));
        operands.extend([self.text(node, Field::LinkageName), variable, self.flags(node, flags)]);
        let member = node.get(Field::Declaration);
        if self.is_data_member(member) && is_record(member.get(Field::Scope)) {
            operands.push(self.need(member));
        }
        (Instruction::DebugGlobalVariable, operands)
    }

    fn import(&mut self, node: Node<'d>) -> Declaration {
        let entity = imported(node).expect("other imports are not kept");
        let tag = self.number((node.tag() != DW_TAG_imported_module).into());
        let (name, [source, line, column]) =
            (self.text(node, Field::Name), self.out.place_of(self.w, node));
        let operands =
            smallvec![name, tag, source, self.need(entity), line, column, self.parent(node)];
        (Instruction::DebugImportedEntity, operands)
    }

    fn entry_points(&mut self) {
        let is_wanted = self.out.version.is_non_semantic();
        for id in std::mem::take(&mut self.out.entry_points).into_iter().filter(|_| is_wanted) {
            let (function, unit) = (self.out.info.get(id), self.out.info.get(id).get(Field::Unit));
            let [producer, arguments] =
                [Field::Producer, Field::CommandLine].map(|it| self.text(unit, it));
            let operands = [self.need(function), self.need(unit), producer, arguments];
            self.out.declare(self.w, Instruction::DebugEntryPoint, &operands);
        }
    }
}

/// Returns what a `using` of C++ names, if that is written under its own name.
fn imported(import: Node) -> Option<Node> {
    let entity = import.get(Field::Entity);
    let is_written = match entity.kind {
        _ if import.tag() == DW_TAG_imported_module => entity.kind == Kind::Namespace,
        // A header such as `<cmath>` imports hundreds of functions that have no code to show or to call.
        Kind::Subprogram => entity.is_defined_subprogram(),
        Kind::GlobalVariable | Kind::Namespace => true,
        _ => super::types::written_as(entity).is_some_and(|it| it.id == entity.id),
    };
    is_written.then_some(entity)
}
