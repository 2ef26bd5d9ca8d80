//! Checks global variables, aliases and the prototypes of functions, and that no two have one name.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use super::types::{Class, Shapes, Want};
use super::{Intrinsics, NO_ADDRESS, Stage, attributes, is_intrinsic, require};
use crate::{
    AliasData, AttributeList, CheckedIntrinsic, ConstantKind, Fault, Func, GlobalVariable, Linkage,
    Module, Result, Site, Symbol, Type, TypeData,
};

/// Checks all the globals, and returns the intrinsics among the functions, for checking their
/// calls.
pub(super) fn check(shapes: &Shapes, stage: Stage) -> Result<Intrinsics> {
    let module = shapes.module;
    let mut names = EntitySet::new();
    let mut named = |name: Symbol, site: Site, checked: Result<()>| {
        if name != Symbol::EMPTY && !names.insert(name) {
            let name = module.symbols.display(name);
            return Err(Fault::invalid(format!("`@{name}` is defined twice")).at(site));
        }
        checked.map_err(|fault| fault.at(site))
    };
    for (entity, global) in &module.globals {
        let may_share_name = stage == Stage::Rewritten && global.initializer.is_none();
        let name = if may_share_name { Symbol::EMPTY } else { global.name };
        named(name, Site::Global(entity), check_global(shapes, global))?;
    }
    for (entity, alias) in &module.aliases {
        named(alias.name, Site::Alias(entity), check_alias(shapes, alias))?;
    }
    let mut intrinsics = Intrinsics::with_capacity(module.functions.len());
    let mut checked_pairs = FxHashSet::default();
    for (func, function) in &module.functions {
        let checked = check_function(shapes, func, &mut checked_pairs);
        named(function.name, Site::Function(func), checked.map(|it| intrinsics[func] = it))?;
    }
    Ok(intrinsics)
}

fn check_linkage(linkage: Linkage, defined: bool) -> Result<()> {
    let fits = linkage == Linkage::External || defined != (linkage == Linkage::ExternWeak);
    if fits {
        return Ok(());
    }
    Err(wrong_linkage(if defined { "a definition" } else { "a declaration" }, linkage))
}

fn wrong_linkage(what: &str, linkage: Linkage) -> Fault {
    Fault::invalid(format!("{what} cannot have `{}` linkage", linkage.keyword()))
}

fn check_global(shapes: &Shapes, global: &GlobalVariable) -> Result<()> {
    let (module, ty) = (shapes.module, global.value_type);
    check_linkage(global.linkage, global.initializer.is_some())?;
    let Some(initializer) = global.initializer else {
        // What another module defines may be incomplete here.
        let incomplete =
            module.types.is_aggregate(ty) || matches!(module.types[ty], TypeData::Opaque(_));
        return if incomplete { Ok(()) } else { shapes.want("the variable", ty, Want::DATA) };
    };
    shapes.want("the variable", ty, Want::DATA)?;
    shapes.same("the initializer", module.constants[initializer].ty, ty)?;
    require(!is_intrinsic(module, initializer), NO_ADDRESS)?;
    match global.linkage {
        Linkage::Common => require(
            module.constants.is_zero(initializer) && !global.is_constant,
            "a `common` global must be a variable that starts as zero",
        ),
        Linkage::Appending => require(
            matches!(module.types[ty], TypeData::Array { .. }),
            "an `appending` global must be an array",
        ),
        _ => Ok(()),
    }
}

fn check_alias(shapes: &Shapes, alias: &AliasData) -> Result<()> {
    use ConstantKind::{Alias, Expr, Function, Global};
    if let Linkage::Common | Linkage::Appending | Linkage::ExternWeak = alias.linkage {
        return Err(wrong_linkage("an alias", alias.linkage));
    }
    let aliasee = &shapes.module.constants[alias.aliasee];
    shapes.want("the aliasee", aliasee.ty, Want::POINTER)?;
    require(shapes.space(aliasee.ty) == Some(alias.space), "an alias changes the address space")?;
    require(
        matches!(aliasee.kind, Global(_) | Function(_) | Alias(_) | Expr(_)),
        "an aliasee must be a global or a constant expression",
    )
}

/// Checks everything about a function but its body. `checked_pairs` holds the pairs of a signature
/// and attributes that have been checked already, since many functions share one.
fn check_function(
    shapes: &Shapes,
    func: Func,
    checked_pairs: &mut FxHashSet<(Type, AttributeList)>,
) -> Result<Option<CheckedIntrinsic>> {
    let module = shapes.module;
    let function = &module.functions[func];
    if let Linkage::Common | Linkage::Appending = function.linkage {
        return Err(wrong_linkage("a function", function.linkage));
    }
    check_linkage(function.linkage, function.body.is_some())?;
    let (result, params, _) = signature(shapes, function.signature, || module.function_name(func))?;
    if function.is_kernel() {
        module.check_kernel_type(func)?;
    }
    if checked_pairs.insert((function.signature, function.attributes)) {
        attributes::check(shapes, function.attributes, result, params.iter().copied())?;
    }
    let involved = module.types.parts(function.signature);
    module.check_intrinsic(func).map_err(|fault| shapes.blame_foreign_type(fault, involved))
}

impl Module {
    /// Refuses a function whose type does not allow it to be a kernel.
    pub fn check_kernel_type(&self, func: Func) -> Result<()> {
        let ty = &self.types[self.functions[func].signature];
        let fits = matches!(ty, TypeData::Function { result: Type::VOID, variadic: false, .. });
        require(fits, "a kernel must return `void`, and cannot be variadic")
    }
}

/// Checks the type that a function has or is called with, and returns its result, its parameters
/// and whether it is variadic. `name` gives the function's name, which is needed only if the type
/// is one that only an intrinsic may have.
#[inline]
pub(super) fn signature<'m>(
    shapes: &Shapes<'m>,
    ty: Type,
    name: impl Fn() -> &'m [u8],
) -> Result<(Type, &'m [Type], bool)> {
    let fits = shapes.is(ty, Class::SIGNATURE)
        || (shapes.is(ty, Class::INTRINSIC_SIGNATURE) && name().starts_with(b"llvm."));
    match shapes.module.types[ty] {
        TypeData::Function { result, ref params, variadic } if fits => {
            Ok((result, params, variadic))
        }
        _ => Err(shapes.wrong("the function", ty, "one that takes and returns types with a size")),
    }
}
