//! Says which releases have each `llvm.*` function that a module declares, and under what name.

use llspv_ir::{
    Func, Intrinsic, IntrinsicClass, Module, RefusedIntrinsics, SecondaryMap, Type, Value,
    has_signature, intrinsic_stems,
};

use super::Release;

/// What is known of the declaration of an `llvm.*` function.
#[derive(Clone, Copy)]
pub(super) struct Declaration {
    /// `None` if the IR's table does not list it, as for a target's own intrinsic.
    pub intrinsic: Option<Intrinsic>,
    /// The first and the last release that have it with this type.
    pub first: u32,
    pub last: u32,
}

/// The `first` of an intrinsic that no release has, or that llspv cannot vouch for.
pub(super) const NEVER: u32 = u32::MAX;

/// The [`Declaration`] of each function that is declared as `llvm.*`.
pub(super) struct Declarations(SecondaryMap<Func, Option<Declaration>>);

impl Declarations {
    pub fn of(module: &Module) -> Self {
        let mut declarations = SecondaryMap::new();
        for (func, function) in module.functions.iter() {
            if function.body.is_none() && module.function_name(func).starts_with(b"llvm.") {
                declarations[func] = Some(Declaration::of(module, func));
            }
        }
        Self(declarations)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Func, Declaration)> {
        self.0.iter().filter_map(|(func, declaration)| Some((func, (*declaration)?)))
    }

    /// Returns the function that a call goes to, if that is one of these.
    #[inline]
    pub fn of_callee(&self, module: &Module, callee: Value) -> Option<(Func, Declaration)> {
        let func = module.constants.function(callee)?;
        Some((func, self.0[func]?))
    }
}

impl Declaration {
    fn of(module: &Module, func: Func) -> Self {
        use Intrinsic as I;
        let name = module.function_name(func);
        let Some(intrinsic) = Intrinsic::from_name(name) else {
            let first = first_of_unlisted(module, func);
            return Self { intrinsic: None, first, last: Release::NEWEST.0 };
        };
        let signature = module.functions[func].signature;
        let by_name = intrinsic_stems(name).find_map(first_of_stem).unwrap_or(Release::OLDEST.0);
        let last = match intrinsic {
            I::VpSplat => 21,
            I::ReadAfterWriteMask | I::WriteAfterReadMask
                if module.types.passes_pointer(signature) =>
            {
                22
            }
            _ => Release::NEWEST.0,
        };
        let first = by_name.max(first_of_overload(module, intrinsic, signature));
        Self { intrinsic: Some(intrinsic), first, last }
    }

    pub fn is_in(self, release: Release) -> bool {
        (self.first..=self.last).contains(&release.0)
    }

    /// Whether a release that lacks the intrinsic can do without it.
    pub fn is_optional(self) -> bool {
        use IntrinsicClass::{Hint, Identity};
        matches!(self.intrinsic.map(Intrinsic::class), Some(Hint | Identity))
    }
}

/// Returns the first release for an `llvm.*` function that the IR's table does not list.
///
/// llspv cannot check the type of such a function, and LLVM may know it with another. So it passes
/// only those of the module's own target, and those of a family that LLVM does not have.
fn first_of_unlisted(module: &Module, func: Func) -> u32 {
    /// Each row has the family, the start of the triple, and the release. The intrinsics for SPIR-V
    /// change with every release, and llspv reads them from LLVM 22 on.
    const OWN: [(&str, &str, u32); 3] =
        [("nvvm", "nvptx", 15), ("amdgcn", "spirv64-amd", 19), ("spv", "spirv", 22)];
    /// How the names start of those for SPIR-V that came with LLVM 23.
    const SPV_OF_23: &str = "abort all.memory. device.memory. interlocked. isfinite isnormal \
        masked. named.boolean. packhalf2x16 quad. resource.calculate. resource.gather \
        resource.getbasepointer resource.getdimensions.levels. resource.getdimensions.ms. \
        resource.getdimensions.xy resource.load.level resource.sample subgroup.ballot \
        subgroup.prefix. wave.all.equal wave.prefix. wave.product wave.reduce.and wave.reduce.or \
        wave.reduce.xor";
    /// LLVM's families of intrinsics that are neither in `Intrinsic::NAMES` nor in `RefusedIntrinsics`.
    const OTHERS: &str = "aarch64 amdgcn arm avr bpf dx hexagon loongarch mips nvvm ppc r600 riscv \
        s390 stackprotectorcheck ve wasm x86 xcore";
    let name = &module.function_name(func)["llvm.".len()..];
    let family = name.split(|&byte| byte == b'.').next();
    let is_kin = |other: &str| other.split('.').next().map(str::as_bytes) == family;
    let triple = &module.symbols[module.triple];
    if let Some(row) = OWN.iter().find(|it| is_kin(it.0) && triple.starts_with(it.1.as_bytes())) {
        let is_new = |rest: &[u8]| {
            rest == b"group.memory.barrier"
                || SPV_OF_23.split(' ').any(|it| rest.starts_with(it.as_bytes()))
        };
        return if name.strip_prefix(b"spv.").is_some_and(is_new) { 23 } else { row.2 };
    }
    if name.starts_with(b"experimental.convergence.") {
        return if matches!(module.signature(func), (Type::TOKEN, [])) { 17 } else { NEVER };
    }
    let refused = RefusedIntrinsics::ALL.iter().flat_map(|group| group.names);
    let mut known = Intrinsic::NAMES.iter().chain(refused).copied().chain(OTHERS.split(' '));
    if known.any(is_kin) { NEVER } else { Release::OLDEST.0 }
}

/// Returns the release that added an intrinsic, if that was after LLVM 15.
#[rustfmt::skip]
fn first_of_stem(stem: &str) -> Option<u32> {
    Some(match stem.strip_prefix("experimental.constrained.").unwrap_or(stem) {
        "threadlocal.address" | "vp.abs" | "vp.bitreverse" | "vp.bswap" | "vp.ceil" | "vp.copysign"
        | "vp.ctlz" | "vp.ctpop" | "vp.cttz" | "vp.fabs" | "vp.floor" | "vp.fmuladd" | "vp.fshl"
        | "vp.fshr" | "vp.maxnum" | "vp.minnum" | "vp.nearbyint" | "vp.rint" | "vp.round"
        | "vp.roundeven" | "vp.roundtozero" | "vp.smax" | "vp.smin" | "vp.sqrt" | "vp.umax"
        | "vp.umin" => 16,
        "frexp" | "ldexp" | "vector.reduce.fmaximum" | "vector.reduce.fminimum"
        | "vector.interleave2" | "vector.deinterleave2" | "experimental.get.vector.length"
        | "get.fpenv" | "set.fpenv" | "reset.fpenv" => 17,
        "exp10" | "experimental.cttz.elts" | "experimental.vp.reverse" | "get.fpmode" | "set.fpmode"
        | "reset.fpmode" | "vp.is.fpclass" | "vp.maximum" | "vp.minimum" => 18,
        "acos" | "asin" | "atan" | "cosh" | "sinh" | "tan" | "tanh" | "scmp" | "ucmp"
        | "experimental.vector.compress" | "experimental.vector.histogram.add"
        | "vector.partial.reduce.add" | "readsteadycounter" | "allow.runtime.check"
        | "allow.ubsan.check" | "experimental.vp.splat" | "vp.cttz.elts" | "vp.llrint" | "vp.lrint"
        | "vp.reduce.fmaximum" | "vp.reduce.fminimum" | "vp.sadd.sat" | "vp.ssub.sat"
        | "vp.uadd.sat" | "vp.usub.sat" => 19,
        "atan2" | "maximumnum" | "minimumnum" | "sincos" | "experimental.vector.match"
        | "experimental.vector.extract.last.active" | "experimental.memset.pattern"
        | "fake.use" => 20,
        "modf" | "sincospi" | "experimental.vector.histogram.uadd.sat"
        | "experimental.vector.histogram.umax" | "experimental.vector.histogram.umin" => 21,
        stem if stem.starts_with("vector.") && stem.contains("interleave") => 21,
        "clmul" | "vector.splice.left" | "vector.splice.right" | "vector.partial.reduce.fadd"
        | "loop.dependence.raw.mask" | "loop.dependence.war.mask" | "vp.load.ff"
        | "reloc.none" => 22,
        "pdep" | "pext" | "masked.sdiv" | "masked.udiv" | "masked.srem" | "masked.urem" | "looptrap"
        | "cond.loop" | "convert.from.arbitrary.fp" | "convert.to.arbitrary.fp" => 23,
        _ => return None,
    })
}

/// Returns the first release in which an intrinsic can have this type.
fn first_of_overload(module: &Module, intrinsic: Intrinsic, signature: Type) -> u32 {
    use Intrinsic as I;
    let types = &module.types;
    let part = |index| types.parts(signature).nth(index).unwrap_or(Type::VOID);
    let is_plain = |index: &usize| types.address_space(part(*index)).is_some_and(|it| it.0 == 0);
    let has = |pattern| has_signature(types, signature, pattern);
    let is_vector = types.lanes(part(0)).is_some();
    let is_possible = match intrinsic {
        // The IR keeps nothing that these describe or count.
        I::Debug | I::Profile => false,
        // Each call becomes a `shufflevector`.
        I::Splice => false,
        I::FakeUse => types.is_variadic(signature) && part(1) == Type::VOID,
        I::ExpectWithProbability => part(3) == Type::DOUBLE,
        I::Annotation => has("N0P1w"),
        I::PtrAnnotation => has("P0P1w1"),
        I::VarAnnotation => has("vPP1w1"),
        I::ClearCache => part(1) == part(2),
        I::LoadRelative => [0, 1].iter().all(is_plain),
        I::InvariantStart => is_plain(&0),
        I::InvariantEnd | I::MatrixLoad => is_plain(&1),
        I::MatrixStore => is_plain(&2),
        I::ReadAfterWriteMask | I::WriteAfterReadMask => {
            has("VBN11") || (has("VBppl") && [1, 2].iter().all(is_plain))
        }
        _ => true,
    };
    match (intrinsic, added_overloads(intrinsic)) {
        _ if !is_possible => NEVER,
        (_, Some((first, pointers))) if !pointers.iter().all(is_plain) => first,
        (I::LRint | I::LlRint | I::PtrMask, _) if is_vector => 18,
        (I::LRound | I::LlRound, _) if is_vector => 20,
        (I::ReadAfterWriteMask | I::WriteAfterReadMask, _) if has("VBN11") => 23,
        _ => Release::OLDEST.0,
    }
}

/// Returns the release in which an intrinsic's pointers became overloaded, and which pointers. The
/// result has the index 0. Earlier releases have them only in address space 0.
fn added_overloads(intrinsic: Intrinsic) -> Option<(u32, &'static [usize])> {
    use Intrinsic as I;
    Some(match intrinsic {
        I::Annotation | I::PtrAnnotation => (16, &[2]),
        I::VarAnnotation => (16, &[1, 2]),
        I::StackSave => (18, &[0]),
        I::StackRestore => (18, &[1]),
        I::VaStart | I::VaEnd | I::VaCopy => (19, &[1]),
        I::ReturnAddress => (23, &[0]),
        I::ClearCache | I::MaskedExpandLoad => (23, &[1]),
        I::MaskedCompressStore => (23, &[2]),
        _ => return None,
    })
}

/// Returns the name that a release has for an intrinsic, whose type is given in its newest form.
/// `None` stands for the name that it has already. LLVM itself corrects the suffixes of that.
pub(super) fn name(
    module: &Module,
    intrinsic: Intrinsic,
    signature: Type,
    Release(release): Release,
) -> Option<String> {
    use Intrinsic as I;
    let types = &module.types;
    let prefix = match intrinsic {
        I::GetRounding if release < 16 => return Some("llvm.flt.rounds".into()),
        // Each of these stands for several names.
        I::Constrained | I::Predicated | I::ResetFpEnvironment => return None,
        I::ReadAfterWriteMask | I::WriteAfterReadMask => return None,
        I::VectorReverse | I::Interleave2 | I::Deinterleave2 if release < 19 => "experimental.",
        I::StepVector if release < 20 => "experimental.",
        I::PartialReduceAdd if release < 22 => "experimental.",
        _ => "",
    };
    let mut name = match intrinsic {
        I::StackSave | I::StackRestore | I::VaStart | I::VaEnd | I::VaCopy | I::VarAnnotation => {
            format!("llvm.{}", intrinsic.name())
        }
        _ => intrinsic.overload_name(types, signature)?,
    };
    name.insert_str("llvm.".len(), prefix);
    let added = added_overloads(intrinsic).filter(|it| release >= it.0);
    for &index in added.map_or(&[][..], |it| it.1) {
        name += &format!(".p{}", types.address_space(types.parts(signature).nth(index)?)?.0);
    }
    Some(name)
}
