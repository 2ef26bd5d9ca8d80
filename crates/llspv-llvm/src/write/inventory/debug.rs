//! Lists the nodes of debug information that a module uses.

use llspv_ir::debug::{Di, Kind, Node, Role};
use llspv_ir::{Body, Function, Location};

use super::{Inventory, Walk};
use crate::write::adapt::debug::intrinsic_name;

impl Inventory {
    /// Returns the number of a node among all metadata, unless it is null.
    pub fn debug_node(&self, node: Node) -> Option<u64> {
        let first = self.node_count() - self.debug.items.len() as u64;
        Some(match node.kind {
            _ if let Some(constant) = node.as_constant() => self.wrapped_number(constant),
            Kind::Null => return None,
            Kind::Text => self.strings.number(node.as_text()),
            Kind::Expression => first + self.debug.number(self.expressions[node.fields]),
            _ => first + self.debug.number(node.id),
        })
    }
}

impl Walk<'_> {
    pub(super) fn debug_info(&mut self) {
        let module = self.module;
        let places = module.globals.values().flat_map(|global| &global.debug);
        module.debug.units.iter().chain(places).for_each(|&node| self.debug_node(node));
        for function in module.functions.values() {
            function.body.iter().for_each(|body| self.debug_code(function, body));
        }
        self.inventory.debug_intrinsics = [Role::Address, Role::Value, Role::Label].map(|role| {
            let name = module.symbols.find(intrinsic_name(role).as_bytes())?;
            module.functions.iter().rfind(|it| it.1.name == name).map(|it| it.0)
        });
    }

    fn debug_code(&mut self, function: &Function, body: &Body) {
        let of_code =
            body.insts.keys().map(|inst| function.notes.locations[body.origin(inst).inst()]);
        let of_records = body.records.iter().map(|record| record.location);
        for Location { scope, inlined_at, .. } in
            [function.location].into_iter().chain(of_code).chain(of_records)
        {
            self.debug_node(scope);
            self.debug_node(inlined_at);
        }
        for record in &body.records {
            self.debug_node(record.variable);
            self.debug_node(record.expression);
            for constant in record.values.iter().filter_map(|value| value.constant()) {
                self.constant(constant);
                self.inventory.wrapped.insert(constant);
            }
        }
    }

    #[inline]
    fn debug_node(&mut self, root: Di) {
        if !root.is_null() && !self.entered_debug.contains(root) {
            self.new_debug_node(root);
        }
    }

    fn new_debug_node(&mut self, root: Di) {
        let module = self.module;
        let mut stack = vec![(module.debug.get(root), false)];
        while let Some((node, has_children_done)) = stack.pop() {
            match node.kind {
                _ if has_children_done => self.inventory.debug.insert(node.id),
                _ if !self.entered_debug.insert(node.id) => {}
                _ if let Some(constant) = node.as_constant() => {
                    self.constant(constant);
                    self.inventory.wrapped.insert(constant);
                }
                Kind::Null => {}
                Kind::Text => self.inventory.strings.insert(node.as_text()),
                Kind::Expression => {
                    let Inventory { expressions, debug, .. } = &mut self.inventory;
                    debug.insert(*expressions.entry(node.fields.into()).or_insert(node.id));
                }
                _ => {
                    stack.push((node, true));
                    stack.extend(node.children().rev().map(|child| (child, false)));
                }
            }
        }
    }
}
