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

/// `count` levels that are like real games: a few of [`MECHANICS`], and seldom a random rule.
pub fn puzzles(seed: u64, count: usize) -> impl Iterator<Item = (String, ScriptLevel)> {
    let mut generator = GameGenerator(ChaCha8Rng::seed_from_u64(seed));
    let games = std::iter::repeat_with(move || generator.puzzle());
    games.filter_map(|text| Some((text.clone(), read(&text).ok()?.remove(0).ok()?))).take(count)
}

/// Ways to push, jump, fall, collect and die, each of which some pruning has to allow for.
const MECHANICS: &[&str] = &[
    "[ > p | c ] -> [ > p | > c ]",
    "[ > p | c ] -> [ > p | > c ]",
    "[ > p | c ] -> [ > p | > c ]",
    "[ > p | c ] -> [ p | > c ]",
    "[ > p | ab ] -> [ > p | > ab ]",
    "[ > c | c ] -> [ > c | > c ]",
    "[ < p | c ] -> [ < p | < c ]",
    "[ ^ p | c ] -> [ ^ p | ^ c ]",
    "[ > p | ... | c ] -> [ > p | ... | > c ]",
    "rigid [ > p | c ] -> [ > p | > c ]",
    "[ > p | c ] -> [ c | p ]",
    "[ > p | c ] -> [ > c | p ]",
    "[ > p | a ] -> [ | > p ]",
    "[ > p | c | no wall no c no p ] -> [ | c | p ]",
    "[ > p | no wall no c ] -> [ y | p ]",
    "[ > c | no wall no c no p ] -> [ | > c ]",
    "[ action p ] [ y no p ] -> [ ] [ y p ]",
    "late [ p y ] [ z no p ] -> [ y ] [ z p ]",
    "down [ stationary c | no wall no c no p ] -> [ down c | ] again",
    "down [ stationary p | no wall no c ] -> [ down p | ] again",
    "down [ stationary c ] -> [ down c ]",
    "[ > p | no wall no c ] -> [ > p z | ] again;right [ stationary p z ] -> [ right p ]",
    "late [ p y ] -> [ p ]",
    "late [ p y ] -> [ p x ]",
    "[ > p | a ] -> [ > p | ]",
    "[ action p | y ] -> [ p | ]",
    "[ p | y ] -> [ p | ] again",
    "late [ c y ] -> [ ]",
    "late [ c y ] -> [ c z ]",
    "late [ p z ] -> [ z ]",
    "late [ p z ] -> restart",
    "late [ p y ] -> checkpoint",
    "[ > p | a ] -> cancel",
    "[ > p z ] -> [ no p z ]",
    "late [ b ] -> [ a ];late [ c x ] [ a ] -> [ c x ] [ b ]",
    "late [ z ] -> [ ];late [ a | no wall no p ] -> [ a | z ];late [ z c ] -> [ z ]",
    "late [ no p y ] -> [ x ]",
];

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

    fn puzzle(&mut self) -> String {
        let mut rules: Vec<String> =
            (0..self.0.random_range(1..4)).map(|_| self.pick(MECHANICS).into()).collect();
        if self.0.random_bool(0.25) {
            let rule = self.rule(&["again", "cancel", "win"]);
            rules.insert(self.0.random_range(0..rules.len()), rule);
        }
        let win_conditions = self.pick(&[
            "all c on x",
            "all x on c",
            "all c on x;all p on y",
            "all x on c;all y on ab",
            "all x on p",
            "some p on x",
            "all p on x;some p",
            "some x on c",
            "no y",
            "no a",
            "all y on z",
            "no y;all p on x",
            "no c on y",
            "no z;all x on c",
        ]);
        let (rows, columns) = (self.0.random_range(2..6), self.0.random_range(4..6));
        let mut cells = vec!['.'; rows * columns];
        for symbol in self
            .pick(&[
                "CX",
                "CCXX",
                "CCXX",
                "CCCXXX",
                "CCXXXXX",
                "CCCXXXXXX",
                "CC@XXXX",
                "C@X#",
                "CCXY",
                "CXYZ#",
                "ACXYY",
                "XYYZ",
                "CXXP",
                "CCC@XX",
            ])
            .chars()
            .chain(['P'])
        {
            // A crate that starts on the edge can seldom be pushed anywhere.
            let inset = usize::from(symbol == 'C' && rows > 2);
            let [row, column] =
                [rows, columns].map(|side| self.0.random_range(inset..side - inset));
            cells[row * columns + column] = symbol;
        }
        let margin = "#".repeat(*[0, 0, 1, 11, 30].choose(&mut self.0).unwrap());
        let map: Vec<String> =
            cells.chunks(columns).map(|row| margin.clone() + &String::from_iter(row)).collect();
        let prelude =
            self.pick(&["", "", "", "run_rules_on_level_start", "require_player_movement"]);
        TestGame { prelude, rules: &rules.join(";"), win_conditions, map: &map.join("/") }.text()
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
