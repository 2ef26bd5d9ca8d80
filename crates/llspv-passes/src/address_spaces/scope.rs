//! Decides which address spaces of a module have to be inferred.
//!
//! The question must be cheap, since for most modules the answer is none. So it is put only to the
//! tables and to the bodies that the survey has not marked. The exception is
//! `host_passes_private_pointers`, which reads every body.

use llspv_ir::{
    AddressSpace, Body, CastOp, ConstantKind, Global, Instruction, Linkage, Module, Op,
    PointeeRole, Type, Types, Value,
};

use crate::null_casts::cast_source;
use crate::{AddressSpaces, Context};

/// What is inferred in one module. Global and generic pointers always are.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub spaces: AddressSpaces,
    /// Whether pointers into the private space are flat.
    pub is_flat: bool,
    /// Whether some constant pointer is cast, and may therefore have to become a global one.
    pub casts_constants: bool,
    /// Whether each generic pointer is narrowed to its one space. If not, the pass runs only to
    /// move variables to constant memory, and changes only the pointers to those.
    pub narrows: bool,
    /// The space of functions, if it is one of its own and the target has no function pointers.
    /// Their addresses have become numbers, which any other space can hold.
    pub code: Option<AddressSpace>,
}

impl AddressSpaces {
    fn all(self) -> [AddressSpace; 5] {
        [self.private, self.global, self.constant, self.local, self.generic]
    }
}

/// Why an operation calls for inference.
#[derive(Clone, Copy)]
enum Evidence {
    /// It makes a private pointer from something that may come from the host. That is a flat
    /// pointer, unless the language has typed its pointers.
    MaybeFlat,
    /// It casts between the private space and another that is not the generic one.
    Flat,
    /// It casts to or from the constant space.
    ConstantCast,
    /// It casts between the private and the constant space.
    Both,
}

impl Scope {
    /// Returns `None` if the module needs no inference.
    pub fn of(module: &Module, cx: &Context) -> Option<Self> {
        let spaces = cx.legality.spaces;
        let may_be_flat = !(cx.known.has_typed_spaces)(module);
        let mut is_flat = module.globals.values().any(|global| global.space == spaces.private)
            || (may_be_flat && host_passes_private_pointers(module, spaces));
        let mut casts_constants = false;
        let mut note = |evidence| match evidence {
            Evidence::MaybeFlat => is_flat |= may_be_flat,
            Evidence::Flat => is_flat = true,
            Evidence::ConstantCast => casts_constants = true,
            Evidence::Both => (is_flat, casts_constants) = (true, true),
        };
        for (_, body) in module.bodies().filter(|(_, body)| !body.is_plain) {
            let type_of = |value| body.type_of(&module.constants, value);
            let of_inst = |it: &Instruction| evidence(module, spaces, it.op, it.ty, type_of);
            body.insts.values().filter_map(of_inst).for_each(&mut note);
        }
        for constant in module.constants.symbolic() {
            if let ConstantKind::Expr(expr) = &module.constants[constant].kind
                && let Op::Cast { op: CastOp::AddrSpaceCast, value, .. } = expr.op
                && let Some(source) = value.constant().map(|it| &module.constants[it])
                && is_address(&source.kind)
            {
                let ty = module.constants[constant].ty;
                evidence(module, spaces, expr.op, ty, |_| source.ty)
                    .into_iter()
                    .for_each(&mut note);
            }
        }
        let generic = |ty| module.types.address_space(ty) == Some(spaces.generic);
        let code = Some(module.types.data_layout().program_space).filter(|code| {
            !spaces.all().contains(code) && !cx.legality.function_pointers.is_present()
        });
        let narrows = is_flat
            || code.is_some()
            || casts_constants
            || (!cx.legality.generic_pointers && module.types.keys().any(generic));
        let may_move = || module.globals.keys().any(|it| may_be_constant(module, spaces, it));
        (narrows || may_move()).then_some(Self { spaces, is_flat, casts_constants, narrows, code })
    }

    /// Whether the pointers into a space are inferred.
    #[inline]
    pub fn includes(&self, space: AddressSpace) -> bool {
        let AddressSpaces { private, global, constant, generic, .. } = self.spaces;
        space == global
            || space == generic
            || (space == private && self.is_flat)
            || (space == constant && self.casts_constants)
            || Some(space) == self.code
    }

    /// Returns the spaces that are inferred.
    pub fn inferred(self) -> impl Iterator<Item = AddressSpace> {
        self.spaces.all().into_iter().chain(self.code).filter(move |&space| self.includes(space))
    }

    /// Whether a cast has a meaning, so that its result points where its operand does. Any other,
    /// such as one from local to global memory, stays as it is for the target to judge.
    pub fn follows_cast(&self, types: &Types, from: Type, to: Type) -> bool {
        let space = |ty| types.scalar_address_space(ty).expect("a cast is verified");
        let (from, to) = (space(from), space(to));
        let AddressSpaces { private, global, constant, generic, .. } = self.spaces;
        let is_flat = |space| space == private || space == generic || Some(space) == self.code;
        let is_known = |space| is_flat(space) || self.spaces.all().contains(&space);
        [[global, constant], [constant, global]].contains(&[from, to])
            || (is_known(from) && is_known(to) && (is_flat(from) || is_flat(to)))
    }
}

/// Whether the survey must leave a body unmarked, so that the passes on address spaces see this
/// instruction.
#[inline]
pub(crate) fn needs_inference(
    module: &Module,
    spaces: AddressSpaces,
    body: &Body,
    instruction: &Instruction,
) -> bool {
    let type_of = |value| body.type_of(&module.constants, value);
    evidence(module, spaces, instruction.op, instruction.ty, type_of).is_some()
        || cast_source(instruction.op).is_some()
}

#[inline]
fn evidence(
    module: &Module,
    spaces: AddressSpaces,
    op: Op,
    ty: Type,
    type_of: impl Fn(Value) -> Type,
) -> Option<Evidence> {
    let AddressSpaces { private, global, constant, local, generic } = spaces;
    let space = |ty| module.types.scalar_address_space(ty);
    match op {
        Op::Cast { op: CastOp::AddrSpaceCast, value, .. } => {
            let (from, to) = (space(type_of(value))?, space(ty)?);
            let has = |space| from == space || to == space;
            if has(constant) {
                Some(if has(private) { Evidence::Both } else { Evidence::ConstantCast })
            } else if has(private) && (has(global) || has(local)) {
                Some(Evidence::Flat)
            } else {
                (from == generic && to == private).then_some(Evidence::MaybeFlat)
            }
        }
        Op::Cast { op: CastOp::IntToPtr, .. } => {
            (space(ty)? == private).then_some(Evidence::MaybeFlat)
        }
        _ => None,
    }
}

/// Whether a constant pointer may be more than null, undefined or a function's address. The casts
/// of those need no inference, and the tables may keep them after their last use has gone.
fn is_address(kind: &ConstantKind) -> bool {
    matches!(kind, ConstantKind::Global(_) | ConstantKind::Expr(_) | ConstantKind::Aggregate(_))
}

/// Whether a kernel could be given a pointer of the private space by the host, inside an argument
/// or a buffer. It would really be a global one.
fn host_passes_private_pointers(module: &Module, spaces: AddressSpaces) -> bool {
    let is_private = |ty| module.types.address_space(ty) == Some(spaces.private);
    let holders = crate::opaque::types_holding(&module.types, is_private);
    let holds = |ty: Type| holders.contains(ty);
    module.bodies().any(|(func, body)| {
        let function = &module.functions[func];
        let is_argument = |(index, &ty): (usize, &Type)| {
            let param = module.attributes.of_param(function.attributes, index);
            let by_value = module.types.is_aggregate(ty).then_some(ty);
            param.pointee_as(PointeeRole::ByVal).or(by_value).is_some_and(holds)
        };
        let is_loaded = |inst: &Instruction| match inst.op {
            Op::Load { pointer, .. } if holds(inst.ty) => {
                let from = module.types.address_space(body.type_of(&module.constants, pointer));
                from == Some(spaces.global) || from == Some(spaces.constant)
            }
            _ => false,
        };
        (function.is_kernel() && module.signature(func).1.iter().enumerate().any(is_argument))
            || body.insts.values().any(is_loaded)
    })
}

/// Whether a variable outside constant memory could move there, if this module never writes it.
///
/// That is not so if another module or the host can reach it. A variable that starts as zero or
/// undefined and is not marked `constant` is taken to be written.
pub(super) fn may_be_constant(module: &Module, spaces: AddressSpaces, global: Global) -> bool {
    let (data, constants) = (&module.globals[global], &module.constants);
    let has_contents =
        |it| !constants.is_undefined(it) && (data.is_constant || !constants.is_zero(it));
    (data.space == spaces.private || data.space == spaces.global)
        && (data.linkage.is_local() || (data.linkage == Linkage::LinkOnceOdr && data.is_constant))
        && data.initializer.is_some_and(has_contents)
        && !data.externally_initialized
        && module.symbols[data.section].is_empty()
        && data.attachments.iter().next().is_none()
}
