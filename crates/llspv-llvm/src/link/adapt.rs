//! Reconciles a function's type in the unit that calls it with its type in the unit that defines
//! it.
//!
//! The two may spell a struct differently, since LLVM keeps names distinct by adding a number:
//! `%struct.pair` and `%struct.pair.3`. Where such structs correspond, they get one name.
//!
//! They may also disagree on a pointer. One release of clang writes an image as a pointer and
//! another as a target type, and C has no address spaces where OpenCL C has. The calls then go
//! through an adapter:
//!
//! ```text
//! declare void @f(ptr addrspace(1))        define private void @f.1(ptr addrspace(1) %0) {
//!                                            %2 = addrspacecast ptr addrspace(1) %0 to ptr
//! define void @f(ptr %p) { … }        =>     call void @f(ptr %2)
//!                                            ret void
//!                                          }
//! ```

use llspv_ir::{
    Body, CallSiteData, CastOp, FastMath, Flags, Func, Inst, Module, Op, Symbol, Type, TypeData,
    Types, Value,
};
use rustc_hash::FxHashMap;

use super::lists;
use super::needed::Plan;
use super::unit::{Id, Unit};
use crate::opened::GlobalValue;

/// The names of structs that are replaced by the name of a corresponding struct.
#[derive(Default)]
pub(super) struct StructNames {
    /// A forest of names, each with its parent. The root is the name that the tree's structs get.
    parents: FxHashMap<Box<[u8]>, Box<[u8]>>,
    /// Whether each pair of types that has been compared is alike.
    compared: FxHashMap<[(usize, Type); 2], bool>,
}

impl StructNames {
    /// Compares the type of each value that is referred to with that of the value which its name is
    /// bound to, and the types of the `appending` arrays that are joined.
    pub fn of(units: &[Unit], plan: &Plan) -> Self {
        let mut names = Self::default();
        let arrays = (0..units.len()).filter(|&unit| plan.uses(unit)).flat_map(|unit| {
            let arrays = lists::arrays(&units[unit]).into_iter();
            arrays.map(move |global| Id { unit, value: GlobalValue::Variable(global) })
        });
        for id in plan.referenced.iter().copied().chain(arrays) {
            let mut pair = [id, plan.names.resolve(units, id)];
            if pair[0] != pair[1] {
                pair.sort_unstable();
                let [first, second] =
                    pair.map(|id| (id.unit, interface(&units[id.unit], id.value)));
                for types in first.1.into_iter().zip(second.1) {
                    names.unify(units, [(first.0, types.0), (second.0, types.1)]);
                }
            }
        }
        // This leaves each name with its root as its parent.
        for name in Vec::from_iter(names.parents.keys().cloned()) {
            names.root(&name);
        }
        names
    }

    pub fn replacement(&self, name: &[u8]) -> Option<&[u8]> {
        self.parents.get(name).map(|it| &**it)
    }

    /// Returns whether two types, each with the index of its unit, differ only in the names of
    /// their structs. Each pair of structs in them that is alike in that sense gets the first one's
    /// name.
    fn unify(&mut self, units: &[Unit], pair: [(usize, Type); 2]) -> bool {
        if let Some(&known) = self.compared.get(&pair) {
            return known;
        }
        let [(first_unit, first), (second_unit, second)] = pair;
        let (ours, theirs) = (&units[first_unit].module, &units[second_unit].module);
        let mut is_alike = outline(ours, first) == outline(theirs, second);
        for (ours, theirs) in ours.types.parts(first).zip(theirs.types.parts(second)) {
            is_alike &= self.unify(units, [(first_unit, ours), (second_unit, theirs)]);
        }
        if let (TypeData::Struct { name: first, .. }, TypeData::Struct { name: second, .. }) =
            (&ours.types[first], &theirs.types[second])
            && is_alike
        {
            let [first, second] =
                [&ours.symbols[*first], &theirs.symbols[*second]].map(|it| self.root(it));
            // A literal struct cannot be given a name, so the other loses its own.
            let (parent, child) = if second.is_empty() { (second, first) } else { (first, second) };
            if parent != child {
                self.parents.insert(child, parent);
            }
        }
        self.compared.insert(pair, is_alike);
        is_alike
    }

    /// Returns the root of a name's tree, and makes it the parent of each name on the way there.
    fn root(&mut self, name: &[u8]) -> Box<[u8]> {
        let path = std::iter::successors(Some(name), |&it| self.replacement(it));
        let (root, mut next): (Box<[u8]>, Box<[u8]>) =
            (path.last().unwrap_or(name).into(), name.into());
        while let Some(parent) = self.parents.get_mut(&next) {
            next = std::mem::replace(parent, root.clone());
        }
        root
    }
}

/// Returns the type of a value, and for a function what each parameter is a copy of or points to by
/// its attributes, or else `void`.
fn interface(unit: &Unit, value: GlobalValue) -> Vec<Type> {
    let module = &unit.module;
    match unit.object_of(value) {
        Some(GlobalValue::Variable(global)) => vec![module.globals[global].value_type],
        Some(GlobalValue::Function(func)) => {
            let function = &module.functions[func];
            let sets = module.attributes[function.attributes].iter();
            let pointees =
                sets.map(|&set| module.attributes[set].pointee.map_or(Type::VOID, |it| it.1));
            [function.signature].into_iter().chain(pointees).collect()
        }
        _ => Vec::new(),
    }
}

/// Returns what can be compared of a type across modules, without its parts and the name of a
/// struct.
fn outline(module: &Module, ty: Type) -> (TypeData, &[u8]) {
    let (mut data, mut spelling) = (module.types[ty].clone(), Symbol::EMPTY);
    data.parts_mut().for_each(|part| *part = Type::VOID);
    match &mut data {
        TypeData::Struct { name, .. } => *name = Symbol::EMPTY,
        TypeData::Opaque(name) | TypeData::Foreign(name) => spelling = std::mem::take(name),
        TypeData::Target(target) => {
            spelling = std::mem::take(&mut target.name);
            target.types.fill(Type::VOID);
        }
        _ => {}
    }
    (data, &module.symbols[spelling])
}

/// Returns the body of an adapter, which has the type `signature` and calls `callee`, or `None` if
/// the two types differ in more than pointers and handles.
pub(super) fn adapter(module: &mut Module, signature: Type, callee: Func) -> Option<Body> {
    let address = module.function_address(callee).into();
    let (types, function) = (&module.types, &module.functions[callee]);
    let (result, params) = types.signature(signature)?;
    let (inner_result, inner_params) = types.signature(function.signature)?;
    let is_variadic = types.is_variadic(signature) || types.is_variadic(function.signature);
    if params.len() != inner_params.len() || is_variadic {
        return None;
    }
    let mut body = Body::with_params(params);
    body.begin(Symbol::EMPTY);
    let args = body.params().zip(inner_params);
    let args = args.map(|(param, &ty)| convert(types, &mut body, param, ty));
    let args = args.collect::<Option<Vec<_>>>()?;
    let site = module.attributes.call_site(CallSiteData {
        signature: function.signature,
        attributes: function.attributes,
        convention: function.convention,
    });
    let args = body.value_list(args);
    let call =
        body.push(Op::Call { math: FastMath::empty(), site, callee: address, args }, inner_result);
    let value = convert(types, &mut body, call, result)?;
    body.push(Op::Return { value: (result != Type::VOID).then_some(value) }, Type::VOID);
    Some(body)
}

/// Returns the result of `inst` as a value of the type `to`, after appending a cast if need be.
fn convert(types: &Types, body: &mut Body, inst: Inst, to: Type) -> Option<Value> {
    use TypeData::{Pointer, Target};
    let op = match (&types[body[inst].ty], &types[to]) {
        (from, to) if from == to => return Some(inst.into()),
        (Pointer(_), Pointer(_)) => CastOp::AddrSpaceCast,
        (Pointer(_), Target(_)) | (Target(_), Pointer(_)) => CastOp::BitCast,
        _ => return None,
    };
    let (flags, math) = (Flags::empty(), FastMath::empty());
    Some(body.push(Op::Cast { op, flags, math, value: inst.into() }, to).into())
}
