//! The abbreviations for the usual forms of instructions.
//!
//! Their fields have fixed widths, which are chosen for each module, so that a record is packed
//! without a branch on any operand's size. A record that does not fit, such as one that refers to a
//! later value, is written without an abbreviation.

use llspv_ir::Module;

use self::Operand::{Attributes, Bits, Block, Type, Value};
use super::stream::{Abbreviation, Field, Stream};
use crate::bitcode::codes::inst;
use crate::write::inventory::Inventory;

/// What an operand stands for, which decides its width.
#[derive(Clone, Copy)]
enum Operand {
    Value,
    Type,
    Block,
    Attributes,
    Bits(u8),
}

const OPCODE: Operand = Bits(4);
const ALIGN: Operand = Bits(4);
const FLAGS: Operand = Bits(8);
const CALL_KIND: Operand = Bits(16);

const MOST_OPERANDS: usize = 7;

/// No two forms have the same code and number of operands.
const FORMS: [(u32, &[Operand]); 24] = [
    (inst::BLOCK_COUNT, &[Block]),
    (inst::BINARY, &[Value, Value, OPCODE]),
    (inst::BINARY, &[Value, Value, OPCODE, FLAGS]),
    (inst::CAST, &[Value, Type, OPCODE]),
    (inst::COMPARE, &[Value, Value, Bits(6)]),
    (inst::SELECT, &[Value; 3]),
    (inst::EXTRACT_ELEMENT, &[Value; 2]),
    (inst::INSERT_ELEMENT, &[Value; 3]),
    (inst::SHUFFLE, &[Value; 3]),
    (inst::ALLOCA, &[Type, Type, Value, Bits(7)]),
    (inst::LOAD, &[Value, Type, ALIGN, Bits(1)]),
    (inst::STORE, &[Value, Value, ALIGN, Bits(1)]),
    (inst::GEP, &[Bits(3), Type, Value, Value]),
    (inst::GEP, &[Bits(3), Type, Value, Value, Value]),
    (inst::CALL, &[Attributes, CALL_KIND, Type, Value, Value]),
    (inst::CALL, &[Attributes, CALL_KIND, Type, Value, Value, Value]),
    (inst::CALL, &[Attributes, CALL_KIND, Type, Value, Value, Value, Value]),
    (inst::PHI, &[Type, Value, Block, Value, Block]),
    (inst::BRANCH, &[Block]),
    (inst::BRANCH, &[Block, Block, Value]),
    (inst::RETURN, &[]),
    (inst::RETURN, &[Value]),
    (inst::EXTRACT_VALUE, &[Value, Bits(4)]),
    (inst::UNARY, &[Value, Bits(1)]),
];

/// The index in [`FORMS`] for each code and number of operands, or an index beyond its end.
static INDICES: [[u8; MOST_OPERANDS + 1]; 64] = {
    let (mut indices, mut index) = ([[u8::MAX; MOST_OPERANDS + 1]; 64], 0);
    while index < FORMS.len() {
        indices[FORMS[index].0 as usize][FORMS[index].1.len()] = index as u8;
        index += 1;
    }
    indices
};

/// The width of each operand of each form.
#[derive(Clone, Copy)]
pub(super) struct Forms([[u8; MOST_OPERANDS]; FORMS.len()]);

impl Forms {
    pub fn of(module: &Module, inventory: &Inventory) -> Self {
        let (mut locals, mut blocks) = (0, 0);
        for (_, body) in module.bodies() {
            (locals, blocks) = (locals.max(body.insts.len()), blocks.max(body.block_count()));
        }
        let bits = |most: usize| (most.max(1).ilog2() + 1).min(32) as u8;
        let width = |operand| match operand {
            Value => bits(inventory.first_local() as usize + locals),
            Type => bits(inventory.types.items.len()),
            Block => bits(blocks),
            Attributes => bits(inventory.lists.items.len()),
            Bits(bits) => bits,
        };
        Self(FORMS.map(|(_, operands)| {
            std::array::from_fn(|index| operands.get(index).copied().map_or(0, width))
        }))
    }

    pub fn define(&self, stream: &mut Stream) {
        for (index, ((code, operands), widths)) in FORMS.into_iter().zip(self.0).enumerate() {
            let fields = widths.map(|width| Field::Fixed(width.into()));
            stream.define(Abbreviation::new(index, code, &fields[..operands.len()]));
        }
    }

    /// Writes a record if it fits a form, and returns whether it does.
    #[inline(always)]
    pub fn write(&self, stream: &mut Stream, code: u32, operands: &[u64]) -> bool {
        let index = usize::from(*INDICES[code as usize].get(operands.len()).unwrap_or(&u8::MAX));
        let Some(widths) = self.0.get(index) else { return false };
        stream.packed(index, widths, operands)
    }
}
