//! What the fuzz targets check, beyond the absence of panics.

use lifelab_core::{
    Rule,
    format::{self, PairOrder, ReadOptions, Syntax},
    rule::{RuleSources, RuleSpec},
};

/// Reads `data` behind `prefix`, which steers it to one parser. An error must be safe to print, and a pattern
/// must survive being written and read again.
pub fn read(prefix: &[u8], data: &[u8]) {
    let options = ReadOptions { memory: Some(4 << 20), ..ReadOptions::default() };
    let many_states = ReadOptions {
        rule: "/2/200".parse().ok(),
        pick: Some(1),
        pairs: Some(PairOrder::Xy),
        ..options.clone()
    };
    let bytes = [prefix, data].concat();
    for options in [&options, &many_states] {
        let document = match format::read(&bytes[..], options) {
            Ok(document) => document,
            Err(error) => {
                assert_harmless(&error.to_string());
                continue;
            }
        };
        document.warnings.iter().for_each(|warning| assert_harmless(&warning.to_string()));
        if document.snapshot.pattern.block_count() > 16 {
            continue;
        }
        for syntax in [Syntax::Rle, Syntax::Macrocell] {
            let mut written = Vec::new();
            // Only RLE can carry a rule file.
            let holds_rule = syntax == Syntax::Rle || document.snapshot.rule.file_text().is_none();
            if holds_rule && format::write(&document, syntax.into(), &mut written).is_ok() {
                let back = format::read(&written[..], &ReadOptions::default()).unwrap().snapshot;
                assert_eq!(back.rule_string(), document.snapshot.rule_string());
                assert_eq!(
                    (back.pattern, &back.generation),
                    (document.snapshot.pattern.clone(), &document.snapshot.generation)
                );
            }
        }
    }
}

/// Reads a rule string. Its canonical form must mean the same rule.
pub fn rule_string(text: &str) {
    match RuleSpec::parse(text, &RuleSources::default()) {
        Ok(spec) => assert_eq!(spec.rule.to_string().parse::<Rule>().unwrap(), spec.rule),
        Err(error) => drop(error.to_string()),
    }
}

/// Reads the body of a rule file.
pub fn rule_file(text: &str) {
    let sources = RuleSources { embedded: Some(format!("@RULE Fuzz\n{text}")), ..RuleSources::default() };
    match RuleSpec::parse("Fuzz", &sources) {
        Ok(spec) => assert!((2..=256).contains(&spec.rule.states())),
        Err(error) => drop(error.to_string()),
    }
}

fn assert_harmless(message: &str) {
    assert!(!message.contains(|character: char| character.is_control() && character != '\n'), "{message:?}");
}
