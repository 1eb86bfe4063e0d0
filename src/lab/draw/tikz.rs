//! A picture for LaTeX.

use super::drawing::Drawing;
use super::marks::{ADVANCE, Anchor, Colour, Mark, Pen, Point, Scene};

/// Points for each unit of the scene, and the most points that a side may have. TeX ends at 16,384.
const POINTS: f64 = 0.75;
const LARGEST_SIDE: f64 = 14_000.0;
/// The width of a character of TeX's typewriter font at 10 points.
const TYPEWRITER_ADVANCE: f64 = 5.25;

impl Drawing {
    /// A TikZ picture. The text compiles by itself, and a document that loads TikZ can `\input` it.
    pub fn tikz(&self) -> String {
        let Scene { width, height, marks } = self.scene();
        let scale = POINTS.min(LARGEST_SIDE / width.max(height));
        let (width, height) = (width * scale, height * scale);
        let (paper_width, paper_height) = (width + 2.0, height + 12.0);
        let mut tikz = format!(
            r##"% Compile this file by itself, or \input it in a document that has \usepackage{{tikz}}.
\ifdefined\tikzpicture
  \def\plywardend{{}}
\else
  \documentclass{{article}}
  \usepackage[paperwidth={paper_width:.0}pt,paperheight={paper_height:.0}pt,margin=0pt]{{geometry}}
  \usepackage{{tikz}}
  \pagestyle{{empty}}
  \def\plywardend{{\end{{document}}}}
  \begin{{document}}\noindent
\fi
\begin{{tikzpicture}}[x=1pt,y=-1pt,line join=round,inner sep=0pt,font=\fontsize{{10}}{{10}}\fontfamily{{\ttdefault}}\selectfont]
% pdfLaTeX has few characters, and shows the numbers of the others.
\def\plywardchar#1{{\ifdefined\Umathcode\symbol{{"#1}}\else[U+#1]\fi}}
\useasboundingbox (0,0) rectangle ({width:.1},{height:.1});
"##
        );
        tikz.extend(marks.iter().map(|mark| command(mark, scale)));
        tikz + "\\end{tikzpicture}%\n\\plywardend\n"
    }
}

fn colour(hex: Colour) -> String {
    let part = |place: usize| u8::from_str_radix(&hex[place..place + 2], 16).unwrap_or(0);
    format!("{{rgb,255:red,{};green,{};blue,{}}}", part(0), part(2), part(4))
}

fn command(mark: &Mark, scale: f64) -> String {
    let point = |&(x, y): &Point| format!("({:.1},{:.1})", x * scale, y * scale);
    let stroke = |pen: &Pen| {
        let dashes = if pen.is_dashed { ",dashed" } else { "" };
        format!("draw={},line width={:.2}pt{dashes}", colour(pen.colour), pen.width * scale)
    };
    let filled = |pen: &Pen, fill: Colour| format!("{},fill={}", stroke(pen), colour(fill));
    match mark {
        Mark::Line([from, to], pen) => {
            format!("\\path[{}] {} -- {};\n", stroke(pen), point(from), point(to))
        }
        Mark::Polygon(corners, pen, fill) => {
            let corners: Vec<String> = corners.iter().map(point).collect();
            format!("\\path[{}] {} -- cycle;\n", filled(pen, fill), corners.join(" -- "))
        }
        Mark::Circle(centre, radius, pen, fill) => {
            let (centre, radius) = (point(centre), radius * scale);
            format!("\\path[{}] {centre} circle[radius={radius:.2}pt];\n", filled(pen, fill))
        }
        Mark::Text { at, anchor, size, colour: ink, text } => {
            let anchor = match anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
            };
            let scale = 0.95 * size * ADVANCE * scale / TYPEWRITER_ADVANCE;
            let text: String = text.chars().map(escape).collect();
            let (ink, at) = (colour(ink), point(at));
            format!("\\node[anchor={anchor},scale={scale:.3},text={ink}] at {at} {{{text}}};\n")
        }
    }
}

/// One character as LaTeX that prints it, and does nothing else.
fn escape(c: char) -> String {
    let symbol = match c {
        ' ' => return "\\ ".into(),
        'α' => "\\alpha",
        'β' => "\\beta",
        'ε' => "\\varepsilon",
        '∞' => "\\infty",
        '≥' => "\\geq",
        '≤' => "\\leq",
        '≈' => "\\approx",
        '→' => "\\rightarrow",
        '…' => "\\ldots",
        '▲' => "\\bigtriangleup",
        '▼' => "\\bigtriangledown",
        '×' => "\\times",
        '÷' => "\\div",
        // LaTeX's default fonts have the accented letters of Latin-1, but for these.
        'À'..='ÿ' if !"ÐÞðþ".contains(c) => return c.into(),
        _ if c.is_ascii_alphanumeric() || "+=.,()/".contains(c) => return c.into(),
        // The braces keep two characters from joining into a ligature.
        _ if c.is_ascii() => return format!("{{\\char{}}}", u32::from(c)),
        _ => return format!("\\plywardchar{{{:04X}}}", u32::from(c)),
    };
    format!("${{{symbol}}}$")
}
