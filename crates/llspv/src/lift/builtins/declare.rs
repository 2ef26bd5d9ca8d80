//! Finds the function for a builtin with given types, declares it, and calls it.
//!
//! Each distinct request is resolved once, whether or not the table has an overload for it.
//!
//! A module may have a symbol with the name of a builtin that it also uses as an instruction. A
//! library of builtins does, whose `cos(float2)` uses the instruction `cos` and which exports
//! `cos(float)` too. Calling that function could give another result or recurse for ever, so the
//! builtin then counts as having no such overload. Only an import of the right type is called.

use llspv_ir::{
    AttributeData, AttributeFlags as A, AttributeList, AttributeSet, Builder, CallSite,
    CallSiteData, CallingConvention, CastOp, Func, Function, Module, PointeeRole, Result, Site,
    Symbol, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Values;
use super::spelling::Spelling;
use crate::lift::Lifter;
use crate::source::opencl::builtins::lookup::{Found, Prototype};
use crate::source::opencl::builtins::operation::Operation;
use crate::source::opencl::builtins::{
    Binding, Element, ImageKind, Kind, Overload, Scalar, Suffixes, Traits,
};
use crate::source::opencl::math::{Library, define_from_library};
use crate::space;
use crate::target::spirv::builtins::{Instruction as Selected, select};

/// What is remembered of the builtins that have been declared.
#[derive(Default)]
pub(in crate::lift) struct State {
    callees: FxHashMap<(Wanted, Prototype), Result<Callee, Absent>>,
    /// Who has each name. The module's own symbols are listed only when one may be in the way.
    owners: FxHashMap<Symbol, Owner>,
    has_listed_owners: bool,
    /// The name of a builtin that the current instruction could not call, as the module has it.
    pub(super) taken_name: Option<Symbol>,
    /// Whether each instruction that has been met has a `__spirv_*` function.
    pub(super) callable: FxHashMap<llspv_spirv::Op, bool>,
    /// The overload for each instruction and types that has been computed in plain IR.
    pub(super) expansions: FxHashMap<(Selected, Prototype), Option<Box<Overload>>>,
    pub(super) library: Library,
}

/// What a builtin must do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Wanted {
    /// An OpenCL C builtin that the other direction makes this instruction of.
    Instruction(Selected),
    /// An OpenCL C builtin with this operation, and with a `T` or a texel of this kind.
    Operation(Operation, Option<Kind>),
    /// The `__spirv_*` function of this instruction, for texels of this kind.
    Spirv(Selected, Option<Kind>),
}

impl From<Selected> for Wanted {
    fn from(instruction: Selected) -> Self {
        Self::Instruction(instruction)
    }
}

impl From<Operation> for Wanted {
    fn from(operation: Operation) -> Self {
        Self::Operation(operation, None)
    }
}

/// Why there is no function to call.
#[derive(Clone, Copy)]
enum Absent {
    NoOverload,
    Taken(Symbol),
}

#[derive(Clone, Copy)]
enum Owner {
    Builtin(Func),
    Import(Func),
    Definition,
}

/// A declared builtin.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    address: Value,
    site: CallSite,
    result: Type,
    /// Whether the result is stored through a first parameter.
    sret: bool,
}

/// What is to be declared.
struct Declaration {
    name: String,
    signature: Type,
    attributes: AttributeList,
    sret: bool,
}

impl Callee {
    pub fn call(self, b: &mut Builder, args: &[Value]) -> Value {
        let Self { address: callee, site, result, sret } = self;
        if !sret {
            return b.call_at((callee, site, result), args);
        }
        let place = b.alloca(result);
        b.call_at((callee, site, Type::VOID), &[&[place], args].concat());
        b.load(result, place, b.module.types.align(result))
    }
}

impl Lifter<'_> {
    /// Calls the overload that has these types, if there is one.
    pub(super) fn call_overload(
        &mut self,
        wanted: impl Into<Wanted>,
        result: Type,
        args: &[Value],
    ) -> Option<Value> {
        self.call_with(wanted.into(), Suffixes::default(), None, result, args)
    }

    /// Does what [`Self::call_overload`] does, for a name with suffixes, and for pointers to `pointee`.
    pub(super) fn call_with(
        &mut self,
        wanted: Wanted,
        suffixes: Suffixes,
        pointee: Option<Type>,
        result: Type,
        args: &[Value],
    ) -> Option<Value> {
        let (mut args, mut params) = (Values::from_slice(args), SmallVec::new());
        for arg in &mut args {
            let (ty, types) = (self.b.type_of(*arg), &mut self.b.module.types);
            let Some(space) = types.address_space(ty).map(space::canonical) else {
                params.push(ty);
                continue;
            };
            // To OpenCL C, the memory of the device and that of the host are both global.
            let ty = types.pointer(space);
            params.push(pointee.map_or(ty, |pointee| types.typed_pointer(pointee, space)));
            *arg = self.b.cast(CastOp::AddrSpaceCast, *arg, ty);
        }
        let callee = self.callee(wanted, Prototype { result, params, suffixes })?;
        Some(callee.call(&mut self.b, &args))
    }

    pub(super) fn callee(&mut self, wanted: Wanted, prototype: Prototype) -> Option<Callee> {
        let request = (wanted, prototype);
        let known = self.builtins.callees.get(&request).copied();
        let callee = known.unwrap_or_else(|| {
            let callee = self.resolve(wanted, &request.1);
            self.builtins.callees.insert(request, callee);
            callee
        });
        if let Err(Absent::Taken(name)) = callee {
            self.builtins.taken_name = Some(name);
        }
        callee.ok()
    }

    fn resolve(&mut self, wanted: Wanted, prototype: &Prototype) -> Result<Callee, Absent> {
        let module = &mut *self.b.module;
        let found = match wanted {
            Wanted::Instruction(instruction) => find_by_instruction(module, instruction, prototype),
            Wanted::Operation(wanted, kind) => {
                let has_kind = |_, it: Binding| kind.is_none_or(|kind| kind == it.scalar.kind);
                prototype.find_builtin(module, None, |operation| operation == wanted, has_kind)
            }
            Wanted::Spirv(instruction, texel) => {
                let spelled = self.spell_instruction(instruction, texel, prototype);
                let Spelling { name, found, passed } = spelled.ok_or(Absent::NoOverload)?;
                let declaration = self.declaration(name, found.as_ref(), &passed, false);
                return self.declare(declaration, passed.result, true);
            }
        };
        let found = found.ok_or(Absent::NoOverload)?;
        let (name, is_new) =
            (found.symbol(module, prototype), found.needs_opencl_2(module, prototype));
        if let Some((symbol, Owner::Definition)) = self.owner(&name) {
            return Err(Absent::Taken(symbol));
        }
        let declaration = self.declaration(name, Some(&found), prototype, true);
        let callee = self.declare(declaration, prototype.result, false)?;
        self.calls_opencl_2 |= is_new;
        Ok(callee)
    }

    /// Works out the type and the attributes of a builtin. One without a row may do anything.
    fn declaration(
        &mut self,
        name: String,
        found: Option<&Found>,
        prototype: &Prototype,
        is_opencl_c: bool,
    ) -> Declaration {
        let module = &mut *self.b.module;
        let untyped = |&ty: &Type| match module.types[ty] {
            TypeData::TypedPointer { space, .. } => module.types.pointer(space),
            _ => ty,
        };
        let mut params = Vec::from_iter(prototype.params.iter().map(untyped));
        let mut result = prototype.result;
        let has_pointer = params.iter().any(|&ty| module.types.holds_pointer(ty));
        let mut sets = vec![flags(found.map_or(A::CONVERGENT, |it| effects(it, has_pointer)))];
        let opencl_c = found.filter(|_| is_opencl_c);
        if let Some(found) = opencl_c {
            params.truncate(found.signature.params.len());
            let types = [&found.signature.result].into_iter().chain(&found.signature.params);
            sets.extend(types.map(|&param| {
                flags(match found.number(param).filter(|_| !param.is_pointer()) {
                    Some((scalar, 1)) if scalar.bits < 32 => match scalar.kind {
                        Kind::Signed => A::SIGN_EXTEND,
                        Kind::Unsigned => A::ZERO_EXTEND,
                        Kind::Float => A::empty(),
                    },
                    _ if param.element == Element::Bool => A::ZERO_EXTEND,
                    _ => A::empty(),
                })
            }));
        }
        let sret = opencl_c.is_some_and(|it| it.signature.result.element == Element::NdRange);
        if sret {
            let pointee = Some((PointeeRole::StructRet, result));
            sets[AttributeList::FUNCTION] = flags(A::ARG_MEM_ONLY | A::WILL_RETURN);
            sets.insert(AttributeList::FIRST_PARAM, AttributeData { pointee, ..flags(A::empty()) });
            params.insert(0, module.types.pointer(space::PRIVATE));
            result = Type::VOID;
        }
        let variadic = opencl_c.is_some_and(|it| it.signature.variadic);
        let signature =
            module.types.intern(TypeData::Function { result, params: params.into(), variadic });
        let sets: SmallVec<[AttributeSet; 8]> =
            sets.into_iter().map(|set| module.attributes.set(set)).collect();
        Declaration { name, signature, attributes: module.attributes.list(&sets), sret }
    }

    /// Declares a builtin, unless the module has its name for something else.
    ///
    /// Two overloads may share a name. In OpenCL C they are one function to the driver, as they differ only
    /// in what an image's type states. Two `__spirv_*` functions may differ only in a result that their name
    /// does not show. For those `may_rename` is set, and the later one gets a number after its name.
    fn declare(
        &mut self,
        Declaration { name, signature, attributes, sret }: Declaration,
        result: Type,
        may_rename: bool,
    ) -> Result<Callee, Absent> {
        let owner = self.owner(&name).map(|it| it.1);
        let (module, owners) = (&mut *self.b.module, &mut self.builtins.owners);
        let mut symbol = module.symbols.intern(name.as_bytes());
        let has_type = |func| module.functions[func].signature == signature;
        let known = match owner {
            Some(Owner::Import(func)) if has_type(func) => Some(func),
            Some(Owner::Builtin(func)) if has_type(func) || !may_rename => Some(func),
            Some(Owner::Builtin(_)) => {
                symbol = module.symbols.fresh(format!("{name}.{}", owners.len()).into());
                None
            }
            Some(_) => return Err(Absent::Taken(symbol)),
            None => None,
        };
        let func = known.unwrap_or_else(|| {
            let convention = CallingConvention::SPIR_FUNC;
            let function = Function { convention, attributes, ..Function::new(symbol, signature) };
            let func = module.functions.push(function);
            owners.insert(symbol, Owner::Builtin(func));
            func
        });
        let convention = module.functions[func].convention;
        let site = module.attributes.call_site(CallSiteData { signature, attributes, convention });
        Ok(Callee { address: module.function_address(func).into(), site, result, sret })
    }

    /// Returns the symbol with this name and what it stands for, if anything.
    fn owner(&mut self, name: &str) -> Option<(Symbol, Owner)> {
        let (module, owners) = (&*self.b.module, &mut self.builtins.owners);
        // Most names are new to the whole module, which saves listing its symbols.
        let symbol = module.symbols.find(name.as_bytes())?;
        if !std::mem::replace(&mut self.builtins.has_listed_owners, true) {
            owners.reserve(module.globals.len() + module.functions.len());
            owners.extend(module.globals.values().map(|it| (it.name, Owner::Definition)));
            for (func, function) in module.functions.iter() {
                let is_import = self.functions.is_import(func);
                let owner = if is_import { Owner::Import(func) } else { Owner::Definition };
                owners.entry(function.name).or_insert(owner);
            }
        }
        Some((symbol, *owners.get(&symbol)?))
    }

    pub(super) fn warn_of_taken_name(&mut self, name: Option<Symbol>) {
        let Some(name) = name else { return };
        let message = format!(
            "the module has a symbol named `{}`, so that builtin is called by its `__spirv_` name",
            self.b.module.symbols.display(name)
        );
        self.warn(message, Site::Module);
    }

    /// Defines the functions of llspv's math library that stand in for builtins.
    pub(in crate::lift) fn define_substitutes(&mut self) -> Result<()> {
        if self.builtins.library.is_used() { define_from_library(self.b.module) } else { Ok(()) }
    }
}

/// Returns the OpenCL C builtin for which [`select`] gives this instruction.
fn find_by_instruction(
    module: &mut Module,
    wanted: Selected,
    prototype: &Prototype,
) -> Option<Found> {
    let accepts = |operation, binding| select(operation, binding, prototype.suffixes) == wanted;
    // Of a binding, only the kind of `T` and the lanes of a store can change these instructions.
    let lanes = [prototype.params.first().and_then(|&ty| module.types.lanes(ty)).unwrap_or(1); 2];
    let probe = |kind| Binding { scalar: Scalar::new(kind, 32), lanes, image: ImageKind::ALL[0] };
    let may_fit = |operation| match (operation, wanted) {
        (Operation::WorkItem(_), _) => accepts(operation, probe(Kind::Signed)),
        (_, Selected::Variable(_)) | (Operation::Math(_) | Operation::Convert(_), _) => false,
        _ => [Kind::Signed, Kind::Unsigned, Kind::Float]
            .iter()
            .any(|&kind| accepts(operation, probe(kind))),
    };
    let function = if let Selected::Extended(function) = wanted { Some(function) } else { None };
    prototype.find_builtin(module, function, may_fit, accepts)
}

fn flags(flags: A) -> AttributeData {
    AttributeData { flags, ..AttributeData::default() }
}

/// Returns the attributes that say what a call may do.
fn effects(found: &Found, has_pointer: bool) -> A {
    use Operation as O;
    let traits = found.traits();
    match found.operation() {
        _ if traits.contains(Traits::CONVERGENT) => A::CONVERGENT,
        O::Math(_) | O::StoreVector | O::StoreHalf { .. } if has_pointer => {
            A::ARG_MEM_ONLY | A::WILL_RETURN
        }
        O::LoadVector | O::LoadHalf { .. } => A::READ_ONLY | A::ARG_MEM_ONLY | A::WILL_RETURN,
        O::Math(_) | O::WorkItem(_) | O::IntegerDot { .. } => A::READ_NONE | A::WILL_RETURN,
        // What a pipe holds changes while a work item only waits.
        O::Pipe(_) if !traits.contains(Traits::CONST) => A::empty(),
        O::Spirv(_) if !traits.contains(Traits::CONST) && !is_on_image(found) => A::empty(),
        _ if traits.contains(Traits::CONST) => A::READ_NONE | A::WILL_RETURN,
        _ if traits.contains(Traits::PURE) => A::READ_ONLY | A::WILL_RETURN,
        _ => A::empty(),
    }
}

fn is_on_image(found: &Found) -> bool {
    let first = found.signature.params.first();
    first.is_some_and(|param| matches!(param.element, Element::Image | Element::Sampled))
}
