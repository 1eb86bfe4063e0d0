//! A picture of a search as textbooks draw one.
//!
//! SVG and TikZ both write down this list of shapes, so the two pictures cannot differ.

use super::captions::Captions;
use super::drawing::Drawing;
use super::figure::{Figure, Sheet, Side};
use super::layout::{self, Reach};
use super::marks::{
    Anchor, Caption, Colour, INK, LARGE, Mark, NOTE, Pen, Point, RED, SMALL, Scene, TALL, width_of,
};

const MARGIN: f64 = 12.0;
const BETWEEN_LEVELS: f64 = 40.0;

impl Drawing {
    /// The passes one below the other, and the key.
    pub(super) fn scene(&self) -> Scene {
        let mut scene = Scene { height: MARGIN, ..Scene::default() };
        for (pass, sheet) in self.sheets.iter().enumerate() {
            self.heading(pass).into_iter().for_each(|heading| scene.paragraph(heading, LARGE, INK));
            self.add_tree(&mut scene, sheet);
        }
        self.key().into_iter().for_each(|note| scene.paragraph(note, SMALL, NOTE));
        scene.height += MARGIN;
        scene
    }

    fn add_tree(&self, scene: &mut Scene, sheet: &Sheet) {
        let captions: Vec<Captions> = sheet.nodes.iter().map(|node| self.captions(node)).collect();
        let nodes = || sheet.nodes.iter().zip(&captions);
        let reaches: Vec<Reach> = nodes().map(|(node, captions)| captions.reach(node)).collect();
        let (middles, width) = layout::middles(sheet, &reaches);
        let mut heights = Vec::new();
        for (node, captions) in nodes() {
            heights.resize(heights.len().max(node.ply + 1), 0.0);
            heights[node.ply] = captions.height().max(heights[node.ply]);
        }
        // A wide tree needs steeper edges, or they would run together.
        let between = BETWEEN_LEVELS + (width / 60.0).min(60.0).round();
        let mut tops = vec![scene.height + MARGIN];
        heights.iter().for_each(|height| tops.push(tops[tops.len() - 1] + height + between));
        let top_of = |node: usize| (MARGIN + middles[node], tops[sheet.nodes[node].ply]);

        for (index, (node, own)) in nodes().enumerate() {
            let Some(parent) = node.parent else { continue };
            let ((from_x, from_y), (x, y)) = (top_of(parent), top_of(index));
            let to = (x, y - own.above.as_ref().map_or(0.0, |caption| caption.1 + 3.0));
            // Edges fan out below the tallest node of a level, so that they cross none.
            let (foot, fork) = (from_y + captions[parent].height(), from_y + heights[node.ply - 1]);
            if foot < fork {
                let pen = self.pen(&sheet.nodes[parent]);
                scene.marks.push(Mark::Line([(from_x, foot), (from_x, fork)], pen));
            }
            scene.marks.push(Mark::Line([(from_x, fork), to], self.pen(node)));
            if self.is_grey(node) && sheet.nodes[parent].visit.is_some() {
                scene.cut((from_x, fork), to);
            }
        }
        for (index, (node, captions)) in nodes().enumerate() {
            scene.marks.push(self.shape(node, top_of(index), captions.half_shape(node)));
            scene.captions(node, captions, top_of(index));
        }
        scene.width = scene.width.max(width + 2.0 * MARGIN);
        scene.height = tops[heights.len()] - between + MARGIN;
    }

    fn shape(&self, node: &Figure, (x, top): Point, half: f64) -> Mark {
        let (pen, fill) = (Pen { is_dashed: false, ..self.pen(node) }, self.fill(node));
        let (left, right, bottom) = (x - half, x + half, top + TALL);
        let corners = match node.side {
            _ if node.is_leaf => vec![(left, top), (right, top), (right, bottom), (left, bottom)],
            Some(Side::Max) => vec![(x, top), (right, bottom), (left, bottom)],
            Some(Side::Min) => vec![(left, top), (right, top), (x, bottom)],
            Some(Side::Chance) => {
                return Mark::Circle((x, top + TALL / 2.0), TALL / 2.0, pen, fill);
            }
            // Nothing is known of it, so it gets a small diamond.
            None => vec![(x, top), (x + 6.0, top + 6.0), (x, top + 12.0), (x - 6.0, top + 6.0)],
        };
        Mark::Polygon(corners, pen, fill)
    }
}

impl Scene {
    /// Adds a line of text below all else.
    fn paragraph(&mut self, text: String, size: f64, colour: Colour) {
        self.height += size + 4.0;
        self.width = self.width.max(width_of(&text, size) + 2.0 * MARGIN);
        self.text(&Caption(text, size, colour), (MARGIN, self.height), Anchor::Start);
    }

    /// Two strokes across an edge that is pruned.
    fn cut(&mut self, from: Point, to: Point) {
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        for back in [length / 3.0 - 2.0, length / 3.0 + 2.0] {
            let (x, y) = (to.0 - back * dx, to.1 - back * dy);
            let pen = Pen { colour: RED, width: 1.5, is_dashed: false };
            let ends = [(x - 5.0 * dy, y + 5.0 * dx), (x + 5.0 * dy, y - 5.0 * dx)];
            self.marks.push(Mark::Line(ends, pen));
        }
    }
}
