//! The pass `fix-printf-formats`, which gives each `printf` a literal format in constant memory.
//!
//! SPIR-V's `printf` reads strings only from the constant address space, unless
//! `SPV_EXT_relaxed_printf_string_address_space` is allowed, and Mesa must know the format when it
//! compiles. Address-space inference has moved most strings there. This pass deals with the rest:
//!
//! - A literal elsewhere is copied to constant memory, as is each literal among the arguments.
//! - A choice among a few literals, which the optimiser makes of two calls, becomes a call for
//!   each.
//! - Any other format outside constant memory is looked up among the module's strings at run time.
//!
//! ```text
//! %format = select i1 %c, ptr @even, ptr @odd       if %format == @even: printf(@even.copy, %n)
//! call @printf(ptr %format, i32 %n)             =>  else:                printf(@odd.copy, %n)
//! ```

use llspv_ir::{
    Body, Builder, CastOp, ConstantKind, EntitySet, Fault, Flags, Func, Global, GlobalVariable,
    Linkage, Module, Op, Predicate, Result, Rewrite, Site, Symbol, Type, TypeData, Value, Visit,
    limits,
};
use llspv_passes::Context;
use rustc_hash::FxHashMap;

use super::builtins::is_printf;
use super::overloads::overload_with_type;
use crate::space;

/// The most values that the search for a format's literals follows.
const MOST_CHOICES: usize = 64;

/// Runs the pass.
pub(crate) fn fix_formats(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut printfs = EntitySet::new();
    for func in module.functions.keys().filter(|_| !cx.legality.printf_from_any_space) {
        let (result, params) = module.signature(func);
        let takes_format =
            params.first().is_some_and(|&ty| module.types.address_space(ty).is_some());
        if result == Type::I32 && takes_format && is_printf(module, func) {
            printfs.insert(func);
        }
    }
    if printfs.is_empty() {
        return Ok(());
    }
    let needs_fixing = |body: &Body| {
        let mut formats =
            body.insts.values().filter_map(|it| format_of(module, &printfs, body, it.op));
        formats.any(|it| {
            it.inst().is_some()
                || !is_in_constant_memory(module, body.type_of(&module.constants, it))
        })
    };
    let callers = Vec::from_iter(module.bodies().filter(|it| needs_fixing(it.1)).map(|it| it.0));
    let strings = Vec::from_iter(
        module
            .globals
            .keys()
            .filter(|&it| is_string(module, it) && module.globals[it].space == space::GLOBAL),
    );
    let mut fix = Fix {
        printfs,
        strings,
        variants: FxHashMap::default(),
        copies: FxHashMap::default(),
        looked_up: Vec::new(),
    };
    for func in callers {
        cx.rewriter.rewrite(module, func, &mut fix)?;
        cx.warnings.extend(fix.looked_up.drain(..).map(|inst| {
            let message = "this `printf` prints nothing unless its format is one of the \
                           module's constant strings";
            Fault::unsupported(message).at(Site::Inst(func, inst))
        }));
    }
    Ok(())
}

/// Returns the format, if an operation calls one of `printfs` with its own type.
fn format_of(module: &Module, printfs: &EntitySet<Func>, body: &Body, op: Op) -> Option<Value> {
    let Op::Call { callee, args, site, .. } = op else { return None };
    let func = module.constants.function(callee).filter(|&it| printfs.contains(it))?;
    (module.attributes[site].signature == module.functions[func].signature).then(|| body[args][0])
}

fn is_in_constant_memory(module: &Module, pointer: Type) -> bool {
    module.types.address_space(pointer) == Some(space::CONSTANT)
}

pub(crate) fn is_string(module: &Module, global: Global) -> bool {
    let data = &module.globals[global];
    matches!(module.types[data.value_type], TypeData::Array { element: Type::I8, .. })
        && data.is_constant
        && data.initializer.is_some()
}

/// Returns the strings whose start `pointer` may be, looking through casts, zero offsets, `select`
/// and phis. Returns `None` if it may be anything else.
pub(crate) fn literals(module: &Module, body: &Body, pointer: Value) -> Option<Vec<Global>> {
    let (mut values, mut found) = (vec![pointer], Vec::new());
    for at in 0..=MOST_CHOICES {
        let Some(&value) = values.get(at) else { return Some(found).filter(|it| !it.is_empty()) };
        let (op, pool) = match value.constant().map(|it| &module.constants[it].kind) {
            Some(&ConstantKind::Global(global)) if is_string(module, global) => {
                found.push(global);
                continue;
            }
            Some(ConstantKind::Expr(expr)) => (expr.op, &expr.pool[..]),
            _ => (body[value.inst()?].op, &body.values[..]),
        };
        let mut follow = |value| values.extend((!values.contains(&value)).then_some(value));
        match op {
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => follow(value),
            Op::Gep { base, indices, .. }
                if pool[indices.range()].iter().all(|&at| module.constants.is_zero_value(at)) =>
            {
                follow(base)
            }
            Op::Select { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(follow)
            }
            Op::Phi { incoming, .. } if incoming.len() <= MOST_CHOICES => {
                body[incoming].iter().for_each(|edge| follow(edge.value));
            }
            _ => return None,
        }
    }
    None
}

struct Fix {
    printfs: EntitySet<Func>,
    /// The strings in global memory, among which an unknown format is looked up.
    strings: Vec<Global>,
    /// The overload for a format in constant memory of each `printf` that has needed one.
    variants: FxHashMap<Func, Option<Func>>,
    /// The copy of each string that has been copied.
    copies: FxHashMap<Global, Global>,
    /// The calls in the current function whose format is looked up.
    looked_up: Vec<llspv_ir::Inst>,
}

impl Rewrite for Fix {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (Op::Call { callee, args, .. }, old @ Op::Call { args: old_args, .. }) =
            (visit.op, visit.old[visit.inst].op)
        else {
            return Ok(None);
        };
        let Some(old_format) = format_of(b.module, &self.printfs, visit.old, old) else {
            return Ok(None);
        };
        let mut args = b.body[args].to_vec();
        let (format, choices) = (args[0], literals(b.module, visit.old, old_format));
        let may_be_global = matches!(
            b.module.types.address_space(b.type_of(format)),
            Some(space::GLOBAL | space::GENERIC)
        );
        if choices.is_none() && (!may_be_global || self.strings.is_empty()) {
            return Ok(None);
        }
        for (arg, &old) in args.iter_mut().zip(&visit.old[old_args]).skip(1) {
            if let Some(&[string]) = literals(b.module, visit.old, old).as_deref() {
                *arg = self.in_constant_memory(b.module, string);
            }
        }
        let Some(printf) = self.variant(b.module, callee) else { return Ok(None) };
        let mut print = |b: &mut Builder, format| {
            args[0] = format;
            b.call(printf, &args)
        };
        let Some(choices) = choices else {
            self.looked_up.push(visit.old.origin(visit.inst).inst());
            let format = self.look_up(b, format)?;
            let null = b.zero(b.type_of(format));
            let (is_found, failure) =
                (b.compare(Predicate::Ne, format, null), b.signed(Type::I32, -1));
            return Ok(Some(b.value_when(is_found, failure, |b| print(b, format))));
        };
        b.reserve((choices.len() * visit.old[old_args].len()) as u64)?;
        if let [only] = choices[..] {
            let format = self.in_constant_memory(b.module, only);
            return Ok(Some(print(b, format)));
        }
        let mut result = b.signed(Type::I32, -1);
        for string in choices {
            let (address, copy) =
                (b.module.global_address(string).into(), self.in_constant_memory(b.module, string));
            let address = b.cast(CastOp::AddrSpaceCast, address, b.type_of(format));
            let is_chosen = b.compare(Predicate::Eq, format, address);
            result = b.value_when(is_chosen, result, |b| print(b, copy));
        }
        Ok(Some(result))
    }
}

impl Fix {
    /// Returns the overload of `callee` that takes its format in constant memory.
    fn variant(&mut self, module: &mut Module, callee: Value) -> Option<Func> {
        let func = module.constants.function(callee)?;
        if is_in_constant_memory(module, module.signature(func).1[0]) {
            return Some(func);
        }
        *self.variants.entry(func).or_insert_with(|| {
            let params = [module.types.pointer(space::CONSTANT)].into();
            let signature = TypeData::Function { result: Type::I32, params, variadic: true };
            let signature = module.types.intern(signature);
            overload_with_type(module, func, signature)
        })
    }

    /// Returns the address of a string if it is in constant memory, and else that of a copy.
    fn in_constant_memory(&mut self, module: &mut Module, string: Global) -> Value {
        let GlobalVariable { value_type, initializer, space, .. } = module.globals[string];
        let copy = || {
            module.globals.push(GlobalVariable {
                linkage: Linkage::Private,
                is_constant: true,
                initializer,
                ..GlobalVariable::new(Symbol::EMPTY, value_type, space::CONSTANT)
            })
        };
        let string = if space == space::CONSTANT {
            string
        } else {
            *self.copies.entry(string).or_insert_with(copy)
        };
        module.global_address(string).into()
    }

    /// Returns the place in a string's copy that `format` has in that string, or null if it is in
    /// none.
    fn look_up(&mut self, b: &mut Builder, format: Value) -> Result<Value> {
        b.reserve(self.strings.len() as u64)?;
        let (ty, result) = (b.type_of(format), b.module.types.pointer(space::CONSTANT));
        let name =
            format!("constant_string.p{}", b.module.types.address_space(ty).unwrap_or_default().0);
        Ok(b.call_generated(&name, result, [format], |b, [format]| {
            let (size_type, mut found) = (b.size_type(format), b.zero(result));
            let address = b.cast(CastOp::PtrToInt, format, size_type);
            for string in self.strings.clone() {
                let (start, copy) = (
                    b.module.global_address(string).into(),
                    self.in_constant_memory(b.module, string),
                );
                let start = b.cast(CastOp::AddrSpaceCast, start, ty);
                let start = b.cast(CastOp::PtrToInt, start, size_type);
                let size =
                    b.number(size_type, b.module.types.size(b.module.globals[string].value_type));
                let offset = b.sub(address, start);
                let (is_inside, place) = (
                    b.compare(Predicate::Ult, offset, size),
                    b.gep(Flags::empty(), Type::I8, copy, &[offset]),
                );
                found = b.select(is_inside, place, found);
            }
            found
        }))
    }
}

/// Returns the constant string that a pointer points into and the offset there, if both are known.
pub(crate) fn constant_string(b: &Builder, mut pointer: Value) -> Option<(Global, usize)> {
    let mut offset = 0_i64;
    for _ in 0..limits::CONSTANT_DEPTH {
        let (op, pool) = match pointer.constant().map(|it| &b.module.constants[it].kind) {
            Some(&ConstantKind::Global(global)) if is_string(b.module, global) => {
                let size = b.module.types.size(b.module.globals[global].value_type);
                return u64::try_from(offset)
                    .is_ok_and(|it| it < size)
                    .then_some((global, offset as usize));
            }
            Some(ConstantKind::Expr(expr)) => (expr.op, &expr.pool[..]),
            _ => (b.definition(pointer)?, &b.body.values[..]),
        };
        pointer = match op {
            Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => value,
            Op::Gep { source, base, indices, .. } => {
                let step = b.module.constant_offset(source, &pool[indices.range()])?;
                offset = offset.checked_add(step)?;
                base
            }
            _ => return None,
        };
    }
    None
}

/// Returns the text of a constant string from `start` on, without its final zero.
pub(crate) fn text_of(module: &Module, string: Global, start: usize) -> Vec<u8> {
    let initializer = module.globals[string].initializer;
    let bytes = initializer.and_then(|it| module.constants.leading_numbers(it));
    bytes
        .into_iter()
        .flatten()
        .skip(start)
        .map(|byte| byte as u8)
        .take_while(|&byte| byte != 0)
        .collect()
}

/// Runs `then` if `pointer` is the address of `string`, and returns its value in that case, or else
/// `otherwise`. `then` gets that address as a constant.
pub(crate) fn if_literal(
    b: &mut Builder,
    (pointer, string): (Value, Global),
    otherwise: Value,
    then: impl FnOnce(&mut Builder, Value) -> Result<Value>,
) -> Result<Value> {
    let address = b.module.global_address(string).into();
    let address = b.cast(CastOp::AddrSpaceCast, address, b.type_of(pointer));
    let (is_chosen, mut outcome) = (b.compare(Predicate::Eq, pointer, address), Ok(()));
    let value = b.value_when(is_chosen, otherwise, |b| {
        then(b, address).map_err(|fault| outcome = Err(fault)).unwrap_or(otherwise)
    });
    outcome.and(Ok(value))
}
