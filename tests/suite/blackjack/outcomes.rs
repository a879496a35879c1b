//! A round's outcomes on whole decks: beside others' figures, the other models, and play.

use super::random::{random_card, random_rules, random_variant, settings};
use crate::oracle::blackjack::Rules;
use crate::support::{Project, Random, assert_near, number, rows, table, unrounded};

/// The nets that are not listed have no chance.
#[track_caller]
fn assert_chances(settings: &str, expected: &[(f64, f64)], within: f64) {
    let rows = unrounded("blackjack-outcomes", settings);
    assert!(expected.iter().all(|(net, _)| rows.iter().any(|row| number(row, "net") == *net)));
    for row in &rows {
        let listed = expected.iter().find(|(net, _)| *net == number(row, "net"));
        assert_near(row, "chance", listed.map_or(0.0, |(_, chance)| *chance), within);
    }
}

#[test]
fn two_hands_are_those_of_farmers_analyzer() {
    let six_decks = [
        (-4.0, 0.000_197_802_950_727_766),
        (-3.0, 0.001706602121198284),
        (-2.0, 0.04262677888744402),
        (-1.0, 0.4344245371051691),
        (0.0, 0.08738089176117224),
        (1.0, 0.3266072760308976),
        (1.5, 0.04532298771606422),
        (2.0, 0.059166547809199894),
        (3.0, 0.0021709056222723195),
        (4.0, 0.00039566999585465684),
    ];
    assert_chances("decks=6 split_hands=2", &six_decks, 1e-12);
    let two_decks = [
        (-2.0, 0.03739085369192483),
        (-1.0, 0.4109114969873816),
        (-0.5, 0.04365082644538231),
        (0.0, 0.08368645403163968),
        (1.0, 0.3243038053887638),
        (1.5, 0.04578328939514344),
        (2.0, 0.05427327405976431),
    ];
    let rules = "decks=2 soft_17=hit double_on=9_to_11 double_after_split=false split_hands=2 surrender=late";
    assert_chances(rules, &two_decks, 1e-12);
}

#[test]
fn the_rows_are_every_net_that_the_rules_allow() {
    for (settings, expected) in [
        ("split_hands=1 double_on=none", "-1 0 1 1.5"),
        ("split_hands=1 surrender=early blackjack_pays=6:5", "-2 -1 -0.5 0 1 1.2 2"),
        ("split_hands=3 double_after_split=false blackjack_pays=2", "-3 -2 -1 0 1 2 3"),
        ("split_hands=3 double_on=none blackjack_pays=10", "-3 -2 -1 0 1 2 3 10"),
        ("split_hands=2 strategy=mimic_dealer", "-4 -3 -2 -1 0 1 1.5 2 3 4"),
        ("split_hands=1 redoubles=2", "-8 -4 -2 -1 0 1 1.5 2 4 8"),
        ("split_hands=2 free_split=any double_on=none free_double=11 rescue=true", "-2 -1 -0.5 0 0.5 1 1.5 2 3 4"),
        ("net=-8,1.5,8", "-8 1.5 8"),
    ] {
        let rows = rows(&table(&format!("blackjack-outcomes decks=infinite {settings}")));
        assert_eq!(rows.iter().map(|row| row["net"].as_str()).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_net_that_play_never_reaches_has_a_chance_of_exactly_0() {
    for row in unrounded("blackjack-outcomes", "decks=1 strategy=mimic_dealer") {
        assert_eq!(number(&row, "chance") > 0.0, [-1.0, 0.0, 1.0, 1.5].contains(&number(&row, "net")), "{row:?}");
    }
}

/// `std_dev` and `house_edge` each come by a route of their own.
fn agrees_with_the_whole_round(settings: &str) {
    let rows = unrounded("blackjack-outcomes", settings);
    let moment = |power| rows.iter().map(|row| number(row, "net").powi(power) * number(row, "chance")).sum::<f64>();
    assert!(rows.iter().all(|row| number(row, "chance") >= 0.0), "{settings}");
    assert!((moment(0) - 1.0).abs() < 1e-12, "{settings}");
    let whole = &unrounded("blackjack", &format!("{settings} --columns=house_edge,std_dev"))[0];
    assert_near(whole, "house_edge", -moment(1), 1e-12);
    assert_near(whole, "std_dev", (moment(2) - moment(1) * moment(1)).sqrt(), 1e-12);
}

#[test]
fn the_mean_is_minus_the_house_edge_and_the_spread_is_std_dev() {
    let (mut random, project) = (Random::new(31), Project::empty());
    for split_hands in [1, 2, 2, 3, 3, 3, 4, 4, 4, 4] {
        // Few small cards keep the splits quick.
        let shoe = std::array::from_fn(|card| match card {
            0 => 0,
            1..=4 => random.below(4) as u32,
            5..=9 => 2 + random.below(8) as u32,
            _ => 8 + random.below(20) as u32,
        });
        let card = (random.below(3) == 0).then(|| random_card(&mut random));
        let makers: [fn(&mut Random, usize) -> Rules; 2] = [random_rules, random_variant];
        let rules = Rules { card, ..random.pick(&makers)(&mut random, split_hands) };
        agrees_with_the_whole_round(&settings(&project, &shoe, &rules));
    }
    agrees_with_the_whole_round("decks=infinite peek=false resplit_aces=true hit_split_aces=true charlie=6");
    agrees_with_the_whole_round("decks=1000 split_hands=2 double_after_split=false surrender=early strategy=basic");
}

/// A shoe with few aces and small cards, whose four split hands are quick.
const HIGH_CARDS: &str = "decks=2 removed_a=7 removed_2=8 removed_3=7 removed_4=6";

#[test]
fn no_bit_depends_on_the_threads_or_the_vector_path() {
    let project = Project::empty();
    let run = |jobs: usize, path: &str| {
        let mut command = project.command(&format!("table blackjack-outcomes {HIGH_CARDS} --jobs {jobs}"));
        command.env(oddsmith::internal::blackjack::VECTORS_VARIABLE, path).args(["--format", "parquet"]);
        let output = command.output().unwrap();
        assert!(output.status.success() && !output.stdout.is_empty());
        output.stdout
    };
    let plain = run(1, "none");
    for path in oddsmith::internal::blackjack::vector_paths() {
        assert!(run(3, path) == plain, "{path}");
    }
}

#[test]
fn play_agrees_with_the_chances_and_the_spread() {
    let keys = "simulate = { trials = 100_000 }\n\
                grid = { decks = 'infinite', surrender = 'late', blackjack_pays = '6:5', peek = false }";
    let outcomes = rows(&Project::table("blackjack-outcomes", keys).csv());
    assert_eq!(outcomes.len(), 19);
    for (row, column) in outcomes.iter().flat_map(|row| ["chance", "at_most", "at_least"].map(|column| (row, column))) {
        assert_near(row, &format!("{column}_simulated"), number(row, column), 0.007);
    }
    let whole = &rows(&Project::table("blackjack", &format!("{keys}\ncolumns = ['std_dev']")).csv())[0];
    assert!((0.001..0.01).contains(&number(whole, "std_dev_stderr")));
    assert_near(whole, "std_dev_simulated", number(whole, "std_dev"), 5.0 * number(whole, "std_dev_stderr"));
}
