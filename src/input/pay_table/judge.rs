//! Finds the first line of a pay table that holds, in each of some millions of cases.
//!
//! Two things make that quick. A case stands for up to 64 suitings, each a bit of one word, so that `and`, `or` and
//! `not` work on all of them at once. And each test between those words is worked out only once for each value of the
//! facts that it names: `rank_1 = rank_up` takes 169 evaluations, and not one for each of 140,608 deals.

use rustc_hash::FxHashMap;

use super::PayTable;
use crate::batch::{Batch, Column};
use crate::chunk::Cell;
use crate::declare::Kind;
use crate::error::Result;
use crate::games::side_bet::Suitings;
use crate::shape::{Formula, Logic};
use crate::value::Value;

/// Gives a fact's value in one suiting of a case: a number, 1 for true, or the index of a word.
///
/// A fact's values in the suitings 0 and 1 must tell its values in all the others.
pub(super) type Case<'a> = &'a dyn Fn(usize, usize) -> usize;

/// Only tests that name nearly every fact come to so many answers, and those are never asked twice.
const MOST_KEPT_ANSWERS: usize = 1 << 18;

pub(super) struct Judge<'a> {
    table: &'a PayTable,
    /// The facts from this one on depend on the suits.
    first_of_suits: usize,
    /// Those that some formula names.
    named_facts: Vec<usize>,
    /// For each of those, by its index: what tells its values in this case.
    codes: Vec<usize>,
    /// By the address of a test, and the codes of its facts.
    answers: FxHashMap<Vec<usize>, Answer>,
    key: Vec<usize>,
    /// For each line, whether it has been the first to hold in any case so far.
    pub(super) is_paid: Vec<bool>,
}

/// A condition in the suitings that were `asked`. It is empty in those that are neither `yes` nor `no`.
#[derive(Clone, Copy, Default)]
struct Answer {
    asked: Suitings,
    yes: Suitings,
    no: Suitings,
}

impl Answer {
    fn negated(self) -> Self {
        Self { yes: self.no, no: self.yes, ..self }
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(table: &'a PayTable, first_of_suits: usize) -> Self {
        let facts = table.facts.fields.len();
        Self {
            table,
            first_of_suits,
            named_facts: (0..facts).filter(|&fact| table.reads(fact)).collect(),
            codes: vec![0; facts],
            answers: FxHashMap::default(),
            key: Vec::new(),
            is_paid: vec![false; table.lines.len()],
        }
    }

    /// Sets the suitings in which each line is paid, and last those that are offered the bet and meet no line.
    pub(super) fn judge(&mut self, case: Case, mut open: Suitings, verdict: &mut [Suitings]) -> Result<()> {
        for &fact in &self.named_facts {
            self.codes[fact] = case(fact, 0) << 8 | if fact < self.first_of_suits { 0 } else { case(fact, 1) };
        }
        if self.answers.len() > MOST_KEPT_ANSWERS {
            self.answers.clear();
        }
        let PayTable { offered, lines, .. } = self.table;
        if let Some((offered, _)) = offered {
            open = self.ask(offered, case, open)?.yes;
        }
        for (index, line) in lines.iter().enumerate() {
            verdict[index] = self.ask(&line.when, case, open)?.yes;
            self.is_paid[index] |= verdict[index] != 0;
            open &= !verdict[index];
        }
        verdict[lines.len()] = open;
        Ok(())
    }

    /// As in any formula, a test is not worked out where an earlier one has settled the whole.
    fn ask(&mut self, logic: &Logic, case: Case, asked: Suitings) -> Result<Answer> {
        let (operands, is_any) = match logic {
            _ if asked == 0 => return Ok(Answer::default()),
            Logic::Test(test) => return self.test(test, case, asked),
            Logic::Not(negated) => return self.ask(negated, case, asked).map(Answer::negated),
            Logic::All(operands) => (operands, false),
            Logic::Any(operands) => (operands, true),
        };
        // `a or b` is `not (not a and not b)`.
        let as_all = |answer: Answer| if is_any { answer.negated() } else { answer };
        let mut all = Answer { asked, yes: asked, no: 0 };
        for operand in operands {
            let answer = as_all(self.ask(operand, case, asked & !all.no)?);
            (all.yes, all.no) = (all.yes & answer.yes, all.no | answer.no);
        }
        Ok(as_all(all))
    }

    fn test(&mut self, test: &Formula, case: Case, asked: Suitings) -> Result<Answer> {
        self.key.clear();
        self.key.push(std::ptr::from_ref(test).addr());
        self.key.extend(test.fields.iter().map(|&fact| self.codes[fact]));
        let mut known = self.answers.get(&self.key).copied().unwrap_or_default();
        let lacking = asked & !known.asked;
        if lacking != 0 {
            // One suiting answers for all, unless the test looks at suits.
            let sees_suits = test.fields.iter().any(|&fact| fact >= self.first_of_suits);
            let suitings: Vec<usize> =
                if sees_suits { (0..64).filter(|suiting| lacking >> suiting & 1 == 1).collect() } else { vec![0] };
            for (suiting, flag) in suitings.iter().zip(self.evaluate(test, case, &suitings)?) {
                let answered = if sees_suits { 1 << suiting } else { Suitings::MAX };
                known.asked |= answered;
                known.yes |= if flag == Some(true) { answered } else { 0 };
                known.no |= if flag == Some(false) { answered } else { 0 };
            }
            self.answers.insert(self.key.clone(), known);
        }
        Ok(Answer { asked, yes: known.yes & asked, no: known.no & asked })
    }

    fn evaluate(&self, test: &Formula, case: Case, suitings: &[usize]) -> Result<Vec<Option<bool>>> {
        let facts = &self.table.facts;
        let mut batch = Batch { len: suitings.len(), columns: vec![Column::Absent; facts.fields.len()] };
        for &fact in &test.fields {
            let value = |&suiting: &usize| match facts[fact].parameter() {
                Some(declared) if facts[fact].kind != Kind::Flag => {
                    declared.key_value(Cell::whole(case(fact, suiting)))
                }
                _ => Value::Flag(case(fact, suiting) == 1),
            };
            batch.columns[fact] = Column::of_values(suitings.iter().map(value).collect());
        }
        test.flags(&batch, facts)
    }
}

/// Defines an enum of the facts that a table can name, with `DECLARED`, whose entries are in the same order.
macro_rules! facts {
    ($($variant:ident = $name:literal in $domain:expr),+ $(,)?) => {
        #[derive(Clone, Copy)]
        enum Fact { $($variant),+ }

        impl Fact {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const DECLARED: &[$crate::declare::Parameter] = &[$($crate::declare::Parameter::new($name, "", "", $domain)),+];
        }
    };
}
pub(super) use facts;
