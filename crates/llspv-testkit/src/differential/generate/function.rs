//! Writes the instructions and blocks of a generated function, and observes each result by storing
//! it in the program's buffer. The steps in the other files are built from these methods.

use std::fmt;
use std::mem;

use super::numbers::float_literal;
use super::types::{PRIVATE, Type, list};
use super::{FILLER, Generator};

/// An SSA value or a constant. It prints as an operand with its type, such as `i32 %v3`.
#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub text: String,
}

impl Value {
    pub fn new(ty: &Type, text: impl ToString) -> Self {
        Value { ty: ty.clone(), text: text.to_string() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.text)
    }
}

/// The index of a basic block. It prints as a reference to the block, such as `%b2`.
#[derive(Clone, Copy, PartialEq)]
pub struct Block(usize);

impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "%b{}", self.0)
    }
}

/// A function that is being written, as lines of IR for each block.
pub struct Function {
    blocks: Vec<Vec<String>>,
    pub current: Block,
    /// The values that dominate the current position.
    pub values: Vec<Value>,
}

impl Function {
    pub fn new() -> Self {
        Function { blocks: vec![Vec::new()], current: Block(0), values: Vec::new() }
    }

    /// Adds an empty block.
    pub fn block(&mut self) -> Block {
        self.blocks.push(Vec::new());
        Block(self.blocks.len() - 1)
    }

    /// Puts the definition of `phi` at the top of `block`, and returns its text.
    pub fn phi(&mut self, block: Block, phi: &Value, incoming: &[(Value, Block)]) -> String {
        let incoming =
            list(incoming.iter().map(|(value, block)| format!("[ {}, {block} ]", value.text)));
        let line = format!("{} = phi {} {incoming}", phi.text, phi.ty);
        self.blocks[block.0].insert(0, line.clone());
        line
    }
}

impl Generator {
    /// Defines the current function, and goes on with `next`.
    pub(super) fn finish_function(&mut self, header: &str, next: Function) {
        self.function.blocks[0].insert(0, self.prologue.clone());
        let blocks = mem::replace(&mut self.function, next).blocks.into_iter().enumerate();
        let mut blocks: Vec<_> =
            blocks.map(|(index, lines)| format!("b{index}:\n  {}\n", lines.join("\n  "))).collect();
        if self.rng.bool() {
            self.rng.shuffle(&mut blocks[1..]);
        }
        self.define(&format!("{header} {{\n{}}}\n", blocks.concat()));
    }

    pub(super) fn emit(&mut self, line: impl ToString) {
        self.function.blocks[self.function.current.0].push(line.to_string());
    }

    /// Emits an instruction whose result is neither observed nor offered to later steps, and so
    /// need not follow the generator's rules for values.
    pub(super) fn temporary(&mut self, ty: &Type, instruction: impl fmt::Display) -> Value {
        let value = Value::new(ty, self.name("%v"));
        self.emit(format!("{} = {instruction}", value.text));
        value
    }

    /// Emits an instruction whose result follows the rules for values, and publishes that result.
    pub(super) fn result(&mut self, ty: &Type, instruction: impl fmt::Display) -> Value {
        let value = self.temporary(ty, &instruction);
        self.publish(&value, &format!("{} = {instruction}", value.text));
        value
    }

    /// Does as [`Self::result`] for an instruction whose result may hold any float. It publishes
    /// the canonical form of the result.
    pub(super) fn float_result(&mut self, ty: &Type, instruction: impl fmt::Display) -> Value {
        let raw = self.temporary(ty, &instruction);
        let value = self.canonicalise(&raw);
        self.publish(&value, &format!("{} = {instruction}", raw.text));
        value
    }

    /// Observes `value`, and offers it to later steps. `origin` describes it in reports.
    pub(super) fn publish(&mut self, value: &Value, origin: &str) {
        self.observe(value, origin);
        self.function.values.push(value.clone());
    }

    /// Makes the floats in `value` follow the rules for values. In a kernel each NaN becomes the
    /// one that is allowed, and on Vulkan each subnormal becomes zero. In a shader all but normal
    /// floats do.
    pub(super) fn canonicalise(&mut self, value: &Value) -> Value {
        let ty = &value.ty;
        if !ty.contains(Type::is_float) {
            return value.clone();
        }
        let Some(members) = ty.members() else {
            if self.is_shader() {
                return self.flush(value);
            }
            let value = &if self.has_subnormals { value.clone() } else { self.flush(value) };
            let is_number = self.compare("fcmp ord", value, &value.text);
            return self.keep_if(&is_number, value, &ty.splat(float_literal(ty.width(), f64::NAN)));
        };
        members.iter().enumerate().fold(value.clone(), |whole, (index, member)| {
            let member = self.temporary(member, format!("extractvalue {value}, {index}"));
            let member = self.canonicalise(&member);
            self.temporary(ty, format!("insertvalue {whole}, {member}, {index}"))
        })
    }

    /// Replaces subnormals by zero, and in a shader all but normal floats. It uses integer operations
    /// on their bits, because a Vulkan driver may assume that no float of a shader is a NaN or
    /// infinite.
    fn flush(&mut self, value: &Value) -> Value {
        let (ty, width) = (&value.ty, value.ty.width());
        let integer = ty.with_element(Type::Int(width));
        let bits = self.temporary(&integer, format!("bitcast {value} to {integer}"));
        let infinity = format!(
            "bitcast ({ty} {} to {integer})",
            ty.splat(float_literal(width, f64::INFINITY))
        );
        let exponent = self.temporary(&integer, format!("and {bits}, {infinity}"));
        let extremes = ["zeroinitializer", &infinity].into_iter();
        let kept =
            extremes.take(if self.is_shader() { 2 } else { 1 }).fold(bits, |bits, extreme| {
                let differs = self.compare("icmp ne", &exponent, extreme);
                self.keep_if(&differs, &bits, "zeroinitializer")
            });
        self.temporary(ty, format!("bitcast {kept} to {ty}"))
    }

    pub(super) fn compare(&mut self, comparison: &str, left: &Value, right: &str) -> Value {
        self.temporary(&left.ty.with_element(Type::Int(1)), format!("{comparison} {left}, {right}"))
    }

    /// Emits a `select` of `value` where `condition` holds, and of the constant `otherwise`
    /// elsewhere.
    pub(super) fn keep_if(&mut self, condition: &Value, value: &Value, otherwise: &str) -> Value {
        self.temporary(&value.ty, format!("select {condition}, {value}, {} {otherwise}", value.ty))
    }

    /// Returns the address `offset` bytes after `base`.
    pub(super) fn advance(&mut self, base: &Value, offset: usize) -> Value {
        let flags = self.choose(&["", "inbounds ", "inbounds nuw "]);
        self.temporary(&base.ty, format!("getelementptr {flags}i8, {base}, i64 {offset}"))
    }

    /// Returns the address of a new part of the buffer that the program may write.
    pub(super) fn output(&mut self, contents: &[u8], align: usize, origin: &str) -> Value {
        let offset = self.add_part(contents, align, origin);
        self.advance(&Value::new(&Type::Pointer(self.buffer_space()), "%memory"), offset)
    }

    /// Returns the address of a new part of the buffer that never changes.
    pub(super) fn input(&mut self, contents: &[u8], align: usize) -> Value {
        let offset = self.add_part(contents, align, "an input");
        let start = if self.is_shader() { "%memory" } else { "%input" };
        self.advance(&Value::new(&Type::Pointer(self.buffer_space()), start), offset)
    }

    pub(super) fn alloca(&mut self, what: impl fmt::Display, align: usize) -> Value {
        let address = Value::new(&Type::Pointer(PRIVATE), self.name("%v"));
        let line = format!("{} = alloca {what}, align {align}", address.text);
        // A shader's are all in the entry block. In a loop, a variable whose address goes through a
        // phi could outlive its round, which SPIR-V for Vulkan cannot express.
        if self.one_in(5) && !self.is_shader() {
            self.emit(line)
        } else {
            self.function.blocks[0].insert(0, line)
        }
        address
    }

    /// Declares an intrinsic, and returns the text of a call of it, for the caller to emit.
    /// `signature` is its result type and name.
    pub(super) fn intrinsic(&mut self, signature: &str, arguments: &[&Value]) -> String {
        self.program
            .declarations
            .insert(format!("{signature}({})", list(arguments.iter().map(|value| &value.ty))));
        format!("call {signature}({})", list(arguments))
    }

    /// Copies every bit of `value` to the buffer.
    fn observe(&mut self, value: &Value, origin: &str) {
        let ty = &value.ty;
        if let Some(members) = ty.members() {
            for (index, member) in members.iter().enumerate() {
                let member = self.temporary(member, format!("extractvalue {value}, {index}"));
                self.observe(&member, &format!("member {index} of {origin}"));
            }
        } else if let Type::Pointer(_) = ty {
            let byte = self.temporary(&Type::Int(8), format!("load i8, {value}"));
            self.observe(&byte, &format!("the byte at {origin}"));
        } else if ty.has_pointer() {
            for lane in 0..ty.lanes() {
                let pointer =
                    self.temporary(ty.element(), format!("extractelement {value}, i32 {lane}"));
                self.observe(&pointer, &format!("lane {lane} of {origin}"));
            }
        } else {
            let value = self.widen_to_bytes(value);
            let natural = value.ty.align().min(16);
            // HLSL promises that a byte-address buffer is accessed at aligned offsets.
            let least = if self.is_shader() { natural } else { 1 };
            let align = self.choose(&[natural, natural, natural, least]);
            let address = self.output(&vec![FILLER; value.ty.store_size()], align, origin);
            self.emit(format!("store {value}, {address}, align {align}"));
        }
    }

    /// Extends lanes to whole bytes, since a store leaves the other bits of its last byte
    /// unspecified.
    fn widen_to_bytes(&mut self, value: &Value) -> Value {
        let width = value.ty.width();
        // Lavapipe is slow to compile the atomics that a shader stores a part of a word with.
        let unit = if self.is_shader() && value.ty.is_int() { 32 } else { 8 };
        let wider = self.choose(&[width, width.next_power_of_two()]).next_multiple_of(unit);
        if wider == width {
            return value.clone();
        }
        let (extend, ty) =
            (self.choose(&["zext", "sext"]), value.ty.with_element(Type::Int(wider)));
        self.temporary(&ty, format!("{extend} {value} to {ty}"))
    }
}
