//! Gates as WGSL. The language has only two-input operators, which a driver fuses again where it can.

use std::{iter::repeat, sync::LazyLock};

use lifelab_kernel::netlist::{Gate, Netlist, Signal};

/// For each table of three inputs, a shortest formula in `A`, `B` and `C`.
///
/// The longer operand goes on the left, and xor is the last resort. Otherwise NVIDIA's compiler leaves a
/// fifth more instructions in Life's loop.
static FORMULAS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut formulas = vec![String::new(); 256];
    // The tables that need each number of operators. Negation is taken to be free.
    let mut by_cost: Vec<Vec<u8>> = Vec::new();
    let mut candidates = vec![(0xaa, "A".to_owned()), (0xcc, "B".to_owned()), (0xf0, "C".to_owned())];
    while formulas.iter().any(String::is_empty) {
        let negated: Vec<_> =
            candidates.iter().map(|(table, formula)| (!table, format!("(~{formula})"))).collect();
        let mut found = Vec::new();
        for (table, formula) in candidates.drain(..).chain(negated) {
            if formulas[usize::from(table)].is_empty() {
                formulas[usize::from(table)] = formula;
                found.push(table);
            }
        }
        by_cost.push(found);
        let mut is_offered = [false; 256];
        for operator in ['&', '|', '^'] {
            for (lefts, rights) in by_cost.iter().rev().zip(&by_cost) {
                for (left, &right) in lefts.iter().flat_map(|&left| repeat(left).zip(rights)) {
                    let table = match operator {
                        '&' => left & right,
                        '|' => left | right,
                        _ => left ^ right,
                    };
                    if !std::mem::replace(&mut is_offered[usize::from(table)], true) {
                        let [left, right] = [left, right].map(|table| &formulas[usize::from(table)]);
                        candidates.push((table, format!("({left} {operator} {right})")));
                    }
                }
            }
        }
    }
    formulas
});

pub fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn name(signal: Signal) -> String {
    match signal {
        Signal::Constant(false) => "0u".into(),
        Signal::Constant(true) => "0xffffffffu".into(),
        Signal::Input(input) => format!("i{input}"),
        Signal::Gate(gate) => format!("g{gate}"),
    }
}

fn expression(Gate { table, inputs }: &Gate) -> String {
    let repeated = match inputs.len() {
        1 => table * 0x55,
        2 => table * 0x11,
        _ => *table,
    };
    let substitute = |formula: String, (variable, &input)| formula.replace(variable, &name(input));
    "ABC".chars().zip(inputs).fold(FORMULAS[usize::from(repeated)].clone(), substitute)
}

/// A function of words, which returns a structure of the words `o0`, `o1` and so on.
pub fn function(called: &str, Netlist { inputs, gates, outputs }: &Netlist) -> String {
    let fields = list((0..outputs.len()).map(|output| format!("o{output}: u32")));
    let parameters = list((0..*inputs).map(|input| format!("i{input}: u32")));
    let results = list(outputs.iter().copied().map(name));
    let statement = |(index, gate)| format!("    let g{index} = {};\n", expression(gate));
    let body: String = gates.iter().enumerate().map(statement).collect();
    format!(
        "struct Of_{called} {{ {fields} }}\n\
         fn {called}({parameters}) -> Of_{called} {{\n{body}    return Of_{called}({results});\n}}\n"
    )
}
