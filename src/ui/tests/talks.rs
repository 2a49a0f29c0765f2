//! Giving a talk.

use std::sync::Arc;

use insta::assert_snapshot;

use super::*;
use crate::error::Error;
use crate::geometry::{Point, Rect};
use crate::show::{Talk, built_in_talks, parse_talk};
use crate::testing::cell_map;

const TALK: &str = r#"
title = "Two ships"

[[slide]]
pattern = "Glider"
title = "It walks"
caption = """
First line.
Second line.
"""
paused = true
labels = [{ at = [2, 2], text = "nose" }, { at = [1, 0], text = "tail" }]

[[slide]]
title = "Forty later"
speed = 100
stop = 40

[[slide]]
title = "Under another rule"
rule = "HighLife"
paused = true
view = [0, 0, 30, 20]
marks = true
explain = [11, 10]

[[slide]]
cells = "OOO"
title = "A row"
start = 7
paused = true
card = true
"#;

pub fn talk(source: &str) -> Arc<Talk> {
    parse_talk(source, None, &Library::built_in(), ReadOptions::default()).unwrap().into()
}

fn giving(talk: Arc<Talk>, by_itself: bool, size: (u16, u16)) -> Rig {
    let programme = Programme { talk: Some(talk), tour: by_itself, ..Programme::default() }.into();
    Rig::with(Setup { programme, ..setup("Block") }, COLOURFUL, size)
}

fn rig() -> Rig {
    giving(talk(TALK), false, (80, 24))
}

#[test]
fn slides_wait_and_a_board_goes_on_to_its_stop() {
    let mut rig = rig();
    assert_snapshot!(rig.wait(30.0).screen_in_colour());
    rig.press("n").wait(5.0).shows("Forty later").shows("‖ Gen 40 ").press(" ").wait(0.2).lacks("Gen 40 ");
}

#[test]
fn a_label_points_from_above_at_a_cell_with_live_ones_on_both_sides() {
    let source = "[[slide]]\ncells = 'OOO'\npaused = true\nlabels = [{ at = [1, 0], text = 'middle' }]";
    giving(talk(source), false, (80, 24)).shows("middle").shows("↓");
}

#[test]
fn a_label_keeps_clear_of_the_marks() {
    let source = "[[slide]]\nrle = '3A$.B!'\nrule = 'RGB'\npaused = true\nmarks = true\nview = [-3, -2, 9, 5]\n\
                  labels = [{ at = [1, 1], text = 'prey' }]";
    giving(talk(source), false, (80, 24)).wait(1.0).shows("prey").shows("↑");
}

#[test]
fn a_slide_can_change_the_rule_glide_mark_explain_and_show_the_card() {
    let mut rig = rig();
    rig.press("nn").wait(1.0).shows("B36/S23").shows("Gen 40 ").shows("+ born").shows("Starvation");
    assert_eq!(rig.player().stage.board.chosen_view(), Some(Rect::sized(Point::new(0, 0), 30, 20)));
    rig.press("n").shows("Gen 7 ").shows("The rule: Life").lacks("+ born").press("n").shows("the last slide");
    assert!(!rig.has_quit());
}

#[test]
fn going_back_gives_a_slide_as_it_was_with_what_had_been_drawn() {
    let mut rig = rig();
    let drawn = cell_map(rig.press("...elllll e").board());
    rig.press("n").wait(1.0).press("n..p").shows("Gen 3 ").shows("Forty later").lacks("y yes");
    assert_eq!(cell_map(rig.board()), drawn);
    rig.press("p").shows("unsaved edits").press("y").shows("‖ Gen 0   Pop 5").shows("nose");
}

#[test]
fn by_itself_it_runs_to_the_end() {
    let mut rig = giving(talk(TALK), true, (80, 24));
    rig.wait(3.0).shows("It walks").wait(2.0).shows("Forty later");
    assert!(rig.wait(15.0).shows("A row").has_quit());
}

#[test]
fn a_saved_file_is_taken_in_place_and_a_mistake_leaves_the_show_on() {
    let mut rig = rig();
    rig.press("n").wait(1.0).press(".").send(Event::TalkChanged(Ok(talk(&TALK.replace("Forty later", "Retitled")))));
    rig.shows("Retitled").shows("Gen 41 ").send(Event::TalkChanged(Err(Error::invalid("no good").at_line(3))));
    rig.shows("line 3: no good").shows("Retitled").send(Event::TalkChanged(Ok(talk(&TALK.replace("Glider", "Toad")))));
    rig.lacks("no good").wait(2.0).shows("Gen 40   Pop 6").press("nn");
    rig.send(Event::TalkChanged(Ok(talk("[[slide]]\npattern = 'Block'"))));
    rig.shows("Slide 1/1").shows("Pop 4");
}

#[test]
fn a_long_caption_loses_no_word_on_a_phone() {
    let words: Vec<_> = (0..200).map(|number| format!("w{number}.")).collect();
    let talk =
        talk(&format!("[[slide]]\npattern = 'Block'\ncaption = '{}'\n[[slide]]\ntitle = 'Second'", words.join(" ")));
    for by_itself in [false, true] {
        let mut rig = giving(talk.clone(), by_itself, (45, 30));
        let mut seen = String::new();
        while !rig.screen().contains("Second") {
            seen += &rig.screen();
            if by_itself {
                rig.wait(2.0)
            } else {
                rig.press("n")
            };
        }
        assert_eq!(words.iter().find(|word| !seen.contains(*word)), None);
    }
}

#[test]
fn the_built_in_talks_are_in_the_browser_and_play_through_without_a_fault() {
    for built_in in built_in_talks() {
        let mut rig = Rig::new("Block");
        rig.press(&format!("/{}<enter>", built_in.talk.title)).shows("Slide 1/");
        for slide in 1..=built_in.talk.slides.len() {
            rig.shows(&format!("Slide {slide}/")).wait(0.1);
            assert_eq!((rig.player().document.snapshot().fault.clone(), rig.player().stage.caption_pages()), (None, 1));
            rig.press("n");
        }
    }
}
