//! Writes out the files that ship inside the binary.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::build::Listener;
use crate::error::{IoContext, Result};

macro_rules! bundled {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../../", $path)))),*] };
}

const SCENARIOS: &[(&str, &str)] = bundled![
    "scenarios/blackjack-edge.toml",
    "scenarios/blackjack-shoes.toml",
    "scenarios/blackjack-strategy.toml",
    "scenarios/coin.toml",
    "scenarios/dealer.toml",
    "scenarios/dealer-peek.toml",
    "scenarios/dice.toml",
];

const SLURM_SCRIPT: (&str, &str) = ("oddsmith-slurm.sh", include_str!("oddsmith-slurm.sh"));

pub fn init(folder: &Path, with_slurm: bool, listener: &dyn Listener) -> Result<()> {
    let scenarios = folder.join("scenarios");
    fs::create_dir_all(&scenarios).on("create", &scenarios)?;
    for (name, text) in SCENARIOS.iter().chain(with_slurm.then_some(&SLURM_SCRIPT)) {
        let path = folder.join(name);
        let is_new = create(&path, text).on("write", &path)?;
        listener.say(&format!("{} {}", if is_new { "wrote" } else { "kept the existing" }, path.display()));
    }
    listener.say("Next: oddsmith build");
    Ok(())
}

/// False if the file exists. A failed write leaves nothing that a later run would keep.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if text.starts_with("#!") { 0o777 } else { 0o666 });
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => file?.write_all(text.as_bytes()).map(|()| true).inspect_err(|_| drop(fs::remove_file(path))),
    }
}
