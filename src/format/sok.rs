//! Writing a level with its solution as Sokoban programs read them: the `.sok` format.

use crate::model::printable;

/// Long solutions are cut into lines of this many moves, as other programs cut them.
const MOVES_PER_LINE: usize = 70;

/// A level's part of a collection. Each field is whole lines, or is empty.
#[derive(Default)]
pub struct SokText {
    /// The notes of the whole file, in its first level.
    pub preface: String,
    pub title: Option<String>,
    pub board: String,
    /// They may hold solutions already.
    pub notes: String,
}

impl SokText {
    /// The level is number `number` in its file. A solution that its notes have isn't repeated.
    pub fn write(&self, number: usize, lurd: Option<&str>) -> String {
        // Without a title, the last note of the level before could be taken for one.
        let title = self.title.as_ref().map_or(format!("Level {number}"), |title| printable(title));
        let is_plain = title.starts_with(char::is_alphanumeric)
            && title.contains(|it: char| !"lurdLURD#:".contains(it) && !it.is_ascii_digit())
            && !title.contains([':', '#']);
        let title = if is_plain { title } else { format!("; {title}") };
        let solution =
            lurd.filter(|lurd| !lurd.is_empty() && !self.has_solution(lurd)).map(|lurd| {
                let lines = lurd.as_bytes().chunks(MOVES_PER_LINE).map(String::from_utf8_lossy);
                format!("Solution\n{}", Vec::from_iter(lines).join("\n"))
            });
        let body = format!("{}{}", self.board, self.notes);
        let parts = [&self.preface, &title, &body, &solution.unwrap_or_default()];
        let lines = parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .flat_map(|part| part.trim_end().lines().chain([""]));
        lines.map(|line| printable(line) + "\n").collect()
    }

    /// A stored solution is a whole run of lines with nothing but moves.
    fn has_solution(&self, lurd: &str) -> bool {
        let lines = Vec::from_iter(self.notes.lines().map(str::trim));
        let is_note = |line: &&str| line.is_empty() || line.contains(|it| !"lurdLURD".contains(it));
        lines.split(is_note).any(|run| run.concat() == lurd)
    }
}
