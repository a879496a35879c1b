//! Arbitrary text for every parser. Each must answer, and blame the input if it refuses.

mod scenarios;

use oddsmith::{Error, ErrorKind, Options};

use crate::support::{Project, Random};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "1", "2", "5", "9", "10", "000", "0.5", ".", ",", ";", ":", "/", "..", "-", "+", "e", "E+", "%", " ", "\t", "\n", "\r", "\"", "'", "=", "[", "]",
    "{", "}", "(", ")", "#", "\\", "_", "\0", "é", "−", "∞", "確", "\u{a0}", "\u{feff}", "inf", "nan", "true", "May", "sep=", " to ", "A", "stones", "p", "weights",
    "1e18", "1e-30", "1e2147483647", "9223372036854775807", "18446744073709551616", "1979-05-27", "[[table]]", "{ from = 1, to = 3 }",
];

fn noise(random: &mut Random, most: usize) -> String {
    (0..random.below(most + 1)).map(|_| random.pick(PIECES)).collect()
}

fn mutated(random: &mut Random, sound: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..=random.below(2) {
        let start = random.below(bytes.len());
        let end = bytes.len().min(start + random.below(6));
        let new = if random.below(8) == 0 { vec![random.bits() as u8] } else { noise(random, 2).into_bytes() };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Keeps whatever is accepted small.
fn options() -> Options {
    let mut options = Options::default();
    (options.max_rows, options.max_work, options.jobs) = (300, 10_000, Some(std::num::NonZeroUsize::MIN));
    options
}

/// Counts the inputs accepted and refused, since a test that sees only one kind shows little.
#[derive(Default)]
struct Answers([usize; 2]);

impl Answers {
    /// Whether the error blames the input or a missed expectation, and says what to do.
    fn is_fair(error: &Error) -> bool {
        let text = error.to_string();
        text.contains("help: ") && (error.kind() == ErrorKind::Input || text.contains("was expected to be"))
    }

    fn add<T>(&mut self, result: Result<T, Error>) {
        if let Err(error) = &result {
            assert!(Self::is_fair(error), "{error}");
        }
        self.0[usize::from(result.is_err())] += 1;
    }

    fn has_both_kinds(&self) -> bool {
        self.0.iter().all(|&count| count >= 10)
    }
}

#[test]
fn a_few_values_and_arguments() {
    values_and_arguments(1000);
}

#[test]
#[ignore = "slow"]
fn many_values_and_arguments() {
    values_and_arguments(20_000);
}

fn values_and_arguments(times: usize) {
    let (mut random, mut answers) = (Random::new(12), Answers::default());
    let settings = [
        ("coin", "stones", "p=1 q=0.5"),
        ("coin", "p", "stones=2 q=0.5"),
        ("dice-roll", "weights", "outcome=1"),
        ("dealer", "decks", "upcard=2"),
        ("dealer", "upcard", "peek=no"),
        ("dealer", "peek", "upcard=2"),
    ];
    for _ in 0..times {
        let (model, name, others) = random.pick(&settings);
        let setting = format!(
            "{}{}",
            if random.below(20) == 0 { String::new() } else { format!("{name}=") },
            noise(&mut random, 6)
        );
        answers.add(oddsmith::table(
            model,
            &others.split(' ').chain([setting.as_str()]).collect::<Vec<_>>(),
            &options(),
            std::io::sink(),
        ));
    }
    assert!(answers.has_both_kinds());
}

#[test]
fn contest_input() {
    let (mut random, mut answers) = (Random::new(13), Answers::default());
    (0..20_000)
        .for_each(|_| answers.add(oddsmith::internal::judge(&mutated(&mut random, b"2\n1 0.5 0.5\n1000 0.6 0.7\n"))));
    assert!(answers.has_both_kinds());
}

fn builds(project: &Project, file: &str, sound: &[u8], times: usize) {
    let (mut random, mut answers) = (Random::new(14), Answers::default());
    let build = || oddsmith::build(project.path("scenarios/r.toml"), project.path("output"), &options());
    project.write(file, sound);
    build().unwrap();
    for _ in 0..times {
        project.write(file, mutated(&mut random, sound));
        answers.add(build());
    }
    assert!(answers.has_both_kinds(), "{:?}", answers.0);
}

#[test]
#[ignore = "slow"]
fn cases_files() {
    let project = Project::table("coin", "cases = 'c'\nlabels = ['l']\ncolumns = ['wish']");
    builds(
        &project,
        "scenarios/c",
        "Title;;\r\nl;stones;p;q\r\n\"é;\"\"\";12;0,5;55%\r\nb;3;2/3;1\r\n".as_bytes(),
        1500,
    );
}

#[test]
#[ignore = "slow"]
fn workbooks() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["stones", "p", "q"]).unwrap().write_row(1, 0, [3.0, 0.5, 0.5]).unwrap();
    builds(&Project::table("coin", "cases = 'c'"), "scenarios/c", &workbook.save_to_buffer().unwrap(), 600);
}

#[test]
#[ignore = "slow"]
fn strategy_cards() {
    let rows: String = ["9", "10-11", "12-19", "A2-A7", "soft 19", "\"8,8\""]
        .iter()
        .map(|hand| format!("{hand},H,D,Dh,Ds,S,S,H,R,Rh,hit\n"))
        .collect();
    // The one point is invalid and left out, so the card is read but not played.
    let keys = "invalid = 'skip'\ngrid = { strategy = 'card.csv', decks = 1, removed_2 = 5 }";
    let card = format!("Hand,2,3,4,5,6,7,8,9,10,A\n{rows}");
    builds(&Project::table("blackjack", keys), "scenarios/card.csv", card.as_bytes(), 600);
}
