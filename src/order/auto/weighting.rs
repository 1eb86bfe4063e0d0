//! The weights of a group of signals, and the depth from which that group is used.

use std::sync::LazyLock;

use crate::order::Weights;

static GENERAL: LazyLock<Weights> = LazyLock::new(|| {
    include_str!("general.weights").parse().expect("the bundled weights are tested")
});

pub(super) fn general_weight(name: &str) -> f32 {
    GENERAL.get(name).expect("the bundled weights are tested")
}

pub(super) struct Weighting {
    /// The names of the weights, and then the name of `from_depth`.
    pub names: Vec<String>,
    pub weights: Vec<f32>,
    /// The least depth at which the signals are used: a float, as a tuner moves it in small steps.
    pub from_depth: f32,
}

impl Weighting {
    /// Signals that are used at every depth, whose threshold is named for the first of them.
    pub fn of(signals: &[(&str, f32)]) -> Self {
        let threshold = signals.first().map(|(name, _)| format!("{name}-from-depth"));
        Self {
            names: signals.iter().map(|(name, _)| name.to_string()).chain(threshold).collect(),
            weights: signals.iter().map(|&(_, weight)| weight).collect(),
            from_depth: 1.0,
        }
    }

    /// Built-in signals, as the general weights have them.
    pub fn general(signals: &[&str], threshold: &str) -> Self {
        Self {
            names: signals.iter().chain([&threshold]).map(|name| name.to_string()).collect(),
            weights: signals.iter().map(|name| general_weight(name)).collect(),
            from_depth: general_weight(threshold),
        }
    }

    /// Whether the signals are used where `depth` plies are left.
    #[inline(always)]
    pub fn applies_at(&self, depth: u16) -> bool {
        f32::from(depth) + 0.5 > self.from_depth
    }

    pub fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        let weights = self.weights.iter_mut().chain([&mut self.from_depth]);
        self.names.iter().zip(weights).for_each(|(name, weight)| visit(name, weight));
    }
}
