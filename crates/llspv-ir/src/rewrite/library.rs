//! Calls, and the functions that expansions declare or define once for a module.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Builder;
use crate::intrinsics::Overloads;
use crate::{
    AttributeList, Block, CallSiteData, CallingConvention, FastMath, Func, Function, Intrinsic,
    Linkage, Op, Symbol, Type, Value,
};

/// What outlives the rewriting of one function.
#[derive(Default)]
pub(super) struct Library {
    /// The first `indexed` functions of the module, by name.
    by_name: FxHashMap<Symbol, Func>,
    indexed: usize,
    overloads: Overloads,
    helpers: FxHashMap<Box<str>, Func>,
    /// Instructions made so far, and how many of them the size of the input accounts for.
    pub spent: usize,
    pub allowance: usize,
}

impl Builder<'_> {
    pub fn call(&mut self, func: Func, args: &[Value]) -> Value {
        let Function { signature, convention, .. } = self.module.functions[func];
        let site = CallSiteData { signature, attributes: AttributeList::EMPTY, convention };
        let op = Op::Call {
            math: FastMath::empty(),
            site: self.module.attributes.call_site(site),
            callee: self.module.function_address(func).into(),
            args: self.body.value_list(args.iter().copied()),
        };
        self.push(op, self.module.signature(func).0)
    }

    /// Calls the overload of an intrinsic that these types select.
    pub fn call_intrinsic(&mut self, intrinsic: Intrinsic, result: Type, args: &[Value]) -> Value {
        let params: SmallVec<[Type; 4]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let signature = self.module.types.function(result, &params);
        let func = self.library.overloads.declare(self.module, intrinsic, signature);
        self.call(func, args)
    }

    /// The module's function of this name, which is declared if there is none.
    pub fn declare(&mut self, name: &str, result: Type, params: &[Type]) -> Func {
        let (library, functions) = (&mut *self.library, &self.module.functions);
        let unseen = (library.indexed..functions.len()).map(Func::new);
        library.by_name.extend(unseen.map(|func| (functions[func].name, func)));
        library.indexed = functions.len();
        let symbol = self.module.symbols.intern(name.as_bytes());
        let known = library.by_name.get(&symbol).copied();
        known.unwrap_or_else(|| {
            let signature = self.module.types.function(result, params);
            let mut function = Function::new(symbol, signature);
            if !name.starts_with("llvm.") {
                function.convention = CallingConvention::SPIR_FUNC;
            }
            self.module.functions.push(function)
        })
    }

    /// Calls the internal function `name`, which must tell its types apart from those of others.
    /// The first call for a name defines it: `define` takes the parameters and gives the result.
    pub fn call_helper<const N: usize>(
        &mut self,
        name: &str,
        result: Type,
        args: [Value; N],
        define: impl FnOnce(&mut Builder, [Value; N]) -> Value,
    ) -> Value {
        let known = self.library.helpers.get(name).copied();
        let func = known.unwrap_or_else(|| {
            let types = args.map(|arg| self.type_of(arg));
            let mut b = Builder::new(self.module, self.library, 1);
            let params = types.map(|ty| b.push(Op::Param, ty));
            b.begin(Block::ENTRY);
            let value = Some(define(&mut b, params)).filter(|_| result != Type::VOID);
            b.push(Op::Return { value }, Type::VOID);
            b.resolve_labels();
            let body = Some(b.finish());
            let signature = self.module.types.function(result, &types);
            let func = self.add_helper(name, signature);
            self.module.functions[func].body = body;
            func
        });
        self.call(func, &args)
    }

    fn add_helper(&mut self, name: &str, signature: Type) -> Func {
        let symbol = self.module.symbols.fresh(format!("llspv.{name}").into());
        let func = self.module.functions.push(Function {
            linkage: Linkage::Internal,
            convention: CallingConvention::SPIR_FUNC,
            ..Function::new(symbol, signature)
        });
        self.library.helpers.insert(name.into(), func);
        func
    }
}
