//! That the browser loses no work.

use super::*;

const RELEASED_DRAWING: &[u8] = include_bytes!("../../../../crates/lifelab-app/tests/released/unsaved-0");
const RELEASED_SETTINGS: &[u8] =
    include_bytes!("../../../../crates/lifelab-app/tests/released/settings.json");
const RELEASED_LINK: &str = include_str!("../../../../crates/lifelab-app/tests/released/share-link.txt");

/// A function that puts a request to the site's records, and gives a promise of the answer.
const RECORDS: &str = "(ask => new Promise(done => indexedDB.open('lifelab', 1).onsuccess = ({ target: { result } }) => {
    const transaction = result.transaction('slots', 'readwrite'), request = ask(transaction.objectStore('slots'));
    transaction.oncomplete = () => (result.close(), done(request.result));
}))";

/// A record as the first release stored it.
fn record(bytes: &[u8]) -> String {
    format!("{{ time: Date.now(), bytes: Uint8Array.from({bytes:?}) }}")
}

impl Tab<'_> {
    fn plant(&self, key: &str, bytes: &[u8]) -> Result<()> {
        self.evaluate(&format!("{RECORDS}(records => records.put({}, '{key}'))", record(bytes))).map(drop)
    }

    /// Waits until so many stored records have this text.
    fn has_stored(&self, count: usize, text: &str) -> Result<()> {
        let has_text = format!("it => new TextDecoder().decode(it.bytes).includes({})", json!(text));
        self.until(&format!(
            "{RECORDS}(records => records.getAll()).then(all => all.filter({has_text}).length == {count} || null)"
        ))
        .map(drop)
    }

    fn sees(&self, words: &str) -> Result<()> {
        self.until(&format!("lifelab.controls.some(it => it.label.includes({}))", json!(words))).map(drop)
    }

    /// Closes the tab, and waits in another until its lock is free.
    fn close(self, other: &Tab) -> Result<()> {
        let key = self.evaluate("'lifelab ' + history.state.key")?;
        self.call("Page.close", json!({}))?;
        other
            .until(&format!(
                "navigator.locks.query().then(({{ held }}) => held.every(it => it.name != {key}) || null)"
            ))
            .map(drop)
    }
}

#[test]
#[ignore = "needs Chromium"]
fn what_the_first_release_stored_opens_and_undo_does_not_delete_it() -> Result<()> {
    let chromium = Chromium::start()?;
    let first = chromium.visit(&SITE, Screen::DESKTOP)?;
    first.plant("settings", RELEASED_SETTINGS)?;
    first.plant("drawing 1 0.5", RELEASED_DRAWING)?;
    let tab = chromium.visit(&format!("{}#{}", *SITE, RELEASED_LINK.trim()), Screen::DESKTOP)?;
    tab.until("lifelab.population == 7 && lifelab.rule == 'B3/S23:T40,30' && lifelab.showsCounts")?;
    tab.press("Open my drawing")?;
    tab.shows(1, 4)?;
    tab.key("Ctrl+z")?;
    tab.has_stored(1, "name Two tries")?;
    tab.reload()?;
    tab.until("lifelab.hasUnsavedWork && lifelab.rule == 'B36/S23:T9,9'")?;

    // A tab that was open when the site was updated has its drawing in its history.
    let state = format!("{{ version: 1, key: 'drawing 2 0.5', drawing: {} }}", record(RELEASED_DRAWING));
    first.evaluate(&format!("history.replaceState({state}, '')"))?;
    first.reload()?;
    first.shows(1, 4)?;
    chromium.assert_kept_to_itself();
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn every_left_drawing_is_offered_and_none_is_overwritten() -> Result<()> {
    let chromium = Chromium::start()?;
    let [watcher, two, three] = [(); 3].map(|()| chromium.visit(&SITE, Screen::DESKTOP));
    let watcher = watcher?;
    for (tab, length) in [(two?, 2), (three?, 3)] {
        tab.draw_row(length)?;
        tab.close(&watcher)?;
    }
    watcher.plant("drawing 1 0.5", b"lifelab recovery 9\n")?;

    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    tab.sees("2 cells")?;
    tab.sees("3 cells")?;
    tab.photograph("desktop-drawings")?;
    let newest = "lifelab.controls.filter(it => it.label == 'Open my drawing').sort((a, b) => a.y - b.y)[0]";
    tab.drag(&[serde_json::from_value(tab.until(&format!("(it => [it.x, it.y])({newest})"))?)?])?;
    tab.sees("later version")?;
    tab.press("OK")?;
    tab.draw_row(4)?;
    tab.drop_file(&chromium.file("five.rle", R_PENTOMINO)?)?;
    tab.find("Save your drawing?")?;
    tab.photograph("desktop-unsaved")?;
    tab.press("Keep for later")?;
    tab.shows(0, 5)?;
    for text in ["cells 2", "cells 3", "cells 4", "cells 5", "recovery 9"] {
        tab.has_stored(1, text)?;
    }

    tab.close(&watcher)?;
    let tab = chromium.visit(&SITE, PHONE)?;
    // All of them have been kept for later, so no dialog covers the start screen.
    tab.press("Unsaved drawings")?;
    tab.sees("4 cells")?;
    tab.photograph("phone-drawings")?;
    tab.has_stored(0, "cells 5")?;
    tab.press("Discard it")?;
    tab.has_stored(3, "lifelab recovery")
}

#[test]
#[ignore = "needs Chromium"]
fn a_reload_keeps_a_fill_a_file_and_a_rule_and_asks_nothing() -> Result<()> {
    let chromium = Chromium::start()?;
    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    let survives = |stored: &str| {
        tab.has_stored(1, stored)?;
        let world = "JSON.stringify([lifelab.generation, lifelab.population, lifelab.rule, lifelab.seed])";
        let before = tab.evaluate(world)?;
        // The second comes before the page has stored anything.
        for _ in 0..2 {
            tab.reload()?;
            tab.until(&format!("{world} == {before}"))?;
        }
        tab.has_stored(1, "lifelab recovery")
    };
    tab.press("Random fill")?;
    tab.press("Tiny")?;
    tab.double_click("Fill")?;
    tab.shows(0, 50)?;
    survives("seed ")?;

    // This one is too large for the tab's history.
    tab.press("File")?;
    tab.press("Random fill…")?;
    for (field, text) in [("Size", "2000"), ("Live cells: a count or %", "1500000")] {
        tab.press(field)?;
        tab.key("Ctrl+a")?;
        tab.call("Input.insertText", json!({ "text": text }))?;
    }
    tab.press("Fill")?;
    tab.shows(0, 1_500_000)?;
    survives("cells 1500000")?;

    tab.drop_file(&chromium.file("five.rle", R_PENTOMINO)?)?;
    tab.shows(0, 5)?;
    survives("name Five")?;

    tab.press("Step")?;
    tab.press("Rule")?;
    tab.press("Born with 6")?;
    tab.until("lifelab.rule == 'B36/S23'")?;
    survives("cells 6")?;
    assert_eq!(chromium.events("Page.javascriptDialogOpening").len(), 0);

    tab.press("Start screen")?;
    tab.double_click("R-pentomino")?;
    tab.until("lifelab.rule == 'B3/S23'")?;
    tab.shows(0, 5)
}

#[test]
#[ignore = "needs Chromium"]
fn a_cancelled_download_and_a_closed_database_lose_nothing() -> Result<()> {
    let chromium = Chromium::start()?;
    chromium.call(None, "Browser.setDownloadBehavior", json!({ "behavior": "deny" }))?;
    let tab = chromium.tab(Screen::DESKTOP)?;
    tab.before_loading(
        "const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...rest) {
            window.connection ??= this;
            return transaction.apply(this, rest);
        }",
    )?;
    tab.go_to(&SITE)?;
    tab.until("lifelab")?;
    tab.evaluate("connection.close()")?;
    tab.draw_row(2)?;
    tab.has_stored(1, "cells 2")?;
    let is_back = || tab.until("indexedDB.databases().then(all => all.length || null)");
    tab.evaluate("new Promise(done => indexedDB.deleteDatabase('lifelab').onsuccess = () => done(1))")?;
    is_back()?;
    tab.has_stored(1, "cells 2")?;

    tab.press("Step")?;
    tab.shows(1, 0)?;
    for (answer, unsaved) in [("Not yet", 1), ("I have the file", 0)] {
        tab.key("Ctrl+s")?;
        tab.press("Save as")?;
        tab.find("Did the file arrive?")?;
        tab.photograph("desktop-download")?;
        tab.press(answer)?;
        tab.shows(0, 2)?;
        tab.until(&format!("lifelab.hasUnsavedWork == {unsaved}"))?;
        tab.has_stored(unsaved, "unsaved 0")?;
    }

    let origin = tab.evaluate("location.origin")?;
    tab.call("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "indexeddb" }))?;
    let [x, y] = tab.find("Cells")?;
    tab.drag(&[[x - 100.0, y - 100.0]])?;
    is_back()?;
    tab.has_stored(1, "cells 3")
}

#[test]
#[ignore = "needs Chromium"]
fn a_drawing_is_stored_again_at_each_retry_after_the_browser_closes_the_database() -> Result<()> {
    let chromium = Chromium::start()?;
    let tab = chromium.tab(Screen::DESKTOP)?;
    tab.before_loading(
        "const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...rest) {
            if (this.onclose) window.connection = this;
            return transaction.apply(this, rest);
        }",
    )?;
    tab.go_to(&SITE)?;
    tab.until("lifelab")?;
    tab.draw_row(2)?;
    tab.has_stored(1, "cells 2")?;

    // The test holds the timers, and clears the records before it fires each.
    let delays = tab.evaluate(
        "(() => {
            const { setTimeout } = window;
            window.retries = [];
            window.setTimeout = (retry, delay) => retries.push({ retry, delay });
            connection.dispatchEvent(new Event('close'));
            window.setTimeout = setTimeout;
            return retries.map(it => it.delay);
        })()",
    )?;
    assert_eq!(delays, json!([0, 2000, 10000]));
    for index in 0..3 {
        tab.evaluate(&format!("{RECORDS}(records => records.clear())"))?;
        tab.has_stored(0, "cells 2")?;
        tab.evaluate(&format!("void retries[{index}].retry()"))?;
        tab.has_stored(1, "cells 2")?;
    }
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn a_drawing_is_kept_for_later_without_locks_or_without_a_database() -> Result<()> {
    for script in [
        "delete Navigator.prototype.locks",
        "indexedDB.open = () => { throw new DOMException('no', 'SecurityError') }",
    ] {
        let chromium = Chromium::start()?;
        let tab = chromium.tab(Screen::DESKTOP)?;
        tab.before_loading(script)?;
        tab.go_to(&SITE)?;
        tab.until("lifelab")?;
        tab.draw_row(1)?;
        tab.key("Escape")?;
        tab.drop_file(&chromium.file("five.rle", R_PENTOMINO)?)?;
        tab.press("Keep for later")?;
        tab.until("new TextDecoder().decode(history.state.drawing.bytes).includes('Five')")?;
        tab.reload()?;
        tab.shows(0, 5)?;
        tab.press("File")?;
        tab.press("Unsaved drawings")?;
        tab.press("Open my drawing")?;
        tab.shows(0, 1)?;
    }
    Ok(())
}
