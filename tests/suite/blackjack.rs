use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::oracle::blackjack::{ACTIONS, Fraction, Oracle, Rules, Tally, add, draws};
use crate::oracle::{CARDS, Counts, card_name, shoe_settings, total};
use crate::support::{Project, Random, assert_chance, assert_near, number, table, unrounded};

fn random_rules(random: &mut Random, split_hands: usize) -> Rules {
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
    }
}

fn settings(shoe: &Counts, rules: &Rules) -> String {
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
    format!(
        "{} soft_17={} peek={peek} blackjack_pays={pays} double_on={double_on} double_after_split={double_after_split} split_hands={split_hands} \
         resplit_aces={resplit_aces} hit_split_aces={hit_split_aces} surrender={surrender} surrender_to_ace={surrender_to_ace}",
        shoe_settings(shoe, 5),
        if rules.hits_soft_17 { "hit" } else { "stand" }
    )
}

fn big(fraction: Fraction) -> BigRational {
    BigRational::new((*fraction.numer()).into(), (*fraction.denom()).into())
}

/// The chance of each upcard, higher card and lower card, by their places among the ranks.
fn deals(shoe: Counts) -> BTreeMap<[usize; 3], Fraction> {
    let place = |card: u8| CARDS.iter().position(|&own| own == card).unwrap();
    let mut deals = BTreeMap::new();
    for (first, chance_1, shoe) in draws(shoe) {
        for (upcard, chance_2, shoe) in draws(shoe) {
            for (second, chance_3, _) in draws(shoe) {
                *deals
                    .entry([place(upcard), place(first).max(place(second)), place(first).min(place(second))])
                    .or_default() += chance_1 * chance_2 * chance_3;
            }
        }
    }
    deals
}

/// For each row of the strategy card: its chance, and each action's gain times that.
type Card = BTreeMap<(String, String), (Fraction, BTreeMap<usize, Fraction>)>;

fn agrees_with_oracle(shoe: Counts, rules: Rules) {
    let settings = settings(&shoe, &rules);
    let mut oracle = Oracle::new(shoe, rules.clone());
    let mut rows = unrounded("blackjack-hands", &settings).into_iter();
    let (mut game, mut card) = (Tally::default(), Card::new());
    for (places, chance) in deals(shoe) {
        let cards @ [upcard, first, second] = places.map(|place| CARDS[place]);
        let (hand, allowed) = ([first, second], oracle.allowed(upcard, &[first, second]));
        let best = oracle.best(upcard, &hand, &allowed);
        add(&mut game, chance, oracle.over_holes(upcard, &hand, best, false).0);
        if rules.peek && oracle.over_holes(upcard, &hand, "stand", true).1.is_zero() {
            continue;
        }
        let row = rows.next().unwrap();
        assert_eq!(["upcard", "card_1", "card_2"].map(|key| row[key].clone()), cards.map(card_name));
        assert_chance(&row, "chance", &big(chance));
        assert_eq!(row["best"], best, "{row:?}");

        let kind = match total(&hand) {
            _ if first == second => format!("pair {}", card_name(first)),
            (points, soft) => format!("{} {points}", if soft { "soft" } else { "hard" }),
        };
        let (row_chance, row_gains) = card.entry((kind, card_name(upcard))).or_default();
        *row_chance += chance;
        for (place, action) in ACTIONS.into_iter().enumerate() {
            if allowed.contains(&action) {
                let gain = oracle.gain(upcard, &hand, action);
                assert_near(&row, &format!("gain_{action}"), gain.to_f64().unwrap(), 1e-12);
                *row_gains.entry(place).or_default() += chance * gain;
            } else {
                assert_eq!(row[&format!("gain_{action}")], "", "{row:?}");
            }
        }
    }
    assert_eq!(rows.next(), None);

    let (row, hands) = (&unrounded("blackjack", &settings)[0], game[1] + game[2] + game[3]);
    assert_near(row, "house_edge", -game[0].to_f64().unwrap(), 1e-12);
    assert_chance(row, "hands_per_round", &big(hands));
    for (column, count) in ["hands_won", "hands_pushed", "hands_lost", "hands_bust"].into_iter().zip(&game[1..]) {
        assert_chance(row, column, &(big(*count) / big(hands)));
    }
    assert_card(&settings, card);
}

fn assert_card(settings: &str, mut card: Card) {
    card.retain(|(kind, _), _| kind != "soft 21");
    for row in unrounded("blackjack-strategy", settings) {
        let (chance, gains) = card.remove(&(row["hand"].clone(), row["upcard"].clone())).unwrap();
        let best_of = |among: &[usize]| {
            *gains.iter().filter(|(action, _)| among.contains(action)).rev().max_by_key(|(_, gain)| *gain).unwrap().0
        };
        let best = best_of(&[0, 1, 2, 3, 4]);
        let otherwise = [2, 4].contains(&best).then(|| best_of(&[0, 1, 3]));
        let code =
            ["S", "H", "D", "P", "R"][best].to_owned() + otherwise.map_or("", |action| ["s", "h", "", "p"][action]);
        assert_eq!(
            [&row["best"], &row["otherwise"], &row["code"]],
            [ACTIONS[best], otherwise.map_or("", |action| ACTIONS[action]), &code],
            "{row:?}"
        );
        assert_near(&row, "gain", (gains[&best] / chance).to_f64().unwrap(), 1e-12);
    }
    assert!(card.is_empty(), "{card:?}");
}

#[test]
fn games_without_resplits_agree_with_the_oracle() {
    let mut random = Random::new(5);
    for _ in 0..5 {
        agrees_with_oracle([0, 2, 1, 1, 1, 1, 1, 1, 0, 1, 2], random_rules(&mut random, 1));
        agrees_with_oracle([0, 3, 2, 0, 0, 2, 2, 0, 0, 1, 4], random_rules(&mut random, 2));
    }
}

#[test]
fn resplits_to_three_hands_agree_with_the_oracle() {
    let mut random = Random::new(6);
    for _ in 0..5 {
        agrees_with_oracle([0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 6], random_rules(&mut random, 3));
    }
}

#[test]
fn resplits_to_four_hands_agree_with_the_oracle() {
    let mut random = Random::new(7);
    for resplit_aces in [true, true, false] {
        agrees_with_oracle([0, 7, 0, 0, 0, 0, 0, 0, 7, 0, 8], Rules { resplit_aces, ..random_rules(&mut random, 4) });
        agrees_with_oracle([0, 1, 0, 0, 0, 6, 0, 0, 0, 3, 8], random_rules(&mut random, 4));
    }
}

#[test]
fn shoes_at_the_edges_agree_with_the_oracle() {
    let mut random = Random::new(8);
    for _ in 0..6 {
        // Only pair cards are left; a dealer blackjack is certain; nobody can bust.
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 18, 0, 0], random_rules(&mut random, 4));
        agrees_with_oracle([0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 14], random_rules(&mut random, 4));
        agrees_with_oracle([0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 13], random_rules(&mut random, 4));
        agrees_with_oracle([0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 12], random_rules(&mut random, 4));
    }
}

#[test]
fn published_figures_come_out() {
    // Eric Farmer's analyzer, and for the infinite shoe the Wizard of Odds.
    for (settings, edge, within) in [
        ("decks=6", 0.00402870236, 5e-12),
        ("decks=1", -0.0018193430614842335, 1e-12),
        ("decks=infinite", 0.00511733637, 5e-12),
        ("decks=6 resplit_aces=true surrender=late", 0.002614013511772502, 1e-12),
        ("decks=4 double_on=9_to_11", 0.004475786376429605, 1e-12),
    ] {
        assert_near(&unrounded("blackjack", settings)[0], "house_edge", edge, within);
    }
}

#[test]
fn hands_that_trip_other_programs_come_out() {
    for (settings, column, ending) in [
        ("decks=6 upcard=6 card_1=A card_2=A", "gain_split", "0.682366,split"),
        ("decks=6 peek=false upcard=A card_1=A card_2=10", "gain_stand", "1.038835,stand"),
        ("decks=infinite upcard=2 card_1=10 card_2=10", "gain_stand", "0.639987,stand"),
        ("decks=1 split_hands=2 double_on=9_to_11 upcard=6 card_1=2 card_2=2", "gain_split", "0.258650,split"),
        ("decks=6 surrender=late upcard=A card_1=10 card_2=5", "gain_hit", "-0.482930,hit"),
    ] {
        let csv = table(&format!("blackjack-hands {settings} --columns {column},best --decimals 6"));
        assert!(csv.ends_with(&format!(",{ending}\n")), "{csv}");
    }
}

#[test]
fn deals_and_hands_sum_to_one_in_random_shoes() {
    let mut random = Random::new(9);
    for _ in 0..12 {
        let mut shoe: Counts = std::array::from_fn(|card| if card == 0 { 0 } else { random.pick(&[0, 1, 5, 20]) });
        shoe[9] = 16;
        let split_hands = 1 + random.below(4);
        let settings = settings(&shoe, &random_rules(&mut random, split_hands));
        let deals: f64 = unrounded("blackjack-hands", &settings).iter().map(|row| number(row, "chance")).sum();
        let row = &unrounded("blackjack", &settings)[0];
        let hands: f64 = ["hands_won", "hands_pushed", "hands_lost"].iter().map(|column| number(row, column)).sum();
        assert!((deals - 1.0).abs() < 1e-12 && (hands - 1.0).abs() < 1e-12, "{deals} {hands} {settings}");
    }
}

#[test]
fn a_huge_shoe_tends_to_the_infinite_one() {
    let edges: Vec<f64> =
        unrounded("blackjack", "decks=100,1000,infinite").iter().map(|row| number(row, "house_edge")).collect();
    let (far, near) = (edges[2] - edges[0], edges[2] - edges[1]);
    assert!(near < 1e-5 && (9.0..11.0).contains(&(far / near)), "{edges:?}");
}

#[test]
fn a_shoe_too_short_for_a_round_is_refused() {
    let short = shoe_settings(&[0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 13], 1);
    Project::empty().run(&format!("table blackjack {short}")).exits(2).says(&[
        "136 points",
        "needs 137",
        "split_hands",
    ]);
}

#[test]
fn a_result_does_not_depend_on_the_rest_of_its_grid() {
    let together = unrounded("blackjack", "split_hands=1..4 peek=true,false decks=1,2");
    for row in together {
        let alone = unrounded(
            "blackjack",
            &["split_hands", "peek", "decks"].map(|name| format!("{name}={}", row[name])).join(" "),
        );
        assert_eq!(alone, [row]);
    }
}
