//! Lays out the frames of the functions of one cycle.
//!
//! A frame starts with the number of its function and the place at which that goes on. Then come
//! the result, the parameters, the variables, and the values that must outlive a *segment*: a run
//! of instructions within a block that makes no call into the cycle. All frames have the size of
//! the largest.

use std::ops::Index;

use llspv_ir::{
    Align, Body, Builder, Fault, Func, Inst, Intrinsic, Module, Op, PointeeRole, Result,
    SecondaryMap, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;

use super::callee;

/// The place of one value in a frame.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    offset: u64,
    ty: Type,
}

/// Where a step finds the value of an instruction of its function.
#[derive(Clone, Copy, Default)]
pub(super) enum Home {
    /// It is used only in its own segment.
    #[default]
    Segment,
    /// It is kept in this slot.
    Slot(Slot),
    /// It is the address of this slot, as that of a variable or a `byval` parameter is.
    Address(Slot),
}

#[derive(Default)]
pub(super) struct Frame {
    number: u64,
    pub result: Option<Slot>,
    pub homes: SecondaryMap<Inst, Home>,
    /// Where each phi's predecessors leave its next value.
    pub phi_inputs: FxHashMap<Inst, Slot>,
}

pub(super) struct Frames {
    frames: FxHashMap<Func, Frame>,
    pub size: u64,
    pub align: Align,
}

impl Slot {
    pub fn address(self, b: &mut Builder, frame: Value) -> Value {
        let offset = b.size_type(frame);
        let offset = b.number(offset, self.offset);
        b.byte_offset(frame, offset)
    }

    pub fn load(self, b: &mut Builder, frame: Value) -> Value {
        let address = self.address(b, frame);
        b.load(self.ty, address, b.module.types.align(self.ty))
    }

    pub fn store(self, b: &mut Builder, frame: Value, value: Value) {
        let address = self.address(b, frame);
        b.store(value, address, b.module.types.align(self.ty));
    }
}

impl Frames {
    pub const FUNCTION: Slot = Slot { offset: 0, ty: Type::I32 };
    /// 0 at first, and then how many of the function's calls into the cycle lie before the place.
    pub const PLACE: Slot = Slot { offset: 4, ty: Type::I32 };

    pub fn of(module: &Module, cycle: &[Func]) -> Result<Self> {
        let frames = cycle.iter().map(|&func| (func, Frame::default())).collect();
        let mut all = Self { frames, size: 0, align: Align::covering(4) };
        for (&func, number) in cycle.iter().zip(0..) {
            let frame = Frame { number, ..all.lay_out(module, func)? };
            all.frames.insert(func, frame);
        }
        all.size = all.align.round_up(all.size);
        Ok(all)
    }

    /// Returns the function of the cycle that an operation calls.
    pub fn callee(&self, module: &Module, op: Op) -> Option<Func> {
        callee(module, op).filter(|func| self.frames.contains_key(func))
    }

    /// Fills `frame` for a call of `func` with `args`.
    pub fn enter(&self, b: &mut Builder, func: Func, frame: Value, args: &[Value]) {
        let (number, start) = (b.number(Type::I32, self[func].number), b.zero(Type::I32));
        Self::FUNCTION.store(b, frame, number);
        Self::PLACE.store(b, frame, start);
        for (&arg, index) in args.iter().zip(0..) {
            match self[func].homes[Inst::from_u32(index)] {
                Home::Segment => {}
                Home::Slot(slot) => slot.store(b, frame, arg),
                Home::Address(slot) => {
                    let (copy, size_type) = (slot.address(b, frame), b.size_type(frame));
                    let (size, volatile) =
                        (b.number(size_type, b.module.types.size(slot.ty)), b.number(Type::I1, 0));
                    b.call_intrinsic(Intrinsic::MemCpy, Type::VOID, &[copy, arg, size, volatile]);
                }
            }
        }
    }

    fn lay_out(&mut self, module: &Module, func: Func) -> Result<Frame> {
        let (function, types) = (&module.functions[func], &module.types);
        let body = function.body.as_ref().expect("it makes calls");
        let outlives = self.outliving_values(module, body);
        let (mut frame, mut end) = (Frame::default(), 8);
        let mut add = |ty: Type, least: Option<Align>| {
            if !types.is_sized(ty) || matches!(types[ty], TypeData::Target(_)) {
                return Err(Fault::unsupported(
                    "a function that may call itself cannot keep an image or another handle",
                ));
            }
            let align = types.align(ty).max(least.unwrap_or(Align::ONE));
            let offset = align.round_up(end);
            end = offset.saturating_add(types.size(ty));
            (self.size, self.align) = (self.size.max(end), self.align.max(align));
            Ok(Slot { offset, ty })
        };
        let result = module.signature(func).0;
        frame.result = (result != Type::VOID).then(|| add(result, None)).transpose()?;
        for (inst, data) in &body.insts {
            let param = module.attributes.of_param(function.attributes, inst.as_u32() as usize);
            frame.homes[inst] = match data.op {
                Op::Param if let Some(ty) = param.pointee_as(PointeeRole::ByVal) => {
                    Home::Address(add(ty, param.align)?)
                }
                Op::Alloca { allocated, count, align }
                    if module.constants.bits(count) == Some(1) =>
                {
                    Home::Address(add(allocated, Some(align))?)
                }
                Op::Alloca { .. } => {
                    return Err(Fault::unsupported(
                        "a function that may call itself cannot have an `alloca` of variable size",
                    ));
                }
                _ if outlives[inst] => Home::Slot(add(data.ty, None)?),
                _ => Home::Segment,
            };
            if let Op::Phi { .. } = data.op {
                frame.phi_inputs.insert(inst, add(data.ty, None)?);
            }
        }
        self.size = self.size.max(8);
        Ok(frame)
    }

    /// Finds the values that are used outside their own segment. A call into the cycle takes its
    /// arguments at the end of one segment, and gives its result at the start of the next.
    fn outliving_values(&self, module: &Module, body: &Body) -> SecondaryMap<Inst, bool> {
        let (mut segments, mut count) = (SecondaryMap::<Inst, (u32, u32)>::new(), 0);
        for block in body.blocks() {
            count += 1;
            for inst in body.block_insts(block) {
                let of_operands = count;
                count += u32::from(self.callee(module, body[inst].op).is_some());
                segments[inst] = (of_operands, count);
            }
        }
        let mut outlives = SecondaryMap::new();
        let mut note = |value: Value, user: Inst| {
            if let Some(inst) = value.inst().filter(|&inst| segments[inst].1 != segments[user].0) {
                outlives[inst] = true;
            }
        };
        for (inst, data) in &body.insts {
            match data.op {
                Op::Phi { incoming, .. } => {
                    body[incoming]
                        .iter()
                        .for_each(|edge| note(edge.value, body.terminator(edge.block)));
                }
                _ => body.for_each_operand(inst, |value| note(value, inst)),
            }
        }
        outlives
    }
}

impl Index<Func> for Frames {
    type Output = Frame;

    fn index(&self, func: Func) -> &Frame {
        &self.frames[&func]
    }
}
