//! Finds what a module's kernels and exports can reach, and which functions have their address
//! taken there.
//!
//! It is the marking half of global dead-code elimination: a search through calls, operands and
//! initializers. The passes that reason about a whole module start with it, so that code which will
//! never be written neither weakens their results nor causes errors.

use llspv_ir::{
    Body, Constant, ConstantKind, EntitySet, Func, Global, Instruction, Linkage, Module, Op, Type,
    Value,
};

use crate::Legality;
use crate::resolve_symbols::discard;

/// The parts of a module that are in use.
#[derive(Default)]
pub(crate) struct References {
    /// The functions that are called, exported or kernels, or whose address is taken.
    pub functions: EntitySet<Func>,
    /// The functions that are used other than as the callee of a direct call that fits them.
    pub taken: EntitySet<Func>,
    pub globals: EntitySet<Global>,
    /// The operands and initializers of all those, with their parts. Callees are left out, and so are
    /// literals whose types hold no pointer.
    pub constants: EntitySet<Constant>,
}

/// Whether other modules can call a function that this one defines.
pub(crate) fn is_exported(module: &Module, legality: &Legality, func: Func) -> bool {
    let function = &module.functions[func];
    let is_merged = function.linkage == Linkage::LinkOnceOdr && legality.exports_linkonce_odr;
    function.body.is_some()
        && !function.is_kernel()
        && (is_merged || !function.linkage.is_discardable())
}

/// Returns the definitions that may be called other than directly from this module: the kernels, the
/// exports, and those whose address is taken.
pub fn functions_with_unknown_callers(module: &Module, legality: &Legality) -> EntitySet<Func> {
    let is_open =
        |&func: &Func| module.functions[func].is_kernel() || is_exported(module, legality, func);
    let mut open = References::of(module, legality).taken;
    open.extend(module.bodies().map(|(func, _)| func).filter(is_open));
    open
}

/// Returns the function that a call is known to run with exactly its own parameters and result.
pub(crate) fn fitting_callee(module: &Module, callee: Value, signature: Type) -> Option<Func> {
    let fits = |&func: &Func| module.types.signature(signature) == Some(module.signature(func));
    module.constants.function(callee).filter(fits)
}

/// Visits each constant that an operation of `body` uses as a value. The function that a direct
/// call names is none.
#[inline]
pub(crate) fn for_each_constant_operand(
    module: &Module,
    body: &Body,
    op: Op,
    mut visit: impl FnMut(Constant),
) {
    match op {
        Op::Call { callee, args, .. } if module.constants.function(callee).is_some() => {
            body[args].iter().flat_map(|arg| arg.constant()).for_each(visit);
        }
        _ => op.for_each_operand(&body.values, &body.edges, |it| {
            it.constant().into_iter().for_each(&mut visit)
        }),
    }
}

/// Whether the host may ask for the address of a function.
fn is_referenced_by_host(module: &Module, legality: &Legality, func: Func) -> bool {
    let set = module.attributes.of_function(module.functions[func].attributes);
    legality.function_pointers.is_present()
        && set.string(&module.symbols, "referenced-indirectly").is_some()
}

impl References {
    pub fn of(module: &Module, legality: &Legality) -> Self {
        let mut search =
            Search { module, found: Self::default(), bodies: Vec::new(), constants: Vec::new() };
        for (func, _) in module.bodies() {
            if is_referenced_by_host(module, legality, func) {
                search.found.taken.insert(func);
                search.function(func);
            } else if module.functions[func].is_kernel() || is_exported(module, legality, func) {
                search.function(func);
            }
        }
        for (global, data) in &module.globals {
            // The host may look for a variable that it initialises, whatever its linkage.
            let is_visible = data.externally_initialized || !data.linkage.is_discardable();
            if data.initializer.is_some() && is_visible {
                search.global(global);
            }
        }
        search.finish()
    }

    /// Turns the functions that are not in use into declarations, and discards such globals.
    pub fn remove_the_rest(&self, module: &mut Module, legality: &Legality) {
        for func in module.functions.keys().filter(|&func| !self.functions.contains(func)) {
            module.functions[func].make_declaration();
        }
        for global in module.globals.keys().filter(|&global| !self.globals.contains(global)) {
            discard(module, legality.spaces, global);
        }
    }
}

struct Search<'a> {
    module: &'a Module,
    found: References,
    /// The bodies and the constants that have been found and not yet looked into.
    bodies: Vec<&'a Body>,
    constants: Vec<Constant>,
}

impl Search<'_> {
    fn function(&mut self, func: Func) {
        if self.found.functions.insert(func) {
            self.bodies.extend(&self.module.functions[func].body);
        }
    }

    fn global(&mut self, global: Global) {
        if self.found.globals.insert(global) {
            self.module.globals[global].initializer.into_iter().for_each(|it| self.constant(it));
        }
    }

    #[inline]
    fn constant(&mut self, constant: Constant) {
        let (constants, types) = (&self.module.constants, &self.module.types);
        let is_only_numbers =
            constants.is_literal(constant) && !types.holds_pointer(constants[constant].ty);
        if !is_only_numbers && self.found.constants.insert(constant) {
            self.constants.push(constant);
        }
    }

    fn finish(mut self) -> References {
        let module = self.module;
        loop {
            if let Some(constant) = self.constants.pop() {
                match module.constants[constant].kind {
                    ConstantKind::Global(global) => self.global(global),
                    ConstantKind::Function(func) => {
                        self.found.taken.insert(func);
                        self.function(func);
                    }
                    _ => module.constants.for_each_part(constant, |part| self.constant(part)),
                }
            } else if let Some(body) = self.bodies.pop() {
                self.code(body);
            } else {
                return self.found;
            }
        }
    }

    fn code(&mut self, body: &Body) {
        let module = self.module;
        for &Instruction { op, .. } in body.insts.values() {
            if let Op::Call { callee, site, .. } = op
                && let Some(func) = module.constants.function(callee)
            {
                self.function(func);
                if fitting_callee(module, callee, module.attributes[site].signature).is_none() {
                    self.constant(callee.constant().expect("it names a function"));
                }
            }
            for_each_constant_operand(module, body, op, |constant| self.constant(constant));
        }
    }
}
