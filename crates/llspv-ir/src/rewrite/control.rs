//! The [`Builder`]'s methods for control flow: blocks, branches and phis, and the conditionals and
//! loops that are made of them.

use cranelift_entity::EntityRef;

use super::Builder;
use crate::{Block, Edge, FastMath, Op, Predicate, Symbol, Type, Value};

impl Builder<'_> {
    /// Returns a new label, which can be branched to at once, and whose block [`Builder::begin`]
    /// starts.
    pub fn label(&mut self) -> Block {
        self.label_blocks.push(Block::ENTRY);
        Block::new(self.label_blocks.len() - 1)
    }

    /// Starts a block. The one before it must have its terminator.
    pub fn begin(&mut self, label: Block) {
        self.begin_named(label, Symbol::EMPTY);
    }

    pub fn begin_named(&mut self, label: Block, name: Symbol) {
        self.label_blocks[label.index()] = self.body.begin(name);
        self.current = label;
    }

    /// The label of the block that is being filled.
    pub fn current(&self) -> Block {
        self.current
    }

    /// Appends a phi without entries. [`Builder::incoming`] adds them, at any later time.
    pub fn phi(&mut self, ty: Type) -> Value {
        let incoming = self.body.edge_list([]);
        self.push(Op::Phi { math: FastMath::empty(), incoming }, ty)
    }

    pub fn incoming(&mut self, phi: Value, value: Value, from: Block) {
        self.phi_entries.push((phi, Edge { value, block: from }));
    }

    pub fn jump(&mut self, target: Block) -> Value {
        self.push(Op::Jump { target }, Type::VOID)
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        self.push(Op::Branch { condition, if_true, if_false }, Type::VOID)
    }

    pub fn switch(&mut self, value: Value, default: Block, cases: &[Edge]) -> Value {
        let cases = self.body.edge_list(cases.iter().copied());
        self.push(Op::Switch { value, default, cases }, Type::VOID)
    }

    /// Builds a `switch` that leads to the code of `each` for the position of `selector` among `keys`, and
    /// returns its result, of type `ty`. The first key stands for any other value too. With no key, the
    /// result is poison.
    pub fn cases<E>(
        &mut self,
        selector: Value,
        keys: &[u64],
        ty: Type,
        mut each: impl FnMut(&mut Self, usize) -> Result<Value, E>,
    ) -> Result<Value, E> {
        let nothing = self.poison(if ty == Type::VOID { Type::I1 } else { ty });
        match keys {
            [] => return Ok(nothing),
            [_] => return each(self, 0),
            _ => {}
        }
        let case =
            |&key| Edge { value: self.number(self.type_of(selector), key), block: self.label() };
        let (cases, mut results): (Vec<Edge>, Vec<_>) =
            (keys.iter().map(case).collect(), Vec::new());
        let after = self.label();
        self.switch(selector, cases[0].block, &cases[1..]);
        for (index, case) in cases.into_iter().enumerate() {
            self.begin(case.block);
            results.push((each(self, index)?, self.current));
            self.jump(after);
        }
        self.begin(after);
        if ty == Type::VOID {
            return Ok(nothing);
        }
        let phi = self.phi(ty);
        results.into_iter().for_each(|(value, from)| self.incoming(phi, value, from));
        Ok(phi)
    }

    /// Builds `if condition { then }`, and continues in a new block after it.
    pub fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let (inside, after) = (self.label(), self.label());
        self.branch(condition, inside, after);
        self.begin(inside);
        then(self);
        self.jump(after);
        self.begin(after);
    }

    /// Builds `if condition { then } else { otherwise }`, and returns its value. Unlike with a
    /// `select`, the code of `then` runs only if the condition holds.
    pub fn value_when(
        &mut self,
        condition: Value,
        otherwise: Value,
        then: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let skipped = (otherwise, self.current);
        let mut taken = skipped;
        self.when(condition, |b| taken = (then(b), b.current));
        let phi = self.phi(self.type_of(otherwise));
        for (value, from) in [skipped, taken] {
            self.incoming(phi, value, from);
        }
        phi
    }

    /// Builds a loop that runs at least once, and carries `N` values in phis.
    ///
    /// `body` is given the current values, and returns the next ones and the condition for another
    /// iteration. The result is the values that the last iteration returned.
    pub fn do_while<const N: usize>(
        &mut self,
        initial: [Value; N],
        body: impl FnOnce(&mut Self, [Value; N]) -> ([Value; N], Value),
    ) -> [Value; N] {
        let (before, head, after) = (self.current, self.label(), self.label());
        self.jump(head);
        self.begin(head);
        let state = initial.map(|value| self.phi(self.type_of(value)));
        let (next, again) = body(self, state);
        for at in 0..N {
            self.incoming(state[at], initial[at], before);
            self.incoming(state[at], next[at], self.current);
        }
        self.branch(again, head, after);
        self.begin(after);
        next
    }

    /// Builds `for index in 0..count { body }`, where `count` is unsigned and may be zero.
    pub fn repeat(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) {
        let run = |b: &mut Self| {
            let zero = b.zero(b.type_of(count));
            b.do_while([zero], |b, [index]| {
                body(b, index);
                let next = b.add(index, 1);
                ([next], b.compare(Predicate::Ult, next, count))
            });
        };
        let any = self.compare(Predicate::Ne, count, 0);
        match self.constant_bits(any) {
            Some(0) => {}
            Some(_) => run(self),
            None => self.when(any, run),
        }
    }
}
