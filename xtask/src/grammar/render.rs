//! Writes the grammar as Rust source: named constants, and tables that refer to each other by
//! index. The tables hold no pointers, so a position-independent program has nothing in them to
//! relocate when it starts.

use std::collections::{BTreeSet, HashMap};

use super::json::{Entry, Kind, Operand};

const LINE_WIDTH: usize = 120;

/// A table in which equal runs of items are stored once.
#[derive(Default)]
struct Pool {
    items: Vec<String>,
    starts: HashMap<Vec<String>, usize>,
}

impl Pool {
    /// Returns the index at which `run` starts, after adding it if it is new.
    fn start(&mut self, run: Vec<String>) -> usize {
        *self.starts.entry(run).or_insert_with_key(|run| {
            self.items.extend_from_slice(run);
            self.items.len() - run.len()
        })
    }

    /// Adds `run`, and returns its start and length, packed as `llspv-spirv`'s `Span` expects.
    fn span(&mut self, run: impl Iterator<Item = String>) -> usize {
        let run: Vec<_> = run.collect();
        let len = run.len();
        assert!(len < 256, "a span holds at most 255 items");
        self.start(run) << 8 | len
    }
}

/// The items of each generated table, as Rust expressions. The one-letter functions in them are the
/// constructors in `llspv-spirv`'s `grammar/rows.rs`.
#[derive(Default)]
struct Tables {
    text: Pool,
    operands: Pool,
    capabilities: Pool,
    extensions: Pool,
    needs: Pool,
    rows: Vec<String>,
    names: Vec<String>,
    kinds: Vec<String>,
}

impl Tables {
    /// Adds `text` to the one string that holds all names, and returns its span.
    fn text(&mut self, text: &str) -> usize {
        // One item for each byte, so that positions in the pool are positions in the string.
        self.text.span(text.chars().filter(|c| c.is_ascii_graphic() || *c == ' ').map(
            |c| match c {
                ' ' => r"\x20".to_owned(),
                _ => c.escape_default().to_string(),
            },
        ))
    }

    fn operand(&mut self, operand: &Operand) -> String {
        let quantifier = match operand.quantifier {
            None => "One",
            Some('?') => "Optional",
            Some(_) => "Many",
        };
        format!("o(K::{},Q::{quantifier},{})", operand.kind, self.text(&operand.name))
    }

    /// Returns the index of the versions, capabilities and extensions that `entry` requires.
    fn needs(&mut self, entry: &Entry) -> usize {
        let version = |text: &str| text.strip_prefix("1.").unwrap_or("NEVER").to_owned();
        let first = version(entry.version.as_deref().unwrap_or("1.0"));
        let last = version(entry.last_version.as_deref().unwrap_or("None"));
        let capabilities =
            self.capabilities.span(entry.capabilities.iter().map(|name| format!("C::{name}")));
        // The builder takes the first extension that is allowed, so Khronos's come first. ALTERA's
        // come last, because drivers know them by their INTEL names.
        let mut extensions: Vec<_> = entry.extensions.iter().collect();
        extensions
            .sort_by_key(|name| (!name.starts_with("SPV_KHR"), name.starts_with("SPV_ALTERA")));
        let extensions = self.extensions.span(extensions.iter().map(|name| format!("E::{name}")));
        self.needs.start(vec![format!("n({first},{last},{capabilities},{extensions})")])
    }

    /// Adds a kind, with a row for each of its entries and an index of their names.
    fn add(&mut self, kind: &Kind) {
        let (first_row, first_name) = (self.rows.len(), self.names.len());
        let mut names = BTreeSet::new();
        for entry in &kind.entries {
            names.extend(entry.names().map(|name| (name, self.rows.len())));
            let operands: Vec<_> =
                entry.operands.iter().map(|operand| self.operand(operand)).collect();
            let operands = self.operands.span(operands.into_iter());
            let (name, needs) = (self.text(&entry.name), self.needs(entry));
            self.rows.push(format!(
                "r({},{name},{operands},{needs},G::{})",
                entry.value,
                class(entry)
            ));
        }
        for (name, row) in names {
            let name = self.text(name);
            self.names.push(format!("({name},{row})"));
        }
        let (name, rows, names) = (self.text(&kind.name), self.rows.len(), self.names.len());
        self.kinds.push(format!(
            "k({name},Category::{},[{first_row},{rows}],[{first_name},{names}])",
            kind.category
        ));
    }
}

/// Returns the variant of `Class` for an instruction.
fn class(entry: &Entry) -> String {
    match entry.class.as_deref() {
        None | Some("@exclude") => "Other".to_owned(),
        Some(tag) => tag.replace("_and_", "And").replace(['-', '_'], ""),
    }
}

/// Fills indented lines with `items`, each followed by `separator`, and ends each line with `end`.
fn fill(items: impl IntoIterator<Item = impl AsRef<str>>, separator: &str, end: &str) -> String {
    let (mut text, mut line) = (String::new(), String::new());
    for item in items {
        if line.len() + item.as_ref().len() + 6 > LINE_WIDTH {
            text += &format!("    {}{end}\n", std::mem::take(&mut line).trim_end());
        }
        line += item.as_ref();
        line += separator;
    }
    text + &format!("    {}{end}\n", line.trim_end())
}

/// Returns the source of `tables.rs`.
pub fn tables(kinds: &[Kind]) -> String {
    let mut tables = Tables::default();
    kinds.iter().for_each(|kind| tables.add(kind));
    let mut text = "use super::rows::{KindRow, NEVER, Needs, Row, k, n, o, r};\n\
        use super::{Capability as C, Category, Class as G, Extension as E, Kind as K, OperandInfo, Quantifier as Q};\n"
        .to_owned();
    text += &format!("\npub const ROW_COUNT: usize = {};\n", tables.rows.len());
    for (name, ty, items) in [
        ("KINDS", "KindRow", &tables.kinds),
        ("ROWS", "Row", &tables.rows),
        ("BY_NAME", "(u32, u16)", &tables.names),
        ("OPERANDS", "OperandInfo", &tables.operands.items),
        ("NEEDS", "Needs", &tables.needs.items),
        ("CAPABILITIES", "C", &tables.capabilities.items),
        ("EXTENSIONS", "E", &tables.extensions.items),
    ] {
        text += &format!(
            "\npub static {name}: [{ty}; {}] = [\n{}];\n",
            items.len(),
            fill(items, ", ", "")
        );
    }
    text + &format!("\npub const TEXT: &str = \"\\\n{}\";\n", fill(&tables.text.items, "", "\\"))
}

/// Returns the source of `names.rs`: a type for each kind, with a constant for each entry.
pub fn names(kinds: &[Kind]) -> String {
    let classes: BTreeSet<_> = kinds.iter().flat_map(|kind| &kind.entries).map(class).collect();
    let mut text = format!("pub(crate) const KIND_COUNT: usize = {};\n", kinds.len());
    for (doc, name, variants) in [
        ("What an operand is.", "Kind", fill(kinds.iter().map(|kind| &kind.name), ", ", "")),
        (
            "The section of the specification that describes an instruction.",
            "Class",
            fill(classes, ", ", ""),
        ),
    ] {
        text += &format!("\n/// {doc}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n");
        text += &format!("pub enum {name} {{\n{variants}}}\n");
    }
    for kind in kinds.iter().filter(|kind| !kind.entries.is_empty()) {
        let constants = kind.entries.iter().flat_map(|entry| {
            entry.names().map(|name| {
                let prefix = if name.starts_with(|c: char| c.is_ascii_digit()) {
                    kind.name.as_str()
                } else {
                    ""
                };
                format!("{prefix}{name} = {}", entry.value)
            })
        });
        let shape = if kind.category == "BitEnum" { "mask" } else { "values" };
        text += &format!("\n{shape}! {{ {}:\n{}}}\n", kind.name, fill(constants, ", ", ""));
    }
    text
}
