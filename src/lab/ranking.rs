//! Ranks with ties, for results that have noise in them.

use crate::sort::argsort;

/// The rank of each of these `measures`, from 1 for the least. One shares the rank of the best of the
/// group before it, unless it is clearly behind that: `is_behind(own, leader)`, by their places.
pub(super) fn ranks(measures: &[f64], is_behind: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let order = argsort(measures.len(), &|a, b| measures[a].total_cmp(&measures[b]));
    let mut ranks = vec![1; measures.len()];
    let mut leader = 0;
    for (turn, &place) in order.iter().enumerate() {
        if turn > 0 && is_behind(place, order[leader]) {
            leader = turn;
        }
        ranks[place] = leader + 1;
    }
    ranks
}

/// The names as a list, such as "a, b and c".
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// The sentence that names the `leaders` among so many `contenders` as the `best`, such as "cheapest".
pub(super) fn winner(opening: &str, best: &str, leaders: &[&str], contenders: usize) -> String {
    match leaders {
        [name] => format!("{opening} {best} is {name}."),
        all if all.len() == contenders => format!("No contender is clearly the {best}."),
        names => format!("{opening} {best} are {}, which do not clearly differ.", listed(names)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_small_gaps_does_not_tie_its_ends() {
        let measures = [13.0, 10.0, 11.0, 12.0, 20.0];
        let is_behind = |own: usize, leader: usize| measures[own] - measures[leader] > 1.5;
        assert_eq!(ranks(&measures, is_behind), [3, 1, 1, 3, 5]);
    }
}
