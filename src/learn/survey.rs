//! A look at some random games before learning: how they end, and what their boards are like.

use num_traits::ToPrimitive;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::board::{Layout, Learnable, View};
use super::colours::Colours;
use super::digits::checksum;
use super::self_play::{LONGEST_GAME, broken_rule, list_moves};
use super::target::Target;
use crate::chance::Roll;
use crate::error::Error;
use crate::eval::Evaluator;
use crate::game::legal_moves;
use crate::key::key_of;
use crate::move_list::MoveList;
use crate::sample;
use crate::score::{Value, holds_fractions};

const GAMES: usize = 200;
/// A game is told from others by the boards of this many plies.
const SIGNED_PLIES: usize = 8;
/// Whole margins that are typically smaller than this are too coarse for estimates.
const SMALLEST_WHOLE_UNIT: f32 = 3.0;

pub(super) struct Survey {
    pub target: Target,
    pub has_dice: bool,
    /// The mean length of a game.
    pub plies: usize,
}

impl Survey {
    pub fn of<P: Learnable + Clone, E: Evaluator<P>>(
        start: &P,
        own: &mut E,
        layout: &Layout,
        is_cut_off: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let (mut views, mut margins, mut moves) = (Vec::new(), Vec::new(), MoveList::new());
        let (mut has_dice, mut plies) = (false, 0);
        let mut colours = Colours::new(layout);
        for game in 0..GAMES {
            // No game of self-play will follow, so any survey that refuses nothing will do.
            if is_cut_off() && refuse_useless(&views, &margins, layout).is_ok() {
                break;
            }
            let mut position = start.clone();
            own.set_root(&position);
            for ply in 0..LONGEST_GAME {
                if let Some(outcome) = position.outcome() {
                    margins.push(own.terminal(&position, outcome).map(|it| it.to_f32()));
                    break;
                }
                if (game + ply) % 8 == 0 {
                    views.push(View::of(&position, layout));
                }
                colours.record(&position, ply);
                has_dice |= position.is_chance();
                let mv = if position.is_chance() {
                    Roll::of(&position).map_err(broken_rule)?.draw(random.next_u64()).clone()
                } else {
                    list_moves(own, &position, &mut moves)?;
                    moves[random.next_u64() as usize % moves.len()].clone()
                };
                own.push(&position, &mv);
                position.make(&mv);
                plies += 1;
            }
        }
        refuse_useless(&views, &margins, layout).map_err(Error::Setting)?;
        colours.mistake().map_or(Ok(()), Err).map_err(Error::Setting)?;
        let target = target(&margins, holds_fractions::<E::Score>());
        Ok(Self { target, has_dice, plies: plies / GAMES })
    }
}

fn refuse_useless(
    views: &[View],
    endings: &[Value<Option<f32>>],
    layout: &Layout,
) -> Result<(), String> {
    if let Some(misfit) = views.iter().find_map(|view| view.misfit(layout)) {
        return Err(misfit);
    }
    let Some(first) = views.first() else {
        return Err("the game is already over, so there is nothing to learn".into());
    };
    if views.iter().all(|view| view.cells() == first.cells() && view.features == first.features) {
        return Err(
            "all positions have the same description: implement `Learnable::cells` or `features`"
                .into(),
        );
    }
    if endings.iter().all(|ending| *ending == Value::Score(Some(0.0))) {
        return Err(format!(
            "none of {GAMES} random games was won within {LONGEST_GAME} plies, so there is nothing to learn from"
        ));
    }
    Ok(())
}

fn target(endings: &[Value<Option<f32>>], has_fractions: bool) -> Target {
    let size = |ending: &Value<Option<f32>>| match ending {
        Value::Score(Some(margin)) if *margin != 0.0 => Some(margin.abs()),
        _ => None,
    };
    let sizes: Vec<f32> = endings.iter().filter_map(size).collect();
    // Beside wins, a score can only be a liking or a dislike for draws.
    if sizes.is_empty() || endings.iter().any(|ending| !matches!(ending, Value::Score(_))) {
        return Target::Result;
    }
    let squares: f64 = sizes.iter().map(|&size| f64::from(size).powi(2)).sum();
    let unit = (squares / sizes.len() as f64).sqrt() as f32;
    let largest = sizes.iter().copied().fold(0.0, f32::max);
    // A win may be scored as infinity, or as the greatest integer.
    if unit > 1e7 || (!has_fractions && unit < SMALLEST_WHOLE_UNIT) {
        return Target::ResultForPoints;
    }
    Target::Margin { unit, largest }
}

/// A number that changes with the first moves, the start or the description of the cells, and not with
/// the order of the moves. It is part of the file format.
pub(super) fn signature<P: Learnable + Clone>(start: &P, layout: &Layout) -> u64 {
    let (mut position, mut signature) = (start.clone(), 0_u64);
    // Without cells, no move can be told from another.
    for _ in 0..if layout.cells == 0 { 1 } else { SIGNED_PLIES } {
        let mut children = Vec::new();
        for mv in legal_moves(&position) {
            let undo = position.make(&mv);
            let view = View::of(&position, layout);
            let bytes = view.cells().iter().copied().chain([view.phase as u8, view.player as u8]);
            children.push((checksum(bytes), mv.clone()));
            position.unmake(&mv, undo);
        }
        signature =
            children.iter().fold(signature.rotate_left(7), |sum, it| sum.wrapping_add(it.0));
        let Some((_, mv)) = children.iter().min_by_key(|it| it.0) else { break };
        position.make(mv);
    }
    signature
}

/// A fingerprint of whole games: their moves, endings and boards. `own` scores the endings, unless
/// `target` leaves its points out. It is part of the file format.
pub(super) fn behaviour<P: Learnable + Clone, E: Evaluator<P>>(
    start: &P,
    own: &mut E,
    layout: &Layout,
    target: Target,
) -> u64 {
    let mut view = View::new(layout);
    let label = &mut |position: &P, _| {
        view.show(position);
        // Rounding hides the last bits, in which platforms may differ.
        let features = view.features.iter().map(|it| (it * 16.0).round() as i64);
        let board = key_of(&(view.cells(), view.phase));
        features.fold(board, |hash, feature| key_of(&(hash, feature)))
    };
    match target {
        Target::ResultForPoints => sample::fingerprint(start, &mut |_: &P| 0, label),
        _ => sample::fingerprint(start, own, label),
    }
}
