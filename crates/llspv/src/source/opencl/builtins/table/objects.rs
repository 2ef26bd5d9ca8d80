//! Images, samplers, pipes, events, queues and blocks.

use llspv_ir::SyncScope::{SingleThread, Subgroup, Workgroup};

use super::{CONST, CONVERGENT, EFFECTS, Group, PURE, Traits, named};
use crate::source::opencl::builtins::operation::{Enqueue, Extent, Image, Operation, Pipe};

/// The group for one way to access an image, with one type of texel. `$kinds` has further words for
/// the family, which narrow the kinds of image.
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
            &[named($name, Operation::Image(Image::Sample))],
        )
    };
    (read $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            PURE,
            concat!($texel, "<texel>(image, int<coord>) for ro rw single", $kinds),
            &[named($name, Operation::Image(Image::Read))],
        )
    };
    (msaa $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            PURE,
            concat!($texel, "<texel>(image, int<coord>, int) for ro rw msaa", $kinds),
            &[named($name, Operation::Image(Image::Read))],
        )
    };
    (write $name:literal, $texel:literal, $kinds:literal) => {
        Group(
            EFFECTS,
            concat!("void(image, int<coord>, ", $texel, "<texel>) for wo rw single", $kinds),
            &[named($name, Operation::Image(Image::Write))],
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
            &[named($name, Operation::Image(Image::Write))],
        )
    };
}

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    Group(CONST, "sampler_t(int)", ops![Image: __translate_sampler_initializer = MakeSampler]),
    texels!(sample "read_imagef", "float", ""),
    // Older front ends give every sampled read four coordinates and a level.
    Group(Traits::LENIENT, "float<texel>(image, sampler_t, int<4>, float) for ro mipmapped", ops![Image:
        read_imagef = Sample,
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
    Group(CONST, "int(image)", ops![Image:
        get_image_width = Size(Extent::Axis(0)),
        get_image_channel_order = ChannelOrder, get_image_channel_data_type = ChannelDataType,
    ]),
    Group(CONST, "int(image) for tall", ops![Image: get_image_height = Size(Extent::Axis(1))]),
    Group(CONST, "int(image) for 3d", ops![Image: get_image_depth = Size(Extent::Axis(2))]),
    Group(CONST, "int<grad>(image) for tall", ops![Image: get_image_dim = Size(Extent::Layer)]),
    Group(CONST, "size_t(image) for arrayed", ops![Image: get_image_array_size = Size(Extent::LayerCount)]),
    Group(CONST, "int(image) for msaa", ops![Image: get_image_num_samples = SampleCount]),
    Group(CONST, "int(image) for mipmapped", ops![Image: get_image_num_mip_levels = LevelCount]),

    // Pipes, as clang calls them. The last two arguments are a packet's size and alignment.
    Group(EFFECTS, "int(read_pipe, generic char*, uint, uint)", ops![Pipe: __read_pipe_2 = Read]),
    Group(EFFECTS, "int(write_pipe, const generic char*, uint, uint)", ops![Pipe: __write_pipe_2 = Write]),
    Group(EFFECTS, "int(read_pipe, reserve_id_t, uint, generic char*, uint, uint)", ops![Pipe: __read_pipe_4 = ReadReserved]),
    Group(EFFECTS, "int(write_pipe, reserve_id_t, uint, const generic char*, uint, uint)", ops![Pipe: __write_pipe_4 = WriteReserved]),
    Group(EFFECTS, RESERVE_READ, ops![Pipe: __reserve_read_pipe = ReserveRead(SingleThread)]),
    Group(EFFECTS, RESERVE_WRITE, ops![Pipe: __reserve_write_pipe = ReserveWrite(SingleThread)]),
    Group(EFFECTS, COMMIT_READ, ops![Pipe: __commit_read_pipe = CommitRead(SingleThread)]),
    Group(EFFECTS, COMMIT_WRITE, ops![Pipe: __commit_write_pipe = CommitWrite(SingleThread)]),
    Group(CONVERGENT, RESERVE_READ, ops![Pipe: __work_group_reserve_read_pipe = ReserveRead(Workgroup)]),
    Group(CONVERGENT, RESERVE_WRITE, ops![Pipe: __work_group_reserve_write_pipe = ReserveWrite(Workgroup)]),
    Group(CONVERGENT, COMMIT_READ, ops![Pipe: __work_group_commit_read_pipe = CommitRead(Workgroup)]),
    Group(CONVERGENT, COMMIT_WRITE, ops![Pipe: __work_group_commit_write_pipe = CommitWrite(Workgroup)]),
    Group(CONVERGENT, RESERVE_READ, ops![Pipe: __sub_group_reserve_read_pipe = ReserveRead(Subgroup)]),
    Group(CONVERGENT, RESERVE_WRITE, ops![Pipe: __sub_group_reserve_write_pipe = ReserveWrite(Subgroup)]),
    Group(CONVERGENT, COMMIT_READ, ops![Pipe: __sub_group_commit_read_pipe = CommitRead(Subgroup)]),
    Group(CONVERGENT, COMMIT_WRITE, ops![Pipe: __sub_group_commit_write_pipe = CommitWrite(Subgroup)]),
    Group(PURE, "uint(read_pipe, uint, uint)", ops![Pipe:
        __get_pipe_num_packets_ro = PacketCount, __get_pipe_max_packets_ro = MaxPacketCount,
    ]),
    Group(PURE, "uint(write_pipe, uint, uint)", ops![Pipe:
        __get_pipe_num_packets_wo = PacketCount, __get_pipe_max_packets_wo = MaxPacketCount,
    ]),
    Group(CONST, "bool(reserve_id_t)", ops![Pipe: is_valid_reserve_id = IsValidReservation]),

    // Events and queues.
    Group(EFFECTS, "clk_event_t()", ops![Enqueue: create_user_event = CreateEvent]),
    Group(EFFECTS, "void(clk_event_t)", ops![Enqueue: retain_event = RetainEvent, release_event = ReleaseEvent]),
    Group(PURE, "bool(clk_event_t)", ops![Enqueue: is_valid_event = IsValidEvent]),
    Group(EFFECTS, "void(clk_event_t, int)", ops![Enqueue: set_user_event_status = SetEventStatus]),
    Group(EFFECTS, "void(clk_event_t, int, global void*)", ops![Enqueue:
        capture_event_profiling_info = CaptureProfilingInfo,
    ]),
    Group(CONST, "queue_t()", ops![Enqueue: get_default_queue = DefaultQueue]),
    Group(EFFECTS, "int(queue_t, uint, const generic clk_event_t*, generic clk_event_t*)", ops![Enqueue: enqueue_marker = Marker]),
    Group(CONST, "ndrange_t(size_t) | ndrange_t(size_t, size_t) | ndrange_t(size_t, size_t, size_t)", ops![Enqueue:
        ndrange_1D = Range(1),
    ]),
    Group(PURE,
        "ndrange_t(const size_t*) | ndrange_t(const size_t*, const size_t*) | \
         ndrange_t(const size_t*, const size_t*, const size_t*)",
        ops![Enqueue: ndrange_2D = Range(2), ndrange_3D = Range(3)]),

    // Blocks, as clang calls them. The `varargs` forms end in the number of the block's pointers to
    // local memory, and an array of their sizes.
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, generic invoke*, generic void*)", ops![Enqueue:
        __enqueue_kernel_basic = Kernel,
    ]),
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, generic invoke*, generic void*, uint, size_t*)", ops![Enqueue:
        __enqueue_kernel_varargs = Kernel,
    ]),
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, uint, generic clk_event_t*, generic clk_event_t*, generic invoke*, generic void*)", ops![Enqueue:
        __enqueue_kernel_basic_events = Kernel,
    ]),
    Group(EFFECTS, "int(queue_t, int, ndrange_t*, uint, generic clk_event_t*, generic clk_event_t*, generic invoke*, generic void*, uint, size_t*)", ops![Enqueue:
        __enqueue_kernel_events_varargs = Kernel,
    ]),
    Group(PURE, "uint(generic invoke*, generic void*)", ops![Enqueue:
        __get_kernel_work_group_size_impl = WorkGroupSize,
        __get_kernel_preferred_work_group_size_multiple_impl = PreferredSizeMultiple,
    ]),
    Group(PURE, "uint(ndrange_t*, generic invoke*, generic void*)", ops![Enqueue:
        __get_kernel_sub_group_count_for_ndrange_impl = SubGroupCount,
        __get_kernel_max_sub_group_size_for_ndrange_impl = MaxSubGroupSize,
    ]),
];

const RESERVE_READ: &str = "reserve_id_t(read_pipe, uint, uint, uint)";
const RESERVE_WRITE: &str = "reserve_id_t(write_pipe, uint, uint, uint)";
const COMMIT_READ: &str = "void(read_pipe, reserve_id_t, uint, uint)";
const COMMIT_WRITE: &str = "void(write_pipe, reserve_id_t, uint, uint)";
