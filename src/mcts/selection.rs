//! Chooses the child that a playout goes on to. It is never a proven one, so that every playout
//! learns something, and a small game is solved in the end.

use super::tree::Node;

/// A child, and what a result `r` of it says of its parent: `sure + weight × r`. That is where the
/// proven children have their say.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub place: usize,
    pub sure: f64,
    pub weight: f64,
}

/// The unproven child of the highest priority.
#[inline]
fn best<M>(children: &[Node<M>], priority: impl Fn(usize, u64, f32) -> f32) -> Choice {
    let (mut best, mut highest, mut floor) = (0, f32::NEG_INFINITY, -1.0_f64);
    for (place, tally) in children.iter().map(Node::tally).enumerate() {
        if tally.proof.is_some() {
            floor = floor.max(tally.mean);
            continue;
        }
        let priority = priority(place, tally.visits, tally.mean as f32);
        (best, highest) = if priority > highest { (place, priority) } else { (best, highest) };
    }
    // A player who has a proven move worth `floor` would not settle for a child that promises less.
    let (sure, weight) =
        if children[best].tally().mean < floor { (floor, 0.0) } else { (0.0, 1.0) };
    Choice { place: best, sure, weight }
}

/// UCT: each move once, and then by its mean plus `exploration × √(ln N / n)`, where it has had
/// `n` of its parent's `N` visits.
#[inline]
pub(super) fn by_confidence<M>(children: &[Node<M>], visits: u64, exploration: f32) -> Choice {
    let doubt = exploration * exploration * (visits.max(1) as f32).ln();
    best(children, |_, visits, mean| match visits as i64 {
        0 => f32::INFINITY,
        visits => mean + (doubt / visits as f32).sqrt(),
    })
}

/// PUCT: by the mean plus `exploration × prior × √N / (1 + n)`. The `k`th move's prior is `1 / k`,
/// and an unvisited move is taken for an average one. So late moves of a wide node must wait.
#[inline]
pub(super) fn by_priors<M>(children: &[Node<M>], visits: u64, exploration: f32) -> Choice {
    let open = children.iter().map(Node::tally).filter(|tally| tally.proof.is_none());
    let (sum, count) = open.fold((0.0, 0), |(sum, count), tally| {
        (sum + tally.mean * tally.visits as f64, count + tally.visits)
    });
    let average = (sum / count.max(1) as f64) as f32;
    let urge = exploration * (visits.max(1) as f32).sqrt();
    best(children, |place, visits, mean| {
        let mean = if visits == 0 { average } else { mean };
        mean + urge / ((place + 1) as f32 * (visits + 1) as f32)
    })
}

/// Draws one of a roll's unproven outcomes by their `odds`, which it overwrites.
pub(super) fn by_chance<M>(children: &[Node<M>], odds: &mut [f64], bits: u64) -> Choice {
    let (mut sure, mut last_open) = (0.0, 0);
    for (place, (tally, odds)) in children.iter().map(Node::tally).zip(&mut *odds).enumerate() {
        match tally.proof {
            Some(_) => sure += std::mem::take(odds) * tally.mean,
            None => last_open = place,
        }
    }
    let weight: f64 = odds.iter().sum();
    odds.iter_mut().for_each(|odds| *odds /= weight);
    Choice { place: crate::chance::choose(&odds[..=last_open], bits), sure, weight }
}
