//! Demangles names in Microsoft's scheme, which SYCL compilers for Windows use for device code too.
//!
//! The `msvc_demangler` crate does the parsing, and this file converts its types to
//! [`SourceType`]s.

use llspv_ir::{FloatKind, limits};
use msvc_demangler::{Name, Symbol, Type};

use super::{Base, Demangled, SourceType};

/// Demangles a whole symbol, which starts with `?`. The name is found even if the rest is not
/// parsed.
pub fn demangle(symbol: &[u8]) -> Option<Demangled<'_>> {
    let templated = symbol.starts_with(b"??$");
    let rest = &symbol[if templated { 3 } else { 1 }..];
    let (name, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'@')?);
    let parsed = str::from_utf8(symbol).ok().filter(|_| is_safe_to_parse(rest));
    let parsed = parsed.and_then(|symbol| msvc_demangler::parse(symbol).ok());
    let scoped = parsed.as_ref().map_or(!templated && !rest.starts_with(b"@@"), |parsed| {
        !parsed.symbol.scope.names.is_empty()
    });
    let params = parsed.and_then(|parsed| match parsed.symbol_type {
        Type::NonMemberFunction(_, params, ..) => {
            let given =
                params.types.iter().filter(|ty| !matches!(ty, Type::Void(_) | Type::VarArgs));
            Some(given.map(source_type).collect())
        }
        _ => None,
    });
    Some(Demangled { name, scoped, templated, params, result: None })
}

/// Returns whether a name is short and simple enough to give to `msvc_demangler`.
///
/// That crate recurses without a bound, and copies whatever a back-reference refers to. In nested
/// function types (`6`, `8`) or nested names (`?1??`) this would take exponential time. Builtins
/// have neither.
fn is_safe_to_parse(encoding: &[u8]) -> bool {
    let nests = |pair: &[u8]| matches!(pair, [b'P' | b'Q' | b'A', b'6' | b'8'] | b"??");
    encoding.len() <= limits::MSVC_NAME_BYTES && !encoding.windows(2).any(nests)
}

fn source_type<'a>(ty: &Type<'a>) -> SourceType<'a> {
    let int = |bits, signed| Base::Int { bits, signed };
    SourceType::scalar(match ty {
        Type::Void(_) => Base::Void,
        Type::Bool(_) => Base::Bool,
        Type::Char(_) | Type::Schar(_) => int(8, true),
        Type::Uchar(_) => int(8, false),
        Type::Short(_) => int(16, true),
        Type::Ushort(_) => int(16, false),
        Type::Int(_) => int(32, true),
        Type::Uint(_) => int(32, false),
        // `long` is left out: it has 32 bits in C++ for Windows, but 64 in OpenCL C.
        Type::Int64(_) => int(64, true),
        Type::Uint64(_) => int(64, false),
        Type::Float(_) => Base::Float(FloatKind::Float),
        Type::Double(_) => Base::Float(FloatKind::Double),
        Type::Ptr(pointee, _) | Type::Ref(pointee, _) => return source_type(pointee).pointer(),
        Type::Struct(name, _)
        | Type::Union(name, _)
        | Type::Class(name, _)
        | Type::Enum(name, _) => {
            return named_type(name);
        }
        _ => Base::Other,
    })
}

/// Converts a class or an enumeration. Clang mangles vectors, address spaces and `half` as if they
/// were classes, so those are recognised here.
fn named_type<'a>(symbol: &Symbol<'a>) -> SourceType<'a> {
    SourceType::scalar(match &symbol.name {
        Name::NonTemplate(b"_Float16" | b"_Half") => Base::Float(FloatKind::Half),
        Name::NonTemplate(name) => Base::Named(name),
        Name::Template(name, arguments) => match (&**name, &arguments.types[..]) {
            (Name::NonTemplate(b"__vector"), [element, Type::Constant(lanes @ 1..)]) => {
                return SourceType { lanes: lanes.unsigned_abs(), ..source_type(element) };
            }
            (Name::NonTemplate(b"_AS"), [Type::Constant(space), ty]) => {
                return source_type(ty).in_space(u8::try_from(*space).unwrap_or(u8::MAX));
            }
            _ => Base::Other,
        },
        _ => Base::Other,
    })
}
