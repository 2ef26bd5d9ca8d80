//! Drops what functions and globals say of debug information, where it does not fit the graph.
//!
//! An input may be inconsistent, and a pass may copy code or move it to another function. Afterwards:
//!
//! - A subprogram belongs to at most one function, and each location leads to that of its own.
//! - Each call in such a function has a scope, which LLVM needs in order to inline it.
//! - A record is in the scope of its variable, has a valid expression, and stands before no phi.

use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashMap;

use super::expression::{self, Fragment};
use super::schema::LOCAL_SCOPES;
use super::{CallChains, DebugInfo, Di, Field, Flags, Kind, Node, Record, Role, SubprogramFlags};
use crate::{Body, Function, Inst, Location, Module, Op, Type, Value, limits};

/// Removes all debug information but the files, lines and columns.
pub fn strip(module: &mut Module) {
    if std::mem::take(&mut module.debug).is_empty() {
        return;
    }
    module.globals.values_mut().for_each(|global| global.debug.clear());
    for Function { location, notes, body, .. } in module.functions.values_mut() {
        notes.locations.values_mut().chain([location]).for_each(Location::forget_scope);
        body.iter_mut().for_each(|body| body.records = Vec::new());
    }
}

/// Makes the functions and globals of a module with a valid graph consistent with it.
pub fn tidy(module: &mut Module) {
    if module.debug.is_empty() {
        return;
    }
    for global in module.globals.values_mut() {
        global.debug.retain(|&place| module.debug.get(place).kind == Kind::GlobalPlace);
    }
    // A thunk and the function that its code has moved to name the same subprogram. The first to be visited
    // keeps it, so functions whose instructions have locations go first.
    let mut order = Vec::from_iter(module.functions.keys());
    order.sort_by_key(|&func| {
        let Function { location, notes, .. } = &module.functions[func];
        (location.scope.is_null(), notes.locations.is_empty())
    });
    let (mut taken, mut bare) = (EntitySet::new(), FxHashMap::default());
    let mut budget = limits::EXPANSION + module.debug.size();
    for func in order {
        if module.functions[func].location.scope.is_null() {
            give_subprogram(&mut module.debug, &mut module.functions[func], &taken, &mut budget);
        }
        let Function { location, notes, body, .. } = &mut module.functions[func];
        let is_valid = module.debug.get(location.scope).is_defined_subprogram();
        if body.is_none() || !is_valid || !taken.insert(location.scope) {
            location.forget_scope();
        }
        let subprogram = location.scope;
        notes.locations.values_mut().for_each(|it| _ = place(&module.debug, it, subprogram));
        let Some(mut body) = body.take() else { continue };
        for (inst, data) in body.insts.iter().take_while(|_| !subprogram.is_null()) {
            let origin = body.origin(inst).inst();
            if matches!(data.op, Op::Call { .. }) && notes.locations[origin].scope.is_null() {
                notes.locations[origin] = Location { scope: subprogram, ..Location::default() };
            }
        }
        let mut records = std::mem::take(&mut body.records);
        let mut tidier =
            Records { module, body: &body, bare: &mut bare, arguments: FxHashMap::default() };
        records.retain_mut(|record| tidier.keep(record, subprogram));
        records.sort_by_key(|record| record.before);
        body.records = records;
        module.functions[func].body = Some(body);
    }
}

/// Gives a subprogram to a function that has none, if others have been inlined into it, as into the entry
/// point of a shader. It takes that of the only one, or else gets an artificial one that calls them all.
fn give_subprogram(
    debug: &mut DebugInfo,
    function: &mut Function,
    taken: &EntitySet<Di>,
    budget: &mut usize,
) {
    let outermost = |it: &Location| {
        debug.get(if it.inlined_at.is_null() { it.scope } else { it.inlined_at }).subprogram()
    };
    let mut callees = function
        .notes
        .locations
        .values()
        .map(outermost)
        .filter(|&it| debug.get(it).is_defined_subprogram());
    let (Some(last), Some(body), 1..) = (callees.next_back(), &mut function.body, *budget) else {
        return;
    };
    if !taken.contains(last) && callees.all(|it| it == last) {
        return function.location.scope = last;
    }
    let [file, line, unit] =
        [Field::File, Field::Line, Field::Unit].map(|it| (it, debug.get(last).number(it)));
    let (name, ty) = (debug.text(function.name), debug.add(Kind::Signature, false, &[]));
    let flags = [
        (Field::Flags, Flags::Artificial.bits()),
        (Field::SubprogramFlags, SubprogramFlags::Definition.bits()),
    ];
    let fields = [file, line, unit, (Field::Name, name.into()), (Field::Type, ty.into())];
    let fields = Vec::from_iter(fields.into_iter().chain(flags.map(|it| (it.0, it.1.into()))));
    function.location.scope = debug.add(Kind::Subprogram, true, &fields);
    let call =
        Location { line: line.1 as u32, scope: function.location.scope, ..Location::default() };
    let mut chains = CallChains::new(debug, call).expect("the call has a scope");
    let of_records = body.records.iter_mut().map(|record| &mut record.location);
    for location in function.notes.locations.values_mut().chain(of_records) {
        *location = chains.moved(debug, *location);
    }
    *budget = budget.saturating_sub(chains.size());
}

/// Removes a location's scope unless it leads to `subprogram`, and returns whether it is left.
#[inline]
fn place(debug: &DebugInfo, location: &mut Location, subprogram: Di) -> bool {
    let (scope, caller) = (debug.get(location.scope), debug.get(location.inlined_at));
    let is_valid = LOCAL_SCOPES.contains(scope.kind)
        && match caller.kind {
            Kind::Location => {
                caller.subprogram() == subprogram
                    && debug.get(scope.subprogram()).is_defined_subprogram()
            }
            _ => caller.id.is_null() && scope.subprogram() == subprogram,
        };
    if !is_valid {
        location.forget_scope();
    }
    is_valid
}

/// Whether a fragment, if there is one, is a proper part of a variable.
pub(super) fn fits(fragment: Option<Fragment>, variable: Node) -> bool {
    let whole = variable.get(Field::Type).size_in_bits();
    fragment.is_none_or(|Fragment { offset, size }| {
        offset.checked_add(size).is_some_and(|end| whole == 0 || end <= whole && size < whole)
    })
}

/// The state of tidying the records of one body.
struct Records<'a> {
    module: &'a mut Module,
    body: &'a Body,
    /// The expression for a variable that is not known, by the offset and the size of its fragment.
    bare: &'a mut FxHashMap<Option<[u64; 2]>, Di>,
    /// The variable that each of the function's parameters is.
    arguments: FxHashMap<u64, Di>,
}

impl Records<'_> {
    /// Repairs a record, and returns whether it stays.
    fn keep(&mut self, record: &mut Record, subprogram: Di) -> bool {
        let debug = &self.module.debug;
        let variable = debug.get(record.variable);
        let kind = if record.role == Role::Label { Kind::Label } else { Kind::LocalVariable };
        let argument = variable.number(Field::Argument);
        let is_own_argument = argument != 0 && record.location.inlined_at.is_null();
        let Some(before) = self.position(record.before) else { return false };
        record.before = before;
        let stays = variable.kind == kind
            && place(debug, &mut record.location, subprogram)
            && debug.get(record.location.scope).subprogram() == variable.subprogram()
            && (!is_own_argument
                || *self.arguments.entry(argument).or_insert(variable.id) == variable.id);
        if stays && record.role != Role::Label {
            self.repair_expression(record);
        }
        stays
    }

    /// Returns the instruction before which a record can stand: after any phis, and before the bundles
    /// of a call.
    fn position(&self, wanted: Inst) -> Option<Inst> {
        let (body, insts) = (self.body, self.body.insts.values().as_slice());
        let mut index = wanted.index();
        if matches!(insts.get(index)?.op, Op::Phi { .. } | Op::Param) {
            let mut block = body.block_insts(body.block_of(wanted));
            let (len, first) = (block.len(), block.next()?.index());
            index =
                first + insts[first..][..len].partition_point(|it| matches!(it.op, Op::Phi { .. }));
        }
        let bundles =
            insts[..index].iter().rev().take_while(|it| matches!(it.op, Op::Bundle { .. }));
        (index < insts.len()).then(|| Inst::new(index - bundles.count()))
    }

    fn repair_expression(&mut self, record: &mut Record) {
        let Module { debug, types, constants, .. } = &mut *self.module;
        let (words, variable) = (debug.get(record.expression), debug.get(record.variable));
        let is_expression = words.kind == Kind::Expression;
        let count = expression::argument_count(words.fields).filter(|_| is_expression);
        let fragment = count.and_then(|_| expression::split(words.fields).1);
        let is_known = |&value: &Value| {
            let ty = self.body.type_of(constants, value);
            let is_usable = match record.role {
                Role::Address => types.address_space(ty).is_some() && count == Some(0),
                _ => ![Type::VOID, Type::TOKEN, Type::METADATA, Type::LABEL].contains(&ty),
            };
            is_usable && !value.constant().is_some_and(|it| constants.is_undefined(it))
        };
        let has_its_values = count.is_some_and(|count| match record.values.len() as u64 {
            0 => false,
            given => {
                if count == 0 {
                    given == 1
                } else {
                    count <= given
                }
            }
        });
        if has_its_values && fits(fragment, variable) && record.values.iter().all(is_known) {
            return;
        }
        record.values.clear();
        let fragment = fragment.filter(|&it| fits(Some(it), variable));
        let bare = self.bare.entry(fragment.map(|it| [it.offset, it.size]));
        record.expression =
            *bare.or_insert_with(|| debug.expression(&expression::join(&[], fragment)));
    }
}
