//! The site in a tab, worked with a mouse, fingers and keys. `?inspect` makes it say what is on its canvas.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::chromium::{Chromium, PATIENCE};

pub type Point = [f64; 2];

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: u32,
    pub height: u32,
    /// A phone has fingers, and two pixels to a point.
    pub is_phone: bool,
}

impl Screen {
    pub const DESKTOP: Self = Self { width: 1280, height: 800, is_phone: false };
}

pub struct Tab<'a> {
    chromium: &'a Chromium,
    session: String,
    screen: Screen,
}

impl Chromium {
    /// A blank tab in a window of its own.
    pub fn tab(&self, screen: Screen) -> Result<Tab<'_>> {
        let target =
            self.call(None, "Target.createTarget", json!({ "url": "about:blank", "newWindow": true }))?;
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        let session = self.call(None, "Target.attachToTarget", attach)?["sessionId"].take();
        let tab = Tab { chromium: self, session: serde_json::from_value(session)?, screen };
        for domain in ["Page", "Network", "Log", "Runtime", "Performance"] {
            tab.call(&format!("{domain}.enable"), json!({}))?;
        }
        let Screen { width, height, is_phone } = screen;
        tab.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": height, "deviceScaleFactor": 1 + u8::from(is_phone), "mobile": is_phone }),
        )?;
        tab.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": is_phone, "maxTouchPoints": 5 }))?;
        tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }))?;
        tab.call(
            "Target.setAutoAttach",
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }),
        )?;
        Ok(tab)
    }
}

impl Tab<'_> {
    pub fn call(&self, method: &str, parameters: Value) -> Result<Value> {
        self.chromium.call(Some(&self.session), method, parameters)
    }

    /// The value of a JavaScript expression, or of the promise that it makes.
    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        let parameters = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", parameters)?;
        ensure!(answer["exceptionDetails"].is_null(), "{expression}: {}", answer["exceptionDetails"]);
        Ok(answer["result"]["value"].take())
    }

    /// Waits for an expression to be truthy, and returns its value. Meanwhile it may throw, as a page loads.
    pub fn until(&self, expression: &str) -> Result<Value> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            match self.evaluate(&format!("({expression}) || null")) {
                Ok(Value::Null) | Err(_) => std::thread::sleep(Duration::from_millis(40)),
                value => return value,
            }
        }
        let labels = "window.lifelab?.controls.map(it => it.label).join('|')";
        let shown = self
            .evaluate(&format!("[document.body.innerText, {{ ...window.lifelab, controls: {labels} }}]"))?;
        bail!("{expression} never held; the page has {shown}")
    }

    /// How long the page has run its scripts and WebAssembly so far.
    pub fn script_seconds(&self) -> Result<f64> {
        let answer = self.call("Performance.getMetrics", json!({}))?;
        let mut metrics = answer["metrics"].as_array().into_iter().flatten();
        let metric = metrics.find(|metric| metric["name"] == "ScriptDuration");
        metric.and_then(|metric| metric["value"].as_f64()).context("no ScriptDuration")
    }

    /// Goes to the site, or to a share link.
    pub fn go_to(&self, address: &str) -> Result<()> {
        let (site, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        self.call("Page.navigate", json!({ "url": format!("{site}?inspect{fragment}") })).map(drop)
    }

    /// Waits for a control whose label starts with `label` to hold still, and returns its middle.
    pub fn find(&self, label: &str) -> Result<Point> {
        let label = json!(label);
        let control = format!(
            "lifelab.controls.find(it => it.label == {label}) ?? lifelab.controls.find(it => it.label.startsWith({label}))"
        );
        let mut last = Value::Null;
        loop {
            let place = self.until(&format!("(it => [it.x, it.y])({control})"))?;
            if place == last {
                return serde_json::from_value(place).context("no place");
            }
            last = place;
            self.settle()?;
        }
    }

    /// Clicks or taps a control.
    pub fn press(&self, label: &str) -> Result<()> {
        self.drag(&[self.find(label)?])
    }

    /// Presses at the first point, and lets go at the last.
    pub fn drag(&self, points: &[Point]) -> Result<()> {
        if self.screen.is_phone {
            return self.touch(&points.iter().map(|&point| vec![point]).collect::<Vec<_>>());
        }
        let mouse = |kind: &str, [x, y]: Point, buttons: u8| {
            let button = if kind == "mouseMoved" && buttons == 0 { "none" } else { "left" };
            let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event).map(drop)
        };
        mouse("mouseMoved", points[0], 0)?;
        mouse("mousePressed", points[0], 1)?;
        points[1..].iter().try_for_each(|&point| mouse("mouseMoved", point, 1))?;
        mouse("mouseReleased", points[points.len() - 1], 0)?;
        self.settle()
    }

    /// Each step lists the fingers that are down. After the last, all are lifted.
    pub fn touch(&self, steps: &[Vec<Point>]) -> Result<()> {
        let mut down = 0;
        for fingers in steps.iter().chain([&Vec::new()]) {
            let kind = match std::mem::replace(&mut down, fingers.len()) {
                before if before < fingers.len() => "touchStart",
                _ if fingers.is_empty() => "touchEnd",
                _ => "touchMove",
            };
            let points: Vec<_> =
                (0..).zip(fingers).map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y })).collect();
            self.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }))?;
            self.settle()?;
        }
        Ok(())
    }

    /// Presses `Enter`, `Escape`, or a letter as in `g` and `Ctrl+s`.
    pub fn key(&self, name: &str) -> Result<()> {
        let (key, modifiers) = name.strip_prefix("Ctrl+").map_or((name, 0), |key| (key, 2));
        let text = if key.len() == 1 && modifiers == 0 { key } else { "" };
        let code = match key {
            "Enter" => 13,
            "Escape" => 27,
            letter => letter.as_bytes()[0].to_ascii_uppercase(),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event)?;
        }
        self.settle()
    }

    pub fn drop_file(&self, path: &Path) -> Result<()> {
        let data = json!({ "items": [], "files": [path], "dragOperationsMask": 1 });
        for kind in ["dragEnter", "dragOver", "drop"] {
            self.call("Input.dispatchDragEvent", json!({ "type": kind, "x": 200, "y": 200, "data": data }))?;
        }
        Ok(())
    }

    /// Lets the app paint twice. Nothing but input wakes an idle page, and a resize is the most harmless.
    fn settle(&self) -> Result<()> {
        let frame =
            "await new Promise(done => (dispatchEvent(new Event('resize')), requestAnimationFrame(done)))";
        self.evaluate(&format!("(async () => {{ {frame}; {frame} }})()")).map(drop)
    }
}
