//! Writes a module that has been adapted to a release as bitcode.
//!
//! The file has an identification block, the module and a string table. It has no index of the
//! functions' bodies: a reader that loads them lazily finds them by skipping from block to block.

mod attributes;
mod constants;
mod debug;
mod encode;
mod forms;
mod functions;
mod instructions;
mod metadata;
mod stream;
mod types;

use llspv_ir::print::Dialect;
use llspv_ir::{Function, Module, Symbol, Type, threads};

use self::forms::Forms;
use self::stream::Field::{Blob, Vbr, Zero};
use self::stream::{Abbreviation, Stream};
use super::Release;
use super::inventory::Inventory;
use crate::bitcode::codes::{block, identification, module};

struct Writer<'m> {
    module: &'m Module,
    inventory: &'m Inventory,
    dialect: Dialect,
    forms: Forms,
    stream: Stream,
    /// The operands of the record that is being put together.
    operands: Vec<u64>,
    /// The value number of each instruction of the current function.
    locals: Vec<u32>,
    /// The operands of its last location.
    last_location: Option<[u64; 4]>,
}

/// The code of the only kind of record in the blocks of bundle tags, of scopes and of strings.
const SOLE_RECORD: u32 = 1;

/// The fields are the place and length of the name, the type, the convention, whether this is a
/// declaration, the linkage, the attributes, the visibility and the address space. The zeros are
/// for what the IR does not have, such as a section and a comdat.
#[rustfmt::skip]
const FUNCTION: Abbreviation = Abbreviation::new(0, module::FUNCTION, &[
    Vbr(16), Vbr(8), Vbr(8), Vbr(8), Vbr(2), Vbr(6), Vbr(6), Zero, Zero, Vbr(2),
    Zero, Zero, Zero, Zero, Zero, Zero, Zero, Zero, Vbr(2),
]);

/// Writes the file. With several `threads`, each helper writes the bodies of one run of functions,
/// and the bytes are the same.
pub(super) fn write(
    module: &Module,
    inventory: &Inventory,
    release: Release,
    threads: usize,
) -> Vec<u8> {
    const MAGIC: [u8; 4] = *b"BC\xC0\xDE";
    let (dialect, forms) = (release.dialect(module), Forms::of(module, inventory));
    let new_writer = |stream| {
        let (operands, locals, last_location) = Default::default();
        Writer { module, inventory, dialect, forms, stream, operands, locals, last_location }
    };
    let write_run = |run, stream| {
        let mut writer = new_writer(stream);
        writer.bodies(run);
        writer.stream
    };
    let functions = module.functions.values().as_slice();
    let (own, others) = share_out(functions, inventory, threads);
    let mut writer = new_writer(Stream::with_capacity(room(functions)));
    // The caller allocates each stream, since its heap has pages that were used before.
    let task = |&run| {
        let stream = Stream::nested(room(run));
        move || write_run(run, stream)
    };
    let tasks = others.iter().map(task).collect();
    let ((), mut streams) = threads::with_helpers(tasks, || {
        writer.stream.fixed(u32::from_le_bytes(MAGIC), 32);
        writer.identification(release);
        writer.open_module();
        writer.bodies(own);
    });
    if streams.len() < others.len() {
        streams = others.iter().map(|run| task(run)()).collect();
    }
    streams.iter().for_each(|stream| writer.stream.append(stream));
    writer.stream.exit();
    writer.string_table();
    writer.stream.finish()
}

fn instructions(function: &Function) -> usize {
    function.body.as_ref().map_or(0, |body| body.insts.len())
}

/// Returns how many bytes to reserve for these functions, which is a little more than they are
/// likely to take. Too few would make the stream grow, which copies it.
fn room(functions: &[Function]) -> usize {
    4096 + functions.iter().map(|function| 64 + 7 * instructions(function)).sum::<usize>()
}

/// Splits the functions into a first run and one for each helper, so that every thread has about
/// the same work. The first thread also writes a record for each constant and function.
fn share_out<'a>(
    mut functions: &'a [Function],
    inventory: &Inventory,
    threads: usize,
) -> (&'a [Function], Vec<&'a [Function]>) {
    let records = functions.iter().map(instructions).sum::<usize>();
    let share = (records + inventory.first_local() as usize) / threads;
    let mut runs = Vec::new();
    for _ in 1..threads {
        let mut taken = 0;
        let is_enough = |function| {
            taken += instructions(function);
            taken >= share
        };
        let run;
        (functions, run) = functions.split_at(functions.iter().rposition(is_enough).unwrap_or(0));
        runs.push(run);
    }
    runs.reverse();
    (functions, runs)
}

impl<'m> Writer<'m> {
    #[inline]
    fn ty(&self, ty: Type) -> u64 {
        self.inventory.types.number(ty)
    }

    /// Writes a record with the operands that have been gathered, and forgets them.
    fn finish_record(&mut self, code: u32) {
        self.stream.record(code, &self.operands);
        self.operands.clear();
    }

    fn push_text(&mut self, text: Symbol) {
        self.operands.extend(self.module.symbols[text].iter().map(|&byte| u64::from(byte)));
    }

    fn identification(&mut self, Release(release): Release) {
        let producer = format!("llspv for LLVM {release}");
        self.stream.enter(block::IDENTIFICATION);
        self.stream.text_record(identification::PRODUCER, &[], producer.as_bytes());
        self.stream.record(identification::EPOCH, &[0]);
        self.stream.exit();
    }

    /// Writes the module's block up to the bodies of its functions.
    fn open_module(&mut self) {
        /// This version has relative value numbers and a string table.
        const VERSION: u64 = 2;
        let (module, inventory) = (self.module, self.inventory);
        self.stream.enter(block::MODULE);
        self.stream.record(module::VERSION, &[VERSION]);
        self.function_abbreviations();
        self.types();
        self.attributes();
        let header = [
            (module::TRIPLE, &module.symbols[module.triple]),
            (module::DATA_LAYOUT, module.types.data_layout().text().as_bytes()),
            (module::SOURCE_FILENAME, &module.symbols[module.source_filename]),
        ];
        let sections = inventory.sections.items.iter();
        let sections = sections.map(|&section| (module::SECTION, &module.symbols[section]));
        for (code, text) in header.into_iter().filter(|it| !it.1.is_empty()).chain(sections) {
            self.stream.text_record(code, &[], text);
        }
        self.globals();
        self.constants();
        self.metadata();
        let tags = inventory.bundle_tags.items.iter().map(|&tag| &module.symbols[tag]);
        self.strings(block::BUNDLE_TAGS, tags);
        let scopes = encode::SCOPES.map(|scope| self.dialect.scope_name(scope).as_bytes());
        self.strings(block::SYNC_SCOPES, scopes.into_iter());
    }

    /// Writes a block with one record for each string, unless there are none.
    fn strings(&mut self, block: u32, strings: impl ExactSizeIterator<Item = &'m [u8]>) {
        if strings.len() > 0 {
            self.stream.enter(block);
            strings.for_each(|text| self.stream.text_record(SOLE_RECORD, &[], text));
            self.stream.exit();
        }
    }

    /// Declares the variables, functions and aliases, which gives them their value numbers.
    fn globals(&mut self) {
        /// This says that the record has the type of the variable's content.
        const EXPLICIT_TYPE: u64 = 2;
        let (module, inventory, mut end) = (self.module, self.inventory, 0);
        let mut next_name = |name: Symbol| {
            let len = module.symbols[name].len() as u64;
            end += len;
            [end - len, len]
        };
        for global in module.globals.values() {
            self.operands.extend(next_name(global.name));
            self.operands.extend([
                self.ty(global.value_type),
                u64::from(global.is_constant) | EXPLICIT_TYPE | u64::from(global.space.0) << 2,
                global.initializer.map_or(0, |initializer| u64::from(inventory[initializer]) + 1),
                encode::linkage(global.linkage),
                global.align.map_or(0, encode::alignment),
                inventory.sections.number_or_zero(global.section),
                global.visibility as u64,
                global.thread_local.into(),
                0,
                global.externally_initialized.into(),
                0,
                0,
                inventory.lists.number_or_zero(global.attributes),
            ]);
            self.finish_record(module::GLOBAL);
        }
        self.stream.define(FUNCTION);
        for function in module.functions.values() {
            let [start, len] = next_name(function.name);
            let mut operands = [0; FUNCTION.fields.len()];
            operands[..10].copy_from_slice(&[
                start,
                len,
                self.ty(function.signature),
                function.convention.0.into(),
                function.body.is_none().into(),
                encode::linkage(function.linkage),
                inventory.lists.number_or_zero(function.attributes),
                0,
                0,
                function.visibility as u64,
            ]);
            operands[FUNCTION.fields.len() - 1] = function.space.0.into();
            self.stream.abbreviated(&FUNCTION, &operands);
        }
        for alias in module.aliases.values() {
            self.operands.extend(next_name(alias.name));
            self.operands.extend([
                self.ty(alias.value_type),
                alias.space.0.into(),
                inventory[alias.aliasee].into(),
                encode::linkage(alias.linkage),
                alias.visibility as u64,
            ]);
            self.finish_record(module::ALIAS);
        }
    }

    /// Writes the names of the globals end to end, in the order of their records.
    fn string_table(&mut self) {
        const NAMES: Abbreviation = Abbreviation::new(0, SOLE_RECORD, &[Blob]);
        let module = self.module;
        let variables = module.globals.values().map(|global| global.name);
        let functions = module.functions.values().map(|function| function.name);
        let names = variables.chain(functions).chain(module.aliases.values().map(|it| it.name));
        self.stream.enter(block::STRING_TABLE);
        self.stream.define(NAMES);
        self.stream.abbreviated(&NAMES, &[]);
        self.stream.blob(names.map(|name| &module.symbols[name]));
        self.stream.exit();
    }
}
