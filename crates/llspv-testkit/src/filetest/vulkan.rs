//! The file tests' side for kernels on Vulkan: which tests for OpenCL are repeated there, and what
//! their directives then mean.

use std::mem;
use std::path::Path;

use anyhow::Result;

use super::run::Runner;
use super::{Output, directives, repeat};

const ENVIRONMENT: &str = "--target-env";

/// Whether a test that is written for OpenCL is repeated for Vulkan.
pub fn applies(source: &str, test: &directives::Directives) -> bool {
    test.vulkan.applies(source, test, false)
}

/// Changes a test's directives to what they mean for `output`.
pub(super) fn adapt(test: &mut directives::Directives, output: Output) {
    if output == Output::AlsoVulkan {
        let mut own = mem::take(&mut test.vulkan);
        own.flags.extend(test.flags.iter().filter(|flag| flag.starts_with("-mtriple=")).cloned());
        repeat::adapt(test, own);
    }
    if output.is_kernel_for_vulkan() {
        let mut words = test.flags.iter().flat_map(|flag| flag.split('='));
        let named = words.find(|word| word.starts_with("vulkan")).map(str::to_owned);
        let is_for_clspv = test.flags.iter().any(|flag| flag.contains("physical-storage-buffers"));
        let environment = [ENVIRONMENT.into(), named.clone().unwrap_or("vulkan1.3".into())];
        test.flags.extend(environment.iter().filter(|_| named.is_none() && !is_for_clspv).cloned());
        test.validator_flags = environment.into();
    }
}

impl Runner<'_> {
    /// Compiles the text for Vulkan, checks the module, and runs it.
    pub(super) fn check_on_vulkan(&self, text: &Path) -> Result<()> {
        let module = self.check_module(text)?;
        self.check_legalized(text)?;
        self.execute(vec![module])
    }
}
