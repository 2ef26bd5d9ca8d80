//! Recognises, checks and declares intrinsics, the `llvm.*` functions.
//!
//! An intrinsic's name is `llvm.`, a *stem*, and a suffix for each type that it is overloaded on.
//! In `llvm.memcpy.inline.p0.p1.i64` the stem is `memcpy.inline`. The stem alone identifies the
//! [`Intrinsic`]: the types are taken from the declaration, and never parsed from the suffixes.
//!
//! [`table`] lists each stem with a pattern for its type, and [`signature`] matches those patterns.
//! [`wrapped`] has the two families that repeat other operations, and [`refused`] says why each of
//! LLVM's remaining intrinsics cannot be translated.

mod refused;
mod signature;
mod table;
mod wrapped;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::refused::RefusedIntrinsics;
use self::signature::{Match, find_match};
pub use self::table::{Intrinsic, IntrinsicClass};
pub use self::wrapped::Wrapped;
use crate::{
    Fault, FloatKind, Func, Function, Module, Result, Symbol, Type, TypeData, Types, Value,
};

impl Intrinsic {
    /// Returns the intrinsic with this full name, or `None` if the name is not that of a known one.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let listed = intrinsic_stems(name).find_map(Self::from_stem);
        (listed.filter(|it| !matches!(it, Self::Constrained | Self::Predicated)))
            .or_else(|| Wrapped::constrained(name).map(|_| Self::Constrained))
            .or_else(|| Wrapped::predicated(name).map(|_| Self::Predicated))
    }
}

/// Returns the candidates for the stem of an `llvm.*` name, shortest first, and nothing for any
/// other name. For `llvm.exp2.v4f32` they are `exp2` and `exp2.v4f32`.
#[inline]
pub fn intrinsic_stems(name: &[u8]) -> impl Iterator<Item = &str> {
    name.strip_prefix(b"llvm.").into_iter().flat_map(stems)
}

/// Returns whether a function type matches a pattern in the notation of the table of intrinsics,
/// which `intrinsics/signature.rs` describes. It is for checking intrinsics that this crate does
/// not list, such as a target's own.
pub fn has_signature(types: &Types, signature: Type, pattern: &str) -> bool {
    let parts = types.signature(signature).filter(|_| !types.is_variadic(signature));
    parts.and_then(|(result, params)| find_match(types, pattern, result, params)).is_some()
}

/// Returns each prefix of `name` that is the whole name, or is followed by a dot and a word that
/// looks like a type.
fn stems(name: &[u8]) -> impl Iterator<Item = &str> {
    /// No stem is longer than this. The bound keeps a very long name from taking quadratic time.
    const LONGEST_STEM: usize = 48;
    let name = &name[..name.len().min(2 * LONGEST_STEM)];
    let spells_type = |word: &[u8]| {
        word.iter().any(|&byte| byte.is_ascii_digit() || byte == b'_')
            || matches!(word, b"half" | b"float" | b"double" | b"tspirv")
    };
    let ends_stem = move |&end: &usize| match &name[end..] {
        [b'.', rest @ ..] => rest.split(|&byte| byte == b'.').next().is_some_and(spells_type),
        rest => rest.is_empty(),
    };
    (1..=name.len().min(LONGEST_STEM))
        .filter(ends_stem)
        .flat_map(|end| str::from_utf8(&name[..end]))
}

/// An intrinsic's declaration that has passed [`Module::check_intrinsic`], with what is needed to
/// check the calls to it.
#[derive(Clone, Copy)]
pub struct CheckedIntrinsic {
    /// One bit for each parameter whose argument must be a constant number (LLVM's `immarg`).
    immediates: u32,
}

impl CheckedIntrinsic {
    /// Checks the arguments of a call.
    #[inline]
    pub fn check_call(self, module: &Module, args: &[Value]) -> Result<()> {
        let mut immediates = args.iter().take(32).enumerate();
        let is_wrong = |&(index, &arg): &(usize, &Value)| {
            self.immediates >> index & 1 != 0 && module.constants.bits(arg).is_none()
        };
        immediates.find(is_wrong).map_or(Ok(()), |(index, _)| {
            Err(Fault::invalid(format!("argument {} must be a number", index + 1)))
        })
    }
}

impl Module {
    /// Returns which intrinsic a function is, if any. This parses the name each time, so a pass
    /// that asks for every call should use [`Self::intrinsics`].
    #[inline]
    pub fn intrinsic(&self, func: Func) -> Option<Intrinsic> {
        Intrinsic::from_name(self.function_name(func))
    }

    /// [`Self::intrinsic`] for every function.
    pub fn intrinsics(&self) -> SecondaryMap<Func, Option<Intrinsic>> {
        let mut intrinsics = SecondaryMap::with_capacity(self.functions.len());
        self.functions.keys().for_each(|func| intrinsics[func] = self.intrinsic(func));
        intrinsics
    }

    /// Checks the declaration of a function, if it is an intrinsic.
    pub fn check_intrinsic(&self, func: Func) -> Result<Option<CheckedIntrinsic>> {
        let Some(intrinsic) = self.intrinsic(func) else { return Ok(None) };
        if self.functions[func].body.is_some() {
            return Err(Fault::invalid("an intrinsic cannot be defined"));
        }
        let (result, params) = self.signature(func);
        let (types, name) = (&self.types, self.function_name(func));
        let found = match (Wrapped::constrained(name), intrinsic) {
            (Some(wrapped), _) => wrapped.match_constrained(types, result, params),
            (_, Intrinsic::Predicated) => Wrapped::predicated(name)
                .and_then(|wrapped| wrapped.match_predicated(types, result, params)),
            _ => find_match(types, intrinsic.signature(), result, params),
        };
        let signature = self.functions[func].signature;
        match found
            .filter(|_| !self.types.is_variadic(signature) || intrinsic.signature().ends_with('.'))
        {
            Some(Match { immediates, .. }) => Ok(Some(CheckedIntrinsic { immediates })),
            None => Err(Fault::invalid(format!("`llvm.{}` has no such type", intrinsic.name()))),
        }
    }
}

/// An index of the overloads that a module declares, so that a pass which adds a call reuses the
/// declaration. It is filled on first use, and catches up with new functions on each later one.
#[derive(Default)]
pub(crate) struct Overloads {
    declared: FxHashMap<(Intrinsic, Type), Func>,
    /// The names of those, and of any that repeat one's type.
    names: FxHashSet<Symbol>,
    functions_seen: usize,
}

impl Overloads {
    /// Returns the overload with this function type, and declares it if the module has not. It
    /// panics if the intrinsic has no such overload.
    pub fn declare(&mut self, module: &mut Module, intrinsic: Intrinsic, signature: Type) -> Func {
        for func in (self.functions_seen..module.functions.len()).map(Func::new) {
            if let Some(known) = module.intrinsic(func) {
                self.declared.entry((known, module.functions[func].signature)).or_insert(func);
                self.names.insert(module.functions[func].name);
            }
        }
        self.functions_seen = module.functions.len();
        *self.declared.entry((intrinsic, signature)).or_insert_with(|| {
            let name = intrinsic.overload_name(&module.types, signature);
            let mut name = name.expect("passes declare only overloads that exist");
            // A pointer that the name does not spell may have moved to another address space.
            while self.names.contains(&module.symbols.intern(name.as_bytes())) {
                name = format!("{name}.{}", module.functions.len());
            }
            module.functions.push(Function::new(module.symbols.intern(name.as_bytes()), signature))
        })
    }
}

impl Intrinsic {
    /// Returns the full name of the overload with this function type, such as `llvm.sqrt.v4f32`.
    /// Returns `None` if the type does not match, or if an overloaded type is not a number, a
    /// pointer or a vector of those.
    pub fn overload_name(self, types: &Types, signature: Type) -> Option<String> {
        let (result, params) = types.signature(signature)?;
        let mut name = format!("llvm.{}", self.name());
        for ty in find_match(types, self.signature(), result, params)?.overloaded {
            let lanes = types.lanes(ty).map(|lanes| format!("v{lanes}")).unwrap_or_default();
            let (class, number) = match types[types.scalar(ty)] {
                TypeData::Pointer(space) => ("p", space.0),
                TypeData::Float(FloatKind::BFloat) => ("bf", 16),
                TypeData::Float(kind) => ("f", kind.bits()),
                TypeData::Int(bits) => ("i", bits),
                _ => return None,
            };
            name += &format!(".{lanes}{class}{number}");
        }
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::AddressSpace;

    #[test]
    fn only_types_may_follow_a_name() {
        let known = |name: &str| Intrinsic::from_name(name.as_bytes());
        assert_eq!(known("llvm.exp2.v4f32"), Some(Intrinsic::Exp2));
        assert_eq!(known("llvm.memcpy.inline.p0.p1.i64"), Some(Intrinsic::MemCpyInline));
        assert_eq!(known("llvm.convert.to.fp16.f32"), Some(Intrinsic::ConvertToFp16));
        assert_eq!(known("llvm.experimental.constrained.fadd.f32"), Some(Intrinsic::Constrained));
        assert_eq!(known("llvm.vp.load.ff.v4i32.p0"), Some(Intrinsic::VpLoadFirst));
        assert_eq!(known("llvm.vp.reduce.add.v4i32"), Some(Intrinsic::Predicated));
        assert_eq!(known("llvm.memcpy.sideways.p0.p0.i32"), None);
        assert_eq!(known("llvm.vp.v4i32"), None);
        assert_eq!(known("llvm.experimental.constrained.ctpop.i32"), None);
        assert_eq!(known("sqrt"), None);
    }

    #[test]
    fn a_hint_has_no_result_and_a_query_has_one() {
        for intrinsic in Intrinsic::NAMES.iter().flat_map(|name| Intrinsic::from_stem(name)) {
            use IntrinsicClass::{Hint, Identity, One, Zero};
            let is_void = intrinsic.signature().starts_with('v');
            match intrinsic.class() {
                Hint => assert!(is_void, "{intrinsic:?}"),
                Identity | One | Zero => assert!(!is_void, "{intrinsic:?}"),
                _ => {}
            }
        }
    }

    #[test]
    fn an_overload_is_declared_once_under_its_mangled_name() {
        let (mut module, mut overloads) = (Module::default(), Overloads::default());
        let [private, global] = [0, 1].map(|space| module.types.pointer(AddressSpace(space)));
        let signature = module.types.function(Type::VOID, &[private, global, Type::I64, Type::I1]);
        let func = overloads.declare(&mut module, Intrinsic::MemCpy, signature);
        assert_eq!(module.function_name(func), b"llvm.memcpy.p0.p1.i64");
        assert_eq!(Overloads::default().declare(&mut module, Intrinsic::MemCpy, signature), func);
    }

    #[test]
    fn a_wrong_signature_is_refused() {
        let mut module = Module::default();
        let floats = module.types.vector(Type::FLOAT, 4);
        let name = module.symbols.intern(b"llvm.vector.reduce.fadd.v4f32");
        let mut accepts = |params: &[Type]| {
            let signature = module.types.function(Type::FLOAT, params);
            let func = module.functions.push(Function::new(name, signature));
            module.check_intrinsic(func).is_ok()
        };
        assert!(accepts(&[Type::FLOAT, floats]));
        assert!(!accepts(&[floats]));
        assert!(!accepts(&[Type::DOUBLE, floats]));
        assert!(!accepts(&[Type::FLOAT, Type::FLOAT]));
    }
}
