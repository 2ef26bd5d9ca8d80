//! The modules that every input is linked with: the libraries, and with `--link` the inputs after
//! the first.

use std::path::PathBuf;

use llspv::Options;

use crate::Reported;
use crate::files::Stream;
use crate::messages::Messages;

/// The name and contents of each module. Both the options and the messages that quote a module need
/// its bytes until the process ends, so they are never freed.
#[derive(Default)]
pub struct Companions(Vec<(String, &'static [u8])>);

impl Companions {
    /// Reads the modules, and adds them to the options.
    pub fn read(
        linked: &[PathBuf],
        libraries: &[PathBuf],
        options: &mut Options,
        messages: &mut Messages,
    ) -> Result<Self, Reported> {
        let mut companions = Self::default();
        for (index, path) in linked.iter().chain(libraries).enumerate() {
            let source = Stream::named(path);
            let name = source.input_name();
            let bytes: &[u8] = Box::leak(Box::new(source.read(messages)?));
            let add = if index < linked.len() { Options::link } else { Options::library };
            *options = add(std::mem::take(options), name.clone(), bytes);
            companions.0.push((name, bytes));
        }
        Ok(companions)
    }

    pub fn find(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|it| it.0 == name).map(|it| it.1)
    }
}
