//! Intrinsics get the names and signatures that the newest LLVM gives them.
//!
//! So `memcpy` has four parameters, `lifetime.start` one, and `masked.load` three, and each
//! takes its alignment from an `align` attribute.

use llspv_ir::{
    Align, AttributeData, AttributeList, AttributeSet, Body, CallSiteData, CastOp, Func, Inst,
    Module, Op, SecondaryMap, Type, TypeData, Types, Value,
};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
enum Change {
    /// Parameter `.0` is an alignment, which becomes an attribute of the parameters `.1`.
    AlignAttribute(usize, &'static [usize]),
    /// The size goes, and the pointer is the `alloca` itself.
    Lifetime,
    /// Parameters of type `i1` are added until there are this many, and are false.
    AppendFalse(usize),
    /// A fifth parameter of the second one's type is added, and is null.
    AppendNull,
}

/// What changed in the signature of an intrinsic, given how many parameters it is declared with.
fn change(base: &str, params: usize) -> Option<Change> {
    Some(match (base, params) {
        ("memcpy" | "memmove", 5) => Change::AlignAttribute(3, &[0, 1]),
        ("memset", 5) => Change::AlignAttribute(3, &[0]),
        ("masked.load" | "masked.gather", 4) => Change::AlignAttribute(1, &[0]),
        ("masked.store" | "masked.scatter", 4) => Change::AlignAttribute(2, &[1]),
        ("lifetime.start" | "lifetime.end", 2) => Change::Lifetime,
        ("ctlz" | "cttz", 1) => Change::AppendFalse(2),
        ("objectsize", 2 | 3) => Change::AppendFalse(4),
        ("var.annotation" | "ptr.annotation", 4) => Change::AppendNull,
        _ => return None,
    })
}

/// The intrinsics whose signature or suffix may be out of date. After the colon come the types
/// that make up today's suffix: `r` is the result, and a digit is a parameter. Of two names that
/// start alike, the longer is first.
const OVERLOADS: &str = "annotation:r2 ctlz:r cttz:r invariant.end:2 invariant.start:1 \
    is.constant:0 launder.invariant.group:r lifetime.end:0 lifetime.start:0 masked.gather:r0 \
    masked.load:r0 masked.scatter:01 masked.store:01 memcpy.element: memcpy.inline:012 memcpy:012 \
    memmove.element: memmove:012 memset.element: memset.inline:02 memset:02 objectsize:r0 \
    prefetch:0 ptr.annotation:r1 ptrmask:r1 ssa.copy:r stackrestore:0 stacksave:r \
    strip.invariant.group:r va_copy:0 va_end:0 va_start:0 var.annotation:01";

pub(super) fn upgrade(module: &mut Module) {
    let mut changes = SecondaryMap::<Func, Option<(Change, Type)>>::new();
    let mut taken = None;
    for func in module.functions.keys() {
        let Some(name) = module.function_name(func).strip_prefix(b"llvm.") else { continue };
        if module.functions[func].body.is_some() {
            continue;
        }
        let new_name = if let Some((base, overloads)) = overloaded(name) {
            if let Some(change) = change(base, module.signature(func).1.len()) {
                changes[func] = Some((change, module.functions[func].signature));
                redeclare(module, func, change);
            }
            mangled(module, func, base, overloads)
        } else {
            promoted(name).and_then(|(base, overloads)| mangled(module, func, &base, overloads))
        };
        // LLVM replaces those that the text gives, each release with its own.
        module.functions[func].attributes = AttributeList::EMPTY;
        let Some(mut name) = new_name.filter(|new| new.as_bytes() != module.function_name(func))
        else {
            continue;
        };
        // Declarations that differed only in their pointees now look alike.
        let taken = taken.get_or_insert_with(|| {
            module.functions.values().map(|function| function.name).collect::<FxHashSet<_>>()
        });
        while !taken.insert(module.symbols.intern(name.as_bytes())) {
            name = format!("{name}.{}", func.as_u32());
        }
        module.functions[func].name = module.symbols.intern(name.as_bytes());
    }
    if !changes.is_empty() {
        upgrade_calls(module, &changes);
    }
}

fn overloaded(name: &[u8]) -> Option<(&'static str, &'static str)> {
    // Most intrinsics are arithmetic, and this spares them the search.
    if matches!(name.first(), Some(b'f' | b'u')) {
        return None;
    }
    let rows = OVERLOADS.split(' ').filter(|row| row.as_bytes().first() == name.first());
    let has_base =
        |(base, _): &(&str, _)| matches!(name.strip_prefix(base.as_bytes()), Some([] | [b'.', ..]));
    rows.filter_map(|row| row.split_once(':')).find(has_base).filter(|row| !row.1.is_empty())
}

/// The name and overloads of an intrinsic that was experimental once.
fn promoted(name: &[u8]) -> Option<(String, &'static str)> {
    let name = str::from_utf8(name.strip_prefix(b"experimental.")?).ok()?;
    let words: Vec<&str> = name.split('.').collect();
    Some(match words[..] {
        ["vector", "reduce", "v2", op, ..] => (format!("vector.reduce.{op}"), "1"),
        ["vector", "reduce", "fadd" | "fmul", ..] => return None,
        ["vector", "reduce", op, ..] => (format!("vector.reduce.{op}"), "0"),
        ["vector", "extract", "last", ..] => return None,
        ["vector", "extract", ..] => ("vector.extract".into(), "r0"),
        ["vector", "insert", ..] => ("vector.insert".into(), "r1"),
        ["vector", "deinterleave2", ..] => ("vector.deinterleave2".into(), "0"),
        ["vector", op @ ("reverse" | "splice" | "interleave2"), ..] => {
            (format!("vector.{op}"), "r")
        }
        ["stepvector", ..] => ("stepvector".into(), "r"),
        _ => return None,
    })
}

fn mangled(module: &Module, func: Func, base: &str, overloads: &str) -> Option<String> {
    let (result, params) = module.signature(func);
    let mut name = format!("llvm.{base}");
    for place in overloads.chars() {
        let ty = place.to_digit(10).map_or(Some(&result), |index| params.get(index as usize))?;
        name.push('.');
        name += &mangled_type(&module.types, *ty)?;
    }
    Some(name)
}

fn mangled_type(types: &Types, ty: Type) -> Option<String> {
    Some(match types[ty] {
        TypeData::Int(bits) => format!("i{bits}"),
        TypeData::Float(llspv_ir::FloatKind::BFloat) => "bf16".into(),
        TypeData::Float(kind) => format!("f{}", kind.bits()),
        TypeData::Pointer(space) => format!("p{}", space.0),
        TypeData::Vector { element, lanes } => format!("v{lanes}{}", mangled_type(types, element)?),
        _ => return None,
    })
}

impl Change {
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

fn moved_attributes(
    module: &mut Module,
    list: AttributeList,
    change: Change,
    align: Option<Align>,
) -> AttributeList {
    let Some(removed) = change.removed() else { return list };
    let attributes = &mut module.attributes;
    let place = |param| AttributeList::FIRST_PARAM + param;
    let mut sets = attributes[list].to_vec();
    sets.resize(sets.len().max(place(removed + 1)), AttributeSet::EMPTY);
    if let (Change::AlignAttribute(_, pointers), Some(_)) = (change, align) {
        for &pointer in pointers {
            let set = &mut sets[place(pointer)];
            *set = attributes.set(AttributeData { align, ..attributes[*set].clone() });
        }
    }
    sets.remove(place(removed));
    attributes.list(&sets)
}

/// `changes` has the old signature of each intrinsic that changed.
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

/// The `alloca` that a pointer is, or else poison, on which a lifetime marker has no effect.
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
