//! The parameters `strategy` and `charlie`, as a user meets them.

use crate::support::{Project, number, rows, table, table_text, unrounded};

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
fn a_misspelt_strategy_is_not_taken_for_a_file() {
    Project::empty().run("table blackjack strategy=basci").exits(2).says(&["basci", "basic"]);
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
fn a_charlie_has_three_to_ten_cards() {
    assert_eq!(unrounded("blackjack", "decks=1 charlie=none,3,10").len(), 3);
    for cards in [2, 11] {
        Project::empty().run(&format!("table blackjack charlie={cards}")).exits(2).says(&["from 3 to 10"]);
    }
}

#[test]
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
