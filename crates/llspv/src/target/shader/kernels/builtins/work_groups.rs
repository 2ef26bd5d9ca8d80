//! Lowers `work_group_broadcast`, and the reductions, scans and votes of a whole work-group.
//!
//! They go through a variable in local memory that has a slot for each work item, and so ask nothing of a
//! device's sub-groups. A scan is that of Hillis and Steele ("Data parallel algorithms", 1986):
//!
//! ```text
//! for (distance = 1; distance < count; distance *= 2)
//!     if (id >= distance) value = (the value of work item id - distance) + value
//! ```

use llspv_ir::{Align, Builder, Predicate, Type, Value};
use llspv_spirv::BuiltIn;

use super::Lower;
use crate::source::opencl::builtins::device::range::linear;
use crate::source::opencl::builtins::device::sub_groups::map_words;
use crate::source::opencl::builtins::operation::{Collective, Combiner, Fold, WorkItem};
use crate::source::opencl::builtins::{Call, Operator};
use crate::target::shader::kernels::interface::LocalSize;

impl Lower<'_> {
    pub(super) fn work_group(
        &mut self,
        b: &mut Builder,
        call: &Call,
        operation: Collective,
    ) -> Value {
        let (how, combiner) = match operation {
            Collective::All => (Fold::Reduce, Combiner::LogicalAnd),
            Collective::Any => (Fold::Reduce, Combiner::LogicalOr),
            Collective::Fold(how, combiner) => (how, combiner),
            Collective::Broadcast => {
                let zero = b.zero(Type::I32);
                let ids =
                    [1, 2, 3].map(|at| call.args.get(at).map_or(zero, |&id| b.zext(id, Type::I32)));
                let sizes = [0, 1].map(|axis| self.on_axis(b, WorkItem::LocalSize, axis));
                let source = linear(b, ids, sizes);
                return self.exchange(b, call.args[0], source);
            }
        };
        self.fold_work_group(b, how, call.operator(combiner), call.args[0])
    }

    fn fold_work_group(
        &mut self,
        b: &mut Builder,
        how: Fold,
        operator: Operator,
        value: Value,
    ) -> Value {
        let (id, count) =
            (self.input(b, BuiltIn::LocalInvocationIndex), self.volume(b, WorkItem::LocalSize));
        // Returns whether there is a work item this far before the caller, and if so, its value.
        let earlier = |this: &mut Self, b: &mut Builder, value, distance| {
            let (exists, source) = (b.compare(Predicate::Uge, id, distance), b.sub(id, distance));
            let source = b.select(exists, source, id);
            (exists, this.exchange(b, value, source))
        };
        let one = b.number(Type::I32, 1);
        let [inclusive, _] = b.do_while([value, one], |b, [value, distance]| {
            let (exists, lower) = earlier(self, b, value, distance);
            let combined = operator.apply(b, lower, value);
            let (value, distance) = (b.select(exists, combined, value), b.shl(distance, 1));
            ([value, distance], b.compare(Predicate::Ult, distance, count))
        });
        match how {
            Fold::InclusiveScan => inclusive,
            Fold::ExclusiveScan => {
                let (exists, lower) = earlier(self, b, inclusive, one);
                let identity = operator.identity(b, b.type_of(value));
                b.select(exists, lower, identity)
            }
            Fold::Reduce => {
                let last = b.sub(count, 1);
                self.exchange(b, inclusive, last)
            }
        }
    }

    /// Returns the `value` of the work item with the linear id `source`, one word at a time.
    fn exchange(&mut self, b: &mut Builder, value: Value, source: Value) -> Value {
        let size = match self.fixed_size() {
            Some(size) => LocalSize {
                fixed: size.iter().product::<u32>().saturating_mul(4),
                ..LocalSize::default()
            },
            None => LocalSize { for_each_work_item: 4, ..LocalSize::default() },
        };
        let slots = *self
            .exchange
            .get_or_insert_with(|| self.kernels.sized_local(b.module, Type::I32, size));
        let (slots, id) =
            (b.module.global_address(slots).into(), self.input(b, BuiltIn::LocalInvocationIndex));
        let [own, other] = [id, source].map(|index| b.element_offset(Type::I32, slots, index));
        map_words(b, value, |b, words| {
            for word in words {
                b.store(*word, own, Align::covering(4));
                self.wait_for_work_group(b);
                *word = b.load(Type::I32, other, Align::covering(4));
                self.wait_for_work_group(b);
            }
        })
    }
}
