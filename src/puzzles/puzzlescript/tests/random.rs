//! Generates random games that use many interacting features at once.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{TestGame, first_level};
use crate::puzzles::puzzlescript::level::ScriptLevel;
use crate::search::Rules;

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
    std::iter::repeat_with(move || generator.game(commands, extra_rules))
        .filter_map(load)
        .take(count)
}

/// `count` levels that are like real games: a few of [`MECHANICS`], and seldom a random rule.
pub fn puzzles(seed: u64, count: usize) -> impl Iterator<Item = (String, ScriptLevel)> {
    let mut generator = GameGenerator(ChaCha8Rng::seed_from_u64(seed));
    std::iter::repeat_with(move || generator.puzzle()).filter_map(load).take(count)
}

/// A small level that may use any part of the language, unless it doesn't load. Its targets are
/// often put where a random walk has left something, since claims about a lost level can't be wrong.
pub fn any_game(seed: u64) -> Option<(String, ScriptLevel)> {
    let mut generator = GameGenerator(ChaCha8Rng::seed_from_u64(seed));
    let text = match seed % 8 {
        0 => generator.game(COMMANDS, &[]),
        1 | 4 => generator.puzzle(),
        _ => generator.mixture(),
    };
    let (text, level) = load(text).filter(is_quick)?;
    if seed % 8 < 4 {
        return Some((text, level));
    }
    load(generator.with_reached_targets(&level)).filter(is_quick)
}

fn load(text: String) -> Option<(String, ScriptLevel)> {
    first_level(&text).ok().map(|level| (text, level))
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

/// Ways to jump, perhaps onto another of the same kind.
const JUMPS: &[&str] = &[
    "[ > p | no wall no c ] -> [ | p ]",
    "[ > p | no wall ] -> [ | p ]",
    "[ > p | c | no wall ] -> [ | p | c ]",
    "[ > p | c | no wall ] -> [ > p | | c ]",
    "[ > p | ... | y ] -> [ | ... | p y ]",
    "[ > p | no wall ] -> [ | p ]",
    "[ > p | a ] -> [ > a | p ]",
    "[ c y | no wall ] -> [ y | c ]",
];

/// Ways for objects and their motions to appear, vanish and change.
const CHANGES: &[&str] = &[
    "[ action p | no wall ] -> [ p | p ]",
    "[ action p | no wall ] -> [ p | c ]",
    "[ action p | c ] -> [ p | p ]",
    "[ action p | c ] -> [ p | ]",
    "[ action p ] [ y ] -> [ p ] [ p ]",
    "[ action p ] [ c ] -> [ c ] [ p ]",
    "[ action p ] -> [ b ];[ stationary b z ] -> [ p z ]",
    "late [ p | y no wall ] -> [ p | p ]",
    "late [ p | a ] -> [ p | p ]",
    "late [ p | p ] -> [ p | ]",
    "late [ c | c ] -> [ c | ]",
    "late [ c y ] -> [ p ]",
    "late [ p y ] -> [ c ]",
    "[ > p | a ] -> [ > p | > c ]",
    "[ > p | a ] -> [ > p | > a ];[ moving a y ] -> [ moving c y ]",
    "[ > p ] -> [ > b ];[ > b ] -> [ > p ]",
    "[ > p ] -> [ b ];[ > b ] -> [ > p ]",
    "[ moving p ] [ c ] -> [ moving p ] [ moving c ]",
    "[ > c z ] -> [ no c z ]",
    "[ > p z ] -> [ ^ p z ]",
    "[ > p z ] -> [ > p ]",
    "[ > p | c | c ] -> [ > p | > c | > c ]",
];

/// Ways to go back.
const RESTARTS: &[&str] = &[
    "[ action p ] -> restart",
    "[ > p | c | wall ] -> restart",
    "[ > p | c ] -> restart",
    "[ up p ] -> restart",
    "late [ p y ] -> restart",
];

/// Most of these fire only once, as in an opening turn.
const CHECKPOINTS: &[&str] = &[
    "[ z ] -> [ ] checkpoint",
    "late [ z ] -> [ ] checkpoint",
    "[ z ] -> [ y ] again",
    "[ action p ] -> checkpoint",
];

/// Rules that fire only in a turn with no input.
const WITHOUT_INPUT: &[&str] = &[
    "[ stationary p ] [ y no z ] -> [ p ] [ ]",
    "[ stationary p ] [ a ] -> [ p ] [ c ]",
    "right [ stationary p ] [ c ] -> [ p ] [ > c ]",
    "left [ stationary p ] [ c ] -> [ p ] [ > c ]",
    "right [ stationary p ] -> [ > p ]",
    "down [ stationary p ] -> [ > p ]",
];

pub const COMMANDS: &[&str] = &["again", "again", "cancel", "restart", "checkpoint", "win"];

/// Two brackets or an ellipsis inside a loop that never settles make for slow turns.
pub fn is_quick((text, level): &(String, ScriptLevel)) -> bool {
    !text.contains("startloop") || level.game().rules().all(|rule| rule.parts().count() == 1)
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
        let pieces = self.word(
            "CX CCXX CCXX CCCXXX CCXXXXX CCCXXXXXX CC@XXXX C@X# CCXY CXYZ# ACXYY XYYZ CXXP CCC@XX",
        );
        let cells = self.scatter(&format!("{pieces}P"), rows, columns);
        let margin = "#".repeat(*[0, 0, 1, 11, 30].choose(&mut self.0).unwrap());
        let map: Vec<String> =
            cells.chunks(columns).map(|row| margin.clone() + &String::from_iter(row)).collect();
        let prelude =
            self.pick(&["", "", "", "run_rules_on_level_start", "require_player_movement"]);
        TestGame { prelude, rules: &rules.join(";"), win_conditions, map: &map.join("/") }.text()
    }

    /// Every feature is drawn apart from the others, so that all their combinations come up.
    fn mixture(&mut self) -> String {
        let mut rules: Vec<String> =
            (0..self.0.random_range(2..8) / 2).map(|_| self.mixed_rule()).collect();
        // Some features have little effect unless they come together.
        let themes: [(&[&[&str]], f64); 3] = [
            (&[&MECHANICS[..1]], 0.6),
            (&[JUMPS, CHANGES], 0.25),
            (&[RESTARTS, CHECKPOINTS, WITHOUT_INPUT], 0.25),
        ];
        for (lists, chance) in themes {
            if self.0.random_bool(chance) {
                for list in lists {
                    rules.insert(self.0.random_range(0..=rules.len()), self.pick(list).into());
                }
            }
        }
        if self.0.random_bool(0.1) {
            let first = self.0.random_range(0..rules.len());
            rules.insert(self.0.random_range(first..rules.len()) + 1, "endloop".into());
            rules.insert(first, "startloop".into());
        }
        let settings = [
            ("run_rules_on_level_start", 0.5),
            ("require_player_movement", 0.1),
            ("realtime_interval 1", 0.1),
            ("noaction", 0.1),
        ];
        let prelude = settings.iter().filter(|it| self.0.random_bool(it.1)).map(|it| it.0);
        let prelude = prelude.collect::<Vec<_>>().join(";");
        let conditions = (0..self.0.random_range(2..5) / 2).map(|_| self.win_condition());
        let win_conditions = conditions.collect::<Vec<_>>().join(";");
        let (rules, map) = (&rules.join(";"), &self.small_map());
        let text =
            TestGame { prelude: &prelude, rules, win_conditions: &win_conditions, map }.text();
        if self.0.random_bool(0.8) {
            return text;
        }
        let player = self.pick(&["p or b", "p or b", "p or c", "p or z", "p and z"]);
        text.replace("P Player", "P").replace("SOUNDS", &format!("player = {player}\nSOUNDS"))
    }

    fn mixed_rule(&mut self) -> String {
        let rule = match self.0.random_range(0..20) {
            0..8 => self.pick(MECHANICS),
            8..10 => self.pick(JUMPS),
            10..15 => self.pick(CHANGES),
            15 => self.pick(WITHOUT_INPUT),
            16 => self.pick(CHANCE_RULES),
            _ => return self.rule(COMMANDS),
        };
        let is_plain = rule.starts_with('[');
        let prefix =
            if is_plain { self.word("- - - - - - - - - - + rigid horizontal") } else { "" };
        let command = if self.0.random_bool(0.15) { self.pick(COMMANDS) } else { "" };
        format!("{prefix} {rule} {command}").trim().into()
    }

    fn win_condition(&mut self) -> String {
        if self.0.random_bool(0.6) {
            let usual = ["all c on x", "all x on c", "all p on x", "some p on x", "all x on p"];
            return self.pick(&usual).into();
        }
        let (quantifier, subject) =
            (self.word("all some no no"), self.word("p a c c y y z ab ax cx"));
        match self.word("- - x x y z c p ab cx") {
            "" if quantifier != "all" => format!("{quantifier} {subject}"),
            "" => format!("no {subject}"),
            target => format!("{quantifier} {subject} on {target}"),
        }
    }

    /// The cells of a board, in reading order. A later piece may cover an earlier one.
    fn scatter(&mut self, pieces: &str, rows: usize, columns: usize) -> Vec<char> {
        let mut cells = vec!['.'; rows * columns];
        for symbol in pieces.chars() {
            // A crate that starts on the edge can seldom be pushed anywhere.
            let inset = usize::from(symbol == 'C' && rows > 2);
            let [row, column] =
                [rows, columns].map(|side| self.0.random_range(inset..side - inset));
            cells[row * columns + column] = symbol;
        }
        cells
    }

    fn small_map(&mut self) -> String {
        let (rows, columns) =
            (*[1, 2, 3, 3, 4, 4].choose(&mut self.0).unwrap(), self.0.random_range(4..7));
        let pieces = [
            self.word("C C CC CC CCC @C -"),
            self.word("X X XX"),
            self.word("- - A AB"),
            self.word("- Y Y YY"),
            self.word("- Z Z"),
            self.word("- # ##"),
            self.word("P P P P P P PP PP 1P"),
        ];
        let cells = self.scatter(&pieces.concat(), rows, columns);
        let margin = "#".repeat(*[0, 0, 0, 1, 15].choose(&mut self.0).unwrap());
        let rows = cells.chunks(columns).map(|row| margin.clone() + &String::from_iter(row));
        rows.collect::<Vec<_>>().join("/")
    }

    /// The text of `level`, with an X wherever a random walk leaves what has to be on one.
    fn with_reached_targets(&mut self, level: &ScriptLevel) -> String {
        let mut state = level.start().0;
        for _ in 0..self.0.random_range(10..60) {
            level.step(&mut state, *level.moves.choose(&mut self.0).unwrap());
        }
        let (game, grid) = (level.game(), &level.generic().engine.program.grid);
        let name = if ["c on x", "x on c"].iter().any(|it| game.source.preamble.contains(it)) {
            "C"
        } else {
            "P"
        };
        let object = (0..).find(|&it| game.source.object_name(it) == name).unwrap();
        let (reached, map) =
            (&level.position(&state).board[object], game.source.map_text(&level.map));
        let symbol = |row, (column, symbol)| {
            let pair = ["X.", "@C", "1P"].into_iter().find(|pair| pair.contains(symbol));
            let is_target = reached.contains(grid.cell(row, column));
            pair.map_or(symbol, |pair| char::from(pair.as_bytes()[usize::from(!is_target)]))
        };
        let row = |(row, text): (usize, &str)| {
            text.chars().enumerate().map(|cell| symbol(row, cell)).collect::<String>()
        };
        let rows: Vec<String> = map.lines().enumerate().map(row).collect();
        format!("{}\n{}\n", game.source.preamble, rows.join("\n"))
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
