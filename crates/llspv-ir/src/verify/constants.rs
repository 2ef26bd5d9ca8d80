//! Checks constants and constant expressions, and that each alias leads to a definition without a
//! cycle.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use super::operations::{Defined, Operands};
use super::types::{Class, Shapes, Want};
use super::{NO_ADDRESS, is_intrinsic, locate, require};
use crate::{
    AddressSpace, Constant, ConstantData, ConstantKind, Expr, Fault, Module, Numbers, Op, Result,
    Site, Type, TypeData, limits, print,
};

pub(super) fn check(shapes: &Shapes, constants: impl Iterator<Item = Constant>) -> Result<()> {
    let module = shapes.module;
    for constant in constants {
        check_constant(shapes, constant).map_err(|fault| {
            let note = format!("in the constant `{}`", print::constant(module, constant));
            fault.note(note).at(locate::constant_use(module, constant))
        })?;
    }
    let mut depths = AliasDepths { module, known: SecondaryMap::new() };
    module.aliases.iter().try_for_each(|(alias, data)| {
        depths.depth(data.aliasee, 1).map(drop).map_err(|fault| fault.at(Site::Alias(alias)))
    })
}

/// Returns the constants that code, initializers and aliases use, at any depth.
pub(super) fn in_use(module: &Module) -> EntitySet<Constant> {
    let mut used = EntitySet::new();
    used.extend(module.globals.values().flat_map(|global| global.initializer));
    used.extend(module.aliases.values().map(|alias| alias.aliasee));
    for (_, body) in module.bodies() {
        for inst in body.insts.keys() {
            body.for_each_operand(inst, |operand| used.extend(operand.constant()));
        }
    }
    // A constant is interned after its parts, so one walk backwards reaches them all.
    for constant in module.constants.keys().rev() {
        if used.contains(constant) {
            module.constants.for_each_part(constant, |part| _ = used.insert(part));
        }
    }
    used
}

fn check_constant(shapes: &Shapes, constant: Constant) -> Result<()> {
    let module = shapes.module;
    let ConstantData { ty, ref kind } = module.constants[constant];
    let is_number = shapes.is(ty, Class::INT | Class::FLOAT);
    let address_in = |space: AddressSpace| {
        if module.types[ty] == TypeData::Pointer(space) {
            return Ok(());
        }
        Err(shapes.wrong("the address", ty, &format!("a pointer to address space {}", space.0)))
    };
    if !module.constants.is_literal(constant) {
        let mut has_intrinsic = false;
        module.constants.for_each_part(constant, |it| has_intrinsic |= is_intrinsic(module, it));
        require(!has_intrinsic, NO_ADDRESS)?;
    }
    let fits = match *kind {
        ConstantKind::Bits(_) | ConstantKind::WideBits(_) => is_number,
        ConstantKind::Zero => !is_number && ty != Type::METADATA,
        ConstantKind::Undef | ConstantKind::Poison => ty != Type::METADATA,
        ConstantKind::Metadata(_) => ty == Type::METADATA,
        ConstantKind::InlineAsm(_) => shapes.is(ty, Class::POINTER),
        ConstantKind::Global(global) => return address_in(module.globals[global].space),
        ConstantKind::Function(func) => return address_in(module.functions[func].space),
        ConstantKind::Alias(alias) => return address_in(module.aliases[alias].space),
        ConstantKind::Numbers(ref numbers) => {
            let is_as_wide = |element| module.types.bits(element) == u64::from(numbers.width());
            Numbers::element_of(&module.types, ty).is_some_and(is_as_wide)
                && module.types.member_count(ty) == Some(numbers.count() as u64)
        }
        ConstantKind::Aggregate(_) => {
            check_depth(module.constants.depth(constant))?;
            return shapes.want("the aggregate", ty, Want::DATA);
        }
        ConstantKind::Expr(ref expr) => {
            check_depth(module.constants.depth(constant))?;
            return check_expr(shapes, expr, ty);
        }
    };
    require(fits, "a constant does not suit its type")
}

fn check_expr(shapes: &Shapes, expr: &Expr, ty: Type) -> Result<()> {
    let is_pure = expr.op.only_computes() && !matches!(expr.op, Op::Freeze { .. });
    require(is_pure, "this operation cannot be a constant expression")?;
    let mut all_constant = true;
    expr.op.for_each_operand(&expr.pool, &[], |it| all_constant &= it.constant().is_some());
    require(all_constant, "a constant expression has an operand that is not constant")?;
    let operands = Operands {
        shapes,
        insts: &PrimaryMap::new(),
        values: &expr.pool,
        edges: &[],
        defined: Defined::default(),
    };
    operands.check(&expr.op, ty).map_err(|fault| operands.blame_foreign_type(fault, &expr.op, ty))
}

impl crate::Constants {
    /// Refuses a constant that is beyond the [`limits`].
    pub fn check_limits(&self, constant: Constant) -> Result<()> {
        check_depth(self.depth(constant))
    }
}

fn check_depth(depth: u32) -> Result<()> {
    let limit = limits::CONSTANT_DEPTH;
    if depth <= limit {
        return Ok(());
    }
    Err(Fault::limit(format!("the nesting of a constant exceeds the limit of {limit} levels")))
}

/// A memoised depth-first search from each aliasee, in which an alias counts as containing its
/// aliasee. It finds cycles, and nesting that exceeds the limit only by way of aliases.
struct AliasDepths<'m> {
    module: &'m Module,
    known: SecondaryMap<Constant, Depth>,
}

#[derive(Clone, Copy, Default)]
enum Depth {
    #[default]
    Unseen,
    InProgress,
    Known(u32),
}

impl AliasDepths<'_> {
    /// Returns how deeply a constant nests. `level` is the depth of the search so far, and limiting
    /// it bounds the recursion.
    fn depth(&mut self, constant: Constant, level: u32) -> Result<u32> {
        check_depth(level)?;
        match self.known[constant] {
            Depth::Unseen => self.known[constant] = Depth::InProgress,
            Depth::InProgress => return Err(Fault::invalid("aliases form a cycle")),
            Depth::Known(depth) => return check_depth(level + depth).map(|()| depth),
        }
        let module = self.module;
        let mut parts = SmallVec::<[Constant; 4]>::new();
        module.constants.for_each_part(constant, |part| parts.push(part));
        let undefined = match module.constants[constant].kind {
            ConstantKind::Global(global) => module.globals[global].initializer.is_none(),
            ConstantKind::Function(func) => module.functions[func].body.is_none(),
            ConstantKind::Alias(alias) => {
                parts.push(module.aliases[alias].aliasee);
                false
            }
            _ => false,
        };
        require(!undefined, "an alias must point to a definition")?;
        let mut depth = 0;
        for part in parts {
            depth = depth.max(self.depth(part, level + 1)? + 1);
        }
        self.known[constant] = Depth::Known(depth);
        Ok(depth)
    }
}
