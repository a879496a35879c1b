use crate::digest::Digest;
use crate::report::view::Outline;

/// Changes whenever the scenario, a file that it reads or the program's version does.
pub(crate) fn fingerprint(outline: &Outline) -> String {
    fingerprint_in(crate::VERSION, outline)
}

/// The fingerprint that some version of the program gives.
pub(crate) fn fingerprint_in(version: &str, outline: &Outline) -> String {
    let inputs = outline.inputs.iter().map(|(_, digest)| digest.sha256.as_str());
    let parts: Vec<&str> = [version, &outline.name, &outline.text].into_iter().chain(inputs).collect();
    Digest::of(parts.join("\0").as_bytes()).sha256
}
