//! The models on one deck, beside the models of a single shoe over every shoe that a few cards can leave.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::random_count;
use crate::blackjack::random::{random_card, random_rules, random_variant, rule_settings};
use crate::oracle::blackjack::Rules;
use crate::oracle::counting::Counted;
use crate::oracle::{CARDS, Counts, card_name};
use crate::support::{Project, Random, Row, assert_near, number, unrounded};

const DECK: Counts = [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16];

fn count_settings(counted: &Counted) -> String {
    let tags = CARDS.map(|card| (counted.half_tags[usize::from(card)] as f64 / 2.0).to_string()).join("+");
    let count_by = if counted.by_true_count { "true_count" } else { "running_count" };
    let left = counted.full.iter().sum::<u32>() as usize - counted.dealt;
    format!("system={tags} count_by={count_by} start_count={} cards_left={left}", counted.start_count)
}

/// By the count: the sum over its shoes of each one's chance times some figures, which are given its settings.
fn listed<const N: usize>(counted: &Counted, figures: impl Fn(&str, &Counts) -> [f64; N]) -> BTreeMap<i64, [f64; N]> {
    let mut sums = BTreeMap::new();
    for (shoe, chance) in counted.shoes() {
        let removed = |card: u8| counted.full[usize::from(card)] - shoe[usize::from(card)];
        let settings = CARDS.map(|card| format!("removed_{}={}", card_name(card), removed(card))).join(" ");
        let sums = sums.entry(counted.count(&shoe)).or_insert([0.0; N]).iter_mut();
        sums.zip(figures(&settings, &shoe)).for_each(|(sum, figure)| *sum += chance.to_f64().unwrap() * figure);
    }
    sums
}

#[track_caller]
fn paired<const N: usize>(rows: Vec<Row>, sums: BTreeMap<i64, [f64; N]>) -> impl Iterator<Item = (Row, [f64; N])> {
    assert!(rows.iter().map(|row| number(row, "count") as i64).eq(sums.keys().copied()), "{rows:?}");
    rows.into_iter().zip(sums.into_values())
}

/// `blackjack-count`, and a ramp that sits some rounds out.
fn rounds_agree(rules: &Rules, random: &mut Random, dealt: usize) {
    let (project, counted) = (Project::empty(), random_count(random, rules.full_shoe(), dealt));
    let (rules, count) = (rule_settings(&project, rules), count_settings(&counted));
    println!("{rules} {count}");
    let sums = listed(&counted, |removed, _| {
        let row = &unrounded("blackjack", &format!("{rules} {removed} --columns=house_edge,std_dev"))[0];
        let (edge, std_dev) = (number(row, "house_edge"), number(row, "std_dev"));
        [1.0, edge, std_dev * std_dev + edge * edge]
    });
    let (least, mut ramp) = (*sums.keys().next().unwrap(), [0.0; 3]);
    let rows = unrounded("blackjack-count", &format!("{rules} {count} --columns=chance,house_edge,std_dev"));
    for (row, [chance, loss, square]) in paired(rows, sums) {
        assert_near(&row, "chance", chance, 1e-12 * chance);
        assert_near(&row, "house_edge", loss / chance, 1e-12);
        assert_near(&row, "std_dev", (square / chance - (loss / chance).powi(2)).sqrt(), 1e-12);
        let bet = [0.0, 2.5, 4.0][(number(&row, "count") as i64 - least).min(2) as usize];
        ramp = [ramp[0] + bet * chance, ramp[1] - bet * loss, ramp[2] + bet * bet * square];
    }
    let row = &unrounded("blackjack-ramp", &format!("{rules} {count} bets=0+2.5+4 bets_from={least}"))[0];
    let [mean_bet, win, square] = ramp;
    assert_near(row, "mean_bet", mean_bet, 1e-12);
    assert_near(row, "win", win, 1e-12);
    assert_near(row, "std_dev", (square - win * win).sqrt(), 1e-12);
    assert_near(row, "house_edge", -win / mean_bet, 1e-12);
    assert_eq!(row["n0"].is_empty(), win <= 0.0);
}

#[test]
fn a_round_without_splits_is_the_mean_over_the_shoes() {
    let mut random = Random::new(1);
    let rules = Rules { decks: 1, card: Some(random_card(&mut random)), ..random_rules(&mut random, 1) };
    rounds_agree(&rules, &mut random, 1);
}

#[test]
#[ignore = "slow"]
fn a_round_under_any_rules_and_bonuses_is_the_mean_over_the_shoes() {
    let mut random = Random::new(2);
    let games = [random_variant(&mut random, 1), random_variant(&mut random, 1), random_rules(&mut random, 2)];
    for (rules, bonuses) in games.into_iter().zip(["odd", "spanish_21", "odd"]) {
        rounds_agree(&Rules { decks: 1, card: Some(random_card(&mut random)), bonuses, ..rules }, &mut random, 1);
    }
}

#[test]
fn the_dealer_s_hand_is_the_mean_over_the_shoes() {
    const RESULTS: [&str; 8] =
        ["total_17", "total_18", "total_19", "total_20", "total_21", "blackjack", "total_22", "bust"];
    let mut random = Random::new(3);
    for (rules, upcard, hole) in [("soft_17=hit peek=true", 1, Some(10)), ("peek=false", 10, None), ("", 5, None)] {
        let counted = random_count(&mut random, DECK, 2);
        let rules = format!("decks=1 {rules} upcard={} --columns={}", card_name(upcard), RESULTS.join(","));
        let sums = listed(&counted, |removed, shoe| {
            let row = &unrounded("dealer", &format!("{rules} {removed}"))[0];
            let shown = f64::from(shoe[usize::from(upcard)]) / 50.0;
            let goes_on = shown * (1.0 - hole.map_or(0.0, |hole: usize| f64::from(shoe[hole]) / 49.0));
            let figures = RESULTS.iter().map(|result| goes_on * number(row, result));
            <[f64; 10]>::try_from(Vec::from_iter([shown, goes_on].into_iter().chain(figures))).unwrap()
        });
        let rows = unrounded("dealer-count", &format!("{rules},chance {}", count_settings(&counted)));
        for (row, [shown, goes_on, endings @ ..]) in paired(rows, sums) {
            assert_near(&row, "chance", shown, 1e-12 * shown);
            RESULTS
                .iter()
                .zip(endings)
                .for_each(|(result, sum)| assert_near(&row, result, sum / goes_on, 1e-12 * sum / goes_on));
        }
    }
}

#[test]
fn a_side_bet_is_the_mean_over_the_shoes_that_offer_it() {
    let mut random = Random::new(4);
    for (bet, tens) in [("lucky_ladies", 16), ("insurance", 16), ("buster soft_17=hit", 16), ("21_plus_3", 12)] {
        let counted = random_count(&mut random, [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, tens], 2);
        let settings = format!("decks=1 bet={bet} spanish_decks={}", tens == 12);
        let sums = listed(&counted, |removed, shoe| {
            let offered = if bet == "insurance" { f64::from(shoe[1]) } else { 1.0 };
            [1.0, offered, offered * number(&unrounded("side-bet", &format!("{settings} {removed}"))[0], "house_edge")]
        });
        let rows = unrounded("side-bet-count", &format!("{settings} {}", count_settings(&counted)));
        for (row, [chance, offered, loss]) in paired(rows, sums) {
            assert_near(&row, "chance", chance, 1e-12 * chance);
            assert_near(&row, "house_edge", loss / offered, 1e-12);
        }
    }
}

/// The figure of a counting model, weighed over all its rows, is that of the full shoe.
#[track_caller]
fn assert_averages([counted, whole]: [&str; 2], result: &str, rules: &str, count: &str) {
    let rows = unrounded(counted, &format!("{rules} {count} --columns={result},row_chance"));
    let weighed =
        rows.iter().filter(|row| !row[result].is_empty()).map(|row| number(row, result) * number(row, "row_chance"));
    assert!(rows.len() > 10);
    assert_near(&unrounded(whole, rules)[0], result, weighed.sum(), 1e-12);
}

const ROUND: [&str; 2] = ["blackjack-count", "blackjack"];

#[test]
fn over_all_counts_a_depth_averages_to_the_full_shoe() {
    assert_averages(ROUND, "house_edge", "decks=1 strategy=basic split_hands=2", "cards_left=26");
    assert_averages(["dealer-count", "dealer-overall"], "bust", "decks=2", "cards_left=40 system=zen");
    assert_averages(["side-bet-count", "side-bet"], "house_edge", "decks=2 bet=insurance", "cards_left=26 system=ko");
}

#[test]
#[ignore = "slow"]
fn every_system_and_variant_averages_to_the_full_shoe() {
    let games = [
        "6D+H17+DAS+LS",
        "2D+ENHC+NDAS",
        "6D+SP21+redouble",
        "8D+Free+Bet",
        "4D+DAS+RSA+OBBO",
        "1D+NDAS+6:5",
        "8D+DAS",
    ];
    for (system, rules) in ["hi_lo", "ko", "hi_opt_1", "hi_opt_2", "omega_2", "zen", "halves"].into_iter().zip(games) {
        assert_averages(
            ROUND,
            "house_edge",
            &format!("rules={rules} strategy=basic"),
            &format!("system={system} cards_left=40"),
        );
    }
}
