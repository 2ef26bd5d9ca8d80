//! Merges what a helper has added to its copy of a module back into the module.
//!
//! A helper interns symbols, types and constants in its own copy of the tables, so the same entity
//! reference may mean different things to two threads. If both start with ten types, `Type(10)` may
//! be `<2 x i8>` in one copy and `[3 x i8]` in the other. A [`Renumbering`] interns the new entries
//! of one copy in the module, and maps the copy's references to the module's.

use cranelift_entity::EntityRef;

use crate::debug::Di;
use crate::threads::share;
use crate::{
    AttributeList, AttributeSet, Attributes, CallSite, Constant, ConstantData, Function, Md,
    MdNode, Module, Remap, Symbol, Type, TypeData,
};

/// The lengths of a module's tables of symbols, types and constants at some moment.
#[derive(Clone, Copy)]
pub struct Mark {
    symbols: usize,
    types: usize,
    constants: usize,
}

/// The entries that those tables have gained since a [`Mark`].
#[derive(Default)]
pub struct Additions {
    symbols: Vec<Box<[u8]>>,
    types: Vec<TypeData>,
    constants: Vec<ConstantData>,
}

impl Mark {
    pub fn of(module: &Module) -> Self {
        Self {
            symbols: module.symbols.keys().len(),
            types: module.types.keys().len(),
            constants: module.constants.keys().len(),
        }
    }

    /// Returns the entries that were added since the mark, and moves the mark past them.
    pub fn advance(&mut self, module: &Module) -> Additions {
        let (old, new) = (std::mem::replace(self, Self::of(module)), *self);
        let symbol = |at| module.symbols[Symbol::new(at)].into();
        let constant = |at| module.constants[Constant::new(at)].clone();
        Additions {
            symbols: (old.symbols..new.symbols).map(symbol).collect(),
            types: (old.types..new.types).map(|at| module.types[Type::new(at)].clone()).collect(),
            constants: (old.constants..new.constants).map(constant).collect(),
        }
    }
}

/// The map for one kind of entity reference. The first `shared` existed before the copy was made,
/// and map to themselves.
#[derive(Clone)]
struct Map<E> {
    shared: usize,
    later: Vec<E>,
}

impl<E: EntityRef> Map<E> {
    fn new(shared: usize) -> Self {
        Self { shared, later: Vec::new() }
    }

    #[inline]
    fn of(&self, entity: E) -> E {
        self.later.get(entity.index().wrapping_sub(self.shared)).copied().unwrap_or(entity)
    }
}

/// Maps the entity references of a copy to those of the module. The copy must not add globals,
/// functions or debug information.
#[derive(Clone)]
pub struct Renumbering {
    symbols: Map<Symbol>,
    types: Map<Type>,
    constants: Map<Constant>,
    sets: Map<AttributeSet>,
    lists: Map<AttributeList>,
    call_sites: Map<CallSite>,
    nodes: Map<Md>,
}

impl Renumbering {
    /// Starts the renumbering for a copy that is made of `module` in its present state.
    pub fn of_copy(module: &Module) -> Self {
        let Mark { symbols, types, constants } = Mark::of(module);
        Self {
            symbols: Map::new(symbols),
            types: Map::new(types),
            constants: Map::new(constants),
            sets: Map::new(module.attributes.set_keys().len()),
            lists: Map::new(module.attributes.list_keys().len()),
            call_sites: Map::new(module.attributes.call_sites().len()),
            nodes: Map::new(module.metadata.nodes.len()),
        }
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> Type {
        self.types.of(ty)
    }

    #[inline]
    pub fn constant(&self, constant: Constant) -> Constant {
        self.constants.of(constant)
    }

    pub fn node(&self, node: Md) -> Md {
        self.nodes.of(node)
    }

    /// Interns one batch of a copy's additions. Batches must come in order, and the copy must not
    /// add metadata, attributes or call sites.
    pub fn intern(&mut self, additions: Additions, module: &mut Module) {
        self.symbols.later.extend(additions.symbols.iter().map(|text| module.symbols.intern(text)));
        additions.types.into_iter().for_each(|data| self.add_type(data, module));
        additions.constants.into_iter().for_each(|data| self.add_constant(data, module));
    }

    /// Interns everything that is new in `copy`. For each of the copy's metadata nodes, `made`
    /// gives the node that the module already has for it, if any; the others are added.
    pub fn intern_all(&mut self, copy: &Module, made: &[Option<Md>], module: &mut Module) {
        let symbols = copy.symbols.keys().skip(self.symbols.shared);
        self.symbols.later.extend(symbols.map(|it| module.symbols.intern(&copy.symbols[it])));
        for ty in copy.types.keys().skip(self.types.shared) {
            self.add_type(copy.types[ty].clone(), module);
        }
        self.add_attributes(&copy.attributes, &mut module.attributes);
        // Nodes and constants refer to each other, so nodes are numbered before either is filled
        // in.
        let shared = self.nodes.shared;
        let nodes = || copy.metadata.nodes.iter().zip(made).skip(shared);
        let mut number = || module.metadata.nodes.push(MdNode::Skipped);
        self.nodes.later = nodes().map(|(_, made)| made.unwrap_or_else(&mut number)).collect();
        for constant in copy.constants.keys().skip(self.constants.shared) {
            self.add_constant(copy.constants[constant].clone(), module);
        }
        for ((node, data), _) in nodes().filter(|(_, made)| made.is_none()) {
            module.metadata[self.node(node)] = (&*self).node_data(data.clone());
        }
    }

    fn add_type(&mut self, data: TypeData, module: &mut Module) {
        let data = (&*self).type_data(data);
        self.types.later.push(module.types.intern(data));
    }

    fn add_attributes(&mut self, copy: &Attributes, attributes: &mut Attributes) {
        for set in copy.set_keys().skip(self.sets.shared) {
            let data = (&*self).attribute_data(copy[set].clone());
            self.sets.later.push(attributes.set(data));
        }
        for list in copy.list_keys().skip(self.lists.shared) {
            let sets = Vec::from_iter(copy[list].iter().map(|&set| self.sets.of(set)));
            self.lists.later.push(attributes.list(&sets));
        }
        for site in copy.call_sites().skip(self.call_sites.shared) {
            let mut data = copy[site];
            data.signature = self.ty(data.signature);
            data.attributes = self.lists.of(data.attributes);
            self.call_sites.later.push(attributes.call_site(data));
        }
    }

    fn add_constant(&mut self, ConstantData { ty, kind }: ConstantData, module: &mut Module) {
        let kind = (&*self).constant_kind(kind);
        self.constants.later.push(module.constants.intern(self.types.of(ty), kind));
    }

    /// Renumbers the body, notes, location and attachments of each function, using up to `threads`
    /// threads.
    pub fn functions<'a>(threads: usize, all: impl Iterator<Item = (&'a Self, &'a mut Function)>) {
        let all = Vec::from_iter(all).into_iter();
        share(threads, all, |some| some.for_each(|(mut new, function)| new.definition(function)));
    }
}

impl Remap for &Renumbering {
    #[inline]
    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        self.symbols.of(symbol)
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> Type {
        self.types.of(ty)
    }

    #[inline]
    fn constant(&mut self, constant: Constant) -> Constant {
        self.constants.of(constant)
    }

    #[inline]
    fn call_site(&mut self, site: CallSite) -> CallSite {
        self.call_sites.of(site)
    }

    fn node(&mut self, node: Md) -> Md {
        self.nodes.of(node)
    }

    fn debug_node(&mut self, node: Di) -> Di {
        node
    }
}
