//! From a [`Game`] and a level's [`Bounds`] to a [`Program`].
//!
//! Whatever the bounds settle is left out: rules that can't match, tests that can't fail, and
//! writes that can't change a bit.

use std::ops::Range;

use super::bounds::Bounds;
use super::probe::Prober;
use super::{method, watch};
use crate::puzzles::puzzlescript::bits::Bits;
use crate::puzzles::puzzlescript::compile::{self, Game};
use crate::puzzles::puzzlescript::grid::Motion;
use crate::puzzles::puzzlescript::parse::names::Meaning;
use crate::puzzles::puzzlescript::parse::syntax::Commands;
use crate::puzzles::puzzlescript::run::program::{
    Block, Bracket, Goal, Lane, Layout, Method, Probe, Program, Rule, Selection,
};
use crate::puzzles::puzzlescript::run::watch::Set;

pub fn link(game: &Game, bounds: &Bounds, opening: &compile::Picture) -> Program {
    let layout = layout(bounds, game.rules().chain(game.inputs.iter().flatten()).count());
    let mut linker = Linker { prober: Prober::new(bounds, &layout, opening), rules: Vec::new() };
    let (early, late) = (linker.phase(&game.early), linker.phase(&game.late));
    let inputs = game.inputs.each_ref().map(|rules| linker.group(rules, 0));
    let mut rules = linker.rules;
    let mut lanes = lanes(bounds, &layout);
    let select = |meaning: &Meaning| selection(meaning, &layout, bounds.grid.words());
    let goals = game.goals.iter().map(|goal| Goal {
        quantifier: goal.quantifier,
        subject: select(&goal.subject),
        place: goal
            .place
            .as_ref()
            .map_or(Selection { starts: Box::new([]), needs_all: true }, select),
    });
    let prelude = &game.source.prelude;
    Program {
        grid: bounds.grid.clone(),
        wakes: watch::build(&mut rules, &mut lanes, &layout, &inputs),
        goals: goals.collect(),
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
        lanes,
    }
}

/// `most_rules` bounds the rules of the program, whose set lies before the first plane.
fn layout(bounds: &Bounds, most_rules: usize) -> Layout {
    let (layers, words) = (bounds.layers, bounds.grid.words());
    let contested: Vec<Bits> = (0..layers.count()).map(|layer| bounds.contested(layer)).collect();
    let present = (0..layers.objects).filter(|&object| !bounds.cells(object).is_empty());
    let (changing, fixed): (Vec<_>, Vec<_>) =
        present.partition(|&object| bounds.cells(object).meets(&contested[layers.of(object)]));
    let moves = |&layer: &usize| bounds.has_movement(layer);
    let (mut objects, mut motions) = (vec![None; layers.objects], vec![None; layers.count()]);
    let mut next = (most_rules + layers.count()).div_ceil(64).div_ceil(words) + 1;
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
        place(&mut motions, (0..layers.count()).filter(moves).collect(), Motion::ACTIVE.len());
    let blank = place(&mut objects, fixed, 1).end;
    let changing = changing_planes.start * words..changing_planes.end * words;
    Layout {
        objects,
        motions,
        changing_planes,
        motion_planes,
        blank,
        changing,
        words: (blank + 3) * words,
    }
}

struct Linker<'a> {
    prober: Prober<'a>,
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
        let sites = self.prober.bounds.sites(rule)?;
        let parts =
            rule.parts().zip(&sites).map(|(part, sites)| self.prober.probe(rule, part, sites));
        let mut ranked: Vec<(usize, (usize, Probe))> = parts.enumerate().collect();
        ranked.sort_by_key(|&(_, (odds, _))| odds);
        let mut place_of_part = vec![0; ranked.len()];
        ranked.iter().enumerate().for_each(|(place, &(part, _))| place_of_part[part] = place);
        let mut probes: Box<[Probe]> = ranked.into_iter().map(|(_, (_, probe))| probe).collect();

        let mut places = place_of_part.into_iter();
        let bracket = |cells: &Vec<compile::Cell>| {
            let gaps = cells.iter().filter(|cell| cell.after_gap).count();
            let parts: Box<[usize]> = places.by_ref().take(gaps + 1).collect();
            let writes = parts
                .iter()
                .any(|&part| !probes[part].writes.is_empty() || !probes[part].marks.is_empty());
            Bracket { parts, writes }
        };
        let brackets: Box<[Bracket]> = rule.brackets.iter().map(bracket).collect();
        let has_effect =
            rule.commands != Commands::NONE || brackets.iter().any(|bracket| bracket.writes);
        let method = method::choose(&probes, probes.len() > brackets.len());
        if method != Method::InOrder && rule.commands == Commands::NONE {
            method::skip_idle_matches(&mut probes);
        }
        has_effect.then(|| Rule {
            needs: 0,
            method,
            uses_up_matches: probes.iter().any(method::spoils_own_match),
            wakes: Box::new([]),
            probes,
            brackets,
            direction: rule.direction,
            commands: rule.commands,
            group: 0..0,
            rigid_tag: 0,
        })
    }
}

fn lanes(bounds: &Bounds, layout: &Layout) -> Vec<Lane> {
    let (layers, grid) = (bounds.layers, bounds.grid);
    let lane = |(layer, motions): (usize, &Option<usize>)| {
        let planes = layers.members(layer).iter().filter_map(|thing| *layout.objects.get(thing)?);
        let vacant = bounds.cells(layers.vacancy(layer));
        Some(Lane {
            layer,
            motions: (*motions)?,
            objects: planes
                .filter(|plane| layout.changing_planes.contains(plane))
                .map(|plane| (plane, Set::default()))
                .collect(),
            open: Motion::DIRECTIONS
                .map(|direction| grid.plane(&grid.leading_to(vacant, direction))),
            strides: Motion::DIRECTIONS.map(|direction| grid.stride(direction)),
        })
    };
    layout.motions.iter().enumerate().filter_map(lane).collect()
}

fn selection(meaning: &Meaning, layout: &Layout, words: usize) -> Selection {
    let needs_all = meaning.is_aggregate();
    let planes =
        meaning.objects().iter().map(|&object| layout.objects[object].unwrap_or(layout.blank));
    Selection {
        starts: planes
            .filter(|&plane| needs_all || plane != layout.blank)
            .map(|plane| plane * words)
            .collect(),
        needs_all,
    }
}
