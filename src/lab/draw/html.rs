//! A page to step through a search. It holds the viewer and the search, and loads nothing.

use super::drawing::Drawing;
use super::figure::{Figure, Sheet, Side};
use super::steps::TraceStep;
use super::words::reach;
use crate::lab::json::{Json, json};
use crate::lab::markup::escape;
use crate::sort::sort_by;

impl Drawing {
    /// A self-contained HTML page for stepping through the search, with `title` as its heading.
    pub fn html(&self, title: &str) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{}</style>\n\
             <body>\n<h1>{title}</h1>\n{}<script type=\"application/json\" id=\"search\">{}</script>\n\
             <script type=\"module\">\n{}</script>\n</html>\n",
            include_str!("viewer/style.css"),
            include_str!("viewer/body.html"),
            self.viewer_data(),
            concat!(
                include_str!("viewer/model.js"),
                include_str!("viewer/tree.js"),
                include_str!("viewer/camera.js"),
                include_str!("viewer/panel.js"),
                include_str!("viewer/controls.js"),
            ),
            title = escape(title),
        )
    }

    /// The search as JSON that can stand inside a `script` element. `viewer/model.js` names the
    /// fields of its rows.
    fn viewer_data(&self) -> String {
        let mut boards: Vec<&str> = self.nodes().filter_map(|node| node.board.as_deref()).collect();
        sort_by(&mut boards, Ord::cmp);
        boards.dedup();
        let pass = |sheet: &Sheet| {
            let rows: Json = sheet.nodes.iter().map(|node| self.node_row(node, &boards)).collect();
            json!({ "nodes": rows, "reach": reach(sheet.depth()) }).into_raw()
        };
        let search = json!({
            "boards": boards,
            "legend": self.legend(),
            "notes": self.notes(),
            "passes": self.sheets.iter().map(pass).collect::<Json>(),
            "steps": self.step_rows(),
        });
        search.to_string().replace('<', "\\u003c")
    }

    fn step_rows(&self) -> Json {
        let (mut rows, notation) = (Vec::new(), self.notation.brief());
        self.for_each_step(&mut |step| {
            let TraceStep { pass, node, event, sentence, counts, .. } = step;
            let has_window = !self.sheets[pass].nodes[node].is_windowless;
            let [alpha, beta] = notation.ends(step.window).map(|end| has_window.then_some(end));
            let value = step.value.map(|value| notation.result(value, "").replace(' ', ""));
            let (nodes, evaluations) = (counts.nodes, counts.evaluations);
            let row = json!([pass, node, event, sentence, alpha, beta, value, nodes, evaluations]);
            rows.push(row.into_raw());
        });
        Json::Array(rows).into_raw()
    }

    fn node_row(&self, node: &Figure, boards: &[&str]) -> Json {
        let kind = if node.is_leaf { Some("LEAF") } else { node.side.map(Side::name) };
        json!([
            node.parent,
            node.mv,
            kind,
            node.place,
            node.moved_from,
            node.on_pv,
            node.odds(),
            node.label,
            node.number,
            node.given.map(|given| self.notation.brief().value(given)),
            node.remark(),
            node.board.as_deref().and_then(|board| boards.binary_search(&board).ok()),
        ])
        .into_raw()
    }
}
