//! A network with one hidden layer, whose inputs say which kind stands on which cell.
//!
//! Each symmetry shows the same units another image of the board, and their outputs add up. So
//! symmetric positions get exactly the same value.

use rand::{Rng, RngExt};

use super::board::{Layout, View};
use super::sums::{Chunk, LANES, Sums};

const DEFAULT_UNITS: usize = 64;
/// The outputs' share of a step. They take part in every position, where a row takes part in few.
const OUTPUT_STEP: f32 = 0.1;

/// The weights are the rows of the inputs, the units' biases, and their outputs in each phase. The
/// row of an empty cell is always 0.
#[derive(Clone, Debug)]
pub(super) struct Network {
    /// The units for each image of the board: a multiple of [`LANES`].
    pub units: usize,
    inputs: usize,
    phases: usize,
}

/// The three parts of the weights.
#[derive(Default)]
pub(super) struct Layers<T> {
    pub rows: T,
    pub biases: T,
    pub outputs: T,
}

impl Network {
    pub fn new(layout: &Layout, units: usize) -> Self {
        Self { units, inputs: layout.cells * layout.kinds, phases: layout.phases }
    }

    /// The units for each image, such that there are about as many in all as pay for their time.
    pub fn default_units(layout: &Layout) -> usize {
        (DEFAULT_UNITS / layout.symmetries.len()).next_multiple_of(LANES).max(LANES)
    }

    pub fn size(&self) -> usize {
        (self.inputs + 1 + self.phases) * self.units
    }

    pub fn layers<'a, T>(&self, weights: &'a [T]) -> Layers<&'a [Chunk<T>]> {
        let width = self.units / LANES;
        let (rows, rest) = weights.as_chunks().0.split_at(self.inputs * width);
        let (biases, outputs) = rest.split_at(width);
        Layers { rows, biases, outputs }
    }

    fn layers_mut<'a>(&self, weights: &'a mut [f32]) -> Layers<&'a mut [f32]> {
        let (rows, rest) = weights.split_at_mut(self.inputs * self.units);
        let (biases, outputs) = rest.split_at_mut(self.units);
        Layers { rows, biases, outputs }
    }

    /// Small random weights, since equal units would stay equal. Half the units count for the
    /// player to move, and half against.
    pub fn initialise(&self, layout: &Layout, weights: &mut [f32], random: &mut impl Rng) {
        let Layers { rows, biases, outputs } = self.layers_mut(weights);
        for (input, row) in rows.chunks_mut(self.units).enumerate() {
            if input % layout.kinds != 0 {
                row.fill_with(|| random.random_range(-0.1..0.1));
            }
        }
        biases.fill(0.1);
        for (unit, output) in outputs.iter_mut().enumerate() {
            *output = if unit % 2 == 0 { 0.2 } else { -0.2 };
        }
    }

    /// The value of one image of a board.
    #[inline]
    pub fn value(&self, weights: &[f32], sums: &mut Sums<f32>, view: &View, phase: usize) -> f32 {
        let Layers { rows, outputs, .. } = self.layers(weights);
        let hidden = sums.of(view, rows);
        let mut totals = [0.0; LANES];
        for (hidden, output) in hidden.iter().zip(&outputs[phase * hidden.len()..]) {
            totals = std::array::from_fn(|at| totals[at] + positive(hidden[at]) * output[at]);
        }
        let quarters = totals.as_chunks::<4>().0.iter();
        quarters.fold([0.0; 4], |sum, it| std::array::from_fn(|at| sum[at] + it[at])).iter().sum()
    }

    /// Moves the weights by `step` times the gradient for one image of a board. `hidden` is room for
    /// the units.
    pub fn descend(
        &self,
        weights: &mut [f32],
        inputs: &[usize],
        phase: usize,
        step: f32,
        hidden: &mut Vec<f32>,
    ) {
        let Layers { rows, biases, outputs } = self.layers_mut(weights);
        let add =
            |sum: &mut [f32], more: &[f32]| sum.iter_mut().zip(more).for_each(|(a, b)| *a += b);
        biases.clone_into(hidden);
        inputs.iter().for_each(|input| add(hidden, &rows[input * self.units..]));
        for (unit, output) in hidden.iter_mut().zip(&mut outputs[phase * self.units..]) {
            let gradient = if *unit > 0.0 { *output } else { 0.0 };
            *output += step * OUTPUT_STEP * positive(*unit);
            *unit = step * gradient;
        }
        add(biases, hidden);
        inputs.iter().for_each(|input| add(&mut rows[input * self.units..], hidden));
    }

    /// The weights in the form that an evaluator reads: all images side by side, in wider rows.
    pub fn widened(&self, layout: &Layout, weights: &[i16]) -> Layers<Vec<Chunk<i16>>> {
        let Layers { rows, biases, outputs } = self.layers(weights);
        let (width, images) = (self.units / LANES, layout.symmetries.len());
        let mut wide = Vec::new();
        for input in 0..self.inputs {
            for symmetry in &layout.symmetries {
                let image = symmetry[input / layout.kinds] * layout.kinds + input % layout.kinds;
                wide.extend(&rows[image * width..][..width]);
            }
        }
        let outputs = outputs.chunks(width).flat_map(|phase| phase.repeat(images)).collect();
        Layers { rows: wide, biases: biases.repeat(images), outputs }
    }
}

/// Unlike `max`, this is one instruction.
#[inline(always)]
fn positive(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

/// The value of a board, in the square of the weights' unit.
#[inline(always)]
pub(super) fn whole_value(
    layers: &Layers<Vec<Chunk<i16>>>,
    sums: &mut Sums<i16>,
    view: &View,
    phase: usize,
) -> i32 {
    let hidden = sums.of(view, &layers.rows);
    let outputs = layers.outputs[phase * hidden.len()..].as_flattened();
    let product = |(&unit, &output): (&i16, &i16)| i32::from(unit.max(0)) * i32::from(output);
    hidden.as_flattened().iter().zip(outputs).map(product).fold(0, i32::wrapping_add)
}
