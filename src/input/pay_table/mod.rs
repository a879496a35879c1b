//! Pay tables: TOML files of lines, of which the first whose `when` holds is paid.
//!
//! A table is judged as it is read, on every case that any shoe can deal. So the games never see a formula, and a
//! line that can never be paid is found at once.
//!
//! | module | has |
//! |---|---|
//! | `judge` | the first line that holds, for all the suits of a case at once |
//! | `side_bet`, `bonuses` | what each kind of table can look at, and the game that it is turned into |

mod bonuses;
mod judge;
mod side_bet;

use std::sync::Arc;

pub(crate) use bonuses::{bonuses, spanish_21};
use judge::Fact;
use schemars::JsonSchema;
use serde::Deserialize;
pub(crate) use side_bet::{NamedBet, PAYOUT, SideBetTable};

use super::toml::{self, Filled, Placed, PlacedText};
use crate::declare::{Choice, Origin, Parameter, Words};
use crate::error::{Diagnostics, Fault, Result, Source, Span, quoted};
use crate::schema::{Field, Role, Schema};
use crate::shape::{Logic, read_logic};
use crate::value::{Number, Value, spelling};

const MOST_BYTES: u64 = 64 << 10;
const MOST_LINES: usize = 100;

/// A card's value. Here `K` is no way to write 10, since a line that says so surely means the king alone.
const VALUES: &[Choice] = &[
    ("2", &[]),
    ("3", &[]),
    ("4", &[]),
    ("5", &[]),
    ("6", &[]),
    ("7", &[]),
    ("8", &[]),
    ("9", &[]),
    ("10", &["ten", "T"]),
    ("A", &["ace", "11", "1"]),
];

/// The file of a built-in table, for a user to start from.
pub(crate) fn built_in_text(typed: &str) -> Result<&'static str, Fault> {
    let bonuses: (&Choice, _) = (&("spanish_21", &[]), bonuses::SPANISH_21);
    let tables = NamedBet::CHOICES.iter().zip(side_bet::FILES.iter().copied()).chain([bonuses]);
    let is_typed = |name: &&str| spelling::plain_name(name) == spelling::plain_name(typed);
    let found = tables.clone().find(|((name, titles), _)| is_typed(name) || titles.iter().any(is_typed));
    found.map(|(_, text)| text).ok_or_else(|| Fault::unknown("pay table", typed, tables.map(|((name, _), _)| *name)))
}

/// Refuses a bare word that is none of a parameter's `names`, since that is far more likely a slip than a file.
pub(crate) fn check_is_path<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Result<(), Fault> {
    if text.contains(['.', '/', '\\']) {
        return Ok(());
    }
    let fault = Fault::unknown("name", text, names);
    Err(Fault { fix: format!("{} (a pay table of your own goes by its path, such as pays.toml)", fault.fix), ..fault })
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
