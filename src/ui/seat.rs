//! Who gets an event: one's own desk, or the viewer of someone else's show. A guest of a broadcast moves between them.

use std::sync::Arc;

use super::context::{Context, Role, Setup};
use super::desk::Desk;
use super::event::{Effect, Event, Track};
use super::player::{self, Player};
use super::viewer::Viewer;
use crate::config::action::Action;
use crate::config::keymap::Key;
use crate::show::Programme;

pub struct Seat {
    /// A guest of a broadcast has none until they take a copy of the show.
    pub desk: Option<Desk>,
    /// Only a guest of a broadcast has one.
    viewer: Option<Viewer>,
    /// Whether the viewer has the screen and the keys.
    is_watching: bool,
}

impl Seat {
    pub fn new(setup: &Setup, context: &mut Context) -> Self {
        if setup.role == Role::Viewer {
            context.dirty = true;
            return Self { desk: None, viewer: Some(Viewer::default()), is_watching: true };
        }
        let desk = Desk::new(player::start(setup.programme.clone(), context));
        Self { desk: Some(desk), viewer: None, is_watching: false }
    }

    pub fn watching(&self) -> Option<&Viewer> {
        self.viewer.as_ref().filter(|_| self.is_watching)
    }

    pub fn watching_mut(&mut self) -> Option<&mut Viewer> {
        self.viewer.as_mut().filter(|_| self.is_watching)
    }

    fn desk_in_use(&self) -> Option<&Desk> {
        self.desk.as_ref().filter(|_| !self.is_watching)
    }

    /// Whether a guest of a broadcast is at their own desk.
    fn is_exploring(&self) -> bool {
        self.viewer.is_some() && !self.is_watching
    }

    /// Whether some input would act on a board that the input before it is still bringing.
    pub fn is_behind(&self, input: &Event, context: &Context) -> bool {
        self.desk_in_use().is_some_and(|desk| desk.is_behind(input, context))
    }

    /// Takes an event that is not input. The desk and the viewer both keep up, whichever is on screen.
    pub fn handle(&mut self, event: Event, context: &mut Context) {
        match (event, &mut self.viewer, &mut self.desk) {
            (Event::Scene(scene), Some(viewer), _) => viewer.watch(scene, context),
            (Event::Recalled, ..) => self.obey_recall(context),
            (event, _, Some(desk)) => desk.handle(event, context),
            _ => {}
        }
        self.choose_keymap(context);
    }

    pub fn take_input(&mut self, input: Event, context: &mut Context) {
        if let Event::Key(key) = input {
            context.message.take_if(|message| message.until.is_none());
            if self.take_key(key, context) {
                return self.choose_keymap(context);
            }
        }
        if let Some(viewer) = self.watching_mut() {
            viewer.handle(&input, context);
        } else if let Some(desk) = &mut self.desk {
            desk.handle(input, context);
        }
    }

    /// An editor that was left open has no say while its owner watches the show.
    fn choose_keymap(&self, context: &mut Context) {
        context.is_editing = self.desk_in_use().is_some_and(Desk::is_editing);
    }

    /// Takes the keys that reach beyond one screen. Says whether this was one.
    fn take_key(&mut self, key: Key, context: &mut Context) -> bool {
        let is_covered = self.desk_in_use().is_some_and(Desk::is_covered);
        let action = context.config.keymap.action(key, context.is_editing).filter(|_| !is_covered);
        let is_leaving = key == Key::control('c') || self.is_watching && action == Some(Action::Quit);
        let has_work = self.desk.as_ref().is_some_and(|desk| desk.player.document.is_unsaved());
        match action {
            _ if is_leaving && self.is_watching && !has_work => context.effects.push(Effect::Quit),
            _ if is_leaving => {
                // The question about unsaved work is asked over that work.
                self.go_to_desk();
                if let Some(desk) = &mut self.desk {
                    desk.interrupt(context);
                }
            }
            Some(Action::Room) if self.is_exploring() => {
                self.rejoin(context);
                if !has_work {
                    self.desk = None;
                    context.effects.extend([Track::Main, Track::Preview].map(Effect::Dismiss));
                }
            }
            Some(Action::Room) if self.is_watching && self.desk.is_some() => {
                self.go_to_desk();
                let key = context.key_for(Action::Recall);
                context.tell(format!("Your copy is as you left it. {key} takes a fresh copy of the show."));
            }
            Some(Action::Room | Action::Recall) if self.viewer.is_some() => self.copy_the_show(context),
            _ => return false,
        }
        true
    }

    fn go_to_desk(&mut self) {
        self.is_watching = false;
        if let Some(viewer) = &mut self.viewer {
            viewer.close_help();
        }
    }

    /// Goes back to watching. One's own board waits, paused.
    fn rejoin(&mut self, context: &mut Context) {
        if let Some(Desk { player, .. }) = &mut self.desk {
            player.transport.hold_still(&mut player.document);
            player.flush(context);
        }
        self.is_watching = true;
        context.message = None;
    }

    fn obey_recall(&mut self, context: &mut Context) {
        if self.is_exploring() {
            self.rejoin(context);
            let key = context.key_for(Action::Room);
            context.tell(format!("The presenter has called everyone back. {key} returns to your copy."));
        }
    }

    fn copy_the_show(&mut self, context: &mut Context) {
        let scene = self.viewer.as_ref().and_then(Viewer::scene);
        let Some(scene) = scene.filter(|scene| scene.snapshot.load > 0).cloned() else { return };
        self.go_to_desk();
        let programme = Arc::new(Programme { playlist: context.library.clone(), ..Programme::default() });
        let desk = self.desk.get_or_insert_with(|| Desk::new(Player::new(programme, context)));
        desk.copy(scene, context);
        let key = context.key_for(Action::Room);
        context
            .tell(format!("This copy is yours. The presenter can see it, and may show it to everyone. {key} returns."));
    }
}
