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
//! %f = load ptr, ptr %slot    ; may be @name, but not @area
//! ```
//!
//! That holds only for a function whose address is nowhere but in vtables. Any other may be the
//! callee of every call of its type.

use llspv_ir::{
    Builder, CastOp, Constant, ConstantKind, EntitySet, Func, Global, Module, Op, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::references::{References, for_each_constant_operand};

/// The offset from an address point at which a call loads its callee, if it looks like a virtual
/// one.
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
        let mut points = address_points(module, references);
        // The constants in which a function's address may lead anywhere.
        let mut elsewhere = Vec::new();
        for (_, body) in module.bodies().filter(|_| !points.is_empty()) {
            for instruction in body.insts.values() {
                for_each_constant_operand(module, body, instruction.op, |it| elsewhere.push(it));
            }
        }
        // Code that names a vtable itself may compute an address point that is not listed.
        for global in elsewhere.iter().filter_map(|&it| module.constants.global(it)) {
            points.remove(&global);
        }
        let mut vtables = Self::default();
        for global in references.globals.iter() {
            let Some(initializer) = module.globals[global].initializer else { continue };
            let size = module.types.size(module.globals[global].value_type) as usize;
            let room = MOST_SLOTS - vtables.slots.len();
            match points.get(&global).filter(|points| size.saturating_mul(points.len()) <= room) {
                Some(points) => vtables.add(module, initializer, 0, points, &mut elsewhere),
                None => elsewhere.push(initializer),
            }
        }
        let mut seen = EntitySet::new();
        while let Some(constant) = elsewhere.pop() {
            if let Some(func) = module.constants.function(constant) {
                vtables.virtuals.remove(func);
            } else if seen.insert(constant) {
                module.constants.for_each_part(constant, |part| elsewhere.push(part));
            }
        }
        vtables
    }

    /// Lists the functions in the part of a vtable that starts at `offset`. Any other entry is
    /// added to `others`.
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
                let ty = module.constants[member].ty;
                if module.types.holds_pointer(ty) && module.types.size(ty) > 0 {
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

    /// Returns the slots of each function whose address is only in vtables.
    pub fn into_slots(self) -> FxHashMap<Func, Vec<i64>> {
        let mut slots = FxHashMap::<_, Vec<_>>::default();
        for (func, slot) in self.slots.into_iter().filter(|it| self.virtuals.contains(it.0)) {
            slots.entry(func).or_default().push(slot);
        }
        slots
    }
}

/// Returns the offsets of the address points that are in use, for each vtable that has any.
fn address_points(module: &Module, references: &References) -> FxHashMap<Global, Vec<i64>> {
    let mut points = FxHashMap::<Global, Vec<i64>>::default();
    for (global, offset) in
        references.constants.iter().filter_map(|it| offset_in_global(module, it))
    {
        let (data, name) = (&module.globals[global], &module.symbols[module.globals[global].name]);
        if data.is_constant && (name.starts_with(b"_ZTV") || name.starts_with(b"_ZTC")) {
            points.entry(global).or_default().push(offset);
        }
    }
    points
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
fn offset_in_global(module: &Module, constant: Constant) -> Option<(Global, i64)> {
    let ConstantKind::Expr(expr) = &module.constants[constant].kind else { return None };
    let Op::Gep { source, base, indices, .. } = expr.op else { return None };
    let global = module.constants.global(without_casts(module, base.constant()?))?;
    Some((global, module.constant_offset(source, &expr.pool[indices.range()])?))
}
