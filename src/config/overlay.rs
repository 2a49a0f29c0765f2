//! Lays the user's file over the defaults one key at a time, so that any mistake can be given its line.

use std::path::Path;

use toml_edit::{Array, Document, DocumentMut, Item, Table, TableLike, Value};

use super::folders::folder;
use super::settings::{Config, DEFAULTS};
use crate::config::keymap::Key;
use crate::error::{Error, Result};
use crate::library::storage;
use crate::text;

const KEY_TABLES: [&str; 2] = ["keys", "editor_keys"];

/// One value of the user's.
struct Setting {
    path: Vec<String>,
    value: Value,
    line: usize,
}

fn defaults() -> DocumentMut {
    DEFAULTS.parse().expect("the embedded config.toml is valid")
}

fn check(merged: &str) -> std::result::Result<Config, String> {
    toml::from_str(merged).map_err(|error| text::without_type_names(error.message()))
}

/// The settings in force, and the same as commented TOML: the defaults, under the user's file, under `flags`.
pub fn load(file: Option<&Path>, flags: &[(&str, Value)]) -> Result<(Config, String)> {
    let usual = || folder().map(|folder| folder.join("config.toml")).filter(|path| path.exists());
    let Some(path) = file.map(Path::to_owned).or_else(usual) else { return with_flags(DEFAULTS.to_owned(), flags) };
    let read = || with_file(&text::source(&storage::read_small(&path)?));
    let (own, settings) = read().map_err(|error: Error| error.in_file(path.display()))?;
    let (mut config, settings) = with_flags(settings, flags)?;
    config.notices = own.notices.into_iter().map(|notice| notice.in_file(path.display())).collect();
    Ok((config, settings))
}

/// Lays flags, whose values have been checked already, over valid settings.
fn with_flags(mut settings: String, flags: &[(&str, Value)]) -> Result<(Config, String)> {
    if !flags.is_empty() {
        let mut merged: DocumentMut = settings.parse().expect("the settings so far are valid");
        for (path, value) in flags {
            let setting = Setting { path: path.split('.').map(str::to_owned).collect(), value: value.clone(), line: 0 };
            set(&mut merged, &setting).map_err(Error::invalid)?;
        }
        settings = merged.to_string();
    }
    let config = check(&settings).map_err(Error::invalid)?;
    config.themes.position(&config.theme).map_err(Error::invalid)?;
    Ok((config, settings))
}

/// The settings with a user's file over them, and the same as TOML.
pub fn with_file(source: &str) -> Result<(Config, String)> {
    let line_of = |span: Option<std::ops::Range<usize>>| text::line_at(source, span.map_or(0, |span| span.start));
    let user =
        Document::parse(source).map_err(|error| Error::invalid(error.message()).at_line(line_of(error.span())))?;
    let mut settings = Vec::new();
    flatten(user.as_table(), &[], &line_of, &mut settings);

    let merge = |check_each: bool| {
        let mut merged = defaults();
        for setting in &settings {
            set(&mut merged, setting).map_err(|cause| Error::invalid(cause).at_line(setting.line))?;
            if let Some(Err(cause)) = check_each.then(|| check(&merged.to_string())) {
                let key = setting.path.join(".");
                let value = setting.value.to_string();
                return Err(Error::invalid(format!("{key} cannot be {}: {cause}", value.trim())).at_line(setting.line));
            }
        }
        Ok(merged)
    };
    let merged = merge(false)?;
    let mut config = check(&merged.to_string()).or_else(|cause| merge(true).and(Err(Error::invalid(cause))))?;
    config.themes.position(&config.theme).map_err(|cause| {
        let chosen = settings.iter().find(|setting| setting.path.join(".").eq_ignore_ascii_case("theme"));
        Error::invalid(cause).at_line(chosen.map_or(1, |setting| setting.line))
    })?;
    config.notices = settings.iter().flat_map(unreachable_keys).collect();
    Ok((config, merged.to_string()))
}

/// A notice for each key of a binding that no terminal can send.
fn unreachable_keys(setting: &Setting) -> Vec<Error> {
    if !KEY_TABLES.iter().any(|table| text::name_key(table) == text::name_key(&setting.path[0])) {
        return Vec::new();
    }
    let names = setting.value.as_array().map_or(vec![&setting.value], |names| names.iter().collect());
    let notice = |name: &str| {
        let why = Key::try_from(name.to_owned()).ok()?.why_unreachable()?;
        Some(Error::invalid(format!("the key {name:?} can never arrive: {why}")).at_line(setting.line))
    };
    names.into_iter().filter_map(|name| notice(name.as_str()?)).collect()
}

fn flatten(
    table: &dyn TableLike,
    above: &[String],
    line_of: &dyn Fn(Option<std::ops::Range<usize>>) -> usize,
    settings: &mut Vec<Setting>,
) {
    for (name, item) in table.iter() {
        let path = [above, &[name.to_owned()]].concat();
        if let Some(inner) = item.as_table_like() {
            if inner.is_empty() && above == ["themes"] {
                // A theme that changes nothing is still a theme.
                let path = [&path[..], &["ages".to_owned()]].concat();
                let value = Array::new().into();
                settings.extend(defaults()["themes"].get(name).is_none().then_some(Setting { path, value, line: 0 }));
            }
            flatten(inner, &path, line_of, settings);
        } else if let Ok(value) = item.clone().into_value() {
            settings.push(Setting { path, value, line: line_of(table.key(name).and_then(|key| key.span())) });
        }
    }
}

fn set(merged: &mut DocumentMut, setting: &Setting) -> std::result::Result<(), String> {
    let mut item = merged.as_item_mut();
    let mut known_path: Vec<String> = Vec::new();
    for name in &setting.path {
        let table =
            item.as_table_mut().ok_or_else(|| format!("{} takes a value, not a table", known_path.join(".")))?;
        let known =
            table.iter().map(|(known, _)| known.to_owned()).find(|known| text::name_key(known) == text::name_key(name));
        if known.is_none() && known_path == ["themes"] {
            let mut theme = Table::new();
            theme.extend(table["dark"].as_table().into_iter().flatten().map(|(key, colour)| (key, colour.clone())));
            table.insert(name, Item::Table(theme));
        } else if known.is_none() {
            return Err(unknown_key(&setting.path.join("."), name, table));
        }
        known_path.push(known.unwrap_or(name.clone()));
        item = &mut table[&known_path[known_path.len() - 1]];
    }
    if item.is_table() {
        return Err(format!(
            "{0} is a table: write [{0}] on a line of its own, with its keys below",
            known_path.join(".")
        ));
    }
    if !KEY_TABLES.contains(&known_path[0].as_str()) {
        *item = Item::Value(setting.value.clone().decorated(" ", ""));
        return Ok(());
    }

    let keys = setting
        .value
        .as_array()
        .cloned()
        .unwrap_or_else(|| Array::from_iter([setting.value.clone().decorated("", "")]));
    let parsed = |name: &Value| Key::try_from(name.as_str()?.to_owned()).ok();
    let taken: Vec<_> = keys.iter().filter_map(parsed).collect();
    let table = &mut merged[&known_path[0]];
    let bindings = table.as_table_mut().into_iter().flat_map(Table::iter_mut);
    for others in bindings.filter_map(|(_, others)| others.as_array_mut()) {
        others.retain(|name| parsed(name).is_none_or(|key| !taken.contains(&key)));
    }
    table[&known_path[1]] = Item::Value(Value::from(keys).decorated(" ", ""));
    Ok(())
}

/// Suggests a near key of the same table, or else the table that has this very key.
fn unknown_key(whole: &str, name: &str, table: &Table) -> String {
    let root = defaults();
    let siblings = || table.iter().map(|(known, _)| known);
    let elsewhere = || match root.iter().find(|(_, item)| item.get(name).is_some()) {
        _ if root.contains_key(name) => Some("it belongs at the top of the file, before any [table]".to_owned()),
        found => found.map(|(table, _)| format!("it belongs under [{table}]")),
    };
    let hint = text::suggestion(name, siblings()).or_else(elsewhere).unwrap_or_else(|| text::choices(name, siblings()));
    format!("unknown key \"{whole}\"; {hint}")
}
