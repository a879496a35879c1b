//! Grids, cases and what the engine does with a model's rows.

use crate::support::{Project, Ran, assert_same_files, number, rows, table};

#[test]
fn a_decimal_range_is_exact_and_keeps_its_last_point() {
    let project = Project::table(
        "coin",
        "columns = ['alice_wins']\ndecimals = 6\ngrid = { stones = 3, q = 0.5, p = [{ from = 0.7, to = 0.9, step = 0.1 }, 0.99] }",
    );
    assert_eq!(
        project.csv(),
        "stones,q,p,alice_wins\n3,0.5,0.7,0.711738\n3,0.5,0.8,0.806584\n3,0.5,0.9,0.902040\n3,0.5,0.99,0.990025\n"
    );
}

#[test]
fn rows_nest_in_written_order_and_a_row_key_only_filters() {
    let csv = table("dealer upcard=A,2 peek=false,true decks=2,1 --columns total_21,total_17");
    assert!(csv.starts_with("peek,decks,upcard,total_21,total_17\n"));
    let order: Vec<String> =
        rows(&csv).iter().map(|row| format!("{} {} {}", row["peek"], row["decks"], row["upcard"])).collect();
    assert_eq!(
        order,
        ["false 2 2", "false 2 A", "false 1 2", "false 1 A", "true 2 2", "true 2 A", "true 1 2", "true 1 A"]
    );
}

#[test]
fn long_axes_give_every_point_once_and_in_order() {
    let csv = table("coin p=0.5,1 stones=1..20000 q=0.5,0.25 --columns wish");
    let expected = ["0.5", "1"].into_iter().flat_map(|p| {
        (1..=20_000).flat_map(move |stones| {
            ["0.5", "0.25"].map(|q| format!("{p},{stones},{q},{}", ["leave", "take"][stones % 2]))
        })
    });
    assert!(csv.lines().skip(1).eq(expected));
}

#[test]
fn a_case_takes_and_prints_the_defaults_that_it_leaves_out() {
    let cases = "labels = ['kind']\ncolumns = ['pick']\ncases = [{ kind = 'die', faces = 6 }, { kind = 'sum', dice = 2, faces = 6, pick_1 = 3 }, { weights = [1, 1, 9] }]\ngrid = { players = 1 }";
    assert_eq!(
        Project::table("dice", cases).csv(),
        "kind,faces,dice,pick_1,weights,players,player,pick\ndie,6,1,,,1,1,1\nsum,6,2,3,,1,1,3\n,100,1,,1 1 9,1,1,1\n"
    );
}

#[test]
fn a_list_of_numbers_is_one_set_of_weights_and_a_list_of_those_is_an_axis() {
    let csv = |weights: &str| {
        Project::table("dice-roll", &format!("columns = ['chance']\ngrid = {{ outcome = 2, weights = {weights} }}"))
            .csv()
    };
    assert_eq!(csv("[1, '2/1', 1.0]"), "weights,outcome,chance\n1 2 1,2,0.5\n");
    assert_eq!(csv("[[1, 3], '1, 2, 1']"), "weights,outcome,chance\n1 3,2,0.75\n1 2 1,2,0.5\n");
}

#[test]
fn a_baseline_is_the_row_that_differs_only_in_the_named_columns() {
    let scenario = "columns = ['bust']\nlabels = ['v']\ncases = [{ v = 'H17', soft_17 = 'hit' }, { v = 'base' }]\ngrid = { decks = [1, 2], upcard = [5, 6] }\n";
    for (baseline, base_of) in [
        ("v = 'base'", [4, 5, 6, 7, 4, 5, 6, 7]),
        ("decks = 2", [2, 3, 2, 3, 6, 7, 6, 7]),
        ("upcard = 6, soft_17 = 'H17'", [1, 1, 3, 3, 1, 1, 3, 3]),
    ] {
        let rows = rows(&Project::table("dealer", &format!("{scenario}baseline = {{ {baseline} }}")).csv());
        for (row, base) in rows.iter().zip(base_of) {
            assert!(
                (number(row, "bust_change") - (number(row, "bust") - number(&rows[base], "bust"))).abs() < 2e-12,
                "{baseline}: {row:?}"
            );
        }
    }
}

#[test]
fn a_change_is_empty_where_the_baseline_has_no_row() {
    let project = Project::table(
        "dealer",
        "columns = ['blackjack']\nbaseline = { removed_a = 4 }\ngrid = { decks = 1, removed_a = [0, 4], upcard = [2, 'A'] }",
    );
    assert_eq!(project.csv(), "decks,removed_a,upcard,blackjack,blackjack_change\n1,0,2,0,0\n1,0,A,0,\n1,4,2,0,0\n");
}

#[test]
fn invalid_points_stop_the_build_or_are_skipped_or_left_blank() {
    let project = |invalid: &str| {
        Project::table(
            "dice",
            &format!(
                "invalid = '{invalid}'\ncolumns = ['pick']\ngrid = {{ players = 2, pick_1 = 5, pick_2 = [4, 5] }}"
            ),
        )
    };
    project("error").run("build").exits(2).says(&["already taken", "pick_2 = 5"]);
    project("skip").run("build").exits(0).says(&["1 invalid point skipped"]);
    assert_eq!(project("skip").csv(), "players,pick_1,pick_2,player,pick\n2,5,4,1,5\n2,5,4,2,4\n");
    assert_eq!(
        project("blank").csv(),
        "players,pick_1,pick_2,player,pick,problem\n2,5,4,1,5,\n2,5,4,2,4,\n2,5,5,,,\"`pick_2` is 5, which is already taken\"\n"
    );
}

#[test]
fn percent_touches_only_chances_and_gains() {
    let project = Project::table("coin", "percent = true\ndecimals = 1\ngrid = { stones = 1, p = 0.5, q = 0.55 }");
    assert_eq!(
        project.csv(),
        "stones,p,q,alice_wins,bob_wins,never_ends,expected_flips,wish\n1,0.5,0.55,64.5%,35.5%,0.0%,1.9,take\n"
    );
}

#[test]
fn every_shoe_at_one_depth_averages_to_the_full_shoe() {
    let full = &rows(&table("dealer-overall decks=1 peek=false"))[0];
    for (removed, count) in [(0, 1), (5, 1993)] {
        let project = Project::table(
            "dealer-overall",
            &format!("shoes = {{ removed = {removed} }}\ngrid = {{ decks = 1, peek = false }}"),
        );
        let shoes = rows(&project.csv());
        assert_eq!(shoes.len(), count);
        assert!((shoes.iter().map(|row| number(row, "shoe_chance")).sum::<f64>() - 1.0).abs() < 1e-11);
        for column in ["total_17", "total_21", "blackjack", "bust", "expected_cards"] {
            let mean: f64 = shoes.iter().map(|row| number(row, "shoe_chance") * number(row, column)).sum();
            assert!((mean - number(full, column)).abs() < 1e-11, "{column}");
        }
    }
}

#[test]
fn shoes_are_listed_in_rising_order_and_counted_without_listing() {
    let csv = Project::table(
        "dealer-overall",
        "invalid = 'blank'\ncolumns = ['bust']\nshoes = { removed = 50 }\ngrid = { decks = 1 }",
    )
    .csv();
    assert!(csv.starts_with("removed_2,removed_3,removed_4,removed_5,removed_6,removed_7,removed_8,removed_9,removed_10,removed_a,shoe_chance,decks,bust,problem\n2,4,4,4,4,4,4,4,16,4,0.00452488687783,1,,"));
    let counts: Vec<Vec<u8>> = csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').take(10).map(|count| count.parse().unwrap()).collect())
        .collect();
    assert!(counts.len() == 55 && counts.is_sorted_by(|a, b| a < b));
    Project::table("dealer-overall", "shoes = { removed = 26 }\ngrid = { decks = 1 }")
        .run("check --max-rows 1868754")
        .exits(2)
        .says(&["1,868,754"]);
    assert!(
        Project::table("dealer-overall", "shoes = { removed = 26 }\ngrid = { decks = 1 }")
            .run("check")
            .exits(0)
            .out
            .contains("1,868,755 rows")
    );
}

#[test]
fn a_sample_of_shoes_follows_its_seed() {
    let sample = |count: u32, seed: u32| {
        Project::table(
            "dealer-overall",
            &format!("shoes = {{ removed = 26, sample = {count}, seed = {seed} }}\ngrid = {{ decks = 1 }}"),
        )
        .csv()
    };
    let many = sample(2000, 1);
    assert!(many.starts_with(&sample(5, 1)) && !many.starts_with(&sample(5, 2)) && !many.contains("shoe_chance"));
    let tens: f64 = rows(&many).iter().map(|row| number(row, "removed_10")).sum();
    assert!((tens / 2000.0 - 8.0).abs() < 0.2);
}

const MIXED: &str = "
[[table]]\nname = 'coin'\nmodel = 'coin'\ngrid = { stones = { from = 1, to = 300 }, p = { from = 0, to = 1, step = 0.02 }, q = 0.7 }
[[table]]\nname = 'dealer'\nmodel = 'dealer'\ndecimals = 15\nshoes = { removed = 30, sample = 300 }\ngrid = { decks = 1, soft_17 = ['hit', 'stand'] }
[[table]]\nname = 'rules'\nmodel = 'blackjack-hands'\ndecimals = 15\ngrid = { peek = [true, false], decks = [1, 6] }
[[table]]\nname = 'played'\nmodel = 'dice'\nsimulate = { trials = 500 }\ngrid = { pick_1 = { from = 1, to = 9 }, faces = [10, 11] }
[[table.chart]]\nname = 'c'\nkind = 'line'\nx = 'pick_1'\ny = 'win'\nseries = ['faces', 'player']\nsize = [400, 300]
";

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let project = Project::new(&format!("sheet_rows = 2000\n{MIXED}"));
    project.run("build --jobs 1 --out one").exits(0);
    project.run("build --jobs 8 --out eight").exits(0);
    assert_same_files(&project.files("eight"), &project.files("one"));
}

#[test]
#[ignore = "slow"]
fn the_bytes_do_not_depend_on_the_vector_instructions() {
    let project = Project::new(&format!("sheet_rows = 0\n{MIXED}"));
    let paths = oddsmith::internal::blackjack::vector_paths();
    assert!(paths.len() > 1 && paths.contains(&"none"));
    for path in &paths {
        Ran::of(project.command(&format!("build --out {path}")).env("ODDSMITH_VECTORS", path), b"").exits(0);
        assert_same_files(&project.files(path), &project.files(paths[0]));
    }
    Ran::of(project.command("check").env("ODDSMITH_VECTORS", "mmx"), b"").exits(2).says(&["none"]);
}

#[test]
fn the_page_lists_the_first_hundred_skipped_points_in_row_order() {
    // The shoe is the slowest axis of the work, but the fastest of the rows.
    let grid = "grid = { surrender = ['none', 'late'], decks = 1, split_hands = 1, removed_5 = { from = 4, to = 70 } }";
    let project = Project::table("blackjack", &format!("invalid = 'skip'\n{grid}"));
    project.run("build").exits(0).says(&["132 invalid points skipped"]);
    let page = project.read("output/r/index.html");
    let is_listed = |surrender: &str, fives: u32| {
        page.contains(&format!("decks = 1, removed_5 = {fives}, split_hands = 1, surrender = {surrender}: "))
    };
    assert!(is_listed("none", 5) && is_listed("none", 70) && is_listed("late", 38));
    assert!(!is_listed("none", 4) && !is_listed("late", 39));
}
