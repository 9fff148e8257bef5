//! A script as a tree of commands.

use std::cmp::Ordering;
use std::iter::Peekable;
use std::vec::IntoIter;

use super::input::Notation;
use super::run::Patterns;
use super::tokens::{self, Token};
use super::value::{Operator, Value};
use super::{Result, broken};

/// Parsing and running both recurse.
const MAX_DEPTH: usize = 200;
/// How tightly the signs bind that stand before a value. See [`binary`] for the others.
const NOT: u8 = 3;
const MINUS: u8 = 7;

pub struct Script {
    pub(super) commands: Vec<Command>,
    /// Of the variables, by their numbers.
    pub(super) names: Vec<String>,
    pub(super) patterns: Patterns,
}

pub(super) struct Command {
    pub line: usize,
    pub action: Action,
}

pub(super) enum Action {
    Text(Expression),
    End,
    Number { bounds: [Expression; 2], target: Option<Place>, float: Option<FloatForm> },
    Pattern(Expression, Option<Place>),
    Assert(Expression),
    Set(Vec<(Place, Expression)>),
    Unset(Vec<usize>),
    Loop { counter: Option<Place>, extent: Extent, separator: Vec<Command>, body: Vec<Command> },
    If(Expression, Vec<Command>, Vec<Command>),
}

pub(super) struct FloatForm {
    pub notation: Notation,
    /// The fewest and the most.
    pub decimals: Option<[Expression; 2]>,
}

pub(super) enum Extent {
    Times(Expression),
    While(Expression),
}

pub(super) struct Place {
    pub variable: usize,
    pub indices: Vec<Expression>,
}

pub(super) enum Expression {
    Literal(Value),
    Variable(Place),
    Length(Box<Expression>),
    Binary(Binary, Box<[Expression; 2]>),
    Not(Box<Expression>),
    IsAtEnd,
    NextIsIn(Box<Expression>),
    AreUnique(Vec<usize>),
    IsIn(Box<Expression>, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Binary {
    Or,
    And,
    Compare(fn(Ordering) -> bool),
    Arithmetic(Operator),
}

/// What `sign` does between two values, and how tightly it binds.
fn binary(sign: &str) -> Option<(Binary, u8)> {
    use {Binary::*, Operator::*};
    Some(match sign {
        "||" => (Or, 1),
        "&&" => (And, 2),
        "<" => (Compare(Ordering::is_lt), 4),
        ">" => (Compare(Ordering::is_gt), 4),
        "<=" => (Compare(Ordering::is_le), 4),
        ">=" => (Compare(Ordering::is_ge), 4),
        "==" => (Compare(Ordering::is_eq), 4),
        "!=" => (Compare(Ordering::is_ne), 4),
        "+" => (Arithmetic(Add), 5),
        "-" => (Arithmetic(Subtract), 5),
        "*" => (Arithmetic(Multiply), 6),
        "/" => (Arithmetic(Divide), 6),
        "%" => (Arithmetic(Remainder), 6),
        "^" => (Arithmetic(Power), 8),
        _ => return None,
    })
}

impl Script {
    pub fn parse(text: &str) -> Result<Self> {
        let tokens = tokens::split(text)?.into_iter().peekable();
        let mut parser = Parser { tokens, line: 1, depth: 0, names: Vec::new() };
        let mut commands = Vec::new();
        while parser.tokens.peek().is_some() {
            commands.push(parser.command()?);
        }
        commands.push(Command { line: parser.line, action: Action::End });
        Ok(Self { commands, names: parser.names, patterns: Patterns::default() })
    }
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<(Token<'a>, usize)>>,
    /// Of the last token taken.
    line: usize,
    depth: usize,
    names: Vec<String>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        let (token, line) = self.tokens.next()?;
        self.line = line;
        Some(token)
    }

    fn next_word(&mut self) -> &'a str {
        match self.tokens.peek() {
            Some((Token::Word(word), _)) => word,
            _ => "",
        }
    }

    /// Takes `word` if it comes next.
    fn takes(&mut self, word: &str) -> bool {
        self.next_word() == word && self.next().is_some()
    }

    fn lacks<T>(&self, what: &str) -> Result<T> {
        broken(format!("line {}: expected {what}", self.line))
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.takes(word) { Ok(()) } else { self.lacks(word) }
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { self.lacks("less nesting") } else { Ok(()) }
    }

    fn bracketed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let parsed = inside(self)?;
        self.expect(")").map(|()| parsed)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.takes(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// An argument that may be left out, after its comma.
    fn optional<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.takes(",") { item(self).map(Some) } else { Ok(None) }
    }

    fn command(&mut self) -> Result<Command> {
        self.deepen()?;
        let Some(Token::Word(word)) = self.next() else { return self.lacks("a command") };
        let line = self.line;
        let text = |text: &[u8]| Action::Text(Expression::Literal(Value::Text(text.into())));
        let action = match word {
            "SPACE" => text(b" "),
            "NEWLINE" => text(b"\n"),
            "EOF" => Action::End,
            "STRING" => Action::Text(self.bracketed(Self::expression)?),
            "INT" | "FLOAT" | "FLOATP" => self.bracketed(|parser| parser.number(word))?,
            "REGEX" => self.bracketed(|parser| {
                Ok(Action::Pattern(parser.expression()?, parser.optional(Self::place)?))
            })?,
            "ASSERT" => Action::Assert(self.bracketed(Self::expression)?),
            "SET" => Action::Set(self.bracketed(|parser| parser.list(Self::assignment))?),
            "UNSET" => Action::Unset(self.variables()?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => self.repetition(word)?,
            "IF" => {
                let (condition, then) = (self.bracketed(Self::expression)?, self.block()?);
                let otherwise = if self.takes("ELSE") { self.block()? } else { Vec::new() };
                self.expect("END")?;
                Action::If(condition, then, otherwise)
            }
            _ => return self.lacks("a command"),
        };
        self.depth -= 1;
        Ok(Command { line, action })
    }

    fn block(&mut self) -> Result<Vec<Command>> {
        let mut commands = Vec::new();
        while !["END", "ELSE"].contains(&self.next_word()) && self.tokens.peek().is_some() {
            commands.push(self.command()?);
        }
        Ok(commands)
    }

    fn repetition(&mut self, word: &str) -> Result<Action> {
        self.expect("(")?;
        let mut counter = None;
        if word.ends_with('I') {
            counter = Some(self.place()?);
            self.expect(",")?;
        }
        let extent = if word.starts_with("REP") { Extent::Times } else { Extent::While };
        let extent = extent(self.expression()?);
        let separator = self.optional(Self::command)?.into_iter().collect();
        self.expect(")")?;
        let body = self.block()?;
        self.expect("END")?;
        Ok(Action::Loop { counter, extent, separator, body })
    }

    fn number(&mut self, word: &str) -> Result<Action> {
        let bounds = self.pair()?;
        let decimals = if word == "FLOATP" { self.optional(Self::pair)? } else { None };
        let target = self.optional(Self::place)?;
        if word == "INT" {
            return Ok(Action::Number { bounds, target, float: None });
        }
        let notation = self.optional(|parser| match parser.next() {
            Some(Token::Word("FIXED")) => Ok(Notation::Fixed),
            Some(Token::Word("SCIENTIFIC")) => Ok(Notation::Scientific),
            _ => parser.lacks("FIXED or SCIENTIFIC"),
        })?;
        let float = Some(FloatForm { notation: notation.unwrap_or(Notation::Any), decimals });
        Ok(Action::Number { bounds, target, float })
    }

    fn pair(&mut self) -> Result<[Expression; 2]> {
        let first = self.expression()?;
        self.expect(",")?;
        Ok([first, self.expression()?])
    }

    fn assignment(&mut self) -> Result<(Place, Expression)> {
        let place = self.place()?;
        self.expect("=")?;
        Ok((place, self.expression()?))
    }

    fn variable(&mut self) -> Result<usize> {
        let Some(Token::Name(name)) = self.next() else { return self.lacks("a variable") };
        if let Some(known) = self.names.iter().position(|known| known == name) {
            return Ok(known);
        }
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    fn variables(&mut self) -> Result<Vec<usize>> {
        self.bracketed(|parser| parser.list(Self::variable))
    }

    fn place(&mut self) -> Result<Place> {
        let (variable, mut indices) = (self.variable()?, Vec::new());
        if self.takes("[") {
            indices = self.list(Self::expression)?;
            self.expect("]")?;
        }
        Ok(Place { variable, indices })
    }

    fn expression(&mut self) -> Result<Expression> {
        self.tighter_than(0)
    }

    /// An expression whose signs all bind more tightly than `binding`.
    fn tighter_than(&mut self, binding: u8) -> Result<Expression> {
        let depth = self.depth;
        self.deepen()?;
        let mut left = self.operand()?;
        while let Some((sign, own)) = binary(self.next_word()).filter(|(_, own)| *own > binding) {
            self.next();
            self.deepen()?;
            left = Expression::Binary(sign, Box::new([left, self.tighter_than(own)?]));
        }
        self.depth = depth;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression> {
        if let Some((Token::Name(_), _)) = self.tokens.peek() {
            return Ok(Expression::Variable(self.place()?));
        }
        if self.next_word() == "(" {
            return self.bracketed(Self::expression);
        }
        let word = match self.next() {
            Some(Token::Literal(value)) => return Ok(Expression::Literal(value)),
            Some(Token::Word(word)) => word,
            _ => "",
        };
        Ok(match word {
            "-" => {
                let operands = [Expression::Literal(Value::count(0)), self.tighter_than(MINUS)?];
                Expression::Binary(Binary::Arithmetic(Operator::Subtract), Box::new(operands))
            }
            "!" => Expression::Not(Box::new(self.tighter_than(NOT)?)),
            "ISEOF" => Expression::IsAtEnd,
            "STRLEN" => Expression::Length(Box::new(self.bracketed(Self::expression)?)),
            "MATCH" => Expression::NextIsIn(Box::new(self.bracketed(Self::expression)?)),
            "UNIQUE" => Expression::AreUnique(self.variables()?),
            "INARRAY" => self.bracketed(|parser| {
                let value = Box::new(parser.expression()?);
                parser.expect(",")?;
                Ok(Expression::IsIn(value, parser.variable()?))
            })?,
            _ => return self.lacks("a value"),
        })
    }
}
