//! Finds a use of a faulty type or constant, to give its fault a site.
//!
//! Types and constants are interned and checked once, apart from their uses. When one is wrong,
//! this marks everything that contains it, and then searches the module for the first use of any of
//! those.

use cranelift_entity::EntitySet;

use crate::{Body, Constant, Inst, Module, Op, Site, Type};

#[cold]
pub(super) fn type_use(module: &Module, faulty: Type) -> Site {
    let mut search = Search { module, types: EntitySet::new(), constants: EntitySet::new() };
    for ty in module.types.keys() {
        if ty == faulty || module.types.parts(ty).any(|part| search.types.contains(part)) {
            search.types.insert(ty);
        }
    }
    search.first_use(|_| false)
}

#[cold]
pub(super) fn constant_use(module: &Module, faulty: Constant) -> Site {
    Search { module, types: EntitySet::new(), constants: EntitySet::new() }
        .first_use(|constant| constant == faulty)
}

/// The types and constants that are the faulty one, or contain it at any depth.
struct Search<'m> {
    module: &'m Module,
    types: EntitySet<Type>,
    constants: EntitySet<Constant>,
}

impl Search<'_> {
    fn first_use(mut self, is_faulty: impl Fn(Constant) -> bool) -> Site {
        let constants = &self.module.constants;
        for constant in constants.keys() {
            let mut holds = is_faulty(constant) || self.types.contains(constants[constant].ty);
            constants.for_each_part(constant, |part| holds |= self.constants.contains(part));
            if holds {
                self.constants.insert(constant);
            }
        }
        self.among_globals().or_else(|| self.among_functions()).unwrap_or(Site::Module)
    }

    fn among_globals(&self) -> Option<Site> {
        let holds = |ty, constant: Option<Constant>| {
            self.types.contains(ty) || constant.is_some_and(|it| self.constants.contains(it))
        };
        let global = self.module.globals.iter().find(|it| holds(it.1.value_type, it.1.initializer));
        let alias =
            self.module.aliases.iter().find(|it| holds(it.1.value_type, Some(it.1.aliasee)));
        global.map(|it| Site::Global(it.0)).or(alias.map(|it| Site::Alias(it.0)))
    }

    fn among_functions(&self) -> Option<Site> {
        self.module.functions.iter().find_map(|(func, function)| {
            if self.types.contains(function.signature) {
                return Some(Site::Function(func));
            }
            let body = function.body.as_ref()?;
            let inst = body.insts.keys().find(|&inst| self.is_in_instruction(body, inst))?;
            Some(Site::Inst(func, body.origin(inst).inst()))
        })
    }

    fn is_in_instruction(&self, body: &Body, inst: Inst) -> bool {
        let mut holds = self.types.contains(body[inst].ty);
        if let Op::Alloca { allocated: named, .. } | Op::Gep { source: named, .. } = body[inst].op {
            holds |= self.types.contains(named);
        }
        body.for_each_operand(inst, |operand| {
            holds |= operand.constant().is_some_and(|constant| self.constants.contains(constant));
        });
        holds
    }
}
