//! The parameters `strategy` and `charlie`, as a user meets them.

use super::random::{random_card, random_variant, rule_settings};
use crate::oracle::blackjack::Rules;
use crate::support::{Project, Random, number, rows, table, table_text, unrounded};

const RULES: &str = "decks = 2, soft_17 = 'hit', surrender = 'late'";

/// Stands on every stiff hand, splits aces and eights, and doubles 11.
const CAUTIOUS_CARD: &str = "\
Hand,2,3,4,5,6,7,8,9,10,A
5-10,H,H,H,H,H,H,H,H,H,H
11,D,D,D,D,D,D,D,D,D,H
12+,S,S,S,S,S,S,S,S,S,S
A6,H,H,H,H,H,H,H,H,H,H
A7,S,S,S,S,S,S,S,S,S,S
88,P,P,P,P,P,P,P,P,P,P
AA,P,P,P,P,P,P,P,P,P,P
";

fn edges(csv: &str) -> Vec<f64> {
    rows(csv).iter().map(|row| number(row, "house_edge")).collect()
}

fn playing_by(strategies: &str) -> String {
    table_text("blackjack", &format!("columns = ['house_edge']\ngrid = {{ {RULES}, strategy = {strategies} }}"))
}

#[test]
fn our_own_card_read_back_long_or_wide_is_basic_strategy() {
    let project = Project::empty();
    for (file, shape) in [("long", ""), ("wide", "columns = ['code']\npivot = { across = 'upcard', value = 'code' }")] {
        project.scenario(&table_text("blackjack-strategy", &format!("{shape}\ngrid = {{ {RULES} }}")));
        project.write(&format!("scenarios/{file}.csv"), project.csv());
    }
    let edges = edges(&project.scenario(&playing_by("['basic', 'long.csv', 'wide.csv', 'perfect']")).csv());
    assert!(edges[0] == edges[1] && edges[0] == edges[2] && edges[3] < edges[0], "{edges:?}");
}

#[test]
fn basic_strategy_is_the_full_shoes_card_whatever_is_removed() {
    let project = Project::empty();
    project.write("full.csv", table("blackjack-strategy decks=1"));
    project.write("short.csv", table("blackjack-strategy decks=1 removed_10=8"));
    let ran = project.run("table blackjack decks=1 removed_10=8 strategy=basic,full.csv,short.csv").exits(0);
    let edges = edges(&ran.out);
    assert!(edges[0] == edges[1] && edges[2] < edges[0], "{edges:?}");
}

#[test]
fn editing_a_card_rebuilds_its_report() {
    let project = Project::new(&playing_by("'cards/mine.csv'"));
    let before = project.write("scenarios/cards/mine.csv", CAUTIOUS_CARD).csv();
    assert!(before.contains(",cards/mine.csv,"), "{before}");
    let hits_twelve = CAUTIOUS_CARD.replace("12+,", "12,H,H,S,S,S,H,H,H,H,H\n13+,");
    let after = project.write("scenarios/cards/mine.csv", hits_twelve).csv();
    assert!(edges(&after)[0] < edges(&before)[0], "{before}{after}");
}

#[test]
fn a_card_that_is_missing_or_has_a_gap_is_refused() {
    let project = Project::new(&playing_by("'mine.csv'"));
    project.run("build").exits(2).says(&["mine.csv"]);
    project.write("scenarios/mine.csv", CAUTIOUS_CARD.replace("12+", "13+"));
    project.run("build").exits(2).says(&["mine.csv", "hard 12"]);
}

#[test]
fn the_card_of_a_strategy_is_its_own() {
    let code =
        |settings: &str| rows(&table(&format!("blackjack-strategy decks=1 upcard=6 {settings}")))[0]["code"].clone();
    assert_eq!(code("hand=hard_12 removed_10=14 strategy=perfect"), "H");
    assert_eq!(code("hand=hard_12 removed_10=14 strategy=basic"), "S");
    assert_eq!(code("hand=pair_8 strategy=mimic_dealer"), "H");
    assert_eq!(code("hand=pair_9 strategy=mimic_dealer"), "S");
}

#[test]
fn mimicking_the_dealer_hits_as_the_dealer_does() {
    let played = |soft_17: &str, cards: &str| {
        let settings = format!("decks=1 strategy=mimic_dealer surrender=late upcard=10 soft_17={soft_17} {cards}");
        table(&format!("blackjack-hands {settings} --columns played")).rsplit(',').next().unwrap().trim().to_owned()
    };
    assert_eq!(played("stand", "card_1=A card_2=6"), "stand");
    assert_eq!(played("hit", "card_1=A card_2=6"), "hit");
    assert_eq!(played("hit", "card_1=8 card_2=8"), "hit");
}

#[test]
fn a_range_of_totals_is_read_in_each_spelling() {
    let rows =
        unrounded("blackjack", "decks=infinite split_hands=1 double_on=7_to_11,7-11,7+to+11,8_to_11,11,11_to_11");
    let edges: Vec<f64> = rows.iter().map(|row| number(row, "house_edge")).collect();
    assert!(edges[0] == edges[1] && edges[0] == edges[2] && edges[3] < edges[4] && edges[4] == edges[5], "{edges:?}");
}

#[test]
#[ignore = "slow"]
fn the_simulator_plays_the_same_policy() {
    let games = "decks = 1, peek = [true, false], charlie = ['none', 3, 5], strategy = ['mimic_dealer', 'mine.csv']";
    let played = |name: &str, model: &str, trials: u32, keys: &str, rest: &str| {
        format!(
            "[[table]]\nname = '{name}'\nmodel = '{model}'\nsimulate = {{ trials = {trials} }}\n\
             grid = {{ {games}{keys} }}\n{rest}\n"
        )
    };
    let project = Project::new(
        &[
            played("rounds", "blackjack", 50_000, "", ""),
            played("hands", "blackjack-hands", 10_000, ", upcard = 'A', card_1 = 8, card_2 = [3, 8]", {
                "columns = ['gain_hit', 'gain_double', 'gain_split', 'contribution']"
            }),
            played("long", "blackjack-long-hands", 10_000, ", upcard = 10, held = ['3 2 2', '10 4 2']", ""),
        ]
        .concat(),
    );
    project.write("scenarios/mine.csv", CAUTIOUS_CARD);
    project.run("build").exits(0).says(&["play and theory agree"]);
}

/// Builds tables of each model under one mix of all the rules, which fails if play and theory disagree.
fn play_agrees(random: &mut Random, trials: u32) {
    let (project, card) = (Project::empty(), (random.below(3) == 0).then(|| random_card(random)));
    let settings = rule_settings(&project, &Rules { decks: 1, card, ..random_variant(random, 2) });
    let grid: Vec<String> = settings.split(' ').map(|setting| setting.replace('=', " = '") + "'").collect();
    let played = |model: &str, trials: u32, keys: &str, columns: &str| {
        format!(
            "[[table]]\nname = '{model}'\nmodel = '{model}'\nsimulate = {{ trials = {trials} }}\n\
             grid = {{ {}{keys} }}\n{columns}\n",
            grid.join(", ")
        )
    };
    let tables = [
        played("blackjack", 10 * trials, "", ""),
        played("blackjack-outcomes", 10 * trials, "", ""),
        played("blackjack-hands", trials, ", upcard = [6, 'A'], card_1 = [7, 'A'], card_2 = [4, 7]", ""),
        played(
            "blackjack-long-hands",
            trials,
            ", upcard = 10, held = ['5 3 3', '10 4 2']",
            "columns = ['gain_hit', 'gain_double']",
        ),
    ];
    project.scenario(&tables.concat()).run("build").exits(0).says(&["play and theory agree"]);
}

#[test]
fn play_agrees_under_a_mix_of_all_the_rules() {
    play_agrees(&mut Random::new(16), 2000);
}

#[test]
#[ignore = "slow"]
fn play_agrees_under_many_mixes_of_all_the_rules() {
    let mut random = Random::new(17);
    (0..12).for_each(|_| play_agrees(&mut random, 20_000));
}
