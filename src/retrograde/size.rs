//! Tells from random games that far more positions can be reached than will fit.
//!
//! If there are *n* positions, two games are at the same one after some ply with a chance of at
//! least 1 / *n*. So where many games meet much less often than that, there are more.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::endings::key_in_table;
use crate::error::Error;
use crate::game::{KeyMethods, Position};
use crate::move_list::MoveList;

/// The plies after which the games are compared. Short games come first, as they do for a wide game.
const PLIES: [&[usize]; 2] = [&[2, 3, 4], &[8, 12, 16, 24, 32, 48]];
/// So many meetings would be expected if no game ended.
const MEETINGS: f64 = 100.0;
/// With fewer expected, a lack of them says too little.
const FEWEST_EXPECTED: f64 = 20.0;
/// A sample lists at most so many moves for each position of the room, or it would cost more than it saves.
const MOVES_FOR_A_POSITION: usize = 16;

/// Whether more than `room` positions follow `first`. It calls `go_on` before each ply.
pub(super) fn exceeds<P: Position + Clone>(
    first: &P,
    keys: KeyMethods<P>,
    room: usize,
    go_on: &mut dyn FnMut() -> Result<(), Error>,
) -> Result<bool, Error> {
    let (mut random, mut moves) = (Xoshiro256PlusPlus::seed_from_u64(0), MoveList::new());
    let mut listed = 0;
    for plies in PLIES {
        let mut reached = vec![Vec::new(); plies.len()];
        for _ in 0..(2.0 * MEETINGS * room as f64).sqrt() as usize {
            if listed / MOVES_FOR_A_POSITION > room {
                break;
            }
            let mut position = first.clone();
            for ply in 1..=plies[plies.len() - 1] {
                go_on()?;
                moves.clear();
                if position.outcome().is_none() {
                    position.moves(&mut moves);
                }
                listed = listed.saturating_add(moves.len());
                let Some(place) = (random.next_u64() as usize).checked_rem(moves.len()) else {
                    break;
                };
                position.make(&moves[place]);
                if let Ok(place) = plies.binary_search(&ply) {
                    reached[place].push(key_in_table(keys, &position));
                }
            }
        }
        if reached.into_iter().any(|keys| meet_too_seldom(keys, room)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn meet_too_seldom(mut keys: Vec<u64>, room: usize) -> bool {
    let pairs = |count: usize| count as f64 * count.saturating_sub(1) as f64 / 2.0;
    keys.sort_unstable();
    let meetings: f64 = keys.chunk_by(u64::eq).map(|same| pairs(same.len())).sum();
    let expected = pairs(keys.len()) / room as f64;
    expected >= FEWEST_EXPECTED && meetings < expected / 5.0
}
