//! Fenced blocks among prose are found by CommonMark's rules, so they are what a reader sees.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::search::{Budget, Stop};

/// Each byte may be a node of the parser's tree, in a vector with up to twice the room that it needs.
const BYTES_PER_BYTE: usize = 128;

/// Where each fenced block is, with its fences. The last may lack its closing one.
pub fn fenced_blocks(text: &str, budget: &Budget) -> Result<Vec<Range<usize>>, Stop> {
    let mut blocks = Vec::new();
    // Most texts have no fence, and are spared the tree.
    if !text.contains("```") && !text.contains("~~~") {
        return Ok(blocks);
    }
    let _tree = budget.reserve(text.len().saturating_mul(BYTES_PER_BYTE))?;
    for (round, (event, range)) in Parser::new(text).into_offset_iter().enumerate() {
        budget.poll_periodically(round)?;
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => blocks.push(range),
            // Both fences are on one line.
            Event::Code(_) if text[range.start..].starts_with("```") => blocks.push(range),
            _ => {}
        }
    }
    Ok(blocks)
}
