//! Sessions: beside a plain convolution, and beside play.

use std::collections::BTreeMap;

use num_traits::{ToPrimitive, Zero};

use super::random::{random_rules, settings};
use crate::oracle::blackjack::{Fraction, Oracle, Rules, session};
use crate::support::{Project, Random, Row, assert_near, number, rows, unrounded};

/// `nets` has each final net with its chance.
#[track_caller]
fn assert_session(row: &Row, nets: &[(Fraction, f64)], bankroll: Option<Fraction>, within: f64) {
    let mean_of =
        |figure: &dyn Fn(Fraction) -> f64| nets.iter().map(|(net, chance)| figure(*net) * chance).sum::<f64>();
    let mean = mean_of(&|net| net.to_f64().unwrap());
    assert_near(row, "gain", mean, within);
    assert_near(row, "std_dev", mean_of(&|net| (net.to_f64().unwrap() - mean).powi(2)).sqrt(), within);
    assert_near(row, "ahead", mean_of(&|net| f64::from(net > Fraction::zero())), within);
    assert_near(row, "even", mean_of(&|net| f64::from(net.is_zero())), within);
    assert_near(row, "behind", mean_of(&|net| f64::from(net < Fraction::zero())), within);
    match bankroll {
        Some(bets) => assert_near(row, "ruin", mean_of(&|net| f64::from(net <= -bets)), within),
        None => assert_eq!(row["ruin"], ""),
    }
}

fn session_row(settings: &str, rounds: usize, bankroll: Option<Fraction>) -> Row {
    let bankroll = bankroll.map_or(String::new(), |bets| format!("bankroll={bets}"));
    unrounded("blackjack-session", &format!("{settings} rounds={rounds} {bankroll}")).remove(0)
}

#[test]
fn a_few_rounds_agree_with_a_convolution_in_exact_fractions() {
    let (mut random, project) = (Random::new(41), Project::empty());
    let shoe = [0, 3, 0, 0, 0, 2, 3, 0, 0, 1, 5];
    // The last payout falls just short of 4:3, so three blackjacks do not make up for four bets.
    for (pays, surrender) in [((3, 2), "late"), ((6, 5), "early"), ((2, 1), "none"), ((4, 3), "none")]
        .into_iter()
        .chain([((133_333_333_333_333_333, 100_000_000_000_000_000), "none")])
    {
        let rules = Rules { pays: pays.into(), surrender, double_on: "any", ..random_rules(&mut random, 2) };
        let (round, settings) = (Oracle::new(shoe, rules.clone()).round().nets, settings(&project, &shoe, &rules));
        for (rounds, bankroll) in
            [(1, None), (1, Some(4)), (2, Some(8)), (3, Some(2)), (5, Some(5)), (6, None), (7, Some(10))]
        {
            let bankroll = bankroll.map(|quarters| Fraction::new(quarters, 4));
            let exact = session(&round, rounds, bankroll);
            let nets: Vec<_> = exact.iter().map(|(net, chance)| (*net, chance.to_f64().unwrap())).collect();
            assert_session(&session_row(&settings, rounds, bankroll), &nets, bankroll, 1e-13);
        }
    }
}

/// Long enough for leaps of many rounds, some of them near ruin, and with a drift either way.
#[test]
fn hundreds_of_rounds_agree_with_taking_them_one_by_one() {
    for (rules, rounds, bankroll) in [
        ("", 700, Some(40)),
        ("", 333, None),
        ("blackjack_pays=6:5 surrender=late", 130, Some(5)),
        ("redoubles=2 rescue=true free_double=9_to_11", 150, Some(20)),
        ("blackjack_pays=10", 600, Some(12)),
        ("strategy=mimic_dealer", 515, Some(150)),
    ] {
        let settings = format!("decks=infinite split_hands=2 {rules}");
        let in_tenths = |row: &Row| ((10.0 * number(row, "net")).round() as i64, number(row, "chance"));
        let round: Vec<(i64, f64)> = unrounded("blackjack-outcomes", &settings).iter().map(in_tenths).collect();
        let mut nets = BTreeMap::from([(0, 1.0)]);
        for _ in 0..rounds {
            let playing = nets.split_off(&bankroll.map_or(i64::MIN, |bets| 1 - 10 * bets));
            for (net, chance) in playing.into_iter().filter(|(_, chance)| *chance > 1e-18) {
                round.iter().for_each(|(gain, its_chance)| *nets.entry(net + gain).or_default() += chance * its_chance);
            }
        }
        let nets: Vec<_> = nets.into_iter().map(|(net, chance)| (Fraction::new(net.into(), 10), chance)).collect();
        let bankroll = bankroll.map(|bets| Fraction::from(i128::from(bets)));
        assert_session(&session_row(&settings, rounds, bankroll), &nets, bankroll, 1e-12 * rounds as f64);
    }
}

#[test]
fn the_longest_session_has_the_mean_and_spread_of_its_rounds() {
    let round = &unrounded("blackjack", "decks=infinite --columns=house_edge,std_dev")[0];
    let session = session_row("decks=infinite", 100_000, None);
    assert_near(&session, "gain", -1e5 * number(round, "house_edge"), 1e-8);
    assert_near(&session, "std_dev", 1e5_f64.sqrt() * number(round, "std_dev"), 1e-8);
    assert_near(&session, "ahead", 1.0 - number(&session, "even") - number(&session, "behind"), 1e-14);
}

#[test]
fn a_session_does_not_depend_on_the_others_in_its_table() {
    let all = unrounded("blackjack-session", "decks=infinite rounds=9,40 soft_17=stand,hit bankroll=3,20");
    assert_eq!(all.len(), 8);
    for row in all {
        let settings = ["rounds", "soft_17", "bankroll"].map(|name| format!("{name}={}", row[name])).join(" ");
        let alone = unrounded("blackjack-session", &format!("decks=infinite {settings}")).remove(0);
        assert!(["gain", "std_dev", "ahead", "ruin"].iter().all(|&column| alone[column] == row[column]), "{row:?}");
    }
}

#[test]
fn play_agrees_over_many_rounds() {
    let rules = "decks = 'infinite', blackjack_pays = '6:5', surrender = 'late', rounds = 100";
    for (bankroll, columns) in [("", 5), (", bankroll = 10.3", 6)] {
        let keys = format!("simulate = {{ trials = 3000 }}\ngrid = {{ {rules}{bankroll} }}");
        let row = &rows(&Project::table("blackjack-session", &keys).csv())[0];
        for column in &["gain", "std_dev", "ahead", "even", "behind", "ruin"][..columns] {
            let stderr = number(row, &format!("{column}_stderr"));
            assert!(stderr > 0.0 && stderr < 0.3, "{column} in {row:?}");
            assert_near(row, &format!("{column}_simulated"), number(row, column), 4.5 * stderr);
        }
        assert_eq!(row["ruin_simulated"].is_empty(), bankroll.is_empty());
    }
}
