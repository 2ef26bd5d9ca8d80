//! Splits the switches, phis and constant arrays that are too long for one instruction.

use llspv_ir::{
    Block, Body, Builder, Constant, ConstantKind, Edge, FastMath, Module, Op, Pass, Result,
    Rewriter, Step, Symbol, Type, TypeData, Value,
};
use llspv_spirv::Limit;
use rustc_hash::FxHashMap;

const SWITCH_CASES: usize = Limit::SWITCH_CASES.maximum as usize;
/// The most words in an instruction, less its opcode, its type and its result.
const OPERANDS: usize = Limit::INSTRUCTION_WORDS.maximum as usize - 3;
const PHI_SOURCES: usize = OPERANDS / 2;

pub(in crate::legalize) fn split_oversized(
    module: &mut Module,
    rewriter: &mut Rewriter,
) -> Result<()> {
    split_switches(module, rewriter)?;
    let is_long =
        |ty| matches!(module.types[ty], TypeData::Array { len, .. } if len > OPERANDS as u64);
    if module.types.handles().any(is_long) {
        Tables::default().split(module);
    }
    Ok(())
}

/// Also the phis that they lead to.
pub(in crate::legalize) fn split_switches(
    module: &mut Module,
    rewriter: &mut Rewriter,
) -> Result<()> {
    for func in module.functions.keys() {
        let Some(body) =
            module.functions[func].body.as_ref().filter(|body| body.edges.len() > SWITCH_CASES)
        else {
            continue;
        };
        if body.blocks().any(|block| body.successors(block).count() > SWITCH_CASES + 1) {
            rewriter.rewrite(module, func, &mut Switches)?;
        }
        if let Some(body) = &mut module.functions[func].body {
            body.blocks().for_each(|block| funnel_predecessors(body, block));
        }
    }
    Ok(())
}

/// Each part of a switch has the next as its default.
struct Switches;

impl Pass for Switches {
    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        let Op::Switch { value, default, cases } = step.op else { return Ok(None) };
        let cases = b.body[cases].to_vec();
        let mut rest = &cases[..];
        while rest.len() > SWITCH_CASES {
            let next = b.label();
            b.switch(value, next, &rest[..SWITCH_CASES]);
            b.begin(next);
            rest = &rest[SWITCH_CASES..];
        }
        Ok(Some(b.switch(value, default, rest)))
    }
}

/// Leads the edges into a block through a few new blocks, if its phis have too many sources.
fn funnel_predecessors(body: &mut Body, block: Block) {
    if body.phis(block).next().is_none_or(|phi| phi.1.len() <= PHI_SOURCES) {
        return;
    }
    let sorted = |edges: &[Edge]| {
        let mut edges = edges.to_vec();
        edges.sort_by_key(|edge| edge.block);
        edges
    };
    let phis: Vec<_> = body.phis(block).map(|(phi, edges)| (phi, sorted(edges))).collect();
    let mut sources: Vec<Block> = phis[0].1.iter().map(|edge| edge.block).collect();
    sources.dedup();
    body.origins = body.insts.keys().map(|inst| body.origin(inst)).collect();
    let origin = body.origin(phis[0].0).helper();
    let mut merged = vec![Vec::new(); phis.len()];
    for group in sources.chunks(PHI_SOURCES) {
        let funnel = body.begin(Symbol::EMPTY);
        for ((phi, edges), merged) in phis.iter().zip(&mut merged) {
            let start = edges.partition_point(|edge| edge.block < group[0]);
            let end = edges.partition_point(|edge| edge.block <= group[group.len() - 1]);
            let incoming = body.edge_list(edges[start..end].iter().copied());
            let value =
                body.push(Op::Phi { math: FastMath::empty(), incoming }, body[*phi].ty).into();
            merged.push(Edge { value, block: funnel });
        }
        body.push(Op::Jump { target: block }, Type::VOID);
        for &source in group {
            body.map_blocks(body.terminator(source), |to| if to == block { funnel } else { to });
        }
    }
    body.origins.resize(body.insts.len(), origin);
    for ((phi, _), merged) in phis.into_iter().zip(merged) {
        body.insts[phi].op = Op::Phi { math: FastMath::empty(), incoming: body.edge_list(merged) };
    }
}

/// A long array becomes an array of rows and one of the rest, which have the same bytes.
#[derive(Default)]
struct Tables {
    types: FxHashMap<Type, Type>,
    constants: FxHashMap<Constant, Constant>,
}

impl Tables {
    fn split(&mut self, module: &mut Module) {
        for global in module.globals.keys() {
            if let Some(table) =
                module.globals[global].initializer.and_then(|it| self.listed(module, it))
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
                        .and_then(|it| self.listed(module, it))
                        .map_or(*value, Value::from);
                }
            }
            module.functions[func].body = Some(body);
        }
    }

    /// The split form of a constant that lists its members.
    fn listed(&mut self, module: &mut Module, constant: Constant) -> Option<Constant> {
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
            TypeData::Array { element, len } if len > OPERANDS as u64 => {
                // The rest is never empty, as no array may be.
                let (rows, row) =
                    ((len - 1) / OPERANDS as u64, types.array(element, OPERANDS as u64));
                let parts =
                    [types.array(row, rows), types.array(element, len - rows * OPERANDS as u64)];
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
                if members.len() > OPERANDS
                    && matches!(module.types[old_type], TypeData::Array { .. })
                {
                    members = in_rows(module, ty, &members).into();
                }
                module.constants.aggregate(ty, members)
            }
            kind => module.constants.intern(ty, kind),
        };
        *self.constants.entry(old).or_insert(new)
    }
}

fn in_rows(module: &mut Module, ty: Type, elements: &[Constant]) -> [Constant; 2] {
    let member = |ty, index| module.types.member(ty, index).expect("the type has been split");
    let (rows_type, rest_type) = (member(ty, 0), member(ty, 1));
    let (row_type, constants) = (member(rows_type, 0), &mut module.constants);
    let (full, rest) = elements.split_at((elements.len() - 1) / OPERANDS * OPERANDS);
    let rows: Vec<Constant> =
        full.chunks(OPERANDS).map(|row| constants.aggregate(row_type, row)).collect();
    [constants.aggregate(rows_type, rows), constants.aggregate(rest_type, rest)]
}
