//! Tests the methods of [`StagedMoves`] along random games.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::Check;
use super::violation::{Rule, Violation};
use crate::game::{StagedMoves, legal_moves};
use crate::move_list::MoveList;

/// The transposition table can hold the move codes below this.
const CODES: u16 = 2047;

pub(super) fn play_games<P: StagedMoves + Clone>(round: Check, start: &P) -> Result<(), Violation> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(round.seed);
    for _ in 0..round.games {
        let (mut position, mut line) = (start.clone(), Vec::new());
        loop {
            let moves = legal_moves(&position);
            if let Some(detail) = fault(&position, &moves) {
                return Err(Violation::new(Rule::Stages, &line, detail));
            }
            let Some(mv) = moves.choose(&mut generator).filter(|_| line.len() < round.plies) else {
                break;
            };
            position.make(mv);
            line.push(mv.clone());
        }
    }
    Ok(())
}

fn fault<P: StagedMoves>(position: &P, legal: &[P::Move]) -> Option<String> {
    let outcome = position.outcome();
    let given = position.outcome_given(&mut || {
        let mut moves = MoveList::new();
        position.moves(&mut moves);
        !moves.is_empty()
    });
    if given != outcome {
        return Some(format!("`outcome_given` says {given:?}, but `outcome` says {outcome:?}"));
    }
    let has_codes = position.encode(legal.first()?).is_some();
    let wrong_code = legal.iter().find_map(|mv| match position.encode(mv) {
        None => has_codes.then(|| format!("{mv:?} has no code, though other moves have")),
        Some(_) if !has_codes => Some(format!("{mv:?} has a code, though other moves have none")),
        Some(code) => {
            let decoded = position.decode(code);
            (decoded.as_ref() != Some(mv))
                .then(|| format!("{mv:?} has the code {code}, which decodes to {decoded:?}"))
        }
    });
    wrong_code.or_else(|| {
        (0..CODES).find_map(|code| {
            let mv = position.decode(code).filter(|mv| !legal.contains(mv))?;
            Some(format!("the code {code} decodes to {mv:?}, which is not legal"))
        })
    })
}
