//! Checks comparisons. A value that is compared with a column is read as that column reads its own.

use super::checker::{Checked, Checker};
use super::expression::{Expression, Type};
use super::syntax::{Mistake, Node, Relation, Term};
use crate::declare::Kind;
use crate::error::Fault;
use crate::schema::{Field, Role};
use crate::value::{Value, spelling};

impl Checker<'_, '_> {
    pub(super) fn comparison(&mut self, relation: Relation, [left, right]: &[Node; 2]) -> Checked<Expression> {
        let (left_side, left_type) = self.compared_with(left, right, relation)?;
        let (right_side, right_type) = self.compared_with(right, left, relation)?;
        if self.shared_type([(left, left_type), (right, right_type)])? == Type::Flag && relation.is_ordering() {
            let cause = "true and false are neither above nor below each other";
            return Err(Mistake::new(cause, "join comparisons with `and` or `or`", &(left.at.start..right.at.end)));
        }
        Ok(Expression::Comparison(relation, Box::new([left_side, right_side])))
    }

    /// The type of two things that are compared.
    pub(super) fn shared_type(&self, [(left, left_type), (right, right_type)]: [(&Node, Type); 2]) -> Checked<Type> {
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
            Mistake::new(cause, fix, &right.at)
        })
    }

    /// Checks one side of a comparison.
    pub(super) fn compared_with(&mut self, side: &Node, other: &Node, relation: Relation) -> Checked {
        let field = self.bare_field(other).map(|field| &self.schema()[field]);
        let read = match (&side.term, field) {
            (Term::Text(text), _) if spelling::trimmed(text).is_empty() => {
                Err(Fault::new("nothing equals empty text", "write is_empty(column) to find empty cells"))
            }
            (Term::Text(text), Some(field)) if has_own_values(field) => {
                field.read(text).map(|value| as_held(value, field))
            }
            (Term::Number(digits), Some(field)) if has_own_values(field) => read_number(digits, field, relation),
            _ => return self.check(side),
        };
        read.map_err(|fault| Mistake { fault, at: side.at.clone() })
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
    match (field.numbers_of_words(), &value, field.kind) {
        (Some(numbers), Value::Word(index, _), _) => (Expression::Number(numbers[usize::from(*index)]), Type::Number),
        (_, _, Kind::Flag) => (Expression::Constant(value), Type::Flag),
        (_, _, Kind::Word | Kind::Text) => (Expression::Constant(value), Type::Text),
        _ => (Expression::Constant(value), Type::Number),
    }
}
