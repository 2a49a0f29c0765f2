//! The extended Wechsler format: the part of an apgcode that holds the cells.
//!
//! Cells are read in strips five rows high, joined by `z`. A column of a strip is a digit in base 32, its top row
//! lowest. `w`, `x` and `y0` to `yz` are 2, 3 and 4 to 39 empty columns. Each further bit plane follows an `_`.

use std::collections::BTreeMap;

use super::shape::Shape;
use crate::error::{Error, Result};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP: i32 = 5;
const LONGEST_GAP: usize = 39;

/// `bits` holds what is written for each state.
pub fn write(shape: &Shape, bits: &[u16]) -> String {
    let used = shape.cells.iter().fold(1, |used, cell| used | bits[usize::from(cell.state)]);
    let width = shape.width as usize;
    let mut text = String::new();
    for plane in 0..=used.ilog2() {
        let mut columns = vec![0; width * (shape.height as usize).div_ceil(STRIP as usize)];
        for cell in shape.cells.iter().filter(|cell| bits[usize::from(cell.state)] >> plane & 1 == 1) {
            columns[(cell.y / STRIP) as usize * width + cell.x as usize] |= 1 << (cell.y % STRIP);
        }
        if plane > 0 {
            text.push('_');
        }
        write_plane(&columns, width, &mut text);
    }
    text
}

fn write_plane(columns: &[u8], width: usize, text: &mut String) {
    let Some(last) = columns.iter().rposition(|&column| column != 0) else { return text.push('0') };
    for (index, strip) in columns[..=last].chunks(width).enumerate() {
        if index > 0 {
            text.push('z');
        }
        let mut gap = 0;
        for &column in strip {
            if column == 0 {
                gap += 1;
            } else {
                write_gap(gap, text);
                text.push(DIGITS[usize::from(column)].into());
                gap = 0;
            }
        }
    }
}

fn write_gap(mut columns: usize, text: &mut String) {
    while columns > LONGEST_GAP {
        text.push_str("yz");
        columns -= LONGEST_GAP;
    }
    match columns {
        0 => {}
        1 => text.push('0'),
        2 => text.push('w'),
        3 => text.push('x'),
        _ => text.extend(['y', DIGITS[columns - 4].into()]),
    }
}

/// The bits of each cell, by its row and column. The text is in lower case.
pub fn read(text: &str) -> Result<BTreeMap<(i32, i32), u16>> {
    let mut cells = BTreeMap::new();
    for (plane, strips) in text.split('_').enumerate() {
        if strips.is_empty() {
            return Err(Error::invalid("no cells follow an _"));
        }
        let bit = 1u16.checked_shl(plane as u32).ok_or_else(|| Error::invalid("it has more than 16 bit planes"))?;
        let mut x = 0;
        let mut top = 0;
        let mut letters = strips.chars();
        while let Some(letter) = letters.next() {
            match letter {
                'w' => x += 2,
                'x' => x += 3,
                'y' => {
                    let gap = letters.next().and_then(|digit| digit.to_digit(36));
                    x += 4 + gap.ok_or_else(|| Error::invalid("a digit or a letter must follow y"))? as i32;
                }
                'z' => {
                    x = 0;
                    top += STRIP;
                }
                _ => {
                    let column = letter.to_digit(32);
                    let column = column.ok_or_else(|| Error::invalid(format!("\"{letter}\" has no meaning in one")))?;
                    for row in (0..STRIP).filter(|row| column >> row & 1 == 1) {
                        *cells.entry((top + row, x)).or_default() |= bit;
                    }
                    x += 1;
                }
            }
        }
    }
    Ok(cells)
}
