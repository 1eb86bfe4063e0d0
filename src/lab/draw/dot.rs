//! A trace for Graphviz.

use super::{Drawing, KEY};

/// Lines of text as one DOT string. Graphviz reads escapes and entities even inside quotes.
fn quoted(lines: &[String]) -> String {
    let escape =
        |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join("\\n"))
}

impl Drawing {
    /// A graph in the DOT language.
    pub fn dot(&self) -> String {
        let notes =
            [&[format!("{KEY} Green marks the principal variation.")], &self.notes[..]].concat();
        let mut dot = format!(
            "digraph search {{\n  graph [ordering=out, fontname=\"sans-serif\", label={}];\n",
            quoted(&notes)
        );
        dot += "  node [shape=box, fontname=\"sans-serif\"];\n  edge [arrowhead=none, fontname=\"sans-serif\"];\n";
        for (index, node) in self.nodes.iter().enumerate() {
            let style = if node.is_pruned() { "dashed" } else { "solid" };
            let pen =
                format!("color=\"{}\", penwidth={}", node.stroke(), if node.on_pv { 3 } else { 1 });
            let (label, fill) = (quoted(&node.lines()), node.fill());
            let shape = if node.is_round() { "shape=circle, margin=0, " } else { "" };
            dot += &format!(
                "  n{index} [label={label}, {shape}style=\"filled,{style}\", fillcolor=\"{fill}\", {pen}];\n"
            );
            if let Some(parent) = node.parent {
                dot += &format!(
                    "  n{parent} -> n{index} [label={}, style={style}, {pen}];\n",
                    quoted(&[format!(" {}", node.mv)])
                );
            }
        }
        dot + "}\n"
    }
}
