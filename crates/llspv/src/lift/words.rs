//! Turns a file into words, and the words into instructions.

use std::borrow::Cow;

use llspv_ir::{Fault, Result, limits};
use llspv_spirv::{Category, MAGIC, Op, Quantifier, Version};
use smallvec::SmallVec;
use zerocopy::{FromBytes, IntoBytes};

pub(super) const HEADER_WORDS: usize = 5;

/// The bytes of a string operand, without its terminator.
pub(super) type Text = SmallVec<[u8; 64]>;

/// Whether a file starts with SPIR-V's magic number, in either byte order.
pub(crate) fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// Checks a module's header, and returns its words in the host's byte order.
pub(crate) fn words(bytes: &[u8]) -> Result<Cow<'_, [u32]>> {
    if !is_spirv(bytes) {
        return Err(Fault::invalid("the input is not SPIR-V: it lacks the magic number"));
    }
    if bytes.len() > limits::SPIRV_BYTES {
        return Err(Fault::limit(format!("the module is over {} bytes", limits::SPIRV_BYTES)));
    }
    let (quads, []) = bytes.as_chunks::<4>() else {
        return Err(Fault::invalid("the module is truncated: it ends within a word"));
    };
    let is_native = quads[0] == MAGIC.to_ne_bytes();
    let word = |&quad: &[u8; 4]| match u32::from_ne_bytes(quad) {
        word if is_native => word,
        word => word.swap_bytes(),
    };
    let borrowed = <[u32]>::ref_from_bytes(bytes).ok().filter(|_| is_native);
    let words: Cow<[u32]> = borrowed.map_or_else(|| quads.iter().map(word).collect(), Cow::from);
    let Some(&[_, version, ..]) = words.first_chunk::<HEADER_WORDS>() else {
        return Err(Fault::invalid("the module is truncated: it ends within its header"));
    };
    if Version::ALL.iter().all(|known| known.word() != version) {
        let [_, major, minor, _] = version.to_be_bytes();
        return Err(Fault::unsupported(format!(
            "the header has the version {version:#010x} ({major}.{minor}), and llspv reads SPIR-V \
             1.0 to {}",
            Version::LATEST
        )));
    }
    Ok(words)
}

/// One instruction, whose operands have not been checked.
#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub op: Op,
    /// The index of its first word in the module.
    pub offset: u32,
    /// The id of the result's type, or 0 if the opcode has none.
    pub result_type: u32,
    /// The id of the result, or 0 if the opcode has none.
    pub result: u32,
    /// The words after the result.
    pub operands: &'a [u32],
}

/// Returns the opcode of the instruction at `offset`, and moves `offset` past it.
#[inline]
pub(super) fn skip(words: &[u32], offset: &mut usize) -> Result<Op> {
    let (op, length) = Op::unpack(words.get(*offset).copied().unwrap_or(0));
    if length == 0 || length > words.len().saturating_sub(*offset) {
        return Err(wrong_length(words, *offset));
    }
    *offset += length;
    Ok(op)
}

#[cold]
fn wrong_length(words: &[u32], offset: usize) -> Fault {
    match words.get(offset).map(|&first| Op::unpack(first)) {
        Some((_, 0)) => {
            Fault::invalid(format!("the instruction at word {offset} has a length of 0"))
        }
        _ => Fault::invalid(format!("the module is truncated: it ends in or before word {offset}")),
    }
}

#[cold]
fn lacks_result(op: Op, offset: usize, operands: &[u32]) -> Fault {
    let plain = Instruction { op, offset: offset as u32, result_type: 0, result: 0, operands };
    plain.blame(Fault::invalid("an instruction lacks its result or type"))
}

/// Does what [`Instruction::blame`] does, for the instruction at `offset`. A hot loop that uses this
/// need not keep a copy of each instruction.
#[cold]
pub(super) fn blame_at(words: &[u32], mut offset: usize, fault: Fault) -> Fault {
    Instruction::read(words, &mut offset).map_or_else(|other| other, |inst| inst.blame(fault))
}

impl<'a> Instruction<'a> {
    /// Reads the instruction at `offset`, and moves `offset` past it.
    #[inline(always)]
    pub fn read(words: &'a [u32], offset: &mut usize) -> Result<Self> {
        let start = *offset;
        let op = skip(words, offset)?;
        let (result_type, result, operands) = match (op.result_words(), &words[start + 1..*offset])
        {
            (0, operands) => (0, 0, operands),
            (1, &[result @ 1..=u32::MAX, ref operands @ ..]) => (0, result, operands),
            (2, &[ty @ 1..=u32::MAX, result @ 1..=u32::MAX, ref operands @ ..]) => {
                (ty, result, operands)
            }
            (_, operands) => return Err(lacks_result(op, start, operands)),
        };
        Ok(Self { op, offset: start as u32, result_type, result, operands })
    }

    /// Returns the operation inside an `OpSpecConstantOp`, and any other instruction as it is.
    pub fn operation(self) -> Self {
        match self.operands.split_first() {
            Some((&op, operands)) if self.op == Op::SpecConstantOp => {
                Self { op: Op(op), operands, ..self }
            }
            _ => self,
        }
    }

    #[inline]
    pub fn word(&self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(too_few_operands)
    }

    /// Returns the first `N` operands.
    #[inline]
    pub fn first<const N: usize>(&self) -> Result<[u32; N]> {
        self.operands.first_chunk().copied().ok_or_else(too_few_operands)
    }

    /// Returns the operands from `index` on, of which there may be none.
    #[inline]
    pub fn rest(&self, index: usize) -> &'a [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// Returns the string that starts at the operand `index`, and the words after it.
    pub fn string(&self, index: usize) -> Result<(Text, &'a [u32])> {
        string(self.rest(index))
    }

    /// Adds a note to a fault that shows this instruction.
    #[cold]
    pub fn blame(&self, fault: Fault) -> Fault {
        const MOST_OPERANDS: usize = 12;
        let mut text = match self.result {
            0 => self.op.to_string(),
            id => format!("%{id} = {}", self.op),
        };
        if self.result_type != 0 {
            text += &format!(" %{}", self.result_type);
        }
        let infos = self.op.inputs();
        let repeated = infos.last().filter(|info| info.quantifier == Quantifier::Many);
        for (index, word) in self.operands.iter().take(MOST_OPERANDS).enumerate() {
            let info = infos.get(index).or(repeated);
            let is_id = info.is_some_and(|info| info.kind.category() == Category::Id);
            text += &format!(" {}{word}", if is_id { "%" } else { "" });
        }
        let more = if self.operands.len() > MOST_OPERANDS { " …" } else { "" };
        fault.note(format!("at word {} of the module: `{text}{more}`", self.offset))
    }
}

/// Returns the string at the start of `words`, and the words after it.
pub(super) fn string(words: &[u32]) -> Result<(Text, &[u32])> {
    let last = words.iter().position(|word| word.to_le_bytes().contains(&0));
    let (own, rest) =
        words.split_at(last.ok_or_else(|| Fault::invalid("a string has no end"))? + 1);
    let mut text = Text::from_slice(own.as_bytes());
    text.as_chunks_mut().0.iter_mut().for_each(|it| *it = u32::from_ne_bytes(*it).to_le_bytes());
    let tail = text.len() - 4;
    text.truncate(tail + text[tail..].iter().take_while(|&&byte| byte != 0).count());
    Ok((text, rest))
}

#[cold]
pub(super) fn too_few_operands() -> Fault {
    Fault::invalid("an instruction has too few operands")
}
