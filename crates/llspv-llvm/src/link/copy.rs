//! Copies the symbols, types, attributes, constants and metadata of a unit into the linked module,
//! each when it is first asked for. What only a library's unused definitions have is never copied.

use llspv_ir::debug::{Di, remapped};
use llspv_ir::{
    AttributeList, CallSite, CallSiteData, CastOp, Constant, ConstantData, FastMath, Fault, Flags,
    Md, MdNode, Module, Op, Remap, Result, SecondaryMap, Symbol, Type, TypeData, print,
};
use rustc_hash::FxHashMap;

use super::adapt::StructNames;
use crate::opened::GlobalValue;

/// What has been copied from one unit.
#[derive(Default)]
pub(super) struct Copies {
    /// The address in the linked module that a reference to each value of the unit means.
    pub addresses: FxHashMap<GlobalValue, Constant>,
    symbols: SecondaryMap<Symbol, Option<Symbol>>,
    types: SecondaryMap<Type, Option<Type>>,
    lists: SecondaryMap<AttributeList, Option<AttributeList>>,
    call_sites: SecondaryMap<CallSite, Option<CallSite>>,
    constants: SecondaryMap<Constant, Option<Constant>>,
    nodes: SecondaryMap<Md, Option<Md>>,
    debug_nodes: SecondaryMap<Di, Di>,
}

/// Copies from one unit. Its work is complete only after [`Copier::finish`].
pub(super) struct Copier<'c> {
    pub from: &'c Module,
    pub to: &'c mut Module,
    copies: &'c mut Copies,
    struct_names: &'c StructNames,
    /// The nodes that have a copy whose content is yet to be filled in, with that copy.
    unfilled: Vec<(Md, Md)>,
    unfilled_debug: Vec<(Di, Di)>,
    fault: Option<Fault>,
}

impl<'c> Copier<'c> {
    pub fn new(
        from: &'c Module,
        to: &'c mut Module,
        copies: &'c mut Copies,
        struct_names: &'c StructNames,
    ) -> Self {
        Self {
            from,
            to,
            copies,
            struct_names,
            unfilled: Vec::new(),
            unfilled_debug: Vec::new(),
            fault: None,
        }
    }

    /// Fills in the nodes, and returns the first fault in anything that was copied.
    pub fn finish(mut self) -> Result<()> {
        while let Some((node, copy)) = self.unfilled.pop() {
            self.to.metadata[copy] = self.node_data(self.from.metadata[node].clone());
        }
        let from = self.from;
        while let Some((node, copy)) = self.unfilled_debug.pop() {
            let node = from.debug.get(node);
            let contents = remapped(node, &mut self);
            self.to.debug.fill_copy(copy, node, contents);
        }
        self.fault.map_or(Ok(()), Err)
    }

    pub fn attribute_list(&mut self, list: AttributeList) -> AttributeList {
        if let Some(copy) = self.copies.lists[list] {
            return copy;
        }
        let attributes = &self.from.attributes;
        let sets = Vec::from_iter(attributes[list].iter().map(|&set| {
            let data = self.attribute_data(attributes[set].clone());
            self.to.attributes.set(data)
        }));
        *self.copies.lists[list].insert(self.to.attributes.list(&sets))
    }

    /// Whether the unit has a data layout of its own, which the linked module does not have.
    pub fn changes_layout(&self) -> bool {
        let text = self.from.types.data_layout().text();
        !text.is_empty() && text != self.to.types.data_layout().text()
    }

    fn check(&mut self, result: Result<()>) {
        self.fault = self.fault.take().or(result.err());
    }

    /// Copies a type. The limit on the nesting of types bounds the recursion.
    fn copy_type(&mut self, ty: Type) -> Type {
        let mut data = self.type_data(self.from.types[ty].clone());
        if let TypeData::Struct { name, .. } = &mut data
            && let Some(common) = self.struct_names.replacement(&self.to.symbols[*name])
        {
            *name = self.to.symbols.intern(common);
        }
        let copy = self.to.types.intern(data);
        self.check(self.to.types.check_limits(copy).and_then(|()| self.check_layout(ty, copy)));
        *self.copies.types[ty].insert(copy)
    }

    /// Refuses a type that would lie differently in memory. The unit's code has the old sizes and
    /// offsets built in, as numbers.
    fn check_layout(&self, ty: Type, copy: Type) -> Result<()> {
        let (old, new) = (&self.from.types, &self.to.types);
        let (old_size, new_size) = (old.size(ty), new.size(copy));
        let change = if !self.changes_layout() {
            return Ok(());
        } else if old_size != new_size {
            format!("have {new_size} bytes and not {old_size}")
        } else if old.field_offsets(ty) != new.field_offsets(copy) {
            "have its fields at other offsets".to_owned()
        } else {
            return Ok(());
        };
        let ty = print::ty(self.from, ty);
        Err(Fault::unsupported(format!(
            "in the linked module's data layout, `{ty}` would {change}"
        ))
        .note(format!("this module's layout is `{}`", old.data_layout().text()))
        .note(format!("the linked module's is `{}`", new.data_layout().text())))
    }

    /// Copies a constant after its parts. It has its own stack, as a chain of expressions may be of
    /// any length.
    fn copy_constant(&mut self, root: Constant) -> Constant {
        let mut stack = vec![root];
        loop {
            let (constant, height) = (stack[stack.len() - 1], stack.len());
            let copies = &self.copies.constants;
            if copies[constant].is_none() {
                let wait_for = |part| stack.extend(copies[part].is_none().then_some(part));
                self.from.constants.for_each_part(constant, wait_for);
                if stack.len() > height {
                    continue;
                }
            }
            let copy = copies[constant].unwrap_or_else(|| self.copy_from_parts(constant));
            stack.pop();
            if stack.is_empty() {
                return copy;
            }
        }
    }

    fn copy_from_parts(&mut self, constant: Constant) -> Constant {
        let ConstantData { ty, kind } = &self.from.constants[constant];
        let ty = self.ty(*ty);
        let copy = match GlobalValue::addressed_by(kind).map(|it| self.copies.addresses.get(&it)) {
            Some(Some(&address)) => cast_pointer(self.to, address, ty),
            // Only metadata that the upgrade has attached can name what was not found to be needed.
            Some(None) => self.to.constants.poison(ty),
            None => {
                let kind = self.constant_kind(kind.clone());
                self.to.constants.intern(ty, kind)
            }
        };
        self.check(self.to.constants.check_limits(copy));
        *self.copies.constants[constant].insert(copy)
    }
}

/// Returns a constant pointer as one of the type `ty`, which may be in another address space.
pub(super) fn cast_pointer(module: &mut Module, pointer: Constant, ty: Type) -> Constant {
    if module.constants[pointer].ty == ty {
        return pointer;
    }
    let (op, flags, math) = (CastOp::AddrSpaceCast, Flags::empty(), FastMath::empty());
    module.constants.expr(ty, Op::Cast { op, flags, math, value: pointer.into() }, [])
}

impl Remap for Copier<'_> {
    #[inline]
    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        let copy = &mut self.copies.symbols[symbol];
        *copy.get_or_insert_with(|| self.to.symbols.intern(&self.from.symbols[symbol]))
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> Type {
        self.copies.types[ty].unwrap_or_else(|| self.copy_type(ty))
    }

    #[inline]
    fn constant(&mut self, constant: Constant) -> Constant {
        self.copies.constants[constant].unwrap_or_else(|| self.copy_constant(constant))
    }

    fn call_site(&mut self, site: CallSite) -> CallSite {
        if let Some(copy) = self.copies.call_sites[site] {
            return copy;
        }
        let old = self.from.attributes[site];
        let (signature, attributes) = (self.ty(old.signature), self.attribute_list(old.attributes));
        let copy = self.to.attributes.call_site(CallSiteData { signature, attributes, ..old });
        *self.copies.call_sites[site].insert(copy)
    }

    fn node(&mut self, node: Md) -> Md {
        *self.copies.nodes[node].get_or_insert_with(|| {
            let copy = self.to.metadata.nodes.push(MdNode::Skipped);
            self.unfilled.push((node, copy));
            copy
        })
    }

    fn debug_node(&mut self, node: Di) -> Di {
        let copy = &mut self.copies.debug_nodes[node];
        if copy.is_null() && !node.is_null() {
            *copy = self.to.debug.reserve();
            self.unfilled_debug.push((node, *copy));
        }
        *copy
    }
}
