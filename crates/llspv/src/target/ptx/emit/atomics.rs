//! Writes atomic operations and fences.
//!
//! From sm_70 on, PTX has C++'s orderings and scopes, and a sequentially consistent access is
//! `fence.sc` and then an acquiring or releasing one. Before that there are only volatile accesses,
//! relaxed updates and `membar`, which goes before a release and after an acquire.
//!
//! | IR | sm_70 | sm_60 |
//! |---|---|---|
//! | `load atomic … acquire` | `ld.acquire.sys` | `ld.volatile`, `membar.sys` |
//! | `store atomic … seq_cst` | `fence.sc.sys`, `st.release.sys` | `membar.sys`, `st.volatile` |
//!
//! Local memory belongs to one thread and has no atomic instructions, so it gets plain ones.

use std::ops::Range;

use llspv_ir::{Access, AtomicOp, Ordering, Predicate, Result, SyncScope, Value};

use super::function::{Writer, unexpected};
use super::memory::Place;
use super::scalar::Scalar;
use super::spaces::Space;
use super::text::Operand;
use crate::options::WidestScope;

impl Writer<'_, '_> {
    /// Writes a load or a store, through `access_place`, with the modifiers and the fences that it
    /// needs to be volatile or atomic.
    #[inline]
    pub(super) fn ordered_access<T>(
        &mut self,
        mut place: Place,
        access: Access,
        is_store: bool,
        access_place: impl FnOnce(&mut Self, Place) -> Result<T>,
    ) -> Result<T> {
        if !(access.volatile || access.is_atomic()) || !is_shared_by_threads(place.space) {
            return access_place(self, place);
        }
        let access = self.narrowed(access, place.space);
        let acquires = !is_store && access.ordering >= Ordering::Acquire;
        let releases = is_store && access.ordering >= Ordering::Acquire;
        let order = self.before_access(access, acquires, releases);
        place.order =
            if access.is_atomic() && self.has_orderings() { order } else { [".volatile", ""] };
        let result = access_place(self, place);
        self.after_access(access, acquires);
        result
    }

    /// Narrows the scope of an access to the threads that can reach its memory. Those of shared
    /// memory are one block's, or from sm_90 on those of several.
    fn narrowed(&self, access: Access, space: Space) -> Access {
        let widest = match space {
            Space::Shared if self.e.ptx.device.sm < 90 => SyncScope::Workgroup,
            Space::Shared => SyncScope::Device,
            _ => SyncScope::System,
        };
        Access { scope: access.scope.min(widest), ..access }
    }

    fn has_orderings(&self) -> bool {
        self.e.ptx.device.sm >= 70
    }

    /// Writes the fence that an atomic access needs before it, and returns its modifiers.
    fn before_access(
        &mut self,
        access: Access,
        acquires: bool,
        releases: bool,
    ) -> [&'static str; 2] {
        if access.ordering == Ordering::SeqCst || (releases && !self.has_orderings()) {
            self.fence(Ordering::SeqCst, access.scope);
        }
        let order = match (acquires, releases) {
            _ if !self.has_orderings() => "",
            (true, true) => ".acq_rel",
            (true, false) => ".acquire",
            (false, true) => ".release",
            (false, false) => ".relaxed",
        };
        [order, self.scope(access.scope)]
    }

    fn after_access(&mut self, access: Access, acquires: bool) {
        if acquires && !self.has_orderings() {
            self.fence(Ordering::Acquire, access.scope);
        }
    }

    fn scope(&self, scope: SyncScope) -> &'static str {
        match scope {
            SyncScope::System if self.e.options.widest_scope == WidestScope::AllDevices => ".sys",
            SyncScope::System | SyncScope::Device => ".gpu",
            _ => ".cta",
        }
    }

    pub(super) fn fence(&mut self, ordering: Ordering, scope: SyncScope) {
        let opcode = match (ordering, self.scope(scope)) {
            _ if scope == SyncScope::SingleThread => return,
            (_, ".gpu") if !self.has_orderings() => ["membar", ".gl"],
            (_, scope) if !self.has_orderings() => ["membar", scope],
            (Ordering::SeqCst, scope) => ["fence.sc", scope],
            (_, scope) => ["fence.acq_rel", scope],
        };
        self.e.text.instruction(&opcode, &[]);
    }

    pub(super) fn atomic_update(
        &mut self,
        op: AtomicOp,
        pointer: Value,
        value: Value,
        access: Access,
    ) -> Result<Range<usize>> {
        use AtomicOp as A;
        let (scalar, mut operand) = (self.lane_scalar(self.type_of(value))?, self.scalar(value)?);
        if matches!(op, A::Sub | A::FSub) {
            operand = self.negate(scalar, operand);
        }
        let (name, ty) = match op {
            A::Xchg => ("exch", scalar.bits()),
            A::And | A::Or | A::Xor => (op.keyword(), scalar.bits()),
            A::Add | A::Sub | A::FAdd | A::FSub => ("add", scalar.exact(false)),
            A::Max | A::UMax => ("max", scalar.exact(op == A::Max)),
            A::Min | A::UMin => ("min", scalar.exact(op == A::Min)),
            _ => return Err(unexpected(op.keyword())),
        };
        let place = self.writable_place(pointer, access.align)?;
        let old = if place.space == Space::Local {
            self.update_locally(place, scalar, |w, old| match op {
                A::Xchg => operand,
                _ => w.compute(
                    &[name, if op.is_float() { ".rn" } else { "" }, ty],
                    scalar,
                    [old, operand],
                ),
            })
        } else {
            let mut flush = "";
            if scalar == Scalar::F16 {
                self.e.ptx.device.require(70, 63, "an atomic addition of `half`")?;
                flush = ".noftz";
            }
            self.atom(place, access, [name, flush, ty], scalar, &[operand])
        };
        Ok(self.keep([old]))
    }

    pub(super) fn compare_exchange(
        &mut self,
        pointer: Value,
        [expected, new]: [Value; 2],
        access: Access,
        failure: Ordering,
    ) -> Result<Range<usize>> {
        let scalar = self.lane_scalar(self.type_of(new))?;
        let (expected, new) = (self.scalar(expected)?, self.scalar(new)?);
        let ordering = access.ordering.join(failure);
        let place = self.writable_place(pointer, access.align)?;
        let old = if place.space == Space::Local {
            self.update_locally(place, scalar, |w, old| {
                let matches = w.test(Predicate::Eq, scalar, [old, expected]);
                w.choose(scalar, matches, new, old)
            })
        } else {
            let access = Access { ordering, ..access };
            self.atom(place, access, ["cas", "", scalar.bits()], scalar, &[expected, new])
        };
        let swapped = self.test(Predicate::Eq, scalar, [old, expected]);
        Ok(self.keep([old, swapped]))
    }

    /// Writes `atom` with its fences, and returns the old value.
    fn atom(
        &mut self,
        place: Place,
        access: Access,
        [name, flush, ty]: [&str; 3],
        scalar: Scalar,
        operands: &[Operand],
    ) -> Operand {
        use Ordering::{AcqRel, Acquire, Release, SeqCst};
        let operands =
            super::function::Operands::from_iter(operands.iter().map(|&it| self.source(it)));
        let acquires = matches!(access.ordering, Acquire | AcqRel | SeqCst);
        let releases = matches!(access.ordering, Release | AcqRel | SeqCst);
        let access = self.narrowed(access, place.space);
        let [order, scope] = self.before_access(access, acquires, releases);
        let old = self.new_register(scalar);
        let opcode = ["atom", order, scope, place.space.suffix(), ".", name, flush, ty];
        let text = self.e.text.begin(&opcode).operand(old).address(place.address);
        operands.into_iter().fold(text, |text, operand| text.operand(operand)).end();
        self.after_access(access, acquires);
        old
    }

    /// Loads a scalar from local memory, stores what `update` makes of it, and returns the old one.
    fn update_locally(
        &mut self,
        place: Place,
        scalar: Scalar,
        update: impl FnOnce(&mut Self, Operand) -> Operand,
    ) -> Operand {
        let old = self.new_register(scalar);
        self.e.text.begin(&["ld.local", scalar.stored()]).operand(old).address(place.address).end();
        let new = update(self, old);
        let new = self.source(new);
        self.e.text.begin(&["st.local", scalar.stored()]).address(place.address).operand(new).end();
        old
    }
}

fn is_shared_by_threads(space: Space) -> bool {
    !matches!(space, Space::Local | Space::Const | Space::Param)
}
