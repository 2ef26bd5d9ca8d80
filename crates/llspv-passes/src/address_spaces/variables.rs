//! Finds the local variables that only ever hold one pointer.
//!
//! Unoptimised code keeps each parameter and each variable in an `alloca`. Such a variable is only
//! loaded and stored, so the pointer in it can be followed as if it were an SSA value. Without
//! that, every pointer of an unoptimised function would pass through the heap and become generic.

use llspv_ir::{Body, CastOp, Inst, Intrinsic, Module, Op, SecondaryMap, Type, Value};

#[derive(Clone, Copy, PartialEq, Default)]
enum Contents {
    #[default]
    Unused,
    Pointer(Type),
    /// It holds anything else, or its address is used for more than loads and stores.
    Other,
}

/// The variables of one function.
#[derive(Default)]
pub(super) struct Variables {
    /// The `alloca` that each instruction is, or is a cast of.
    allocas: SecondaryMap<Inst, Option<Inst>>,
    contents: SecondaryMap<Inst, Contents>,
}

impl Variables {
    /// Looks at the variables of `body`, and forgets those of the function before.
    pub fn find(&mut self, module: &Module, body: &Body) {
        self.allocas.clear();
        self.contents.clear();
        let mut has_any = false;
        for (inst, data) in &body.insts {
            match data.op {
                Op::Alloca { .. } => (self.allocas[inst], has_any) = (Some(inst), true),
                Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => {
                    self.allocas[inst] = self.alloca_at(value);
                }
                _ => {}
            }
        }
        for (inst, data) in body.insts.iter().filter(|_| has_any) {
            match data.op {
                Op::Load { pointer, .. } => self.access(module, pointer, data.ty),
                Op::Store { value, pointer, .. } => {
                    self.access(module, pointer, body.type_of(&module.constants, value));
                    self.escape(value);
                }
                Op::Cast { .. } if self.allocas[inst].is_some() => {}
                Op::Call { callee, .. }
                    if data.ty == Type::VOID && is_lifetime_marker(module, callee) => {}
                _ => body.for_each_operand(inst, |operand| self.escape(operand)),
            }
        }
    }

    /// Returns the variable that `address` is, if that only holds a pointer.
    pub fn at(&self, address: Value) -> Option<Inst> {
        self.alloca_at(address).filter(|&it| matches!(self.contents[it], Contents::Pointer(_)))
    }

    fn alloca_at(&self, address: Value) -> Option<Inst> {
        self.allocas[address.inst()?]
    }

    fn access(&mut self, module: &Module, address: Value, ty: Type) {
        let Some(alloca) = self.alloca_at(address) else { return };
        let fits = [Contents::Unused, Contents::Pointer(ty)].contains(&self.contents[alloca]);
        let is_pointer = module.types.address_space(ty).is_some();
        self.contents[alloca] =
            if fits && is_pointer { Contents::Pointer(ty) } else { Contents::Other };
    }

    fn escape(&mut self, address: Value) {
        if let Some(alloca) = self.alloca_at(address) {
            self.contents[alloca] = Contents::Other;
        }
    }
}

fn is_lifetime_marker(module: &Module, callee: Value) -> bool {
    let intrinsic = module.constants.function(callee).and_then(|func| module.intrinsic(func));
    matches!(intrinsic, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
}
