//! What web pages, mail and word processors do to a game that is pasted through them.

use super::lines::Line;

use crate::format::Fault;

/// Each with what it stands for.
const ENTITIES: [(&str, &str); 10] = [
    ("&gt;", ">"),
    ("&lt;", "<"),
    ("&amp;", "&"),
    ("&quot;", "\""),
    ("&apos;", "'"),
    ("&nbsp;", " "),
    ("&hellip;", "..."),
    ("&rarr;", "->"),
    ("&ndash;", "-"),
    ("&mdash;", "--"),
];

const TYPOGRAPHY: [(&str, &str); 6] =
    [("…", "..."), ("→⟶➔➜⇒", "->"), ("–−‐‑", "-"), ("—", "--"), ("“”", "\""), ("‘’", "'")];

/// The first sign of damage in `text`, which is a part of the line that makes no sense as it is.
pub fn find(line: &Line, text: &str) -> Option<Fault> {
    text.char_indices().find_map(|(at, letter)| {
        let rest = &text[at..];
        let (what, fix) = if let Some((entity, meant)) = entity(rest) {
            (format!("`{entity}` is an HTML entity"), format!("replace each with `{meant}`"))
        } else {
            let (_, meant) = TYPOGRAPHY.iter().find(|(letters, _)| letters.contains(letter))?;
            (
                format!("`{letter}` is a typographic character"),
                format!("replace each with `{meant}`"),
            )
        };
        Some(line.fault(rest, format!("{what}, so the game was damaged in pasting")).with_help(fix))
    })
}

/// The entity that `text` starts with, and what it stands for.
fn entity(text: &str) -> Option<(&str, String)> {
    if let Some(&(entity, meant)) = ENTITIES.iter().find(|(entity, _)| text.starts_with(entity)) {
        return Some((entity, meant.to_owned()));
    }
    let number = text.strip_prefix("&#")?;
    let length = number.bytes().take(8).position(|byte| byte == b';')?;
    let code = match number[..length].strip_prefix('x') {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => number[..length].parse(),
    };
    Some((&text[..length + 3], char::from_u32(code.ok()?)?.to_string()))
}

/// `text` without the marks that quote a line in a reply, and the spaces among them.
pub fn unquoted(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c == '>' || c.is_whitespace());
        match text.strip_prefix("&gt;") {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// The fault for a game whose lines end in HTML tags, if this line shows that.
pub fn tagged(raw: &str, number: usize) -> Option<Fault> {
    let (before, _) = raw.split_once("<br")?;
    raw.to_lowercase().contains("collisionlayers<br").then(|| {
        let cause = "`<br>` is an HTML tag, so the game was damaged in pasting";
        Fault::new(raw, number, before.chars().count() + 1, cause)
            .with_help("make each a plain line break")
    })
}

/// The fault for a game that is quoted as a whole, given one of its lines.
pub fn quoted(raw: &str, number: usize) -> Fault {
    Fault::new(raw, number, 1, "the game is quoted with `> `, so it was damaged in pasting")
        .with_help("remove that mark from the start of every line")
}
