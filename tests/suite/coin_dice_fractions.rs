//! The coin's and the dice's exact fractions, from a scenario to its files.

use calamine::Reader;
use num_rational::BigRational;

use crate::dice::{INDIFFERENT, WINNERS};
use crate::oracle::dice::{Game, random_die};
use crate::oracle::{coin, exact, whole};
use crate::support::{Project, Random, Row, rows, table_text};

/// The rows of a table of fractions. Each case is the inside of a TOML table.
fn fractions(model: &str, cases: impl Iterator<Item = String>) -> Vec<Row> {
    let cases: String = cases.map(|case| format!("{{ {case} }},\n")).collect();
    let table = table_text(model, &format!("fractions = true\ncases = [{cases}]"));
    rows(&Project::new(&format!("sheet_rows = 0\n{table}")).csv())
}

/// The text must be the fraction in lowest terms.
#[track_caller]
fn assert_fraction(row: &Row, column: &str, truth: &BigRational) {
    assert_eq!(row[column], truth.reduced().to_string(), "{column} in {row:?}");
}

fn random_coin(random: &mut Random) -> String {
    let mut chance = || match random.below(8) {
        0 => random.pick(&["0", "1", "0.5", "0.999999999999999999999"]).to_owned(),
        1..4 => format!("{}/12", random.below(13)),
        _ => format!("0.{:02}", random.below(100)),
    };
    let (p, q) = (chance(), chance());
    let [first, last_stone, informed] =
        [["alice", "bob"], ["wins", "loses"], ["true", "false"]].map(|words| random.pick(&words));
    format!(
        "stones = {}, p = '{p}', q = '{q}', first = '{first}', last_stone = '{last_stone}', informed = {informed}",
        1 + random.below(14)
    )
}

/// A coin row's pile, its two chances, and whether Alice is first, the last stone wins and players are informed.
fn coin_rules(row: &Row) -> (usize, [BigRational; 2], [bool; 3]) {
    let flags = [row["first"] == "alice", row["last_stone"] == "wins", row["informed"] == "true"];
    (row["stones"].parse().unwrap(), [exact(&row["p"]), exact(&row["q"])], flags)
}

#[test]
fn the_coins_fractions_equal_the_oracles() {
    let mut random = Random::new(7);
    let edges = [
        "p = 1, q = 1, stones = 2",
        "p = 0, q = 0, stones = 1",
        "p = 1, q = 1, stones = 1",
        "p = 0.55, q = 0.6, stones = 151",
    ];
    let rows = fractions("coin", (0..200).map(|_| random_coin(&mut random)).chain(edges.map(str::to_owned)));
    assert_eq!(rows.len(), 204);
    for row in &rows {
        let (stones, [p, q], [alice_first, last_stone_wins, informed]) = coin_rules(row);
        let Some(figures) = coin::solve(stones as u64, [&p, &q], last_stone_wins, informed) else {
            assert_eq!(
                ["alice_wins", "bob_wins", "never_ends", "expected_flips"].map(|column| &row[column]),
                ["0", "0", "1", ""]
            );
            continue;
        };
        assert_eq!(row["never_ends"], "0");
        for (column, by_first) in ["alice_wins", "bob_wins", "expected_flips"].into_iter().zip(figures) {
            assert_fraction(row, column, &by_first[usize::from(!alice_first)]);
        }
    }
}

#[test]
fn the_fractions_of_a_games_length_equal_the_oracles() {
    let mut random = Random::new(8);
    let rows = fractions("coin-length", (0..40).map(|_| random_coin(&mut random) + ", up_to = 20"));
    let games: Vec<&[Row]> = rows.split_inclusive(|row| row["flips"] == "20").collect();
    assert_eq!(games.len(), 40);
    for game in games {
        let (stones, [p, q], flags) = coin_rules(&game[0]);
        let mut ended = whole(0);
        for (row, (_, chance, _)) in game.iter().zip(coin::lengths(stones, 20, [&p, &q], flags)) {
            ended += &chance;
            assert_fraction(row, "chance", &chance);
            assert_fraction(row, "at_most", &ended);
        }
    }
}

#[test]
fn a_rolls_fractions_equal_the_oracles() {
    let truths = [random_die(30), vec![exact("1/4"), whole(0), exact("3/4")]];
    let cases = ["roll = 'random_die', faces = 30", "weights = '1 0 3'"].map(str::to_owned);
    let mut rows = fractions("dice-roll", cases.into_iter()).into_iter();
    for chances in truths {
        let mut below = whole(0);
        for chance in chances {
            let row = rows.next().unwrap();
            assert_fraction(&row, "chance", &chance);
            assert_fraction(&row, "at_least", &(whole(1) - &below));
            below += chance;
            assert_fraction(&row, "at_most", &below);
        }
    }
    assert!(rows.next().is_none());
}

#[test]
fn a_dice_games_fractions_equal_the_oracles() {
    let mut random = Random::new(10);
    let random_game = |_| {
        let weights: String =
            (0..3 + random.below(4)).map(|_| random.pick(&["0 ", "1 ", "1 ", "2 ", "1/3 "])).collect();
        let (winner, indifferent, repeats) = (random.pick(&WINNERS), random.pick(&INDIFFERENT), random.below(2) == 1);
        let opening = random.pick(&["", "", ", pick_1 = 2"]);
        format!(
            "weights = '{weights}1', winner = '{winner}', indifferent = '{indifferent}', repeats = {repeats}{opening}"
        )
    };
    let cases: Vec<String> = (0..80).map(random_game).collect();
    let rows = fractions("dice", cases.iter().cloned());
    assert_eq!(rows.len(), 3 * cases.len());
    for (rows, case) in rows.chunks(3).zip(&cases) {
        let weights: Vec<BigRational> = case.split('\'').nth(1).unwrap().split(' ').map(exact).collect();
        let rules = &rows[0];
        let game = Game::new(&weights, 3, &rules["winner"], rules["repeats"] == "true", &rules["indifferent"]);
        let picks: Vec<usize> = rows.iter().map(|row| row["pick"].parse::<usize>().unwrap() - 1).collect();
        let wins = game.chances(&picks[..usize::from(case.contains("pick_1"))]);
        for (player, row) in rows.iter().enumerate() {
            assert_fraction(row, "win", &wins[player]);
            assert_fraction(row, "best_win", &game.chances(&picks[..player])[player]);
        }
    }
}

#[test]
fn known_fractions_come_out() {
    let csv = |model, keys: &str| Project::table(model, &format!("fractions = true\n{keys}")).csv();
    assert_eq!(
        csv("coin", "columns = ['alice_wins']\ngrid = { stones = [1, 2, 3], p = 0.5, q = 0.5 }"),
        "stones,p,q,alice_wins\n1,1/2,1/2,2/3\n2,1/2,1/2,4/9\n3,1/2,1/2,14/27\n"
    );
    assert!(csv("dice-roll", "grid = { roll = '4d6dl1' }").ends_with("\n4d6dl1,18,7/432,1,7/432\n"));
    let ace = "columns = ['blackjack']\ngrid = { decks = 8, peek = false, upcard = 'A' }";
    assert!(csv("dealer", ace).ends_with(",128/415\n"));
}

#[test]
fn fractions_that_would_be_too_long_are_refused() {
    for (model, grid, most, over) in [
        ("coin", "p = 0.55, q = 0.6, stones = { from = 998, to = N }", "1000", "1001"),
        ("coin-length", "p = 0.55, q = 0.6, stones = 3, up_to = N", "1000", "1001"),
        ("dice-roll", "roll = 'random_die', faces = N", "4000", "5000"),
    ] {
        let project =
            |size, keys: &str| Project::table(model, &format!("{keys}\ngrid = {{ {} }}", grid.replace('N', size)));
        project(most, "fractions = true").run("check").exits(0);
        project(over, "fractions = true").run("check").exits(2).says(&["exact fractions", "over the limit"]);
        project(over, "").run("check").exits(0);
    }
}

#[test]
fn fractions_come_through_shards_unchanged() {
    let tables = [
        ("coin", "stones = { from = 1, to = 60 }, p = [0.55, 1], q = [0.6, 1]"),
        ("coin-length", "stones = [1, 5], p = 0.55, q = '2/3', up_to = 40"),
        // The picks come first, so that the rows are not worked out in the order in which they are written.
        ("dice", "pick_1 = [1, 2, 3], faces = [20, 60], winner = ['closest', 'not_over_or_reroll']"),
        ("dice-roll", "roll = ['4dF', '20d6kh10', 'd20']"),
    ];
    let table = |(model, grid)| {
        format!("[[table]]\nname = '{model}'\nmodel = '{model}'\nfractions = true\ngrid = {{ {grid} }}\n")
    };
    let project = Project::new(&tables.map(table).concat());
    project.run("build --out whole").exits(0);
    for shard in 1..=5 {
        project.run(&format!("build --shard {shard}/5 --out parts")).exits(0);
    }
    project.run("merge --parts parts --out merged").exits(0);
    for (model, _) in tables {
        let whole = project.read(&format!("whole/r/{model}.csv"));
        assert!(whole.contains('/') && !whole.contains('.'), "{whole}");
        assert_eq!(project.read(&format!("merged/r/{model}.csv")), whole);
    }
}

#[test]
fn a_fraction_reaches_every_file_and_is_expected_exactly() {
    let scenario = |expected: &str| {
        let show = "show = ['stones', { column = 'alice_wins', format = 'fraction' }, 'bob_wins']";
        let expect = format!("[[table.expect]]\nvalues = {{ alice_wins = '{expected}' }}");
        let keys =
            format!("formats = ['latex', 'markdown']\n{show}\ngrid = {{ stones = 3, p = 0.5, q = 0.5 }}\n{expect}");
        Project::table("coin", &keys)
    };
    let project = scenario("14/27");
    assert_eq!(project.csv(), "stones,alice_wins,bob_wins\n3,14/27,0.481481481481\n");
    assert!(project.read("output/r/t.tex").contains("\\frac{14}{27}"));
    assert!(project.read("output/r/t.md").contains("14/27"));
    let page = project.read("output/r/index.html");
    assert!(page.contains(">14<") && page.contains(">27<"), "{page}");
    let mut workbook: calamine::Xlsx<_> = calamine::open_workbook(project.path("output/r/r.xlsx")).unwrap();
    assert_eq!(workbook.worksheet_range("t").unwrap().get_value((1, 1)).unwrap(), &calamine::Data::Float(14.0 / 27.0));

    // This is the same double as 14/27.
    scenario("1400000000000000000001/2700000000000000000000").run("build").exits(1).says(&["14/27"]);
}
