//! Strategy cards in every layout and spelling, and the cards that are refused.

use super::{refusals, xlsx};
use crate::support::Project;

pub(super) const UPCARDS: &str = "2,3,4,5,6,7,8,9,10,A";

/// Basic strategy for six decks, S17 and DAS, as three blocks of hands with their codes.
#[rustfmt::skip]
pub(super) const BASIC: [&[(&str, &str)]; 3] = [
    &[
        ("8", "H H H H H H H H H H"), ("9", "H Dh Dh Dh Dh H H H H H"), ("10", "Dh Dh Dh Dh Dh Dh Dh Dh H H"),
        ("11", "Dh Dh Dh Dh Dh Dh Dh Dh Dh H"), ("12", "H H S S S H H H H H"), ("13 to 16", "S S S S S H H H H H"),
        ("17", "S S S S S S S S S S"),
    ],
    &[
        ("A2", "H H H Dh Dh H H H H H"), ("A3", "H H H Dh Dh H H H H H"), ("A4", "H H Dh Dh Dh H H H H H"),
        ("A5", "H H Dh Dh Dh H H H H H"), ("A6", "H Dh Dh Dh Dh H H H H H"), ("A7", "S Ds Ds Ds Ds S S H H H"),
        ("A8", "S S S S S S S S S S"),
    ],
    &[
        ("2-2", "P P P P P P H H H H"), ("3-3", "P P P P P P H H H H"), ("4-4", "H H H P P H H H H H"),
        ("5-5", "Dh Dh Dh Dh Dh Dh Dh Dh H H"), ("6-6", "P P P P P H H H H H"), ("7-7", "P P P P P P H H H H"),
        ("8-8", "P P P P P P P P P P"), ("9-9", "P P P P P S P P S S"), ("10-10", "S S S S S S S S S S"),
        ("A-A", "P P P P P P P P P P"),
    ],
];

/// The rows of a block, with each hand and code spelt anew.
fn block(index: usize, hand: impl Fn(&str) -> String, code: impl Fn(&str) -> &str) -> String {
    let codes = |codes: &str| codes.split(' ').map(&code).collect::<Vec<_>>().join(",");
    BASIC[index].iter().map(|(name, own)| format!("{},{}\n", hand(name), codes(own))).collect()
}

fn plain(index: usize) -> String {
    block(index, str::to_owned, |code| code)
}

fn totals() -> String {
    format!("Hand,{UPCARDS}\n{}{}", plain(0), plain(1))
}

fn basic() -> String {
    totals() + &plain(2)
}

fn rank(pair: &str) -> &str {
    pair.split_once('-').unwrap().0
}

fn yes_or_no(code: &str) -> &str {
    if code == "P" { "Y" } else { "N" }
}

fn transposed(text: &str) -> String {
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let column = |index: usize| rows.iter().map(|row| *row.get(index).unwrap_or(&"")).collect::<Vec<_>>().join(",");
    (0..11).map(|index| column(index) + "\n").collect()
}

/// The house edges by a card, to 12 digits, or why it is refused.
pub(super) fn edges_under(rules: &[&str], card: impl AsRef<[u8]>) -> Result<String, String> {
    let project = Project::empty();
    let strategy = format!("strategy={}", project.write("card.csv", card).path("card.csv").display());
    let mut options = oddsmith::Options::default();
    options.columns = vec!["house_edge".into()];
    options.jobs = 1.try_into().ok();
    let mut out = Vec::new();
    let built = oddsmith::table("blackjack", &[rules, &[&strategy]].concat(), &options, &mut out);
    built.map(|()| String::from_utf8(out).unwrap()).map_err(|error| error.to_string())
}

#[track_caller]
fn edges(card: impl AsRef<[u8]>) -> String {
    let rules = ["decks=1", "surrender=late", "double_after_split=true,false", "split_hands=2"];
    edges_under(&rules, &card).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(card.as_ref())))
}

#[test]
fn a_card_gives_its_figure_and_its_absolute_path_prints_as_the_files_name() {
    let edge = edges_under(&["decks=6"], basic()).unwrap();
    assert!(edge.starts_with("decks,strategy,house_edge\n6,card.csv,0.00405"), "{edge}");
}

#[test]
fn every_layout_gives_the_same_card() {
    let expected = edges(basic());
    let bare_soft = block(1, |hand| (11 + hand[1..].parse::<u8>().unwrap()).to_string(), |code| code);
    let bare_pairs = block(2, |hand| rank(hand).to_owned(), |code| code);
    let headed = format!(
        "My card\n\nHard,{UPCARDS}\n{}\nSoft totals\n,{UPCARDS}\n{bare_soft}Pairs,{UPCARDS}\n{bare_pairs}",
        plain(0)
    );
    let pairs = format!("\n\n\n\nHand,{UPCARDS}\n{}", plain(2));
    let beside: String =
        totals().lines().zip(pairs.lines()).map(|(left, right)| format!("{left},,{right}\n")).collect();
    let cells = BASIC.concat().into_iter().flat_map(|(hand, codes)| {
        UPCARDS.split(',').zip(codes.split(' ')).map(move |(upcard, code)| format!("{hand},{upcard},{code},0.5\n"))
    });
    let spare_rows: String = (2..8).map(|total| format!("{total}{}\n", ",H".repeat(10))).collect();
    let markdown = basic().replace(',', " | ").replace('\n', " |\n| ").replacen('\n', "\n|---|--:|\n", 1);
    for layout in [
        transposed(&basic()),
        transposed(&headed),
        format!("{headed}\nKey,H,S,Dh,Ds,P,Rh\nH,Hit\nP,Split\n"),
        beside,
        format!("hand,upcard,code,gain\n{}", cells.collect::<String>()),
        basic().replacen('\n', &format!("\n{spare_rows}"), 1),
        basic().lines().map(|line| format!("{line},,{}\n", line.split(',').next().unwrap())).collect(),
        format!("| {markdown}"),
    ] {
        assert_eq!(edges(&layout), expected, "{layout}");
    }
    let [hard, soft, pairs] = [plain(0), bare_soft, bare_pairs].map(|rows| format!(",{UPCARDS}\n{rows}"));
    let sheets =
        [("Read me", "Basic strategy\nDecks,6\nS17"), ("Pairs", &pairs), ("Hard", &hard), ("Soft hands", &soft)];
    assert_eq!(edges(xlsx(&sheets, |sheet| Ok(sheet))), expected);
}

#[test]
fn every_spelling_gives_the_same_card() {
    let expected = edges(basic());
    let in_words = |code: &str| match code {
        "S" => "stay",
        "H" => "Hit",
        "Dh" => "double down/hit",
        "Ds" => "D / stand",
        _ => "split",
    };
    let second_best = |code: &str| if code == "P" { "Ph".to_owned() } else { code.to_owned() };
    for card in [
        totals() + &block(2, |hand| format!("\"({0},{0})\"", rank(hand)), yes_or_no),
        totals() + &block(2, |hand| format!("split {}", rank(hand)), |code| if code == "P" { "yes" } else { "no" }),
        totals() + &block(2, |hand| format!("P{}", rank(hand)), |code| code),
        format!(
            "Hand,{UPCARDS}\n{}",
            [0, 1, 2].map(|index| block(index, str::to_owned, |code| in_words(code))).concat()
        ),
        basic().replace("Dh", "D").replace("Ds", "d"),
        basic().lines().map(|line| line.split(',').map(second_best).collect::<Vec<_>>().join(",") + "\n").collect(),
    ] {
        assert_eq!(edges(&card), expected, "{card}");
    }
}

#[test]
fn a_code_with_a_second_action_means_what_its_short_form_does() {
    let with = |row: &str, code: &str| {
        let changed = |line: &str| match line.split_once(',').unwrap() {
            (hand, _) if hand == row => format!("{hand}{}\n", format!(",{code}").repeat(10)),
            _ => format!("{line}\n"),
        };
        edges(basic().lines().map(changed).collect::<String>())
    };
    for (row, short, others) in [
        ("4-4", "Ph", &["H/P", "P/H", "Y/N", "yes/no"][..]),
        ("5-5", "Pd", &["D/P"]),
        ("9-9", "Ps", &["S/P", "Y/N"]),
        ("12", "Rh", &["H/R", "R", "surrender/hit"]),
        ("17", "Rs", &["S/R", "R"]),
        ("8-8", "Rp", &["P/R", "Usp", "R"]),
    ] {
        let expected = with(row, short);
        assert_ne!(expected, edges(basic()));
        others.iter().for_each(|code| assert_eq!(with(row, code), expected, "{code}"));
    }
    assert_ne!(with("4-4", "Ph"), with("4-4", "P"));
}

#[test]
fn a_card_that_would_be_a_guess_is_refused_with_its_cell() {
    let (card, all) = (basic(), |hand: &str, code: &str| format!("{hand}{}\n", format!(",{code}").repeat(10)));
    let with_king: String =
        card.lines().map(|line| format!("{line},{}\n", if line.starts_with('H') { "K" } else { "H" })).collect();
    let other_pairs = format!("Hand,{UPCARDS}\n{}", all("8-8", "P").replace("P\n", "H\n"));
    let texts = [
        ("a gap", card.replace("13 to 16", "14 to 16")),
        ("an unknown code", card.replacen(",Ds,", ",X,", 1)),
        ("an empty cell", card.replacen(",Ds,", ",,", 1)),
        ("a total that is split", card.replacen(",Ds,", ",P,", 1)),
        ("a date for a hand", card.replace("13 to 16", "11-Sep")),
        ("an unknown hand", card.replace("8-8", "Achten")),
        ("an unknown hand with unknown codes", card.clone() + &all("Asse", "Teilen")),
        ("eleven codes", card.replace("\n9,", "\n9,H,")),
        (
            "a king that is no ten",
            with_king.lines().take(3).map(|line| format!("{line}\n")).collect::<String>().replace("H,H\n9", "H,S\n9"),
        ),
        ("no header", plain(0)),
        ("no soft hands", format!("Hand,{UPCARDS}\n{}{}", plain(0), plain(2))),
        ("a row above the header", all("8-8", "P") + &totals() + &all("A-A", "P")),
        ("a hand in a note", card.replace("A-A,P,P,P,P,P,P,P,P,P,P\n", ",,,,,,,,,,,,Aces,always split\n")),
        ("a total that is always played alike", card.clone() + &all("18-19", "S") + &all("20", "H")),
        ("too many cells", format!("{card}x{}\n", ",".repeat(5000))),
    ];
    let workbooks = [
        ("two codes on two sheets", xlsx(&[("Card", &card), ("Old", &other_pairs)], |sheet| Ok(sheet))),
        ("a hidden row", xlsx(&[("Card", &card)], |sheet| sheet.set_row_hidden(21))),
    ];
    let cards = texts.map(|(name, text)| (name, text.into_bytes())).into_iter().chain(workbooks);
    insta::assert_snapshot!(refusals(cards.map(|(name, card)| {
        let project = Project::table("blackjack", "grid = { decks = 'inf', strategy = 'card.csv' }");
        project.write("scenarios/card.csv", card);
        (name, project)
    })));
}

#[test]
fn a_card_with_no_pairs_serves_only_where_nothing_is_split() {
    assert!(edges_under(&["decks=inf"], totals()).unwrap_err().contains("no pairs"));
    let [without, with] = [totals(), basic()].map(|card| edges_under(&["decks=inf", "split_hands=1"], card).unwrap());
    assert_eq!(without, with);
    let never = totals() + &block(2, str::to_owned, |_| "N");
    let edge = |text: String| text.rsplit(',').next().unwrap().parse::<String>().unwrap()[..12].to_owned();
    assert_eq!(edge(edges_under(&["decks=inf"], never).unwrap()), edge(without));
}

#[cfg(unix)]
#[test]
fn a_huge_card_is_refused_in_little_memory() {
    let project = Project::empty();
    project.write("card.csv", format!("Hand,{UPCARDS}{}\n", ",H".repeat(500_000)).repeat(20));
    let ran = project.run_after("ulimit -d 1000000", "table blackjack strategy=card.csv --jobs 1");
    ran.exits(2).says(&["over the limit of 100,000 cells"]);
}
