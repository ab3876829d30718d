//! From the text of an answer to its moves, counts and brackets.

use crate::format::ReadError;
use crate::format::text::quote;
use crate::model::Move;
use crate::search::{Budget, Reservation, Stop};

/// What a token takes in all the lists that are made of it, up to the repeating of moves.
const TOKEN_BYTES: usize = 96;

const WORDS: [(&str, Move); 12] = [
    ("up", Move::Up),
    ("down", Move::Down),
    ("left", Move::Left),
    ("right", Move::Right),
    ("north", Move::Up),
    ("south", Move::Down),
    ("west", Move::Left),
    ("east", Move::Right),
    ("wait", Move::Wait),
    ("stay", Move::Wait),
    ("action", Move::Action),
    ("act", Move::Action),
];
/// Both are in the order of [`Move::STEPS`].
const ARROWS: [&str; 4] = ["↑⬆⇑⇧▲", "↓⬇⇓⇩▼", "←⬅⇐⇦◀", "→➡⇒⇨▶"];
const ASCII_ARROWS: [&str; 4] = ["^", "vV", "<", ">"];
const NUMBERS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const ADVERBS: [&str; 3] = ["once", "twice", "thrice"];
/// Words that say nothing of the moves. The last few name the language of a code block.
const FILLER: [&str; 18] = [
    "move",
    "moves",
    "go",
    "step",
    "steps",
    "cell",
    "cells",
    "time",
    "times",
    "to",
    "the",
    "yes",
    "text",
    "txt",
    "plaintext",
    "json",
    "python",
    "texttt",
];
const JOINING_WORDS: [&str; 4] = ["and", "then", "next", "finally"];
const PUNCTUATION: &str = "\n\r,;.:!|/\\-–—…•#$=~<>[]{}。，、；：";
const MARKUP: &str = "*_`'\"“”‘’«»\u{FE0F}\u{200B}";

#[derive(Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// The move at fault, from 1, or 0 if no one move is.
    pub number: usize,
    pub reason: String,
}

impl Unreadable {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { number: 0, reason: reason.into() }
    }
}

impl From<Unreadable> for ReadError<Unreadable> {
    fn from(fault: Unreadable) -> Self {
        Self::Bad(fault)
    }
}

/// What the puzzle adds to the notation.
#[derive(Clone, Copy, Default)]
pub struct Dialect {
    /// `x` may be the action key, and not only a multiplication sign.
    pub has_action: bool,
    /// Sokoban programs break a long line anywhere, even within a count.
    pub has_lurd: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    /// What parts it from the token before.
    pub gap: Gap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Move(Move, Notation),
    Count(u32),
    Open,
    Close,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Capital,
    SmallLetter,
    CompassLetter,
    Word,
    Arrow,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Punctuation,
}

impl Token {
    pub fn is_lone_w(&self) -> bool {
        matches!(self.kind, Kind::Move(Move::Wait, Notation::Capital | Notation::SmallLetter))
    }

    fn is_written_as(&self, notation: Notation) -> bool {
        matches!(self.kind, Kind::Move(_, it) if it == notation)
    }

    fn is_step(&self) -> bool {
        matches!(self.kind, Kind::Move(mv, _) if Move::STEPS.contains(&mv))
    }
}

pub fn read(
    text: &str,
    dialect: Dialect,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Token>, ReadError<Unreadable>> {
    let is_drawn = |it: char| "vV".contains(it) || (it.is_ascii() && !it.is_alphabetic());
    let has_ascii_arrows = text.chars().all(is_drawn);
    let mut lexer =
        Lexer { rest: text, tokens: Vec::new(), gap: Gap::Punctuation, items: 0, memory };
    for round in 1.. {
        let Some(first) = lexer.rest.chars().next() else { break };
        budget.poll_periodically(round)?;
        lexer.make_room(1)?;
        let arrows = if has_ascii_arrows { ASCII_ARROWS } else { ARROWS };
        if let Some(nth) = arrows.iter().position(|it| it.contains(first)) {
            lexer.rest = &lexer.rest[first.len_utf8()..];
            lexer.push(Kind::Move(Move::STEPS[nth], Notation::Arrow));
        } else if first.is_ascii_digit() {
            lexer.number();
        } else if first.is_alphabetic() {
            lexer.word()?;
        } else {
            lexer.symbol(first)?;
        }
    }
    let tokens = without_separating_arrows(without_glosses(lexer.tokens));
    Ok(with_compass(without_times_signs(tokens, dialect))?)
}

struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token>,
    gap: Gap,
    /// How many items of a numbered list have begun.
    items: u32,
    memory: &'a mut Reservation,
}

impl<'a> Lexer<'a> {
    fn make_room(&mut self, tokens: usize) -> Result<(), Stop> {
        self.memory.grow_to((self.tokens.len() + tokens) * TOKEN_BYTES)
    }

    fn push(&mut self, kind: Kind) {
        self.tokens.push(Token { kind, gap: std::mem::replace(&mut self.gap, Gap::None) });
    }

    fn take(&mut self, is_part: fn(char) -> bool) -> &'a str {
        let run;
        (run, self.rest) =
            self.rest.split_at(self.rest.find(|it| !is_part(it)).unwrap_or(self.rest.len()));
        run
    }

    /// The number of an item, as in `1. right`, is no count.
    fn number(&mut self) {
        let number = self.take(|it| it.is_ascii_digit()).parse().unwrap_or(u32::MAX);
        let may_begin_item = self.gap > Gap::None && (self.items > 0 || self.tokens.is_empty());
        match self.rest.strip_prefix(['.', ')', ':']).filter(|rest| !rest.trim_start().is_empty()) {
            Some(rest) if may_begin_item && number == self.items + 1 => {
                (self.rest, self.gap, self.items) = (rest, Gap::Punctuation, number);
            }
            _ => self.push(Kind::Count(number)),
        }
    }

    fn word(&mut self) -> Result<(), ReadError<Unreadable>> {
        let word = self.take(char::is_alphabetic);
        let find = |list: &[&str]| list.iter().position(|it| it.eq_ignore_ascii_case(word));
        if let Some(nth) = find(&NUMBERS).or(find(&ADVERBS)) {
            self.push(Kind::Count(nth as u32 + 1));
        } else if find(&JOINING_WORDS).is_some() {
            self.gap = Gap::Punctuation;
        } else if find(&FILLER).is_none() {
            self.make_room(word.len())?;
            let moves = joined_words(word).or_else(|| word.chars().map(letter).collect());
            moves.ok_or_else(|| self.unknown(word))?.into_iter().for_each(|it| self.push(it));
        }
        Ok(())
    }

    fn symbol(&mut self, symbol: char) -> Result<(), Unreadable> {
        let text;
        (text, self.rest) = self.rest.split_at(symbol.len_utf8());
        match symbol {
            '(' => self.push(Kind::Open),
            ')' => self.push(Kind::Close),
            '×' => {}
            _ if MARKUP.contains(symbol) => {}
            _ if PUNCTUATION.contains(symbol) => self.gap = Gap::Punctuation,
            _ if symbol.is_whitespace() => self.gap = self.gap.max(Gap::Space),
            _ => return Err(self.unknown(text)),
        }
        Ok(())
    }

    fn unknown(&self, text: &str) -> Unreadable {
        let before = self.tokens.iter().filter(|it| matches!(it.kind, Kind::Move(..))).count();
        let number = 1 + before + Move::of_letters(text).position(|it| it.is_err()).unwrap_or(0);
        let reason = format!(
            "move {number} can't be read: {} is neither a word such as `up`, nor made of U, D, L, \
             R, W and X",
            quote(text)
        );
        Unreadable { number, reason }
    }
}

fn letter(letter: char) -> Option<Kind> {
    let compass = |mv| Some(Kind::Move(mv, Notation::CompassLetter));
    let notation = if letter.is_lowercase() { Notation::SmallLetter } else { Notation::Capital };
    match letter.to_ascii_uppercase() {
        'N' => compass(Move::Up),
        'S' => compass(Move::Down),
        'E' => compass(Move::Right),
        _ => Some(Kind::Move(Move::of_letter(letter)?, notation)),
    }
}

/// One word, or several without spaces. An `x` may end them, as in `upx3`.
fn joined_words(text: &str) -> Option<Vec<Kind>> {
    let (text, mut moves) = (text.to_ascii_lowercase(), Vec::new());
    let mut rest = &*text;
    while let Some((word, mv)) = WORDS.iter().find(|(word, _)| rest.starts_with(word)) {
        moves.push(Kind::Move(*mv, Notation::Word));
        rest = &rest[word.len()..];
    }
    let is_whole = !moves.is_empty() && (rest.is_empty() || rest == "x");
    is_whole.then(|| moves.into_iter().chain(rest.chars().flat_map(letter)).collect())
}

/// `R (right)` is one move.
fn without_glosses(tokens: Vec<Token>) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::new();
    for token in tokens {
        kept.push(token);
        if let [.., before, open, inner, close] = kept[..]
            && (open.kind, close.kind) == (Kind::Open, Kind::Close)
            && let (Kind::Move(one, this), Kind::Move(other, that)) = (before.kind, inner.kind)
            && one == other
            && this != that
            && [this, that].iter().any(|it| matches!(it, Notation::Word | Notation::Arrow))
        {
            kept.truncate(kept.len() - 3);
        }
    }
    kept
}

/// In `up → left → left`, the arrows only say "and then".
fn without_separating_arrows(tokens: Vec<Token>) -> Vec<Token> {
    const ARROW: Kind = Kind::Move(Move::Right, Notation::Arrow);
    let parts = Vec::from_iter(tokens.split(|it| it.kind == ARROW));
    let is_spelled = |part: &&[Token]| {
        part.iter().any(|it| matches!(it.kind, Kind::Move(..)))
            && !part.iter().any(|it| it.is_written_as(Notation::Arrow))
    };
    if !parts.iter().all(is_spelled) {
        return tokens;
    }
    let parted =
        |part: &&[Token]| [&[Token { gap: Gap::Punctuation, ..part[0] }], &part[1..]].concat();
    parts.iter().flat_map(parted).collect()
}

/// An `x` beside a count is a multiplication sign, unless it may well be the action key. The
/// brackets of `up (x3)` go too.
fn without_times_signs(tokens: Vec<Token>, dialect: Dialect) -> Vec<Token> {
    const SMALL_X: Kind = Kind::Move(Move::Action, Notation::SmallLetter);
    let stands_out =
        !tokens.iter().any(|it| it.is_step() && it.is_written_as(Notation::SmallLetter));
    let is_sign = |it: &Token| match dialect.has_action {
        true => it.kind == SMALL_X && stands_out,
        false => {
            matches!(it.kind, Kind::Move(Move::Action, Notation::Capital)) || it.kind == SMALL_X
        }
    };
    let is_count = |it: &Token| matches!(it.kind, Kind::Count(_));
    let mut kept: Vec<Token> = Vec::new();
    for token in tokens.iter().copied() {
        match kept[..] {
            [.., count] if is_count(&count) && is_sign(&token) && token.gap < Gap::Punctuation => {}
            [.., sign] if is_sign(&sign) && is_count(&token) && token.gap < Gap::Punctuation => {
                *kept.last_mut().expect("the sign") = Token { gap: Gap::None, ..token };
            }
            [.., open, count]
                if (open.kind, token.kind) == (Kind::Open, Kind::Close) && is_count(&count) =>
            {
                kept.truncate(kept.len() - 2);
                kept.push(Token { gap: Gap::None, ..count });
            }
            _ => kept.push(token),
        }
    }
    kept
}

/// Among compass letters, `W` is west. They mix with no other steps, since `DS` may as well be the
/// keys of WASD, and `we` an English word.
fn with_compass(mut tokens: Vec<Token>) -> Result<Vec<Token>, Unreadable> {
    let is_compass = |it: &Token| it.is_written_as(Notation::CompassLetter);
    if !tokens.iter().any(is_compass) {
        return Ok(tokens);
    }
    if tokens.iter().any(|it| it.is_step() && !is_compass(it)) {
        let moves = tokens.iter().take_while(|it| !is_compass(it));
        let number = 1 + moves.filter(|it| matches!(it.kind, Kind::Move(..))).count();
        let reason = format!("move {number} is one of N, S and E, which mix with no other steps");
        return Err(Unreadable { number, reason });
    }
    for token in tokens.iter_mut().filter(|it| it.is_lone_w()) {
        token.kind = Kind::Move(Move::Left, Notation::CompassLetter);
    }
    Ok(tokens)
}
