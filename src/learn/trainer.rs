//! Fits a model's weights to positions and their targets, by stochastic gradient descent.
//!
//! Each step is divided by the mean square of its gradient. So it undoes about the same share of an
//! error in any game, whatever the scale of a feature and however often a pattern comes.

use std::sync::Arc;

use super::board::View;
use super::learned::{Knowledge, Learned};
use super::model::{Body, Weights};
use super::network::{Chunk, LANES};
use super::patterns::Shown;
use super::replay::Samples;
use super::target::Target;
use crate::lanes::{Processor, with_lanes};

/// The share of an error that the first step undoes through the patterns.
const PATTERN_STEP: f32 = 0.9;
/// The share that it undoes through the features.
const HEAD_STEP: f32 = 0.003;
/// The gradients are measured on at most so many positions.
const MEASURED: usize = 4000;

pub(super) struct Trainer {
    /// The model as it was before this run.
    first: Arc<Knowledge>,
    target: Target,
    /// For each phase, the worth of having the move, and then the weight of each feature.
    head: Vec<f32>,
    weights: Weights<f32>,
    /// What the step of each pattern and of each feature is multiplied by.
    pattern_gains: Vec<f32>,
    feature_gains: Vec<f32>,
    /// For tuples: the entry that is trained in the place of each.
    representatives: Vec<u32>,
    batches: u64,
    view: View,
    shown: Option<Shown>,
    hidden: Vec<Chunk<f32>>,
}

impl Trainer {
    pub fn new(first: Arc<Knowledge>) -> Self {
        let Knowledge { layout, body, target, head, weights: whole, .. } = &*first;
        let mut weights = Weights::zeros(whole.len());
        weights
            .iter_mut()
            .zip(&**whole)
            .for_each(|(it, &whole)| *it = f32::from(whole) / body.parts());
        let (entries, images, units, representatives) = match &**body {
            Body::Tuples(tuples) => (tuples.size, 1, 0, tuples.representatives()),
            Body::Network(network) => {
                (network.rows, network.images, network.images * network.units, Vec::new())
            }
            Body::None => (0, 0, 0, Vec::new()),
        };
        Self {
            target: *target,
            head: head.iter().map(|weight| weight / target.scale()).collect(),
            weights,
            pattern_gains: vec![0.0; entries],
            feature_gains: vec![0.0; layout.features.len()],
            representatives,
            batches: 0,
            view: View::new(layout),
            shown: body.patterns().map(|patterns| Shown::new(patterns, images)),
            hidden: vec![[0.0; LANES]; units / LANES],
            first,
        }
    }

    /// The model as it is now, after so many further games.
    pub fn learned(&self, games: u64) -> Learned {
        let (first, mut weights) = (&*self.first, Weights::zeros(self.weights.len()));
        round_all(&self.weights, first.body.parts(), &mut weights);
        if let Body::Tuples(tuples) = &*first.body {
            for phase in weights.chunks_mut(tuples.size) {
                for (entry, &first) in self.representatives.iter().enumerate() {
                    phase[entry] = phase[first as usize];
                }
            }
        }
        Learned::new(Knowledge {
            name: first.name.clone(),
            layout: first.layout.clone(),
            target: self.target,
            games: first.games + games,
            body: first.body.clone(),
            head: self.head.iter().map(|weight| weight * self.target.scale()).collect(),
            weights,
            ..*first
        })
    }

    /// Takes one step for each position, in their order. `rate` is the share of the first step.
    pub fn train(&mut self, batch: &Samples, rate: f32) {
        self.batches += 1;
        // Play changes quickly at first, and then ever more slowly.
        if self.batches.is_power_of_two() {
            self.measure_gradients(batch);
        }
        with_lanes!(Processor::detect(), |_lanes| {
            for place in 0..batch.len() {
                let target = batch.show(place, &mut self.view);
                self.step(target, rate);
            }
        });
    }

    /// Sets the gains by the first positions of `batch`.
    fn measure_gradients(&mut self, batch: &Samples) {
        let places = 0..batch.len().min(MEASURED);
        let Self { pattern_gains, feature_gains, view, .. } = self;
        let (share, mut counts) = ((places.len() as f32).recip(), vec![0.0; pattern_gains.len()]);
        pattern_gains.fill(0.0);
        feature_gains.fill(0.0);
        for place in places {
            batch.show(place, view);
            for (square, feature) in feature_gains.iter_mut().zip(&view.features) {
                *square += share * feature * feature;
            }
            if let Some((shown, patterns)) = self.shown.as_mut().zip(self.first.body.patterns()) {
                shown.read(patterns, &self.representatives, view);
                let entries = || shown.all().iter().map(|&entry| entry as usize);
                entries().for_each(|entry| counts[entry] += 1.0);
                for entry in entries() {
                    let count: f32 = std::mem::take(&mut counts[entry]);
                    pattern_gains[entry] += share * count * count;
                }
            }
        }
        // A pattern that a board shows many times takes smaller steps. Some boards show more than the mean.
        let gradient: f32 = pattern_gains.iter().map(|square| square.min(1.0)).sum();
        let step = PATTERN_STEP / (gradient + 2.0);
        pattern_gains.iter_mut().for_each(|square| *square = step / square.max(1.0));
        feature_gains.iter_mut().for_each(|it| *it = if *it > 0.0 { it.recip() } else { 1.0 });
    }

    /// Moves the output for `view` towards `target`.
    #[inline(always)]
    fn step(&mut self, target: f32, rate: f32) {
        let Self { first, weights, view, hidden, pattern_gains, feature_gains, .. } = self;
        self.target.allow_for(target);
        let (phase, head) = (view.phase, weighted(&self.head, view, view.phase));
        let error_of = |body: f32| rate * self.target.error(target, head + body, first.has_dice);
        let error = match (&*first.body, &mut self.shown) {
            (Body::Tuples(tuples), Some(shown)) => {
                shown.read(&tuples.patterns, &self.representatives, view);
                let entries = || shown.all().iter().map(|&entry| entry as usize);
                let weights = &mut weights[phase * tuples.size..];
                let error = error_of(entries().map(|entry| weights[entry]).sum());
                entries().for_each(|entry| weights[entry] += error * pattern_gains[entry]);
                error
            }
            (Body::Network(network), Some(shown)) => {
                shown.read(&network.patterns, &[], view);
                let error = error_of(network.forward(weights, shown, phase, hidden));
                network.backward(weights, (shown, pattern_gains), phase, hidden, error);
                error
            }
            _ => error_of(0.0),
        };

        let features = || view.features.iter().zip(&*feature_gains);
        // Dividing by this keeps a feature that is far greater than usual from overshooting.
        let size = features().map(|(value, gain)| value * value * gain).sum::<f32>();
        let step = HEAD_STEP * error / (1.0 + size.max(view.features.len() as f32));
        let head = &mut self.head[phase * (1 + view.features.len())..];
        head[0] += step;
        for (weight, (value, gain)) in head[1..].iter_mut().zip(features()) {
            *weight += step * value * gain;
        }
    }
}

/// The worth of having the move, and the sum of the weighted features.
#[inline(always)]
pub(super) fn weighted(head: &[f32], view: &View, phase: usize) -> f32 {
    let weights = &head[phase * (1 + view.features.len())..];
    view.features.iter().zip(&weights[1..]).fold(weights[0], |sum, (a, b)| sum + a * b)
}

/// Puts the nearest whole number of `parts` for each weight into `whole`.
fn round_all(weights: &[f32], parts: f32, whole: &mut [i16]) {
    /// A sum with this has no fraction, and its lowest bits are the whole number. Unlike `round`, that
    /// is done with vector instructions.
    const SHIFT: f32 = (3 << 22) as f32;
    for (whole, weight) in whole.iter_mut().zip(weights) {
        *whole = ((weight * parts).clamp(-32767.0, 32767.0) + SHIFT).to_bits() as i16;
    }
}
