//! The editor, and saving.

use super::*;
use crate::error::Error;
use crate::geometry::Point;
use crate::rule::Rule;
use crate::testing::{built_in, cell_map};

fn blank() -> Rig {
    let mut rig = Rig::new("Block");
    rig.press("b");
    rig
}

fn rle(pattern: &Pattern) -> String {
    let mut bytes = Vec::new();
    pattern.write(crate::Format::Rle, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap().lines().last().unwrap().to_owned()
}

#[test]
fn the_keyboard_alone_draws_and_each_stroke_is_one_undo() {
    let mut rig = blank();
    assert_eq!(rle(rig.press("dllljd").board()), "4o$3bo!");
    assert_eq!(rle(rig.press("k h2 ").board()), "2AB$3.A!");
    assert_eq!(rle(rig.press("zzz").board()), "4o$3bo!");
    assert_eq!((rig.press("z").board().population(), rig.board().rule), (0, Rule::LIFE));
    assert_eq!(rle(rig.press("Z").board()), "4o$3bo!");
}

#[test]
fn a_drag_leaves_no_gaps_and_the_right_button_erases() {
    let mut rig = blank();
    rig.point(Gesture::Press, 0, 1).point(Gesture::Drag, 39, 1).point(Gesture::Release, 39, 1);
    assert_eq!(rle(rig.board()), "10o!");
    rig.point(Gesture::OtherPress, 8, 1).point(Gesture::Drag, 16, 1).point(Gesture::Release, 16, 1);
    assert_eq!(rle(rig.press("l").board()), "2o3b5o!");
}

#[test]
fn stamps_turn_flip_and_change_colour() {
    assert_eq!(rle(blank().press("/glider<enter>r ").board()), "o$obo$2o!");
    assert_eq!(rle(blank().press("/glider<enter>f ").board()), "bo$o$3o!");
    assert_eq!(rle(blank().press("/glider<enter>cc ").board()), ".C$2.C$3C!");
}

#[test]
fn pasted_rle_becomes_the_stamp_and_a_copy_reaches_the_clipboard() {
    let mut rig = blank();
    rig.send(Event::Paste(Some("x = 2, y = 1, rule = RGBLife\rAB!".to_owned())));
    rig.press(" <esc>ay");
    assert!(matches!(&rig.requests[..], [Effect::Clipboard(text)] if text == "x = 2, y = 1, rule = RGBLife\nAB!\n"));
    assert_eq!(rle(rig.press("pjj ").board()), "AB2$AB!");
    rig.send(Event::Paste(Some("hello".to_owned())));
    rig.shows("Cannot paste that");
}

#[test]
fn a_selection_moves_or_clears_and_a_cancelled_move_loses_nothing() {
    let mut rig = Rig::new("Glider");
    assert_eq!(cell_map(rig.press("eaxlll<esc>").board()), cell_map(&built_in("Glider")));
    assert_eq!(rig.press("axll ").board().bounds().unwrap().min, Point::new(2, 0));
    assert_eq!(cell_map(rig.press("z").board()), cell_map(&built_in("Glider")));
    assert_eq!(rig.press("a<delete>").board().population(), 0);
}

#[test]
fn cells_that_are_being_moved_land_before_a_save_or_a_step() {
    let mut rig = Rig::new("Glider");
    let (path, pattern) = rig.press("ears<left><left><left><left>2<enter>").saves().remove(0);
    assert_eq!((path.ends_with("my-glider2.rle"), rle(&pattern).as_str()), (true, "o$obo$2o!"));
    for keys in ["ax.", "axv", "axe"] {
        assert_eq!(rig.press(keys).board().population(), 5, "{keys}");
    }
}

#[test]
fn a_drawing_is_where_reset_goes_back_to() {
    let mut rig = blank();
    assert_eq!(rle(rig.press("dllde.").board()), "o$o$o!");
    assert_eq!(rle(rig.press("r").board()), "3o!");
}

#[test]
fn nothing_drops_unsaved_edits_without_asking() {
    for keys in ["q", "<ctrl-c>", "n", "p", "x", "b", "a", "r", "/toad<enter>", ",e "] {
        let mut rig = Rig::new("Block");
        rig.press("..e e").press(keys).shows("unsaved edits").press("n");
        assert!(!rig.has_quit() && rig.board().name() == "Block", "{keys}");
    }
    assert!(Rig::new("Block").press("e qy").has_quit());
    assert!(Rig::new("Block").press("e <ctrl-c><ctrl-c>").has_quit());
}

#[test]
fn a_save_goes_to_the_users_library_and_shows_in_the_browser() {
    let mut rig = Rig::new("Block");
    let (path, pattern) = rig.press("e s<enter>").saves().remove(0);
    assert_eq!((path.to_str(), pattern.population()), (Some("/home/me/patterns/my-block.rle"), 3));
    rig.send(Event::Saved(path, Ok(pattern.into())));
    assert!(rig.press("e/my-b").shows("my-block").press("<esc>q").has_quit());
}

#[test]
fn a_second_drawing_is_offered_a_new_name_and_one_that_has_run_gets_a_caution() {
    let mut rig = blank();
    let (path, pattern) = rig.press(" s<enter>").saves().remove(0);
    rig.send(Event::Saved(path, Ok(pattern.into())));
    rig.press("b ...s").shows("my-untitled-2.rle").shows("This saves generation 3");
}

#[test]
fn a_save_that_is_still_waiting_is_made_before_quitting() {
    let mut rig = Rig::new("Block");
    rig.app.saving.wanted = Some("x.rle".into());
    assert!(rig.press("q").has_quit());
    assert!(matches!(rig.requests[..], [Effect::Save(_), Effect::Quit]));
}

#[test]
fn a_save_asks_before_overwriting_and_a_failed_one_keeps_the_edits() {
    let mut rig = Rig::new("Amulet");
    rig.press("e s<ctrl-u>flat.cells<enter>")
        .shows("two states")
        .press("<ctrl-u>taken<enter>")
        .shows("taken.rle exists");
    assert!(rig.saves().is_empty());
    let (path, _) = rig.press("y").saves().remove(0);
    rig.send(Event::Saved(path, Err(Error::invalid("the disk is full"))));
    rig.shows("the disk is full").press("q").shows("unsaved edits");
}

#[test]
fn a_guest_can_edit_but_not_save() {
    let mut rig = Rig::with(Setup { role: Role::Guest, ..setup("Block") }, COLOURFUL, (80, 24));
    rig.press("e s").shows("Pop 3").shows("Guests cannot save").press("<enter>");
    assert!(rig.saves().is_empty());
}
