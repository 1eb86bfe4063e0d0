//! Keeps users' text from becoming markup.

/// `text` on one line, without the characters that XML and terminals cannot take.
pub(crate) fn printable(text: &str) -> String {
    let unfit = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.chars().map(|c| if unfit(c) { ' ' } else { c }).collect()
}

/// `text` as the content of an SVG or HTML element, or of an attribute.
#[cfg(any(feature = "charts", feature = "draw"))]
pub(super) fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// `text` cut to `most` characters, with an ellipsis if anything is lost.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= most {
        text
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}
