use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Signed;
use oddsmith::internal::digits::{round_to_15_digits, write_fixed, write_significant};

use crate::oracle::{exact, whole};
use crate::support::{Random, table};

fn text(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut out = Vec::new();
    write(&mut out);
    String::from_utf8(out).unwrap()
}

fn power(exponent: i32) -> BigRational {
    whole(10).pow(exponent)
}

/// To a multiple of 10^exponent, ties to even.
fn rounded(value: f64, exponent: i32) -> BigRational {
    let scaled = BigRational::from_float(value).unwrap() / power(exponent);
    let (below, above) = (scaled.floor(), scaled.floor() + whole(1));
    let is_up = (&scaled - &below, below.to_integer().is_odd()) > (exact("1/2"), false);
    (if is_up { above } else { below }) * power(exponent)
}

fn read(text: &str) -> BigRational {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    exact(digits) * power(exponent.parse().unwrap())
}

/// Random doubles, and those right at and beside ties.
fn hard_values() -> Vec<f64> {
    let mut random = Random::new(10);
    let mut values = Vec::new();
    for _ in 0..4000 {
        let digits = BigInt::from(random.bits()) % BigInt::from(10).pow(1 + random.below(13) as u32);
        let near_tie: f64 = format!("{digits}5e{}", random.below(40) as i32 - 30).parse().unwrap();
        let binary_tie = random.below(1 << 20) as f64 / (1_u64 << random.below(24)) as f64 + 1.0;
        values.extend([
            near_tie,
            near_tie.next_up(),
            -near_tie.next_down(),
            binary_tie,
            (random.bits() >> 11) as f64 / (1_u64 << 53) as f64,
        ]);
    }
    values
}

#[test]
fn numbers_are_correctly_rounded_with_ties_to_even() {
    for (turn, value) in hard_values().into_iter().enumerate() {
        let (decimals, shift) = (turn % 16, 2 * (turn % 3 / 2));
        let fixed = text(|out| write_fixed(out, value, decimals, shift, b'.'));
        assert_eq!(read(&fixed), rounded(value, -((decimals + shift) as i32)) * power(shift as i32), "{value:e}");
        assert_eq!(fixed.split_once('.').map_or(0, |(_, decimals)| decimals.len()), decimals);

        let size = BigRational::from_float(value).unwrap().abs();
        let estimate = value.abs().log10() as i32;
        let exponent = (estimate - 2..estimate + 2).rfind(|&exponent| power(exponent) <= size).unwrap();
        let significant = text(|out| write_significant(out, value, shift, b'.'));
        assert_eq!(read(&significant), rounded(value, exponent - 11) * power(shift as i32), "{value:e}");
    }
}

#[test]
fn numbers_are_compared_by_their_first_15_digits_even_beside_a_tie() {
    let mut random = Random::new(11);
    for _ in 0..4000 {
        let (digits, exponent) = (10_u64.pow(14) + random.bits() % (9 * 10_u64.pow(14)), random.below(28) as i32 - 26);
        let near_tie: f64 = format!("{digits}.5e{exponent}").parse().unwrap();
        for value in [near_tie, near_tie.next_up(), -near_tie.next_down(), near_tie * 1.000_000_1] {
            assert_eq!(round_to_15_digits(value), format!("{value:.14e}").parse::<f64>().unwrap(), "{value:e}");
        }
    }
}

#[test]
fn numbers_are_plain_within_the_usual_range() {
    for (value, expected) in [
        (0.0, "0"),
        (-0.0, "0"),
        (1.0, "1"),
        (1e-6, "0.000001"),
        (9.999_999_999_999_9e-7, "0.000001"),
        (9.9e-7, "9.9e-7"),
        (-1.5e-9, "-1.5e-9"),
        (120_000.0, "120000"),
        (999_999_999_999.0, "999999999999"),
        (999_999_999_999.6, "1e12"),
        (2e18, "2e18"),
        (5e-324, "4.94065645841e-324"),
    ] {
        assert_eq!(text(|out| write_significant(out, value, 0, b'.')), expected);
    }
    assert_eq!(text(|out| write_fixed(out, -1e-9, 6, 0, b',')), "0,000000");
}

#[test]
fn parameters_print_in_one_form_however_they_were_typed() {
    let csv = table(
        "blackjack decks=6.0 soft_17=H17 peek=No blackjack_pays=3:2,6:5,4/3 Double-On=9-11 split_hands=1 --columns hands_per_round",
    );
    assert_eq!(
        csv.lines().skip(1).collect::<Vec<_>>(),
        ["6,hit,false,1.5,9_to_11,1,1", "6,hit,false,1.2,9_to_11,1,1", "6,hit,false,1.33333333333,9_to_11,1,1"]
    );
    let csv = table("coin stones=1e18 p=55%,0.123456789012345678901234567890 q=1e-9 --columns wish --decimals 2");
    assert_eq!(
        csv,
        "stones,p,q,wish\n1000000000000000000,0.55,0.000000001,leave\n1000000000000000000,0.12345678901234567890123456789,0.000000001,leave\n"
    );
    assert_eq!(
        table("dealer decks=inf upcard=ace,K --columns blackjack"),
        "decks,upcard,blackjack\ninfinite,10,0\ninfinite,A,0\n"
    );
}
