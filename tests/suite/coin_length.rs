//! The model `coin-length`.

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::oracle::{coin, exact, whole};
use crate::support::{Project, Random, assert_chance, assert_near, number, table, unrounded};

fn agrees_with_oracle(stones: usize, up_to: usize, [p, q]: [&str; 2], random: &mut Random) {
    let [alice_first, last_stone_wins, informed] = [(); 3].map(|()| random.below(2) == 1);
    let first = if alice_first { "alice" } else { "bob" };
    let last_stone = if last_stone_wins { "wins" } else { "loses" };
    let rules = format!("first={first} last_stone={last_stone} informed={informed}");
    let rows = unrounded("coin-length", &format!("stones={stones} up_to={up_to} p={p} q={q} {rules}"));
    let ends = coin::lengths(stones, up_to, [&exact(p), &exact(q)], [alice_first, last_stone_wins, informed]);
    assert_eq!(rows.len(), up_to - stones + 1);
    let mut ended = whole(0);
    for (row, (flips, chance, winner)) in rows.iter().zip(ends) {
        assert_eq!([&row["flips"], &row["winner"]], [&flips.to_string(), winner]);
        ended += &chance;
        assert_chance(row, "chance", &chance);
        assert_chance(row, "at_most", &ended);
    }
}

#[test]
fn random_games_and_the_edges_agree_with_the_oracle() {
    let mut random = Random::new(6);
    for _ in 0..40 {
        let [p, q] = [(); 2].map(|()| format!("0.{:02}", random.below(100)));
        let stones = 1 + random.below(12);
        agrees_with_oracle(stones, stones + random.below(25), [&p, &q], &mut random);
    }
    let edges = ["0", "1", "0.99999999", "0.00000001", "2/3", "0.999999999999999999999999999999"];
    for (p, q) in edges.into_iter().flat_map(|p| edges.map(|q| (p, q))) {
        (1..=3).for_each(|stones| agrees_with_oracle(stones, 9, [p, q], &mut random));
    }
}

#[test]
fn the_lengths_add_up_to_the_closed_form() {
    let game = "stones=1500 p=0.6 q=0.7";
    let (rows, whole_game) = (unrounded("coin-length", &format!("{game} up_to=5000")), &unrounded("coin", game)[0]);
    let won_by_alice = rows.iter().filter(|row| row["winner"] == "alice");
    assert_near(whole_game, "alice_wins", won_by_alice.map(|row| number(row, "chance")).sum(), 1e-13);
    let flips = rows.iter().map(|row| number(row, "flips") * number(row, "chance"));
    assert_near(whole_game, "expected_flips", flips.sum(), 1e-9);
    assert_eq!(number(&rows[rows.len() - 1], "at_most"), 1.0);
}

#[test]
fn a_long_game_and_a_tiny_chance_keep_their_digits() {
    // Doubles would be out by 4e-12 here, since 0.99999 is not one.
    let row = &unrounded("coin-length", "stones=1 p=0.00001 q=0.00001 up_to=100001 flips=100001")[0];
    let chance = 1e-5 * (1e5 * (-1e-5_f64).ln_1p()).exp();
    assert_near(row, "chance", chance, 1e-14 * chance);
    let row = &unrounded("coin-length", "stones=990 p=0.5 q=0.5 up_to=2000 flips=990")[0];
    assert_chance(row, "chance", &BigRational::new(1.into(), BigInt::from(2).pow(990)));
}

#[test]
fn the_rows_run_from_the_pile_to_up_to() {
    assert_eq!(
        table("coin-length stones=2 p=0.5 q=0.5 up_to=3 --decimals 2"),
        "stones,p,q,up_to,flips,chance,at_most,winner\n2,0.5,0.5,3,2,0.25,0.25,bob\n2,0.5,0.5,3,3,0.25,0.50,alice\n"
    );
    let too_few = Project::empty().run("table coin-length stones=101 p=0.5 q=0.5 up_to=100");
    too_few.exits(2).says(&["`up_to` is 100", "101 stones"]);
    let keys = "invalid = 'skip'\ngrid = { stones = [1e18, 100], p = 0.5, q = 0.5, up_to = 100 }";
    assert_eq!(Project::table("coin-length", keys).csv().lines().count(), 2);
}

#[test]
fn without_up_to_the_rows_go_on_until_the_game_is_all_but_over() {
    // 2^-40 is the first power of a half under 1e-12.
    assert_eq!(unrounded("coin-length", "stones=1 p=0.5 q=0.5").len(), 40);
    let rows = unrounded("coin-length", "stones=101 p=0.6 q=0.3");
    let left = |from_end: usize| 1.0 - number(&rows[rows.len() - from_end], "at_most");
    assert!(left(1) < 1e-12 && left(2) >= 1e-12, "{} and {}", left(1), left(2));
    assert_eq!(table("coin-length stones=2 p=1 q=1 --show flips,at_most"), "flips,at_most\n2,0\n");
    for game in ["stones=1e18 p=0.5 q=0.5", "stones=1 p=0.00001 q=0.00001"] {
        Project::empty().run(&format!("table coin-length {game}")).exits(2).says(&["set `up_to`"]);
    }
}

#[test]
fn flips_times_stones_are_limited() {
    let game = "table coin-length stones=20 p=0.5 q=0.5 up_to=50";
    Project::empty().run(&format!("{game} --max-work 1000")).exits(0);
    Project::empty().run(&format!("{game} --max-work 999")).exits(2).says(&["50 flips × 20 stones", "--max-work"]);
}

#[test]
fn a_game_that_never_ends_is_still_played() {
    let keys = "simulate = { trials = 10 }\ncolumns = ['at_most']\ngrid = { stones = 2, p = 1, q = 1, up_to = 100, flips = 100 }";
    assert!(Project::table("coin-length", keys).csv().ends_with("\n2,1,1,100,100,0,0,0\n"));
}

#[test]
fn real_flips_agree_with_the_chances() {
    // A disagreement between play and theory would fail the build.
    let grid = "stones = [1, 4], p = 0.3, q = 0.8, up_to = 12, first = 'bob', informed = [true, false]";
    let csv = Project::table("coin-length", &format!("simulate = {{ trials = 20_000 }}\ngrid = {{ {grid} }}")).csv();
    assert!(csv.contains("chance_simulated") && csv.contains("at_most_simulated"));
}
