//! A picture as SVG.

use super::drawing::Drawing;
use super::marks::{Anchor, Mark, Pen, Scene, WHITE};
use crate::lab::markup::escape;

impl Drawing {
    /// An SVG document, with the root at the top and one pass below another.
    pub fn svg(&self) -> String {
        let Scene { width, height, marks } = self.scene();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#{WHITE}\"/>\n"
        );
        svg.extend(marks.iter().map(element));
        svg + "</svg>\n"
    }
}

fn stroke(Pen { colour, width, is_dashed }: &Pen) -> String {
    let dashes = if *is_dashed { " stroke-dasharray=\"4 3\"" } else { "" };
    format!("stroke=\"#{colour}\" stroke-width=\"{width}\"{dashes}")
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Line([(x1, y1), (x2, y2)], pen) => {
            format!("<path d=\"M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}\" {}/>\n", stroke(pen))
        }
        Mark::Polygon(corners, pen, fill) => {
            let points: Vec<String> = corners.iter().map(|(x, y)| format!("{x},{y}")).collect();
            format!("<polygon points=\"{}\" fill=\"#{fill}\" {}/>\n", points.join(" "), stroke(pen))
        }
        Mark::Circle((x, y), radius, pen, fill) => {
            let stroke = stroke(pen);
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"#{fill}\" {stroke}/>\n")
        }
        Mark::Text { at: (x, y), anchor, size, colour, text } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\" fill=\"#{colour}\" \
                 xml:space=\"preserve\">{}</text>\n",
                escape(text)
            )
        }
    }
}
