//! A strategy card, set as players know it: a block for each group of hands, and a coloured letter in each cell.
//!
//! Any table is set so if its cells are words with colours, its rows are words with groups, and a row key goes across.

use std::collections::BTreeSet;

use maud::{Markup, html};

use crate::declare::Word;
use crate::report::reader::{Purpose, ReaderColumn, TableLayout};
use crate::report::view::Outline;
use crate::report::words::ReaderCell;

/// A phone has room for this many columns of letters.
const MOST_ACROSS: usize = 10;

/// Which of a table's columns make a card, by their places in its layout.
pub(super) struct CardShape {
    pub(super) down: usize,
    /// The column whose values go across, unless a pivot has put them there.
    pub(super) across: Option<usize>,
    actions: Vec<usize>,
    /// The table has other figures, for which a card has no room.
    pub(super) leaves_figures_out: bool,
}

/// One card, and the rows that it is made of.
pub(super) struct Card<'a> {
    /// What tells it from the other cards of its part.
    pub(super) heading: Option<String>,
    pub(super) rules: Vec<String>,
    pub(super) rows: Vec<&'a [ReaderCell]>,
    titles: [&'a str; 2],
    across: Vec<&'a str>,
    lines: Vec<Line<'a>>,
}

/// A hand, with its action in each column.
struct Line<'a> {
    name: &'a str,
    group: &'static str,
    actions: [Option<(&'a ReaderCell, &'static Word)>; MOST_ACROSS],
}

fn has_colours(column: &ReaderColumn) -> bool {
    column.words.iter().any(|word| word.colour.is_some())
}

impl CardShape {
    pub(super) fn of(layout: &TableLayout) -> Option<Self> {
        let columns = &layout.columns;
        let with =
            |purpose| (0..columns.len()).filter(move |&at| columns[at].purpose == purpose && columns[at].is_written);
        let down = with(Purpose::Rule).find(|&at| columns[at].words.iter().any(|word| word.group.is_some()))?;
        // Where an action tells the rows apart, a hand may have several.
        if with(Purpose::Rule).any(|at| has_colours(&columns[at])) {
            return None;
        }
        let may_go_across = |column: &ReaderColumn| column.is_key && (1..=MOST_ACROSS).contains(&column.words.len());
        let figures = with(Purpose::Figure).count();
        match &layout.across[..] {
            [across] if may_go_across(across) && figures == 0 => {
                let actions: Vec<usize> = with(Purpose::Grid).collect();
                has_colours(&columns[*actions.first()?]).then_some(Self {
                    down,
                    across: None,
                    actions,
                    leaves_figures_out: false,
                })
            }
            [] => {
                let across = with(Purpose::Rule).find(|&at| may_go_across(&columns[at]))?;
                // The column with the most words says most: a code also tells what to do otherwise.
                let coloured = with(Purpose::Figure).filter(|&at| has_colours(&columns[at]));
                let action = coloured.rev().max_by_key(|&at| columns[at].words.len())?;
                Some(Self { down, across: Some(across), actions: vec![action], leaves_figures_out: figures > 1 })
            }
            _ => None,
        }
    }

    /// The cards in the rows of a part that shows these columns, or `None` if some row cannot stand on one.
    pub(super) fn cards<'a>(
        &self,
        layout: &'a TableLayout,
        shown: &[usize],
        rows: &'a [Vec<ReaderCell>],
    ) -> Option<Vec<Card<'a>>> {
        let columns = &layout.columns;
        let is_own = |at: &usize| *at == self.down || Some(*at) == self.across;
        if rows.is_empty() || shown.iter().copied().filter(is_own).count() < 1 + usize::from(self.across.is_some()) {
            return None;
        }
        let labels: Vec<usize> = shown.iter().copied().filter(|at| columns[*at].labels_rows() && !is_own(at)).collect();
        let mut groups: Vec<Vec<&[ReaderCell]>> = Vec::new();
        for row in rows {
            match groups.iter_mut().rfind(|group| labels.iter().all(|&at| group[0][at] == row[at])) {
                Some(group) => group.push(row),
                None => groups.push(vec![row]),
            }
        }

        // Its names head a card, with its rules in a sentence below. With no names, its rules head it.
        let names: Vec<usize> = labels.iter().copied().filter(|&at| columns[at].purpose == Purpose::Name).collect();
        let headed_by = if names.is_empty() { &labels } else { &names };
        let differs = |at: usize| rows.iter().any(|row| row[at] != rows[0][at]);
        let is_rule = |at: &usize| columns[*at].purpose == Purpose::Rule && !is_own(at) && !headed_by.contains(at);
        let said: Vec<usize> =
            (0..columns.len()).filter(is_rule).filter(|&at| labels.contains(&at) || differs(at)).collect();
        let card = |rows: Vec<&'a [ReaderCell]>| {
            let held = said.iter().filter(|&&at| rows.iter().all(|row| row[at] == rows[0][at]));
            let mut card = Card {
                heading: (!headed_by.is_empty()).then(|| layout.heading(headed_by, rows[0])),
                rules: held.map(|&at| rows[0][at].phrase.clone()).filter(|phrase| !phrase.is_empty()).collect(),
                rows: rows.clone(),
                titles: [&columns[self.down], self.across.map_or_else(|| &layout.across[0], |at| &columns[at])]
                    .map(|column| column.full_heading.as_str()),
                across: Vec::new(),
                lines: Vec::new(),
            };
            for (row, &action) in rows.iter().flat_map(|row| self.actions.iter().map(move |action| (row, action))) {
                let across = self.across.map_or(&columns[action].heading, |at| &row[at].text);
                let group = columns[self.down].word(&row[self.down])?.group?;
                let word = columns[action].word(&row[action]).filter(|word| word.letter().is_some());
                // A pivot leaves a cell empty where the shoe has no such hand.
                if word.is_some() || self.across.is_some() || !row[action].text.is_empty() {
                    card.enter(&row[self.down].text, group, across, (&row[action], word?))?;
                }
            }
            Some(card)
        };
        groups.into_iter().map(card).collect()
    }
}

impl<'a> Card<'a> {
    /// `None` if the cell is taken already.
    fn enter(
        &mut self,
        name: &'a str,
        group: &'static str,
        across: &'a str,
        action: (&'a ReaderCell, &'static Word),
    ) -> Option<()> {
        if !self.across.contains(&across) {
            self.across.push(across);
        }
        if !self.lines.iter().any(|line| line.name == name) {
            self.lines.push(Line { name, group, actions: [None; MOST_ACROSS] });
        }
        let column = self.across.iter().position(|known| *known == across)?;
        let line = self.lines.iter_mut().rfind(|line| line.name == name)?;
        line.actions.get_mut(column)?.replace(action).is_none().then_some(())
    }

    pub(super) fn html(&self) -> Markup {
        let mut used: Vec<_> = self.lines.iter().flat_map(|line| line.actions).flatten().collect();
        used.sort_by_key(|(cell, _)| cell.rank.map(|place| place as usize));
        used.dedup_by_key(|(cell, _)| *cell);
        let groups: indexmap::IndexSet<&str> = self.lines.iter().map(|line| line.group).collect();
        let [down, across] = self.titles;
        html! {
            div.card {
                ul.key aria-label="Key" {
                    @for (cell, word) in used { li { b class=[class(word)] { (word.letter().unwrap_or_default()) } " " (cell.in_words()) } }
                }
                @for group in groups {
                    table {
                        caption { (group) " " span { (across) " →" } }
                        thead { tr { th scope="col" { span.unseen { (down) } } @for name in &self.across { th scope="col" { (name) } } } }
                        tbody { @for line in self.lines.iter().filter(|line| line.group == group) { tr {
                            th scope="row" { (line.name) }
                            @for word in line.actions[..self.across.len()].iter().map(|action| action.map(|(_, word)| word)) {
                                td class=[word.and_then(class)] { (word.and_then(Word::letter).unwrap_or_default()) }
                            }
                        } } }
                    }
                }
            }
        }
    }
}

/// A colour's class is `c` and its hexadecimal digits.
fn class(word: &Word) -> Option<String> {
    word.colour.map(|[red, green, blue]| format!("c{red:02x}{green:02x}{blue:02x}"))
}

/// The style for each colour that a report's models declare.
pub(super) fn colours(outline: &Outline) -> String {
    let outputs = outline.views.iter().flat_map(|view| view.model.outputs);
    let classes: BTreeSet<String> = outputs.flat_map(|output| output.wording.words).filter_map(class).collect();
    classes.iter().map(|class| format!(".card .{class} {{ background: #{}; }}\n", &class[1..])).collect()
}
