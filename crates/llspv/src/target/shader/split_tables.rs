//! Folds the arrays that have more elements than one instruction can list into rows.
//!
//! A shader cannot view a variable as another type, so the access chains change with the table.
//! Logical addressing has made each of them start at the variable, and private memory has no layout
//! to keep. With rows of four elements:
//!
//! ```text
//! @t = global [5 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5]
//! %p = getelementptr [5 x i32], ptr @t, i32 0, i32 %i
//!     =>
//! @t = global [2 x [4 x i32]] [[i32 1, i32 2, i32 3, i32 4], [i32 5, i32 0, i32 0, i32 0]]
//! %row = lshr i32 %i, 2
//! %column = and i32 %i, 3
//! %p = getelementptr [2 x [4 x i32]], ptr @t, i32 0, i32 %row, i32 %column
//! ```

use llspv_ir::{
    Builder, Constant, ConstantKind, EntitySet, Global, Module, Op, Result, Rewrite, Type,
    TypeData, Value, Visit,
};
use llspv_passes::Context;
use rustc_hash::FxHashMap;

use super::Shader;
use crate::space;

/// The length of a row, which is a power of two. The last row is filled up with zeros.
const ROW: u64 = 256;

pub(super) fn split_tables(
    module: &mut Module,
    cx: &mut Context,
    shader: &mut Shader,
) -> Result<()> {
    let most = cx.legality.sizes.operands as u64;
    let is_long = |ty| matches!(module.types[ty], TypeData::Array { len, .. } if len > most);
    if !module.types.keys().any(is_long) {
        return Ok(());
    }
    let mut tables = Tables { most, ..Tables::default() };
    for global in module.globals.keys() {
        let data = &module.globals[global];
        let is_listed = |&it: &_| {
            matches!(
                module.constants[it].kind,
                ConstantKind::Aggregate(_) | ConstantKind::Numbers(_)
            )
        };
        let Some(old) = data.initializer.filter(is_listed) else { continue };
        if data.space == space::SHADER_PRIVATE
            && let new = tables.constant(module, old)
            && new != old
        {
            let data = &mut module.globals[global];
            (data.initializer, data.value_type) = (Some(new), module.constants[new].ty);
            tables.folded.insert(global);
        }
    }
    for &func in &shader.functions {
        let mut insts = module.functions[func].body.iter().flat_map(|body| body.insts.values());
        if insts
            .any(|inst| matches!(inst.op, Op::Gep { base, .. } if tables.is_folded(module, base)))
        {
            cx.rewriter.rewrite(module, func, &mut tables)?;
        }
    }
    Ok(())
}

/// Remembers the folded form of each type and constant that has been seen.
#[derive(Default)]
struct Tables {
    /// The most elements that one instruction can list.
    most: u64,
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Constant, Constant>,
    /// The variables that have been given a folded type.
    folded: EntitySet<Global>,
}

impl Tables {
    fn is_folded(&self, module: &Module, pointer: Value) -> bool {
        module.constants.global(pointer).is_some_and(|global| self.folded.contains(global))
    }

    /// Returns how many levels of rows an array needs below its outermost level.
    fn levels(&self, len: u64) -> u32 {
        if len > self.most { 1 + self.levels(len.div_ceil(ROW)) } else { 0 }
    }

    fn folded_type(&mut self, module: &mut Module, old: Type) -> Type {
        if let Some(&new) = self.types.get(&old) {
            return new;
        }
        let mut data = module.types[old].clone();
        match &mut data {
            TypeData::Struct { fields, .. } => {
                fields.iter_mut().for_each(|field| *field = self.folded_type(module, *field));
            }
            TypeData::Array { element, len } => {
                *element = self.folded_type(module, *element);
                for _ in 0..self.levels(*len) {
                    (*element, *len) = (module.types.array(*element, ROW), len.div_ceil(ROW));
                }
            }
            _ => return old,
        }
        *self.types.entry(old).or_insert(module.types.intern(data))
    }

    fn constant(&mut self, module: &mut Module, old: Constant) -> Constant {
        let old_type = module.constants[old].ty;
        let ty = self.folded_type(module, old_type);
        if let Some(new) = self.constants.get(&old).copied().or((ty == old_type).then_some(old)) {
            return new;
        }
        let new = match module.constants[old].kind.clone() {
            ConstantKind::Aggregate(_) | ConstantKind::Numbers(_) => {
                let members = module.constants.members(&module.types, old);
                let mut members: Vec<_> =
                    members.iter().map(|&it| self.constant(module, it)).collect();
                let Module { types, constants, .. } = module;
                for _ in 0..self.levels(members.len() as u64) {
                    let element = constants[members[0]].ty;
                    let (row, zero) = (types.array(element, ROW), constants.zero(types, element));
                    members.resize(members.len().next_multiple_of(ROW as usize), zero);
                    let rows = members.chunks(ROW as usize);
                    members =
                        rows.map(|members| constants.aggregate(types, row, members)).collect();
                }
                constants.aggregate(types, ty, members)
            }
            kind => module.constants.intern(ty, kind),
        };
        *self.constants.entry(old).or_insert(new)
    }
}

impl Rewrite for Tables {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Gep { flags, source, base, indices } = visit.op else { return Ok(None) };
        if !self.is_folded(b.module, base) {
            return Ok(None);
        }
        let old = b.body[indices].to_vec();
        let (mut reached, mut new) = (source, vec![old[0]]);
        for &index in &old[1..] {
            let levels = b.module.types.member_count(reached).map_or(0, |len| self.levels(len));
            for level in (0..=levels).rev() {
                let part = b.lshr(index, u64::from(level * ROW.ilog2()));
                new.push(if level == levels { part } else { b.and(part, ROW - 1) });
            }
            let member = b.module.types.member(reached, b.constant_bits(index).unwrap_or(0));
            reached = member.expect("the chain fits its variable");
        }
        let source = self.folded_type(b.module, source);
        Ok(Some(b.gep(flags, source, base, &new)))
    }
}
