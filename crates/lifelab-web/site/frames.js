// Lets an idle page sleep.
//
// eframe asks for an animation frame sixty times a second, even when it has nothing to paint. So its requests are
// held back from shortly after the last frame until there is input, a message, or a frame that egui has scheduled.

const LINGER_MILLISECONDS = 250;

const INPUT = `pointerdown pointerup mousemove mouseleave touchstart touchmove touchend touchcancel wheel gesturechange
  keydown keyup input compositionupdate compositionend cut copy paste dragover dragleave drop focus blur resize
  visibilitychange pageshow`.split(/\s+/);

const [request, cancel] = [requestAnimationFrame.bind(window), cancelAnimationFrame.bind(window)];

/** Held requests have negative numbers. @type {Map<number, FrameRequestCallback>} */
const held = new Map();
let lastNumber = 0;
let awakeUntil = 0;
/** @type {number | undefined} */
let alarm;

window.requestAnimationFrame = (callback) => {
  if (performance.now() < awakeUntil) return request(callback);
  held.set(--lastNumber, callback);
  return lastNumber;
};

window.cancelAnimationFrame = (number) => held.delete(number) || cancel(number);

export function wake() {
  awakeUntil = performance.now() + LINGER_MILLISECONDS;
  for (const number of held.keys()) {
    request((time) => {
      const callback = held.get(number);
      held.delete(number);
      callback?.(time);
    });
  }
}

/** Notes that a frame has ended, and when the next is wanted. @param {number} milliseconds */
export function wakeIn(milliseconds) {
  wake();
  clearTimeout(alarm);
  if (milliseconds < 2 ** 31) alarm = setTimeout(wake, milliseconds);
}

for (const type of INPUT) addEventListener(type, wake, { capture: true, passive: true });
