//! A strategy card, set as players know it: a block for each group of hands, and a coloured letter in each cell.
//!
//! Any table is set so if its cells are words with colours, its rows are words with groups, and a row key goes across.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::table::WholePart;
use crate::declare::{Declaration, Word};
use crate::report::reader::{Purpose, ReaderColumn, ReaderTable};
use crate::schema::Role;

/// A phone has room for this many columns of letters.
const MOST_ACROSS: usize = 10;

/// Which of a table's columns make a card, by their places.
pub(super) struct CardShape {
    down: usize,
    /// The column whose values go across, unless a pivot has put them there.
    across: Option<usize>,
    actions: Vec<usize>,
    /// The table has other figures, for which a card has no room.
    pub(super) leaves_figures_out: bool,
}

impl CardShape {
    pub(super) fn of(ReaderTable { table, columns, across, .. }: &ReaderTable) -> Option<Self> {
        let with =
            |purpose| (0..columns.len()).filter(move |&at| columns[at].purpose == purpose && columns[at].is_written);
        let has_colours = |at: &usize| columns[*at].words.iter().any(|word| word.colour.is_some());
        let may_go_across = |column: &ReaderColumn| {
            matches!(table.schema[column.field].role, Role::Key(_)) && (1..=MOST_ACROSS).contains(&column.words.len())
        };
        let down = with(Purpose::Rule).find(|&at| columns[at].words.iter().any(|word| word.group.is_some()))?;
        let (across, actions): (_, Vec<usize>) = match &across[..] {
            // Where an action tells the rows apart, a hand may have several.
            _ if with(Purpose::Rule).any(|at| has_colours(&at)) => return None,
            [across] if may_go_across(across) => (None, with(Purpose::Grid).filter(has_colours).collect()),
            [] => {
                // The column with the most words says most: a code also tells what to do otherwise.
                let action = with(Purpose::Figure).filter(has_colours).rev().max_by_key(|&at| columns[at].words.len());
                (Some(with(Purpose::Rule).find(|&at| may_go_across(&columns[at]))?), vec![action?])
            }
            _ => return None,
        };
        let leaves_figures_out = with(Purpose::Figure).any(|at| !actions.contains(&at));
        (!actions.is_empty()).then_some(Self { down, across, actions, leaves_figures_out })
    }

    /// Gives each card a part. Its names head it, with its rules in a sentence below. With no names, its rules head it.
    pub(super) fn split(&self, ReaderTable { columns, split_by, headed_by, .. }: &mut ReaderTable) {
        let is_free = |at: &usize| *at != self.down && Some(*at) != self.across && !split_by.contains(at);
        let is_label = |at: &usize| columns[*at].labels_rows() && columns[*at].is_written;
        let labels: Vec<usize> = (0..columns.len()).filter(is_label).filter(is_free).collect();
        let has_names = labels.iter().chain(&*split_by).any(|&at| columns[at].purpose == Purpose::Name);
        headed_by.extend(labels.iter().filter(|&&at| !has_names || columns[at].purpose == Purpose::Name));
        split_by.extend(labels);
    }

    /// `None` if some row cannot stand on a card, or if the part has only one hand or one upcard.
    pub(super) fn html(&self, (part, rows): &WholePart) -> Option<Markup> {
        let (columns, mut own) = (&part.table.columns, self.across.iter().chain([&self.down]));
        (!rows.is_empty() && own.all(|place| part.places.contains(place))).then_some(())?;
        let mut blocks: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
        let (mut across, mut cells, mut key) = (IndexSet::new(), HashMap::new(), BTreeMap::new());
        for (row, &action) in rows.iter().flat_map(|row| self.actions.iter().map(move |action| (row, action))) {
            let (hand, cell) = (&row[self.down], &row[action]);
            // A pivot leaves a cell empty where the shoe has no such hand.
            if cell.text.is_empty() && self.across.is_none() {
                continue;
            }
            let word = columns[action].word(cell)?;
            let (letter, upcard) = (word.letter()?, self.across.map_or(&columns[action].heading, |at| &row[at].text));
            blocks.entry(columns[self.down].word(hand)?.group?).or_default().insert(&hand.text);
            across.insert(upcard);
            key.insert(
                cell.rank? as usize,
                (letter, class(word), if cell.phrase.is_empty() { &cell.text } else { &cell.phrase }),
            );
            cells.insert((hand.text.as_str(), upcard), word).is_none().then_some(())?;
        }
        let across_title = &self.across.map_or_else(|| &part.table.across[0], |at| &columns[at]).full_heading;
        Some(html! {
            div.card {
                ul.key aria-label="Key" { @for (letter, class, meaning) in key.into_values() { li { b class=[class] { (letter) } " " (meaning) } } }
                @for (group, hands) in blocks {
                    table {
                        caption { (group) " " span { (across_title) " →" } }
                        thead { tr {
                            th scope="col" { span.unseen { (columns[self.down].full_heading) } }
                            @for upcard in &across { th scope="col" { (upcard) } }
                        } }
                        tbody { @for hand in hands { tr {
                            th scope="row" { (hand) }
                            @for word in across.iter().map(|&upcard| cells.get(&(hand, upcard)).copied()) {
                                td class=[word.and_then(class)] { (word.and_then(Word::letter).unwrap_or_default()) }
                            }
                        } } }
                    }
                }
            }
        })
    }
}

/// A colour's class is `c` and its hexadecimal digits.
fn class(word: &Word) -> Option<String> {
    word.colour.map(|[red, green, blue]| format!("c{red:02x}{green:02x}{blue:02x}"))
}

/// The style for each colour that some models declare.
pub(super) fn colours(models: &[&Declaration]) -> String {
    let words = models.iter().flat_map(|model| model.outputs).flat_map(|output| output.words);
    let classes: BTreeSet<String> = words.filter_map(class).collect();
    classes.iter().map(|class| format!(".card .{class} {{ background: #{}; }}\n", &class[1..])).collect()
}
