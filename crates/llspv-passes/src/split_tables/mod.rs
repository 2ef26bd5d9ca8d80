//! Splits the tables that have more elements than one of the target's instructions can list, or
//! more fields than its structs can have.
//!
//! A long array becomes a struct of two members, an array of full rows and an array of the rest.
//! Those have the same bytes in memory, so the code that reads the table does not change. If the
//! limit were two elements:
//!
//! ```text
//! @primes = constant [5 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11]
//!
//! =>
//!
//! @primes = constant { [2 x [2 x i32]], [1 x i32] } {
//!   [2 x [2 x i32]] [[2 x i32] [i32 2, i32 3], [2 x i32] [i32 5, i32 7]],
//!   [1 x i32] [i32 11] }
//! ```
//!
//! Clang writes an array as a struct if its elements end in zeros of different lengths. A long
//! struct becomes a packed struct of packed structs, again with the same bytes:
//!
//! ```text
//! { i8, i32, i32 }    =>    <{ <{ i8, [3 x i8] }>, <{ i32, i32 }> }>
//! ```
//!
//! [`forms`] makes those types and constants, and [`addresses`] removes the long structs from each
//! `getelementptr`.

mod addresses;
mod forms;

use llspv_ir::{ConstantData, ConstantKind, EntitySet, Module, Op, Result, Type, TypeData, Value};

use self::forms::Forms;
use crate::{Context, Sizes};

/// Splits the long arrays in the initializers of globals and in the constants that are stored, and
/// the long structs in those and in the types of variables.
pub fn split_tables(module: &mut Module, cx: &mut Context) -> Result<()> {
    let (sizes, types) = (cx.legality.sizes, &module.types);
    let is_long_array =
        |ty| matches!(types[ty], TypeData::Array { len, .. } if len > sizes.operands as u64);
    if !types.keys().any(|ty| is_long_array(ty) || is_long_struct(&types[ty], sizes)) {
        return Ok(());
    }
    let mut with_long_struct = EntitySet::<Type>::new();
    for ty in types.keys().filter(|&ty| types.is_aggregate(ty)) {
        if is_long_struct(&types[ty], sizes)
            || types.parts(ty).any(|it| with_long_struct.contains(it))
        {
            with_long_struct.insert(ty);
        }
    }
    if !with_long_struct.is_empty() {
        addresses::count_in_bytes(module, cx, &with_long_struct)?;
    }
    split_memory(module, &mut Forms::new(sizes), &with_long_struct);
    Ok(())
}

fn is_long_struct(ty: &TypeData, sizes: Sizes) -> bool {
    matches!(ty, TypeData::Struct { fields, .. } if fields.len() > sizes.fields)
}

/// Gives variables, and the constants that are stored, their split forms.
fn split_memory(module: &mut Module, forms: &mut Forms, with_long_struct: &EntitySet<Type>) {
    // A constant that lists no members, such as `zeroinitializer`, fits in one instruction however
    // long its arrays are.
    let may_be_long = |module: &Module, constant| {
        let data: &ConstantData = &module.constants[constant];
        matches!(data.kind, ConstantKind::Aggregate(_) | ConstantKind::Numbers(_))
            || with_long_struct.contains(data.ty)
    };
    for global in module.globals.keys() {
        let (old, initializer) =
            (module.globals[global].value_type, module.globals[global].initializer);
        if with_long_struct.contains(old) || initializer.is_some_and(|it| may_be_long(module, it)) {
            let new = (forms.ty(module, old), initializer.map(|it| forms.constant(module, it)));
            let data = &mut module.globals[global];
            if module.types.align(new.0) < module.types.align(old) {
                data.align.get_or_insert(module.types.align(old));
            }
            (data.value_type, data.initializer) = new;
        }
    }
    for func in module.functions.keys() {
        let Some(mut body) = module.functions[func].body.take() else { continue };
        for data in body.insts.values_mut() {
            match &mut data.op {
                Op::Store { value, .. } => {
                    let stored = value.constant().filter(|&it| may_be_long(module, it));
                    *value = stored.map_or(*value, |it| Value::from(forms.constant(module, it)));
                }
                Op::Alloca { allocated, .. } if with_long_struct.contains(*allocated) => {
                    *allocated = forms.ty(module, *allocated);
                }
                _ => {}
            }
        }
        module.functions[func].body = Some(body);
    }
}
