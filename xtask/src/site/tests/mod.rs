//! The built site in Chromium. With `LIFELAB_SCREENSHOTS=FOLDER`, pictures of it are left there.

#[cfg(unix)]
mod classroom;
mod recovery;

use std::{fs, path::PathBuf, sync::LazyLock};

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

use super::{Chromium, Screen, Server, tab::Tab};

static SITE: LazyLock<String> =
    LazyLock::new(|| Server::start(&super::build().unwrap().folder, 0).unwrap().address);

const PHONE: Screen = Screen { width: 390, height: 780, is_phone: true };

const R_PENTOMINO: &str = "#N Five\nx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n";

impl Chromium {
    fn visit(&self, address: &str, screen: Screen) -> Result<Tab<'_>> {
        let tab = self.tab(screen)?;
        tab.go_to(address)?;
        tab.until("lifelab")?;
        Ok(tab)
    }

    fn file(&self, name: &str, content: &str) -> Result<PathBuf> {
        fs::write(self.downloads().join(name), content)?;
        Ok(self.downloads().join(name))
    }

    fn allow_clipboard(&self, setting: &str) -> Result<()> {
        for name in ["clipboard-read", "clipboard-write"] {
            self.call(
                None,
                "Browser.setPermission",
                json!({ "permission": { "name": name }, "setting": setting }),
            )?;
        }
        Ok(())
    }

    /// No request has left the site, from a page or a worker. One that the policy blocked would be in the log.
    fn assert_kept_to_itself(&self) {
        let requests = self.events("Network.requestWillBeSent");
        let addresses: Vec<_> =
            requests.iter().map(|event| event["request"]["url"].as_str().unwrap()).collect();
        assert!(addresses.iter().any(|address| address.ends_with(".wasm")), "{addresses:?}");
        assert!(addresses.iter().all(|address| address.starts_with(&*SITE)), "{addresses:?}");
        let mut errors = self.events("Log.entryAdded");
        errors.retain(|event| event["entry"]["level"] == "error");
        errors.extend(self.events("Runtime.exceptionThrown"));
        assert!(errors.is_empty(), "{}", json!(errors));
    }
}

impl Tab<'_> {
    fn shows(&self, generation: u64, population: u64) -> Result<()> {
        self.until(&format!(
            "lifelab.isAnswered && lifelab.generation == {generation} && lifelab.population == {population}"
        ))
        .map(drop)
    }

    /// Clicks a row of cells into an empty world.
    fn draw_row(&self, length: u64) -> Result<()> {
        self.press("Draw your own")?;
        let [x, y] = self.find("Cells")?;
        self.shows(0, 0)?;
        let pitch = self.evaluate("2 ** lifelab.zoom / devicePixelRatio")?.as_f64().context("no zoom")?;
        (0..length)
            .try_for_each(|cell| self.drag(&[[x + (cell as f64 + 0.25) * pitch, y + 0.25 * pitch]]))?;
        self.shows(0, length)?;
        // The drawing is stored a moment after its last cell.
        self.until(&format!(
            "new TextDecoder().decode(history.state.drawing.bytes).includes('cells {length}')"
        ))
        .map(drop)
    }

    /// Long enough apart for the first click to have had its effect.
    fn double_click(&self, label: &str) -> Result<()> {
        let [x, y] = self.find(label)?;
        for count in [1, 2] {
            for (kind, buttons) in [("mousePressed", 1), ("mouseReleased", 0)] {
                let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": count });
                self.call("Input.dispatchMouseEvent", event)?;
            }
            std::thread::sleep(std::time::Duration::from_millis(120));
        }
        Ok(())
    }

    fn reload(&self) -> Result<()> {
        self.evaluate("window.isOld = true")?;
        self.call("Page.reload", json!({}))?;
        self.until("!window.isOld && lifelab").map(drop)
    }

    fn before_loading(&self, script: &str) -> Result<()> {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script })).map(drop)
    }

    fn says(&self, words: &str) -> Result<()> {
        self.until(&format!("document.body.innerText.includes({})", json!(words))).map(drop)
    }

    fn photograph(&self, name: &str) -> Result<()> {
        let Some(folder) = std::env::var_os("LIFELAB_SCREENSHOTS").map(PathBuf::from) else { return Ok(()) };
        let picture = self.call("Page.captureScreenshot", json!({}))?;
        let picture = BASE64_STANDARD.decode(picture["data"].as_str().context("no picture")?)?;
        Ok(fs::write(folder.join(name).with_extension("png"), picture)?)
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_drawing_runs_survives_a_reload_and_travels_in_a_link() -> Result<()> {
    let chromium = Chromium::start()?;
    chromium.allow_clipboard("granted")?;
    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    tab.photograph("desktop-start")?;
    tab.draw_row(4)?;
    tab.key("c")?;
    tab.press("Play")?;
    tab.until("!lifelab.isPlaying && lifelab.generation >= 2 && lifelab.population == 6")?;
    tab.until("document.title.includes('Generation')")?;
    tab.photograph("desktop-beehive")?;

    tab.reload()?;
    assert_eq!(chromium.events("Page.javascriptDialogOpening").len(), 1, "leaving unsaved work asks first");
    tab.shows(0, 4)?;
    tab.until("lifelab.showsCounts")?;

    tab.press("File")?;
    tab.press("Copy a share link")?;
    let link: String =
        serde_json::from_value(tab.until("navigator.clipboard.readText().then(it => it || null)")?)?;
    assert!(link.starts_with(&format!("{}#v1=", *SITE)), "{link}");
    let friend = chromium.visit(&link, Screen::DESKTOP)?;
    friend.shows(0, 4)?;
    friend.reload()?;
    friend.shows(0, 4)?;
    friend.call("Page.close", json!({}))?;

    // A link that is followed in the same tab leaves the drawing alone until the user agrees.
    tab.press("Cells")?;
    tab.until("lifelab.population != 4")?;
    tab.go_to(&link)?;
    tab.press("Cancel")?;
    tab.until("lifelab.isAnswered && lifelab.population != 4 && !location.hash")?;
    tab.go_to(&link)?;
    tab.press("Discard")?;
    tab.shows(0, 4)?;

    tab.go_to(&link[..link.len() - 9])?;
    tab.find("That did not work")?;
    tab.shows(0, 4)?;
    chromium.assert_kept_to_itself();
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn files_and_text_go_in_and_out() -> Result<()> {
    let chromium = Chromium::start()?;
    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    tab.call("Page.setInterceptFileChooserDialog", json!({ "enabled": true }))?;
    tab.press("Open a file")?;
    tab.until("picker.onchange")?;
    let input =
        chromium.events("Page.fileChooserOpened").pop().context("no file dialog")?["backendNodeId"].take();
    let file = chromium.file("upload.rle", R_PENTOMINO)?;
    tab.call("DOM.setFileInputFiles", json!({ "backendNodeId": input, "files": [file] }))?;
    tab.shows(0, 5)?;

    // This is far enough for HashLife, with its 64-bit arithmetic, on a 32-bit machine.
    tab.key("g")?;
    tab.find("Go to a generation")?;
    tab.call("Input.insertText", json!({ "text": "2^40" }))?;
    tab.key("Enter")?;
    tab.shows(1 << 40, 116)?;
    tab.key("Ctrl+r")?;
    tab.shows(0, 5)?;

    let download = |name: &str| {
        tab.press("Save as")?;
        tab.find(&format!("Sent {name}"))?;
        let (path, start) = (chromium.downloads().join(name), std::time::Instant::now());
        while fs::read(&path).unwrap_or_default().is_empty() && start.elapsed() < super::chromium::PATIENCE {
            std::thread::sleep(std::time::Duration::from_millis(40));
        }
        anyhow::Ok(fs::read(path)?)
    };
    tab.key("Ctrl+s")?;
    assert_eq!(String::from_utf8(download("Five.rle")?)?.lines().last(), R_PENTOMINO.lines().last());
    for (kind, name, signature) in
        [("PNG picture", "Five.png", &b"\x89PNG"[..]), ("GIF animation", "Five.gif", b"GIF89a")]
    {
        tab.drop_file(&chromium.file("Five.cells", "OOO\n")?)?;
        tab.shows(0, 3)?;
        tab.key("Ctrl+s")?;
        tab.press(kind)?;
        assert!(download(name)?.starts_with(signature), "{name}");
    }

    chromium.allow_clipboard("granted")?;
    tab.evaluate(&format!("navigator.clipboard.writeText({})", json!(R_PENTOMINO)))?;
    tab.press("File")?;
    tab.press("Open the clipboard")?;
    tab.shows(0, 5)?;

    chromium.allow_clipboard("denied")?;
    tab.press("File")?;
    tab.press("Open the clipboard")?;
    tab.says("Paste here")?;
    tab.call("Input.insertText", json!({ "text": "x = 2, y = 2\n2o$2o!" }))?;
    tab.photograph("desktop-clipboard")?;
    tab.evaluate("document.querySelector('dialog button').click()")?;
    tab.shows(0, 4)?;

    let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    tab.drop_file(&chromium.file("Fade.rule", table)?)?;
    tab.until("lifelab.rule == 'Fade'")?;
    tab.drop_file(&chromium.file("fading.rle", "x = 3, y = 1, rule = Fade:T9,9\nA.B!")?)?;
    tab.until("lifelab.rule == 'Fade:T9,9' && lifelab.population == 2")?;

    let post = format!(
        "Two finds:\n[code]\n#N Block\nx = 2, y = 2\n2o$2o!\n[/code]\n[code]\n{R_PENTOMINO}[/code]\n"
    );
    tab.drop_file(&chromium.file("post.txt", &post)?)?;
    tab.find("2. Five")?;
    tab.photograph("desktop-question")?;
    tab.press("1. Block")?;
    tab.shows(0, 4)?;

    tab.drop_file(&chromium.file("bad.rle", "x = 3, y = 3, rule = nonsense\n3o!")?)?;
    tab.find("That did not work")?;
    tab.shows(0, 4)?;
    chromium.assert_kept_to_itself();
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn fingers_draw_and_pinch_on_a_phone() -> Result<()> {
    let chromium = Chromium::start()?;
    let tab = chromium.visit(&SITE, PHONE)?;
    tab.photograph("phone-start")?;
    tab.draw_row(3)?;
    let ([x, y], zoom) = (tab.find("Cells")?, tab.evaluate("lifelab.zoom")?);
    let apart = |gap: f64| vec![[x - gap, y + 90.0], [x + gap, y + 90.0]];
    tab.touch(&[vec![[x - 40.0, y + 90.0]], apart(40.0), apart(40.5), apart(60.0), apart(80.0)])?;
    tab.until(&format!("Math.abs(lifelab.zoom - {zoom} - 1) < 0.1"))?;
    tab.shows(0, 3)?;

    tab.press("Step")?;
    tab.shows(1, 3)?;
    tab.drag(&[[x - 150.0, y - 200.0], [x, y - 200.0], [x + 150.0, y - 200.0]])?;
    tab.until("lifelab.population > 6")?;
    tab.photograph("phone-drawing")?;
    tab.press("Undo")?;
    tab.shows(1, 3)?;
    tab.press("Menu")?;
    tab.find("Copy a share link")?;
    tab.photograph("phone-menu")?;
    chromium.assert_kept_to_itself();
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn each_tab_keeps_its_own_drawing() -> Result<()> {
    let chromium = Chromium::start()?;
    let first = chromium.visit(&SITE, Screen::DESKTOP)?;
    first.draw_row(2)?;
    let second = chromium.visit(&SITE, Screen::DESKTOP)?;
    second.draw_row(3)?;
    first.reload()?;
    first.shows(0, 2)?;
    second.reload()?;
    second.shows(0, 3)?;

    first.call("Page.close", json!({}))?;
    second.until("navigator.locks.query().then(locks => locks.held.length == 1 || null)")?;
    chromium.visit(&SITE, Screen::DESKTOP)?.shows(0, 2)
}

#[test]
#[ignore = "needs Chromium"]
fn a_drawing_survives_a_reload_when_storage_is_full_or_refused() -> Result<()> {
    for (is_full, cause) in [(true, "is full"), (false, "is turned off")] {
        let chromium = Chromium::start()?;
        let tab = chromium.tab(Screen::DESKTOP)?;
        if is_full {
            tab.call("Storage.overrideQuotaForOrigin", json!({ "origin": *SITE, "quotaSize": 1 }))?;
        } else {
            tab.before_loading("indexedDB.open = () => { throw new DOMException('no', 'SecurityError') }")?;
        }
        tab.go_to(&SITE)?;
        tab.until("lifelab")?;
        tab.draw_row(1)?;
        tab.until(&format!("lifelab.controls.some(it => it.label.includes('{cause}'))"))?;
        tab.photograph("desktop-storage")?;
        tab.key("Escape")?;
        tab.key("c")?;
        tab.until("lifelab.showsCounts")?;
        tab.reload()?;
        tab.shows(0, 1)?;
        tab.until("lifelab.showsCounts")?;
    }
    Ok(())
}

#[test]
#[ignore = "needs Chromium"]
fn what_stops_the_app_is_explained() -> Result<()> {
    let chromium = Chromium::start()?;
    for (script, words) in [
        ("WebAssembly.validate = () => false", "needs WebAssembly with SIMD"),
        ("HTMLCanvasElement.prototype.getContext = () => null", "needs WebGL"),
        ("fetch = async () => new Response('', { status: 404 })", "could not be loaded"),
    ] {
        let tab = chromium.tab(Screen::DESKTOP)?;
        tab.before_loading(script)?;
        tab.go_to(&SITE)?;
        tab.says(words)?;
    }

    let tab = chromium.visit(&SITE, Screen::DESKTOP)?;
    tab.draw_row(2)?;
    let targets = chromium.events("Target.attachedToTarget");
    let worker =
        targets.iter().rfind(|target| target["targetInfo"]["type"] == "worker").context("no worker")?;
    let crash = json!({ "expression": "setTimeout(() => { throw new Error('out of order') })" });
    chromium.call(worker["sessionId"].as_str(), "Runtime.evaluate", crash)?;
    tab.says("engine has stopped")?;
    tab.photograph("desktop-stopped")?;
    tab.reload()?;
    tab.shows(0, 2)
}
