use crate::oracle::{coin, exact, whole};
use crate::support::{Random, assert_chance, assert_near, table, unrounded};

fn agrees_with_oracle(stones: u64, p: &str, q: &str) {
    let rows = unrounded(
        "coin",
        &format!("stones={stones} p={p} q={q} last_stone=wins,loses informed=false,true first=alice,bob"),
    );
    assert_eq!(rows.len(), 8);
    for by_first in rows.chunks(2) {
        let wins = by_first[0]["last_stone"] == "wins";
        let solved = coin::solve(stones, [&exact(p), &exact(q)], wins, by_first[0]["informed"] == "true");
        for (first, row) in by_first.iter().enumerate() {
            assert_eq!(row["wish"], if (stones % 2 == 1) == wins { "take" } else { "leave" });
            assert_chance(row, "never_ends", &whole(solved.is_none().into()));
            match &solved {
                Some(figures) => ["alice_wins", "bob_wins", "expected_flips"]
                    .iter()
                    .zip(figures)
                    .for_each(|(column, truth)| assert_chance(row, column, &truth[first])),
                None => assert_eq!([&row["alice_wins"], &row["bob_wins"], &row["expected_flips"]], ["0e0", "0e0", ""]),
            }
        }
    }
}

#[test]
fn the_edges_agree_with_the_oracle() {
    let edges = ["0", "1", "0.99999999", "0.00000001", "0.5", "2/3", "0.999999999999999999999999999999"];
    for p in edges {
        for q in edges {
            [1, 2, 3, 4, 7].into_iter().for_each(|stones| agrees_with_oracle(stones, p, q));
        }
    }
}

#[test]
fn random_games_agree_with_the_oracle() {
    let mut random = Random::new(1);
    for _ in 0..60 {
        let [p, q] = [(); 2].map(|()| format!("0.{:04}", random.below(10_000)));
        agrees_with_oracle(1 + random.below(45) as u64, &p, &q);
    }
}

#[test]
fn the_largest_pile_reaches_the_steady_state() {
    for row in unrounded("coin", "stones=999999999999999999,1e18 p=0.6 q=0.7") {
        assert_chance(&row, "alice_wins", &exact("9/23"));
        assert_near(&row, "expected_flips", 50.0 / 23.0 * 1e18, 1e6);
    }
}

#[test]
fn known_figures_come_out() {
    assert_eq!(
        table("coin stones=1..3 p=0.5 q=0.5 --columns alice_wins --decimals 6"),
        "stones,p,q,alice_wins\n1,0.5,0.5,0.666667\n2,0.5,0.5,0.444444\n3,0.5,0.5,0.518519\n"
    );
    assert!(table("coin stones=1000 p=0.6 q=0.7 --columns alice_wins --decimals 6").ends_with(",0.391304\n"));
}
