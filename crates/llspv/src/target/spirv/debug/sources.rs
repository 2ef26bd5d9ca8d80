//! Declares the source files, with their text if the input has it.

use llspv_ir::debug::{DebugInfo, Di, Field, Kind, Node, source_path};
use llspv_ir::{SecondaryMap, Symbol};
use llspv_spirv::{Limit, ShaderDebugInfo as Instruction};
use rustc_hash::FxHashMap;

use super::{DebugWriter, Words};
use crate::options::DebugInfoVersion;
use crate::target::spirv::writer::Writer;

#[derive(Default)]
pub(super) struct Sources {
    /// Several nodes may name one file.
    by_path: FxHashMap<Symbol, usize>,
    /// The text of each path that any of them has it for.
    texts: FxHashMap<Symbol, Symbol>,
    by_node: SecondaryMap<Di, Option<u32>>,
    files: Vec<Source>,
}

impl Sources {
    pub fn new(w: &mut Writer, info: &DebugInfo, version: DebugInfoVersion) -> Self {
        // In the other two sets, the Khronos translator looks for a checksum where the text would be.
        let files =
            info.nodes_of(Kind::File).take_while(|_| version == DebugInfoVersion::NonSemantic100);
        let embedded = files.filter(|file| file.number(Field::Source) != 0);
        let texts = embedded.map(|file| (path_of(w, file), file.text(Field::Source))).collect();
        Self { texts, ..Self::default() }
    }
}

fn path_of(w: &mut Writer, file: Node) -> Symbol {
    let [name, directory] =
        [Field::Name, Field::Directory].map(|it| &w.module.symbols[file.text(it)]);
    let path = source_path(name, directory).into_owned();
    w.module.symbols.intern(&path)
}

struct Source {
    /// The ids of the path and of the `DebugSource`.
    path: u32,
    id: u32,
    /// The length of each line. It is empty if the module does not have the text.
    lines: Vec<u32>,
}

/// A place in a file, as the operands of an instruction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Position {
    pub path: u32,
    pub source: u32,
    pub line: u32,
    pub column: u32,
}

impl DebugWriter<'_> {
    /// Returns a place in a file. With the file's text, it must lie within that, which `#line` can undo.
    #[inline]
    pub(super) fn position(
        &mut self,
        w: &mut Writer,
        file: Node,
        line: u32,
        column: u32,
    ) -> Position {
        let index = self.sources.by_node[file.id].unwrap_or_else(|| self.declare_source(w, file));
        let Source { path, id: source, ref lines } = self.sources.files[index as usize];
        let (line, column) = match lines.get(line.wrapping_sub(1) as usize) {
            _ if lines.is_empty() => (line, column),
            Some(&length) => (line, column.min(length + 1)),
            None => (0, 0),
        };
        Position { path, source, line, column }
    }

    /// Returns the operands for the file, the line and the column of a node. One without a file gets the empty path.
    pub(super) fn place_of(&mut self, w: &mut Writer, node: Node) -> [u32; 3] {
        let [line, column] = [Field::Line, Field::Column].map(|it| node.number(it) as u32);
        let Position { source, line, column, .. } =
            self.position(w, node.get(Field::File), line, column);
        [source, self.number(w, line), self.number(w, column)]
    }

    /// Whether a file that has been declared has its text.
    pub(crate) fn has_source_text(&self) -> bool {
        self.sources.files.iter().any(|file| !file.lines.is_empty())
    }

    #[cold]
    fn declare_source(&mut self, w: &mut Writer, file: Node) -> u32 {
        let path = path_of(w, file);
        let next = self.sources.files.len();
        let index = *self.sources.by_path.entry(path).or_insert(next);
        if index == next {
            let source = self.source(w, path);
            self.sources.files.push(source);
        }
        *self.sources.by_node[file.id].insert(index as u32)
    }

    fn source(&mut self, w: &mut Writer, path: Symbol) -> Source {
        let text = self.sources.texts.get(&path).copied().unwrap_or_default();
        let text = String::from_utf8_lossy(&w.module.symbols[text]).replace('\0', " ");
        let (mut rest, mut pieces) = (text.as_str(), Vec::new());
        while !rest.is_empty() {
            let piece;
            (piece, rest) =
                rest.split_at(rest.floor_char_boundary(Limit::STRING_LENGTH.maximum as usize));
            pieces.push(w.spirv.string(piece).get());
        }
        let path = self.string(w, path);
        let operands = Words::from_iter([path].into_iter().chain(pieces.first().copied()));
        let id = self.declare(w, Instruction::DebugSource, &operands);
        for &piece in pieces.iter().skip(1) {
            self.declare(w, Instruction::DebugSourceContinued, &[piece]);
        }
        let lines = text.lines().flat_map(|line| line.split('\r'));
        Source { path, id, lines: lines.map(|line| line.len() as u32).collect() }
    }
}
