//! Prints the top level of a module: its header, variables, aliases, functions and named metadata.

use std::fmt::{self, Write};

use super::Printer;
use super::code::Code;
use super::names::{Quoted, is_identifier_byte};
use crate::{
    Alias, AttributeData, CallingConvention, Func, Function, Global, Linkage, Location, Md, MdKind,
    Symbol, TypeData, Visibility,
};

impl Printer<'_> {
    pub(super) fn module(&mut self) -> fmt::Result {
        let module = self.module;
        self.header()?;
        let header_end = self.text.len();
        self.write_if(!module.globals.is_empty() || !module.aliases.is_empty(), "\n")?;
        module.globals.keys().try_for_each(|global| self.global(global))?;
        module.aliases.keys().try_for_each(|alias| self.alias(alias))?;
        module.functions.keys().try_for_each(|func| self.function(func))?;
        self.units()?;
        self.write_if(!module.metadata.named.is_empty(), "\n")?;
        for (name, nodes) in &module.metadata.named {
            self.named_metadata(*name, nodes)?;
        }
        self.node_definitions()?;
        // Which structs are used is known only at the end, but LLVM wants them ahead of their uses.
        let structs_start = self.text.len();
        self.struct_definitions()?;
        let structs = self.text.split_off(structs_start);
        self.text.insert_str(header_end, &structs);
        Ok(())
    }

    fn header(&mut self) -> fmt::Result {
        let module = self.module;
        let lines = [
            ("source_filename", &module.symbols[module.source_filename]),
            ("target datalayout", module.types.data_layout().text().as_bytes()),
            ("target triple", &module.symbols[module.triple]),
        ];
        let mut given = lines.into_iter().filter(|(_, value)| !value.is_empty());
        given.try_for_each(|(key, value)| writeln!(self, "{key} = {}", Quoted(value)))
    }

    fn global(&mut self, entity: Global) -> fmt::Result {
        let global = &self.module.globals[entity];
        self.global_name(|names| &names.globals[entity])?;
        self.write_str(" =")?;
        let imported = global.initializer.is_none() && global.linkage == Linkage::External;
        self.write_if(imported, " external")?;
        self.linkage(global.linkage, global.visibility)?;
        self.write_if(global.thread_local, " thread_local")?;
        self.address_space(global.space)?;
        self.write_if(global.externally_initialized, " externally_initialized")?;
        self.write_str(if global.is_constant { " constant " } else { " global " })?;
        self.ty(global.value_type)?;
        if let Some(initializer) = global.initializer {
            self.write_char(' ')?;
            self.constant(initializer)?;
        }
        if global.section != Symbol::EMPTY {
            write!(self, ", section {}", Quoted(&self.module.symbols[global.section]))?;
        }
        if let Some(align) = global.align {
            write!(self, ", align {}", align.bytes())?;
        }
        global.debug.iter().try_for_each(|&place| self.debug_attachment(",", place))?;
        self.attachments(",", global.attachments.iter())?;
        self.attributes(self.module.attributes.of_function(global.attributes))?;
        self.write_char('\n')
    }

    fn alias(&mut self, entity: Alias) -> fmt::Result {
        let alias = &self.module.aliases[entity];
        self.global_name(|names| &names.aliases[entity])?;
        self.write_str(" =")?;
        self.linkage(alias.linkage, alias.visibility)?;
        self.write_str(" alias ")?;
        self.ty(alias.value_type)?;
        self.write_str(", ")?;
        self.typed_constant(alias.aliasee)?;
        self.write_char('\n')
    }

    fn linkage(&mut self, linkage: Linkage, visibility: Visibility) -> fmt::Result {
        if linkage != Linkage::External {
            write!(self, " {}", linkage.keyword())?;
        }
        if visibility != Visibility::Default {
            write!(self, " {}", visibility.keyword())?;
        }
        Ok(())
    }

    fn function(&mut self, func: Func) -> fmt::Result {
        let function = &self.module.functions[func];
        let Some(code) = Code::new(self.module, function) else {
            self.write_str("\ndeclare")?;
            self.attachments("", function.attachments.iter())?;
            self.prototype(func, None)?;
            return self.end_line(function.location);
        };
        self.write_str("\ndefine")?;
        self.prototype(func, Some(&code))?;
        self.debug_attachment("", function.location.scope)?;
        self.attachments("", function.attachments.iter())?;
        self.write_str(" {")?;
        self.end_line(function.location)?;
        self.blocks(&code)?;
        self.write_str("}\n")
    }

    fn prototype(&mut self, func: Func, code: Option<&Code>) -> fmt::Result {
        let module = self.module;
        let function @ &Function { signature, attributes, .. } = &module.functions[func];
        let (result, params, variadic) = match module.types[signature] {
            TypeData::Function { result, ref params, variadic } => (result, &**params, variadic),
            _ => (signature, &[][..], false),
        };
        self.linkage(function.linkage, function.visibility)?;
        self.convention(function.convention)?;
        self.attributes(module.attributes.of_result(attributes))?;
        self.write_char(' ')?;
        self.ty(result)?;
        self.write_char(' ')?;
        self.global_name(|names| &names.functions[func])?;
        self.write_char('(')?;
        self.list(params.iter().enumerate(), |this, (index, &param)| {
            this.ty(param)?;
            this.attributes(module.attributes.of_param(attributes, index))?;
            code.map_or(Ok(()), |code| write!(this, " %{}", code.param_name(index)))
        })?;
        self.end_params(params.len(), variadic)?;
        self.program_space(function.space)?;
        let own = module.attributes.of_function(attributes);
        if self.dialect.has_denormal_fpenv {
            self.attributes_with_fpenv(own)
        } else {
            self.function_attributes(own)
        }
    }

    /// Prints a function's attributes as LLVM 23 spells them, whose parser ignores the older form:
    ///
    /// ```text
    /// "denormal-fp-math-f32"="preserve-sign,ieee"   =>   denormal_fpenv(float: preservesign|ieee)
    /// ```
    fn attributes_with_fpenv(&mut self, set: &AttributeData) -> fmt::Result {
        let (symbols, mut rest, mut modes) = (&self.module.symbols, set.clone(), Vec::new());
        rest.strings.retain(|&(key, value)| {
            let label = match &symbols[key] {
                b"denormal-fp-math" => "",
                b"denormal-fp-math-f32" => "float: ",
                _ => return true,
            };
            let mode = symbols.display(value).to_string().replace('-', "").replace(',', "|");
            modes.push(format!("{label}{mode}"));
            false
        });
        if !modes.is_empty() {
            write!(self, " denormal_fpenv({})", modes.join(", "))?;
        }
        self.function_attributes(&rest)
    }

    pub(super) fn convention(&mut self, convention: CallingConvention) -> fmt::Result {
        match convention {
            CallingConvention::C => Ok(()),
            CallingConvention::SPIR_FUNC => self.write_str(" spir_func"),
            CallingConvention::SPIR_KERNEL => self.write_str(" spir_kernel"),
            CallingConvention(number) => write!(self, " cc {number}"),
        }
    }

    pub(super) fn attachments(
        &mut self,
        separator: &str,
        mut attachments: impl Iterator<Item = (MdKind, Md)>,
    ) -> fmt::Result {
        attachments.try_for_each(|(kind, node)| {
            write!(self, "{separator} !{} ", kind.keyword())?;
            self.metadata(node)
        })
    }

    /// Ends a line, with its source location as a comment if that is known and has no scope.
    pub(super) fn end_line(&mut self, location: Location) -> fmt::Result {
        let Location { file, line, column, scope, .. } = location;
        if line != 0 && scope.is_null() {
            write!(self, " ; {}:{line}:{column}", self.module.symbols.display(file))?;
        }
        self.write_char('\n')
    }

    fn named_metadata(&mut self, name: Symbol, nodes: &[Md]) -> fmt::Result {
        self.write_char('!')?;
        for (index, &byte) in self.module.symbols[name].iter().enumerate() {
            if is_identifier_byte(index, byte) {
                self.write_char(byte.into())?;
            } else {
                write!(self, "\\{byte:02X}")?;
            }
        }
        self.write_str(" = !{")?;
        self.list(nodes.iter().copied(), Self::node_number)?;
        self.write_str("}\n")
    }
}
