//! Gives intrinsics the names and signatures that they have in the newest LLVM, and updates their
//! calls.
//!
//! Later stages then know one form of each. For example, `memcpy` has four parameters,
//! `lifetime.start` one and `masked.load` three, and an alignment is an `align` attribute:
//!
//! ```text
//! call void @llvm.memset.p0i8.i64(i8* %p, i8 0, i64 8, i32 4, i1 false)
//!   =>
//! call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 8, i1 false)
//! ```

use llspv_ir::{
    Align, AttributeData, AttributeList, AttributeSet, Body, CallSiteData, CastOp, Func, Inst,
    Intrinsic, Module, Op, SecondaryMap, Symbol, Type, Value,
};
use rustc_hash::FxHashSet;

/// How the signature of an intrinsic differs in the newest LLVM.
#[derive(Clone, Copy)]
enum Change {
    /// Parameter `.0` is an alignment, which becomes an attribute of the parameters `.1`.
    AlignAttribute(usize, &'static [usize]),
    /// The size parameter is removed, and the pointer must be the `alloca` itself.
    Lifetime,
    /// Parameters of type `i1` are added until there are this many, and are false.
    AppendFalse(usize),
    /// A fifth parameter of the second one's type is added, and is null.
    AppendNull,
}

/// Returns the change that an intrinsic needs if it is declared with `params` parameters.
fn change(intrinsic: Intrinsic, params: usize) -> Option<Change> {
    use Intrinsic::*;
    Some(match (intrinsic, params) {
        (MemCpy | MemMove, 5) => Change::AlignAttribute(3, &[0, 1]),
        (MemSet, 5) => Change::AlignAttribute(3, &[0]),
        (MaskedLoad | MaskedGather, 4) => Change::AlignAttribute(1, &[0]),
        (MaskedStore | MaskedScatter, 4) => Change::AlignAttribute(2, &[1]),
        (LifetimeStart | LifetimeEnd, 2) => Change::Lifetime,
        (Ctlz | Cttz, 1) => Change::AppendFalse(2),
        (ObjectSize, 2 | 3) => Change::AppendFalse(4),
        (VarAnnotation | PtrAnnotation, 4) => Change::AppendNull,
        _ => return None,
    })
}

pub(super) fn upgrade(module: &mut Module) {
    let mut changes = SecondaryMap::<Func, Option<(Change, Type)>>::new();
    let mut names = None;
    for func in module.functions.keys() {
        let name = module.function_name(func);
        if !name.starts_with(b"llvm.") || module.functions[func].body.is_some() {
            continue;
        }
        let (promoted, signature) = (promoted(name), module.functions[func].signature);
        // Only `ctlz`, `cttz` and intrinsics with pointers in their signatures can be out of date.
        // Testing for that spares most declarations a look-up by name.
        let is_suspect = name.starts_with(b"llvm.ct")
            || module.types.parts(signature).any(|ty| module.types.holds_pointer(ty));
        let intrinsic = promoted.or_else(|| is_suspect.then(|| Intrinsic::from_name(name))?);
        // LLVM ignores the attributes that text gives an intrinsic, and each release puts its own
        // into bitcode. Dropping them makes all inputs agree.
        module.functions[func].attributes = AttributeList::EMPTY;
        let Some(intrinsic) = intrinsic else { continue };
        if let Some(change) = change(intrinsic, module.signature(func).1.len()) {
            changes[func] = Some((change, signature));
            redeclare(module, func, change);
        }
        rename(module, func, intrinsic, &mut names);
    }
    if !changes.is_empty() {
        upgrade_calls(module, &changes);
    }
}

/// Returns the intrinsic that an old name such as `llvm.experimental.vector.reduce.add` stands for.
fn promoted(name: &[u8]) -> Option<Intrinsic> {
    let name = name.strip_prefix(b"llvm.experimental.")?;
    let name = match name.strip_prefix(b"vector.reduce.v2.") {
        Some(operation) => [b"llvm.vector.reduce.", operation].concat(),
        // The first version of these two could ignore its start value.
        None if name.starts_with(b"vector.reduce.fadd") => return None,
        None if name.starts_with(b"vector.reduce.fmul") => return None,
        None if name.starts_with(b"vector.") || name.starts_with(b"stepvector") => {
            [b"llvm.", name].concat()
        }
        None => return None,
    };
    Intrinsic::from_name(&name)
}

/// Gives a declaration the name that its signature calls for, as in `p0` for `p0i8`. `names` caches
/// the names of all functions, and is filled on first use.
fn rename(
    module: &mut Module,
    func: Func,
    intrinsic: Intrinsic,
    names: &mut Option<FxHashSet<Symbol>>,
) {
    let name = intrinsic.overload_name(&module.types, module.functions[func].signature);
    let is_new = |name: &String| name.as_bytes() != module.function_name(func);
    // A name with no type suffix cannot be out of date, and one `Intrinsic` may stand for several
    // such names, so it is left alone.
    let Some(mut name) = name.filter(|name| !name.ends_with(intrinsic.name())).filter(is_new)
    else {
        return;
    };
    let names = names.get_or_insert_with(|| module.functions.values().map(|it| it.name).collect());
    // Declarations that differed only in their pointees would get the same name.
    while !names.insert(module.symbols.intern(name.as_bytes())) {
        name = format!("{name}.{}", func.as_u32());
    }
    module.functions[func].name = module.symbols.intern(name.as_bytes());
}

impl Change {
    /// Returns the index of the parameter that the change removes.
    fn removed(self) -> Option<usize> {
        match self {
            Self::AlignAttribute(index, _) => Some(index),
            Self::Lifetime => Some(0),
            Self::AppendFalse(_) | Self::AppendNull => None,
        }
    }
}

fn redeclare(module: &mut Module, func: Func, change: Change) {
    let (result, params) = module.signature(func);
    let mut params = params.to_vec();
    let mut hints = module.functions[func].pointee_hints.to_vec();
    match change {
        Change::AppendFalse(count) => params.resize(count, Type::I1),
        Change::AppendNull => params.push(params[1]),
        Change::AlignAttribute(..) | Change::Lifetime => {}
    }
    hints.resize(params.len(), None);
    if let Some(index) = change.removed() {
        params.remove(index);
        hints.remove(index);
    }
    let function = &mut module.functions[func];
    function.signature = module.types.function(result, &params);
    function.pointee_hints = super::pointee_hints(hints);
}

/// Returns a call's attributes without those of the removed parameter, and with `align` on the
/// pointers that it described.
fn moved_attributes(
    module: &mut Module,
    list: AttributeList,
    change: Change,
    align: Option<Align>,
) -> AttributeList {
    let Some(removed) = change.removed() else { return list };
    let attributes = &mut module.attributes;
    let set_index = |param| AttributeList::FIRST_PARAM + param;
    let mut sets = attributes[list].to_vec();
    sets.resize(sets.len().max(set_index(removed + 1)), AttributeSet::EMPTY);
    if let (Change::AlignAttribute(_, pointers), Some(_)) = (change, align) {
        for &pointer in pointers {
            let set = &mut sets[set_index(pointer)];
            let aligned = AttributeData { align, ..attributes[*set].clone() };
            *set = attributes.set(aligned);
        }
    }
    sets.remove(set_index(removed));
    attributes.list(&sets)
}

/// Updates the calls of the intrinsics in `changes`, which gives the change and the old signature
/// of each.
fn upgrade_calls(module: &mut Module, changes: &SecondaryMap<Func, Option<(Change, Type)>>) {
    for func in module.functions.keys() {
        let Some(mut body) = module.functions[func].body.take() else { continue };
        for inst in body.insts.keys() {
            if let Op::Call { callee, site, args, .. } = body[inst].op
                && let Some(callee) = module.constants.function(callee)
                && let Some((change, old)) = changes[callee]
                && module.attributes[site].signature == old
                && module.types.signature(old).is_some_and(|old| old.1.len() == args.len())
            {
                upgrade_call(module, &mut body, inst, callee, change);
            }
        }
        module.functions[func].body = Some(body);
    }
}

fn upgrade_call(module: &mut Module, body: &mut Body, inst: Inst, func: Func, change: Change) {
    let Op::Call { math, site, callee, args } = body[inst].op else { return };
    let mut args = smallvec::SmallVec::<[Value; 5]>::from_slice(&body[args]);
    let removed = change.removed().map(|index| args.remove(index));
    while let Some(&ty) = module.signature(func).1.get(args.len()) {
        args.push(module.constants.zero(&module.types, ty).into());
    }
    if let Change::Lifetime = change {
        args[0] = marked_alloca(module, body, args[0]);
    }
    let align = removed.and_then(|bytes| Align::from_bytes(module.constants.bits(bytes)?));
    let old = module.attributes[site];
    let attributes = moved_attributes(module, old.attributes, change, align);
    let signature = module.functions[func].signature;
    let site = module.attributes.call_site(CallSiteData { signature, attributes, ..old });
    body.insts[inst].op = Op::Call { math, site, callee, args: body.value_list(args) };
}

/// Returns the `alloca` that a pointer comes from through casts and zero offsets, or else poison,
/// on which a lifetime marker has no effect.
fn marked_alloca(module: &mut Module, body: &Body, pointer: Value) -> Value {
    const MAX_CASTS: usize = 8;
    let constants = &mut module.constants;
    let ty = body.type_of(constants, pointer);
    let is_zero = |index: &Value| constants.bits(*index) == Some(0);
    let uncast = |inst: &Inst| match body[*inst].op {
        Op::Cast { op: CastOp::BitCast, value, .. } => value.inst(),
        Op::Gep { base, indices, .. } if body[indices].iter().all(is_zero) => base.inst(),
        _ => None,
    };
    let alloca = std::iter::successors(pointer.inst(), uncast)
        .take(MAX_CASTS)
        .find(|&inst| matches!(body[inst].op, Op::Alloca { .. }) && body[inst].ty == ty);
    alloca.map_or_else(|| constants.poison(ty).into(), Value::from)
}
