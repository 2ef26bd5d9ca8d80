//! Turns `printf` into calls of CUDA's `vprintf`, which takes the arguments in a buffer.
//!
//! That function knows neither vectors nor the length `hh`, reads at most 32 arguments, and leaves
//! the formatting to the host's C library, in which `long` may have 32 bits. So a format that is
//! known is rewritten to use only `int`, `long long`, `double` and pointers, and is split if it has
//! too many of them:
//!
//! ```text
//! printf("%v2hhx %ld\n", bytes, n)   =>   vprintf("%x,%x %lld\n", &{ int, int, long long })
//! ```
//!
//! A choice among a few literals, which the optimiser makes of two calls, becomes a call for each.
//! Any other format is passed on as it is, and then no argument may be a vector.

use llspv_ir::{
    Align, Body, Builder, CastOp, Fault, Global, GlobalVariable, Linkage, Module, Result, Type,
    TypeData, Value,
};
use llspv_passes::AddressSpaces;
use rustc_hash::FxHashMap;

use crate::source::opencl::builtins::Call;
use crate::source::opencl::builtins::device::unsupported;
use crate::source::opencl::format::{Conversion, Piece, pieces};
use crate::source::opencl::printf::{constant_string, if_literal, literals, text_of};

/// The most arguments that one call of `vprintf` reads.
const MOST_ARGUMENTS: usize = 32;

const MISMATCH: &str = "the arguments of this `printf` do not match its format";
const UPPER_CASE: &str =
    "CUDA's `printf` has no `%F`, so `inf` and `nan` are printed in lower case";

pub(super) struct Printer {
    spaces: AddressSpaces,
    /// The variable of each format that has been made.
    formats: FxHashMap<Vec<u8>, Global>,
    /// The warnings about the call that was lowered last.
    pub warnings: Vec<&'static str>,
}

/// The format and the promoted arguments of one call of `vprintf`.
#[derive(Default)]
struct Line {
    format: Vec<u8>,
    args: Vec<Value>,
}

impl Printer {
    pub fn new(spaces: AddressSpaces) -> Self {
        Self { spaces, formats: FxHashMap::default(), warnings: Vec::new() }
    }

    /// Lowers a call, given the old body and the format that the call had there.
    pub fn lower(
        &mut self,
        b: &mut Builder,
        call: &Call,
        (old, old_format): (&Body, Value),
    ) -> Result<Value> {
        let (format, args) = (call.args[0], &call.args[1..]);
        let types = &b.module.types;
        let is_printable = |&arg: &Value| match types[types.scalar(b.type_of(arg))] {
            TypeData::Int(bits) => bits <= 64,
            TypeData::Float(_) => b.lane_bits(b.type_of(arg)) <= 64,
            _ => types.address_space(b.type_of(arg)).is_some(),
        };
        if !args.iter().all(is_printable) {
            return Err(unsupported(
                b.module,
                call.func,
                "it takes only numbers, vectors and pointers",
            ));
        }
        if let Some((string, start)) = constant_string(b, format) {
            return self.print_known(b, format, string, start, args);
        }
        if let Some(choices) = literals(b.module, old, old_format) {
            let mut result = b.signed(Type::I32, -1);
            for string in choices {
                result = if_literal(b, (format, string), result, |b, address| {
                    self.print_known(b, address, string, 0, args)
                })?;
            }
            return Ok(result);
        }
        let is_vector = |&arg: &Value| b.module.types.lanes(b.type_of(arg)).is_some();
        if args.iter().any(is_vector) || args.len() > MOST_ARGUMENTS {
            let reason = "with a vector or more than 32 arguments, its format must be a literal";
            return Err(unsupported(b.module, call.func, reason));
        }
        let args = Vec::from_iter(args.iter().map(|&arg| self.promote(b, arg)));
        self.vprintf(b, format, &args)
    }

    /// Prints with the format that starts `start` bytes into `string`, which is at `address`.
    fn print_known(
        &mut self,
        b: &mut Builder,
        address: Value,
        string: Global,
        start: usize,
        args: &[Value],
    ) -> Result<Value> {
        let text = text_of(b.module, string, start);
        b.spend((start + text.len()) as u64 / 16)?;
        let (mut lines, mut args) = (vec![Line::default()], args.iter().copied());
        for piece in pieces(&text) {
            match piece {
                Piece::Text(text) => lines.last_mut().expect("there is one").format.extend(text),
                Piece::Conversion(conversion) => {
                    self.convert(b, conversion, &mut args, &mut lines)?
                }
            }
        }
        let mut result = b.zero(Type::I32);
        for Line { format, args } in lines {
            let format = if format == text { address } else { self.variable(b.module, format) };
            let outcome = self.vprintf(b, format, &args)?;
            result = b.or(result, outcome);
        }
        Ok(result)
    }

    /// Appends a scalar conversion for each lane that `conversion` prints.
    fn convert(
        &mut self,
        b: &mut Builder,
        conversion: Conversion,
        args: &mut impl Iterator<Item = Value>,
        lines: &mut Vec<Line>,
    ) -> Result<()> {
        let Conversion { layout, lanes, bits, letter } = conversion;
        b.spend(u64::from(lanes.unwrap_or(1)) * (1 + layout.len() as u64 / 16))?;
        let stars = layout.iter().filter(|&&byte| byte == b'*');
        let widths = Vec::from_iter(stars.map(|_| self.integer(b, args.next(), 32, true)));
        let given = args.next();
        let given_lanes = given.and_then(|arg| b.module.types.lanes(b.type_of(arg)));
        let given = given.filter(|_| given_lanes == lanes);
        for lane in 0..lanes.unwrap_or(1) {
            let arg = given.map(|arg| b.in_lane(&[arg], lane)[0]);
            let value = match letter {
                b's' | b'p' => self.pointer(b, arg),
                b'c' => self.integer(b, arg, 32, false),
                b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
                    // Without a length, a vector's lanes have the width of their type.
                    let own = lanes.and(arg).map(|arg| b.lane_bits(b.type_of(arg)) as u32);
                    self.integer(b, arg, bits.or(own).unwrap_or(32), b"di".contains(&letter))
                }
                _ => self.float(b, arg),
            };
            if lines.last().is_some_and(|it| it.args.len() + widths.len() >= MOST_ARGUMENTS) {
                lines.push(Line::default());
            }
            let line = lines.last_mut().expect("there is one");
            line.format.extend(if lane == 0 { &b"%"[..] } else { b",%" });
            line.format.extend(layout);
            line.format.extend(if b.type_of(value) == Type::I64 { &b"ll"[..] } else { b"" });
            line.format.push(if letter == b'F' { b'f' } else { letter });
            line.args.extend(widths.iter().chain([&value]));
        }
        if letter == b'F' {
            self.warn(UPPER_CASE);
        }
        Ok(())
    }

    fn warn(&mut self, warning: &'static str) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Returns a zero in place of an argument that is missing or of the wrong kind. What is printed
    /// then is undefined, but the other arguments keep their places.
    fn mismatch(&mut self, b: &mut Builder, ty: Type) -> Value {
        self.warn(MISMATCH);
        b.zero(ty)
    }

    /// Converts an argument to an integer of so many bits, and promotes that.
    fn integer(&mut self, b: &mut Builder, arg: Option<Value>, bits: u32, signed: bool) -> Value {
        let promoted = if bits > 32 { Type::I64 } else { Type::I32 };
        let Some(arg) = arg.filter(|&arg| b.module.types.int_bits(b.type_of(arg)).is_some()) else {
            return self.mismatch(b, promoted);
        };
        let signed = signed && b.type_of(arg) != Type::I1;
        [b.module.types.int(bits), promoted]
            .into_iter()
            .fold(arg, |value, ty| if signed { b.sext(value, ty) } else { b.zext(value, ty) })
    }

    fn float(&mut self, b: &mut Builder, arg: Option<Value>) -> Value {
        match arg.filter(|&arg| b.module.types.is_float(b.type_of(arg))) {
            Some(arg) => b.cast(CastOp::FpExt, arg, Type::DOUBLE),
            None => self.mismatch(b, Type::DOUBLE),
        }
    }

    fn pointer(&mut self, b: &mut Builder, arg: Option<Value>) -> Value {
        let generic = b.module.types.pointer(self.spaces.generic);
        match arg.map(|arg| (arg, &b.module.types[b.type_of(arg)])) {
            Some((arg, TypeData::Pointer(_))) => b.cast(CastOp::AddrSpaceCast, arg, generic),
            Some((arg, TypeData::Int(64))) => b.cast(CastOp::IntToPtr, arg, generic),
            _ => self.mismatch(b, generic),
        }
    }

    /// Applies C's promotions to an argument whose conversion is not known.
    fn promote(&mut self, b: &mut Builder, arg: Value) -> Value {
        match b.module.types[b.type_of(arg)] {
            TypeData::Int(bits) => self.integer(b, Some(arg), bits, true),
            TypeData::Float(_) => self.float(b, Some(arg)),
            _ => self.pointer(b, Some(arg)),
        }
    }

    /// Returns the address of a constant that holds `text` and a final zero.
    fn variable(&mut self, module: &mut Module, text: Vec<u8>) -> Value {
        let space = self.spaces.global;
        let global = *self.formats.entry(text).or_insert_with_key(|text| {
            let ty = module.types.array(Type::I8, text.len() as u64 + 1);
            let bytes = text.iter().map(|&byte| byte.into()).chain([0]);
            let name = format!("__llspv_format_{}", module.globals.len());
            let variable = GlobalVariable {
                linkage: Linkage::Private,
                is_constant: true,
                initializer: Some(module.constants.numbers(&module.types, ty, bytes)),
                ..GlobalVariable::new(module.symbols.fresh(name.into()), ty, space)
            };
            module.globals.push(variable)
        });
        module.global_address(global).into()
    }

    /// Calls `vprintf`, which returns a count or a negative number. Returns OpenCL's 0 or -1.
    fn vprintf(&mut self, b: &mut Builder, format: Value, args: &[Value]) -> Result<Value> {
        let generic = b.module.types.pointer(self.spaces.generic);
        let vprintf = b.declare("vprintf", Type::I32, &[generic; 2]);
        if b.module.signature(vprintf) != (Type::I32, &[generic; 2])
            || b.module.functions[vprintf].body.is_some()
        {
            let message =
                "`printf` calls CUDA's `vprintf`, and the module has another of that name";
            return Err(Fault::unsupported(message));
        }
        let (format, buffer) = (self.pointer(b, Some(format)), self.buffer(b, args));
        let count = b.call(vprintf, &[format, buffer]);
        Ok(b.ashr(count, 31))
    }

    /// Stores arguments one after another, each aligned to its size, and returns where they are.
    fn buffer(&mut self, b: &mut Builder, args: &[Value]) -> Value {
        let generic = b.module.types.pointer(self.spaces.generic);
        if args.is_empty() {
            return b.zero(generic);
        }
        let mut end = 0;
        let places = Vec::from_iter(args.iter().map(|&arg| {
            let align = Align::covering(b.module.types.store_size(b.type_of(arg)));
            let offset = align.round_up(end);
            end = offset + align.bytes();
            (offset, align)
        }));
        let words = b.module.types.array(Type::I64, end.div_ceil(8));
        let buffer = b.aligned_alloca(words, Some(Align::covering(8)));
        for (&arg, (offset, align)) in args.iter().zip(places) {
            let place = b.byte_offset(buffer, offset);
            b.store(arg, place, align);
        }
        b.cast(CastOp::AddrSpaceCast, buffer, generic)
    }
}
