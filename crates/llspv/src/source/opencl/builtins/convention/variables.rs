//! Turns loads from globals such as `@__spirv_BuiltInWorkgroupId` into calls of builtins.
//!
//! Front ends declare builtin variables in ordinary address spaces, to which a pointer into
//! SPIR-V's `Input` cannot be cast. So each load becomes a call that returns the whole variable:
//!
//! ```text
//! %p = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 8
//! %y = load i64, ptr addrspace(1) %p
//!   =>
//! %all = call <3 x i64> @_Z26__spirv_BuiltInWorkgroupIdv.load()
//! %y = extractelement <3 x i64> %all, i32 1
//! ```
//!
//! A load that is not of one known lane reads from a private copy. Any other use of the variable's
//! address is left to [`addresses`].

use llspv_ir::{
    Body, Builder, CastOp, ConstantKind, Fault, Global, GlobalVariable, Module, Op, Result,
    Rewrite, Rewriter, SecondaryMap, Site, Type, TypeData, Value, ValueKind, Visit, limits,
};
use llspv_passes::Context;
use smallvec::SmallVec;

use super::{addresses, names, warn_of_import};
use crate::source::opencl::builtins::table;

/// Returns each declared global that is named like a builtin variable, with its name and whether
/// the table knows that.
fn variables(module: &Module) -> impl Iterator<Item = (Global, &str, bool)> {
    let declared = module.globals.iter().filter(|(_, data)| data.initializer.is_none());
    declared.filter_map(|(global, data)| {
        let name = str::from_utf8(&module.symbols[data.name]).ok();
        let name = name.filter(|name| name.starts_with(names::VARIABLE_PREFIX))?;
        Some((global, name, table::has_row(&names::split(name).0)))
    })
}

pub fn warn_of_unknown_variables(module: &Module, warnings: &mut Vec<Fault>) {
    for (global, name, _) in variables(module).filter(|&(.., is_known)| !is_known) {
        warn_of_import(name, Site::Global(global), warnings);
    }
}

/// Replaces the loads from every `@__spirv_BuiltIn…`.
pub fn load_builtin_variables(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut pass = Loads::default();
    variables(module).for_each(|(global, _, is_known)| pass.is_builtin[global] = is_known);
    if pass.is_builtin.is_empty() {
        return Ok(());
    }
    let mentions = addresses::mentions(module, &pass.is_builtin);
    let mentions_builtin = |module: &Module, func| {
        let body: Option<&Body> = module.functions[func].body.as_ref();
        let mut found = false;
        for (body, inst) in body.iter().flat_map(|body| body.insts.keys().map(move |it| (body, it)))
        {
            body.for_each_operand(inst, |value| {
                found |= value.constant().is_some_and(|it| mentions.contains(it));
            });
            if found {
                break;
            }
        }
        found
    };
    let (mut rewriter, mut escapes) = (Rewriter::default(), false);
    for func in module.functions.keys() {
        if mentions_builtin(module, func) {
            rewriter.rewrite(module, func, &mut pass)?;
            escapes = escapes || mentions_builtin(module, func);
        }
    }
    let holds_address = |it: &GlobalVariable| {
        it.initializer.is_some_and(|constant| mentions.contains(constant))
            && !module.symbols[it.name].starts_with(b"llvm.")
    };
    if escapes || module.globals.values().any(holds_address) {
        addresses::replace(module, &mut rewriter, &pass.is_builtin, &mut cx.warnings)?;
    }
    Ok(())
}

/// Calls the builtin that returns the whole of a variable.
pub(super) fn read(b: &mut Builder, global: Global) -> Value {
    let (data, symbols) = (&b.module.globals[global], &b.module.symbols);
    let (ty, name) = (data.value_type, symbols.display(data.name).to_string());
    // The suffix keeps it apart from the variable, and from functions that the input has.
    let getter = b.declare(&format!("_Z{}{name}v.load", name.len()), ty, &[]);
    b.call(getter, &[])
}

#[derive(Default)]
struct Loads {
    is_builtin: SecondaryMap<Global, bool>,
}

/// The source type and the indices of a `getelementptr`.
type Offset = (Type, SmallVec<[Value; 2]>);

impl Loads {
    /// Returns the builtin variable that a pointer points into, and the `getelementptr`s that lead
    /// from it to the pointer, with the last one first.
    fn trace(&self, b: &Builder, mut pointer: Value) -> Option<(Global, SmallVec<[Offset; 2]>)> {
        let mut offsets = SmallVec::new();
        for _ in 0..limits::CONSTANT_DEPTH {
            let (op, pool) = match pointer.kind() {
                ValueKind::Inst(inst) => (b.body[inst].op, &b.body.values[..]),
                ValueKind::Constant(constant) => match &b.module.constants[constant].kind {
                    &ConstantKind::Global(global) if self.is_builtin[global] => {
                        return Some((global, offsets));
                    }
                    ConstantKind::Expr(expr) => (expr.op, &expr.pool[..]),
                    _ => return None,
                },
            };
            pointer = match op {
                Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value, .. } => value,
                Op::Gep { source, base, indices, .. } => {
                    offsets.push((source, pool[indices.range()].into()));
                    base
                }
                _ => return None,
            };
        }
        None
    }
}

impl Rewrite for Loads {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Load { pointer, access } = visit.op else { return Ok(None) };
        let Some((global, offsets)) = self.trace(b, pointer) else { return Ok(None) };
        let (ty, whole) = (b.module.globals[global].value_type, read(b, global));
        if offsets.is_empty() && visit.ty == ty {
            return Ok(Some(whole));
        }
        if let Some(lane) = constant_lane(b, ty, visit.ty, &offsets) {
            return Ok(Some(b.extract(whole, lane)));
        }
        let (mut place, align) = (b.alloca(ty), b.module.types.align(ty));
        b.store(whole, place, align);
        for (source, indices) in offsets.iter().rev() {
            place = b.gep(llspv_ir::Flags::empty(), *source, place, indices);
        }
        Ok(Some(b.load(visit.ty, place, access.align.min(align))))
    }
}

/// Returns the lane of `vector` that a load of `loaded` reads at these offsets, if it reads exactly
/// one and the offsets are constant.
fn constant_lane(b: &Builder, vector: Type, loaded: Type, offsets: &[Offset]) -> Option<u32> {
    let (types, constants) = (&b.module.types, &b.module.constants);
    let mut bytes = 0_u64;
    for (source, indices) in offsets {
        let mut ty = *source;
        for (depth, &index) in indices.iter().enumerate() {
            if depth > 0 {
                let is_struct = matches!(types[ty], TypeData::Struct { .. });
                ty = types.member(ty, 0).filter(|_| !is_struct)?;
            }
            let index = constants.signed_bits(types, index)? as u64;
            bytes = bytes.wrapping_add(index.wrapping_mul(types.size(ty)));
        }
    }
    let lanes = types.lanes(vector).filter(|_| types.scalar(vector) == loaded)?;
    (0..lanes).find(|&lane| u64::from(lane) * types.size(loaded) == bytes)
}
