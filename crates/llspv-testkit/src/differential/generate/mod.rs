//! Generates well-defined programs from a seed.
//!
//! A program is a kernel with one buffer, which holds its inputs and gets a copy of every value that it
//! computes. It is a series of steps, each of which takes earlier values and adds new ones. Steps rely on
//! these rules for those values:
//!
//! - None is poison or undefined in any bit.
//! - The only NaN is the positive quiet one without payload, so a float's bits may be looked at.
//! - A pointer leads to a byte that never changes. That byte is observed, and never the address.

mod control;
mod function;
mod globals;
mod memory;
mod numbers;
mod operands;
mod operations;
mod template;
mod types;

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use function::Function;
pub use numbers::hex;
use types::{DATA_LAYOUT, Type, list};

/// How each function gets the address of the inputs.
pub const INPUT_ADDRESS: &str = "%input = getelementptr i8, ptr addrspace(1) %memory";

/// What the bytes between values hold, to show stray writes.
const FILLER: u8 = 0xa5;

/// The size of the tables of bytes that pointers lead to.
const TABLE_BYTES: usize = 32;

/// Turns off the vectoriser of Intel's runtime, which crashes on loops whose phis feed one another.
const UNVECTORISED: &str = "!vec_type_hint !{<4 x float> undef, i32 0}";

type Step = fn(&mut Generator);

/// Each kind of step, with its weight.
const STEPS: &[(usize, Step)] = &[
    (50, Generator::operation),
    (4, Generator::bitcast),
    (3, Generator::shuffle),
    (1, Generator::subvectors),
    (4, Generator::select),
    (3, Generator::replace_member),
    (1, Generator::pointer_arithmetic),
    (4, Generator::access_bytes),
    (3, Generator::access_members),
    (3, Generator::memory_intrinsic),
    (2, Generator::masked_access),
    (4, Generator::atomic),
    (3, Generator::initialized_global),
    (1, Generator::strict_float),
    (3, Generator::branch),
    (2, Generator::switch),
    (2, Generator::repeat),
    (3, Generator::call),
    (1, Generator::untaken_trap),
];

pub struct Program {
    pub seed: u64,
    /// Its name also starts those of the program's other symbols, so programs can share a module.
    pub kernel: String,
    pub definitions: String,
    declarations: BTreeSet<String>,
    /// Its entries in `llvm.used`.
    used: Vec<String>,
    /// What the buffer holds at the start.
    pub memory: Vec<u8>,
    /// The parts of the buffer, in the order in which they were generated.
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub bytes: Range<usize>,
    /// The instructions whose result it holds.
    pub origin: String,
}

struct Generator {
    rng: Rng,
    program: Program,
    function: Function,
    names: usize,
    steps_left: usize,
    /// How many branches, loops and calls enclose the current step.
    depth: usize,
    /// A program keeps to a few widths and vector lengths, so that its values meet.
    widths: [usize; 3],
    lengths: [usize; 2],
}

/// The program of `steps` steps for `seed`.
pub fn program(seed: u64, steps: usize) -> Program {
    let mut rng = Rng::with_seed(seed);
    let widths = [(); 3].map(|()| operands::pick_width(&mut rng));
    let lengths = [(); 2].map(|()| operands::pick_length(&mut rng));
    let program = Program {
        seed,
        kernel: format!("p{seed}"),
        definitions: String::new(),
        declarations: BTreeSet::new(),
        used: Vec::new(),
        memory: Vec::new(),
        slots: Vec::new(),
    };
    let function = Function::new();
    let mut generator = Generator {
        rng,
        program,
        function,
        names: 0,
        steps_left: steps,
        depth: 0,
        widths,
        lengths,
    };
    generator.pointer_tables();
    generator.steps(steps);
    generator.emit("ret void");
    let header =
        format!("define spir_kernel void @p{seed}(ptr addrspace(1) %memory) {UNVECTORISED}");
    generator.finish_function(&header, Function::new());
    let mut program = generator.program;
    program.memory.resize(program.memory.len().next_multiple_of(4) + 16, FILLER);
    program
}

/// A module for `spir64` that holds all of `programs`.
pub fn module<'a>(programs: impl Iterator<Item = &'a Program> + Clone) -> String {
    let mut text = format!(
        "target datalayout = \"{DATA_LAYOUT}\"\ntarget triple = \"spir64-unknown-unknown\"\n\n"
    );
    text.extend(programs.clone().map(|program| program.definitions.as_str()));
    let used: Vec<_> = programs.clone().flat_map(|program| &program.used).collect();
    if !used.is_empty() {
        text += &format!(
            "@llvm.used = appending global [{} x ptr] [{}], section \"llvm.metadata\"\n",
            used.len(),
            list(&used)
        );
    }
    let declarations: BTreeSet<_> = programs.flat_map(|program| &program.declarations).collect();
    text.extend(declarations.iter().map(|declaration| format!("declare {declaration}\n")));
    text
}

impl Generator {
    /// Takes up to `count` steps.
    fn steps(&mut self, count: usize) {
        for _ in 0..count {
            let Some(left) = self.steps_left.checked_sub(1) else { return };
            self.steps_left = left;
            let choices: Vec<_> =
                STEPS.iter().flat_map(|&(weight, step)| vec![step; weight]).collect();
            self.choose(&choices)(self);
        }
    }

    fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn symbol(&mut self, stem: &str) -> String {
        format!("@{}.{}", self.program.kernel.clone(), self.name(stem))
    }

    fn define(&mut self, definition: &str) {
        self.program.definitions += definition;
        self.program.definitions += "\n";
    }

    /// Appends `contents` to the buffer, and returns their offset.
    fn slot(&mut self, contents: &[u8], align: usize, origin: &str) -> usize {
        let memory = &mut self.program.memory;
        let start = memory.len().next_multiple_of(align);
        memory.resize(start, FILLER);
        memory.extend(contents);
        self.program.slots.push(Slot { bytes: start..memory.len(), origin: origin.to_owned() });
        start
    }

    fn random_bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count.div_ceil(2))
            .flat_map(|_| numbers::pick(&mut self.rng, &Type::Int(16)))
            .take(count)
            .collect()
    }
}
