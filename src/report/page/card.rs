//! A strategy card, set as players know it: a block each for hard totals, soft totals and pairs.

use maud::{Markup, html};

use crate::report::chart::action_colour;
use crate::report::reader::{Purpose, ReaderCell, ReaderColumn, heading};

/// How each block's hands begin, and its title.
const BLOCKS: [(&str, &str); 3] = [("hard ", "Hard totals"), ("soft ", "Soft totals"), ("pair ", "Pairs")];

/// A phone has room for a letter or two in a cell, so an action in words gets its code.
const LETTERS: [(&str, &str); 5] = [("stand", "S"), ("hit", "H"), ("double", "D"), ("split", "P"), ("surrender", "R")];

const MOST_UPCARDS: usize = 10;

pub(super) struct HtmlCard<'a> {
    /// What tells it from the other cards of its table.
    pub(super) heading: Option<String>,
    pub(super) rules: Vec<String>,
    upcards: Vec<&'a str>,
    /// Each hand, with its action against each upcard.
    hands: Vec<(&'a str, [Option<&'a ReaderCell>; MOST_UPCARDS])>,
}

/// The cards in a table of actions by hand and upcard, be it pivoted or long. Any other table has none.
pub(super) fn cards<'a>(columns: &[&'a ReaderColumn], rows: &'a [Vec<ReaderCell>]) -> Option<Vec<HtmlCard<'a>>> {
    let named = |name: &str| columns.iter().position(|column| column.name == name && column.purpose != Purpose::Name);
    let with = |purpose: Purpose| (0..columns.len()).filter(move |&place| columns[place].purpose == purpose);
    let hand = named("hand").filter(|&hand| columns[hand].purpose == Purpose::Rule)?;
    let upcard = named("upcard");
    let actions: Vec<usize> = match upcard {
        None => with(Purpose::Grid).filter(|_| with(Purpose::Figure).next().is_none()).collect(),
        Some(_) => {
            named("code").or(named("best")).filter(|&at| columns[at].purpose == Purpose::Figure).into_iter().collect()
        }
    };
    let names: Vec<usize> = with(Purpose::Name).collect();
    let rules: Vec<usize> = with(Purpose::Rule).filter(|&place| place != hand && Some(place) != upcard).collect();

    let mut cards: Vec<(&[ReaderCell], HtmlCard)> = Vec::new();
    for row in rows {
        let is_its_card = |first: &[ReaderCell]| names.iter().chain(&rules).all(|&place| first[place] == row[place]);
        let number = cards.iter().position(|(first, _)| is_its_card(first)).unwrap_or_else(|| {
            cards.push((row, HtmlCard::new(columns, row, &names, &rules)));
            cards.len() - 1
        });
        for &action in &actions {
            let upcard = upcard.map_or(&columns[action].heading, |upcard| &row[upcard].text);
            cards[number].1.enter(&row[hand].text, upcard, &row[action])?;
        }
    }
    (!cards.is_empty() && !actions.is_empty()).then(|| cards.into_iter().map(|(_, card)| card).collect())
}

impl<'a> HtmlCard<'a> {
    /// Its names head a card, with its rules in a sentence below. With no names, its rules head it.
    fn new(columns: &[&ReaderColumn], row: &[ReaderCell], names: &[usize], rules: &[usize]) -> Self {
        let (headed_by, said) = if names.is_empty() { (rules, &[][..]) } else { (names, rules) };
        Self {
            heading: (!headed_by.is_empty()).then(|| heading(headed_by.iter().map(|&at| (columns[at], &row[at])))),
            rules: said.iter().map(|&place| row[place].phrase.clone()).filter(|phrase| !phrase.is_empty()).collect(),
            upcards: Vec::new(),
            hands: Vec::new(),
        }
    }

    /// `None` if this cannot stand on a card.
    fn enter(&mut self, hand: &'a str, upcard: &'a str, action: &'a ReaderCell) -> Option<()> {
        let is_upcard = matches!(upcard.parse(), Ok(2..=10_u8)) || upcard == "A";
        if !is_upcard || action_colour(&action.text).is_none() || !BLOCKS.iter().any(|(kind, _)| hand.starts_with(kind))
        {
            return None;
        }
        if !self.upcards.contains(&upcard) {
            self.upcards.push(upcard);
        }
        if !self.hands.iter().any(|(known, _)| *known == hand) {
            self.hands.push((hand, [None; MOST_UPCARDS]));
        }
        let column = self.upcards.iter().position(|known| *known == upcard)?;
        let (_, actions) = self.hands.iter_mut().find(|(known, _)| *known == hand)?;
        actions.get_mut(column)?.replace(action).is_none().then_some(())
    }

    pub(super) fn html(&self) -> Markup {
        let mut used: Vec<&ReaderCell> =
            self.hands.iter().flat_map(|(_, actions)| actions).flatten().copied().collect();
        used.sort_by(|left, right| left.rank.unwrap_or(0.0).total_cmp(&right.rank.unwrap_or(0.0)));
        used.dedup();
        html! {
            div.card {
                ul.key aria-label="Key" {
                    @for action in used { li { b class=(class(action)) { (code(action)) } " " (action.in_words()) } }
                }
                @for (kind, title) in BLOCKS {
                    @let hands: Vec<_> = self.hands.iter().filter(|(hand, _)| hand.starts_with(kind)).collect();
                    @if !hands.is_empty() {
                        table {
                            caption { (title) span { " against the dealer’s upcard" } }
                            thead { tr { th scope="col" { "Hand" } @for upcard in &self.upcards { th scope="col" { (upcard) } } } }
                            tbody { @for (hand, actions) in hands { tr {
                                th scope="row" { (hand) }
                                @for action in &actions[..self.upcards.len()] {
                                    td class=[action.map(class)] { (action.map_or("", code)) }
                                }
                            } } }
                        }
                    }
                }
            }
        }
    }
}

fn code(action: &ReaderCell) -> &str {
    LETTERS.iter().find(|(word, _)| *word == action.text).map_or(&action.text, |(_, letter)| letter)
}

fn class(action: &ReaderCell) -> &'static str {
    LETTERS.iter().find(|(_, letter)| code(action).starts_with(letter)).map_or("", |(word, _)| word)
}

/// The style that gives each action the colour that it has in charts.
pub(super) fn colours() -> String {
    let rule = |(word, _): &(&str, &str)| {
        let [red, green, blue] = action_colour(word)?;
        Some(format!(".card .{word} {{ background: #{red:02x}{green:02x}{blue:02x}; }}\n"))
    };
    LETTERS.iter().filter_map(rule).collect()
}
