//! The learning-rate schedule: the size of each weight's steps, chosen from a survey of the game.
//!
//! Steps are divided by the mean square of their gradient. So they undo about the same share of an
//! error in any game, whatever the scale of a feature and however often a pattern comes.

use super::board::{Layout, View};
use super::model::Body;
use super::tuples::Tuples;

/// The share of an error that the first step undoes through the cells.
const BODY_STEP: f32 = 0.3;
/// Patterns are counted on boards with about so many cells in all. A large board shows many at once.
const MOST_COUNTED_CELLS: usize = 1 << 20;

/// Each weight's first step, which all threads share. [`Batch`](super::rounds::Batch) lets it decay.
pub(super) struct Schedule<'a> {
    pub layout: &'a Layout,
    pub body: &'a Body,
    /// The first step of the body's weights.
    pub body_step: f32,
    /// For tuples: the entries of one phase.
    pub entries: Vec<TupleEntry>,
    /// What each feature's step is multiplied by.
    pub feature_gains: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct TupleEntry {
    /// What the entry's step is multiplied by.
    pub gain: f32,
    /// The entries that must keep equal weights form a ring.
    pub next_twin: u32,
}

impl<'a> Schedule<'a> {
    /// The schedule that suits `views`, which are typical boards.
    pub fn new(layout: &'a Layout, body: &'a Body, views: &[View]) -> Self {
        let mean =
            |of: &dyn Fn(&View) -> f32| views.iter().map(of).sum::<f32>() / views.len() as f32;
        let (entries, gradient) = match body {
            Body::Tuples(tuples) => entries(tuples, layout, views),
            _ => {
                let inputs =
                    mean(&|view| view.cells().iter().filter(|&&it| it != 0).count() as f32);
                (Vec::new(), (1.0 + inputs) * layout.symmetries.len() as f32)
            }
        };
        let gain = |place: usize| match mean(&|view| view.features[place].powi(2)) {
            0.0 => 1.0,
            square => square.recip(),
        };
        let feature_gains = (0..layout.features.len()).map(gain).collect();
        Self { layout, body, body_step: BODY_STEP / gradient.max(1.0), entries, feature_gains }
    }
}

/// The entries, and the mean square of the gradient under their gains.
fn entries(tuples: &Tuples, layout: &Layout, views: &[View]) -> (Vec<TupleEntry>, f32) {
    let (representatives, mut sums) = (tuples.representatives(), tuples.sums(layout));
    // The mean square of how often a board shows each pattern.
    let mut squares = vec![0.0; tuples.size];
    let views = views.iter().step_by((views.len() * layout.cells).div_ceil(MOST_COUNTED_CELLS));
    let (mut counts, mut shown) = (vec![0_u32; tuples.size], Vec::new());
    for view in views.clone() {
        for entry in tuples.entries(&mut sums, view) {
            let pattern = representatives[entry] as usize;
            if counts[pattern] == 0 {
                shown.push(pattern);
            }
            counts[pattern] += 1;
        }
        for pattern in shown.drain(..) {
            let count = std::mem::take(&mut counts[pattern]);
            squares[pattern] += count.pow(2) as f32 / views.len() as f32;
        }
    }
    let mut gains: Vec<f32> = squares.iter().map(|square| square.max(1.0).recip()).collect();
    tuples.empty_entries().for_each(|entry| gains[entry] = 0.0);
    let mut rings: Vec<u32> = (0..tuples.size as u32).collect();
    for (entry, &first) in representatives.iter().enumerate() {
        rings.swap(entry, first as usize);
    }
    let entry =
        |(next_twin, first): (u32, u32)| TupleEntry { gain: gains[first as usize], next_twin };
    let gradient = squares.iter().zip(&gains).map(|(square, gain)| square * gain).sum();
    (rings.into_iter().zip(representatives).map(entry).collect(), gradient)
}
