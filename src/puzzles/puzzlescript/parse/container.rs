//! Finds a game's text in the file that holds it: a page exported by the PuzzleScript editor, or a
//! fenced block among prose.

use serde::Deserialize;

use super::damage;
use super::sections::{Section, is_game};

use crate::format::Fault;

/// The game in an exported page, which every version of the editor writes as a JavaScript string
/// that is assigned to `sourceCode`. `None` if `text` is no page.
pub fn exported_game(text: &str) -> Result<Option<String>, Fault> {
    let literal = |(at, name): (usize, &str)| {
        let value = text[at + name.len()..].trim_start().strip_prefix('=')?;
        String::deserialize(&mut json5::Deserializer::from_str(value))
            .ok()
            .filter(|source| is_game(source))
    };
    // The engine's own code, which comes first, also uses the name.
    let game = text.rmatch_indices("sourceCode").take(100).find_map(literal);
    let start = text.trim_start().chars().take(9).collect::<String>().to_lowercase();
    if game.is_none() && (start == "<!doctype" || start.starts_with("<html")) {
        let cause = "this web page has no complete `sourceCode` string, as an exported game does";
        return Err(Fault::new(text.lines().next().unwrap_or_default(), 1, 1, cause)
            .with_help("save the game's source as a text file"));
    }
    Ok(game)
}

/// The lines of a game, with any kind of line ending. If it is in a fenced block, all outside that
/// is blank, so that lines keep their numbers.
pub fn lines(text: &str) -> Result<Vec<&str>, Fault> {
    let mut lines: Vec<&str> = text.lines().flat_map(|line| line.split('\r')).collect();
    if let Some(fault) =
        lines.iter().zip(1..).find_map(|(line, number)| damage::tagged(line, number))
    {
        return Err(fault);
    }
    // Prose is unlikely to have a line that starts with one of these.
    let is_telling = |line: &str| {
        matches!(Section::heading(line), Some(Section::CollisionLayers | Section::WinConditions))
    };
    if let Some(inside) = lines.iter().position(|line| is_telling(line)) {
        if let Some((open, close)) = fences_round(&lines, inside) {
            lines[..=open].fill("");
            lines.truncate(close);
        }
    } else if let Some(at) = lines.iter().position(|line| is_telling(damage::unquoted(line))) {
        return Err(damage::quoted(lines[at], at + 1));
    }
    Ok(lines)
}

/// Where the fenced block that holds line `inside` opens and closes.
fn fences_round(lines: &[&str], inside: usize) -> Option<(usize, usize)> {
    let mut open: Option<(usize, &str)> = None;
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        match open {
            Some((start, fence)) if line == fence && at > inside => return Some((start, at)),
            Some((_, fence)) if line == fence => open = None,
            None if at > inside => break,
            None => open = opening_fence(line).map(|fence| (at, fence)),
            Some(_) => {}
        }
    }
    None
}

/// A longer row of `~` is more likely to be an ornament.
fn opening_fence(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let label = line.trim_start_matches(mark);
    let fence = &line[..line.len() - label.len()];
    ((fence.starts_with("```") || fence == "~~~") && !label.contains(mark)).then_some(fence)
}
