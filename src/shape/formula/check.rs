//! Finds a formula's columns and checks its types, before any row is worked out.

use super::evaluate::{Expression, Type};
use super::rounding::{round, without_noise};
use super::syntax::{FormulaError, Node, Relation, Term, TextRange, parse};
use super::{Aggregate, Formula, Logic, Statistic};
use crate::declare::Kind;
use crate::error::{Diagnostic, Fault, Span, quoted, with_commas};
use crate::schema::{Field, Role, Schema};
use crate::value::{Value, spelling};

/// The summary that a formula is one of the `values` of. Its aggregates are added here.
pub(crate) struct Groups<'a> {
    /// The fields of the rows that tell groups apart.
    pub(crate) by: &'a [usize],
    pub(crate) schema: &'a mut Schema,
    pub(crate) aggregates: &'a mut Vec<Aggregate>,
}

/// Reads a formula over some rows, or over the groups of a summary of them.
pub(crate) fn read_formula(
    text: &str,
    span: &Span,
    rows: &Schema,
    groups: Option<Groups>,
) -> Result<Formula, Diagnostic> {
    let checker = Checker { groups, ..Checker::of_rows(text, span, rows) };
    let formula = parse(text).and_then(|tree| checker.formula(&tree, None));
    formula.map_err(|FormulaError { fault, at }| fault.at(&span.part_of(text, at)))
}

/// Reads a formula that must be true or false, and takes it apart at `and`, `or` and `not`.
/// An error starts with `owner`, which says whose formula it is.
pub(crate) fn read_logic(text: &str, span: &Span, rows: &Schema, owner: &str) -> Result<Logic, Diagnostic> {
    fn parts(node: &Node, test: &dyn Fn(&Node) -> Checked<Formula>) -> Checked<Logic> {
        let each = |operands: &[Node]| operands.iter().map(|operand| parts(operand, test)).collect::<Checked<_>>();
        Ok(match &node.term {
            Term::Not(negated) => Logic::Not(Box::new(parts(negated, test)?)),
            Term::Logic("and", operands) => Logic::All(each(operands)?),
            Term::Logic(_, operands) => Logic::Any(each(operands)?),
            _ => Logic::Test(Box::new(test(node)?)),
        })
    }
    let test = |node: &Node| Checker::of_rows(text, span, rows).formula(node, Some(Type::Flag));
    // The whole is checked first, since its errors know more of what was meant.
    let logic = parse(text).and_then(|tree| test(&tree).and_then(|_| parts(&tree, &test)));
    logic.map_err(|FormulaError { fault, at }| {
        Fault::new(format!("{owner}: {}", fault.cause), fault.fix).at(&span.part_of(text, at))
    })
}

struct Checker<'a, 'g> {
    text: &'a str,
    span: &'a Span,
    rows: &'a Schema,
    groups: Option<Groups<'g>>,
    is_in_aggregate: bool,
    /// The fields that were named so far.
    fields: Vec<usize>,
}

type Checked<T = (Expression, Type)> = Result<T, FormulaError>;

impl<'a> Checker<'a, '_> {
    fn of_rows(text: &'a str, span: &'a Span, rows: &'a Schema) -> Self {
        Self { text, span, rows, groups: None, is_in_aggregate: false, fields: Vec::new() }
    }

    /// The fields that a name can stand for here.
    fn schema(&self) -> &Schema {
        self.groups.as_ref().map_or(self.rows, |groups| groups.schema)
    }

    /// Checks a whole formula, or an aggregate's argument, which must then have a certain type.
    fn formula(mut self, tree: &Node, needed: Option<Type>) -> Checked<Formula> {
        let (expression, value_type) = match needed {
            Some(needed) => (self.of_type(tree, needed)?, needed),
            None => self.check(tree)?,
        };
        let kind = match value_type {
            Type::Number | Type::Empty => expression.kind(self.schema()),
            Type::Flag => Kind::Flag,
            Type::Text => Kind::Text,
        };
        let (text, span, at) = (self.text.to_owned(), self.span.clone(), tree.at.clone());
        Ok(Formula { text, kind, fields: self.fields, expression, value_type, span, at })
    }

    fn check(&mut self, node: &Node) -> Checked {
        let at = &node.at;
        Ok(match &node.term {
            Term::Number(digits) => (Expression::Number(number(digits, at)?), Type::Number),
            Term::Text(text) if text.is_empty() => (Expression::Constant(Value::Empty), Type::Text),
            Term::Text(text) => (Expression::Constant(Value::Text(text.as_str().into())), Type::Text),
            Term::Flag(flag) => (Expression::Constant(Value::Flag(*flag)), Type::Flag),
            Term::Empty => (Expression::Constant(Value::Empty), Type::Empty),
            Term::Column(name) => self.column(name, at)?,
            Term::Negated(operand) => {
                let operand = Box::new(self.of_type(operand, Type::Number)?);
                (Expression::Function(|number| -number, None, operand, at.clone()), Type::Number)
            }
            Term::Arithmetic(first, rest) => {
                let first = Box::new(self.of_type(first, Type::Number)?);
                let rest = rest.iter().map(|(operator, operand)| Ok((*operator, self.of_type(operand, Type::Number)?)));
                (Expression::Arithmetic(first, rest.collect::<Checked<_>>()?, at.clone()), Type::Number)
            }
            Term::Comparison(relation, sides) => (self.comparison(*relation, sides)?, Type::Flag),
            Term::Not(negated) => (Expression::Not(Box::new(self.of_type(negated, Type::Flag)?)), Type::Flag),
            Term::Logic(connective, operands) => (self.logic(connective, operands)?, Type::Flag),
            Term::Call(name, arguments) => self.call(name, arguments, at)?,
        })
    }

    fn of_type(&mut self, node: &Node, needed: Type) -> Checked<Expression> {
        let (expression, found) = self.check(node)?;
        if found.shared_with(needed).is_some() {
            return Ok(expression);
        }
        let fix = match (found, needed) {
            (Type::Text, Type::Number) => self.way_to_a_number(node),
            (Type::Flag, Type::Number) => "write if(condition, 1, 0) to count it".to_owned(),
            _ => "compare it with something, as in house_edge < 0.005".to_owned(),
        };
        let cause = format!("{} is {}, but must be {} here", self.quote(node), found.in_words(), needed.in_words());
        Err(FormulaError::new(cause, fix, &node.at))
    }

    fn quote(&self, node: &Node) -> String {
        quoted(&self.text[node.at.clone()])
    }

    /// How to mend text that stands where a number must.
    fn way_to_a_number(&self, node: &Node) -> String {
        match self.bare_field(node) {
            Some(field) if matches!(field.role, Role::Label) => {
                format!("if {} holds numbers, name it in `numbers` instead of `labels`", quoted(&field.name))
            }
            Some(_) => "give each of its words a number with switch(column, 'word', 1, …)".to_owned(),
            None => "write a number without quotes".to_owned(),
        }
    }

    /// The field that a node names, if it is nothing more than a name.
    fn bare_field(&self, node: &Node) -> Option<&Field> {
        let Term::Column(name) = &node.term else { return None };
        Some(&self.schema()[self.schema().find(name).ok()?])
    }

    fn column(&mut self, name: &str, at: &TextRange) -> Checked {
        let index = match self.schema().find(name) {
            Ok(index) => index,
            Err(_) if spelling::plain_name(name) == "infinite" => {
                return Ok((Expression::Constant(Value::Infinite), Type::Number));
            }
            Err(_) if self.rows.find(name).is_ok() => {
                let cause = format!("{} is a column of the rows, and a group has many of them", quoted(name));
                let fix = "put it in an aggregate, such as mean(…), or name it in `by`";
                return Err(FormulaError::new(cause, fix, at));
            }
            Err(mut fault) => {
                fault.fix += "; text goes in single quotes, and a name with spaces in brackets";
                return Err(FormulaError { fault, at: at.clone() });
            }
        };
        self.fields.push(index);
        let field = &self.schema()[index];
        let read = field.numbers_of_words().map(|numbers| Expression::NumberedWords(index, numbers));
        Ok((read.unwrap_or(Expression::Column(index)), type_of(field)))
    }

    fn logic(&mut self, word: &str, operands: &[Node]) -> Checked<Expression> {
        let condition = |operand: &Node| {
            let is_plain_value = matches!(operand.term, Term::Number(_) | Term::Text(_));
            self.of_type(operand, Type::Flag).map_err(|mut error| {
                if is_plain_value {
                    error.fault.fix = format!("write a whole comparison on each side: upcard = 2 {word} upcard = 10");
                }
                error
            })
        };
        Ok(Expression::Logic(word == "or", operands.iter().map(condition).collect::<Checked<_>>()?))
    }
}

fn type_of(field: &Field) -> Type {
    match field.kind {
        Kind::Flag => Type::Flag,
        Kind::Word | Kind::Text if field.numbers_of_words().is_none() => Type::Text,
        _ => Type::Number,
    }
}

fn number(typed: &str, at: &TextRange) -> Checked<f64> {
    // A percentage moves the exponent, since dividing by 100 would round twice.
    let (plain, shift) = typed.strip_suffix('%').map_or((typed, 0), |percent| (percent, 2));
    let (digits, exponent) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));
    let number =
        exponent.parse::<f64>().ok().and_then(|power| format!("{digits}e{}", power - f64::from(shift)).parse().ok());
    let number = number.filter(|number: &f64| number.is_finite());
    Ok(number.ok_or_else(|| FormulaError::new("this number is too large", "stay under 1e308", at))? + 0.0)
}

/// Each takes two columns of every batch.
const MOST_AGGREGATES: usize = 2000;

/// The ways to call each function that is not just one of [`OF_ONE_NUMBER`].
const USAGE: [(&str, &str); 13] = [
    ("if", "if(condition, value if true, value otherwise)"),
    ("switch", "switch(x, key, value, key, value, …), with a default at the end if need be"),
    ("is_empty", "is_empty(x)"),
    ("power", "power(x, exponent)"),
    ("mod", "mod(x, divisor)"),
    ("round", "round(x) or round(x, digits)"),
    ("min", "min(a, b, …), or min(x) in a summary"),
    ("max", "max(a, b, …), or max(x) in a summary"),
    ("count", "count() for every row, or sum(if(condition, 1, 0)) for some"),
    ("sum", "sum(x), or sum(x * weight)"),
    ("mean", "mean(x) or mean(x, weight)"),
    ("stdev", "stdev(x) or stdev(x, weight)"),
    ("share", "share(condition) or share(condition, weight)"),
];

type OfOne = fn(f64) -> f64;

/// With the kinds of their results. The platform's own `exp` and logarithms differ in their last bits.
const OF_ONE_NUMBER: [(&str, OfOne, Option<Kind>); 9] = [
    ("abs", f64::abs, None),
    ("sqrt", f64::sqrt, Some(Kind::Number)),
    ("exp", libm::exp, Some(Kind::Number)),
    ("ln", libm::log, Some(Kind::Number)),
    ("log10", libm::log10, Some(Kind::Number)),
    ("floor", |number| without_noise(number).floor(), Some(Kind::Whole)),
    ("ceil", |number| without_noise(number).ceil(), Some(Kind::Whole)),
    ("trunc", |number| without_noise(number).trunc(), Some(Kind::Whole)),
    ("round", round, Some(Kind::Whole)),
];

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

/// Calls of functions and aggregates.
impl Checker<'_, '_> {
    fn call(&mut self, name: &str, arguments: &[Node], at: &TextRange) -> Checked {
        if let Some(statistic) = statistic(name, arguments.len()) {
            return self.aggregate(name, statistic, arguments, at);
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
            ("power" | "mod", [left, right]) => {
                let operator = if name == "mod" { '%' } else { '^' };
                let (left, right) = (self.of_type(left, Type::Number)?, self.of_type(right, Type::Number)?);
                Expression::Arithmetic(Box::new(left), vec![(operator, right)], at.clone())
            }
            _ => match (OF_ONE_NUMBER.into_iter().find(|(known, ..)| *known == name), arguments) {
                (Some((_, function, kind)), [argument]) => {
                    Expression::Function(function, kind, Box::new(self.of_type(argument, Type::Number)?), at.clone())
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

    fn switch(&mut self, subject: &Node, rest: &[Node], at: &TextRange) -> Checked {
        let (checked_subject, subject_type) = self.check(subject)?;
        let (pairs, default) = rest.as_chunks();
        let (mut parts, mut result) = (vec![checked_subject], Type::Empty);
        for [key, value] in pairs {
            let (checked_key, key_type) = self.compared_with(key, subject, Relation::EQUAL)?;
            self.shared_type([(subject, subject_type), (key, key_type)])?;
            parts.extend([checked_key, self.alternative(value, &mut result)?]);
        }
        parts.extend(default.first().map(|default| self.alternative(default, &mut result)).transpose()?);
        Ok((Expression::Switch(parts, at.clone()), result))
    }

    /// One of the values that `if` or `switch` can give. `result` is the type of those before it.
    fn alternative(&mut self, node: &Node, result: &mut Type) -> Checked<Expression> {
        let (expression, own) = self.check(node)?;
        *result = result.shared_with(own).ok_or_else(|| {
            let cause =
                format!("{} is {}, but the value before it is {}", self.quote(node), own.in_words(), result.in_words());
            FormulaError::new(cause, "give every row the same type of value, or `empty`", &node.at)
        })?;
        Ok(expression)
    }

    /// Adds an aggregate to the summary, and gives the expression that reads its result.
    fn aggregate(&mut self, name: &str, statistic: Statistic, arguments: &[Node], at: &TextRange) -> Checked {
        let Self { text, span, rows, .. } = *self;
        let Some(groups) = &mut self.groups else { return Err(misplaced(name, self.is_in_aggregate, at)) };
        let of_rows = || Checker { is_in_aggregate: true, ..Checker::of_rows(text, span, rows) };
        let value_type = if statistic == Statistic::Share { Type::Flag } else { Type::Number };
        let value = arguments.first().map(|value| of_rows().formula(value, Some(value_type))).transpose()?;
        let weight = arguments.get(1).map(|weight| of_rows().formula(weight, Some(Type::Number))).transpose()?;

        if let (Statistic::Mean | Statistic::Stdev | Statistic::Share, [value]) = (statistic, arguments) {
            let call = |weight: &str| format!("{name}({}, {weight})", &text[value.at.clone()]);
            check_rows_are_even(rows, groups.by, call).map_err(|fault| FormulaError { fault, at: at.clone() })?;
        }
        if groups.aggregates.len() == MOST_AGGREGATES {
            let cause = format!("the summary is over the limit of {} aggregates", with_commas(MOST_AGGREGATES as u64));
            return Err(FormulaError::new(cause, "give a repeated aggregate a name of its own, and use that", at));
        }

        let kind = match (statistic, value.as_ref().map_or(Kind::Whole, |value| value.kind)) {
            (Statistic::Share, _) => Kind::Chance,
            (Statistic::Mean | Statistic::Stdev, Kind::Whole) => Kind::Number,
            (_, kind) => kind,
        };
        let bare = value.as_ref().and_then(Formula::bare_field);
        let is_exact_sum = statistic == Statistic::Sum && bare.is_some_and(|field| rows[field].has_fraction());
        let role = Role::Formula(text[at.clone()].to_owned());
        let mut fields_read = value.iter().chain(&weight).flat_map(|formula| &formula.fields);
        let is_from_play = fields_read.any(|&read| rows[read].is_from_play);
        let field = Field { is_from_play, is_exact_sum, is_hidden: true, ..Field::new("", "", "", role, kind) };
        let field = groups.schema.push(field);
        groups.aggregates.push(Aggregate { field, statistic, value, weight, fraction_of: None });
        self.fields.push(field);
        Ok((Expression::Column(field), Type::Number))
    }
}

/// Refuses a plain mean where a group's rows are not equally likely. `call` writes the aggregate with a weight.
fn check_rows_are_even(rows: &Schema, by: &[usize], call: impl Fn(&str) -> String) -> Result<(), Fault> {
    let Some(uneven) = rows.identifying().find(|field| rows[*field].is_uneven && !by.contains(field)) else {
        return Ok(());
    };
    let cause =
        format!("this needs a weight, since the values of {} are not equally likely", quoted(&rows[uneven].name));
    let mut fix =
        format!("write {} to weigh each row by its chance, or {} to count rows alike", call("row_chance"), call("1"));
    if rows.find("row_chance").is_err() {
        fix += "; for the first, add row_chance = \"sum(row_chance)\" to the earlier summary's `values`";
    }
    Err(Fault::new(cause, fix))
}

fn wrong_call(name: &str, at: &TextRange) -> FormulaError {
    let names = USAGE.map(|(known, _)| known).into_iter().chain(OF_ONE_NUMBER.map(|(known, ..)| known));
    let usage =
        USAGE.iter().find(|(known, _)| *known == name).map_or(format!("{name}(x)"), |(_, usage)| (*usage).into());
    let fault = if names.clone().any(|known| known == name) {
        Fault::new(format!("`{name}` has the wrong number of arguments"), format!("write {usage}"))
    } else {
        Fault::unknown("function", name, names.collect::<std::collections::BTreeSet<_>>())
    };
    FormulaError { fault, at: at.clone() }
}

fn misplaced(name: &str, is_in_aggregate: bool, at: &TextRange) -> FormulaError {
    if is_in_aggregate {
        let fix = "sum up in two tables, the second made `from` the first";
        return FormulaError::new(format!("`{name}` is an aggregate inside another"), fix, at);
    }
    let fix = match name {
        "min" | "max" => {
            format!("write {name}(a, b) to pick from one row's numbers, or move it to a summary's `values`")
        }
        _ => "move it to a summary's `values`; to filter those, make another table `from` this one".to_owned(),
    };
    FormulaError::new(format!("`{name}` sums up many rows, but this formula sees one"), fix, at)
}

/// Comparisons. A value that is compared with a column is read as that column reads its own.
impl Checker<'_, '_> {
    fn comparison(&mut self, relation: Relation, [left, right]: &[Node; 2]) -> Checked<Expression> {
        let (left_side, left_type) = self.compared_with(left, right, relation)?;
        let (right_side, right_type) = self.compared_with(right, left, relation)?;
        if self.shared_type([(left, left_type), (right, right_type)])? == Type::Flag && relation.is_ordering() {
            let (cause, at) = ("true and false are neither above nor below each other", left.at.start..right.at.end);
            return Err(FormulaError::new(cause, "join comparisons with `and` or `or`", &at));
        }
        Ok(Expression::Comparison(relation, Box::new([left_side, right_side])))
    }

    /// The type of two things that are compared.
    fn shared_type(&self, [(left, left_type), (right, right_type)]: [(&Node, Type); 2]) -> Checked<Type> {
        left_type.shared_with(right_type).ok_or_else(|| {
            let [left_text, right_text] = [left, right].map(|side| self.quote(side));
            let (left_is, right_is) = (left_type.in_words(), right_type.in_words());
            let fix = match (left_type, right_type) {
                (Type::Text, Type::Number) => self.way_to_a_number(left),
                (Type::Number, Type::Text) => self.way_to_a_number(right),
                _ => "compare a number with a number, and text with text".to_owned(),
            };
            let cause =
                format!("{left_text} is {left_is}, and cannot be compared with {right_text}, which is {right_is}");
            FormulaError::new(cause, fix, &right.at)
        })
    }

    /// Checks one side of a comparison.
    fn compared_with(&mut self, side: &Node, other: &Node, relation: Relation) -> Checked {
        let read = match (&side.term, self.bare_field(other).filter(|field| has_own_values(field))) {
            (Term::Text(text), _) if spelling::trimmed(text).is_empty() => {
                Err(Fault::new("nothing equals empty text", "write is_empty(column) to find empty cells"))
            }
            (Term::Text(text), Some(field)) => field.read(text).map(|value| as_held(value, field)),
            (Term::Number(digits), Some(field)) => read_number(digits, field, relation),
            _ => return self.check(side),
        };
        read.map_err(|fault| FormulaError { fault, at: side.at.clone() })
    }
}

/// Whether the column's values are exact ones that the user or the model chose.
fn has_own_values(field: &Field) -> bool {
    field.parameter().is_some() || field.words().is_some() || matches!(field.role, Role::CaseNumber)
}

fn read_number(digits: &str, field: &Field, relation: Relation) -> Result<(Expression, Type), Fault> {
    let number = spelling::number(digits)?.number;
    let is_numeric = field.kind.is_numeric() || field.numbers_of_words().is_some();
    // A bound need not be a value that the column can hold: `stones > 0` is a fair question.
    if is_numeric && (relation.is_ordering() || matches!(field.role, Role::CaseNumber)) {
        return Ok((Expression::Constant(Value::Number(number)), Type::Number));
    }
    // As typed, 1.000 could also be read as a thousand.
    let typed = if number.is_whole() || field.kind.is_real() { number.exact_text() } else { digits.to_owned() };
    field.read(&typed).map(|value| as_held(value, field))
}

/// A value of a column, in the form that formulas see that column in.
fn as_held(value: Value, field: &Field) -> (Expression, Type) {
    match (field.numbers_of_words(), &value) {
        (Some(numbers), Value::Word(index, _)) => (Expression::Number(numbers[usize::from(*index)]), Type::Number),
        _ => (Expression::Constant(value), type_of(field)),
    }
}
