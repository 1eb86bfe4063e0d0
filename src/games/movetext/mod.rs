//! A position given as FEN, as the moves played, or as a game record: what PGN and PDN share.

pub(crate) mod tokens;

use tokens::{Token, is_mark, tokens};

use super::ParseError;
use super::notation::{DASHES, History, offset_in};
use crate::Position;

const RESULTS: [&str; 10] =
    ["*", "1-0", "0-1", "1/2-1/2", "1/2", "½-½", "0.5-0.5", "2-0", "0-2", "1-1"];
/// The result where both players forfeit. In chess it is also a spelling of castling.
const DOUBLE_FORFEIT: &str = "0-0";
/// What a `Variant` tag may call the default rules of any game.
const DEFAULT_RULES: [&str; 4] = ["", "standard", "normal", "fromposition"];
/// How a record in the Generic Game Format starts.
pub(crate) const GGF_START: &str = "(;GM[";

/// A fault in some text: the part of that text at which it lies, and the reason.
pub(crate) type Fault<'a> = (&'a str, String);

/// How a game writes its positions and moves.
pub(crate) trait Notation: Position + Default {
    /// What else a `Variant` tag may call these rules, in lower-case letters and digits alone.
    const NAMES: &[&str];

    /// Whether text that starts with this word is meant as FEN.
    fn starts_fen(word: &str) -> bool;

    fn read_fen(fen: &str) -> Result<Self, Fault<'_>>;

    fn write_fen(&self) -> String;

    /// Plays the move that `word` names, and returns it. The reason completes a sentence that starts with the move.
    fn play_word<'a>(&mut self, word: &'a str) -> Result<Self::Move, Fault<'a>>;

    /// Whether these points are a result in this game, though not in all.
    fn is_own_result(_first: u8, _second: u8) -> bool {
        false
    }

    /// Whether PDN's `GameType` tag with this value fits these rules.
    fn is_game_type(_value: &str) -> bool {
        true
    }
}

/// Whether a tag, whose name is in lower case, says that the game has other rules than ours.
fn names_other_rules<G: Notation>(name: &str, value: &str) -> bool {
    let plain = || value.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    match name {
        "variant" => !DEFAULT_RULES.iter().chain(G::NAMES).any(|name| *name == plain()),
        "gametype" => !G::is_game_type(value),
        _ => false,
    }
}

fn plain_result(word: &str) -> String {
    word.replace(' ', "").replace(DASHES, "-").replace(':', "-")
}

pub(crate) fn is_result<G: Notation>(word: &str) -> bool {
    let word = plain_result(word);
    let points = word
        .split_once('-')
        .and_then(|(first, second)| first.parse().ok().zip(second.parse().ok()));
    RESULTS.contains(&&*word)
        || points.is_some_and(|(first, second)| G::is_own_result(first, second))
}

/// Reads `FEN`, `MOVES`, `FEN moves MOVES`, `FEN 1. MOVES`, or tags and then the moves.
pub(crate) fn read<G: Notation>(text: &str) -> Result<(G, History), ParseError> {
    let whole = text.trim_start_matches('\u{FEFF}').trim();
    let located = |(part, reason): Fault<'_>| ParseError::at(text, offset_in(text, part), reason);
    let (game, moves) = start(whole).map_err(located)?;
    let mut history = None;
    let game = match play(game, moves, &mut history).map_err(located)? {
        Some(game) => game,
        None if whole.is_empty() => G::default(),
        // A heading or a lone tag must not pass for the starting position.
        None => return Err(located((whole, "expected a FEN or the moves played".into()))),
    };
    let history = history.unwrap_or_else(|| History::new(game.write_fen()));
    Ok((game, history))
}

/// Whether `text` is a name of the game's first position.
pub(crate) fn is_start(text: &str) -> bool {
    ["start", "startpos"].iter().any(|word| text.trim().eq_ignore_ascii_case(word))
}

/// The position before the moves, if one is given outside a tag, and the rest of the text.
fn start<G: Notation>(text: &str) -> Result<(Option<G>, &str), Fault<'_>> {
    let text = unquoted(text);
    if !matches!(tokens(text).next(), Some((Token::Word | Token::Remark, word)) if !word.starts_with('{'))
    {
        return Ok((None, text));
    }
    let (head, moves) = split_before_moves(text);
    let head = unquoted(head.trim());
    match head.split_whitespace().next() {
        None => Ok((None, moves)),
        Some(_) if is_start(head) => Ok((Some(G::default()), moves)),
        Some(word) if G::starts_fen(word) && !is_result::<G>(word) => {
            Ok((Some(G::read_fen(head)?), moves))
        }
        Some(_) => Ok((None, text)),
    }
}

/// Splits at the word `moves`, at a comment, or at a move's number.
pub(crate) fn split_before_moves(text: &str) -> (&str, &str) {
    for word in text.split_whitespace() {
        let (head, rest) = text.split_at(offset_in(text, word));
        if word.eq_ignore_ascii_case("moves") {
            return (head, &rest[word.len()..]);
        }
        // PDN ends its FEN with a full stop, so a number counts only if something follows it.
        let is_numbered = match tokens(word).next() {
            Some((Token::Number { .. }, number)) if number.trim() != "." => {
                let is_decimal = !word.ends_with('.') && word.parse::<f64>().is_ok();
                !is_decimal && !rest[number.len()..].trim_start().is_empty()
            }
            _ => false,
        };
        if is_numbered || word.starts_with('{') {
            return (head, rest);
        }
    }
    text.split_at(text.len())
}

fn unquoted(text: &str) -> &str {
    let within = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).map_or(text, str::trim)
}

/// PGN needs no space before the result `*`, and in PDN that marks a forced move.
fn without_marks(word: &str) -> &str {
    let mv = word.trim_end_matches(|c| is_mark(c) || c == '*');
    if mv.is_empty() { word } else { mv }
}

/// Reads the tags, and plays the main line. `None` if there is no FEN, no move, and no result under tags.
fn play<'a, G: Notation>(
    mut game: Option<G>,
    text: &'a str,
    history: &mut Option<History>,
) -> Result<Option<G>, Fault<'a>> {
    let mut variations = Vec::new();
    let mut awaited_fen = None;
    let mut latest_number = None;
    let mut is_forfeited = false;
    let mut has_tags = false;
    let mut has_begun = false;
    let mut has_ended = false;
    for (token, word) in tokens(text) {
        let fail = |reason: &str| Err((word, reason.into()));
        let rest = &text[offset_in(text, word)..];
        has_tags |= matches!(token, Token::Tag { .. });
        match token {
            Token::OpenComment => return fail("this comment is never closed"),
            Token::OpenVariation if rest.starts_with(GGF_START) => {
                return fail(
                    "this record is in GGF, which is not read: give it in PGN, or as its moves alone",
                );
            }
            Token::OpenVariation => variations.push(word),
            Token::CloseVariation if variations.pop().is_none() => {
                return fail("this ) closes no variation");
            }
            Token::CloseVariation | Token::Remark | Token::LineComment => {}
            _ if !variations.is_empty() => {}
            Token::BadTag => return fail("expected a tag such as [FEN \"...\"]"),
            Token::Tag { .. } if has_begun => return fail("a second game starts here"),
            Token::Tag { name, value } => match &*name.to_lowercase() {
                "fen" if value.is_empty() => {}
                "fen" if game.is_some() => return fail("this is a second FEN"),
                "fen" => game = Some(G::read_fen(value)?),
                "setup" if value == "1" => awaited_fen = Some(word),
                "result" => is_forfeited = plain_result(value) == DOUBLE_FORFEIT,
                name if names_other_rules::<G>(name, value) => {
                    return fail(&format!("{value:?} is a variant with other rules"));
                }
                _ => {}
            },
            _ if has_ended => return fail("this comes after the game's result"),
            Token::Number { number: 2.., .. } if game.is_none() => {
                return fail("the moves before this one are missing");
            }
            Token::Number { number, .. } => {
                // Without its full stop, a number that does not count on may be a score.
                let counts_on = |latest: u32| number.checked_sub(latest).is_some_and(|by| by <= 1);
                if has_begun && !word.contains(['.', '…']) && !latest_number.is_some_and(counts_on)
                {
                    return fail(&format!("{word} is neither a move nor the number of the next"));
                }
                latest_number = Some(number).filter(|&number| number > 0).or(latest_number);
            }
            Token::Word if game.is_none() && !has_tags && is_result::<G>(word) => has_ended = true,
            Token::Word => {
                if let Some(tag) = awaited_fen.filter(|_| game.is_none()) {
                    return Err((tag, "this game is set up, but has no FEN tag".into()));
                }
                let game = game.get_or_insert_default();
                has_begun = true;
                let is_last = || tokens(rest).skip(1).all(|(token, _)| token != Token::Word);
                has_ended = is_result::<G>(word)
                    || (is_forfeited && plain_result(word) == DOUBLE_FORFEIT && is_last());
                if !has_ended {
                    let history = history.get_or_insert_with(|| History::new(game.write_fen()));
                    let mv = game
                        .play_word(without_marks(word))
                        .map_err(|(part, reason)| (part, format!("{part:?} {reason}")))?;
                    history.push(&mv, game, G::write_fen);
                }
            }
        }
    }
    match variations.first() {
        Some(&open) => Err((open, "this variation is never closed".into())),
        None => Ok(game),
    }
}
