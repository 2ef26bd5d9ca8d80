//! A function with more parameters than SPIR-V allows takes the last ones in a struct. That
//! depends only on its type, so both sides of a link agree. A kernel's belong to the host.

use llspv_ir::{
    AttributeList, Block, Body, Builder, EntityRef, EntitySet, Func, Inst, Module, Op, Pass,
    Result, Rewriter, Step, Type, TypeData, Value,
};
use llspv_spirv::Limit;

use crate::legalize::inner::copy_byval_arguments;

/// How many stay as they are.
const KEPT: usize = Limit::PARAMETERS.maximum as usize - 1;

pub(in crate::legalize) fn pack_surplus_parameters(
    module: &mut Module,
    rewriter: &mut Rewriter,
) -> Result<()> {
    let mut packed = EntitySet::new();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        if let TypeData::Function { result, ref params, variadic: false } =
            module.types[function.signature]
            && params.len() > KEPT + 1
            && !function.is_kernel()
            && !module.function_name(func).starts_with(b"llvm.")
        {
            change_signature(module, func, result, params.to_vec());
            packed.insert(func);
        }
    }
    if packed.is_empty() {
        return Ok(());
    }
    for func in module.callers(|callee| packed.contains(callee)) {
        rewriter.rewrite(module, func, &mut Calls(&packed))?;
    }
    for func in packed.iter() {
        let mut sets = module.attributes[module.functions[func].attributes].to_vec();
        sets.truncate(AttributeList::FIRST_PARAM + KEPT);
        module.functions[func].attributes = module.attributes.list(&sets);
    }
    Ok(())
}

fn change_signature(module: &mut Module, func: Func, result: Type, mut params: Vec<Type>) {
    let surplus = params.split_off(KEPT);
    params.push(module.types.tuple(&surplus));
    let function = &mut module.functions[func];
    function.signature = module.types.function(result, &params);
    function.pointee_hints = Box::default();
    function.body = function.body.take().map(|old| unpacking(&old, &params, &surplus));
}

/// The same code one place further on, after the struct, with its members for the old parameters.
fn unpacking(old: &Body, params: &[Type], surplus: &[Type]) -> Body {
    let mut body = Body::with_params(params);
    (body.values, body.edges) = (old.values.clone(), old.edges.clone());
    body.origins = old.insts.keys().map(|inst| old.origin(inst)).collect();
    body.origins.insert(KEPT, body.origins[KEPT].helper());
    let moved = |value: Value| match value.inst() {
        Some(inst) if inst.index() >= KEPT => Inst::new(inst.index() + 1).into(),
        _ => value,
    };
    for block in old.blocks() {
        if body.begin(old.block_name(block)) == Block::ENTRY {
            for (index, &ty) in (0..).zip(surplus) {
                body.push(Op::ExtractValue { aggregate: Inst::new(KEPT).into(), index }, ty);
            }
        }
        for inst in old.block_insts(block) {
            let inst = body.push(old[inst].op, old[inst].ty);
            body.map_operands(inst, moved);
        }
    }
    body
}

struct Calls<'a>(&'a EntitySet<Func>);

impl Pass for Calls<'_> {
    fn instruction(&mut self, b: &mut Builder, step: Step) -> Result<Option<Value>> {
        let Op::Call { callee, args, .. } = step.op else { return Ok(None) };
        let Some(func) = b.module.constants.function(callee).filter(|&it| self.0.contains(it))
        else {
            return Ok(None);
        };
        let mut args = b.body[args].to_vec();
        copy_byval_arguments(b, func, &mut args);
        let surplus = args.split_off(KEPT);
        args.push(b.compose(b.module.signature(func).1[KEPT], &surplus));
        Ok(Some(b.call(func, &args)))
    }
}
