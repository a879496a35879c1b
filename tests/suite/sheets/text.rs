//! Encodings, quotes, and files that change or are broken.

use super::{built_quietly, built_with_warnings, games, named_games};
use crate::support::{Project, table_text};

#[test]
fn a_named_encoding_is_used_and_one_that_is_found_is_named_in_a_warning() {
    for (label, name) in [
        ("windows-1251", "Базовая игра в казино"),
        ("Shift_JIS", "基本のゲームです"),
        ("GBK", "城东娱乐场"),
        ("windows-1252", "Köln £10"),
    ] {
        let text = format!("game;decks\n{name};2\n");
        let (bytes, ..) = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text);
        let named = games(&format!("labels = ['game']\nencoding = '{label}'"), &bytes);
        assert_eq!(built_quietly(&named), format!("game,decks,bust\n{name},2,0.296767\n"));
        assert_eq!(
            built_with_warnings(&named_games(&bytes), &[&["c.csv", label, "`encoding`"]]),
            built_quietly(&named)
        );
    }
    games("encoding = 'klingon'", "decks\n2\n").run("check").exits(2).says(&["r.toml:7", "unknown `encoding`"]);
}

#[test]
fn one_stray_byte_spoils_only_itself_once_the_encoding_is_named() {
    let cases = ["game,decks\nKöln,2\n".as_bytes(), b"caf\xe9,2\n"].concat();
    built_with_warnings(&named_games(&cases), &[&["`encoding`"]]);
    let named = games("labels = ['game']\nencoding = 'utf-8'", &cases);
    assert!(built_with_warnings(&named, &[&["c.csv:3:", "lost in decoding"]]).contains("\nKöln,2,"));
}

#[test]
fn a_space_may_stand_before_a_quoted_cell() {
    let table = built_quietly(&named_games("decks,game\n2, \"Alder, \"\"north\"\"\" \n2, \"5 inch\n"));
    assert_eq!(table, "decks,game,bust\n2,\"Alder, \"\"north\"\"\",0.296767\n2,\"\"\"5 inch\",0.296767\n");
}

#[test]
fn utf_16_with_no_mark_needs_its_name() {
    let cases: Vec<u8> = "decks\n2\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    games("", &cases).run("check").exits(2).says(&["encoding = \"utf-16le\""]);
    assert_eq!(built_quietly(&games("encoding = 'utf-16le'", &cases)), "decks,bust\n2,0.296767\n");
}

#[test]
fn a_quoted_cell_may_span_lines_but_two_stray_quotes_swallow_no_rows() {
    assert!(
        built_quietly(&named_games("game,decks\r\n\"Alder\r\n\r\nnorth\",2\r\n")).contains("\"Alder\n\nnorth\",2,")
    );
    named_games("game,decks\n\"a\nb\",2\nc,0\n").run("check").exits(2).says(&["c.csv:4:3"]);
    named_games("game,decks\n\"Alder,2\nBirch,6\n\"Elm,1\n").run("check").exits(2).says(&["c.csv:2:1", "never closed"]);
}

#[test]
fn a_markdown_table_is_read_as_github_reads_it() {
    let cases = "# Games\n\n| game | decks |\n|:-|-:|\n| a \\| b | 2 |\n\"5\\* c\\d | 2\n";
    assert_eq!(built_quietly(&named_games(cases)), "game,decks,bust\na | b,2,0.296767\n\"\"\"5* c\\d\",2,0.296767\n");
}

#[test]
fn a_title_that_is_a_parameters_name_is_still_a_title() {
    assert_eq!(built_quietly(&games("", "Peek\ndecks\n2\n")), "decks,bust\n2,0.296767\n");
}

#[test]
fn a_text_file_has_no_sheet() {
    games("sheet = 'Games'", "decks\n2\n").run("check").exits(2).says(&["is text, so it has no sheet `Games`"]);
}

/// Whichever version a build catches, both tables have it, and it is current only if that is the last.
#[test]
fn a_file_that_is_saved_during_builds_never_gives_a_mixture() {
    let table = |name: &str| {
        format!(
            "[[table]]\nname = '{name}'\nmodel = 'coin'\ncases = 'c.csv'\ncolumns = ['wish']\ngrid = {{ p = 1, q = 1 }}\n"
        )
    };
    let project = Project::new(&(table("t") + &table("u")));
    let save = |stones: usize| {
        project.write("scenarios/new", format!("stones\n{}", format!("{stones}\n").repeat(1500)));
        std::fs::rename(project.path("scenarios/new"), project.path("scenarios/c.csv")).unwrap();
    };
    let mut stones = 1;
    save(stones);
    for _ in 0..3 {
        let mut build = project.command("build --quiet").spawn().unwrap();
        while build.try_wait().unwrap().is_none() {
            stones += 1;
            save(stones);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert!(build.wait().unwrap().success());
        assert_eq!(project.read("output/r/t.csv"), project.read("output/r/u.csv"));
        assert!(project.csv().lines().skip(1).all(|line| line.starts_with(&format!("{stones},"))));
    }
}

#[test]
fn a_syntax_error_beside_simulate_is_shown_and_stops_no_other_scenario() {
    let half_read = table_text("coin", "simulate = { trials = 200 }\ngrid = { q = 0.7, stones = 3 }");
    let project = Project::new(&format!("title = My games\n{half_read}"));
    project.write("scenarios/s.toml", table_text("dealer-overall", ""));
    project.run("build").exits(2).says(&["r.toml:1", "not valid TOML"]);
    assert!(project.path("output/s/t.csv").exists() && !project.path("output/r").exists());
}
