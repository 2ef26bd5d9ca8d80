//! Applies LLVM's rules for instructions, and notes the releases that they need.

use llspv_ir::{
    AtomicOp, Body, CallSite, CallSiteData, ConstantKind, EntityRef, FastMath, Flags, Func, Inst,
    Instruction, Module, Op, RefusedIntrinsics, Result, SecondaryMap, Site, Type, Value, print,
};
use smallvec::SmallVec;

use super::attributes::{self, ARGUMENT_ALIGNMENT, Owner};
use super::intrinsic_calls::IntrinsicCall;
use super::{assembly, check_steps};
use crate::write::adapt::depends_on_release;
use crate::write::handles::is_handle;
use crate::write::intrinsics::{Declaration, Declarations, NEVER};
use crate::write::release::{Choice, refused};

/// Returns the instructions whose form may depend on the release, in order. Listing them on the way
/// spares a second walk over all the others.
pub(super) fn conform(
    module: &mut Module,
    declarations: &Declarations,
    choice: &mut Choice,
) -> Result<Vec<(Func, Inst)>> {
    let (sites, unsettled) = Default::default();
    let mut walk = Walk { module, declarations, choice, sites, unsettled };
    for func in walk.module.functions.keys() {
        let Some(mut body) = walk.module.functions[func].body.take() else { continue };
        let outcome = walk.body(func, &mut body);
        walk.module.functions[func].body = Some(body);
        outcome?;
    }
    Ok(walk.unsettled)
}

/// Whether no rule applies to an operation, and every release has it as it is. This fast path covers
/// most of unoptimised code.
#[inline]
fn is_plain(op: &Op) -> bool {
    match *op {
        Op::Load { access, .. } | Op::Store { access, .. } => !access.is_atomic(),
        Op::Binary { flags, .. } => !flags.contains(Flags::DISJOINT),
        Op::Param | Op::Alloca { .. } | Op::Return { .. } | Op::Jump { .. } => true,
        Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::ShuffleVector { .. } => true,
        _ => false,
    }
}

struct Walk<'a> {
    module: &'a mut Module,
    declarations: &'a Declarations,
    choice: &'a mut Choice,
    /// The replacement of each call site, where that is the same for all its calls.
    sites: SecondaryMap<CallSite, Option<CallSite>>,
    unsettled: Vec<(Func, Inst)>,
}

impl Walk<'_> {
    fn body(&mut self, func: Func, body: &mut Body) -> Result<()> {
        let mut next = 0;
        while let Some(skipped) =
            body.insts.values().as_slice()[next..].iter().position(|it| !is_plain(&it.op))
        {
            let inst = Inst::new(next + skipped);
            let outcome = self.instruction(func, body, inst);
            outcome.map_err(|fault| fault.at(Site::Inst(func, body.origin(inst).inst())))?;
            next = inst.index() + 1;
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, func: Func, body: &mut Body, inst: Inst) -> Result<()> {
        let Instruction { op, ty } = &mut body.insts[inst];
        let (module, ty) = (&*self.module, *ty);
        // Releases differ in the aggregates on which they allow fast-math flags.
        if let Op::Select { math, .. } | Op::Phi { math, .. } | Op::Call { math, .. } = op
            && !math.is_empty()
            && module.types.is_aggregate(ty)
        {
            *math = FastMath::empty();
        }
        if depends_on_release(op) {
            self.unsettled.push((func, inst));
        }
        match *op {
            Op::Call { .. } => self.call(func, body, inst),
            // A phi in a block without predecessors has no entries, which LLVM 15's text cannot express.
            Op::Phi { incoming, .. } if incoming.is_empty() => {
                *op = Op::Freeze { value: self.module.constants.poison(ty).into() };
                Ok(())
            }
            Op::Gep { source, indices, .. } => check_steps(module, source, &body[indices]),
            Op::Load { access, .. } if access.is_atomic() => self.atomic(None, ty),
            Op::Store { value, access, .. } if access.is_atomic() => {
                self.atomic(None, body.type_of(&module.constants, value))
            }
            Op::CmpXchg { new, .. } => self.atomic(None, body.type_of(&module.constants, new)),
            Op::AtomicRmw { op, .. } => self.atomic(Some(op), ty),
            _ => Ok(()),
        }
    }

    /// Checks an atomic access to a `ty`. `op` is the operation of an `atomicrmw`.
    fn atomic(&mut self, op: Option<AtomicOp>, ty: Type) -> Result<()> {
        use AtomicOp::*;
        let module = &*self.module;
        let construct = || {
            let operation = op.map_or("access".into(), |op| format!("`{}`", op.keyword()));
            format!("an atomic {operation} on `{}`", print::ty(module, ty))
        };
        let is_vector = module.types.lanes(ty).is_some();
        if is_handle(module, ty) || (is_vector && op == Some(Xchg)) {
            return Err(refused(construct()));
        }
        let first = match op {
            Some(FMaximumNum | FMinimumNum) => 23,
            None if is_vector => 22,
            Some(FMaximum | FMinimum) => 21,
            Some(USubCond | USubSat) => 20,
            _ if is_vector => 19,
            Some(UIncWrap | UDecWrap) => 16,
            _ => 15,
        };
        self.choice.require(first, construct)
    }

    fn call(&mut self, func: Func, body: &mut Body, inst: Inst) -> Result<()> {
        let Op::Call { math, site, callee, args } = body[inst].op else { return Ok(()) };
        let constants = &self.module.constants;
        let kind = callee.constant().map(|callee| &constants[callee].kind);
        let site = match (self.sites[site], kind) {
            (_, Some(ConstantKind::InlineAsm(asm))) => {
                let asm = (**asm).clone();
                if self
                    .module
                    .types
                    .address_space(body.type_of(constants, callee))
                    .unwrap_or_default()
                    .0
                    != 0
                {
                    return Err(refused("inline assembly outside address space 0"));
                }
                let site = self.site(site, Owner::AssemblyCall, body, &body[args])?;
                assembly::check(self.module, &asm, self.module.attributes[site])?;
                site
            }
            (Some(known), _) => known,
            (None, _) => self.site(site, Owner::Call, body, &body[args])?,
        };
        body.insts[inst].op = Op::Call { math, site, callee, args };
        match self.declarations.of_callee(self.module, callee) {
            Some((callee, declaration)) => self.intrinsic(func, body, inst, callee, declaration),
            None => Ok(()),
        }
    }

    fn site(
        &mut self,
        site: CallSite,
        owner: Owner,
        body: &Body,
        args: &[Value],
    ) -> Result<CallSite> {
        let module = &mut *self.module;
        let data = module.attributes[site];
        let fixed = module.types.parts(data.signature).count() - 1;
        let further = args[fixed..].iter().map(|&arg| body.type_of(&module.constants, arg));
        let further: SmallVec<[Type; 8]> = further.collect();
        let mut passed = module.types.parts(data.signature).chain(further.iter().copied());
        if let Some(ty) = passed.find(|&ty| module.types.align(ty).bytes() > ARGUMENT_ALIGNMENT) {
            self.choice.require(19, || format!("passing `{}` in a call", print::ty(module, ty)))?;
        }
        drop(passed);
        let attributes = attributes::conform(module, data, owner, &further)?;
        let new = module.attributes.call_site(CallSiteData { attributes, ..data });
        if owner == Owner::Call && !module.types.is_variadic(data.signature) {
            self.sites[site] = Some(new);
        }
        Ok(new)
    }

    fn intrinsic(
        &mut self,
        caller: Func,
        body: &mut Body,
        inst: Inst,
        callee: Func,
        declaration: Declaration,
    ) -> Result<()> {
        self.unsettled.push((caller, inst));
        let (module, choice) = (&mut *self.module, &mut *self.choice);
        let Op::Call { site, args, .. } = body[inst].op else { return Ok(()) };
        if let Some(intrinsic) = declaration.intrinsic {
            let call = IntrinsicCall { intrinsic, caller, callee, site, args: &body[args] };
            if let Some(op) = call.replacement(module) {
                body.insts[inst].op = op;
                return Ok(());
            }
            call.check(module, choice)?;
        }
        let name = module.function_name(callee);
        match declaration.first {
            _ if declaration.is_optional() => Ok(()),
            NEVER if declaration.intrinsic.is_none() => Err(RefusedIntrinsics::fault(name)),
            NEVER => Err(refused(format!("`{}` with this type", name.escape_ascii()))),
            first => choice.require(first, || format!("the intrinsic `{}`", name.escape_ascii())),
        }
    }
}
