//! Parses `blockaddress` and `indirectbr`, which become numbers and a `switch`.
//!
//! A block's number is its place in its function, which a constant may ask for before that function
//! has been read. A second parser of the same text, the scout, then reads the function just for its
//! labels.

use llspv_ir::{Constant, Func, Function, Op, Result, Site, Type};
use rustc_hash::FxHashMap;

use super::entities::Entity;
use super::names::Name;
use super::{Parser, invalid};
use crate::upgrade;

/// What a parser does about the addresses of blocks.
#[derive(Default)]
pub(super) enum Scouting<'a> {
    /// It has met none.
    #[default]
    NotNeeded,
    Sends(Box<Scout<'a>>),
    /// It is the scout, and has these labels from the function that it is reading.
    Collects(Vec<Name>),
}

pub(super) struct Scout<'a> {
    parser: Parser<'a>,
    /// The definitions that it has yet to read.
    unread: FxHashMap<Func, Entity>,
    /// The index of each block in those that it has read, by the scout's own name for it.
    indices: FxHashMap<(Func, Name), usize>,
}

impl<'a> Scout<'a> {
    fn new(text: &'a [u8]) -> Result<Self> {
        let mut parser = Parser::at_start(text, crate::Options::BARE);
        parser.scouting = Scouting::Collects(Vec::new());
        let defined = |entity: Entity| match entity.site {
            Site::Function(func) if entity.is_defined => Some((func, entity)),
            _ => None,
        };
        let unread = parser.heads()?.1.into_iter().filter_map(defined).collect();
        Ok(Self { parser, unread, indices: FxHashMap::default() })
    }

    /// Returns the index in `func` of the block whose name is at the offset `at`.
    fn find(&mut self, func: Func, at: usize) -> Result<usize> {
        if let Some(entity) = self.unread.remove(&func) {
            self.parser.scouting = Scouting::Collects(Vec::new());
            let read = self.parser.body(&entity, func, &mut Function::default());
            read.inspect_err(|_| self.parser.code.abandon())?;
            if let Scouting::Collects(labels) = &self.parser.scouting {
                self.indices.extend(labels.iter().map(|&label| (func, label)).zip(0..));
            }
        }
        let name = self.parser.read_at(at, |parser| parser.name(1))?;
        let missing = || self.parser.bad_name(at, '%', name, "is not a block of that function");
        self.indices.get(&(func, name)).copied().ok_or_else(missing)
    }
}

impl Parser<'_> {
    /// Parses `blockaddress(@function, %block)`.
    #[cold]
    pub(super) fn block_address(&mut self, ty: Type) -> Result<Constant> {
        self.input.expect_word("blockaddress")?;
        self.input.expect(b'(')?;
        let at = self.input.offset();
        let name = if self.input.peek() == b'@' { Some(self.name(1)?) } else { None };
        let func = name.and_then(|name| self.module.constants.function(self.globals.get(name)?));
        let func = func.ok_or_else(|| invalid(at, "expected the name of a function"))?;
        self.input.expect(b',')?;
        if self.input.peek() != b'%' {
            return Err(self.input.expected("the name of a block"));
        }
        if let Scouting::NotNeeded = self.scouting {
            self.scouting = Scouting::Sends(Box::new(Scout::new(self.input.text())?));
        }
        let index = match &mut self.scouting {
            Scouting::Sends(scout) => scout.find(func, self.input.offset())?,
            _ => 0,
        };
        self.input.skip_item()?;
        self.input.expect(b')')?;
        Ok(upgrade::block_address(&mut self.module, ty, index as u64))
    }

    /// Parses the operands of `indirectbr`, and returns the terminator that it becomes.
    #[cold]
    pub(super) fn indirect_branch(&mut self) -> Result<Op> {
        let address = self.typed_value()?.1;
        self.input.expect(b',')?;
        self.input.expect(b'[')?;
        let label = |this: &mut Self| this.input.expect_word("label").and_then(|()| this.block());
        let destinations: Vec<_> = self.list(b']', label)?;
        let op = upgrade::indirect_branch(&mut self.code.body, address, &destinations);
        self.code.indirect_branches.push(self.code.body.insts.next_key());
        Ok(op)
    }
}
