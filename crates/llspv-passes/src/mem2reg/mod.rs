//! Turns local variables into SSA values (mem2reg), placing phis as Cytron et al. (1991) do.
//!
//! A target with logical addressing cannot keep a pointer in memory, so a variable that holds one
//! has to go. The pass promotes every variable that it can, whatever its type:
//!
//! ```text
//! %slot = alloca ptr
//! store ptr %buffer, ptr %slot  =>  store i32 1, ptr %buffer
//! %p = load ptr, ptr %slot
//! store i32 1, ptr %p
//! ```
//!
//! The unit of promotion is a range of bytes in a variable, as in scalar replacement of aggregates:
//! the variable's address must not escape, and every access that overlaps the range must have the
//! same offset and type. This file finds those ranges, and [`ssa`] replaces their loads.
//! [`promote_variables`] also cuts accesses that overlap without being alike into [`slices`], which
//! [`mem2reg()`] does not.
//!
//! Unoptimised code keeps the address of one variable in another, so promoting one may free the
//! next, and the pass runs in rounds.

mod records;
mod slices;
mod ssa;

use llspv_ir::{
    Align, Body, Builder, CastOp, EntityRef, EntitySet, Func, Inst, Intrinsic, IntrinsicClass,
    Module, Op, Result, Rewrite, Rewriter, SecondaryMap, Site, Type, Value, Visit, limits,
};

use self::records::remove_declarations;
use self::slices::Slices;
use self::ssa::{Accesses, rename};
use crate::opaque::{Opaque, Part};
use crate::{Context, dce, nothing};

/// Promotes the variables of every function. Those that cannot be promoted as they are accessed are cut into
/// [`slices`], and tried again.
pub fn promote_variables(module: &mut Module, cx: &mut Context) -> Result<()> {
    let intrinsics = module.intrinsics();
    // Deleting an `llvm.assume` would leave its operand bundles to the next call.
    let is_hint = |func| {
        intrinsics[func]
            .is_some_and(|it| it.class() == IntrinsicClass::Hint && it != Intrinsic::Assume)
    };
    let has_variable = |module: &Module, func: Func| {
        let mut insts = module.functions[func].body.iter().flat_map(|body| body.insts.values());
        insts.any(|it| matches!(it.op, Op::Alloca { .. }))
    };
    for func in module.functions.keys() {
        if !has_variable(module, func) {
            continue;
        }
        cx.rewriter.order_blocks(module, func)?;
        for _ in 0..limits::PROMOTION_ROUNDS {
            dce(module, func, &is_hint);
            let body = module.functions[func].body.as_ref().filter(|_| has_variable(module, func));
            let Some(addresses) = body.map(|body| addresses(module, body)) else { break };
            if promote(module, func, &addresses)? {
                continue;
            }
            let body = module.functions[func].body.take().expect("it has just been seen");
            let slices = Slices::find(module, &body, &addresses, cx.legality.cast_handle);
            module.functions[func].body = Some(body);
            let Some(mut slices) = slices else { break };
            cx.rewriter.rewrite(module, func, &mut slices)?;
        }
        module.functions[func].body.iter_mut().for_each(remove_declarations);
    }
    Ok(())
}

/// Promotes the variables of one function, and removes its dead code. `is_pure` is as for
/// [`dce()`].
///
/// Unoptimised code copies structs with `memcpy`, which would keep both ends in memory. A copy is
/// taken apart into loads and stores if its type is among the `opaque` ones.
pub fn mem2reg(
    module: &mut Module,
    rewriter: &mut Rewriter,
    func: Func,
    opaque: &Opaque,
    is_pure: &dyn Fn(Func) -> bool,
) -> Result<()> {
    rewriter.order_blocks(module, func)?;
    for _ in 0..limits::PROMOTION_ROUNDS {
        dce(module, func, is_pure);
        let Some(body) = &module.functions[func].body else { break };
        let addresses = addresses(module, body);
        let mut copies = SplitCopies { opaque, addresses: &addresses };
        if body.insts.keys().any(|inst| copies.copied(module, body, inst).is_some()) {
            rewriter.rewrite(module, func, &mut copies)?;
            continue;
        }
        if !promote(module, func, &addresses)? {
            break;
        }
    }
    module.functions[func].body.iter_mut().for_each(remove_declarations);
    Ok(())
}

/// Runs one round on a definition, and returns whether it found anything to promote.
fn promote(module: &mut Module, func: Func, addresses: &Addresses) -> Result<bool> {
    let body = module.functions[func].body.as_ref().expect("it is a definition");
    let accesses = promotable(module, body, addresses);
    if accesses.is_empty() {
        return Ok(false);
    }
    let body = module.functions[func].body.take().expect("it has just been seen");
    module.functions[func].body = Some(
        rename(module, &body, &accesses, addresses)
            .map_err(|fault| fault.at(Site::Function(func)))?,
    );
    Ok(true)
}

/// An address at a constant number of bytes from the start of a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Address {
    variable: Inst,
    offset: u64,
}

type Addresses = SecondaryMap<Inst, Option<Address>>;

/// Finds the instructions whose result is such an address: an `alloca` of one element, and the
/// casts and constant offsets of one.
fn addresses(module: &Module, body: &Body) -> Addresses {
    let mut addresses = Addresses::new();
    for (inst, data) in &body.insts {
        let of = |pointer: Value| addresses[pointer.inst()?];
        let address = match data.op {
            Op::Alloca { count, .. } if module.constants.bits(count) == Some(1) => {
                Some(Address { variable: inst, offset: 0 })
            }
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => of(value),
            Op::Gep { source, base, indices, .. } => of(base).and_then(|base| {
                let step = module.constant_offset(source, &body[indices])?;
                Some(Address { offset: base.offset.checked_add_signed(step)?, ..base })
            }),
            _ => continue,
        };
        addresses[inst] = address.filter(|_| module.types.address_space(data.ty).is_some());
    }
    addresses
}

/// Turns each `memcpy` of a member that has pointers or handles into loads and stores of its parts.
struct SplitCopies<'a> {
    opaque: &'a Opaque,
    addresses: &'a Addresses,
}

impl SplitCopies<'_> {
    /// Returns the type that an instruction copies, if it is a `memcpy` to take apart.
    fn copied(&self, module: &Module, body: &Body, inst: Inst) -> Option<Type> {
        let Op::Call { callee, args, .. } = body[inst].op else { return None };
        let &[to, from, size, volatile] = &body[args] else { return None };
        let is_copy =
            module.intrinsic(module.constants.function(callee)?) == Some(Intrinsic::MemCpy);
        let size = module
            .constants
            .bits(size)
            .filter(|_| is_copy && module.constants.is_zero_value(volatile))?;
        [to, from].into_iter().find_map(|pointer| {
            let Address { variable, offset } = self.addresses[pointer.inst()?]?;
            let Op::Alloca { allocated, .. } = body[variable].op else { return None };
            self.opaque.member_at(&module.types, allocated, offset, size)
        })
    }
}

impl Rewrite for SplitCopies<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (Op::Call { args, .. }, Some(ty)) =
            (visit.op, self.copied(b.module, visit.old, visit.inst))
        else {
            return Ok(None);
        };
        let ends = [b.body[args][0], b.body[args][1]];
        for Part { offset, ty, .. } in self.opaque.parts(b, ty)? {
            let [to, from] = ends.map(|pointer| b.byte_offset(pointer, offset));
            let value = b.load(ty, from, Align::ONE);
            b.store(value, to, Align::ONE);
        }
        Ok(Some(nothing(b)))
    }
}

/// Returns the loads and stores of each range of bytes that can be promoted.
fn promotable(module: &Module, body: &Body, addresses: &Addresses) -> Accesses {
    let (mut escaped, mut found) = (EntitySet::new(), Vec::<(Address, Inst, Type)>::new());
    for (inst, data) in &body.insts {
        let mut escape = |value: Value| {
            if let Some(address) = value.inst().and_then(|inst| addresses[inst]) {
                escaped.insert(address.variable);
            }
        };
        let (pointer, ty, access) = match data.op {
            Op::Load { pointer, access } => (pointer, data.ty, access),
            Op::Store { value, pointer, access } => {
                escape(value);
                (pointer, body.type_of(&module.constants, value), access)
            }
            // Comparing an address does not let it escape. The `alloca` stays for the comparison,
            // and its contents can be promoted all the same.
            Op::Compare { .. } => continue,
            _ if addresses[inst].is_some() => continue,
            _ => {
                body.for_each_operand(inst, escape);
                continue;
            }
        };
        if access.volatile {
            escape(pointer);
        }
        found.extend(pointer.inst().and_then(|inst| addresses[inst]).map(|at| (at, inst, ty)));
    }
    found.retain(|entry| !escaped.contains(entry.0.variable));
    found.sort_unstable_by_key(|entry| (entry.0, entry.1.index()));
    // Each run of overlapping accesses is one range, which is promoted if they are all alike.
    let (mut accesses, mut rest) = (Accesses::default(), &found[..]);
    while let Some(&(first, _, ty)) = rest.first() {
        let mut end = 0;
        let overlaps = |&&(address, _, ty): &&(Address, Inst, Type)| {
            let is_inside =
                address == first || (address.variable == first.variable && address.offset < end);
            end = end.max(address.offset.saturating_add(module.types.store_size(ty)));
            is_inside
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().take_while(overlaps).count());
        if group.iter().all(|entry| (entry.0, entry.2) == (first, ty)) {
            accesses.add(first, ty, group.iter().map(|entry| entry.1));
        }
    }
    accesses
}
