//! Splits the constant arrays that have more elements than one of the target's instructions can
//! list.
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

use llspv_ir::{Constant, ConstantKind, Module, Op, Result, Type, TypeData, Value};
use rustc_hash::FxHashMap;

use crate::Context;

/// Splits the long arrays in the initializers of globals, and in the constants that are stored.
pub fn split_tables(module: &mut Module, cx: &mut Context) -> Result<()> {
    let row_len = cx.legality.sizes.operands;
    let is_long =
        |ty| matches!(module.types[ty], TypeData::Array { len, .. } if len > row_len as u64);
    if module.types.keys().any(is_long) {
        Tables { row_len, ..Tables::default() }.split(module);
    }
    Ok(())
}

/// Remembers the split form of each type and constant that has been seen.
#[derive(Default)]
struct Tables {
    /// The most elements that one instruction can list.
    row_len: usize,
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Constant, Constant>,
}

impl Tables {
    fn split(&mut self, module: &mut Module) {
        for global in module.globals.keys() {
            if let Some(table) =
                module.globals[global].initializer.and_then(|it| self.split_aggregate(module, it))
            {
                let global = &mut module.globals[global];
                (global.initializer, global.value_type) = (Some(table), module.constants[table].ty);
            }
        }
        for func in module.functions.keys() {
            let Some(mut body) = module.functions[func].body.take() else { continue };
            for data in body.insts.values_mut() {
                if let Op::Store { value, .. } = &mut data.op {
                    *value = value
                        .constant()
                        .and_then(|it| self.split_aggregate(module, it))
                        .map_or(*value, Value::from);
                }
            }
            module.functions[func].body = Some(body);
        }
    }

    /// Returns the split form of a constant that lists its members. Any other, such as
    /// `zeroinitializer`, fits in one instruction however long its type is.
    fn split_aggregate(&mut self, module: &mut Module, constant: Constant) -> Option<Constant> {
        matches!(module.constants[constant].kind, ConstantKind::Aggregate(_))
            .then(|| self.constant(module, constant))
    }

    fn ty(&mut self, module: &mut Module, old: Type) -> Type {
        if let Some(&new) = self.types.get(&old) {
            return new;
        }
        let mut data = module.types[old].clone();
        match &mut data {
            TypeData::Struct { fields, .. } => {
                fields.iter_mut().for_each(|field| *field = self.ty(module, *field))
            }
            TypeData::Array { element, .. } => *element = self.ty(module, *element),
            _ => return old,
        }
        let types = &mut module.types;
        let new = match data {
            TypeData::Array { element, len } if len > self.row_len as u64 => {
                // The rest has at least one element, since an array may not be empty.
                let (rows, row) =
                    ((len - 1) / self.row_len as u64, types.array(element, self.row_len as u64));
                let parts = [
                    types.array(row, rows),
                    types.array(element, len - rows * self.row_len as u64),
                ];
                types.tuple(&parts)
            }
            data => types.intern(data),
        };
        *self.types.entry(old).or_insert(new)
    }

    fn constant(&mut self, module: &mut Module, old: Constant) -> Constant {
        let old_type = module.constants[old].ty;
        let ty = self.ty(module, old_type);
        if let Some(new) = self.constants.get(&old).copied().or((ty == old_type).then_some(old)) {
            return new;
        }
        let new = match module.constants[old].kind.clone() {
            ConstantKind::Aggregate(members) => {
                let mut members: Vec<Constant> =
                    members.iter().map(|&member| self.constant(module, member)).collect();
                if members.len() > self.row_len
                    && matches!(module.types[old_type], TypeData::Array { .. })
                {
                    members = in_rows(module, ty, &members, self.row_len).into();
                }
                module.constants.aggregate(ty, members)
            }
            kind => module.constants.intern(ty, kind),
        };
        *self.constants.entry(old).or_insert(new)
    }
}

/// Divides `elements` into the two members of the split type `ty`: the full rows, and the rest.
fn in_rows(module: &mut Module, ty: Type, elements: &[Constant], row_len: usize) -> [Constant; 2] {
    let member = |ty, index| module.types.member(ty, index).expect("the type has been split");
    let (rows_type, rest_type) = (member(ty, 0), member(ty, 1));
    let (row_type, constants) = (member(rows_type, 0), &mut module.constants);
    let (full, rest) = elements.split_at((elements.len() - 1) / row_len * row_len);
    let rows: Vec<Constant> =
        full.chunks(row_len).map(|row| constants.aggregate(row_type, row)).collect();
    [constants.aggregate(rows_type, rows), constants.aggregate(rest_type, rest)]
}
