//! Pay tables: TOML files of lines, of which the first whose `when` holds is paid.
//!
//! A table is judged as it is read, on every case that any shoe can deal. So the games never see a formula, and a
//! line that can never be paid is found at once.
//!
//! Two things make that quick, though there are millions of cases. A case stands for up to 64 suitings, each a bit of
//! one word, so that `and`, `or` and `not` work on all of them at once. And each test between those words is worked out
//! only once for each value of the facts that it names: `rank_1 = rank_up` takes 169 evaluations, and not one for each
//! of 140,608 deals.

mod bonuses;
mod side_bet;

use std::sync::Arc;

pub(crate) use bonuses::{bonuses, spanish_21};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;
pub(crate) use side_bet::{NamedBet, PAYOUT, SideBetTable};

use super::card::Card;
use super::toml::{self, Filled, Placed, PlacedText};
use crate::batch::{Batch, Column};
use crate::chunk::Cell;
use crate::declare::{Domain, Kind, Origin, Parameter, Word, Words, joined};
use crate::error::{Diagnostics, Fault, Result, Source, Span, quoted};
use crate::games::side_bet::Suitings;
use crate::schema::{Field, Role, Schema};
use crate::shape::{Formula, Logic, read_logic};
use crate::value::{Number, Value, spelling};

const MOST_BYTES: u64 = 64 << 10;
const MOST_LINES: usize = 100;

/// The cards 2 to 10, which are alike by value and by face.
const SPOTS: &[Word] = &joined::<9>(&[Card::WORDS.split_at(8).0, &[Word::new("10").or(&["ten", "T"])]]);

/// A card's value. Here `K` is no way to write 10, since a line that says so surely means the king alone.
const VALUES: &[Word] = &joined::<10>(&[SPOTS, &[Word::new("A").or(&["ace", "11", "1"])]]);

/// The file of a built-in table, for a user to start from.
pub(crate) fn built_in_text(typed: &str) -> Result<&'static str, Fault> {
    let bonuses = (&Word::new("spanish_21"), bonuses::SPANISH_21);
    let tables = NamedBet::WORDS.iter().zip(side_bet::FILES.iter().copied()).chain([bonuses]);
    let is_typed = |name: &str| spelling::plain_name(name) == spelling::plain_name(typed);
    let found = tables.clone().find(|(word, _)| word.spellings().any(is_typed));
    found.map(|(_, text)| text).ok_or_else(|| Fault::unknown("pay table", typed, tables.map(|(word, _)| word.name)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PayTableFile {
    /// What it is called.
    title: Option<String>,
    /// For a side bet: a formula that says when it can be made.
    offered: Option<PlacedText>,
    /// Write each as [[line]], with its name, when it is paid, and what it pays.
    line: Filled<LineSection>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LineSection {
    /// What readers see it called.
    name: PlacedText,
    /// A formula that is true where the line is paid, unless an earlier one is.
    when: PlacedText,
    /// What it wins for each unit staked: odds such as "30:1", or a number. 0 is a push.
    pays: PlacedText,
    /// For a bonus: it wins whatever the dealer has.
    always: Option<Placed<bool>>,
}

/// A table whose formulas are checked, but not yet judged.
struct PayTable {
    title: Option<String>,
    offered: Option<(Logic, Span)>,
    lines: Vec<Line>,
    /// The facts that its formulas can name.
    facts: Schema,
}

struct Line {
    name: PlacedText,
    when: Logic,
    pays: Number,
    always: Option<Placed<bool>>,
}

impl PayTable {
    fn read<Case>(source: &Arc<Source>, facts: &'static [Fact<Case>], payout: &Parameter) -> Result<Self> {
        let mut errors = Diagnostics::default();
        let fields = facts.iter().map(|fact| Field { identifies: true, ..Field::declared(&fact.declared, Role::Key) });
        let facts = Schema { fields: fields.collect() };
        let file = toml::read::<PayTableFile>(source, &mut errors);
        let table = file.map(|file| Self::check(file, facts, payout, &mut errors));
        errors.finish().map(|()| table.expect("a file that cannot be read has an error"))
    }

    fn check(file: PayTableFile, facts: Schema, payout: &Parameter, errors: &mut Diagnostics) -> Self {
        if let Some(line) = file.line.0.get(MOST_LINES) {
            let cause = format!("the pay table is over the limit of {MOST_LINES} lines");
            errors.push(Fault::new(cause, "join lines that pay alike with `or`").at(&line.name.span));
        }
        let logic = |typed: &PlacedText, owner: &str| read_logic(&typed.text, &typed.span, &facts, owner);
        let offered = file.offered.and_then(|offered| Some((errors.keep(logic(&offered, "`offered`"))?, offered.span)));
        let line = |LineSection { name, when, pays, always }| {
            let when = errors.keep(logic(&when, &format!("the line {}", quoted(&name.text))));
            let pays = errors.keep(pays.read(|text| read_payout(payout, text)));
            Some(Line { name, when: when?, pays: pays?, always })
        };
        let lines = file.line.0.into_iter().filter_map(line).collect();
        Self { title: file.title, offered, lines, facts }
    }

    /// Whether any of its formulas names this fact.
    fn reads(&self, fact: &str) -> bool {
        let offered = self.offered.iter().map(|(offered, _)| offered);
        let mut formulas = self.lines.iter().map(|line| &line.when).chain(offered);
        self.facts.find(fact).is_ok_and(|fact| formulas.any(|logic| logic.reads(fact)))
    }
}

/// Reads what a line pays, within the limits of `payout`.
pub(crate) fn read_payout(payout: &Parameter, text: &str) -> Result<Number, Fault> {
    match payout.read(text, Origin::Typed)? {
        Value::Number(number) => Ok(number),
        _ => unreachable!("a payout is a number"),
    }
}

/// Something about a case that a formula can name.
struct Fact<Case> {
    declared: Parameter,
    /// In one suiting: a number, 1 for true, or the index of a word. The suitings 0 and 1 must tell it for all others.
    value: fn(&Case, usize) -> usize,
}

const fn fact<Case>(name: &'static str, domain: Domain, value: fn(&Case, usize) -> usize) -> Fact<Case> {
    Fact { declared: Parameter::new(name, "", "", domain), value }
}

/// Only tests that name nearly every fact come to so many answers, and those are never asked twice.
const MOST_KEPT_ANSWERS: usize = 1 << 18;

/// Finds the first line of a table that holds, case by case.
struct Judge<'a, Case> {
    table: &'a PayTable,
    facts: &'a [Fact<Case>],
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
    is_paid: Vec<bool>,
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

impl<'a, Case> Judge<'a, Case> {
    fn new(table: &'a PayTable, facts: &'a [Fact<Case>]) -> Self {
        let first_of_suits = facts.iter().take_while(|fact| !fact.declared.name.starts_with("suit")).count();
        let named_facts = (0..facts.len()).filter(|&fact| table.reads(facts[fact].declared.name)).collect();
        let (codes, is_paid) = (vec![0; facts.len()], vec![false; table.lines.len()]);
        Self { table, facts, first_of_suits, named_facts, codes, answers: FxHashMap::default(), key: vec![], is_paid }
    }

    /// Sets the suitings in which each line is paid, and last those that are offered the bet and meet no line.
    fn judge(&mut self, case: &Case, mut open: Suitings, verdict: &mut [Suitings]) -> Result<()> {
        for &fact in &self.named_facts {
            let value = self.facts[fact].value;
            self.codes[fact] = value(case, 0) << 8 | if fact < self.first_of_suits { 0 } else { value(case, 1) };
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

    /// Refuses each line that was paid in no case. It is a slip, and the figures would be those of another table.
    fn finish(self) -> Result<()> {
        let mut errors = Diagnostics::default();
        for (line, _) in self.table.lines.iter().zip(self.is_paid).filter(|(_, is_paid)| !is_paid) {
            let cause = format!("the line {} can never be paid", quoted(&line.name.text));
            let offered = if self.table.offered.is_some() { ". It must also hold where `offered` does" } else { "" };
            let fix = format!(
                "no cards meet its `when`, or the lines above take them all: only the first line that holds is paid, \
                 so put the rarer hands first{offered}"
            );
            errors.push(Fault::new(cause, fix).at(&line.name.span));
        }
        errors.finish()
    }

    /// As in any formula, a test is not worked out where an earlier one has settled the whole.
    fn ask(&mut self, logic: &Logic, case: &Case, asked: Suitings) -> Result<Answer> {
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

    fn test(&mut self, test: &Formula, case: &Case, asked: Suitings) -> Result<Answer> {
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

    fn evaluate(&self, test: &Formula, case: &Case, suitings: &[usize]) -> Result<Vec<Option<bool>>> {
        let facts = &self.table.facts;
        let mut batch = Batch { len: suitings.len(), columns: vec![Column::Absent; facts.fields.len()] };
        for &fact in &test.fields {
            let Fact { declared, value } = &self.facts[fact];
            let value = |&suiting: &usize| match facts[fact].kind {
                Kind::Flag => Value::Flag(value(case, suiting) == 1),
                _ => declared.key_value(Cell::whole(value(case, suiting))),
            };
            batch.columns[fact] = Column::of_values(suitings.iter().map(value).collect());
        }
        test.flags(&batch, facts)
    }
}
