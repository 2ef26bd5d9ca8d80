//! Completes the partial handle types that inference does not reach: those in aggregates, globals,
//! attributes and pointee hints.
//!
//! No evidence applies to these, so missing parameters become zeros and the access is read-only:
//!
//! ```text
//! alloca { target("spirv.Pipe"), i32 }    ;  =>  alloca { target("spirv.Pipe", 0), i32 }
//! ```
//!
//! It is a substitution over the tables of types and constants, followed by one over their uses.

use llspv_ir::{
    AttributeData, AttributeList, Body, CallSiteData, Constant, ConstantKind, Module, Op,
    PrimaryMap, Type, Value,
};

use super::spelling;

/// Replaces every partial handle type in the module by its completion.
pub(super) fn complete_types(module: &mut Module) {
    let mut map = Completions { types: PrimaryMap::new(), constants: PrimaryMap::new() };
    for ty in module.types.keys() {
        map.types.push(map.new_type(module, ty));
    }
    for constant in module.constants.keys() {
        map.constants.push(map.new_constant(module, constant));
    }
    for global in module.globals.values_mut() {
        global.value_type = map.types[global.value_type];
        global.initializer = global.initializer.map(|constant| map.constants[constant]);
    }
    for alias in module.aliases.values_mut() {
        alias.value_type = map.types[alias.value_type];
        alias.aliasee = map.constants[alias.aliasee];
    }
    for func in module.functions.keys() {
        let attributes = map.attributes(module, module.functions[func].attributes);
        let function = &mut module.functions[func];
        (function.signature, function.attributes) = (map.types[function.signature], attributes);
        function.pointee_hints.iter_mut().flatten().for_each(|hint| *hint = map.types[*hint]);
        if let Some(mut body) = function.body.take() {
            map.body(module, &mut body);
            module.functions[func].body = Some(body);
        }
    }
}

/// What each type and constant becomes. Both are interned after their parts, so the tables can be
/// filled in index order.
struct Completions {
    types: PrimaryMap<Type, Type>,
    constants: PrimaryMap<Constant, Constant>,
}

impl Completions {
    fn new_type(&self, module: &mut Module, ty: Type) -> Type {
        if module.types.parts(ty).all(|part| self.types[part] == part) {
            return spelling::completed(module, ty).unwrap_or(ty);
        }
        let mut data = module.types[ty].clone();
        data.parts_mut().for_each(|part| *part = self.types[*part]);
        module.types.intern(data)
    }

    fn new_constant(&self, module: &mut Module, constant: Constant) -> Constant {
        let mut data = module.constants[constant].clone();
        match &mut data.kind {
            ConstantKind::Aggregate(members) => {
                members.iter_mut().for_each(|member| *member = self.constants[*member]);
            }
            ConstantKind::Expr(expr) => {
                self.complete_operation(&mut expr.op);
                expr.op.map_operands(&mut expr.pool, &mut [], |operand| self.value(operand));
            }
            _ => {}
        }
        module.constants.intern(self.types[data.ty], data.kind)
    }

    fn value(&self, value: Value) -> Value {
        value.constant().map_or(value, |constant| self.constants[constant].into())
    }

    /// Completes the type that an `alloca` or a `getelementptr` names.
    fn complete_operation(&self, op: &mut Op) {
        if let Op::Alloca { allocated: named, .. } | Op::Gep { source: named, .. } = op {
            *named = self.types[*named];
        }
    }

    fn attributes(&self, module: &mut Module, list: AttributeList) -> AttributeList {
        let attributes = &mut module.attributes;
        let mut sets = attributes[list].to_vec();
        for set in &mut sets {
            let pointee = attributes[*set].pointee.map(|(role, ty)| (role, self.types[ty]));
            let completed = AttributeData { pointee, ..attributes[*set].clone() };
            *set = attributes.set(completed);
        }
        attributes.list(&sets)
    }

    fn body(&self, module: &mut Module, body: &mut Body) {
        for inst in body.insts.keys() {
            body.map_operands(inst, |operand| self.value(operand));
            let instruction = &mut body.insts[inst];
            instruction.ty = self.types[instruction.ty];
            self.complete_operation(&mut instruction.op);
            if let Op::Call { site, .. } = &mut instruction.op {
                let old = module.attributes[*site];
                let (signature, attributes) =
                    (self.types[old.signature], self.attributes(module, old.attributes));
                *site = module.attributes.call_site(CallSiteData { signature, attributes, ..old });
            }
        }
    }
}
