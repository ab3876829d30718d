//! Finds a game's text in the file that holds it: a page exported by the PuzzleScript editor, or a
//! fenced block among prose.

use serde::Deserialize;

use super::damage;
use super::sections::{Section, is_game};

use crate::format::text::fenced_blocks;
use crate::format::{Fault, ReadError};
use crate::search::{Budget, Stop};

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
pub fn lines<'a>(text: &'a str, budget: &Budget) -> Result<Vec<&'a str>, ReadError> {
    let mut lines: Vec<&str> = text.lines().flat_map(|line| line.split('\r')).collect();
    if let Some(fault) =
        lines.iter().zip(1..).find_map(|(line, number)| damage::tagged(line, number))
    {
        return Err(fault.into());
    }
    // Prose is unlikely to have a line that starts with one of these.
    let is_telling = |line: &str| {
        matches!(Section::heading(line), Some(Section::CollisionLayers | Section::WinConditions))
    };
    if let Some(inside) = lines.iter().position(|line| is_telling(line)) {
        if let Some((open, close)) = fences_round(&lines, inside, budget)? {
            lines[..=open].fill("");
            lines.truncate(close);
        }
    } else if let Some(at) = lines.iter().position(|line| is_telling(damage::unquoted(line))) {
        return Err(damage::quoted(lines[at], at + 1).into());
    }
    Ok(lines)
}

/// Where the fenced block that holds line `inside` opens and closes.
fn fences_round(
    lines: &[&str],
    inside: usize,
    budget: &Budget,
) -> Result<Option<(usize, usize)>, Stop> {
    let lines = Vec::from_iter(lines.iter().map(|line| line.trim()));
    let text = lines.join("\n");
    let offset = lines[..inside].iter().map(|line| line.len() + 1).sum();
    let block = fenced_blocks(&text, budget)?.into_iter().find(|block| block.contains(&offset));
    let line_at = |offset| text[..offset].matches('\n').count();
    let fences = block.map(|block| (line_at(block.start), line_at(block.end)));
    // In a bare game, a row of `~` that is long or never closed is an ornament.
    Ok(fences.filter(|&(open, close)| {
        lines[close].starts_with("```")
            || (lines[close] == "~~~" && lines[open].matches('~').count() == 3)
    }))
}
