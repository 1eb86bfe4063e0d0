//! Finds what an orderer has moved: against the game's own order, and since a node was last searched.

use std::collections::HashMap;

use super::figure::{Sheet, Side};

/// Sets each node's `turn`, `moved_from` and `is_reordered`.
pub(super) fn mark(sheets: &mut [Sheet]) {
    // The same moves from the root get the same number in every pass, and the root has 0.
    let mut numbers = HashMap::<(usize, String), usize>::new();
    // By that number: when the node came up among its siblings, the last time that it did.
    let mut last_turns = vec![None];
    for sheet in sheets {
        let mut number_of = vec![0; sheet.nodes.len()];
        for index in 0..sheet.nodes.len() {
            let mut children = sheet.nodes[index].children.clone();
            for &child in &children {
                let key = (number_of[index], sheet.nodes[child].mv.clone());
                number_of[child] = *numbers.entry(key).or_insert(last_turns.len());
                last_turns.resize(numbers.len() + 1, None);
            }
            // A null move has no place, and nor have the moves of a node that was broken off.
            children.retain(|&child| sheet.nodes[child].place.is_some());
            let is_searched = children.iter().any(|&child| sheet.nodes[child].visit.is_some());
            if !is_searched || sheet.nodes[index].side == Some(Side::Chance) {
                continue;
            }
            let has_choice = children.iter().any(|&it| number_of[it] != number_of[children[0]]);
            let is_as_generated = children.is_sorted_by_key(|&child| sheet.nodes[child].place);
            let searches = children.chunk_by(|&a, &b| number_of[a] == number_of[b]);
            for (turn, searches) in searches.enumerate() {
                let before = last_turns[number_of[searches[0]]].replace(turn);
                let moved_from = before.filter(|&before| before > turn && has_choice);
                sheet.nodes[index].is_reordered |=
                    moved_from.is_some() || (before.is_none() && !is_as_generated);
                for &child in searches {
                    let child = &mut sheet.nodes[child];
                    (child.turn, child.moved_from) =
                        ((!is_as_generated).then_some(turn), moved_from);
                }
            }
        }
    }
}
