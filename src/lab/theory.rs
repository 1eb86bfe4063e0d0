//! What alpha-beta costs on a uniform tree: Knuth's best and worst case as exact integers, and the
//! average case.
//!
//! A function that counts leaves returns `None` if the count does not fit in a `u128`. [`average`]
//! returns `None` if the whole tree's count does not fit.
//!
//! ```
//! use plyward::lab::theory;
//!
//! assert_eq!(theory::minimal(5, 7), Some(749));
//! assert_eq!(theory::cumulative(5, 7), Some(1239));
//! assert_eq!(theory::maximal(36, 25), None);
//! assert!((theory::average(2, 2).unwrap() - 11.0 / 3.0).abs() < 1e-9);
//! ```

/// The leaves that alpha-beta evaluates under perfect ordering: w^⌈d/2⌉ + w^⌊d/2⌋ − 1.
pub fn minimal(width: u32, depth: u16) -> Option<u128> {
    maximal(width, depth.div_ceil(2))?.checked_add(maximal(width, depth / 2)?.saturating_sub(1))
}

/// The number of leaves, all of which alpha-beta evaluates in the worst case: w^d.
pub fn maximal(width: u32, depth: u16) -> Option<u128> {
    u128::from(width).checked_pow(depth.into())
}

/// The sum of [`minimal`] over the depths from 1 to `depth`: the least that iterative deepening needs.
pub fn cumulative(width: u32, depth: u16) -> Option<u128> {
    (1..=depth).try_fold(0u128, |sum, depth| sum.checked_add(minimal(width, depth)?))
}

/// The ratio of [`cumulative`] to its value one ply earlier. `None` on overflow, and also at depth 1.
pub fn branching(width: u32, depth: u16) -> Option<f64> {
    let before = cumulative(width, depth.checked_sub(1)?).filter(|&before| before > 0)?;
    Some(cumulative(width, depth)? as f64 / before as f64)
}

/// The leaves that alpha-beta evaluates on average, if all leaves differ and every order of them is
/// equally likely. The result is an integral, computed to about seven digits.
pub fn average(width: u32, depth: u16) -> Option<f64> {
    if maximal(width, depth)? <= 1 {
        return Some(maximal(width, depth)? as f64);
    }
    // A leaf is evaluated if α < β there. α is the best of the elder siblings along its path at
    // MAX's nodes and β the same at MIN's, so the two are independent, and the sum over all paths
    // falls into one factor for each ply. What is left is to integrate over the value of α.
    let at = |above: f64| Threshold::new(width, depth, above);
    let (lowest, fair) = (at(1.0), at(1.0 - fair_chance(width)));
    let tolerance = 1e-7 * fair.alpha_below * fair.beta_above;
    let (mut sum, mut pieces) = (lowest.beta_above, vec![(lowest, fair), (fair, at(0.0))]);
    while let Some((from, to)) = pieces.pop() {
        let middle = at(from.above.midpoint(to.above));
        let doubt = (to.alpha_below - from.alpha_below) * (from.beta_above - to.beta_above);
        if doubt > tolerance && middle.above != from.above && middle.above != to.above {
            pieces.extend([(from, middle), (middle, to)]);
        } else {
            // Richardson's extrapolation from one trapezium and from two.
            sum += (4.0 * (from.area(middle) + middle.area(to)) - from.area(to)) / 3.0;
        }
    }
    Some(sum)
}

/// Pearl's branching factor: what one more ply multiplies the [`average`] by, in the limit. It is
/// ξ / (1 − ξ), where ξ^w + ξ = 1.
pub fn average_branching(width: u32) -> f64 {
    let chance = fair_chance(width);
    chance / (1.0 - chance)
}

/// The root ξ of x^w + x = 1. If the player to move at a leaf has won with this chance, the player
/// to move at any node can win with the same.
///
/// P-games depend on its every bit, so it is frozen, and uses only what IEEE 754 fixes.
pub(crate) fn fair_chance(width: u32) -> f64 {
    let power = |x: f64| {
        let bits = (0..u32::BITS).rev().map(|bit| width >> bit & 1 == 1);
        bits.fold(1.0, |power: f64, is_set| power * power * if is_set { x } else { 1.0 })
    };
    let steps = std::iter::successors(Some(0.5), |step| Some(step / 2.0)).take(52);
    steps.fold(0.0, |x, step| if power(x + step) + x + step <= 1.0 { x + step } else { x })
}

/// A value, and how α and β stand to it.
#[derive(Clone, Copy)]
struct Threshold {
    /// The chance that a leaf is above the value.
    above: f64,
    /// The chance that α is below the value, summed over MAX's choices along a path.
    alpha_below: f64,
    /// The chance that β is above it, summed over MIN's.
    beta_above: f64,
}

impl Threshold {
    fn new(width: u32, depth: u16, above: f64) -> Self {
        // `good` is the chance that a move takes its player past the value.
        let (width, mut good, mut sums) = (f64::from(width), above, [1.0; 2]);
        for ply in 0..usize::from(depth) {
            let log_none_good = width * (-good).ln_1p();
            sums[ply % 2] *= if good > 1e-100 { -log_none_good.exp_m1() / good } else { width };
            good = log_none_good.exp();
        }
        Self { above, alpha_below: sums[0], beta_above: sums[1] }
    }

    fn area(self, to: Self) -> f64 {
        (to.alpha_below - self.alpha_below) * self.beta_above.midpoint(to.beta_above)
    }
}
