//! What web pages, mail and word processors do to a game that is pasted through them.

use super::lines::Line;

use crate::format::Fault;

/// The length of `&CounterClockwiseContourIntegral;`.
const LONGEST_ENTITY: usize = 33;

const TYPOGRAPHY: [(&str, &str); 7] = [
    ("…", "..."),
    ("→⟶➔➜⇒", "->"),
    ("–−‐‑", "-"),
    ("—", "--"),
    ("“”", "\""),
    ("‘’", "'"),
    ("\u{A0}", " "),
];

/// The first sign of damage in `text`, which is a part of the line that makes no sense as it is.
pub fn find(line: &Line, text: &str) -> Option<Fault> {
    text.char_indices().find_map(|(at, letter)| {
        let rest = &text[at..];
        let (what, meant) = match entity(rest) {
            Some((entity, meant)) => (format!("`{entity}` is an HTML entity"), meant),
            None => {
                let meant = plain(letter)?.into();
                (format!("`{letter}` is a typographic character"), meant)
            }
        };
        let fault = line.fault(rest, format!("{what}, so the game was damaged in pasting"));
        Some(fault.with_help(format!("replace each with `{meant}`")))
    })
}

/// What was typed, if `letter` is a typographic character.
fn plain(letter: char) -> Option<&'static str> {
    TYPOGRAPHY.iter().find(|(letters, _)| letters.contains(letter)).map(|&(_, typed)| typed)
}

/// The entity that `text` starts with, and what was typed for it.
fn entity(text: &str) -> Option<(&str, String)> {
    let name = text.strip_prefix('&')?;
    let end = 1 + name.bytes().take(LONGEST_ENTITY).position(|byte| b";&".contains(&byte))?;
    let entity = &text[..=end];
    let meant = html_escape::decode_html_entities(entity);
    let typed = meant.chars().next().and_then(plain).unwrap_or(&meant);
    (meant != entity).then(|| (entity, typed.into()))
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
