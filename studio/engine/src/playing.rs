//! Solving, playing and drawing one level.

use std::ops::ControlFlow;

use outwit::search::Step;
use outwit::{DrawOptions, Hint, ImageFormat, Move, Session};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::answer::Answer;
use crate::engine::{Engine, Reply};
use crate::frame::{At, Frame};
use crate::update::post;

/// A game keeps every position, so that it can be undone.
const MAX_MOVES: usize = 20_000;
/// An animation of one move leaves out any frames after these.
const MAX_SUBSTEPS: usize = 40;

/// How far a search has come.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    best: Option<u64>,
    at_least: u64,
    states: u64,
}

#[derive(Serialize, Tsify)]
pub struct Position {
    /// What the last move passed through, and then where it ended.
    frames: Vec<Frame>,
    /// The letters of the moves that the rules have.
    letters: String,
    won: bool,
    lost: Option<String>,
    /// Why the last move couldn't be made.
    illegal: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Advice {
    Move { letter: String, remaining: usize, shortest: bool },
    Take { at: At },
    Unwinnable,
    Unknown,
}

#[wasm_bindgen]
impl Engine {
    /// The best solution within the time. It posts [`Bounds`] meanwhile.
    pub fn solve(&self, level: usize, seconds: f64) -> Reply<Ts<Answer>> {
        let budget = self.budget(seconds).progress(|it| {
            post(&Bounds { best: it.best, at_least: it.at_least, states: it.states });
            ControlFlow::Continue(())
        });
        let verdict = self.level(level)?.solve(&budget);
        Ok(Answer::of(verdict).into_ts()?)
    }

    pub fn position(&mut self, level: usize, moves: &str) -> Reply<Ts<Position>> {
        let budget = self.step_budget();
        let (session, illegal) = self.play(level, moves)?;
        let mut frames = Vec::new();
        if illegal.is_none() {
            session.substeps(&budget, |scene| {
                frames.extend((frames.len() < MAX_SUBSTEPS).then(|| Frame::of(&scene)))
            })?;
        }
        frames.push(Frame::of(&session.scene()));
        let position = Position {
            frames: frames.into_iter().collect::<Reply<_>>()?,
            letters: Move::spell(session.level().moves()),
            won: *session.status() == Step::Won,
            lost: if let Step::Lost(reason) = session.status() {
                Some(reason.clone())
            } else {
                None
            },
            illegal,
        };
        Ok(position.into_ts()?)
    }

    /// True only if it is proven that no win is left after `moves`.
    #[wasm_bindgen(js_name = isUnwinnable)]
    pub fn is_unwinnable(&mut self, level: usize, moves: &str, seconds: f64) -> Reply<bool> {
        let budget = self.budget(seconds);
        Ok(self.play(level, moves)?.0.can_win(&budget) == Ok(false))
    }

    pub fn hint(&mut self, level: usize, moves: &str, seconds: f64) -> Reply<Ts<Advice>> {
        let budget = self.budget(seconds);
        let advice = match self.play(level, moves)?.0.hint(&budget) {
            Ok(Hint::Move { next, remaining, is_shortest, .. }) => {
                Advice::Move { letter: Move::spell(&[next]), remaining, shortest: is_shortest }
            }
            Ok(Hint::Take(cell)) => Advice::Take { at: cell.into() },
            Ok(Hint::Unwinnable) => Advice::Unwinnable,
            _ => Advice::Unknown,
        };
        Ok(advice.into_ts()?)
    }

    /// An image file of `moves`, or without them, of what a short search finds.
    pub fn picture(&self, level: usize, moves: Option<String>, extension: &str) -> Reply<Vec<u8>> {
        let format =
            ImageFormat::from_extension(extension).ok_or_else(|| JsError::new("no such format"))?;
        let replay = match moves {
            Some(moves) => self.level(level)?.replay(&Move::parse(&moves)?, &self.step_budget())?,
            None => self.level(level)?.replay_solution(&self.budget(3.0))?,
        };
        Ok(replay.draw(&DrawOptions::new(format), &self.budget(60.0))?.bytes)
    }
}

impl Engine {
    /// Brings the game to the position after `moves`. It stops at an illegal one, and says why.
    fn play(&mut self, level: usize, moves: &str) -> Reply<(&Session, Option<String>)> {
        let (moves, budget) = (Move::parse(moves)?, self.step_budget());
        if moves.len() > MAX_MOVES {
            return Err(JsError::new(&format!("a game to be shown has at most {MAX_MOVES} moves")));
        }
        let (game, (level, fingerprint)) = (self.game.take(), self.written(level)?);
        let mut session = match game {
            Some((known, session)) if known == fingerprint => session,
            _ => level.play(&budget)?,
        };
        let played = session.moves();
        let common = played.iter().zip(&moves).take_while(|(one, other)| one == other).count();
        (common..played.len()).for_each(|_| _ = session.undo());
        let mut illegal = None;
        for &mv in &moves[common..] {
            if let Step::Illegal(reason) = session.step(mv, &budget)? {
                illegal = Some(reason);
                break;
            }
        }
        Ok((&self.game.insert((fingerprint, session)).1, illegal))
    }
}
