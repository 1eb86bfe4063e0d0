//! Ranks for results that have noise in them.

/// The first and the last place that each of `count` contenders may have, from 1.
///
/// No single rank will do: a may be clearly ahead of c, while b differs clearly from neither.
pub(super) fn ranks(count: usize, is_ahead: &dyn Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let range = |own: usize| {
        let ahead = (0..count).filter(|&other| is_ahead(other, own)).count();
        let behind = (0..count).filter(|&other| is_ahead(own, other)).count();
        (1 + ahead, count - behind)
    };
    (0..count).map(range).collect()
}

/// "2", or "1-3".
pub(super) fn rank_text((first, last): (usize, usize)) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// The names as a list, such as "a, b and c".
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// The clause that names the `leaders` as the `best`, such as "cheapest", unless they `are_all`.
pub(super) fn winner(best: &str, leaders: &[impl AsRef<str>], are_all: bool) -> String {
    match leaders {
        [name] => format!("the {best} is {}", name.as_ref()),
        _ if are_all => format!("no contender is clearly the {best}"),
        names => format!("the {best} are {}, which do not clearly differ", listed(names)),
    }
}

/// The clause as a sentence.
pub(super) fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_a_chain_of_small_gaps_may_have_either_ends_place() {
        let means = [12.0, 10.0, 11.0, 20.0];
        let is_ahead = |own: usize, other: usize| means[other] - means[own] > 1.5;
        assert_eq!(ranks(4, &is_ahead), [(2, 3), (1, 2), (1, 3), (4, 4)]);
    }
}
