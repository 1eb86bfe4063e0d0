//! Places the nodes of a tree from left to right, with subtrees as close as their outlines allow.

use super::figure::Sheet;

/// Between two nodes of a level.
const GAP: f64 = 8.0;

/// How far something reaches to the left of a node's middle, as a negative number, and to the right.
pub(super) type Reach = (f64, f64);

/// The middle of each node, given how far each reaches, and the width of the whole.
pub(super) fn middles(sheet: &Sheet, reaches: &[Reach]) -> (Vec<f64>, f64) {
    let count = sheet.nodes.len();
    // Each node's distance from its parent's middle, and the reach of its subtree at each level.
    let (mut offsets, mut outlines) = (vec![0.0; count], vec![Vec::<Reach>::new(); count]);
    for node in (0..count).rev() {
        let (children, mut below) = (sheet.children_by_place(node), Vec::<Reach>::new());
        let mut last = 0.0;
        for &child in &children {
            let outline = std::mem::take(&mut outlines[child]);
            let needed = below.iter().zip(&outline).map(|(left, right)| left.1 + GAP - right.0);
            last = needed.fold(0.0, f64::max);
            offsets[child] = last;
            for (level, (left, right)) in outline.into_iter().enumerate() {
                match below.get_mut(level) {
                    Some(reach) => reach.1 = last + right,
                    None => below.push((last + left, last + right)),
                }
            }
        }
        let middle = (last / 2.0).round();
        children.iter().for_each(|&child| offsets[child] -= middle);
        let below = below.into_iter().map(|(left, right)| (left - middle, right - middle));
        outlines[node] = [reaches[node]].into_iter().chain(below).collect();
    }
    let (left, right) =
        outlines[0].iter().fold((0.0, 0.0), |all: Reach, it| (all.0.min(it.0), all.1.max(it.1)));
    for (index, node) in sheet.nodes.iter().enumerate() {
        offsets[index] += node.parent.map_or(-left, |parent| offsets[parent]);
    }
    (offsets, right - left)
}
