//! A presenter and a viewer, with the test for a room.

use insta::assert_snapshot;

use super::*;

fn presenter(setup: Setup, guests: usize) -> Rig {
    let mut rig = Rig::with(setup, COLOURFUL, (80, 24));
    let invitation = "ssh -p 2222 guest@192.0.2.7".to_owned();
    rig.send(Event::Room(RoomStatus { guests, invitation, fingerprint: "SHA256:abc".to_owned() }));
    rig
}

fn viewer() -> Rig {
    Rig::with(Setup { role: Role::Viewer, ..setup("Block") }, COLOURFUL, (80, 16))
}

impl Rig {
    fn watch(&mut self, presenter: &mut Rig) -> &mut Self {
        self.send(Event::Scene(presenter.app.take_new_scene().unwrap().into()));
        self
    }
}

#[test]
fn a_viewer_sees_the_presenters_board_theme_and_cursor_and_cannot_drive_it() {
    let mut presenter = presenter(setup("Glider"), 12);
    presenter.press("..te").shows("12 watching");
    assert_snapshot!(viewer().watch(&mut presenter).press(".").screen_in_colour());
}

#[test]
fn a_viewer_never_ends_or_moves_on_by_itself() {
    let mut presenter = presenter(tour(&["Block", "Toad"]), 1);
    let mut viewer = viewer();
    viewer.watch(presenter.press("?").wait(10.0)).wait(10.0).shows("Tour 1/2");
    assert!(viewer.requests.is_empty());
}

#[test]
fn the_command_that_joins_stays_in_view() {
    for keys in ["", "?", "/", "e", "o"] {
        presenter(setup("Glider"), 0).press(keys).shows("Join: ssh -p 2222 guest@192.0.2.7");
    }
}

#[test]
fn ending_other_peoples_show_needs_a_yes() {
    for keys in ["q", "n", "<ctrl-c>"] {
        let mut rig = presenter(tour(&["Block"]), 3);
        assert!(!rig.press(keys).shows("End the show for 3 guests?").has_quit());
        assert!(rig.press("y").has_quit());
    }
    assert!(presenter(setup("Block"), 0).press("q").has_quit());
}

#[test]
fn a_viewer_takes_a_copy_and_loses_no_work_by_returning() {
    let mut presenter = presenter(setup("Pulsar"), 1);
    let mut viewer = viewer();
    viewer
        .watch(presenter.press("..."))
        .press("o")
        .shows("The presenter can see it")
        .press(".")
        .shows("Gen 4   Pop 56");
    viewer.press(",,").shows("Gen 3 ").press("o").shows("● live");
    assert!(viewer.app.own_board().is_none());

    viewer.press("oe ").shows("Pop 49").lacks("save").send(Event::Recalled);
    viewer.shows("Pop 48").shows("called everyone back").press("o").shows("Pop 49").press("oq").shows("unsaved edits");
    assert!(!viewer.has_quit() && viewer.saves().is_empty());
    viewer.press("nOy").shows("Pop 48");
}

#[test]
fn a_copy_keeps_the_slides_words_and_speed() {
    let slide = "[[slide]]\ncells = 'OOO'\ntitle = 'Your turn'\ncaption = 'Add one cell'\nspeed = 2";
    let programme = Programme { talk: Some(super::talks::talk(slide)), ..Programme::default() }.into();
    let mut presenter = presenter(Setup { programme, ..setup("Block") }, 1);
    viewer().watch(&mut presenter).press("o").wait(10.0).shows("Your turn").shows("Add one cell").shows("2 gen/s");
}

#[test]
fn a_viewer_who_left_an_editor_open_sees_what_the_others_see() {
    let mut presenter = presenter(tour(&["Block", "Toad"]), 1);
    let mut viewer = viewer();
    viewer.watch(&mut presenter).press("oe o").wait(0.1).shows("● live").shows("Tour 1/2");
    assert!(!viewer.app.is_editing());
    assert!(viewer.press("o").shows("EDIT").app.is_editing());
}

#[test]
fn the_presenter_finds_a_guest_by_name_and_shows_their_board() {
    let mut presenter = presenter(setup("Pulsar"), 2);
    let mut alone = viewer();
    let board = alone.watch(&mut presenter).press("o.").app.own_board().cloned();
    let guests = vec![
        Guest { seat: 1, name: "other".to_owned(), board: None },
        Guest { seat: 2, name: "zoë".to_owned(), board },
    ];
    presenter.press("o").send(Event::Guests(guests));
    assert_snapshot!(presenter.screen_in_colour());
    presenter
        .press("oth<enter>")
        .shows("has taken no copy")
        .press("<ctrl-u>ZO<enter>")
        .shows("zoë's board")
        .shows("Gen 1   Pop 56");
    assert!(matches!(presenter.requests.last(), Some(Effect::RecallGuests)));
    presenter.press(".").shows("Gen 2   Pop 72").press("n").shows("Pulsar ·");
}
