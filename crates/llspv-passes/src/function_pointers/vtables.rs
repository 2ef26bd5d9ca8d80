//! Finds the slots that virtual functions have in the vtables of the Itanium C++ ABI.
//!
//! An object holds the address of an *address point* in its vtable, and a virtual call loads the
//! callee at a constant offset from there:
//!
//! ```text
//! @_ZTV5Shape = constant [4 x ptr] [ptr null, ptr null, ptr @area, ptr @name]
//! store ptr getelementptr (i8, ptr @_ZTV5Shape, i64 16), ptr %this    ; the address point
//!
//! %vptr = load ptr, ptr %this
//! %slot = getelementptr i8, ptr %vptr, i64 8
//! %f = load ptr, ptr %slot                                            ; may be @name, but not @area
//! ```
//!
//! That holds only for a function whose address is nowhere but in vtables. Any other may be the
//! callee of every call of its type.

use llspv_ir::{
    Builder, CastOp, Constant, ConstantKind, EntitySet, Func, Global, Module, Op, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::references::References;

/// The offset from an address point at which a call loads its callee, if it looks like a virtual one.
pub(super) type Slot = Option<i64>;

/// The most pairs of a function and an address point that are listed. Beyond that, a vtable counts
/// as any other table does.
const MOST_SLOTS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Vtables {
    /// The functions whose addresses are only in vtables.
    virtuals: EntitySet<Func>,
    slots: FxHashSet<(Func, i64)>,
}

/// Returns the slot from which `callee` is loaded.
pub(super) fn slot_of(b: &Builder, callee: Value) -> Slot {
    let Op::Load { pointer, .. } = b.definition(callee)? else { return None };
    let (vptr, offset) = match b.definition(pointer)? {
        Op::Gep { source, base, indices, .. } => {
            (base, b.module.constant_offset(source, &b.body[indices])?)
        }
        _ => (pointer, 0),
    };
    matches!(b.definition(vptr)?, Op::Load { .. }).then_some(offset)
}

impl Vtables {
    pub fn of(module: &Module, references: &References) -> Self {
        let is_vtable = |global: Global| {
            let data = &module.globals[global];
            data.is_constant
                && [b"_ZTV", b"_ZTC"].iter().any(|it| module.symbols[data.name].starts_with(*it))
        };
        let mut points = FxHashMap::<Global, Vec<i64>>::default();
        for constant in references.constants.iter() {
            if let Some((global, offset)) =
                address_point(module, constant).filter(|it| is_vtable(it.0))
            {
                points.entry(global).or_default().push(offset);
            }
        }
        // Code that names a vtable itself may compute an address point that is not listed.
        let mut elsewhere = Vec::new();
        for (_, body) in module.bodies().filter(|_| !points.is_empty()) {
            for (inst, data) in &body.insts {
                let mut is_callee = matches!(data.op, Op::Call { .. });
                body.for_each_operand(inst, |operand| {
                    elsewhere
                        .extend(operand.constant().filter(|_| !std::mem::take(&mut is_callee)));
                    is_callee = false;
                });
            }
        }
        elsewhere
            .iter()
            .flat_map(|&it| module.constants.global(it))
            .for_each(|it| _ = points.remove(&it));
        let mut vtables = Self::default();
        for global in references.globals.iter() {
            let Some(initializer) = module.globals[global].initializer else { continue };
            let points = points.get(&global).map_or(&[][..], Vec::as_slice);
            let size = module.types.size(module.globals[global].value_type) as usize;
            if points.is_empty()
                || size.saturating_mul(points.len()) > MOST_SLOTS - vtables.slots.len()
            {
                elsewhere.push(initializer);
            } else {
                vtables.add(module, initializer, 0, points, &mut elsewhere);
            }
        }
        let mut seen = EntitySet::new();
        while let Some(constant) = elsewhere.pop() {
            if seen.insert(constant) {
                module
                    .constants
                    .function(constant)
                    .into_iter()
                    .for_each(|it| _ = vtables.virtuals.remove(it));
                module.constants.for_each_part(constant, |part| elsewhere.push(part));
            }
        }
        vtables
    }

    /// Lists the functions in the part of a vtable that starts at `offset`. Any other entry is added
    /// to `others`.
    fn add(
        &mut self,
        module: &Module,
        part: Constant,
        offset: i64,
        points: &[i64],
        others: &mut Vec<Constant>,
    ) {
        let data = &module.constants[part];
        if let ConstantKind::Aggregate(members) = &data.kind {
            for (index, &member) in (0..).zip(members) {
                let (_, start) =
                    module.types.member_and_offset(data.ty, index).expect("it is a member");
                if module.types.holds_pointer(module.constants[member].ty) {
                    self.add(module, member, offset + start as i64, points, others);
                } else {
                    others.push(member);
                }
            }
        } else if let Some(func) = module.constants.function(without_casts(module, part)) {
            self.virtuals.insert(func);
            self.slots.extend(points.iter().map(|point| (func, offset.wrapping_sub(*point))));
        } else {
            others.push(part);
        }
    }

    /// Whether a call that loads its callee from `slot` may call `func`.
    pub fn may_hold(&self, slot: Slot, func: Func) -> bool {
        slot.is_none_or(|slot| !self.virtuals.contains(func) || self.slots.contains(&(func, slot)))
    }
}

fn without_casts(module: &Module, mut constant: Constant) -> Constant {
    while let ConstantKind::Expr(expr) = &module.constants[constant].kind
        && let Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } = expr.op
        && let Some(inner) = value.constant()
    {
        constant = inner;
    }
    constant
}

/// Returns the global and the offset, if a constant is a fixed offset from a global's address.
fn address_point(module: &Module, constant: Constant) -> Option<(Global, i64)> {
    let ConstantKind::Expr(expr) = &module.constants[constant].kind else { return None };
    let Op::Gep { source, base, indices, .. } = expr.op else { return None };
    let global = module.constants.global(without_casts(module, base.constant()?))?;
    Some((global, module.constant_offset(source, &expr.pool[indices.range()])?))
}
