//! Lowers `work_group_broadcast`, and the reductions, scans and votes of a whole work-group.
//!
//! Warps exchange values through one buffer in shared memory, which has a slot for each warp:
//!
//! ```text
//! inclusive = scan within the warp
//! if this is the warp's last thread: slots[warp] = inclusive
//! barrier
//! before = slots[0] + … + slots[warp - 1]       ; for a reduction, all the warps' slots
//! barrier                                       ; after which the buffer is free again
//! result = before + inclusive
//! ```

use llspv_ir::{Align, Builder, Global, GlobalVariable, Linkage, Predicate, Type, Value};

use super::barriers::wait_for_block;
use super::warps::{Warp, highest_bit};
use super::work_items;
use crate::source::opencl::builtins::device::sub_groups::map_words;
use crate::source::opencl::builtins::operation::{Collective, Fold};
use crate::source::opencl::builtins::{Call, Operator};
use crate::space;
use crate::target::ptx::assembly;

/// A block has at most 1,024 threads, and so this many warps. Each slot has 64 bits.
const SLOTS: u64 = 32;

/// The module's buffer, which is made when it is first needed.
#[derive(Default)]
pub(super) struct Exchange(Option<Global>);

impl Exchange {
    pub fn lower(&mut self, b: &mut Builder, call: &Call, operation: Collective) -> Value {
        let value = call.args[0];
        match operation {
            Collective::All => {
                assembly::effect(b, "bar.red.and.pred $0, 0, $1;", Type::I1, &[value])
            }
            Collective::Any => {
                assembly::effect(b, "bar.red.or.pred $0, 0, $1;", Type::I1, &[value])
            }
            Collective::Broadcast => {
                let buffer = self.address(b);
                broadcast(b, buffer, value, &call.args[1..])
            }
            Collective::Fold(how, combiner) => {
                let (buffer, mut lanes) = (self.address(b), b.members(value));
                for lane in &mut lanes {
                    *lane = fold(b, buffer, how, call.operator(combiner), *lane);
                }
                b.compose(call.result, &lanes)
            }
        }
    }

    fn address(&mut self, b: &mut Builder) -> Value {
        let module = &mut *b.module;
        let global = *self.0.get_or_insert_with(|| {
            let name = module.symbols.fresh(b"__llspv_work_group_exchange".into());
            let ty = module.types.array(Type::I64, SLOTS);
            let variable = GlobalVariable {
                linkage: Linkage::Internal,
                align: Some(Align::covering(8)),
                initializer: Some(module.constants.undef(ty)),
                ..GlobalVariable::new(name, ty, space::LOCAL)
            };
            module.globals.push(variable)
        });
        module.global_address(global).into()
    }
}

/// Returns the `value` of the work item that has these local ids.
fn broadcast(b: &mut Builder, buffer: Value, value: Value, ids: &[Value]) -> Value {
    let zero = b.zero(Type::I32);
    let ids = [0, 1, 2].map(|axis| ids.get(axis).map_or(zero, |&id| b.zext(id, Type::I32)));
    let (source, own) = (work_items::linear_in_block(b, ids), work_items::local_linear_id(b));
    let (is_source, align) = (b.compare(Predicate::Eq, own, source), Align::covering(4));
    map_words(b, value, |b, words| {
        for words in words.chunks_mut(2 * SLOTS as usize) {
            let places = 0..words.len() as u64;
            let places = Vec::from_iter(places.map(|at| b.element_offset(Type::I32, buffer, at)));
            b.when(is_source, |b| {
                words
                    .iter()
                    .zip(&places)
                    .for_each(|(&word, &place)| _ = b.store(word, place, align));
            });
            wait_for_block(b);
            for (word, place) in words.iter_mut().zip(places) {
                *word = b.load(Type::I32, place, align);
            }
            wait_for_block(b);
        }
    })
}

/// Reduces or scans a scalar.
fn fold(b: &mut Builder, buffer: Value, how: Fold, operator: Operator, value: Value) -> Value {
    let (ty, align) = (b.type_of(value), Align::covering(8));
    let stored = if ty == Type::I1 { Type::I32 } else { ty };
    let slot = |b: &mut Builder, index| {
        let size_type = b.size_type(buffer);
        let index = b.zext(index, size_type);
        b.element_offset(Type::I64, buffer, index)
    };
    let (warp, warp_id) = (Warp::whole(b), work_items::warp_id(b));
    let inclusive = warp.scan(b, operator, value);
    let (lane, last) = (work_items::lane_id(b), highest_bit(b, warp.members));
    let is_last = b.compare(Predicate::Eq, lane, last);
    b.when(is_last, |b| {
        let (total, place) = (b.zext(inclusive, stored), slot(b, warp_id));
        b.store(total, place, align);
    });
    wait_for_block(b);

    let count = if matches!(how, Fold::Reduce) { work_items::warp_count(b) } else { warp_id };
    let (identity, zero) = (operator.identity(b, ty), b.zero(Type::I32));
    let has_any = b.compare(Predicate::Ne, count, 0);
    let before = b.value_when(has_any, identity, |b| {
        let [total, _] = b.do_while([identity, zero], |b, [total, index]| {
            let place = slot(b, index);
            let term = b.load(stored, place, align);
            let term = b.trunc(term, ty);
            let (total, next) = (operator.apply(b, total, term), b.add(index, 1));
            ([total, next], b.compare(Predicate::Ult, next, count))
        });
        total
    });
    wait_for_block(b);

    let own = match how {
        Fold::Reduce => return before,
        Fold::InclusiveScan => inclusive,
        Fold::ExclusiveScan => warp.previous(b, operator, inclusive),
    };
    let combined = operator.apply(b, before, own);
    b.select(has_any, combined, own)
}
