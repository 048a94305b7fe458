//! Small inputs that ask for too much, and large patterns that stay small.

use std::io::{self, Read};

use lifelab_core::{
    BigUint,
    format::{self, Format, Limit, Problem, ReadOptions, Turn, WriteError},
};

use super::{drawn, error_of, error_with, full_square, gzip, read, read_with, text, write};

fn capped(mebibytes: u64) -> ReadOptions {
    ReadOptions { memory: Some(mebibytes << 20), ..ReadOptions::default() }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let limit = |file: &str| match error_of(file).problem {
        Problem::Limit(limit) => limit,
        other => panic!("{other}"),
    };
    assert!(matches!(limit("x = 0, y = 0\n1000000000000000000o!"), Limit::Expansion(_)));
    assert!(matches!(limit("#MCell\n#L 1000000000000A"), Limit::Expansion(_)));
    assert_eq!(limit("x = 0, y = 0\n99999999999999999999999999bo!"), Limit::Coordinate);
    assert_eq!(limit(&"1000000000000000000$o".repeat(20)), Limit::Coordinate);
    assert_eq!(limit("#Life 1.06\n18446744073709551617 0"), Limit::Coordinate);
    assert_eq!(limit("x,y\n0,-9223372036854775808"), Limit::Coordinate);
    assert_eq!(limit(&format!("#CXRLE Gen={}\no!", "9".repeat(20_000))), Limit::Digits);
    assert_eq!(limit(&full_square(1025)), Limit::Level);
    assert_eq!(limit("[M2]\n1000000 0 0 0 0"), Limit::Level);
    assert_eq!(limit(&"o!\n".repeat(100_001)), Limit::Patterns);
    assert_eq!(limit("P4\n99999 99999\n"), Limit::Pixels);
    assert_eq!(read("1000000000000000000bo!").snapshot.pattern, drawn("1").translated(10i64.pow(18), 0));
}

#[test]
fn reading_stays_within_the_memory_cap() {
    let member = gzip(vec![b'.'; 1 << 20]);
    let endless = std::iter::repeat_n(&member[..], 1000)
        .fold(Box::new(io::empty()) as Box<dyn Read>, |chain, member| Box::new(chain.chain(member)));
    for error in [
        format::read(io::repeat(b'o'), &capped(4)).unwrap_err(),
        format::read(endless, &capped(4)).unwrap_err(),
        error_with("100000o64$".repeat(10) + "!", &capped(4)),
        error_with("o64b".repeat(20_000) + "!", &capped(4)),
        error_with(format!("[M2]\n*$\n4 1 0 0 0\n5 2 0 0 0\n{}", "6 3 0 0 0\n".repeat(20_000)), &capped(4)),
    ] {
        assert!(matches!(error.problem, Problem::Limit(Limit::Memory(_))), "{error}");
    }
    assert_eq!(read_with("100000o64$!", &capped(4)).snapshot.pattern.population(), 100_000u32.into());
}

#[test]
fn a_macrocell_is_never_expanded() {
    for level in [40, 1024] {
        let document = read(full_square(level));
        assert_eq!(document.snapshot.pattern.population(), BigUint::from(1u8) << (2 * level));
        assert_eq!(
            text(&document, "mc").lines().skip(2).collect::<Vec<_>>(),
            full_square(level).lines().skip(1).collect::<Vec<_>>()
        );
        for format in Format::names().filter(|&format| format != "mc") {
            let mut bytes = Vec::new();
            let error = format::write(&document, format.parse().unwrap(), &mut bytes).unwrap_err();
            assert!(
                matches!(error, WriteError::TooLarge(_))
                    && error.to_string().contains(".mc")
                    && bytes.is_empty(),
                "{format}: {error}"
            );
        }
    }
    let changed = read(full_square(40)).turned(Turn::Rotate(90)).unwrap().trimmed();
    assert_eq!(read(write(&changed, "mc")).snapshot, changed.snapshot);
}
