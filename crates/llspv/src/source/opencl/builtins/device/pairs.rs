//! Represents each of SPIR-V's sampled images as a struct of its image and its sampler.
//!
//! The target's instructions take the two as separate operands. The struct mostly folds away,
//! and where it goes through a phi or a `select`, so do its two fields:
//!
//! ```text
//! %s = call target("spirv.SampledImage", …) @__spirv_SampledImage(%image, %sampler)
//! %texel = call <4 x float> @__spirv_ImageSampleExplicitLod(%s, …)
//!   =>
//! %texel = the target's own instruction on %image and %sampler
//! ```
//!
//! The struct is twice as large as the handle, so it cannot take its place in memory or in a call.
//! Inlining and `mem2reg` have removed nearly all such uses, and the others are errors.

use llspv_ir::{
    Builder, Constant, Fault, Module, Op, Result, TargetType, Type, TypeData, Value, Visit,
};
use rustc_hash::FxHashMap;

use super::Lowered;
use crate::source::opencl::builtins::Handle;

/// The struct for each type of sampled image in a module.
pub struct Pairs {
    structs: FxHashMap<Type, Type>,
    /// What messages call the target.
    target: &'static str,
}

impl Pairs {
    pub fn of(module: &mut Module, target: &'static str) -> Self {
        let mut pairs = FxHashMap::default();
        let Some(sampled) = module.symbols.find(b"spirv.SampledImage") else {
            return Self { structs: pairs, target };
        };
        for ty in module.types.keys() {
            if let TypeData::Target(target) = &module.types[ty]
                && target.name == sampled
            {
                let name = module.symbols.intern(b"spirv.Image");
                let image = TypeData::Target(Box::new(TargetType { name, ..(**target).clone() }));
                let fields = [module.types.intern(image), Handle::Sampler.ty(module)];
                pairs.insert(ty, module.types.tuple(&fields));
            }
        }
        Self { structs: pairs, target }
    }

    pub fn is_empty(&self) -> bool {
        self.structs.is_empty()
    }

    pub fn ty(&self, ty: Type) -> Type {
        self.structs.get(&ty).copied().unwrap_or(ty)
    }

    pub fn is_pair(&self, ty: Type) -> bool {
        self.structs.values().any(|&pair| pair == ty)
    }

    /// Returns the replacement of a constant. No constant is a sampled image that can be read.
    pub fn constant(&self, b: &mut Builder, constant: Constant) -> Value {
        self.structs
            .get(&b.module.constants[constant].ty)
            .map_or(constant.into(), |&pair| b.poison(pair))
    }

    /// Refuses a value of this type from the input, if it is a sampled image.
    pub fn refuse(&self, ty: Type) -> Result<()> {
        if !self.structs.contains_key(&ty) {
            return Ok(());
        }
        let limit = "cannot keep a sampled image in memory, or pass one to a function";
        Err(Fault::unsupported(format!("{} {limit}", self.target)))
    }

    /// Checks that an instruction, which is not a builtin on images, can take the struct.
    pub fn check(&self, module: &Module, visit: Visit) -> Result<()> {
        if self.is_empty() || matches!(visit.op, Op::Select { .. } | Op::Freeze { .. }) {
            return Ok(());
        }
        let mut outcome = self.refuse(visit.old[visit.inst].ty);
        visit.old.for_each_operand(visit.inst, |operand| {
            if outcome.is_ok() {
                outcome = self.refuse(visit.old.type_of(&module.constants, operand));
            }
        });
        outcome
    }
}

/// Returns the struct of type `pair` that holds an image and a sampler.
pub(super) fn join(b: &mut Builder, image: Value, sampler: Value, pair: Type) -> Lowered {
    if b.module.types.aggregate_member(pair, 0) != Some(b.type_of(image)) {
        return Err("its result is of another kind of image");
    }
    Ok(b.compose(pair, &[image, sampler]))
}
