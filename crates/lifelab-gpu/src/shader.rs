//! The text of the shaders.
//!
//! A brick stays in registers only if each of its words has a name of its own, so the stepping shader is
//! printed without loops. A plane called `p` is the vectors `p_ROW_HALF`, each of four words.

use lifelab_kernel::netlist::{Netlist, Netlists, Step};

use crate::{
    device::THREADS,
    formula::{function, list},
    layout::{COUNTERS, Layout, WORDS},
};

/// The body of a shader, from files of which the last has its `work`.
macro_rules! body {
    ($($file:literal),+) => { concat!($(include_str!($file),)+ include_str!("wgsl/main.wgsl")) };
}

pub const SIDES: &str = body!("wgsl/sides.wgsl");
pub const ENDS: &str = body!("wgsl/ends.wgsl");
pub const STATISTICS: &str = body!("wgsl/statistics.wgsl");
pub const WRITE: &str = body!("wgsl/blocks.wgsl", "wgsl/write.wgsl");
pub const READ: &str = body!("wgsl/blocks.wgsl", "wgsl/read.wgsl");
pub const CHECKSUM: &str = body!("wgsl/checksum.wgsl");

/// A whole shader, from one of the bodies here.
pub fn complete(body: &str, Layout { planes, brick_rows, .. }: Layout) -> String {
    let constants = [("THREADS", THREADS), ("COUNTERS", COUNTERS), ("ROWS", brick_rows), ("PLANES", planes)];
    let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
    [&constants, include_str!("wgsl/layout.wgsl"), body].concat()
}

/// The body of the shader that steps a rule.
pub fn step(netlists: &Netlists, brick_rows: u32, wraps: bool) -> String {
    let mut printer = Printer { rows: brick_rows as i32, functions: format!("const WRAPS = {wraps};\n") };
    let stored: Vec<String> = match netlists.layering {
        None => vec![LIVE.into()],
        Some(_) => (0..netlists.planes).map(|plane| format!("digit{plane}")).collect(),
    };
    let mut load =
        printer.each_stored(&stored, |name, quad| format!("var {name} = gather(starts, {quad}u);\n"));
    load += &printer.clip(&stored);
    let store =
        printer.each_stored(&stored, |name, quad| format!("after[start + {}u] = {name};\n", 8 * quad));

    let [even, odd] = &netlists.steps;
    let mut generation = printer.step("even", even);
    if even != odd {
        let odd = printer.step("odd", odd);
        generation = format!("if ((generation + task.b) & 1u) == 0u {{\n{generation}}} else {{\n{odd}}}\n");
    }
    generation += &printer.clip(&[LIVE.into()]);

    if let Some(layering) = &netlists.layering {
        let mut planes = [&[LIVE.into()], &stored[..]].concat();
        load += &printer.each_quad(|row, half| format!("var {LIVE}_{row}_{half} = vec4(0u);\n"));
        if let Some((find_walls, touch)) = &layering.walls {
            planes.push("by_wall".into());
            load += &printer.each_quad(|row, half| format!("var by_wall_{row}_{half} = vec4(0u);\n"));
            load += &printer.pointwise("find_walls", find_walls, &planes);
            load += &printer.step("touch", touch);
            load += &printer.each_quad(|row, half| format!("by_wall_{row}_{half} = {LIVE}_{row}_{half};\n"));
        }
        load += &printer.pointwise("find_live", &layering.find_live, &planes);
        generation += &printer.pointwise("settle", &layering.settle, &planes);
    }
    let main = include_str!("wgsl/step.wgsl");
    printer.functions
        + &main.replace("LOAD", &load).replace("GENERATION", &generation).replace("STORE", &store)
}

/// The plane that is stepped with its neighbours.
const LIVE: &str = "live";

struct Printer {
    rows: i32,
    /// Those that the statements so far call.
    functions: String,
}

fn word_of(plane: &str, row: i32, word: u32) -> String {
    format!("{plane}_{row}_{}[{}]", word / 4, word % 4)
}

impl Printer {
    fn each_quad(&self, statement: impl Fn(i32, u32) -> String) -> String {
        (0..self.rows).flat_map(|row| [statement(row, 0), statement(row, 1)]).collect()
    }

    /// A statement for each vector of some planes, from its name and its place in a stored brick.
    fn each_stored(&self, planes: &[String], statement: impl Fn(String, i32) -> String) -> String {
        let of_plane = |(index, plane): (i32, &String)| {
            self.each_quad(|row, half| {
                statement(format!("{plane}_{row}_{half}"), (index * self.rows + row) * 2 + half as i32)
            })
        };
        (0..).zip(planes).map(of_plane).collect()
    }

    /// Clears the cells beyond a dead edge.
    fn clip(&self, planes: &[String]) -> String {
        let clear = |plane: &String| {
            self.each_quad(|row, half| {
                format!("{plane}_{row}_{half} &= inside_{half} & row_inside(y + {row}u);\n")
            })
        };
        let masks = "let inside_0 = quad_inside(column, 0u);\nlet inside_1 = quad_inside(column, 1u);\n";
        format!("if meets_dead_edge {{\n{masks}{}}}\n", planes.iter().map(clear).collect::<String>())
    }

    /// Replaces each cell's values in some planes with a function of them.
    fn pointwise(&mut self, called: &str, netlist: &Netlist, planes: &[String]) -> String {
        self.functions += &function(called, netlist);
        self.each_quad(|row, half| {
            let calls = (0..4).map(|lane| {
                let inputs = list(planes.iter().map(|plane| word_of(plane, row, 4 * half + lane)));
                format!("let r{lane} = {called}({inputs});\n")
            });
            let results = planes.iter().enumerate().map(|(output, plane)| {
                let lanes = list((0..4).map(|lane| format!("r{lane}.o{output}")));
                format!("{plane}_{row}_{half} = vec4({lanes});\n")
            });
            format!("{{\n{}}}\n", calls.chain(results).collect::<String>())
        })
    }

    /// Replaces the live cells with their next generation.
    fn step(&mut self, called: &str, Step { row: row_sum, next }: &Step) -> String {
        self.functions += &function(&format!("{called}_row"), row_sum);
        self.functions += &function(&format!("{called}_next"), next);
        let last = self.rows - 1;
        let mut text = format!(
            "{{\nbank ^= 4u * THREADS;\n\
             edges[bank + thread] = {LIVE}_0_0;\nedges[bank + THREADS + thread] = {LIVE}_0_1;\n\
             edges[bank + 2u * THREADS + thread] = {LIVE}_{last}_0;\nedges[bank + 3u * THREADS + thread] = {LIVE}_{last}_1;\n\
             workgroupBarrier();\n"
        );
        const OVER: &str = "let over_0_0 = edges[bank + 2u * THREADS + above];\n\
                            let over_0_1 = edges[bank + 3u * THREADS + above];\n";
        const UNDER: &str =
            "let under_0_0 = edges[bank + below];\nlet under_0_1 = edges[bank + THREADS + below];\n";
        // The sums of a row are numbered one more than it.
        let sum_up = |row: i32| {
            let (fetch, plane, row_name) = match row {
                -1 => (OVER, "over", 0),
                _ if row > last => (UNDER, "under", 0),
                _ => ("", LIVE, row),
            };
            let cells = |word: i32| {
                let shift = [" << 1u", "", " >> 1u"][(word.div_euclid(WORDS as i32) + 1) as usize];
                word_of(plane, row_name, word.rem_euclid(WORDS as i32) as u32) + shift
            };
            let sums = (0..WORDS as i32).map(|word| {
                let span = list((word - 2..=word + 2).map(cells));
                format!("let sum_{}_{word} = {called}_row({span});\n", row + 1)
            });
            fetch.to_owned() + &sums.collect::<String>()
        };
        text += &(sum_up(-1) + &sum_up(0));
        for upper in (0..self.rows).step_by(2) {
            text += &(sum_up(upper + 1) + &sum_up(upper + 2));
            for word in 0..WORDS {
                let sums = (upper..upper + 4).flat_map(|row| {
                    (0..row_sum.outputs.len()).map(move |part| format!("sum_{row}_{word}.o{part}"))
                });
                // Bricks start at even positions, where a triangle points down.
                let down = if word % 2 == 0 { "0xffffffffu" } else { "0u" };
                text += &format!("let next_{upper}_{word} = {called}_next({}, {down});\n", list(sums));
            }
            for (side, half) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let words = list((4 * half..4 * half + 4).map(|word| format!("next_{upper}_{word}.o{side}")));
                text += &format!("{LIVE}_{}_{half} = vec4({words});\n", upper + side);
            }
        }
        text + "}\n"
    }
}
