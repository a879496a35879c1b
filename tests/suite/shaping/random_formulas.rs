//! Random formulas beside a plain reference that works out each as it is built.

use super::computed;
use crate::support::{Random, Row, unrounded};

const GRID: &str = "stones=1,2,7 p=0,0.29,0.5 q=0,0.75";

/// What a formula gives in one row. True is 1 and false 0.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Number(f64),
    Empty,
    Stops,
}

use Outcome::{Empty, Number, Stops};

/// A formula's text, how tightly its outermost operator binds, and its outcome in each row.
struct Built {
    text: String,
    rank: u8,
    outcomes: Vec<Outcome>,
}

const VALUE: u8 = 9;

impl Built {
    /// With parentheses only where the grammar needs them.
    fn within(&self, rank: u8) -> String {
        if self.rank < rank { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn fifteen_digits(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap()
}

/// What is rounded to a whole number. Halves, and numbers of 16 digits or more, are taken as they are.
fn without_noise(number: f64) -> f64 {
    if number.abs() >= 1e15 || (2.0 * number).fract() == 0.0 { number } else { fifteen_digits(number) }
}

fn strict(operands: &[Outcome], apply: impl Fn(&[f64]) -> f64) -> Outcome {
    let numbers: Vec<f64> = operands.iter().filter_map(|o| if let Number(n) = o { Some(*n) } else { None }).collect();
    if operands.contains(&Stops) {
        Stops
    } else if operands.contains(&Empty) {
        Empty
    } else {
        Some(apply(&numbers)).filter(|result| result.is_finite()).map_or(Stops, Number)
    }
}

fn combined(text: String, rank: u8, parts: &[&Built], join: impl Fn(&[Outcome]) -> Outcome) -> Built {
    let in_row = |row: usize| join(&parts.iter().map(|part| part.outcomes[row]).collect::<Vec<_>>());
    Built { text, rank, outcomes: (0..parts[0].outcomes.len()).map(in_row).collect() }
}

type Binary = (&'static str, u8, fn(f64, f64) -> f64);
type Unary = (&'static str, fn(f64) -> f64);

fn leaf(random: &mut Random, rows: &[Row]) -> Built {
    let text = random.pick(&["stones", "p", "q", "alice_wins", "expected_flips", "0.29", "100", "2", "2.5", "1e-3"]);
    let outcome = |row: &Row| row.get(text).map_or(text, String::as_str).parse().map_or(Empty, Number);
    Built { text: text.to_owned(), rank: VALUE, outcomes: rows.iter().map(outcome).collect() }
}

fn number(random: &mut Random, rows: &[Row], depth: usize) -> Built {
    if depth == 0 {
        return leaf(random, rows);
    }
    let mut operand = || {
        let depth = random.below(depth);
        number(random, rows, depth)
    };
    let (a, b) = (operand(), operand());
    match random.below(9) {
        0 => combined(format!("-{}", a.within(7)), 7, &[&a], |x| strict(x, |x| -x[0])),
        1 => combined(format!("{}^{}", a.within(VALUE), b.within(7)), 8, &[&a, &b], |x| {
            strict(x, |x| libm::pow(x[0], x[1]))
        }),
        2 => {
            let test = condition(random, rows, depth - 1);
            combined(format!("if({}, {}, {})", test.text, a.text, b.text), VALUE, &[&test, &a, &b], |x| match x[0] {
                Stops => Stops,
                Number(1.0) => x[1],
                _ => x[2],
            })
        }
        3 => combined(format!("max({}, {})", a.text, b.text), VALUE, &[&a, &b], |x| match *x {
            [Empty, only] | [only, Empty] => only,
            _ => strict(x, |x| x[0].max(x[1])),
        }),
        4 | 5 => {
            let (name, apply) = random.pick::<Unary>(&[
                ("abs", f64::abs),
                ("sqrt", f64::sqrt),
                ("ln", libm::log),
                ("exp", libm::exp),
                ("floor", |x| without_noise(x).floor()),
                ("ceil", |x| without_noise(x).ceil()),
                ("trunc", |x| without_noise(x).trunc()),
                ("round", |x| without_noise(x).round()),
            ]);
            combined(format!("{name}({})", a.text), VALUE, &[&a], |x| strict(x, |x| apply(x[0])))
        }
        _ => {
            let operators: [Binary; 4] =
                [("+", 5, |a, b| a + b), ("-", 5, |a, b| a - b), ("*", 6, |a, b| a * b), ("/", 6, |a, b| a / b)];
            let (sign, rank, apply) = random.pick(&operators);
            let text = format!("{} {sign} {}", a.within(rank), b.within(rank + 1));
            combined(text, rank, &[&a, &b], |x| strict(x, |x| apply(x[0], x[1])))
        }
    }
}

fn condition(random: &mut Random, rows: &[Row], depth: usize) -> Built {
    let kind = if depth == 0 { 0 } else { random.below(5) };
    if kind < 2 {
        let (a, b) = (number(random, rows, depth), number(random, rows, depth));
        let (sign, holds) = random.pick::<(&str, fn(&f64, &f64) -> bool)>(&[
            ("=", f64::eq),
            ("<>", f64::ne),
            ("<", f64::lt),
            ("<=", f64::le),
            (">", f64::gt),
            (">=", f64::ge),
        ]);
        // The product keeps a number from being read as a value of the column beside it.
        let text = format!("1 * {} {sign} 1 * {}", a.within(7), b.within(7));
        let compare = |x: &[f64]| f64::from(holds(&fifteen_digits(x[0]), &fifteen_digits(x[1])));
        return combined(text, 4, &[&a, &b], |x| strict(x, compare));
    }
    let (a, b) = (condition(random, rows, depth - 1), condition(random, rows, depth - 1));
    if kind == 2 {
        return combined(format!("not {}", a.within(3)), 3, &[&a], |x| strict(x, |x| 1.0 - x[0]));
    }
    let (word, rank, goes_on) = random.pick(&[("and", 2, Number(1.0)), ("or", 1, Number(0.0))]);
    let text = format!("{} {word} {}", a.within(rank), b.within(rank + 1));
    combined(text, rank, &[&a, &b], |x| match *x {
        [first, second] if first == goes_on => second,
        [Empty, second] if second != goes_on => second,
        _ => x[0],
    })
}

#[test]
fn random_formulas_agree_with_the_reference_in_every_bit() {
    let (mut random, rows) = (Random::new(12), unrounded("coin", GRID));
    let (mut worked_out, mut stopped) = (0, 0);
    for round in 0..1500 {
        let built = if round % 3 == 0 { condition(&mut random, &rows, 3) } else { number(&mut random, &rows, 5) };
        let outcome = |row: &Row| match row["x"].as_str() {
            "" => Empty,
            "true" => Number(1.0),
            "false" => Number(0.0),
            digits => Number(digits.parse().unwrap()),
        };
        match computed("coin", GRID, &built.text) {
            Ok(found) => {
                assert_eq!(found.iter().map(outcome).collect::<Vec<_>>(), built.outcomes, "{}", built.text);
                worked_out += 1;
            }
            Err(error) => {
                let row = &rows[built.outcomes.iter().position(|&outcome| outcome == Stops).expect(&built.text)];
                let named =
                    format!("finite number (at stones = {}, p = {}, q = {})", row["stones"], row["p"], row["q"]);
                assert!(error.to_string().contains(&named), "{error}");
                stopped += 1;
            }
        }
    }
    assert!(worked_out > 800 && stopped > 100, "{worked_out} and {stopped}");
}

#[test]
fn arbitrary_text_is_worked_out_or_refused_with_its_place() {
    let pieces = "(|)|,|+|-|*|/|^|=|<|>|<>| |\n|'|''|[|]|.|e|0|1|9e99|1e-999|upcard|soft_17|peek|decks|bust|'ace'|empty|true| and \
        | or |not |if(|switch(|round(|min(|mod(|mean(|is_empty(|infinite|é|∞|\0|\u{202e}|\"|%";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let (mut random, mut worked_out) = (Random::new(13), 0);
    for _ in 0..4000 {
        let text: String = (0..random.below(8)).map(|_| random.pick(&pieces)).collect();
        match computed("dealer", "decks=infinite upcard=A", &text) {
            Ok(_) => worked_out += 1,
            Err(error) => {
                assert_eq!(error.kind(), oddsmith::ErrorKind::Input);
                assert!(error.to_string().contains("--> command line:"), "{error}");
            }
        }
    }
    assert!(worked_out > 100, "{worked_out}");
}
