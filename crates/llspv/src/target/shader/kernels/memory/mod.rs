//! The pass `flatten-pointers`, which makes every pointer a 64-bit integer, and every handle too.
//!
//! Global and constant memory is reached by device addresses, so any arithmetic is right for it. Private and
//! local memory has only variables. Most accesses go to one that [`roots`] can name, and stay paths into it.
//! A variable whose address *escapes*, because it is stored, converted or mixed with others, moves into an
//! *arena*: one array of words for the function's private memory, and one for its local memory.
//!
//! An address says in its upper word which memory it is in, so a cast between address spaces changes nothing,
//! and null is 0 in all of them. An access that may go to several memories branches on that word:
//!
//! ```text
//! store i32 1, ptr addrspace(4) %p   =>   switch (upper word of %p)
//!                                           PRIVATE: store i32 1, ptr (%arena + lower word of %p)
//!                                           LOCAL:   store i32 1, ptr (@arena + lower word of %p)
//!                                           default: store i32 1, ptr addrspace(15) (the device address %p)
//! ```
//!
//! | Step | Module |
//! |---|---|
//! | Find what each pointer may point into | [`roots`] |
//! | Give each variable a home | [`homes`], and [`data`] for those that the host allocates |
//! | Replace pointers by integers | [`rewrite`] |
//! | Cut accesses at device addresses into those that Vulkan has | [`device`] |
//! | Find the functions whose accesses other work items must see | [`coherence`] |

mod coherence;
mod data;
mod device;
mod homes;
mod rewrite;
mod roots;

use llspv_ir::{
    AddressSpace, BinaryOp, Builder, CastOp, Fault, Func, Module, Op, Predicate, Result, Site,
    Type, Value,
};
use llspv_passes::opaque::Opaque;
use llspv_passes::{Context, MemoryModel};
use rustc_hash::FxHashMap;

use self::data::Data;
use self::homes::Homes;
use self::rewrite::{Flatten, Integers};
use self::roots::Roots;
use crate::space;
use crate::target::shader::{Shader, dce};

/// The upper words of the addresses in the two arenas. No device has such addresses: they are outside both
/// halves of a space of 57 bits.
const PRIVATE: u64 = 0x4000_0001;
const LOCAL: u64 = 0x4000_0002;
/// Each variable outside the arenas has an upper word of its own from this one on, so that comparisons of its
/// address are right.
const FIRST_VARIABLE: u64 = 0x4000_0010;

pub(super) fn flatten(module: &mut Module, cx: &mut Context, shader: &mut Shader) -> Result<()> {
    // A dead use must not make a variable escape.
    dce(module, cx, shader)?;
    let (functions, kernels) =
        (&shader.functions, shader.kernels.as_mut().expect("it has kernels"));
    kernels.avoids_int64 &= kernels.forbids_int64 || !computes_longs(module, functions);
    let is_flat = !(cx.known.has_typed_spaces)(module) || casts_to_private(module, functions);
    let mut integers = Integers::new(Opaque::of(module));
    let (mut data, mut copies) = (Data::default(), FxHashMap::default());
    for &func in functions {
        cx.rewriter.order_blocks(module, func)?;
        let body = module.functions[func].body.take().expect("it is defined");
        let roots = Roots::of(module, &body, is_flat);
        let at_function = |fault: Fault| fault.at(Site::Function(func));
        let homes = Homes::choose(module, (func, &body), &roots, kernels, (&mut data, &mut copies))
            .map_err(at_function)?;
        let signature = integers.of(module, module.functions[func].signature);
        module.functions[func].set_signature(signature);
        let mut pass = Flatten::new(&cx.legality, kernels, &mut integers, &roots, homes);
        let new = cx.rewriter.rebuild(module, func, &body, &mut pass).map_err(at_function)?;
        if pass.has_variables() {
            kernels.users_of_variables.push(func);
        }
        module.functions[func].body = Some(new);
    }
    data.finish(module, cx, kernels)?;
    kernels.coherent = coherence::find(module, &kernels.instructions, functions);
    cx.legality.memory = MemoryModel::Logical;
    Ok(())
}

/// Tests whether a generic pointer points into private, local or global memory.
pub(super) fn points_into(b: &mut Builder, pointer: Value, space: AddressSpace) -> Value {
    let address = b.cast(CastOp::PtrToInt, pointer, Type::I64);
    let memory = upper_word(b, address);
    let [is_private, is_local] = [PRIVATE, LOCAL].map(|tag| b.compare(Predicate::Eq, memory, tag));
    match space {
        space::PRIVATE => is_private,
        space::LOCAL => is_local,
        _ => {
            let is_in_arena = b.or(is_private, is_local);
            b.not(is_in_arena)
        }
    }
}

fn upper_word(b: &mut Builder, address: Value) -> Value {
    let shifted = b.lshr(address, 32);
    b.trunc(shifted, Type::I32)
}

/// Whether the source has 64-bit integers of its own, and not just sizes and addresses. The sign of that is
/// a result of arithmetic on them that goes to shared memory.
fn computes_longs(module: &Module, functions: &[Func]) -> bool {
    let (types, constants) = (&module.types, &module.constants);
    functions.iter().flat_map(|&func| &module.functions[func].body).any(|body| {
        body.insts.values().any(|data| {
            let Op::Store { value, pointer, .. } = data.op else { return false };
            let is_result = |op| matches!(op, Op::Binary { op, .. } if !matches!(op, BinaryOp::Or | BinaryOp::Shl));
            types.scalar(body.type_of(constants, value)) == Type::I64
                && value.inst().is_some_and(|it| is_result(body[it].op))
                && matches!(types.address_space(body.type_of(constants, pointer)), Some(space::GLOBAL | space::LOCAL))
        })
    })
}

/// Whether the address of other memory becomes a pointer into the private space, which then is a flat one.
fn casts_to_private(module: &Module, functions: &[Func]) -> bool {
    let space_of = |ty| module.types.scalar_address_space(ty);
    module.globals.values().any(|global| global.space == space::PRIVATE)
        || functions.iter().flat_map(|&func| &module.functions[func].body).any(|body| {
            body.insts.values().any(|data| {
                matches!(data.op, Op::Cast { op: CastOp::AddrSpaceCast, value, .. }
                    if space_of(data.ty) == Some(space::PRIVATE)
                        && space_of(body.type_of(&module.constants, value)) != Some(space::GENERIC))
            })
        })
}
