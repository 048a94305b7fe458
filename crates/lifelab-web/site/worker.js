// Runs the session. The first message brings the compiled module, and each later one is a command.

import init, { Session, onPanic } from "./lifelab.js";

/** @type {Session} */
let session;
/** @type {number | undefined} */
let timer;
let isQueued = false;

// A message to itself lets commands in between two slices, without the 4 ms that a timer would wait.
const turns = new MessageChannel();
turns.port1.onmessage = work;

function workSoon() {
  if (!isQueued) turns.port2.postMessage(null);
  isQueued = true;
}

function deliver() {
  const events = session.takeEvents();
  const buffers = events.map((event) => event.buffer);
  if (events.length > 0) postMessage({ events }, { transfer: buffers });
}

function work() {
  isQueued = false;
  clearTimeout(timer);
  const pause = session.work();
  deliver();
  if (pause === 0) workSoon();
  else if (pause !== undefined) timer = setTimeout(workSoon, Math.min(Math.ceil(pause), 60_000));
}

onmessage = async ({ data: { module, memory } }) => {
  try {
    await init({ module_or_path: module });
    onPanic((/** @type {string} */ failure) => postMessage({ failure }));
    session = new Session(memory);
  } catch (error) {
    return postMessage({ failure: String(error) });
  }
  onmessage = ({ data }) => {
    session.handle(data);
    workSoon();
  };
  postMessage({ events: [] });
};
