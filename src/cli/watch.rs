//! `build --watch`: builds again whenever an input changes.
//!
//! It looks at each input by its path a few times a second. That follows a save by rename, a file that does not exist
//! yet and a folder on a network alike, and it cannot see what the build writes.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::error::{Diagnostics, Result};
use crate::run::Builder;
use crate::scenario::{Scenario, find_files, find_index};

const INTERVAL: Duration = Duration::from_millis(200);

/// A path, and what tells one version of its file from the next, if there is a file.
#[derive(PartialEq)]
struct Version(PathBuf, Option<(u64, Option<SystemTime>, u64)>);

impl Version {
    fn of(path: &Path) -> Self {
        let stamp = path.metadata().ok().map(|file| {
            // A file that is moved into place may have the size and the time of the one before.
            #[cfg(unix)]
            let identity = std::os::unix::fs::MetadataExt::ino(&file);
            #[cfg(not(unix))]
            let identity = 0;
            (file.len(), file.modified().ok(), identity)
        });
        Self(path.to_owned(), stamp)
    }
}

/// Only a signal ends it.
pub(super) fn watch(paths: &[PathBuf], builder: &Builder, mut build: impl FnMut() -> Result<()>) -> ! {
    let Builder { limits, listener, .. } = *builder;
    let scenarios = || find_files(paths).into_iter().flatten();
    let own_versions = || scenarios().chain(find_index(paths)).map(|file| Version::of(&file)).collect::<Vec<_>>();
    loop {
        // Each version is noted before its file is read, so a save during the build brings on another.
        let own = own_versions();
        let loaded = scenarios().filter_map(|file| Scenario::load(&file, limits, &mut Diagnostics::default()));
        let named: Vec<PathBuf> = loaded.flat_map(|scenario| scenario.input_paths).collect();
        let named_versions = || named.iter().map(|file| Version::of(file)).collect::<Vec<_>>();
        let built = (own, named_versions());
        build().unwrap_or_else(|error| listener.fail(error));
        listener.say("Watching for changes. Ctrl-C stops.");

        // A file that is still being written is left until it has come to rest.
        let mut earlier = None;
        loop {
            std::thread::sleep(INTERVAL);
            let now = (own_versions(), named_versions());
            if now != built && earlier.as_ref() == Some(&now) {
                break;
            }
            earlier = Some(now);
        }
    }
}
