//! Writes out the files that ship inside the binary.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::error::{IoContext, Result};
use crate::run::Listener;

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

const SLURM_SCRIPT: &[u8] = include_bytes!("oddsmith-slurm.sh");

pub(super) fn init(folder: &Path, with_slurm: bool, listener: &dyn Listener) -> Result<()> {
    let scenarios = folder.join("scenarios");
    fs::create_dir_all(&scenarios).on("create", &scenarios)?;
    let bundled = SCENARIOS.files().map(|file| (scenarios.join(file.path()), file.contents()));
    let script = with_slurm.then(|| (folder.join("oddsmith-slurm.sh"), SLURM_SCRIPT));
    for (path, bytes) in bundled.chain(script) {
        let is_new = create(&path, bytes).on("write", &path)?;
        listener.say(&format!("{} {}", if is_new { "wrote" } else { "kept the existing" }, path.display()));
    }
    listener.say("Next: oddsmith build");
    Ok(())
}

/// False if the file exists. A failed write leaves nothing that a later run would keep.
fn create(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if bytes.starts_with(b"#!") { 0o777 } else { 0o666 });
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => file?.write_all(bytes).map(|()| true).inspect_err(|_| drop(fs::remove_file(path))),
    }
}
