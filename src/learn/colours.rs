//! Finds a description of the board that gives the pieces' colours, instead of "mine" and "theirs".
//!
//! A model is not told whose turn it is, so it cannot tell from colours who is ahead. A kind is a
//! player's colour if only that player ever puts it on a cell, and it stays there while the other moves.
//! "Mine" and "theirs" are never like that, because they change places with every turn.

use super::board::{Layout, Learnable, View};

/// A colour must have been put down, and have stayed, in at least this many moves.
const ENOUGH_MOVES: u32 = 100;
/// Moves beyond this many are ignored, to bound the cost in long games.
const MOST_MOVES: u32 = 20_000;

/// What random games have shown about the kinds on a board.
pub(crate) struct Colours<'a> {
    layout: &'a Layout,
    orientations: Vec<Orientation>,
    /// For each player to move, a set of bits for each cell, each feature and the phase: the values seen there.
    values: [Vec<u64>; 2],
    /// The position before, if a player moved in it.
    previous: Option<View>,
    moves: u32,
}

/// One way in which the description may turn the board round for the other player.
struct Orientation {
    /// Where each cell is after the turn has passed.
    images: Vec<usize>,
    /// For each kind and each player, the moves that put the kind on a cell.
    put: Vec<[u32; 2]>,
    /// Likewise, the moves that passed the turn and left the kind on a cell.
    kept: Vec<[u32; 2]>,
}

impl<'a> Colours<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let Layout { cells, kinds, width, .. } = *layout;
        let orientation = |image: &dyn Fn(usize) -> usize| Orientation {
            images: (0..cells).map(image).collect(),
            put: vec![[0; 2]; kinds],
            kept: vec![[0; 2]; kinds],
        };
        let mut orientations =
            vec![orientation(&|cell| cell), orientation(&|cell| cells - 1 - cell)];
        if let Some(width) = width {
            orientations
                .push(orientation(&|cell| cells - width * (cell / width + 1) + cell % width));
            if width * width == cells {
                orientations.push(orientation(&|cell| cell % width * width + cell / width));
            }
        }
        let values = [(); 2].map(|()| vec![0; cells + layout.features.len() + 1]);
        Self { layout, orientations, values, previous: None, moves: 0 }
    }

    /// Takes note of the unfinished `position` at this `ply` of a game. Call it for every ply in turn.
    pub fn record(&mut self, position: &impl Learnable, ply: usize) {
        if self.moves < MOST_MOVES {
            self.record_view(View::of(position, self.layout), ply, position.is_chance());
        }
    }

    fn record_view(&mut self, view: View, ply: usize, is_chance: bool) {
        let signs = view.features.iter().map(|&it| usize::from(it >= 0.0) + usize::from(it > 0.0));
        let values = view.cells().iter().map(|&kind| kind.into()).chain(signs).chain([view.phase]);
        for (seen, value) in self.values[view.player].iter_mut().zip(values) {
            *seen |= 1 << (value % 64);
        }
        if let Some(before) = self.previous.take().filter(|_| ply > 0) {
            self.orientations.iter_mut().for_each(|it| it.record(&before, &view));
            self.moves += 1;
        }
        self.previous = (!is_chance).then_some(view);
    }

    /// The mistake in words, if the games have shown it.
    pub fn mistake(&self) -> Option<String> {
        // Where the players have different roles, colours and the player to move are a sound description.
        let [first, second] = &self.values;
        if first.iter().zip(second).any(|(first, second)| first & second == 0) {
            return None;
        }
        let (first, second) =
            self.orientations.iter().find_map(|it| it.colour_of(0).zip(it.colour_of(1)))?;
        Some(format!(
            "`cells` gives colours: kind {first} is always the first player's piece, and kind {second} the second \
             player's. Use one kind for the pieces of the player to move and another for the opponent's. If the \
             players have different roles, keep the colours and make `phase` the player to move"
        ))
    }
}

impl Orientation {
    fn record(&mut self, before: &View, after: &View) {
        let has_passed = before.player != after.player;
        let (mut is_put, mut is_kept) = ([false; 256], [false; 256]);
        for (cell, &old) in before.cells().iter().enumerate() {
            let new = after.cells()[if has_passed { self.images[cell] } else { cell }];
            is_put[usize::from(new)] |= new != old;
            is_kept[usize::from(new)] |= new == old && has_passed;
        }
        for (kind, (put, kept)) in self.put.iter_mut().zip(&mut self.kept).enumerate() {
            put[before.player] += u32::from(is_put[kind]);
            kept[before.player] += u32::from(is_kept[kind]);
        }
    }

    /// A kind that is the colour of the player with this index. Kind 0 is an empty cell.
    fn colour_of(&self, player: usize) -> Option<usize> {
        (1..self.put.len()).find(|&kind| {
            let (put, kept) = (self.put[kind], self.kept[kind]);
            put[player] >= ENOUGH_MOVES && put[1 - player] == 0 && kept[1 - player] >= ENOUGH_MOVES
        })
    }
}
