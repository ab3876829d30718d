//! The RULES section, as written: nothing is expanded yet.

use std::mem::take;

use super::lines::{Line, first_token};
use super::names::{Meaning, Name, Names};
use super::syntax::{Cell, Commands, Item, Modifier, MotionClass, Rule};
use super::{dialects, sounds};

use crate::format::Fault;
use crate::model::plural;
use crate::puzzles::puzzlescript::grid::Motion;

const MAX_BRACKETS: usize = 64;

#[derive(Default)]
pub struct Rules {
    pub list: Vec<Rule>,
    /// The lines of each `startloop` and its `endloop`.
    pub loops: Vec<(usize, usize)>,
    pub open_loop: Option<usize>,
}

impl Rules {
    pub fn read(&mut self, line: &Line, names: &Names) -> Result<(), Fault> {
        let text = line.code_before_comment();
        match (text, self.open_loop) {
            ("startloop", None) => self.open_loop = Some(line.number),
            ("startloop", Some(_)) => return Err(line.fault(text, "loops can't be nested")),
            ("endloop", None) => return Err(line.fault(text, "this `endloop` has no `startloop`")),
            ("endloop", Some(start)) => {
                self.loops.push((start, line.number));
                self.open_loop = None;
            }
            _ => {
                let rule = RuleParser::new(line, names).read(self.list.last())?;
                self.list.extend(rule);
            }
        }
        Ok(())
    }
}

/// Brackets, bars, arrows and a leading `+` are tokens with or without spaces round them.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let punctuation = |text: &str| {
        ["[", "]", "|", "->"].into_iter().find(|&punctuation| text.starts_with(punctuation))
    };
    while !text.is_empty() {
        let length = match punctuation(text) {
            Some(punctuation) => punctuation.len(),
            None if tokens.is_empty() && text.starts_with('+') => 1,
            None => {
                let ends = |&(at, letter): &(usize, char)| {
                    letter.is_whitespace() || punctuation(&text[at..]).is_some()
                };
                text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
            }
        };
        tokens.push(&text[..length]);
        text = text[length..].trim_start();
    }
    tokens
}

/// The contents of one cell, or `None` for an ellipsis.
type Contents = Option<Vec<Item>>;

/// Parses one rule. Stray tokens between brackets are skipped, as in the reference engine.
struct RuleParser<'a> {
    line: &'a Line<'a>,
    names: &'a Names,
    rule: Rule,
    /// The brackets before the arrow, and those after it.
    sides: [Vec<Vec<Contents>>; 2],
    past_arrow: bool,
    open_brackets: usize,
    in_bracket: bool,
    bracket: Vec<Contents>,
    items: Vec<Item>,
    modifier: Option<Modifier>,
    ellipses: usize,
    has_command: bool,
}

impl<'a> RuleParser<'a> {
    fn new(line: &'a Line, names: &'a Names) -> Self {
        Self {
            line,
            names,
            rule: Rule { line: line.number, group: line.number, ..Rule::default() },
            sides: Default::default(),
            past_arrow: false,
            open_brackets: 0,
            in_bracket: false,
            bracket: Vec::new(),
            items: Vec::new(),
            modifier: None,
            ellipses: 0,
            has_command: false,
        }
    }

    fn fail<T>(&self, token: &str, message: impl Into<String>) -> Result<T, Fault> {
        Err(self.line.fault(token, message))
    }

    /// Gives `None` for the malformed rules that the reference engine drops with a warning.
    fn read(mut self, previous: Option<&Rule>) -> Result<Option<Rule>, Fault> {
        let text = self.line.code_before_comment();
        let tokens = tokens(text);
        let (prefix, body) =
            tokens.split_at(tokens.iter().take_while(|&&token| token != "[").count());
        for (index, &token) in prefix.iter().enumerate() {
            match (token, previous) {
                ("+", Some(previous)) if index == 0 => self.rule.group = previous.group,
                ("+", _) => {
                    return self.fail(token, "`+` must start its line, and needs a rule before it");
                }
                _ => self.read_prefix(token)?,
            }
        }
        if !tokens.contains(&"->") {
            return self.fail(text, "this rule has no `->` (a comment ends a rule)");
        }
        for &token in body {
            if token == "]" && self.open_brackets == 0 {
                return Ok(None);
            }
            self.read_token(token)?;
            if token == "message" && self.names.get(token).is_none() {
                break;
            }
        }
        self.finish()
    }

    fn read_prefix(&mut self, token: &str) -> Result<(), Fault> {
        match (token, Modifier::named(token)) {
            ("late", _) => self.rule.late = true,
            ("rigid", _) => self.rule.rigid = true,
            ("random", _) => self.rule.random = true,
            (_, Some(Modifier::Absolute(motion))) if motion != Motion::Action => {
                self.rule.directions.push(motion)
            }
            (
                _,
                Some(Modifier::AnyOf(
                    motion_class @ (MotionClass::Horizontal
                    | MotionClass::Vertical
                    | MotionClass::Orthogonal),
                )),
            ) => {
                self.rule.directions.extend(motion_class.motions(Motion::Up));
            }
            _ => {
                let word = first_token(token);
                let message = format!(
                    "only directions, `late`, `rigid` and `random` may come before a rule's first `[`, not `{word}`"
                );
                return Err(dialects::unsupported_or(self.line, word, dialects::IN_RULES, message));
            }
        }
        if self.rule.late && self.rule.rigid {
            return self.fail(token, "a `late` rule can't be `rigid`");
        }
        Ok(())
    }

    fn read_token(&mut self, token: &str) -> Result<(), Fault> {
        if let Some(modifier) = Modifier::named(token) {
            return self.read_modifier(token, modifier);
        }
        match (token, self.names.get(token)) {
            ("[", _) if !self.items.is_empty() || self.modifier.is_some() || self.ellipses > 0 => {
                return self.fail(token, "the bracket before this one is not closed");
            }
            ("[", _) => (self.open_brackets, self.in_bracket) = (self.open_brackets + 1, true),
            ("|", _) if self.in_bracket => self.end_cell(token)?,
            ("]", _) => {
                self.end_cell(token)?;
                self.sides[usize::from(self.past_arrow)].push(take(&mut self.bracket));
                (self.open_brackets, self.in_bracket) = (self.open_brackets - 1, false);
            }
            ("->", _) if self.in_bracket => {}
            ("->", _) if self.past_arrow => return self.fail(token, "a rule has only one `->`"),
            ("->", _) => self.past_arrow = true,
            (_, Some(name)) if self.in_bracket => self.read_item(token, name)?,
            ("...", _) if self.in_bracket => self.ellipses += 1,
            ("|" | "...", _) | (_, Some(_)) => {}
            _ => self.read_command(token)?,
        }
        Ok(())
    }

    fn read_modifier(&mut self, token: &str, modifier: Modifier) -> Result<(), Fault> {
        if !self.in_bracket {
            return Ok(());
        }
        if modifier == Modifier::Random && !self.past_arrow {
            return self.fail(token, "`random` can only spawn an object, on the right of a rule");
        }
        if self.rule.late && !matches!(modifier, Modifier::No | Modifier::Random) {
            return self.fail(
                token,
                format!("a `late` rule runs after movement, so it can't use `{token}`"),
            );
        }
        match self.modifier.replace(modifier) {
            Some(_) => self.fail(token, "an object takes only one direction or `no`"),
            None => Ok(()),
        }
    }

    fn read_item(&mut self, token: &str, name: Name) -> Result<(), Fault> {
        let modifier = self.modifier.take().unwrap_or(Modifier::Plain);
        let both_negated = |item: &Item| item.modifier == Modifier::No && modifier == Modifier::No;
        if self.items.iter().any(|item| item.name == name && !both_negated(item)) {
            return self.fail(token, format!("`{token}` is in this cell twice"));
        }
        if modifier == Modifier::No && self.names[name].meaning.is_aggregate() {
            return self.fail(
                token,
                format!("`{token}` is defined with `and`, so `no` can't apply to it"),
            );
        }
        self.items.push(Item { modifier, name });
        Ok(())
    }

    fn read_command(&mut self, token: &str) -> Result<(), Fault> {
        let command = match token {
            "again" => Commands::AGAIN,
            "cancel" => Commands::CANCEL,
            "checkpoint" => Commands::CHECKPOINT,
            "restart" => Commands::RESTART,
            "win" => Commands::WIN,
            _ if token == "message" || sounds::is_effect(token) => Commands::NONE,
            _ if dialects::is_listed(dialects::SETTINGS, token) => {
                return Err(dialects::unsupported(self.line, token));
            }
            _ => return Err(self.names.unknown(self.line, first_token(token), dialects::IN_RULES)),
        };
        if !self.past_arrow {
            return self
                .fail(token, format!("the command `{token}` belongs at the end of the rule"));
        }
        self.rule.commands |= command;
        self.rule.shows_message |= token == "message";
        self.has_command = true;
        Ok(())
    }

    fn end_cell(&mut self, token: &str) -> Result<(), Fault> {
        if self.modifier.is_some() {
            return self.fail(token, "a direction or `no` needs an object after it");
        }
        match (take(&mut self.ellipses), take(&mut self.items)) {
            (0, items) => self.bracket.push(Some(items)),
            (1, items) if items.is_empty() => self.bracket.push(None),
            _ => return self.fail(token, "`...` must be alone in its cell"),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Option<Rule>, Fault> {
        let [left, right] = take(&mut self.sides);
        let text = self.line.code_before_comment();
        if left.len() != right.len() && !(right.is_empty() && self.has_command) {
            return Ok(None);
        }
        if left.is_empty() || left.len() > MAX_BRACKETS {
            return self.fail(
                text,
                format!("a rule needs 1 to {MAX_BRACKETS} closed brackets before its `->`"),
            );
        }
        self.rule.rewrites = !right.is_empty();
        for (index, lhs) in left.iter().enumerate() {
            let cells = self.pair_up(lhs, right.get(index).unwrap_or(lhs));
            self.rule.brackets.push(cells.map_err(|message| self.line.fault(text, message))?);
        }
        Ok(Some(self.rule))
    }

    /// Pairs each cell of a bracket with the cell that replaces it.
    fn pair_up(&self, left: &[Contents], right: &[Contents]) -> Result<Vec<Cell<Item>>, String> {
        if left.len() != right.len() {
            return Err(format!(
                "a bracket has {} on the left and {} on the right",
                plural(left.len(), "cell"),
                right.len()
            ));
        }
        if matches!(left, [None, ..] | [.., None]) {
            return Err("a bracket can't start or end with `...`".to_owned());
        }
        if left.iter().filter(|cell| cell.is_none()).count() > 2 {
            return Err("a bracket has at most two `...`".to_owned());
        }
        let (mut cells, mut after_ellipsis) = (Vec::new(), false);
        for pair in left.iter().zip(right) {
            match pair {
                (None, None) => after_ellipsis = true,
                (Some(lhs), Some(rhs)) => {
                    let rhs =
                        if self.rule.rewrites { self.replacement(lhs, rhs)? } else { Vec::new() };
                    cells.push(Cell {
                        after_ellipsis: take(&mut after_ellipsis),
                        lhs: lhs.clone(),
                        rhs,
                    });
                }
                _ => {
                    return Err(
                        "`...` must stand in the same place on both sides of a rule".to_owned()
                    );
                }
            }
        }
        Ok(cells)
    }

    /// Checks a right-hand cell, and drops each `no X` that merely repeats the left-hand one.
    fn replacement(&self, lhs: &[Item], rhs: &[Item]) -> Result<Vec<Item>, String> {
        let is_negated = |item: &&Item| item.modifier == Modifier::No;
        for item in rhs.iter().filter(|item| !is_negated(item)) {
            let placed = &self.names[item.name];
            if let Meaning::Object(object) = placed.meaning
                && self.names.primary_name(object) == item.name
                && rhs
                    .iter()
                    .filter(is_negated)
                    .any(|no| self.names[no.name].meaning.objects().contains(&object))
            {
                return Err(format!(
                    "this rule both places `{}` and rules it out with `no`",
                    placed.text
                ));
            }
        }
        // The reference engine always keeps the item that follows a dropped one.
        let mut dropped = false;
        let kept = rhs.iter().filter(|item| {
            dropped = !dropped && is_negated(item) && lhs.contains(item);
            !dropped
        });
        Ok(kept.copied().collect())
    }
}
