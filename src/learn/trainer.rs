//! One thread's copy of the model while it learns: its estimates, and its steps by TD(λ).

use super::board::View;
use super::model::Body;
use super::schedule::Schedule;
use super::sums::Sums;
use super::target::Target;

/// How far a position's target rests on the later positions, and not on the next.
const LAMBDA: f32 = 0.7;
/// Features alone estimate too roughly to learn much from their own estimates.
const LINEAR_LAMBDA: f32 = 0.95;
/// The share of an error that the first step undoes through the features.
const HEAD_STEP: f32 = 0.003;

/// A model's weights, in floats.
#[derive(Clone)]
pub(super) struct Weights {
    /// For each phase, the worth of having the move, and then the weight of each feature.
    pub head: Vec<f32>,
    pub body: Vec<f32>,
}

/// What happened in a position.
#[derive(Clone, Copy)]
pub(super) struct Ply {
    /// Whether a search could evaluate the position. Others are not learnt from.
    pub is_evaluated: bool,
    /// The output after the best move. `None` at a roll of the dice.
    pub best: Option<f32>,
    /// Whether the game went on by a worse move, so that its end says nothing of this position.
    pub is_explored: bool,
    pub turn_passed: bool,
}

pub(super) struct Trainer<'a> {
    schedule: &'a Schedule<'a>,
    pub target: Target,
    pub weights: Weights,
    /// The position that is to be estimated or recorded next.
    pub view: View,
    /// Recorded positions, of which the first `played` are this game's.
    steps: Vec<(View, Ply)>,
    played: usize,
    tuple_sums: Sums<i16>,
    /// For a network: each image of the board, with its sums.
    images: Vec<(View, Sums<f32>)>,
    inputs: Vec<usize>,
    hidden: Vec<f32>,
}

impl<'a> Trainer<'a> {
    pub fn new(schedule: &'a Schedule<'a>, target: Target, weights: Weights) -> Self {
        let Schedule { layout, body, .. } = *schedule;
        let (mut tuple_sums, mut images) = (Sums::new(layout, &[]), Vec::new());
        match body {
            Body::Tuples(tuples) => tuple_sums = tuples.sums(layout),
            Body::Network(network) => {
                let sums = Sums::new(layout, network.layers(&weights.body).biases);
                images = vec![(View::new(layout), sums); layout.symmetries.len()];
            }
            Body::None => {}
        }
        let (view, steps, inputs, hidden) = (View::new(layout), Vec::new(), Vec::new(), Vec::new());
        Self {
            schedule,
            target,
            weights,
            view,
            steps,
            played: 0,
            tuple_sums,
            images,
            inputs,
            hidden,
        }
    }

    pub fn start_game(&mut self) {
        self.played = 0;
        self.forget_sums();
    }

    fn forget_sums(&mut self) {
        if let Body::Network(network) = self.schedule.body {
            let biases = network.layers(&self.weights.body).biases;
            self.images.iter_mut().for_each(|(_, sums)| sums.restart(biases));
        }
    }

    fn phase(&self) -> usize {
        self.view.phase.min(self.schedule.layout.phases - 1)
    }

    /// The model's output for `view`.
    pub fn estimate(&mut self) -> f32 {
        let (phase, view) = (self.phase(), &self.view);
        let head = weighted(&self.weights.head, view, phase);
        match self.schedule.body {
            Body::Tuples(tuples) => {
                let weights = &self.weights.body[phase * tuples.size..][..tuples.size];
                head + tuples.total::<f32, f32>(weights, &mut self.tuple_sums, view)
            }
            Body::Network(network) => {
                let [(_, sums), others @ ..] = &mut self.images[..] else { return head };
                let mut total = head + network.value(&self.weights.body, sums, view, phase);
                for ((image, sums), symmetry) in
                    others.iter_mut().zip(&self.schedule.layout.symmetries[1..])
                {
                    image.player = view.player;
                    for (&kind, &cell) in view.cells().iter().zip(symmetry) {
                        image.blocks.as_flattened_mut()[cell] = kind;
                    }
                    total += network.value(&self.weights.body, sums, image, phase);
                }
                total
            }
            Body::None => head,
        }
    }

    /// Adds `view` to the game.
    pub fn record(&mut self, ply: Ply) {
        if self.played == self.steps.len() {
            self.steps.push((self.view.clone(), ply));
        }
        let (view, recorded) = &mut self.steps[self.played];
        std::mem::swap(view, &mut self.view);
        *recorded = ply;
        self.played += 1;
    }

    /// Learns from the game, from its end back to its start. `ending` is the output for its last
    /// position, and `rate` the share of the first step that is taken. Returns the plies.
    pub fn learn(&mut self, ending: f32, rate: f32) -> Result<usize, String> {
        let mut later = self.target.forecast(ending);
        if let Target::Margin { unit, largest } = &mut self.target {
            *largest = largest.max(later.abs() * *unit);
        }
        let default_lambda =
            if matches!(self.schedule.body, Body::None) { LINEAR_LAMBDA } else { LAMBDA };
        for place in (0..self.played).rev() {
            let (view, ply) = &mut self.steps[place];
            let Ply { is_evaluated, best, is_explored, turn_passed } = *ply;
            if turn_passed {
                later = -later;
            }
            if let Some(best) = best {
                let lambda = if is_explored { 0.0 } else { default_lambda };
                later = lambda * later + (1.0 - lambda) * self.target.forecast(best);
            }
            if is_evaluated {
                std::mem::swap(&mut self.view, view);
                self.view.misfit(self.schedule.layout).map_or(Ok(()), Err)?;
                self.forget_sums();
                let output = self.estimate();
                self.descend(rate * (later - self.target.forecast(output)));
            }
        }
        Ok(self.played)
    }

    /// Moves the output for `view` by a share of `error`.
    fn descend(&mut self, error: f32) {
        let Schedule { layout, body, entries, body_step, feature_gains } = self.schedule;
        let (phase, view) = (self.phase(), &self.view);

        let gains = || view.features.iter().zip(feature_gains);
        // Dividing by this keeps a feature that is far greater than usual from overshooting.
        let size = gains().map(|(value, gain)| value * value * gain).sum::<f32>();
        let step = HEAD_STEP * error / (1.0 + size.max(view.features.len() as f32));
        let head = &mut self.weights.head[phase * (1 + view.features.len())..];
        head[0] += step;
        for (weight, (value, gain)) in head[1..].iter_mut().zip(gains()) {
            *weight += step * value * gain;
        }

        let step = body_step * error;
        match body {
            Body::Tuples(tuples) => {
                let weights = &mut self.weights.body[phase * tuples.size..][..tuples.size];
                for entry in tuples.entries(&mut self.tuple_sums, view) {
                    let weight = weights[entry] + step * entries[entry].gain;
                    let mut twin = entry;
                    loop {
                        weights[twin] = weight;
                        twin = entries[twin].next_twin as usize;
                        if twin == entry {
                            break;
                        }
                    }
                }
            }
            Body::Network(network) => {
                for symmetry in &layout.symmetries {
                    let filled = view.cells().iter().zip(symmetry).filter(|(kind, _)| **kind != 0);
                    self.inputs.clear();
                    self.inputs.extend(
                        filled.map(|(&kind, cell)| cell * layout.kinds + usize::from(kind)),
                    );
                    let weights = &mut self.weights.body;
                    network.descend(weights, &self.inputs, phase, step, &mut self.hidden);
                }
            }
            Body::None => {}
        }
    }
}

/// The worth of having the move, and the sum of the weighted features.
#[inline(always)]
pub(super) fn weighted(head: &[f32], view: &View, phase: usize) -> f32 {
    let weights = &head[phase * (1 + view.features.len())..];
    view.features.iter().zip(&weights[1..]).fold(weights[0], |sum, (a, b)| sum + a * b)
}
