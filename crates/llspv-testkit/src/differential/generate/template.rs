//! Turns a row of the table of operations into instructions, by filling in its template.
//!
//! In a template, `[a|b]` is one of its alternatives, `; ` separates instructions, and `$` starts a
//! placeholder for a type (see `spell_type`) or an operand (see `operand`). `$r` is the result of
//! the previous instruction, which is a `$T`, or an `$E` if that of the last one is.
//!
//! ```text
//! [add|sub] $T $x, $x; lshr $T $r, $s    =>    %v5 = sub i24 %v2, %v4
//!                                              %v6 = lshr i24 %v5, 7
//! ```

use super::Generator;
use super::function::Value;
use super::numbers::{float_literal, from_bits, literal};
use super::types::{Type, list};

/// The types that a template's `$T` and `$U` stand for.
pub type Types = (Type, Type);

/// Returns the type that an upper-case placeholder stands for, or `None` for any other letter.
fn type_named(letter: char, (first, second): &Types) -> Option<Type> {
    Some(match letter {
        'T' => first.clone(),
        'U' => second.clone(),
        'E' => first.element().clone(),
        'B' => first.with_element(Type::Int(1)),
        'P' => Type::pair(first.clone(), second.clone()),
        _ => return None,
    })
}

/// Returns the text for the placeholder of a type, or `None` for that of an operand. `$t` and `$u`
/// are `$T` and `$U` as the names of intrinsics spell them.
fn spell_type(letter: char, types: &Types) -> Option<String> {
    match letter {
        't' => Some(types.0.mangled()),
        'u' => Some(types.1.mangled()),
        _ => type_named(letter, types).map(|ty| ty.to_string()),
    }
}

fn substitute(template: &str, mut replacement: impl FnMut(char) -> String) -> String {
    let mut pieces = template.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + &replacement(piece.as_bytes()[0].into()) + &piece[1..])
}

impl Generator {
    /// Emits `template`, whose result has the type of the placeholder `result`.
    pub(super) fn expand(&mut self, template: &str, result: char, types: &Types) {
        let template = self.choose_alternatives(template);
        let named = |letter| type_named(letter, types).expect("the placeholder of a type");
        let (mut previous, mut origin) = (None::<Value>, Vec::new());
        let mut lines = template.split("; ").peekable();
        while let Some(line) = lines.next() {
            self.declare_callee(line, types);
            let instruction = substitute(line, |letter| match (letter, &previous) {
                ('r', Some(previous)) => previous.text.clone(),
                _ => spell_type(letter, types).unwrap_or_else(|| self.operand(letter, types)),
            });
            let ty = named(if lines.peek().is_none() || result == 'E' { result } else { 'T' });
            let value = self.temporary(&ty, &instruction);
            origin.push(format!("{} = {instruction}", value.text));
            previous = Some(value);
        }
        let value = self.canonicalise(&previous.expect("a template has an instruction"));
        self.publish(&value, &origin.join("; "));
    }

    /// Replaces each `[a|b]` in `template` by one of its alternatives.
    pub(super) fn choose_alternatives(&mut self, template: &str) -> String {
        let Some((before, rest)) = template.split_once('[') else { return template.to_owned() };
        let (alternatives, after) = rest.split_once(']').expect("brackets match");
        let chosen = self.choose(&alternatives.split('|').collect::<Vec<_>>());
        format!("{before}{chosen}{}", self.choose_alternatives(after))
    }

    fn declare_callee(&mut self, line: &str, types: &Types) {
        if let Some((signature, arguments)) =
            line.strip_prefix("call ").and_then(|call| call.split_once('('))
        {
            let parameters = list(
                arguments.split(", ").filter_map(|argument| Some(argument.split_once(' ')?.0)),
            );
            let spell = |letter| spell_type(letter, types).expect("the placeholder of a type");
            self.program
                .declarations
                .insert(substitute(&format!("{signature}({parameters})"), spell));
        }
    }

    /// Returns an operand for a lower-case placeholder, of type `$T` unless noted. Each use of a
    /// placeholder gets an operand of its own.
    fn operand(&mut self, letter: char, (ty, second): &Types) -> String {
        let width = ty.width();
        let power = |exponent: usize| 2f64.powi(exponent as i32);
        let value = match letter {
            'x' => self.value(ty),
            // Of type `$U`, `$E` and `$B`.
            'y' => self.value(second),
            'e' => self.value(ty.element()),
            'b' => self.value(&ty.with_element(Type::Int(1))),
            // A divisor, and a dividend that cannot overflow.
            'd' => self.other_than(ty, "0", "1"),
            'm' => self.other_than(
                ty,
                &literal(ty.element(), &from_bits(width, |bit| bit == width - 1)),
                "0",
            ),
            // A shift amount, and a lane number of type `$U`.
            's' => self.index(ty, width),
            'l' => self.index(second, ty.lanes()),
            // An amount to rotate by, whose remainder `lli` cannot take for every width.
            'a' if width > 128 && !width.is_power_of_two() => self.constant(ty),
            'a' => self.value(ty),
            // Floats that fit `$U` when signed, when unsigned, and after any rounding.
            'i' => self.between(ty, -power(second.width() - 1), power(second.width() - 1)),
            'n' => self.between(ty, -1.0, power(second.width())),
            'f' => self.between(ty, -power(30), power(30)),
            // An `i32` with a number of fractional bits.
            'k' => return self.rng.usize(..width).to_string(),
            // An `i32` with a number of lanes.
            'v' => return self.rng.usize(..ty.lanes()).to_string(),
            // An `i32` with a set of floating-point classes.
            'c' => return self.rng.u32(..1024).to_string(),
            _ => panic!("there is no placeholder ${letter}"),
        };
        value.text
    }

    /// Returns a value in which each lane that was `excluded` has become `replacement`.
    fn other_than(&mut self, ty: &Type, excluded: &str, replacement: &str) -> Value {
        let value = self.value(ty);
        let is_allowed = self.compare("icmp ne", &value, &ty.splat(excluded));
        self.keep_if(&is_allowed, &value, &ty.splat(replacement))
    }

    /// Returns a float in which each lane that was not strictly between `low` and `high` has become
    /// zero.
    fn between(&mut self, ty: &Type, low: f64, high: f64) -> Value {
        let value = self.value(ty);
        [("fcmp ogt", low), ("fcmp olt", high)].into_iter().fold(
            value,
            |value, (comparison, bound)| {
                let is_within =
                    self.compare(comparison, &value, &ty.splat(float_literal(ty.width(), bound)));
                self.keep_if(&is_within, &value, "zeroinitializer")
            },
        )
    }
}
