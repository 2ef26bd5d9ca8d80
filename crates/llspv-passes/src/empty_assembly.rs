//! Removes inline assembly that has no instructions.
//!
//! C and Rust use it to hide a value from the optimiser, or to keep accesses to memory in order. An
//! output is the input that it is tied to, and a clobber of memory becomes a fence that only the
//! compiler sees:
//!
//! ```text
//! %y = call i32 asm "", "=r,0,~{memory}"(i32 %x)   =>   fence syncscope("singlethread") seq_cst
//!                                                       ; uses of %y become %x
//! ```

use llspv_ir::{
    Align, Body, Builder, CastOp, ConstantKind, Fault, InlineAsm, Module, Op, Ordering, Result,
    Rewrite, SyncScope, Type, Value, Visit,
};

use crate::{Context, nothing};

/// Replaces each call of empty assembly.
pub fn remove_empty_assembly(module: &mut Module, cx: &mut Context) -> Result<()> {
    for func in module.functions.keys() {
        let has_any = |body: &Body| {
            body.unless_plain(|| {
                body.insts.values().any(|it| empty_assembly(module, it.op).is_some())
            })
        };
        if module.functions[func].body.as_ref().is_some_and(has_any) {
            cx.rewriter.rewrite(module, func, &mut Remove)?;
        }
    }
    Ok(())
}

/// Returns the assembly that an operation calls, if its text is blank.
#[inline]
fn empty_assembly(module: &Module, op: Op) -> Option<&InlineAsm> {
    let Op::Call { callee, .. } = op else { return None };
    match &module.constants[callee.constant()?].kind {
        ConstantKind::InlineAsm(it) if module.symbols[it.text].trim_ascii().is_empty() => Some(it),
        _ => None,
    }
}

struct Remove;

impl Rewrite for Remove {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let (Some(assembly), Op::Call { args, .. }) =
            (empty_assembly(b.module, visit.op), visit.op)
        else {
            return Ok(None);
        };
        let constraints =
            String::from_utf8_lossy(&b.module.symbols[assembly.constraints]).into_owned();
        let mut tied = Vec::new();
        for Output { pointer, input } in outputs(&constraints, &b.body[args]) {
            match (pointer, input) {
                (None, _) => tied.push(input),
                (Some(pointer), Some(input))
                    if b.module.types.address_space(b.type_of(pointer)).is_some() =>
                {
                    // The source may have named a member of a packed struct.
                    b.store(input, pointer, Align::ONE);
                }
                (Some(_), _) => {}
            }
        }
        if constraints.split(',').any(|it| it == "~{memory}") {
            b.push(
                Op::Fence { ordering: Ordering::SeqCst, scope: SyncScope::SingleThread },
                Type::VOID,
            );
        }
        let types = match tied.len() {
            _ if visit.ty == Type::VOID => return Ok(Some(nothing(b))),
            1 => vec![visit.ty],
            _ => b.module.types.parts(visit.ty).collect(),
        };
        if tied.len() != types.len() || (types.len() > 1 && !b.module.types.is_aggregate(visit.ty))
        {
            return Err(Fault::invalid("the assembly's constraints do not match its result"));
        }
        let outputs = tied.into_iter().zip(types).map(|(input, ty)| output(b, input, ty));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        Ok(Some(if let [only] = outputs[..] { only } else { b.compose(visit.ty, &outputs) }))
    }
}

struct Output {
    /// The argument that it is stored through, unless it is a result of the call.
    pointer: Option<Value>,
    /// The argument that is tied to it.
    input: Option<Value>,
}

/// Returns the outputs of a call.
///
/// A constraint such as `=r` is a result, and `=*m` is an output that goes through an argument. An
/// input that is a number is tied to the output at that position. `~{…}` is a clobber.
fn outputs(constraints: &str, args: &[Value]) -> Vec<Output> {
    let (mut outputs, mut args) = (Vec::new(), args.iter().copied());
    for constraint in constraints.split(',').filter(|it| !it.is_empty() && !it.starts_with('~')) {
        if constraint.starts_with('=') {
            let pointer = constraint.contains('*').then(|| args.next()).flatten();
            outputs.push(Output { pointer, input: None });
        } else if let (arg, Ok(position)) = (args.next(), constraint.parse::<usize>())
            && let Some(output) = outputs.get_mut(position)
        {
            output.input = arg;
        }
    }
    outputs
}

/// Returns the value of an output. One that is not tied is whatever its register held.
fn output(b: &mut Builder, input: Option<Value>, ty: Type) -> Result<Value> {
    let Some(input) = input else { return Ok(b.zero(ty)) };
    let (types, from) = (&b.module.types, b.type_of(input));
    let is_pointer = |ty| types.address_space(ty).is_some();
    Ok(match (types.int_bits(from), types.int_bits(ty)) {
        _ if from == ty => input,
        (Some(_), Some(_)) => b.zext(input, ty),
        (Some(_), None) if is_pointer(ty) => b.cast(CastOp::IntToPtr, input, ty),
        (None, Some(_)) if is_pointer(from) => b.cast(CastOp::PtrToInt, input, ty),
        _ => {
            return Err(Fault::unsupported(
                "this assembly ties an output to an input of another type",
            ));
        }
    })
}
