//! The module `llspv._native`, which is internal to the Python package in `python/llspv`.
//!
//! It keeps no state. Each function takes bytes and a dictionary of options, releases the GIL, and
//! returns plain data, of which the package makes its typed objects.

mod options;

use llspv::{Diagnostic, ErrorKind, LlvmForm, Options, Stage, Timing};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

create_exception!(_native, Failure, PyException, "Has the kind of an error, and its diagnostic.");

/// The fields of the package's `Diagnostic`.
#[derive(IntoPyObject)]
struct Fields {
    text: String,
    message: String,
    notes: Vec<String>,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    offset: Option<usize>,
    symbol: Option<String>,
    instruction: Option<String>,
    source_line: Option<String>,
}

impl Fields {
    fn of(diagnostic: &Diagnostic) -> Self {
        let position = diagnostic.position();
        Self {
            text: diagnostic.to_string(),
            message: diagnostic.message().into(),
            notes: diagnostic.notes().map(String::from).collect(),
            file: diagnostic.file().map(String::from),
            line: position.map(|it| it.line),
            column: position.map(|it| it.column),
            offset: position.map(|it| it.offset),
            symbol: diagnostic.symbol().map(String::from),
            instruction: diagnostic.instruction().map(String::from),
            source_line: diagnostic.source_line().map(String::from),
        }
    }
}

/// A module's bytes, its version unless it is PTX, its warnings and its timings.
type Module = (Vec<u8>, Option<String>, Vec<Fields>, Vec<(&'static str, f64)>);

fn module(
    bytes: Vec<u8>,
    version: Option<String>,
    warnings: &[Diagnostic],
    timings: &[Timing],
) -> Module {
    let timings = timings.iter().map(|it| (it.stage, it.duration.as_secs_f64()));
    (bytes, version, warnings.iter().map(Fields::of).collect(), timings.collect())
}

/// Runs `work` without the GIL, and raises its error.
fn run<T: Send>(
    settings: &Bound<PyDict>,
    work: impl FnOnce(&Options) -> Result<T, llspv::Error> + Send,
) -> PyResult<T> {
    let options = options::parse(settings)?;
    let outcome = settings.py().detach(|| llspv_embed::isolated(|| work(&options)))?;
    outcome.map_err(|error| {
        let kind = match error.kind() {
            ErrorKind::InvalidInput => "invalid_input",
            ErrorKind::Unsupported => "unsupported",
            ErrorKind::Limit => "limit",
            _ => "internal",
        };
        Failure::new_err((kind, Fields::of(error.diagnostic())))
    })
}

#[pymodule]
mod _native {
    use super::*;

    #[pymodule_export]
    use super::Failure;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn compile(input: &[u8], settings: &Bound<PyDict>) -> PyResult<Module> {
        run(settings, |options| {
            let output = llspv::compile(input, options)?;
            let version = output.ptx().is_none().then(|| output.version().to_string());
            Ok(module(output.to_bytes(), version, output.warnings(), output.timings()))
        })
    }

    #[pyfunction]
    fn write_ir(
        input: &[u8],
        settings: &Bound<PyDict>,
        as_text: bool,
        from_spirv: bool,
    ) -> PyResult<Module> {
        let form = if as_text { LlvmForm::Text } else { LlvmForm::Bitcode };
        let write = if from_spirv { llspv::reverse } else { llspv::write_ir };
        run(settings, |options| {
            let output = write(input, options, form)?;
            let version = Some(output.version().to_string());
            Ok(module(output.bytes().into(), version, output.warnings(), output.timings()))
        })
    }

    /// Returns a report as text and as JSON, with its warnings.
    #[pyfunction]
    fn report(input: &[u8], settings: &Bound<PyDict>) -> PyResult<(String, String, Vec<Fields>)> {
        run(settings, |options| {
            let report = llspv::report(input, options)?;
            let json = serde_json::to_string(&report).unwrap_or_default();
            Ok((report.to_string(), json, report.warnings.iter().map(Fields::of).collect()))
        })
    }

    #[pyfunction]
    fn print_ir(input: &[u8], settings: &Bound<PyDict>, stage: String) -> PyResult<String> {
        let stage = match stage.as_str() {
            "read" => Stage::Read,
            "legalized" => Stage::Legalized,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "`{stage}` is not `read` or `legalized`"
                )));
            }
        };
        run(settings, |options| llspv::print_ir(input, options, stage))
    }

    #[pyfunction]
    fn disassemble(py: Python, input: &[u8]) -> PyResult<String> {
        run(&PyDict::new(py), |_| llspv::disassemble(input))
    }

    #[pyfunction]
    fn spec_constants(py: Python, input: &[u8]) -> PyResult<Vec<(u32, u32, bool, u64)>> {
        let all = run(&PyDict::new(py), |_| llspv::spec_constants(input))?;
        Ok(all.iter().map(|it| (it.id, it.bits, it.is_float, it.default)).collect())
    }

    #[pyfunction]
    fn is_spirv(input: &[u8]) -> bool {
        llspv::is_spirv(input)
    }
}
