//! `outwit show`, in every format and for every puzzle.

pub mod common;

use std::fs;
use std::io::Cursor;
use std::time::Duration;

use common::{Run, outwit};
use outwit::search::{Budget, Stop};
use outwit::{DrawOptions, ImageFormat};

const FORMATS: [&str; 4] = ["svg", "png", "gif", "html"];
const LONG: &str = include_str!("corpus/large/kitten-long-60.txt");
/// The cat steps left, and the dog takes two steps after it.
const CHASE: &str = "K.C....@";

/// Runs `outwit show -o`, and returns the run and the file's contents.
fn show(level: &str, format: &str, args: &[&str]) -> (Run, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture").with_extension(format);
    let run = outwit(&[&["show", "-", "-o", path.to_str().unwrap()], args].concat(), level);
    let bytes = fs::read(path).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a stray file is left");
    (run, bytes)
}

fn text(level: &str, args: &[&str]) -> String {
    let run = outwit(&[&["show", "-"], args].concat(), level);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    run.stdout
}

struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn of_png(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut rgb).unwrap().width as usize;
        Self { width, pixels: rgb.as_chunks().0.to_vec() }
    }

    /// Each frame drawn over those before it, and its delay.
    fn of_gif(bytes: &[u8]) -> Vec<(Self, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(bytes).unwrap();
        let width = usize::from(decoder.width());
        let mut pixels = vec![[0; 3]; width * usize::from(decoder.height())];
        let composite = |frame: gif::Frame| {
            let [left, top, frame_width] = [frame.left, frame.top, frame.width].map(usize::from);
            for (nth, &[r, g, b, opacity]) in frame.buffer.as_chunks().0.iter().enumerate() {
                if opacity > 0 {
                    pixels[(top + nth / frame_width) * width + left + nth % frame_width] =
                        [r, g, b];
                }
            }
            (Self { width, pixels: pixels.clone() }, frame.delay)
        };
        decoder.into_iter().map(Result::unwrap).map(composite).collect()
    }

    /// The median column of the pixels of a colour.
    fn column_of(&self, colour: [u8; 3]) -> Option<usize> {
        let places = (0..self.pixels.len()).filter(|&nth| self.pixels[nth] == colour);
        let mut columns: Vec<_> = places.map(|nth| nth % self.width).collect();
        columns.sort_unstable();
        columns.get(columns.len() / 2).copied()
    }
}

#[test]
fn every_example_is_drawn_in_every_format() {
    for name in ["kitten", "fishy", "colonizers", "maze", "puzzlescript/sokoban", "sokoban"] {
        let level = fs::read_to_string(format!("examples/{name}.txt")).unwrap();
        for format in FORMATS {
            let (run, bytes) = show(&level, format, &["--level", "1", "--size", "200"]);
            assert!(run.code == 0 && run.stdout.starts_with("Solved in"), "{name}: {run:?}");
            match format {
                "png" => assert!(Image::of_png(&bytes).column_of([0x1C, 0x5F, 0xD4]).is_some()),
                "gif" => assert!(Image::of_gif(&bytes).len() > 5),
                _ => assert!(String::from_utf8(bytes).unwrap().contains(run.stdout.trim())),
            }
        }
    }
}

#[test]
fn text_shows_the_route_and_each_step_of_a_pursuer() {
    let expected = "\
Kitten, 1×8

 K  ←  C  ·  ·  ·  ·  @
C cat   K kitten   @ dog

  1 L   C → 1,2   @ → 1,7 → 1,6
  2 L   C → 1,1   @ → 1,5 → 1,4

Solved in 2 moves, the fewest possible.
";
    assert_eq!(text(CHASE, &[]), expected);
}

#[test]
fn text_shows_walls_gates_and_what_is_within_reach() {
    let maze = "+-+-+-+\n|T .=E|\n+:+-+-+\n|.|. .|\n+-+-+-+";
    let expected = "\
┏━━━━━━━━━━━┓
┃ T   + ║ E ┃
┃┄┄┄┏━━━━━━━┫
┃ + ┃ ·   · ┃
┗━━━┻━━━━━━━┛
T hero   E exit   ═ closed gate   ┄ open gate   + within reach

Unsolvable: ";
    let shown = text(maze, &[]);
    assert!(shown.contains(expected), "{shown}");
}

#[test]
fn moves_are_drawn_as_far_as_they_go() {
    for (moves, last_step, caption) in [
        ("RRL", "2 R", "Lost at move 2 (R): the dog caught the cat at 1,5."),
        ("LUL", "1 L", "Illegal at move 2 (U): the cat can't leave the board."),
        ("LLR", "2 L", "Illegal at move 3 (R): the level is already won."),
        ("L", "1 L", "Unfinished after 1 move."),
    ] {
        let shown = text(CHASE, &[moves]);
        let lines: Vec<_> = shown.lines().rev().collect();
        assert!(lines[0] == caption && lines[2].trim().starts_with(last_step), "{shown}");
    }
}

#[test]
fn a_gif_pauses_on_each_step_of_a_pursuer() {
    let frames = Image::of_gif(&show(CHASE, "gif", &["L", "--size", "800"]).1);
    let pauses = frames.iter().filter(|(_, delay)| *delay > 4);
    let mut dog: Vec<_> =
        pauses.map(|(image, _)| image.column_of([0x7D, 0x54, 0x40]).unwrap()).collect();
    dog.dedup();
    let steps: Vec<_> = dog.array_windows().map(|[from, to]| from - to).collect();
    assert_eq!(steps, [100, 100]);
}

#[test]
fn a_long_solution_gives_small_files_and_says_what_is_skipped() {
    for format in FORMATS {
        let (run, bytes) = show(LONG, format, &["--size", "300"]);
        assert_eq!(run.stdout, "Solved in 15,374 moves, the fewest possible.\n");
        assert!(bytes.len() < 2 << 20, "{format}: {} bytes", bytes.len());
        let note =
            if format == "gif" { "Frames are skipped: one move in 39 is shown.\n" } else { "" };
        assert_eq!(run.stderr, note);
    }
}

#[test]
fn boards_of_any_shape_are_drawn() {
    let row = format!("1 100000\n9 {}\n1 1 1 100000", "1 ".repeat(99_999));
    let column = format!("C\n{}K", ".\n".repeat(2000));
    for level in ["K", &row, &column] {
        for format in FORMATS {
            let (run, bytes) = show(level, format, &["--size", "100"]);
            assert!(run.code == 0 && bytes.len() <= 5 << 20, "{run:?}");
        }
    }
    let shown = text(&column, &[""]);
    assert!(
        shown.contains("(cells 1,1 to 134,1 of 2002×1)   C cat   K kitten at 2002,1"),
        "{shown}"
    );
}

#[test]
fn a_title_stays_text() {
    let level =
        format!("title: </title><script>x</script> & \"{{animation}}\" 猫\u{FFFF}\n{CHASE}");
    let escaped =
        "&lt;/title&gt;&lt;script&gt;x&lt;/script&gt; &amp; &quot;{animation}&quot; 猫\u{FFFD}";
    for format in ["svg", "html"] {
        let page = String::from_utf8(show(&level, format, &[]).1).unwrap();
        assert!(page.contains(escaped) && !page.contains("<script>x"), "{format}");
    }
}

#[test]
fn greek_and_cyrillic_titles_are_drawn() {
    // All have four letters, so they would look alike as placeholders. The font has no Hebrew.
    let titles = ["Γάτα", "Ψάρι", "Коты", "Рыба", "חתול"];
    for format in ["png", "gif"] {
        let pixels = |title: &str| {
            let (_, bytes) = show(&format!("title: {title}\n{CHASE}"), format, &["--size", "100"]);
            match format {
                "png" => Image::of_png(&bytes).pixels,
                _ => Image::of_gif(&bytes).swap_remove(0).0.pixels,
            }
        };
        let images = titles.map(pixels);
        for (nth, image) in images.iter().enumerate() {
            assert!(!images[..nth].contains(image), "{format}: {}", titles[nth]);
        }
        let placeholders = &images[4];
        assert!(*placeholders == pixels("שלום"), "{format}: these are not placeholders");
        assert!(*placeholders != pixels("חתו"), "{format}: a placeholder is invisible");
    }
}

#[test]
fn a_search_that_is_stopped_draws_the_level_and_claims_nothing() {
    let (run, _) = show(LONG, "svg", &["--max-states", "10"]);
    assert_eq!(run.code, 3);
    assert!(run.stdout.starts_with("Not known to be solvable"), "{run:?}");
}

#[test]
fn a_search_that_used_up_the_time_is_still_drawn() {
    let (run, _) = show(CHASE, "svg", &["--time-limit", "0", "--size", "100"]);
    assert_eq!(run.code, 3);
    assert_eq!(run.stdout, "Not known to be solvable: the time limit was reached.\n");
}

#[test]
fn a_picture_that_just_fits_in_memory_is_the_same() {
    // Its tiles all differ, and don't fit beside the canvas.
    let level = include_str!("../examples/colonizers.txt");
    for (format, size) in [("png", "1000"), ("gif", "800")] {
        let (_, roomy) = show(level, format, &["--size", size]);
        let (_, tight) = show(level, format, &["--size", size, "--memory-limit", "10M"]);
        assert!(roomy == tight, "{format}");
    }
}

#[test]
fn a_picture_that_lacks_memory_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    for format in FORMATS {
        let path = folder.path().join("a").with_extension(format);
        fs::write(&path, "old").unwrap();
        let args = ["show", "-", "", "--size", "4000", "--memory-limit", "1M", "-o"];
        let level = include_str!("corpus/large/kitten-long-240.txt");
        let run = outwit(&[&args[..], &[path.to_str().unwrap()]].concat(), level);
        assert!(run.code == 3 && run.stderr.contains("memory limit"), "{run:?}");
        assert_eq!(fs::read_to_string(path).unwrap(), "old");
    }
}

#[test]
fn the_library_stops_drawing_when_its_time_is_up() {
    let level = outwit::read(CHASE).next().unwrap().unwrap();
    let replay = level.replay(&[], &Budget::new()).unwrap();
    for format in FORMATS {
        let options = DrawOptions::new(ImageFormat::from_extension(format).unwrap());
        let drawn = replay.draw(&options, &Budget::new().time(Duration::ZERO));
        assert_eq!(drawn.err(), Some(Stop::Time.into()), "{format}");
    }
}

#[test]
fn a_failure_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    for (name, level, cause) in [
        ("a.jpg", CHASE, "must end in .svg, .png, .gif or .html"),
        ("a.png", "C.C.K", "error: -:1:3"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        let run = outwit(&["show", "-", "-o", path.to_str().unwrap()], level);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
        assert_eq!(fs::read_to_string(path).unwrap(), "old");
    }
}

#[test]
fn a_storyboard_has_a_panel_for_each_move_that_does_more_than_walk() {
    let headings = |args: &[&str]| {
        let shown =
            outwit(&[&["show", "--storyboard"], args].concat(), "#######\n#@ $ .#\n#######").stdout;
        Vec::from_iter(shown.lines().filter(|line| line.contains(". Move")).map(String::from))
    };
    assert_eq!(headings(&["-"]), ["1. Moves 1–2  RR", "2. Move 3  R"]);
    let game = ["examples/puzzlescript/ford.txt", "--level", "2"];
    assert_eq!(headings(&game), ["1. Moves 1–2  RR", "2. Moves 3–7  RRRRR"]);
    assert_eq!(outwit(&["show", "-", "--storyboard", "-o", "steps.gif"], "C.K").code, 2);
}

#[test]
fn a_route_breaks_where_control_passes() {
    let game = std::fs::read_to_string("examples/puzzlescript/ford.txt").unwrap();
    let rule = "[ action Player ] [ Crate ] -> [ Crate ] [ Player ]\n[ > Player | Water ]";
    let game = game.replace("noaction", "").replace("[ > Player | Water ]", rule) + "\nP.#*.F\n";
    let level = outwit::read(game).last().unwrap().unwrap();
    let budget = outwit::search::Budget::new();
    let strokes = |moves| {
        let replay = level.replay(&outwit::Move::parse(moves).unwrap(), &budget).unwrap();
        let svg =
            replay.draw(&outwit::DrawOptions::new(outwit::ImageFormat::Svg), &budget).unwrap();
        let svg = String::from_utf8(svg.bytes).unwrap();
        assert!(svg.contains("<title>Ford, level 5</title>"));
        let route =
            svg.lines().find(|line| line.contains('Q') && line.contains(" stroke=")).unwrap();
        route.matches('M').count()
    };
    assert_eq!([strokes("RL"), strokes("RXRR")], [1, 2]);
}
