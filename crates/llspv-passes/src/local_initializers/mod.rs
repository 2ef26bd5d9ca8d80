//! Replaces the initializers of variables in local memory by stores at the start of each entry
//! point that can reach them.
//!
//! Each work-group gets new local memory, and drivers leave in it whatever was there. So the work
//! items share the stores among them, and meet at a barrier before the entry point's own code:
//!
//! ```text
//! @tile = addrspace(3) global [64 x i32] zeroinitializer
//! define spir_kernel void @k() { CODE }
//!     =>
//! @tile = addrspace(3) global [64 x i32] undef
//! define spir_kernel void @k() {
//!   call void @llspv.initialize.0(INDEX OF THE WORK ITEM, NUMBER OF WORK ITEMS)
//!   CODE
//! }
//! define internal void @llspv.initialize.0(i32 %index, i32 %count) {
//!   ; for (i = %index; i < 64; i += %count) @tile[i] = 0
//!   BARRIER
//! }
//! ```
//!
//! Entry points that reach the same variables share that function. [`reach`] finds the variables,
//! and [`plan`] chooses the stores for each. A target supplies the builtins, as a [`WorkGroup`].

mod plan;
mod reach;

use std::collections::hash_map::Entry;

use llspv_ir::{
    AttributeFlags, Builder, Constant, Fault, Func, Global, Linkage, Module, Predicate, Result,
    Rewrite, Site, Type, Value, Visit,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::plan::{Plan, Planner, Run};
use crate::{Context, Workarounds, nothing, outline_called_kernels};

/// The most instructions that one of a plan's runs or stores becomes.
const INSTRUCTIONS_PER_STEP: usize = 12;

/// How a target's code finds out about its work-group, and waits for it.
pub trait WorkGroup {
    /// Returns the work item's index in its group and the number of items there, both as `i32`, at
    /// the start of an entry point.
    fn position(&mut self, b: &mut Builder, entry: Func) -> [Value; 2];

    /// Adds a barrier for the whole group, which makes its stores to local memory visible.
    fn barrier(&mut self, b: &mut Builder);
}

/// Returns the variables in local memory whose initializers the driver would not honour, in the
/// module's order.
pub fn variables(module: &Module, cx: &Context) -> Vec<Global> {
    let needs_stores = |&global: &Global| {
        let data = &module.globals[global];
        data.space == cx.legality.spaces.local
            && data.initializer.is_some_and(|it| {
                let is_left = cx.legality.zeroes_local_memory && module.constants.is_zero(it);
                !is_left && !module.constants.is_undefined(it)
            })
            && module.types.size(data.value_type) > 0
    };
    module.globals.keys().filter(needs_stores).collect()
}

/// Makes each of `entries` initialise those of the [`variables()`] that it can reach, and takes
/// their initializers away.
pub fn initialize(
    module: &mut Module,
    cx: &mut Context,
    variables: &[Global],
    entries: &[Func],
    group: &mut dyn WorkGroup,
) -> Result<()> {
    let reached = reach::variables_of_each_entry(module, cx, variables, entries)?;
    let (mut planner, mut plans) = (Planner::new(module, &cx.legality), FxHashMap::default());
    for &index in reached.iter().flatten() {
        if let Entry::Vacant(place) = plans.entry(index) {
            let global = variables[index as usize];
            let plan = planner.plan(module, global).map_err(|it| it.at(Site::Global(global)))?;
            place.insert(plan);
        }
    }
    variables.iter().for_each(|&global| leave_undefined(module, global));
    let starters = entries.iter().zip(&reached).filter(|(_, indices)| !indices.is_empty());
    let starters: Vec<_> = starters.map(|(&entry, indices)| (entry, indices)).collect();
    separate_from_calls(module, starters.iter().map(|starter| starter.0))?;
    if cx.legality.workarounds.contains(Workarounds::LOCAL_VARIABLES_IN_CALLEES)
        && !starters.is_empty()
    {
        for func in reach::functions_that_reach(module, variables) {
            ask_to_inline(module, func);
        }
    }
    let mut numbers = FxHashMap::default();
    for (entry, indices) in starters {
        let next = numbers.len();
        let number = *numbers.entry(indices).or_insert(next);
        let plans = indices.iter().map(|index| &plans[index]).collect();
        let mut prologue = Prologue { entry, number, is_first: number == next, plans, group };
        cx.rewriter.rewrite(module, entry, &mut prologue)?;
    }
    Ok(())
}

/// Takes a variable's initializer away, and lets it be stored to.
fn leave_undefined(module: &mut Module, global: Global) {
    let data = &mut module.globals[global];
    (data.initializer, data.is_constant) = (Some(module.constants.undef(data.value_type)), false);
    // LLVM allows a common variable no other initializer than zero.
    if data.linkage == Linkage::Common {
        data.linkage = Linkage::Weak;
    }
}

/// Makes sure that nothing calls the kernels among `entries`, since their stores must run only when
/// they are launched.
fn separate_from_calls(module: &mut Module, entries: impl Iterator<Item = Func>) -> Result<()> {
    let kernels: FxHashSet<Func> = entries.filter(|&it| module.functions[it].is_kernel()).collect();
    let callers = |module: &Module| module.callers(|callee| kernels.contains(&callee));
    if callers(module).is_empty() {
        return Ok(());
    }
    outline_called_kernels(module)?;
    callers(module).first().map_or(Ok(()), |&caller| {
        let message =
            "a kernel that initializes local memory is called with another type than its own";
        Err(Fault::unsupported(message).at(Site::Function(caller)))
    })
}

/// Marks a function `alwaysinline`, and takes off the attributes that forbid that.
fn ask_to_inline(module: &mut Module, func: Func) {
    let list = module.functions[func].attributes;
    let mut own = module.attributes.of_function(list).clone();
    own.flags -= AttributeFlags::NO_INLINE | AttributeFlags::OPT_NONE;
    own.flags |= AttributeFlags::ALWAYS_INLINE;
    let mut sets = vec![module.attributes.set(own)];
    sets.extend(module.attributes[list].iter().skip(1));
    module.functions[func].attributes = module.attributes.list(&sets);
}

/// Puts the call of the initialising function before an entry point's first instruction.
struct Prologue<'a> {
    entry: Func,
    /// Tells the functions for different sets of variables apart.
    number: usize,
    /// Whether no earlier entry point has had this set.
    is_first: bool,
    /// The plans of the variables. The list is empty once the call has been made.
    plans: Vec<&'a Plan>,
    group: &'a mut dyn WorkGroup,
}

impl Rewrite for Prologue<'_> {
    fn instruction(&mut self, b: &mut Builder, _: Visit) -> Result<Option<Value>> {
        let plans = std::mem::take(&mut self.plans);
        if plans.is_empty() {
            return Ok(None);
        }
        if self.is_first {
            let steps: usize = plans.iter().map(|plan| plan.runs.len() + plan.stores.len()).sum();
            b.reserve((steps * INSTRUCTIONS_PER_STEP) as u64)?;
        }
        let name = format!("initialize.{}", self.number);
        let position = self.group.position(b, self.entry);
        b.call_generated(&name, Type::VOID, position, |b, position| {
            follow(b, &plans, position, self.group);
            nothing(b)
        });
        Ok(None)
    }
}

/// Builds the code that carries out plans. The single stores come after a barrier of their own,
/// since they change bytes that other work items write in the runs.
fn follow(b: &mut Builder, plans: &[&Plan], position: [Value; 2], group: &mut dyn WorkGroup) {
    for plan in plans {
        plan.runs.iter().for_each(|run| write_run(b, plan, run, position));
    }
    if plans.iter().any(|plan| !plan.runs.is_empty()) {
        group.barrier(b);
    }
    if plans.iter().all(|plan| plan.stores.is_empty()) {
        return;
    }
    let is_first = b.compare(Predicate::Eq, position[0], 0);
    b.when(is_first, |b| {
        for plan in plans {
            for &(offset, value) in &plan.stores {
                let pointer = b.byte_offset(plan.variable.into(), offset);
                b.store(value.into(), pointer, plan.align.at_offset(offset));
            }
        }
    });
    group.barrier(b);
}

/// Builds the loop in which a work item writes its share of a run.
fn write_run(b: &mut Builder, plan: &Plan, run: &Run, [first, stride]: [Value; 2]) {
    let align = plan.align.at_offset(run.offset).at_offset(b.module.types.size(run.unit));
    let write = |b: &mut Builder, index: Value| {
        let mut element = |base: Constant| {
            let start = b.byte_offset(base.into(), run.offset);
            let size_type = b.size_type(start);
            let index = b.zext(index, size_type);
            b.element_offset(run.unit, start, index)
        };
        let (from, to) = (plan.table.map(&mut element), element(plan.variable));
        let value = match from {
            Some(from) => b.load(run.unit, from, align),
            None => b.zero(run.unit),
        };
        b.store(value, to, align);
    };
    let has_share = b.compare(Predicate::Ult, first, run.count);
    b.when(has_share, |b| {
        if run.count == 1 {
            let only = b.zero(Type::I32);
            return write(b, only);
        }
        b.do_while([first], |b, [index]| {
            write(b, index);
            let next = b.add(index, stride);
            ([next], b.compare(Predicate::Ult, next, run.count))
        });
    });
}
