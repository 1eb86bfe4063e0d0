//! A page to step through a search. It holds the viewer and the search, and loads nothing.

use std::collections::HashMap;

use super::drawing::Drawing;
use super::figure::{Figure, Side};
use super::words::reach;
use crate::lab::markup::{escape, script_string};

impl Drawing {
    /// A page on which to step through the search, forwards and back. `title` heads it.
    pub fn html(&self, title: &str) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{}</style>\n\
             <body>\n<h1>{title}</h1>\n{}<script type=\"application/json\" id=\"search\">{}</script>\n\
             <script type=\"module\">\n{}{}{}</script>\n</html>\n",
            include_str!("viewer/style.css"),
            include_str!("viewer/body.html"),
            self.viewer_data(),
            include_str!("viewer/model.js"),
            include_str!("viewer/tree.js"),
            include_str!("viewer/controls.js"),
            title = escape(title),
        )
    }

    /// The search as JSON. `viewer/model.js` names the fields of its rows.
    fn viewer_data(&self) -> String {
        let (mut boards, mut board_numbers) = (Vec::new(), HashMap::new());
        let mut passes = Vec::new();
        for sheet in &self.sheets {
            let rows = sheet.nodes.iter().map(|node| {
                let board = node.board.as_deref().map(|board| {
                    *board_numbers.entry(board).or_insert_with(|| {
                        boards.push(script_string(board));
                        boards.len() - 1
                    })
                });
                self.node_row(node, board)
            });
            let reach = script_string(&reach(sheet.depth()));
            passes.push(format!("{{\"reach\":{reach},\"nodes\":{}}}", list(rows)));
        }
        let (mut steps, notation) = (Vec::new(), self.notation.brief());
        self.for_each_step(&mut |step| {
            let [alpha, beta] = notation.ends(step.window).map(|end| script_string(&end));
            let value = text(step.value.map(|value| notation.result(value, "").replace(' ', "")));
            let (event, sentence, counts) =
                (step.event, script_string(&step.sentence), step.counts);
            steps.push(format!(
                "[{},{},\"{event}\",{sentence},{alpha},{beta},{value},{},{}]",
                step.pass, step.node, counts.nodes, counts.evaluations
            ));
        });
        format!(
            "{{\"isGivenTree\":{},\"notes\":{},\"boards\":{},\"passes\":{},\"steps\":{}}}",
            self.is_given_tree,
            list(self.notes().iter().map(|note| script_string(note))),
            list(boards),
            list(passes),
            list(steps),
        )
    }

    fn node_row(&self, node: &Figure, board: Option<usize>) -> String {
        let number = |number: Option<usize>| number.map_or("null".into(), |it| it.to_string());
        let kind = if node.is_leaf { Some("LEAF") } else { node.side.map(Side::name) };
        let fields = [
            number(node.parent),
            script_string(&node.mv),
            text(kind),
            number(node.place),
            number(node.moved_from),
            node.on_pv.to_string(),
            text(node.odds.as_deref()),
            text(node.label.as_deref()),
            text(node.given.map(|given| self.notation.brief().value(given))),
            text(node.remark()),
            number(board),
        ];
        format!("[{}]", fields.join(","))
    }
}

fn text(text: Option<impl AsRef<str>>) -> String {
    text.map_or("null".into(), |text| script_string(text.as_ref()))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(",\n"))
}
