//! Generates global variables, their initialisers and aliases, and the constant tables that the
//! pointer values of a kernel lead into.

use super::function::Value;
use super::types::{CONSTANT, GENERIC, GLOBAL, PRIVATE, SHADER_PRIVATE, Type, list};
use super::{Generator, TABLE_BYTES};

impl Generator {
    /// Defines the tables that pointers lead into: the start of the buffer, and two globals.
    pub(super) fn pointer_tables(&mut self) {
        let bytes: Vec<_> = (0..TABLE_BYTES as u8).map(|index| 100 + index).collect();
        self.add_part(&bytes, 1, "an input");
        for space in [GLOBAL, CONSTANT] {
            // Not an array of bytes, so that an offset in bytes differs from an index.
            let element = self.native_integer_type();
            let count = TABLE_BYTES / element.store_size();
            let words = (0..count)
                .map(|_| format!("{element} {}", self.rng.u64(..) >> (64 - element.bits())));
            let (words, name) = (list(words), self.table(space).text);
            self.define(&format!(
                "{name} = internal addrspace({space}) constant [{count} x {element}] [{words}]"
            ));
        }
    }

    pub(super) fn table(&self, space: u32) -> Value {
        Value::new(&Type::Pointer(space), format!("@{}.table{space}", self.program.kernel))
    }

    /// Returns a constant expression, or an alias, that points into one of the tables.
    pub(super) fn constant_pointer(&mut self, space: u32) -> Value {
        if space == GENERIC {
            let (global, ty) = (self.constant_pointer(GLOBAL), Type::Pointer(GENERIC));
            return Value::new(&ty, format!("addrspacecast ({global} to {ty})"));
        }
        let (table, offset) = (self.table(space), self.rng.usize(..TABLE_BYTES));
        let address =
            Value::new(&table.ty, format!("getelementptr inbounds (i8, {table}, i64 {offset})"));
        if self.one_in(8) { self.alias("i8", &address) } else { address }
    }

    /// Defines an alias of `target`, and returns it.
    pub(super) fn alias(&mut self, pointee: impl std::fmt::Display, target: &Value) -> Value {
        let name = self.symbol("alias");
        // LLVM's syntax for an alias leaves out the type before a constant expression.
        let spelled =
            if target.text.starts_with('@') { target.to_string() } else { target.text.clone() };
        self.define(&format!("{name} = internal alias {pointee}, {spelled}"));
        Value::new(&target.ty, name)
    }

    /// Defines a `global` or `constant` that holds `initializer`, which starts with its type.
    pub(super) fn variable(
        &mut self,
        space: u32,
        kind: &str,
        initializer: &str,
        align: usize,
    ) -> Value {
        let name = self.symbol("variable");
        self.define(&format!(
            "{name} = internal addrspace({space}) {kind} {initializer}, align {align}"
        ));
        Value::new(&Type::Pointer(space), name)
    }

    /// Defines a global variable with a random initialiser, and accesses its members.
    pub(super) fn initialized_global(&mut self) {
        let ty = if self.one_in(4) { self.any_type() } else { self.aggregate_type() };
        let initializer = self.constant(&ty).to_string();
        let choices = [
            (CONSTANT, "constant"),
            (GLOBAL, "constant"),
            (GLOBAL, "global"),
            (GLOBAL, "global"),
            (PRIVATE, "constant"),
            (PRIVATE, "global"),
        ];
        let (space, kind) = self.choose(&choices);
        let space = if self.is_shader() && space != PRIVATE { SHADER_PRIVATE } else { space };
        let mut variable = self.variable(space, kind, &initializer, ty.align());
        if space == GLOBAL && self.one_in(4) {
            self.program.used.push(format!("ptr addrspacecast ({variable} to ptr)"));
        }
        if self.one_in(4) {
            variable = self.alias(&ty, &variable);
        }
        self.visit_members(&variable, &ty, kind == "global");
    }
}
