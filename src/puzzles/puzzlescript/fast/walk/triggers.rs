//! The ways that a level's rules can involve the player, as tests on the rest of the board.

use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{CompiledGame, Features};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::plan::bounds::Bounds;
use crate::puzzles::puzzlescript::run::program::{Literal, MovingLayer, Pattern, Program, Rule};
use crate::search::{Budget, Reservation, Stop};

/// The bit of [`Trigger::phases`] for the late rules. The lower ones are for each [`Motion`].
pub const LATE: usize = Motion::ALL.len();

/// With these, a turn depends only on the board and the input, and a command only on a match.
const SAFE: Features = Features::basic_and(&[
    Features::AGAIN,
    Features::CHECKPOINT,
    Features::RESTART,
    Features::WIN,
    Features::LOOP,
    Features::RANDOM_GROUP,
]);

/// One of the objects that the player can be.
pub struct Walker {
    pub plane: usize,
    /// Its index in [`Program::moving_layers`].
    pub layer: usize,
    pub triggers: Vec<Trigger>,
    _memory: Reservation,
}

/// One rule, which involves the player where one part does and all the parts match.
pub struct Trigger {
    /// The inputs after which the rule may match, or the late phase.
    pub phases: u8,
    /// Whether it can match only if something other than the player has a motion.
    pub needs_motion: bool,
    pub parts: Vec<Part>,
}

#[derive(PartialEq, Eq)]
pub struct Part {
    /// For each of its cells that involves the player: the test of the player's cell.
    pub with_player: Vec<Test>,
    /// The test of its first cell where the player is on none of those.
    pub without_player: Option<Test>,
}

/// A condition on some cells, in conjunctive normal form.
#[derive(PartialEq, Eq)]
pub struct Test {
    pub cells: Box<[u64]>,
    pub literals: Vec<Literal>,
}

impl Walker {
    /// One for each object of the player's that can move. A board of 64 rows or more has none.
    pub fn all(game: &CompiledGame, bounds: &Bounds, program: &Program) -> Result<Vec<Self>, Stop> {
        if program.grid.height >= 64 || !bounds.uses_only(game, SAFE) {
            return Ok(Vec::new());
        }
        let words = program.grid.words();
        let layers = program.moving_layers.iter().enumerate();
        let objects = layers.flat_map(|(layer, it)| it.objects.iter().map(move |it| (layer, it.0)));
        objects
            .filter(|&(_, plane)| program.player.starts.contains(&(plane * words)))
            .map(|(layer, plane)| Self::new(program, layer, plane, bounds.budget))
            .collect()
    }

    fn new(program: &Program, layer: usize, plane: usize, budget: &Budget) -> Result<Self, Stop> {
        let (mut triggers, mut memory) = (Vec::<Trigger>::new(), budget.reserve(0)?);
        let first_late = program.late.first().map_or(usize::MAX, |block| block.rules.start);
        for (index, rule) in program.rules[..program.inputs[0].start].iter().enumerate() {
            budget.poll()?;
            let first_of_rule = triggers.len();
            for phase in if index >= first_late { LATE..LATE + 1 } else { 0..LATE } {
                let motion = Motion::ALL.get(phase).copied().unwrap_or(Motion::Stationary);
                let player =
                    Player { program, layer: &program.moving_layers[layer], plane, motion };
                let Some(parts) = player.parts(rule) else { continue };
                match triggers[first_of_rule..].iter_mut().find(|it| it.parts == parts) {
                    Some(same) => same.phases |= 1 << phase,
                    None => {
                        let tests = parts.iter().flat_map(Part::tests);
                        memory.grow(tests.map(Test::bytes).sum())?;
                        let needs_motion =
                            parts.iter().any(|it| it.tests().all(|it| it.needs_motion(program)));
                        triggers.push(Trigger { phases: 1 << phase, needs_motion, parts });
                    }
                }
            }
        }
        Ok(Self { plane, layer, triggers, _memory: memory })
    }
}

impl Part {
    fn tests(&self) -> impl Iterator<Item = &Test> {
        self.with_player.iter().chain(&self.without_player)
    }
}

impl Test {
    fn needs_motion(&self, program: &Program) -> bool {
        let is_motion = |it: &Literal| it.value && program.layout.is_motion(it.plane);
        self.literals.split_inclusive(|it| it.ends_clause).any(|it| it.iter().all(is_motion))
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Trigger>() + size_of_val(&*self.cells) + size_of_val(&*self.literals)
    }
}

/// The only player on the board, with the motion that an input gives it.
struct Player<'a> {
    program: &'a Program,
    layer: &'a MovingLayer,
    plane: usize,
    motion: Motion,
}

impl Player<'_> {
    /// `None` if `rule` can't match in a way that involves the player.
    fn parts(&self, rule: &Rule) -> Option<Vec<Part>> {
        let part = |pattern: &Pattern| {
            let tests = self.offsets(pattern).into_iter().map(|at| self.test(pattern, Some(at)));
            let part = Part {
                with_player: tests.flatten().collect(),
                without_player: self.test(pattern, None).filter(|_| rule.patterns.len() > 1),
            };
            (part.tests().count() > 0).then_some(part)
        };
        let parts: Vec<Part> = rule.patterns.iter().map(part).collect::<Option<_>>()?;
        parts.iter().any(|part| !part.with_player.is_empty()).then_some(parts)
    }

    /// The offsets of the cells at which `pattern` reads or writes the player or a motion of its
    /// layer.
    fn offsets(&self, pattern: &Pattern) -> Vec<isize> {
        let reads = pattern.guard.iter().chain(&pattern.literals).map(|it| (it.plane, it.at));
        let bits = reads.chain(pattern.possible_writes().map(|it| (it.plane, it.at)));
        let mut offsets: Vec<isize> = bits
            .filter(|&(plane, _)| plane as usize == self.plane || self.is_layer_motion(plane))
            .map(|(plane, at)| self.offset(plane, at))
            .chain(pattern.rigid_marks.iter().map(|mark| mark.offset))
            .collect();
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }

    /// What is left of `pattern` if the player's cell is at `offset` in it, or is outside it.
    fn test(&self, pattern: &Pattern, offset: Option<isize>) -> Option<Test> {
        let (shift, mut literals) = (offset.unwrap_or(0), Vec::new());
        for clause in pattern.guard.chunks(1).chain(pattern.clauses()) {
            if clause.iter().any(|literal| self.known(literal, offset) == Some(true)) {
                continue;
            }
            let before = literals.len();
            let open = clause.iter().filter(|literal| self.known(literal, offset).is_none());
            literals.extend(open.map(|&literal| Literal {
                at: literal.at.wrapping_add_signed(-shift as i32),
                ends_clause: false,
                ..literal
            }));
            literals[before..].last_mut()?.ends_clause = true;
        }
        let cells = Bitboard::from_words(&pattern.start_cells).shifted(shift);
        Some(Test { cells: cells.words().into(), literals })
    }

    /// Whether `literal` holds with the player or without it, if that is known beforehand.
    fn known(&self, literal: &Literal, player_offset: Option<isize>) -> Option<bool> {
        let (plane, words) = (literal.plane as usize, self.program.grid.words());
        let is_here = player_offset == Some(self.offset(literal.plane, literal.at));
        let is_motion = self.is_layer_motion(literal.plane);
        if is_here && (plane == self.plane || (is_motion && plane == self.motion_plane())) {
            return Some(true);
        }
        // The map has the turn played for any cell where something else enters the player's layer.
        let in_layer = is_motion || self.layer.objects.iter().any(|object| object.0 == plane);
        let is_clear = (is_here && in_layer)
            || self.program.player.starts.contains(&(plane * words))
            || plane == self.program.layout.blank;
        is_clear.then_some(!literal.value)
    }

    fn motion_plane(&self) -> usize {
        self.layer.motions + self.motion as usize
    }

    fn is_layer_motion(&self, plane: u32) -> bool {
        (self.layer.motions..self.layer.motions + Motion::MOVING.len()).contains(&(plane as usize))
    }

    fn offset(&self, plane: u32, at: u32) -> isize {
        at as isize - (plane as usize * self.program.grid.words() * 64).cast_signed()
    }
}
