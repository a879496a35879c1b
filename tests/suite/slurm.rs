//! The script that `init --slurm` writes, beside stand-ins for Slurm's commands. `.ci/slurm-sweep.sh` runs it on
//! a real Slurm; these tests reach what one node cannot show.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::{BINARY, Project, Ran};

const SBATCH: &str = r#"echo "$*" >>sbatch.log
case " $* " in *" --quiet "* | *" -Q "*) ;; *) echo "$(wc -l <sbatch.log | tr -d ' ');second" ;; esac"#;

/// Its jobs are in a hidden partition.
const SQUEUE: &str = r#"echo "$*" >>squeue.log
case " $* " in *--clusters*) echo "CLUSTER: second" ;; esac
case " $* " in *" --all "*) cat queue ;; esac"#;

const SCONTROL: &str = r#"echo "$*" >>scontrol.log; cat config"#;

/// Says that the shards in the file `missing` are, and notes any other call.
const ODDSMITH: &str = r#"if [ "$1" = missing ]; then cat missing; else echo "$*" >>oddsmith.log; fi"#;

struct Cluster(Project);

impl Cluster {
    fn new(config: &str, missing: &[u32]) -> Self {
        let project = Project::table("dealer", "");
        project.write("sweep.sh", include_str!("../../src/cli/oddsmith-slurm.sh"));
        project.write("config", config).write("queue", "");
        project.write("missing", missing.iter().map(|shard| format!("{shard}\n")).collect::<String>());
        for (name, script) in [("sbatch", SBATCH), ("squeue", SQUEUE), ("scontrol", SCONTROL), ("oddsmith", ODDSMITH)] {
            let path = format!("bin/{name}");
            project.write(&path, format!("#!/bin/sh\n{script}\n"));
            fs::set_permissions(project.path(&path), Permissions::from_mode(0o755)).unwrap();
        }
        Self(project)
    }

    fn run(&self, arguments: &str, variables: &[(&str, &str)]) -> Ran {
        let path = format!("{}:{}", self.0.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.arg("sweep.sh").args(arguments.split_whitespace()).current_dir(self.0.path(""));
        Ran::of(command.env_clear().env("PATH", path).envs(variables.iter().copied()), b"")
    }

    /// Each array that was submitted: its offset, and the text of its indices.
    fn arrays(&self) -> Vec<(u32, String)> {
        let array = |call: &str| {
            let words: Vec<&str> = call.split(' ').collect();
            let after = |word: &str, places: usize| Some(words[words.iter().position(|own| *own == word)? + places]);
            Some((after("--as-shard", 2)?.parse().unwrap(), after("--array", 1)?.to_owned()))
        };
        self.0.read("sbatch.log").lines().filter_map(array).collect()
    }

    fn merge(&self) -> String {
        self.0.read("sbatch.log").lines().last().unwrap().to_owned()
    }
}

fn indices(list: &str) -> Vec<u32> {
    let range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse::<u32>().unwrap()..=last.parse().unwrap()
    };
    list.split(',').flat_map(range).collect()
}

#[test]
fn arrays_hold_each_missing_shard_once_and_keep_within_slurms_limits() {
    let all: Vec<u32> = (1..=5000).collect();
    let ragged: Vec<u32> = (1..=9000).filter(|shard| shard % 2 == 1 || shard % 10 == 0).collect();
    for (size, most_tasks, missing, arrays) in [
        (100_001, None, &all[..], 1),
        (1001, None, &all, 5),
        (100_001, Some(700), &all, 8),
        (100_001, None, &ragged, 6),
        (4, Some(1000), &[4, 7, 8, 12], 3),
    ] {
        let cap = most_tasks.map_or(String::new(), |most| format!(",max_array_tasks={most}"));
        let cluster = Cluster::new(&format!("MaxArraySize = {size}\nSchedulerParameters = defer{cap}\n"), missing);
        cluster.run("--shards 9000", &[]).exits(0);

        let mut submitted = Vec::new();
        for (offset, list) in cluster.arrays() {
            let tasks = indices(&list);
            assert!(list.len() < 4096 && tasks.len() <= most_tasks.unwrap_or(usize::MAX));
            assert!(tasks.iter().all(|&task| task < size));
            submitted.extend(tasks.iter().map(|task| offset + task));
        }
        assert_eq!(submitted, missing);
        let jobs: String = (1..=arrays).map(|job| format!(":{job}")).collect();
        assert!(cluster.merge().contains(&format!("--dependency afterany{jobs} ")), "{}", cluster.merge());
    }
}

fn small_cluster() -> Cluster {
    Cluster::new("MaxArraySize = 1001\n", &[1, 2])
}

#[test]
fn with_no_shard_missing_only_the_merge_is_submitted() {
    let cluster = Cluster::new("MaxArraySize = 1001\n", &[]);
    cluster.run("", &[]).exits(0).says(&["submitting 0 of 100"]);
    assert!(cluster.arrays().is_empty() && !cluster.merge().contains("--dependency"));
}

#[test]
fn the_merge_waits_for_the_shards_under_quiet() {
    let cluster = small_cluster();
    cluster.run("-- --quiet --time 10 -Q", &[]).exits(0);
    assert!(cluster.merge().contains("--time 10") && cluster.merge().contains("afterany:1 "));
}

#[test]
fn a_throttle_holds_for_all_the_arrays_together_and_not_for_the_merge() {
    let cluster = Cluster::new("MaxArraySize = 4\n", &[1, 2, 3, 4, 5]);
    cluster.run("--shards 5 --throttle 2", &[]).exits(0);
    assert_eq!(cluster.arrays(), [(0, "1-3%2".to_owned()), (4, "0-1%2".to_owned())]);
    let calls = cluster.0.read("sbatch.log");
    let waits: Vec<_> = calls.lines().map(|call| call.split(' ').find(|word| word.starts_with("afterany"))).collect();
    assert_eq!(waits, [None, Some("afterany:1"), Some("afterany:1:2")]);
    assert!(!cluster.merge().contains("--array"));
}

#[test]
fn options_that_would_break_the_sweep_are_refused() {
    let cluster = small_cluster();
    let calls = "--throttle 0, -- --array=1-4%2, -- --time 10 -a 1-4, -- --arr 1, -- --wait, -- -J mine, -- --job-name=mine, \
        -- --output mine.log, -- --chdir /, -- --wrap true";
    let said: String = calls.split(", ").map(|call| cluster.run(call, &[]).exits(2).err).collect();
    insta::assert_snapshot!(said);
    assert!(!cluster.0.path("sbatch.log").exists());
    cluster.run("-- --wait-all-nodes=1 --account odds -A odds --open-mode append", &[]).exits(0);
}

#[test]
fn jobs_in_a_hidden_partition_stop_a_second_submission() {
    let cluster = small_cluster();
    cluster.0.write("queue", "17_2\n");
    cluster.run("", &[]).exits(1).says(&["still queued or running"]);
    assert!(!cluster.0.path("sbatch.log").exists());
}

#[test]
fn every_command_goes_to_the_cluster_that_is_named() {
    for option in ["--clusters second", "--clusters=second", "-M second", "-Msecond"] {
        let cluster = small_cluster();
        cluster.run(&format!("-- {option}"), &[]).exits(0);
        assert!(cluster.merge().contains(option));
        for log in ["squeue.log", "scontrol.log"] {
            assert!(cluster.0.read(log).starts_with("--clusters=second "), "{option} in {log}");
        }
    }
    let cluster = small_cluster();
    cluster.run("-- -M first,second", &[]).exits(0);
    assert!(cluster.merge().contains("first,second --clusters=second "));
}

#[test]
fn a_job_uses_the_cores_that_it_was_given() {
    let cluster = small_cluster();
    let (task, node) = (("SLURM_ARRAY_TASK_ID", "1"), ("SLURM_CPUS_ON_NODE", "64"));
    cluster.run("--as-shard oddsmith 4 9", &[task, node, ("SLURM_CPUS_PER_TASK", "3")]).exits(0);
    cluster.run("--as-shard oddsmith 4 9", &[task, node]).exits(0);
    cluster.run("--as-merge oddsmith", &[node]).exits(0);
    let calls = "build --jobs 3 --shard 5/9\nbuild --jobs 64 --shard 5/9\nmerge --jobs 64\n";
    assert_eq!(cluster.0.read("oddsmith.log"), calls);
}

#[test]
fn a_folder_may_start_with_a_dash() {
    let cluster = small_cluster();
    symlink(BINARY, cluster.0.path("bin/real")).unwrap();
    cluster.run("--shards 1 --parts -x --out -y", &[("ODDSMITH", "real")]).exits(0);
    for call in cluster.0.read("sbatch.log").lines() {
        let (_, arguments) = call.split_once(" sweep.sh ").unwrap();
        cluster.run(arguments, &[("SLURM_ARRAY_TASK_ID", "1")]).exits(0);
    }
    assert!(cluster.0.read("-y/r/t.csv").starts_with("upcard,"));
}
