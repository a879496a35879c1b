//! Rules and cards drawn at random.

use crate::oracle::blackjack::{Fraction, Rules};
use crate::oracle::blackjack_card::Card;
use crate::oracle::{CARDS, Counts, card_name, shoe_settings};
use crate::support::{Project, Random};

pub(crate) fn random_rules(random: &mut Random, split_hands: usize) -> Rules {
    let [hits_soft_17, peek, double_after_split, resplit_aces, hit_split_aces, surrender_to_ace] =
        [(); 6].map(|()| random.below(2) == 1);
    let pays = random.pick(&[Fraction::new(3, 2), Fraction::new(6, 5)]);
    let (double_on, surrender) =
        (random.pick(&["any", "any", "9_to_11", "10_to_11", "none"]), random.pick(&["none", "late", "early"]));
    Rules {
        hits_soft_17,
        peek,
        pays,
        double_on,
        double_after_split,
        split_hands,
        resplit_aces,
        hit_split_aces,
        surrender,
        surrender_to_ace,
        charlie: None,
        card: None,
    }
}

/// A card of any codes at all, so that every odd play is tried. Some pairs are left to their totals.
pub(crate) fn random_card(random: &mut Random) -> Card {
    const CODES: [&str; 6] = ["S", "H", "Ds", "Dh", "Rs", "Rh"];
    const PAIR_CODES: [&str; 11] = ["S", "H", "Dh", "Rs", "P", "P", "Dp", "Rp", "Ph", "Pd", "Ps"];
    let mut card = Card::default();
    let totals = (5..=19).map(|total| format!("hard {total}")).chain((13..=20).map(|total| format!("soft {total}")));
    let mut rows: Vec<(String, &[&str])> = totals.map(|row| (row, &CODES[..])).collect();
    for pair in CARDS.into_iter().filter(|_| random.below(6) > 0) {
        rows.push((format!("pair {}", card_name(pair)), &PAIR_CODES));
    }
    for (row, codes) in rows {
        for upcard in CARDS {
            card.0.insert((row.clone(), upcard), random.pick(codes).to_owned());
        }
    }
    card
}

/// The settings for a game. Its card, if it has one, is saved in the project.
pub(crate) fn settings(project: &Project, shoe: &Counts, rules: &Rules) -> String {
    let Rules {
        peek,
        pays,
        double_on,
        double_after_split,
        split_hands,
        resplit_aces,
        hit_split_aces,
        surrender,
        surrender_to_ace,
        ..
    } = rules;
    let strategy = rules.card.as_ref().map_or("perfect".to_owned(), |card| {
        project.write("card.csv", card.to_csv()).path("card.csv").display().to_string()
    });
    let charlie = rules.charlie.map_or("none".to_owned(), |cards| cards.to_string());
    format!(
        "{} soft_17={} peek={peek} blackjack_pays={pays} double_on={double_on} \
         double_after_split={double_after_split} split_hands={split_hands} resplit_aces={resplit_aces} \
         hit_split_aces={hit_split_aces} surrender={surrender} surrender_to_ace={surrender_to_ace} \
         charlie={charlie} strategy={strategy}",
        shoe_settings(shoe, 5),
        if rules.hits_soft_17 { "hit" } else { "stand" }
    )
}
