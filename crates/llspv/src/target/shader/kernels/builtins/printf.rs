//! Turns `printf` into a record in a buffer, which the host formats.
//!
//! The buffer's first word counts the words that have been taken after it. A record is the id of a format
//! and then the arguments, each padded to whole words. A string's id takes the place of its address:
//!
//! ```text
//! printf("%s: %v2hlf\n", "x", v)   =>   [ id of the format, id of "x", v.x, v.y ]
//! ```

use llspv_ir::{
    Align, AtomicOp, Builder, CastOp, Global, Op, Predicate, Result, Type, Value, Visit,
};

use super::{Lower, unsupported};
use crate::source::opencl::builtins::Call;
use crate::source::opencl::format::{Piece, pieces};
use crate::source::opencl::printf::{constant_string, if_literal, is_string, literals, text_of};
use crate::space;
use crate::target::shader::kernels::interface::{Format, Launch, Written};
use crate::target::shader::relaxed;

/// An argument, in the new body and in the old.
type Argument = (Value, Value);

impl Lower<'_> {
    pub(super) fn printf(&mut self, b: &mut Builder, visit: Visit, call: &Call) -> Result<Value> {
        let Op::Call { args, .. } = visit.old[visit.inst].op else { unreachable!("it is a call") };
        let args = Vec::from_iter(call.args.iter().copied().zip(visit.old[args].iter().copied()));
        let is_printable = |&(arg, _): &Argument| {
            let (types, ty) = (&b.module.types, b.type_of(arg));
            types.address_space(ty).is_some()
                || (!types.holds_pointer(ty) && (1..=64).contains(&b.lane_bits(ty)))
        };
        if !args.iter().all(is_printable) {
            return Err(unsupported(
                b.module,
                call.func,
                "it takes only numbers, vectors and pointers",
            ));
        }
        let formats = strings(b, visit, args[0])?;
        let mut result = b.signed(Type::I32, -1);
        for &(string, start) in &formats {
            let text = text_of(b.module, string, start);
            b.spend((start + text.len()) as u64 / 16)?;
            if formats.len() == 1 {
                return self.print(b, visit, text, &args[1..]);
            }
            result = if_literal(b, (args[0].0, string), result, |b, _| {
                self.print(b, visit, text, &args[1..])
            })?;
        }
        Ok(result)
    }

    /// Writes the record for a known format, and returns 0, or -1 if the buffer is full.
    fn print(
        &mut self,
        b: &mut Builder,
        visit: Visit,
        mut text: Vec<u8>,
        args: &[Argument],
    ) -> Result<Value> {
        let (mut args, mut fields) = (args.iter().copied(), Vec::new());
        let letters = pieces(&text).flat_map(|piece| match piece {
            Piece::Conversion(it) => {
                it.layout.iter().copied().filter(|&byte| byte == b'*').chain([it.letter]).collect()
            }
            Piece::Text(_) => Vec::new(),
        });
        for letter in Vec::from_iter(letters) {
            fields.push(match args.next() {
                Some(arg) if letter == b's' && b.module.types.holds_pointer(b.type_of(arg.0)) => {
                    vec![self.string_id(b, visit, arg)?]
                }
                Some(arg) if letter != b's' => words(b, arg.0),
                _ => {
                    self.warn(visit, "the arguments of this `printf` do not match its format");
                    vec![if letter == b's' {
                        self.format_id(b, Vec::new(), Vec::new())
                    } else {
                        b.zero(Type::I32)
                    }]
                }
            });
        }
        // clvk prints nothing more after a format that has no `%`.
        if !text.contains(&b'%') {
            fields.push(vec![self.format_id(
                b,
                std::mem::replace(&mut text, b"%s".into()),
                Vec::new(),
            )]);
        }
        let id =
            self.format_id(b, text, fields.iter().map(|words| 4 * words.len() as u32).collect());
        let record = Vec::from_iter([id].into_iter().chain(fields.into_iter().flatten()));

        let (pointer, align) = (b.module.types.pointer(space::GLOBAL), Align::covering(4));
        let buffer = self.kernels.instructions.address(b, Written::Launch(Launch::PrintfAddress));
        let (buffer, length) = (b.cast(CastOp::IntToPtr, buffer, pointer), record.len() as u64);
        let (value, access) = (b.number(Type::I32, length), relaxed(align));
        let start =
            b.push(Op::AtomicRmw { op: AtomicOp::Add, pointer: buffer, value, access }, Type::I32);
        let capacity = u64::from(self.kernels.host.printf_bytes / 4).saturating_sub(1);
        let [begins, fits] = [1, length]
            .map(|words| b.compare(Predicate::Ult, start, (capacity + 1).saturating_sub(words)));
        let start = b.zext(start, Type::I64);
        let start = b.element_offset(Type::I32, buffer, start);
        // The host reads the id of a record that does not fit, and so knows to stop.
        for (condition, range) in [(begins, 0..1), (fits, 1..length)] {
            b.when(condition, |b| {
                for index in range {
                    let place = b.element_offset(Type::I32, start, index + 1);
                    b.store(record[index as usize], place, align);
                }
            });
        }
        let is_lost = b.not(fits);
        Ok(b.sext(is_lost, Type::I32))
    }

    fn string_id(&mut self, b: &mut Builder, visit: Visit, arg: Argument) -> Result<Value> {
        let choices = strings(b, visit, arg)?;
        let mut chosen = None;
        for &(string, start) in &choices {
            let id = self.format_id(b, text_of(b.module, string, start), Vec::new());
            chosen = Some(chosen.map_or(id, |otherwise: Value| {
                let is_it = is_at(b, arg.0, string);
                b.select(is_it, id, otherwise)
            }));
        }
        Ok(chosen.unwrap_or_else(|| self.format_id(b, Vec::new(), Vec::new())))
    }

    fn format_id(&mut self, b: &mut Builder, text: Vec<u8>, sizes: Vec<u32>) -> Value {
        let formats = &mut self.kernels.formats;
        let id = *self.format_ids.entry(Format { text, sizes }).or_insert_with_key(|format| {
            formats.push(format.clone());
            formats.len() as u32 - 1
        });
        b.number(Type::I32, id.into())
    }
}

/// Returns each literal that a pointer may lead into, with the offset there. OpenCL allows `printf` no other
/// strings, so a pointer that cannot be followed is the address of one of the module's.
fn strings(
    b: &mut Builder,
    visit: Visit,
    (pointer, old): Argument,
) -> Result<Vec<(Global, usize)>> {
    if let Some(known) = constant_string(b, pointer) {
        return Ok(vec![known]);
    }
    let all =
        |b: &Builder| Vec::from_iter(b.module.globals.keys().filter(|&it| is_string(b.module, it)));
    let choices = match literals(b.module, visit.old, old) {
        Some(choices) => choices,
        None => b.spend(b.module.globals.len() as u64).map(|()| all(b))?,
    };
    Ok(choices.into_iter().map(|string| (string, 0)).collect())
}

fn is_at(b: &mut Builder, pointer: Value, string: Global) -> Value {
    let address = b.module.global_address(string).into();
    let address = b.cast(CastOp::AddrSpaceCast, address, b.type_of(pointer));
    b.compare(Predicate::Eq, pointer, address)
}

/// Returns the words of an argument. The host takes a float of any width, so one that C has promoted to
/// `double` is passed as it was.
fn words(b: &mut Builder, mut value: Value) -> Vec<Value> {
    if let Some(Op::Cast { op: CastOp::FpExt, value: narrow, .. }) = b.definition(value)
        && b.type_of(narrow) == Type::FLOAT
    {
        value = narrow;
    }
    let value = match b.type_of(value) {
        Type::HALF => b.cast(CastOp::FpExt, value, Type::FLOAT),
        ty if b.module.types.holds_pointer(ty) => b.cast(CastOp::PtrToInt, value, Type::I64),
        _ => value,
    };
    let (lane_bits, mut words) = (b.lane_bits(b.type_of(value)), Vec::new());
    let (integer, room) =
        (b.module.types.int(lane_bits as u32), lane_bits.next_power_of_two().max(8));
    for (lane, start) in b.members(value).into_iter().zip((0..).step_by(room as usize)) {
        let known = b.constant_bits(lane);
        let bits =
            known.map(|bits| b.number(integer, bits)).unwrap_or_else(|| b.bitcast(lane, integer));
        for shift in (0..room).step_by(32) {
            let part = b.lshr(bits, shift);
            let part = b.zext(part, Type::I32);
            let part = b.shl(part, start % 32);
            let joined = words.pop_if(|_| start % 32 != 0).map_or(part, |low| b.or(low, part));
            words.push(joined);
        }
    }
    words
}
