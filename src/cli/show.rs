//! `outwit show`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::run::flags::{LevelFlags, ModeFlags, SearchFlags};
use super::run::output::{self, STRONG};
use super::run::screen::{self, Flipbook};
use super::run::{Exit, Runner, answer, input, save};
use crate::search::{Budget, Stop};
use crate::terminal::{self, Animation, View};
use crate::{DrawOptions, Error, ImageFormat, Replay};

/// Drawing gets at least this long, so that a search which used up the time can still be drawn.
const MIN_DRAWING_TIME: Duration = Duration::from_millis(500);

const GUARD_INTERVAL: Duration = Duration::from_millis(100);
const MAX_FRAMES: usize = 400;
/// At the usual speed, no animation takes longer than this.
const MAX_TIME: Duration = Duration::from_secs(15);
const MOVE_TIME: Duration = Duration::from_millis(320);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Draw a level and its solution, in the terminal or as SVG, PNG, GIF or HTML
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit show level.txt                    watch the solution, or see why there is none
  outwit show level.txt -o route.svg       the board with the route; also .png
  outwit show level.txt LLRRD -o try.gif   your own moves, animated
  outwit show level.txt --storyboard -o steps.png
  outwit show level.txt -o replay.html     a page to play, pause, step and scrub

The exit code is 0 once it is drawn, win or lose, and 3 if a limit stopped the search or the drawing.")]
pub struct Args {
    /// A level file or a PuzzleScript game; - is standard input
    file: PathBuf,

    /// Letters from U D L R W X, or @path for a file of them; "" draws just the level [default: the
    /// solution]
    moves: Option<String>,

    /// Write a file, whose extension is .svg, .png, .gif or .html
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// The most pixels along a side of the board in a file [default: to suit the board]
    #[arg(long, value_name = "PIXELS", requires = "output", value_parser = clap::value_parser!(u32).range(100..=4000))]
    size: Option<u32>,

    /// Animate this many times faster, from 0.1 to 100
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = speed)]
    speed: f32,

    /// Draw a numbered panel for each move that does more than walk; for .svg, .png or the terminal
    #[arg(long)]
    storyboard: bool,

    /// Don't animate in the terminal
    #[arg(long, conflicts_with = "output")]
    still: bool,

    #[command(flatten)]
    mode: ModeFlags,

    #[command(flatten)]
    levels: LevelFlags,

    #[command(flatten)]
    search: SearchFlags,
}

fn speed(text: &str) -> Result<f32, &'static str> {
    let speed = text.parse().ok().filter(|speed| (0.1..=100.0).contains(speed));
    speed.ok_or("write a number from 0.1 to 100")
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let moves_file = args.moves.as_deref().and_then(input::moves_file);
    let inputs = Vec::from_iter([&*args.file].into_iter().chain(moves_file));
    save::spare_inputs(&args.output, &inputs)?;
    let target = args.output.as_deref().map(target).transpose()?;
    if let Some((path, ImageFormat::Gif | ImageFormat::Html)) = target.filter(|_| args.storyboard) {
        return Err(save::unwritable(path, "a storyboard's name must end in .svg or .png"));
    }
    let runner = Runner::with_mode(&args.search, &args.mode);
    let began = Instant::now();
    let time_left = || runner.time_limit.map(|limit| limit.saturating_sub(began.elapsed()));
    let level = input::one_level(&args.file, &args.levels, &runner)?;
    let replay = match &args.moves {
        Some(moves) => {
            let (moves, _memory) = input::with_moves(moves, &args.file, &runner.budget, |text| {
                runner.search_for(time_left(), |budget| input::parse_moves(&level, text, budget))
            })?;
            runner.search_for(time_left(), |budget| level.replay(&moves, budget))?
        }
        None => {
            let time = time_left().or(runner.default_time);
            runner.search_for(time, |budget| level.replay_solution(budget))?
        }
    };
    runner.warn(&args.file.to_string_lossy(), replay.warnings());
    let time = time_left().map_or(Duration::MAX, |left| left.max(MIN_DRAWING_TIME));
    let untimed = runner.budget.renewed();
    let budget = untimed.clone().time_from_now(time);
    budget.poll()?;
    match target {
        Some((path, format)) => {
            let options = args.size.into_iter().fold(DrawOptions::new(format), DrawOptions::size);
            let options = options.speed(args.speed).storyboard(args.storyboard);
            let image = guard(&budget, || replay.draw(&options, &budget))?;
            save::write(path, &image.bytes)?;
            output::print(&format!("{}\n", replay.caption()));
            image.note.inspect(|note| output::note(&format!("{note}\n")));
        }
        None if args.storyboard => storyboard(&replay, &budget)?,
        None if args.still || !screen::is_interactive() => still(&replay, &budget)?,
        None => animated(&replay, args.speed, time, &untimed)?,
    }
    if replay.may_be_shortened() {
        output::note(&format!("{}.\n", answer::look_further(None)));
    }
    Ok(if replay.stopped_by().is_some() { Exit::Stopped } else { Exit::Yes })
}

/// Finds the likely mistakes before any time goes into a search.
fn target(path: &Path) -> Result<(&Path, ImageFormat), Error> {
    let format = path
        .extension()
        .and_then(|extension| ImageFormat::from_extension(extension.to_str()?))
        .ok_or_else(|| save::unwritable(path, "its name must end in .svg, .png, .gif or .html"))?;
    save::probe(path).map(|()| (path, format))
}

fn still(replay: &Replay, budget: &Budget) -> Result<(), Error> {
    terminal::still(replay, page_view(), budget).map(|text| output::print(&text))
}

fn storyboard(replay: &Replay, budget: &Budget) -> Result<(), Error> {
    terminal::storyboard(replay, page_view(), budget).map(|text| output::print(&text))
}

fn page_view() -> View {
    let mut view = View { colours: screen::colours(), ..View::PAGE };
    if screen::is_interactive() {
        view.room.cols = screen::view(0).room.cols;
    }
    view
}

/// Plays the animation, and then replaces it with the still text. All but the pauses must fit in
/// `time`, so `budget` has no deadline.
fn animated(replay: &Replay, speed: f32, time: Duration, budget: &Budget) -> Result<(), Error> {
    let began = Instant::now();
    let mut paused = Duration::ZERO;
    let timed = budget.clone().time_from_now(time);
    if replay.moves().is_empty() {
        return still(replay, &timed);
    }
    // This plays every move against the deadline, so none can hold up the animation for longer.
    let ending = terminal::still(replay, page_view(), &timed)?;
    let animation = Animation::new(replay, MAX_FRAMES, &timed)?;
    let move_time = MOVE_TIME.min(MAX_TIME / animation.frame_count() as u32).div_f32(speed);
    let note = animation.note().map(|note| format!("{note}\n")).unwrap_or_default();
    let mut flipbook = Flipbook::default();
    animation.play(budget, |scene, timestamp, progress| {
        if began.elapsed().saturating_sub(paused) > time {
            return Err(Stop::Time);
        }
        let board = terminal::board(scene, screen::view(5));
        let progress = format!("{progress}   {}", scene.status);
        flipbook
            .turn(&format!("{STRONG}{}{STRONG:#}\n\n{board}{progress}\n{note}", replay.title()));
        let is_first_or_last = [0, replay.moves().len()].contains(&timestamp.turn);
        let length = match timestamp.ends_turn {
            true if is_first_or_last => (MOVE_TIME * 2).div_f32(speed.max(1.0)),
            true => move_time,
            false => move_time / 2,
        };
        paused += pause(length, budget)?;
        Ok(())
    })?;
    flipbook.turn("");
    output::print(&ending);
    output::note(&note);
    Ok(())
}

/// Sleeps unless it is interrupted, and returns how long that really took.
fn pause(length: Duration, budget: &Budget) -> Result<Duration, Stop> {
    let began = Instant::now();
    while let Some(left) = length.checked_sub(began.elapsed()) {
        std::thread::sleep(left.min(POLL_INTERVAL));
        budget.poll()?;
    }
    Ok(began.elapsed())
}

/// Ends the program if `draw` is slow to notice a limit, so it must leave nothing to clean up.
/// It can't poll within one call of the rasteriser or a compressor, which may take seconds.
fn guard<T>(budget: &Budget, draw: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let watch = move || {
        let mut polled = Ok(());
        while ended.recv_timeout(GUARD_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if let Err(stop) = polled {
                std::process::exit(u8::from(output::error(&Error::from(stop))).into());
            }
            polled = budget.poll();
        }
    };
    thread::scope(|scope| {
        // Without a thread, drawing still stops at its next poll.
        let _ = thread::Builder::new().spawn_scoped(scope, watch);
        let _running = running;
        draw()
    })
}
