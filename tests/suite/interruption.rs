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
        self.project.files("output").into_iter().filter(|(name, _)| !name.starts_with(".oddsmith-work")).collect()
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
        assert!(!self.has_work_folder());
    }

    fn has_work_folder(&self) -> bool {
        let mut entries = std::fs::read_dir(self.project.path("output")).unwrap();
        entries.any(|entry| entry.unwrap().file_name().to_string_lossy().starts_with(".oddsmith-work"))
    }

    /// Builds in a copy of this test program that has `plan` for its swap's steps.
    fn build_with(&self, plan: &str) -> Ran {
        Ran::of(child_with(plan).current_dir(self.project.path("")), b"")
    }
}

fn child_with(plan: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "interruption::child", "--ignored", "--nocapture"]).env("STEP_PLAN", plan);
    command
}

const DIED: i32 = 77;

/// `STEP_PLAN` is what to do, at which step, and on which system. A system is the errors that it gives:
///
/// | system | as where |
/// |---|---|
/// | `plain` | all works |
/// | `no-exchange` | the output is on NFS |
/// | `shared` | the user's files are another user's, and cannot be moved |
/// | `image` | the old report is in a lower layer of a container's image |
/// | `volume` | a volume is mounted on the report's folder |
/// | `no-locks` | a cluster's file system has no `flock` |
#[test]
#[ignore = "the other tests run it as a process of its own"]
fn child() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    fn before(step: &str) -> io::Result<()> {
        let plan = std::env::var("STEP_PLAN").unwrap();
        let [action, at, system] = plan.split(' ').collect::<Vec<_>>()[..] else { panic!("{plan}") };
        let is_now = STEPS.fetch_add(1, Ordering::Relaxed).to_string() == at || step == at;
        match action {
            "die" if is_now => std::process::exit(DIED),
            "terminate" if is_now => signal_hook::low_level::raise(signal_hook::consts::SIGTERM)?,
            "meet" if is_now => _ = Ran::of(&mut child_with(&format!("none none {system}")), b"").exits(0),
            "fail" if is_now => return Err(io::ErrorKind::StorageFull.into()),
            "save" if is_now => ["late.txt", "notes.txt"].iter().try_for_each(|name| {
                std::fs::write("new", "late").and_then(|()| std::fs::rename("new", format!("output/r/{name}")))
            })?,
            _ => {}
        }
        match (step, system) {
            ("exchange", "no-exchange") | ("lock", "no-locks") => Err(io::ErrorKind::Unsupported.into()),
            ("keep", "shared") => Err(io::ErrorKind::PermissionDenied.into()),
            ("exchange" | "retire", "image") | ("replace", "volume") => Err(io::ErrorKind::CrossesDevices.into()),
            ("exchange" | "retire", "volume") => Err(io::ErrorKind::ResourceBusy.into()),
            _ => Ok(()),
        }
    }
    if std::env::var("STEP_PLAN").is_ok() {
        oddsmith::internal::BEFORE_STEP.set(before).unwrap();
        oddsmith::internal::stop_on_request();
        let result = oddsmith::build("scenarios", "output", &oddsmith::Options::default());
        eprintln!("{} steps", STEPS.load(Ordering::Relaxed));
        std::process::exit(result.inspect_err(|error| eprintln!("{error}")).is_err().into());
    }
}

fn steps(replacement: &Replacement, system: &str) -> usize {
    replacement.reset();
    replacement.build_with(&format!("none none {system}")).exits(0).err.split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "slow"]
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
    for system in ["plain", "no-exchange"] {
        let (mut seen, mut gaps) = (std::collections::BTreeSet::new(), 0);
        for step in 0..steps(&replacement, system) {
            replacement.reset();
            replacement.build_with(&format!("die {step} {system}")).exits(DIED);
            if !replacement.project.path("output/r").exists() {
                // Between two renames there is no report. Any next run puts the old one back.
                gaps += 1;
                replacement.project.run("build gone.toml").exits(2);
            }
            seen.insert(replacement.is_new());
            replacement.recovers();
        }
        let can_exchange = system == "plain" && cfg!(any(target_os = "linux", target_vendor = "apple"));
        assert_eq!((seen.len(), gaps), (2, usize::from(!can_exchange)));
    }
}

#[test]
fn a_failure_at_each_step_of_the_swap_leaves_a_whole_report() {
    let replacement = Replacement::new(4);
    for system in ["plain", "no-exchange"] {
        for step in 0..steps(&replacement, system) {
            replacement.reset();
            let succeeded = replacement.build_with(&format!("fail {step} {system}")).code == Some(0);
            assert!(replacement.is_new() || !succeeded);
            replacement.recovers();
        }
    }
}

/// Cuts short, at each step, the replacement of a report whose folder cannot be moved.
fn never_shows_two_builds(system: &str, actions: &[&str]) {
    let (replacement, mut partial) = (Replacement::new(4), 0);
    for step in 0..steps(&replacement, system) {
        for action in actions {
            replacement.reset();
            replacement.build_with(&format!("{action} {step} {system}"));
            let mut found = replacement.published();
            found.remove("r/.oddsmith-arriving");
            let is_part_of = |whole: &Files| found.iter().all(|(name, bytes)| whole.get(name) == Some(bytes));
            assert!(is_part_of(&replacement.old) || is_part_of(&replacement.new), "{action} at step {step}");
            if found != replacement.old && found != replacement.new {
                assert!(
                    *action == "die" && (!found.contains_key("r/index.html") || found.len() == replacement.new.len())
                );
                partial += 1;
                replacement.project.run("build gone.toml").exits(2);
                assert!(replacement.is_new());
            }
            replacement.recovers();
        }
    }
    assert!(partial > 0, "the files were not replaced one by one");
}

#[test]
fn a_report_in_a_containers_image_never_shows_two_builds_and_is_made_whole_by_any_next_run() {
    never_shows_two_builds("image", &["die"]);
}

#[test]
#[ignore = "slow"]
fn so_it_is_with_a_report_on_a_volume_or_shared_with_another_user() {
    for system in ["image", "volume", "shared"] {
        never_shows_two_builds(system, &["die", "fail"]);
    }
}

#[test]
fn sigterm_stops_a_build_at_once_but_not_while_the_report_is_in_pieces() {
    let replacement = Replacement::new(4);
    for (plan, is_new) in [("sync plain", false), ("rename no-exchange", true), ("replace image", true)] {
        replacement.reset();
        assert_eq!(replacement.build_with(&format!("terminate {plan}")).code, None, "{plan}");
        assert_eq!(replacement.is_new(), is_new, "{plan}");
        replacement.recovers();
    }
}

/// Runs a shell script as the first process of a namespace of its own, as in a container. Only root may.
#[cfg(target_os = "linux")]
fn container(project: &Project, script: &str) -> Option<Command> {
    let unshare = |script: &str| {
        let mut command = Command::new("unshare");
        command.args(["--mount", "--pid", "--kill-child", "sh", "-ec", script, crate::support::BINARY]);
        command.current_dir(project.path(""));
        command
    };
    let is_allowed = unshare("true").output().is_ok_and(|ran| ran.status.success());
    if !is_allowed {
        eprintln!("skipped: this test needs `unshare`, as root");
    }
    is_allowed.then(|| unshare(script))
}

#[cfg(target_os = "linux")]
#[test]
fn the_first_process_of_a_container_obeys_sigterm() {
    let replacement = Replacement::new(4);
    replacement.reset();
    let endless = "simulate = { trials = 1e10 }\ngrid = { stones = 3, p = 0.5, q = 0.5 }";
    replacement.project.scenario(&crate::support::table_text("coin", endless));
    let Some(mut container) = container(&replacement.project, "exec \"$0\" build --quiet --jobs 1") else { return };
    let mut container = container.spawn().unwrap();
    while !replacement.has_work_folder() {
        assert_eq!(container.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let mut kill = Command::new("pkill");
    assert!(kill.args(["-TERM", "--parent", &container.id().to_string()]).status().unwrap().success());
    assert_eq!(container.wait().unwrap().code(), Some(143));
    assert!(!replacement.is_new());
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_is_replaced_on_a_real_overlay_and_on_a_real_mount() {
    let overlay = "mkdir layer && mount -t tmpfs none layer && mkdir layer/upper layer/work
        mount -t overlay none -o lowerdir=output,upperdir=layer/upper,workdir=layer/work,redirect_dir=off output";
    for mount in [overlay, "mount --bind output/r output/r"] {
        let replacement = Replacement::new(4);
        replacement.reset();
        let script = format!("({mount}) || exit {DIED}\n\"$0\" build\ncp -r output seen");
        let Some(mut container) = container(&replacement.project, &script) else { return };
        let ran = Ran::of(&mut container, b"");
        if ran.code == Some(DIED) {
            eprintln!("skipped: {}", ran.err);
            continue;
        }
        ran.exits(0);
        assert_same_files(&replacement.project.files("seen"), &replacement.new);
    }
}

#[test]
fn without_locks_a_dead_run_is_cleared_up_and_of_two_live_ones_the_later_publishes() {
    let replacement = Replacement::new(4);
    for at in ["sync", "exchange", "forget"] {
        replacement.reset();
        replacement.build_with(&format!("die {at} no-locks")).exits(DIED);
        replacement.build_with("none none no-locks").exits(0);
        assert!(replacement.is_new() && !replacement.has_work_folder());
    }
    for at in ["sync", "keep", "exchange"] {
        replacement.reset();
        replacement.build_with(&format!("meet {at} no-locks")).exits(1).says(&["in use by another run"]);
        assert!(replacement.is_new() && !replacement.has_work_folder());
    }
}

#[test]
fn a_file_saved_during_the_swap_is_not_lost() {
    let replacement = Replacement::new(4);
    for system in ["plain", "no-exchange"] {
        replacement.reset();
        replacement.build_with(&format!("save exchange {system}")).exits(0);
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
