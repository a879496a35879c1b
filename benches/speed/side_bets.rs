//! What a side bet costs, beside a game of blackjack.

use crate::measure::{Desk, best_of, report};

/// The dearest kind of pay table: it ties the player's suits to the dealer's whole hand.
const OWN_BET: &str = "[[line]]\nname = 'Suited, and level'\nwhen = 'suit_1 = suit_2 and total = dealer_total'\npays = 20\n\
    [[line]]\nname = 'A pair, and a long bust'\nwhen = 'rank_1 = rank_2 and dealer_total > 21 and dealer_cards > 4'\npays = 50\n";

const BETS: [&str; 6] = ["21_plus_3", "lucky_lucky", "match_the_dealer", "lucky_ladies", "buster", "own.toml"];

pub(crate) fn one_shoe(desk: &Desk) {
    desk.write("own.toml", OWN_BET);
    for bet in BETS {
        let command = format!("table side-bet bet={bet} decks=6 --jobs 1");
        let times = best_of(20, [&mut || desk.time(&command), &mut || desk.time("table blackjack decks=6 --jobs 1")]);
        report(&format!("{bet} and a six-deck game of blackjack, as whole commands"), times);
    }
}

pub(crate) fn sweep(desk: &Desk) {
    desk.write("own.toml", OWN_BET);
    // The time of one shoe, less that of starting and of judging the bet.
    let each_further = |table: &str, shoes: u32| {
        let time = |removed: &str| desk.time(&format!("table {table} decks=6 {removed} --jobs 1"));
        (time(&format!("removed_2=0..9 removed_5=0..9 removed_10=1..{}", shoes / 100)) - time(""))
            / f64::from(shoes - 1)
    };
    for bet in BETS {
        let table = format!("side-bet bet={bet}");
        let times = best_of(3, [&mut || each_further(&table, 5000), &mut || each_further("blackjack", 200)]);
        report(&format!("each further shoe of {bet}, and of blackjack"), times);
    }
}
