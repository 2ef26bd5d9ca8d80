//! Lifts files, compile units, functions, blocks, variables and expressions.

use llspv_ir::debug::dwarf::{DW_LANG_OpenCL, DW_TAG_imported_declaration, DW_TAG_imported_module};
use llspv_ir::debug::{Di, Field, Flags, Kind, SubprogramFlags, expression};
use llspv_ir::{Func, Location, Result, Symbol};
use llspv_spirv::{DebugInfoFlags, OpenClDebugInfo, ShaderDebugInfo as Which, SourceLanguage};
use smallvec::smallvec;

use super::operands::{Fields, Operands};
use crate::lift::Lifter;
use crate::options::DebugInfoVersion;
use crate::target::spirv::debug::sets::{
    LANGUAGES, LANGUAGES_OF_200, MODULE, OPERATIONS, to_dwarf,
};

/// The extension's form of [`MODULE`], whose numbers are literals in every set.
const OLD_MODULE: Which = Which(OpenClDebugInfo::DebugModuleINTEL.0);

impl Lifter<'_> {
    /// Fills a node and returns true, unless the instruction is of another kind.
    pub(super) fn lift_scope_or_variable(&mut self, node: Di, it: Operands) -> Result<bool> {
        let (kind, is_distinct, fields) = match it.which {
            Which::DebugSource => {
                let path = self.file_name(it.word(0)?)?;
                self.debug.paths.insert(it.id, path);
                (Kind::File, false, self.file_fields(path))
            }
            Which::DebugCompilationUnit => (Kind::Unit, true, self.unit_fields(node, it)?),
            Which::DebugFunction | Which::DebugFunctionDeclaration => {
                (Kind::Subprogram, false, self.subprogram_fields(node, it)?)
            }
            Which::DebugLexicalBlock => {
                let mut fields = Fields::from_slice(&self.debug_place(it, 0)?);
                let (scope, name) =
                    (self.debug_scope(it.word(3)?), self.debug_text(it.optional(4)));
                fields.extend([(Field::Scope, scope.into()), (Field::Name, name.into())]);
                fields.push((Field::IsInline, self.debug_integer(it.optional(5))));
                if it.words.len() > 4 {
                    (Kind::Namespace, false, fields)
                } else {
                    (Kind::Block, true, fields)
                }
            }
            Which::DebugLexicalBlockDiscriminator => {
                let [file, scope] = [it.word(0)?, it.word(2)?].map(|id| self.debug_node(id).into());
                let number = self.debug_number(it, 1)?.into();
                (
                    Kind::BlockFile,
                    false,
                    smallvec![
                        (Field::File, file),
                        (Field::Scope, scope),
                        (Field::Discriminator, number)
                    ],
                )
            }
            Which::DebugInlinedAt => {
                let has_column = it.version == DebugInfoVersion::NonSemantic200;
                let (line, first) = (self.debug_number(it, 0)?, 1 + usize::from(has_column));
                let column = if has_column { self.debug_number(it, 1)? } else { 0 };
                let [scope, caller] =
                    [it.word(first)?, it.optional(first + 1)].map(|id| self.debug_node(id).into());
                let place = [(Field::Line, line.into()), (Field::Column, column.into())];
                (
                    Kind::Location,
                    true,
                    place
                        .into_iter()
                        .chain([(Field::Scope, scope), (Field::InlinedAt, caller)])
                        .collect(),
                )
            }
            Which::DebugLocalVariable => {
                let mut fields = self.debug_head(it)?;
                let argument = match it.words.get(7) {
                    Some(_) if !self.debug.has_literal_arguments => self.debug_number(it, 7)?,
                    literal => literal.copied().unwrap_or(0),
                };
                let flags = self.debug_flags(it, 6)?.1 & (Flags::Artificial | Flags::ObjectPointer);
                fields.extend([
                    (Field::Flags, flags.bits().into()),
                    (Field::Argument, argument.into()),
                ]);
                (Kind::LocalVariable, false, fields)
            }
            Which::DebugGlobalVariable => {
                (Kind::GlobalVariable, true, self.global_fields(node, it)?)
            }
            Which::DebugImportedEntity => (Kind::Import, false, self.import_fields(it)?),
            MODULE | OLD_MODULE => {
                let line = if it.which == MODULE { self.debug_number(it, 2)? } else { it.word(2)? };
                let [file, scope] = [self.debug_node(it.word(1)?), self.debug_scope(it.word(3)?)];
                let name = self.debug_text(it.word(0)?);
                let nodes = [(Field::Name, name), (Field::File, file), (Field::Scope, scope)];
                (
                    Kind::Module,
                    false,
                    nodes
                        .map(|it| (it.0, it.1.into()))
                        .into_iter()
                        .chain([(Field::Line, line.into())])
                        .collect(),
                )
            }
            Which::DebugExpression => {
                self.charge(it.words.len() as u64)?;
                let mut words = Vec::new();
                it.words.iter().try_for_each(|&id| self.push_operation(id, &mut words))?;
                self.b.module.debug.fill(node, Kind::Expression, false, words);
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.b.module.debug.fill_named(node, kind, is_distinct, &fields);
        Ok(true)
    }

    /// Appends an operation and its operands. One that is unknown makes the expression invalid.
    fn push_operation(&self, id: u32, words: &mut Vec<u64>) -> Result<()> {
        const TRANSLATOR_ARGUMENT: u32 = 165;
        const SIGNED: u64 = llspv_ir::debug::dwarf::DW_OP_consts.0 as u64;
        let Some(it) = self.debug_definition(id).filter(|it| it.which == Which::DebugOperation)
        else {
            words.push(0);
            return Ok(());
        };
        let code = match self.debug_number(it, 0)? {
            TRANSLATOR_ARGUMENT => expression::ARGUMENT,
            number => to_dwarf(&OPERATIONS, number).unwrap_or(0),
        };
        words.push(code);
        for index in 1..it.words.len().min(4) {
            let operand = self.debug_number(it, index)?;
            words.push(if code == SIGNED {
                i64::from(operand.cast_signed()).cast_unsigned()
            } else {
                operand.into()
            });
        }
        Ok(())
    }

    /// Returns the node for a file of which only the path is known.
    pub(super) fn debug_file(&mut self, path: Symbol) -> Di {
        if let Some(&known) = self.debug.files.get(&path) {
            return known;
        }
        let fields = self.file_fields(path);
        let node = self.b.module.debug.add(Kind::File, false, &fields);
        *self.debug.files.entry(path).or_insert(node)
    }

    fn file_fields(&mut self, path: Symbol) -> Fields {
        let module = &mut *self.b.module;
        let path = module.symbols[path].to_vec();
        let (directory, name) = match path.iter().rposition(|byte| matches!(byte, b'/' | b'\\')) {
            Some(end) if end > 0 && end + 1 < path.len() => (&path[..end], &path[end + 1..]),
            _ if path.is_empty() => (&[][..], &b"<unknown>"[..]),
            _ => (&[][..], &path[..]),
        };
        let [name, directory] =
            [name, directory].map(|it| module.debug.text(module.symbols.intern(it)).into());
        smallvec![(Field::Name, name), (Field::Directory, directory)]
    }

    /// Gives each file its text and its checksum.
    pub(super) fn lift_source_texts(&mut self, all: &[Operands]) -> Result<()> {
        /// The Khronos translator puts a checksum where OpenCL's set has the text.
        const CHECKSUMS: [&[u8]; 3] = [b"//__CSK_MD5:", b"//__CSK_SHA1:", b"//__CSK_SHA256:"];
        for run in all.chunk_by(|_, next| next.which == Which::DebugSourceContinued) {
            let (source, file) = (run[0], self.debug_node(run[0].id));
            if source.which != Which::DebugSource || source.words.len() < 2 || file.is_null() {
                continue;
            }
            let has_checksum =
                source.version == DebugInfoVersion::NonSemantic200 && source.words.len() > 2;
            let first = source.optional(if has_checksum { 3 } else { 1 });
            let mut text = Vec::new();
            for id in [first].into_iter().chain(run[1..].iter().map(|it| it.optional(0))) {
                let piece = self.file_name(id).unwrap_or_default();
                self.charge(self.b.module.symbols[piece].len() as u64 / 16)?;
                text.extend(&self.b.module.symbols[piece]);
            }
            let mut stated = (1..)
                .zip(CHECKSUMS)
                .filter_map(|(kind, start)| Some((kind, text.strip_prefix(start)?)));
            let (kind, checksum, text) = match stated.next() {
                Some((kind, digits)) => (kind, self.b.module.symbols.intern(digits), &[][..]),
                None if has_checksum => (
                    self.debug_integer(source.words[1]).wrapping_add(1),
                    self.file_name(source.words[2]).unwrap_or_default(),
                    &text[..],
                ),
                None => (0, Symbol::EMPTY, &text[..]),
            };
            let module = &mut *self.b.module;
            module.debug.set(file, Field::ChecksumKind, kind);
            for (field, text) in
                [(Field::Checksum, checksum), (Field::Source, module.symbols.intern(text))]
            {
                let text = module.debug.text(text);
                module.debug.set(file, field, text);
            }
        }
        Ok(())
    }

    fn unit_fields(&mut self, node: Di, it: Operands) -> Result<Fields> {
        const FULL_DEBUG: u64 = 1;
        let (dwarf, number) = (self.debug_number(it, 1)?, self.debug_number(it, 3)?);
        let language =
            to_dwarf(&LANGUAGES, SourceLanguage(number)).or(to_dwarf(&LANGUAGES_OF_200, number));
        let producer = match it.words.get(4) {
            Some(&id) => self.debug_text(id),
            None => self.b.module.debug.text(self.preamble.producer),
        };
        let file = Some(self.debug_node(it.word(2)?)).filter(|it| !it.is_null());
        let file = file.unwrap_or_else(|| self.debug_file(Symbol::EMPTY));
        let debug = &mut self.b.module.debug;
        debug.units.push(node);
        debug.dwarf_version = debug.dwarf_version.max(dwarf);
        Ok(smallvec![
            (Field::Language, language.unwrap_or(DW_LANG_OpenCL).0.into()),
            (Field::File, file.into()),
            (Field::Producer, producer.into()),
            (Field::EmissionKind, FULL_DEBUG),
        ])
    }

    fn subprogram_fields(&mut self, node: Di, it: Operands) -> Result<Fields> {
        let (mut fields, (stated, flags)) = (self.debug_head(it)?, self.debug_flags(it, 7)?);
        let mut own = SubprogramFlags::empty();
        own.set(SubprogramFlags::LocalToUnit, stated.0 & DebugInfoFlags::FlagIsLocal.0 != 0);
        own.set(SubprogramFlags::Optimized, stated.0 & DebugInfoFlags::FlagIsOptimized.0 != 0);
        if it.which == Which::DebugFunction {
            own |= SubprogramFlags::Definition;
            let names_function = !it.version.is_non_semantic();
            let declaration = self.debug_node(it.optional(9 + usize::from(names_function)));
            fields.extend([
                (Field::ScopeLine, self.debug_number(it, 8)?.into()),
                (Field::Declaration, declaration.into()),
            ]);
            if names_function && let Ok(func) = self.function(it.word(9)?) {
                self.describe_function(func, node, it)?;
            }
        }
        let name = self.debug_text(it.word(6)?).into();
        fields.extend([(Field::LinkageName, name), (Field::Flags, flags.bits().into())]);
        fields.push((Field::SubprogramFlags, own.bits().into()));
        Ok(fields)
    }

    /// Gives a function the subprogram `scope`, which the instruction `it` describes, unless it has one.
    pub(super) fn describe_function(&mut self, func: Func, scope: Di, it: Operands) -> Result<()> {
        let source = self.debug_definition(it.word(2)?).map_or(0, |source| source.optional(0));
        let (file, line) = (self.file_name(source).unwrap_or_default(), self.debug_number(it, 3)?);
        let location = &mut self.b.module.functions[func].location;
        if location.scope.is_null() {
            *location = Location { file, line, scope, ..Location::default() };
        }
        Ok(())
    }

    fn global_fields(&mut self, node: Di, it: Operands) -> Result<Fields> {
        let (mut fields, flags) = (self.debug_head(it)?, self.debug_flags(it, 8)?.0);
        let [is_local, is_defined] =
            [DebugInfoFlags::FlagIsLocal, DebugInfoFlags::FlagIsDefinition]
                .map(|it| flags.0 & it.0 != 0);
        let (name, member) = (self.debug_text(it.word(6)?), self.debug_node(it.optional(9)));
        fields.extend([(Field::LinkageName, name.into()), (Field::Declaration, member.into())]);
        fields
            .extend([(Field::IsLocal, is_local.into()), (Field::IsDefinition, is_defined.into())]);
        if self.debug_node(it.word(1)?).is_null() {
            fields.push((Field::Type, self.unknown_type().into()));
        }
        // The operand is a variable, a constant, or in the Khronos translator's modules an expression.
        let id = it.word(7)?;
        let global =
            self.ids.get(id).entity.value().and_then(|it| self.b.module.constants.global(it));
        let value = [expression::UNSIGNED, self.debug_integer(id), expression::STACK_VALUE];
        let words = match self.debug_constant(id) {
            Some(_) => self.b.module.debug.expression(&value),
            None => self.debug_node(id),
        };
        let module = &mut *self.b.module;
        let place = [(Field::Variable, node.into()), (Field::Expression, words.into())];
        let place = module.debug.add(Kind::GlobalPlace, false, &place);
        global.into_iter().for_each(|global| module.globals[global].debug.push(place));
        Ok(fields)
    }

    fn import_fields(&mut self, it: Operands) -> Result<Fields> {
        // In OpenCL's set, the Khronos translator writes a spare word after the tag.
        let first = it.words.len().clamp(7, 8) - 5;
        let tag = if self.debug_number(it, 1)? == 0 {
            DW_TAG_imported_module
        } else {
            DW_TAG_imported_declaration
        };
        let [file, entity] = [it.word(first)?, it.word(first + 1)?].map(|id| self.debug_node(id));
        let (name, scope) = (self.debug_text(it.word(0)?), self.debug_scope(it.word(first + 4)?));
        let nodes = [
            (Field::Name, name),
            (Field::File, file),
            (Field::Entity, entity),
            (Field::Scope, scope),
        ];
        let numbers =
            [(Field::Tag, tag.0.into()), (Field::Line, self.debug_number(it, first + 2)?.into())];
        Ok(nodes.map(|it| (it.0, it.1.into())).into_iter().chain(numbers).collect())
    }
}
