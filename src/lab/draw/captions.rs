//! Sets the text and the board of one node round its shape.

use unicode_width::UnicodeWidthStr;

use super::drawing::Drawing;
use super::figure::{Figure, Side};
use super::layout::Reach;
use super::marks::{
    Anchor, Caption, GREY, HALF, INK, LARGE, NOTE, PALE, PURPLE, Point, SMALL, Scene, TALL, TINY,
    width_of,
};
use crate::lab::markup::printable;

/// The columns and lines of the largest board that is drawn at its node.
const LARGEST_BOARD: (usize, usize) = (24, 12);

/// All that is written at a node, by where it stands.
pub(super) struct Captions {
    pub above: Option<Caption>,
    inside: Option<Caption>,
    left: Vec<Caption>,
    right: Vec<Caption>,
    below: Vec<Caption>,
    board: Vec<String>,
}

impl Captions {
    fn widest<'a>(captions: impl IntoIterator<Item = &'a Caption>) -> f64 {
        captions.into_iter().map(|Caption(text, size, _)| width_of(text, *size)).fold(0.0, f64::max)
    }

    pub fn half_shape(&self, node: &Figure) -> f64 {
        if node.is_leaf { (Self::widest(&self.inside) / 2.0 + 4.0).max(13.0).ceil() } else { HALF }
    }

    fn board_width(&self) -> f64 {
        self.board.iter().map(|line| width_of(line, TINY)).fold(0.0, f64::max)
    }

    pub fn reach(&self, node: &Figure) -> Reach {
        let centred = Self::widest(self.above.iter().chain(&self.below)).max(self.board_width());
        let side = |captions: &[Caption]| {
            // The extra space shows which of two neighbours a caption belongs to.
            let space = if captions.is_empty() { 0.0 } else { 5.0 };
            (centred / 2.0).ceil().max(self.half_shape(node) + Self::widest(captions) + space)
        };
        (-side(&self.left), side(&self.right))
    }

    /// From the top of the shape down.
    pub fn height(&self) -> f64 {
        let board = if self.board.is_empty() { 0.0 } else { 5.0 + TINY * self.board.len() as f64 };
        TALL + self.below.iter().map(|caption| caption.1 + 2.0).sum::<f64>()
            + board
            + 2.0 * f64::from(!self.below.is_empty())
    }
}

impl Drawing {
    pub(super) fn captions(&self, node: &Figure) -> Captions {
        let ink = if self.is_grey(node) { GREY } else { INK };
        let edge_ink = match node.moved_from {
            Some(_) => PURPLE,
            None if self.is_grey(node) => GREY,
            None => NOTE,
        };
        let above = self.edge_text(node).map(|text| Caption(text, SMALL, edge_ink));
        let lines = node.board.iter().filter(|_| !self.is_grey(node)).flat_map(|it| it.lines());
        let mut board: Vec<String> = lines.map(|line| printable(line.trim_end())).collect();
        let (columns, rows) = LARGEST_BOARD;
        if board.len() > rows || board.iter().any(|line| line.width() > columns) {
            board.clear();
        }
        let value = self.value_text(node).map(|text| Caption(text, LARGE, ink));
        let tag_ink = if node.label.is_some() || self.is_grey(node) { ink } else { NOTE };
        let label = node.tag().map(|tag| Caption(tag, SMALL, tag_ink));
        let window = self.window_texts(node).into_iter().map(|text| Caption(text, SMALL, NOTE));
        let (mut inside, label) = match label {
            Some(label) if !node.is_leaf && label.0.width() < 2 => (Some(label), None),
            label => (None, label),
        };
        let (mut left, mut right, mut below) = (Vec::new(), Vec::new(), Vec::new());
        if node.is_leaf {
            inside = value;
            below.extend(label);
        } else if board.is_empty() {
            left.extend(label.into_iter().chain(value));
            right.extend(window);
        } else {
            // A board takes the width that the sides would need.
            below.extend(label.into_iter().chain(value).chain(window));
        }
        let is_unfinished = node.visit.is_some() && node.result().is_none();
        let remark = node.remark().or(is_unfinished.then_some("unfinished"));
        below.extend(remark.map(|remark| Caption(remark.replace("from the ", ""), SMALL, NOTE)));
        Captions { above, inside, left, right, below, board }
    }
}

impl Scene {
    /// Adds the captions of a node whose shape has its top at this point.
    pub fn captions(&mut self, node: &Figure, all: &Captions, (x, top): Point) {
        all.above.iter().for_each(|caption| self.text(caption, (x, top - 4.0), Anchor::Middle));
        // Text goes in the broad part of a triangle.
        let inside = match node.side.filter(|_| !node.is_leaf) {
            Some(Side::Max) => 25.0,
            Some(Side::Min) => 14.0,
            _ => 20.0,
        };
        all.inside.iter().for_each(|caption| self.text(caption, (x, top + inside), Anchor::Middle));
        for (captions, x, anchor) in
            [(&all.left, x - HALF - 1.0, Anchor::End), (&all.right, x + HALF + 1.0, Anchor::Start)]
        {
            for (row, caption) in captions.iter().enumerate() {
                let first = if captions.len() > 1 { 11.0 } else { 20.0 };
                self.text(caption, (x, top + first + 13.0 * row as f64), anchor);
            }
        }
        let mut y = top + TALL;
        for caption in &all.below {
            y += caption.1 + 2.0;
            self.text(caption, (x, y), Anchor::Middle);
        }
        // Pieces are letters in most games, so the letters stand out from the rules and numbers.
        for (row, line) in (1..).zip(&all.board) {
            let at = (x - (all.board_width() / 2.0).round(), y + 3.0 + TINY * f64::from(row));
            for (is_piece, colour) in [(false, PALE), (true, INK)] {
                let is_kept = |c: char| (c.is_alphabetic() || !c.is_ascii()) == is_piece;
                let text: String = line.chars().map(|c| if is_kept(c) { c } else { ' ' }).collect();
                if !text.trim().is_empty() {
                    self.text(&Caption(text.trim_end().into(), TINY, colour), at, Anchor::Start);
                }
            }
        }
    }
}
