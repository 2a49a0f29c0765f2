//! The presenter's last row, whatever else is open: how to join, and how many have.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;
use ratatui::text::{Line, Span};

use super::context::Context;
use super::event::RoomStatus;
use super::widgets::boxes::{self, padded};
use super::widgets::text;
use crate::config::action::Action;
use crate::text::grouped;

pub fn draw(room: &RoomStatus, area: Area, context: &Context, buffer: &mut Buffer) {
    let look = &context.look;
    boxes::fill(area, look.panel(), buffer);
    let command = Line::from(vec![
        Span::styled("Join: ", look.muted()),
        Span::styled(room.invitation.clone(), look.accent().bold()),
    ]);
    let mut count = Line::styled(format!("● {} watching", grouped(room.guests)), look.accent());
    let room_left = usize::from(padded(area).width).saturating_sub(command.width() + 2);
    let hint = context.hints(&[(Action::Room, "room")], room_left.saturating_sub(count.width() + 2));
    if hint.width() > 0 {
        count.push_span("  ");
        count.extend(hint.spans);
    }
    if count.width() > room_left {
        count = Line::default();
    }
    text::spread(command, count, padded(area), buffer);
}
