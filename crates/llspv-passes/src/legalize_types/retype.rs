//! The rewrite that all steps after the one on memory share.
//!
//! It maps the types that one step removes, wherever they occur: in values, constants, signatures
//! and calls. The step itself supplies only an [`Expansion`] for the other instructions. In the
//! step for narrow integers:
//!
//! ```text
//! %r = call i24 @f(i24 zeroext 7)   =>   %r = call i32 @f(i32 7)
//! ```
//!
//! The signature of a builtin or an intrinsic cannot change, so a call of one with an illegal type
//! is an error.

use llspv_ir::{
    AttributeList, AttributeSet, Builder, CallSiteData, Constant, ConstantKind, FastMath, Fault,
    Func, Module, Op, Result, Rewrite, Rewriter, Symbol, Type, TypeData, Types, Value, Visit,
    print,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::facts::{Facts, Needs};
use crate::KnownFunctions;

/// A step's function that replaces an instruction other than a call, as [`Rewrite::instruction`]
/// does. The operands and the type in the `Visit` are already mapped.
pub(super) type Expansion = fn(&mut Builder, &Facts, Visit) -> Result<Option<Value>>;

/// The types and constants that one step has mapped so far, in any function.
#[derive(Default)]
pub(super) struct Mapping {
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Constant, Constant>,
}

/// One step, applied to one function.
pub(super) struct Retype<'a> {
    /// The step's flag. Only the types that need it are mapped.
    pub need: Needs,
    pub expand: Expansion,
    pub facts: &'a Facts,
    pub known: KnownFunctions,
    pub mapping: &'a mut Mapping,
}

impl Retype<'_> {
    pub fn run(mut self, module: &mut Module, rewriter: &mut Rewriter, func: Func) -> Result<()> {
        let function = &module.functions[func];
        let (old, attributes) = (function.signature, function.attributes);
        let new = self.map_type(&mut module.types, old);
        module.functions[func].signature = new;
        module.functions[func].attributes = surviving_attributes(module, attributes, old, new);
        rewriter.rewrite(module, func, &mut self)
    }

    /// Returns the type that this step turns `ty` into.
    fn map_type(&mut self, types: &mut Types, ty: Type) -> Type {
        if !self.facts.of_value(ty).contains(self.need) {
            return ty;
        }
        if let Some(&known) = self.mapping.types.get(&ty) {
            return known;
        }
        let parts: SmallVec<[Type; 8]> = types.parts(ty).collect();
        let parts: Box<[Type]> = parts.iter().map(|&part| self.map_type(types, part)).collect();
        let mapped = match types[ty] {
            TypeData::Float(kind) => types.int(kind.bits()),
            TypeData::Vector { lanes, .. } if self.need == Needs::LONG_FLOATS => {
                types.vector(parts[0], lanes)
            }
            TypeData::Int(bits @ ..=64) => {
                let is_next =
                    |&wider: &u32| wider >= bits && self.facts.is_legal_width(wider.into());
                types.int([8, 16, 32].into_iter().find(is_next).unwrap_or(64))
            }
            TypeData::Int(bits) => types.array(Type::I64, bits.div_ceil(64).into()),
            TypeData::Vector { lanes: 1, .. } if self.facts.is_illegal_vector(types, ty) => {
                parts[0]
            }
            TypeData::Vector { lanes, .. } if self.facts.is_illegal_vector(types, ty) => {
                types.array(parts[0], lanes.into())
            }
            TypeData::Vector { lanes, .. } => types.vector(parts[0], lanes),
            TypeData::Array { len: 0, .. } if self.need != Needs::LONG_FLOATS => types.tuple(&[]),
            TypeData::Array { len, .. } => types.array(parts[0], len),
            TypeData::Function { variadic, .. } => {
                let (result, params) = (parts[0], parts[1..].into());
                types.intern(TypeData::Function { result, params, variadic })
            }
            _ => {
                types.intern(TypeData::Struct { name: Symbol::EMPTY, packed: false, fields: parts })
            }
        };
        self.mapping.types.insert(ty, mapped);
        mapped
    }

    fn map_constant(&mut self, module: &mut Module, constant: Constant) -> Result<Constant> {
        let old = module.constants[constant].ty;
        let ty = self.map_type(&mut module.types, old);
        if ty == old {
            return Ok(constant);
        }
        if let Some(&known) = self.mapping.constants.get(&constant) {
            return Ok(known);
        }
        let Module { types, constants, .. } = module;
        let mapped = match constants[constant].kind.clone() {
            ConstantKind::Bits(bits) => constants.number(types, ty, bits),
            kind @ ConstantKind::WideBits(_) if types.is_float(old) => constants.intern(ty, kind),
            ConstantKind::WideBits(words) => {
                let limbs = words.iter().map(|&word| constants.number(types, Type::I64, word));
                let limbs: Box<[_]> = limbs.collect();
                constants.aggregate(types, ty, limbs)
            }
            ConstantKind::Zero => constants.zero(types, ty),
            kind @ (ConstantKind::Undef | ConstantKind::Poison) => constants.intern(ty, kind),
            ConstantKind::Aggregate(members)
                if types.lanes(old) == Some(1) && types.lanes(ty).is_none() =>
            {
                members[0]
            }
            ConstantKind::Aggregate(_) | ConstantKind::Numbers(_) => {
                let mut members = constants.members(types, constant);
                for member in &mut members {
                    *member = self.map_constant(module, *member)?;
                }
                module.constants.aggregate(&module.types, ty, members)
            }
            _ => return Err(self.facts.illegal_expression(module, old)),
        };
        self.mapping.constants.insert(constant, mapped);
        Ok(mapped)
    }

    fn call(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { math, site, callee, args } = visit.op else { return Ok(None) };
        let old = b.module.attributes[site];
        self.check_call(b, visit, callee, old.signature)?;
        let signature = self.map_type(&mut b.module.types, old.signature);
        let attributes = surviving_attributes(b.module, old.attributes, old.signature, signature);
        let site = b.module.attributes.call_site(CallSiteData { signature, attributes, ..old });
        let math = if visit.ty == visit.old[visit.inst].ty { math } else { FastMath::empty() };
        Ok(Some(b.push(Op::Call { math, site, callee, args }, visit.ty)))
    }

    /// Fails if the step would change the type of an argument or of the result, but cannot change
    /// the callee to match. That is so for a fixed signature, for inline assembly, and for a
    /// variadic argument.
    fn check_call(
        &self,
        b: &mut Builder,
        visit: Visit,
        callee: Value,
        signature: Type,
    ) -> Result<()> {
        // The result takes the callee's place, so that these line up with the signature's parts.
        let mut types = operand_types(b, visit);
        types[0] = visit.old[visit.inst].ty;
        let Some(last) = types.iter().rposition(|&ty| self.facts.of_value(ty).contains(self.need))
        else {
            return Ok(());
        };
        let is_variadic = last >= b.module.types.parts(signature).count();
        let kind = callee.constant().map(|callee| &b.module.constants[callee].kind);
        let callee = match kind {
            Some(ConstantKind::InlineAsm(_)) => "inline assembly".to_owned(),
            Some(&ConstantKind::Function(func)) => {
                if !is_variadic && !has_fixed_signature(b.module, self.known, func) {
                    return Ok(());
                }
                format!("`{}`", b.module.function_name(func).escape_ascii())
            }
            _ => return Ok(()),
        };
        Err(Fault::unsupported(format!(
            "{callee} cannot be used with type `{}`, which {} does not have",
            print::ty(b.module, types[last]),
            self.facts.legality.name
        )))
    }
}

impl Rewrite for Retype<'_> {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        Ok(self.map_type(&mut module.types, ty))
    }

    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        self.map_constant(b.module, constant).map(Value::from)
    }

    fn splits_phi(&self, types: &Types, ty: Type) -> bool {
        self.need == Needs::AGGREGATES && self.facts.splits_phi(types, ty)
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        match visit.op {
            Op::Call { .. } => self.call(b, visit),
            _ => (self.expand)(b, self.facts, visit),
        }
    }
}

/// Returns the types that an instruction's operands had before this step.
pub(super) fn operand_types(b: &Builder, visit: Visit) -> SmallVec<[Type; 4]> {
    let mut types = SmallVec::new();
    visit.old.for_each_operand(visit.inst, |operand| {
        types.push(visit.old.type_of(&b.module.constants, operand));
    });
    types
}

/// Adds a copy of the visited instruction with the result type `ty`. Each operand is replaced by
/// what `map` returns for it and for the type that it had before this step.
pub(super) fn push_with_operands(
    b: &mut Builder,
    visit: Visit,
    ty: Type,
    mut map: impl FnMut(&mut Builder, Value, Type) -> Value,
) -> Value {
    let mut operands = SmallVec::<[Value; 4]>::new();
    visit.op.for_each_operand(&b.body.values, &b.body.edges, |operand| operands.push(operand));
    for (operand, old) in operands.iter_mut().zip(operand_types(b, visit)) {
        *operand = map(b, *operand, old);
    }
    let op = b.body.adopt(visit.old, visit.inst, &operands);
    b.push(op, ty)
}

/// Whether a function is an intrinsic or a builtin, whose signature no step may change.
pub(super) fn has_fixed_signature(module: &mut Module, known: KnownFunctions, func: Func) -> bool {
    module.functions[func].body.is_none()
        && (module.function_name(func).starts_with(b"llvm.") || (known.is_builtin)(module, func))
}

/// Drops the attributes of the result and the parameters whose types change.
fn surviving_attributes(
    module: &mut Module,
    list: AttributeList,
    old: Type,
    new: Type,
) -> AttributeList {
    if old == new {
        return list;
    }
    let mut sets = module.attributes[list].to_vec();
    let types = module.types.parts(old).zip(module.types.parts(new));
    for (set, (old, new)) in sets.iter_mut().skip(AttributeList::RESULT).zip(types) {
        if old != new {
            *set = AttributeSet::EMPTY;
        }
    }
    module.attributes.list(&sets)
}
