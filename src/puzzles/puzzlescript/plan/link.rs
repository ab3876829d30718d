//! From a [`Game`] and a level's [`Bounds`] to a [`Program`].
//!
//! Whatever the bounds settle is left out: rules that can't match, tests that can't fail, and
//! writes that can't change a bit.

use std::ops::Range;

use super::super::bits::Bits;
use super::super::compile::{self, Game};
use super::super::grid::Motion;
use super::super::parse::names::Meaning;
use super::super::parse::syntax::Commands;
use super::super::run::program::{
    Block, Bracket, Goal, Lane, Layout, Probe, Program, Rule, Selection, Wakes,
};
use super::bounds::Bounds;
use super::probe::Prober;

pub fn link(game: &Game, bounds: &Bounds, opening: &compile::Picture) -> Program {
    let layout = layout(bounds);
    let mut linker = Linker { prober: Prober::new(bounds, &layout, opening), rules: Vec::new() };
    let (early, late) = (linker.phase(&game.early), linker.phase(&game.late));
    let inputs = game.inputs.each_ref().map(|rules| linker.group(rules, 0));
    let rules = linker.rules;
    let lanes = lanes(bounds, &layout);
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
        wakes: wakes(&rules, &lanes, &layout, bounds.grid.words()),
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

fn layout(bounds: &Bounds) -> Layout {
    let (layers, words) = (bounds.layers, bounds.grid.words());
    let contested: Vec<Bits> = (0..layers.count()).map(|layer| bounds.contested(layer)).collect();
    let present = (0..layers.objects).filter(|&object| !bounds.cells(object).is_empty());
    let (changing, fixed): (Vec<_>, Vec<_>) =
        present.partition(|&object| bounds.cells(object).meets(&contested[layers.of(object)]));
    let moves = |&layer: &usize| bounds.has_movement(layer);
    let (mut objects, mut motions) = (vec![None; layers.objects], vec![None; layers.count()]);
    let mut next = 1;
    let mut place = |planes: &mut [Option<usize>], owners: Vec<usize>, each: usize| {
        let first = next;
        for owner in owners {
            planes[owner] = Some(next);
            next += each;
        }
        first * words..next * words
    };
    let changing = place(&mut objects, changing, 1);
    let moving =
        place(&mut motions, (0..layers.count()).filter(moves).collect(), Motion::ACTIVE.len());
    let end = place(&mut objects, fixed, 1).end;
    Layout { objects, motions, changing, moving, words: end + 2 * words }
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
        let probes: Box<[Probe]> = ranked.into_iter().map(|(_, (_, probe))| probe).collect();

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
        has_effect.then(|| Rule {
            wholesale: matches!(&*probes, [probe] if matches_are_independent(probe)),
            probes,
            brackets,
            direction: rule.direction,
            commands: rule.commands,
            group: 0..0,
            rigid_tag: 0,
        })
    }
}

/// Two matches meet only where different cells of the probe fall on one cell of the board. If no
/// write there can spoil the other's test or undo its write, their order makes no difference.
fn matches_are_independent(probe: &Probe) -> bool {
    let tests = probe.literals.iter().map(|literal| (literal.plane, literal.at, literal.value));
    let wishes = tests.chain(probe.writes.iter().map(|write| (write.plane, write.at, write.value)));
    let mut thwarted = wishes.filter(|&(plane, at, value)| {
        probe
            .writes
            .iter()
            .any(|write| write.plane == plane && write.at != at && write.value != value)
    });
    probe.marks.is_empty() && thwarted.next().is_none()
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
                .filter(|plane| layout.changing.contains(&(plane * grid.words())))
                .collect(),
            open: Motion::DIRECTIONS
                .map(|direction| grid.leading_to(vacant, direction).words().into()),
        })
    };
    layout.motions.iter().enumerate().filter_map(lane).collect()
}

fn wakes(rules: &[Rule], lanes: &[Lane], layout: &Layout, plane_words: usize) -> Wakes {
    let words = (rules.len() + lanes.len()).div_ceil(64);
    let mut wakes = Wakes {
        words,
        sets: vec![0; 2 * layout.words / plane_words * words],
        at_rest: vec![0; words],
        motion_shy: vec![0; words],
    };
    let add = |sets: &mut [u64], set: usize, index: usize| {
        sets[set * words + index / 64] |= 1 << (index % 64)
    };
    for (index, rule) in rules.iter().enumerate() {
        let (mut needs_motion, mut shuns_motion) = (false, false);
        for literal in rule.probes.iter().flat_map(|probe| &probe.literals) {
            let plane = literal.plane as usize;
            add(&mut wakes.sets, 2 * plane + usize::from(literal.value), index);
            // A clause about motion is about nothing else, and its literals are all alike.
            if layout.moving.contains(&(plane * plane_words)) {
                *if literal.value { &mut needs_motion } else { &mut shuns_motion } = true;
            }
        }
        if !needs_motion {
            add(&mut wakes.at_rest, 0, index);
            if shuns_motion {
                add(&mut wakes.motion_shy, 0, index);
            }
        }
    }
    for (index, lane) in lanes.iter().enumerate() {
        for motion in Motion::ACTIVE {
            add(&mut wakes.sets, 2 * (lane.motions + motion as usize) + 1, rules.len() + index);
        }
    }
    wakes
}

fn selection(meaning: &Meaning, layout: &Layout, words: usize) -> Selection {
    let needs_all = meaning.is_aggregate();
    // Plane 0 is blank, and stands for an object that never appears.
    let planes = meaning.objects().iter().map(|&object| layout.objects[object].unwrap_or(0));
    Selection {
        starts: planes
            .filter(|&plane| needs_all || plane != 0)
            .map(|plane| plane * words)
            .collect(),
        needs_all,
    }
}
