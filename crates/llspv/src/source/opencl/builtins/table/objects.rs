//! Images, samplers, pipes, events, queues and blocks.

use llspv_spirv::Op;

use super::{CONST, CONVERGENT, EFFECTS, Group, Lowering, PURE, named};
use crate::source::opencl::builtins::lower::Extent;

/// The signatures of each kind of access, for one kind of texel.
macro_rules! texels {
    (sample $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            PURE,
            concat!(
                $texel,
                "<texel>(image, sampler_t, float<coord>) | ",
                $texel,
                "<texel>(image, sampler_t, int<coord>) | ",
                $texel,
                "<texel>(image, sampler_t, float<coord>, float) | ",
                $texel,
                "<texel>(image, sampler_t, float<coord>, float<grad>, float<grad>)",
                " for ro rw mipmapped",
                $kinds,
            ),
            &[named($name, Lowering::SampleImage)],
        )
    };
    (read $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            PURE,
            concat!($texel, "<texel>(image, int<coord>) for ro rw single", $kinds),
            &[named($name, Lowering::ReadImage)],
        )
    };
    (msaa $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            PURE,
            concat!($texel, "<texel>(image, int<coord>, int) for ro rw msaa", $kinds),
            &[named($name, Lowering::ReadImage)],
        )
    };
    (write $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            EFFECTS,
            concat!("void(image, int<coord>, ", $texel, "<texel>) for wo rw single", $kinds),
            &[named($name, Lowering::WriteImage)],
        )
    };
    (mipmap $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            EFFECTS,
            concat!(
                "void(image, int<coord>, int, ",
                $texel,
                "<texel>) for wo rw mipmapped",
                $kinds
            ),
            &[named($name, Lowering::WriteImage)],
        )
    };
}

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    Group(CONST, "sampler_t(int)", &[named("__translate_sampler_initializer", Lowering::Sampler)]),
    texels!(sample "read_imagef", "float", ""),
    // Older front ends give every sampled read four coordinates and a level.
    Group(super::Traits::LENIENT, "float<texel>(image, sampler_t, int<4>, float) for ro mipmapped", &[
        named("read_imagef", Lowering::SampleImage),
    ]),
    texels!(sample "read_imageh", "half", " color"),
    texels!(sample "read_imagei", "int", " color"),
    texels!(sample "read_imageui", "uint", " color"),
    texels!(read "read_imagef", "float", ""),
    texels!(read "read_imageh", "half", " color"),
    texels!(read "read_imagei", "int", " color"),
    texels!(read "read_imageui", "uint", " color"),
    texels!(msaa "read_imagef", "float", ""),
    texels!(msaa "read_imagei", "int", " color"),
    texels!(msaa "read_imageui", "uint", " color"),
    texels!(write "write_imagef", "float", ""),
    texels!(write "write_imageh", "half", " color"),
    texels!(write "write_imagei", "int", " color"),
    texels!(write "write_imageui", "uint", " color"),
    texels!(mipmap "write_imagef", "float", ""),
    texels!(mipmap "write_imagei", "int", " color"),
    texels!(mipmap "write_imageui", "uint", " color"),
    Group(CONST, "int(image)", &[
        named("get_image_width", Lowering::ImageSize(Extent::Axis(0))),
        // OpenCL numbers these in the same order as SPIR-V, but not from 0.
        named("get_image_channel_order", Lowering::ImageEnum(Op::ImageQueryOrder, 0x10B0)),
        named("get_image_channel_data_type", Lowering::ImageEnum(Op::ImageQueryFormat, 0x10D0)),
    ]),
    Group(CONST, "int(image) for tall", &[named("get_image_height", Lowering::ImageSize(Extent::Axis(1)))]),
    Group(CONST, "int(image) for 3d", &[named("get_image_depth", Lowering::ImageSize(Extent::Axis(2)))]),
    Group(CONST, "int<grad>(image) for tall", &[named("get_image_dim", Lowering::ImageSize(Extent::Layer))]),
    Group(CONST, "size_t(image) for arrayed", &[named("get_image_array_size", Lowering::ImageSize(Extent::Layers))]),
    Group(CONST, "int(image) for msaa", plain![get_image_num_samples = ImageQuerySamples]),
    Group(CONST, "int(image) for mipmapped", plain![get_image_num_mip_levels = ImageQueryLevels]),

    // Pipes, as clang lowers them: the last two arguments are a packet's size and alignment.
    Group(EFFECTS, "int(read_pipe, generic char*, uint, uint)", plain![__read_pipe_2 = ReadPipe]),
    Group(EFFECTS, "int(write_pipe, const generic char*, uint, uint)", plain![__write_pipe_2 = WritePipe]),
    Group(EFFECTS, "int(read_pipe, reserve_id_t, uint, generic char*, uint, uint)", plain![__read_pipe_4 = ReservedReadPipe]),
    Group(EFFECTS, "int(write_pipe, reserve_id_t, uint, const generic char*, uint, uint)", plain![__write_pipe_4 = ReservedWritePipe]),
    Group(EFFECTS, RESERVE_READ, plain![__reserve_read_pipe = ReserveReadPipePackets]),
    Group(EFFECTS, RESERVE_WRITE, plain![__reserve_write_pipe = ReserveWritePipePackets]),
    Group(EFFECTS, COMMIT_READ, plain![__commit_read_pipe = CommitReadPipe]),
    Group(EFFECTS, COMMIT_WRITE, plain![__commit_write_pipe = CommitWritePipe]),
    Group(CONVERGENT, RESERVE_READ, plain![Workgroup: __work_group_reserve_read_pipe = GroupReserveReadPipePackets]),
    Group(CONVERGENT, RESERVE_WRITE, plain![Workgroup: __work_group_reserve_write_pipe = GroupReserveWritePipePackets]),
    Group(CONVERGENT, COMMIT_READ, plain![Workgroup: __work_group_commit_read_pipe = GroupCommitReadPipe]),
    Group(CONVERGENT, COMMIT_WRITE, plain![Workgroup: __work_group_commit_write_pipe = GroupCommitWritePipe]),
    Group(CONVERGENT, RESERVE_READ, plain![Subgroup: __sub_group_reserve_read_pipe = GroupReserveReadPipePackets]),
    Group(CONVERGENT, RESERVE_WRITE, plain![Subgroup: __sub_group_reserve_write_pipe = GroupReserveWritePipePackets]),
    Group(CONVERGENT, COMMIT_READ, plain![Subgroup: __sub_group_commit_read_pipe = GroupCommitReadPipe]),
    Group(CONVERGENT, COMMIT_WRITE, plain![Subgroup: __sub_group_commit_write_pipe = GroupCommitWritePipe]),
    Group(PURE, "uint(read_pipe, uint, uint)", plain![
        __get_pipe_num_packets_ro = GetNumPipePackets, __get_pipe_max_packets_ro = GetMaxPipePackets,
    ]),
    Group(PURE, "uint(write_pipe, uint, uint)", plain![
        __get_pipe_num_packets_wo = GetNumPipePackets, __get_pipe_max_packets_wo = GetMaxPipePackets,
    ]),
    Group(CONST, "bool(reserve_id_t)", plain![is_valid_reserve_id = IsValidReserveId]),

    // Events and queues.
    Group(EFFECTS, "clk_event_t()", plain![create_user_event = CreateUserEvent]),
    Group(EFFECTS, "void(clk_event_t)", plain![retain_event = RetainEvent, release_event = ReleaseEvent]),
    Group(PURE, "bool(clk_event_t)", plain![is_valid_event = IsValidEvent]),
    Group(EFFECTS, "void(clk_event_t, int)", plain![set_user_event_status = SetUserEventStatus]),
    Group(EFFECTS, "void(clk_event_t, int, global void*)", plain![
        capture_event_profiling_info = CaptureEventProfilingInfo,
    ]),
    Group(CONST, "queue_t()", plain![get_default_queue = GetDefaultQueue]),
    Group(EFFECTS, "int(queue_t, uint, const generic clk_event_t*, generic clk_event_t*)", plain![enqueue_marker = EnqueueMarker]),
    Group(CONST, "ndrange_t(size_t) | ndrange_t(size_t, size_t) | ndrange_t(size_t, size_t, size_t)", &[
        named("ndrange_1D", Lowering::NdRange(1)),
    ]),
    Group(PURE,
        "ndrange_t(const size_t*) | ndrange_t(const size_t*, const size_t*) | \
         ndrange_t(const size_t*, const size_t*, const size_t*)",
        &[named("ndrange_2D", Lowering::NdRange(2)), named("ndrange_3D", Lowering::NdRange(3))]),

    // Blocks, as clang lowers them. The `varargs` forms end in the sizes of local memory.
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, generic invoke*, generic void*)", &[
        named("__enqueue_kernel_basic", ENQUEUE),
    ]),
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, generic invoke*, generic void*, uint, size_t*)", &[
        named("__enqueue_kernel_varargs", ENQUEUE),
    ]),
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, uint, generic clk_event_t*, generic clk_event_t*, generic invoke*, generic void*)", &[
        named("__enqueue_kernel_basic_events", ENQUEUE),
    ]),
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, uint, generic clk_event_t*, generic clk_event_t*, generic invoke*, generic void*, uint, size_t*)", &[
        named("__enqueue_kernel_events_varargs", ENQUEUE),
    ]),
    Group(PURE, "uint(generic invoke*, generic void*)", &[
        named("__get_kernel_work_group_size_impl", Lowering::Block(Op::GetKernelWorkGroupSize)),
        named("__get_kernel_preferred_work_group_size_multiple_impl", Lowering::Block(Op::GetKernelPreferredWorkGroupSizeMultiple)),
    ]),
    Group(PURE, "uint(ndrange_t*, generic invoke*, generic void*)", &[
        named("__get_kernel_sub_group_count_for_ndrange_impl", Lowering::Block(Op::GetKernelNDrangeSubGroupCount)),
        named("__get_kernel_max_sub_group_size_for_ndrange_impl", Lowering::Block(Op::GetKernelNDrangeMaxSubGroupSize)),
    ]),
];

const RESERVE_READ: &str = "reserve_id_t(read_pipe, uint, uint, uint)";
const RESERVE_WRITE: &str = "reserve_id_t(write_pipe, uint, uint, uint)";
const COMMIT_READ: &str = "void(read_pipe, reserve_id_t, uint, uint)";
const COMMIT_WRITE: &str = "void(write_pipe, reserve_id_t, uint, uint)";
const ENQUEUE: Lowering = Lowering::Block(Op::EnqueueKernel);
