//! Writes the metadata nodes, the named metadata, and the attachments that lie outside bodies.

use llspv_ir::debug::Di;
use llspv_ir::{Md, MdKind, MdNode};

use super::Writer;
use super::stream::Field::{Blob, Vbr};
use super::stream::{Abbreviation, Stream};
use crate::bitcode::codes::{DEBUG_KIND, block, metadata};

/// Returns the number that the file gives a kind of attachment.
fn number_of(kind: MdKind) -> u64 {
    DEBUG_KIND + 1 + kind as u64
}

impl Writer<'_> {
    pub(super) fn metadata(&mut self) {
        let (module, inventory) = (self.module, self.inventory);
        self.stream.enter(block::METADATA_KINDS);
        if !module.debug.is_empty() {
            self.stream.text_record(metadata::KIND, &[DEBUG_KIND], b"dbg");
        }
        for &kind in &inventory.kinds {
            self.stream.text_record(metadata::KIND, &[number_of(kind)], kind.keyword().as_bytes());
        }
        self.stream.exit();
        self.stream.enter(block::METADATA);
        self.metadata_strings();
        for &constant in &inventory.wrapped.items {
            let ty = self.ty(module.constants[constant].ty);
            self.stream.record(metadata::VALUE, &[ty, inventory[constant].into()]);
        }
        for &node in &inventory.tuples.items {
            let number = |item: &Option<_>| item.map_or(0, |it| inventory.node(module, it) + 1);
            self.operands.extend(module.metadata.items(node).iter().map(number));
            self.finish_record(match module.metadata[node] {
                MdNode::Tuple { distinct: true, .. } => metadata::DISTINCT_TUPLE,
                _ => metadata::TUPLE,
            });
        }
        self.debug_nodes();
        for (name, nodes) in &module.metadata.named {
            self.stream.text_record(metadata::NAME, &[], &module.symbols[*name]);
            self.operands.extend(nodes.iter().map(|&node| inventory.node(module, node)));
            self.finish_record(metadata::NAMED);
        }
        let variables =
            module.globals.iter().map(|(id, it)| (id.as_u32(), &it.debug[..], &it.attachments));
        let declarations = module.functions.iter().filter(|(_, function)| function.body.is_none());
        let declarations =
            declarations.map(|(id, it)| (inventory.function(id), &[][..], &it.attachments));
        for (value, debug, attachments) in variables.chain(declarations) {
            self.attachments(metadata::GLOBAL_ATTACHMENT, Some(value), debug, attachments.iter());
        }
        self.stream.exit();
    }

    /// Writes all strings as one blob: first their lengths, as a bitstream, and then their bytes.
    fn metadata_strings(&mut self) {
        const STRINGS: Abbreviation =
            Abbreviation::new(0, metadata::STRINGS, &[Vbr(6), Vbr(6), Blob]);
        let symbols = &self.module.symbols;
        let strings = self.inventory.strings.items.iter().map(|&text| &symbols[text]);
        if strings.len() == 0 {
            return;
        }
        let mut lengths = Stream::default();
        strings.clone().for_each(|text| lengths.vbr(text.len() as u64, 6));
        let lengths = lengths.finish();
        self.stream.define(STRINGS);
        self.stream.abbreviated(&STRINGS, &[strings.len() as u64, lengths.len() as u64]);
        self.stream.blob([&lengths[..]].into_iter().chain(strings));
    }

    /// Writes a record with the number of the attachments' owner, if it is given, and then the
    /// attachments, of which `debug` has those for `!dbg`. It writes nothing if there are none.
    pub(super) fn attachments(
        &mut self,
        code: u32,
        owner: Option<u32>,
        debug: &[Di],
        attachments: impl Iterator<Item = (MdKind, Md)>,
    ) {
        let (module, inventory) = (self.module, self.inventory);
        let debug = debug
            .iter()
            .filter_map(|&it| Some([DEBUG_KIND, inventory.debug_node(module.debug.get(it))?]));
        let others =
            attachments.map(|(kind, node)| [number_of(kind), inventory.node(module, node)]);
        for pair in debug.chain(others) {
            if self.operands.is_empty() {
                self.operands.extend(owner.map(u64::from));
            }
            self.operands.extend(pair);
        }
        if !self.operands.is_empty() {
            self.finish_record(code);
        }
    }
}
