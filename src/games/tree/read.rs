//! Reads tree text. The reader keeps its own stack, so deep nesting cannot overflow the thread's.

use super::lexer::{Lexer, Token, score};
use super::stored::{NO_PARENT, StoredNode};
use super::{TextFormat, Tree};
use crate::games::ParseError;
use crate::score::holds_fractions;
use crate::{MAX_PLY, Score, chance};

/// Reads a tree. With `may_stop`, it ends before another tree that starts on a new line.
pub(super) fn read_tree<S: Score>(
    format: TextFormat,
    lexer: &mut Lexer<'_>,
    may_stop: bool,
) -> Result<Tree<S>, ParseError> {
    let mut reader = Reader { lexer, format, tree: Tree::empty(), loose: Vec::new() };
    let start = reader.lexer.offset;
    let second = reader.read_all(may_stop)?;
    if reader.loose.is_empty() {
        return reader.refuse(start, "there is no tree here; one looks like [[3,12],[2,4]]");
    }
    if let Some(width) = format.width {
        reader.group_leaves(width as usize, start)?;
    } else if let Some(offset) = second {
        let reason = "a second tree starts here: put brackets round the whole, or give the width of a flat list";
        return reader.refuse(offset, reason);
    }
    reader.tree.root = reader.settle(0)? as u32;
    reader.tree.first_key = reader.tree.content_key();
    Ok(reader.tree)
}

/// A node whose siblings are not all known yet.
struct Loose<S> {
    record: StoredNode<S>,
    label: Option<Box<str>>,
    probability: Option<f64>,
}

impl<S: Score> Loose<S> {
    fn bare() -> Self {
        Self { record: StoredNode::new(None, NO_PARENT), label: None, probability: None }
    }
}

/// A list that is being read.
struct List<S> {
    /// The node that it belongs to, its bracket, and the bracket's offset. `None` at the top.
    owner: Option<(Loose<S>, char, usize)>,
    /// Where its items start among the loose nodes.
    start: usize,
    /// The offset of a comma with a digit close on each side, which might be a decimal comma.
    tight_comma: Option<usize>,
    /// Whether two numbers stand with only spaces or a semicolon between them.
    other_separator: bool,
    /// How often the turn passes from the root to its items.
    turns: usize,
}

impl<S: Score> List<S> {
    fn new(owner: Option<(Loose<S>, char, usize)>, start: usize, turns: usize) -> Self {
        Self { owner, start, tight_comma: None, other_separator: false, turns }
    }

    fn is_roll(&self) -> bool {
        self.owner.as_ref().is_some_and(|(node, ..)| node.record.is_chance())
    }
}

struct Reader<'a, 'text, S: Score> {
    lexer: &'a mut Lexer<'text>,
    format: TextFormat,
    tree: Tree<S>,
    loose: Vec<Loose<S>>,
}

impl<S: Score> Reader<'_, '_, S> {
    fn refuse<T>(&self, offset: usize, reason: impl Into<String>) -> Result<T, ParseError> {
        Err(self.lexer.error(offset, reason))
    }

    /// Reads to the end, leaving the top-level nodes loose. Returns the offset of the second one.
    fn read_all(&mut self, may_stop: bool) -> Result<Option<usize>, ParseError> {
        let mut list = List::new(None, 0, 0);
        let mut enclosing = Vec::new();
        let mut second = None;
        loop {
            let offset = self.lexer.offset;
            match (&self.lexer.token, &list.owner) {
                (Token::End, None) => return Ok(second),
                (Token::End, &Some((_, bracket, opened))) => {
                    return self.refuse(opened, format!("this {bracket} is never closed"));
                }
                (&Token::Close(bracket), _) => {
                    let outer = enclosing.pop().ok_or_else(|| {
                        self.lexer.error(offset, format!("this {bracket} closes nothing"))
                    })?;
                    self.close(std::mem::replace(&mut list, outer), bracket)?;
                    if may_stop && enclosing.is_empty() && self.lexer.starts_a_line() {
                        return Ok(second);
                    }
                }
                _ => {
                    if enclosing.is_empty() && self.loose.len() == 1 {
                        second = Some(offset);
                    }
                    if let Some(owner) = self.read_head(&list, enclosing.len())? {
                        let turns = list.turns + usize::from(!owner.0.record.is_chance());
                        let inner = List::new(Some(owner), self.loose.len(), turns);
                        enclosing.push(std::mem::replace(&mut list, inner));
                        continue;
                    }
                }
            }
            self.read_separator(&mut list)?;
        }
    }

    /// Reads a whole leaf, or an inner node up to its opening bracket, which it then returns.
    fn read_head(
        &mut self,
        list: &List<S>,
        depth: usize,
    ) -> Result<Option<(Loose<S>, char, usize)>, ParseError> {
        let mut node = Loose::bare();
        let is_outermost = depth == 0 && self.loose.is_empty();
        loop {
            let has_estimate = node.record.has_estimate();
            if list.is_roll() && node.probability.is_none() && !has_estimate {
                node.probability = self.lexer.probability()?;
            }
            self.read_chance_mark(&mut node)?;
            let offset = self.lexer.offset;
            let word = match self.lexer.advance()? {
                Token::Open(_) if depth >= usize::from(MAX_PLY) => {
                    let reason = format!("the tree is nested more than {MAX_PLY} deep");
                    return self.refuse(offset, reason);
                }
                Token::Open(_) if self.format.width.is_some() && !is_outermost => {
                    let reason = "a width is for a flat list of leaves, but this list is nested";
                    return self.refuse(offset, reason);
                }
                Token::Open(bracket) => return Ok(Some((node, bracket, offset))),
                Token::Word(word) if !has_estimate => word,
                _ if has_estimate => {
                    let reason = "an estimate must be followed by a list, as in 5:[3,12]";
                    return self.refuse(offset, reason);
                }
                _ => return self.refuse(offset, "expected a number or an opening bracket"),
            };
            if self.lexer.token == Token::Equals && node.label.is_none() {
                node.label = Some(word.into());
                self.lexer.advance()?;
                continue;
            }
            let number = score::<S>(&word).map_err(|reason| self.lexer.error(offset, reason))?;
            // The depth of a flat list's leaves is not known until they are counted.
            let (depth, estimate) = match self.format.width {
                Some(_) => (0, number),
                None => (depth, self.format.convert(number, list.turns)),
            };
            node.record = StoredNode::new(Some(estimate), NO_PARENT);
            if self.lexer.token != Token::Colon {
                self.tree.height = self.tree.height.max(depth as u16);
                self.keep(node)?;
                return Ok(None);
            }
            self.lexer.advance()?;
        }
    }

    fn read_chance_mark(&mut self, node: &mut Loose<S>) -> Result<(), ParseError> {
        let offset = self.lexer.offset;
        let reason = match self.lexer.chance_mark()? {
            false => return Ok(()),
            true if self.format.width.is_some() => "a flat list of leaves cannot be a chance node",
            true if !holds_fractions::<S>() => {
                "the mean of a chance node may be a fraction, so its tree needs f32 or f64 scores"
            }
            true => {
                node.record.make_chance();
                return Ok(());
            }
        };
        self.refuse(offset, reason)
    }

    /// Refuses the items from `start` on, unless none has a probability, or all do and they add up.
    fn check_probabilities(&self, start: usize, opened: usize) -> Result<(), ParseError> {
        let items = &self.loose[start..];
        let mut given: Vec<f64> = items.iter().filter_map(|item| item.probability).collect();
        match given.len() {
            0 => Ok(()),
            count if count == items.len() => chance::normalize(&mut given)
                .map_err(|reason| self.lexer.error(opened, reason + " that starts here")),
            count => self.refuse(opened, format!(
                "this roll gives a probability to {count} of its {} outcomes: give one to all, or to none for even odds",
                items.len()
            )),
        }
    }

    /// Passes what follows a node, refusing commas that may be decimal or thousands marks.
    fn read_separator(&mut self, list: &mut List<S>) -> Result<(), ParseError> {
        let (text, start) = (self.lexer.text, self.lexer.previous_end);
        if matches!(self.lexer.token, Token::Separator(_)) {
            self.lexer.advance()?;
        }
        let (between, next) = (&text[start..self.lexer.offset], &text[self.lexer.offset..]);
        let is_digit = |c: char| c.is_ascii_digit();
        if !text[..start].ends_with(is_digit) || !matches!(self.lexer.token, Token::Word(_)) {
            return Ok(());
        }
        let digits = next.chars().take(4).take_while(|&c| is_digit(c)).count();
        let is_tight = between == "," && digits > 0 && !self.lexer.is_at_label();
        if is_tight {
            list.tight_comma = Some(start);
        }
        list.other_separator |= between.contains(';') || !between.contains([',', '\n', '\r']);
        let thousands = is_tight && digits == 3 && next.starts_with('0');
        match list.tight_comma {
            Some(comma) if list.other_separator || thousands => self.refuse(
                comma,
                "this comma may be part of a number: write 1.5 and 1000, and separate a list in one way only",
            ),
            _ => Ok(()),
        }
    }

    fn close(&mut self, list: List<S>, closing: char) -> Result<(), ParseError> {
        let Some((mut node, opening, opened)) = list.owner else { return Ok(()) };
        if !matches!((opening, closing), ('[', ']') | ('(', ')') | ('{', '}')) {
            let place = self.lexer.error(opened, "");
            let (line, column) = (place.line(), place.column());
            let reason =
                format!("{closing} does not match the {opening} at line {line}, column {column}");
            return self.refuse(self.lexer.offset, reason);
        }
        let count = self.loose.len() - list.start;
        if count == 0 {
            return self.refuse(opened, "this list is empty: a node needs children, or a score");
        }
        if node.record.is_chance() {
            self.check_probabilities(list.start, opened)?;
        }
        if self.format.width.is_none() {
            node.record.set_children(self.settle(list.start)?, count);
            self.keep(node)?;
        } else if node.record.has_estimate() || node.label.is_some() {
            let reason = "a flat list of leaves takes no estimate or label as a whole";
            return self.refuse(opened, reason);
        }
        self.lexer.advance().map(drop)
    }

    fn keep(&mut self, node: Loose<S>) -> Result<(), ParseError> {
        let no_memory =
            |_| self.lexer.error(self.lexer.offset, "there is not enough memory for this tree");
        self.loose.try_reserve(1).map_err(no_memory)?;
        self.loose.push(node);
        Ok(())
    }

    /// Moves the loose nodes from `start` on into the tree, side by side. Returns the first's index.
    fn settle(&mut self, start: usize) -> Result<usize, ParseError> {
        let first = self.tree.records.len();
        self.tree
            .reserve(self.loose.len() - start)
            .map_err(|error| self.lexer.error(self.lexer.offset, error.to_string()))?;
        for (index, Loose { record, label, probability }) in
            (first..).zip(self.loose.drain(start..))
        {
            self.tree.records.push(record);
            self.tree.adopt_children(index);
            self.tree.labels.extend(label.map(|label| (index as u32, label)));
            self.tree.probabilities.extend(probability.map(|it| (index as u32, it)));
        }
        Ok(first)
    }

    /// Builds a uniform tree over the loose leaves, one level at a time.
    fn group_leaves(&mut self, width: usize, offset: usize) -> Result<(), ParseError> {
        let leaves = self.loose.len();
        let Some(height) = leaves.checked_ilog(width) else {
            return self.refuse(offset, "the width of a flat list must be at least 2");
        };
        let fewer = width.pow(height);
        if fewer != leaves {
            let more = fewer.saturating_mul(width);
            let reason = format!(
                "{leaves} leaves do not make a uniform tree of width {width}: {fewer} or {more} would"
            );
            return self.refuse(offset, reason);
        }
        self.tree.height = height as u16;
        for leaf in &mut self.loose {
            leaf.record.estimate = self.format.convert(leaf.record.estimate, height as usize);
        }
        while self.loose.len() > 1 {
            let first = self.settle(0)?;
            for start in (first..self.tree.records.len()).step_by(width) {
                let mut node = Loose::bare();
                node.record.set_children(start, width);
                self.keep(node)?;
            }
        }
        Ok(())
    }
}
