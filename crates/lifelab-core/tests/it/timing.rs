//! The statistics of timings, tables of them, and timing engines.

use std::{cell::Cell, sync::atomic::AtomicBool, time::Duration};

use lifelab_core::{
    EngineKind,
    analysis::timing::{
        MannWhitney, Method, Sample, Size, TableOptions, Timer, TimerError, Timings, Unit, Welch,
    },
};

use crate::{
    engines::on,
    random_rules::{Random, parse},
};

const LOOP: [f64; 8] = [0.534, 0.554, 0.571, 0.528, 0.569, 0.564, 0.566, 0.596];
const VECTOR: [f64; 8] = [0.513, 0.538, 0.518, 0.514, 0.518, 0.528, 0.527, 0.522];

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance * expected.abs();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?} != {expected:?}"
    );
}

/// The figures are those of R 4.2's `t.test`: t, degrees of freedom, p and the interval.
#[test]
fn welchs_test_gives_the_values_of_r() {
    let series =
        |last: u32, value: fn(f64) -> f64| (1..=last).map(|index| value(index.into())).collect::<Vec<_>>();
    #[rustfmt::skip]
    let cases = [
        (LOOP.to_vec(), VECTOR.to_vec(), [4.62582462986, 9.05647866777, 0.00122364863181, 0.0194345915725, 0.0565654084275]),
        (vec![1.0, 2.0], vec![1.5, 4.0, 9.0], [-1.47441956155, 2.1993698639, 0.267459544016, -12.2626717606, 5.59600509395]),
        (vec![5.0; 3], vec![4.0, 4.5, 6.5, 7.0], [-0.679366220487, 3.0, 0.545627401275, -2.84221706152, 1.84221706152]),
        (series(40, |i| 1e-6 * (100.0 + i % 7.0)), series(40, |i| 1e-6 * (2.0 + i % 3.0 / 10.0)),
            [325.111081775, 39.1351995938, 8.9881960725e-69, 1.00272316156e-4, 1.01527683844e-4]),
        (series(20_000, |i| i % 11.0), series(30_000, |i| i % 13.0 - 0.95),
            [-1.60978553621, 47287.4604621, 0.107451358826, -0.110988992271, 0.0108889922709]),
    ];
    for (first, second, expected) in cases {
        let Welch { t, freedom, p, interval: [low, high], .. } = Welch::test(&first, &second).unwrap();
        assert_close(&[t, freedom, p, low, high], &expected, 1e-7);
    }
    assert_eq!(Welch::test(&[1.0], &[2.0, 3.0]), None);
    assert_eq!(Welch::test(&[0.1; 7], &[0.3; 9]), None);
}

/// The figures are W and p of R 4.2's `wilcox.test`. For small samples with ties, p is from listing every way to
/// choose the first sample, with R's `combn`.
#[test]
fn the_mann_whitney_test_gives_the_values_of_r() {
    let series =
        |last: u32, value: fn(f64) -> f64| (1..=last).map(|index| value(index.into())).collect::<Vec<_>>();
    let untied = vec![0.513, 0.538, 0.518, 0.514, 0.519, 0.529, 0.527, 0.522];
    for (first, second, expected) in [
        (LOOP.to_vec(), untied, [61.0, 0.0010878010878]),
        (series(40, |i| i), series(40, |i| i * 1.3 + 0.05), [609.0, 0.0666004286102]),
        (series(49, |i| i), series(49, |i| i + 49.0), [0.0, 7.85002919296e-29]),
        (series(60, |i| i % 7.0), series(20, |i| i % 9.0 + 1.0), [372.0, 0.010796541868]),
        (series(20_000, |i| i % 11.0), series(30_000, |i| i % 13.0 - 1.0), [300000208.0, 0.999894955545]),
        (vec![1., 1., 1., 2., 2., 1., 3.], vec![2., 2., 3., 3., 3., 2., 1., 4.], [12.5, 0.0904428904429]),
        (vec![5.0; 4], vec![3.0; 4], [16.0, 0.0285714285714]),
        (vec![2., 2., 3., 2., 2., 2.], vec![2., 2., 1., 1., 2.], [22.5, 0.242424242424]),
        (vec![1.0; 60], vec![1.0; 5], [150.0, 1.0]),
    ] {
        let MannWhitney { u, p, pairs } = MannWhitney::test(&first, &second).unwrap();
        let swapped = MannWhitney::test(&second, &first).unwrap();
        assert_close(&[u, p, pairs - swapped.u, swapped.p], &[expected, expected].concat(), 1e-7);
    }
    assert_eq!(MannWhitney::test(&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0, 7.0]), None);
}

#[test]
fn quartiles_are_those_of_r() {
    let quantiles = |seconds: &[f64]| Sample { method: String::new(), seconds: seconds.to_vec() }.quantiles();
    assert_close(&quantiles(&LOOP), &[0.528, 0.549, 0.565, 0.5695, 0.596], 1e-12);
    assert_close(&quantiles(&VECTOR[..7]), &[0.513, 0.516, 0.518, 0.5275, 0.538], 1e-12);
}

fn read(text: &str) -> Result<Timings, String> {
    let read = Timings::read(text.as_bytes(), "file", &TableOptions::default());
    read.map(|(timings, _)| timings).map_err(|error| error.to_string())
}

#[test]
fn a_winner_must_be_shown_to_beat_every_other() {
    let winner = |text: &str| read(text).unwrap().cases[0].winner().map(|sample| sample.method.clone());
    assert_eq!(winner("a,b,c\n2.0,1.0,3.0\n2.1,1.1,3.1\n2.2,1.2,3.2").as_deref(), Some("b"));
    // The next slower one is beaten, but the slowest scatters too much.
    assert_eq!(winner("a,b,c\n2.0,1.0,0.1\n2.1,1.1,3.1\n2.2,1.2,9.2"), None);
    // The medians are equal, and one slow run gives b the greater mean.
    let rows = "2,1\n".repeat(9) + &"2,2\n".repeat(3) + &"3,2\n".repeat(8);
    assert_eq!(winner(&format!("a,b\n{rows}3,900")).as_deref(), Some("b"));
}

#[test]
fn growth_is_the_slope_at_the_larger_sizes() {
    let mut timings = Timings::default();
    for side in [64u32, 2, 4, 32, 8, 16] {
        let time = f64::from(side.pow(3)).max(600.0);
        timings.record(Some(&Size::of_grid(side.into(), side.into())), "cubic", time);
    }
    assert_close(&[timings.growth("cubic").unwrap()], &[1.5], 1e-12);
}

#[test]
fn tables_are_read_as_programs_and_people_write_them() {
    for text in [
        "\"\",\"loop\",\"vector\"\n\"1\",0.5,0.25\n\"2\",0.75,0.125\n\"3\",1.5,2",
        "\"\";\"loop\";\"vector\"\r\n\"1\";0,5;0,25\r\n\"2\";0,75;0,125\r\n\"3\";1,5;2\r\n",
        "\"loop\" \"vector\"\n\"1\" 0.5 0.25\n\"2\" 0.75 0.125\n\"3\" 1.5 2",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"loop\",0.5,0.75,1.5\n\"vector\",0.25,0.125,2",
        "\"\",\"values\",\"ind\"\n\"1\",0.5,\"loop\"\n\"2\",0.75,\"loop\"\n\"3\",1.5,\"loop\"\n\"4\",0.25,\"vector\"\n\"5\",0.125,\"vector\"\n\"6\",2,\"vector\"",
        "\"expr\",\"time\"\nloop,5e8\nvector,2.5e8\nloop,750000000\nvector,1.25e8\nvector,2e9\nloop,1.5e9",
        ",loop,vector\n0,0.5,0.25\n1,0.75,0.125\n2,1.5,2.0\n",
        "# loop vector\n5.0e-01 2.5e-01\n7.5e-01 1.25e-01\n1.5e+00 2.0e+00\n",
        "method,rep,timeMs\nloop,1,500\nloop,2,750\nloop,3,1500\nvector,1,250\nvector,2,125\nvector,3,2000",
        "method,user,elapsed,note\nloop,9,0.5,\nloop,8,0.75,slow\nloop,9,1.5,\nvector,7,0.25,\nvector,9,0.125,\nvector,9,2,",
        "method,time,unit\nloop,500,ms\nloop,0.75,s\nloop,1.5,s\nvector,250,ms\nvector,125000,us\nvector,2,s",
        "\u{feff}sep=;\nMy timings;;\n;;\nRun;loop (ms);vector [µs]\n1;500;250000\n2;750;125000\n3;1500;2000000\n;;\nAverage;916,7;791667",
        "Run\tloop\tvector\n\tms\ts\nfirst\t500\t0.25\nsecond\t750\t0.125\nthird\t1500\t2",
        "loop,vector\n\"0,5\",\"0,25\"\n\"0,75\",\"0,125\"\n\"1,5\",2",
        "loop,vector\r500 ms,0.25s\r750 ms,NA\rloop,vector\r1.5 s,125 ms\r,2 s",
        ",loop,vector\nrun 1,0.5,0.25\nrun 2,0.75,0.125\nrun 3,1.5,2",
        "method,1,2,3,mean\nloop,0.5,0.75,1.5,0.9\nvector,0.25,0.125,2,0.8",
        "machine,loop,vector\nmine,0.5,0.25\nmine,0.75,0.125\nmine,1.5,2",
    ] {
        let timings = read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!((timings.methods(), timings.cases.len()), (vec!["loop", "vector"], 1), "{text}");
        let seconds: Vec<f64> =
            timings.cases[0].samples.iter().flat_map(|sample| sample.seconds.clone()).collect();
        assert_eq!(seconds, [0.5, 0.75, 1.5, 0.25, 0.125, 2.0], "{text}");
    }
}

#[test]
fn methods_without_names_are_called_by_their_places() {
    for (text, names, runs) in [
        ("0.5,0.25\n0.75,0.125\n1.5,2", &["column 1", "column 2"][..], 3),
        ("0.5,0.75,1.5\n0.25,0.125,2", &["row 1", "row 2"], 3),
        ("1,0.5,0.25\n2,0.75,0.125\n3,1.5,2", &["column 1", "column 2"], 3),
        (",0,1\n0,0.5,0.25\n1,0.75,0.125", &["0", "1"], 2),
        ("0.5,0.75,1.5", &["file"], 3),
        // Methods may have the names of other things.
        ("repeat,function,sum,Bo's\n0.5,0.6,0.7,1\n0.6,0.7,0.8,1", &["repeat", "function", "sum", "Bo's"], 2),
        ("loop,0.5\nsum,0.2\nloop,0.6\nsum,0.3", &["loop", "sum"], 2),
        ("\"x\"\n0,5\n1,75\n", &["file"], 2),
        ("Time in ms\n12\n13\n", &["file"], 2),
        (
            "\"\",\"V1\",\"V2\"\n\"user.self\",1,2\n\"sys.self\",0,0\n\"elapsed\",1.5,2.5\n\"user.child\",0,0",
            &["file"],
            2,
        ),
        ("user.self,sys.self,elapsed\n1,0,1.5\n2,0,2.5", &["file"], 2),
        ("version,time\n1,0.5\n1,0.6\n2,0.3\n2,0.4", &["1", "2"], 2),
        ("language,method,time\nR,loop,5\nR,loop,6\nC,loop,3\nC,loop,4", &["R loop", "C loop"], 2),
    ] {
        let timings = read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(
            (&timings.methods()[..], timings.cases[0].samples[0].seconds.len()),
            (names, runs),
            "{text}"
        );
    }
}

#[test]
fn sizes_are_never_pooled() {
    for text in [
        "n,loop\n10,1.0\n10,1.0\n20,4.0\n20,4.0",
        "method,size,seconds\nloop,10,1\nloop,20,4",
        "method,size,seconds\nloop,5x2,1\nloop,5x4,4",
        "method,size,run 1,run 2\nloop,10,1,1\nloop,20,4,4",
    ] {
        assert_close(&[read(text).unwrap().growth("loop").unwrap()], &[2.0], 1e-12);
    }
}

#[test]
fn doubtful_tables_are_refused_with_the_cause() {
    for (text, cause) in [
        ("", "no times"),
        ("loop,vector\n", "no times"),
        ("PK\u{3}\u{4}\0\0", "not a text file"),
        ("loop,vector\n0.5,0.2\n\n0.6,crashed\n0.7,0.3", "line 4: \"crashed\" is not a time"),
        ("loop,vector\n0.5,-0.2\n0.6,0.3", "line 2: \"-0.2\" is not a time"),
        ("loop,vector\n\"1,250\",900\n\"1,300\",950", "decimals or thousands"),
        ("loop;vector\n1.250;900,5\n1.300;950", "decimals or thousands"),
        ("command,mean,stddev,median,user,system,min,max\na,1.5,1,1,1,1,1,1\nb,2.5,1,1,1,1,1,1", "summaries"),
        (",loop\ncount,40\nmean,0.5\nstd,0.1\n25%,0.4", "summaries"),
        ("method,cpu,gpu\na,1.5,2\na,2.5,3", "which of the columns"),
        (",small,large\nloop,1.5,2\nvector,2.5,3", "rows or the columns"),
        ("method,time\nloop,1.5\nloop,1.6\n,2.5", "line 4: this row has a time but no method"),
        ("[1] 0.5 0.6\n[3] 0.7 0.8", "write.csv"),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.contains(cause), "{error}\n{text}");
    }
    let options = TableOptions { unit: Some(Unit::Milliseconds), column: Some("GPU".into()) };
    let (timings, _) = Timings::read(&b"method,cpu,gpu\na,1.5,2\na,2.5,3"[..], "", &options).unwrap();
    assert_eq!(timings.cases[0].samples[0].seconds, [0.002, 0.003]);
}

#[test]
fn methods_take_turns_and_short_runs_are_repeated() {
    let methods = [EngineKind::Loop, EngineKind::Sparse, EngineKind::Dense]
        .map(|engine| Method { name: engine.to_string(), options: on(engine) });
    let start = Random::new(1).soup(&parse("B3/S23"), "T8,8".parse().unwrap(), 0);
    let (now, tick) = (Cell::new(Duration::ZERO), Cell::new(Duration::from_micros(100)));
    let (growth, generations, stop) = (Cell::new(Duration::ZERO), 2u8.into(), AtomicBool::new(false));
    let clock = || {
        tick.set(tick.get() + growth.get());
        now.replace(now.get() + tick.get())
    };
    let mut timer = Timer::new(&methods, &generations, &clock, &stop);
    for measurement in timer.replicate(&start).unwrap() {
        assert_close(
            &[measurement.seconds, measurement.setup_seconds, measurement.repeats.into()],
            &[1e-4, 1e-4, 5.0],
            1e-9,
        );
    }
    // With a clock that slows down, whoever goes first is the quickest.
    growth.set(Duration::from_micros(1));
    for first in [1, 2, 0] {
        let measurements = timer.replicate(&start).unwrap();
        assert!(measurements.iter().all(|measurement| measurement.seconds >= measurements[first].seconds));
    }
    let stopped = AtomicBool::new(true);
    assert_eq!(
        Timer::new(&methods, &generations, &clock, &stopped).replicate(&start),
        Err(TimerError::Cancelled)
    );
}
