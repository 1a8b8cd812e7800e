//! Recognises, at a syntax error, Rue that lies outside the core (E:2) and the habits of other
//! languages (E:3).

use super::tokens::{Token, Tokens};

pub const NO_RANGES: &str =
    "Rue has no ranges: count with `let mut i = 0; while i < n { ...; i += 1; }`";

/// The surroundings of a syntax error.
pub struct Neighbours<'a> {
    /// The nearest first.
    pub before: [Token<'a>; 3],
    pub found: Token<'a>,
    pub after: Tokens<'a>,
    pub expected: &'a [&'static str],
}

impl<'a> Neighbours<'a> {
    /// The token before the error, the one at it, and the one after.
    fn window(&self) -> (&'a str, &'a str, &'a str) {
        (self.before[0].text, self.found.text, self.after.clone().next().unwrap_or_default().text)
    }

    fn expects(&self, what: &str) -> bool {
        self.expected.contains(&what)
    }

    fn expects_operand(&self) -> bool {
        self.expects("an expression") || self.expects("a statement")
    }

    /// Whether what follows the next `}` is what follows a pattern.
    fn closes_like_a_pattern(&self) -> bool {
        let next = self
            .after
            .clone()
            .skip_while(|token| token.text != "}")
            .find(|token| token.text != "}");
        next.is_some_and(|token| ["=", "=>", ")", ",", ":"].contains(&token.text))
    }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_uppercase())
}

/// The name of the construct at the error, if it is valid Rue.
pub fn unsupported(at: &Neighbours) -> Option<&'static str> {
    Some(match at.window() {
        (_, "?", _) if !at.expects_operand() => "the `?` operator",
        (_, "linear", "struct") => "`linear` structs",
        (_, "drop", "fn") => "destructors (`drop fn`)",
        (_, "checked", "{") => "`checked` blocks",
        (_, "unchecked", "fn" | "{" | "extern") => "`unchecked` code",
        (_, "ptr", "const" | "mut") => "`ptr` types",
        (_, "extern", next) if next.starts_with('"') || next == "fn" => "`extern` functions",
        (_, "yield", _) if at.expects_operand() => "accessors (`yield`)",
        ("->", "borrow" | "inout", _) => "accessors (`-> borrow T`)",
        (_, "test", next) if next.starts_with('"') => "`test` items",
        (_, "interface", next) if is_capitalised(next) => "interfaces",
        (_, "struct", "{") => "anonymous `struct` types",
        (_, "enum", "{") => "anonymous `enum` types",
        (_, "fn", "(") if at.expects("a type") => "function types",
        (name, "{", _) if is_capitalised(name) && at.closes_like_a_pattern() => "struct patterns",
        (name, "(", _) if is_capitalised(name) && at.expects("`.`") => {
            "type constructors, such as `Option` and `Result`"
        }
        _ => return None,
    })
}

/// The Rue spelling of what the writer seems to have meant.
pub fn hint(at: &Neighbours) -> Option<&'static str> {
    let [_, second, third] = at.before.map(|token| token.text);
    let in_pattern = at.expects("a pattern");
    Some(match at.window() {
        (_, "as", _) => {
            "Rue has no `as`: convert with `@intCast`, `@int_to_float`, `@float_to_int` or `@float_cast`, as in `let y: f64 = @int_to_float(n);`"
        }
        (_, "::", _) => "Rue has no `::`: write `.`, as in `Shape.Circle` or `std.math.sqrt`",
        (_, "impl", _) => {
            "Rue has no `impl` blocks: write the functions inside the struct, after its fields"
        }
        (_, "/*", _) | ("/*", ..) => "Rue has no block comments: start each line with `//`",
        (_, "..", _) | ("..", ..) => NO_RANGES,
        (_, "&" | "&&", _) if at.expects_operand() || at.expects("a type") => {
            "Rue has no references: write `borrow` or `inout` before the parameter's name, and before the argument"
        }
        (_, "|" | "||", _) if at.expects_operand() => {
            "Rue has no closures: declare a function with `fn`"
        }
        (_, "|", _) if at.expects("`=>`") => "a pattern has no alternatives: write an arm for each",
        (_, "if", _) if at.expects("`=>`") => "an arm has no guard: put the `if` in its body",
        (_, "=>", _) if at.expects("`.`") => {
            "a pattern cannot be a bare name: write `_`, or a variant with its enum, as in `Shape.Circle`"
        }
        (_, found, _) if in_pattern && (at.found.is_number() || found.starts_with('"')) => {
            "a pattern cannot be a float or a string: compare with `if` and `==`"
        }
        ("let" | "mut" | "for", "(", _) => NO_TUPLES,
        (_, ",", _) if at.expects("`)`") => NO_TUPLES,
        ("(", ..) if at.expected == ["`)`"] => NO_TUPLES,
        (".", ..) if at.found.is_number() => NO_TUPLES,
        (_, ":" | ",", _) if second == "{" && is_capitalised(third) => {
            "here `{` opens the body: put the struct literal in parentheses"
        }
        ("*", "*", _) => {
            "Rue has no `**`: multiply, or for integers call `std.math.pow`; the formats preview has `@pow`"
        }
        ("+", "+", _) => "Rue has no `++`: write `+= 1`",
        ("-", ";", _) if second == "-" => "Rue has no `--`: write `-= 1`",
        (_, "and", _) => "write `&&`",
        (_, "or", _) => "write `||`",
        ("not", ..) => "write `!`",
        ("elif", ..) => "write `else if`",
        ("var", ..) => "write `let mut`",
        (_, "!", "(") => {
            "Rue has no macros or format strings: write `println(\"text\")` or `@dbg(x)`"
        }
        (_, "use" | "import" | "mod", _) if at.before[0].text.len() <= 1 => {
            "import with `const std = @import(\"std\");`"
        }
        (_, "<", _) if second == "fn" => {
            "a generic function takes its type as a parameter: `fn f(comptime T: type, x: T)`"
        }
        (_, "=", _) if at.expects("`{`") => "to compare, write `==`",
        (_, ";", _) if at.expects("`=`") => {
            "a variable or constant needs a value from the start: add `= ...`"
        }
        (_, "let", _) if at.expects("`fn`, `const`, `struct` or `enum`") => {
            "outside a function there are only constants: write `const NAME: type = ...;`"
        }
        (_, word, _) if at.expects("a name") && word.starts_with(char::is_alphabetic) => {
            "a keyword cannot be a name"
        }
        _ => return None,
    })
}

const NO_TUPLES: &str = "Rue has no tuples: use a struct or an array";

/// Advice on a character that starts no token.
pub fn character_hint(character: char) -> Option<&'static str> {
    match character {
        '#' => Some("a comment starts with `//`"),
        '\'' => Some("a string is written \"a\", and a byte b'a'"),
        _ if !character.is_ascii() => {
            Some("only comments and strings may hold characters outside ASCII")
        }
        _ => None,
    }
}
