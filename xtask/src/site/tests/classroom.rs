//! The site for a class that has no terminal, and perhaps no connection.

use std::fs;

use anyhow::Result;
use serde_json::json;

use super::{Chromium, R_PENTOMINO, SITE, Screen, Server, Tab};
use crate::cargo::workspace;

impl Tab<'_> {
    fn reports(&self, words: &str) -> Result<()> {
        self.until(&format!("lifelab.controls.some(control => control.label.includes({}))", json!(words)))
            .map(drop)
    }
}

#[test]
#[ignore = "needs Chromium"]
fn experiments_run_and_stop_and_answers_are_checked() -> Result<()> {
    let chromium = Chromium::start()?;
    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    tab.press("Experiments")?;
    tab.press("Run the batch")?;
    tab.reports("100 under each of 9 conditions")?;
    tab.photograph("batch")?;
    tab.press("Save the runs")?;
    tab.find("Sent runs.csv")?;

    tab.press("Census")?;
    tab.press("Take the census")?;
    tab.reports("xs4_33 (block)")?;
    tab.photograph("census")?;
    tab.press("Soups")?;
    tab.call("Input.insertText", json!({ "text": ",000,000" }))?;
    tab.press("Take the census")?;
    tab.press("Stop")?;
    tab.find("Take the census")?;

    tab.press("Check an answer")?;
    let start = "0,0,0,0,0,0\n0,0,0,0,0,0\n1,1,1,0,0,0\n0,0,0,0,0,0\n0,0,0,0,0,0\n";
    for name in ["first.csv", "mine.csv"] {
        tab.drop_file(&chromium.file(name, start)?)?;
        tab.reports(name)?;
    }
    tab.press("Mark")?;
    tab.reports("mine.csv: wrong")?;
    tab.photograph("check")?;
    chromium.assert_kept_to_itself();
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn back_leads_to_the_start_screen_and_forward_to_the_drawing() -> Result<()> {
    let chromium = Chromium::start()?;
    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    tab.draw_row(3)?;
    tab.evaluate("history.back()")?;
    tab.find("Draw your own")?;
    tab.evaluate("history.forward()")?;
    tab.find("Cells")?;
    tab.evaluate("history.back()")?;
    tab.find("Draw your own")?;
    tab.reload()?;
    tab.shows(0, 3)
}

#[test]
#[ignore = "needs Chromium"]
fn it_can_be_installed_and_works_once_the_server_has_lost_it() -> Result<()> {
    let (chromium, folder, _) = (Chromium::start()?, tempfile::tempdir()?, &*SITE);
    let link = folder.path().join("www");
    std::os::unix::fs::symlink(workspace().join("target/www"), &link)?;
    let address = Server::start(&link, 0)?.address;
    let tab = chromium.visit(&address, Screen::DESKTOP)?;
    tab.until("navigator.serviceWorker.controller !== null")?;
    assert_eq!(tab.call("Page.getInstallabilityErrors", json!({}))?["installabilityErrors"], json!([]));

    fs::remove_file(link)?;
    tab.call("Network.clearBrowserCache", json!({}))?;
    let tab = chromium.visit(&address, Screen::DESKTOP)?;
    tab.drop_file(&chromium.file("five.rle", R_PENTOMINO)?)?;
    tab.shows(0, 5)
}
