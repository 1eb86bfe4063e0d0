//! What a picture is made of: lines, shapes and text. SVG and TikZ only write these down.

use unicode_width::UnicodeWidthStr;

/// A colour as six hexadecimal digits.
pub(super) type Colour = &'static str;

pub(super) const INK: Colour = "1A1A1A";
pub(super) const NOTE: Colour = "555555";
pub(super) const GREY: Colour = "757575";
pub(super) const PALE: Colour = "B5B5B5";
pub(super) const GREEN: Colour = "007A59";
pub(super) const RED: Colour = "C2301C";
pub(super) const PURPLE: Colour = "7B3FB3";
pub(super) const WHITE: Colour = "FFFFFF";

/// The sizes of text, and the width of a character of a fixed-width font for each unit of size.
pub(super) const LARGE: f64 = 14.0;
pub(super) const SMALL: f64 = 11.0;
pub(super) const TINY: f64 = 8.0;
pub(super) const ADVANCE: f64 = 0.61;
/// Half the width of a shape, and its height.
pub(super) const HALF: f64 = 17.0;
pub(super) const TALL: f64 = 30.0;

pub(super) type Point = (f64, f64);

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub is_dashed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// `y` runs downwards, and text stands on its baseline.
pub(super) enum Mark {
    Line([Point; 2], Pen),
    Polygon(Vec<Point>, Pen, Colour),
    Circle(Point, f64, Pen, Colour),
    Text { at: Point, anchor: Anchor, size: f64, colour: Colour, text: String },
}

#[derive(Default)]
pub(super) struct Scene {
    pub width: f64,
    pub height: f64,
    pub marks: Vec<Mark>,
}

/// A line of text, with its size and colour.
pub(super) struct Caption(pub String, pub f64, pub Colour);

pub(super) fn width_of(text: &str, size: f64) -> f64 {
    (text.width() as f64 * size * ADVANCE).ceil()
}

impl Scene {
    pub fn text(&mut self, Caption(text, size, colour): &Caption, at: Point, anchor: Anchor) {
        self.marks.push(Mark::Text { at, anchor, size: *size, colour, text: text.clone() });
    }
}
