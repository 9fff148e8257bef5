//! Runs a script on an input.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use regex_automata::Anchored;
use regex_automata::meta::Regex;

use super::input::Input;
use super::parse::{Action, Binary, Command, Expression, Extent, FloatForm, Place, Script};
use super::value::Value;
use super::variable::Variable;
use super::{Failure, Result, broken, pattern};

const MAX_BYTES: usize = 2 << 30;

/// The last ones, since a script may take them from its input.
pub(super) type Patterns = Mutex<HashMap<Arc<[u8]>, Arc<Regex>>>;
const KEPT_PATTERNS: usize = 256;
const KEPT_PATTERN_BYTES: usize = 64 << 20;

impl Script {
    pub fn check(&self, input: &[u8], time_limit: Duration) -> Result<()> {
        let mut machine = Machine {
            script: self,
            input: Input { bytes: input, at: 0 },
            variables: self.names.iter().map(|_| Variable::default()).collect(),
            line: 1,
            deadline: Instant::now() + time_limit,
        };
        machine.run_all(&self.commands).map_err(|failure| match failure {
            Failure::Invalid(what) => {
                Failure::Invalid(format!("{what} (line {} of the script)", machine.line))
            }
            Failure::Broken(what) => Failure::Broken(format!("line {}: {what}", machine.line)),
        })
    }

    fn pattern(&self, text: &Arc<[u8]>) -> Result<Arc<Regex>> {
        let mut known = self.patterns.lock().unwrap();
        if !known.contains_key(text) {
            if known.len() == KEPT_PATTERNS
                || known.values().map(|it| it.memory_usage()).sum::<usize>() > KEPT_PATTERN_BYTES
            {
                known.clear();
            }
            known.insert(text.clone(), Arc::new(pattern::compile(text)?));
        }
        Ok(known[text].clone())
    }
}

struct Machine<'a> {
    script: &'a Script,
    input: Input<'a>,
    variables: Vec<Variable>,
    /// Of the command that runs.
    line: usize,
    deadline: Instant,
}

impl Machine<'_> {
    fn run_all(&mut self, commands: &[Command]) -> Result<()> {
        commands.iter().try_for_each(|command| self.run(command))
    }

    fn run(&mut self, Command { line, action }: &Command) -> Result<()> {
        self.line = *line;
        match action {
            Action::Text(text) => {
                let value = self.value(text)?;
                if !self.input.rest().starts_with(value.as_text()?) {
                    return self.input.lacks(&value.to_string());
                }
                self.input.at += value.as_text()?.len();
            }
            Action::End if self.input.rest().is_empty() => {}
            Action::End => return self.input.lacks("the end"),
            Action::Number { bounds, target, float } => {
                let number = self.number(bounds, float.as_ref())?;
                self.store(target.as_ref(), number)?;
            }
            Action::Pattern(pattern, target) => {
                let (text, rest) = (self.value(pattern)?, self.input.rest());
                let search = regex_automata::Input::new(rest).anchored(Anchored::Yes);
                let Some(found) = self.script.pattern(text.as_text()?)?.search_half(&search) else {
                    return self.input.lacks(&format!("a match of {text}"));
                };
                self.input.at += found.offset();
                self.store(target.as_ref(), Value::Text(rest[..found.offset()].into()))?;
            }
            Action::Assert(condition) if self.holds(condition)? => {}
            Action::Assert(_) => return self.input.invalid("an assertion fails"),
            Action::Set(assignments) => {
                for (place, expression) in assignments {
                    let value = self.value(expression)?;
                    self.store(Some(place), value)?;
                }
            }
            Action::Unset(variables) => {
                for &variable in variables {
                    self.variables[variable] = Variable::default();
                }
            }
            Action::Loop { counter, extent, separator, body } => {
                self.repeat(counter.as_ref(), extent, separator, body)?
            }
            Action::If(condition, then, otherwise) => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.run_all(branch)?
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        counter: Option<&Place>,
        extent: &Extent,
        separator: &[Command],
        body: &[Command],
    ) -> Result<()> {
        let (times, condition) = match extent {
            Extent::Times(times) => (self.value(times)?.as_count()?, None),
            Extent::While(condition) => (usize::MAX, Some(condition)),
        };
        for round in 0.. {
            self.store(counter, Value::count(round))?;
            if round == times || !condition.map_or(Ok(true), |condition| self.holds(condition))? {
                break;
            }
            self.check_time()?;
            if round > 0 {
                self.run_all(separator)?;
            }
            self.run_all(body)?;
        }
        Ok(())
    }

    fn check_time(&self) -> Result<()> {
        if Instant::now() > self.deadline { broken("it takes too long") } else { Ok(()) }
    }

    fn number(
        &mut self,
        [least, most]: &[Expression; 2],
        float: Option<&FloatForm>,
    ) -> Result<Value> {
        let (least, most, start) = (self.value(least)?, self.value(most)?, self.input.at);
        let number = match float {
            None => self.input.integer()?,
            Some(FloatForm { notation, decimals: None }) => self.input.float(*notation, None)?,
            Some(FloatForm { notation, decimals: Some([fewest, most]) }) => {
                let decimals = self.value(fewest)?.as_count()?..=self.value(most)?.as_count()?;
                self.input.float(*notation, Some(decimals))?
            }
        };
        if number.compare(&least)?.is_lt() || number.compare(&most)?.is_gt() {
            self.input.at = start;
            return self.input.lacks(&format!("a number from {least} to {most}"));
        }
        Ok(number)
    }

    fn indices(&mut self, place: &Place) -> Result<Vec<Value>> {
        place.indices.iter().map(|index| self.value(index)).collect()
    }

    fn store(&mut self, place: Option<&Place>, value: Value) -> Result<()> {
        let Some(place) = place else { return Ok(()) };
        let indices = self.indices(place)?;
        self.variables[place.variable].set(indices, value);
        match self.variables.iter().map(|variable| variable.bytes).sum::<usize>() > MAX_BYTES {
            true => broken("its variables take too much memory"),
            false => Ok(()),
        }
    }

    fn value(&mut self, expression: &Expression) -> Result<Value> {
        match expression {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Variable(place) => {
                let (indices, name) = (self.indices(place)?, &self.script.names[place.variable]);
                let value = self.variables[place.variable].get(&indices).cloned();
                value.map_or_else(|| broken(format!("{name} has no value here")), Ok)
            }
            Expression::Length(text) => Ok(Value::count(self.value(text)?.as_text()?.len())),
            Expression::Binary(Binary::Arithmetic(operator), operands) => {
                let result =
                    self.value(&operands[0])?.apply(*operator, &self.value(&operands[1])?)?;
                if result.bits() > 1 << 10 {
                    self.check_time()?;
                }
                Ok(result)
            }
            _ => broken("a condition stands where a value should"),
        }
    }

    fn holds(&mut self, condition: &Expression) -> Result<bool> {
        Ok(match condition {
            Expression::Binary(Binary::Or, both) => {
                self.holds(&both[0])? || self.holds(&both[1])?
            }
            Expression::Binary(Binary::And, both) => {
                self.holds(&both[0])? && self.holds(&both[1])?
            }
            Expression::Binary(Binary::Compare(is_so), both) => {
                is_so(self.value(&both[0])?.compare(&self.value(&both[1])?)?)
            }
            Expression::Not(inner) => !self.holds(inner)?,
            Expression::IsAtEnd => self.input.rest().is_empty(),
            Expression::NextIsIn(text) => {
                let text = self.value(text)?;
                let bytes = text.as_text()?;
                self.input.rest().first().is_some_and(|next| bytes.contains(next))
            }
            Expression::AreUnique(variables) => {
                let all: Vec<_> = variables.iter().map(|&number| &self.variables[number]).collect();
                Variable::are_unique(&all)
            }
            Expression::IsIn(value, variable) => {
                let value = self.value(value)?;
                self.variables[*variable].contains(&value)
            }
            _ => return broken("a value stands where a condition should"),
        })
    }
}
