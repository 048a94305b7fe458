//! Headless Chromium, over the DevTools protocol on a pair of pipes.

use std::{
    cell::{Cell, RefCell},
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Generous, since a test may share two cores with a compiler.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Chromium takes commands on descriptor 3 and answers on 4. It will not start its sandbox as root.
const LAUNCHER: &str = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

const FLAGS: &str = "--headless --remote-debugging-pipe --no-first-run --disable-quic --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage \
    --enable-unsafe-swiftshader";

pub struct Chromium {
    process: RefCell<Child>,
    messages: Receiver<Value>,
    last_id: Cell<u64>,
    /// Everything that it has reported, in order.
    events: RefCell<Vec<Value>>,
    folder: TempDir,
}

impl Chromium {
    /// Starts `$CHROMIUM`, or else `chromium`, with an empty profile.
    pub fn start() -> Result<Self> {
        let folder = TempDir::new()?;
        let mut command = Command::new("sh");
        command.args(["-c", LAUNCHER, "sh"]).args(FLAGS.split_whitespace());
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (output, (sender, messages)) = (process.stdout.take().context("no pipe")?, channel());
        std::thread::spawn(move || {
            let texts = BufReader::new(output).split(0).map_while(Result::ok);
            texts.flat_map(|text| serde_json::from_slice(&text)).try_for_each(|message| sender.send(message))
        });
        let chromium =
            Self { process: process.into(), messages, last_id: 0.into(), events: RefCell::default(), folder };
        let downloads = json!({ "behavior": "allow", "downloadPath": chromium.downloads() });
        chromium
            .call(None, "Browser.setDownloadBehavior", downloads)
            .context("Chromium did not start: install it, or name it in $CHROMIUM")?;
        Ok(chromium)
    }

    pub fn downloads(&self) -> &Path {
        self.folder.path()
    }

    /// Calls a method of the browser, or of the tab or worker that has this session.
    pub fn call(&self, session: Option<&str>, method: &str, parameters: Value) -> Result<Value> {
        let id = self.send(session, method, parameters)?;
        loop {
            let mut message =
                self.messages.recv_timeout(PATIENCE).with_context(|| format!("{method} hangs"))?;
            match message["id"].as_u64() {
                None => self.note(message)?,
                Some(other) if other != id => {}
                _ if message["error"].is_null() => return Ok(message["result"].take()),
                _ => bail!("{method}: {}", message["error"]),
            }
        }
    }

    /// The parameters of each event of this kind so far.
    #[cfg(test)]
    pub fn events(&self, method: &str) -> Vec<Value> {
        let events = self.events.borrow();
        events.iter().filter(|event| event["method"] == method).map(|event| event["params"].clone()).collect()
    }

    /// The processor time of all of its processes so far.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let answer = self.call(None, "SystemInfo.getProcessInfo", json!({}))?;
        let processes = answer["processInfo"].as_array().context("no processes")?;
        Ok(processes.iter().filter_map(|process| process["cpuTime"].as_f64()).sum())
    }

    fn send(&self, session: Option<&str>, method: &str, parameters: Value) -> Result<u64> {
        self.last_id.update(|id| id + 1);
        let mut message = json!({ "id": self.last_id.get(), "method": method, "params": parameters });
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        let mut process = self.process.borrow_mut();
        process.stdin.as_mut().context("no pipe")?.write_all(format!("{message}\0").as_bytes())?;
        Ok(self.last_id.get())
    }

    /// Agrees to leave any page that asks, and watches the requests of each worker from its first.
    fn note(&self, event: Value) -> Result<()> {
        if event["method"] == "Page.javascriptDialogOpening" {
            self.send(event["sessionId"].as_str(), "Page.handleJavaScriptDialog", json!({ "accept": true }))?;
        } else if event["params"]["waitingForDebugger"] == true {
            for method in ["Network.enable", "Runtime.runIfWaitingForDebugger"] {
                self.send(event["params"]["sessionId"].as_str(), method, json!({}))?;
            }
        }
        self.events.borrow_mut().push(event);
        Ok(())
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Waiting closes its pipe, and at that it ends.
        let _ = self.process.get_mut().wait();
    }
}
