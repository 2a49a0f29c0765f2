//! The player, the tour and the browser.

use proptest::prelude::*;

use super::*;
use crate::config::overlay;
use crate::error::Error;
use crate::geometry::World;
use crate::library::Entry;
use crate::pattern::Overrides;
use crate::rule::Rule;
use crate::testing::{cell_map, seeded};

#[test]
fn keys_pause_step_rewind_and_reset() {
    let mut rig = Rig::new("Acorn");
    rig.press("...").shows("Gen 3 ").press(",").shows("Gen 2 ").wait(1.0).shows("Gen 2 ");
    rig.press("g5,206<enter>").shows("Gen 5,206   Pop 633").press("r").shows("Gen 0   Pop 7");
    rig.press("----- ").shows("6 gen/s").wait(1.1).shows("Gen 6 ");
}

#[test]
fn a_chosen_speed_outlasts_the_pattern_unless_it_is_for_racing_ahead() {
    let mut rig = Rig::new("Block");
    rig.press("++n").shows("30 gen/s").press(&"+".repeat(40)).shows("1T gen/s").press("p").shows("12 gen/s");
}

#[test]
fn the_view_follows_a_spaceship_without_ever_turning_back() {
    let mut rig = Rig::new("Glider");
    for _ in 0..200 {
        let before = rig.app.stage.camera;
        rig.press(".");
        let after = rig.app.stage.camera;
        assert!(after.whole_cells(rig.app.canvas()).encloses(rig.board().bounds().unwrap()));
        assert!(after.zoom == before.zoom && after.centre.x >= before.centre.x && after.centre.y >= before.centre.y);
    }
    let panned = rig.press("h").app.stage.camera;
    assert_eq!(rig.press("g900<enter>").app.stage.camera, panned);
}

#[test]
fn rule_and_world_change_on_the_live_board() {
    let mut rig = Rig::new("Glider");
    let cells = cell_map(rig.press("....").board());
    rig.press("uB36/S23<enter>").shows("HighLife").shows("Gen 4 ").press("w").shows("torus");
    assert_eq!(cell_map(rig.board()), cells);
    rig.press("uWire<enter>")
        .shows("unsupported rule \"Wire\"")
        .press("<ctrl-u>brian<enter>w")
        .shows("Brian's Brain B2/S/C3 · plane");
}

#[test]
fn a_tour_holds_generation_zero_plays_each_pattern_and_ends() {
    let mut rig = Rig::with(tour(&["Block", "R-pentomino"]), COLOURFUL, (80, 24));
    rig.wait(0.5).shows("Gen 0 ").shows("Tour 1/2").wait(3.5).shows("Tour 2/2").wait(7.0);
    assert!(!rig.has_quit());
    rig.wait(3.0).shows("Pop 116");
    assert!(rig.has_quit());
}

#[test]
fn a_tour_waits_for_a_user_who_pauses_or_looks_closer() {
    let mut rig = Rig::with(tour(&["Block", "Blinker", "Toad"]), COLOURFUL, (80, 24));
    rig.press("]")
        .wait(10.0)
        .shows("Tour 1/3 held")
        .press("n ")
        .wait(10.0)
        .shows("Tour 2/3")
        .press("p ")
        .wait(5.0)
        .shows("Tour 2/3");
}

#[test]
fn a_tour_skips_a_pattern_that_cannot_load() {
    let mut setup = tour(&["Glider Gun", "Block"]);
    setup.programme.overrides.world = Some(World::Torus { width: 9, height: 9 });
    Rig::with(setup, COLOURFUL, (80, 24)).shows("outside the 9x9 torus").wait(2.5).shows("Block ·");
}

#[test]
fn files_that_are_known_to_be_bad_are_reported_and_passed_over() {
    let mut setup = tour(&["Block", "Toad"]);
    let bad = |name: &str| Entry::unread(name.as_ref(), Some(Error::invalid("no good").in_file(name))).into();
    setup.programme.playlist.entries.splice(1..1, [bad("a.rle"), bad("b.rle")]);
    setup.programme.playlist.entries.push(bad("c.rle"));
    let mut rig = Rig::with(setup.clone(), COLOURFUL, (80, 24));
    rig.shows("Skipping 3 files").press("n").shows("Toad ·").shows("Skipping 2 files").press("pp").shows("Block ·");
    assert!(rig.press("nn").has_quit());
    setup.programme.tour = false;
    let mut rig = Rig::with(setup, COLOURFUL, (80, 24));
    rig.shows("2 patterns").press("p").shows("Toad ·").shows("Skipping c.rle: no good");
}

#[test]
fn a_clicked_cell_explains_each_generation_to_the_audience_too() {
    let mut rig = Rig::new("Blinker");
    let (board, canvas) = (rig.app.layout().board, rig.app.canvas());
    let is_end = |at: &ratatui::layout::Position| {
        rig.board().bounds().unwrap().min == rig.app.stage.camera.cell_at(at.x - board.x, at.y - board.y, canvas)
    };
    let end = board.positions().find(is_end).unwrap();
    rig.point(Gesture::Press, end.x, end.y).point(Gesture::Release, end.x, end.y).wait(5.0).shows("dies");
    let mut watcher = Rig::with(Setup { role: Role::Watcher, ..setup("Block") }, COLOURFUL, (80, 24));
    watcher.send(Event::Scene(rig.press(".").shows("Birth").app.scene().into()));
    watcher.shows("Birth");
    assert!(!rig.press("<esc>").screen().contains("Birth"));
}

#[test]
fn merging_the_species_says_so_and_can_be_undone() {
    let mut rig = Rig::new("Amulet");
    let cells = cell_map(rig.board());
    assert_eq!(cell_map(rig.press("ulife<enter>").shows("they have merged").press("ez").board()), cells);
}

#[test]
fn a_soup_fills_the_view_and_reseeds_when_it_settles() {
    let mut setup = setup("Block");
    let overrides = Overrides { rule: Some(Rule::LIFE), world: None };
    setup.programme = Programme { soup: true, seed: Some(1 << 40), looping: true, overrides, ..Programme::default() };
    let mut rig = Rig::with(setup, COLOURFUL, (60, 8));
    rig.shows("60x12 torus").shows("Soup 1099511627776").press("++++++").wait(20.0);
    assert!(!rig.screen().contains("1099511627776"));
}

#[test]
fn the_browser_takes_keys_and_clicks() {
    let mut rig = Rig::new("Block");
    rig.press("/q<backspace>copper<enter>").shows("Copperhead ·");
    assert!(!rig.has_quit() && rig.app.playing);
    rig.press("/<right>").point(Gesture::Press, 5, 3).point(Gesture::Wheel(-1), 5, 3).point(Gesture::Press, 5, 4);
    assert_eq!(rig.board().name(), Library::built_in().entries[2].name());
}

#[test]
fn hints_and_help_show_the_users_own_keys() {
    let config = overlay::with_file("[keys]\npause = 'P'\nreset = 'f5'").unwrap().0.into();
    Rig::with(Setup { config, ..setup("Block") }, COLOURFUL, (80, 24))
        .shows("P play")
        .press("?")
        .shows("f5           reset");
}

fn any_event() -> impl Strategy<Value = Event> {
    let keymap = Config::default().keymap;
    let keys: Vec<Key> = keymap.keys.values().chain(keymap.editor_keys.values()).flatten().copied().collect();
    let gestures = vec![
        Gesture::Press,
        Gesture::OtherPress,
        Gesture::Drag,
        Gesture::Hover,
        Gesture::Release,
        Gesture::Wheel(1),
        Gesture::Wheel(-1),
    ];
    let pastes = vec![
        None,
        Some("3o$2o99999$o!".to_owned()),
        Some("x=1,y=1,rule=RGB\nABC!".to_owned()),
        Some("日本語\x1b".to_owned()),
    ];
    prop_oneof![
        20 => prop::sample::select(keys).prop_map(Event::Key),
        1 => Just(Event::Key(Key::try_from("e".to_owned()).unwrap())),
        6 => (prop::sample::select(gestures), 0..90u16, 0..30u16).prop_map(|(gesture, column, row)| Event::Pointer(Pointer { gesture, column, row })),
        1 => prop_oneof![(0..9u16, 0..9u16), (0..140u16, 0..40u16)].prop_map(|(columns, rows)| Event::Resize(columns, rows)),
        1 => prop::sample::select(pastes).prop_map(Event::Paste),
    ]
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn no_input_breaks_the_app(
        name in prop::sample::select(vec!["Glider", "Kaleidoscope", "Bloomerang"]),
        capabilities in prop::sample::select(vec![COLOURFUL, Capabilities { depth: Depth::None, repertoire: Repertoire::Ascii }]),
        events in prop::collection::vec(any_event(), 0..120),
    ) {
        let mut rig = Rig::with(setup(name), capabilities, (80, 24));
        for event in events {
            rig.now += Duration::from_millis(70);
            rig.send_within(event, 1);
            prop_assert!(!rig.screen().replace('\n', "").contains(char::is_control));
            let board = rig.board();
            prop_assert!(board.world.area().zip(board.bounds()).is_none_or(|(world, bounds)| world.encloses(bounds)));
        }
    }
}
