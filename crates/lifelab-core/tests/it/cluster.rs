//! Ranks give what one process gives. Here they are threads, and their messages go by channels.

use std::{
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use lifelab_core::{
    EngineKind, Isa, Lattice, Options, Point, Rule, Viewport, World, WorldError,
    analysis::{
        batch::{Batch, BatchError, Condition, Run},
        census::{Census, Plan, Symmetry},
        explore::Exploration,
    },
    cluster::{Cluster, Link},
    pattern::{Amount, Fill},
    rule::{RuleSources, RuleSpec},
    start::{Edges, Overrides},
};

use crate::engines::on;

type Message = (usize, Vec<u8>);

struct Channels {
    rank: usize,
    outboxes: Vec<Sender<Message>>,
    inbox: Receiver<Message>,
    sent: &'static AtomicUsize,
}

impl Link for Channels {
    fn send(&self, to: usize, message: &[u8], _: &mut dyn FnMut()) {
        self.sent.fetch_add(message.len(), Ordering::Relaxed);
        self.outboxes[to].send((self.rank, message.to_vec())).unwrap();
    }

    fn try_receive(&self) -> Option<Message> {
        self.inbox.try_recv().ok()
    }
}

/// What a test sees of its cluster.
struct Ranks {
    options: Options,
    interrupts: Vec<&'static AtomicBool>,
    /// The bytes that each has sent.
    sent: Vec<&'static AtomicUsize>,
}

fn alone() -> Options {
    Options { threads: Some(1), ..Options::default() }
}

/// Runs `lead` as rank 0. The followers have `options`, and instruction sets that differ.
fn among<T>(count: usize, options: Options, lead: impl FnOnce(&Ranks) -> T) -> T {
    let (outboxes, inboxes): (Vec<_>, Vec<_>) = (0..count).map(|_| mpsc::channel()).unzip();
    let interrupts: Vec<&AtomicBool> = (0..count).map(|_| &*Box::leak(Box::default())).collect();
    let sent: Vec<&AtomicUsize> = (0..count).map(|_| &*Box::leak(Box::default())).collect();
    let join = |(rank, inbox)| {
        let link = Channels { rank, outboxes: outboxes.clone(), inbox, sent: sent[rank] };
        &*Box::leak(Box::new(Cluster::join(Box::new(link), rank, count, interrupts[rank]).unwrap()))
    };
    let clusters: Vec<&Cluster> = inboxes.into_iter().enumerate().map(join).collect();
    let follow = |(&cluster, isa): (&&'static Cluster, Isa)| {
        thread::spawn(move || lifelab_core::cluster::serve(cluster, || Options { isa: Some(isa), ..options }))
    };
    let followers: Vec<_> =
        clusters[1..].iter().zip(Isa::available().into_iter().cycle()).map(follow).collect();
    let result =
        lead(&Ranks { options: Options { cluster: Some(clusters[0]), ..alone() }, interrupts, sent });
    clusters[0].dismiss();
    followers.into_iter().for_each(|follower| follower.join().unwrap());
    result
}

fn spec(text: &str) -> Option<RuleSpec> {
    let embedded = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
                    var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\n0,1,0,a,0,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n";
    Some(
        RuleSpec::parse(text, &RuleSources { embedded: Some(embedded.into()), folders: Vec::new() }).unwrap(),
    )
}

fn density(text: &str) -> Amount {
    Amount::Density(text.parse().unwrap())
}

fn runs(batch: &Batch, options: Options) -> Result<Vec<(usize, Run)>, BatchError> {
    let mut all = Vec::new();
    batch.run(
        options,
        &false.into(),
        |_, _| (),
        |index, runs, ()| {
            all.extend(runs.iter().map(|run| (index, run.clone())));
            Ok::<_, BatchError>(())
        },
    )?;
    Ok(all)
}

#[test]
fn a_census_is_shared_and_the_same() {
    let plan =
        Plan { rule: "B3/S238".parse::<Rule>().unwrap(), seed: 5, size: (6, 6), symmetry: Symmetry::ALL[1] };
    let census = |options| {
        let mut census = Census::new(plan.clone(), options).unwrap();
        [300, 0, 1, 1100].into_iter().for_each(|soups| census.search(soups));
        census.checkpoint()
    };
    let expected = census(alone());
    for count in [2, 4] {
        among(count, alone(), |ranks| {
            assert_eq!(census(ranks.options), expected);
            assert!(ranks.sent[1..].iter().map(|sent| sent.load(Ordering::Relaxed)).sum::<usize>() > 1000);
        });
    }
}

#[test]
fn a_batch_is_the_same_under_every_kind_of_condition() {
    let conditions = [
        ("Life", None),
        ("Mine", Some(Edges::Dead)),
        ("B2/S/3:K6*,6", None),
        ("Life", Some(Edges::Infinite)),
    ];
    let conditions = conditions.map(|(rule, edges)| {
        Condition::new(Overrides { rule: spec(rule), size: Some((6, 6)), edges }, density("40%")).unwrap()
    });
    for (replicates, series) in [(3, true), (600, false)] {
        let batch = Batch { conditions: conditions.to_vec(), replicates, seed: 2, limit: 30, series };
        assert_eq!(
            among(3, alone(), |ranks| runs(&batch, ranks.options)).unwrap(),
            runs(&batch, alone()).unwrap()
        );
    }
}

#[test]
fn a_job_that_fails_on_a_follower_goes_to_the_leader() {
    let condition =
        Condition::new(Overrides { size: Some((100, 100)), ..Overrides::default() }, density("30%"));
    let batch =
        Batch { conditions: vec![condition.unwrap()], replicates: 40, seed: 2, limit: 50, series: false };
    let cramped = |options| Options { memory: Some(100), ..options };
    among(3, cramped(alone()), |ranks| {
        assert_eq!(runs(&batch, ranks.options).unwrap(), runs(&batch, alone()).unwrap());
        assert_eq!(
            runs(&batch, cramped(ranks.options)).unwrap_err().to_string(),
            runs(&batch, cramped(alone())).unwrap_err().to_string()
        );
    });
}

#[test]
fn both_passes_of_a_search_are_the_same() {
    let exploration = Exploration { lattice: Lattice::Square, sample: 2100, seed: 1, soups: 2, sifted: 64 };
    let search = |options| {
        let mut all = Vec::new();
        let keep = |some| {
            all.extend(some);
            Ok::<_, BatchError>(())
        };
        exploration.first_pass(options, &(), keep).unwrap();
        all.sort_by_key(|candidate| !candidate.is_promising());
        exploration.second_pass(&mut all[..12], options, &()).unwrap();
        all
    };
    let expected = search(alone());
    assert!(expected.iter().any(|candidate| candidate.oscillators().count() > 0));
    assert!(among(3, alone(), |ranks| search(ranks.options)) == expected);
}

#[test]
fn an_interrupt_on_any_rank_ends_a_census_with_a_whole_prefix() {
    for rank in [0, 2] {
        let mut census = among(3, alone(), |ranks| {
            let mut census = Census::new(Plan::default(), ranks.options).unwrap();
            let interrupt = |_: &Census| {
                ranks.interrupts[rank].store(true, Ordering::Relaxed);
                Ok::<_, BatchError>(())
            };
            census.search_with(u64::MAX, ranks.interrupts[0], interrupt).unwrap();
            census
        });
        let (cut, soups) = (census.checkpoint(), census.searched());
        census = Census::new(Plan::default(), alone()).unwrap();
        census.search(soups);
        assert_eq!(cut, census.checkpoint());
    }
}

#[test]
fn bands_hold_the_cells_of_one_process() {
    let cases = [
        ("Life:T130,700", density("40%")),
        ("Life:P70,1000", Amount::Count(30_000)),
        ("Life:T64,777", Amount::Count(45_000)),
        ("B1/S1:T500,641", Amount::Count(100)),
        ("B1/S1:P500,641", density("0.05%")),
        ("B013/S0124:T66,650", density("50%")),
        ("B0123478/S01234678:P66,650", density("50%")),
        ("B2/S/3:T65,600", density("20%")),
        ("LifeHistory:T65,600", density("30%")),
        ("B2/S34H:T80,600", density("30%")),
        ("B45/S34L:T80,700", density("30%")),
        ("R3,C0,M1,S14..23,B14..18,NM:T50,330", density("45%")),
        ("Mine:P40,300", density("10%")),
        ("B34/S34:T64,5000", density("40%")),
    ];
    for (count, threads) in [(2, 1), (3, 2), (5, 1)] {
        among(count, Options { threads: Some(threads), ..alone() }, |ranks| {
            let options = Options { engine: Some(EngineKind::Dense), ..ranks.options };
            for (rule, amount) in cases {
                let fill = Fill { amount, seed: 7 };
                let start =
                    Overrides { rule: spec(rule), ..Overrides::default() }.fill(fill, None).unwrap().snapshot;
                let mut worlds = [
                    World::new(start.clone(), on(EngineKind::Dense)),
                    World::new(start.clone(), options),
                    World::filled_in_bands(start.rule.clone(), start.space, fill, options),
                ]
                .map(Result::unwrap);
                for steps in [0, 1, 70, 32] {
                    let sent = ranks.sent[1].load(Ordering::Relaxed);
                    let [whole, given, filled] = worlds.each_mut().map(|world| {
                        world.step(steps).unwrap();
                        let views = [(8, 0), (200, 3)].map(|(side, zoom)| {
                            world.draw(&Viewport {
                                corner: Point::new(-4, -4 - side as i64),
                                width: 8,
                                height: side * 2,
                                zoom,
                            })
                        });
                        let seen = (world.pattern(), world.population(), world.bounding_box(), views);
                        (-70..70).for_each(|y| world.set_state(&Point::new(0, y), 1).unwrap());
                        seen
                    });
                    assert!(whole == given && whole == filled, "{rule} on {count} ranks, after {steps} more");
                    assert!(ranks.sent[1].load(Ordering::Relaxed) > sent);
                }
            }
        });
    }
}

#[test]
fn bands_hold_a_grid_that_no_one_rank_has_room_for() {
    let (RuleSpec { rule, space, .. }, fill) =
        (spec("Life:T1024,4096").unwrap(), Fill { amount: density("50%"), seed: 1 });
    let cramped = |options| Options { memory: Some(500 << 10), ..options };
    let start = Overrides { rule: spec("Life:T1024,4096"), ..Overrides::default() }
        .fill(fill, None)
        .unwrap()
        .snapshot;
    assert!(matches!(
        World::new(start.clone(), cramped(on(EngineKind::Dense))),
        Err(WorldError::Memory { .. })
    ));

    let filled = |options| {
        World::filled_in_bands(rule.clone(), space.unwrap(), fill, options).map(|world| world.population())
    };
    assert_eq!(
        among(4, cramped(alone()), |ranks| filled(cramped(ranks.options))),
        Ok(start.pattern.population())
    );
    let refusal = among(2, cramped(alone()), |ranks| filled(ranks.options));
    assert!(matches!(refusal, Err(WorldError::Memory(shortage)) if shortage.limit == 512_000));
}
