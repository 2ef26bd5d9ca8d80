//! Calls into llspv's own math library, for targets whose driver has none.
//!
//! The library is `library.bc`, which `docs/math.md` describes. It has scalar functions on `float`
//! and `double`, so a call on a vector goes lane by lane, and one on `half` through `float`:
//!
//! ```text
//! sin(<2 x half> %x)   =>   %wide = fpext <2 x half> %x to <2 x float>
//!                           %r0 = call float @__llspv_sin_f32(float %wide0)
//!                           %r1 = call float @__llspv_sin_f32(float %wide1)
//!                           %r = fptrunc <2 x float> %r01 to <2 x half>
//! ```
//!
//! [`Library`] only declares these functions, and [`link_math_library`] defines them later. Such a
//! declaration is known by an attribute that no reader keeps, and not by its name, so the input may
//! use the same names for anything.

mod link;

use llspv_ir::{
    AttributeData, Builder, CallingConvention, CastOp, Func, Function, Module, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::link::{Arithmetic, define_from_library, is_in_library, link_math_library};

/// What the name of each function of the library starts with.
const PREFIX: &str = "__llspv_";
/// The attribute of a declaration whose value is the rest of that name, such as `sin_f32`.
const ATTRIBUTE: &str = "llspv-math";

/// The declarations of the library's functions that a module has.
#[derive(Default)]
pub(crate) struct Library {
    declared: FxHashMap<Box<[u8]>, Func>,
}

impl Library {
    pub fn of(module: &Module) -> Self {
        Self { declared: declarations(module).map(|(func, name)| (name.into(), func)).collect() }
    }

    pub fn is_used(&self) -> bool {
        !self.declared.is_empty()
    }

    /// Calls a function whose result has the type of its first argument, such as `pown`.
    pub fn call(&mut self, b: &mut Builder, name: &str, args: &[Value]) -> Value {
        through_float(b, args, |b, args| {
            let ty = b.type_of(args[0]);
            let lanes = self.call_in_lanes(b, name, b.module.types.scalar(ty), args);
            b.compose(ty, &lanes)
        })
    }

    /// Calls a function whose result is an `int`, such as `ilogb`.
    pub fn call_for_int(&mut self, b: &mut Builder, name: &str, args: &[Value]) -> Value {
        let (ty, args) = (b.int_like(32, b.type_of(args[0])), widen(b, args));
        let lanes = self.call_in_lanes(b, name, Type::I32, &args);
        b.compose(ty, &lanes)
    }

    /// Calls a function with two results of the type of its first argument, such as `sincos`.
    pub fn call_for_pair(&mut self, b: &mut Builder, name: &str, args: &[Value]) -> [Value; 2] {
        let ty = b.type_of(args[0]);
        self.wide_pair(b, name, args).map(|result| b.cast(CastOp::FpTrunc, result, ty))
    }

    /// Calls a function with a second result that is an `int`, such as `frexp`. The library returns
    /// that as a float.
    pub fn call_with_int(&mut self, b: &mut Builder, name: &str, args: &[Value]) -> [Value; 2] {
        let ty = b.type_of(args[0]);
        let ([first, second], int) = (self.wide_pair(b, name, args), b.int_like(32, ty));
        [b.cast(CastOp::FpTrunc, first, ty), b.cast(CastOp::FpToSi, second, int)]
    }

    /// Returns both results of a function, with `float` in place of `half`. The library returns
    /// them as the two lanes of a vector.
    fn wide_pair(&mut self, b: &mut Builder, name: &str, args: &[Value]) -> [Value; 2] {
        let args = widen(b, args);
        let ty = b.type_of(args[0]);
        let pair = b.module.types.vector(b.module.types.scalar(ty), 2);
        let pairs = self.call_in_lanes(b, name, pair, &args);
        [0, 1].map(|index| {
            let lanes = Vec::from_iter(pairs.iter().map(|&pair| b.extract(pair, index)));
            b.compose(ty, &lanes)
        })
    }

    /// Calls a function once for each lane of its arguments, none of which is `half`.
    fn call_in_lanes(
        &mut self,
        b: &mut Builder,
        name: &str,
        result: Type,
        args: &[Value],
    ) -> Vec<Value> {
        let (types, ty) = (&b.module.types, b.type_of(args[0]));
        let lanes = types.lanes(ty).unwrap_or(1);
        let name = [name, "_f", itoa::Buffer::new().format(b.lane_bits(ty))].concat();
        let func = self.declared.get(name.as_bytes()).copied().unwrap_or_else(|| {
            let scalar = |&arg| b.module.types.scalar(b.type_of(arg));
            let params = Vec::from_iter(args.iter().map(scalar));
            let signature = b.module.types.function(result, &params);
            let func = declare(b.module, &name, signature);
            self.declared.insert(name.as_bytes().into(), func);
            func
        });
        let target = b.call_target(func);
        let call = |lane| {
            let args = b.in_lane(args, lane);
            b.call_at(target, &args)
        };
        (0..lanes).map(call).collect()
    }
}

fn declare(module: &mut Module, name: &str, signature: Type) -> Func {
    let strings =
        vec![(module.symbols.intern(ATTRIBUTE.as_bytes()), module.symbols.intern(name.as_bytes()))];
    let set = module.attributes.set(AttributeData { strings, ..AttributeData::default() });
    let attributes = module.attributes.list(&[set]);
    let function = Function::new(module.symbols.fresh(format!("{PREFIX}{name}").into()), signature);
    module.functions.push(Function {
        attributes,
        convention: CallingConvention::SPIR_FUNC,
        ..function
    })
}

/// Returns the functions that wait for a body from the library, each with its name there, less the
/// [`PREFIX`].
fn declarations(module: &Module) -> impl Iterator<Item = (Func, &[u8])> {
    let functions = module.functions.iter();
    functions
        .filter_map(|(func, it)| Some((func, module.string_attribute(it.attributes, ATTRIBUTE)?)))
}

/// Extends each argument that has lanes of `half` to `float`.
fn widen(b: &mut Builder, args: &[Value]) -> SmallVec<[Value; 4]> {
    let widen = |&arg: &Value| {
        let ty = b.type_of(arg);
        if b.module.types.scalar(ty) != Type::HALF {
            return arg;
        }
        let wide = b.module.types.shaped_like(Type::FLOAT, ty);
        b.cast(CastOp::FpExt, arg, wide)
    };
    args.iter().map(widen).collect()
}

/// Runs `compute`, whose result has lanes like those of its first argument. If those are `half`, it
/// computes in `float`, and the result is rounded.
pub(crate) fn through_float(
    b: &mut Builder,
    args: &[Value],
    compute: impl FnOnce(&mut Builder, &[Value]) -> Value,
) -> Value {
    let (scalar, args) = (b.module.types.scalar(b.type_of(args[0])), widen(b, args));
    let result = compute(b, &args);
    let ty = b.module.types.shaped_like(scalar, b.type_of(result));
    b.cast(CastOp::FpTrunc, result, ty)
}
