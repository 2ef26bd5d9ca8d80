//! Turns any control-flow graph into structured control flow (structurisation).
//!
//! In structured control flow, branches and loops nest. Each is a *construct*, whose header names
//! the *merge block* where its paths meet again. A branch may leave a construct only for its merge
//! block, or as a `break` or a `continue`. The rules are those that SPIR-V has for shaders.
//!
//! The pass puts the code in one order, in which every loop is contiguous and every edge but a back
//! edge leads forward. An edge that the rules have no branch for is routed through the merge blocks
//! on its way. Where edges with different targets meet, a phi holds the position that each is bound
//! for, its *label*, and a branch on the label, a *gate*, lets only the right ones into the code
//! that follows. In this `if (!p || q) work();` the labels 2 and 3 stand for `c` and `d`:
//!
//! ```text
//! a: br i1 %p, label %b, label %c      a:  br i1 %p, label %b, label %m2      ; merges at %m2
//! b: br i1 %q, label %c, label %d      b:  br i1 %q, label %m1, label %no     ; merges at %m1
//!                                      no: br label %m1
//!                                      m1: %l1 = phi i32 [2, %b], [3, %no]
//!                                          br label %m2
//!                                  =>  m2: %l2 = phi i32 [2, %a], [%l1, %m1]
//!                                          %gate = icmp ult i32 %l2, 3
//! c: call void @work()                     br i1 %gate, label %c, label %d    ; merges at %d
//!    br label %d                       c:  call void @work()
//! d: ...                                   br label %d
//!                                      d:  ...
//! ```
//!
//! The same device serves exits from several loops at once, fall-through between cases, and the
//! side entries of irreducible loops. No block is duplicated, except for a lone `ret` or
//! `unreachable`. So all the lanes that run a block in one iteration run it together, as LLVM's
//! convergence tokens demand.
//!
//! | Step | What it decides |
//! |---|---|
//! | [`graph`] | The nodes, which are the blocks, cut where their calls change tokens |
//! | [`loops`] | The loops, which include the code that their tokens keep inside them |
//! | [`dominance`] | The dominator tree, with each loop entered through its header |
//! | [`exits`] | Which other code on the way out of a loop stays inside it |
//! | [`layout`] | The order of the nodes |
//! | [`plan`] | The new blocks, their constructs and the route of each edge |
//! | [`spills`] | Which values must go through variables, because dominance has changed |
//! | [`rebuild`] | The new body, in SSA form |

mod dominance;
mod edge_group;
mod exits;
mod graph;
mod layout;
mod loops;
mod plan;
mod rebuild;
mod spills;
#[cfg(test)]
mod tests;

use llspv_ir::{Block, Body, Fault, Func, Module, Origin, Result, SecondaryMap, Site, limits};

use self::dominance::Dominance;
use self::graph::Graph;
use self::layout::Layout;
use self::loops::Loops;

/// The kind of a construct, and the blocks that its header names.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Merge {
    Selection { merge: Block },
    Loop { merge: Block, continue_target: Block },
}

/// The selection or loop that a block is the header of.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Construct {
    pub merge: Merge,
    /// The terminator whose metadata holds the construct's hints: the latch of a loop, which has
    /// the `!llvm.loop`, or the branch of a selection.
    pub hints: Option<Origin>,
}

/// The construct of each block that is a header.
pub type Constructs = SecondaryMap<Block, Option<Construct>>;

/// Rebuilds a function with structured control flow and without convergence tokens, and returns the
/// constructs of the new body.
///
/// No pointer or handle may be used outside its block, except for parameters and the `alloca`s of
/// the entry block. Any other value that crosses blocks may end up in a phi or a variable.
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
