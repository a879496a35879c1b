//! An output folder that several users share. Only root can act as other users, so for anyone else these
//! tests say that they are skipped. `.ci/run` runs as root.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{BINARY, Project, Ran, table_text};

/// Each is a user, and that user's only group.
const BUILDER: u32 = 61001;
const COLLEAGUE: u32 = 61002;
const WEB_SERVER: u32 = 61003;

/// A report that `BUILDER` has built, and whose scenario has changed since.
struct Server(Project);

impl Server {
    fn new() -> Option<Self> {
        let server = Self(Project::table("dealer", ""));
        if chown(server.0.path(""), Some(BUILDER), Some(BUILDER)).is_err() {
            eprintln!("skipped: this test needs root");
            return None;
        }
        // Other users may have no way into the folder that holds the program.
        if fs::hard_link(BINARY, server.0.path("oddsmith")).is_err() {
            assert!(Command::new("cp").arg(BINARY).arg(server.0.path("oddsmith")).status().unwrap().success());
        }
        for path in ["", "oddsmith", "scenarios", "scenarios/r.toml"] {
            server.set_mode(path, 0o755);
        }
        server.run_as(BUILDER, BUILDER, "build").exits(0);
        server.0.scenario(&table_text("coin", "grid = { stones = 1, p = 0.5, q = 0.5 }"));
        Some(server)
    }

    fn run_as(&self, user: u32, group: u32, arguments: &str) -> Ran {
        let mut command = Command::new(self.0.path("oddsmith"));
        command.args(arguments.split(' ')).current_dir(self.0.path("")).env("TMPDIR", "/tmp");
        Ran::of(command.uid(user).gid(group), b"")
    }

    #[track_caller]
    fn rebuilds_as(&self, user: u32, group: u32) {
        let ran = self.run_as(user, group, "build --force").exits(0);
        assert!(!ran.err.contains("warning"), "{}", ran.err);
        assert!(self.0.read("output/r/t.csv").contains("alice_wins"));
        assert!(!self.0.path("output/.oddsmith-work").exists());
        self.run_as(user, group, "build --verify").exits(0);
    }

    fn set_mode(&self, path: &str, mode: u32) {
        fs::set_permissions(self.0.path(path), Permissions::from_mode(mode)).unwrap();
    }

    fn give(&self, path: &str, user: u32, group: u32, mode: u32) {
        chown(self.0.path(path), Some(user), Some(group)).unwrap();
        self.set_mode(path, mode);
    }

    /// The user, the group and the mode.
    fn owner(&self, path: &str) -> (u32, u32, u32) {
        let found = fs::metadata(self.0.path(path)).unwrap();
        (found.uid(), found.gid(), found.mode() & 0o7777)
    }
}

#[test]
fn another_users_folder_in_a_report_stays_theirs() {
    for folder_mode in [0o755, 0o700] {
        let Some(server) = Server::new() else { return };
        server.0.write("output/r/more/notes.txt", "theirs");
        server.give("output/r/more", COLLEAGUE, COLLEAGUE, folder_mode);
        server.give("output/r/more/notes.txt", COLLEAGUE, COLLEAGUE, 0o644);
        for user in [BUILDER, 0, BUILDER] {
            server.rebuilds_as(user, user);
            assert_eq!(server.0.read("output/r/more/notes.txt"), "theirs");
            assert_eq!(server.owner("output/r/more"), (COLLEAGUE, COLLEAGUE, folder_mode));
            assert_eq!(server.owner("output/r/more/notes.txt"), (COLLEAGUE, COLLEAGUE, 0o644));
        }
    }
}

#[test]
fn another_users_file_in_a_report_stays_theirs() {
    for mode in [0o644, 0o600] {
        let Some(server) = Server::new() else { return };
        server.0.write("output/r/.htaccess", "theirs");
        server.give("output/r/.htaccess", COLLEAGUE, COLLEAGUE, mode);
        server.rebuilds_as(BUILDER, BUILDER);
        assert_eq!(server.0.read("output/r/.htaccess"), "theirs");
        assert_eq!(server.owner("output/r/.htaccess"), (COLLEAGUE, COLLEAGUE, mode));
    }
}

#[test]
fn a_report_keeps_its_group_whether_or_not_the_builder_is_in_it() {
    for (user, group) in [(BUILDER, BUILDER), (BUILDER, WEB_SERVER), (0, 0)] {
        for mode in [0o750, 0o2750] {
            let Some(server) = Server::new() else { return };
            server.give("output/r", BUILDER, WEB_SERVER, mode);
            server.rebuilds_as(user, group);
            assert_eq!(server.owner("output/r"), (BUILDER, WEB_SERVER, mode));
            if mode == 0o2750 {
                assert_eq!(server.owner("output/r/t.csv").1, WEB_SERVER);
            }
        }
    }
}

#[test]
fn a_rebuild_by_root_leaves_each_file_with_its_owner() {
    let Some(server) = Server::new() else { return };
    server.give("output/r/t.csv", BUILDER, WEB_SERVER, 0o644);
    server.rebuilds_as(0, 0);
    let (user, group, _) = server.owner("output/r/t.csv");
    assert_eq!((user, group), (BUILDER, WEB_SERVER));
    server.rebuilds_as(BUILDER, BUILDER);
}

#[test]
fn users_who_share_a_group_take_turns() {
    let Some(server) = Server::new() else { return };
    for folder in ["output", "output/r"] {
        server.give(folder, BUILDER, WEB_SERVER, 0o2775);
    }
    for user in [COLLEAGUE, BUILDER] {
        server.rebuilds_as(user, WEB_SERVER);
    }
}

/// Another user's run leaves this when it is killed.
#[test]
fn a_work_folder_that_cannot_be_deleted_stops_no_build() {
    let Some(server) = Server::new() else { return };
    server.0.write("output/.oddsmith-work/new/more/notes.txt", "theirs");
    server.give("output/.oddsmith-work/new/more", COLLEAGUE, COLLEAGUE, 0o755);
    server.run_as(BUILDER, BUILDER, "build").exits(0).says(&["warning", ".oddsmith-left-over-1"]);
    assert_eq!(server.0.read("output/.oddsmith-left-over-1/new/more/notes.txt"), "theirs");
    server.rebuilds_as(BUILDER, BUILDER);
}
