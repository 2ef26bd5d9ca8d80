//! Lists the names that a library defines, without reading its module.
//!
//! Most of the libraries on a command line supply nothing. The records of a module's variables,
//! functions and aliases are enough to find that out, and all of its blocks can be skipped.

use llspv_ir::Result;

use super::codes::{self, block, module};
use super::stream::{Codes, Entry};
use super::{Reader, undefined};

/// Calls `found` with each name that the module defines for others, and the position of its record.
/// Returns `false` if the names are not in a string table, as they have been since LLVM 5.
pub(crate) fn list_exports(input: &[u8], mut found: impl FnMut(&[u8], u32)) -> Result<bool> {
    // All four kinds of record start with the name, and have these two operands in the same place.
    const CONTENT: usize = 4;
    const LINKAGE: usize = 5;
    let mut reader = Reader::default();
    let mut stream = reader.open_file(input)?;
    if reader.string_table.is_none() {
        return Ok(false);
    }
    stream.enter(block::MODULE)?;
    loop {
        stream.peek()?;
        let position = stream.position() as u32;
        let (is_defined, record) = match stream.next_or_head(&Codes::of(&[]), LINKAGE + 1)? {
            Entry::Record(code @ module::VERSION, record) => {
                reader.module_record(code, record)?;
                continue;
            }
            Entry::Record(module::FUNCTION, record) => (record.at_or_zero(CONTENT) == 0, record),
            Entry::Record(module::GLOBAL, record) => (record.at_or_zero(CONTENT) != 0, record),
            Entry::Record(module::ALIAS | module::IFUNC, record) => (true, record),
            Entry::Record(..) => continue,
            Entry::Block(_) => {
                stream.skip()?;
                continue;
            }
            Entry::End => return Ok(true),
        };
        let linkage = codes::linkage(record.at_or_zero(LINKAGE));
        if is_defined && !linkage.is_some_and(|linkage| linkage.is_local()) {
            let name = reader.name_in_table(record).ok_or_else(|| undefined("a name"))?;
            reader.spend(name.len())?;
            found(name, position);
        }
    }
}
