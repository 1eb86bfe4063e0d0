//! The scale that turns an evaluator's scores into results.

/// Turns scores in any unit into results from −1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scale {
    /// The score that is as good as a win, if the user has said.
    winning: Option<f64>,
    /// Without a winning score the scale is learned: the mean size of the scores so far, and their
    /// number.
    mean_size: f64,
    count: u32,
}

impl Scale {
    /// A score of this many times the mean size counts as half a win.
    const HALF_A_WIN: f64 = 2.0;
    /// The mean covers about this many of the latest scores, and so follows the game.
    const MEMORY: u32 = 1 << 14;

    pub fn new(winning: Option<f64>) -> Self {
        Self { winning, ..Self::default() }
    }

    pub fn result(&mut self, score: f64) -> f64 {
        if let Some(winning) = self.winning {
            return (score / winning).clamp(-1.0, 1.0);
        }
        if score == 0.0 || score.is_infinite() {
            return score.clamp(-1.0, 1.0);
        }
        self.count = Self::MEMORY.min(self.count + 1);
        // A rare huge score, as for a win in sight, must not flatten all the others.
        let size = if self.count > 1 { score.abs().min(8.0 * self.mean_size) } else { score.abs() };
        self.mean_size += (size - self.mean_size) / f64::from(self.count);
        score.signum() / (1.0 + Self::HALF_A_WIN * (self.mean_size / score.abs()))
    }
}
