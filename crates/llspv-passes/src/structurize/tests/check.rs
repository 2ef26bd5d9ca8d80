//! Structures a function, and checks the result.
//!
//! A small interpreter compares what the function does before and after, and `spirv-val` checks the
//! rules of structured control flow on a skeleton that has only the branches.

use std::fmt::Write;
use std::hash::BuildHasher;

use llspv_ir::{BinaryOp, Block, Body, EntityRef, Func, Module, Op, Predicate, Type, Value, print};
use llspv_testkit::process::Run;
use llspv_testkit::{spirv, tools};
use rustc_hash::FxBuildHasher;

use crate::structurize::{Constructs, Merge, structurize};

pub struct Structured {
    pub module: Module,
    pub body: Body,
    pub constructs: Constructs,
    /// The number of instructions and phi entries, divided by their number before the pass.
    pub growth: f64,
}

pub fn read(text: &str) -> Module {
    let module =
        llspv_llvm::read(text.as_bytes()).unwrap_or_else(|fault| panic!("{fault}\n{text}"));
    llspv_ir::verify(&module).unwrap_or_else(|fault| panic!("{fault}\n{text}"));
    module
}

/// Structures the first function of a module. Checks that the result is valid IR without tokens,
/// and that it does what the input did.
pub fn structure(text: &str) -> Structured {
    let (mut module, func) = (read(text), Func::new(0));
    let old = module.functions[func].body.clone().unwrap();
    let constructs = structurize(&mut module, func).unwrap();
    let both = || format!("{text}\n{}", print::module(&module));
    llspv_ir::verify(&module).unwrap_or_else(|fault| panic!("{fault}\n{}", both()));
    let body = module.functions[func].body.clone().unwrap();
    let has_token = |ty, op| ty == Type::TOKEN || matches!(op, Op::Bundle { .. });
    assert!(!body.insts.values().any(|inst| has_token(inst.ty, inst.op)));
    assert_eq!(body.origins.len(), body.insts.len());
    for seed in 0..6 {
        assert_eq!(trace(&module, &old, seed), trace(&module, &body, seed), "{}", both());
    }
    let size = |body: &Body| (body.insts.len() + body.edges.len()) as f64;
    Structured { growth: size(&body) / size(&old), module, body, constructs }
}

/// Interprets a body. Returns the arguments of its first 120 calls, followed by its result if it
/// returns before that. What each call returns is a hash that depends on `seed`.
fn trace(module: &Module, body: &Body, seed: u64) -> Vec<Vec<u64>> {
    // The value of an `alloca` is its contents. Using a value that is not set fails the test.
    let mut values = vec![None; body.insts.len()];
    values[0] = Some(seed);
    let get = |values: &[Option<u64>], value: Value| match value.inst() {
        Some(inst) => values[inst.index()].expect("the value is set"),
        None => module.constants.bits(value).unwrap(),
    };
    let (mut trace, mut previous, mut block) = (Vec::new(), Block::ENTRY, Block::ENTRY);
    while trace.len() < 120 {
        let entry = |edges: &[llspv_ir::Edge]| {
            get(&values, edges.iter().find(|edge| edge.block == previous).unwrap().value)
        };
        let entries: Vec<_> = body.phis(block).map(|(phi, edges)| (phi, entry(edges))).collect();
        entries.into_iter().for_each(|(phi, value)| values[phi.index()] = Some(value));
        previous = block;
        for inst in body.block_insts(block) {
            let get = |value| get(&values, value);
            let mut target = inst;
            let result = match body[inst].op {
                Op::Call { args, .. } if body[inst].ty == Type::I32 => {
                    trace.push(body[args].iter().map(|&arg| get(arg)).collect());
                    FxBuildHasher.hash_one((seed, trace.len(), trace.last())) >> 32
                }
                Op::Cast { value, .. } => get(value) & 1,
                Op::Binary { op: BinaryOp::And, lhs, rhs, .. } => get(lhs) & get(rhs),
                Op::Compare { predicate: Predicate::Ult, lhs, rhs, .. } => {
                    (get(lhs) < get(rhs)).into()
                }
                Op::Load { pointer, .. } => get(pointer),
                Op::Store { value, pointer, .. } => {
                    target = pointer.inst().unwrap();
                    get(value)
                }
                Op::Return { value } => {
                    trace.push(value.map(get).into_iter().collect());
                    trace.truncate(120);
                    return trace;
                }
                op => {
                    block = successor(body, op, get).unwrap_or(block);
                    continue;
                }
            };
            values[target.index()] = Some(result);
        }
    }
    trace.truncate(120);
    trace
}

fn successor(body: &Body, op: Op, get: impl Fn(Value) -> u64) -> Option<Block> {
    match op {
        Op::Jump { target } => Some(target),
        Op::Branch { condition, if_true, if_false } => {
            Some(if get(condition) == 1 { if_true } else { if_false })
        }
        Op::Switch { value, default, cases } => {
            let case = body[cases].iter().find(|case| get(case.value) == get(value));
            Some(case.map_or(default, |case| case.block))
        }
        Op::Unreachable => panic!("`unreachable` is reached"),
        _ => None,
    }
}

impl Structured {
    pub fn count(&self, wanted: impl Fn(Op) -> bool) -> usize {
        self.body.insts.values().filter(|inst| wanted(inst.op)).count()
    }

    /// Counts the gates. No input has a comparison, so each one belongs to a gate.
    pub fn gates(&self) -> usize {
        self.count(|op| matches!(op, Op::Compare { .. }))
    }

    /// Returns for each block how many constructs it is in, and how many of those are loops.
    pub fn depths(&self) -> Vec<(usize, usize)> {
        let mut open = Vec::new();
        let depth = |block| {
            open.pop_if(|&mut (merge, _)| merge == block);
            let construct = self.constructs[block].map(|construct| construct.merge);
            if let Some(Merge::Loop { merge, .. }) = construct {
                open.push((merge, true));
            }
            let depth = (open.len(), open.iter().filter(|construct| construct.1).count());
            if let Some(Merge::Selection { merge }) = construct {
                open.push((merge, false));
            }
            depth
        };
        self.body.blocks().map(depth).collect()
    }

    /// Returns the first two arguments of each call of `@step`, where they are constant, and its
    /// block.
    pub fn steps(&self) -> impl Iterator<Item = ([Option<u64>; 2], Block)> {
        self.body.insts.iter().filter_map(|(inst, data)| match data.op {
            Op::Call { args, .. } if data.ty == Type::I32 => {
                let known = |index: usize| self.module.constants.bits(self.body[args][index]);
                Some(([known(0), known(1)], self.body.block_of(inst)))
            }
            _ => None,
        })
    }

    /// Writes only the control flow, as a function in SPIR-V assembly.
    fn skeleton(&self, name: usize, text: &mut String) -> std::fmt::Result {
        let label = |block: Block| format!("%f{name}_{}", block.index());
        writeln!(text, "%f{name} = OpFunction %void None %type")?;
        for block in self.body.blocks() {
            writeln!(text, "{} = OpLabel", label(block))?;
            match self.constructs[block].map(|construct| construct.merge) {
                Some(Merge::Selection { merge }) => {
                    writeln!(text, "OpSelectionMerge {} None", label(merge))?;
                }
                Some(Merge::Loop { merge, continue_target }) => {
                    writeln!(text, "OpLoopMerge {} {} None", label(merge), label(continue_target))?;
                }
                None => {}
            }
            let (start, is_switch) = match self.body[self.body.terminator(block)].op {
                Op::Jump { .. } => ("OpBranch", false),
                Op::Branch { .. } => ("OpBranchConditional %true", false),
                Op::Switch { .. } => ("OpSwitch %zero", true),
                Op::Return { .. } => ("OpReturn", false),
                _ => ("OpUnreachable", false),
            };
            let target = |(index, to)| match is_switch && index > 0 {
                true => format!(" {index} {}", label(to)),
                false => format!(" {}", label(to)),
            };
            let targets: String = self.body.successors(block).enumerate().map(target).collect();
            writeln!(text, "{start}{targets}")?;
        }
        writeln!(text, "OpFunctionEnd")
    }
}

/// Has `spirv-val` check the control flow of all the functions.
pub fn validate(functions: &[Structured]) {
    let mut text = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %f0 "main"
OpExecutionMode %f0 LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%int = OpTypeInt 32 0
%zero = OpConstant %int 0
"#
    .to_owned();
    for (name, function) in functions.iter().enumerate() {
        function.skeleton(name, &mut text).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let (source, module) = (folder.path().join("f.spvasm"), folder.path().join("f.spv"));
    std::fs::write(&source, text).unwrap();
    let environment = ["--target-env", "vulkan1.3"].map(String::from);
    tools::spirv("spirv-as")
        .unwrap()
        .args(&environment)
        .arg(source)
        .arg("-o")
        .arg(&module)
        .read()
        .unwrap();
    spirv::validate(&module, &environment).unwrap();
}
