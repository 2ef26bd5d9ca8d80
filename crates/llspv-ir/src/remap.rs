//! Lists where the parts of a module hold entity references, for code that moves them from one
//! module's tables to another's.

use crate::debug::Di;
use crate::{
    AttributeData, CallSite, Constant, ConstantKind, Function, Location, Md, MdNode, Op, Symbol,
    Type, TypeData, Value,
};

/// A map from the entity references of one module to those of another.
///
/// The provided methods apply it to each reference that a piece of IR holds directly. They leave
/// alone the references to variables, aliases and functions, which occur only as addresses.
pub trait Remap {
    fn symbol(&mut self, symbol: Symbol) -> Symbol;
    fn ty(&mut self, ty: Type) -> Type;
    fn constant(&mut self, constant: Constant) -> Constant;
    fn call_site(&mut self, site: CallSite) -> CallSite;
    fn node(&mut self, node: Md) -> Md;
    fn debug_node(&mut self, node: Di) -> Di;

    #[inline]
    fn location(&mut self, location: &mut Location) {
        location.file = self.symbol(location.file);
        if !location.scope.is_null() {
            location.scope = self.debug_node(location.scope);
            location.inlined_at = self.debug_node(location.inlined_at);
        }
    }

    fn type_data(&mut self, mut data: TypeData) -> TypeData {
        data.parts_mut().for_each(|part| *part = self.ty(*part));
        match &mut data {
            TypeData::Struct { name, .. } | TypeData::Opaque(name) | TypeData::Foreign(name) => {
                *name = self.symbol(*name);
            }
            TypeData::Target(target) => {
                target.name = self.symbol(target.name);
                target.types.iter_mut().for_each(|part| *part = self.ty(*part));
            }
            _ => {}
        }
        data
    }

    fn attribute_data(&mut self, mut data: AttributeData) -> AttributeData {
        data.pointee = data.pointee.map(|(role, ty)| (role, self.ty(ty)));
        for (key, value) in &mut data.strings {
            (*key, *value) = (self.symbol(*key), self.symbol(*value));
        }
        data
    }

    fn constant_kind(&mut self, mut kind: ConstantKind) -> ConstantKind {
        match &mut kind {
            ConstantKind::Aggregate(members) => {
                members.iter_mut().for_each(|member| *member = self.constant(*member));
            }
            ConstantKind::Expr(expr) => {
                expr.op.map_operands(&mut expr.pool, &mut [], |operand| self.value(operand));
                self.operation(&mut expr.op);
            }
            ConstantKind::Metadata(node) => *node = self.node(*node),
            ConstantKind::InlineAsm(asm) => {
                asm.text = self.symbol(asm.text);
                asm.constraints = self.symbol(asm.constraints);
            }
            _ => {}
        }
        kind
    }

    fn node_data(&mut self, mut node: MdNode) -> MdNode {
        match &mut node {
            MdNode::String(text) => *text = self.symbol(*text),
            MdNode::Constant(constant) => *constant = self.constant(*constant),
            MdNode::Tuple { items, .. } => {
                items.iter_mut().flatten().for_each(|item| *item = self.node(*item));
            }
            MdNode::Skipped => {}
        }
        node
    }

    #[inline]
    fn value(&mut self, value: Value) -> Value {
        value.constant().map_or(value, |constant| self.constant(constant).into())
    }

    /// Maps the entity references in an operation that are not operands.
    #[inline]
    fn operation(&mut self, op: &mut Op) {
        match op {
            Op::Call { site, .. } => *site = self.call_site(*site),
            Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty, .. } => *ty = self.ty(*ty),
            Op::Bundle { tag, .. } => *tag = self.symbol(*tag),
            _ => {}
        }
    }

    /// Maps what follows the prototype of a function: its body, notes, location and attachments.
    fn definition(&mut self, function: &mut Function) {
        let Function { body, notes, location, attachments, .. } = function;
        if let Some(body) = body {
            for instruction in body.insts.values_mut() {
                instruction.ty = self.ty(instruction.ty);
                instruction.op.map_operands(&mut body.values, &mut body.edges, |it| self.value(it));
                self.operation(&mut instruction.op);
            }
            for block in body.blocks() {
                body.set_block_name(block, self.symbol(body.block_name(block)));
            }
            for record in &mut body.records {
                record.map_values(|value| Some(self.value(value)));
                record.variable = self.debug_node(record.variable);
                record.expression = self.debug_node(record.expression);
                self.location(&mut record.location);
            }
        }
        notes.locations.values_mut().chain([location]).for_each(|it| self.location(it));
        notes.names.values_mut().for_each(|it| *it = self.symbol(*it));
        let nodes = notes.attachments.iter_mut().map(|entry| &mut entry.2);
        nodes.chain(attachments.nodes_mut()).for_each(|node| *node = self.node(*node));
    }
}
