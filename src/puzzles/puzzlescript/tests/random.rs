//! Generates random games that use many interacting features at once.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{TestGame, read};
use crate::puzzles::puzzlescript::level::ScriptLevel;

/// `count` levels that load, each with its text. Their rules end in one of `commands`, or in none.
pub fn levels(
    seed: u64,
    count: usize,
    commands: &'static [&str],
) -> impl Iterator<Item = (String, ScriptLevel)> {
    levels_with(seed, count, commands, &[])
}

/// Likewise, with one or two of `extra_rules` in each.
pub fn levels_with(
    seed: u64,
    count: usize,
    commands: &'static [&str],
    extra_rules: &'static [&str],
) -> impl Iterator<Item = (String, ScriptLevel)> {
    let mut generator = GameGenerator(ChaCha8Rng::seed_from_u64(seed));
    let games = std::iter::repeat_with(move || generator.game(commands, extra_rules));
    games.filter_map(|text| Some((text.clone(), read(&text).ok()?.remove(0).ok()?))).take(count)
}

/// Rules that real games have, which give the reductions something to do.
const COMMON_RULES: &[&str] = &[
    "[ > p | c ] -> [ > p | > c ]",
    "[ > p | c ] -> [ > p | > c ]",
    "[ > p | ab ] -> [ > p | > ab ]",
    "[ < p | c ] -> [ < p | < c ]",
    "horizontal [ > p | ab ] -> [ > p | b ]",
    "[ moving p no x ] -> [ moving p y ]",
    "[ action p | c ] -> [ c | p ]",
    "late [ y ] -> [ ]",
    "late [ c | ] -> [ c | z ]",
];

struct GameGenerator(ChaCha8Rng);

impl GameGenerator {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.0).unwrap()
    }

    /// One of the words of `options`, where `-` stands for the empty string.
    fn word(&mut self, options: &'static str) -> &'static str {
        self.pick(&options.split(' ').collect::<Vec<_>>()).trim_matches('-')
    }

    fn game(&mut self, commands: &[&'static str], extra_rules: &[&'static str]) -> String {
        let mut rules: Vec<String> =
            (0..self.0.random_range(1..6)).map(|_| self.rule(commands)).collect();
        for _ in 0..if extra_rules.is_empty() { 0 } else { self.0.random_range(1..3) } {
            let (at, rule) = (self.0.random_range(0..=rules.len()), self.pick(extra_rules));
            rules.insert(at, rule.to_owned());
        }
        if self.0.random_bool(0.1) {
            rules.insert(self.0.random_range(0..rules.len()), "startloop".to_owned());
            rules.insert(rules.len() - usize::from(self.0.random::<bool>()), "endloop".to_owned());
        }
        let win_conditions = [
            "all c on x",
            "all x on c",
            "all ab on x",
            "some p on x",
            "no a",
            "no p on y; some cx",
            "",
        ];
        let prelude = self.pick(&[
            "",
            "",
            "",
            "run_rules_on_level_start",
            "require_player_movement",
            "noaction",
            "realtime_interval 1",
        ]);
        TestGame {
            prelude,
            rules: &rules.join(";"),
            win_conditions: self.pick(&win_conditions),
            map: &self.map(),
        }
        .text()
    }

    fn map(&mut self) -> String {
        // Some boards span several words, with most of their cells walled off.
        let (rows, margin) =
            (self.0.random_range(1..6), *[0, 0, 0, 11, 27, 60].choose(&mut self.0).unwrap());
        let (columns, symbols) =
            (self.0.random_range(2..6), self.pick(&["......CX", "....#ABCX@", ".......ABYZ"]));
        let mut cells: Vec<char> = (0..rows * columns)
            .map(|_| char::from(*symbols.as_bytes().choose(&mut self.0).unwrap()))
            .collect();
        cells[self.0.random_range(0..rows * columns)] = 'P';
        let rows = cells.chunks(columns).map(|row| "#".repeat(margin) + &String::from_iter(row));
        rows.collect::<Vec<_>>().join("/")
    }

    fn rule(&mut self, commands: &[&'static str]) -> String {
        if self.0.random_bool(0.45) {
            return self.pick(COMMON_RULES).to_owned();
        }
        let prefix = [
            self.word("- - - - +"),
            self.word("- - - - late rigid"),
            self.word("- - up left right vertical"),
        ];
        let mut sides = [String::new(), String::new()];
        for _ in 0..*[1, 1, 1, 2].choose(&mut self.0).unwrap() {
            let mut cells = vec![self.cell(prefix[1] == "late", true)];
            for _ in 0..self.0.random_range(0..3) {
                cells
                    .extend(self.0.random_bool(0.15).then(|| ["...".to_owned(), "...".to_owned()]));
                cells.push(self.cell(prefix[1] == "late", false));
            }
            for (index, side) in sides.iter_mut().enumerate() {
                *side += &format!(
                    "[ {} ]",
                    cells.iter().map(|cell| &*cell[index]).collect::<Vec<_>>().join(" | ")
                );
            }
        }
        let command = if self.0.random_bool(0.3) { commands.choose(&mut self.0) } else { None };
        format!("{} {} -> {} {}", prefix.join(" "), sides[0], sides[1], command.unwrap_or(&""))
    }

    /// A cell of the left-hand side, and its replacement.
    fn cell(&mut self, late: bool, must_name_object: bool) -> [String; 2] {
        let motions =
            if late { "-" } else { "- - - - > > < ^ stationary moving action up perpendicular" };
        let (motion, name) = (self.word(motions), self.word("p p p a b c c x y z ab ax cx"));
        let mut before = if must_name_object || self.0.random_bool(0.7) {
            format!("{motion} {name}")
        } else {
            String::new()
        };
        if self.0.random_bool(0.3) {
            before += &format!(" no {}", self.word("wall a c x y ab"));
        }
        let new_motion = self.word(if late { "-" } else { "- - > v stationary" });
        let after = match self.0.random_range(0..7) {
            0 => String::new(),
            1 => format!("{new_motion} {name}"),
            2 => format!("{new_motion} {}", self.word("p a b c x y")),
            3 => format!("{before} {}", self.pick(&["x", "y", "z", "no c", "no x"])),
            _ => before.clone(),
        };
        [before, after]
    }
}

/// Uses of chance, of which some are likely to be harmless.
pub const CHANCE_RULES: &[&str] = &[
    "[ no z ] -> [ random z ]",
    "[ no x no y ] -> [ random x random y ]",
    "[ c ] -> [ random ab ]",
    "[ wall ] -> [ random ab ]",
    "[ action p | no ab no c no wall ] -> [ p | random ab ]",
    "[ > p ] -> [ > p random y random z ]",
    "[ stationary z ] -> [ randomdir z ]",
    "[ stationary a ] -> [ randomdir a ]",
    "[ moving p ] [ stationary y ] -> [ moving p ] [ randomdir y ]",
    "random [ no z ] -> [ z ]",
    "random [ z | ] -> [ | z ];+ [ y ] -> [ ]",
    "random [ stationary c | ] -> [ > c | ]",
    "late random [ p | ... | x ] -> [ p | ... | y ]",
];
