//! A report as one HTML page.

use super::blocks::Block;
use super::chart::Chart;
use super::markup::escape;
use super::summary::Summary;

/// On a narrow screen each row of standings becomes a card, whose cells carry their headings.
const STYLE: &str = "\
body{font:16px/1.5 sans-serif;max-width:1100px;margin:2em auto;padding:0 1em;color:#222;background:#fff;overflow-wrap:anywhere}\
h1{line-height:1.2}pre{background:#f3f3f3;padding:.6em;margin:.4em 0;white-space:pre-wrap}\
dl{display:grid;grid-template-columns:fit-content(35%) 1fr;gap:.2em 1em}dt{font-weight:bold}dd{margin:0}\
.answer{font-size:1.15em;line-height:1.35;font-weight:bold;margin:.8em 0 .2em}.answer+.reason{margin-top:0}summary h2{display:inline;font-size:1.2em}.key{font-size:14px;color:#444}\
ul{padding-left:1.2em}summary{cursor:pointer;padding:.3em 0}div{overflow-x:auto;margin:1em 0}\
table{border-collapse:collapse;font-variant-numeric:tabular-nums;overflow-wrap:normal}\
th,td{padding:.3em .6em;text-align:right;border-bottom:1px solid #ddd}td{white-space:nowrap}\
th:first-child,td:first-child{text-align:left}\
figure{display:inline-block;vertical-align:top;max-width:100%;margin:1em 1em 0 0}svg{max-width:100%;height:auto}\
@media(max-width:760px){body{margin:1em auto}h1{font-size:1.4em}.answer{font-size:1em}figure{margin-right:0}\
.detail table{font-size:12px}.detail th,.detail td{padding:.3em}\
.cards table,.cards tbody{display:block}.cards tr:first-child{display:none}\
.cards tr{display:grid;grid-template-columns:repeat(3,1fr);gap:.3em .6em;padding:.6em 0;border-top:1px solid #ddd}\
.cards td{padding:0;border:0;text-align:left;white-space:normal;overflow-wrap:anywhere}\
.cards td:first-child{grid-column:1/-1;font-weight:bold;overflow-wrap:anywhere}\
.cards td+td:before{content:attr(title);display:block;font-size:12px;color:#555}}";

/// One self-contained HTML page, built from top to bottom. All text is escaped.
///
/// ```
/// # use plyward::games::tree::{Estimates, Synthetic};
/// # use plyward::lab::{Chart, Comparison, Page};
/// # let comparison = Comparison::new(plyward::Limits::new()).contender("plain", || Ok(plyward::Searcher::new(Estimates::new())));
/// # let summary = comparison.run(&[Synthetic::new().root()?])?;
/// let html = Page::new("My orderer").chart(&Chart::ratios(&summary)).summary(&summary).html();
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

fn table(class: &str, rows: &[Vec<String>]) -> String {
    let row = |(place, cells): (usize, &Vec<String>)| {
        let cell = |(cell, heading): (&String, &String)| match place {
            0 => element("th", cell),
            _ => format!("<td title=\"{}\">{}</td>", escape(heading), escape(cell)),
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&rows[0]).map(cell).collect::<String>())
    };
    let rows: String = rows.iter().enumerate().map(row).collect();
    format!("<div class=\"{class}\"><table>\n{rows}</table></div>")
}

fn definitions<'a>(class: &str, terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let pair = |(term, meaning)| element("dt", term) + &element("dd", meaning);
    format!("<dl class=\"{class}\">{}</dl>", terms.into_iter().map(pair).collect::<String>())
}

fn html_of(block: &Block) -> String {
    let list = |items: Vec<String>| format!("<ul>\n<li>{}</li>\n</ul>", items.join("</li>\n<li>"));
    let folded =
        |caption, html| format!("<details>{}{html}</details>", element("summary", caption));
    match block {
        Block::Heading(text) => element("h3", text),
        Block::Standings(rows) => table("cards", rows),
        Block::Detail(caption, rows) => folded(caption, table("detail", rows)),
        Block::Sentences(sentences) => list(sentences.iter().map(|it| escape(it)).collect()),
        Block::Answer(answer, reason) => {
            let paragraph = |class, text| format!("<p class=\"{class}\">{}</p>", escape(text));
            paragraph("answer", answer)
                + &reason.as_ref().map_or(String::new(), |it| paragraph("reason", it))
        }
        Block::Key(terms) => definitions("key", terms.iter().copied()),
        Block::Cases(caption, cases) => {
            let case = |(sentence, command): &(String, Option<String>)| {
                escape(sentence) + &command.as_ref().map_or(String::new(), |it| element("pre", it))
            };
            folded(caption, list(cases.iter().map(case).collect()))
        }
    }
}

impl Page {
    /// A page with only its title.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), body: String::new() }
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

    /// Adds only the answer of a comparison: which contender is cheapest and which fastest, by how much and why.
    pub fn answer(self, summary: &Summary) -> Self {
        self.blocks(&summary.answer(""))
    }

    /// Adds the body of `part`, folded away under its title.
    #[cfg(feature = "cli")]
    pub(crate) fn folded(self, part: &Self) -> Self {
        self.add(&format!(
            "<details><summary>{}</summary>{}</details>",
            element("h2", &part.title),
            part.body
        ))
    }

    /// Adds a list of names and values, such as the game and the depth.
    #[cfg(feature = "cli")]
    pub(crate) fn facts<'a>(self, facts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.add(&definitions("facts", facts))
    }

    /// Adds the command that reproduces the results.
    pub fn command(self, command: &str) -> Self {
        self.text("To reproduce:").add(&element("pre", command))
    }

    /// Adds a summary's table and notes, its worst positions, any explanation, and the answer.
    pub fn summary(self, summary: &Summary) -> Self {
        self.blocks(&summary.blocks(summary.default_setbacks()))
    }

    pub(crate) fn blocks(self, blocks: &[Block]) -> Self {
        blocks.iter().fold(self, |page, block| page.add(&html_of(block)))
    }

    /// Adds a chart.
    pub fn chart(self, chart: &Chart) -> Self {
        self.add(&format!("<figure>{}</figure>", chart.svg()))
    }

    /// The finished page.
    pub fn html(&self) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{}\n<style>{STYLE}</style>\n{}{}\n</html>\n",
            element("title", &self.title),
            element("h1", &self.title),
            self.body
        )
    }
}
