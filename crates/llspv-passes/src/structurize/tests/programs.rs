//! Generates functions to structure, as LLVM IR text.
//!
//! All their work is done by *steps*, which are calls of `@step` whose first argument says which
//! call it is.

use fastrand::Rng;

/// Returns a module whose first function has these blocks. `%t0` is its entry token.
pub fn module(blocks: &str) -> String {
    format!(
        "define i32 @f(i32 %p) convergent {{
entry:
  %t0 = call token @llvm.experimental.convergence.entry()
  %c = trunc i32 %p to i1
{blocks}
}}
declare i32 @step(i32, i32, i32)
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.anchor()
declare token @llvm.experimental.convergence.loop()"
    )
}

/// Returns a step that defines `%v{id}`, and a condition `%c{id}` to branch on.
pub fn step(id: usize, first: &str, second: &str, token: Option<usize>) -> String {
    let bundle = token.map_or(String::new(), |id| format!("[\"convergencectrl\"(token %t{id})]"));
    format!(
        "%v{id} = call i32 @step(i32 {id}, i32 {first}, i32 {second}) {bundle}
%c{id} = trunc i32 %v{id} to i1\n"
    )
}

/// Returns the call that defines the convergence token `%t{id}` of a loop.
pub fn loop_token(id: usize, parent: usize) -> String {
    format!(
        "%t{id} = call token @llvm.experimental.convergence.loop() [\"convergencectrl\"(token %t{parent})]\n"
    )
}

fn switch(id: usize, default: usize, cases: &[usize]) -> String {
    let case = |(value, to)| format!("i32 {value}, label %b{to} ");
    let cases: String = cases.iter().enumerate().map(case).collect();
    format!("%s{id} = and i32 %v{id}, 7\nswitch i32 %s{id}, label %b{default} [{cases}]\n")
}

/// Returns a function with arbitrary edges, which may be irreducible. It has phis, and its blocks
/// use values and tokens from any of their dominators.
pub fn random_graph(rng: &mut Rng, size: usize) -> String {
    let targets = random_targets(rng, size);
    let dominators = dominators(&targets);
    let value = |rng: &mut Rng, block: usize, is_at_end: bool| {
        let known = dominators[block].iter().filter(|&&above| is_at_end || above != block);
        match rng.choice(known.collect::<Vec<_>>()) {
            Some(above) => format!("%{}{above}", if rng.bool() { "v" } else { "x" }),
            None => rng.u8(..).to_string(),
        }
    };
    let (mut text, has_tokens) = ("br label %b1\n".to_owned(), rng.u8(..3) == 0);
    for block in 1..=size {
        text += &format!("b{block}:\n");
        let is_source = |from: &usize| targets[*from].contains(&block);
        for name in ["x", "y"] {
            let mut entries = Vec::new();
            for from in (0..=size).filter(is_source) {
                let label = if from == 0 { "entry".to_owned() } else { format!("b{from}") };
                let entry = format!("[{}, %{label}]", value(rng, from, true));
                entries
                    .extend(targets[from].iter().filter(|&&to| to == block).map(|_| entry.clone()));
            }
            let operation = if entries.is_empty() { "freeze i32 0" } else { "phi i32 " };
            text += &format!("%{name}{block} = {operation}{}\n", entries.join(", "));
        }
        let token = rng.choice(dominators[block].iter().copied()).filter(|_| has_tokens);
        if has_tokens {
            text += &format!("%t{block} = call token @llvm.experimental.convergence.anchor()\n");
        }
        text += &step(block, &format!("%y{block}"), &value(rng, block, false), token);
        text += &match targets[block][..] {
            [] => format!("ret i32 {}\n", value(rng, block, true)),
            [to] => format!("br label %b{to}\n"),
            [yes, no] => format!("br i1 %c{block}, label %b{yes}, label %b{no}\n"),
            [default, ref cases @ ..] => switch(block, default, cases),
        };
    }
    module(&format!("{text}b{}:\nret i32 %p", size + 1))
}

/// Returns the successors of each block. Block 0 is the entry, and block `size + 1` only returns.
fn random_targets(rng: &mut Rng, size: usize) -> Vec<Vec<usize>> {
    let (backward, span) = (rng.usize(..5), rng.usize(2..=size + 1));
    let mut targets = vec![vec![1]];
    for block in 1..=size {
        let count = [0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 6][rng.usize(usize::from(block < 4)..12)];
        let target = |_| match rng.usize(..10) < backward {
            true => rng.usize(block.saturating_sub(span).max(1)..=block),
            false => rng.usize(block + 1..=(block + span).min(size + 1)),
        };
        targets.push((0..count).map(target).collect());
    }
    targets.push(Vec::new());
    targets
}

/// Returns the dominators of each reachable block, leaving out the entry.
fn dominators(targets: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let reached = |avoiding: Option<usize>| {
        let (mut seen, mut stack) = (vec![false; targets.len()], vec![0]);
        while let Some(block) = stack.pop() {
            if Some(block) != avoiding && !std::mem::replace(&mut seen[block], true) {
                stack.extend(&targets[block]);
            }
        }
        seen
    };
    let (all, mut dominators) = (reached(None), vec![Vec::new(); targets.len()]);
    for above in 1..targets.len() {
        let without = reached(Some(above));
        let lost = (0..targets.len()).filter(|&block| all[block] && !without[block]);
        lost.for_each(|block| dominators[block].push(above));
    }
    dominators
}

/// Generates what clang makes of `if`, `switch`, loops, `break`, `continue` and `return`. The
/// second argument of each step is the number of loops around it in the source.
pub struct Generator<'a> {
    rng: &'a mut Rng,
    text: String,
    last_id: usize,
    has_tokens: bool,
}

/// What surrounds a statement: how many loops, the current token, and the blocks that `break` and
/// `continue` lead to.
#[derive(Clone, Copy, Default)]
struct Around {
    loops: usize,
    token: usize,
    breaks: Option<usize>,
    continues: Option<usize>,
}

impl<'a> Generator<'a> {
    pub fn generate(rng: &'a mut Rng, has_tokens: bool) -> String {
        let mut source = Self { rng, text: String::new(), last_id: 0, has_tokens };
        source.statements(3, Around::default());
        module(&format!("{}br label %b0\nb0:\nret i32 0", source.text))
    }

    fn ids<const N: usize>(&mut self) -> [usize; N] {
        self.last_id += N;
        std::array::from_fn(|index| self.last_id - index)
    }

    fn step(&mut self, around: Around) -> usize {
        let [id] = self.ids();
        let token = self.has_tokens.then_some(around.token);
        self.text += &step(id, &around.loops.to_string(), "0", token);
        id
    }

    fn test(&mut self, around: Around, yes: usize, no: usize) {
        let id = self.step(around);
        self.text += &format!("br i1 %c{id}, label %b{yes}, label %b{no}\n");
    }

    fn arm(&mut self, label: usize, depth: usize, around: Around, next: usize) {
        self.text += &format!("b{label}:\n");
        self.statements(depth, around);
        self.text += &format!("br label %b{next}\n");
    }

    fn statements(&mut self, depth: usize, around: Around) {
        for _ in 0..if depth == 0 { 0 } else { self.rng.usize(1..3) } {
            let [first, second, third, after] = self.ids();
            match self.rng.u8(..6) {
                0 => {
                    self.test(around, first, second);
                    self.arm(first, depth - 1, around, after);
                    self.arm(second, depth - 1, around, after);
                }
                1 => {
                    let id = self.step(around);
                    self.text += &switch(id, after, &[first, second, first]);
                    self.arm(first, depth - 1, Around { breaks: Some(after), ..around }, after);
                    self.arm(second, depth - 1, Around { breaks: Some(after), ..around }, after);
                }
                2 | 3 => {
                    let exit = [around.breaks, around.continues, None][self.rng.usize(..3)];
                    self.test(around, first, after);
                    // Without tokens, nothing says that a loop on the way out is part of this one.
                    let depth = if self.has_tokens { depth - 1 } else { 0 };
                    self.arm(first, depth, around, exit.unwrap_or(0));
                }
                _ => self.repeat([first, second, third, after], depth, around),
            }
            self.text += &format!("b{after}:\n");
        }
        self.step(around);
    }

    fn repeat(&mut self, [header, body, latch, after]: [usize; 4], depth: usize, outer: Around) {
        let (breaks, continues) = (Some(after), Some(latch));
        let around = Around { loops: outer.loops + 1, token: header, breaks, continues };
        self.text += &format!("br label %b{header}\nb{header}:\n");
        if self.has_tokens {
            self.text += &loop_token(header, outer.token);
        }
        let is_rotated = self.rng.bool();
        self.test(around, body, if is_rotated { body } else { after });
        self.arm(body, depth - 1, around, latch);
        self.text += &format!("b{latch}:\n");
        self.test(around, header, if is_rotated { after } else { header });
    }
}
