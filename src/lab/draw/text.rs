//! A trace for the terminal.

use super::{Drawing, KEY};

impl Drawing {
    /// An indented tree, one node to a line.
    pub fn text(&self) -> String {
        let mut text = String::new();
        // For each ancestor below the root, whether more of its siblings follow.
        let mut rails: Vec<bool> = Vec::new();
        for node in &self.nodes {
            rails.truncate(node.ply.saturating_sub(1));
            text.extend(rails.iter().map(|&more| if more { "│  " } else { "   " }));
            if node.ply > 0 {
                text += if node.is_last_child { "└─ " } else { "├─ " };
                rails.push(!node.is_last_child);
            }
            let is_leaf = node.window.is_none();
            let value = if is_leaf && !node.is_pruned() && !node.value.starts_with(['≥', '≤']) {
                format!("= {}", node.value)
            } else {
                node.value.clone()
            };
            let parts = [
                Some(node.mv.clone()),
                node.label.as_ref().map(|label| format!("[{label}]")),
                node.side.filter(|_| !is_leaf).map(String::from),
                node.window.clone(),
                Some(value),
                node.remark.map(|remark| format!("({remark})")),
                node.on_pv.then(|| "*".into()),
            ];
            text += &parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
            text.push('\n');
        }
        text += &format!("\n{KEY} * marks the principal variation.\n");
        text.extend(self.notes.iter().map(|note| format!("{note}\n")));
        text
    }
}
