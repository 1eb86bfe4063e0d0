//! A picture for Graphviz.

use super::drawing::Drawing;
use super::figure::{Figure, Side};

/// Lines of text as one DOT string. Graphviz reads escapes and entities even inside quotes.
fn quoted(lines: &[String]) -> String {
    let escape =
        |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"))
}

impl Drawing {
    /// A graph in the DOT language, with one tree for each pass.
    pub fn dot(&self) -> String {
        let mut dot = format!(
            "digraph search {{\n  graph [ordering=out, fontname=\"sans-serif\", label={}];\n",
            quoted(&self.key())
        );
        dot += "  node [style=filled, fontname=\"sans-serif\", fontsize=11];\n";
        dot += "  edge [arrowhead=none, fontname=\"sans-serif\", fontsize=11];\n";
        let mut first = 0;
        for (pass, sheet) in self.sheets.iter().enumerate() {
            let heading = quoted(self.heading(pass).as_slice());
            dot += &format!(
                "  subgraph cluster{pass} {{\n    graph [peripheries=0, label={heading}];\n"
            );
            for (index, node) in sheet.nodes.iter().enumerate() {
                dot += &format!("    n{} [{}];\n", first + index, self.dot_node(node));
            }
            for parent in 0..sheet.nodes.len() {
                for child in sheet.children_by_place(parent) {
                    let node = &sheet.nodes[child];
                    let style = if self.pen(node).is_dashed { "dashed" } else { "solid" };
                    let edge = self.edge_text(node).map(|text| format!(" {text}"));
                    let label = quoted(&[Vec::from_iter(edge), self.dot_captions(node)].concat());
                    let (from, to, pen) = (first + parent, first + child, self.dot_pen(node));
                    dot +=
                        &format!("    n{from} -> n{to} [label={label}, style={style}, {pen}];\n");
                }
            }
            dot += "  }\n";
            first += sheet.nodes.len();
        }
        dot + "}\n"
    }

    fn dot_pen(&self, node: &Figure) -> String {
        let (pen, text) = (self.pen(node), if self.is_grey(node) { "gray40" } else { "black" });
        format!("color=\"#{}\", penwidth={}, fontcolor={text}", pen.colour, pen.width)
    }

    /// What a triangle has no room for. It goes on the edge above, for which Graphviz keeps space.
    fn dot_captions(&self, node: &Figure) -> Vec<String> {
        let label = node.label.clone().filter(|_| !node.is_leaf);
        let remark = node.remark().map(String::from);
        label.into_iter().chain(self.window_texts(node)).chain(remark).collect()
    }

    fn dot_node(&self, node: &Figure) -> String {
        let tag = node.tag().filter(|_| node.is_leaf);
        let inside: Vec<String> = tag.into_iter().chain(self.value_text(node)).collect();
        let beside = if node.parent.is_none() { self.dot_captions(node) } else { Vec::new() };
        let shape = match node.side {
            _ if node.is_leaf => "box, width=0.4, height=0.4",
            Some(Side::Max) => "triangle, fixedsize=shape, width=0.9, height=0.7",
            Some(Side::Min) => "invtriangle, fixedsize=shape, width=0.9, height=0.7",
            Some(Side::Chance) => "circle, fixedsize=shape, width=0.6",
            None => "diamond, width=0.2, height=0.2",
        };
        let (label, xlabel) = (quoted(&inside), quoted(&beside));
        let (fill, pen) = (self.fill(node), self.dot_pen(node));
        format!("label={label}, xlabel={xlabel}, shape={shape}, fillcolor=\"#{fill}\", {pen}")
    }
}
