use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Project, table_text};

#[test]
fn check_shows_rows_and_defaults_and_writes_nothing() {
    let project = Project::table("dealer", "grid = { decks = [1, 2], upcard = [9, 10, 'A'] }");
    let out = project.run("check").exits(0).out;
    assert!(out.starts_with("r/t: 6 rows of dealer\n  defaults: spanish_decks=false soft_17=stand peek=true"), "{out}");
    assert!(!project.path("output").exists());
}

#[test]
fn models_are_listed_and_described() {
    let project = Project::empty();
    let list = project.run("models").exits(0).out;
    assert!(list.contains("\nblackjack-strategy ") && list.contains("\nblackjack-long-hands "), "{list}");
    let out = project.run("models dealer").exits(0).out;
    assert!(
        ["soft_17", "Values: stand, hit.", "Default: 8.", "upcard", "expected_cards"]
            .iter()
            .all(|part| out.contains(part)),
        "{out}"
    );
    project.run("models deeler").exits(2).says(&["did you mean `dealer`"]);
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::empty();
    project.write("here/scenarios/coin.toml", "mine").run("init here").exits(0).says(&["kept the existing"]);
    assert!(!project.path("here/oddsmith-slurm.sh").exists());
    project.run("init here --slurm").exits(0);
    assert_eq!(project.read("here/scenarios/coin.toml"), "mine");
    assert!(
        project.read("here/oddsmith-slurm.sh").contains("sbatch")
            && project.read("here/scenarios/dice.toml").contains("[[table]]")
    );
}

#[test]
fn the_schema_comes_from_the_declarations() {
    let schema: serde_json::Value = serde_json::from_str(&Project::empty().run("schema").exits(0).out).unwrap();
    let by_model = schema["properties"]["table"]["items"]["allOf"].as_array().unwrap();
    let is_dealer = |rule: &&serde_json::Value| rule["if"]["properties"]["model"].to_string().contains("[\"dealer\"]");
    let grid = &by_model.iter().find(is_dealer).unwrap()["then"]["properties"]["grid"];
    let value = grid["properties"]["soft_17"]["items"]["anyOf"][0]["$ref"].as_str().unwrap();
    assert!(schema.pointer(&value[1..]).unwrap().to_string().contains("[hH]17"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Project::empty().run(&format!("completions {shell}")).exits(0).out.contains("merge"));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::empty();
    let mut child = project
        .command("table coin stones=1..900000000 p=0.5 q=0.5")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_closed_pipe_does_not_make_a_sound_scenario_count_as_failed() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Project::table("dealer", "").command("check").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b"1 checked\n"[..]));
}

#[test]
fn a_wrong_call_exits_with_2() {
    let project = Project::empty();
    project.write("none/notes.txt", "");
    for (call, part) in [
        ("build", "oddsmith init"),
        ("build none", "no scenario"),
        ("check gone.toml", "gone.toml"),
        ("build --shard 0/3", "I/N"),
        ("build --jobs 0", "--jobs"),
        ("table coin stones=1 p=0.5", "needs `q`"),
        ("table dealer --decimals 16", "--decimals"),
        ("build --watch --verify", "--watch"),
    ] {
        assert_eq!(project.run(call).exits(2).says(&[part]).out, "");
    }
    assert!(!project.path("output").exists());
}

#[test]
fn one_bad_scenario_does_not_stop_the_others_and_the_worst_sets_the_status() {
    let project = Project::table("dealer", "");
    project.write("scenarios/missed.toml", table_text("dealer", "[[table.expect]]\nvalues = { bust = 0 }"));
    project.run("build").exits(1).says(&["1 built, 1 failed: missed"]);
    project.write("scenarios/bad.toml", "nonsense");
    project.run("build").exits(2).says(&["0 built, 1 unchanged, 2 failed: bad, missed"]);
    assert!(project.path("output/r/t.csv").exists() && !project.path("output/missed").exists());
}

#[test]
fn a_pay_table_among_the_scenarios_is_not_taken_for_one() {
    let project = Project::table("dealer", "");
    project.write("scenarios/bet.toml", "title = 'Twenty'\n[[Line]]\nname = 'Twenty'\nwhen = 'total = 20'\npays = 8");
    assert_eq!(project.run("check").exits(0).err, "1 checked\n");
    project.run("check scenarios/bet.toml").exits(2);
}

#[test]
fn a_named_file_that_is_not_unicode_gets_a_warning() {
    let project = Project::empty();
    project.write("bet.toml", b"[[line]]\nname = 'Zw\xf6lf'\nwhen = 'total = 12'\npays = 8");
    let ran = project.run("table side-bet-lines decks=1 bet=bet.toml --show event").exits(0);
    assert_eq!(ran.err, "warning: bet.toml: the file is not Unicode, and is read as windows-1252\n");
    assert!(ran.out.contains("Zwölf"), "{}", ran.out);
}

#[test]
fn quiet_prints_only_errors_and_warnings() {
    let project = Project::table("dealer", "");
    let ran = project.run("build --quiet").exits(0);
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("", ""));
    let latin_1 = [b"# K\xf6ln\n", table_text("dealer", "").as_bytes()].concat();
    let warned = project.write("scenarios/r.toml", latin_1).run("build --quiet").exits(0);
    assert_eq!(warned.err, "warning: r.toml: the file is not Unicode, and is read as windows-1252\n");
    project.scenario("nonsense").run("build --quiet").exits(2).says(&["r.toml:1"]);
}

#[test]
fn the_library_builds_and_tells_whose_fault_an_error_is() {
    let (project, options) = (Project::table("dealer", ""), oddsmith::Options::default());
    oddsmith::build(project.path("scenarios"), project.path("out"), &options).unwrap();
    assert!(project.read("out/r/t.csv").starts_with("upcard,total_17"));
    let error = oddsmith::table("dealer", &["deks=1"], &options, Vec::new()).unwrap_err();
    assert!(error.kind() == oddsmith::ErrorKind::Input && error.to_string().contains("`decks`"));
}
