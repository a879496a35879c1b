//! Text in other scripts, and where its characters come from.

use super::picture::{Pixels, project};
use crate::support::{Project, Ran};

/// With a small chart of this title, and these keys at the top of the scenario.
fn titled(title: &str, top: &str) -> Project {
    let keys = format!("kind = 'bar'\nx = 'stones'\ny = 'alice_wins'\nsize = [700, 450]\ntitle = '{title}'");
    let project = project("coin", "grid = { stones = 1, p = 0.5, q = 0.5 }", &keys);
    project.scenario(&format!("{top}\n{}", project.read("scenarios/r.toml")));
    project
}

fn picture(project: &Project, ran: Ran) -> Pixels {
    assert!(!ran.exits(0).err.contains("warning"));
    Pixels::read(project, "c.png")
}

fn drawn(title: &str) -> Pixels {
    let project = titled(title, "");
    picture(&project, project.run("build"))
}

/// Unicode's override sets characters from left to right as they come, whatever their script.
fn as_they_come(characters: &str) -> Pixels {
    drawn(&format!("\u{202d}{characters}\u{202c}"))
}

#[test]
fn hebrew_runs_from_right_to_left_and_its_numbers_do_not() {
    let found = drawn("\u{5d0}\u{5d1}\u{5d2} 21");
    assert!(found == as_they_come("21 \u{5d2}\u{5d1}\u{5d0}"));
    assert!(found != as_they_come("\u{5d0}\u{5d1}\u{5d2} 21"));
}

#[test]
fn a_hebrew_label_does_not_draw_the_number_after_it_to_its_own_side() {
    let legend = |name: &str| {
        let table = format!("labels = ['g']\ncases = [{{ g = '{name}', decks = 6 }}]");
        let project = project("dealer", &table, "kind = 'bar'\nx = 'upcard'\ny = 'bust'\nseries = ['g', 'decks']");
        picture(&project, project.run("build"))
    };
    assert!(legend("\u{5d0}\u{5d1}") == legend("\u{202d}\u{5d1}\u{5d0}\u{202c}\u{200e}"));
}

#[test]
fn arabic_letters_join() {
    // Seen, lam and meem, against their final, medial and initial forms, and then against their isolated ones.
    let found = drawn("\u{633}\u{644}\u{645}");
    assert!(found == as_they_come("\u{fee2}\u{fee0}\u{feb3}"));
    assert!(found != as_they_come("\u{fee1}\u{fedd}\u{feb1}"));
}

#[test]
fn paragraphs_in_both_directions_and_unseen_characters_can_be_drawn() {
    assert!(drawn("a\u{2029}\u{5d0}\u{85}b\u{200b}\u{fe0f}") == drawn("a \u{5d0} b"));
}

#[test]
fn a_file_that_is_no_font_is_refused() {
    let project = titled("T", "font = 'notes.ttf'");
    insta::assert_snapshot!(project.write("scenarios/notes.ttf", "no font").run("check").exits(2).err);
}

#[test]
#[ignore = "needs an installed font with Chinese, such as Debian's fonts-droid-fallback"]
fn chinese_comes_from_an_installed_font() {
    // The characters for one and for three are one stroke and three.
    let strokes = |title: &str| {
        let pixels = drawn(title);
        let is_dark: Vec<bool> = (0..38).map(|y| pixels.at(25.0, y.into())[0] < 160).collect();
        is_dark.windows(2).filter(|pair| pair == &[false, true]).count()
    };
    assert_eq!([strokes("一"), strokes("三")], [1, 3]);
}

/// Only here can a test say which fonts are installed.
#[cfg(target_os = "linux")]
mod installed {
    use super::*;

    /// Of the DejaVu fonts, only the serif ones have the first, and only the monospaced ones the second.
    const SERIF: char = 'ᵫ';
    const MONO: char = '⌒';

    fn run_with(project: &Project, fonts: &[&[u8]], arguments: &str) -> Ran {
        for (index, font) in fonts.iter().enumerate() {
            project.write(&format!("installed/{index}.ttf"), font);
        }
        let list = format!("<fontconfig><dir>{}</dir></fontconfig>", project.path("installed").display());
        let mut command = project.write("fonts.conf", list).command(arguments);
        Ran::of(command.env("FONTCONFIG_FILE", project.path("fonts.conf")), b"")
    }

    fn drawn_with(title: &str, own: Option<&[u8]>, installed: &[&[u8]]) -> Pixels {
        let project = titled(title, if own.is_some() { "font = 'own.ttf'" } else { "" });
        project.write("scenarios/own.ttf", own.unwrap_or_default());
        picture(&project, run_with(&project, installed, "build"))
    }

    #[test]
    fn a_character_that_no_font_has_is_refused_by_name() {
        let in_title = titled("Odds 確率", "");
        insta::assert_snapshot!(run_with(&in_title, &[dejavu::serif::regular()], "check").exits(2).err);

        // A formula's text is known only once the work is done.
        let table = "grid = { stones = 1, p = 0.5, q = 0.5 }\ncompute = { name = \"if(alice_wins > 0, '率', '')\" }";
        let computed = project("coin", table, "kind = 'bar'\nx = 'name'\ny = 'alice_wins'");
        run_with(&computed, &[], "build").exits(2).says(&["U+7387", "font = "]);
        assert!(!computed.path("output/r").exists());
    }

    #[test]
    fn the_scenarios_font_serves_before_an_installed_one() {
        let (plain, italic, mono) = (dejavu::serif::regular(), dejavu::serif::italic(), dejavu::sans_mono::regular());
        let title = format!("a{SERIF}{MONO}");
        let from_own = drawn_with(&title, Some(italic), &[plain, mono]);
        assert!(from_own == drawn_with(&title, None, &[italic, mono]));
        assert!(from_own != drawn_with(&title, None, &[plain, mono]));
    }

    #[test]
    fn other_fonts_and_the_locale_change_nothing_that_the_built_in_font_can_draw() {
        let (title, others) = ("Казино é קזינו", [dejavu::serif::bold(), dejavu::sans_condensed::bold()]);
        let with_none = drawn_with(title, None, &[]);
        assert!(with_none == drawn_with(title, Some(others[0]), &others));
        let project = titled(title, "");
        assert!(with_none == picture(&project, Ran::of(project.command("build").env("LC_ALL", "sr_RS.UTF-8"), b"")));
    }
}
