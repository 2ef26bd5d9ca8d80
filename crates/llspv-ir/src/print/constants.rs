//! Prints constants and metadata.

use std::fmt::{self, Write};

use super::Printer;
use super::debug::Numbered;
use super::names::{GlobalNames, Quoted};
use crate::{
    Constant, ConstantData, ConstantKind, Expr, FloatKind, InlineAsm, Md, MdNode, Numbers, Op,
    Type, TypeData,
};

type Operands = std::iter::Enumerate<std::vec::IntoIter<Constant>>;

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, constant: Constant) -> fmt::Result {
        self.ty(self.module.constants[constant].ty)?;
        self.write_char(' ')?;
        self.constant(constant)
    }

    pub(super) fn constant(&mut self, constant: Constant) -> fmt::Result {
        let module = self.module;
        let ty = module.constants[constant].ty;
        match module.constants[constant].kind {
            ConstantKind::Bits(bits) => self.number(ty, &[bits]),
            ConstantKind::WideBits(ref words) => self.number(ty, words),
            ConstantKind::Zero => self.write_str(match module.types[ty] {
                TypeData::Pointer(_) | TypeData::TypedPointer { .. } => "null",
                TypeData::Token => "none",
                _ => "zeroinitializer",
            }),
            ConstantKind::Undef => self.write_str("undef"),
            ConstantKind::Poison => self.write_str("poison"),
            ConstantKind::Aggregate(ref members) => self.aggregate(ty, members),
            ConstantKind::Numbers(ref numbers) => self.numbers(ty, numbers),
            ConstantKind::Global(global) => self.global_name(|names| &names.globals[global]),
            ConstantKind::Function(func) => self.global_name(|names| &names.functions[func]),
            ConstantKind::Alias(alias) => self.global_name(|names| &names.aliases[alias]),
            ConstantKind::Expr(ref expr) => self.expression(expr, ty),
            ConstantKind::Metadata(node) => self.metadata(node),
            ConstantKind::InlineAsm(ref asm) => self.inline_asm(asm),
        }
    }

    /// Prints a constant expression. It keeps an explicit stack, since a chain of expressions can
    /// be of any length.
    fn expression(&mut self, root: &Expr, ty: Type) -> fmt::Result {
        let constants = &self.module.constants;
        let mut open = vec![(root, ty, self.begin_expression(root)?)];
        while let Some((expr, ty, operands)) = open.last_mut() {
            let Some((index, operand)) = operands.next() else {
                self.end_expression(expr, *ty)?;
                open.pop();
                continue;
            };
            self.write_if(index > 0, ", ")?;
            let ConstantData { ty, ref kind } = constants[operand];
            self.ty(ty)?;
            self.write_char(' ')?;
            match kind {
                ConstantKind::Expr(inner) => open.push((inner, ty, self.begin_expression(inner)?)),
                _ => self.constant(operand)?,
            }
        }
        Ok(())
    }

    /// Prints an expression up to its first operand, and returns the operands.
    fn begin_expression(&mut self, expr: &Expr) -> Result<Operands, fmt::Error> {
        self.opcode(&expr.op)?;
        self.write_str(" (")?;
        if let Op::Gep { source, .. } = expr.op {
            self.ty(source)?;
            self.write_str(", ")?;
        }
        let mut operands = Vec::new();
        expr.op.for_each_operand(&expr.pool, &[], |operand| operands.extend(operand.constant()));
        Ok(operands.into_iter().enumerate())
    }

    fn end_expression(&mut self, expr: &Expr, ty: Type) -> fmt::Result {
        match expr.op {
            Op::Cast { .. } => self.write_str(" to ").and_then(|()| self.ty(ty))?,
            Op::ExtractValue { index, .. } | Op::InsertValue { index, .. } => {
                write!(self, ", {index}")?;
            }
            _ => {}
        }
        self.write_char(')')
    }

    pub(super) fn global_name(&mut self, pick: impl Fn(&GlobalNames) -> &String) -> fmt::Result {
        let names = self.global_names.get_or_insert_with(|| GlobalNames::new(self.module));
        let name = pick(names).clone();
        write!(self, "@{name}")
    }

    fn inline_asm(&mut self, asm: &InlineAsm) -> fmt::Result {
        let symbols = &self.module.symbols;
        self.write_str(if asm.side_effects { "asm sideeffect" } else { "asm" })?;
        write!(self, " {}, {}", Quoted(&symbols[asm.text]), Quoted(&symbols[asm.constraints]))
    }

    fn number(&mut self, ty: Type, words: &[u64]) -> fmt::Result {
        let word = |index: usize| words.get(index).copied().unwrap_or(0);
        let (low, high) = (word(0), word(1));
        match self.module.types[ty] {
            TypeData::Int(1) => write!(self, "{}", low != 0),
            TypeData::Int(bits @ 2..=128) => {
                let value = u128::from(high) << 64 | u128::from(low);
                write!(self, "{}", (value << (128 - bits)) as i128 >> (128 - bits))
            }
            TypeData::Float(FloatKind::Half) => write!(self, "0xH{low:04X}"),
            TypeData::Float(FloatKind::BFloat) => write!(self, "0xR{low:04X}"),
            TypeData::Float(FloatKind::Float) => self.double(float_as_double(low as u32)),
            TypeData::Float(FloatKind::Double) => self.double(low),
            TypeData::Float(FloatKind::X86Fp80) => write!(self, "0xK{high:04X}{low:016X}"),
            TypeData::Float(FloatKind::Fp128) => write!(self, "0xL{low:016X}{high:016X}"),
            TypeData::Float(FloatKind::PpcFp128) => write!(self, "0xM{low:016X}{high:016X}"),
            _ if words.iter().skip(1).all(|&word| word == 0) => write!(self, "{low}"),
            _ => {
                self.write_str("u0x")?;
                words.iter().rev().try_for_each(|word| write!(self, "{word:016X}"))
            }
        }
    }

    /// Prints the shortest decimal that reads back as these bits, or hexadecimal for an infinity or
    /// a NaN.
    fn double(&mut self, bits: u64) -> fmt::Result {
        let value = f64::from_bits(bits);
        if !value.is_finite() {
            return write!(self, "0x{bits:016X}");
        }
        let text = format!("{value:?}");
        self.write_str(&if text.contains('.') { text } else { text.replace('e', ".0e") })
    }

    fn numbers(&mut self, ty: Type, numbers: &Numbers) -> fmt::Result {
        let element = self.module.types.member(ty, 0).unwrap_or(ty);
        if element == Type::I8 {
            let bytes = Vec::from_iter(numbers.iter().map(|bits| bits as u8));
            return write!(self, "c{}", Quoted(&bytes));
        }
        self.write_char('[')?;
        self.list(numbers.iter(), |this, bits| {
            this.ty(element)?;
            this.write_char(' ')?;
            this.number(element, &[bits])
        })?;
        self.write_char(']')
    }

    fn aggregate(&mut self, ty: Type, members: &[Constant]) -> fmt::Result {
        let (open, close) = match self.module.types[ty] {
            TypeData::Struct { packed, .. } => {
                return self.braced(packed, members, Self::typed_constant);
            }
            TypeData::Vector { .. } => ('<', '>'),
            _ => ('[', ']'),
        };
        self.write_char(open)?;
        self.list(members.iter().copied(), Self::typed_constant)?;
        self.write_char(close)
    }

    /// Prints a reference to a node, for an operand or an attachment.
    pub(super) fn metadata(&mut self, node: Md) -> fmt::Result {
        let module = self.module;
        match module.metadata[node] {
            MdNode::String(text) => write!(self, "!{}", Quoted(&module.symbols[text])),
            // A corrupt file could make a node and a constant hold each other.
            MdNode::Constant(constant) if !self.inside_node => {
                self.inside_node = true;
                self.typed_constant(constant)?;
                self.inside_node = false;
                Ok(())
            }
            MdNode::Tuple { distinct, ref items } if distinct || !items.is_empty() => {
                self.node_number(node)
            }
            _ => self.write_str("!{}"),
        }
    }

    pub(super) fn node_number(&mut self, node: Md) -> fmt::Result {
        self.number_of(Numbered::Plain(node))
    }

    pub(super) fn number_of(&mut self, node: Numbered) -> fmt::Result {
        let (order, numbers) = &mut self.nodes;
        let number = *numbers.entry(node).or_insert_with(|| {
            order.push(node);
            order.len() - 1
        });
        write!(self, "!{number}")
    }

    /// Defines every node that has been mentioned, and those that they mention.
    pub(super) fn node_definitions(&mut self) -> fmt::Result {
        let mut next = 0;
        while let Some(&node) = self.nodes.0.get(next) {
            self.write_if(next == 0, "\n")?;
            write!(self, "!{next} = ")?;
            match node {
                Numbered::Plain(tuple) => self.tuple_definition(tuple)?,
                Numbered::Debug(node) => self.debug_definition(node)?,
                Numbered::Location(line, column, scope, caller) => {
                    self.location_definition([line, column], scope, caller)?;
                }
            }
            self.write_char('\n')?;
            next += 1;
        }
        Ok(())
    }

    fn tuple_definition(&mut self, node: Md) -> fmt::Result {
        let metadata = &self.module.metadata;
        let distinct = matches!(metadata[node], MdNode::Tuple { distinct: true, .. });
        self.write_str(if distinct { "distinct !{" } else { "!{" })?;
        self.list(metadata.items(node), |this, item| match *item {
            Some(item) => this.metadata(item),
            None => this.write_str("null"),
        })?;
        self.write_char('}')
    }
}

/// Returns the bits of the `double` with the value of a `float`, which is how LLVM's text spells a
/// `float`. A NaN is converted bit by bit, because the processor's conversion could change it.
fn float_as_double(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29
    } else {
        f64::from(value).to_bits()
    }
}
