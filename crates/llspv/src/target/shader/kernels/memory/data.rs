//! Lays out the module's data: one buffer for the variables that only a device address can reach.
//!
//! The host allocates the buffer, fills it with bytes from the reflection, and pushes its address. No host
//! relocates the addresses in those bytes, so the kernels do. Each such slot starts out as
//! [`UNSET`], and each kernel begins with this:
//!
//! ```text
//! if (!done) {
//!     for each (slot, target) in the table:
//!         compare-and-swap each word of the slot from UNSET to that of data + target
//!     done = 1
//! }
//! ```
//!
//! A work item that comes late thus leaves alone a slot that another has set and then overwritten.

use llspv_ir::Ordering::{self, Acquire, Monotonic, Release};
use llspv_ir::{
    Access, Align, BinaryOp, Body, Builder, CastOp, Constant, ConstantKind, Fault, Global,
    Instruction, Module, Op, Predicate, Result, Rewrite, Site, Type, Value, Visit,
};
use llspv_passes::Context;
use rustc_hash::FxHashMap;

use super::device::containing_word;
use super::homes::{check, is_read_only};
use crate::space;
use crate::target::shader::address::initializers;
use crate::target::shader::kernels::Kernels;
use crate::target::shader::kernels::interface::{Launch, Written};
use crate::target::shader::relaxed;
use crate::target::shader::split_i64::words_of;

/// The reflection has the bytes as one string of hexadecimal digits, and an instruction has 65,535 words.
const MOST_BYTES: u64 = 131_000;
/// What a slot holds until it is relocated. Each word is swapped by itself, so each has bits that neither word of
/// a real address is likely to have.
const UNSET: u64 = 0x7FF5_A5A7_7FF5_A5A7;

#[derive(Default)]
pub(super) struct Data {
    offsets: FxHashMap<Global, u64>,
    /// The variables, in the order of their offsets.
    globals: Vec<Global>,
    end: u64,
}

/// A number, plus a multiple of the buffer's address.
#[derive(Clone, Copy)]
struct Relative {
    offset: u64,
    multiple: i64,
}

impl Data {
    /// Whether there is room for a constant that could be a private copy instead. Half of the buffer is kept for
    /// the variables that can be nowhere else.
    pub fn has_room(&self, global: Global, size: u64) -> bool {
        self.offsets.contains_key(&global) || self.end.saturating_add(size) <= MOST_BYTES / 2
    }

    /// Returns where a variable is, and adds it if it is new.
    pub fn offset_of(&mut self, module: &Module, global: Global) -> Result<u64> {
        if let Some(&known) = self.offsets.get(&global) {
            return Ok(known);
        }
        let stated = &module.globals[global];
        let align =
            stated.align.unwrap_or(module.types.align(stated.value_type)).max(Align::covering(4));
        let start = align.round_up(self.end);
        self.end = start.saturating_add(module.types.size(stated.value_type).max(1));
        let outcome = match stated.space {
            space::LOCAL => {
                Err(Fault::unsupported("an initializer cannot hold an address in local memory"))
            }
            _ if self.end > MOST_BYTES => Err(too_large()),
            _ => check(module, global),
        };
        outcome.map_err(|fault| fault.at(Site::Global(global)))?;
        self.globals.push(global);
        Ok(*self.offsets.entry(global).or_insert(start))
    }

    /// Works out the bytes, and makes the kernels relocate them if they hold addresses.
    pub fn finish(
        mut self,
        module: &mut Module,
        cx: &mut Context,
        kernels: &mut Kernels,
    ) -> Result<()> {
        let (mut bytes, mut table, mut written) = (Vec::new(), Vec::new(), 0);
        while let Some(&global) = self.globals.get(written) {
            let (stated, start) = (&module.globals[global], self.offsets[&global]);
            kernels.data.has_variables |= !is_read_only(stated);
            bytes.resize(self.end as usize, 0);
            let mut evaluate = |constant: Constant, slot: u64| {
                let bits = module.types.bits(module.constants[constant].ty);
                match self.evaluate(module, constant)? {
                    Relative { offset, multiple: 0 } if (1..=64).contains(&bits) => {
                        Ok(offset & u64::MAX >> (64 - bits))
                    }
                    Relative { offset, multiple: 1 } if bits == 64 => {
                        table.extend([slot as u32, offset as u32]);
                        Ok(UNSET)
                    }
                    _ => Err(cannot_evaluate()),
                }
            };
            let initializer = stated.initializer.expect("it has been checked");
            let outcome =
                initializers::write(module, initializer, &mut bytes, 8 * start, &mut evaluate);
            outcome.map_err(|fault| fault.at(Site::Global(global)))?;
            written += 1;
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        if !table.is_empty() {
            let (done, count) = (bytes.len() as u64, table.len() as u64 / 2);
            bytes.extend([0].iter().chain(&table).flat_map(|word| word.to_le_bytes()));
            for func in Vec::from_iter(kernels.list.iter().map(|kernel| kernel.func)) {
                cx.rewriter.rewrite(
                    module,
                    func,
                    &mut Relocate { kernels, done, count, is_called: false },
                )?;
            }
        }
        kernels.data.bytes = bytes;
        (kernels.data.bytes.len() as u64 <= MOST_BYTES).then_some(()).ok_or_else(too_large)
    }

    /// Evaluates an address or an expression. A chain of offsets may be of any length, so only the second
    /// operands are evaluated by recursion.
    fn evaluate(&mut self, module: &Module, mut constant: Constant) -> Result<Relative> {
        let mut sum = Relative { offset: 0, multiple: 0 };
        loop {
            let (offset, multiple, rest) = match &module.constants[constant].kind {
                &ConstantKind::Global(global) => (self.offset_of(module, global)?, 1, None),
                &ConstantKind::Bits(bits) => (bits, 0, None),
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => (0, 0, None),
                ConstantKind::Expr(expr) => match expr.op {
                    Op::Cast {
                        op:
                            CastOp::AddrSpaceCast
                            | CastOp::BitCast
                            | CastOp::IntToPtr
                            | CastOp::PtrToInt
                            | CastOp::PtrToAddr
                            | CastOp::Trunc,
                        value,
                        ..
                    } => (0, 0, value.constant()),
                    Op::Gep { source, base, indices, .. } => {
                        let (mut offset, wide) =
                            module.offset_terms(source, &expr.pool[indices.range()]);
                        for (index, stride) in wide {
                            let index = index.constant().map(|it| &module.constants[it].kind);
                            let Some(ConstantKind::WideBits(words)) = index else {
                                return Err(cannot_evaluate());
                            };
                            offset = offset.wrapping_add_unsigned(words[0].wrapping_mul(stride));
                        }
                        (offset.cast_unsigned(), 0, base.constant())
                    }
                    Op::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs, .. } => {
                        let second = rhs
                            .constant()
                            .filter(|&it| !is_sum(module, it))
                            .ok_or_else(cannot_evaluate)?;
                        let (term, sign) = (
                            self.evaluate(module, second)?,
                            if op == BinaryOp::Add { 1 } else { -1_i64 },
                        );
                        (
                            term.offset.wrapping_mul(sign.cast_unsigned()),
                            term.multiple * sign,
                            lhs.constant(),
                        )
                    }
                    _ => return Err(cannot_evaluate()),
                },
                _ => return Err(cannot_evaluate()),
            };
            sum = Relative {
                offset: sum.offset.wrapping_add(offset),
                multiple: sum.multiple + multiple,
            };
            match rest {
                Some(next) => constant = next,
                None => return Ok(sum),
            }
        }
    }
}

fn is_sum(module: &Module, constant: Constant) -> bool {
    matches!(&module.constants[constant].kind, ConstantKind::Expr(it) if matches!(it.op, Op::Binary { .. }))
}

fn cannot_evaluate() -> Fault {
    Fault::unsupported(
        "for Vulkan, an initializer may hold only numbers, addresses and their differences",
    )
}

fn too_large() -> Fault {
    Fault::limit(format!("the module's variables have more than the {MOST_BYTES} bytes that its reflection can describe"))
        .note("pass the large ones as buffers")
}

/// Starts a kernel with the call that relocates the data. The table has `count` entries, and follows the word
/// at the offset `done`.
struct Relocate<'a> {
    kernels: &'a mut Kernels,
    done: u64,
    count: u64,
    is_called: bool,
}

impl Rewrite for Relocate<'_> {
    fn count_unchanged(&self, _: &Module, _: &Body, next: &[Instruction]) -> usize {
        if self.is_called { next.len() } else { 0 }
    }

    fn instruction(&mut self, b: &mut Builder, _: Visit) -> Result<Option<Value>> {
        if !std::mem::replace(&mut self.is_called, true) {
            let data = self.kernels.instructions.address(b, Written::Launch(Launch::DataAddress));
            b.call_generated("relocate", Type::VOID, [data], |b, [data]| self.relocate(b, data));
        }
        Ok(None)
    }
}

impl Relocate<'_> {
    fn relocate(&mut self, b: &mut Builder, data: Value) -> Value {
        let flag = self.word_at(b, data, self.done);
        let done = b.load(Type::I32, flag, atomic(Acquire));
        let (is_new, count) = (b.compare(Predicate::Eq, done, 0), b.number(Type::I32, self.count));
        b.when(is_new, |b| {
            b.repeat(count, |b, index| {
                let offset = b.shl(index, 3);
                let offset = b.zext(offset, Type::I64);
                let entry = b.add(data, offset);
                let [slot, target] = [4, 8].map(|field| {
                    let field = self.word_at(b, entry, self.done + field);
                    let offset = b.load(Type::I32, field, Align::covering(4));
                    let offset = b.sext(offset, Type::I64);
                    b.add(data, offset)
                });
                self.set_slot(b, slot, target);
            });
            let (flag, one) = (self.word_at(b, data, self.done), b.number(Type::I32, 1));
            b.store(one, flag, atomic(Release));
        });
        data
    }

    /// Changes the bytes of a slot from their initial ones to `target`. A slot in a packed struct may
    /// lie across three words, and share two of them.
    fn set_slot(&mut self, b: &mut Builder, slot: Value, target: Value) {
        let (first, shift) = containing_word(b, slot);
        let (unset, ones) = (b.number(Type::I64, UNSET), b.number(Type::I64, u64::MAX));
        let [unset, new, mask] = [unset, target, ones].map(|bits| {
            let shift = b.zext(shift, Type::I64);
            let (low, top) = (b.shl(bits, shift), b.lshr(bits, 32));
            let top = b.shl(top, shift);
            let ([first, second], [_, third]) = (words_of(b, low), words_of(b, top));
            [first, second, third]
        });
        let pair = b.module.types.tuple(&[Type::I32, Type::I1]);
        for index in 0..3 {
            let pointer = self.word_at(b, first, 4 * index as u64);
            let (old, others) = (b.load(Type::I32, pointer, atomic(Monotonic)), b.not(mask[index]));
            let kept = b.and(old, others);
            let [expected, new] = [unset, new].map(|words| b.or(kept, words[index]));
            let (pointer, access) = (self.word_at(b, first, 4 * index as u64), atomic(Monotonic));
            b.push(
                Op::CmpXchg { pointer, expected, new, access, failure: Monotonic, weak: false },
                pair,
            );
        }
    }

    fn word_at(&mut self, b: &mut Builder, base: Value, offset: u64) -> Value {
        let address = b.add(base, offset);
        self.kernels.pointer(b, address, Type::I32)
    }
}

fn atomic(ordering: Ordering) -> Access {
    Access { ordering, ..relaxed(Align::covering(4)) }
}
