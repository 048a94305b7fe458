// Where the browser and eframe would get in each other's way.

/** With Ctrl or Cmd. eframe claims O and S, and no page can have N. */
const SHORTCUTS = ["a", "k", "r", "y", "z", "5"];

/** Chromium's device mode gives a size in the real screen's pixels, so the app would be drawn for a tiny phone. */
function correctEmulatedSize() {
  const exact = Object.getOwnPropertyDescriptor(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  if (!exact) return;
  Object.defineProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize", {
    get() {
      const [sizes, { width, height }] = [exact.get.call(this), this.contentRect];
      const [inlineSize, blockSize] = [width, height].map((side) => ({ value: Math.round(side * devicePixelRatio) }));
      const isRight = Math.abs(sizes[0].inlineSize - inlineSize.value) <= 2;
      return isRight ? sizes : [Object.create(ResizeObserverSize.prototype, { inlineSize, blockSize })];
    },
  });
}

/** @param {HTMLCanvasElement} canvas */
export function adapt(canvas) {
  correctEmulatedSize();

  // eframe reports a finger twice, first as a mouse. That would draw a cell at the start of each pinch.
  /** @param {PointerEvent} event */
  const leaveToTouch = (event) => {
    const isRepeated = event.type === "pointerdown" || !event.isPrimary;
    if (event.target === canvas && isRepeated && event.pointerType === "touch") {
      event.stopPropagation();
    }
  };
  addEventListener("pointerdown", leaveToTouch, { capture: true });
  addEventListener("pointerup", leaveToTouch, { capture: true });

  canvas.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && SHORTCUTS.includes(event.key);
    if (isShortcut || event.key === "F1") event.preventDefault();
  });
}
