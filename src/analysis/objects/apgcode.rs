//! Opening an apgcode as a pattern.

use std::sync::Arc;

use super::shape::{Cell, Shape};
use super::{kind, wechsler};
use crate::analysis::behaviour::Behaviour;
use crate::error::{Error, Result};
use crate::pattern::{About, Pattern};
use crate::rule::Rule;
use crate::text;

/// Far more than any code of Catagolue's has.
const LONGEST: usize = 100_000;

/// Whether a word starts as a code does: `xs4_`, `xp2_` or `xq4_`, or `ov_s` and its like.
pub fn is_apgcode(word: &str) -> bool {
    let word = word.trim().to_ascii_lowercase();
    let class = word.strip_prefix("ov_").or_else(|| Some(word.strip_prefix('x')?.split_once('_')?.0));
    let number = class.and_then(|class| class.strip_prefix(['s', 'p', 'q']));
    number.is_some_and(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The object that a code spells. It has a notice if, under this rule, it does not do what its code says.
pub fn open_apgcode(code: &str, rule: Rule) -> Result<Pattern> {
    let code = code.trim().to_ascii_lowercase();
    let open = || {
        let (class, cells) = code.strip_prefix('x').and_then(|rest| rest.split_once('_')).ok_or_else(|| {
            Error::invalid("ov_ stands for an object that is too large for a code, and does not hold its cells")
        })?;
        if code.len() > LONGEST {
            return Err(Error::limit(format!("it is over the limit of {} characters", text::grouped(LONGEST))));
        }
        let mut pattern = shape(cells, rule)?.pattern(rule)?;
        pattern.about = Arc::new(about(&code, class, &pattern));
        Ok(pattern)
    };
    open().map_err(|error| error.during(format_args!("cannot read the apgcode \"{}\"", text::excerpt(code.as_bytes()))))
}

fn shape(text: &str, rule: Rule) -> Result<Shape> {
    let state_bits = kind::state_bits(rule);
    let mut cells = Vec::new();
    for ((y, x), bits) in wechsler::read(text)? {
        let Some(state) = state_bits.iter().position(|&own| own == bits) else {
            let cause = format!("it has states that {rule} lacks; name its rule, as in --rule RGB");
            return Err(Error::invalid(cause));
        };
        cells.push(Cell { x, y, state: state as u8 });
    }
    Ok(Shape::new(cells))
}

fn about(code: &str, class: &str, pattern: &Pattern) -> About {
    let mut about = About { name: code.to_owned(), category: "apgcode".to_owned(), ..About::default() };
    let claimed_period = if class.starts_with('s') { Some(2) } else { class.get(1..).and_then(|n| n.parse().ok()) };
    let behaviour = Behaviour::within(pattern, claimed_period.unwrap_or(0));
    match behaviour.cycle() {
        Some((period, dx, dy))
            if behaviour.since() == Some(0) && kind::class(behaviour, pattern.population()) == class =>
        {
            about.period = Some(period);
            about.velocity = Some([dx, dy]).filter(|velocity| *velocity != [0, 0]);
        }
        _ if pattern.population() == 0 && class == "s0" => {}
        _ => about.notices.push(format!(
            "under {} this is not what x{class} says; check the code, or name its rule with --rule",
            pattern.rule
        )),
    }
    about
}
