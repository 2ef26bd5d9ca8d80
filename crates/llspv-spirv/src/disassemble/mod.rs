//! Prints a module as text that `spirv-as` assembles to an equivalent one.
//!
//! A first scan names the ids (`symbols`). A second prints each instruction, with the operands that
//! the grammar lists for its opcode:
//!
//! ```text
//! %uint = OpTypeInt 32 0
//! %uint_1 = OpConstant %uint 1
//! ```
//!
//! The module may be invalid, or newer than the grammar. From the first operand that cannot be
//! read, the rest of an instruction is printed as raw words, such as `!0x2a`. Those may be ids, so
//! in such a module every id keeps its number.

mod numbers;
mod symbols;
mod words;

use numbers::Number;
use symbols::Symbols;
pub use words::{Instruction, instructions};

use crate::{
    CLSPV_REFLECTION, Category, ClspvReflection, Enumerant, Kind, MAGIC, Op, OperandInfo,
    Quantifier, ShaderDebugInfo,
};

const HEADER_WORDS: usize = 5;

/// Why words could not be printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DisassemblyError {
    #[error("the module has no SPIR-V header")]
    Header,
    #[error("the instruction at word {offset} has {problem}")]
    Instruction { offset: usize, problem: &'static str },
}

/// Prints a module, one instruction to a line. Ids are named after their `OpName`, type or value.
pub fn disassemble(words: &[u32]) -> Result<String, DisassemblyError> {
    let Some(&[MAGIC, version, generator, bound, schema]) = words.first_chunk::<HEADER_WORDS>()
    else {
        return Err(DisassemblyError::Header);
    };
    let mut symbols = Symbols::default();
    for instruction in instructions(words) {
        // A malformed instruction gives no name, and the second scan shows what is wrong with it.
        _ = symbols.record(instruction?);
    }
    let [_, major, minor, _] = version.to_be_bytes();
    let mut text = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {generator}\n; Bound: {bound}\n; Schema: {schema}\n"
    );
    let header = text.len();
    if !print_all(words, &symbols, &mut text) {
        text.truncate(header);
        text.push_str("; Some words are raw. Assemble with --preserve-numeric-ids.\n");
        symbols.forget_names();
        print_all(words, &symbols, &mut text);
    }
    Ok(text)
}

/// Prints every instruction, and returns whether the grammar described all of them.
fn print_all(words: &[u32], symbols: &Symbols, text: &mut String) -> bool {
    instructions(words).flatten().fold(true, |all_known, instruction| {
        let literal_type = match instruction.op {
            Op::Switch => instruction.rest.first().copied(),
            _ => instruction.result_type,
        };
        let number = literal_type.and_then(|id| symbols.numbers.get(&id).copied());
        let checkpoint = (0, instruction.rest);
        Printer { symbols, text, instruction, number, last_id: 0, checkpoint }.print() && all_known
    })
}

/// Prints one instruction.
struct Printer<'a> {
    symbols: &'a Symbols,
    text: &'a mut String,
    instruction: Instruction<'a>,
    /// The type of the literals whose width depends on a type: a constant's value or a switch's
    /// cases.
    number: Option<Number>,
    /// The id that was printed last. In `OpExtInst`, that is the set of the opcode that follows it.
    last_id: u32,
    /// The length of the text and the words that were left before the latest operand.
    checkpoint: (usize, &'a [u32]),
}

impl Printer<'_> {
    /// Prints the instruction's line, and returns whether that needed no raw word.
    fn print(mut self) -> bool {
        let Instruction { op, result, result_type, rest, .. } = self.instruction;
        if let Some(result) = result {
            self.text.extend(["%", &self.symbols.name(result), " = "]);
        }
        match op.name() {
            "" => self.text.push_str(&format!("!{:#x}", (rest.len() as u32 + 1) << 16 | op.0)),
            name => self.text.extend(["Op", name]),
        }
        if let Some(ty) = result_type {
            self.id(ty);
        }
        if self.operands(op.inputs()).is_err() {
            self.text.truncate(self.checkpoint.0);
            self.instruction.rest = self.checkpoint.1;
        }
        for word in self.instruction.rest {
            self.token(&format!("!{word:#x}"));
        }
        self.text.push('\n');
        self.instruction.rest.is_empty()
    }

    fn expect_end(&self) -> Result<(), DisassemblyError> {
        self.instruction
            .rest
            .first()
            .map_or(Ok(()), |_| Err(self.instruction.error("too many operands")))
    }

    fn token(&mut self, token: &str) {
        self.text.extend([" ", token]);
    }

    fn id(&mut self, id: u32) {
        self.last_id = id;
        self.text.extend([" %", &self.symbols.name(id)]);
    }

    fn operands(&mut self, operands: &[OperandInfo]) -> Result<(), DisassemblyError> {
        for operand in operands {
            let mut wanted =
                operand.quantifier == Quantifier::One || !self.instruction.rest.is_empty();
            while wanted {
                self.checkpoint = (self.text.len(), self.instruction.rest);
                self.operand(operand.kind)?;
                wanted =
                    operand.quantifier == Quantifier::Many && !self.instruction.rest.is_empty();
            }
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Result<(), DisassemblyError> {
        match kind {
            Kind::PairLiteralIntegerIdRef => {
                self.pair(Kind::LiteralContextDependentNumber, Kind::IdRef)?
            }
            Kind::PairIdRefLiteralInteger => self.pair(Kind::IdRef, Kind::LiteralInteger)?,
            Kind::PairIdRefIdRef => self.pair(Kind::IdRef, Kind::IdRef)?,
            Kind::LiteralString => {
                let escaped = self.instruction.string()?.replace('\\', r"\\").replace('"', r#"\""#);
                self.text.extend([" \"", &escaped, "\""]);
            }
            Kind::LiteralInteger => self.number(Number::Int { width: 32, signed: false })?,
            Kind::LiteralFloat => self.number(Number::Float { width: 32, ieee: true })?,
            Kind::LiteralContextDependentNumber => {
                self.number(
                    self.number.ok_or(self.instruction.error("a literal of no scalar type"))?,
                )?;
            }
            Kind::LiteralExtInstInteger => self.extended_instruction()?,
            Kind::LiteralSpecConstantOpInteger => self.constant_operation()?,
            _ if kind.category() == Category::Id => {
                self.instruction.word().map(|id| self.id(id))?
            }
            _ => self.enumerant(kind)?,
        }
        Ok(())
    }

    fn pair(&mut self, first: Kind, second: Kind) -> Result<(), DisassemblyError> {
        self.operand(first)?;
        self.operand(second)
    }

    fn number(&mut self, number: Number) -> Result<(), DisassemblyError> {
        let words = self.instruction.words(number.word_count())?;
        self.token(&number.spell(words));
        Ok(())
    }

    fn enumerant(&mut self, kind: Kind) -> Result<(), DisassemblyError> {
        let enumerant = Enumerant { kind, value: self.instruction.word()? };
        self.text.push(' ');
        if !enumerant.is_known() || enumerant.spell(self.text).is_err() {
            return Err(self.instruction.error("an unknown enumerant"));
        }
        enumerant.parts().try_for_each(|part| self.operands(part.operands()))
    }

    /// Prints the opcode and the operands of an `OpExtInst`.
    fn extended_instruction(&mut self) -> Result<(), DisassemblyError> {
        match self.symbols.imports.get(&self.last_id).map(String::as_str) {
            Some("OpenCL.std") => self.enumerant(Kind::OpenClStd)?,
            Some("GLSL.std.450") => self.enumerant(Kind::GlslStd)?,
            // The second is llvm-spirv's earlier name for the set.
            Some("OpenCL.DebugInfo.100" | "SPIRV.debug") => {
                self.enumerant(Kind::OpenClDebugInfo)?
            }
            // These sets take only ids, so the operands of `OpExtInst` itself describe the rest.
            Some(name) if name.starts_with("NonSemantic.") => {
                let number = self.instruction.word()?;
                let known = match name {
                    "NonSemantic.Shader.DebugInfo.100" => ShaderDebugInfo(number).name(),
                    _ if name.starts_with(CLSPV_REFLECTION) => ClspvReflection(number).name(),
                    _ => "",
                };
                let known = Some(known).filter(|it| !it.is_empty());
                self.token(known.unwrap_or(&number.to_string()));
                return Ok(());
            }
            _ => return Err(self.instruction.error("an unknown instruction set")),
        }
        // Any further word is raw, and not one of the ids that `OpExtInst` itself would take.
        self.checkpoint = (self.text.len(), self.instruction.rest);
        self.expect_end()
    }

    /// Prints the opcode and the operands of an `OpSpecConstantOp`.
    fn constant_operation(&mut self) -> Result<(), DisassemblyError> {
        let op = Op(self.instruction.word()?);
        if !op.has_result_type() || op == Op::SpecConstantOp {
            return Err(self.instruction.error("an operation that gives no constant"));
        }
        self.token(op.name());
        self.operands(op.inputs())
    }
}
