//! Shows a [`Trace`](crate::observe::Trace): as steps in words, as a page to step through, or as a
//! tree in text, SVG, TikZ or DOT.
//!
//! ```
//! use plyward::games::tree::{Estimates, Tree};
//! use plyward::observe::Trace;
//! use plyward::{Limits, Searcher, Settings};
//!
//! let tree: Tree<i32> = "[[3,12],[2,4]]".parse()?;
//! let mut trace = Trace::new(100);
//! let mut searcher = Searcher::new(Estimates::new()).settings(Settings::new().deepening(false));
//! let report = searcher.observe(&mut tree.root(), &Limits::new(), &mut trace)?;
//! let drawing = tree.drawing(&trace, &report.pv);
//! assert!(drawing.steps().contains("MAX raises α from -∞ to 3"));
//! assert!(drawing.text().contains("2 MIN α=3 β=+∞ ≤ 2"));
//! assert!(drawing.svg().starts_with("<svg") && drawing.dot().starts_with("digraph"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod captions;
mod dot;
mod drawing;
mod figure;
mod html;
mod layout;
mod marks;
mod mean;
mod numbering;
mod reordering;
mod scene;
mod sentences;
mod sketch;
pub(crate) mod steps;
mod style;
mod svg;
mod text;
mod tikz;
mod words;

pub use drawing::Drawing;
pub(crate) use sketch::Annotation;
#[cfg(feature = "cli")]
pub(crate) use sketch::LONGEST_LABEL;
