//! The built-in bets and random pay tables, beside an oracle that lists every deal.

use std::collections::BTreeMap;
use std::rc::Rc;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::oracle::side_bet::{Card, Round, Table, total};
use crate::support::{Project, Random, assert_chance, assert_near, number, unrounded};

fn settings(table: &Table) -> String {
    let decks = table.decks.map_or("infinite".to_owned(), |decks| decks.to_string());
    let soft_17 = if table.hits_soft_17 { "hit" } else { "stand" };
    let removed = (2..12).map(|value| {
        let name = if value == 11 { "a".to_owned() } else { value.to_string() };
        format!(" removed_{name}={}", table.removed.iter().filter(|&&other| other == value).count())
    });
    format!("decks={decks} spanish_decks={} soft_17={soft_17}{}", table.is_spanish, removed.collect::<String>())
}

/// Compares both models with the chance of each line, where the line after the last is the loss.
#[track_caller]
fn assert_agrees(bet: &str, table: &Table, pays: &[f64], chances: &BTreeMap<usize, BigRational>) {
    let settings = format!("bet={bet} {}", settings(table));
    let (lines, whole) = (unrounded("side-bet-lines", &settings), unrounded("side-bet", &settings).remove(0));
    assert_eq!(lines.len(), pays.len() + 1);
    if chances.is_empty() {
        return assert_eq!([&*whole["house_edge"], &*lines[0]["chance"]], ["", ""], "{settings}");
    }
    let [mut wins, mut gain, mut square] = [(); 3].map(|()| BigRational::zero());
    for (line, (row, &odds)) in lines.iter().zip(pays.iter().chain(&[-1.0])).enumerate() {
        let chance = chances.get(&line).cloned().unwrap_or_default();
        let exact_odds = BigRational::from_float(odds).unwrap();
        assert_chance(row, "chance", &chance);
        assert_eq!(number(row, "odds"), odds);
        assert_near(row, "return", (&chance * &exact_odds).to_f64().unwrap(), 1e-12);
        gain += &chance * &exact_odds;
        square += &chance * exact_odds.pow(2);
        wins += if odds > 0.0 { chance } else { BigRational::zero() };
    }
    assert_chance(&whole, "wins", &wins);
    assert_near(&whole, "house_edge", -gain.to_f64().unwrap(), 1e-12);
    assert_near(&whole, "std_dev", (square - gain.pow(2)).to_f64().unwrap().sqrt(), 1e-12);
}

fn sorted(cards: [Card; 3], of: fn(Card) -> usize) -> [usize; 3] {
    let mut numbers = cards.map(of);
    numbers.sort_unstable();
    numbers
}

fn poker(cards: [Card; 3]) -> &'static str {
    let ranks = sorted(cards, |card| card.rank);
    let is_run = ranks == [2, 3, 14] || (2..13).any(|low| ranks == [low, low + 1, low + 2]);
    let (is_flush, are_trips) = (cards.iter().all(|card| card.suit == cards[0].suit), ranks[0] == ranks[2]);
    let hands = [
        (are_trips && is_flush, "suited_trips"),
        (is_run && is_flush, "straight_flush"),
        (are_trips, "three_of_a_kind"),
        (is_run, "straight"),
        (is_flush, "flush"),
        (ranks[0] == ranks[1] || ranks[1] == ranks[2], "pair"),
    ];
    hands.into_iter().find(|(holds, _)| *holds).map_or("none", |(_, name)| name)
}

/// Each built-in bet, its payouts, and whether it looks at the dealer's hand.
const BUILT_IN: [(&str, &[f64], bool); 11] = [
    ("perfect_pairs", &[25.0, 12.0, 6.0], false),
    ("21_plus_3", &[100.0, 40.0, 30.0, 10.0, 5.0], false),
    ("lucky_ladies", &[1000.0, 125.0, 19.0, 9.0, 4.0], true),
    ("royal_match", &[25.0, 2.5], false),
    ("lucky_lucky", &[200.0, 100.0, 50.0, 30.0, 15.0, 3.0, 2.0, 2.0], false),
    ("match_the_dealer", &[22.0, 15.0, 11.0, 8.0, 4.0], false),
    ("super_sevens", &[5000.0, 500.0, 100.0, 50.0, 3.0], false),
    ("buster", &[250.0, 50.0, 12.0, 4.0, 2.0, 2.0], true),
    ("over_13", &[1.0], false),
    ("under_13", &[1.0], false),
    ("insurance", &[2.0], true),
];

/// The line that a built-in bet pays, by its rules as a casino states them.
fn settle(bet: &str, round: &Round) -> Option<usize> {
    let first = |lines: &[bool]| Some(lines.iter().position(|&holds| holds).unwrap_or(lines.len()));
    let cards @ [a, b, up] = round.cards;
    let (pair, suited, flush) = (a.rank == b.rank, a.suit == b.suit, a.suit == b.suit && b.suit == up.suit);
    let has_blackjack = (round.dealer_total, round.dealer_cards) == (21, 2);
    let low_total = || [a, b].map(|card| if card.rank == 14 { 1 } else { card.value() }).iter().sum::<usize>();
    match bet {
        "perfect_pairs" => first(&[a == b, pair && a.is_red() == b.is_red(), pair]),
        "21_plus_3" => {
            let hand = poker(cards);
            first(&["suited_trips", "straight_flush", "three_of_a_kind", "straight", "flush"].map(|name| name == hand))
        }
        "lucky_ladies" => {
            let (ladies, twenty) = (a == b && a == Card { rank: 12, suit: 'H' }, a.value() + b.value() == 20);
            first(&[ladies && has_blackjack, ladies, twenty && a == b, twenty && suited, twenty])
        }
        "royal_match" => first(&[suited && a.rank * b.rank == 12 * 13, suited]),
        "lucky_lucky" => {
            let values = sorted(cards, Card::value);
            let (sevens, run, sum) = (values == [7; 3], values == [6, 7, 8], total(&values).0);
            first(&[sevens && flush, run && flush, sevens, run, sum == 21 && flush, sum == 21, sum == 20, sum == 19])
        }
        "match_the_dealer" => {
            let exact = usize::from(a == up) + usize::from(b == up);
            let unsuited = usize::from(a.rank == up.rank) + usize::from(b.rank == up.rank) - exact;
            first(&[(2, 0), (1, 1), (1, 0), (0, 2), (0, 1)].map(|matches| matches == (exact, unsuited)))
        }
        "super_sevens" => {
            let sevens = cards.iter().take_while(|card| card.rank == 7).count();
            first(&[sevens == 3 && flush, sevens == 3, sevens == 2 && suited, sevens == 2, sevens == 1])
        }
        "buster" => first(&[8, 7, 6, 5, 4, 3].map(|size| round.dealer_total > 21 && round.dealer_cards.min(8) == size)),
        "over_13" => first(&[low_total() > 13]),
        "under_13" => first(&[low_total() < 13]),
        _ => first(&[has_blackjack]).filter(|_| up.rank == 14),
    }
}

fn assert_built_in_bets_agree(table: &Table) {
    for (bet, pays, plays) in BUILT_IN {
        assert_agrees(bet, table, pays, &table.chances(plays, |round| settle(bet, round)));
    }
}

/// One deck, less all its twos to fours and some other cards, which leaves the oracle little to list.
fn small_table() -> Table {
    let removed = [[2; 4], [3; 4], [4; 4], [9; 4]].concat().into_iter().chain([5, 5, 5, 10]).collect();
    Table { decks: Some(1), is_spanish: true, hits_soft_17: true, removed }
}

fn large_tables() -> [Table; 5] {
    [
        Table { decks: Some(6), is_spanish: false, hits_soft_17: false, removed: Vec::new() },
        Table { decks: Some(1), is_spanish: false, hits_soft_17: true, removed: Vec::new() },
        Table { decks: Some(2), is_spanish: false, hits_soft_17: true, removed: vec![10, 7, 7] },
        Table { decks: Some(3), is_spanish: true, hits_soft_17: false, removed: vec![10, 11] },
        Table { decks: None, is_spanish: false, hits_soft_17: true, removed: Vec::new() },
    ]
}

#[test]
fn the_built_in_bets_agree_with_the_oracle_on_a_small_shoe() {
    assert_built_in_bets_agree(&small_table());
}

#[test]
#[ignore = "slow"]
fn the_built_in_bets_agree_with_the_oracle_on_full_and_depleted_shoes() {
    large_tables().iter().for_each(assert_built_in_bets_agree);
}

/// A condition as a formula, and as a function.
type Condition = (String, Rc<dyn Fn(&Round) -> bool>);

fn random_test(random: &mut Random, plays: bool) -> Condition {
    let (one, other) = random.pick(&[(0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1)]);
    let [name, other_name] = [one, other].map(|place| ["1", "2", "up"][place]);
    let (value, bound) = (["card_1", "card_2", "upcard"][one], random.below(10));
    let (face, rank) = random.pick(&[("10", 10), ("J", 11), ("queen", 12), ("K", 13), ("A", 14), ("7", 7)]);
    let (suit, letter) = random.pick(&[("spades", 'S'), ("hearts", 'H'), ("diamonds", 'D'), ("clubs", 'C')]);
    let hand = random.pick(&["none", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"]);
    fn test(text: String, holds: impl Fn(&Round) -> bool + 'static) -> Condition {
        (text, Rc::new(holds))
    }
    match random.below(if plays { 16 } else { 11 }) {
        0 => test(format!("{value} > {}", bound + 1), move |r| r.cards[one].value() > bound + 1),
        1 => test(format!("rank_{name} = '{face}'"), move |r| r.cards[one].rank == rank),
        2 => test(format!("rank_{name} < rank_{other_name}"), move |r| r.cards[one].rank < r.cards[other].rank),
        3 => test(format!("suit_{name} = '{suit}'"), move |r| r.cards[one].suit == letter),
        4 => test(format!("suit_{name} = suit_{other_name}"), move |r| r.cards[one].suit == r.cards[other].suit),
        5 => test(format!("colour_{name} = 'red'"), move |r| r.cards[one].is_red()),
        6 => test(format!("colour_{name} <> colour_{other_name}"), move |r| {
            r.cards[one].is_red() != r.cards[other].is_red()
        }),
        7 => test(format!("total >= {}", 12 + bound), move |r| total(&r.cards.map(Card::value)[..2]).0 >= 12 + bound),
        8 => test(format!("mod(total_3, 3) = {}", bound % 3), move |r| {
            total(&r.cards.map(Card::value)).0 % 3 == bound % 3
        }),
        9 => test(format!("poker = '{hand}'"), move |r| poker(r.cards) == hand),
        10 => test(format!("if(suit_{other_name} = '{suit}', {value}, 0) > 6"), move |r| {
            r.cards[other].suit == letter && r.cards[one].value() > 6
        }),
        11 | 12 => test(format!("dealer_total > {}", 17 + bound % 8), move |r| r.dealer_total > 17 + bound % 8),
        13 => test(format!("dealer_cards = {}", 2 + bound % 4), move |r| r.dealer_cards == 2 + bound % 4),
        14 => test("dealer_total - total < 3".into(), |r| r.dealer_total < 3 + total(&r.cards.map(Card::value)[..2]).0),
        _ => test("dealer_blackjack".into(), |r| (r.dealer_total, r.dealer_cards) == (21, 2)),
    }
}

fn random_condition(random: &mut Random, plays: bool, depth: usize) -> Condition {
    if depth == 0 || random.below(4) == 0 {
        return random_test(random, plays);
    }
    let [(left, first), (right, second)] = [(); 2].map(|()| random_condition(random, plays, depth - 1));
    match random.below(4) {
        0 => (format!("not ({left} or {right})"), Rc::new(move |round| !first(round) && !second(round))),
        1 => (format!("({left} or {right})"), Rc::new(move |round| first(round) || second(round))),
        _ => (format!("({left} and {right})"), Rc::new(move |round| first(round) && second(round))),
    }
}

/// Gives how many of the tables were not refused for a line that can never be paid.
fn random_pay_tables_agree(seed: u64, count: usize, tables: &[Table]) -> usize {
    let (mut random, mut compared) = (Random::new(seed), 0);
    for round in 0..count {
        let (plays, table) = (round % 3 == 0, &tables[round % tables.len()]);
        let offered = (random.below(3) == 0).then(|| random_test(&mut random, plays));
        let lines: Vec<Condition> = (0..=random.below(3)).map(|_| random_condition(&mut random, plays, 2)).collect();
        let pays: Vec<f64> = lines.iter().map(|_| random.pick(&[-0.5, 0.0, 1.0, 2.5, 40.0])).collect();
        let mut text = offered.as_ref().map_or(String::new(), |(when, _)| format!("offered = \"{when}\"\n"));
        for (index, ((when, _), pays)) in lines.iter().zip(&pays).enumerate() {
            text += &format!("[[line]]\nname = 'line {index}'\nwhen = \"{when}\"\npays = {pays}\n");
        }
        let project = Project::empty();
        let path = project.write("bet.toml", &text).path("bet.toml").display().to_string();
        let chances = table.chances(plays, |round| {
            let line = lines.iter().position(|(_, holds)| holds(round)).unwrap_or(lines.len());
            offered.as_ref().is_none_or(|(_, holds)| holds(round)).then_some(line)
        });
        println!("{text}");
        let refusal = project.run("table side-bet bet=bet.toml").err;
        for line in 0..lines.len() {
            assert!(
                !(refusal.contains(&format!("`line {line}` can never")) && chances.contains_key(&line)),
                "{refusal}"
            );
        }
        if !refusal.contains("can never be paid") {
            assert_agrees(&path, table, &pays, &chances);
            compared += 1;
        }
    }
    compared
}

#[test]
fn random_pay_tables_agree_with_the_oracle_on_a_small_shoe() {
    assert!(random_pay_tables_agree(24, 6, &[small_table()]) >= 4);
}

#[test]
#[ignore = "slow"]
fn random_pay_tables_agree_with_the_oracle_on_full_and_depleted_shoes() {
    assert!(random_pay_tables_agree(25, 30, &large_tables()) >= 20);
}
