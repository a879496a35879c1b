//! Dice notation in `roll`.

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::oracle::notation::{Listed, count_rolls, ways};
use crate::oracle::{exact, whole};
use crate::support::{Project, Random, assert_chance, number, table, unrounded};

/// A term, and its text without the sign.
fn random_term(random: &mut Random) -> (Listed, String) {
    let sign = random.pick(&[1, 1, -1]);
    if random.below(4) == 0 {
        let constant = random.below(20);
        return (Listed { sign, dice: 1, faces: vec![constant as i64], selection: ("", 0) }, constant.to_string());
    }
    let (dice, sides) = (1 + random.below(5), 1 + random.below(8) as i64);
    let (faces, die) = match random.below(12) {
        0 if dice < 3 => ((1..=100).collect(), "%".to_owned()),
        1 | 2 => (vec![-1, 0, 1], "F".to_owned()),
        _ => ((1..=sides).collect(), sides.to_string()),
    };
    let selection = match random.pick(&["", "", "kh", "kl", "dh", "dl"]) {
        keeps @ ("kh" | "kl") => (keeps, 1 + random.below(dice)),
        drops => (drops, random.below(dice)),
    };
    let count = if dice == 1 && random.below(2) == 0 { String::new() } else { dice.to_string() };
    let selected = if selection.0.is_empty() { String::new() } else { format!("{}{}", selection.0, selection.1) };
    (Listed { sign, dice, faces, selection }, format!("{count}d{die}{selected}"))
}

/// A roll that is short enough to list, and its text.
pub(crate) fn random_roll(random: &mut Random) -> (Vec<Listed>, String) {
    loop {
        let (mut terms, mut text) = (Vec::new(), String::new());
        for _ in 0..=random.below(3) {
            let (term, written) = random_term(random);
            text += match term.sign {
                1 if text.is_empty() => "",
                1 => random.pick(&["+", " + "]),
                _ if text.is_empty() => "-",
                _ => random.pick(&["-", " - "]),
            };
            text += &if random.below(5) == 0 { written.to_uppercase() } else { written };
            terms.push(term);
        }
        if count_rolls(&terms) <= 10_000 {
            return (terms, text);
        }
    }
}

#[test]
fn random_notation_agrees_with_listing_every_roll() {
    let mut random = Random::new(4);
    for _ in 0..400 {
        let (terms, text) = random_roll(&mut random);
        let rows = oddsmith::internal::unrounded("dice-roll", &[format!("roll={text}")]).unwrap();
        let (ways, rolls) = (ways(&terms), count_rolls(&terms) as i64);
        assert_eq!(rows.len(), ways.len(), "{text}");
        let mut below = 0;
        for (row, (total, ways)) in rows.iter().zip(ways) {
            assert_eq!([&row["roll"], &row["outcome"]], [&text, &total.to_string()]);
            for (column, ways) in [("chance", ways), ("at_most", below + ways), ("at_least", rolls - below)] {
                assert_chance(row, column, &(whole(ways) / whole(rolls)));
            }
            below += ways;
        }
    }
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
fn a_roll_that_makes_no_sense_is_refused_with_its_cause() {
    for (settings, cause) in [
        ("roll=2d", "not dice notation from `d` on"),
        ("roll=3d6!", "not dice notation from `!` on"),
        ("roll=2d6*2", "2d6+1d8-1"),
        ("roll=summ", "`sum`"),
        ("roll=0d6", "0 dice"),
        ("roll=d0", "no faces"),
        ("roll=4d6kh5", "keeps 5 of 4 dice"),
        ("roll=4d6dl4", "drops 4 of 4 dice"),
        ("roll=2d20kh", "how many dice"),
        ("roll=150d6+51d4", "201 dice"),
        ("roll=d20001", "20,001 outcomes"),
        ("roll=d99999999999999999999", "1,000,000"),
        ("roll=d6+999999", "1,000,000"),
        ("roll=100d10000kh1+100d10000kh1", "--max-work"),
        ("roll=d6 faces=6", "does not use `faces`"),
        ("roll=d6 dice=2", "does not use `dice`"),
    ] {
        Project::empty().run(&format!("table dice-roll {settings}")).exits(2).says(&[cause]);
    }
}

#[test]
fn no_text_panics_the_parser() {
    let pieces: Vec<&str> =
        "d|d|D|d6|2d4|kh|kl|dh|dl|k|+|+|-|−|%|F|0|1|2|3|200|1000000|18446744073709551616| |é|🎲|٣|.|(|\0"
            .split('|')
            .collect();
    let (mut random, mut accepted) = (Random::new(5), 0);
    let mut options = oddsmith::Options::default();
    // Small limits, so that a roll which is understood is also quick.
    (options.max_rows, options.max_work, options.jobs) = (300, 100_000, Some(std::num::NonZeroUsize::MIN));
    for _ in 0..5000 {
        let text: String = (0..random.below(7)).map(|_| random.pick(&pieces)).collect();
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
    let keys = "simulate = { trials = 20_000 }\ngrid = { roll = ['4d6dl1', 'd8-3d4kl2+2dF', '7'] }";
    assert!(Project::table("dice-roll", keys).csv().starts_with("roll,outcome,chance,chance_simulated,"));
}
