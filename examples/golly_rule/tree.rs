//! The RGB rule as a Golly rule tree, generated from [`Rule::next_state`].

use std::collections::HashMap;

use rglife::Rule;

/// A node asks for one more state: each of the eight neighbours, and last the cell itself.
#[derive(Default)]
struct Tree {
    lines: Vec<String>,
    numbers: HashMap<Vec<u8>, usize>,
}

impl Tree {
    /// The number of the node that is reached with these neighbours known.
    fn node(&mut self, mut known: Vec<u8>) -> usize {
        known.sort_unstable();
        if let Some(&number) = self.numbers.get(&known) {
            return number;
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|state| match known[..].try_into() {
            Ok(neighbours) => Rule::RGB.next_state(state, neighbours).into(),
            Err(_) => self.node([&known[..], &[state]].concat()),
        });
        self.lines.push(format!("{} {a} {b} {c} {d}\n", 9 - known.len()));
        self.numbers.insert(known, self.lines.len() - 1);
        self.lines.len() - 1
    }
}

pub fn rule_file() -> String {
    let mut tree = Tree::default();
    tree.node(Vec::new());
    format!(
        "@RULE RGBLife\n\nRed preys on green, green on blue, and blue on red.\n\n\
         @TREE\n\nnum_states=4\nnum_neighbors=8\nnum_nodes={}\n{}\n\
         @COLORS\n\n1 255 0 0\n2 0 255 0\n3 0 0 255\n",
        tree.lines.len(),
        tree.lines.concat()
    )
}
