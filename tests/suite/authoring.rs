//! From a call to a report: the words of `table`, `--save`, and `build --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use insta::assert_snapshot;

use crate::support::{Project, Ran, rows, table, table_text};

fn call(project: &Project, arguments: &[&str]) -> Ran {
    Ran::of(project.command("table").args(arguments), b"")
}

#[test]
fn rules_are_one_game_commas_and_all_and_are_repeated_for_more() {
    let edges = |rules: &str| {
        let found = rows(&table(&format!("blackjack {rules} --columns house_edge")));
        found.into_iter().map(|row| row["house_edge"].clone()).collect::<Vec<_>>()
    };
    let apart = edges("decks=1 soft_17=hit double_after_split=false,true");
    assert_eq!(edges("rules=1D,H17,NDAS rules=1D,H17,DAS"), apart);
}

#[test]
fn commas_inside_brackets_belong_to_a_roll() {
    let found = rows(&table("dice-roll roll=max(d2,d4),d{0,0,1},d4 outcome=1 --fractions --columns chance"));
    let found: Vec<_> = found.iter().map(|row| (row["roll"].as_str(), row["chance"].as_str())).collect();
    assert_eq!(found, [("max(d2,d4)", "1/8"), ("d{0,0,1}", "1/3"), ("d4", "1/4")]);
}

#[test]
fn a_pipe_gets_csv_unless_text_is_asked_for() {
    let call = "dice-roll roll=2d6 outcome=2,7 --columns chance --percent --decimals 1";
    assert_eq!(table(call), "roll,outcome,chance\n2d6,2,2.8%\n2d6,7,16.7%\n");
    assert_eq!(table(&format!("{call} --format csv")), table(call));
    assert!(table(&format!("{call} --format html")).contains("16.7%</td>"));
    assert_snapshot!(table(&format!("{call} --format text")).replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn table_alone_lists_the_models() {
    let (project, mut count) = (Project::empty(), 0);
    let said = project.run("table").exits(2).err;
    for line in project.run("models").out.lines() {
        assert!(said.contains(line), "{line}");
        count += 1;
    }
    assert!(count > 12);
}

/// Saves and builds a call. The report must hold what the call printed, and a chart, with no warning.
#[track_caller]
fn saved(project: &Project, arguments: &[&str]) -> String {
    let printed = call(project, &[arguments, &["--save", "saved/r.toml"]].concat()).exits(0).out;
    assert_eq!(project.run("build saved --quiet").exits(0).err, "", "{arguments:?}");
    assert_eq!(project.read(&format!("output/r/{}.csv", arguments[0])), printed);
    assert!(project.path("output/r/chart.png").exists(), "{arguments:?}");
    project.read("saved/r.toml")
}

#[test]
fn a_saved_call_has_every_flag() {
    let flags = "--columns alice_wins --filter stones>1 --sort -stones --limit 50 --decimals 3 --percent";
    let call = format!("coin stones=1..8,20 p=0.5..0.7:0.1 Q=2/3 {flags} --compute");
    let call: Vec<&str> = call.split(' ').chain(["Bob's \"chance\"=1 - alice_wins"]).collect();
    assert_snapshot!(saved(&Project::empty(), &call));
}

#[test]
fn the_chart_fits_what_varies() {
    let calls = [
        "dice-roll roll=2d6",
        "dice-roll roll=d6,2d6 --columns at_least",
        "dice-roll roll=20d6 --columns at_least,at_most",
        "dealer-overall decks=1",
        "dealer decks=1,infinite soft_17=hit,stand peek=true,false",
        "coin stones=1..12 p=0.5..0.95:0.05 q=0.6",
        "coin stones=1..6 p=0.6 q=0.6 --columns wish",
        "coin-length stones=1..3 p=0.5..0.7:0.1 q=1/3,2/3 up_to=8",
        "side-bet-lines bet=perfect_pairs decks=2",
        "side-bet-count bet=insurance decks=2 cards_left=52",
        "side-bet bet=perfect_pairs decks=2",
    ];
    let chart = |call: &str| {
        let text = saved(&Project::empty(), &call.split(' ').collect::<Vec<_>>());
        format!("{call}\n{}", text.split_once("name = \"chart\"\n").unwrap().1)
    };
    assert_snapshot!(calls.map(chart).join("\n"));
}

#[test]
#[ignore = "slow"]
fn a_call_of_any_model_can_be_saved() {
    let needed =
        ["stones=1..6", "p=0.6", "q=0.5", "rounds=10,20", "bet=perfect_pairs", "cards_left=40", "decks=1", "roll=2d6"];
    let models = Project::empty().run("models").out;
    let names = models.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()));
    for model in names.map(|line| line.split(' ').next().unwrap()) {
        let about = Project::empty().run(&format!("models {model}")).exits(0).out;
        let parameters = about.split("\nRow keys").next().unwrap().split("\nResults").next().unwrap();
        let takes = |setting: &&str| parameters.contains(&format!("\n  {} ", setting.split('=').next().unwrap()));
        saved(&Project::empty(), &[model].into_iter().chain(needed.into_iter().filter(takes)).collect::<Vec<_>>());
    }
}

#[test]
fn a_saved_path_starts_from_the_scenarios_folder() {
    let project = Project::empty();
    project.write("card.csv", include_str!("../../scenarios/cautious-player.csv"));
    let printed =
        project.run("table blackjack decks=1 strategy=card.csv --columns house_edge --save a/b/r.toml").exits(0).out;
    project.run("build a/b").exits(0);
    assert_eq!(project.read("output/r/blackjack.csv"), printed.replace("card.csv", "../../card.csv"));
}

#[test]
fn saving_overwrites_nothing_and_a_wrong_call_saves_nothing() {
    let project = Project::empty();
    project.write("mine.toml", "mine").run("table dealer --save mine.toml").exits(2).says(&["mine.toml exists"]);
    project.run("table dealer decks=0 --save new/r.toml").exits(2);
    assert_eq!(project.files(""), [("mine.toml".to_owned(), b"mine".to_vec())].into());
}

/// A running `build --watch`, and what it says of each build.
struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut child = project.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (builds, said)) = (BufReader::new(child.stderr.take().unwrap()).lines(), channel());
        std::thread::spawn(move || {
            let mut build = String::new();
            for line in lines.map_while(Result::ok) {
                build += &line;
                if line.starts_with("Watching") {
                    builds.send(std::mem::take(&mut build)).ok();
                }
            }
        });
        Self(child, said)
    }

    #[track_caller]
    fn next_says(&self, part: &str) {
        let build = self.1.recv_timeout(Duration::from_secs(300)).expect("there is a build");
        assert!(build.contains(part), "no {part:?} in {build}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// As an editor saves.
fn save_by_rename(project: &Project, file: &str, text: &str) {
    project.write("swap", text);
    std::fs::rename(project.path("swap"), project.path(file)).unwrap();
}

#[test]
fn a_watch_follows_every_input_through_renames_and_errors() {
    let scenario = table_text("dealer-overall", "cases = '../games.csv'");
    let project = Project::new(&scenario);
    let watch = Watch::start(&project, "build --watch --force --out scenarios");
    watch.next_says("no such file");
    for decks in [1, 2] {
        save_by_rename(&project, "games.csv", &format!("decks\n{decks}\n"));
        watch.next_says("1 built");
        assert!(project.read("scenarios/r/t.csv").contains(&format!("\n{decks},")));
    }
    save_by_rename(&project, "scenarios/r.toml", "[[table]");
    watch.next_says("not valid TOML");
    save_by_rename(&project, "scenarios/r.toml", &scenario);
    watch.next_says("1 unchanged");
    save_by_rename(&project, "scenarios/new.toml", &table_text("dice-roll", "grid.roll = 'd6'"));
    watch.next_says("1 built, 1 unchanged");
    save_by_rename(&project, "scenarios/index.md", "# Our odds");
    watch.next_says("2 unchanged");
    assert!(project.read("scenarios/index.html").contains("Our odds"));
    assert!(watch.1.recv_timeout(Duration::from_secs(1)).is_err(), "its own output woke it");
}

#[test]
fn a_watch_follows_cards_and_pay_tables() {
    let project = Project::new(
        "[[table]]\nname = 'a'\nmodel = 'side-bet'\ngrid = { decks = 1, bet = '../bet.toml' }\n\
         [[table]]\nname = 'b'\nmodel = 'blackjack'\ncases = [{ decks = 1, strategy = '../card.csv' }]",
    );
    let watch = Watch::start(&project, "build --watch");
    watch.next_says("card.csv: there is no such file");
    save_by_rename(&project, "card.csv", include_str!("../../scenarios/cautious-player.csv"));
    watch.next_says("bet.toml: there is no such file");
    save_by_rename(&project, "bet.toml", "[[line]]\nname = 'Twenty'\nwhen = 'total = 20'\npays = 8");
    watch.next_says("1 built");
}
