use std::collections::BTreeMap;

use num_rational::BigRational;
use num_traits::Zero;

use crate::oracle::{CARDS, Counts, card_name, dealer, shoe_settings, whole};
use crate::support::{Project, Random, Row, assert_chance, assert_near, rows, unrounded};

/// Numbers of cards and totals, with their chances.
type Endings = Vec<((usize, u8), BigRational)>;

fn chance(endings: &Endings, counts: impl Fn(usize, u8) -> bool) -> BigRational {
    endings.iter().filter(|((cards, total), _)| counts(*cards, *total)).map(|(_, chance)| chance).sum()
}

fn assert_endings(row: &Row, endings: &Endings) {
    let all = chance(endings, |_, _| true);
    for own in 17..=21 {
        assert_chance(
            row,
            &format!("total_{own}"),
            &(chance(endings, |cards, total| total == own && (cards, total) != (2, 21)) / &all),
        );
    }
    assert_chance(row, "blackjack", &(chance(endings, |cards, total| (cards, total) == (2, 21)) / &all));
    assert_chance(row, "bust", &(chance(endings, |_, total| total > 21) / &all));
    assert_chance(row, "total_22", &(chance(endings, |_, total| total == 22) / &all));
    assert_chance(
        row,
        "expected_cards",
        &(endings.iter().map(|((cards, _), chance)| chance * whole(*cards as i64)).sum::<BigRational>() / all),
    );
}

fn agrees_with_oracle(shoe: &str, counts: &Counts) {
    for soft_17 in ["stand", "hit"] {
        let upcards = CARDS.into_iter().filter(|&card| counts[usize::from(card)] > 0);
        let before_peek: Vec<_> = upcards
            .map(|upcard| (upcard, dealer::endings(counts, shoe.contains("infinite"), upcard, soft_17 == "hit")))
            .collect();
        for peek in [true, false] {
            let rows = |model| {
                let totals =
                    "--columns=total_17,total_18,total_19,total_20,total_21,total_22,blackjack,bust,expected_cards";
                let columns = if model == "dealer-cards" { "" } else { totals };
                unrounded(model, &format!("{shoe} soft_17={soft_17} peek={peek} {columns}")).into_iter()
            };
            let (mut by_upcard, mut by_cards, mut overall) = (rows("dealer"), rows("dealer-cards"), Endings::new());
            for (upcard, endings) in &before_peek {
                let endings: Endings =
                    endings.clone().into_iter().filter(|(ending, _)| !peek || *ending != (2, 21)).collect();
                overall.extend(
                    endings
                        .iter()
                        .map(|(ending, chance)| (*ending, chance * whole(counts[usize::from(*upcard)].into()))),
                );
                if endings.is_empty() {
                    continue;
                }
                let (row, all) = (by_upcard.next().unwrap(), chance(&endings, |_, _| true));
                assert_eq!(row["upcard"], card_name(*upcard));
                assert_endings(&row, &endings);
                for size in (2..20).filter(|&size| !chance(&endings, |cards, _| cards == size).is_zero()) {
                    let row = by_cards.next().unwrap();
                    assert_eq!((&row["upcard"], &row["cards"]), (&card_name(*upcard), &size.to_string()));
                    assert_chance(&row, "chance", &(chance(&endings, |cards, _| cards == size) / &all));
                    assert_chance(&row, "bust", &(chance(&endings, |cards, total| cards == size && total > 21) / &all));
                }
            }
            assert_eq!((by_upcard.next(), by_cards.next()), (None, None));
            assert_endings(&rows("dealer-overall").next().unwrap(), &overall);
        }
    }
}

#[test]
fn full_and_infinite_shoes_agree_with_the_oracle() {
    let decks = |decks: u32| std::array::from_fn(|card| decks * [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16][card]);
    agrees_with_oracle("decks=1", &decks(1));
    agrees_with_oracle("decks=1000", &decks(1000));
    agrees_with_oracle("decks=infinite removed_5=9", &decks(1));
    agrees_with_oracle("decks=infinite spanish_decks=true", &[0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 12]);
}

#[test]
fn shoes_at_the_edges_agree_with_the_oracle() {
    let shoes: [Counts; 7] = [
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2],
        [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 9],
        [0, 17, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0, 3, 2, 1, 0, 0, 0, 1, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0],
        [0, 1, 1, 0, 0, 0, 1, 0, 0, 1, 16_000],
        [0, 4000, 4000, 0, 0, 0, 0, 0, 0, 0, 1],
    ];
    shoes.iter().for_each(|counts| agrees_with_oracle(&shoe_settings(counts, 1000), counts));
}

#[test]
fn random_shoes_agree_with_the_oracle() {
    let mut random = Random::new(4);
    for _ in 0..15 {
        let mut counts: Counts =
            std::array::from_fn(|card| if card == 0 { 0 } else { random.pick(&[0, 0, 1, 2, 3, 8]) });
        counts[9] = counts[9].max(2);
        agrees_with_oracle(&shoe_settings(&counts, 2), &counts);
    }
}

#[test]
fn published_figures_come_out() {
    // Wizard of Odds, to its last digit.
    let rows = unrounded("dealer", "decks=8 peek=true,false upcard=10,A");
    rows.iter()
        .zip([0.230125, 0.166904, 0.212381, 0.115426])
        .for_each(|(row, bust)| assert_near(row, "bust", bust, 5e-7));
    let rows = unrounded("dealer-overall", "decks=8 peek=true,false");
    rows.iter().zip([0.295879, 0.281839]).for_each(|(row, bust)| assert_near(row, "bust", bust, 5e-7));
    // Eric Farmer's analyzer.
    assert_near(&unrounded("dealer", "decks=1 upcard=5")[0], "bust", 0.42890515284408287, 1e-12);
}

#[test]
fn the_shoes_of_a_sweep_come_from_spanish_decks_too() {
    let keys = "shoes = { removed = 1 }\nshow = ['removed_10', 'row_chance']\ngrid = { decks = 1, spanish_decks = true, peek = false }";
    let rows = rows(&Project::table("dealer-overall", keys).csv());
    assert_near(rows.iter().find(|row| row["removed_10"] == "1").unwrap(), "row_chance", 12.0 / 48.0, 1e-12);
}

/// A model's rows for one shoe, with these results as fractions.
fn fractions(model: &str, settings: &str, columns: &str) -> Vec<Row> {
    rows(&Project::empty().run(&format!("table {model} {settings} --fractions --columns {columns}")).exits(0).out)
}

fn fractions_agree_with_oracle(shoe: &str, counts: &Counts, hits: bool, peek: bool) {
    let is_counted = |(ending, _): &((usize, u8), BigRational)| !peek || *ending != (2, 21);
    let weighted = |upcard: u8| -> Endings {
        let endings = dealer::endings(counts, shoe.contains("infinite"), upcard, hits).into_iter().filter(is_counted);
        endings.map(|(ending, chance)| (ending, chance * whole(counts[usize::from(upcard)].into()))).collect()
    };
    let upcards = CARDS.into_iter().filter(|&card| counts[usize::from(card)] > 0);
    let by_upcard: BTreeMap<String, Endings> = upcards.map(|upcard| (card_name(upcard), weighted(upcard))).collect();
    let overall: Endings = by_upcard.values().flatten().cloned().collect();
    let share = |endings: &Endings, counts: &dyn Fn(usize, u8) -> bool| {
        (chance(endings, counts) / chance(endings, |_, _| true)).to_string()
    };
    let upcard_chance = |endings: &Endings| (chance(endings, |_, _| true) / chance(&overall, |_, _| true)).to_string();
    let assert_totals = |row: &Row, endings: &Endings| {
        assert_eq!(row["total_17"], share(endings, &|_, total| total == 17));
        assert_eq!(row["total_21"], share(endings, &|cards, total| total == 21 && cards > 2));
        assert_eq!(row["blackjack"], share(endings, &|cards, total| total == 21 && cards == 2));
        assert_eq!(row["bust"], share(endings, &|_, total| total > 21));
        assert_eq!(row["total_22"], share(endings, &|_, total| total == 22));
        let cards: BigRational = endings.iter().map(|((cards, _), chance)| chance * whole(*cards as i64)).sum();
        assert_eq!(row["expected_cards"], (cards / chance(endings, |_, _| true)).to_string());
    };

    let settings = format!("{shoe} soft_17={} peek={peek}", if hits { "hit" } else { "stand" });
    let totals = "total_17,total_21,total_22,blackjack,bust,expected_cards";
    assert_totals(&fractions("dealer-overall", &settings, totals)[0], &overall);
    for row in fractions("dealer", &settings, &format!("{totals},upcard_chance")) {
        assert_totals(&row, &by_upcard[&row["upcard"]]);
        assert_eq!(row["upcard_chance"], upcard_chance(&by_upcard[&row["upcard"]]));
    }
    for row in fractions("dealer-cards", &settings, "chance,bust,upcard_chance") {
        let (endings, size) = (&by_upcard[&row["upcard"]], row["cards"].parse::<usize>().unwrap());
        assert_eq!(row["chance"], share(endings, &|cards, _| cards == size));
        assert_eq!(row["bust"], share(endings, &|cards, total| cards == size && total > 21));
        assert_eq!(row["upcard_chance"], upcard_chance(endings));
    }
    for model in ["dealer", "dealer-cards"] {
        for row in unrounded(model, &format!("{settings} --columns=upcard_chance")) {
            assert_chance(&row, "upcard_chance", &upcard_chance(&by_upcard[&row["upcard"]]).parse().unwrap());
        }
    }
}

#[test]
fn fractions_and_the_upcards_chance_equal_the_oracles() {
    let one_deck = [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16];
    fractions_agree_with_oracle("decks=infinite", &one_deck, true, true);
    let mut random = Random::new(18);
    for _ in 0..8 {
        let mut counts: Counts =
            std::array::from_fn(|card| if card == 0 { 0 } else { random.pick(&[0, 0, 1, 2, 3, 8]) });
        counts[9] = counts[9].max(2);
        let [hits, peek] = [(); 2].map(|()| random.pick(&[true, false]));
        fractions_agree_with_oracle(&shoe_settings(&counts, 2), &counts, hits, peek);
    }
    assert_eq!(fractions("dealer", "decks=8 peek=false upcard=A", "blackjack")[0]["blackjack"], "128/415");
}

#[test]
fn the_upcards_chance_is_written_only_on_request_and_play_agrees_with_it() {
    assert!(!Project::empty().run("table dealer").exits(0).out.contains("upcard_chance"));
    let keys = "simulate = { trials = 20000 }\ncolumns = ['upcard_chance']\ngrid = { decks = 1, peek = [true, false] }";
    Project::table("dealer", keys).run("build").exits(0).says(&["play and theory agree in 20 figures"]);
}
