//! Reads text for the linker, which may ask for each body only when it turns out to be needed.
//!
//! The outline jumps over a body by counting brackets, so one that is not used is never parsed.

use std::mem;

use llspv_ir::{Func, Module, Result, Site};
use rustc_hash::FxHashMap;

use super::Parser;
use super::entities::Entity;
use crate::Options;
use crate::opened::{Comdats, Definitions, GlobalValue, Opened, Unread};

/// Reads a module for the linker.
pub(crate) fn open(text: &[u8], options: Options, when: Definitions) -> Result<Opened<'_>> {
    let mut parser = Parser { comdats: Some(Comdats::default()), ..Parser::new(text, options)? };
    let (outline, entities) = parser.heads()?;
    let (mut now, mut later) = (Vec::new(), FxHashMap::default());
    for entity in entities {
        match entity.site {
            Site::Function(func) if entity.is_defined && when == Definitions::OnRequest => {
                later.insert(func, entity);
            }
            _ => now.push(entity),
        }
    }
    parser.definitions(&now)?;
    parser.named_metadata(&outline.named_metadata)?;
    let (module, comdats) = (mem::take(&mut parser.module), parser.comdats.take());
    let unread = (!later.is_empty()).then(|| Box::new(Skipped { parser, bodies: later }) as _);
    Ok(Opened { module, comdats: comdats.unwrap_or_default(), unread })
}

struct Skipped<'a> {
    parser: Parser<'a>,
    bodies: FxHashMap<Func, Entity>,
}

impl Unread for Skipped<'_> {
    fn has(&self, value: GlobalValue) -> bool {
        matches!(value, GlobalValue::Function(func) if self.bodies.contains_key(&func))
    }

    fn read(&mut self, module: &mut Module, value: GlobalValue) -> Result<()> {
        let GlobalValue::Function(func) = value else { return Ok(()) };
        let Some(entity) = self.bodies.remove(&func) else { return Ok(()) };
        mem::swap(&mut self.parser.module, module);
        let result = self.parser.definition(&entity);
        mem::swap(&mut self.parser.module, module);
        result
    }
}
