//! Shorthands for the table.

/// `for`, in a `const fn`.
macro_rules! for_each {
    ($item:pat in $slice:expr => $body:expr) => {{
        let mut rest = $slice;
        while let [first, others @ ..] = rest {
            let $item = *first;
            $body;
            rest = others;
        }
    }};
}

/// Instructions of `OpenCL.std`. `hadd = s_hadd` is for one that OpenCL C calls something else.
macro_rules! extended {
    (@name $name:ident) => { extended!(@name $name = $name) };
    (@name $name:ident = $op:ident) => {
        Entry(
            [stringify!($name), concat!("__spirv_ocl_", stringify!($op))],
            Lowering::Std(llspv_spirv::OpenClStd::$op),
        )
    };
    ($($name:ident $(= $op:ident)?),* $(,)?) => { &[$(extended!(@name $name $(= $op)?)),*] };
}

/// The opcode for every kind of `T`, or those for signed, unsigned and floating-point ones.
macro_rules! ops {
    ($op:ident) => { ops!($op $op $op) };
    ($integer:ident $float:ident) => { ops!($integer $integer $float) };
    ($signed:ident $unsigned:ident $float:ident) => {{
        use llspv_spirv::Op;
        crate::source::opencl::builtins::lower::ByKind([Op::$signed, Op::$unsigned, Op::$float])
    }};
}

/// Core instructions whose operands are the arguments, after the execution scope if one is given.
macro_rules! plain {
    ($scope:ident: $($name:ident = $op:ident),* $(,)?) => {
        &[$(named(stringify!($name), Lowering::Collective(ops!($op), llspv_spirv::Scope::$scope, None))),*]
    };
    ($($name:ident = $op:ident),* $(,)?) => {
        &[$(named(stringify!($name), Lowering::Core(llspv_spirv::Op::$op))),*]
    };
}
