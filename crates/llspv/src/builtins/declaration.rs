//! From one declaration to the overload that it is.

use llspv_ir::{Fault, Func, Module, PointeeRole, Site, Type, TypeData};
use smallvec::SmallVec;

use super::Overload;
use super::family::Binding;
use super::matching::{Actual, Matcher, Mismatch};
use super::signature::{Element, Param, Signature};
use super::suffixes::Suffixes;
use super::table::{self, Row, Traits};
use crate::mangling::demangle;
use crate::writer::space;

type Actuals = SmallVec<[Actual; 8]>;

/// What a declaration says about itself.
struct Declaration {
    /// The parameters that its name spells, if it does.
    mangled: Option<Actuals>,
    /// Without any `sret` parameter, whose pointee is then the result.
    params: Actuals,
    result: Actual,
    variadic: bool,
    sret: Option<Type>,
    suffixes: Suffixes,
    size_bits: u8,
}

/// `None` if the function is the user's own.
pub fn resolve(
    module: &mut Module,
    func: Func,
    warnings: &mut Vec<Fault>,
) -> Option<Result<Overload, Vec<String>>> {
    let symbol = module.function_name(func);
    let demangled = demangle(symbol);
    let name = demangled.as_ref().map_or(symbol, |demangled| demangled.name);
    let is_spirv = name.starts_with(b"__spirv_");
    let could_be_builtin = match &demangled {
        Some(it) => !it.scoped && (is_spirv || !it.templated && it.params.is_some()),
        None => name.starts_with(b"__") || name == b"printf",
    };
    if !could_be_builtin {
        return None;
    }
    let Some((stem, suffixes)) = table::stem(name) else {
        if is_spirv {
            let message = format!("unknown builtin `{}` stays an import", name.escape_ascii());
            warnings.push(Fault::unsupported(message).at(Site::Function(func)));
        }
        return None;
    };
    let mangled = demangled
        .and_then(|demangled| demangled.params)
        .map(|params| params.iter().map(|&ty| Actual::from_source(ty, is_spirv)).collect());
    let declaration = Declaration::new(module, func, mangled, suffixes);

    // A mangled OpenCL C name claims to be a builtin only if its parameters are those of one.
    let mut is_claimed = is_spirv;
    let found = candidates(stem, suffixes).find_map(|(row, signature)| {
        let mut matcher = declaration.match_name(row, &signature).ok()?;
        is_claimed = true;
        declaration.match_types(&mut matcher, &signature).ok()?;
        Some((row, matcher.binding(), signature))
    });
    match found {
        Some((row, binding, signature)) => {
            Some(Ok(declaration.overload(module, row, signature, binding)))
        }
        None => is_claimed.then(|| Err(declaration.explain(stem))),
    }
}

fn candidates(stem: &[u8], suffixes: Suffixes) -> impl Iterator<Item = (&'static Row, Signature)> {
    table::rows_named(stem)
        .filter(move |row| row.traits.contains(suffixes.traits()))
        .flat_map(|row| Signature::parse(row.overloads()).map(move |signature| (row, signature)))
}

impl Declaration {
    fn new(module: &Module, func: Func, mangled: Option<Actuals>, suffixes: Suffixes) -> Self {
        let function = &module.functions[func];
        let (result, params) = module.signature(func);
        let has_out_pointer = result == Type::VOID
            && params.first().is_some_and(|&ty| module.types.address_space(ty).is_some());
        let sret = (module.attributes.of_param(function.attributes, 0))
            .pointee_as(PointeeRole::StructRet)
            .filter(|_| has_out_pointer);
        let params = &params[usize::from(sret.is_some())..];
        let signature = &module.types[function.signature];
        Self {
            mangled,
            params: params.iter().map(|&ty| Actual::from_ir(module, ty)).collect(),
            result: Actual::from_ir(module, sret.unwrap_or(result)),
            variadic: matches!(signature, TypeData::Function { variadic: true, .. }),
            sret,
            suffixes,
            size_bits: if module.types.data_layout().pointer_bits(space::PRIVATE) == 32 {
                32
            } else {
                64
            },
        }
    }

    fn match_name<'a>(&self, row: &Row, signature: &'a Signature) -> Result<Matcher<'a>, Mismatch> {
        let mut matcher = Matcher::new(signature, self.size_bits);
        if row.traits.contains(Traits::LANES) {
            matcher.named_lanes(self.suffixes.lanes.unwrap_or(1))?;
        }
        if row.traits.contains(Traits::EXPLICIT)
            && self.suffixes.explicit != signature.position(Element::Order).is_some()
        {
            return Err(Mismatch::Name);
        }
        self.mangled.as_ref().map_or(Ok(()), |params| matcher.params(params))?;
        Ok(matcher)
    }

    fn match_types(&self, matcher: &mut Matcher, signature: &Signature) -> Result<(), Mismatch> {
        if self.variadic && !signature.variadic {
            return Err(Mismatch::Count);
        }
        matcher.params(&self.params)?;
        matcher.result(self.result)
    }

    /// A line for each candidate.
    #[cold]
    fn explain(&self, stem: &[u8]) -> Vec<String> {
        let explain = |(row, signature): (&Row, Signature)| {
            let matched = (self.match_name(row, &signature))
                .and_then(|mut matcher| self.match_types(&mut matcher, &signature));
            let (text, family) = signature.text;
            Some(format!("not `{text}{family}`: {}", matched.err()?.explain(&signature)))
        };
        candidates(stem, self.suffixes).filter_map(explain).collect()
    }

    fn overload(
        &self,
        module: &mut Module,
        row: &Row,
        signature: Signature,
        binding: Binding,
    ) -> Overload {
        let pointees = signature.params.iter().map(|&param| self.pointee(module, param, binding));
        Overload {
            lowering: row.lowering,
            pointees: self.sret.map(Some).into_iter().chain(pointees).collect(),
            signature,
            binding,
            suffixes: self.suffixes,
            sret: self.sret.is_some(),
        }
    }

    fn pointee(&self, module: &mut Module, param: Param, binding: Binding) -> Option<Type> {
        if !param.is_pointer() {
            return None;
        }
        if let Element::Handle(handle) = param.element {
            return Some(handle.ty(module));
        }
        let lanes = param.lanes.count(binding);
        let scalar = param.element.scalar(binding.scalar, self.size_bits, lanes > 1)?.ty();
        Some(if lanes > 1 { module.types.vector(scalar, lanes) } else { scalar })
    }
}
