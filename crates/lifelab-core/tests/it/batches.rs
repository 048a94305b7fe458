//! Batches: lanes are held to the watch, and the statistics to SciPy 1.17.

use std::sync::atomic::{AtomicBool, Ordering};

use lifelab_core::{
    EngineKind, Isa, Options, Rule, Space, World,
    analysis::batch::{Batch, BatchError, Condition, Run, RunKind, Statistics, Summary},
    pattern::{Amount, Fill},
    rule::RuleSpec,
    start::{Edges, Overrides},
};

use crate::random_rules::{Family, Random, parse};

fn batch(rule: Rule, space: Space, amount: Amount, replicates: u64, limit: u64) -> Batch {
    let overrides =
        Overrides { rule: Some(RuleSpec { rule, space: Some(space), warning: None }), ..Default::default() };
    Batch {
        conditions: vec![Condition::new(overrides, amount).unwrap()],
        replicates,
        seed: 5,
        limit,
        series: false,
    }
}

fn runs(batch: &Batch, options: Options) -> Vec<Run> {
    let mut all = Vec::new();
    let keep = |_, runs: &[Run], ()| {
        all.extend_from_slice(runs);
        Ok::<_, BatchError>(())
    };
    batch.run(options, &false.into(), |_, _| (), keep).unwrap();
    all
}

/// A named engine puts every run under a watch.
#[track_caller]
fn assert_lanes_agree(batch: &Batch) -> Vec<Run> {
    let (width, height) = batch.conditions[0].size;
    assert!(batch.replicates > width * height / 8, "so few runs would not go on lanes");
    let watched = runs(batch, Options { engine: Some(EngineKind::Dense), ..Options::default() });
    assert_eq!(watched.len() as u64, batch.replicates);
    for isa in Isa::available() {
        let side_by_side = runs(batch, Options { isa: Some(isa), ..Options::default() });
        assert_eq!(side_by_side.len(), watched.len());
        for (ours, theirs) in side_by_side.iter().zip(&watched) {
            assert_eq!(ours, theirs, "{isa}, {batch:?}");
        }
    }
    watched
}

fn percent(percent: u64) -> Amount {
    Amount::Density(format!("{percent}%").parse().unwrap())
}

#[test]
fn lanes_agree_with_the_watch_in_random_rules_and_topologies() {
    let (mut random, mut kinds) = (Random::new(61), Summary::default());
    for case in 0..120 {
        let family = random.pick(&[
            Family::BirthSurvival,
            Family::BirthOnZero,
            Family::Hensel,
            Family::Triangular,
            Family::Generations,
            Family::History,
        ]);
        let rule = if case % 3 == 0 { parse("B3/S23") } else { random.rule(family) };
        let space =
            std::iter::repeat_with(|| random.space(&rule, 1, 11)).find(|space| space.size().is_some());
        let (width, height) = space.unwrap().size().unwrap();
        let amounts = [percent(random.between(0, 100)), Amount::Count(random.between(0, width * height))];
        let limit = random.pick(&[0, 1, 5, 13, 48, 49, 130, 400]);
        let batch =
            Batch { series: case % 5 == 0, ..batch(rule, space.unwrap(), random.pick(&amounts), 16, limit) };
        assert_lanes_agree(&batch).iter().for_each(|run| kinds.add(run));
    }
    for kind in [RunKind::Extinct, RunKind::Still, RunKind::Periodic, RunKind::Running] {
        assert!(kinds.count(kind) > 50, "{kinds:?}");
    }
}

#[test]
fn lanes_agree_with_the_watch_when_they_are_refilled_or_a_row_is_several_words() {
    for (grid, amount, replicates, limit) in [
        ("T12,12", Amount::Count(50), 1100, 100_000),
        ("T8,7", percent(35), 600, 230),
        ("T70,9", percent(30), 80, 100_000),
        ("K5,67*", Amount::Count(120), 50, 3000),
        ("P32,32", Amount::Count(1), 130, 10),
    ] {
        assert_lanes_agree(&batch(Rule::default(), grid.parse().unwrap(), amount, replicates, limit));
    }
}

#[test]
fn a_run_that_has_ended_goes_on_with_its_true_populations() {
    const LIMIT: u64 = 250;
    let mut kinds = Summary::default();
    for rule in ["B3/S23", "LifeHistory", "B01245/S0125", "B013/S2", "B0123478/S01234678", "/2/3", "B4/S456L"]
    {
        for edges in [Edges::Wrap, Edges::Dead, Edges::Infinite] {
            let rule = Some(RuleSpec { rule: parse(rule), space: None, warning: None });
            let replicates = if edges == Edges::Infinite && rule.as_ref().unwrap().rule == Rule::default() {
                200
            } else {
                12
            };
            let overrides = Overrides { rule, size: Some((4, 4)), edges: Some(edges) };
            let conditions = vec![Condition::new(overrides.clone(), percent(40)).unwrap()];
            let batch = Batch { conditions, replicates, seed: 5, limit: LIMIT, series: true };
            for run in runs(&batch, Options::default()).iter().filter(|run| run.kind != RunKind::Running) {
                let start = overrides.fill(Fill { amount: percent(40), seed: run.seed }, None).unwrap();
                let mut world = World::new(start.snapshot, Options::default()).unwrap();
                let mut populations = run.populations();
                for generation in 0..=LIMIT {
                    assert_eq!(
                        populations.next().map(Into::into),
                        Some(world.population()),
                        "{generation} of {run:?}"
                    );
                    world.step(1).unwrap();
                }
                kinds.add(run);
            }
        }
    }
    assert!(
        RunKind::ALL
            .into_iter()
            .all(|kind| matches!(kind, RunKind::Running | RunKind::Exact) || kinds.count(kind) > 0),
        "{kinds:?}"
    );
}

#[test]
fn a_run_is_the_same_in_any_batch_that_holds_it() {
    let of =
        |amount, replicates| batch(Rule::default(), "T20,20".parse().unwrap(), amount, replicates, 10_000);
    let few = runs(&of(percent(30), 2), Options { threads: Some(1), ..Options::default() });
    let mut larger = of(percent(20), 600);
    larger.conditions.extend(of(percent(30), 0).conditions);
    let many = runs(&larger, Options { threads: Some(3), ..Options::default() });
    assert_eq!(few, many[600..602]);
    let mut seeds: Vec<u64> = many.iter().map(|run| run.seed).collect();
    seeds.sort_unstable();
    seeds.dedup();
    assert!(seeds.len() == 1200 && seeds[1199] < 10u64.pow(15));
}

#[test]
fn runs_that_fit_in_the_memory_one_at_a_time_are_made_on_any_number_of_threads() {
    let batch = batch(Rule::default(), "T3000,3000".parse().unwrap(), percent(30), 4, 2);
    let within = |memory: u64, threads| Options {
        engine: Some(EngineKind::Dense),
        memory: Some(memory << 20),
        threads: Some(threads),
        ..Options::default()
    };
    assert!(batch.run(within(3, 1), &false.into(), |_, _| (), |_, _, ()| Ok::<_, BatchError>(())).is_err());
    assert_eq!(runs(&batch, within(12, 4)), runs(&batch, within(12, 1)));
}

#[test]
fn a_stopped_batch_sums_up_just_what_it_delivered() {
    let endless = batch(Rule::default(), "T6,6".parse().unwrap(), percent(40), 1 << 40, 1000);
    let (stop, mut delivered) = (AtomicBool::new(false), 0);
    let count = |_, runs: &[Run], ()| {
        assert_eq!(runs[0].replicate, delivered + 1);
        delivered += runs.len() as u64;
        stop.store(true, Ordering::Relaxed);
        Ok::<_, BatchError>(())
    };
    let summaries = endless.run(Options::default(), &stop, |_, _| (), count).unwrap();
    assert!(delivered > 0 && summaries[0].runs() == delivered);
}

#[track_caller]
fn assert_close<const N: usize>(ours: [Option<f64>; N], theirs: [f64; N]) {
    let is_close = |(ours, theirs): (&Option<f64>, f64)| {
        ours.map_or(theirs.is_nan(), |ours| (ours - theirs).abs() <= 1e-8 * theirs.abs())
    };
    assert!(ours.iter().zip(theirs).all(is_close), "{ours:?} is not {theirs:?}");
}

#[test]
fn statistics_are_those_of_scipy() {
    const NONE: f64 = f64::NAN;
    // From numpy.quantile, and the confidence intervals of scipy.stats.quantile_test and ttest_1samp.
    for (size, quartiles, median, mean) in [
        (2, [0.5, 1.0, 1.5], [NONE, NONE], [-11.706204736174694, 13.706204736174694]),
        (5, [2.0, 6.0, 12.0], [NONE, NONE], [-2.0873260070612165, 18.087326007061215]),
        (6, [3.0, 9.0, 18.0], [0.0, 30.0], [-0.45722972267493667, 23.790563056008267]),
        (40, [85.5, 261.5, 517.25], [132.0, 420.0], [239.41512718519908, 422.9848728148009]),
        (101, [231.0, 473.0, 756.0], [380.0, 593.0], [429.8170082011909, 555.9453680364329]),
        (10_001, [3010.0, 5497.0, 8009.0], [5395.0, 5596.0], [5447.650015124921, 5561.4844714264245]),
        (10_002, [3010.25, 5497.0, 8009.0], [5397.0, 5596.0], [5448.181369309107, 5562.0237896591]),
        (
            1_000_000,
            [250494.0, 500513.5, 750506.25],
            [499534.0, 501493.0],
            [499937.69868775335, 501069.2869222466],
        ),
    ] {
        let ours = Statistics::of((0u64..size).map(|index| (index * index % 1009 + index, 1)), 0);
        assert_close([1, 2, 3].map(|index| ours.quantiles[index]), quartiles);
        assert_close(ours.median_interval, median);
        assert_close(ours.mean_interval, mean);
    }
    // From scipy.stats.binomtest(extinct, 10).proportion_ci(method="wilson").
    for (extinct, interval) in [
        (0, [0.0, 0.27753279986288926]),
        (3, [0.10779126740630102, 0.6032218525388546]),
        (10, [0.7224672001371109, 1.0]),
    ] {
        let mut summary = Summary::default();
        let kind = |index| if index < extinct { RunKind::Extinct } else { RunKind::Running };
        (0..10).for_each(|index| summary.add(&Run { kind: kind(index), ..Run::default() }));
        assert_close(summary.chance(RunKind::Extinct), interval);
    }
}

#[test]
fn a_figure_that_depends_on_a_censored_value_is_left_out() {
    let statistics = Statistics::of([(10, 2), (20, 3), (40, 1)], 3);
    assert_eq!(statistics.quantiles, [Some(10.0), Some(20.0), Some(20.0), None, None]);
    assert_eq!(statistics.median_interval, [Some(10.0), None]);
    assert_eq!((statistics.mean, statistics.mean_interval), (None, [None; 2]));
    assert_eq!(Statistics::of::<u64>([], 0).quantiles, [None; 5]);
}
