//! Recognising, checking and declaring `llvm.*` functions.

mod signature;
mod table;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use self::signature::{Match, find_match};
pub use self::table::Intrinsic;
use crate::{
    BinaryOp, CastOp, Fault, FloatKind, Func, Function, Module, Result, Type, TypeData, Types,
    Value,
};

impl Intrinsic {
    /// The intrinsic that a function of this name is. `None` also for an unknown `llvm.*` name.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let listed = intrinsic_stems(name).find_map(Self::from_stem);
        let constrained = || Constrained::from_name(name).map(|_| Self::Constrained);
        listed.filter(|&it| it != Self::Constrained).or_else(constrained)
    }
}

/// What the name of a function may be without `llvm.` and without the types of an overload.
#[inline]
pub fn intrinsic_stems(name: &[u8]) -> impl Iterator<Item = &str> {
    name.strip_prefix(b"llvm.").into_iter().flat_map(stems)
}

/// Whether a function type fits a pattern of the table of intrinsics, for a target that has its own.
pub fn has_signature(types: &Types, signature: Type, pattern: &str) -> bool {
    let parts = types.signature(signature).filter(|_| !types.is_variadic(signature));
    parts.and_then(|(result, params)| find_match(types, pattern, result, params)).is_some()
}

/// Each start of a name that only the types of an overload follow.
fn stems(name: &[u8]) -> impl Iterator<Item = &str> {
    /// No stem is longer, and it keeps a hostile name from taking quadratic time.
    const LONGEST: usize = 48;
    let name = &name[..name.len().min(2 * LONGEST)];
    let spells_type = |word: &[u8]| {
        word.iter().any(|&byte| byte.is_ascii_digit() || byte == b'_')
            || matches!(word, b"half" | b"float" | b"double" | b"tspirv")
    };
    let ends_stem = move |&end: &usize| match &name[end..] {
        [b'.', rest @ ..] => rest.split(|&byte| byte == b'.').next().is_some_and(spells_type),
        rest => rest.is_empty(),
    };
    (1..=name.len().min(LONGEST)).filter(ends_stem).flat_map(|end| str::from_utf8(&name[..end]))
}

/// The operation of an `llvm.experimental.constrained.*` call. Its operands come first, and
/// metadata follows: a comparison's predicate or a rounding mode if any, then what to do about
/// exceptions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Constrained {
    Binary(BinaryOp),
    Cast(CastOp),
    Compare,
    Call(Intrinsic),
}

impl Constrained {
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.experimental.constrained.")?;
        let found = stems(name).find_map(|stem| {
            let compare = matches!(stem, "fcmp" | "fcmps").then_some(Self::Compare);
            compare
                .or_else(|| Intrinsic::from_stem(stem).map(Self::Call))
                .or_else(|| BinaryOp::from_keyword(stem.as_bytes()).map(Self::Binary))
                .or_else(|| CastOp::from_keyword(stem.as_bytes()).map(Self::Cast))
        });
        found.filter(|found| found.signature().contains(['F', 'G']))
    }

    /// The signature of the operation without its metadata.
    fn signature(self) -> &'static str {
        match self {
            Self::Binary(op) if op.is_float() => "F00",
            Self::Cast(CastOp::FpToSi | CastOp::FpToUi) => "IG",
            Self::Cast(CastOp::SiToFp | CastOp::UiToFp) => "FJ",
            Self::Cast(CastOp::FpTrunc) => "FS",
            Self::Cast(CastOp::FpExt) => "FT",
            Self::Compare => "mF0",
            Self::Call(intrinsic) if !intrinsic.signature().contains(['#', 'M', 'V']) => {
                intrinsic.signature()
            }
            _ => "",
        }
    }

    fn find_match(self, types: &Types, result: Type, params: &[Type]) -> Option<Match> {
        let operands = params.iter().rposition(|&param| param != Type::METADATA)? + 1;
        let found = find_match(types, self.signature(), result, &params[..operands]);
        found.filter(|_| operands < params.len())
    }
}

/// A declaration that has the signature that its intrinsic must have.
#[derive(Clone, Copy)]
pub struct CheckedIntrinsic {
    signature: Type,
    immediates: u32,
}

impl CheckedIntrinsic {
    /// Checks a call that is made as if to a function of type `signature`.
    #[inline]
    pub fn check_call(self, module: &Module, signature: Type, args: &[Value]) -> Result<()> {
        if signature != self.signature {
            return Err(Fault::invalid("an intrinsic is called with another type than its own"));
        }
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
    /// The intrinsic that a function is. This looks up its name, so keep the answer.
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
        let found = match Constrained::from_name(self.function_name(func)) {
            Some(constrained) => constrained.find_match(&self.types, result, params),
            None => find_match(&self.types, intrinsic.signature(), result, params),
        };
        let signature = self.functions[func].signature;
        match found
            .filter(|_| !self.types.is_variadic(signature) || intrinsic.signature().ends_with('.'))
        {
            Some(Match { immediates, .. }) => Ok(Some(CheckedIntrinsic { signature, immediates })),
            None => Err(Fault::invalid(format!("`llvm.{}` has no such type", intrinsic.name()))),
        }
    }
}

/// The overloads that a module declares, for passes that add calls. Costs nothing until used.
#[derive(Default)]
pub(crate) struct Overloads {
    declared: FxHashMap<(Intrinsic, Type), Func>,
    functions_seen: usize,
}

impl Overloads {
    /// The overload of this function type, which must be one that the intrinsic has.
    pub fn declare(&mut self, module: &mut Module, intrinsic: Intrinsic, signature: Type) -> Func {
        for func in (self.functions_seen..module.functions.len()).map(Func::new) {
            if let Some(known) = module.intrinsic(func) {
                self.declared.entry((known, module.functions[func].signature)).or_insert(func);
            }
        }
        self.functions_seen = module.functions.len();
        *self.declared.entry((intrinsic, signature)).or_insert_with(|| {
            let name = intrinsic.overload_name(&module.types, signature);
            let name = name.expect("passes declare only overloads that exist");
            module.functions.push(Function::new(module.symbols.intern(name.as_bytes()), signature))
        })
    }
}

impl Intrinsic {
    /// The name of the overload of this function type, if it is one over numbers and pointers.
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
        assert_eq!(known("llvm.memcpy.element.unordered.atomic.p0.p0.i32"), None);
        assert_eq!(known("llvm.experimental.constrained.ctpop.i32"), None);
        assert_eq!(known("sqrt"), None);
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
