// Checks what the app needs, and starts it. This is a plain script in old syntax, so that it can explain itself
// to a browser that cannot run the rest.

(function () {
  "use strict";

  /** A module whose one function takes a v128. */
  const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0];

  const cover = document.getElementById("cover");
  let hasFailed = false;

  /**
   * Covers the app with a message. The first one stays, since others follow from it.
   * @param {string} message
   * @param {unknown} [cause]
   */
  function fail(message, cause) {
    if (hasFailed) return;
    hasFailed = true;
    document.getElementById("message").textContent = message;
    document.getElementById("cause").textContent = cause ? String(cause) : "";
    document.getElementById("cause").hidden = !cause;
    document.getElementById("reload").hidden = cover.hidden = false;
    cover.querySelector("progress").hidden = true;
    document.getElementById("reload").focus();
  }

  /** @returns {boolean} */
  function hasWebGl() {
    // The app gets this same context, since a canvas has only one.
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("app"));
    // egui smooths its own edges and covers every pixel.
    const options = { antialias: false, depth: false, alpha: false };
    return Boolean(canvas.getContext("webgl2", options) || canvas.getContext("webgl", options));
  }

  document.getElementById("reload").onclick = () => location.reload();
  if (location.protocol === "file:") {
    fail("A browser runs lifelab only from a web server. Put this folder on one, or run: cargo xtask site --serve");
  } else if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    fail(
      "lifelab needs WebAssembly with SIMD, which this browser lacks or has turned off. " +
        "Use a recent Chrome, Edge, Firefox or Safari.",
    );
  } else if (!hasWebGl()) {
    fail(
      "lifelab needs WebGL, which this browser lacks or has turned off. " +
        "Turn on graphics acceleration in its settings, or use another browser.",
    );
  } else {
    import("./page.js")
      .then((page) => page.run(fail, () => (cover.hidden = !hasFailed)))
      .catch((error) => fail("lifelab could not be loaded. Check your connection, and reload.", error));
  }
})();
