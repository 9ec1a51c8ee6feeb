// Keeps one whole release of the page for use offline.
//
// A release's files are in a folder named after their contents, and the page names that folder. So
// whichever copy of the page loads, it gets its own files, and those never need checking for changes.

/** What the page needs, within the release's folder. The build fills it in. */
declare const PAGE_FILES: string[];

interface LastingEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// TypeScript's own declarations for workers cannot share a program with those of the DOM.
const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: LastingEvent) => void): void;
};

const site = worker.registration.scope;
/** Several sites may share an origin, and so its caches. */
const cachePrefix = `optplay ${site} `;
const cacheName = cachePrefix + RELEASE;
/** Milliseconds that a slow network gets before the kept page is shown. */
const patience = 3000;

/** Fails unless it has all of one release, which leaves the previous worker in charge. */
async function install() {
  const page = await fetch(site, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE)) throw new Error("the page is of another release");
  const cache = await caches.open(cacheName);
  try {
    await cache.addAll(PAGE_FILES.map((file) => `${RELEASE}/${file}`));
  } catch (error) {
    // An empty cache would later be spared in place of a real release.
    if (!(await cache.match(site))) await caches.delete(cacheName);
    throw error;
  }
  await cache.put(site, page);
  await worker.skipWaiting();
}

/** Spares the release before this one, since a tab that still shows it may restart its engine. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function newestPage(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, patience));
  const response = await Promise.race([fresh.catch(() => undefined), timeout]);
  if (response && response.status < 500) return response;
  return (await caches.match(site, { cacheName, ignoreVary: true })) ?? fresh;
}

async function releaseFile(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(site)) return;
  const path = request.url.slice(site.length).replace(/[?#].*/, "");
  if (path === "" || path === "index.html") event.respondWith(newestPage(request));
  else if (path.startsWith("release-")) event.respondWith(releaseFile(request));
});
