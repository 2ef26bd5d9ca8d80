//! Says of each inlined location which call it has been inlined at.

use rustc_hash::FxHashMap;

use super::{DebugInfo, Di, Field, Kind};
use crate::Location;

/// For one call, the new `inlined_at` for each one that the callee's locations have. A callee may have
/// inlined code itself, whose chain of calls is copied so that it can end in this one.
pub struct CallChains(FxHashMap<Di, Di>);

impl CallChains {
    /// Returns `None` if the call has no scope, which leaves the callee's locations as they are.
    pub fn new(debug: &mut DebugInfo, call: Location) -> Option<Self> {
        let Location { line, column, scope, inlined_at, .. } = call;
        let add = || add_call(debug, [line.into(), column.into(), scope.into()], inlined_at);
        (!scope.is_null()).then(add).map(|site| Self(FxHashMap::from_iter([(Di::NULL, site)])))
    }

    /// Returns how many nodes have been added.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Returns a location of the callee as one of the caller.
    pub fn moved(&mut self, debug: &mut DebugInfo, location: Location) -> Location {
        if location.scope.is_null() {
            return location;
        }
        let (mut missing, mut next) = (Vec::new(), location.inlined_at);
        while !self.0.contains_key(&next) {
            if debug.get(next).kind != Kind::Location {
                return location;
            }
            missing.push(next);
            next = debug.get(next).get(Field::InlinedAt).id;
        }
        let mut inlined_at = self.0[&next];
        for &old in missing.iter().rev() {
            let place = PLACE.map(|field| debug.get(old).number(field));
            inlined_at = add_call(debug, place, inlined_at);
            self.0.insert(old, inlined_at);
        }
        Location { inlined_at, ..location }
    }
}

const PLACE: [Field; 3] = [Field::Line, Field::Column, Field::Scope];

fn add_call(debug: &mut DebugInfo, place: [u64; 3], inlined_at: Di) -> Di {
    let [line, column, scope] = std::array::from_fn(|index| (PLACE[index], place[index]));
    debug.add(Kind::Location, true, &[line, column, scope, (Field::InlinedAt, inlined_at.into())])
}
