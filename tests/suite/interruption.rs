//! Whatever stops a build, the old report or the new one is there, whole.

use std::collections::BTreeMap;
use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::support::{Project, Ran, Random, assert_same_files};

type Files = BTreeMap<String, Vec<u8>>;

fn scenario(name: &str, rows: u32) -> String {
    format!(
        "[[table]]\nname = '{name}'\nmodel = 'coin'\ngrid = {{ p = 0.6, q = 0.7, stones = {{ from = 1, to = {rows} }} }}\n[[table]]\nname = 'both'\nmodel = 'dealer'\ngrid = {{ removed_2 = {} }}",
        rows % 7
    )
}

/// A published report with the user's own files in it, and a scenario that would replace it.
struct Replacement {
    project: Project,
    old: Files,
    new: Files,
}

impl Replacement {
    fn new(rows: u32) -> Self {
        let project = Project::empty();
        project.write("output/r/notes.txt", "mine").write("output/r/more/data", "mine too");
        let [old, new] = [scenario("old", 3), scenario("new", rows)].map(|text| {
            project.scenario(&text).run("build").exits(0);
            project.files("output")
        });
        Self { project, old, new }
    }

    fn reset(&self) {
        std::fs::remove_dir_all(self.project.path("output")).unwrap();
        for (name, bytes) in &self.old {
            self.project.write(&format!("output/{name}"), bytes);
        }
    }

    fn published(&self) -> Files {
        self.project.files("output").into_iter().filter(|(name, _)| !name.starts_with(".oddsmith-work/")).collect()
    }

    /// Whether it is the new report that stands, after checking that one of the two does.
    #[track_caller]
    fn is_new(&self) -> bool {
        let found = self.published();
        assert!(found == self.old || found == self.new, "{:?}", found.keys());
        found == self.new
    }

    #[track_caller]
    fn recovers(&self) {
        self.project.run("build").exits(0);
        assert_same_files(&self.project.files("output"), &self.new);
        assert!(!self.project.path("output/.oddsmith-work").exists());
    }

    /// Builds in a copy of this test program that has `plan` for its swap's steps.
    fn build_with(&self, plan: &str) -> Ran {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", "interruption::child", "--ignored", "--nocapture"])
            .env("STEP_PLAN", plan)
            .current_dir(self.project.path(""));
        Ran::of(&mut command, b"")
    }
}

const DIED: i32 = 77;

/// `STEP_PLAN` is what to do, at which step, and whether folders can be exchanged. With `in-place` for the last, the
/// user's files cannot be moved, as if they were another user's.
#[test]
#[ignore = "the other tests run it as a process of its own"]
fn child() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    fn before(step: &str) -> io::Result<()> {
        let plan = std::env::var("STEP_PLAN").unwrap();
        let [action, at, exchange] = plan.split(' ').collect::<Vec<_>>()[..] else { panic!("{plan}") };
        let is_now = STEPS.fetch_add(1, Ordering::Relaxed).to_string() == at || step == at;
        match action {
            "die" if is_now => std::process::exit(DIED),
            "fail" if is_now => return Err(io::ErrorKind::StorageFull.into()),
            "save" if is_now => ["late.txt", "notes.txt"].iter().try_for_each(|name| {
                std::fs::write("new", "late").and_then(|()| std::fs::rename("new", format!("output/r/{name}")))
            })?,
            _ => {}
        }
        match (step, exchange) {
            ("exchange", "false") => Err(io::ErrorKind::Unsupported.into()),
            ("keep", "in-place") => Err(io::ErrorKind::PermissionDenied.into()),
            _ => Ok(()),
        }
    }
    if std::env::var("STEP_PLAN").is_ok() {
        oddsmith::internal::BEFORE_STEP.set(before).unwrap();
        let result = oddsmith::build("scenarios", "output", &oddsmith::Options::default());
        eprintln!("{} steps", STEPS.load(Ordering::Relaxed));
        std::process::exit(result.is_err().into());
    }
}

fn steps(replacement: &Replacement, exchange: impl std::fmt::Display) -> usize {
    replacement.reset();
    replacement.build_with(&format!("none none {exchange}")).exits(0).err.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_kill_at_100_random_moments_leaves_a_whole_report() {
    let (replacement, mut random) = (Replacement::new(400), Random::new(11));
    replacement.reset();
    let start = Instant::now();
    replacement.recovers();
    let (whole_build, mut cut_short) = (start.elapsed(), 0);
    for _ in 0..100 {
        replacement.reset();
        let mut build = replacement.project.command("build --quiet").spawn().unwrap();
        std::thread::sleep(whole_build.mul_f64(random.below(1100) as f64 / 1000.0));
        build.kill().and_then(|()| build.wait()).unwrap();
        cut_short += usize::from(!replacement.is_new());
        replacement.recovers();
    }
    assert!(cut_short > 0);
}

#[test]
fn a_death_at_each_step_of_the_swap_leaves_a_whole_report() {
    let replacement = Replacement::new(4);
    for exchange in [true, false] {
        let (mut seen, mut gaps) = (std::collections::BTreeSet::new(), 0);
        for step in 0..steps(&replacement, exchange) {
            replacement.reset();
            replacement.build_with(&format!("die {step} {exchange}")).exits(DIED);
            if !replacement.project.path("output/r").exists() {
                // Between two renames there is no report. Any next run puts the old one back.
                gaps += 1;
                replacement.project.run("build gone.toml").exits(2);
            }
            seen.insert(replacement.is_new());
            replacement.recovers();
        }
        let can_exchange = exchange && cfg!(any(target_os = "linux", target_vendor = "apple"));
        assert_eq!((seen.len(), gaps), (2, usize::from(!can_exchange)));
    }
}

#[test]
fn a_failure_at_each_step_of_the_swap_leaves_a_whole_report() {
    let replacement = Replacement::new(4);
    for exchange in [true, false] {
        for step in 0..steps(&replacement, exchange) {
            replacement.reset();
            let succeeded = replacement.build_with(&format!("fail {step} {exchange}")).code == Some(0);
            assert!(replacement.is_new() || !succeeded);
            replacement.recovers();
        }
    }
}

#[test]
fn a_report_that_is_replaced_file_by_file_is_made_whole_by_any_next_run() {
    let replacement = Replacement::new(4);
    let without_manifest = |mut files: Files| {
        files.remove("r/.oddsmith-manifest.json");
        files
    };
    let wholes = [&replacement.old, &replacement.new].map(|files| without_manifest(files.clone()));
    let mut mixed = 0;
    for step in 0..steps(&replacement, "in-place") {
        for action in ["die", "fail"] {
            replacement.reset();
            replacement.build_with(&format!("{action} {step} in-place"));
            let is_whole = || wholes.contains(&without_manifest(replacement.published()));
            if action == "die" && !is_whole() {
                mixed += 1;
                replacement.project.run("build gone.toml").exits(2);
            }
            assert!(is_whole(), "{action} at step {step}");
            replacement.recovers();
        }
    }
    assert!(mixed > 0, "the files were not replaced one by one");
}

#[test]
fn a_file_saved_during_the_swap_is_not_lost() {
    let replacement = Replacement::new(4);
    for exchange in [true, false] {
        replacement.reset();
        replacement.build_with(&format!("save exchange {exchange}")).exits(0);
        assert_eq!(
            ["late.txt", "notes.txt", "notes.txt.rescued"]
                .map(|name| replacement.project.read(&format!("output/r/{name}"))),
            ["late", "mine", "late"]
        );
    }
}

#[test]
fn a_cap_on_file_size_fails_the_build_and_keeps_the_old_report() {
    let replacement = Replacement::new(900);
    // In blocks of 512 bytes: the first caps the CSV, and the last only the workbook's sheet.
    for blocks in [1, 40, 130, 200] {
        replacement.reset();
        replacement.project.run_after(&format!("ulimit -f {blocks}"), "build").exits(1).says(&["cannot write"]);
        assert_same_files(&replacement.project.files("output"), &replacement.old);
    }
    replacement.recovers();
}
