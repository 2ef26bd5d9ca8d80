//! Work-item functions, and what work-groups and sub-groups do together.

use llspv_spirv::{BuiltIn, GroupOperation, Scope};

use super::{CONST, CONVERGENT, EFFECTS, Entry, Group, Lowering, named};

/// With the value for a dimension that is out of range.
macro_rules! per_dimension {
    ($($name:ident = $variable:ident or $default:literal,)*) => {
        &[$(named(stringify!($name), Lowering::Dimension(BuiltIn::$variable, $default))),*]
    };
}

macro_rules! variables {
    ($($name:ident = $variable:ident),* $(,)?) => {
        &[$(named(stringify!($name), Lowering::Variable(BuiltIn::$variable))),*]
    };
}

/// A reduction and both scans for each operation.
macro_rules! scans {
    ($prefix:literal, $scope:ident: $($name:ident = $($op:ident)+),* $(,)?) => {&[$(
        fold!($prefix "_reduce_" $name, $scope, Reduce, $($op)+),
        fold!($prefix "_scan_inclusive_" $name, $scope, InclusiveScan, $($op)+),
        fold!($prefix "_scan_exclusive_" $name, $scope, ExclusiveScan, $($op)+),
    )*]};
}

macro_rules! clustered {
    ($($name:ident = $($op:ident)+),* $(,)?) => {
        &[$(fold!("sub_group_clustered" "_reduce_" $name, Subgroup, ClusteredReduce, $($op)+)),*]
    };
}

macro_rules! fold {
    ($prefix:literal $kind:literal $name:ident, $scope:ident, $operation:ident, $($op:ident)+) => {
        named(
            concat!($prefix, $kind, stringify!($name)),
            Lowering::Collective(ops!($($op)+), Scope::$scope, Some(GroupOperation::$operation)),
        )
    };
}

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    Group(CONST, "size_t(uint) | T(uint) for uint ulong", per_dimension![
        get_global_id = GlobalInvocationId or 0,
        get_local_id = LocalInvocationId or 0,
        get_group_id = WorkgroupId or 0,
        get_global_offset = GlobalOffset or 0,
        get_global_size = GlobalSize or 1,
        get_local_size = WorkgroupSize or 1,
        get_enqueued_local_size = EnqueuedWorkgroupSize or 1,
        get_num_groups = NumWorkgroups or 1,
    ]),
    Group(CONST, "size_t()", variables![
        get_global_linear_id = GlobalLinearId, get_local_linear_id = LocalInvocationIndex,
    ]),
    Group(CONST, "uint()", variables![
        get_work_dim = WorkDim,
        get_sub_group_size = SubgroupSize, get_max_sub_group_size = SubgroupMaxSize,
        get_num_sub_groups = NumSubgroups, get_enqueued_num_sub_groups = NumEnqueuedSubgroups,
        get_sub_group_id = SubgroupId, get_sub_group_local_id = SubgroupLocalInvocationId,
    ]),
    Group(CONST, "uint<4>()", variables![
        get_sub_group_eq_mask = SubgroupEqMask,
        get_sub_group_ge_mask = SubgroupGeMask, get_sub_group_gt_mask = SubgroupGtMask,
        get_sub_group_le_mask = SubgroupLeMask, get_sub_group_lt_mask = SubgroupLtMask,
    ]),

    // Work-groups, and cl_khr_work_group_uniform_arithmetic.
    Group(CONVERGENT, "truth(truth)", plain![Workgroup: work_group_all = GroupAll, work_group_any = GroupAny]),
    Group(CONVERGENT, "T(T, size_t) | T(T, size_t, size_t) | T(T, size_t, size_t, size_t)", &[
        named("work_group_broadcast", Lowering::WorkGroupBroadcast),
    ]),
    Group(CONVERGENT, "T(T)", scans!["work_group", Workgroup:
        add = GroupIAdd GroupFAdd, mul = GroupIMulKHR GroupFMulKHR,
        min = GroupSMin GroupUMin GroupFMin, max = GroupSMax GroupUMax GroupFMax,
    ]),
    Group(CONVERGENT, "T(T) for integers", scans!["work_group", Workgroup:
        and = GroupBitwiseAndKHR, or = GroupBitwiseOrKHR, xor = GroupBitwiseXorKHR,
    ]),
    Group(CONVERGENT, "truth(truth)", scans!["work_group", Workgroup:
        logical_and = GroupLogicalAndKHR, logical_or = GroupLogicalOrKHR, logical_xor = GroupLogicalXorKHR,
    ]),

    // cl_khr_subgroups and cl_khr_subgroup_extended_types.
    Group(CONVERGENT, "truth(truth)", plain![Subgroup: sub_group_all = GroupAll, sub_group_any = GroupAny]),
    Group(CONVERGENT, "T<n>(T<n>, uint)", plain![Subgroup: sub_group_broadcast = GroupBroadcast]),
    Group(CONVERGENT, "T(T)", scans!["sub_group", Subgroup:
        add = GroupIAdd GroupFAdd,
        min = GroupSMin GroupUMin GroupFMin, max = GroupSMax GroupUMax GroupFMax,
    ]),

    // Intel's names for the same, on narrow types.
    Group(CONVERGENT, "T<n>(T<n>, uint) for char uchar short ushort", plain![Subgroup: intel_sub_group_broadcast = GroupBroadcast]),
    Group(CONVERGENT, "T(T) for char uchar short ushort", scans!["intel_sub_group", Subgroup:
        add = GroupIAdd, min = GroupSMin GroupUMin GroupFMin, max = GroupSMax GroupUMax GroupFMax,
    ]),

    // cl_khr_subgroup_non_uniform_vote.
    Group(CONVERGENT, "truth()", plain![Subgroup: sub_group_elect = GroupNonUniformElect]),
    Group(CONVERGENT, "truth(truth)", plain![Subgroup:
        sub_group_non_uniform_all = GroupNonUniformAll, sub_group_non_uniform_any = GroupNonUniformAny,
    ]),
    Group(CONVERGENT, "truth(T)", plain![Subgroup: sub_group_non_uniform_all_equal = GroupNonUniformAllEqual]),

    // cl_khr_subgroup_ballot.
    Group(CONVERGENT, "T<n>(T<n>, uint)", plain![Subgroup: sub_group_non_uniform_broadcast = GroupNonUniformBroadcast]),
    Group(CONVERGENT, "T<n>(T<n>)", plain![Subgroup: sub_group_broadcast_first = GroupNonUniformBroadcastFirst]),
    Group(CONVERGENT, "uint<4>(truth)", plain![Subgroup: sub_group_ballot = GroupNonUniformBallot]),
    Group(CONVERGENT, "truth(uint<4>)", plain![Subgroup: sub_group_inverse_ballot = GroupNonUniformInverseBallot]),
    Group(CONST, "truth(uint<4>, uint)", plain![Subgroup: sub_group_ballot_bit_extract = GroupNonUniformBallotBitExtract]),
    Group(CONST, "uint(uint<4>)", plain![Subgroup:
        sub_group_ballot_find_lsb = GroupNonUniformBallotFindLSB,
        sub_group_ballot_find_msb = GroupNonUniformBallotFindMSB,
    ]),
    Group(CONST, "uint(uint<4>)", &[
        bit_count("sub_group_ballot_bit_count", GroupOperation::Reduce),
        bit_count("sub_group_ballot_inclusive_scan", GroupOperation::InclusiveScan),
        bit_count("sub_group_ballot_exclusive_scan", GroupOperation::ExclusiveScan),
    ]),

    // cl_khr_subgroup_non_uniform_arithmetic and cl_khr_subgroup_clustered_reduce.
    Group(CONVERGENT, "T(T)", scans!["sub_group_non_uniform", Subgroup:
        add = GroupNonUniformIAdd GroupNonUniformFAdd, mul = GroupNonUniformIMul GroupNonUniformFMul,
        min = GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin,
        max = GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax,
    ]),
    Group(CONVERGENT, "T(T) for integers", scans!["sub_group_non_uniform", Subgroup:
        and = GroupNonUniformBitwiseAnd, or = GroupNonUniformBitwiseOr, xor = GroupNonUniformBitwiseXor,
    ]),
    Group(CONVERGENT, "truth(truth)", scans!["sub_group_non_uniform", Subgroup:
        logical_and = GroupNonUniformLogicalAnd, logical_or = GroupNonUniformLogicalOr,
        logical_xor = GroupNonUniformLogicalXor,
    ]),
    Group(CONVERGENT, "T(T, uint)", clustered![
        add = GroupNonUniformIAdd GroupNonUniformFAdd, mul = GroupNonUniformIMul GroupNonUniformFMul,
        min = GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin,
        max = GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax,
    ]),
    Group(CONVERGENT, "T(T, uint) for integers", clustered![
        and = GroupNonUniformBitwiseAnd, or = GroupNonUniformBitwiseOr, xor = GroupNonUniformBitwiseXor,
    ]),
    Group(CONVERGENT, "truth(truth, uint)", clustered![
        logical_and = GroupNonUniformLogicalAnd, logical_or = GroupNonUniformLogicalOr,
        logical_xor = GroupNonUniformLogicalXor,
    ]),

    // cl_khr_subgroup_shuffle, cl_khr_subgroup_shuffle_relative and cl_khr_subgroup_rotate.
    Group(CONVERGENT, "T(T, uint)", plain![Subgroup:
        sub_group_shuffle = GroupNonUniformShuffle, sub_group_shuffle_xor = GroupNonUniformShuffleXor,
        sub_group_shuffle_up = GroupNonUniformShuffleUp, sub_group_shuffle_down = GroupNonUniformShuffleDown,
    ]),
    Group(CONVERGENT, "T(T, int)", plain![Subgroup: sub_group_rotate = GroupNonUniformRotateKHR]),
    Group(CONVERGENT, "T(T, int, uint)", plain![Subgroup: sub_group_clustered_rotate = GroupNonUniformRotateKHR]),

    // cl_khr_kernel_clock.
    Group(EFFECTS, "ulong()", &[
        clock("clock_read_device", Scope::Device),
        clock("clock_read_work_group", Scope::Workgroup),
        clock("clock_read_sub_group", Scope::Subgroup),
    ]),
    Group(EFFECTS, "uint<2>()", &[
        clock("clock_read_hilo_device", Scope::Device),
        clock("clock_read_hilo_work_group", Scope::Workgroup),
        clock("clock_read_hilo_sub_group", Scope::Subgroup),
    ]),
];

const fn bit_count(name: &'static str, operation: GroupOperation) -> Entry {
    let ops = ops!(GroupNonUniformBallotBitCount);
    named(name, Lowering::Collective(ops, Scope::Subgroup, Some(operation)))
}

const fn clock(name: &'static str, scope: Scope) -> Entry {
    named(name, Lowering::Collective(ops!(ReadClockKHR), scope, None))
}
