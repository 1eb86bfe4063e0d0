//! A network with one hidden layer, whose inputs are the patterns on the board.
//!
//! Each pattern has a row of weights, one for each unit. So the units can weigh patterns against each other,
//! which a mere sum cannot. A tuple may be a single cell.
//!
//! Each symmetry shows the same units another image of the board, and their outputs add up. So
//! symmetric positions get exactly the same value.

use std::array::from_fn;

use rand::{Rng, RngExt};

use super::board::{Layout, View};
use super::patterns::{Patterns, Placed, Reading, Shown, Table, table_size, with_starts};

/// Units are worked on this many at a time, which the compiler does with vector instructions.
pub(super) const LANES: usize = 16;
/// The weights are kept as whole numbers of parts, so many to one.
pub(super) const PARTS: f32 = 512.0;
/// A pattern of one piece begins with random weights of up to this size.
const FIRST_WEIGHT: f32 = 0.1;
/// The length of the vector of all first outputs.
const FIRST_OUTPUTS: f32 = 3.0;
/// The step of the biases and the outputs. They take part in every position, where a row takes part in few.
const OUTPUT_STEP: f32 = 0.0007;

pub(super) type Chunk<T> = [T; LANES];

/// The weights are the rows of the patterns, the units' biases, and their outputs in each phase.
#[derive(Debug)]
pub(super) struct Network {
    pub tables: Vec<Table>,
    /// All tuples of the first image, then all of the second.
    pub patterns: Patterns,
    /// The units for each image: a multiple of [`LANES`].
    pub units: usize,
    /// The entries of all tables.
    pub rows: usize,
    phases: usize,
    pub images: usize,
    /// The tuples of one image.
    tuples: usize,
}

/// The three parts of the weights.
struct Layers<T> {
    rows: T,
    biases: T,
    outputs: T,
}

/// The units of all images side by side.
#[derive(Clone, Default)]
pub(super) struct Accumulator {
    /// Each unit's bias and weights. On a sparse board, only the rows that change are exchanged in them.
    sums: Vec<Chunk<i16>>,
    /// By phase.
    outputs: Vec<Chunk<i16>>,
    /// Room for the places of a board's rows.
    places: Vec<u32>,
}

impl Network {
    pub fn new(layout: &Layout, tables: Vec<Table>, units: usize) -> Self {
        let (tuples, mut placed) = (with_starts(&tables, layout), Vec::new());
        for (image, symmetry) in layout.symmetries.iter().enumerate() {
            placed.extend(tuples.iter().map(|&(start, tuple)| Placed {
                start,
                cells: tuple.iter().map(|&cell| symmetry[cell]).collect(),
                image,
            }));
        }
        let (patterns, images) = (Patterns::new(layout, &placed), layout.symmetries.len());
        let rows = tables.iter().map(|table| table_size(table, layout)).sum();
        Self {
            tuples: placed.len() / images,
            tables,
            patterns,
            units,
            rows,
            phases: layout.phases,
            images,
        }
    }

    /// The units for each image: about as many as pay for their time. Each costs an addition for each pattern that a
    /// move changes, and a weight for each entry.
    pub fn default_units(layout: &Layout, tables: &[Table]) -> usize {
        let (in_all, most) = if tables.iter().all(|table| table[0].len() == 1) {
            (128, 128)
        } else if tables.iter().any(|table| table.len() > 1) {
            (256, 64)
        } else {
            (32, 32)
        };
        (in_all / layout.symmetries.len()).clamp(1, most).next_multiple_of(LANES)
    }

    pub fn size(&self) -> usize {
        (self.rows + 1 + self.phases) * self.units
    }

    #[inline(always)]
    fn layers<'a, T>(&self, weights: &'a [T], phase: usize) -> Layers<&'a [Chunk<T>]> {
        let width = self.units / LANES;
        let (rows, rest) = weights.as_chunks().0.split_at(self.rows * width);
        Layers { rows, biases: &rest[..width], outputs: &rest[(1 + phase) * width..][..width] }
    }

    #[inline(always)]
    fn layers_mut<'a>(&self, weights: &'a mut [f32], phase: usize) -> Layers<&'a mut [Chunk<f32>]> {
        let width = self.units / LANES;
        let (rows, rest) = weights.as_chunks_mut().0.split_at_mut(self.rows * width);
        let (biases, outputs) = rest.split_at_mut(width);
        Layers { rows, biases, outputs: &mut outputs[phase * width..][..width] }
    }

    /// Half the units count for the player to move, and half against. Equal units would stay equal, so they get
    /// different biases, and random weights for the patterns of a single piece. The other rows start as zeros, and
    /// so take no room in the file unless they are learned.
    pub fn initialise(&self, layout: &Layout, weights: &mut [i16], random: &mut impl Rng) {
        let (rows, rest) = weights.split_at_mut(self.rows * self.units);
        let whole = |weight: f32| (weight * PARTS) as i16;
        for (start, tuple) in with_starts(&self.tables, layout) {
            for digit in 0..tuple.len() as u32 {
                for entry in (1..layout.kinds).map(|kind| start + kind * layout.kinds.pow(digit)) {
                    rows[entry * self.units..][..self.units]
                        .fill_with(|| whole(random.random_range(-FIRST_WEIGHT..FIRST_WEIGHT)));
                }
            }
        }
        let (biases, outputs) = rest.split_at_mut(self.units);
        biases.fill_with(|| whole(random.random_range(-0.02..0.05)));
        let size = whole(FIRST_OUTPUTS / ((self.units * self.images) as f32).sqrt());
        for (unit, output) in outputs.iter_mut().enumerate() {
            *output = if unit % 2 == 0 { size } else { -size };
        }
    }

    /// What [`total`](Self::total) keeps from one board to the next, for an empty board.
    pub fn accumulator(&self, weights: &[i16]) -> Accumulator {
        let outputs = |phase| self.layers(weights, phase).outputs.repeat(self.images);
        Accumulator {
            sums: self.layers(weights, 0).biases.repeat(self.images),
            outputs: (0..self.phases).flat_map(outputs).collect(),
            places: vec![0; self.patterns.starts.len()],
        }
    }

    /// The value of a board, in the square of the weights' unit.
    #[inline(always)]
    pub fn total(
        &self,
        weights: &[i16],
        (reading, accumulator): (&mut Reading, &mut Accumulator),
        view: &View,
        phase: usize,
    ) -> i32 {
        let Layers { rows, biases, .. } = self.layers(weights, phase);
        let (Accumulator { sums, outputs, places }, width) = (accumulator, biases.len());
        if self.patterns.is_sparse() {
            self.patterns.read_changes(
                reading,
                view,
                #[inline(always)]
                |image, old, new| {
                    let (old, new) = (&rows[old * width..][..width], &rows[new * width..][..width]);
                    for ((sum, old), new) in
                        sums[image * width..][..width].iter_mut().zip(old).zip(new)
                    {
                        *sum = from_fn(|at| sum[at].wrapping_sub(old[at]).wrapping_add(new[at]));
                    }
                },
            );
        } else {
            let numbers = self.patterns.read(reading, view);
            for ((place, start), &number) in
                places.iter_mut().zip(&self.patterns.starts).zip(numbers)
            {
                *place = (start + u32::from(number)) * width as u32;
            }
            for image in 0..self.images {
                let places = &places[image * self.tuples..][..self.tuples];
                for (chunk, bias) in biases.iter().enumerate() {
                    sums[image * width + chunk] = sum_of_rows(*bias, &rows[chunk..], places);
                }
            }
        }
        let outputs = outputs[phase * sums.len()..].as_flattened();
        let product = |(&sum, &output): (&i16, &i16)| i32::from(sum.max(0)) * i32::from(output);
        sums.as_flattened().iter().zip(outputs).map(product).fold(0, i32::wrapping_add)
    }

    /// The output for the patterns that are `shown`. It leaves the units' values in `hidden`.
    #[inline(always)]
    pub fn forward(
        &self,
        weights: &[f32],
        shown: &Shown,
        phase: usize,
        hidden: &mut [Chunk<f32>],
    ) -> f32 {
        let Layers { rows, biases, outputs } = self.layers(weights, phase);
        let (width, mut totals) = (biases.len(), [0.0; LANES]);
        for (entries, hidden) in shown.by_image().zip(hidden.chunks_exact_mut(width)) {
            for (chunk, hidden) in hidden.iter_mut().enumerate() {
                let mut sum = biases[chunk];
                for &entry in entries {
                    add_scaled(&mut sum, 1.0, &rows[entry as usize * width + chunk]);
                }
                // Unlike `max`, this is one instruction.
                *hidden = from_fn(|at| if sum[at] > 0.0 { sum[at] } else { 0.0 });
                totals = from_fn(|at| totals[at] + hidden[at] * outputs[chunk][at]);
            }
        }
        totals.iter().sum()
    }

    /// A step of gradient descent after [`forward`](Self::forward). Through its row, each pattern
    /// moves the output by about its gain times `error`.
    #[inline(always)]
    pub fn backward(
        &self,
        weights: &mut [f32],
        (shown, gains): (&Shown, &[f32]),
        phase: usize,
        hidden: &[Chunk<f32>],
        error: f32,
    ) {
        let Layers { rows, biases, outputs } = self.layers_mut(weights, phase);
        let (width, mut squares) = (biases.len(), [0.0; LANES]);
        for output in &*outputs {
            squares = from_fn(|at| squares[at] + output[at] * output[at]);
        }
        // About half the units are active.
        let step = 2.0 * error / squares.iter().sum::<f32>().max(0.01);
        for (chunk, (bias, output)) in biases.iter_mut().zip(outputs).enumerate() {
            let before = *output;
            for (entries, hidden) in shown.by_image().zip(hidden[chunk..].iter().step_by(width)) {
                let gradient = from_fn(|at| if hidden[at] > 0.0 { before[at] } else { 0.0 });
                for &entry in entries {
                    let entry = entry as usize;
                    add_scaled(&mut rows[entry * width + chunk], step * gains[entry], &gradient);
                }
                add_scaled(bias, OUTPUT_STEP * error, &gradient);
                add_scaled(output, OUTPUT_STEP * error, hidden);
            }
        }
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Chunk<f32>, factor: f32, more: &Chunk<f32>) {
    *sum = from_fn(|at| sum[at] + factor * more[at]);
}

#[inline(always)]
fn sum_of_rows(mut sum: Chunk<i16>, rows: &[Chunk<i16>], places: &[u32]) -> Chunk<i16> {
    let mut add = |&place: &u32| sum = from_fn(|at| sum[at].wrapping_add(rows[place as usize][at]));
    // The compiler unrolls no loop that checks bounds.
    let (fours, rest) = places.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut add));
    rest.iter().for_each(add);
    sum
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::learn::shapes;

    /// The definition, without any of the ways to be quick.
    fn plain_total(network: &Network, layout: &Layout, weights: &[i16], view: &View) -> i32 {
        let weight = |row: usize, unit: usize| i32::from(weights[row * network.units + unit]);
        let of_unit = |symmetry: &[usize], unit: usize| {
            let mut sum = weight(network.rows, unit);
            for (start, tuple) in with_starts(&network.tables, layout) {
                let kinds =
                    tuple.iter().rev().map(|&cell| usize::from(view.cells()[symmetry[cell]]));
                let number = kinds.fold(0, |number, kind| number * layout.kinds + kind);
                sum += weight(start + number, unit);
            }
            sum.max(0) * weight(network.rows + 1 + view.phase, unit)
        };
        let of_image =
            |symmetry| (0..network.units).map(|unit| of_unit(symmetry, unit)).sum::<i32>();
        layout.symmetries.iter().map(|symmetry| of_image(symmetry)).sum()
    }

    #[test]
    fn dense_and_sparse_boards_and_the_trainer_all_follow_the_definition() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for (layout, is_sparse) in [
            (Layout::grid(5, 4, 3).all_symmetries().phases(3), false),
            (Layout::grid(9, 8, 2), false),
            (Layout::grid(11, 11, 3).mirrored(), true),
            (Layout::cells(70, 5).tuples([[69, 0, 3], [3, 4, 64]]).phases(2), true),
        ] {
            let network = Network::new(&layout, shapes::tables(&layout, |_| 32), 32);
            assert_eq!(network.patterns.is_sparse(), is_sparse);
            let mut weights =
                Vec::from_iter((0..network.size()).map(|_| random.random_range(-20..20)));
            for (start, _) in with_starts(&network.tables, &layout) {
                weights[start * 32..][..32].fill(0);
            }
            let floats = Vec::from_iter(weights.iter().map(|&weight| f32::from(weight)));
            let (mut reading, mut accumulator) =
                (network.patterns.reading(), network.accumulator(&weights));
            let (mut view, mut shown) =
                (View::new(&layout), Shown::new(&network.patterns, network.images));
            let mut hidden = vec![[0.0; LANES]; 2 * network.images];
            for changes in 0..40 {
                for _ in 0..changes {
                    view.blocks.as_flattened_mut()[random.random_range(0..layout.cells)] =
                        random.random_range(0..layout.kinds) as u8;
                }
                view.phase = changes % layout.phases;
                let total = plain_total(&network, &layout, &weights, &view);
                assert_eq!(
                    network.total(&weights, (&mut reading, &mut accumulator), &view, view.phase),
                    total
                );
                shown.read(&network.patterns, &[], &view);
                assert_eq!(network.forward(&floats, &shown, view.phase, &mut hidden), total as f32);
            }
        }
    }
}
