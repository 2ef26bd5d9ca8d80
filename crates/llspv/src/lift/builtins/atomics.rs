//! Lifts atomic instructions for OpenCL C.
//!
//! | Access | What it becomes |
//! |---|---|
//! | A relaxed update of global or local memory, for OpenCL C 1.2 | `atomic_add`, `atom_add` and their kin |
//! | Any other of 32 or 64 bits, or of a `half` | `atomic_fetch_add_explicit` and its kin |
//! | Of a pointer | That of an integer of its size |
//! | Of any other type, or of constant memory | LLVM's own atomic instruction |
//!
//! OpenCL C 2.0 has its atomics only for generic pointers, so that convention casts the pointer.

use llspv_ir::{
    Access, Align, AtomicOp, CastOp, Ordering, Result, SyncScope, Type, TypeData, Value,
};
use llspv_spirv::Op;

use super::Values;
use super::barriers::{ALL_DEVICES, Direction, RELAXED};
use crate::lift::words::Instruction;
use crate::lift::{Convention, Lifter};
use crate::source::opencl::builtins::memory_model::{MEMORY_ORDERS, MEMORY_SCOPES, pick};
use crate::space;
use crate::target::spirv::builtins::Instruction as Selected;

/// An atomic instruction, with its scope and orders as OpenCL C numbers them.
struct Request {
    op: Op,
    pointer: Value,
    /// The type in memory.
    ty: Type,
    /// What is stored or added, after any value that is expected.
    values: Values,
    /// The order, and for a compare-and-exchange the order if it fails.
    orders: Values,
    scope: Value,
}

impl<'a> Lifter<'a> {
    pub(super) fn atomic(&mut self, inst: &Instruction<'a>, result: Type) -> Result<Option<Value>> {
        let Some(mut request) = self.atomic_request(inst, result)? else { return Ok(None) };
        let (ty, types) = (request.ty, &mut self.b.module.types);
        if types.address_space(ty).is_none() {
            return self.access_atomically(request, result);
        }
        request.ty = types.int(types.bits(ty) as u32);
        for value in &mut request.values {
            *value = self.b.cast(CastOp::PtrToInt, *value, request.ty);
        }
        let number = if result == Type::VOID { result } else { request.ty };
        let old = self.access_atomically(request, number)?;
        Ok(old.map(|old| self.b.cast(CastOp::IntToPtr, old, result)))
    }

    /// Reads the operands, and returns `None` if their types do not suit the instruction.
    fn atomic_request(&mut self, inst: &Instruction<'a>, result: Type) -> Result<Option<Request>> {
        let op = match inst.op {
            Op::AtomicCompareExchangeWeak => Op::AtomicCompareExchange,
            op => op,
        };
        let direction = match op {
            Op::AtomicLoad => Direction::Reads,
            Op::AtomicStore | Op::AtomicFlagClear => Direction::Writes,
            _ => Direction::Both,
        };
        let [pointer, scope, semantics] = inst.first()?;
        let (pointer, scope) = (self.pointer_operand(pointer)?, self.memory_scope(scope)?);
        let mut orders = Values::from_slice(&[self.memory_order(semantics, direction)?]);
        if op == Op::AtomicCompareExchange {
            orders.push(self.memory_order(inst.word(3)?, Direction::Reads)?);
        }
        let mut values = self.operand_values(inst.rest(2 + orders.len()))?;
        values.reverse();
        let is_flag = matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear);
        let ty = if is_flag {
            Type::I32
        } else {
            values.first().map_or(result, |&it| self.b.type_of(it))
        };
        let only_moves = matches!(
            op,
            Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange | Op::AtomicCompareExchange
        );
        let is_on_floats = matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
        let suits = match self.b.module.types[ty] {
            TypeData::Int(bits) => !is_on_floats && bits >= 8 && bits.is_power_of_two(),
            TypeData::Float(_) => is_on_floats || only_moves && op != Op::AtomicCompareExchange,
            TypeData::Pointer(_) => only_moves,
            _ => false,
        };
        let fits = suits
            && 2 + orders.len() + values.len() == op.inputs().len()
            && values.iter().all(|&value| self.b.type_of(value) == ty)
            && (is_flag || [ty, Type::VOID].contains(&result) && op.has_result() == (result == ty));
        Ok(fits.then_some(Request { op, pointer, ty, values, orders, scope }))
    }

    fn access_atomically(&mut self, mut request: Request, result: Type) -> Result<Option<Value>> {
        let types = &self.b.module.types;
        let space = types.address_space(self.b.type_of(request.pointer)).map(space::canonical);
        let keeps_space = self.settings.convention != Convention::OpenCl20
            && matches!(space, Some(space::GLOBAL | space::LOCAL));
        let is_relaxed = request.orders.iter().all(|&it| self.b.constant_bits(it) == Some(RELAXED))
            && self.b.constant_bits(request.scope).is_some_and(|scope| scope != ALL_DEVICES);
        let is_in_opencl_1 = match (request.op, request.ty) {
            (
                Op::AtomicLoad | Op::AtomicStore | Op::AtomicFlagTestAndSet | Op::AtomicFlagClear,
                _,
            ) => false,
            (op, ty) => {
                matches!(ty, Type::I32 | Type::I64) || (op, ty) == (Op::AtomicExchange, Type::FLOAT)
            }
        };
        if keeps_space && is_relaxed && is_in_opencl_1 {
            let args: Values =
                [request.pointer].into_iter().chain(request.values.clone()).collect();
            if let Some(old) = self.call_overload(Selected::Core(request.op), result, &args) {
                return Ok(Some(old));
            }
        }
        if let Op::AtomicIIncrement | Op::AtomicIDecrement = request.op {
            request.op =
                if request.op == Op::AtomicIIncrement { Op::AtomicIAdd } else { Op::AtomicISub };
            request.values.push(self.b.number(request.ty, 1));
        }
        let has_overload =
            matches!(request.ty, Type::I32 | Type::I64 | Type::HALF | Type::FLOAT | Type::DOUBLE);
        if has_overload
            && space != Some(space::CONSTANT)
            && let Some(value) = self.call_c11_atomic(&request, keeps_space, result)
        {
            return Ok(Some(value));
        }
        Ok(self.atomic_instruction(&request))
    }

    /// C11's compare-and-exchange takes the expected value in memory, and leaves the old one there.
    fn call_c11_atomic(
        &mut self,
        request: &Request,
        keeps_space: bool,
        result: Type,
    ) -> Option<Value> {
        let (generic, align) =
            (self.b.module.types.pointer(space::GENERIC), self.b.module.types.align(request.ty));
        let passed = |this: &mut Self, pointer| match keeps_space {
            true => pointer,
            false => this.b.cast(CastOp::AddrSpaceCast, pointer, generic),
        };
        let mut args = Values::from_slice(&[passed(self, request.pointer)]);
        args.extend(request.values.iter().chain(&request.orders).copied().chain([request.scope]));
        if request.op != Op::AtomicCompareExchange {
            return self.call_overload(Selected::Core(request.op), result, &args);
        }
        let expected = self.b.alloca(request.ty);
        self.b.store(args[1], expected, align);
        args[1] = passed(self, expected);
        self.call_overload(Selected::Core(request.op), Type::I1, &args)?;
        Some(self.b.load(request.ty, expected, align))
    }

    /// Appends LLVM's instruction. An order or a scope that is no constant counts as the strongest.
    fn atomic_instruction(&mut self, request: &Request) -> Option<Value> {
        let (&Request { op, pointer, ty, .. }, b) = (request, &mut self.b);
        let order = |it: &Value| pick(&MEMORY_ORDERS, b.constant_bits(*it), Ordering::SeqCst);
        let (ordering, failure) = (order(&request.orders[0]), order(request.orders.last()?));
        let scope = pick(&MEMORY_SCOPES, b.constant_bits(request.scope), SyncScope::System);
        let align = Align::covering(b.module.types.store_size(ty));
        let access = Access { ordering, scope, ..Access::plain(align) };
        Some(match (op, &request.values[..]) {
            (Op::AtomicLoad, []) => b.load(ty, pointer, access),
            (Op::AtomicStore, &[value]) => b.store(value, pointer, access),
            (Op::AtomicCompareExchange, &[expected, new]) => {
                let op =
                    llspv_ir::Op::CmpXchg { pointer, expected, new, access, failure, weak: false };
                let pair = b.module.types.tuple(&[ty, Type::I1]);
                let pair = b.push(op, pair);
                b.extract(pair, 0)
            }
            (_, &[value]) => {
                let op = update(op)?;
                b.push(llspv_ir::Op::AtomicRmw { op, pointer, value, access }, ty)
            }
            _ => return None,
        })
    }
}

fn update(op: Op) -> Option<AtomicOp> {
    Some(match op {
        Op::AtomicExchange => AtomicOp::Xchg,
        Op::AtomicIAdd => AtomicOp::Add,
        Op::AtomicISub => AtomicOp::Sub,
        Op::AtomicSMin => AtomicOp::Min,
        Op::AtomicUMin => AtomicOp::UMin,
        Op::AtomicSMax => AtomicOp::Max,
        Op::AtomicUMax => AtomicOp::UMax,
        Op::AtomicAnd => AtomicOp::And,
        Op::AtomicOr => AtomicOp::Or,
        Op::AtomicXor => AtomicOp::Xor,
        Op::AtomicFAddEXT => AtomicOp::FAdd,
        Op::AtomicFMinEXT => AtomicOp::FMin,
        Op::AtomicFMaxEXT => AtomicOp::FMax,
        _ => return None,
    })
}
