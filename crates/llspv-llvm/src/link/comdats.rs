//! Chooses one among the inputs' comdats of each name.
//!
//! C++ puts an inline function into a comdat with all that belongs to it, such as the guard of a
//! static variable, so that one module's copy of the whole group serves the program.

use llspv_ir::{Fault, Global, Result, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blame;
use super::unit::{Id, Unit};
use crate::opened::{GlobalValue, Selection};

#[derive(Default)]
pub(super) struct Choice {
    /// The comdats that were not chosen, by their unit and name.
    pub losers: FxHashSet<(usize, Symbol)>,
    /// The pairs of variables that `exactmatch` requires to have the same initializer, of which the
    /// first was chosen. They can be compared only once they are in one module.
    pub must_match: Vec<[(usize, Global); 2]>,
}

/// A comdat in one unit.
#[derive(Clone, Copy)]
struct Comdat {
    unit: usize,
    name: Symbol,
    selection: Selection,
}

pub(super) fn choose(inputs: &[Unit]) -> Result<Choice> {
    let (mut choice, mut chosen) = (Choice::default(), FxHashMap::default());
    for (unit, input) in inputs.iter().enumerate() {
        for &(name, selection) in &input.comdats.declared {
            let new = Comdat { unit, name, selection };
            let old = chosen.entry(&input.module.symbols[name]).or_insert(new);
            if old.unit != unit {
                choice.decide(inputs, old, new)?;
            }
        }
    }
    Ok(choice)
}

impl Choice {
    /// Decides between the comdat that has been chosen so far and a later one.
    fn decide(&mut self, units: &[Unit], old: &mut Comdat, new: Comdat) -> Result<()> {
        use Selection::{Any, ExactMatch, Largest, NoDeduplicate, SameSize};
        let (earlier, mut loser) = (*old, new);
        let selection = match (earlier.selection, new.selection) {
            (Any, Largest) | (Largest, Any) => Largest,
            (first, second) if first == second => first,
            (first, second) => {
                let (first, second, file) =
                    (first.keyword(), second.keyword(), units[earlier.unit].name);
                return Err(
                    new.fault(units, &format!("is `{second}` here, and `{first}` in {file}"))
                );
            }
        };
        if selection == NoDeduplicate {
            return Ok(());
        }
        if selection != Any {
            let pair = [earlier.leader(units)?, new.leader(units)?];
            let [first, second] = pair.map(|(unit, global)| {
                let module = &units[unit].module;
                module.types.size(module.globals[global].value_type)
            });
            match selection {
                Largest if second > first => (*old, loser) = (new, earlier),
                SameSize if second != first => {
                    let file = units[earlier.unit].name;
                    let complaint =
                        format!("is `samesize`, but has {second} bytes here and {first} in {file}");
                    return Err(new.fault(units, &complaint));
                }
                ExactMatch => self.must_match.push(pair),
                _ => {}
            }
        }
        old.selection = selection;
        self.losers.insert((loser.unit, loser.name));
        Ok(())
    }
}

impl Comdat {
    /// Returns the variable that has the comdat's name, whose data the rules compare.
    fn leader(self, units: &[Unit]) -> Result<(usize, Global)> {
        let unit = &units[self.unit];
        match unit.find(&unit.module.symbols[self.name]).and_then(|it| unit.object_of(it)) {
            Some(GlobalValue::Variable(global)) => Ok((self.unit, global)),
            _ => Err(self.fault(units, "is chosen by its data, so a variable must have its name")),
        }
    }

    #[cold]
    fn fault(self, units: &[Unit], complaint: &str) -> Fault {
        let name = &units[self.unit].module.symbols[self.name];
        let fault = Fault::invalid(format!("the comdat `${}` {complaint}", name.escape_ascii()));
        match units[self.unit].find(name) {
            Some(value) => blame(Id { unit: self.unit, value }, fault),
            None => fault.in_unit(self.unit),
        }
    }
}
