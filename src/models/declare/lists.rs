//! Joins lists while the program is compiled, which the standard library cannot do yet.

pub(crate) const fn total_len<T>(lists: &[&[T]]) -> usize {
    match lists {
        [] => 0,
        [first, rest @ ..] => first.len() + total_len(rest),
    }
}

/// One list after another, where `LEN` is their [`total_len`] and the first is not empty.
pub(crate) const fn joined<T: Copy, const LEN: usize>(mut lists: &[&[T]]) -> [T; LEN] {
    assert!(total_len(lists) == LEN);
    let mut all = [lists[0][0]; LEN];
    let mut unfilled = all.as_mut_slice();
    while let [list, rest @ ..] = lists {
        let (front, back) = unfilled.split_at_mut(list.len());
        front.copy_from_slice(list);
        (unfilled, lists) = (back, rest);
    }
    all
}
