use std::fs;

use crate::support::{Project, assert_same_files, table_text};

fn with_cases() -> Project {
    let project = Project::table("dealer", "cases = 'c.csv'\ncolumns = ['bust']\ndecimals = 6");
    project.write("scenarios/c.csv", "decks\n1\n").run("build").exits(0);
    project
}

#[test]
fn an_unchanged_report_is_not_touched() {
    let project = with_cases();
    let times = || {
        ["output", "output/index.html", "output/r", "output/r/t.csv"]
            .map(|file| fs::metadata(project.path(file)).unwrap().modified().unwrap())
    };
    let before = times();
    project.run("build").exits(0).says(&["r: unchanged"]);
    project.run("build --verify").exits(0);
    assert_eq!(times(), before);
    project.run("build --force").exits(0).says(&["r: built"]);
}

#[test]
fn a_changed_input_or_version_or_a_damaged_output_rebuilds() {
    let project = with_cases();
    let (whole, manifest) = (project.files("output"), "output/r/.oddsmith-manifest.json");
    let damages: [&dyn Fn(); 4] = [
        &|| fs::remove_file(project.path("output/r/r.xlsx")).unwrap(),
        &|| _ = project.write(manifest, "{"),
        &|| _ = project.write(manifest, project.read(manifest).replace(env!("CARGO_PKG_VERSION"), "0.0.0")),
        &|| fs::remove_file(project.path(manifest)).unwrap(),
    ];
    for damage in damages {
        damage();
        project.run("build").exits(0).says(&["r: built"]);
        assert_same_files(&project.files("output"), &whole);
    }
    project.write("output/index.html", "").run("build").exits(0);
    assert_same_files(&project.files("output"), &whole);
    assert!(project.write("scenarios/c.csv", "decks\n2\n").csv().contains("\n2,A,"));
}

#[test]
fn a_file_of_ours_that_was_edited_is_rescued() {
    let project = with_cases();
    let table = project.read("output/r/t.csv");
    let mut said = project.write("output/r/t.csv", "first edit").run("build --quiet").exits(0).err;
    assert_eq!(project.read("output/r/t.csv"), table);
    assert_eq!(project.run("build --quiet --force").exits(0).err, "");

    // This time its table goes, too.
    project.write("output/r/t.csv", "second edit").scenario("[[table]]\nname = 'other'\nmodel = 'dealer'");
    said += &project.run("build --quiet").exits(0).err;
    let mut kept = project.files("output/r");
    kept.retain(|name, _| name.starts_with("t.csv"));
    let expected = [("t.csv.2.rescued", "second edit"), ("t.csv.rescued", "first edit")];
    assert_eq!(kept, expected.map(|(name, text)| (name.to_owned(), text.into())).into());
    insta::assert_snapshot!(said.replace('\\', "/"));
}

#[test]
fn an_input_inside_the_report_is_refused() {
    let project = with_cases();
    project.write("output/r/mine.csv", "decks\n2\n");
    let mut paths = vec!["../output/r/t.csv", "../output/r/mine.csv"];
    #[cfg(unix)]
    for (link, target, typed) in [
        ("scenarios/in.csv", "../output/r/mine.csv", "in.csv"),
        ("output/r/out.csv", "../../scenarios/c.csv", "../output/r/out.csv"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
        paths.push(typed);
    }
    let before = project.files("output");
    for path in paths {
        project.scenario(&table_text("dealer", &format!("cases = '{path}'")));
        project.run("build").exits(2).says(&[path, "lies inside output", "--out"]);
        assert_same_files(&project.files("output"), &before);
    }
    project.run("build --out elsewhere").exits(0);
}

#[test]
fn a_skipped_point_is_named_only_by_what_its_table_writes() {
    let page_with = |keys: &str| {
        let cases = "cases = [{ name = 'Sound', note = 'a' }, { name = 'Short', note = 'PRIVATE', removed_5 = 77 }]";
        let table = format!("invalid = 'skip'\nlabels = ['name', 'note']\ngrid = {{ decks = 1 }}\n{cases}\n{keys}");
        let project = Project::table("dealer-overall", &table);
        project.run("build").exits(0).says(&["1 invalid point skipped"]);
        let page = project.read("output/r/index.html");
        ["name = Short", "PRIVATE", "removed_5 = 77", "`removed_5` is 77"].map(|text| page.contains(text))
    };
    assert_eq!(page_with("")[..3], [true; 3]);
    assert_eq!(page_with("show = ['name', 'bust']"), [true, false, false, false]);
    assert_eq!(page_with("filter = \"name = 'Sound'\""), [false; 4]);
    assert_eq!(page_with("publish = false\n[[table]]\nname = 'shown'\nfrom = 't'"), [false; 4]);
}

#[test]
fn our_stale_files_go_and_other_peoples_stay() {
    let project = with_cases();
    project
        .write("output/r/notes.txt", "mine")
        .write("output/r/more/.deep", "mine too")
        .write("output/CNAME", "example.org");
    #[cfg(unix)]
    std::os::unix::fs::symlink("notes.txt", project.path("output/r/link")).unwrap();
    project.scenario("[[table]]\nname = 'other'\nmodel = 'dealer'").run("build").exits(0);
    assert!(!project.path("output/r/t.csv").exists() && project.path("output/r/other.csv").exists());
    assert_eq!(
        ["output/r/notes.txt", "output/r/more/.deep", "output/CNAME"].map(|file| project.read(file)),
        ["mine", "mine too", "example.org"]
    );
    #[cfg(unix)]
    assert!(project.path("output/r/link").is_symlink());
}

#[test]
fn a_file_that_we_did_not_write_is_never_overwritten() {
    let project = Project::table("dealer", "");
    project.write("output/r/t.csv", "mine").write("output/index.html", "my page");
    for command in ["build", "build --force"] {
        project.run(command).exits(1).says(&["t.csv would be overwritten"]);
    }
    assert_eq!(project.files("output").into_values().collect::<Vec<_>>(), [&b"my page"[..], b"mine"]);
    fs::remove_file(project.path("output/r/t.csv")).unwrap();
    project.run("build").exits(0).says(&["warning", "index.html"]);
    assert_eq!(project.read("output/index.html"), "my page");
}

#[test]
fn a_page_that_replaces_or_edits_our_listing_stays() {
    let project = with_cases();
    let ours = project.read("output/index.html");
    for page in
        ["my page".to_owned(), ours.replace("</body>", "<p>My note</p></body>"), format!("{ours}<p>My note</p>")]
    {
        project.write("output/index.html", &page).run("build --force").exits(0).says(&["warning", "index.html"]);
        project.run("build --verify").exits(0);
        assert_eq!(project.read("output/index.html"), page);
    }

    fs::remove_file(project.path("output/index.html")).unwrap();
    project.run("build").exits(0);
    assert_eq!(project.read("output/index.html"), ours);
}

const MANIFEST: &str = "output/r/.oddsmith-manifest.json";

#[test]
fn a_report_with_a_damaged_manifest_is_replaced_and_loses_nothing_of_the_users() {
    let project = with_cases();
    project.write(MANIFEST, "{").write("output/r/notes.txt", "mine");
    project.scenario("[[table]]\nname = 'other'\nmodel = 'dealer'").run("build").exits(0);
    project.run("build --out fresh").exits(0);
    project.write("fresh/r/notes.txt", "mine");
    assert_same_files(&project.files("output"), &project.files("fresh"));
}

#[test]
fn a_damaged_manifest_is_named_and_force_keeps_the_files_in_doubt() {
    let project = with_cases();
    let table = project.read("output/r/t.csv");
    project.write(MANIFEST, "{").write("output/r/t.csv", "perhaps mine");
    let ran = project.run("build").exits(1).says(&[".oddsmith-manifest.json is damaged", "--force"]);
    assert!(!ran.err.contains("t.csv"), "{}", ran.err);

    project.run("build --force").exits(0);
    assert_eq!(project.read("output/r/t.csv"), table);
    assert_eq!(project.read("output/r/t.csv.rescued"), "perhaps mine");
    project.run("build").exits(0).says(&["r: unchanged"]);
}

#[test]
fn the_listing_keeps_reports_that_were_not_rebuilt() {
    let project = with_cases();
    project.write("scenarios/a b#.toml", table_text("dice", "")).run("build").exits(0);
    project.run("build scenarios/r.toml --force").exits(0);
    let listing = project.read("output/index.html");
    assert!(listing.contains("href=\"a%20b%23/index.html\"") && listing.contains("href=\"r/index.html\""));
}

#[test]
fn verify_names_files_and_cells_and_changes_nothing() {
    let project = with_cases();
    project.write("output/r/t.csv", project.read("output/r/t.csv").replace("0.420823", "0.5"));
    let before = project.files("output");
    project
        .run("build --verify")
        .exits(1)
        .says(&["t.csv would change: row `decks=1 upcard=6` changed in column `bust`, from `0.5` to `0.420823`"]);
    project.scenario("title = 'New'\n[[table]]\nname = 'other'\nmodel = 'dealer'");
    project.run("build --verify").exits(1).says(&[
        "other.csv is missing",
        "t.csv would be removed",
        "output/index.html would change",
    ]);
    assert_same_files(&project.files("output"), &before);
    project.run("build --verify --out nowhere").exits(1);
    assert!(!project.path("nowhere").exists());
}

/// On NFS, only a lock on a file reaches another host.
#[test]
fn a_lock_on_the_lock_file_keeps_a_run_out() {
    let project = with_cases();
    let holder = fs::File::open(project.path("output/.oddsmith-lock")).unwrap();
    holder.lock().unwrap();
    project.run("build --force").exits(1).says(&["in use by another run"]);
    holder.unlock().unwrap();
    project.run("build --force").exits(0);
}

/// The first run waits on its list of changes, while a second, whose host sees no lock, stages another report.
#[cfg(unix)]
#[test]
fn a_run_never_publishes_what_another_has_staged() {
    use std::io::Read;

    let stones =
        |most: u32| table_text("coin", &format!("grid = {{ p = 0.5, q = 0.5, stones = {{ from = 1, to = {most} }} }}"));
    let project = Project::new(&stones(1));
    let before = project.csv();
    let mut first = project.scenario(&format!("sheet_rows = 0\n{}", stones(3000))).command("build --changes");
    let mut first = first.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    first.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();

    let staged = project.files("output/.oddsmith-work/new");
    fs::remove_dir_all(project.path("output/.oddsmith-work")).unwrap();
    staged.keys().for_each(|name| _ = project.write(&format!("output/.oddsmith-work/new/{name}"), "half"));
    let said = first.wait_with_output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains("in use by another run"));
    assert_eq!(project.read("output/r/t.csv"), before);
}

#[cfg(unix)]
#[test]
fn a_second_run_on_one_folder_stops_and_a_dead_run_leaves_no_lock() {
    let project = Project::table("coin", "simulate = { trials = 1e10 }\ngrid = { stones = 3, p = 0.5, q = 0.5 }");
    project.write("quick.toml", table_text("dealer", ""));
    let mut first = project.command("build --quiet").spawn().unwrap();
    while !project.path("output/.oddsmith-work").exists() {
        assert_eq!(first.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    let second = project.run("build quick.toml");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.exits(1).says(&["in use by another run"]);
    project.run("build quick.toml").exits(0);
    assert!(!project.path("output/.oddsmith-work").exists());
}
