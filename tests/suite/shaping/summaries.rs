use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::column;
use crate::support::{Project, Random, Row, rows};

/// A row of random cases. Its value and its weight may be empty.
struct Case {
    group: usize,
    value: Option<BigRational>,
    weight: Option<BigRational>,
}

fn random_cases(random: &mut Random) -> (Vec<Case>, String) {
    let (mut cases, mut text) = (Vec::new(), "stones,q,p\n".to_owned());
    let groups = 1 + random.below(40);
    for _ in 0..random.pick(&[1, 7, 60, 2500]) {
        let (group, q, p) = (1 + random.below(groups), random.below(9), random.below(1025));
        text += &format!("{group},{q}/8,{p}/1024\n");
        let fraction = |top: usize, bottom: i32| BigRational::new(top.into(), bottom.into());
        // Far from zero, so that a careless spread would lose its digits.
        let value = (p % 5 != 0).then(|| fraction(p, 1024) - fraction(1 << 30, 1));
        cases.push(Case { group, value, weight: (q != 8).then(|| fraction(q, 8)) });
    }
    (cases, text)
}

/// The weighted mean and spread, straight from their definitions.
fn mean_and_spread(pairs: &[(BigRational, BigRational)]) -> [Option<f64>; 2] {
    let total: BigRational = pairs.iter().map(|(_, weight)| weight).sum();
    if total.is_zero() {
        return [None, None];
    }
    let mean = pairs.iter().map(|(value, weight)| value * weight).sum::<BigRational>() / &total;
    let squares: BigRational = pairs.iter().map(|(value, weight)| (value - &mean).pow(2) * weight).sum();
    [mean.to_f64(), (squares / total).to_f64().map(f64::sqrt)]
}

fn assert_summed_up(row: &Row, group: &[&Case]) {
    let values: Vec<BigRational> = group.iter().filter_map(|case| case.value.clone()).collect();
    let one = || BigRational::from_integer(1.into());
    let plain: Vec<_> = values.iter().map(|value| (value.clone(), one())).collect();
    let weighted: Vec<_> = group.iter().filter_map(|case| case.value.clone().zip(case.weight.clone())).collect();
    let is_high =
        |value: &BigRational| BigRational::from_integer(i32::from(value.to_f64() > Some(-1_073_741_823.5)).into());
    let highs: Vec<_> = weighted.iter().map(|(value, weight)| (is_high(value), weight.clone())).collect();
    let ([mean, stdev], [weighted_mean, weighted_stdev]) = (mean_and_spread(&plain), mean_and_spread(&weighted));
    for (name, truth) in [
        ("count", Some(group.len() as f64)),
        ("sum", values.iter().sum::<BigRational>().to_f64().filter(|_| !values.is_empty())),
        ("min", values.iter().min().and_then(ToPrimitive::to_f64)),
        ("max", values.iter().max().and_then(ToPrimitive::to_f64)),
        ("mean", mean),
        ("stdev", stdev),
        ("weighted_mean", weighted_mean),
        ("weighted_stdev", weighted_stdev),
        ("share", mean_and_spread(&highs)[0]),
    ] {
        match (row[name].parse::<f64>().ok(), truth) {
            (Some(found), Some(truth)) => {
                assert!((found - truth).abs() <= 1e-13 * truth.abs() + 1e-15, "{name} {truth} {row:?}")
            }
            (found, truth) => assert_eq!(found, truth, "{name} in {row:?}"),
        }
    }
}

#[test]
fn random_summaries_agree_with_exact_fractions() {
    let keys = "cases = 'c.csv'\ndecimals = 15\n\
        compute.x = 'if(floor(p * 1024 / 5) = p * 1024 / 5, empty, p - 2^30)'\ncompute.w = 'if(q = 1, empty, q)'\n\
        summary.by = 'stones'\n[table.summary.values]\n\
        count = 'count()'\nsum = 'sum(x)'\nmin = 'min(x)'\nmax = 'max(x)'\nmean = 'mean(x)'\nstdev = 'stdev(x)'\n\
        weighted_mean = 'mean(x, w)'\nweighted_stdev = 'stdev(x, w)'\nshare = 'share(x + 2^30 > 0.5, w)'";
    let mut random = Random::new(21);
    for _ in 0..12 {
        let (cases, text) = random_cases(&mut random);
        let found = rows(&Project::table("coin", keys).write("scenarios/c.csv", text).csv());
        let mut groups: Vec<usize> = Vec::new();
        for case in &cases {
            groups.extend((!groups.contains(&case.group)).then_some(case.group));
        }
        assert_eq!(found.iter().map(|row| row["stones"].parse().unwrap()).collect::<Vec<usize>>(), groups);
        for (row, group) in found.iter().zip(groups) {
            assert_summed_up(row, &cases.iter().filter(|case| case.group == group).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_sum_keeps_what_plain_addition_would_round_away() {
    let keys = "grid = { stones = { from = 1, to = 5000 }, p = 1, q = 1 }\n\
        summary.values.x = 'sum(switch(stones, 1, 1e30, 5000, -1e30, 1))'";
    assert_eq!(Project::table("coin", keys).csv(), "x\n4998\n");
}

#[test]
fn a_summary_of_no_rows_has_one_row_unless_it_has_groups() {
    let values =
        "filter = 'false'\nsummary.values = { n = 'count()', s = 'sum(bust)', m = 'mean(bust, 1)', l = 'min(bust)' }";
    assert_eq!(Project::table("dealer", values).csv(), "n,s,m,l\n0,0,,\n");
    assert_eq!(Project::table("dealer", &format!("{values}\nsummary.by = 'upcard'")).csv(), "upcard,n,s,m,l\n");
}

#[test]
fn percent_reaches_shares_and_the_aggregates_of_chances() {
    let keys = "grid.decks = ['infinite']\npercent = true\ndecimals = 2\nsummary.by = ['decks', 'peek']\n\
        [table.summary.values]\nn = 'count()'\nmean = 'mean(bust, upcard_chance)'\nmost = 'max(bust)'\n\
        twice = 'max(2 * bust)'\nsum = 'sum(upcard_chance)'\nshare = 'share(bust > 0.4, 1)'\nlater = 'if(peek, n * most, 0)'";
    let expected =
        "decks,peek,n,mean,most,twice,sum,share,later\ninfinite,true,10,29.56%,42.32%,0.85,100.00%,20.00%,4.23\n";
    assert_eq!(Project::table("dealer", keys).csv(), expected);
}

#[test]
fn computed_numbers_that_compare_as_equal_are_one_group() {
    let keys = "compute.x = 'switch(upcard, 2, 0.1 + 0.2, 3, empty, 4, 0, 5, -0, 6, empty, 0.3)'\n\
        summary = { by = 'x', values.n = 'count()' }";
    assert_eq!(Project::table("dealer", keys).csv(), "x,n\n0.3,6\n,2\n0,2\n");
}

#[test]
fn a_sum_of_rows_that_are_all_empty_is_empty() {
    let keys = "grid.upcard = [2, 3]\nsummary = { by = 'upcard', values.x = 'sum(if(upcard = 2, empty, 0))' }";
    assert_eq!(Project::table("dealer", keys).csv(), "upcard,x\n2,\n3,0\n");
}

#[test]
fn a_mean_takes_its_weight_from_row_chance_or_needs_none() {
    let keys =
        "grid.roll = '4d6dl1'\nsummary.values = { fair = 'mean(outcome, row_chance)', flat = 'mean(outcome, 1)' }";
    // 15869 / 1296, and the middle of 3 to 18.
    assert_eq!(Project::table("dice-roll", keys).csv(), "fair,flat\n12.2445987654,10.5\n");
    for even in [
        "grid.decks = [1, 2]\nsummary = { by = 'upcard', values.x = 'mean(bust)' }",
        "grid = { decks = [1, 2], upcard = 6 }\nsummary.values.x = 'mean(bust)'",
        "grid.decks = [1, 2]\ncompute.few = 'decks < 2'\nsummary = { by = 'few', values.top = 'max(bust)' }\n\
         [[table]]\nname = 'u'\nfrom = 't'\nsummary.values.x = 'mean(top)'",
    ] {
        Project::table("dealer", even).run("check").exits(0);
    }
}

#[test]
fn the_sum_of_a_bare_exact_column_is_a_fraction() {
    let project = Project::table(
        "dice-roll",
        "grid.roll = '3d6'\ncompute.rest = 'mod(outcome, 4)'\nfractions = true\n\
         summary = { by = 'rest', values = { p = 'sum(chance)', twice = 'sum(2 * chance)' } }\nsort = 'rest'\ndecimals = 3\n\
         [[table]]\nname = 'odd'\nfrom = 't'\nfilter = 'mod(rest, 2) = 1'\nfractions = true\nsummary.values.p = 'sum(p)'",
    );
    // Of 216 rolls, 55, 55, 53 and 53 leave 0 to 3.
    assert_eq!(project.csv(), "rest,p,twice\n0,55/216,0.509\n1,55/216,0.509\n2,53/216,0.491\n3,53/216,0.491\n");
    assert_eq!(project.read("output/r/odd.csv"), "p\n1/2\n");
    let keys =
        "grid = { stones = 1, p = ['1/3', '1/7', 0.25], q = 1 }\nfractions = true\nsummary.values.all = 'sum(p)'";
    assert_eq!(Project::table("coin", keys).csv(), "all\n61/84\n");
}

#[test]
fn too_many_groups_are_refused_by_check_where_the_grid_shows_them() {
    let summary = |stones: u32| {
        let grid = format!("grid = {{ stones = {{ from = 1, to = {stones} }}, p = [0.5, 1], q = [0.5, 1] }}");
        Project::table("coin", &format!("{grid}\nsummary.by = ['stones', 'p']"))
    };
    summary(500_000).run("check").exits(0);
    summary(500_001).run("check").exits(2).says(&["limit of 1,000,000 groups"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn too_many_groups_times_aggregates_are_refused_within_a_gigabyte() {
    let sums: String = (0..100).map(|index| format!("a{index} = 'mean(p)'\n")).collect();
    let grid = "grid = { stones = { from = 1, to = 1000000 }, p = 1, q = 1 }\nfilter = 'p > 0'";
    let project = Project::table("coin", &format!("{grid}\nsummary.by = 'stones'\n[table.summary.values]\n{sums}"));
    project
        .run_after("ulimit -d 1000000", "build --jobs 2")
        .exits(2)
        .says(&["limit of 20,000,000 groups × aggregates"]);
}

#[test]
#[ignore = "slow"]
fn too_many_groups_are_refused_when_they_are_reached() {
    let grid = "grid = { stones = { from = 1, to = 1000001 }, p = 1, q = 1 }\nfilter = 'p > 0'";
    let project = Project::table("coin", &format!("{grid}\nsummary.by = 'stones'"));
    project.run("build").exits(2).says(&["limit of 1,000,000 groups"]);
    assert!(!project.path("output/r").exists());
}

#[test]
fn a_summary_can_be_sorted_limited_pivoted_and_checked() {
    let keys = "grid = { decks = [1, 8], soft_17 = ['stand', 'hit'] }\ndecimals = 4\n\
        summary = { by = ['decks', 'soft_17'], values.top = 'max(bust)' }\nsort = '-top'\nlimit = 3\n\
        pivot = { across = 'soft_17', value = 'top' }\n\
        expect = { where = { decks = 1, soft_17 = 'S17' }, values.top = 0.428905 }";
    let csv = Project::table("dealer", keys).csv();
    assert_eq!(csv, "decks,soft_17=hit,soft_17=stand\n8,0.4393,\n1,0.4378,0.4289\n");
    assert_eq!(column(&csv, "decks"), "8 1");
}

#[test]
fn a_summary_over_invalid_points_says_how_much_it_lacks() {
    let keys =
        "grid = { decks = 1, removed_5 = [0, 5, 6] }\nsummary.values = { n = 'count()', m = 'mean(0 * bust + 1)' }";
    for (policy, csv, warning, notice) in [
        ("skip", "n,m\n1,1\n", "leaves out 2 skipped points", "leaves out 2 invalid points"),
        ("blank", "n,m\n3,1\n", "no results for 2 blank points", "no results for 2 invalid points"),
    ] {
        let project = Project::table("dealer-overall", &format!("invalid = '{policy}'\n{keys}"));
        project.run("build").exits(0).says(&[warning]);
        assert_eq!(project.read("output/r/t.csv"), csv);
        assert!(project.read("output/r/index.html").contains(notice));
    }

    // Of the shoes with three cards left, some cannot finish the dealer's hand. The rest make up the whole.
    let keys = "shoes.removed = 49\ngrid = { decks = 1, peek = false }\ninvalid = 'skip'\nsummary.values.kept = 'sum(shoe_chance)'";
    let project = Project::table("dealer-overall", keys);
    let warning = project.run("build").exits(0).err;
    let (_, rest) = warning.split_once("`shoe_chance` adds up to ").unwrap();
    let lacking: f64 = rest.lines().next().unwrap().parse().unwrap();
    let kept: f64 = column(&project.read("output/r/t.csv"), "kept").parse().unwrap();
    assert!(lacking > 0.01 && kept > 0.01 && (lacking + kept - 1.0).abs() < 1e-11, "{lacking} and {kept}");
}
