//! Collects the decorations of each id, and keeps those that the IR has no form for as metadata.
//!
//! That is `!spirv.Decorations`, a list of tuples such as `!{i32 5635, !"text"}` for
//! `UserSemantic "text"`. Drivers read it, and so does llspv when it writes SPIR-V.

use llspv_ir::{Align, Fault, Md, Result, Site, Type};
use llspv_spirv::{Category, Decoration, Enumerant, Kind, Op, Quantifier};
use rustc_hash::FxHashMap;

use super::ids::Entity;
use super::words::{Instruction, string, too_few_operands};
use super::{Lifter, require};

/// The most decorations on one id, which bounds every search among them.
const MOST: u32 = 256;

/// DPC++'s own form of `FuncParamAttr RuntimeAlignedINTEL`, whose operand is 1 if the hint holds.
/// The grammar has no such decoration.
pub(super) const RUNTIME_ALIGNED: Decoration = Decoration(5940);
/// The Khronos translator's decoration for a call through a pointer, which the grammar lacks too. Its
/// operands are the index of an argument and a `FunctionParameterAttribute`.
pub(super) const ARGUMENT_ATTRIBUTE: Decoration = Decoration(6409);

/// The decorations of all ids, as linked lists. The index 0 ends a list, so the others count
/// from 1.
#[derive(Default)]
pub(super) struct Lists {
    links: Vec<Link>,
    /// The `Offset`s of each struct, as pairs of a member and its offset.
    member_offsets: FxHashMap<u32, Vec<[u32; 2]>>,
    pub has_volatile: bool,
    pub has_packed: bool,
    pub has_fast_math: bool,
    /// Whether any decoration may have to be kept as metadata or as a string attribute.
    pub has_foreign: bool,
    /// For each kind of decoration that has been met, how many operands it needs.
    kinds: FxHashMap<Decoration, usize>,
}

impl Lists {
    /// Notes that the module has a decoration, and returns how many operands that needs.
    fn note_kind(&mut self, what: Decoration) -> Result<usize> {
        if let Some(&needed) = self.kinds.get(&what) {
            return Ok(needed);
        }
        if what.name().is_empty() && !matches!(what, RUNTIME_ALIGNED | ARGUMENT_ATTRIBUTE) {
            return Err(Fault::unsupported(format!("the decoration {what} is unknown")));
        }
        self.has_volatile |= what == Decoration::Volatile;
        self.has_packed |= what == Decoration::CPacked;
        self.has_fast_math |= what == Decoration::FPFastMathMode;
        self.has_foreign |= !has_form(what);
        let needed = what.operands().iter().filter(|it| it.quantifier == Quantifier::One).count();
        self.kinds.insert(what, needed);
        Ok(needed)
    }
}

#[derive(Clone, Copy)]
struct Link {
    /// The offset of the instruction that has the decoration.
    offset: u32,
    next: u32,
    /// The length of the list from here on.
    length: u32,
}

/// A decoration, with its operands.
#[derive(Clone, Copy)]
pub(super) struct Decorated<'a> {
    pub what: Decoration,
    pub operands: &'a [u32],
}

impl Decorated<'_> {
    /// Returns the first operand, or 0 if the decoration takes none.
    pub fn number(self) -> u32 {
        self.operands.first().copied().unwrap_or(0)
    }
}

impl<'a> Lifter<'a> {
    pub(super) fn note_decoration(&mut self, inst: &Instruction<'a>) -> Result<()> {
        match inst.op {
            Op::DecorationGroup => self.ids.define(inst, Entity::Other),
            Op::GroupDecorate => {
                let group = Vec::from_iter(self.links(inst.word(0)?));
                self.charge((group.len() * inst.operands.len()) as u64)?;
                for &id in inst.rest(1) {
                    group.iter().rev().try_for_each(|link| self.link(id, link.offset))?;
                }
                Ok(())
            }
            Op::GroupMemberDecorate => {
                let Some(offset) = self.decoration(inst.word(0)?, Decoration::Offset) else {
                    return Ok(());
                };
                for &[id, member] in inst.rest(1).as_chunks().0 {
                    self.note_offset(id, member, offset.number());
                }
                Ok(())
            }
            // The others that a kernel may put on a member are annotations for tools.
            Op::MemberDecorate | Op::MemberDecorateString => {
                if let [id, member, what, offset] = *inst.operands
                    && Decoration(what) == Decoration::Offset
                {
                    self.note_offset(id, member, offset);
                }
                Ok(())
            }
            _ => {
                let [id, what] = inst.first()?;
                let what = Decoration(what);
                let needed = self.decorations.note_kind(what)?;
                require(inst.rest(2).len() >= needed, "a decoration lacks an operand")?;
                self.link(id, inst.offset)
            }
        }
    }

    fn note_offset(&mut self, id: u32, member: u32, offset: u32) {
        self.decorations.member_offsets.entry(id).or_default().push([member, offset]);
    }

    fn link(&mut self, id: u32, offset: u32) -> Result<()> {
        let length = self.links(id).next().map_or(1, |first| first.length + 1);
        if length > MOST {
            return Err(Fault::limit(format!("%{id} has over {MOST} decorations")));
        }
        let (head, links) = (&mut self.ids.get_mut(id)?.decorations, &mut self.decorations.links);
        links.push(Link { offset, next: *head, length });
        *head = links.len() as u32;
        Ok(())
    }

    #[inline]
    fn links(&self, id: u32) -> impl Iterator<Item = Link> {
        let at = |index: u32| Some(self.decorations.links[index.checked_sub(1)? as usize]);
        std::iter::successors(at(self.ids.get(id).decorations), move |link| at(link.next))
    }

    /// Returns the decorations of an id, the last first.
    #[inline]
    pub(super) fn decorations(&self, id: u32) -> impl Iterator<Item = Decorated<'a>> {
        self.links(id).map(|link| {
            let (words, start) = (self.words, link.offset as usize);
            let end = start + Op::unpack(words[start]).1;
            Decorated { what: Decoration(words[start + 2]), operands: &words[start + 3..end] }
        })
    }

    #[inline]
    pub(super) fn decoration(&self, id: u32, what: Decoration) -> Option<Decorated<'a>> {
        self.decorations(id).find(|it| it.what == what)
    }

    /// Returns the alignment that the decorations of a pointer state, if they do.
    pub(super) fn stated_alignment(&mut self, id: u32) -> Result<Option<Align>> {
        let kinds = [Decoration::Alignment, Decoration::AlignmentId];
        let stated = self.decorations(id).find(|it| kinds.contains(&it.what));
        match stated {
            Some(it) if it.what == Decoration::AlignmentId => alignment(self.integer(it.number())?),
            Some(it) => alignment(it.number().into()),
            None => Ok(None),
        }
    }

    /// Refuses an `Offset` or an `ArrayStride` that is not where OpenCL lays the type out.
    pub(super) fn check_layout(&self, id: u32, ty: Type) -> Result<()> {
        let types = &self.b.module.types;
        let offsets = self.decorations.member_offsets.get(&id).map_or(&[][..], Vec::as_slice);
        let is_natural = |&[member, offset]: &[u32; 2]| {
            types.field_offsets(ty).get(member as usize) == Some(&offset.into())
        };
        let stride = self.decoration(id, Decoration::ArrayStride).zip(types.member(ty, 0));
        let is_dense = stride.is_none_or(|it| u64::from(it.0.number()) == types.size(it.1));
        if is_dense && offsets.iter().all(is_natural) {
            return Ok(());
        }
        Err(Fault::unsupported("an explicit layout that differs from OpenCL's is not supported"))
    }

    /// Returns the list for `!spirv.Decorations`, without the decorations that `is_lifted` accepts
    /// and those that always have a form in the IR. Returns `None` if none is left.
    pub(super) fn remaining_decorations(
        &mut self,
        id: u32,
        is_lifted: impl Fn(Decoration) -> bool,
    ) -> Result<Option<Md>> {
        if !self.decorations.has_foreign {
            return Ok(None);
        }
        let remaining = self.decorations(id).filter(|it| !has_form(it.what) && !is_lifted(it.what));
        let mut nodes = Vec::new();
        for Decorated { what, operands } in Vec::from_iter(remaining).into_iter().rev() {
            // Metadata holds the constant itself, and so the decoration is the one for literals.
            let number = match what {
                Decoration::MaxByteOffsetId => Decoration::MaxByteOffset,
                Decoration::ConditionalINTEL => {
                    return Err(Fault::unsupported("function variants are not supported"));
                }
                _ => what,
            };
            let mut items = vec![self.md_i32(number.0)];
            self.push_md_operands(&mut items, what.into(), operands)?;
            nodes.push(self.md_tuple(&items));
        }
        Ok(Some(nodes).filter(|nodes| !nodes.is_empty()).map(|nodes| self.md_tuple(&nodes)))
    }

    /// Appends an item for each operand of a decoration or an execution mode.
    pub(super) fn push_md_operands(
        &mut self,
        items: &mut Vec<Md>,
        owner: Enumerant,
        mut words: &[u32],
    ) -> Result<()> {
        self.charge(words.len() as u64)?;
        for info in owner.operands() {
            let mut is_wanted = info.quantifier == Quantifier::One || !words.is_empty();
            while is_wanted {
                items.push(self.md_operand(info.kind, &mut words)?);
                is_wanted = info.quantifier == Quantifier::Many && !words.is_empty();
            }
        }
        Ok(())
    }

    fn md_operand(&mut self, kind: Kind, words: &mut &[u32]) -> Result<Md> {
        if kind == Kind::LiteralString {
            let (text, rest) = string(words)?;
            *words = rest;
            return Ok(self.md_string(&text));
        }
        let word = *words.split_off_first().ok_or_else(too_few_operands)?;
        Ok(match kind {
            Kind::LiteralFloat => self.md_number(Type::FLOAT, word.into()),
            _ if kind.category() == Category::Id => {
                let value = self.integer(word)?;
                self.md_i32(u32::try_from(value).unwrap_or(u32::MAX))
            }
            _ => self.md_i32(word),
        })
    }

    /// Warns of the decorations on a value that has no instruction to hold them.
    #[cold]
    pub(super) fn warn_of_lost_decorations(&mut self, site: Site) {
        self.warn("decorations are left out: their instruction makes no new value", site);
    }
}

/// Reads an alignment in bytes. Old front ends write 0 for none. LLVM's back end passes a variable's
/// alignment through a signed byte, and so writes -128 for that of a `double16`.
#[inline]
pub(super) fn alignment(bytes: u64) -> Result<Option<Align>> {
    let bytes = if bytes == u64::from((-128_i32).cast_unsigned()) { 128 } else { bytes };
    let align = Align::from_bytes(bytes);
    require(align.is_some() || bytes == 0, "an alignment must be a power of two")?;
    Ok(align)
}

/// Whether a decoration becomes something of the IR's own wherever it is valid, or only permits
/// what the IR does anyway.
#[rustfmt::skip]
fn has_form(what: Decoration) -> bool {
    use Decoration as D;
    matches!(what,
        D::Alignment | D::AlignmentId | D::LinkageAttributes | D::FuncParamAttr | D::BuiltIn
        | D::Constant | D::Restrict | D::Aliased | D::SpecId | D::CPacked | D::FPFastMathMode
        | D::FPRoundingMode | D::SaturatedConversion | D::NoSignedWrap | D::NoUnsignedWrap
        | D::NoContraction | D::Uniform | D::UniformId | D::RelaxedPrecision
        | D::AliasScopeINTEL | D::NoAliasINTEL | RUNTIME_ALIGNED | ARGUMENT_ATTRIBUTE
    )
}
