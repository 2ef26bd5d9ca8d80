//! Replaces constants wherever a module uses them, as LLVM's `replaceAllUsesWith` does.
//!
//! The IR has no use lists, and constants are interned. So a pass collects all its replacements,
//! and one sweep over the initializers, the metadata and the code then rebuilds each constant that
//! contains one of them.

use llspv_ir::{
    Body, CastOp, Constant, ConstantKind, Expr, Fault, MdNode, Module, Op, Result, Site, Type,
    Value, limits,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A set of replacements for constants. An alias that has no replacement of its own
/// becomes its aliasee.
#[derive(Default)]
pub struct Substitution {
    /// The replacements that the pass gives. The result for each other constant is cached here too.
    pub constants: FxHashMap<Constant, Constant>,
}

impl Substitution {
    /// Makes the replacements in the whole module. A function stays itself where it is called
    /// directly, and where metadata names it.
    pub fn apply(&mut self, module: &mut Module) -> Result<()> {
        self.apply_where(module, |_| true)
    }

    /// Does what [`Self::apply`] does, but skips the bodies that are known not to need it.
    pub fn apply_where(
        &mut self,
        module: &mut Module,
        may_need: impl Fn(&Body) -> bool,
    ) -> Result<()> {
        for global in module.globals.keys() {
            if let Some(old) = module.globals[global].initializer {
                let new = self.constant(module, old).map_err(|f| f.at(Site::Global(global)))?;
                module.globals[global].initializer = Some(new);
            }
        }
        for node in module.metadata.nodes.keys() {
            if let Some(old) = module.metadata.constant(node) {
                module.metadata[node] = MdNode::Constant(self.unless_function(module, old)?);
            }
        }
        for func in module.functions.keys() {
            let Some(mut body) = module.functions[func].body.take_if(|it| may_need(it)) else {
                continue;
            };
            let mut outcome = Ok(());
            for inst in body.insts.keys() {
                let mut is_callee = matches!(body[inst].op, Op::Call { .. });
                body.map_operands(inst, |value| {
                    let stays_function = std::mem::take(&mut is_callee);
                    let Some(old) = value.constant() else { return value };
                    let new = if stays_function {
                        self.unless_function(module, old)
                    } else {
                        self.constant(module, old)
                    };
                    new.map_err(|fault| outcome = Err(fault)).map_or(value, Value::from)
                });
            }
            module.functions[func].body = Some(body);
            outcome.map_err(|fault| fault.at(Site::Function(func)))?;
        }
        Ok(())
    }

    /// Returns the replacement of a callee or of a constant in metadata. A function there stands
    /// for itself and not for its address, so it is neither replaced nor cast.
    fn unless_function(&mut self, module: &mut Module, old: Constant) -> Result<Constant> {
        if module.constants.function(old).is_some() { Ok(old) } else { self.constant(module, old) }
    }

    /// Returns the replacement of a constant, which is rebuilt bottom-up with an explicit stack.
    pub fn constant(&mut self, module: &mut Module, root: Constant) -> Result<Constant> {
        if let ConstantKind::Bits(_) = module.constants[root].kind {
            return Ok(root);
        }
        let (mut pending, mut open) = (vec![root], FxHashSet::default());
        while let Some(old) = pending.pop() {
            if self.constants.contains_key(&old) {
                continue;
            }
            let mut missing = Vec::new();
            match module.constants[old].kind {
                ConstantKind::Alias(alias) => missing.push(module.aliases[alias].aliasee),
                _ => module.constants.for_each_part(old, |part| missing.push(part)),
            }
            missing.retain(|part| !self.constants.contains_key(part));
            if missing.is_empty() {
                let new = self.with_new_parts(module, old);
                self.constants.insert(old, new);
            } else if open.insert(old) {
                pending.push(old);
                pending.extend(missing);
            } else {
                return Err(Fault::invalid("aliases form a cycle"));
            }
        }
        let (new, limit) = (self.constants[&root], limits::CONSTANT_DEPTH);
        if module.constants.depth(new) > limit {
            return Err(Fault::limit(format!(
                "through its aliases, a constant nests more than {limit} deep"
            )));
        }
        Ok(new)
    }

    /// Rebuilds a constant whose parts all have their replacements.
    fn with_new_parts(&self, module: &mut Module, old: Constant) -> Constant {
        let data = module.constants[old].clone();
        let (ty, new) = (data.ty, |part| self.constants[&part]);
        match data.kind {
            ConstantKind::Alias(alias) => new(module.aliases[alias].aliasee),
            ConstantKind::Aggregate(members) => module.constants.aggregate(
                &module.types,
                ty,
                Vec::from_iter(members.into_iter().map(new)),
            ),
            ConstantKind::Expr(expr) => {
                let Expr { mut op, mut pool } = *expr;
                op.map_operands(&mut pool, &mut [], |part| {
                    part.constant().map_or(part, |part| new(part).into())
                });
                if let Op::Cast { op: CastOp::AddrSpaceCast, value, .. } = op
                    && let Some(address) = value.constant()
                {
                    return cast_address(module, address, ty);
                }
                module.constants.expr(ty, op, pool)
            }
            kind => module.constants.intern(ty, kind),
        }
    }
}

/// Returns an address as a pointer of type `ty`, with an `addrspacecast` if it needs one.
pub fn cast_address(module: &mut Module, address: Constant, ty: Type) -> Constant {
    if module.constants[address].ty == ty {
        return address;
    }
    module.constants.expr(ty, Op::cast(CastOp::AddrSpaceCast, address.into()), [])
}
