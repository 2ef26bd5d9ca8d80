//! The pass `lower-builtins`, which replaces the builtins that need PTX's own instructions.
//!
//! It handles OpenCL C's names and the `__spirv_*` ones alike, and leaves plain IR and inline
//! [`assembly`](super::assembly):
//!
//! ```text
//! %id = call i64 @get_local_id(i32 1)        %y = call i32 asm "mov.u32 $0, %tid.y;", "=r"()
//! call void @barrier(i32 1)             =>   %id = zext i32 %y to i64
//!                                            call void asm sideeffect "bar.sync 0;", ""()
//! ```
//!
//! The builtins that any target can compute are left to `expand-portable-builtins`. Whichever is
//! still called after all the passes is an error, which [`refuse_builtins`] reports.

mod approximations;
mod barriers;
mod images;
mod math;
mod printf;
mod refusal;
mod sub_groups;
mod warps;
mod work_groups;
mod work_items;

use llspv_ir::{
    AddressSpace, Builder, Fault, Func, Module, Op, Result, Site, SyncScope, Type, Value, Visit,
};
use llspv_passes::{Context, dce};
use llspv_spirv::Op as Spv;

pub(super) use self::approximations::approximate_fast_math;
use self::images::Samplers;
use self::printf::Printer;
pub(super) use self::refusal::refuse_builtins;
use self::work_groups::Exchange;
use super::{Ptx, assembly};
use crate::source::opencl::builtins::device::pairs::Pairs;
use crate::source::opencl::builtins::device::pointers;
use crate::source::opencl::builtins::device::rewrite::{Lowering, ReplaceBuiltins};
use crate::source::opencl::builtins::operation::{Operation as O, Spirv};
use crate::source::opencl::builtins::{self, Call, atomics};
use crate::space;

/// Runs the pass.
pub(super) fn lower_builtins(module: &mut Module, cx: &mut Context, ptx: &mut Ptx) -> Result<()> {
    sub_groups::check_required_sizes(module)?;
    let builtins = &builtins::find(module, &mut Vec::new());
    if builtins.is_empty() {
        return Ok(());
    }
    let (pairs, mut printer) =
        (&Pairs::of(module, cx.legality.name), Printer::new(cx.legality.spaces));
    let mut exchange = Exchange::default();
    for func in module.callers(|callee| builtins.get(callee).is_some()) {
        let refuse_pair = |&ty| pairs.refuse(ty).map_err(|fault| fault.at(Site::Function(func)));
        module.signature(func).1.iter().try_for_each(refuse_pair)?;
        let target = Lower {
            func,
            ptx,
            printer: &mut printer,
            exchange: &mut exchange,
            samplers: Samplers::default(),
            warnings: &mut cx.warnings,
        };
        cx.rewriter.rewrite(module, func, &mut ReplaceBuiltins { builtins, pairs, target })?;
        // Most code reads only some lanes of an id, and uses a constant sampler only by its name.
        dce(module, func, &|_| false);
    }
    Ok(())
}

/// What is needed to lower the calls in one function.
struct Lower<'a> {
    func: Func,
    ptx: &'a mut Ptx,
    printer: &'a mut Printer,
    exchange: &'a mut Exchange,
    samplers: Samplers,
    warnings: &'a mut Vec<Fault>,
}

impl Lowering for Lower<'_> {
    const TARGET: &'static str = "PTX";

    fn lower(&mut self, b: &mut Builder, visit: Visit, call: &Call) -> Result<Option<Value>> {
        let ptx = &mut *self.ptx;
        Ok(Some(match call.operation {
            O::WorkItem(query) => return Ok(work_items::lower(b, ptx, call, query)),
            O::Atomic(access, default) => atomics::expand(b, call, access, default),
            O::InitAtomic | O::InitAtomicBits => atomics::initialize(b, call),
            O::Collective(SyncScope::Workgroup, operation) => {
                self.exchange.lower(b, call, operation)
            }
            O::Collective(_, operation) => sub_groups::collective(b, ptx, call, operation),
            O::NonUniform(operation) => sub_groups::non_uniform(b, ptx, call, operation)?,
            O::IntelShuffle(how) => sub_groups::intel_shuffle(b, ptx, call, how)?,
            O::BlockRead { image: false } => sub_groups::place(b).block_read(b, call)?,
            O::BlockWrite { image: false } => sub_groups::place(b).block_write(b, call)?,
            O::Spirv(Spirv::Core(Spv::GroupNonUniformQuadBroadcast)) => {
                sub_groups::quad_broadcast(b, ptx, call)?
            }
            O::ReadClock(among) => read_clock(b, among, call.result),
            O::Printf => self.printf(b, visit, call)?,
            _ if let Some(value) = pointers::lower(b, call, points_into) => value,
            _ if let Some(form) = math::form(b, &ptx.device, call) => math::lower(b, call, form)?,
            _ => match barriers::lower(b, call)? {
                Some(nothing) => nothing,
                None => return images::lower(b, ptx, &mut self.samplers, call),
            },
        }))
    }
}

impl Lower<'_> {
    fn printf(&mut self, b: &mut Builder, visit: Visit, call: &Call) -> Result<Value> {
        let Op::Call { args, .. } = visit.old[visit.inst].op else { unreachable!("it is a call") };
        let result = self.printer.lower(b, call, (visit.old, visit.old[args][0]));
        let site = Site::Inst(self.func, visit.old.origin(visit.inst).inst());
        let warnings = self.printer.warnings.drain(..);
        self.warnings.extend(warnings.map(|message| Fault::unsupported(message).at(site)));
        result
    }
}

fn points_into(b: &mut Builder, pointer: Value, space: AddressSpace) -> Value {
    let test = match space {
        space::PRIVATE => "isspacep.local $0, $1;",
        space::LOCAL => "isspacep.shared $0, $1;",
        _ => "isspacep.global $0, $1;",
    };
    assembly::call(b, test, Type::I1, &[pointer])
}

/// Reads the multiprocessor's count of cycles, or the device's timer if the scope is wider.
fn read_clock(b: &mut Builder, among: SyncScope, ty: Type) -> Value {
    let register = if among > SyncScope::Workgroup { "%globaltimer" } else { "%clock64" };
    let time = assembly::effect(b, &format!("mov.u64 $0, {register};"), Type::I64, &[]);
    b.bitcast(time, ty)
}

/// Adds a statement to the top of the module, unless it is there.
fn declare(ptx: &mut Ptx, statement: &str) {
    if !ptx.declarations.iter().any(|it| it == statement) {
        ptx.declarations.push(statement.to_owned());
    }
}
