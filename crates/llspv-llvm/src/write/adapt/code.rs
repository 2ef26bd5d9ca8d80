//! Adapts instructions in place, and removes the hints that the release cannot take.
//!
//! ```text
//! call void @llvm.lifetime.start.p0(ptr %x)
//!   =>
//! call void @llvm.lifetime.start.p0(i64 4, ptr %x)
//! ```

use llspv_ir::{
    AttributeList, Body, CallSite, CallSiteData, CastOp, EntityRef, Func, Inst, Instruction,
    Intrinsic, Module, Op, Result, SecondaryMap, Site, Type, Value,
};
use smallvec::SmallVec;

use super::bundles::Call;
use super::declarations::OldParameter;
use super::operations::{cast_op, drop_unknown_flags};
use crate::write::Release;
use crate::write::intrinsics::Declarations;

pub(super) fn adapt(
    module: &mut Module,
    declarations: &Declarations,
    unsettled: &[(Func, Inst)],
    release: Release,
) -> Result<()> {
    let mut walk = Walk {
        module,
        declarations,
        release,
        old_sites: SecondaryMap::new(),
        dropped: Vec::new(),
        markers: Vec::new(),
        has_stray_marker: false,
    };
    for of_function in unsettled.chunk_by(|a, b| a.0 == b.0) {
        let func = of_function[0].0;
        let Some(mut body) = walk.module.functions[func].body.take() else { continue };
        let outcome = of_function.iter().try_for_each(|&(_, inst)| {
            let outcome = walk.instruction(&mut body, inst);
            outcome.map_err(|fault| fault.at(Site::Inst(func, body.origin(inst).inst())))
        });
        walk.module.functions[func].body = Some(walk.without_dropped(body));
        outcome?;
    }
    Ok(())
}

struct Walk<'a> {
    module: &'a mut Module,
    declarations: &'a Declarations,
    release: Release,
    /// The call site for each intrinsic that gets an [`OldParameter`].
    old_sites: SecondaryMap<Func, Option<CallSite>>,
    /// The instructions of the current function that are to be removed. None has a result.
    dropped: Vec<Inst>,
    /// Its lifetime markers, and whether one is on a pointer that is not plainly an `alloca`. LLVM
    /// 22 does not allow that, and the others could be wrong without it, so then all are removed.
    markers: Vec<Inst>,
    has_stray_marker: bool,
}

impl Walk<'_> {
    #[inline]
    fn instruction(&mut self, body: &mut Body, inst: Inst) -> Result<()> {
        drop_unknown_flags(&mut body.insts[inst].op, self.release);
        match body[inst] {
            Instruction { op: Op::Cast { op, value, .. }, ty } => {
                let from = body.type_of(&self.module.constants, value);
                let new = cast_op(self.module, op, from, ty, self.release);
                if new != op {
                    body.insts[inst].op = Op::cast(new, value);
                }
                Ok(())
            }
            Instruction { op: Op::Bundle { .. }, .. } => self.bundles(body, inst),
            Instruction { op: Op::Call { .. }, .. } => self.call(body, inst),
            _ => Ok(()),
        }
    }

    /// Decides on a whole run of bundles, if `first` starts one.
    #[cold]
    fn bundles(&mut self, body: &Body, first: Inst) -> Result<()> {
        let is_bundle = |&inst: &Inst| matches!(body[inst].op, Op::Bundle { .. });
        if first.index().checked_sub(1).map(Inst::new).is_some_and(|it| is_bundle(&it)) {
            return Ok(());
        }
        let run = (first.index()..).map(Inst::new).take_while(is_bundle);
        let Op::Call { callee, args, .. } = body[Inst::new(first.index() + run.clone().count())].op
        else {
            self.dropped.extend(run);
            return Ok(());
        };
        let declaration = self.declarations.of_callee(self.module, callee).map(|it| it.1);
        let intrinsic = declaration.and_then(|it| it.intrinsic);
        // These calls may be dropped or replaced.
        let is_hint =
            intrinsic != Some(Intrinsic::Assume) && declaration.is_some_and(|it| it.is_optional());
        let call = Call { body, intrinsic, args: &body[args] };
        for inst in run {
            let Op::Bundle { tag, args } = body[inst].op else { continue };
            if is_hint || !call.keeps(self.module, tag, &body[args], self.release)? {
                self.dropped.push(inst);
            }
        }
        Ok(())
    }

    #[inline]
    fn call(&mut self, body: &mut Body, inst: Inst) -> Result<()> {
        let Op::Call { callee, args, .. } = body[inst].op else { return Ok(()) };
        let Some((func, declaration)) = self.declarations.of_callee(self.module, callee) else {
            return Ok(());
        };
        if !declaration.is_in(self.release) {
            if !declaration.is_optional() {
                let name =
                    format!("the intrinsic `{}`", self.module.function_name(func).escape_ascii());
                return Err(self.release.too_new(&name, declaration.last));
            } else if body[inst].ty == Type::VOID {
                self.dropped.push(inst);
            } else {
                body.insts[inst].op = Op::cast(CastOp::BitCast, body[args][0]);
            }
            return Ok(());
        }
        let Some(intrinsic) = declaration.intrinsic else { return Ok(()) };
        if let Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd = intrinsic {
            let pointer = body[args][0];
            let is_variable = |it: Inst| matches!(body[it].op, Op::Alloca { .. });
            self.has_stray_marker |= !pointer.inst().is_some_and(is_variable);
            self.markers.push(inst);
        }
        if let Some(parameter) = OldParameter::of(intrinsic, self.release) {
            self.add_argument(body, inst, func, parameter);
        }
        Ok(())
    }

    fn add_argument(&mut self, body: &mut Body, inst: Inst, func: Func, parameter: OldParameter) {
        let module = &mut *self.module;
        let Op::Call { math, site, callee, args } = body[inst].op else { return };
        let (old, (index, ty)) = (module.attributes[site], parameter.index_and_type());
        let number = match parameter {
            OldParameter::Size => size_of_variable(module, body, body[args][0]).unwrap_or(u64::MAX),
            OldParameter::AlignmentOf(pointer) => {
                let align = module.attributes.of_param(old.attributes, pointer).align;
                align.map_or(1, |align| align.bytes().min(1 << 31))
            }
        };
        let mut args = SmallVec::<[Value; 4]>::from_slice(&body[args]);
        args.insert(index, module.constants.number(&module.types, ty, number).into());
        let site = *self.old_sites[func].get_or_insert_with(|| {
            let (signature, attributes) = (parameter.signature(module, func), AttributeList::EMPTY);
            module.attributes.call_site(CallSiteData { signature, attributes, ..old })
        });
        body.insts[inst].op = Op::Call { math, site, callee, args: body.value_list(args) };
    }

    fn without_dropped(&mut self, body: Body) -> Body {
        if std::mem::take(&mut self.has_stray_marker) {
            self.dropped.extend(&self.markers);
        }
        self.markers.clear();
        if self.dropped.is_empty() {
            return body;
        }
        let mut keep = vec![true; body.insts.len()];
        self.dropped.drain(..).for_each(|inst| keep[inst.index()] = false);
        body.retain(&[], keep)
    }
}

fn size_of_variable(module: &Module, body: &Body, pointer: Value) -> Option<u64> {
    let Op::Alloca { allocated, count, .. } = body[pointer.inst()?].op else { return None };
    module.types.size(allocated).checked_mul(module.constants.bits(count)?)
}
