//! The site in headless Chromium, beside the command on one thread.

use std::{thread::sleep, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{
    Bench,
    site::{self, Chromium, Screen, Server},
    table::{Cell, Table},
};

/// Times a run from the click on Play to the frame that shows its end, and the longest wait for the page meanwhile.
const STOPWATCH: &str = "window.timing = new Promise(done => addEventListener('pointerup', () => {
    const start = performance.now();
    let [last, longest, frames] = [start, 0, lifelab.frames];
    const timer = setInterval(() => {
        const now = performance.now();
        [last, longest] = [now, Math.max(longest, now - last)];
        if (Number(lifelab.generation) < END) return;
        clearInterval(timer);
        done([(now - start) / 1000, longest, lifelab.frames - frames]);
    }, 4);
}, { capture: true, once: true })); 0";

/// Times a click on Pause, up to the frame that shows the run as stopped.
const PAUSE_WATCH: &str = "window.timing = new Promise(done => addEventListener('pointerup', event => {
    const timer = setInterval(() => {
        if (!lifelab.isPlaying) clearInterval(timer), done(performance.now() - event.timeStamp);
    }, 1);
}, { capture: true, once: true })); 0";

pub fn run(bench: &Bench) -> Result<()> {
    let mut table = Table::new(
        "web",
        "A torus filled at 50%, played at full speed in a 1280x800 window, from the click on Play to the picture of \
         the last generation. The command only steps, on one thread. In ms: the page's own work for each picture, \
         its longest stall, and the answer to Pause. The use of a core is that of all of Chromium.",
        &[
            "soup",
            "generations a second",
            "the command",
            "pictures a second",
            "own work",
            "stall",
            "Pause",
            "busy after the stop, s",
            "then, % of a core",
        ],
    );
    let rows = [("B3/S23", 1024, 10_000), ("B34/S34", 1024, 30_000)];
    let mut site = None;
    for (rule, side, generations) in rows {
        let label = format!("{rule} {side}x{side}, {generations} generations");
        if !bench.wants(&table, &label) {
            continue;
        }
        let Some(chromium) = bench.peer("Chromium", Chromium::start()) else { return Ok(()) };
        let server = match &site {
            Some(server) => server,
            None => site.insert(Server::start(&site::build()?.folder, 0)?),
        };
        let soup = bench.scratch("soup.rle");
        bench.lifelab.convert(None, &format!("--rule {rule} --size {side} --random 50% --seed 1"), &soup)?;
        let native =
            bench.lifelab.stepping(Some(&soup), &format!("--generations {generations} --threads 1"))?;

        let tab = chromium.tab(Screen::DESKTOP)?;
        tab.go_to(&server.address)?;
        tab.find("Draw your own")?;
        let open = || {
            tab.drop_file(&soup)?;
            tab.until("lifelab.isAnswered && lifelab.generation == 0 && lifelab.population > 0")
        };
        open()?;
        let [x, y] = tab.find("Speed")?;
        tab.drag(&[[x, y], [x + 300.0, y]])?;
        tab.until("lifelab.pace == 'full speed'")?;
        tab.press("Play")?;
        tab.until("lifelab.generation > 2000")?;
        tab.evaluate(PAUSE_WATCH)?;
        tab.press("Pause")?;
        let pause = tab.evaluate("timing")?.as_f64();

        tab.press("Stop after")?;
        tab.call("Input.insertText", json!({ "text": generations.to_string() }))?;
        tab.key("Enter")?;
        let mut best = [f64::INFINITY; 4];
        for _ in 0..bench.settings.repeats() {
            open()?;
            tab.evaluate(&STOPWATCH.replace("END", &generations.to_string()))?;
            let before = tab.script_seconds()?;
            tab.press("Play")?;
            let [seconds, stall, frames]: [f64; 3] = serde_json::from_value(tab.evaluate("timing")?)?;
            if seconds < best[0] {
                best = [seconds, 1000.0 * (tab.script_seconds()? - before) / frames, stall, frames];
            }
            let population = tab.evaluate("lifelab.population")?;
            let expected = native.population.as_deref().context("no population")?;
            ensure!(population == expected, "the browser has {population} cells, and the command {expected}");
        }

        let share_over = |seconds: u32| -> Result<f64> {
            let before = chromium.cpu_seconds()?;
            sleep(Duration::from_secs(seconds.into()));
            Ok((chromium.cpu_seconds()? - before) / f64::from(seconds))
        };
        // A paused world first counts the generations that its graph lacks.
        let mut busy = 0.0;
        while share_over(1)? > 0.2 && busy < 60.0 {
            busy += 1.0;
        }
        let share = share_over(if bench.settings.quick { 2 } else { 10 })?;

        let ([seconds, work, stall, frames], generations) = (best, f64::from(generations));
        let figures = [generations / seconds, generations / native.seconds, frames / seconds, work, stall];
        let figures = figures.map(Some).into_iter().chain([pause, Some(busy)]).map(Cell::Number);
        table.add(&label, figures.chain([Cell::text(format!("{:.1}", 100.0 * share))]));
    }
    table.print();
    Ok(())
}
