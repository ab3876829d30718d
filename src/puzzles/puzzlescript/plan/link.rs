//! Links a [`CompiledGame`] into a [`Program`] for one level: lays out the board, and turns the
//! rules' objects and cells into bit addresses.
//!
//! Whatever the level's [`Bounds`] already decide is left out: rules that can't match, tests that
//! can't fail, and writes that can't change a bit.

use std::ops::Range;

use super::bounds::Bounds;
use super::pattern::PatternBuilder;
use super::{strategy, watch};

use crate::puzzles::puzzlescript::bitboard::Bitboard;
use crate::puzzles::puzzlescript::compile::{self, CompiledGame};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::names::Meaning;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::run::program::{
    Block, Bracket, Layout, MovingLayer, ObjectQuery, Pattern, Program, RewriteStrategy, Rule,
    WinCondition,
};
use crate::puzzles::puzzlescript::run::watch::SetId;

pub fn link(game: &CompiledGame, bounds: &Bounds, initial: &compile::ObjectPlanes) -> Program {
    let layout = layout(bounds, game.rules().chain(game.inputs.iter().flatten()).count());
    let mut linker =
        Linker { builder: PatternBuilder::new(bounds, &layout, initial), rules: Vec::new() };
    let (early, late) = (linker.phase(&game.early), linker.phase(&game.late));
    let inputs = game.inputs.each_ref().map(|rules| linker.group(rules, 0));
    let mut rules = linker.rules;
    let mut moving_layers = moving_layers(bounds, &layout);
    let select = |meaning: &Meaning| object_query(meaning, &layout, bounds.grid.words());
    let win_conditions = game.win_conditions.iter().map(|condition| WinCondition {
        quantifier: condition.quantifier,
        subject: select(&condition.subject),
        target: condition
            .target
            .as_ref()
            .map_or(ObjectQuery { starts: Box::new([]), needs_all: true }, select),
    });
    let prelude = &game.source.prelude;
    Program {
        grid: bounds.grid.clone(),
        watch_lists: watch::build(&mut rules, &mut moving_layers, &layout, &inputs),
        win_conditions: win_conditions.collect(),
        must_move: prelude.require_player_movement.then(|| select(&game.player)),
        layers: game.layers.count(),
        rigid_groups: game
            .early
            .iter()
            .flat_map(|block| &block.groups)
            .map(|group| group.rigid_tag)
            .max()
            .unwrap_or(0),
        runs_rules_on_start: prelude.run_rules_on_level_start,
        layout,
        rules,
        early,
        late,
        inputs,
        moving_layers,
    }
}

/// `max_rules` is an upper bound on the program's rules. The board needs a bit for each, before its
/// first plane.
fn layout(bounds: &Bounds, max_rules: usize) -> Layout {
    let (layers, words) = (bounds.layers, bounds.grid.words());
    let variable_cells: Vec<Bitboard> =
        (0..layers.count()).map(|layer| bounds.variable_cells(layer)).collect();
    let present = (0..layers.objects).filter(|&object| !bounds.cells(object).is_empty());
    let (changing, fixed): (Vec<_>, Vec<_>) = present
        .partition(|&object| bounds.cells(object).intersects(&variable_cells[layers.of(object)]));
    let moves = |&layer: &usize| bounds.has_movement(layer);
    let (mut objects, mut motions) = (vec![None; layers.objects], vec![None; layers.count()]);
    let mut next = (max_rules + layers.count()).div_ceil(64).div_ceil(words) + 1;
    let mut place = |planes: &mut [Option<usize>], owners: Vec<usize>, each: usize| {
        let first = next;
        for owner in owners {
            planes[owner] = Some(next);
            next += each;
        }
        first..next
    };
    let changing_planes = place(&mut objects, changing, 1);
    let motion_planes =
        place(&mut motions, (0..layers.count()).filter(moves).collect(), Motion::MOVING.len());
    let blank = place(&mut objects, fixed, 1).end;
    let changing_words = changing_planes.start * words..changing_planes.end * words;
    Layout {
        objects,
        motions,
        changing_planes,
        motion_planes,
        blank,
        changing_words,
        words: (blank + 3) * words,
    }
}

struct Linker<'a> {
    builder: PatternBuilder<'a>,
    rules: Vec<Rule>,
}

impl Linker<'_> {
    fn phase(&mut self, blocks: &[compile::Block]) -> Vec<Block> {
        let link = |block: &compile::Block| {
            let start = self.rules.len();
            for group in &block.groups {
                self.group(&group.rules, group.rigid_tag);
            }
            Block { rules: start..self.rules.len(), looped: block.looped }
        };
        blocks.iter().map(link).collect()
    }

    fn group(&mut self, rules: &[compile::Rule], rigid_tag: u8) -> Range<usize> {
        let linked: Vec<Rule> = rules.iter().filter_map(|rule| self.rule(rule)).collect();
        let group = self.rules.len()..self.rules.len() + linked.len();
        self.rules.extend(linked.into_iter().map(|rule| Rule {
            group: group.clone(),
            rigid_tag,
            ..rule
        }));
        group
    }

    /// `None` if the rule can't have any effect.
    fn rule(&self, rule: &compile::Rule) -> Option<Rule> {
        let start_cells = self.builder.bounds.start_cells(rule)?;
        let parts = rule
            .parts()
            .zip(&start_cells)
            .map(|(part, start_cells)| self.builder.build(rule, part, start_cells));
        let mut ranked: Vec<(usize, (usize, Pattern))> = parts.enumerate().collect();
        ranked.sort_by_key(|&(_, (estimate, _))| estimate);
        let mut rank_of_part = vec![0; ranked.len()];
        ranked.iter().enumerate().for_each(|(rank, &(part, _))| rank_of_part[part] = rank);
        let mut patterns: Box<[Pattern]> =
            ranked.into_iter().map(|(_, (_, pattern))| pattern).collect();

        let mut ranks = rank_of_part.into_iter();
        let bracket = |cells: &Vec<compile::Cell>| {
            let ellipses = cells.iter().filter(|cell| cell.after_ellipsis).count();
            let parts: Box<[usize]> = ranks.by_ref().take(ellipses + 1).collect();
            let writes = parts.iter().any(|&part| {
                !patterns[part].writes.is_empty() || !patterns[part].rigid_marks.is_empty()
            });
            Bracket { parts, writes }
        };
        let brackets: Box<[Bracket]> = rule.brackets.iter().map(bracket).collect();
        let has_effect =
            rule.commands != Commands::NONE || brackets.iter().any(|bracket| bracket.writes);
        let strategy = strategy::choose(&patterns, patterns.len() > brackets.len());
        if strategy != RewriteStrategy::Sequential && rule.commands == Commands::NONE {
            strategy::exclude_no_op_matches(&mut patterns);
        }
        has_effect.then(|| Rule {
            required_objects: 0,
            strategy,
            consumes_matches: patterns.iter().any(strategy::invalidates_own_match),
            wake_sets: Box::new([]),
            patterns,
            brackets,
            direction: rule.direction,
            commands: rule.commands,
            group: 0..0,
            rigid_tag: 0,
        })
    }
}

fn moving_layers(bounds: &Bounds, layout: &Layout) -> Vec<MovingLayer> {
    let (layers, grid) = (bounds.layers, bounds.grid);
    let moving_layer = |(layer, motions): (usize, &Option<usize>)| {
        let planes =
            layers.members(layer).ones().filter_map(|occupant| *layout.objects.get(occupant)?);
        let vacant = bounds.cells(layers.vacancy(layer));
        Some(MovingLayer {
            layer,
            motions: (*motions)?,
            objects: planes
                .filter(|plane| layout.changing_planes.contains(plane))
                .map(|plane| (plane, SetId::default()))
                .collect(),
            open: Motion::DIRECTIONS
                .map(|direction| grid.plane(&grid.predecessors(vacant, direction))),
            strides: Motion::DIRECTIONS.map(|direction| grid.stride(direction)),
        })
    };
    layout.motions.iter().enumerate().filter_map(moving_layer).collect()
}

fn object_query(meaning: &Meaning, layout: &Layout, words: usize) -> ObjectQuery {
    let needs_all = meaning.is_aggregate();
    let planes =
        meaning.objects().iter().map(|&object| layout.objects[object].unwrap_or(layout.blank));
    ObjectQuery {
        starts: planes
            .filter(|&plane| needs_all || plane != layout.blank)
            .map(|plane| plane * words)
            .collect(),
        needs_all,
    }
}
