//! Keeps the source's variables known while the memory that holds them is promoted.
//!
//! ```text
//! #dbg_declare(ptr %slot, !x)
//! store i32 %v, ptr %slot        =>    #dbg_value(i32 %v, !x)
//! ```

use llspv_ir::debug::expression::Fragment;
use llspv_ir::debug::{Record, Role};
use llspv_ir::{Body, Inst, Module, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::{Address, Addresses};

/// How many of the source's variables stay known of those that share one `alloca`.
const MOST_SHARERS: usize = 8;

/// The records that declare a variable to be in an `alloca` of which a part is promoted, by address.
pub(super) struct Declarations(Vec<(Address, Record)>);

impl Declarations {
    /// Collects the declarations of the `promoted` allocas. Any other record that has the address of
    /// one loses its value, since that memory will no longer be written.
    pub fn find(
        body: &mut Body,
        addresses: &Addresses,
        promoted: impl Iterator<Item = Inst>,
    ) -> Self {
        let mut found = Vec::new();
        let promoted = FxHashSet::from_iter(promoted.take_while(|_| !body.records.is_empty()));
        let address =
            |value: &Value| addresses[value.inst()?].filter(|it| promoted.contains(&it.variable));
        for record in &mut body.records {
            match record.values.iter().find_map(address) {
                Some(address) if record.role == Role::Address => found.push((address, record)),
                Some(_) => record.values.clear(),
                None => {}
            }
        }
        found.sort_by_key(|entry| entry.0);
        for sharers in found.chunk_by_mut(|a, b| a.0.variable == b.0.variable) {
            sharers.iter_mut().skip(MOST_SHARERS).for_each(|entry| entry.1.values.clear());
        }
        let known = found.into_iter().filter(|entry| !entry.1.values.is_empty());
        Self(known.map(|(address, record)| (address, record.clone())).collect())
    }

    /// Adds records for the values that the range of a `ty` at `start` gets, each before its instruction.
    pub fn describe(
        &self,
        module: &mut Module,
        (start, ty): (Address, Type),
        values: impl Iterator<Item = (Inst, Value)> + Clone,
        records: &mut Vec<Record>,
    ) {
        let first = self.0.partition_point(|entry| entry.0.variable < start.variable);
        for (address, declaration) in self.0[first..].iter().take_while(|entry| entry.0 <= start) {
            let [offset, size] = [start.offset - address.offset, module.types.store_size(ty)];
            let mut part = Record { role: Role::Value, ..declaration.clone() };
            part.narrow(
                &mut module.debug,
                Fragment { offset: offset.saturating_mul(8), size: size.saturating_mul(8) },
            );
            let known = values.clone().take_while(|_| !part.values.is_empty());
            records.extend(known.map(|(before, value)| Record {
                before,
                values: smallvec![value],
                ..part.clone()
            }));
        }
    }
}

/// Removes the declarations of the variables that have got values. They stay until the last round,
/// since each round may promote another part of a variable.
pub(super) fn remove_declarations(body: &mut Body) {
    let key = |record: &Record| (record.variable, record.location.inlined_at);
    let promoted =
        FxHashSet::from_iter(body.records.iter().filter(|it| it.role == Role::Value).map(key));
    body.records.retain(|it| it.role != Role::Address || !promoted.contains(&key(it)));
}
