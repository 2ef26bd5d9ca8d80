//! Turns a kernel's calls of `llvm.spv.*` into calls of `__spirv_*` builtins.
//!
//! For a `spirv64` triple, clang makes these intrinsics of `__builtin_spirv_*`, on which its
//! `<gpuintrin.h>` is built. Each stands for an instruction or a variable that a builtin has too,
//! so no later pass needs to know them:
//!
//! ```text
//! %id = call i32 @llvm.spv.group.id.i32(i32 0)
//!     =>
//! %wide = call i64 @_Z26__spirv_BuiltInWorkgroupIdv.spv3(i32 0)
//! %id = trunc i64 %wide to i32
//! ```
//!
//! A `__spirv_*` builtin is matched by the types of its declaration, so its name only has to be
//! unique. The suffix has the number of the intrinsic's own declaration.

use llspv_ir::{
    Builder, Fault, Func, Module, Op, Result, Rewrite, SecondaryMap, Site, Type, Value, Visit,
};
use llspv_passes::Context;
use llspv_spirv::{GroupOperation, MemorySemantics, Scope, StorageClass};
use smallvec::SmallVec;

use crate::space;

/// How an intrinsic becomes builtins. Each name is a builtin's without `__spirv_`.
#[derive(Clone, Copy)]
enum Recipe {
    /// The builtin takes the same arguments.
    Same(&'static str),
    /// The same, for a builtin whose result is a `size_t`.
    Size(&'static str),
    /// The builtin takes the scope of the sub-group, and then the same arguments.
    Vote(&'static str),
    /// The same for each lane of a vector, and with this constant as a last argument if there is
    /// one.
    Exchange(&'static str, Option<u32>),
    /// A reduction or a scan across the sub-group, with one builtin for integers and one for
    /// floats.
    Combine(GroupOperation, &'static str, &'static str),
    /// The number of threads of the sub-group whose argument is true.
    CountBits(GroupOperation),
    /// A fence of this scope for this memory, and with `true` also a barrier of the work-group.
    Barrier(Scope, MemorySemantics, bool),
    /// A cast from a generic pointer, which gives null if it points to another kind of memory.
    CastPointer,
}

/// An intrinsic's name without `llvm.spv.`, its signature as a pattern for
/// [`llspv_ir::has_signature`], and its translation.
struct Row(&'static str, &'static str, Recipe);

const ROWS: &[Row] = {
    use GroupOperation as G;
    use Recipe::{Barrier, CastPointer, Combine, CountBits, Exchange, Same, Size, Vote};
    const LOCAL: MemorySemantics = MemorySemantics::WorkgroupMemory;
    const GLOBAL: MemorySemantics = MemorySemantics::CrossWorkgroupMemory;
    const BOTH: MemorySemantics = LOCAL.union(GLOBAL);
    &[
        Row("thread.id", "Nw", Size("BuiltInGlobalInvocationId")),
        Row("thread.id.in.group", "Nw", Size("BuiltInLocalInvocationId")),
        Row("group.id", "Nw", Size("BuiltInWorkgroupId")),
        Row("num.workgroups", "Nw", Size("BuiltInNumWorkgroups")),
        Row("workgroup.size", "Nw", Size("BuiltInWorkgroupSize")),
        Row("global.size", "Nw", Size("BuiltInGlobalSize")),
        Row("global.offset", "Nw", Size("BuiltInGlobalOffset")),
        Row("flattened.thread.id.in.group", "w", Size("BuiltInLocalInvocationIndex")),
        Row("num.subgroups", "w", Same("BuiltInNumSubgroups")),
        Row("subgroup.id", "w", Same("BuiltInSubgroupId")),
        Row("subgroup.local.invocation.id", "w", Same("BuiltInSubgroupLocalInvocationId")),
        Row("subgroup.size", "w", Same("BuiltInSubgroupSize")),
        Row("subgroup.max.size", "w", Same("BuiltInSubgroupMaxSize")),
        Row("wave.get.lane.count", "w", Same("BuiltInSubgroupSize")),
        Row("group.memory.barrier", "v", Barrier(Scope::Workgroup, LOCAL, false)),
        Row("device.memory.barrier", "v", Barrier(Scope::Device, GLOBAL, false)),
        Row("all.memory.barrier", "v", Barrier(Scope::Device, BOTH, false)),
        // This is `__gpu_sync_threads`, which on other targets orders global memory too.
        Row("group.memory.barrier.with.group.sync", "v", Barrier(Scope::Workgroup, BOTH, true)),
        Row("device.memory.barrier.with.group.sync", "v", Barrier(Scope::Device, GLOBAL, true)),
        Row("all.memory.barrier.with.group.sync", "v", Barrier(Scope::Device, BOTH, true)),
        Row("wave.all", "bb", Vote("GroupNonUniformAll")),
        Row("wave.any", "bb", Vote("GroupNonUniformAny")),
        Row("wave.is.first.lane", "b", Vote("GroupNonUniformElect")),
        Row("wave.ballot", "VIb", Vote("GroupNonUniformBallot")),
        Row("subgroup.ballot", "VIb", Vote("GroupNonUniformBallot")),
        Row("wave.active.countbits", "wb", CountBits(G::Reduce)),
        Row("subgroup.prefix.bit.count", "wb", CountBits(G::ExclusiveScan)),
        Row("wave.all.equal", "mA", Exchange("GroupNonUniformAllEqual", None)),
        Row("wave.readlane", "A0w", Exchange("GroupNonUniformShuffle", None)),
        Row("quad.read.across.x", "A0", Exchange("GroupNonUniformShuffleXor", Some(1))),
        Row("quad.read.across.y", "A0", Exchange("GroupNonUniformShuffleXor", Some(2))),
        Row("quad.read.across.diagonal", "A0", Exchange("GroupNonUniformShuffleXor", Some(3))),
        Row("wave.reduce.sum", "A0", Combine(G::Reduce, "IAdd", "FAdd")),
        Row("wave.product", "A0", Combine(G::Reduce, "IMul", "FMul")),
        Row("wave.reduce.max", "A0", Combine(G::Reduce, "SMax", "FMax")),
        Row("wave.reduce.min", "A0", Combine(G::Reduce, "SMin", "FMin")),
        Row("wave.reduce.umax", "A0", Combine(G::Reduce, "UMax", "FMax")),
        Row("wave.reduce.umin", "A0", Combine(G::Reduce, "UMin", "FMin")),
        Row("wave.reduce.and", "I0", Combine(G::Reduce, "BitwiseAnd", "")),
        Row("wave.reduce.or", "I0", Combine(G::Reduce, "BitwiseOr", "")),
        Row("wave.reduce.xor", "I0", Combine(G::Reduce, "BitwiseXor", "")),
        Row("wave.prefix.sum", "A0", Combine(G::ExclusiveScan, "IAdd", "FAdd")),
        Row("wave.prefix.product", "A0", Combine(G::ExclusiveScan, "IMul", "FMul")),
        Row("generic.cast.to.ptr.explicit", "Pp", CastPointer),
        Row("length", "eVF", Same("ocl_length")),
        Row("distance", "eVF0", Same("ocl_distance")),
        Row("normalize", "F0", Same("ocl_normalize")),
        Row("cross", "VF00", Same("ocl_cross")),
        Row("fdot", "eVF0", Same("Dot")),
        Row("degrees", "F0", Same("ocl_degrees")),
        Row("radians", "F0", Same("ocl_radians")),
        Row("rsqrt", "F0", Same("ocl_rsqrt")),
        Row("step", "F00", Same("ocl_step")),
        Row("smoothstep", "F000", Same("ocl_smoothstep")),
        Row("lerp", "F000", Same("ocl_mix")),
        Row("nclamp", "F000", Same("ocl_fclamp")),
        Row("sclamp", "I000", Same("ocl_s_clamp")),
        Row("uclamp", "I000", Same("ocl_u_clamp")),
        Row("isnan", "mF", Same("IsNan")),
        Row("isinf", "mF", Same("IsInf")),
        Row("isfinite", "mF", Same("IsFinite")),
        Row("isnormal", "mF", Same("IsNormal")),
    ]
};

/// Returns the names that a kernel may call, without `llvm.spv.`.
#[cfg(test)]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.0)
}

/// Replaces each call of an intrinsic in [`ROWS`]. Any other is left for the emitter to refuse.
pub(crate) fn translate(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut pass = Translate { recipes: SecondaryMap::new() };
    for (func, function) in module.functions.iter().filter(|entry| entry.1.body.is_none()) {
        let name = module.function_name(func);
        if !name.starts_with(b"llvm.spv.") {
            continue;
        }
        let row = llspv_ir::intrinsic_stems(name)
            .find_map(|stem| ROWS.iter().find(|row| stem.strip_prefix("spv.") == Some(row.0)));
        let Some(row) = row else { continue };
        if !llspv_ir::has_signature(&module.types, function.signature, row.1) {
            return Err(misused(row).at(Site::Function(func)));
        }
        pass.recipes[func] = Some(row);
    }
    if pass.recipes.is_empty() {
        return Ok(());
    }
    let callers = module.callers(|callee| pass.recipes[callee].is_some());
    callers.into_iter().try_for_each(|func| cx.rewriter.rewrite(module, func, &mut pass))
}

fn misused(row: &Row) -> Fault {
    Fault::unsupported(format!("`llvm.spv.{}` is not supported with these types", row.0))
}

struct Translate {
    recipes: SecondaryMap<Func, Option<&'static Row>>,
}

impl Rewrite for Translate {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { site, callee, args, .. } = visit.op else { return Ok(None) };
        let Some(intrinsic) = b.module.constants.function(callee) else { return Ok(None) };
        let Some(row) = self.recipes[intrinsic] else { return Ok(None) };
        let args = SmallVec::<[Value; 4]>::from_slice(&b.body[args]);
        let has_own_type =
            b.module.attributes[site].signature == b.module.functions[intrinsic].signature;
        let value = has_own_type.then(|| Calls { b, intrinsic }.follow(row.2, visit.ty, &args));
        value.flatten().map(Some).ok_or_else(|| misused(row))
    }
}

/// Makes the calls that replace one of `intrinsic`.
struct Calls<'a, 'b> {
    b: &'a mut Builder<'b>,
    intrinsic: Func,
}

impl Calls<'_, '_> {
    /// Returns the result, of type `ty`, or `None` if the recipe does not work for the types.
    fn follow(&mut self, recipe: Recipe, ty: Type, args: &[Value]) -> Option<Value> {
        let subgroup = Scope::Subgroup.0;
        Some(match recipe {
            Recipe::Same(name) => self.call(name, ty, &[], args),
            Recipe::Size(name) => {
                let types = &mut self.b.module.types;
                let is_narrow = types.data_layout().pointer_bits(space::PRIVATE) == 32;
                let size =
                    self.call(name, if is_narrow { Type::I32 } else { Type::I64 }, &[], args);
                self.b.zext(size, ty)
            }
            Recipe::Vote(name) => self.call(name, ty, &[subgroup], args),
            Recipe::CountBits(operation) => {
                let words = self.b.module.types.vector(Type::I32, 4);
                let ballot = self.call("GroupNonUniformBallot", words, &[subgroup], args);
                self.call("GroupNonUniformBallotBitCount", ty, &[subgroup, operation.0], &[ballot])
            }
            Recipe::Exchange(name, constant) => {
                let constant = constant.map(|number| self.b.number(Type::I32, number.into()));
                let last = args.get(1).copied().or(constant);
                self.by_lanes(ty, args[0], |calls, lane| {
                    let result = if last.is_some() { calls.b.type_of(lane) } else { Type::I1 };
                    let args = SmallVec::<[Value; 2]>::from_iter([lane].into_iter().chain(last));
                    calls.call(name, result, &[subgroup], &args)
                })?
            }
            Recipe::Combine(operation, for_integers, for_floats) => {
                self.by_lanes(ty, args[0], |calls, lane| {
                    let ty = calls.b.type_of(lane);
                    let is_float = calls.b.module.types.is_float(ty);
                    let name =
                        ["GroupNonUniform", if is_float { for_floats } else { for_integers }];
                    calls.call(&name.concat(), ty, &[subgroup, operation.0], &[lane])
                })?
            }
            Recipe::Barrier(scope, memory, waits) => {
                let semantics = memory.union(MemorySemantics::SequentiallyConsistent).0;
                match waits {
                    true => self.call(
                        "ControlBarrier",
                        ty,
                        &[Scope::Workgroup.0, scope.0, semantics],
                        &[],
                    ),
                    false => self.call("MemoryBarrier", ty, &[scope.0, semantics], &[]),
                }
            }
            Recipe::CastPointer => {
                let class = match self.b.module.types.address_space(ty)? {
                    space::GLOBAL => StorageClass::CrossWorkgroup,
                    space::LOCAL => StorageClass::Workgroup,
                    space::PRIVATE => StorageClass::Function,
                    _ => return None,
                };
                let class = self.b.number(Type::I32, class.0.into());
                self.call("GenericCastToPtrExplicit", ty, &[], &[args[0], class])
            }
        })
    }

    /// Applies `each` to every lane of `whole`, since OpenCL's sub-groups exchange only scalar
    /// numbers. An `i1` goes as an `i32`. Returns `None` if the lanes are not numbers.
    fn by_lanes(
        &mut self,
        ty: Type,
        whole: Value,
        each: impl Fn(&mut Self, Value) -> Value,
    ) -> Option<Value> {
        let types = &self.b.module.types;
        let (scalar, result) = (types.scalar(self.b.type_of(whole)), types.scalar(ty));
        if !types.is_float(scalar) && types.int_bits(scalar).is_none() {
            return None;
        }
        let mut lanes = self.b.members(whole);
        for lane in &mut lanes {
            let number = if scalar == Type::I1 { self.b.sext(*lane, Type::I32) } else { *lane };
            let value = each(self, number);
            *lane = self.b.trunc(value, result);
        }
        Some(self.b.compose(ty, &lanes))
    }

    /// Calls a builtin with `constants`, each as an `i32`, and then `args`.
    fn call(&mut self, name: &str, result: Type, constants: &[u32], args: &[Value]) -> Value {
        let b = &mut *self.b;
        let mut all: SmallVec<[Value; 4]> =
            constants.iter().map(|&number| b.number(Type::I32, number.into())).collect();
        all.extend_from_slice(args);
        let params: SmallVec<[Type; 4]> = all.iter().map(|&arg| b.type_of(arg)).collect();
        let name = format!("__spirv_{name}");
        let name = format!("_Z{}{name}v.spv{}", name.len(), self.intrinsic.as_u32());
        let builtin = b.declare(&name, result, &params);
        b.call(builtin, &all)
    }
}
