//! Tests a game's description of its board along random games, especially its symmetries.
//!
//! A game has no method that mirrors a position. But if a symmetry leaves the start unchanged, each
//! move must have a twin that leads to the mirrored board, and both games must have the same outcome.
//! Any other symmetry can only be compared with the cells on which the pieces are seen.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::Check;
use super::violation::{Rule, Violation};
use crate::game::legal_moves;
use crate::learn::{Colours, Layout, Learnable, View};

/// Different positions may have the same description, so a position may have several twins. This many are followed.
const MOST_TWINS: usize = 8;
/// A kind is common on a cell if it is seen there in half the games, and in at least this many.
const ENOUGH_GAMES: u32 = 50;
/// In a game this short, a piece may not have had time to reach a cell.
const SHORT_GAME: usize = 16;

pub(super) fn play_games<P: Learnable + Clone>(round: Check, start: &P) -> Result<(), Violation> {
    let layout = &start.layout();
    layout.validate().map_err(|why| Violation::at_start(Rule::Description, why))?;
    let first = View::of(start, layout);
    let symmetries = &layout.symmetries[1..];
    let keeping: Vec<_> = symmetries.iter().filter(|it| is_image(&first, &first, it)).collect();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(round.seed);
    // For each cell and kind, the games in which it was seen.
    let mut games_with = vec![0; layout.cells * layout.kinds];
    let (mut has_changed, mut colours) = (false, Colours::new(layout));
    for game in 0..round.games as usize {
        let (mut position, mut line, mut twins) = (start.clone(), Vec::new(), vec![start.clone()]);
        let symmetry = keeping.get(game % keeping.len().max(1));
        let mut seen = vec![false; games_with.len()];
        loop {
            let view = View::of(&position, layout);
            if let Some(misfit) = view.misfit(layout).filter(|_| position.outcome().is_none()) {
                return Err(Violation::new(Rule::Description, &line, misfit));
            }
            if position.outcome().is_none() {
                colours.record(&position, line.len());
            }
            has_changed |= view.cells() != first.cells() || view.features != first.features;
            for (cell, &kind) in view.cells().iter().enumerate() {
                seen[cell * layout.kinds + usize::from(kind).min(layout.kinds - 1)] = true;
            }
            if let Some(symmetry) = symmetry {
                keep_twins(&mut twins, &position, symmetry, layout).map_err(|why| {
                    Violation::new(Rule::Symmetry, &line, format!("{}, {why}", name(symmetry)))
                })?;
            }
            let moves = legal_moves(&position);
            let Some(mv) = moves.choose(&mut generator).filter(|_| line.len() < round.plies) else {
                break;
            };
            position.make(mv);
            line.push(mv.clone());
            if symmetry.is_some() {
                twins = twins.iter().flat_map(children).collect();
            }
        }
        games_with.iter_mut().zip(seen).for_each(|(games, seen)| *games += u32::from(seen));
    }
    if round.plies <= SHORT_GAME {
        return Ok(());
    }
    if !has_changed {
        return Err(Violation::at_start(
            Rule::Description,
            "`cells` and `features` are the same for all positions",
        ));
    }
    if let Some(mistake) = colours.mistake() {
        return Err(Violation::at_start(Rule::Description, mistake));
    }
    if round.is_mid_game {
        return Ok(());
    }
    let common = ENOUGH_GAMES.max(round.games / 2);
    let lopsided = symmetries.iter().find_map(|it| lopsided(&games_with, common, it, layout.kinds));
    lopsided.map_or(Ok(()), |why| Err(Violation::at_start(Rule::Symmetry, why)))
}

fn children<P: Learnable + Clone>(position: &P) -> Vec<P> {
    let after = |mv: &P::Move| {
        let mut child = position.clone();
        child.make(mv);
        child
    };
    legal_moves(position).iter().map(after).collect()
}

fn is_image(view: &View, image: &View, symmetry: &[usize]) -> bool {
    view.cells().iter().zip(symmetry).all(|(&kind, &cell)| image.cells()[cell] == kind)
}

/// Keeps the `candidates` that are a mirror image of `position`, or says why none is.
fn keep_twins<P: Learnable>(
    candidates: &mut Vec<P>,
    position: &P,
    symmetry: &[usize],
    layout: &Layout,
) -> Result<(), &'static str> {
    let view = View::of(position, layout);
    let is_alike = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * a.abs().max(1.0);
    let mut keep = |otherwise: &'static str, test: &dyn Fn(&P) -> bool| {
        candidates.retain(test);
        if candidates.is_empty() { Err(otherwise) } else { Ok(()) }
    };
    keep("no legal move mirrors the last one", &|twin| {
        is_image(&view, &View::of(twin, layout), symmetry)
    })?;
    keep("the mirrored game has a different outcome", &|twin| {
        twin.outcome() == position.outcome()
    })?;
    keep("the mirrored position has a different number of moves", &|twin| {
        legal_moves(twin).len() == legal_moves(position).len()
    })?;
    keep("the mirrored position has a different phase or different features", &|twin| {
        let image = View::of(twin, layout);
        image.phase == view.phase && view.features.iter().zip(&image.features).all(is_alike)
    })?;
    candidates.truncate(MOST_TWINS);
    Ok(())
}

/// Describes a kind that is common on a cell, but is never seen on that cell's mirror image.
fn lopsided(games_with: &[u32], common: u32, symmetry: &[usize], kinds: usize) -> Option<String> {
    games_with.iter().enumerate().find_map(|(place, &games)| {
        let (cell, kind) = (place / kinds, place % kinds);
        let image = symmetry[cell];
        (games >= common && games_with[image * kinds + kind] == 0).then(|| {
            format!("kind {kind} stood on cell {cell} in {games} games, and never on its image, cell {image}")
        })
    })
}

fn name(symmetry: &[usize]) -> String {
    let moved = symmetry.iter().enumerate().filter(|(cell, image)| cell != *image).take(2);
    let moved: Vec<String> = moved.map(|(cell, image)| format!("{cell} to {image}")).collect();
    format!("under the symmetry that takes cell {}", moved.join(" and "))
}
