//! Generates the steps that compute on values and touch no memory. Most are rows of [`OPERATIONS`],
//! so covering another instruction or intrinsic usually takes one more row.

use super::Generator;
use super::function::{Function, Value};
use super::template::Types;
use super::types::{GLOBAL, Type, list};

/// The types that an operation's `$T` and `$U` may be. Unless noted, both are scalars, or vectors
/// of one length.
#[derive(Clone, Copy)]
enum Domain {
    /// `$T` is any integer, and `$U` has `i1` lanes.
    Ints,
    /// `$T` has lanes of an even number of bytes, as `llvm.bswap` needs.
    Swappable,
    /// `$T` is a scalar of 2 to 32 bits, beyond which `lli` lacks fixed-point operations.
    FixedPoint,
    /// `$U` has lanes of at least two bits.
    IntsToOrdering,
    /// `$U` has wider lanes.
    IntsToWider,
    /// `$T` is any float, and `$U` has `i32` lanes.
    Floats,
    /// `$T` has `double` lanes, since OpenCL lets narrower floats be divided inexactly.
    Doubles,
    /// `$T` is not `half`, for which `lli` lacks these operations or rounds twice.
    SinglesOrDoubles,
    /// `$T` is a scalar `float`, since these operations crash `lli` on a vector.
    OneFloat,
    FloatsToWider,
    FloatsToInts,
    /// `$U` has lanes of at most 128 bits, beyond which `lli` has no saturating conversion.
    FloatsToClamped,
    /// `$U` is a scalar that can number the lanes.
    Vectors,
    IntVectors,
    /// `$T` has 2, 4, 8 or 16 lanes of a native width, since these operations crash `lli` on
    /// others.
    NativeVectors,
    FloatVectors,
    Anything,
}

use Domain::*;

/// The operations to choose from. Each row has a domain, the placeholder of the result's type, and
/// a template in the notation of [`super::template`].
///
/// Where LLVM lets either zero be the result, adding zero makes it positive.
#[rustfmt::skip]
const OPERATIONS: &[(Domain, char, &str)] = &[
    (Ints, 'T', "add $T $x, $x"),
    (Ints, 'T', "sub $T $x, $x"),
    (Ints, 'T', "mul $T $x, $x"),
    (Ints, 'T', "[and|or|xor] $T $x, $x"),
    (Ints, 'T', "[udiv|urem] $T $x, $d"),
    (Ints, 'T', "[sdiv|srem] $T $m, $d"),
    (Ints, 'T', "shl $T $x, $s"),
    (Ints, 'T', "lshr $T $x, $s"),
    (Ints, 'T', "ashr $T $x, $s"),
    (Ints, 'T', "[add|sub|mul|xor] $T $x, $x; [lshr|ashr] $T $r, $s"),
    (Ints, 'B', "icmp [eq|ne|ult|ule|ugt|uge] $T $x, $x"),
    (Ints, 'B', "icmp [slt|sle|sgt|sge] $T $x, $x"),
    (Ints, 'B', "[add|sub|mul] $T $x, $x; icmp [eq|ult|ugt|slt|sgt] $T $r, $x"),
    (Ints, 'T', "select $B $b, $T $x, $T $x"),
    (Ints, 'T', "call $T @llvm.[s|u][min|max].$t($T $x, $T $x)"),
    (Ints, 'T', "call $T @llvm.[s|u][add|sub].sat.$t($T $x, $T $x)"),
    (Ints, 'T', "call $T @llvm.[s|u]shl.sat.$t($T $x, $T $s)"),
    (Ints, 'P', "call $P @llvm.[s|u][add|sub].with.overflow.$t($T $x, $T $x)"),
    (Ints, 'P', "call $P @llvm.[s|u]mul.with.overflow.$t($T $x, $T $x)"),
    (Ints, 'T', "call $T @llvm.[fshl|fshr].$t($T $x, $T $x, $T $a)"),
    (Ints, 'T', "call $T @llvm.[ctpop|bitreverse].$t($T $x)"),
    (Ints, 'T', "call $T @llvm.[ctlz|cttz].$t($T [$x, i1 false|$d, i1 true])"),
    (Ints, 'T', "call $T @llvm.abs.$t($T [$x, i1 false|$m, i1 true])"),
    (Ints, 'T', "[call $T @llvm.expect.$t($T $x, $T zeroinitializer)|freeze $T $x]"),
    (FixedPoint, 'T', "call $T @llvm.[s|u]mul.fix.sat.$t($T $x, $T $x, i32 $k)"),
    (Swappable, 'T', "call $T @llvm.bswap.$t($T $x)"),
    (IntsToOrdering, 'U', "call $U @llvm.[s|u]cmp.$u.$t($T $x, $T $x)"),
    (IntsToWider, 'U', "zext $T $x to $U"),
    (IntsToWider, 'U', "sext $T $x to $U"),
    (IntsToWider, 'T', "trunc $U $y to $T"),
    (Floats, 'T', "[fadd|fsub|fmul] $T $x, $x"),
    (Floats, 'T', "fmul $T $x, $x; [fadd|fsub] $T $r, $x"),
    (Floats, 'T', "[frem $T $x, $x|fneg $T $x]"),
    (Floats, 'B', "fcmp [false|true|ord|uno|oeq|one|olt|ole|ogt|oge|ueq|une|ult|ule|ugt|uge] $T $x, $x"),
    (Floats, 'B', "call $B @llvm.is.fpclass.$t($T $x, i32 $c)"),
    (Floats, 'T', "call $T @llvm.[fabs|floor|ceil|trunc|rint|nearbyint|round|roundeven].$t($T $x)"),
    (Floats, 'T', "call $T @llvm.[minimum|maximum|minimumnum|maximumnum|copysign].$t($T $x, $T $x)"),
    (Floats, 'T', "call $T @llvm.[minnum|maxnum].$t($T $x, $T $x); fadd $T $r, zeroinitializer"),
    (SinglesOrDoubles, 'T', "call $T @llvm.[fma.$t($T $x, $T $x, $T $x)|ldexp.$t.$u($T $x, $U $y)]"),
    (OneFloat, 'T', "call $T @llvm.canonicalize.$t($T $x)"),
    (SinglesOrDoubles, 'P', "call $P @llvm.frexp.$t.$u($T $f)"),
    (SinglesOrDoubles, 'U', "call $U @llvm.[lrint|lround].$u.$t($T $f)"),
    (Doubles, 'T', "[fdiv $T $x, $x|call $T @llvm.sqrt.$t($T $x)]"),
    (FloatsToWider, 'U', "fpext $T $x to $U"),
    (FloatsToWider, 'T', "fptrunc $U $y to $T"),
    (FloatsToInts, 'U', "[fptosi $T $i|fptoui $T $n] to $U"),
    (FloatsToClamped, 'U', "call $U @llvm.fpto[s|u]i.sat.$u.$t($T $x)"),
    (FloatsToInts, 'T', "[s|u]itofp $U $y to $T"),
    (Vectors, 'E', "extractelement $T $x, $U $l"),
    (Vectors, 'T', "insertelement $T $x, $E $e, $U $l"),
    (Vectors, 'T', "[select $B $b, $T $x, $T $x|call $T @llvm.vector.reverse.$t($T $x)]"),
    (IntVectors, 'E', "call $E @llvm.vector.reduce.[add|mul|and|or|xor].$t($T $x)"),
    (IntVectors, 'E', "call $E @llvm.vector.reduce.[s|u][min|max].$t($T $x)"),
    (NativeVectors, 'T', "call $T @llvm.clmul.$t($T $x, $T $x)"),
    (NativeVectors, 'T', "call $T @llvm.vector.splice.[left|right].$t($T $x, $T $x, i32 $v)"),
    (NativeVectors, 'B', "call $B @llvm.experimental.vector.match.$t.$t($T $x, $T $x, $B $b)"),
    (NativeVectors, 'E', "call $E @llvm.vp.reduce.[add|mul|xor|smin|umax].$t($E $e, $T $x, $B $b, i32 $v)"),
    (NativeVectors, 'T', "call $T @llvm.vp.merge.$t($B $b, $T $x, $T $x, i32 $v)"),
    (FloatVectors, 'E', "call $E @llvm.vector.reduce.[fadd.$t($E $e, |fmul.$t($E $e, |fminimum.$t(|fmaximum.$t(]$T $x)"),
    (FloatVectors, 'E', "call $E @llvm.vector.reduce.[fmin|fmax].$t($T $x); fadd $E $r, 0.0"),
    (Anything, 'T', "freeze $T $x"),
];

/// The operations for which Vulkan promises no exact result. Shaders skip the rows that have them.
const INEXACT_IN_SHADERS: [&str; 2] = ["frem", "fma"];

impl Generator {
    pub(super) fn operation(&mut self) {
        let (domain, result, template) = self.choose(OPERATIONS);
        if self.is_shader() && INEXACT_IN_SHADERS.iter().any(|name| template.contains(name)) {
            return self.operation();
        }
        let types = self.types_in(domain);
        self.expand(template, result, &types);
    }

    /// Chooses the types `$T` and `$U` for an operation.
    fn types_in(&mut self, domain: Domain) -> Types {
        let (integer, other, float) = (self.integer_type(), self.integer_type(), self.float_type());
        let lane_number = self.native_integer_type();
        let (first, second) = match domain {
            Ints | Floats => {
                let (test, element, second): (fn(&Type) -> bool, _, _) = if let Ints = domain {
                    (Type::is_int, integer, 1)
                } else {
                    (Type::is_float, float, 32)
                };
                let ty = self.known_type(test).unwrap_or_else(|| self.shaped(element));
                return (ty.clone(), ty.with_element(Type::Int(second)));
            }
            Swappable => (Type::Int(integer.bits().next_multiple_of(16)), other),
            FixedPoint => return (Type::Int(integer.bits().clamp(2, 32)), other),
            IntsToOrdering => (integer, Type::Int(other.bits().max(2))),
            IntsToWider if integer == other => {
                (integer, Type::Int(other.bits() + self.rng.usize(1..=64)))
            }
            IntsToWider if integer.bits() < other.bits() => (integer, other),
            IntsToWider => (other, integer),
            Doubles => (Type::Float(64), Type::Int(32)),
            SinglesOrDoubles => (Type::Float(float.bits().max(32)), Type::Int(32)),
            OneFloat => return (Type::Float(32), other),
            FloatsToWider => {
                let (narrow, wide) = self.choose(&[(16, 32), (16, 64), (32, 64)]);
                (Type::Float(narrow), Type::Float(wide))
            }
            // `lli` overflows wrongly when it converts the widest integers.
            FloatsToInts if integer.bits() > 128 => (Type::Float(64), integer),
            FloatsToInts => (float, integer),
            FloatsToClamped => (float, Type::Int(integer.bits().min(128))),
            Vectors => return (self.vector_type(), lane_number),
            IntVectors => return (self.vector_of(integer), lane_number),
            NativeVectors => {
                return (Type::vector(self.choose(&[2, 4, 8, 16]), lane_number), other);
            }
            FloatVectors => return (self.vector_of(float), lane_number),
            Anything => return (self.any_type(), other),
        };
        self.shaped_alike(first, second)
    }

    /// Reinterprets a value as another type of the same size.
    pub(super) fn bitcast(&mut self) {
        let element = if self.one_in(4) { self.float_type() } else { self.integer_type() };
        let source = if self.rng.bool() { self.vector_of(element) } else { element };
        let bits = source.bits();
        let floats = [16, 32, 64].map(Type::Float);
        let elements = (1..=bits).map(Type::Int).chain(floats);
        let elements: Vec<_> =
            elements.filter(|ty| bits % ty.bits() == 0 && bits / ty.bits() <= 64).collect();
        // `lli` gets the upper lanes wrong when an odd integer becomes a long mask.
        let is_avoided = |ty: &Type| ty.bits() == 1 && bits > 16 && !bits.is_power_of_two();
        if is_avoided(source.element()) {
            return;
        }
        let elements: Vec<_> = elements.into_iter().filter(|ty| !is_avoided(ty)).collect();
        let element = self.choose(&elements);
        let is_scalar = element.bits() == bits && !self.one_in(4);
        let target = if is_scalar { element } else { Type::vector(bits / element.bits(), element) };
        let (from, to) = self.choose(&[(&source, &target), (&target, &source)]);
        // `opt` folds constants wrongly when lanes have odd widths.
        let is_odd = |ty: &Type| ty.lanes() > 1 && !matches!(ty.width(), 8 | 16 | 32 | 64);
        let value = if is_odd(from) || is_odd(to) {
            self.load_input(from, "load volatile")
        } else {
            self.value(from)
        };
        self.float_result(to, format!("bitcast {value} to {to}"));
    }

    pub(super) fn shuffle(&mut self) {
        let source = self.vector_type();
        let result = self.vector_of(source.element().clone());
        let first = self.value(&source);
        let (second, choices) = match self.one_in(3) {
            true => (Value::new(&source, "poison"), source.lanes()),
            false => (self.value(&source), 2 * source.lanes()),
        };
        let mask = list((0..result.lanes()).map(|_| format!("i32 {}", self.rng.usize(..choices))));
        self.result(
            &result,
            format!("shufflevector {first}, {second}, <{} x i32> <{mask}>", result.lanes()),
        );
    }

    /// Interleaves two vectors, and then takes and replaces one half of the result.
    pub(super) fn subvectors(&mut self) {
        // `lli` misplaces lanes of odd widths.
        let element = self.native_integer_type();
        let half = self.vector_of(element);
        let whole = Type::vector(2 * half.lanes(), half.element().clone());
        let (short, long) = (half.mangled(), whole.mangled());
        let (first, second) = (self.value(&half), self.value(&half));
        let start = Value::new(&Type::Int(64), self.choose(&[0, half.lanes()]));
        let mut call = |ty: &Type, name: String, arguments: &[&Value]| {
            let call = self.intrinsic(&format!("{ty} @llvm.vector.{name}"), arguments);
            self.result(ty, call)
        };
        let both = call(&whole, format!("interleave2.{long}"), &[&first, &second]);
        call(&half, format!("extract.{short}.{long}"), &[&both, &start]);
        let changed = call(&whole, format!("insert.{long}.{short}"), &[&both, &first, &start]);
        call(&Type::pair(half.clone(), half.clone()), format!("deinterleave2.{long}"), &[&changed]);
    }

    pub(super) fn select(&mut self) {
        let ty = if self.rng.bool() { self.aggregate_type() } else { self.any_type() };
        let (condition, first, second) = (self.condition(), self.value(&ty), self.value(&ty));
        self.result(&ty, format!("select {condition}, {first}, {second}"));
    }

    pub(super) fn condition(&mut self) -> Value {
        self.value(&Type::Int(1))
    }

    /// Returns random indices that lead some way into `ty`, and the types that they lead through,
    /// `ty` first.
    pub(super) fn path(&mut self, ty: &Type) -> (Vec<usize>, Vec<Type>) {
        let (mut indices, mut types) = (Vec::new(), vec![ty.clone()]);
        while let Some(members) =
            types[indices.len()].members().filter(|members| !members.is_empty())
        {
            if !indices.is_empty() && self.one_in(3) {
                break;
            }
            indices.push(self.rng.usize(..members.len()));
            types.push(members[indices[indices.len() - 1]].clone());
        }
        (indices, types)
    }

    pub(super) fn replace_member(&mut self) {
        let ty = self.aggregate_type();
        let (indices, types) = self.path(&ty);
        if !indices.is_empty() {
            let (member, indices) = (&types[indices.len()], list(indices));
            let (whole, new) = (self.value(&ty), self.value(member));
            self.result(member, format!("extractvalue {whole}, {indices}"));
            self.result(&ty, format!("insertvalue {whole}, {new}, {indices}"));
        }
    }

    /// Compares, subtracts and aligns pointers into one table.
    pub(super) fn pointer_arithmetic(&mut self) {
        let ty = self.shaped(Type::Pointer(GLOBAL));
        // `opt` folds `ptrtoint` of one lane into invalid IR.
        let ty = if ty.lanes() == 1 { Type::Pointer(GLOBAL) } else { ty };
        let (first, second, wide) =
            (self.fresh(&ty), self.fresh(&ty), ty.with_element(Type::Int(64)));
        let comparison = self.choose_alternatives("icmp [eq|ne|ult|ule|ugt|uge]");
        self.result(
            &ty.with_element(Type::Int(1)),
            format!("{comparison} {first}, {}", second.text),
        );
        let narrow = ty.with_element(self.integer_type());
        let [left, right] = [&first, &second]
            .map(|value| self.temporary(&narrow, format!("ptrtoint {value} to {narrow}")));
        self.result(&narrow, format!("sub {left}, {}", right.text));
        let address = self.temporary(&wide, format!("ptrtoint {first} to {wide}"));
        self.result(&ty, format!("inttoptr {address} to {ty}"));
        let mask = Value::new(&wide, wide.splat(self.choose(&[-2, -4, -16])));
        let call = self.intrinsic(
            &format!("{ty} @llvm.ptrmask.{}.{}", ty.mangled(), wide.mangled()),
            &[&second, &mask],
        );
        // `opt` mistakes a load through the masked pointer for one through the original, so the
        // result is observed as a difference of addresses.
        let masked = self.temporary(&ty, call);
        let masked = self.temporary(&wide, format!("ptrtoint {masked} to {wide}"));
        self.result(&wide, format!("sub {address}, {}", masked.text));
    }

    /// Writes a constrained floating-point operation. It gets a function of its own, because LLVM
    /// does not let it be mixed with plain ones.
    pub(super) fn strict_float(&mut self) {
        let element = self.float_type();
        let ty = self.shaped(element);
        let operation = self.choose(&["fadd", "fsub", "fmul"]);
        let signature = format!("{ty} @llvm.experimental.constrained.{operation}.{}", ty.mangled());
        self.program.declarations.insert(format!("{signature}({ty}, {ty}, metadata, metadata)"));
        let modes = self.choose_alternatives(
            r#"metadata !"round.[tonearest|dynamic]", metadata !"fpexcept.[ignore|strict]""#,
        );
        let (name, caller) =
            (self.symbol(operation), std::mem::replace(&mut self.function, Function::new()));
        let result = self
            .temporary(&ty, format!("call {signature}({ty} %left, {ty} %right, {modes}) strictfp"));
        self.emit(format!("ret {result}"));
        let parameters = format!("ptr addrspace(1) %memory, {ty} %left, {ty} %right");
        self.finish_function(
            &format!("define internal spir_func {ty} {name}({parameters}) noinline strictfp"),
            caller,
        );
        let (left, right) = (self.value(&ty), self.value(&ty));
        self.float_result(
            &ty,
            format!("call spir_func {ty} {name}(ptr addrspace(1) %memory, {left}, {right})"),
        );
    }
}
