//! A stable sort for reports and other code that is not hot.
//!
//! The standard library compiles its whole sort anew for each comparison. This one is compiled once.

use std::cmp::Ordering;

/// The indices below `length`, in the order that `compare` gives them.
pub(crate) fn argsort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..length);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Sorts `items` as [`slice::sort_by`] does.
pub(crate) fn sort_by<T: Clone>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let unsorted = items.to_vec();
    let indices = argsort(items.len(), &|a, b| compare(&unsorted[a], &unsorted[b]));
    for (item, index) in items.iter_mut().zip(indices) {
        item.clone_from(&unsorted[index]);
    }
}
