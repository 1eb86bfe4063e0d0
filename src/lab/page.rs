//! A report as one HTML page.

use super::markup::escape;
use super::{Chart, Summary};

const STYLE: &str = "body{font:16px/1.5 sans-serif;max-width:1100px;margin:2em auto;padding:0 1em;color:#222;background:#fff}\
pre{background:#f3f3f3;padding:.8em;white-space:pre-wrap;overflow-wrap:anywhere}\
div{overflow-x:auto;margin:1em 0}table{border-collapse:collapse;font-variant-numeric:tabular-nums}\
th,td{padding:.3em .7em;text-align:right;border-bottom:1px solid #ddd;white-space:nowrap}\
th:first-child,td:first-child{text-align:left}li{overflow-wrap:anywhere}";

/// One self-contained HTML page, built from top to bottom. All text that it is given stays text.
///
/// ```
/// # use plyward::games::tree::{Estimates, Synthetic};
/// # use plyward::lab::{Chart, Comparison, Page};
/// # let comparison = Comparison::new(plyward::Limits::new()).contender("plain", || Ok(plyward::Searcher::new(Estimates::new())));
/// # let summary = comparison.run(&[Synthetic::new().root()?])?;
/// let html = Page::new("My orderer").command("cargo run").summary(&summary).chart(&Chart::ratios(&summary)).html();
/// assert!(html.contains("<table>") && html.contains("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Page {
    title: String,
    body: String,
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escape(text))
}

impl Page {
    /// A page with only its title.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), body: element("h1", title) }
    }

    fn add(mut self, html: &str) -> Self {
        self.body.extend(["\n", html]);
        self
    }

    /// Adds a heading.
    pub fn heading(self, text: &str) -> Self {
        self.add(&element("h2", text))
    }

    /// Adds a paragraph.
    pub fn text(self, text: &str) -> Self {
        self.add(&element("p", text))
    }

    /// Adds the command that reproduces the results.
    pub fn command(self, command: &str) -> Self {
        self.text("To reproduce:").add(&element("pre", command))
    }

    /// Adds a summary's table, verdicts and notes.
    pub fn summary(self, summary: &Summary) -> Self {
        let row = |(place, cells): (usize, &Vec<String>)| {
            let cells: String = cells
                .iter()
                .map(|cell| element(if place == 0 { "th" } else { "td" }, cell))
                .collect();
            format!("<tr>{cells}</tr>\n")
        };
        let rows: String = summary.cells().iter().enumerate().map(row).collect();
        let notes: String =
            summary.sentences().iter().map(|sentence| element("li", sentence)).collect();
        self.add(&format!("<div><table>\n{rows}</table></div>\n<ul>{notes}</ul>"))
    }

    /// Adds a chart.
    pub fn chart(self, chart: &Chart) -> Self {
        self.add(&format!("<div>{}</div>", chart.svg()))
    }

    /// The finished page.
    pub fn html(&self) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n{}\n<style>{STYLE}</style>\n{}\n</html>\n",
            element("title", &self.title),
            self.body
        )
    }
}
