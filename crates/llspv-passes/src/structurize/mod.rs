//! Gives any control-flow graph the structure that Vulkan asks for.
//!
//! The code is put in one order, in which every loop is contiguous and every other edge leads
//! forward. An edge that SPIR-V has no branch for flows through the merge blocks on its way. Where
//! edges with different targets meet, a phi holds the place that each is bound for, its *label*,
//! and a *gate* lets only the right ones into the code that follows. That serves multi-level exits,
//! fall-through and the side entries of irreducible loops alike, and copies no code. All the lanes
//! that run a block in one iteration run it together, as convergence tokens demand.
//!
//! | Step | What it decides |
//! |---|---|
//! | [`graph`] | The nodes: blocks, cut where their calls change tokens |
//! | [`loops`] | The loops, with what their tokens keep inside them |
//! | [`exits`] | Which other code on the way out of a loop stays inside it |
//! | [`layout`] | The order |
//! | [`plan`] | The new blocks, their constructs and the route of each edge |
//! | [`spills`], [`rebuild`] | The new body, in SSA form |

mod dominance;
mod exits;
mod graph;
mod layout;
mod loops;
mod plan;
mod rebuild;
mod spills;
#[cfg(test)]
mod tests;
mod travel;

use llspv_ir::{Block, Body, Fault, Func, Module, Origin, Result, SecondaryMap, Site, limits};

use self::dominance::Dominance;
use self::graph::Graph;
use self::layout::Layout;
use self::loops::Loops;

/// The construct that a block heads.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Merge {
    Selection { merge: Block },
    Loop { merge: Block, continue_target: Block },
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Construct {
    pub merge: Merge,
    /// The terminator whose metadata holds the hints: `!llvm.loop` of the loop's latch, or
    /// `!hlsl.controlflow.hint` of the branch.
    pub hints: Option<Origin>,
}

pub type Constructs = SecondaryMap<Block, Option<Construct>>;

/// Rebuilds the function's body so that it obeys SPIR-V's rules of structured control flow, and
/// takes the convergence tokens out of it.
///
/// No pointer or handle may be used outside its block, except for parameters and the `alloca`s of
/// the entry block.
pub fn structurize(module: &mut Module, func: Func) -> Result<Constructs> {
    let Some(old) = module.functions[func].body.take() else { return Ok(Constructs::new()) };
    let (body, result) = match structured(module, func, &old) {
        Ok((body, constructs)) => (body, Ok(constructs)),
        Err(fault) => (old, Err(fault.at(Site::Function(func)))),
    };
    module.functions[func].body = Some(body);
    result
}

fn structured(module: &mut Module, func: Func, old: &Body) -> Result<(Body, Constructs)> {
    let graph = Graph::of(module, old);
    let (mut loops, scopes) = Loops::of(&graph)?;
    let dominance = Dominance::of(&graph, &loops);
    exits::widen_loops(&graph, &dominance, &scopes, &mut loops);
    let layout = Layout::of(&graph, &dominance, &loops);
    let plan = plan::plan(&graph, &layout)?;
    rebuild::rebuild(module, func, old, &graph, &plan)
}

fn too_deep() -> Fault {
    Fault::limit(format!(
        "control flow nests more than {} deep, which is the most that SPIR-V allows",
        limits::CONSTRUCT_DEPTH
    ))
}
