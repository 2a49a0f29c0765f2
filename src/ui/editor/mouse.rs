//! The editor's mouse: the left button draws, selects or carries the stamp; the right erases, or puts the tool away.

use super::tools::{Bench, Editor, Tool, in_world};
use crate::config::action::Action;
use crate::simulation::Stroke;
use crate::ui::event::{Gesture, Pointer};
use crate::ui::intent::Outcome;

pub fn point(editor: &mut Editor, pointer: Pointer, bench: &mut Bench) -> Outcome {
    let cell = bench.view.cell_at(pointer.position());
    let is_on_board = bench.view.area().contains(pointer.position()) && in_world(cell, bench.document.board()) == cell;
    match pointer.gesture {
        Gesture::Press | Gesture::OtherPress if is_on_board => {
            editor.cursor = cell;
            if pointer.gesture == Gesture::Press {
                press_left(editor, bench)?;
            } else {
                press_right(editor, bench)?;
            }
            editor.is_button_down = true;
        }
        Gesture::Hover if is_on_board && !matches!(editor.tool, Tool::Pen(_) | Tool::Selection(_)) => {
            editor.cursor = cell;
        }
        Gesture::Drag if editor.is_button_down => editor.move_cursor(cell, bench)?,
        Gesture::Release if editor.is_button_down => {
            if matches!(editor.tool, Tool::Pen(_) | Tool::Stamp(_) | Tool::Move(..)) {
                editor.act(Action::Draw, bench)?;
            }
            editor.is_button_down = false;
        }
        _ => {}
    }
    Ok(())
}

fn press_left(editor: &mut Editor, bench: &mut Bench) -> Outcome {
    match editor.tool {
        Tool::Stamp(_) | Tool::Move(..) => {}
        Tool::Selection(_) => editor.tool = Tool::Selection(editor.cursor),
        Tool::Pencil | Tool::Pen(_) => {
            editor.tool = Tool::Pencil;
            editor.act(Action::Pen, bench)?;
        }
    }
    Ok(())
}

fn press_right(editor: &mut Editor, bench: &mut Bench) -> Outcome {
    if matches!(editor.tool, Tool::Pencil | Tool::Pen(_)) {
        bench.set_cells(vec![(editor.cursor, 0)], Stroke::New)?;
        editor.tool = Tool::Pen(0);
        Ok(())
    } else {
        editor.put_away(bench)
    }
}
