use oddsmith::internal::Comparison;

use crate::support::{Project, Row, number, rows, table_text, unrounded};

/// One small table of every model, in rules that reach its odd corners.
const EVERY_MODEL: [(&str, &str); 11] = [
    (
        "coin",
        "stones = [1, 4], p = [0.3, 0.99999], q = 0.6, informed = [true, false], last_stone = 'loses', first = 'bob'",
    ),
    ("dice", "dice = 2, faces = 3, repeats = true, indifferent = 'random', winner = ['closest', 'not_over_or_reroll']"),
    ("dice", "weights = [0, 2, 1, 0, 3], pick_1 = 4, players = 2, winner = ['not_over', 'not_over_or_lowest']"),
    ("dice-roll", "roll = 'random_die', faces = 12"),
    ("dealer", "decks = 1, removed_10 = 12, soft_17 = 'hit', peek = [true, false], upcard = [6, 10, 'A']"),
    ("dealer-overall", "decks = [1, 'inf'], peek = [true, false]"),
    ("dealer-cards", "upcard = [2, 'A']"),
    ("blackjack", "decks = 'inf', peek = [true, false], surrender = 'late', resplit_aces = true"),
    (
        "blackjack-hands",
        "decks = 'inf', peek = [true, false], surrender = ['early', 'late'], hit_split_aces = true, upcard = 'A', card_1 = 'A', card_2 = [10, 'A']",
    ),
    ("blackjack-strategy", "decks = 'inf', upcard = 10, hand = ['hard 12', 'soft 18', 'pair 8']"),
    (
        "blackjack",
        "decks = 1, removed_2 = 4, removed_3 = 4, removed_4 = 4, removed_10 = 7, hit_split_aces = true, resplit_aces = true",
    ),
];

fn every_model(trials: u32, seed: u32) -> String {
    let table = |(place, (model, grid)): (usize, &(&str, &str))| {
        format!(
            "[[table]]\nname = 't{place}'\nmodel = '{model}'\nsimulate = {{ trials = {trials}, seed = {seed} }}\ngrid = {{ {grid} }}\n"
        )
    };
    "sheet_rows = 0\n".to_owned() + &EVERY_MODEL.iter().enumerate().map(table).collect::<String>()
}

fn played(model: &str, trials: u32, seed: u32, grid: &str) -> String {
    Project::table(model, &format!("simulate = {{ trials = {trials}, seed = {seed} }}\ngrid = {{ {grid} }}")).csv()
}

fn comparison(row: &Row, column: &str, exact: f64, span: Option<f64>, trials: u64) -> Comparison {
    Comparison {
        exact,
        simulated: number(row, &format!("{column}_simulated")),
        stderr: number(row, &format!("{column}_stderr")),
        span,
        trials,
    }
}

#[test]
fn play_agrees_with_theory_and_its_standard_errors_are_honest() {
    let project = Project::new(&every_model(100_000, 1));
    project.run("build").exits(0).says(&["play and theory agree"]);
    let mut squares = Vec::new();
    for row in (0..EVERY_MODEL.len()).flat_map(|place| rows(&project.read(&format!("output/r/t{place}.csv")))) {
        for column in
            row.keys().filter_map(|name| name.strip_suffix("_stderr")).filter(|column| !row[*column].is_empty())
        {
            let Comparison { exact, simulated, stderr, .. } = comparison(&row, column, number(&row, column), None, 0);
            squares.extend((stderr > 5e-5).then(|| ((simulated - exact) / stderr).powi(2)));
        }
    }
    let mean_square = squares.iter().sum::<f64>() / squares.len() as f64;
    assert!(squares.len() > 200 && (0.7..1.4).contains(&mean_square), "{mean_square}");
}

#[test]
#[ignore = "slow"]
fn correct_models_raise_no_false_alarm_over_200_seeds() {
    let (project, mut options) = (Project::empty(), oddsmith::Options::default());
    options.jobs = Some(std::num::NonZeroUsize::MIN);
    for seed in 0..200 {
        project.scenario(&every_model([2, 30, 1000][seed as usize % 3], seed));
        oddsmith::build(project.path("scenarios"), project.path("output"), &options)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn a_bust_rate_without_the_peeks_conditioning_is_caught() {
    let unconditioned = unrounded("dealer", "peek=false upcard=10,A");
    for (row, wrong) in rows(&played("dealer", 100_000, 1, "upcard = [10, 'A']")).iter().zip(unconditioned) {
        assert!(comparison(row, "bust", number(row, "bust"), None, 100_000).agrees(1000));
        assert!(!comparison(row, "bust", number(&wrong, "bust"), None, 100_000).agrees(1000));
    }
}

#[test]
fn a_value_ten_standard_errors_off_is_caught() {
    for (model, column, span) in [("dealer-overall", "bust", None), ("blackjack", "house_edge", Some(16.0))] {
        let row = &rows(&played(model, 200_000, 1, "decks = 6"))[0];
        let right = comparison(row, column, number(row, column), span, 200_000);
        assert!(right.agrees(1000));
        for errors in [-10.0, 10.0] {
            assert!(!Comparison { exact: right.simulated + errors * right.stderr, ..right }.agrees(1000));
        }
    }
}

#[test]
fn rare_outcomes_are_judged_by_their_own_chance() {
    let seen = |times: f64, exact: f64| {
        Comparison { exact, simulated: times / 1e6, stderr: times.sqrt() / 1e6, span: None, trials: 1_000_000 }
            .agrees(100)
    };
    assert!(seen(0.0, 3e-6) && seen(1.0, 1e-8) && seen(0.0, 0.0));
    assert!(!seen(1.0, 0.0) && !seen(0.0, 1e-4) && !seen(8.0, 1e-8));
}

#[test]
fn a_row_keeps_its_figures_when_the_grid_changes() {
    let small = played("dealer", 2000, 7, "decks = 8, upcard = 'A'");
    let line = small.lines().nth(1).unwrap();
    assert!(played("dealer", 2000, 7, "decks = [1, 8, 9]").lines().any(|other| other == line));
    assert!(played("dealer", 2000, 7, "upcard = 'A'").contains(&line[2..]));
    assert_ne!(played("dealer", 2000, 8, "decks = 8, upcard = 'A'"), small);
}

#[test]
fn only_what_play_can_estimate_gets_a_simulated_column() {
    let csv = Project::table("coin", "simulate = { trials = 10 }\nbaseline = { p = 0.5 }\ncolumns = ['bob_wins', 'never_ends', 'wish']\ngrid = { stones = 1, p = 0.5, q = 0.5 }").csv();
    assert!(csv.starts_with(
        "stones,p,q,bob_wins,bob_wins_change,bob_wins_simulated,bob_wins_stderr,never_ends,never_ends_change,wish\n"
    ));
}

#[test]
fn a_game_too_long_to_play_is_refused_before_any_work() {
    for (model, grid, cause) in [
        ("coin", "stones = [1, 1e18], p = 0.5, q = 0.5", "too long"),
        ("coin", "stones = 2, p = 1, q = 1", "never ends"),
        ("coin", "stones = 2, p = 0.99999999999, q = 0.99999999999", "too long"),
    ] {
        Project::new(&table_text(model, &format!("simulate = {{ trials = 1000 }}\ngrid = {{ {grid} }}")))
            .run("check")
            .exits(2)
            .says(&[cause]);
    }
}

#[test]
fn a_reroll_that_only_the_solved_game_shows_to_be_too_long_is_refused_before_it_is_played() {
    let grid = "grid = { dice = 50, faces = 6, players = 1, pick_1 = 300, winner = 'not_over_or_reroll' }";
    let project = Project::table("dice", &format!("simulate = {{ trials = 1000 }}\n{grid}"));
    project.run("build").exits(2).says(&["too long", "pick_1 = 300"]);
    assert!(!project.path("output/r").exists());
}

#[test]
fn a_disagreement_between_play_and_theory_fails_the_build_and_publishes_nothing() {
    use sha2::{Digest, Sha256};

    let project = Project::table("dealer-overall", "simulate = { trials = 20000 }\ncolumns = ['bust']");
    project.run("build --shard 1/1 --out parts").exits(0);
    project.run("merge --parts parts --out sound").exits(0).says(&["play and theory agree in 1 figure"]);

    // The part ends with the exact figure, three cells of play and a hash. This is what a wrong model would write.
    let mut part = project.files("parts").remove("r.1-of-1.part").unwrap();
    part.truncate(part.len() - 64);
    let exact = part.len() - 4 * 8;
    part[exact..exact + 8].copy_from_slice(&0.25_f64.to_le_bytes());
    let hash: String = Sha256::digest(&part).iter().map(|byte| format!("{byte:02x}")).collect();
    project.write("parts/r.1-of-1.part", [part, hash.into_bytes()].concat());

    project.run("merge --parts parts").exits(1).says(&["play and theory disagree: `bust` is 0.25, but play gave 0.2"]);
    assert!(!project.path("output/r").exists());
}

#[test]
fn an_added_parameter_at_its_default_or_an_added_result_leaves_the_simulated_figures() {
    let edge = |grid: &str| {
        let csv = played("blackjack", 2000, 1, &format!("decks = 1, split_hands = 1{grid}"));
        rows(&csv)[0]["house_edge_simulated"].clone()
    };
    assert_eq!(edge(""), edge(", strategy = 'perfect', charlie = 'none'"));
    // No hand of these has ten cards, so only the seed can tell the two apart.
    assert_ne!(edge(""), edge(", charlie = 10"));

    let bust = |columns: &str| {
        let keys = format!("simulate = {{ trials = 2000 }}\ncolumns = [{columns}]\ngrid = {{ upcard = 'A' }}");
        rows(&Project::table("dealer", &keys).csv())[0]["bust_simulated"].clone()
    };
    assert_eq!(bust("'bust'"), bust("'upcard_chance', 'bust'"));
}
