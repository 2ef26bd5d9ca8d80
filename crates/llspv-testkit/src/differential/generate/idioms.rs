//! Generates the loops that LLVM's optimiser recognises and replaces by something else, and the
//! pattern with which it makes use of poison.
//!
//! | Step | What `-O2` makes of it |
//! |---|---|
//! | A search that leaves at the first match | `llvm.experimental.cttz.elts` |
//! | A search that keeps the last match | `llvm.experimental.vector.extract.last.active`, from LLVM 23 on |
//! | A CRC that takes one bit in each round | A table of 256 remainders, and a round for each byte |

use super::Generator;
use super::function::{Block, Value};
use super::types::{CONSTANT, SHADER_PRIVATE, Type};

/// A loop whose counter runs from zero, while it is being written.
struct Loop {
    before: Block,
    header: Block,
    counter: Value,
}

impl Generator {
    /// Ends the current block, and continues in the header of a new loop.
    fn begin_loop(&mut self) -> Loop {
        let (before, header) = (self.function.current, self.function.block());
        self.emit(format!("br label {header}"));
        self.function.current = header;
        Loop { before, header, counter: Value::new(&Type::Int(64), self.name("%v")) }
    }

    /// Ends a round. The loop goes to `end` after `rounds` of them, and has these `hints`.
    fn end_loop(&mut self, it: &Loop, rounds: &str, end: Block, hints: &str) {
        let next = self.temporary(&it.counter.ty, format!("add nuw {}, 1", it.counter));
        let again = self.compare("icmp ult", &next, rounds);
        // Programs share a module, so the number of the metadata node starts with the seed.
        let node = format!("!{}{:0>5}", self.program.seed + 1, self.name(""));
        self.define(&format!("{node} = distinct !{{{node}{hints}}}"));
        self.emit(format!("br {again}, label {}, label {end}, !llvm.loop {node}", it.header));
        let start = Value::new(&it.counter.ty, 0);
        let incoming = [(start, it.before), (next, self.function.current)];
        self.function.phi(it.header, &it.counter, &incoming);
        self.function.current = end;
    }

    /// Returns the hints that make the vectoriser take a loop, although the target has no vector
    /// registers that it knows of, and that keep the loop from being unrolled first.
    fn vectorising_hints(&mut self) -> String {
        let lanes = self.choose(&[2, 4, 4, 8, 16]);
        format!(
            ", !{{!\"llvm.loop.vectorize.width\", i32 {lanes}}}, \
             !{{!\"llvm.loop.vectorize.enable\", i1 true}}, !{{!\"llvm.loop.unroll.disable\"}}"
        )
    }

    /// Looks through a table for the position of the first match, or for the last match itself.
    pub(super) fn search_loop(&mut self) {
        let (element, count) = (self.native_integer_type(), self.rng.usize(17..=40));
        // The vectoriser reads ahead of an early exit only in a variable whose size it knows.
        let contents = self.constant(&Type::Array(count, Box::new(element.clone()))).to_string();
        let space = if self.is_shader() { SHADER_PRIVATE } else { CONSTANT };
        let table = self.variable(space, "constant", &contents, element.align());
        let (key, hints) = (self.fresh(&element), self.vectorising_hints());
        let comparison = self.choose_alternatives("icmp [eq|ult|ugt|slt|sgt]");
        let (it, end) = (self.begin_loop(), self.function.block());
        let address = self.temporary(
            &table.ty,
            format!("getelementptr inbounds {element}, {table}, {}", it.counter),
        );
        let entry = self.temporary(&element, format!("load {element}, {address}"));
        let matches = self.compare(&comparison, &entry, &key.text);
        if self.rng.bool() {
            let latch = self.function.block();
            self.emit(format!("br {matches}, label {end}, label {latch}"));
            self.function.current = latch;
            self.end_loop(&it, &count.to_string(), end, &hints);
            let position = Value::new(&it.counter.ty, self.name("%v"));
            let exits = [(it.counter.clone(), it.header), (Value::new(&position.ty, -1), latch)];
            self.function.phi(end, &position, &exits);
            self.publish(
                &position,
                &format!("the first match of `{comparison}` in {}", table.text),
            );
        } else {
            let earlier = Value::new(&element, self.name("%v"));
            let last = self.temporary(&element, format!("select {matches}, {entry}, {earlier}"));
            self.function.phi(it.header, &earlier, &[(key, it.before), (last.clone(), it.header)]);
            self.end_loop(&it, &count.to_string(), end, &hints);
            self.publish(&last, &format!("the last match of `{comparison}` in {}", table.text));
        }
    }

    /// Divides by a polynomial, shifting towards either end.
    pub(super) fn crc_loop(&mut self) {
        let ty = Type::Int(self.choose(&[8, 16, 24, 32, 32, 40, 64]));
        let polynomial = self.rng.u64(..) >> (64 - ty.bits()) | 1;
        let (start, rounds) = (self.fresh(&ty), 8 * self.rng.usize(1..=ty.bits() / 8));
        let (it, end) = (self.begin_loop(), self.function.block());
        let remainder = Value::new(&ty, self.name("%v"));
        let (shift, overflows) = if self.rng.bool() {
            ("shl", self.compare("icmp slt", &remainder, "0"))
        } else {
            let lowest = self.temporary(&ty, format!("and {remainder}, 1"));
            ("lshr", self.compare("icmp ne", &lowest, "0"))
        };
        let shifted = self.temporary(&ty, format!("{shift} {remainder}, 1"));
        let reduced = self.temporary(&ty, format!("xor {shifted}, {polynomial}"));
        let next = self.temporary(&ty, format!("select {overflows}, {reduced}, {shifted}"));
        self.function.phi(it.header, &remainder, &[(start, it.before), (next.clone(), it.header)]);
        self.end_loop(&it, &rounds.to_string(), end, "");
        self.publish(&next, &format!("a CRC of {rounds} rounds of `{shift}` by {polynomial:#x}"));
    }

    /// Freezes a shift whose amount may be too large, and clears the lanes where it is. The
    /// optimiser makes this of a `select`, and of a condition that it moves out of a loop.
    pub(super) fn frozen_shift(&mut self) {
        let element = Type::Int(self.integer_type().bits().max(2));
        let ty = self.shaped(element);
        let (value, amount) =
            (self.value(&ty), self.index(&ty, (2 * ty.width()).min(1 << ty.width().min(16)) - 1));
        let shift = self.choose(&["shl", "lshr", "ashr"]);
        let shifted = self.temporary(&ty, format!("{shift} {value}, {}", amount.text));
        let frozen = self.temporary(&ty, format!("freeze {shifted}"));
        let is_defined = self.compare("icmp ult", &amount, &ty.splat(ty.width()));
        let mask = self.temporary(&ty, format!("sext {is_defined} to {ty}"));
        self.result(&ty, format!("and {frozen}, {}", mask.text));
    }
}
