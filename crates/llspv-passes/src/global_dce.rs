//! Deletes the bodies of the functions that no root can reach (global dead-code elimination).
//!
//! It is a depth-first search over direct calls, which also yields the bottom-up order that the
//! inliner needs. With `@main` as the root, which calls `@used`:
//!
//! ```text
//! define void @main() { ... }                 define void @main() { ... }
//! define internal void @used() { ... }    =>  define internal void @used() { ... }
//! define internal void @unused() { ... }      declare void @unused()
//! ```
//!
//! Only direct calls count, so [`global_dce`] is for code that takes the address of no function, as in
//! shaders. [`remove_unreferenced`] follows addresses too and also deletes variables, but gives no order.

use llspv_ir::{Func, Module, SecondaryMap};

use crate::Context;
use crate::references::References;

/// Deletes the functions and variables that no kernel and no export can reach.
pub fn remove_unreferenced(module: &mut Module, cx: &mut Context) -> llspv_ir::Result<()> {
    References::of(module, &cx.legality).remove_the_rest(module, &cx.legality);
    Ok(())
}

/// A cycle of calls: each function calls the next, and the last calls the first.
#[derive(Debug)]
pub struct Recursion(pub Vec<Func>);

#[derive(Clone, Copy, PartialEq, Default)]
enum Progress {
    #[default]
    Unseen,
    /// The search is among the function's callees.
    Open,
    Done,
}

/// Turns each function that `roots` do not reach into a declaration. Returns the definitions that
/// remain, each after those that it calls. A call graph with a cycle has no such order.
pub fn global_dce(
    module: &mut Module,
    roots: impl DoubleEndedIterator<Item = Func>,
) -> Result<Vec<Func>, Recursion> {
    let (mut progress, mut reached) = (SecondaryMap::<Func, Progress>::new(), Vec::new());
    // A function is on the stack twice: with `true` to enter it, and with `false` to leave it.
    let mut pending: Vec<_> = roots.rev().map(|root| (root, true)).collect();
    while let Some((func, is_entered)) = pending.pop() {
        let Some(body) = &module.functions[func].body else { continue };
        match progress[func] {
            Progress::Open if is_entered => {
                let open = pending.iter().filter(|entry| !entry.1).map(|entry| entry.0);
                return Err(Recursion(open.skip_while(|&it| it != func).collect()));
            }
            Progress::Open => {
                progress[func] = Progress::Done;
                reached.push(func);
            }
            Progress::Done => {}
            Progress::Unseen => {
                progress[func] = Progress::Open;
                pending.push((func, false));
                pending.extend(module.callees(body).map(|callee| (callee, true)));
            }
        }
    }
    for (func, function) in module.functions.iter_mut() {
        if progress[func] == Progress::Unseen {
            function.make_declaration();
        }
    }
    Ok(reached)
}
