//! A trace as SVG. Every subtree gets a band of its own, so that nothing can overlap.

use super::{Drawing, Figure, KEY};
use crate::lab::markup::{columns, escape};

/// The width of a character of the 13-pixel fixed-width font, rounded up.
const CHARACTER: usize = 8;
const LINE: usize = 16;
const PADDING: usize = 6;
const GAP: usize = 10;
/// Between two levels: a slanted stretch, then an upright one with the move beside it.
const SLANT: usize = 30;
const STEM: usize = 22;

fn box_size(node: &Figure) -> (usize, usize) {
    let lines = node.lines();
    let width = CHARACTER * lines.iter().map(|line| columns(line)).max().unwrap_or(0);
    let height = LINE * lines.len();
    if node.is_round() {
        let diameter = ((width * width + height * height).isqrt() + PADDING).next_multiple_of(2);
        return (diameter, diameter);
    }
    (width + 2 * PADDING, height + PADDING)
}

impl Drawing {
    /// An SVG document, with the root at the top.
    pub fn svg(&self) -> String {
        let (centres, tree_width) = self.centres();
        let mut heights = Vec::new();
        for node in &self.nodes {
            heights.resize(heights.len().max(node.ply + 1), 0);
            heights[node.ply] = heights[node.ply].max(box_size(node).1);
        }
        let top = |ply: usize| GAP + heights[..ply].iter().sum::<usize>() + ply * (SLANT + STEM);
        let notes = [&[KEY.into(), "Green marks the principal variation.".into()], &self.notes[..]]
            .concat();
        let width =
            notes.iter().map(|note| CHARACTER * columns(note) + GAP).fold(tree_width, usize::max)
                + GAP;
        let notes_top = top(heights.len()).saturating_sub(SLANT) + GAP / 2;
        let height = notes_top + LINE * notes.len();
        let shift = (width - tree_width) / 2;

        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" font-size=\"13\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n"
        );
        let text = |x: usize, y: usize, anchor: &str, colour: &str, text: &str| {
            format!(
                "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" fill=\"{colour}\">{}</text>\n",
                escape(text)
            )
        };
        for (index, node) in self.nodes.iter().enumerate() {
            let (x, y, (box_width, box_height)) =
                (shift + centres[index], top(node.ply), box_size(node));
            let dashes = if node.is_pruned() { " stroke-dasharray=\"4 3\"" } else { "" };
            let pen = format!(
                "stroke=\"{}\" stroke-width=\"{}\"{dashes}",
                node.stroke(),
                if node.on_pv { 3 } else { 1 }
            );
            let ink = if node.is_pruned() { "#777777" } else { "#000000" };
            if let Some(parent) = node.parent {
                let (from_x, from_y) =
                    (shift + centres[parent], top(node.ply - 1) + box_size(&self.nodes[parent]).1);
                let (fork, bend) = (y - STEM - SLANT, y - STEM);
                svg += &format!(
                    "<path d=\"M{from_x} {from_y}V{fork}L{x} {bend}V{y}\" fill=\"none\" {pen}/>\n"
                );
                svg += &text(x + 5, y - 6, "start", ink, &node.mv);
            }
            let (left, fill) = (x - box_width / 2, node.fill());
            let shape = match node.is_round() {
                true => format!(
                    "circle cx=\"{x}\" cy=\"{}\" r=\"{}\"",
                    y + box_height / 2,
                    box_height / 2
                ),
                false => format!(
                    "rect x=\"{left}\" y=\"{y}\" width=\"{box_width}\" height=\"{box_height}\" rx=\"4\""
                ),
            };
            svg += &format!("<{shape} fill=\"{fill}\" {pen}/>\n");
            let lines = node.lines();
            let y = y + (box_height - LINE * lines.len() - PADDING) / 2;
            svg.extend(
                (1..)
                    .zip(lines)
                    .map(|(row, line)| text(x, y + LINE * row - 1, "middle", ink, &line)),
            );
        }
        svg.extend(
            notes
                .iter()
                .enumerate()
                .map(|(row, note)| text(GAP, notes_top + LINE * row, "start", "#444444", note)),
        );
        svg + "</svg>\n"
    }

    /// The middle of each node's band, and the width of the root's.
    fn centres(&self) -> (Vec<usize>, usize) {
        let count = self.nodes.len();
        let (mut bands, mut children_widths) = (vec![0; count], vec![0; count]);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let move_width = 2 * (CHARACTER * columns(&node.mv) + 5);
            bands[index] = (box_size(node).0.max(move_width) + GAP).max(children_widths[index]);
            if let Some(parent) = node.parent {
                children_widths[parent] += bands[index];
            }
        }
        let (mut centres, mut next_left) = (vec![0; count], vec![0; count]);
        for (index, node) in self.nodes.iter().enumerate() {
            let left = node.parent.map_or(0, |parent| next_left[parent]);
            if let Some(parent) = node.parent {
                next_left[parent] += bands[index];
            }
            centres[index] = left + bands[index] / 2;
            next_left[index] = left + (bands[index] - children_widths[index]) / 2;
        }
        (centres, bands.first().copied().unwrap_or(0))
    }
}
