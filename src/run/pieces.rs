use std::ops::Range;

/// Cuts a range into pieces of this size, and a shorter one at the end if need be.
pub(crate) fn pieces(range: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> + Send {
    (0..(range.end - range.start).div_ceil(size)).map(move |piece| {
        let start = range.start + piece * size;
        start..range.end.min(start.saturating_add(size))
    })
}
