//! The COLLISIONLAYERS section.

use super::lines::{Line, split_word};
use super::names::Names;
use super::objects::Object;

use crate::format::Fault;

/// Reads one collision layer. An object that is listed twice belongs to the later layer.
pub fn read(line: &Line, names: &Names, layer: usize, objects: &mut [Object]) -> Result<(), Fault> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ')';
    let mut text = line.code().trim_start_matches(is_separator);
    let (mut listed, mut rank, mut has_background) = (0, 0, false);
    while !text.is_empty() {
        let (meaning, rest) = names.split_known(line, text)?;
        let word = split_word(text).0;
        if meaning.is_aggregate() {
            return Err(line.fault(
                word,
                format!("`{word}` is defined with `and`, so it can't lie in one layer"),
            ));
        }
        has_background |= word == "background";
        listed += 1;
        if has_background && listed > 1 {
            return Err(line.fault(word, "`background` must have a layer to itself"));
        }
        for &object in meaning.objects() {
            rank += 1;
            (objects[object].layer, objects[object].rank) = (Some(layer), rank);
        }
        text = rest.trim_start_matches(is_separator);
    }
    Ok(())
}
