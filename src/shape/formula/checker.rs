//! Finds a formula's columns and checks its types, before any row is worked out.

use super::aggregate::Aggregate;
use super::checked::Formula;
use super::expression::{Expression, Type};
use super::parser::parse;
use super::syntax::{Connective, Mistake, Node, Stretch, Term};
use crate::declare::Kind;
use crate::error::{Diagnostic, Span, quoted};
use crate::schema::{Role, Schema};
use crate::value::{Value, spelling};

/// The summary that a formula is one of the `values` of. Its aggregates are added here.
pub(crate) struct Groups<'a> {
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
    let checker = Checker { text, span, rows, groups, is_in_aggregate: false, fields: Vec::new() };
    let formula = parse(text).and_then(|tree| checker.formula(&tree, None));
    formula.map_err(|Mistake { fault, at }| fault.at(&span.part_of(text, at)))
}

pub(super) struct Checker<'a, 'g> {
    pub(super) text: &'a str,
    pub(super) span: &'a Span,
    pub(super) rows: &'a Schema,
    pub(super) groups: Option<Groups<'g>>,
    pub(super) is_in_aggregate: bool,
    /// The fields that were named so far.
    pub(super) fields: Vec<usize>,
}

pub(super) type Checked<T = (Expression, Type)> = Result<T, Mistake>;

/// The functions whose results print as whole numbers, when they have one argument.
const WHOLE_FUNCTIONS: [&str; 4] = ["floor", "ceil", "trunc", "round"];

impl Checker<'_, '_> {
    /// The fields that a name can stand for here.
    pub(super) fn schema(&self) -> &Schema {
        self.groups.as_ref().map_or(self.rows, |groups| groups.schema)
    }

    /// Checks a whole formula, or an aggregate's argument, which must then have a certain type.
    pub(super) fn formula(mut self, tree: &Node, needed: Option<Type>) -> Checked<Formula> {
        let (expression, value_type) = match needed {
            Some(needed) => (self.of_type(tree, needed)?, needed),
            None => self.check(tree)?,
        };
        let aggregate = match expression {
            Expression::Column(field) if matches!(tree.term, Term::Call(..)) => Some(&self.schema()[field]),
            _ => None,
        };
        let is_whole = matches!(&tree.term, Term::Call(name, arguments) if arguments.len() == 1 && WHOLE_FUNCTIONS.contains(&name.as_str()));
        let kind = match value_type {
            Type::Number | Type::Empty if is_whole => Kind::Whole,
            Type::Number | Type::Empty => aggregate.map_or(Kind::Number, |field| field.kind),
            Type::Flag => Kind::Flag,
            Type::Text => Kind::Text,
        };
        let (text, span, at) = (self.text.to_owned(), self.span.clone(), tree.at.clone());
        Ok(Formula { text, kind, fields: self.fields, expression, value_type, span, at })
    }

    pub(super) fn check(&mut self, node: &Node) -> Checked {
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
                (Expression::Function(|number| -number, operand, at.clone()), Type::Number)
            }
            Term::Arithmetic(first, rest) => {
                let first = Box::new(self.of_type(first, Type::Number)?);
                let rest = rest.iter().map(|(operator, operand)| Ok((*operator, self.of_type(operand, Type::Number)?)));
                (Expression::Arithmetic(first, rest.collect::<Checked<_>>()?, at.clone()), Type::Number)
            }
            Term::Comparison(relation, sides) => (self.comparison(*relation, sides)?, Type::Flag),
            Term::Not(denied) => (Expression::Not(Box::new(self.of_type(denied, Type::Flag)?)), Type::Flag),
            Term::Logic(connective, operands) => (self.logic(*connective, operands)?, Type::Flag),
            Term::Call(name, arguments) => self.call(name, arguments, at)?,
        })
    }

    pub(super) fn of_type(&mut self, node: &Node, needed: Type) -> Checked<Expression> {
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
        Err(Mistake::new(cause, fix, &node.at))
    }

    pub(super) fn quote(&self, node: &Node) -> String {
        quoted(&self.text[node.at.clone()])
    }

    /// How to mend text that stands where a number must.
    pub(super) fn way_to_a_number(&self, node: &Node) -> String {
        match self.bare_field(node).map(|field| &self.schema()[field]) {
            Some(field) if matches!(field.role, Role::Label) => {
                format!("if {} holds numbers, name it in `numbers` instead of `labels`", quoted(&field.name))
            }
            Some(_) => "give each of its words a number with switch(column, 'word', 1, …)".to_owned(),
            None => "write a number without quotes".to_owned(),
        }
    }

    /// The field that a node names, if it is nothing more than a name.
    pub(super) fn bare_field(&self, node: &Node) -> Option<usize> {
        match &node.term {
            Term::Column(name) => self.schema().find(name).ok(),
            _ => None,
        }
    }

    fn column(&mut self, name: &str, at: &Stretch) -> Checked {
        let index = match self.schema().find(name) {
            Ok(index) => index,
            Err(_) if spelling::plain_name(name) == "infinite" => {
                return Ok((Expression::Constant(Value::Infinite), Type::Number));
            }
            Err(_) if self.rows.find(name).is_ok() => {
                let cause = format!("{} is a column of the rows, and a group has many of them", quoted(name));
                return Err(Mistake::new(cause, "put it in an aggregate, such as mean(…), or name it in `by`", at));
            }
            Err(mut fault) => {
                fault.fix += "; text goes in single quotes, and a name with spaces in brackets";
                return Err(Mistake { fault, at: at.clone() });
            }
        };
        self.fields.push(index);
        let field = &self.schema()[index];
        Ok(match (field.numbers_of_words(), field.kind) {
            (Some(numbers), _) => (Expression::NumberedWords(index, numbers), Type::Number),
            (None, Kind::Flag) => (Expression::Column(index), Type::Flag),
            (None, Kind::Word | Kind::Text) => (Expression::Column(index), Type::Text),
            (None, _) => (Expression::Column(index), Type::Number),
        })
    }

    fn logic(&mut self, connective: Connective, operands: &[Node]) -> Checked<Expression> {
        let word = connective.word();
        let condition = |operand: &Node| {
            let is_plain_value = matches!(operand.term, Term::Number(_) | Term::Text(_));
            self.of_type(operand, Type::Flag).map_err(|mut mistake| {
                if is_plain_value {
                    mistake.fault.fix = format!("write a whole comparison on each side: upcard = 2 {word} upcard = 10");
                }
                mistake
            })
        };
        Ok(Expression::Logic(connective, operands.iter().map(condition).collect::<Checked<_>>()?))
    }
}

fn number(digits: &str, at: &Stretch) -> Checked<f64> {
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
    number.map(|number| number + 0.0).ok_or_else(|| Mistake::new("this number is too large", "stay under 1e308", at))
}
