//! Reads debug information, if the caller wants it.
//!
//! From the first record of it on, every metadata record gets the next node of the module's table. So
//! the node that a later record will become is known, and nothing has to be patched.

use llspv_ir::debug::dwarf::DW_TAG_unspecified_type;
use llspv_ir::debug::{self, DebugInfo, Di, Field, Kind, Role};
use llspv_ir::{EntityRef, Inst, Location, Result, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use super::codes::{DEBUG_NODES, inst, metadata};
use super::metadata::Slot;
use super::record::{Operands, Record};
use crate::upgrade;

/// The types in [`Reader::values`] of the declarations whose calls become records. No value has them.
pub(super) const DECLARE: Type = Type::LABEL;
pub(super) const DESCRIBE: Type = Type::METADATA;

const TOO_OLD: &str = "it is from before LLVM 9";

/// The operands of a record after its first, with zeros for those that it lacks.
type Fields = [u64; debug::schema::MOST_FIELDS];

/// Returns the kind of node that a record is.
#[inline]
pub(super) fn kind_of(code: u32) -> Option<Kind> {
    static KINDS: [Option<Kind>; 64] = {
        let (mut kinds, mut row) = ([None; 64], 0);
        while row < DEBUG_NODES.len() {
            kinds[DEBUG_NODES[row].0 as usize] = Some(DEBUG_NODES[row].1);
            row += 1;
        }
        kinds
    };
    *KINDS.get(code as usize)?
}

/// Which node each slot has. The module's slots have the first nodes, and a function's have the next
/// free ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbering {
    /// How many slots have a node, which none has unless debug information is kept.
    pub described: usize,
    /// The slots from this one on have nodes that are `shift` further.
    first_shifted: u32,
    shift: u32,
}

impl Numbering {
    /// Prepares for a block of metadata.
    pub fn resume(&mut self, debug: &DebugInfo) {
        self.first_shifted = self.described as u32;
        self.shift = debug.next_key().as_u32() - 1 - self.first_shifted;
    }

    /// Returns the node for a reference, which may be to a later record.
    #[inline]
    pub fn node(self, reference: u64) -> Di {
        let reference = if self.described == 0 { 0 } else { reference as u32 };
        let shift = if reference > self.first_shifted { self.shift } else { 0 };
        Di::from_u32(reference.saturating_add(shift).min(u32::MAX - 1))
    }
}

/// Nodes.
impl Reader<'_> {
    #[inline]
    pub(super) fn reads_debug_info(&self) -> bool {
        !self.module.debug.is_empty()
    }

    /// Makes room for the debug information in this many bits of the file.
    pub(super) fn expect_debug_info(&mut self, bits: usize) {
        const USUAL_BITS: usize = 192;
        let lengths = self.metadata.slots.iter().filter_map(|slot| match slot.0 {
            Slot::String(text) => Some(text.len()),
            _ => None,
        });
        // The extra half is for the strings in the functions' own blocks of metadata.
        self.module
            .symbols
            .reserve(lengths.clone().count() * 3 / 2, lengths.sum::<usize>() * 3 / 2);
        self.module.debug.expect(bits / USUAL_BITS);
        self.metadata
            .slots
            .reserve_exact((bits / USUAL_BITS).saturating_sub(self.metadata.slots.len()));
    }

    /// Gives a node to each slot that has none yet. Those hold plain metadata: strings, constants and tuples.
    pub(super) fn describe_plain_slots(&mut self) {
        let may_wait = !self.options.keeps_declared_functions && self.current.is_none();
        let (table, module) = (&mut self.metadata, &mut self.module);
        for index in
            std::mem::replace(&mut table.debug.described, table.slots.len())..table.slots.len()
        {
            let node = module.debug.reserve();
            let (kind, field) = match table.slots[index].0 {
                Slot::String(text) if may_wait && !matches!(text, b"" | upgrade::DWARF_VERSION) => {
                    table.waiting_strings.push((node, text));
                    continue;
                }
                Slot::String(text) if !text.is_empty() => {
                    (Kind::Text, module.symbols.intern(text).as_u32())
                }
                Slot::Constant(constant) if upgrade::is_plain_number(module, constant) => {
                    (Kind::Constant, constant.as_u32())
                }
                Slot::Tuple { ref items, .. } => {
                    let items = &table.items[items.start as usize..items.end as usize];
                    let items = items.iter().map(|&it| table.debug.node(it.into()).into());
                    module.debug.fill(node, Kind::List, false, items);
                    continue;
                }
                _ => continue,
            };
            module.debug.fill(node, kind, false, [field.into()]);
        }
    }

    /// Leaves out the functions that are only declared, unless the caller wants them. Most names go
    /// with those, so only the strings that remain in use are interned.
    pub(super) fn finish_debug_info(&mut self) {
        if self.options.keeps_declared_functions || !self.reads_debug_info() {
            return;
        }
        let is_used = self.module.debug.drop_declared_functions();
        for &(node, text) in self.metadata.waiting_strings.iter().filter(|it| is_used(it.0)) {
            let text = self.module.symbols.intern(text).as_u32();
            self.module.debug.fill(node, Kind::Text, false, [text.into()]);
        }
    }

    /// Gives its node to the record that has just got a slot.
    pub(super) fn describe_record(&mut self, code: u32, record: Record) {
        let table = &mut self.metadata;
        if kind_of(code).is_some() && table.debug.described + 1 == table.slots.len() {
            table.debug.described += 1;
            self.module.debug.reserve();
        } else {
            self.describe_plain_slots();
        }
        let numbering = self.metadata.debug;
        let node = numbering.node(numbering.described as u64);
        let (head, operands) = record.0.split_first().map_or((0, &[][..]), |it| (*it.0, it.1));
        let Some(kind) = kind_of(code) else {
            let name = match code {
                metadata::STRING_TYPE | metadata::FIXED_POINT_TYPE => record.at_or_zero(2),
                metadata::SUBRANGE_TYPE => record.at_or_zero(1),
                _ => return,
            };
            let name = self.metadata.debug.node(name).into();
            let fields = [(Field::Tag, DW_TAG_unspecified_type.0.into()), (Field::Name, name)];
            return self.module.debug.fill_named(node, Kind::Basic, false, &fields);
        };
        if kind == Kind::Expression {
            self.module.debug.flaw = self.module.debug.flaw.or((head >> 1 < 3).then_some(TOO_OLD));
            return self.module.debug.fill(node, kind, false, operands.iter().copied());
        }
        let mut fields: Fields = std::array::from_fn(|index| record.at_or_zero(index + 1));
        match self.rearrange(kind, head, operands.len(), &mut fields) {
            Ok(true) => {}
            Ok(false) => return,
            Err(flaw) => return self.module.debug.flaw = Some(flaw),
        }
        // The references of the module's own records are those of their nodes already.
        let mut references = if numbering.shift == 0 { 0 } else { kind.node_positions() };
        while references != 0 {
            let field = &mut fields[references.trailing_zeros() as usize];
            (*field, references) = (numbering.node(*field).into(), references & (references - 1));
        }
        self.module.debug.fill_from(node, kind, head & 1 != 0, &fields);
    }

    /// Brings the `count` operands of a record from its release's layout to the schema's. Returns
    /// whether the IR can hold the node.
    fn rearrange(
        &self,
        kind: Kind,
        head: u64,
        count: usize,
        fields: &mut Fields,
    ) -> Result<bool, &'static str> {
        let is_current = match kind {
            Kind::Subprogram | Kind::GlobalVariable => head & 4 != 0,
            Kind::LocalVariable => head & 2 != 0,
            Kind::Subrange => head >> 1 != 0,
            _ => true,
        };
        if !is_current {
            return Err(TOO_OLD);
        }
        match kind {
            // A location's scope cannot be null, so it is the one reference that is written without adding 1.
            Kind::Location => fields[2] = fields[2].wrapping_add(1),
            Kind::Namespace => fields[2] = head >> 1 & 1,
            Kind::Enumerator => return Ok(enumerator(head, count, fields)),
            // Until LLVM 10, the lower bound is a number. C's arrays start at 0.
            Kind::Subrange if head >> 1 == 1 && fields[1] != 0 => return Err(TOO_OLD),
            Kind::TemplateValue if count == 4 => fields.swap(3, 4),
            Kind::Module if count < 7 => fields.rotate_right(1),
            // The highest bit marks a language of DWARF 6, which has other numbers.
            Kind::Unit if fields[0] >> 63 != 0 => fields[0] = 0,
            // From LLVM 21 on, sizes and offsets are metadata.
            Kind::Basic | Kind::Derived | Kind::Composite
                if head & if kind == Kind::Composite { 4 } else { 2 } != 0 =>
            {
                for position in
                    [Field::Size, Field::Offset].into_iter().filter_map(|it| kind.position(it))
                {
                    fields[position] = match self.metadata.referent(fields[position]) {
                        Some(&Slot::Constant(size)) => {
                            self.module.constants.bits(size).unwrap_or(0)
                        }
                        _ => 0,
                    };
                }
            }
            _ => {}
        }
        Ok(true)
    }

    /// Reads named metadata, if it says something about the debug information.
    pub(super) fn debug_list(&mut self, name: &[u8], record: Record) {
        let nodes = record.0.iter().map(|&id| self.metadata.debug.node(id.wrapping_add(1)));
        let nodes = Vec::from_iter(nodes);
        upgrade::note_debug_list(&mut self.module, name, &nodes);
    }
}

/// Does the work of [`Reader::rearrange`] for an enumerator, which may have any number of bits.
fn enumerator(head: u64, count: usize, fields: &mut Fields) -> bool {
    let (is_unsigned, is_wide) = (head & 2 != 0, head & 4 != 0);
    let value = if is_wide {
        let spare = 64 - fields[0].clamp(1, 64);
        let magnitude = if fields[2] == 1 { 1 << 63 } else { fields[2] >> 1 };
        let bits = if fields[2] & 1 == 0 { magnitude } else { magnitude.wrapping_neg() } << spare;
        if is_unsigned { bits >> spare } else { (bits.cast_signed() >> spare).cast_unsigned() }
    } else if fields[0] & 1 == 0 {
        fields[0] >> 1
    } else {
        !(fields[0] >> 1)
    };
    let name = fields[1];
    fields[..3].copy_from_slice(&[name, value, is_unsigned.into()]);
    count <= 3
}

/// Records.
impl Reader<'_> {
    /// Reads a record such as `#dbg_value`. In the IR it stands before the instruction `before`, which the
    /// file has just ahead of it.
    pub(super) fn debug_record(
        &mut self,
        code: u32,
        mut record: Record,
        before: usize,
    ) -> Result<()> {
        let node = self.module.debug.get(self.metadata.debug.node(record.next()?.wrapping_add(1)));
        let [line, column] = [Field::Line, Field::Column].map(|it| node.number(it) as u32);
        let [scope, inlined_at] = [Field::Scope, Field::InlinedAt].map(|it| node.get(it).id);
        let location = Location { line, column, scope, inlined_at, ..Location::default() };
        let made = match (code, record.0) {
            (inst::DEBUG_LABEL, &[label, ..]) => self.new_record(Role::Label, [label; 2], before),
            (inst::DEBUG_SIMPLE_VALUE, &[variable, expression, distance, ..]) => {
                let mut made = self.new_record(Role::Value, [variable, expression], before);
                made.values.push(self.value_with_id(self.value_id(distance))?);
                made
            }
            (inst::DEBUG_DECLARE_VALUE, _) => return Ok(()),
            (_, &[variable, expression, value, ref rest @ ..]) => {
                let role = if code == inst::DEBUG_DECLARE { Role::Address } else { Role::Value };
                self.variable_record(
                    role,
                    [value, variable, expression],
                    rest.get(1..3).map(|it| [it[1], it[0]]),
                    before,
                )?
            }
            _ => return Ok(()),
        };
        self.code.body.records.push(debug::Record { location, ..made });
        Ok(())
    }

    /// Reads the arguments of a call of `llvm.dbg.*`. Its location follows, as any instruction's does.
    pub(super) fn debug_call(&mut self, callee: Type, args: Record) -> Result<()> {
        let ids =
            SmallVec::<[u64; 6]>::from_iter(args.0.iter().map(|&it| self.value_id(it) as u64));
        let role = if callee == DECLARE { Role::Address } else { Role::Value };
        let before = self.code.body.insts.len();
        let made = match ids[..] {
            [label] => self.new_record(Role::Label, [label; 2], before),
            [value, variable, expression, ref rest @ ..] => {
                let stored = rest.get(1..3).map(|it| [it[0], it[1]]);
                self.variable_record(role, [value, variable, expression], stored, before)?
            }
            _ => return Ok(()),
        };
        self.code.body.records.push(made);
        self.code.last_debug_call = self.code.ends.len() + 1;
        Ok(())
    }

    fn new_record(&self, role: Role, ids: [u64; 2], before: usize) -> debug::Record {
        let [variable, expression] = ids.map(|id| self.metadata.debug.node(id.wrapping_add(1)));
        let expression = if role == Role::Label { Di::NULL } else { expression };
        let (before, values, location) = (Inst::new(before), SmallVec::new(), Location::default());
        debug::Record { before, role, values, variable, expression, location }
    }

    /// Makes a record of the metadata with these numbers. One for an assignment also has the address
    /// that is `stored` to, and its expression.
    fn variable_record(
        &mut self,
        role: Role,
        [value, variable, expression]: [u64; 3],
        stored: Option<[u64; 2]>,
        before: usize,
    ) -> Result<debug::Record> {
        let mut record = self.new_record(role, [variable, expression], before);
        record.values = self.described_values(value)?;
        if let Some([address, expression]) = stored {
            let address = self.described_values(address)?.first().copied();
            let expression = self.metadata.debug.node(expression.wrapping_add(1));
            upgrade::assignment(
                &mut self.module.debug,
                &self.code.body,
                &mut record,
                address,
                expression,
            );
        }
        Ok(record)
    }

    /// Returns the value or the list of values that the metadata of this number is.
    fn described_values(&mut self, id: u64) -> Result<SmallVec<[Value; 2]>> {
        let ids = match self.metadata.referent(id.wrapping_add(1)) {
            Some(Slot::Arguments(items)) => {
                SmallVec::from_slice(&self.metadata.items[items.start as usize..items.end as usize])
            }
            _ => SmallVec::<[u32; 4]>::from_slice(&[id as u32]),
        };
        self.spend(ids.len())?;
        let mut values = SmallVec::new();
        for id in ids {
            values.push(match self.metadata.referent(u64::from(id) + 1) {
                Some(&Slot::Constant(constant)) => constant.into(),
                Some(&Slot::Local(id)) => self.value_with_id(id as usize)?,
                _ => return Ok(SmallVec::new()),
            });
        }
        Ok(values)
    }
}
