//! Moves globals out of the private address space.
//!
//! C and C++ put their globals in address space 0. On a device that is the memory of one thread,
//! which holds only the variables of functions. So such a global moves to constant memory if it is
//! an internal constant that is only read, and otherwise to global memory. If its address is only
//! indexed and accessed, the few pointers to it change their address space with it:
//!
//! ```text
//! @table = internal constant [2 x i32] [i32 1, i32 2]
//! %p = getelementptr i32, ptr @table, i64 %i
//! %x = load i32, ptr %p
//!
//! =>
//!
//! @table = internal addrspace(2) constant [2 x i32] [i32 1, i32 2]
//! %p = getelementptr i32, ptr addrspace(2) @table, i64 %i
//! %x = load i32, ptr addrspace(2) %p
//! ```
//!
//! If the address of any of them escapes, then any private pointer might point to a global, and
//! [`mod@flatten`] makes all those pointers generic.

mod flatten;

use llspv_ir::{
    AddressSpace, Body, Builder, CastOp, Cfg, Constant, EntitySet, Global, Inst, Module, Op,
    Result, Rewrite, SecondaryMap, Value, ValueKind, Visit,
};

use self::flatten::{call_new_overload, flatten};
use crate::Context;
use crate::resolve_symbols::{discard, relocate};

/// What is done with a global's address. Each kind of use demands more than those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    #[default]
    None,
    /// It is indexed, loaded from or copied from.
    Read,
    /// It is written through, accessed atomically or cast, which constant memory does not allow.
    Access,
    /// It goes where this pass does not follow it, such as into memory, a phi or a call.
    Escape,
}

/// Moves each global in the private address space, or discards it if nothing can use it.
pub fn move_private_globals(module: &mut Module, cx: &mut Context) -> Result<()> {
    let spaces = cx.legality.spaces;
    let globals: Vec<Global> = module
        .globals
        .keys()
        .filter(|&global| module.globals[global].space == spaces.private)
        .collect();
    if globals.is_empty() {
        return Ok(());
    }
    let mut uses = Uses {
        module,
        private: spaces.private,
        strongest: SecondaryMap::new(),
        seen: EntitySet::new(),
    };
    module.globals.values().flat_map(|global| global.initializer).for_each(|it| uses.escape(it));
    let users: Vec<_> = module
        .functions
        .keys()
        .filter(|&func| module.functions[func].body.as_ref().is_some_and(|body| uses.scan(body)))
        .collect();
    let strongest = uses.strongest;
    if globals.iter().any(|&global| strongest[global] == Use::Escape) {
        return flatten(module, cx);
    }
    for global in globals {
        let data = &module.globals[global];
        match strongest[global] {
            Use::None if data.linkage.is_discardable() => discard(module, spaces, global),
            Use::Read if data.is_constant && data.linkage.is_local() => {
                _ = relocate(module, global, spaces.constant)
            }
            _ => _ = relocate(module, global, spaces.global),
        }
    }
    users
        .into_iter()
        .try_for_each(|func| cx.rewriter.rewrite(module, func, &mut FollowMovedGlobals))
}

/// An escape analysis for the addresses of globals.
struct Uses<'a> {
    module: &'a Module,
    private: AddressSpace,
    /// The most demanding use of each global that has been seen.
    strongest: SecondaryMap<Global, Use>,
    /// The constants whose globals are known to escape.
    seen: EntitySet<Constant>,
}

impl Uses<'_> {
    /// Notes that every global inside a constant escapes.
    fn escape(&mut self, constant: Constant) {
        let (constants, mut pending) = (&self.module.constants, vec![constant]);
        while let Some(constant) = pending.pop() {
            if let Some(global) = constants.global(constant) {
                self.strongest[global] = Use::Escape;
            } else if self.seen.insert(constant) {
                constants.for_each_part(constant, |part| pending.push(part));
            }
        }
    }

    /// Notes what a body does with private globals, and returns whether it uses any.
    fn scan(&mut self, body: &Body) -> bool {
        let (mut cfg, mut found) = (Cfg::default(), false);
        cfg.compute(body);
        let mut roots = SecondaryMap::<Inst, Option<Global>>::new();
        let reachable = cfg.reverse_postorder().iter().flat_map(|&block| body.block_insts(block));
        // The second round sees the values that phis take from later blocks, and unreachable code.
        for inst in reachable.chain(body.insts.keys()) {
            let mut position = 0;
            body.for_each_operand(inst, |operand| {
                let root = match operand.kind() {
                    ValueKind::Inst(operand) => roots[operand],
                    ValueKind::Constant(constant) => self.named_by(constant),
                };
                if let Some(global) = root {
                    found = true;
                    self.strongest[global] =
                        self.strongest[global].max(self.use_by(body, inst, position));
                    roots[inst] = root.filter(|_| matches!(body[inst].op, Op::Gep { .. }));
                }
                position += 1;
            });
        }
        found
    }

    /// Returns the private global that a constant is the address of. Globals that are nested inside
    /// a larger constant escape.
    fn named_by(&mut self, constant: Constant) -> Option<Global> {
        let Some(global) = self.module.constants.global(constant) else {
            self.escape(constant);
            return None;
        };
        Some(global).filter(|&global| self.module.globals[global].space == self.private)
    }

    /// Classifies the use of an address as the operand of `inst` at `position`.
    fn use_by(&self, body: &Body, inst: Inst, position: usize) -> Use {
        let (types, ty) = (&self.module.types, body[inst].ty);
        match (body[inst].op, position) {
            (Op::Gep { .. }, 0) if types.lanes(ty).is_none() => Use::Read,
            (Op::Load { access, .. }, _) if !access.is_atomic() => Use::Read,
            (Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }, 0)
            | (Op::Store { .. }, 1) => Use::Access,
            (Op::Cast { op: CastOp::AddrSpaceCast, .. }, _) => Use::Access,
            (Op::Call { callee, .. }, _) => {
                let func = self.module.constants.function(callee);
                match func.and_then(|func| self.module.intrinsic(func)) {
                    // The callee is operand 0, so this is the source of a copy.
                    Some(_) if position == 2 => Use::Read,
                    Some(_) => Use::Access,
                    None => Use::Escape,
                }
            }
            _ => Use::Escape,
        }
    }
}

/// Gives the pointers that are computed from a moved global its new address space.
struct FollowMovedGlobals;

impl Rewrite for FollowMovedGlobals {
    fn constant(&mut self, b: &mut Builder, constant: Constant) -> Result<Value> {
        let global = b.module.constants.global(constant);
        Ok(global.map_or(constant, |global| b.module.global_address(global)).into())
    }

    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        Ok(match visit.op {
            Op::Gep { base, .. } if b.module.types.lanes(visit.ty).is_none() => {
                Some(b.push(visit.op, b.type_of(base)))
            }
            Op::Cast { op: op @ CastOp::AddrSpaceCast, value, .. } => {
                Some(b.cast(op, value, visit.ty))
            }
            _ => call_new_overload(b, visit),
        })
    }
}
