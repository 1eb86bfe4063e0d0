//! A searched tree for the terminal.

use super::drawing::Drawing;
use super::figure::{Figure, Sheet};

impl Drawing {
    /// Each pass as an indented tree, with one node on each line, in the order searched.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for (pass, sheet) in self.sheets.iter().enumerate() {
            text.extend(self.heading(pass).map(|heading| heading + "\n"));
            text += &self.tree_text(sheet);
            text.push('\n');
        }
        text.extend(self.sides().map(|[max, min]| format!("MAX is {max}, and MIN is {min}. ")));
        text += "Values are MAX's";
        if self.nodes().any(|node| node.windows().is_some()) {
            text += "; α and β are as on entry";
        }
        if self.nodes().any(|node| node.on_pv) {
            text += ". * marks the principal variation";
        }
        text += ".\n";
        if self.shows_numbers() {
            text += "#1, #2 and so on number the leaves in the tree's own order.\n";
        }
        text.extend(self.notes().into_iter().map(|note| note + "\n"));
        text
    }

    fn tree_text(&self, sheet: &Sheet) -> String {
        let (mut text, mut pending) = (String::new(), vec![(0, true)]);
        // For each ancestor below the root, whether more of its siblings follow.
        let mut rails: Vec<bool> = Vec::new();
        while let Some((index, is_last_child)) = pending.pop() {
            let node = &sheet.nodes[index];
            rails.truncate(node.ply.saturating_sub(1));
            text.extend(rails.iter().map(|&more| if more { "│  " } else { "   " }));
            if node.ply > 0 {
                text += if is_last_child { "└─ " } else { "├─ " };
                rails.push(!is_last_child);
            }
            text += &self.line(node);
            // What lies below a node that was not searched is for pictures.
            if self.is_exercise || sheet.children(node).any(|child| child.visit.is_some()) {
                let children = node.children.iter().rev().enumerate();
                pending.extend(children.map(|(place, &child)| (child, place == 0)));
            } else {
                text.extend(leaves_below(sheet, node).map(|leaves| format!(" ({leaves})")));
            }
            text.push('\n');
        }
        text
    }

    fn line(&self, node: &Figure) -> String {
        let window = node.windows().map(|(on_entry, _)| self.notation.ends(on_entry));
        let value = match node.result() {
            _ if self.is_exercise => node.given.map(|given| {
                format!("{} {}", if node.is_leaf { "=" } else { "≈" }, self.notation.value(given))
            }),
            Some(result) => Some(self.notation.result(result, "= ")),
            None => Some(if node.visit.is_some() { "unfinished" } else { "pruned" }.into()),
        };
        let has_side = !node.is_leaf && (self.is_exercise || node.visit.is_some());
        let parts = [
            Some(node.mv.clone()),
            node.odds().map(|odds| format!("({odds})")),
            node.tag().map(|tag| format!("[{tag}]")),
            node.side.filter(|_| has_side).map(|side| side.name().into()),
            window.map(|[alpha, beta]| format!("α={alpha} β={beta}")),
            value,
            node.remark().map(|remark| format!("({remark})")),
            node.on_pv.then(|| "*".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// Names the numbered leaves below a node whose moves were not searched, as in `leaves #4 to #6`.
fn leaves_below(sheet: &Sheet, node: &Figure) -> Option<String> {
    let outermost = |pick: fn(&[usize]) -> Option<&usize>| {
        let downwards = |node: &&Figure| pick(&node.children).map(|&child| &sheet.nodes[child]);
        let leaf = std::iter::successors(Some(node), downwards).skip(1).last()?;
        leaf.number.zip(leaf.tag())
    };
    let mut ends = [outermost(<[_]>::first)?, outermost(<[_]>::last)?];
    ends.sort();
    let [(from, first), (to, last)] = ends;
    Some(match to - from {
        0 => format!("leaf {first}"),
        1 => format!("leaves {first} and {last}"),
        _ => format!("leaves {first} to {last}"),
    })
}
