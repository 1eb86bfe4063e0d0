//! Tells why no game can reach a position.
//!
//! The move generator trusts its board, and may capture a king if these tests have not been passed.
//! They look at the material and at the last move alone, so some unreachable positions pass.

use cozy_chess::{
    BitBoard, BoardBuilder, Color, Piece, Rank, Square, get_between_rays, get_bishop_moves,
    get_king_moves, get_knight_moves, get_line_rays, get_pawn_attacks, get_rook_moves,
};

/// Pieces on squares and a side to move, not yet known to be a position.
pub(super) struct Setup {
    pieces: [[BitBoard; Piece::NUM]; Color::NUM],
    occupied: BitBoard,
    mover: Color,
}

fn list(squares: BitBoard) -> String {
    squares.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" and ")
}

impl Setup {
    pub fn of(builder: &BoardBuilder) -> Self {
        let (pieces, occupied) = ([[BitBoard::EMPTY; Piece::NUM]; Color::NUM], BitBoard::EMPTY);
        let mut setup = Self { pieces, occupied, mover: builder.side_to_move };
        for square in Square::ALL {
            if let Some((piece, color)) = builder.square(square) {
                setup.pieces[color as usize][piece as usize] |= square.bitboard();
                setup.occupied |= square.bitboard();
            }
        }
        setup
    }

    fn squares(&self, color: Color, piece: Piece) -> BitBoard {
        self.pieces[color as usize][piece as usize]
    }

    /// The king of `color`, and the pieces that attack it.
    fn checks(&self, color: Color) -> Result<(Square, BitBoard), String> {
        let kings = self.squares(color, Piece::King);
        let king = kings.next_square().ok_or_else(|| format!("{color:?} has no king"))?;
        if kings.len() > 1 {
            return Err(format!("{color:?} has more than one king, on {}", list(kings)));
        }
        let theirs = |piece| self.squares(!color, piece);
        let checkers = get_pawn_attacks(king, color) & theirs(Piece::Pawn)
            | get_knight_moves(king) & theirs(Piece::Knight)
            | get_bishop_moves(king, self.occupied)
                & (theirs(Piece::Bishop) | theirs(Piece::Queen))
            | get_rook_moves(king, self.occupied) & (theirs(Piece::Rook) | theirs(Piece::Queen));
        Ok((king, checkers))
    }

    /// Tests the kings, the material and the checks.
    pub fn check(&self) -> Result<(), String> {
        let (mover, waiter) = (self.mover, !self.mover);
        let ((king, checkers), (other_king, attackers)) =
            (self.checks(mover)?, self.checks(waiter)?);
        if get_king_moves(king).has(other_king) {
            return Err(format!("the kings on {king} and {other_king} touch"));
        }
        Color::ALL.into_iter().try_for_each(|color| self.check_material(color))?;
        if !attackers.is_empty() {
            let from = list(attackers);
            return Err(format!("{waiter:?} is in check from {from}, yet {mover:?} is to move"));
        }
        let in_line = checkers.next_square().is_some_and(|checker| {
            checkers.len() == 2 && checkers.is_subset(get_line_rays(checker, king))
        });
        // In a double check one check is discovered, and a knight or a pawn cannot give that one.
        let steppers = self.squares(waiter, Piece::Knight) | self.squares(waiter, Piece::Pawn);
        if checkers.len() > 2 || in_line || (checkers & steppers).len() == 2 {
            return Err(format!("no move can give check from {} at once", list(checkers)));
        }
        Ok(())
    }

    fn check_material(&self, color: Color) -> Result<(), String> {
        let own = |piece| self.squares(color, piece);
        let stranded = own(Piece::Pawn) & (Rank::First.bitboard() | Rank::Eighth.bitboard());
        if let Some(square) = stranded.next_square() {
            return Err(format!("a pawn cannot stand on {square}"));
        }
        let at_the_start = [
            (own(Piece::Queen), 1),
            (own(Piece::Rook), 2),
            (own(Piece::Knight), 2),
            (own(Piece::Bishop) & BitBoard::LIGHT_SQUARES, 1),
            (own(Piece::Bishop) & BitBoard::DARK_SQUARES, 1),
        ];
        let promoted: u32 =
            at_the_start.iter().map(|&(now, then)| now.len().saturating_sub(then)).sum();
        match own(Piece::Pawn).len() {
            pawns if pawns + promoted <= 8 => Ok(()),
            pawns => Err(format!(
                "{color:?}'s pawns ({pawns}) and promoted pieces ({promoted}) are more than 8"
            )),
        }
    }

    /// Tests that the last move can have been a pawn's double step over `square`.
    pub fn check_en_passant(&self, square: Square) -> Result<(), String> {
        let pusher = !self.mover;
        let [from, passed, to] = [Rank::Second, Rank::Third, Rank::Fourth]
            .map(|rank| Square::new(square.file(), rank.relative_to(pusher)));
        let is_clear = !self.occupied.has(from) && !self.occupied.has(passed);
        if square != passed || !is_clear || !self.squares(pusher, Piece::Pawn).has(to) {
            return Err(format!("no pawn of {pusher:?}'s can just have passed {square}"));
        }
        let (king, checkers) = self.checks(self.mover)?;
        let stood_before =
            |&checker: &Square| checker != to && !get_between_rays(checker, king).has(from);
        match checkers.into_iter().find(stood_before) {
            Some(checker) => {
                Err(format!("the last move was {from}{to}, which gives no check from {checker}"))
            }
            None => Ok(()),
        }
    }
}
