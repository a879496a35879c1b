//! A strategy card, followed by reading its letters.

use std::collections::BTreeMap;

use super::{card_name, total};

/// A code for each kind of hand and upcard. A pair may have none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Card(pub BTreeMap<(String, u8), String>);

/// Such as `hard 16`, also for two eights.
pub(crate) fn total_name(hand: &[u8]) -> String {
    let (points, soft) = total(hand);
    format!("{} {points}", if soft { "soft" } else { "hard" })
}

/// Such as `hard 16` or `pair 8`.
pub(crate) fn row_name(hand: &[u8]) -> String {
    match hand {
        [first, second] if first == second => format!("pair {}", card_name(*first)),
        _ => total_name(hand),
    }
}

impl Card {
    /// The first action among these in the hand's own row, and then in its total's.
    pub(crate) fn action(
        &self,
        upcard: u8,
        hand: &[u8],
        among: &[&'static str],
        double_after_split: bool,
    ) -> &'static str {
        let code = |row: String| match self.0.get(&(row, upcard)).map_or("", String::as_str) {
            code @ ("Ph" | "Pd" | "Ps") if !double_after_split => &code[1..],
            code => code,
        };
        let off_the_card = if ["hard 4", "soft 12"].contains(&total_name(hand).as_str()) { "H" } else { "S" };
        let letters = [code(row_name(hand)), code(total_name(hand)), off_the_card].concat().to_uppercase();
        let action = |letter| match letter {
            'S' => "stand",
            'H' => "hit",
            'D' => "double",
            'P' => "split",
            'R' => "surrender",
            other => panic!("no action is written {other}"),
        };
        letters.chars().map(action).find(|action| among.contains(action)).unwrap()
    }

    /// With a row for each cell.
    pub(crate) fn to_csv(&self) -> String {
        let line = |((hand, upcard), code): (&(String, u8), &String)| format!("{hand},{},{code}\n", card_name(*upcard));
        "hand,upcard,code\n".to_owned() + &self.0.iter().map(line).collect::<String>()
    }
}
