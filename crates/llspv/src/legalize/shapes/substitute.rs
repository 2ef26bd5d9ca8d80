//! Replaces constants, and types, wherever a module uses them.

use llspv_ir::{
    CastOp, Constant, ConstantKind, FastMath, Fault, Flags, MdNode, Module, Op, Result, Site, Type,
    Value, limits,
};
use rustc_hash::FxHashMap;

/// An alias that has no replacement of its own becomes its aliasee.
#[derive(Default)]
pub(super) struct Substitution {
    /// The replacements to start from, and all that has been worked out since.
    pub constants: FxHashMap<Constant, Constant>,
    /// Only the types of constants change with these.
    pub types: FxHashMap<Type, Type>,
}

impl Substitution {
    pub fn ty(&self, ty: Type) -> Type {
        self.types.get(&ty).copied().unwrap_or(ty)
    }

    pub fn apply(&mut self, module: &mut Module) -> Result<()> {
        for global in module.globals.keys() {
            if let Some(old) = module.globals[global].initializer {
                let new = self.constant(module, old, 0).map_err(|f| f.at(Site::Global(global)))?;
                module.globals[global].initializer = Some(new);
            }
        }
        for node in module.metadata.nodes.keys() {
            if let Some(old) = module.metadata.constant(node) {
                module.metadata[node] = MdNode::Constant(self.operand(module, old)?);
            }
        }
        for func in module.functions.keys() {
            let Some(mut body) = module.functions[func].body.take() else { continue };
            let mut outcome = Ok(());
            for inst in body.insts.keys() {
                let callee =
                    if let Op::Call { callee, .. } = body[inst].op { Some(callee) } else { None };
                let mut is_callee = callee.is_some();
                body.map_operands(inst, |value| {
                    let stays_function = std::mem::take(&mut is_callee);
                    let Some(old) = value.constant() else { return value };
                    let new = if stays_function {
                        self.operand(module, old)
                    } else {
                        self.constant(module, old, 0)
                    };
                    new.map_err(|fault| outcome = Err(fault)).map_or(value, Value::from)
                });
            }
            module.functions[func].body = Some(body);
            outcome.map_err(|fault| fault.at(Site::Function(func)))?;
        }
        Ok(())
    }

    /// Where a function is named for its own sake, it needs no other type.
    fn operand(&mut self, module: &mut Module, old: Constant) -> Result<Constant> {
        if module.constants.function(old).is_some() {
            Ok(old)
        } else {
            self.constant(module, old, 0)
        }
    }

    pub fn constant(&mut self, module: &mut Module, old: Constant, depth: u32) -> Result<Constant> {
        if let Some(&new) = self.constants.get(&old) {
            return Ok(new);
        }
        let too_deep = || {
            Fault::limit(format!(
                "aliases form a cycle, or nest more than {} deep",
                limits::CONSTANT_DEPTH
            ))
        };
        if depth > limits::CONSTANT_DEPTH {
            return Err(too_deep());
        }
        let data = module.constants[old].clone();
        let ty = self.ty(data.ty);
        let new = match data.kind {
            ConstantKind::Alias(alias) => {
                self.constant(module, module.aliases[alias].aliasee, depth + 1)?
            }
            ConstantKind::Function(_) => cast_address(module, old, ty),
            ConstantKind::Aggregate(mut members) => {
                for member in &mut members {
                    *member = self.constant(module, *member, depth + 1)?;
                }
                module.constants.aggregate(ty, members)
            }
            ConstantKind::Expr(expr) => self.expression(module, ty, expr.op, expr.pool, depth)?,
            kind => module.constants.intern(ty, kind),
        };
        if module.constants.depth(new) > limits::CONSTANT_DEPTH {
            return Err(too_deep());
        }
        self.constants.insert(old, new);
        Ok(new)
    }

    fn expression(
        &mut self,
        module: &mut Module,
        ty: Type,
        mut op: Op,
        mut pool: Box<[Value]>,
        depth: u32,
    ) -> Result<Constant> {
        let mut parts = Vec::new();
        op.for_each_operand(&pool, &[], |part| parts.extend(part.constant()));
        for part in &mut parts {
            *part = self.constant(module, *part, depth + 1)?;
        }
        match &mut op {
            Op::Cast { op: CastOp::AddrSpaceCast, .. } => {
                return Ok(cast_address(module, parts[0], ty));
            }
            Op::Gep { source, .. } => *source = self.ty(*source),
            _ => {}
        }
        let mut parts = parts.into_iter();
        op.map_operands(&mut pool, &mut [], |old| parts.next().map_or(old, Value::from));
        Ok(module.constants.expr(ty, op, pool))
    }
}

/// An address as a pointer of type `ty`, in another address space or the same.
pub(super) fn cast_address(module: &mut Module, address: Constant, ty: Type) -> Constant {
    if module.constants[address].ty == ty {
        return address;
    }
    let (flags, math) = (Flags::empty(), FastMath::empty());
    module.constants.expr(
        ty,
        Op::Cast { op: CastOp::AddrSpaceCast, flags, math, value: address.into() },
        [],
    )
}
