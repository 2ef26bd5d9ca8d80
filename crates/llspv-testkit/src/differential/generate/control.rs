//! Generates the steps that branch, loop and call. Each has other steps nested inside, and passes
//! values of random types through phis, parameters and results.

use std::mem;

use super::Generator;
use super::function::{Block, Function, Value};
use super::numbers::{from_bits, literal};
use super::types::{PRIVATE, Type, list};

/// How deeply branches, loops and calls may nest.
const DEEPEST: usize = 3;

/// An edge of the control-flow graph: the values that it passes to phis, and the block that it
/// leaves.
type Edge = (Vec<Value>, Block);

impl Generator {
    fn nested_steps(&mut self) {
        if self.depth < DEEPEST {
            self.depth += 1;
            let count = self.rng.usize(..=3);
            self.steps(count);
            self.depth -= 1;
        }
    }

    fn some_types(&mut self) -> Vec<Type> {
        (0..self.rng.usize(1..=2)).map(|_| self.any_type()).collect()
    }

    /// Returns an edge from the current block with values of `types`. The caller must then end the
    /// block.
    fn edge(&mut self, types: &[Type]) -> Edge {
        (types.iter().map(|ty| self.value(ty)).collect(), self.function.current)
    }

    /// Fills `block` with steps that end in a branch to `next`.
    fn arm(&mut self, block: Block, next: Block, types: &[Type]) -> Edge {
        let dominating = self.function.values.len();
        self.function.current = block;
        self.nested_steps();
        let edge = self.edge(types);
        self.emit(format!("br label {next}"));
        self.function.values.truncate(dominating);
        edge
    }

    /// Defines `phis` at the top of `block`, and returns the definitions.
    fn define_phis(&mut self, block: Block, phis: &[Value], edges: &[Edge]) -> Vec<String> {
        let incoming = |index: usize| {
            edges.iter().map(|(values, from)| (values[index].clone(), *from)).collect::<Vec<_>>()
        };
        phis.iter()
            .enumerate()
            .map(|(index, phi)| self.function.phi(block, phi, &incoming(index)))
            .collect()
    }

    fn names_for(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|ty| Value::new(ty, self.name("%v"))).collect()
    }

    /// Continues in `block`, with phis for the values of `edges`. Sometimes it adds an edge from an
    /// unreachable block.
    fn join(&mut self, block: Block, types: &[Type], mut edges: Vec<Edge>) {
        if self.one_in(6) {
            self.function.current = self.function.block();
            edges.push((
                types.iter().map(|ty| Value::new(ty, "poison")).collect(),
                self.function.current,
            ));
            self.emit(format!("br label {block}"));
        }
        self.rng.shuffle(&mut edges);
        self.function.current = block;
        let phis = self.names_for(types);
        for (phi, definition) in phis.iter().zip(self.define_phis(block, &phis, &edges)) {
            self.publish(phi, &definition);
        }
    }

    /// Fills each of `targets`, the successors of the current block, and joins them in `end`. A
    /// target that is `end` itself arrives there by the edge `direct`.
    fn arms(&mut self, targets: &[Block], end: Block, types: &[Type], direct: &Edge) {
        let mut edges = Vec::new();
        for (index, &target) in targets.iter().enumerate() {
            if target == end {
                edges.push(direct.clone());
            } else if !targets[..index].contains(&target) {
                edges.push(self.arm(target, end, types));
            }
        }
        self.join(end, types, edges);
    }

    /// Chooses `count` targets among `end` and new blocks, with repeats.
    fn targets(&mut self, count: usize, end: Block) -> Vec<Block> {
        let mut targets = Vec::new();
        for _ in 0..count {
            let target = match self.rng.u8(..6) {
                0 => end,
                1 if !targets.is_empty() => self.choose(&targets),
                _ => self.function.block(),
            };
            targets.push(target);
        }
        targets
    }

    pub(super) fn branch(&mut self) {
        let (types, condition, end) = (self.some_types(), self.condition(), self.function.block());
        let (direct, targets) = (self.edge(&types), self.targets(2, end));
        self.emit(format!("br {condition}, label {}, label {}", targets[0], targets[1]));
        self.arms(&targets, end, &types, &direct);
    }

    /// Switches on two bits anywhere in an integer, so that the cases are likely to be taken.
    pub(super) fn switch(&mut self) {
        let (ty, types, end) = (self.integer_type(), self.some_types(), self.function.block());
        let bits = [(); 2].map(|()| self.rng.usize(..ty.bits()));
        let pattern = |low, high| {
            literal(
                &ty,
                &from_bits(ty.bits(), |bit| low && bit == bits[0] || high && bit == bits[1]),
            )
        };
        let mut cases = vec![
            pattern(false, false),
            pattern(true, false),
            pattern(false, true),
            pattern(true, true),
        ];
        cases.dedup();
        self.rng.shuffle(&mut cases);
        cases.truncate(self.rng.usize(..=cases.len()));
        let value = self.value(&ty);
        let selector = self.temporary(&ty, format!("and {value}, {}", pattern(true, true)));
        let (direct, targets) = (self.edge(&types), self.targets(cases.len() + 1, end));
        let cases: String = cases
            .iter()
            .zip(&targets[1..])
            .map(|(case, target)| format!("{ty} {case}, label {target} "))
            .collect();
        self.emit(format!("switch {selector}, label {} [ {cases}]", targets[0]));
        self.arms(&targets, end, &types, &direct);
    }

    /// Writes a loop of up to eight rounds, which may leave early. Its phis often feed one another.
    pub(super) fn repeat(&mut self) {
        let counter_type = Type::Int(self.integer_type().bits().max(4));
        let (carried, results) = (self.any_type(), self.some_types());
        let types = [carried.clone(), carried, counter_type.clone()];
        let [header, latch, end] = [(); 3].map(|()| self.function.block());
        let (last, mut entry) = (self.below(&counter_type, 8), self.edge(&types[..2]));
        entry.0.push(Value::new(&counter_type, 0));
        self.emit(format!("br label {header}"));

        self.function.current = header;
        let phis = self.names_for(&types);
        phis.iter().for_each(|phi| self.publish(phi, &format!("the loop's phi {phi}")));
        self.nested_steps();
        let mut exits = Vec::new();
        if self.one_in(3) {
            let leaves = self.condition();
            exits.push(self.edge(&results));
            self.emit(format!("br {leaves}, label {end}, label {latch}"));
        } else {
            self.emit(format!("br label {latch}"));
        }

        let dominating = self.function.values.len();
        self.function.current = latch;
        self.nested_steps();
        let mut next = vec![phis[1].clone(), self.mix(&phis[0])];
        next.push(self.temporary(&counter_type, format!("add nuw {}, 1", phis[2])));
        let again = self.compare("icmp ult", &phis[2], &last.text);
        exits.push(self.edge(&results));
        self.emit(format!("br {again}, label {header}, label {end}"));
        self.define_phis(header, &phis, &[entry, (next, self.function.current)]);
        self.function.values.truncate(dominating);
        self.join(end, &results, exits);
    }

    /// Returns `value`, or the result of an integer operation on it.
    fn mix(&mut self, value: &Value) -> Value {
        if !value.ty.is_int() || self.one_in(4) {
            return value.clone();
        }
        let (operation, other) =
            (self.choose(&["add", "sub", "xor", "mul"]), self.value(&value.ty));
        self.temporary(&value.ty, format!("{operation} {value}, {}", other.text))
    }

    /// Defines a function and calls it, with arguments in registers and by value in memory.
    pub(super) fn call(&mut self) {
        let (types, copied) = (self.some_types(), self.aggregate_type());
        let result = if self.rng.bool() { self.choose(&types) } else { self.any_type() };
        let by_value =
            self.one_in(3).then(|| format!("ptr byval({copied}) align {}", copied.align()));
        let (name, parameters) = (self.symbol("function"), self.names_for(&types));
        let buffer = if self.is_shader() { "" } else { "ptr addrspace(1) %memory, " };
        let with_copy = |values: &[Value], copy: &str| {
            let copy = by_value
                .iter()
                .map(|attributes| format!(", {attributes} {copy}"))
                .collect::<String>();
            format!("({buffer}{}{copy})", list(values))
        };

        let caller = mem::replace(&mut self.function, Function::new());
        parameters.iter().for_each(|parameter| {
            self.publish(parameter, &format!("the parameter {parameter} of {name}"))
        });
        if by_value.is_some() {
            self.visit_members(&Value::new(&Type::Pointer(PRIVATE), "%copy"), &copied, true);
        }
        self.nested_steps();
        let returned = self.value(&result);
        self.emit(format!("ret {returned}"));
        let (linkage, inlining) =
            (self.choose(&["", "internal "]), self.choose(&["", " noinline", " noinline"]));
        let signature = with_copy(&parameters, "%copy");
        self.finish_function(
            &format!("define {linkage}spir_func {result} {name}{signature}{inlining}"),
            caller,
        );

        let mut callee = Value::new(&Type::Pointer(PRIVATE), name);
        if by_value.is_none() && self.one_in(6) {
            let buffer = buffer.replace(" %memory", "");
            callee = self.alias(format!("{result} ({buffer}{})", list(&types)), &callee);
        }
        let original = by_value.is_some().then(|| self.alloca(&copied, copied.align()));
        if let Some(original) = &original {
            let value = self.value(&copied);
            self.emit(format!("store {value}, {original}"));
        }
        let arguments = with_copy(
            &self.edge(&types).0,
            original.as_ref().map_or("", |original| &original.text),
        );
        self.result(&result, format!("call spir_func {result} {}{arguments}", callee.text));
        if let Some(original) = &original {
            self.result(&copied, format!("load {copied}, {original}"));
        }
    }

    /// Traps, or tells the optimiser what to assume, on a condition that only the input shows to be
    /// safe.
    pub(super) fn untaken_trap(&mut self) {
        let address = self.input(&[1], 1);
        let byte = self.temporary(&Type::Int(8), format!("load i8, {address}"));
        let holds = self.compare("icmp ne", &byte, "0");
        if self.rng.bool() {
            self.call_intrinsic("assume", &[&holds]);
            return;
        }
        let [trap, next] = [(); 2].map(|()| self.function.block());
        self.emit(format!("br {holds}, label {next}, label {trap}"));
        self.function.current = trap;
        self.call_intrinsic("trap", &[]);
        self.emit("unreachable");
        self.function.current = next;
    }
}
