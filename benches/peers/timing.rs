//! Measuring on a noisy machine, and the rows of the final table.

use std::fmt;
use std::time::Instant;

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub struct Row {
    pub work: String,
    pub figures: String,
    pub ratio: f64,
    pub target: Target,
}

impl Row {
    pub fn new(work: impl Into<String>, figures: String, ratio: f64, target: Target) -> Self {
        let row = Self { work: work.into(), figures, ratio, target };
        eprintln!("{row}");
        row
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, met) = match self.target {
            Target::AtLeast(least) => (format!("≥ {least}"), Some(self.ratio >= least)),
            Target::AtMost(most) => (format!("≤ {most}"), Some(self.ratio <= most)),
            Target::None => (String::new(), None),
        };
        let met = met.map_or("", |met| if met { "yes" } else { "**no**" });
        write!(f, "| {} | {} | {:.2} | {target} | {met} |", self.work, self.figures, self.ratio)
    }
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// Lets the contenders take turns, so that noise falls on all alike, and returns the median of each.
pub fn medians<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let mut samples = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        samples
            .iter_mut()
            .zip(&mut contenders)
            .for_each(|(samples, contender)| samples.push(contender()));
    }
    samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[rounds / 2]
    })
}
