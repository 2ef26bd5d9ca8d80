//! Writes debug information in the form that LLVM 15 has, which every later release upgrades. A record
//! is therefore a call of `llvm.dbg.value` or its kin.

use llspv_ir::debug::{Field, Kind, Node, Record, Role, expression};
use llspv_ir::{Body, EntityRef, Location, ValueKind};

use super::{Writer, encode};
use crate::bitcode::codes::{DEBUG_NODES, block, inst, metadata};

impl Writer<'_> {
    /// Returns the number of a node plus one, or 0 for null.
    fn reference(&self, node: Node) -> u64 {
        self.inventory.debug_node(node).map_or(0, |number| number + 1)
    }

    pub(super) fn debug_nodes(&mut self) {
        let (module, inventory) = (self.module, self.inventory);
        for node in inventory.debug.items.iter().map(|&id| module.debug.get(id)) {
            let code = self.debug_node(node);
            self.finish_record(code);
        }
        if !module.debug.units.is_empty() {
            self.stream.text_record(metadata::NAME, &[], crate::upgrade::UNITS);
            let units = module.debug.units.iter().map(|&unit| module.debug.get(unit));
            self.operands.extend(units.filter_map(|unit| inventory.debug_node(unit)));
            self.finish_record(metadata::NAMED);
        }
    }

    /// Gathers the operands of a node's record, and returns its code.
    fn debug_node(&mut self, node: Node) -> u32 {
        let Some(&(code, _, head)) = DEBUG_NODES.iter().find(|row| row.1 == node.kind) else {
            for item in node.items() {
                self.operands.push(self.reference(item));
            }
            return metadata::TUPLE;
        };
        self.operands.push(head | u64::from(node.is_distinct));
        if node.kind == Kind::Expression {
            self.operands.extend(node.fields);
        }
        for (slot, &field) in node.kind.slots().iter().zip(node.fields) {
            self.operands.push(if slot.class.is_node() {
                self.reference(node.at(field))
            } else {
                field
            });
        }
        match node.kind {
            Kind::Location => self.operands[3] -= 1,
            Kind::Namespace => {
                self.operands.pop();
                self.operands[0] |= node.number(Field::IsInline) << 1;
            }
            Kind::Enumerator => {
                let (name, value) = (self.operands[1], node.number(Field::Value).cast_signed());
                self.operands[0] |= node.number(Field::IsUnsigned) << 1;
                self.operands[1..].copy_from_slice(&[64, name, encode::signed(value)]);
            }
            Kind::File if node.get(Field::Source).is_null() => _ = self.operands.pop(),
            _ => {}
        }
        code
    }

    /// Writes the block of metadata that stands for the local values in a body's records. Returns the
    /// number of each record's first argument.
    pub(super) fn described_values(&mut self, body: &Body) -> Vec<u64> {
        let (module, inventory) = (self.module, self.inventory);
        let (mut next, mut numbers) = (inventory.node_count(), Vec::new());
        self.stream.enter(block::METADATA);
        for value in body.records.iter().flat_map(|record| &record.values) {
            numbers.push(match value.kind() {
                ValueKind::Constant(constant) => inventory.wrapped_number(constant),
                ValueKind::Inst(inst) => {
                    let operands = [self.ty(body[inst].ty), self.locals[inst.index()].into()];
                    self.stream.record(metadata::VALUE, &operands);
                    next += 1;
                    next - 1
                }
            });
        }
        let mut rest = &numbers[..];
        let argument = |record: &Record| {
            let own = rest.split_off(..record.values.len()).unwrap_or_default();
            if !expression::has_arguments(module.debug.get(record.expression).fields) {
                return own.first().copied().unwrap_or(0);
            }
            self.stream.record(metadata::ARGUMENTS, own);
            next += 1;
            next - 1
        };
        let arguments = body.records.iter().map(argument).collect();
        self.stream.exit();
        arguments
    }

    /// Writes the call for a record, whose next value number is `here`.
    pub(super) fn debug_call(&mut self, record: &Record, argument: u64, here: u32) {
        const HAS_SIGNATURE: u64 = 1 << 15;
        let (module, inventory) = (self.module, self.inventory);
        let callee =
            inventory.debug_intrinsics[record.role as usize].expect("it has been declared");
        let signature = self.ty(module.functions[callee].signature);
        self.operands.extend([
            0,
            HAS_SIGNATURE,
            signature,
            (here - inventory.function(callee)).into(),
        ]);
        let nodes = [record.variable, record.expression]
            .map(|it| inventory.debug_node(module.debug.get(it)));
        let args = [(record.role != Role::Label).then_some(argument)].into_iter().chain(nodes);
        self.operands.extend(args.flatten().map(|id| u64::from(here.wrapping_sub(id as u32))));
        self.finish_record(inst::CALL);
        self.location(record.location);
    }

    /// Gives the last instruction its location, if that has a scope.
    pub(super) fn location(&mut self, location: Location) {
        let Location { line, scope, inlined_at, .. } = location;
        if scope.is_null() {
            return;
        }
        let [scope, caller] =
            [scope, inlined_at].map(|it| self.reference(self.module.debug.get(it)));
        let operands = [line.into(), location.column_in_llvm().into(), scope, caller];
        match self.last_location.replace(operands) {
            Some(last) if last == operands => self.stream.record(inst::LOCATION_AGAIN, &[]),
            _ => self.stream.record(inst::LOCATION, &operands),
        }
    }
}
