//! What a terminal can show, going by what it says of itself.

use crate::config::{ColourChoice, Config, Renderer};
use crate::render::colour::Depth;
use crate::ui::{Capabilities, Repertoire};

/// `variable` looks up the terminal's environment. `assume_utf8` is for clients, which often send no locale.
pub fn detect(variable: impl Fn(&str) -> Option<String>, assume_utf8: bool, config: &Config) -> Capabilities {
    let set = |name: &str| variable(name).filter(|value| !value.is_empty()).map(|value| value.to_lowercase());
    let term = set("TERM").unwrap_or_default();
    let is_console = term.starts_with("linux") || ["ansi", "cons25"].contains(&term.as_str());
    let is_monochrome = term.starts_with("vt") && !term.starts_with("vte") || term.ends_with("-mono");
    let is_direct =
        set("COLORTERM").is_some_and(|value| value == "truecolor" || value == "24bit") || term.ends_with("-direct");

    let depth = match config.color {
        ColourChoice::Auto if set("NO_COLOR").is_some() || is_monochrome => Depth::None,
        ColourChoice::Auto if is_console || term.ends_with("-16color") || term.ends_with("-color") => Depth::Sixteen,
        ColourChoice::Auto if is_direct => Depth::TrueColour,
        ColourChoice::Auto | ColourChoice::Indexed => Depth::Indexed,
        ColourChoice::Truecolor => Depth::TrueColour,
        ColourChoice::Sixteen => Depth::Sixteen,
        ColourChoice::None => Depth::None,
    };
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set);
    let is_utf8 = locale.map_or(assume_utf8, |locale| locale.contains("utf-8") || locale.contains("utf8"));
    let repertoire = match config.renderer {
        Renderer::Ascii => Repertoire::Ascii,
        Renderer::Auto if !is_utf8 => Repertoire::Ascii,
        Renderer::Auto | Renderer::Half if is_console => Repertoire::Console,
        _ => Repertoire::Unicode,
    };
    Capabilities { depth, repertoire }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_decides() {
        let config = Config::default();
        for (environment, depth, repertoire) in [
            ("TERM=xterm LANG=en_GB.UTF-8", Depth::Indexed, Repertoire::Unicode),
            ("TERM=tmux-256color COLORTERM=truecolor LANG=C.utf8", Depth::TrueColour, Repertoire::Unicode),
            ("TERM=linux COLORTERM=truecolor LANG=C.UTF-8", Depth::Sixteen, Repertoire::Console),
            ("TERM=xterm NO_COLOR=1 LC_ALL=C LANG=C.UTF-8", Depth::None, Repertoire::Ascii),
            ("TERM=xterm NO_COLOR=", Depth::Indexed, Repertoire::Ascii),
        ] {
            let variable = |name: &str| {
                environment.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
            };
            assert_eq!(detect(variable, false, &config), Capabilities { depth, repertoire }, "{environment}");
        }
    }
}
