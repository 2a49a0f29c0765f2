//! The keys of a talk's file, and how each is written, for those who do not know TOML.

use toml::de::DeValue;

use crate::text;

/// The keys of the talk, of a slide and of a label.
pub const KEYS: [&str; 3] = [
    "title slide",
    "pattern cells rle alive_cells position rule torus bounded title caption labels view marks explain card paused \
     start stop speed seconds",
    "at text",
];

const EXAMPLES: [(&str, &str); 16] = [
    ("pattern", r#""Glider" or "folder/file.rle""#),
    ("rule", r#""B36/S23""#),
    ("torus", "[64, 48]"),
    ("bounded", "[64, 48]"),
    ("position", "[x, y]"),
    ("title", r#""Some words""#),
    ("caption", r#""One line", or with """ before and after several"#),
    ("labels", r#"[{ at = [x, y], text = "nose" }]"#),
    ("view", "[x, y, width, height]"),
    ("explain", "[x, y]"),
    ("marks", "true"),
    ("card", "true"),
    ("paused", "true"),
    ("start", "1000"),
    ("stop", "1000"),
    ("speed", "10"),
];

/// The cause of a mistake on a line of the talk, and what was probably meant.
pub fn with_advice(cause: String, source: &str, line: usize) -> String {
    let written = source.lines().nth(line - 1).unwrap_or_default();
    if text::name_key(written).starts_with("[slide]") {
        return "write [[slide]], with double brackets".to_owned();
    }
    if cause.starts_with("duplicate key") {
        return format!("{cause}; each slide starts with a line [[slide]]");
    }
    // Words with no key may have run on from a string that was left open above.
    let left_open = source.lines().take(line).find(|line| line.contains("= \"") && line.matches('"').count() == 1);
    with_example(cause, left_open.unwrap_or(written).split('=').next().unwrap_or_default())
}

/// The cause of a mistake in a key's value, and how that key is written.
pub fn with_example(cause: String, key: &str) -> String {
    match EXAMPLES.iter().find(|(name, _)| key.trim().eq_ignore_ascii_case(name)) {
        Some((name, value)) => format!("{cause}; write {name} = {value}"),
        None => cause,
    }
}

/// TOML's reader would drop the spare numbers of a list that is too long.
pub fn has_wrong_length(key: &str, value: &DeValue) -> bool {
    let length = match key {
        "view" => 4,
        "at" | "explain" | "position" | "torus" | "bounded" => 2,
        _ => return false,
    };
    value.as_array().is_some_and(|items| items.len() != length)
}
