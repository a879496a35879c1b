//! Dice notation in `roll`.

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::oracle::notation::{Listing, Test, certain, die, modified, then, together};
use crate::oracle::{exact, whole};
use crate::support::{Project, Random, assert_chance, number, table, unrounded};

/// A roll as it is typed, and as the oracle lists it.
type Roll = (String, Listing<i64>);

fn random_die(random: &mut Random) -> Roll {
    match random.below(8) {
        0 => ("dF".to_owned(), die(&[-1, 0, 1])),
        1 => {
            let faces: Vec<i64> = (0..=random.below(4)).map(|_| random.below(9) as i64 - 2).collect();
            (format!("d{{{}}}", faces.iter().map(i64::to_string).collect::<Vec<_>>().join(",")), die(&faces))
        }
        _ => {
            let faces = 1 + random.below(6) as i64;
            (format!("d{faces}"), die(&(1..=faces).collect::<Vec<_>>()))
        }
    }
}

/// Adds modifiers to some dice. Like dice are given `fresh`, one more of them, and may be rolled again.
fn with_modifiers(
    random: &mut Random,
    mut text: String,
    dice: Vec<Listing<i64>>,
    mut fresh: Option<Listing<i64>>,
) -> Roll {
    let (mut count, mut has_dropped, mut may_drop) = (dice.len(), false, true);
    let mut pool = together(dice);
    for _ in 0..random.below(4) {
        let word = random.pick(&["kh", "kl", "k", "dh", "dl", "d", "-L", "min", "max", "ro", "r", "!", ""]);
        let test = Test(random.pick(&["=", "<", "<=", ">", ">="]), random.below(7) as i64 - 1);
        if word.starts_with(['k', 'd', '-']) {
            let typed = if word.starts_with('k') { 1 + random.below(count) } else { random.below(count) };
            let kept = if word.starts_with('k') { typed } else { count - typed };
            let from = if ["kl", "dh"].contains(&word) { 0 } else { count - kept };
            if may_drop {
                text +=
                    &if typed == 1 && word != "k" && word != "d" { word.to_owned() } else { format!("{word}{typed}") };
                pool = then(&pool, |shown| certain(shown[from..][..kept].to_vec()));
                (has_dropped, count) = (has_dropped || kept < count, kept);
            }
            continue;
        }
        let passes = fresh.as_ref().map(|fresh| test.chance_on(fresh));
        let is_readable = match word {
            "min" | "max" => true,
            "" => fresh.is_some() || !has_dropped || test.0.starts_with('>'),
            "ro" => fresh.is_some(),
            "r" => passes.is_some_and(|passes| passes < whole(1)),
            // A longer explosion is too slow to list.
            _ => passes.is_some_and(|passes| passes <= exact("1/5")) && count <= 2 && !text.contains('!'),
        };
        if !is_readable || text.contains('!') && word.starts_with('r') {
            continue;
        }
        text += &format!("{word}{}{}", if word.starts_with('m') { "" } else { test.0 }, test.1);
        let again = fresh.clone().unwrap_or_default();
        pool = then(&pool, |shown| together(shown.iter().map(|&value| modified(value, word, test, &again))));
        fresh = fresh.map(|fresh| then(&fresh, |&value| modified(value, word, test, &again)));
        may_drop &= !has_dropped || word.starts_with('m');
        if word.is_empty() {
            break;
        }
    }
    (text, then(&pool, |shown| certain(shown.iter().sum())))
}

fn random_roll(random: &mut Random, depth: usize) -> Roll {
    let some = |random: &mut Random| {
        (0..2 + random.below(2)).map(|_| random_roll(random, depth - 1)).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let roll = match random.below(if depth == 0 { 5 } else { 12 }) {
        0 => {
            let number = random.below(6) as i64;
            (number.to_string(), certain(number))
        }
        1..=3 => {
            let (count, (text, die)) = (1 + random.below(4), random_die(random));
            with_modifiers(random, format!("{count}{text}"), vec![die.clone(); count], Some(die))
        }
        4 => {
            let [(first, one), (second, other)] = [(); 2].map(|()| random_die(random));
            with_modifiers(
                random,
                format!("{{2{first}+2{second}}}"),
                vec![one.clone(), one, other.clone(), other],
                None,
            )
        }
        5..=8 => {
            let [(first, one), (second, other)] = [(); 2].map(|()| random_roll(random, depth - 1));
            type Join = fn(i64, i64) -> i64;
            let signs: [(&str, Join); 4] =
                [("+", |a, b| a + b), (" - ", |a, b| a - b), ("+-", |a, b| a - b), ("*", |a, b| a * b)];
            let (sign, join) = random.pick(&signs);
            (format!("({first}{sign}{second})"), then(&one, |&a| then(&other, |&b| certain(join(a, b)))))
        }
        9 => {
            let ((texts, rolls), function) = (some(random), random.pick(&["max", "min"]));
            let best = |shown: &Vec<i64>| certain(shown[if function == "max" { shown.len() - 1 } else { 0 }]);
            (format!("{function}({})", texts.join(", ")), then(&together(rolls), best))
        }
        _ => {
            let (texts, rolls) = some(random);
            with_modifiers(random, format!("{{{}}}", texts.join(",")), rolls, None)
        }
    };
    // What is to be nested stays short enough to list.
    if depth < 2 && roll.1.len() > 14 { random_roll(random, depth) } else { roll }
}

fn agree_with_listing_every_roll(rolls: usize, seed: u64) {
    let mut random = Random::new(seed);
    for _ in 0..rolls {
        let (text, chances) = random_roll(&mut random, 2);
        let text = if random.below(5) == 0 { text.to_uppercase() } else { text };
        let keys = format!(
            "fractions = true\ngrid = {{ roll = '{text}' }}\nshow = ['outcome', 'chance', 'at_most', 'at_least']"
        );
        let (mut below, mut outcomes) = (whole(0), Vec::new());
        for row in crate::support::rows(&Project::table("dice-roll", &keys).csv()) {
            let outcome: i64 = row["outcome"].parse().unwrap();
            let chance = chances.get(&outcome).cloned().unwrap_or(whole(0));
            let found = ["chance", "at_most", "at_least"].map(|column| exact(&row[column]));
            assert_eq!(found, [chance.clone(), &below + &chance, whole(1) - &below], "{outcome} of {text}");
            below += chance;
            outcomes.push(outcome);
        }
        assert_eq!(below, whole(1), "{text}");
        // Only a count of dice that equal some number can have an end that never comes.
        let ends = [outcomes[0], outcomes[outcomes.len() - 1]];
        assert!(ends.iter().all(|end| chances.contains_key(end)) || text.contains('='), "{text}");
    }
}

#[test]
fn random_notation_agrees_with_listing_every_roll() {
    agree_with_listing_every_roll(60, 4);
}

#[test]
#[ignore = "slow"]
fn much_random_notation_agrees_with_listing_every_roll() {
    agree_with_listing_every_roll(400, 5);
}

#[test]
fn each_form_gives_the_chance_that_is_worked_out_by_hand() {
    for (roll, outcome, chance) in [
        ("1d4!", 4, "0"),
        ("1d4!", 10, "1/64"),
        ("2d20kh1min8", 8, "4/25"),
        ("2d20kh", 20, "39/400"),
        ("6d10>=7", 0, "729/15625"),
        ("{d4,d8,d10}kh2", 2, "1/320"),
        ("4d8-L", 24, "29/4096"),
        ("3d8dh1dl1", 1, "11/256"),
        ("1d12+-2", -1, "1/12"),
        ("2d6ro=1", 12, "49/1296"),
        ("3d8r<3", 9, "1/216"),
        ("(2d4+3)*5", 40, "1/4"),
        ("2*2d8", 32, "1/64"),
        ("max(d6,d10)", 10, "1/10"),
        ("d{0,0,1,2}", 0, "1/2"),
        ("d%", 100, "1/100"),
    ] {
        let keys = format!("fractions = true\nshow = ['chance']\ngrid = {{ roll = '{roll}', outcome = {outcome} }}");
        assert_eq!(Project::table("dice-roll", &keys).csv(), format!("chance\n{chance}\n"), "{roll}");
    }
}

#[test]
fn large_pools_are_counted_alike_by_each_method() {
    let chances =
        |roll: &str| unrounded("dice-roll", roll).into_iter().map(|row| row["chance"].clone()).collect::<Vec<_>>();
    // A floor of 1 changes no die, but takes it off the shortcuts for plain dice.
    assert_eq!(chances("roll=30d6min1"), chances("roll=30d6"));
    assert_eq!(chances("roll=30d6min1kh12"), chances("roll=30d6kh12"));
    // An exploding d6 averages 3.5 × 6/5.
    let rows = unrounded("dice-roll", "roll=10d6!");
    let mean: f64 = rows.iter().map(|row| number(row, "outcome") * number(row, "chance")).sum();
    assert!(rows.len() == 1191 && (mean - 42.0).abs() < 1e-11, "{mean}");
}

#[test]
fn half_of_a_hundred_dice_are_kept_without_listing_them() {
    let (high, low) = (unrounded("dice-roll", "roll=100d6kh50"), unrounded("dice-roll", "roll=100d6dh50"));
    assert_eq!([high.len(), low.len()], [251, 251]);
    // The best half comes to 50 if all dice show 1, and to 300 if fifty or more show 6.
    let rolls = BigInt::from(6).pow(100);
    let with_sixes =
        |sixes: u32| num_integer::binomial(BigInt::from(100), sixes.into()) * BigInt::from(5).pow(100 - sixes);
    assert_chance(&high[0], "chance", &BigRational::new(1.into(), rolls.clone()));
    assert_chance(&high[250], "chance", &BigRational::new((50..=100).map(with_sixes).sum(), rolls));
    // The two halves make up all the dice, whose mean is 350.
    let mean: f64 = high.iter().chain(&low).map(|row| number(row, "outcome") * number(row, "chance")).sum();
    assert!((mean - 350.0).abs() < 1e-10, "{mean}");
    assert_chance(&unrounded("dice-roll", "roll=4d6dl1 outcome=18")[0], "chance", &exact("7/432"));
}

#[test]
fn outcomes_and_picks_may_be_zero_or_negative() {
    assert_eq!(
        table("dice-roll roll=2dF outcome=-2..0 --columns chance --decimals 3"),
        "roll,outcome,chance\n2dF,-2,0.111\n2dF,-1,0.222\n2dF,0,0.333\n"
    );
    let (shifted, plain) = (unrounded("dice", "roll=2d6-9 pick_1=-3"), unrounded("dice", "dice=2 faces=6 pick_1=6"));
    assert_eq!(shifted.len(), 3);
    for (shifted, plain) in shifted.iter().zip(&plain) {
        assert_eq!([&shifted["win"], &shifted["best_win"]], [&plain["win"], &plain["best_win"]]);
        for column in ["pick", "wins_from", "wins_to", "best_pick"] {
            assert_eq!(number(shifted, column), number(plain, column) - 9.0);
        }
    }
}

#[test]
fn a_roll_that_is_not_read_is_refused_by_name() {
    let rolls = "2d|2d6+|summ|0d6|d0|4d6kh5|4d6dl4|{2d4,2d8}kh3|{2d6+1}>=7|(d4,d6)|2d6r|d6r<7|d1!|d100!>=2|d5000!>=4000|\
        4d6kh3ro=1kh2|{d4,d6}kh1=3|{2d4,d6}ro=1|4d6 d2|2d6/2|1.5d6|3d6!p|d20cs>19|6d10>7f1|2d6x10|(1d4)d6|1d20+5>=15|\
        150d6+51d4|d20001|d6*5000|d99999999999999999999|d6+999999|100d10000kh1+100d10000kh1|\
        (((((((((((((((((((((1)))))))))))))))))))))";
    let refusal = |settings: &[&str]| {
        let error = oddsmith::table("dice-roll", settings, &Default::default(), std::io::sink()).unwrap_err();
        assert_eq!(error.kind(), oddsmith::ErrorKind::Input);
        let text = error.to_string();
        text.lines().filter(|line| line.starts_with("error") || line.contains("help:")).collect::<Vec<_>>().join("\n")
    };
    let mut messages: Vec<String> = rolls.split('|').map(|roll| refusal(&[&format!("roll={roll}")])).collect();
    messages.extend([
        refusal(&["faces=6"]),
        refusal(&["dice=3"]),
        refusal(&["roll=d6", "faces=6"]),
        refusal(&["roll=d6", "dice=2", "faces=100"]),
    ]);
    insta::assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn no_text_panics_the_parser() {
    let pieces = "d|d|D|d6|d6|2d4|3d8|kh|kl|dh|dl|k|-L|+|+|-|−|*|%|F|0|1|2|3|200|1000000|18446744073709551616| |é|🎲|٣|İ|.|\
        (|)|{|}|,|max(|min|max|!|!|r|ro|>=|<|=|\0";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let (mut random, mut accepted) = (Random::new(5), 0);
    let mut options = oddsmith::Options::default();
    // Small limits, so that a roll which is understood is also quick.
    (options.max_rows, options.max_work, options.jobs) = (300, 100_000, Some(std::num::NonZeroUsize::MIN));
    for _ in 0..3000 {
        let mut text: Vec<char> =
            random.pick(&["", "4d6!kh3", "{2d6,d12ro<3}kh1*2", "max(d{0,1,2}>=1,3d4min2)"]).chars().collect();
        for _ in 0..=random.below(2) {
            let at = random.below(text.len() + 1);
            text.splice(at..(at + random.below(2)).min(text.len()), random.pick(&pieces).chars());
        }
        let text = String::from_iter(text);
        match oddsmith::table("dice-roll", &[&format!("roll={text}")], &options, std::io::sink()) {
            Ok(()) => accepted += 1,
            Err(error) => assert_eq!(error.kind(), oddsmith::ErrorKind::Input, "{text}: {error}"),
        }
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn real_dice_agree_with_the_chances() {
    // A disagreement between play and theory would fail the build.
    let rolls = "'4d6dl1', 'd8-3d4kl2+2dF', '7', '2d4!', '3d6kh2ro<3', '{2d4r=1,d{0,9}}kl*2', '5d6min2max5dh=5'";
    let keys = format!("simulate = {{ trials = 20_000 }}\ngrid = {{ roll = [{rolls}] }}");
    assert!(Project::table("dice-roll", &keys).csv().starts_with("roll,outcome,chance,chance_simulated,"));
    Project::table("dice", "simulate = { trials = 5000 }\ngrid = { roll = ['d4!', '2*2d4'] }").csv();
}

#[test]
fn a_page_says_in_words_what_was_rolled() {
    let project = Project::table("dice-roll", "grid = { roll = '4d6ro=1dl1+2' }");
    project.csv();
    let words = "(4 dice of 6 faces, each rerolled once on 1, dropping the lowest) plus 2";
    assert!(project.read("output/r/index.html").contains(words));
}
