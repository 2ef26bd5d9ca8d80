//! Macros that write the entries of the table.

/// Loops over a slice in a `const fn`, where `for` is not allowed.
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

/// Entries for `Math` functions, under both of their names: `acos` is also `__spirv_ocl_acos`.
/// Where `OpenCL.std` has another name for the function, that follows, as in `hadd = s_hadd`.
macro_rules! math {
    (@entry $name:ident) => { math!(@entry $name = $name) };
    (@entry $name:ident = $twin:ident) => {
        Entry(
            [stringify!($name), concat!("__spirv_ocl_", stringify!($twin))],
            Operation::Math(Math::$name),
        )
    };
    ($($name:ident $(= $twin:ident)?),* $(,)?) => { &[$(math!(@entry $name $(= $twin)?)),*] };
}

/// Entries that give each OpenCL C name its operation. `ops![isnan = IsNan]` names
/// `Operation::IsNan`, and `ops![Pipe: __read_pipe_2 = Read]` names `Operation::Pipe(Pipe::Read)`.
macro_rules! ops {
    ($class:ident: $($name:ident = $variant:ident $(($($arg:expr),*))?),* $(,)?) => {
        &[$(named(stringify!($name), Operation::$class($class::$variant $(($($arg),*))?))),*]
    };
    ($($name:ident = $variant:ident $(($($arg:expr),*))?),* $(,)?) => {
        &[$(named(stringify!($name), Operation::$variant $(($($arg),*))?)),*]
    };
}
