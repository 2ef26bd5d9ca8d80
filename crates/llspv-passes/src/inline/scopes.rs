//! Says of each inlined location which call it has been inlined at.

use llspv_ir::debug::{DebugInfo, Di, Field, Kind};
use llspv_ir::{Builder, Location, Result};
use rustc_hash::FxHashMap;

/// For one call, the new `inlined_at` for each one that the callee's locations have. A callee may have
/// inlined code itself, whose chain of calls is copied so that it can end in this one.
pub(super) struct CallChains(FxHashMap<Di, Di>);

impl CallChains {
    /// Returns `None` if the call has no scope, which leaves the callee's locations as they are.
    pub fn new(debug: &mut DebugInfo, call: Location) -> Option<Self> {
        let Location { line, column, scope, inlined_at, .. } = call;
        let add = || add_call(debug, [line.into(), column.into(), scope.into()], inlined_at);
        (!scope.is_null()).then(add).map(|site| Self(FxHashMap::from_iter([(Di::NULL, site)])))
    }

    pub fn moved(&mut self, b: &mut Builder, location: Location) -> Result<Location> {
        if location.scope.is_null() {
            return Ok(location);
        }
        let debug = &mut b.module.debug;
        let (mut missing, mut next) = (Vec::new(), location.inlined_at);
        while !self.0.contains_key(&next) {
            missing.push(next);
            next = debug.get(next).get(Field::InlinedAt).id;
        }
        let mut inlined_at = self.0[&next];
        for &old in missing.iter().rev() {
            let place = PLACE.map(|field| debug.get(old).number(field));
            inlined_at = add_call(debug, place, inlined_at);
            self.0.insert(old, inlined_at);
        }
        b.spend(missing.len() as u64)?;
        Ok(Location { inlined_at, ..location })
    }
}

const PLACE: [Field; 3] = [Field::Line, Field::Column, Field::Scope];

fn add_call(debug: &mut DebugInfo, place: [u64; 3], inlined_at: Di) -> Di {
    let [line, column, scope] = std::array::from_fn(|index| (PLACE[index], place[index]));
    debug.add(Kind::Location, true, &[line, column, scope, (Field::InlinedAt, inlined_at.into())])
}
