use std::cmp::Ordering;

use super::{column, table_with};
use crate::support::{Project, Random, Row, rows};

/// How two cells of a column rise, by the rules in the manual.
fn rising(name: &str, left: &str, right: &str) -> Ordering {
    let number = |text: &str| if text == "infinite" { f64::INFINITY } else { text.parse().unwrap() };
    let word = |text: &str| "stand hit 2 3 4 5 6 7 8 9 10 A false true".split(' ').position(|word| word == text);
    match name {
        "decks" | "x" => number(left).total_cmp(&number(right)),
        "soft_17" | "upcard" | "peek" => word(left).cmp(&word(right)),
        _ => left.chars().cmp(right.chars()),
    }
}

fn by_key(key: &str, left: &Row, right: &Row) -> Ordering {
    let name = key.trim_start_matches('-');
    match (left[name].as_str(), right[name].as_str()) {
        (left, right) if left.is_empty() || right.is_empty() => left.is_empty().cmp(&right.is_empty()),
        (left, right) if key.starts_with('-') => rising(name, right, left),
        (left, right) => rising(name, left, right),
    }
}

#[test]
fn random_sorts_agree_with_a_plain_stable_sort() {
    let mut random = Random::new(31);
    let mut cases = "id,name,decks,soft_17,peek\n".to_owned();
    for id in 0..230 {
        let name = random.pick(&["", "a", "ab", "B", "a b", "é", "z", "10", "9", "\u{ff5e}", "😀"]);
        let (decks, soft_17) = (random.pick(&["1", "2", "10", "infinite"]), random.pick(&["hit", "stand"]));
        cases += &format!("{id},{name},{decks},{soft_17},{}\n", random.pick(&[true, false]));
    }
    let mut scenario = "cases = 'c.csv'\nlabels = ['id', 'name']\ncolumns = ['bust']\n\
        compute.x = 'if(upcard = 4, empty, round(bust - 0.3, 2))'\n"
        .to_owned();
    let mut sorts = Vec::new();
    for index in 0..10 {
        let mut names = vec!["name", "decks", "soft_17", "peek", "upcard", "x"];
        let keys: Vec<String> = (0..=random.below(3))
            .map(|_| format!("{}{}", random.pick(&["", "-"]), names.remove(random.below(names.len()))))
            .collect();
        let limit = random.pick(&[0, 5, 2100, 9999]);
        scenario += &format!("[[table]]\nname = 's{index}'\nfrom = 't'\nsort = {keys:?}\nlimit = {limit}\n");
        sorts.push((keys, limit));
    }
    let project = Project::new(&format!("sheet_rows = 0\n{}", crate::support::table_text("dealer", &scenario)));
    let unsorted = rows(&project.write("scenarios/c.csv", cases).csv());
    for (index, (keys, limit)) in sorts.iter().enumerate() {
        let mut expected = unsorted.clone();
        expected.sort_by(|a, b| keys.iter().fold(Ordering::Equal, |order, key| order.then_with(|| by_key(key, a, b))));
        expected.truncate(*limit);
        assert!(rows(&project.read(&format!("output/r/s{index}.csv"))) == expected, "sorted by {keys:?}");
    }
}

#[test]
fn parameters_sort_exactly_even_where_their_doubles_are_equal() {
    let csv =
        table_with("coin stones=1e18,999999999999999998,999999999999999999 p=1 q=1 --sort stones", &[]).exits(0).out;
    assert_eq!(column(&csv, "stones"), "999999999999999998 999999999999999999 1000000000000000000");
}

#[test]
fn sums_that_differ_only_by_noise_are_a_tie() {
    let flags = ["--compute", "s=p + q", "--filter", "s = 0.6", "--sort", "s,p"];
    let csv = table_with("coin stones=1 p=0.5,0.4,0.3,0.2,0.1 q=0.1,0.2,0.3,0.4,0.5", &flags).exits(0).out;
    assert_eq!(column(&csv, "p"), "0.1 0.2 0.3 0.4 0.5");
}

#[test]
fn the_command_line_shapes_as_a_scenario_does() {
    let flags = ["--compute", "safe=1 - bust", "--filter", "upcard < 7", "--sort", "-safe", "--limit", "2"];
    let printed = table_with("dealer decks=1 --show safe,upcard --decimals 3", &flags).exits(0).out;
    assert_eq!(printed, "safe,upcard\n0.647,2\n0.624,3\n");
    let keys = "grid.decks = 1\ncompute.safe = '1 - bust'\nfilter = 'upcard < 7'\nsort = '-safe'\nlimit = 2\n\
        show = ['safe', 'upcard']\ndecimals = 3";
    assert_eq!(Project::table("dealer", keys).csv(), printed);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn a_long_sort_spills_to_disk() {
    let arguments = "table coin stones=1..1500000 p=1 q=1 --show stones --sort -stones --limit 2 --jobs 2";
    assert_eq!(Project::empty().run_after("ulimit -d 70000", arguments).exits(0).out, "stones\n1500000\n1499999\n");
}
