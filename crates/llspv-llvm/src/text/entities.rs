//! Parses global variables, aliases and functions, each in two steps.
//!
//! The head comes first, and gives the entity its name, type and address. The definition, which is
//! the initializer, aliasee or body, is read once all heads are known, because it may refer to any
//! of them.

use llspv_ir::{
    AddressSpace, Alias, AliasData, AttributeList, AttributeSet, Constant, ConstantKind, Func,
    Function, Global, GlobalVariable, Linkage, Result, Site, Symbol, Type, TypeData, Visibility,
};
use smallvec::{SmallVec, smallvec};

use super::attributes::Owner;
use super::cursor::Cursor;
use super::metadata::Attachment;
use super::names::{Counter, Name};
use super::{Parser, unsupported};
use crate::opened::GlobalValue;
use crate::upgrade;

/// A variable, an alias or a function whose head has been read.
pub(super) struct Entity {
    pub site: Site,
    pub start: usize,
    /// The offset at which the head ends.
    pub rest: usize,
    pub end: usize,
    /// Whether an initializer or a body follows.
    pub is_defined: bool,
    /// Where a function's parameters start in [`Parser::params`].
    pub first_param: usize,
}

impl Cursor<'_> {
    fn linkage_and_visibility(&mut self) -> (Option<Linkage>, Visibility) {
        let linkage = self.eat_keyword(Linkage::from_keyword);
        _ = self.eat_word("dso_local") || self.eat_word("dso_preemptable");
        let visibility = self.eat_keyword(Visibility::from_keyword);
        _ = self.eat_word("dllimport") || self.eat_word("dllexport");
        (linkage, visibility.unwrap_or(Visibility::Default))
    }

    fn skip_unnamed_addr(&mut self) {
        _ = self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
    }
}

/// The first step, which reads heads.
impl Parser<'_> {
    pub(super) fn entity_heads(&mut self, spans: &[(usize, usize)]) -> Result<Vec<Entity>> {
        let mut counter = Counter::default();
        let mut entities = Vec::with_capacity(spans.len());
        for &(start, end) in spans {
            self.input.seek(start);
            let first_param = self.params.len();
            let head = match self.input.peek() {
                b'@' => Some(self.variable_head(&mut counter)?),
                _ => self.function_head(&mut counter)?,
            };
            if let Some((site, is_defined)) = head {
                let rest = self.input.offset();
                entities.push(Entity { site, start, rest, end, is_defined, first_param });
            }
        }
        Ok(entities)
    }

    fn global_name(&mut self, counter: &mut Counter) -> Result<Name> {
        let at = self.input.offset();
        if self.input.peek() != b'@' {
            return Err(self.input.expected("a name that starts with `@`"));
        }
        let name = counter.assign(Some(self.name(1)?), at)?;
        match self.globals.get(name) {
            Some(_) => Err(self.bad_name(at, '@', name, "is defined twice")),
            None => Ok(name),
        }
    }

    fn define_global(&mut self, name: Name, space: AddressSpace, kind: ConstantKind) -> Constant {
        let ty = self.pointer(space);
        let address = self.module.constants.intern(ty, kind);
        self.globals.set(name, address);
        address
    }

    fn variable_head(&mut self, counter: &mut Counter) -> Result<(Site, bool)> {
        let name = self.global_name(counter)?;
        self.input.expect(b'=')?;
        let mut variable = GlobalVariable::new(name.symbol(), Type::VOID, AddressSpace(0));
        let (linkage, visibility) = self.input.linkage_and_visibility();
        (variable.linkage, variable.visibility) =
            (linkage.unwrap_or(Linkage::External), visibility);
        variable.thread_local = self.input.eat_word("thread_local");
        self.input.skip_arguments()?;
        self.input.skip_unnamed_addr();
        if self.input.at_word("ifunc") {
            return Err(unsupported(self.input.offset(), "`ifunc`"));
        } else if self.input.eat_word("alias") {
            return Ok((self.alias_head(name, variable.linkage, visibility)?, true));
        }
        variable.space = self.address_space()?.unwrap_or_default();
        variable.externally_initialized = self.input.eat_word("externally_initialized");
        variable.is_constant = self.input.eat_word("constant");
        if !variable.is_constant && !self.input.eat_word("global") {
            return Err(self.input.expected("`global`, `constant` or `alias`"));
        }
        variable.value_type = self.value_type()?;
        let space = variable.space;
        let global = self.module.globals.push(variable);
        self.define_global(name, space, ConstantKind::Global(global));
        Ok((
            Site::Global(global),
            !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak)),
        ))
    }

    fn alias_head(&mut self, name: Name, linkage: Linkage, visibility: Visibility) -> Result<Site> {
        let value_type = self.ty()?;
        self.input.expect(b',')?;
        let at = self.input.offset();
        let ty = self.expression_type()?.map_or_else(|| self.value_type(), Ok)?;
        let TypeData::Pointer(space) = self.module.types[ty] else {
            return Err(self.bad_type(at, "an alias needs a pointer, not the type", ty));
        };
        let alias = self.module.aliases.next_key();
        // The alias is its own aliasee until its definition is read.
        let aliasee = self.define_global(name, space, ConstantKind::Alias(alias));
        let name = name.symbol();
        self.module.aliases.push(AliasData {
            name,
            value_type,
            space,
            linkage,
            visibility,
            aliasee,
        });
        Ok(Site::Alias(alias))
    }

    /// Returns the function's site and whether it has a body, or `None` for a declaration that is
    /// dropped.
    fn function_head(&mut self, counter: &mut Counter) -> Result<Option<(Site, bool)>> {
        let mut function = Function::default();
        let is_defined = self.input.eat_word("define");
        if !is_defined {
            self.input.expect_word("declare")?;
            while self.input.peek() == b'!' {
                self.input.skip_attachment()?;
            }
        }
        let (linkage, visibility) = self.input.linkage_and_visibility();
        (function.linkage, function.visibility) =
            (linkage.unwrap_or(Linkage::External), visibility);
        function.convention = self.input.convention()?;
        let mut sets = smallvec![AttributeSet::EMPTY, self.attributes(Owner::Result)?];
        let result = self.ty()?;
        let name = self.global_name(counter)?;
        function.name = name.symbol();
        if !is_defined && upgrade::is_dropped(&self.module.symbols[function.name]) {
            return Ok(None);
        }
        self.function_params(&mut function, result, &mut sets, is_defined)?;
        self.input.skip_unnamed_addr();
        function.space =
            self.address_space()?.unwrap_or(self.module.types.data_layout().program_space);
        sets[AttributeList::FUNCTION] = self.attributes(Owner::Function)?;
        function.attributes = self.module.attributes.list(&sets);
        self.function_properties(function.name)?;
        let (space, signature) = (function.space, function.signature);
        let func = self.module.functions.push(function);
        self.signatures[func] = Some(signature);
        self.define_global(name, space, ConstantKind::Function(func));
        Ok(Some((Site::Function(func), is_defined)))
    }

    fn function_params(
        &mut self,
        function: &mut Function,
        result: Type,
        sets: &mut SmallVec<[AttributeSet; 16]>,
        is_defined: bool,
    ) -> Result<()> {
        let at = self.input.offset();
        let (mut types, mut pointees) = (SmallVec::<[Type; 16]>::new(), Vec::new());
        let mut names = SmallVec::<[_; 16]>::new();
        self.input.expect(b'(')?;
        let variadic = self.parameters(|this| {
            let at = this.input.offset();
            let (ty, pointee) = this.hinted_type()?;
            types.push(ty);
            pointees.push(pointee);
            sets.push(this.attributes(Owner::Param)?);
            let name = if this.input.peek() == b'%' { Some(this.name(1)?) } else { None };
            names.push((name, at));
            Ok(())
        })?;
        if is_defined {
            self.params.extend_from_slice(&names);
        }
        function.signature = self.signature(at, result, &types, variadic)?;
        function.pointee_hints = upgrade::pointee_hints(pointees);
        Ok(())
    }

    /// Parses what follows `comdat`, which puts `member` into the comdat that it names, or else
    /// into that of the member's own name.
    fn join_comdat(&mut self, member: GlobalValue, mut name: Symbol) -> Result<()> {
        if self.comdats.is_none() {
            return self.input.skip_arguments();
        }
        if self.input.eat(b'(') {
            name = self.text_name(1)?;
            self.input.expect(b')')?;
        }
        self.comdats.get_or_insert_default().of_member.insert(member, name);
        Ok(())
    }

    /// Parses the comdat of the next function, which is called `name`, and skips the properties
    /// that matter only to a native back end, such as `section`.
    fn function_properties(&mut self, name: Symbol) -> Result<()> {
        loop {
            let (at, word) = (self.input.offset(), self.input.word());
            match word {
                b"section" | b"partition" | b"gc" => _ = self.input.after_keyword(word).string()?,
                b"comdat" => {
                    self.input.advance(word.len());
                    let func = self.module.functions.next_key();
                    self.join_comdat(GlobalValue::Function(func), name)?;
                }
                b"prefalign" => self.input.after_keyword(word).skip_arguments()?,
                b"align" => _ = self.input.after_keyword(word).alignment()?,
                b"prefix" => return Err(unsupported(at, "`prefix` data")),
                b"prologue" => return Err(unsupported(at, "`prologue` data")),
                // A personality matters only to unwinding, which never happens.
                b"personality" => {
                    self.input.advance(word.len());
                    self.value_type()?;
                    while !matches!(self.input.peek(), b'{' | b'!') && !self.input.at_entity() {
                        self.input.skip_item()?;
                    }
                }
                _ => return Ok(()),
            }
        }
    }
}

impl Cursor<'_> {
    fn after_keyword(&mut self, word: &[u8]) -> &mut Self {
        self.advance(word.len());
        self
    }
}

/// The second step, which reads definitions.
impl Parser<'_> {
    /// Reads what follows the head of an entity.
    pub(super) fn definition(&mut self, entity: &Entity) -> Result<()> {
        self.input.seek(entity.rest);
        match entity.site {
            Site::Global(global) => self.variable_definition(global, entity.is_defined)?,
            Site::Alias(alias) => self.alias_definition(alias)?,
            Site::Function(func) if entity.is_defined => {
                let mut rest = Function::default();
                self.body(entity, func, &mut rest)?;
                self.complete(func, rest);
            }
            Site::Function(func) => {
                let mut rest = Function::default();
                self.function_attachments(entity.start + "declare".len(), &mut rest)?;
                self.complete(func, rest);
                self.input.seek(entity.rest);
            }
            Site::Module | Site::Inst(..) => {}
        }
        if self.input.offset() != entity.end {
            return Err(self.input.expected("a top-level definition"));
        }
        self.finish_debug_nodes();
        Ok(())
    }

    /// Moves the body, notes, attachments and location of `rest` into the function `func`.
    #[inline]
    pub(super) fn complete(&mut self, func: Func, rest: Function) {
        let function = &mut self.module.functions[func];
        (function.attachments, function.location) = (rest.attachments, rest.location);
        (function.body, function.notes) = (rest.body, rest.notes);
    }

    fn variable_definition(&mut self, global: Global, is_defined: bool) -> Result<()> {
        if is_defined {
            let initializer = self.constant(self.module.globals[global].value_type)?;
            self.module.globals[global].initializer = Some(initializer);
        }
        while self.input.eat(b',') {
            if self.input.peek() == b'!' {
                match self.attachment()? {
                    Attachment::Kept(kind, node) => {
                        self.module.globals[global].attachments.set(kind, node)
                    }
                    Attachment::Location(it) if !it.scope.is_null() => {
                        self.module.globals[global].debug.push(it.scope)
                    }
                    _ => {}
                }
            } else if self.input.eat_word("align") {
                self.module.globals[global].align = Some(self.input.alignment()?);
            } else if self.input.eat_word("section") {
                self.module.globals[global].section = self.symbol_after(0)?;
            } else if self.input.eat_word("comdat") {
                self.join_comdat(GlobalValue::Variable(global), self.module.globals[global].name)?;
            } else {
                self.skip_variable_property()?;
            }
        }
        if matches!(self.input.peek(), b'#' | b'"') {
            let set = self.attributes(Owner::Function)?;
            let list = self.module.attributes.list(&[set]);
            self.module.globals[global].attributes = upgrade::only_strings(&mut self.module, list);
        }
        Ok(())
    }

    fn skip_variable_property(&mut self) -> Result<()> {
        let word = self.input.word();
        match word {
            b"partition" | b"code_model" => self.input.after_keyword(word).string().map(drop),
            _ if word.starts_with(b"sanitize_") || word.starts_with(b"no_sanitize_") => {
                self.input.skip_item()
            }
            _ => Err(self.input.expected("a property such as `align` or `section`")),
        }
    }

    fn alias_definition(&mut self, alias: Alias) -> Result<()> {
        let ty = self.pointer(self.module.aliases[alias].space);
        self.module.aliases[alias].aliasee = self.constant(ty)?;
        while self.input.eat(b',') {
            self.input.expect_word("partition")?;
            self.input.string()?;
        }
        Ok(())
    }
}
