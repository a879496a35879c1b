//! The engine beside an oracle that lists the shoes. The models take only whole decks, which are beyond the oracle.

use std::collections::BTreeMap;
use std::ops::Range;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use oddsmith::internal::blackjack as game;
use oddsmith::internal::counting::{
    CountBy, CountTables, CountedShoe, Counter, Depths, IndexPlay, IndexPlays, KeptBins, Payoffs, Play, System,
    best_plays, indices,
};

use super::random_count;
use crate::blackjack::random::{random_card, random_variant};
use crate::oracle::blackjack::{ACTIONS, Oracle, Rules, big};
use crate::oracle::blackjack_card::row_name;
use crate::oracle::counting::{Counted, Departure};
use crate::oracle::{CARDS, Counts, card_name};
use crate::support::Random;

/// Each with the cards dealt before the round, and the most hands that it can then be split to.
const SHOES: [(Counts, usize, usize); 6] = [
    ([0, 2, 0, 0, 0, 0, 4, 0, 0, 0, 8], 2, 2),
    ([0, 3, 2, 0, 0, 2, 2, 0, 0, 1, 6], 2, 2),
    ([0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 8], 2, 3),
    ([0, 5, 0, 0, 0, 0, 0, 0, 7, 0, 12], 4, 4),
    ([0, 1, 0, 0, 0, 6, 0, 0, 0, 3, 11], 3, 4),
    ([0, 2, 1, 1, 1, 1, 1, 1, 0, 1, 3], 1, 1),
];

fn name_of(row: game::CardRow) -> String {
    match row {
        game::CardRow::Hard(total) => format!("hard {total}"),
        game::CardRow::Soft(total) => format!("soft {total}"),
        game::CardRow::Pair(rank) => format!("pair {}", card_name(CARDS[rank])),
    }
}

fn play_of((row, upcard, action): &Departure) -> (game::Rank, Play) {
    let row = game::CardRow::all().find(|&own| name_of(own) == *row);
    let action = ACTIONS.iter().position(|own| own == action).map(|place| game::Action::ALL[place]);
    let upcard = CARDS.iter().position(|card| card == upcard).unwrap();
    (upcard, Play::of(row, action, upcard).unwrap())
}

/// The oracle's rules, as the engine takes them.
fn rules_of(rules: &Rules) -> game::Rules {
    let totals = |range: &str| match range.split_once("_to_").unwrap_or((range, range)) {
        ("any", _) => game::DoubleOn::Any,
        ("none", _) => game::DoubleOn::None,
        (least, most) => game::DoubleOn::Hard(least.parse().unwrap(), most.parse().unwrap()),
    };
    game::Rules {
        peek: rules.peek,
        blackjack_pays: big(rules.pays).into(),
        double_on: totals(rules.double_on),
        double_cards: rules.double_cards as u8,
        double_after_split: rules.double_after_split,
        redoubles: rules.redoubles as u8,
        rescue: rules.rescue,
        free_double: totals(rules.free_double),
        free_split: match rules.free_split {
            "none" => game::FreeSplit::None,
            "any" => game::FreeSplit::Any,
            _ => game::FreeSplit::NotTens,
        },
        split_hands: rules.split_hands,
        resplit_aces: rules.resplit_aces,
        hit_split_aces: rules.hit_split_aces,
        surrender: match rules.surrender {
            "none" => game::Surrender::None,
            "late" => game::Surrender::Late,
            _ => game::Surrender::Early,
        },
        surrender_to_ace: rules.surrender_to_ace,
        charlie: rules.charlie.map(|cards| cards as u8),
        dealer_22: if rules.pushes_22 { game::Dealer22::Pushes } else { game::Dealer22::Busts },
        ties_lose_to: rules.ties_lose_to,
        blackjack_always_wins: rules.blackjack_always_wins,
        twenty_one_always_wins: rules.twenty_one_always_wins,
        doubles_refunded: rules.doubles_refunded,
        bonuses: None,
    }
}

/// A counter with no index plays.
fn counter(counted: &Counted, rules: &Rules) -> Counter {
    use game::CardCode::{DoubleOrHit, DoubleOrStand, Hit, Split, Stand, SurrenderOrHit, SurrenderOrStand};
    let codes = [("S", Stand), ("H", Hit), ("P", Split), ("Ds", DoubleOrStand), ("Dh", DoubleOrHit)];
    let codes: BTreeMap<_, _> = codes.into_iter().chain([("Rs", SurrenderOrStand), ("Rh", SurrenderOrHit)]).collect();
    let card = game::StrategyCard::from_fn(|row, upcard| {
        rules.card.as_ref().unwrap().0.get(&(name_of(row), CARDS[upcard])).map(|code| codes[code.as_str()])
    });
    let [shoe, full_shoe] = [counted.full, rules.full_shoe()]
        .map(|counts| game::Shoe { counts: CARDS.map(|card| counts[usize::from(card)] as u16), step: 1 });
    let soft_17 = if rules.hits_soft_17 { game::Soft17::Hit } else { game::Soft17::Stand };
    let setup = game::Setup { shoe, full_shoe, soft_17, rules: rules_of(rules), policy: card.into() };
    let system = System {
        tags: CARDS.map(|card| counted.half_tags[usize::from(card)] as i32),
        parts_per_point: 2,
        start_count: counted.start_count,
        count_by: if counted.by_true_count { CountBy::TrueCount } else { CountBy::RunningCount },
    };
    Counter {
        game: game::Analyst::default().game(&setup),
        shoe: CountedShoe::new(shoe, system),
        plays: IndexPlays::new(&[]),
    }
}

/// Random rules and tags for each shoe. Bonuses come from pay tables, so `one_deck` tries them.
fn games(seed: u64, shoes: &[(Counts, usize, usize)], mut check: impl FnMut(&Counted, &Rules, &mut Random)) {
    let mut random = Random::new(seed);
    for &(full, dealt, split_hands) in shoes {
        let mut card = random_card(&mut random);
        card.0.retain(|(row, _), _| !row.starts_with("pair") || random.below(3) > 0);
        card.0.iter_mut().filter(|((row, _), _)| row.starts_with("pair")).for_each(|(_, code)| *code = "P".into());
        let rules = Rules { card: Some(card), bonuses: "none", ..random_variant(&mut random, split_hands) };
        let counted = random_count(&mut random, full, dealt);
        println!("{counted:?} {:?}", Rules { card: None, ..rules.clone() });
        check(&counted, &rules, &mut random);
    }
}

#[track_caller]
fn assert_close(found: f64, truth: &BigRational) {
    assert!((found - truth.to_f64().unwrap()).abs() < 1e-12, "{found} should be {:?}", truth.to_f64());
}

/// Compares the chance of each count, and the mean net and mean square there.
fn assert_rounds(counter: Counter, counted: &Counted, rules: &Rules, plays: &[(Departure, Range<i64>)]) {
    let (mut tables, depths) = (CountTables::new(counter, Payoffs::NetAndSquare), Depths::At(counted.dealt));
    tables.work_out(&[depths], [&|_| {}; 3]);
    let (found, [chances, nets, squares]) = (tables.by_count(depths), counted.rounds(rules, plays));
    assert!(found.keys().eq(chances.keys()), "{found:?}");
    for (count, at) in found {
        assert_close(at.chance, &chances[&count]);
        assert_close(at.means[0], &(&nets[&count] / &chances[&count]));
        assert_close(at.means[1], &(&squares[&count] / &chances[&count]));
    }
}

fn rounds_agree(counted: &Counted, rules: &Rules, _: &mut Random) {
    assert_rounds(counter(counted, rules), counted, rules, &[]);
}

/// Plays some of the departures that there are, each on one side of a count at which it is met.
fn index_plays_agree(counted: &Counted, rules: &Rules, random: &mut Random) {
    let mut plays = Vec::new();
    // Pairs come first, as they do on the oracle's card.
    let (pairs, others): (Vec<_>, _) =
        counted.departures(rules, false).into_iter().partition(|((row, ..), _)| row.starts_with("pair"));
    for (departure, by_count) in pairs.into_iter().chain(others) {
        let index = random.pick(&Vec::from_iter(by_count.into_keys()));
        if departure.0 == "insurance" || random.below(3) == 0 {
            plays.push((departure, random.pick(&[i64::MIN..index, index..i64::MAX])));
        }
    }
    let listed = plays.iter().map(|(departure, counts)| {
        let (upcard, play) = play_of(departure);
        IndexPlay { play, upcard, counts: counts.clone() }
    });
    let counter = Counter { plays: IndexPlays::new(&listed.collect::<Vec<_>>()), ..counter(counted, rules) };
    assert_rounds(counter, counted, rules, &plays);
}

fn indices_agree(counted: &Counted, rules: &Rules, _: &mut Random) {
    let Counter { game, shoe, .. } = counter(counted, rules);
    let mut found = indices(&game, &shoe, Depths::At(counted.dealt), &mut KeptBins::default(), &|_| {});
    assert!(!found.is_empty());
    for (departure, by_count) in counted.departures(rules, true) {
        let worth = |counts: Range<i64>| by_count.range(counts).map(|(_, gain)| gain).sum::<BigRational>();
        let sides = by_count.keys().flat_map(|&count| [i64::MIN..count + 1, count..i64::MAX]);
        let best = sides.map(worth).max().unwrap().max(BigRational::zero());
        let index = found.remove(&play_of(&departure));
        assert_close(index.map_or(0.0, |index| index.worth), &best);
        assert_close(index.map_or(0.0, |index| worth(index.side.of(index.index)).to_f64().unwrap()), &best);
    }
    assert!(found.is_empty(), "{found:?}");
}

/// At each count, a row's actions are tried in the order of their gains. One that changes nothing is not tried.
fn best_plays_agree(counted: &Counted, rules: &Rules, _: &mut Random) {
    let mut ranked = Vec::new();
    for (departure, by_count) in counted.departures(rules, false) {
        let tells = |gain: &BigRational| *gain > BigRational::zero() || !(gain.is_zero() || departure.0 == "insurance");
        let gains = by_count.into_iter().filter(|(_, gain)| tells(gain));
        ranked.extend(gains.map(|(count, gain)| (-gain, departure.clone(), count..count + 1)));
    }
    let mut oracle = Oracle::new(counted.full, rules.clone());
    for [upcard, first, second] in
        (0..1000).map(|deal| [deal / 100, deal / 10 % 10, deal % 10].map(|place| CARDS[place]))
    {
        let (cards, hand) = ([upcard, first, second], [first, second]);
        let times = |card| cards.iter().filter(|&&other| other == card).count() as u32;
        let can_be_dealt = cards.iter().all(|&card| times(card) <= counted.full[usize::from(card)]);
        if can_be_dealt && oracle.allowed(upcard, &hand).len() > 1 {
            ranked.push((
                BigRational::zero(),
                (row_name(&hand), upcard, oracle.played(upcard, &hand)),
                i64::MIN..i64::MAX,
            ));
        }
    }
    ranked.sort_by_key(|(loss, (.., action), _)| (loss.clone(), ACTIONS.iter().position(|own| own == action)));
    let plays: Vec<_> = ranked.into_iter().map(|(_, departure, counts)| (departure, counts)).collect();
    let counter = counter(counted, rules);
    let best = best_plays(&counter.game, &counter.shoe, Depths::At(counted.dealt), &|_| {});
    assert_rounds(Counter { plays: best, ..counter }, counted, rules, &plays);
}

const CHECKS: [fn(&Counted, &Rules, &mut Random); 4] =
    [rounds_agree, index_plays_agree, indices_agree, best_plays_agree];

#[test]
fn every_figure_agrees_with_the_oracle_on_a_shoe_of_three_ranks() {
    (1..).zip(CHECKS).for_each(|(seed, check)| games(seed, &SHOES[..1], check));
}

#[test]
#[ignore = "slow"]
fn the_round_at_each_count_agrees_with_the_oracle() {
    games(25, &SHOES.repeat(2), rounds_agree);
}

#[test]
#[ignore = "slow"]
fn index_plays_and_insurance_agree_with_the_oracle() {
    games(26, &SHOES, index_plays_agree);
}

#[test]
#[ignore = "slow"]
fn each_index_is_the_threshold_that_gains_most() {
    games(27, &SHOES, indices_agree);
}

#[test]
#[ignore = "slow"]
fn all_index_plays_are_the_best_first_actions() {
    games(28, &SHOES, best_plays_agree);
}
