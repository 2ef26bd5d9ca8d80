//! Vector loads and stores, copies, fences, atomics, address spaces and `printf`.

use llspv_spirv::{MemorySemantics as Order, OpenClStd, Scope};

use super::{CONST, CONVERGENT, EFFECTS, Entry, Group, Lowering, PURE, Traits, named};

const LOADS: Traits = PURE.union(Traits::LANES);
const ROUNDED_STORES: Traits = Traits::LANES.union(Traits::ROUNDING);

/// OpenCL 1's atomics, under both their prefixes.
macro_rules! relaxed {
    ($($name:literal = $($op:ident)+),* $(,)?) => {&[$(
        named(concat!("atomic_", $name), Lowering::Atomic(ops!($($op)+), Order::Relaxed)),
        named(concat!("atom_", $name), Lowering::Atomic(ops!($($op)+), Order::Relaxed)),
    )*]};
}

/// C11's atomics: as they are, with orders, and with orders and a scope.
macro_rules! c11 {
    ($start:literal, $orders:literal, $family:literal, $($name:ident = $($op:ident)+),* $(,)?) => {
        Group(
            Traits::EXPLICIT,
            concat!($start, ") | ", $start, $orders, ") | ", $start, $orders, ", memory_scope)", $family),
            &[$(named(stringify!($name), Lowering::Atomic(ops!($($op)+), Order::SequentiallyConsistent))),*],
        )
    };
}

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    Group(LOADS, "T<n>(size_t, const T*) for vectors", &[named("vload", Lowering::Load(OpenClStd::vloadn))]),
    Group(LOADS, "float<n>(size_t, const half*)", &[
        named("vload_half", Lowering::Load(OpenClStd::vload_halfn)),
        named("vloada_half", Lowering::Load(OpenClStd::vloada_halfn)),
    ]),
    Group(Traits::LANES, "void(T<n>, size_t, T*) for vectors", &[named("vstore", Lowering::Std(OpenClStd::vstoren))]),
    Group(ROUNDED_STORES, "void(T<n>, size_t, half*) for float double", &[
        named("vstore_half", Lowering::StoreHalf { aligned: false }),
        named("vstorea_half", Lowering::StoreHalf { aligned: true }),
    ]),

    Group(EFFECTS, "void(const global T<n>*, size_t)", extended![prefetch]),
    Group(CONVERGENT,
        "event_t(local T<n>*, const global T<n>*, size_t, event_t) | \
         event_t(global T<n>*, const local T<n>*, size_t, event_t)",
        &[named("async_work_group_copy", Lowering::AsyncCopy)]),
    Group(CONVERGENT,
        "event_t(local T<n>*, const global T<n>*, size_t, size_t, event_t) | \
         event_t(global T<n>*, const local T<n>*, size_t, size_t, event_t)",
        &[named("async_work_group_strided_copy", Lowering::AsyncCopy)]),
    Group(CONVERGENT, "void(int, private generic event_t*)", plain![Workgroup: wait_group_events = GroupWaitEvents]),

    Group(CONVERGENT, "void(uint)", &[named("barrier", Lowering::Barrier(Scope::Workgroup))]),
    Group(CONVERGENT, "void(uint) | void(uint, memory_scope)", &[
        named("work_group_barrier", Lowering::Barrier(Scope::Workgroup)),
        named("sub_group_barrier", Lowering::Barrier(Scope::Subgroup)),
    ]),
    Group(EFFECTS, "void(uint)", &[
        named("mem_fence", Lowering::Fence(Order::AcquireRelease)),
        named("read_mem_fence", Lowering::Fence(Order::Acquire)),
        named("write_mem_fence", Lowering::Fence(Order::Release)),
    ]),
    Group(EFFECTS, "void(uint, memory_order, memory_scope)", &[
        named("atomic_work_item_fence", Lowering::Fence(Order::Relaxed)),
    ]),

    Group(EFFECTS, "T(T*) for int uint long ulong", relaxed!["inc" = AtomicIIncrement, "dec" = AtomicIDecrement]),
    Group(EFFECTS, "T(T*, T) for int uint long ulong", relaxed![
        "add" = AtomicIAdd, "sub" = AtomicISub, "and" = AtomicAnd, "or" = AtomicOr, "xor" = AtomicXor,
        "min" = AtomicSMin AtomicUMin AtomicFMinEXT, "max" = AtomicSMax AtomicUMax AtomicFMaxEXT,
    ]),
    Group(EFFECTS, "T(T*, T) for int uint long ulong float", relaxed!["xchg" = AtomicExchange]),
    Group(EFFECTS, "T(T*, T, T) for int uint long ulong", relaxed!["cmpxchg" = AtomicCompareExchange]),

    Group(EFFECTS, "void(T*, T) for int uint long ulong floats", plain![atomic_init = Store]),
    Group(Traits::LENIENT, "void(float*, word)", &[named("atomic_init", Lowering::Initialize)]),
    c11!("T(T*", ", memory_order", " for int uint long ulong floats", atomic_load = AtomicLoad),
    c11!("void(T*, T", ", memory_order", " for int uint long ulong floats", atomic_store = AtomicStore),
    c11!("T(T*, T", ", memory_order", " for int uint long ulong floats", atomic_exchange = AtomicExchange),
    c11!("T(T*, IU", ", memory_order", " for int uint long ulong",
        atomic_fetch_add = AtomicIAdd, atomic_fetch_sub = AtomicISub,
        atomic_fetch_and = AtomicAnd, atomic_fetch_or = AtomicOr, atomic_fetch_xor = AtomicXor,
        atomic_fetch_min = AtomicSMin AtomicUMin AtomicFMinEXT,
        atomic_fetch_max = AtomicSMax AtomicUMax AtomicFMaxEXT),
    c11!("T(T*, T", ", memory_order", " for floats",
        atomic_fetch_add = AtomicFAddEXT, atomic_fetch_sub = AtomicISub,
        atomic_fetch_min = AtomicFMinEXT, atomic_fetch_max = AtomicFMaxEXT),
    c11!("bool(T*, T*, T", ", memory_order, memory_order", " for int uint long ulong float double",
        atomic_compare_exchange_strong = AtomicCompareExchange,
        atomic_compare_exchange_weak = AtomicCompareExchange),
    c11!("bool(T*", ", memory_order", " for int", atomic_flag_test_and_set = AtomicFlagTestAndSet),
    c11!("void(T*", ", memory_order", " for int", atomic_flag_clear = AtomicFlagClear),

    Group(CONST, "global void*(generic void*)", &[named("__to_global", Lowering::NarrowPointer)]),
    Group(CONST, "local void*(generic void*)", &[named("__to_local", Lowering::NarrowPointer)]),
    Group(CONST, "private void*(generic void*)", &[named("__to_private", Lowering::NarrowPointer)]),
    Group(CONST, "uint(generic void*)", &[named("get_fence", Lowering::GetFence)]),

    Group(EFFECTS, "int(const char*, ...)", &[Entry(["printf", "__spirv_ocl_printf"], Lowering::Printf)]),
];
