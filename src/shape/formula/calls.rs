//! Checks calls of functions and aggregates.

use super::aggregate::{Aggregate, Statistic};
use super::checker::{Checked, Checker};
use super::expression::{Expression, Switch, Type};
use super::rounding;
use super::syntax::{Mistake, Node, Relation, Stretch};
use crate::declare::Kind;
use crate::error::Fault;
use crate::schema::{Field, Role};

/// Every function, and the ways to call it.
const USAGE: [(&str, &str); 19] = [
    ("if", "if(condition, value if true, value otherwise)"),
    ("switch", "switch(x, key, value, key, value, …), with a default at the end if need be"),
    ("is_empty", "is_empty(x)"),
    ("abs", "abs(x)"),
    ("sqrt", "sqrt(x)"),
    ("exp", "exp(x)"),
    ("ln", "ln(x)"),
    ("log10", "log10(x)"),
    ("floor", "floor(x)"),
    ("ceil", "ceil(x)"),
    ("trunc", "trunc(x)"),
    ("round", "round(x) or round(x, digits)"),
    ("min", "min(a, b, …), or min(x) in a summary"),
    ("max", "max(a, b, …), or max(x) in a summary"),
    ("count", "count() for every row, or sum(if(condition, 1, 0)) for some"),
    ("sum", "sum(x), or sum(x * weight)"),
    ("mean", "mean(x) or mean(x, weight)"),
    ("stdev", "stdev(x) or stdev(x, weight)"),
    ("share", "share(condition) or share(condition, weight)"),
];

/// The functions of one number. The platform's own `exp` and logarithms differ in their last bits.
fn function_of_one(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "abs" => f64::abs,
        "sqrt" => f64::sqrt,
        "exp" => libm::exp,
        "ln" => libm::log,
        "log10" => libm::log10,
        "floor" => rounding::floor,
        "ceil" => rounding::ceil,
        "trunc" => rounding::trunc,
        "round" => rounding::round,
        _ => return None,
    })
}

fn statistic(name: &str, arguments: usize) -> Option<Statistic> {
    Some(match (name, arguments) {
        ("count", 0) => Statistic::Count,
        ("sum", 1) => Statistic::Sum,
        ("min", 1) => Statistic::Min,
        ("max", 1) => Statistic::Max,
        ("mean", 1 | 2) => Statistic::Mean,
        ("stdev", 1 | 2) => Statistic::Stdev,
        ("share", 1 | 2) => Statistic::Share,
        _ => return None,
    })
}

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Node], at: &Stretch) -> Checked {
        if let Some(statistic) = statistic(name, arguments.len()) {
            return Ok((self.aggregate(name, statistic, arguments, at)?, Type::Number));
        }
        let number = match (name, arguments) {
            ("if", [condition, if_true, otherwise]) => return self.choice(condition, if_true, otherwise),
            ("switch", [subject, rest @ ..]) if rest.len() >= 2 => return self.switch(subject, rest, at),
            ("is_empty", [tested]) => return Ok((Expression::IsEmpty(Box::new(self.check(tested)?.0)), Type::Flag)),
            ("round", [number, digits]) => {
                let parts = [self.of_type(number, Type::Number)?, self.of_type(digits, Type::Number)?];
                Expression::Round(Box::new(parts), at.clone())
            }
            ("min" | "max", [_, _, ..]) => {
                let numbers = arguments.iter().map(|number| self.of_type(number, Type::Number));
                Expression::Extreme(if name == "min" { f64::min } else { f64::max }, numbers.collect::<Checked<_>>()?)
            }
            _ => match (function_of_one(name), arguments) {
                (Some(function), [argument]) => {
                    Expression::Function(function, Box::new(self.of_type(argument, Type::Number)?), at.clone())
                }
                _ => return Err(wrong_call(name, at)),
            },
        };
        Ok((number, Type::Number))
    }

    fn choice(&mut self, condition: &Node, if_true: &Node, otherwise: &Node) -> Checked {
        let mut result = Type::Empty;
        let condition = self.of_type(condition, Type::Flag)?;
        let parts = [condition, self.alternative(if_true, &mut result)?, self.alternative(otherwise, &mut result)?];
        Ok((Expression::If(Box::new(parts)), result))
    }

    fn switch(&mut self, subject: &Node, rest: &[Node], at: &Stretch) -> Checked {
        let (checked_subject, subject_type) = self.check(subject)?;
        let (pairs, default) = rest.as_chunks();
        let (mut arms, mut result) = (Vec::new(), Type::Empty);
        for [key, value] in pairs {
            let (checked_key, key_type) = self.compared_with(key, subject, Relation::Equal)?;
            self.shared_type([(subject, subject_type), (key, key_type)])?;
            arms.push([checked_key, self.alternative(value, &mut result)?]);
        }
        let default = default.first().map(|default| self.alternative(default, &mut result)).transpose()?;
        Ok((Expression::Switch(Box::new(Switch { subject: checked_subject, arms, default, at: at.clone() })), result))
    }

    /// One of the values that `if` or `switch` can give. `result` is the type of those before it.
    fn alternative(&mut self, node: &Node, result: &mut Type) -> Checked<Expression> {
        let (expression, own) = self.check(node)?;
        *result = result.shared_with(own).ok_or_else(|| {
            let cause =
                format!("{} is {}, but the value before it is {}", self.quote(node), own.in_words(), result.in_words());
            Mistake::new(cause, "give every row the same type of value, or `empty`", &node.at)
        })?;
        Ok(expression)
    }

    /// Adds an aggregate to the summary, and gives the expression that reads its result.
    fn aggregate(&mut self, name: &str, statistic: Statistic, arguments: &[Node], at: &Stretch) -> Checked<Expression> {
        let Self { text, span, rows, .. } = *self;
        let Some(groups) = &mut self.groups else { return Err(misplaced(name, self.is_in_aggregate, at)) };
        let of_rows = || Checker { text, span, rows, groups: None, is_in_aggregate: true, fields: Vec::new() };
        let value_type = if statistic == Statistic::Share { Type::Flag } else { Type::Number };
        let value = arguments.first().map(|value| of_rows().formula(value, Some(value_type))).transpose()?;
        let weight = arguments.get(1).map(|weight| of_rows().formula(weight, Some(Type::Number))).transpose()?;

        let kind = match statistic {
            Statistic::Count => Kind::Whole,
            Statistic::Sum => Kind::Number,
            Statistic::Share => Kind::Chance,
            _ => of_rows()
                .bare_field(&arguments[0])
                .map(|field| rows[field].kind)
                .filter(|kind| kind.is_real())
                .unwrap_or(Kind::Number),
        };
        let role = Role::Formula(text[at.clone()].to_owned());
        let mut fields_read = value.iter().chain(&weight).flat_map(|formula| &formula.fields);
        let is_from_play = fields_read.any(|&read| rows[read].is_from_play);
        let field = groups.schema.push(Field { is_from_play, is_hidden: true, ..Field::new("", "", "", role, kind) });
        groups.aggregates.push(Aggregate { field, statistic, value, weight });
        self.fields.push(field);
        Ok(Expression::Column(field))
    }
}

fn wrong_call(name: &str, at: &Stretch) -> Mistake {
    let fault = match USAGE.iter().find(|(known, _)| *known == name) {
        Some((_, usage)) => Fault::new(format!("`{name}` has the wrong number of arguments"), format!("write {usage}")),
        None => Fault::unknown("function", name, USAGE.map(|(known, _)| known)),
    };
    Mistake { fault, at: at.clone() }
}

fn misplaced(name: &str, is_in_aggregate: bool, at: &Stretch) -> Mistake {
    if is_in_aggregate {
        let fix = "sum up in two tables, the second made `from` the first";
        return Mistake::new(format!("`{name}` is an aggregate inside another"), fix, at);
    }
    let fix = match name {
        "min" | "max" => {
            format!("write {name}(a, b) to pick from one row's numbers, or move it to a summary's `values`")
        }
        _ => "move it to a summary's `values`; to filter those, make another table `from` this one".to_owned(),
    };
    Mistake::new(format!("`{name}` sums up many rows, but this formula sees one"), fix, at)
}
