//! Encodings, quotes, and files that change or are broken.

use super::{built_quietly, built_with_warnings, games, named_games};
use crate::support::{Project, table_text};

#[test]
fn a_named_encoding_is_used_and_a_guessed_one_warns() {
    for (label, name) in [("windows-1251", "Базовая игра"), ("Shift_JIS", "基本ゲーム"), ("latin1", "Köln")]
    {
        let text = format!("game;decks\n{name};2\n");
        let (bytes, ..) = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text);
        let named = games(&format!("labels = ['game']\nencoding = '{label}'"), &bytes);
        assert_eq!(built_quietly(&named), format!("game,decks,bust\n{name},2,0.296767\n"));
        built_with_warnings(&named_games(&bytes), &[&["c.csv", "Windows-1252", "`encoding`"]]);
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
    assert_eq!(table, "decks,game,bust\n2,\"Alder, \"\"north\"\"\",0.296767\n2,\" \"\"5 inch\",0.296767\n");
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
