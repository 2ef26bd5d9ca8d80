//! Globals in address space 0, which in SPIR-V is a function's own and cannot hold them.
//!
//! They move to constant or global memory. If their addresses are only indexed and accessed, the
//! few pointers to them move along. Otherwise any private pointer might be one: see `flatten`.

mod flatten;

use llspv_ir::{
    AddressSpace, Body, Builder, CastOp, Cfg, Constant, EntitySet, Global, Inst, Module, Op,
    Result, Rewrite, SecondaryMap, Value, ValueKind, Visit,
};

use self::flatten::{call_new_overload, flatten};
use crate::Context;
use crate::resolve_symbols::{discard, relocate};

/// The most that is done with a global's address.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    #[default]
    None,
    Read,
    /// It is written or cast, which constant memory does not allow.
    Access,
    Escape,
}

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
    let mut uses =
        Uses { module, private: spaces.private, most: SecondaryMap::new(), seen: EntitySet::new() };
    module.globals.values().flat_map(|global| global.initializer).for_each(|it| uses.escape(it));
    let users: Vec<_> = module
        .functions
        .keys()
        .filter(|&func| module.functions[func].body.as_ref().is_some_and(|body| uses.scan(body)))
        .collect();
    let most = uses.most;
    if globals.iter().any(|&global| most[global] == Use::Escape) {
        return flatten(module, cx);
    }
    for global in globals {
        let data = &module.globals[global];
        match most[global] {
            Use::None if data.linkage.is_discardable() => discard(module, spaces, global),
            Use::Read if data.is_constant && data.linkage.is_local() => {
                _ = relocate(module, global, spaces.constant)
            }
            _ => _ = relocate(module, global, spaces.global),
        }
    }
    users.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut Follow))
}

struct Uses<'a> {
    module: &'a Module,
    private: AddressSpace,
    most: SecondaryMap<Global, Use>,
    /// The constants whose globals are known to escape.
    seen: EntitySet<Constant>,
}

impl Uses<'_> {
    fn escape(&mut self, constant: Constant) {
        let (constants, mut pending) = (&self.module.constants, vec![constant]);
        while let Some(constant) = pending.pop() {
            if let Some(global) = constants.global(constant) {
                self.most[global] = Use::Escape;
            } else if self.seen.insert(constant) {
                constants.for_each_part(constant, |part| pending.push(part));
            }
        }
    }

    /// Notes what a body does with private globals, and says whether it names any.
    fn scan(&mut self, body: &Body) -> bool {
        let (mut cfg, mut found) = (Cfg::default(), false);
        cfg.compute(body);
        let mut roots = SecondaryMap::<Inst, Option<Global>>::new();
        let reachable = cfg.reverse_postorder().iter().flat_map(|&block| body.block_insts(block));
        // The second round sees what phis take from further on, and what can never run.
        for inst in reachable.chain(body.insts.keys()) {
            let mut place = 0;
            body.for_each_operand(inst, |operand| {
                let root = match operand.kind() {
                    ValueKind::Inst(operand) => roots[operand],
                    ValueKind::Constant(constant) => self.named_by(constant),
                };
                if let Some(global) = root {
                    found = true;
                    self.most[global] = self.most[global].max(self.use_by(body, inst, place));
                    roots[inst] = root.filter(|_| matches!(body[inst].op, Op::Gep { .. }));
                }
                place += 1;
            });
        }
        found
    }

    fn named_by(&mut self, constant: Constant) -> Option<Global> {
        let Some(global) = self.module.constants.global(constant) else {
            self.escape(constant);
            return None;
        };
        Some(global).filter(|&global| self.module.globals[global].space == self.private)
    }

    fn use_by(&self, body: &Body, inst: Inst, place: usize) -> Use {
        let (types, ty) = (&self.module.types, body[inst].ty);
        match (body[inst].op, place) {
            (Op::Gep { .. }, 0) if types.lanes(ty).is_none() => Use::Read,
            (Op::Load { access, .. }, _) if !access.is_atomic() => Use::Read,
            (Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. }, 0)
            | (Op::Store { .. }, 1) => Use::Access,
            (Op::Cast { op: CastOp::AddrSpaceCast, .. }, _) => Use::Access,
            (Op::Call { callee, .. }, _) => {
                let func = self.module.constants.function(callee);
                match func.and_then(|func| self.module.intrinsic(func)) {
                    // The source of a copy.
                    Some(_) if place == 2 => Use::Read,
                    Some(_) => Use::Access,
                    None => Use::Escape,
                }
            }
            _ => Use::Escape,
        }
    }
}

/// Gives what is computed from a global that has moved its new address space.
struct Follow;

impl Rewrite for Follow {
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
