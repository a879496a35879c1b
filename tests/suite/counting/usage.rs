//! The counting models as users meet them: sheets of index plays, grids, simulation and refusals.

use crate::support::{Project, assert_near, number, rows, table, unrounded};

/// A game that is quick to count.
const SMALL: &str = "decks=1 split_hands=1";

#[test]
fn the_indices_read_back_as_index_plays_and_gain() {
    let (project, game) = (Project::empty(), format!("{SMALL} cards_left=30"));
    let indices = project.run(&format!("table blackjack-indices {game}")).exits(0).out;
    let edge = |plays: &str| {
        let csv =
            project.run(&format!("table blackjack-ramp {game} index_plays={plays} --columns house_edge")).exits(0).out;
        number(&rows(&csv)[0], "house_edge")
    };
    let (without, worth) = (edge("none"), rows(&indices).iter().map(|row| number(row, "worth")).collect::<Vec<_>>());
    // Insurance meets no other play, so it gains just what it is worth.
    project.write("insure.csv", indices.lines().take(2).collect::<Vec<_>>().join("\n"));
    assert!((without - edge("insure.csv") - worth[0]).abs() < 1e-12);
    project.write("all.csv", &indices);
    let gain = without - edge("all.csv");
    assert!((0.7..1.0).contains(&(gain / worth.iter().sum::<f64>())), "{gain}");
}

#[test]
fn a_sheet_may_be_written_as_players_write_it() {
    let project = Project::empty();
    project.write("plain.csv", "hand,upcard,action,when,index\nhard 15,10,stand,at_or_above,2\nhard 16,10,stand,at_or_above,2\nhard 12,4,hit,below,-1\n");
    project.write(
        "typed.csv",
        "My indices\n\nIndex;When;Action;Upcard;Hand;Note\n+2;>=;Stand;T;Hard 15-16;often\n-1;<;HIT;4;hard 12;\n",
    );
    let csv = project
        .run(&format!("table blackjack-ramp {SMALL} cards_left=40 index_plays=none,plain.csv,typed.csv --columns win"));
    let wins: Vec<String> = rows(&csv.exits(0).out).iter().map(|row| row["win"].clone()).collect();
    assert!(wins[0] != wins[1] && wins[1] == wins[2], "{wins:?}");
}

#[test]
fn a_sheet_that_has_no_plain_reading_is_refused() {
    let project = Project::empty();
    project.write(
        "bad.csv",
        "hand,upcard,action,when,index\nhard 16,10,stand,at_or_above,0\nhard 16,10,stand,at_or_above,1\n\
         hard 22,10,stand,below,0\nhard 16,12,stand,below,0\nhard 16,9,stnd,below,0\nhard 16,9,stand,+,0\n\
         hard 16,9,stand,below,1.5\nhard 16,9,split,below,1\ninsurance,10,insure,below,1\nhard 16,8,stand,below,\n",
    );
    insta::assert_snapshot!(project.run("table blackjack-ramp penetration=0.5 index_plays=bad.csv").exits(2).err);
}

#[test]
fn points_that_cannot_be_counted_or_are_far_too_large_are_refused_by_check() {
    let wide = "system = '1 2 3 5 8 13 21 34 -55 -89'";
    let points = [
        ("blackjack-count", "decks = 6".to_owned()),
        ("blackjack-count", "cards_left = 100, penetration = 0.5".to_owned()),
        ("blackjack-count", "decks = 1, cards_left = 25".to_owned()),
        ("blackjack-ramp", "decks = 1, penetration = 0.75".to_owned()),
        ("blackjack-ramp", "penetration = 0.75, bets = '1 -2'".to_owned()),
        ("blackjack-ramp", "penetration = 0.75, bets = '1,2 4'".to_owned()),
        ("blackjack-indices", "penetration = 0.75, strategy = 'perfect'".to_owned()),
        ("dealer-count", "decks = 'infinite', cards_left = 100".to_owned()),
        ("dealer-count", "removed_5 = 1, cards_left = 100".to_owned()),
        ("dealer-count", "system = 'hi_low_2', cards_left = 100".to_owned()),
        ("dealer-count", "system = '1 1 1 1 1 0 0 0 -1 -1 -1 -1 -1', cards_left = 100".to_owned()),
        ("blackjack-count", "decks = 1000, penetration = 0.75".to_owned()),
        ("blackjack-indices", format!("{wide}, penetration = 0.75")),
        ("side-bet-count", format!("{wide}, bet = 'buster', penetration = 0.75")),
    ];
    let refusal = |(model, grid): (&str, String)| {
        let said = Project::table(model, &format!("grid = {{ {grid} }}")).run("check").exits(2).err;
        said.rsplit_once("\n\n").expect("a count follows the errors").0.to_owned()
    };
    insta::assert_snapshot!(points.map(refusal).join("\n\n"));
}

#[test]
fn the_defaults_follow_the_system() {
    let counts = |settings: &str| {
        let rows = unrounded("side-bet-count", &format!("bet=over_13 decks=2 cards_left=103 {settings}"));
        rows.iter().map(|row| row["count"].clone()).collect::<Vec<_>>().join(" ")
    };
    // One card is seen, so a running count of 1 is a true count of 0.505.
    assert_eq!(counts("system=hi_lo"), "-1 0");
    assert_eq!(counts("system=ko"), "-5 -4 -3");
    assert_eq!(counts("system=1+1+1+1+1+1+0+0+-1+-1"), "-1 0 1");
    assert_eq!(counts("system=halves count_by=running_count start_count=10"), "9 10 11");
    assert_eq!(counts("system=0+0+0+0+0+0+0+0+0+0"), "0");
}

#[test]
fn a_row_does_not_depend_on_the_others_or_on_threads() {
    let project = Project::empty();
    project.write("plays.csv", "hand,upcard,action,when,index\nhard 16,10,stand,at_or_above,0\n");
    let ramp = |settings: &str| {
        let command = format!("table blackjack-ramp {SMALL} index_plays=plays.csv --show win --decimals 15 {settings}");
        project.run(&command).exits(0).out.lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(ramp("penetration=0.2 bets=3 --jobs 1"), ramp("penetration=0.2,0.4 bets=3 --jobs 3"));
}

#[test]
fn a_counter_who_never_bets_has_no_edge() {
    let csv =
        table(&format!("blackjack-ramp {SMALL} cards_left=50 bets=0 --show mean_bet,win,std_dev,house_edge,n0,score"));
    assert_eq!(csv.lines().nth(1), Some("0,0,0,,,"));
}

#[test]
fn the_first_round_of_a_shoe_is_dealt_off_the_top() {
    // No round takes under four cards, so a cut card there lets only one start.
    let off_the_top = &unrounded("blackjack", &format!("{SMALL} strategy=basic"))[0];
    let row = &unrounded("blackjack-ramp", &format!("{SMALL} penetration=4/52 --columns=house_edge"))[0];
    assert_near(row, "house_edge", number(off_the_top, "house_edge"), 1e-12);
}

/// A build fails where play and theory disagree. Each simulated figure must also lie within five standard errors.
fn play_agrees(model: &str, grid: &str, trials: u32) {
    let keys = format!("grid = {{ {grid} }}\nsimulate = {{ trials = {trials}, seed = 1 }}");
    let mut compared = 0;
    for row in rows(&Project::table(model, &keys).csv()) {
        let is_common = row.get("chance").is_none_or(|_| number(&row, "chance") * f64::from(trials) > 1000.0);
        for result in row.keys().filter_map(|name| name.strip_suffix("_simulated")).filter(|_| is_common) {
            let within = 5.0 * number(&row, &format!("{result}_stderr"));
            assert_near(&row, &format!("{result}_simulated"), number(&row, result), within);
            compared += 1;
        }
    }
    assert!(compared >= 4);
}

#[test]
fn real_shoes_agree_with_every_model() {
    play_agrees("blackjack-count", "decks = 1, split_hands = 1, cards_left = 40", 20_000);
    play_agrees("blackjack-ramp", "decks = 1, split_hands = 1, penetration = 0.4, bets = [0, 1, 4]", 20_000);
    play_agrees("dealer-count", "decks = 1, cards_left = 48, peek = false", 50_000);
    play_agrees("side-bet-count", "decks = 1, penetration = 0.4, bet = ['insurance', '21_plus_3']", 20_000);
}

#[test]
#[ignore = "slow"]
fn real_shoes_agree_under_the_best_plays_and_the_variants() {
    let ramp = "split_hands = 1, index_plays = 'all', bets = [1, 2, 8]";
    play_agrees("blackjack-ramp", &format!("rules = ['1D SP21', '1D Free Bet'], cards_left = 30, {ramp}"), 2_000_000);
    play_agrees("blackjack-ramp", &format!("decks = 2, system = 'ko', penetration = 0.6, {ramp}"), 2_000_000);
}
