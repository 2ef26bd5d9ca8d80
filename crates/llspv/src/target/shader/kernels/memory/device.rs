//! Cuts a load or a store at a device address into those that Vulkan has.
//!
//! Vulkan can access numbers and short vectors of them, each aligned to its lanes. Anything else moves as
//! integers that are as wide as the alignment allows, up to a word:
//!
//! ```text
//! load <8 x float>, align 4    =>    two loads of <4 x float>
//! load <4 x i8>, align 4       =>    one load of i32
//! load i32, align 2            =>    two loads of i16
//! ```
//!
//! If the device lacks such narrow integers, they are taken out of the word that holds them, and are put
//! into it with two atomic operations.

use llspv_ir::{Access, Align, AtomicOp, Builder, Op, Result, Type, Value};

use crate::space;
use crate::target::shader::kernels::Kernels;
use crate::target::shader::kernels::instructions::Instruction;
use crate::target::shader::{MOST_LANES, relaxed};

/// How a value of some type is accessed.
enum Cut {
    Whole,
    /// As a value of this other type with the same bits.
    As(Type),
    /// As its members, in runs of this many.
    Members(u32),
    /// As integers of at most this many bytes.
    Pieces(u64),
    InsideWord,
}

impl Kernels {
    /// Returns the pointer to a `ty` at an address. Each access must have one of its own.
    pub(super) fn pointer(&mut self, b: &mut Builder, address: Value, ty: Type) -> Value {
        let (pointer, words) =
            (b.module.types.pointer(space::DEVICE_ADDRESS), b.module.types.vector(Type::I32, 2));
        let address = if self.avoids_int64 { b.bitcast(address, words) } else { address };
        self.instructions.call(b, Instruction::Pointer(ty), pointer, &[address])
    }

    fn cut(&self, b: &mut Builder, ty: Type, align: Align) -> Cut {
        let types = &mut b.module.types;
        if types.is_aggregate(ty) {
            return Cut::Members(1);
        }
        let (scalar, lanes, bits) = (types.scalar(ty), types.lanes(ty), types.bits(ty));
        let (lane_bits, piece) = (types.bits(scalar), align.bytes().min(4));
        let is_number = match scalar {
            Type::I8 | Type::I16 | Type::HALF => lane_bits & self.narrow_widths != 0,
            Type::I64 => !self.avoids_int64,
            _ => matches!(scalar, Type::I32 | Type::FLOAT | Type::DOUBLE),
        };
        let is_direct = is_number && 8 * align.bytes() >= lane_bits;
        let is_words = piece == 4 && bits.is_multiple_of(32) && (lane_bits < 32 || !is_direct);
        // Lanes of other widths are packed more tightly than an array of them.
        let has_whole_lanes = lane_bits >= 8 && lane_bits.is_power_of_two();
        match lanes {
            Some(MOST_LANES..) if lanes != Some(MOST_LANES) && is_direct && !is_words => {
                Cut::Members(MOST_LANES)
            }
            Some(_) if lane_bits >= 64 && has_whole_lanes && !is_direct => Cut::Members(1),
            Some(1) => Cut::As(scalar),
            _ if is_words && bits == 32 => Cut::As(Type::I32),
            _ if is_words => Cut::As(types.vector(Type::I32, bits as u32 / 32)),
            _ if is_direct => Cut::Whole,
            None if matches!(scalar, Type::I8 | Type::I16) && 8 * piece >= bits => Cut::InsideWord,
            Some(_) if has_whole_lanes => Cut::Members(1),
            _ => Cut::Pieces(piece),
        }
    }

    pub(super) fn load(
        &mut self,
        b: &mut Builder,
        address: Value,
        ty: Type,
        access: Access,
    ) -> Result<Value> {
        Ok(match self.cut(b, ty, access.align) {
            Cut::Whole => {
                let pointer = self.pointer(b, address, ty);
                b.load(ty, pointer, access)
            }
            Cut::As(other) => {
                let value = self.load(b, address, other, access)?;
                b.bitcast(value, ty)
            }
            Cut::Members(run) => {
                let mut members = Vec::new();
                for (offset, part) in runs(b, ty, run)? {
                    let (address, access) = at_offset(b, address, access, offset);
                    let value = self.load(b, address, part, access)?;
                    members.extend(if run == 1 { vec![value] } else { b.members(value) });
                }
                b.compose(ty, &members)
            }
            Cut::Pieces(most) => {
                let [stored, exact] = integer_types(b, ty);
                let mut bits = b.zero(stored);
                for (offset, piece) in pieces(b, ty, most)? {
                    let (address, access) = at_offset(b, address, access, offset);
                    let piece = self.load(b, address, piece, access)?;
                    let piece = b.zext(piece, stored);
                    let piece = b.shl(piece, 8 * offset);
                    bits = b.or(bits, piece);
                }
                let bits = b.trunc(bits, exact);
                b.bitcast(bits, ty)
            }
            Cut::InsideWord => {
                let (address, shift) = containing_word(b, address);
                let word = self.load(
                    b,
                    address,
                    Type::I32,
                    Access { align: Align::covering(4), ..access },
                )?;
                let lowered = b.lshr(word, shift);
                b.trunc(lowered, ty)
            }
        })
    }

    pub(super) fn store(
        &mut self,
        b: &mut Builder,
        address: Value,
        value: Value,
        access: Access,
    ) -> Result<()> {
        let ty = b.type_of(value);
        match self.cut(b, ty, access.align) {
            Cut::Whole => {
                let pointer = self.pointer(b, address, ty);
                b.store(value, pointer, access);
            }
            Cut::As(other) => {
                let value = b.bitcast(value, other);
                self.store(b, address, value, access)?;
            }
            Cut::Members(run) => {
                let (runs, members) = (runs(b, ty, run)?, b.members(value));
                for ((offset, part), members) in runs.into_iter().zip(members.chunks(run as usize))
                {
                    let value = if run == 1 { members[0] } else { b.compose(part, members) };
                    let (address, access) = at_offset(b, address, access, offset);
                    self.store(b, address, value, access)?;
                }
            }
            Cut::Pieces(most) => {
                let [stored, exact] = integer_types(b, ty);
                let bits = b.bitcast(value, exact);
                let bits = b.zext(bits, stored);
                for (offset, piece) in pieces(b, ty, most)? {
                    let lowered = b.lshr(bits, 8 * offset);
                    let (piece, (address, access)) =
                        (b.trunc(lowered, piece), at_offset(b, address, access, offset));
                    self.store(b, address, piece, access)?;
                }
            }
            Cut::InsideWord => {
                let (address, shift) = containing_word(b, address);
                let (bits, ones) =
                    (b.zext(value, Type::I32), b.number(Type::I32, (1 << b.lane_bits(ty)) - 1));
                let (bits, mask) = (b.shl(bits, shift), b.shl(ones, shift));
                for (op, value) in [(AtomicOp::And, b.not(mask)), (AtomicOp::Or, bits)] {
                    let (pointer, access) =
                        (self.pointer(b, address, Type::I32), relaxed(Align::covering(4)));
                    b.push(Op::AtomicRmw { op, pointer, value, access }, Type::I32);
                }
            }
        }
        Ok(())
    }
}

pub(super) fn at_offset(
    b: &mut Builder,
    address: Value,
    access: Access,
    offset: u64,
) -> (Value, Access) {
    (b.add(address, offset), Access { align: access.align.at_offset(offset), ..access })
}

/// Returns the offset and the type of each run of members. A run of several lanes is a vector.
fn runs(b: &mut Builder, ty: Type, run: u32) -> Result<Vec<(u64, Type)>> {
    let members = b.member_layout(ty)?;
    let types = &mut b.module.types;
    let part = |members: &[(Type, u64)]| {
        let ((member, offset), length) = (members[0], members.len() as u32);
        (offset, if length == 1 { member } else { types.vector(member, length) })
    };
    Ok(members.chunks(run as usize).map(part).collect())
}

/// Returns the offset and the type of each integer of at most `most` bytes that a value is stored as.
fn pieces(b: &mut Builder, ty: Type, most: u64) -> Result<Vec<(u64, Type)>> {
    let (size, mut done, mut all) = (b.module.types.store_size(ty), 0, Vec::new());
    b.spend(size / most)?;
    while done < size {
        let bytes = 1 << (size - done).min(most).ilog2();
        all.push((done, b.module.types.int(8 * bytes as u32)));
        done += bytes;
    }
    Ok(all)
}

/// Returns the integer types that are as wide as a value's bytes in memory, and as its bits.
fn integer_types(b: &mut Builder, ty: Type) -> [Type; 2] {
    [8 * b.module.types.store_size(ty), b.module.types.bits(ty)]
        .map(|bits| b.module.types.int(bits as u32))
}

/// Returns the address of the aligned word that holds a byte, and the position of the byte's lowest bit in it.
pub(super) fn containing_word(b: &mut Builder, address: Value) -> (Value, Value) {
    let low = b.trunc(address, Type::I32);
    let byte = b.and(low, 3);
    (b.and(address, !3), b.shl(byte, 3))
}
