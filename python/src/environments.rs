//! Many episodes that step together, for both forms of the Gymnasium environment.
//!
//! Arrays cross as bytes, so that only the `gym` extra needs NumPy.

use outwit::search::Budget;
use outwit::{Cell, Episode, Error, Move, Size};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;

use crate::error::raise;
use crate::level::Level;
use crate::limits::Limits;

// The bits of an outcome.
const WON: u8 = 1;
const LOST: u8 = 2;
const TRUNCATED: u8 = 4;
const ILLEGAL: u8 = 8;

/// The most bytes of the observations of one step.
const MAX_BYTES: usize = 1 << 31;

/// Where each value of an observation is. Plane 0 marks the cells of the board, since a small
/// level is padded.
#[derive(Clone, Copy)]
struct Layout {
    planes: usize,
    size: Size,
    /// Values are `f32` if so, and otherwise `u8`.
    has_amounts: bool,
}

impl Layout {
    fn bytes(self) -> usize {
        let area = self.size.rows as usize * self.size.cols as usize;
        self.planes * area * if self.has_amounts { size_of::<f32>() } else { 1 }
    }

    #[inline]
    fn write(self, bytes: &mut [u8], plane: usize, Cell { row, col }: Cell, value: f32) {
        let line = plane * self.size.rows as usize + row as usize;
        let index = line * self.size.cols as usize + col as usize;
        match self.has_amounts {
            true => bytes.as_chunks_mut().0[index] = value.to_ne_bytes(),
            false => bytes[index] = 1,
        }
    }
}

struct Slot {
    episode: Episode,
    steps: u64,
    /// The part of its observation that never changes.
    background: Vec<u8>,
}

impl Slot {
    fn new(
        (level, size): &(outwit::Level, Size),
        layout: Layout,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (episode, mut background) = (level.episode(budget)?, vec![0; layout.bytes()]);
        size.cells().for_each(|cell| layout.write(&mut background, 0, cell, 1.0));
        episode.observe_fixed(|plane, cell, value| {
            layout.write(&mut background, 1 + plane, cell, value)
        });
        Ok(Self { episode, steps: 0, background })
    }

    #[inline]
    fn step(&mut self, mv: Move, max_steps: u64, budget: &Budget) -> Result<u8, Error> {
        let is_legal = self.episode.step(mv, budget)?;
        self.steps += 1;
        let end = match self.episode.is_over() {
            true if self.episode.is_won() => WON,
            true => LOST,
            false if self.steps >= max_steps => TRUNCATED,
            false => 0,
        };
        Ok(end | if is_legal { 0 } else { ILLEGAL })
    }

    #[inline]
    fn observe(&self, layout: Layout, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.background);
        self.episode
            .observe_changing(|plane, cell, value| layout.write(bytes, 1 + plane, cell, value));
    }
}

#[pyclass(module = "outwit._native")]
pub struct Environments {
    levels: Vec<(outwit::Level, Size)>,
    layout: Layout,
    actions: Vec<Move>,
    max_steps: u64,
    slots: Vec<Slot>,
    limits: Py<Limits>,
}

#[pymethods]
impl Environments {
    /// Each of the `count` slots begins with the first level.
    #[new]
    fn new(
        py: Python,
        levels: Vec<Py<Level>>,
        count: usize,
        max_steps: Option<u64>,
        limits: Py<Limits>,
    ) -> PyResult<Self> {
        let levels = Vec::from_iter(levels.iter().map(|level| level.get().0.clone()));
        let planes = levels.first().ok_or(PyValueError::new_err("there are no levels"))?.planes();
        if let Some(odd) = levels.iter().position(|level| level.planes() != planes) {
            return Err(PyValueError::new_err(format!(
                "levels[{odd}] is of another puzzle or game than levels[0], so its planes differ"
            )));
        }
        let mut actions = Vec::from_iter(levels.iter().flat_map(|level| level.moves()).copied());
        actions.sort();
        actions.dedup();
        let sized = limits.get().run(py, |budget| {
            let sized = levels.into_iter().map(|level| {
                let budget = limits.get().restarted(budget);
                budget.poll()?;
                let size = level.episode(&budget)?.scene().size;
                Ok((level, size))
            });
            sized.collect::<Result<Vec<_>, Error>>()
        });
        let levels = sized?.map_err(raise)?;
        let largest = |side: fn(&Size) -> u32| levels.iter().map(|(_, size)| side(size)).max();
        let size =
            Size::new(largest(|it| it.rows).unwrap_or(1), largest(|it| it.cols).unwrap_or(1));
        let has_amounts = planes.iter().any(|plane| plane.has_amounts);
        let layout = Layout { planes: 1 + planes.len(), size, has_amounts };
        if layout.bytes().saturating_mul(count) > MAX_BYTES {
            return Err(PyValueError::new_err("the observations of a step would pass 2 GiB"));
        }
        let slots = limits.get().run(py, |budget| {
            (0..count).map(|_| Slot::new(&levels[0], layout, budget)).collect::<Result<_, _>>()
        });
        let (slots, max_steps) = (slots?.map_err(raise)?, max_steps.unwrap_or(u64::MAX));
        Ok(Self { levels, layout, actions, max_steps, slots, limits })
    }

    /// The name of each plane, and whether it has amounts.
    fn planes(&self) -> Vec<(String, bool)> {
        let own = self.levels[0].0.planes().into_iter().map(|it| (it.name, it.has_amounts));
        [("board".into(), false)].into_iter().chain(own).collect()
    }

    fn size(&self) -> (u32, u32) {
        (self.layout.size.rows, self.layout.size.cols)
    }

    fn actions(&self) -> String {
        Move::spell(&self.actions)
    }

    /// Starts each of `restarts`, which are slots in ascending order with their levels. Each other
    /// slot takes its action, if any are given. Gives all observations and outcomes.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &[u8],
        restarts: Vec<(usize, usize)>,
    ) -> PyResult<(Bound<'py, PyByteArray>, Vec<u8>)> {
        let Self { levels, layout, actions: moves, max_steps, slots, limits } = self;
        if let Some(action) = actions.iter().find(|&&action| usize::from(action) >= moves.len()) {
            return Err(PyValueError::new_err(format!("there is no action {action}")));
        }
        if let Some((_, level)) = restarts.iter().find(|(_, level)| *level >= levels.len()) {
            return Err(PyIndexError::new_err(format!("there is no level {level}")));
        }
        let (mut outcomes, mut restarts) = (vec![0; slots.len()], restarts.into_iter().peekable());
        let observations = PyByteArray::new_with(py, layout.bytes() * slots.len(), |bytes| {
            let stepped = limits.get().run(py, |budget| {
                let outputs = bytes.chunks_exact_mut(layout.bytes()).zip(&mut outcomes);
                for (nth, (slot, (bytes, outcome))) in slots.iter_mut().zip(outputs).enumerate() {
                    if let Some((_, level)) = restarts.next_if(|&(slot, _)| slot == nth) {
                        *slot = Slot::new(&levels[level], *layout, budget)?;
                    } else if let Some(&action) = actions.get(nth) {
                        *outcome = slot.step(moves[usize::from(action)], *max_steps, budget)?;
                    }
                    slot.observe(*layout, bytes);
                }
                Ok::<_, Error>(())
            });
            stepped?.map_err(raise)
        })?;
        Ok((observations, outcomes))
    }

    /// Each is infinite where no win is left, and NaN where a limit ended its search.
    fn distances(&mut self, py: Python) -> PyResult<Vec<f64>> {
        let (limits, slots) = (self.limits.get(), &mut self.slots);
        let distance = |slot: &mut Slot, budget: &Budget| match slot
            .episode
            .distance(&limits.restarted(budget).threads(1))
        {
            Ok(moves) => moves.map_or(f64::INFINITY, |moves| moves as f64),
            Err(_) => f64::NAN,
        };
        if slots.len() > 1 && limits.is_parallel() {
            limits
                .search(py, |budget| slots.par_iter_mut().map(|it| distance(it, budget)).collect())
        } else {
            limits.run(py, |budget| slots.iter_mut().map(|it| distance(it, budget)).collect())
        }
    }

    fn texts(&self) -> Vec<String> {
        self.slots.iter().map(|slot| crate::session::board(&slot.episode.scene())).collect()
    }

    fn pictures(&self, py: Python, cell: u32) -> PyResult<Vec<Picture>> {
        let all = self.layout.size;
        let picture = |slot: &Slot, budget: &Budget| {
            let scene = slot.episode.scene();
            let (pixels, bytes) = scene.to_rgb(cell, budget)?;
            let padding =
                (cell * (all.rows - scene.size.rows), cell * (all.cols - scene.size.cols));
            Ok::<_, Error>(((pixels.rows, pixels.cols), padding, bytes))
        };
        let pictures = self.limits.get().run(py, |budget| {
            self.slots.iter().map(|slot| picture(slot, budget)).collect::<Result<_, _>>()
        });
        pictures?.map_err(raise)
    }
}

/// Its height and width, what those lack of the largest level's, and its pixels.
type Picture = ((u32, u32), (u32, u32), Vec<u8>);
