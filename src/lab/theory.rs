//! Knuth's figures for a uniform tree, as exact integers.
//!
//! Each function returns `None` if its result does not fit in a `u128`.
//!
//! ```
//! use plyward::lab::theory;
//!
//! assert_eq!(theory::minimal(5, 7), Some(749));
//! assert_eq!(theory::cumulative(5, 7), Some(1239));
//! assert_eq!(theory::maximal(36, 25), None);
//! ```

/// The leaves that alpha-beta evaluates under perfect ordering: w^⌈d/2⌉ + w^⌊d/2⌋ − 1.
pub fn minimal(width: u32, depth: u16) -> Option<u128> {
    maximal(width, depth.div_ceil(2))?.checked_add(maximal(width, depth / 2)?.saturating_sub(1))
}

/// All the leaves, which is what the worst tree needs: w^d.
pub fn maximal(width: u32, depth: u16) -> Option<u128> {
    u128::from(width).checked_pow(depth.into())
}

/// The sum of [`minimal`] over the depths from 1 to `depth`: the least that iterative deepening needs.
pub fn cumulative(width: u32, depth: u16) -> Option<u128> {
    (1..=depth).try_fold(0u128, |sum, depth| sum.checked_add(minimal(width, depth)?))
}

/// The ratio of [`cumulative`] to its value one ply earlier. It is `None` at depth 1 too.
pub fn branching(width: u32, depth: u16) -> Option<f64> {
    let before = cumulative(width, depth.checked_sub(1)?).filter(|&before| before > 0)?;
    Some(cumulative(width, depth)? as f64 / before as f64)
}
