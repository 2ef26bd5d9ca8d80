//! Intel's extensions of OpenCL C: sub-groups, split barriers and conversions of `bfloat16`.

use llspv_spirv::Op;

use super::{CONST, CONVERGENT, Group, Lowering, Traits, named};

const BLOCKS: Traits = CONVERGENT.union(Traits::LANES);

/// Block reads and writes of one type, in buffers or in images, under each of their suffixes.
macro_rules! blocks {
    ($overloads:literal, $ty:literal, $name:literal, $op:ident, $($suffix:literal),*) => {
        Group(BLOCKS, concat!($overloads, " for 1 2 4 8 16 ", $ty), &[$(
            named(concat!("intel_sub_group_block_", $name, $suffix), Lowering::Core(Op::$op))
        ),*])
    };
    (read $($rest:tt)*) => { blocks!(@ "T<n>(const global local T*)", "read", SubgroupBlockReadINTEL, $($rest)*) };
    (write $($rest:tt)*) => { blocks!(@ "void(global local T*, T<n>)", "write", SubgroupBlockWriteINTEL, $($rest)*) };
    (read_image $($rest:tt)*) => { blocks!(@ "T<n>(image, int<2>)", "read", SubgroupImageBlockReadINTEL, $($rest)*) };
    (write_image $($rest:tt)*) => { blocks!(@ "void(image, int<2>, T<n>)", "write", SubgroupImageBlockWriteINTEL, $($rest)*) };
    (@ $overloads:literal, $name:literal, $op:ident, $ty:literal: $($suffix:literal),*) => {
        blocks!($overloads, $ty, $name, $op, $($suffix),*)
    };
}

/// These names have their number of lanes twice.
macro_rules! bfloat16 {
    (to $n:literal $lanes:literal) => {
        Group(
            CONST,
            concat!("ushort", $lanes, "(float", $lanes, ")"),
            &[named(
                concat!("intel_convert_bfloat16", $n, "_as_ushort", $n),
                Lowering::Core(Op::ConvertFToBF16INTEL),
            )],
        )
    };
    (from $n:literal $lanes:literal) => {
        Group(
            CONST,
            concat!("float", $lanes, "(ushort", $lanes, ")"),
            &[named(
                concat!("intel_convert_as_bfloat16", $n, "_float", $n),
                Lowering::Core(Op::ConvertBF16ToFINTEL),
            )],
        )
    };
}

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    // cl_intel_subgroups, with its kin for other types.
    Group(CONVERGENT, "T<n>(T<n>, uint)", plain![
        intel_sub_group_shuffle = SubgroupShuffleINTEL, intel_sub_group_shuffle_xor = SubgroupShuffleXorINTEL,
    ]),
    Group(CONVERGENT, "T<n>(T<n>, T<n>, uint)", plain![
        intel_sub_group_shuffle_down = SubgroupShuffleDownINTEL, intel_sub_group_shuffle_up = SubgroupShuffleUpINTEL,
    ]),
    blocks!(read "uchar": "_uc"), blocks!(read "ushort": "_us"), blocks!(read "uint": "", "_ui"), blocks!(read "ulong": "_ul"),
    blocks!(write "uchar": "_uc"), blocks!(write "ushort": "_us"), blocks!(write "uint": "", "_ui"), blocks!(write "ulong": "_ul"),
    blocks!(read_image "2d single color ro rw uchar": "_uc"), blocks!(write_image "2d single color wo rw uchar": "_uc"),
    blocks!(read_image "2d single color ro rw ushort": "_us"), blocks!(write_image "2d single color wo rw ushort": "_us"),
    blocks!(read_image "2d single color ro rw uint": "", "_ui"), blocks!(write_image "2d single color wo rw uint": "", "_ui"),
    blocks!(read_image "2d single color ro rw ulong": "_ul"), blocks!(write_image "2d single color wo rw ulong": "_ul"),

    // cl_intel_split_work_group_barrier.
    Group(CONVERGENT, "void(uint) | void(uint, memory_scope)", &[
        named("intel_work_group_barrier_arrive", Lowering::SplitBarrier(Op::ControlBarrierArriveINTEL)),
        named("intel_work_group_barrier_wait", Lowering::SplitBarrier(Op::ControlBarrierWaitINTEL)),
    ]),

    // cl_intel_bfloat16_conversions.
    bfloat16!(to "" ""), bfloat16!(to "2" "<2>"), bfloat16!(to "3" "<3>"),
    bfloat16!(to "4" "<4>"), bfloat16!(to "8" "<8>"), bfloat16!(to "16" "<16>"),
    bfloat16!(from "" ""), bfloat16!(from "2" "<2>"), bfloat16!(from "3" "<3>"),
    bfloat16!(from "4" "<4>"), bfloat16!(from "8" "<8>"), bfloat16!(from "16" "<16>"),
];
