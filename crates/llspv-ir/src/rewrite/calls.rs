//! The [`Builder`]'s methods for calls, and for the functions that expansions add to a module.
//!
//! Such a function is declared or defined when it is first needed, and later calls share it.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Builder;
use crate::intrinsics::Overloads;
use crate::{
    AttributeList, Block, CallSite, CallSiteData, CallingConvention, FastMath, Func, Function,
    Intrinsic, Linkage, Op, Symbol, Type, Value,
};

/// What the rewriter keeps for a whole module: the functions that can be reused, and the budget of
/// instructions.
#[derive(Default)]
pub(super) struct ModuleState {
    /// The first `indexed` functions of the module, by name.
    by_name: FxHashMap<Symbol, Func>,
    indexed: usize,
    overloads: Overloads,
    /// The functions that [`Builder::call_generated`] has defined, by the name that it was given.
    defined: FxHashMap<Box<str>, Func>,
    /// How many instructions have been made so far, or charged for.
    pub spent: usize,
    /// How far `spent` may exceed [`EXPANSION`](crate::limits::EXPANSION) in the current rewrite.
    /// The [`Budget`](super::Budget) sets it.
    pub allowance: usize,
}

impl Builder<'_> {
    pub fn call(&mut self, func: Func, args: &[Value]) -> Value {
        let target = self.call_target(func);
        self.call_at(target, args)
    }

    /// Returns the callee, the site and the result's type for calls of a function.
    #[inline]
    pub fn call_target(&mut self, func: Func) -> (Value, CallSite, Type) {
        let Function { signature, convention, .. } = self.module.functions[func];
        let site = CallSiteData { signature, attributes: AttributeList::EMPTY, convention };
        let site = self.module.attributes.call_site(site);
        (self.module.function_address(func).into(), site, self.module.signature(func).0)
    }

    /// Does what [`Self::call`] does, without looking the [target](Self::call_target) up again.
    #[inline]
    pub fn call_at(
        &mut self,
        (callee, site, ty): (Value, CallSite, Type),
        args: &[Value],
    ) -> Value {
        let args = self.body.value_list(args.iter().copied());
        self.push(Op::Call { math: FastMath::empty(), site, callee, args }, ty)
    }

    /// Calls the overload of an intrinsic that these types select.
    pub fn call_intrinsic(&mut self, intrinsic: Intrinsic, result: Type, args: &[Value]) -> Value {
        let params: SmallVec<[Type; 4]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let signature = self.module.types.function(result, &params);
        let func = self.module_state.overloads.declare(self.module, intrinsic, signature);
        self.call(func, args)
    }

    /// Returns the module's function of this name, whatever its type, and declares it if there is
    /// none.
    pub fn declare(&mut self, name: &str, result: Type, params: &[Type]) -> Func {
        let (module_state, functions) = (&mut *self.module_state, &self.module.functions);
        let unseen = (module_state.indexed..functions.len()).map(Func::new);
        module_state.by_name.extend(unseen.map(|func| (functions[func].name, func)));
        module_state.indexed = functions.len();
        let symbol = self.module.symbols.intern(name.as_bytes());
        let known = module_state.by_name.get(&symbol).copied();
        known.unwrap_or_else(|| {
            let signature = self.module.types.function(result, params);
            let mut function = Function::new(symbol, signature);
            if !name.starts_with("llvm.") {
                function.convention = CallingConvention::SPIR_FUNC;
            }
            self.module.functions.push(function)
        })
    }

    /// Calls an internal function, so that a long expansion is in the module only once.
    ///
    /// The first call with a `name` defines the function, as `llspv.NAME`: `define` is given the
    /// parameters, builds the code and returns the result. Functions are told apart by name alone,
    /// so the name must differ whenever the types do.
    pub fn call_generated<const N: usize>(
        &mut self,
        name: &str,
        result: Type,
        args: [Value; N],
        define: impl FnOnce(&mut Builder, [Value; N]) -> Value,
    ) -> Value {
        let known = self.module_state.defined.get(name).copied();
        let func = known.unwrap_or_else(|| {
            let types = args.map(|arg| self.type_of(arg));
            let mut b = Builder::new(self.module, self.module_state, 1);
            let params = types.map(|ty| b.push(Op::Param, ty));
            b.begin(Block::ENTRY);
            let value = Some(define(&mut b, params)).filter(|_| result != Type::VOID);
            b.push(Op::Return { value }, Type::VOID);
            b.resolve_labels();
            let body = Some(b.finish());
            let signature = self.module.types.function(result, &types);
            let func = self.add_internal_function(name, signature);
            self.module.functions[func].body = body;
            func
        });
        self.call(func, &args)
    }

    fn add_internal_function(&mut self, name: &str, signature: Type) -> Func {
        let symbol = self.module.symbols.fresh(format!("llspv.{name}").into());
        let func = self.module.functions.push(Function {
            linkage: Linkage::Internal,
            convention: CallingConvention::SPIR_FUNC,
            ..Function::new(symbol, signature)
        });
        self.module_state.defined.insert(name.into(), func);
        func
    }
}
