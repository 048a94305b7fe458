//! The operations as a binding sees them: JSON in, and JSON out.

use std::{fs, sync::atomic::AtomicBool};

use lifelab_core::{
    Error, ErrorKind, Options, Remedy,
    format::Choice,
    open::Start,
    operations::{self, Reply},
};

fn call(name: &str, request: &str, pattern: Option<Start>) -> Result<Reply, Error> {
    operations::call(name, request, pattern, Options::default(), &())
}

#[test]
fn a_run_reports_its_keys_in_order_and_its_integers_in_full() {
    let reply = call("run", r#"{"source": {"name": "glider"}, "generations": "4e30"}"#, None).unwrap();
    let far = format!("1{}", "0".repeat(30));
    let expected = format!(
        r#"{{"rule":"B3/S23","grid":{{"width":null,"height":null,"edges":"infinite"}},"start":{{"generation":0,"population":5}},"seed":null,"generation":4{},"population":5,"bounding_box":{{"x":-{far},"y":-{far},"width":3,"height":3}},"background":null,"stopped":"generations","outcome":{{"kind":"running","since":null,"period":null,"dx":null,"dy":null}},"objects":null,"other_cells":null,"growth":null,"growth_exponent":null,"engine":"#,
        &far[1..]
    );
    assert_eq!(reply.report[..expected.len()], expected);
}

#[test]
fn a_pattern_passes_from_one_operation_to_the_next() {
    let opened = call("open", r#"{"source": {"text": "bo$2bo$3o!"}}"#, None).unwrap();
    let turned = call("convert", r#"{"flip": "left-right", "trim": true}"#, opened.pattern).unwrap().pattern;
    assert_eq!(call("save", r#"{"format": "cells"}"#, turned.clone()).unwrap().contents, b".O.\nO..\nOOO\n");
    let identity = call("identify", r#"{"generations": 1e2}"#, turned.clone()).unwrap();
    assert!(identity.report.contains(r#""dx":-1,"dy":1"#) && identity.text.starts_with("It is a spaceship."));
    for (request, signature) in [
        (r#"{"pixels": 40}"#, &b"\x89PNG"[..]),
        (r#"{"format": "gif", "pixels": "40x30"}"#, b"GIF89a"),
        (r#"{"format": "svg", "plot": true, "generations": 8}"#, b"<"),
    ] {
        assert!(call("draw", request, turned.clone()).unwrap().contents.starts_with(signature), "{request}");
    }
}

#[test]
fn a_random_start_reports_its_seed() {
    let request =
        r#"{"random": "30%", "size": "20x10", "seed": 7, "lattice": "hexagonal", "generations": 0}"#;
    let report = call("run", request, None).unwrap().report;
    assert!(report.starts_with(r#"{"rule":"B2/S34H:T20,10""#) && report.contains(r#""seed":7,"#), "{report}");
}

#[test]
fn an_error_has_its_kind_and_its_remedy_and_names_no_option() {
    let not_found = ErrorKind::System(std::io::ErrorKind::NotFound);
    for (name, request, kind, remedy) in [
        ("open", r#"{"source": {"path": "glidr"}}"#, not_found, Some(Remedy::FindPattern(Some("glider")))),
        ("open", r#"{"source": {"name": "acorn"}, "seed": 1}"#, ErrorKind::Usage, Some(Remedy::OneStart)),
        ("open", r#"{"source": {"name": "acorn"}, "size": 3}"#, ErrorKind::Input, Some(Remedy::LargerGrid)),
        (
            "open",
            r#"{"source": {"text": "4,2\n2,3\n4,3\n"}}"#,
            ErrorKind::Input,
            Some(Remedy::Choose(Choice::PairOrder)),
        ),
        ("open", r#"{"edges": "round"}"#, ErrorKind::Usage, None),
        ("run", r#"{"generations": 1.5}"#, ErrorKind::Usage, None),
        ("draw", r#"{"format": "gif", "follow": true}"#, ErrorKind::Usage, Some(Remedy::DropFollow)),
        ("rule", r#"{"rule": "nonsense"}"#, ErrorKind::Usage, Some(Remedy::FindRule)),
        ("fly", "{}", ErrorKind::Usage, None),
    ] {
        let error = call(name, request, None).unwrap_err();
        assert_eq!((error.kind(), error.remedy()), (kind, remedy), "{request}: {error}");
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn dead_edges_under_b0_get_a_notice_from_every_source() {
    for source in [r#""random""#, r#""empty""#, r#"{"name": "block"}"#, r#"{"text": "2o!"}"#] {
        let remedies = |grid: &str| {
            let request = format!(r#"{{"source": {source}, "size": 12, {grid}}}"#);
            call("open", &request, None)
                .unwrap()
                .notices
                .iter()
                .map(|notice| notice.remedy)
                .collect::<Vec<_>>()
        };
        assert_eq!(remedies(r#""rule": "B03/S23", "edges": "dead""#), [Some(Remedy::ClearBorder)]);
        assert_eq!(remedies(r#""rule": "B03/S23:P12,12""#), [Some(Remedy::ClearBorder)]);
        assert_eq!([remedies(r#""rule": "B03/S23""#), remedies(r#""edges": "dead""#)], [[], []]);
    }
}

#[test]
fn saving_spares_a_file_that_holds_more_and_one_that_a_cancelled_animation_would_replace() {
    let folder = tempfile::tempdir().unwrap();
    let (notes, film) = (folder.path().join("notes.rle"), folder.path().join("old.gif"));
    let texts = ["My notes.\n\nx = 3, y = 1\n3o!\n", "an older animation"];
    [&notes, &film].into_iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
    let start = call("open", &format!(r#"{{"source": {{"path": {notes:?}}}}}"#), None).unwrap().pattern;

    let error = call("save", &format!(r#"{{"path": {notes:?}}}"#), start.clone()).unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::Overwrite));
    let (request, cancelled) = (format!(r#"{{"path": {film:?}}}"#), AtomicBool::new(true));
    let error =
        operations::call("save", &request, start.clone(), Options::default(), &cancelled).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert_eq!([&notes, &film].map(|path| fs::read_to_string(path).unwrap()), texts);
    let other = format!(r#"{{"source": {{"name": "glider"}}, "path": {notes:?}}}"#);
    assert_eq!(call("save", &other, None).unwrap_err().remedy(), Some(Remedy::Overwrite));

    call("save", &format!(r#"{{"path": {notes:?}, "overwrite": true}}"#), start).unwrap();
    assert!(!fs::read_to_string(notes).unwrap().contains("My notes"));
}
