//! A function with more parameters than SPIR-V allows takes the last ones in a struct. That
//! depends only on its type, so both sides of a link agree. A kernel's belong to the host.

use llspv_ir::{
    AttributeList, Block, Body, Builder, EntityRef, EntitySet, Func, Inst, Module, Op, Result,
    Rewrite, Type, TypeData, Value, Visit,
};

use crate::Context;
use crate::thunks::copy_byval_arguments;

pub fn pack_parameters(module: &mut Module, cx: &mut Context) -> Result<()> {
    // This many stay as they are, and the struct comes after them.
    let kept = cx.legality.sizes.parameters - 1;
    let mut packed = EntitySet::new();
    for func in module.functions.keys() {
        let function = &module.functions[func];
        if let TypeData::Function { result, ref params, variadic: false } =
            module.types[function.signature]
            && params.len() > kept + 1
            && !function.is_kernel()
            && !module.function_name(func).starts_with(b"llvm.")
        {
            change_signature(module, func, result, params.to_vec(), kept);
            packed.insert(func);
        }
    }
    if packed.is_empty() {
        return Ok(());
    }
    for func in module.callers(|callee| packed.contains(callee)) {
        cx.rewriter.rewrite(module, func, &mut Calls(&packed))?;
    }
    for func in packed.iter() {
        let mut sets = module.attributes[module.functions[func].attributes].to_vec();
        sets.truncate(AttributeList::FIRST_PARAM + kept);
        module.functions[func].attributes = module.attributes.list(&sets);
    }
    Ok(())
}

fn change_signature(
    module: &mut Module,
    func: Func,
    result: Type,
    mut params: Vec<Type>,
    kept: usize,
) {
    let surplus = params.split_off(kept);
    params.push(module.types.tuple(&surplus));
    let function = &mut module.functions[func];
    function.signature = module.types.function(result, &params);
    function.pointee_hints = Box::default();
    function.body = function.body.take().map(|old| unpacking(&old, &params, &surplus));
}

/// The same code one place further on, after the struct, with its members for the old parameters.
fn unpacking(old: &Body, params: &[Type], surplus: &[Type]) -> Body {
    let (mut body, kept) = (Body::with_params(params), params.len() - 1);
    (body.values, body.edges) = (old.values.clone(), old.edges.clone());
    body.origins = old.insts.keys().map(|inst| old.origin(inst)).collect();
    body.origins.insert(kept, body.origins[kept].helper());
    let moved = |value: Value| match value.inst() {
        Some(inst) if inst.index() >= kept => Inst::new(inst.index() + 1).into(),
        _ => value,
    };
    for block in old.blocks() {
        if body.begin(old.block_name(block)) == Block::ENTRY {
            for (index, &ty) in (0..).zip(surplus) {
                body.push(Op::ExtractValue { aggregate: Inst::new(kept).into(), index }, ty);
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

impl Rewrite for Calls<'_> {
    fn instruction(&mut self, b: &mut Builder, visit: Visit) -> Result<Option<Value>> {
        let Op::Call { callee, args, .. } = visit.op else { return Ok(None) };
        let Some(func) = b.module.constants.function(callee).filter(|&it| self.0.contains(it))
        else {
            return Ok(None);
        };
        let mut args = b.body[args].to_vec();
        copy_byval_arguments(b, func, &mut args);
        let kept = b.module.signature(func).1.len() - 1;
        let surplus = args.split_off(kept);
        args.push(b.compose(b.module.signature(func).1[kept], &surplus));
        Ok(Some(b.call(func, &args)))
    }
}
