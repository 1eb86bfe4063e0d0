//! Measuring on a noisy machine, and the rows of the final table.

use std::fmt;
use std::time::Instant;

pub struct Row {
    pub work: String,
    pub figures: String,
    pub ratio: f64,
}

impl Row {
    pub fn new(work: impl Into<String>, figures: String, ratio: f64) -> Self {
        let row = Self { work: work.into(), figures, ratio };
        eprintln!("{row}");
        row
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "| {} | {} | {:.2} |", self.work, self.figures, self.ratio)
    }
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The processor time of all threads, which the other core's work does not lengthen as it does the clock's.
pub fn processor_seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = cpu_time::ProcessTime::now();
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
