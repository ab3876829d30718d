//! The settings at the top of a game.

use super::dialects;
use super::lines::{Line, first_token, skip_space, split_word};
use super::palette::{Color, Palette};

use crate::format::Fault;

#[derive(Default)]
pub struct Prelude {
    pub title: Option<String>,
    pub palette: Palette,
    background_color: String,
    pub run_rules_on_level_start: bool,
    pub require_player_movement: bool,
    pub no_action: bool,
    /// The line of `realtime_interval`, in a game that has ticks.
    pub realtime_line: Option<usize>,
}

impl Prelude {
    pub fn read(&mut self, line: &Line) -> Result<(), Fault> {
        let text = skip_space(line.code_before_comment());
        let (setting, value) = split_word(text);
        match setting {
            "run_rules_on_level_start" => self.run_rules_on_level_start = true,
            "require_player_movement" => self.require_player_movement = true,
            "noaction" => self.no_action = true,
            "debug" | "verbose_logging" | "scanline" | "throttle_movement" | "norepeat_action"
            | "noundo" | "norestart" => {}
            "realtime_interval" => self.realtime_line = Some(line.number),
            "title"
            | "color_palette"
            | "background_color"
            | "text_color"
            | "author"
            | "homepage"
            | "youtube"
            | "key_repeat_interval"
            | "again_interval"
            | "flickscreen"
            | "zoomscreen" => return self.set(line, setting, value),
            _ => {
                let word =
                    if setting.is_empty() { first_token(text) } else { first_token(setting) };
                let message = format!("`{word}` is not a prelude setting");
                return Err(dialects::unsupported_or(line, word, dialects::SETTINGS, message));
            }
        }
        Ok(())
    }

    fn set(&mut self, line: &Line, setting: &str, value: &str) -> Result<(), Fault> {
        let unknown = |what| line.fault(value, format!("`{}` is not a {what}", first_token(value)));
        match setting {
            _ if line.code_before_comment().ends_with(setting) && value.is_empty() => {
                return Err(line.fault(setting, format!("`{setting}` needs a value")));
            }
            "title" => self.title = Some(as_written(line, value)),
            "color_palette" => {
                self.palette = Palette::named(value).ok_or_else(|| unknown("palette"))?
            }
            "background_color" | "text_color" => {
                if !matches!(self.palette.split_color(value), Some((_, ""))) {
                    return Err(unknown("colour"));
                }
                if setting == "background_color" {
                    value.clone_into(&mut self.background_color);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Looked up last, since the palette may be chosen on a later line.
    pub fn background_color(&self) -> Color {
        self.palette.split_color(&self.background_color)?.0
    }
}

/// `part` of the line's code, in the letter case of the file.
pub fn as_written(line: &Line, part: &str) -> String {
    let letters = line.raw.chars().skip(line.column(part) - 1);
    letters.take(part.chars().count()).collect()
}
