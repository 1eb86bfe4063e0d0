//! Backward induction: spreads results from the endings to the positions before them.
//!
//! A position is won as soon as one move wins, and lost once all moves lose. The wins come first, and
//! then each margin from the largest down, so the first good move that is found is the best, and the
//! last bad one the least bad. What is never decided is a draw.

use super::analysis::refusal;
use super::entry::EndgameEntry;
use super::graph::{Edge, Graph, filled};
use crate::error::Error;

const POSITIONS_BETWEEN_REPORTS: usize = 1 << 16;

/// The sizes that the levels stand for, from level 1 on, and each position's key and entry.
type Solved = (Vec<f64>, Vec<(u64, EndgameEntry)>);

pub(super) fn solve(
    graph: Graph,
    most_quiet_plies: u16,
    report: &mut dyn FnMut(usize) -> Result<(), Error>,
) -> Result<Solved, Error> {
    let Graph { keys, slots, first_moves, moves, mut endings } = graph;
    drop(slots);
    let (first_parents, parents) = reversed(&first_moves, moves)?;
    // Each position's moves that are not known to lose.
    let mut open_moves = first_moves;
    for position in 0..keys.len() {
        open_moves[position] = open_moves[position + 1] - open_moves[position];
    }
    let mut entries = filled(keys.len(), (0, EndgameEntry::DRAW))?;
    entries.iter_mut().zip(keys).for_each(|(entry, key)| entry.0 = key);

    endings.sort_unstable_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let levels = endings.chunk_by(|a, b| a.1.abs() == b.1.abs());
    let (mut sizes, mut decided, mut done) = (Vec::new(), Vec::new(), 0);
    for level in levels {
        sizes.push(level[0].1.abs());
        let number = i16::try_from(sizes.len()).map_err(|_| refusal("it has too many margins"))?;
        for &(position, worth) in level {
            entries[position as usize].1.level = if worth > 0.0 { number } else { -number };
            decided.push(position);
        }
        while let Some(&position) = decided.get(done) {
            let (position, child) = (position as usize, entries[position as usize].1);
            if child.plies == u16::MAX {
                return Err(refusal("a win is too long"));
            }
            for edge in
                &parents[first_parents[position] as usize..first_parents[position + 1] as usize]
            {
                let EndgameEntry { level, plies, quiet_plies } =
                    child.before_move(edge.keeps_turn(), edge.is_quiet(), most_quiet_plies);
                let (parent, open) =
                    (&mut entries[edge.position()].1, &mut open_moves[edge.position()]);
                if parent.level != 0 {
                    // Of equally quick wins, the one that makes progress soonest counts.
                    if (parent.level, parent.plies) == (level, plies) && level > 0 {
                        parent.quiet_plies = parent.quiet_plies.min(quiet_plies);
                    }
                    continue;
                }
                *open -= 1;
                parent.quiet_plies =
                    if level > 0 { quiet_plies } else { parent.quiet_plies.max(quiet_plies) };
                if level > 0 || *open == 0 {
                    (parent.level, parent.plies) = (level, plies);
                    decided.push(edge.position() as u32);
                }
            }
            done += 1;
            if done % POSITIONS_BETWEEN_REPORTS == 0 {
                report(done)?;
            }
        }
    }
    Ok((sizes, entries))
}

/// Where each position's parents begin, and all the moves as edges to those.
fn reversed(first_moves: &[u32], moves: Vec<Edge>) -> Result<(Vec<u32>, Vec<Edge>), Error> {
    let mut firsts = filled(first_moves.len(), 0_u32)?;
    moves.iter().for_each(|edge| firsts[edge.position()] += 1);
    for position in 1..firsts.len() {
        firsts[position] += firsts[position - 1];
    }
    // Each range is filled from its end, which leaves the marks at the beginnings.
    let mut parents = filled(moves.len(), Edge::default())?;
    for (parent, range) in first_moves.windows(2).enumerate() {
        for edge in &moves[range[0] as usize..range[1] as usize] {
            firsts[edge.position()] -= 1;
            parents[firsts[edge.position()] as usize] = edge.leading_to(parent);
        }
    }
    Ok((firsts, parents))
}
