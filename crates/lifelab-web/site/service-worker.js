// Keeps a copy of the site, so that it opens with no connection. The build fills in the two lines below.
//
// A new build takes over only once every tab of the old one is closed, since those may still load the old files.

const BUILD = "ASSETS";
const FILES = [/* FILES */];

// Several sites may share an origin, and with it their caches.
const PREFIX = `lifelab ${self.registration.scope} `;
const CACHE = PREFIX + BUILD;

/** A connection that is this slow is as good as none. */
const PATIENCE_MILLISECONDS = 3000;

addEventListener("install", (event) => {
  // Only the page itself keeps its name from one build to the next, so only it may be stale.
  const requests = [new Request("./", { cache: "no-cache" }), ...FILES];
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

addEventListener("activate", (event) => event.waitUntil(dropOldBuilds().then(() => self.clients.claim())));

async function dropOldBuilds() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
}

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = (origin + pathname).slice(self.registration.scope.length);
  if (event.request.mode === "navigate" && ["", "index.html"].includes(path)) event.respondWith(page(event.request));
  else if (FILES.includes(path)) event.respondWith(kept(path).then((copy) => copy ?? fetch(event.request)));
});

/** @param {string} path @returns {Promise<Response | undefined>} */
function kept(path) {
  return caches.match(path, { cacheName: CACHE, ignoreVary: true });
}

/** The newest page if it can be had, and otherwise the copy. @param {Request} request @returns {Promise<Response>} */
async function page(request) {
  const [fresh, copy] = [fetch(request), await kept("./")];
  if (!copy) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, copy));
  return Promise.race([fresh.then((response) => (response.status < 400 ? response : copy), () => copy), late]);
}
