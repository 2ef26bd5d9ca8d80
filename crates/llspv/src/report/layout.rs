//! Computes the sizes of types with an explicit layout, and checks them against Vulkan's default
//! rules for offsets and strides.
//!
//! Whether a vector crosses a 16-byte boundary depends on where the types around it start. So each
//! type gets the set of offsets modulo 16 at which it may start, and an aggregate's set is the
//! intersection of its members' sets, each shifted by the member's offset.

use llspv_spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::gather::{Listing, bits};

/// The size of a row in bytes. No vector may lie across two rows, and the structs and arrays in a
/// uniform buffer must start at a row.
const ROW: u64 = 16;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The size in bytes, without any padding at the end.
    pub size: u64,
    align: u64,
    /// The offsets in a row at which the type may start: bit `n` is set if offset `n` is allowed.
    starts: u16,
}

impl Layout {
    /// Returns whether a block of this type breaks the rules at offset 0, and so needs the feature
    /// `scalarBlockLayout`.
    pub fn is_too_tight(self) -> bool {
        self.starts & 1 == 0
    }

    /// Returns where an aggregate may start if it has this type at `offset`.
    fn starts_at(self, offset: u64) -> u16 {
        self.starts.rotate_right((offset % ROW) as u32)
    }
}

/// A cache of the layouts of types in one storage class.
pub(super) struct Layouts<'a> {
    listing: &'a Listing<'a>,
    /// The lowest alignment of a struct or an array.
    least_align: u64,
    known: FxHashMap<u32, Layout>,
}

impl<'a> Layouts<'a> {
    pub fn new(listing: &'a Listing<'a>, class: StorageClass) -> Self {
        let least_align = if class == StorageClass::Uniform { ROW } else { 1 };
        Self { listing, least_align, known: FxHashMap::default() }
    }

    pub fn of(&mut self, ty: u32) -> Layout {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let layout = match self.listing.global(ty) {
            (Op::TypeStruct, members) => self.structure(members, &self.listing.offsets[&ty]),
            (Op::TypeArray, &[element, length]) => {
                self.array(ty, element, bits(self.listing.global(length).1))
            }
            (Op::TypeRuntimeArray, &[element]) => self.array(ty, element, ROW),
            (Op::TypeVector, &[element, lanes]) => {
                let lane = self.of(element).size;
                let size = lane * u64::from(lanes);
                let starts = (0..=ROW.saturating_sub(size)).fold(0, |all, start| all | 1 << start);
                Layout { size, align: size.next_power_of_two(), starts }
            }
            (_, operands) => {
                let size = u64::from(operands[0]) / 8;
                Layout { size, align: size, starts: u16::MAX }
            }
        };
        *self.known.entry(ty).or_insert(layout)
    }

    fn array(&mut self, ty: u32, element: u32, length: u64) -> Layout {
        let stride = u64::from(self.listing.numbers[&(ty, Decoration::ArrayStride)]);
        let element = self.of(element);
        let align = element.align.max(self.least_align);
        let all = if stride.is_multiple_of(align) { u16::MAX } else { 0 };
        let starts =
            (0..length.min(ROW)).fold(all, |all, index| all & element.starts_at(index * stride));
        Layout { size: (length - 1) * stride + element.size, align, starts }
    }

    fn structure(&mut self, members: &[u32], offsets: &[u32]) -> Layout {
        let (mut whole, mut free) =
            (Layout { size: 0, align: self.least_align, starts: u16::MAX }, 0);
        for (&ty, offset) in members.iter().zip(offsets.iter().copied().map(u64::from)) {
            let member = self.of(ty);
            let is_aggregate = matches!(
                self.listing.global(ty).0,
                Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray
            );
            let boundary = if is_aggregate { member.align } else { 1 };
            whole.starts &= if offset >= free && offset.is_multiple_of(boundary) {
                member.starts_at(offset)
            } else {
                0
            };
            (whole.size, whole.align) = (offset + member.size, whole.align.max(member.align));
            free = whole.size.next_multiple_of(boundary);
        }
        whole
    }
}
