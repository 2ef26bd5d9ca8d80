//! Replaces types, constant expressions and functions throughout a module.
//!
//! The old entries stay in the tables, unused.

use llspv_ir::debug::Di;
use llspv_ir::{
    AttributeList, AttributeSet, Body, CallSite, CallSiteData, Constant, ConstantData,
    ConstantKind, Expr, Func, Instruction, Md, MdNode, Module, Op, PrimaryMap, Remap, SecondaryMap,
    Symbol, Type,
};

/// What to replace. Each function is shown things whose parts have been replaced already.
pub(super) struct Replacement<'a> {
    pub ty: &'a dyn Fn(&mut Module, Type) -> Type,
    /// It is given the expression and its type.
    pub expression: &'a dyn Fn(&mut Module, Expr, Type) -> Constant,
    /// It gives `None` for a function that nothing uses. The caller moves the functions themselves.
    pub function: &'a dyn Fn(Func) -> Option<Func>,
}

/// The new form of each old entry of the module's tables.
#[derive(Default)]
struct Tables {
    types: PrimaryMap<Type, Type>,
    constants: PrimaryMap<Constant, Constant>,
    sites: PrimaryMap<CallSite, CallSite>,
    lists: SecondaryMap<AttributeList, Option<AttributeList>>,
}

impl Replacement<'_> {
    pub fn apply(&self, module: &mut Module) {
        let mut tables = Tables::default();
        for old in module.types.keys() {
            let ty = module.types.intern(tables.type_data(module.types[old].clone()));
            tables.types.push((self.ty)(module, ty));
        }
        for old in module.constants.keys() {
            if self.keeps(module, &tables, old) {
                tables.constants.push(old);
                continue;
            }
            let ConstantData { ty, kind } = module.constants[old].clone();
            let new = self.constant(module, tables.ty(ty), tables.constant_kind(kind));
            tables.constants.push(new);
        }
        for old in module.attributes.call_sites() {
            let CallSiteData { signature, attributes, convention } = module.attributes[old];
            let (signature, attributes) = (tables.ty(signature), tables.list(module, attributes));
            let new = CallSiteData { signature, attributes, convention };
            tables.sites.push(module.attributes.call_site(new));
        }
        tables.apply(module);
    }

    /// Whether a constant is plainly its own replacement, which saves looking that up.
    fn keeps(&self, module: &Module, tables: &Tables, constant: Constant) -> bool {
        let ConstantData { ty, ref kind } = module.constants[constant];
        tables.types[ty] == ty
            && match *kind {
                ConstantKind::Aggregate(ref members) => {
                    members.iter().all(|&member| tables.constants[member] == member)
                }
                ConstantKind::Expr(_) => false,
                ConstantKind::Function(func) => (self.function)(func) == Some(func),
                _ => true,
            }
    }

    fn constant(&self, module: &mut Module, ty: Type, kind: ConstantKind) -> Constant {
        let kind = match kind {
            ConstantKind::Aggregate(members) => {
                return module.constants.aggregate(&module.types, ty, members);
            }
            ConstantKind::Expr(expr) => return (self.expression)(module, *expr, ty),
            ConstantKind::Function(func) => {
                (self.function)(func).map_or(ConstantKind::Poison, ConstantKind::Function)
            }
            kind => kind,
        };
        module.constants.intern(ty, kind)
    }
}

impl Tables {
    fn list(&mut self, module: &mut Module, old: AttributeList) -> AttributeList {
        if let Some(known) = self.lists[old] {
            return known;
        }
        let attributes = &mut *module.attributes;
        let mut sets: Vec<AttributeSet> = attributes[old].to_vec();
        for set in &mut sets {
            *set = attributes.set(self.attribute_data(attributes[*set].clone()));
        }
        *self.lists[old].insert(attributes.list(&sets))
    }

    fn changes_types(&self, body: &Body) -> bool {
        body.insts.values().any(|&Instruction { ref op, ty }| {
            self.types[ty] != ty
                || match *op {
                    Op::Call { site, .. } => self.sites[site] != site,
                    Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty, .. } => {
                        self.types[ty] != ty
                    }
                    _ => false,
                }
        })
    }

    fn apply(&mut self, module: &mut Module) {
        for global in module.globals.values_mut() {
            global.value_type = self.ty(global.value_type);
            global.initializer = global.initializer.map(|it| self.constant(it));
        }
        for alias in module.aliases.values_mut() {
            alias.value_type = self.ty(alias.value_type);
            alias.aliasee = self.constant(alias.aliasee);
        }
        let keeps_constants = self.constants.iter().all(|(old, &new)| old == new);
        for func in module.functions.keys() {
            let attributes = self.list(module, module.functions[func].attributes);
            let function = &mut module.functions[func];
            (function.signature, function.attributes) = (self.ty(function.signature), attributes);
            if !keeps_constants || function.body.iter().any(|body| self.changes_types(body)) {
                self.definition(function);
            }
        }
        for node in module.metadata.nodes.values_mut() {
            if let MdNode::Constant(constant) = node {
                *constant = self.constant(*constant);
            }
        }
    }
}

impl Remap for Tables {
    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        symbol
    }

    fn ty(&mut self, ty: Type) -> Type {
        self.types[ty]
    }

    fn constant(&mut self, constant: Constant) -> Constant {
        self.constants[constant]
    }

    fn call_site(&mut self, site: CallSite) -> CallSite {
        self.sites[site]
    }

    fn node(&mut self, node: Md) -> Md {
        node
    }

    fn debug_node(&mut self, node: Di) -> Di {
        node
    }
}
