//! The vectors that the kernels work on, and which instructions they use. Every path gives the same bits.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x8};

/// How many shoes or hands are worked on together.
pub const LANES: usize = 8;

/// One figure for each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f64x8<S> {
    f64x8::load_array_ref(simd, &lanes.0)
}

/// The environment variable that names a path, for tests and benchmarks.
pub const VECTORS_VARIABLE: &str = "ODDSMITH_VECTORS";

/// The path in use: the one that is named, or else the fastest.
pub(crate) static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let named = std::env::var(VECTORS_VARIABLE).unwrap_or_default();
    let paths = paths();
    paths.iter().find(|(name, _)| *name == named).unwrap_or(&paths[0]).1
});

/// The names of the paths that this processor can run, fastest first.
pub fn vector_paths() -> Vec<&'static str> {
    paths().into_iter().map(|(name, _)| name).collect()
}

fn paths() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let vectors = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let vectors = [("native", Some(best))];
    vectors.into_iter().filter_map(|(name, level)| Some((name, level?))).chain([("none", Level::fallback())]).collect()
}
