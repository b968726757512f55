// The server's JSON API and event streams. Pages import this as a module.

const EVENTS = [
  "status", "chunk", "tool_call", "tool_result", "consult", "review", "checkpoint", "artifact",
  "done", "error",
];
const UNREACHABLE = "The server does not answer. Check that it is running, then try again.";
const SIGNED_OUT = "The server does not know this browser. Reload the page to sign in; copy any text that you have typed first.";

async function request(address, options) {
  const headers = { "X-Requested-With": "board", ...options?.headers };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const cause = response.status === 401 ? SIGNED_OUT : body.error;
  const error = new Error(cause ?? `The server answered ${response.status}. Reload the page.`);
  throw Object.assign(error, { status: response.status, html: body.html });
}

/** The reply to a JSON call, `as` that type. A refusal throws an Error with the server's words and `status`. */
export async function call(method, address, body, as = "application/json") {
  const headers = { "Content-Type": "application/json", Accept: as };
  const sent = method === "GET" ? {} : { headers, body: JSON.stringify(body ?? {}) };
  return (await request(address, { method, ...sent }))[as.startsWith("text/") ? "text" : "json"]();
}

/** Replace an element's content with a fragment that the server rendered, and so escaped. */
export async function load(element, address) {
  element.innerHTML = await (await request(address)).text();
}

/**
 * Do `work` with `place` marked busy, and show a failure in the `.error` element within it.
 * While one attempt is under way, another in the same place is ignored.
 */
export async function attempt(place, work) {
  if (place.ariaBusy === "true") return undefined;
  let shown = place.querySelector(".error");
  if (!shown) {
    shown = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    place.append(shown);
  }
  shown.textContent = "";
  place.ariaBusy = "true";
  try {
    return await work();
  } catch (error) {
    // The server has worded it for the board, and so escaped it.
    shown[error.html ? "innerHTML" : "textContent"] = error.html || error.message;
    return undefined;
  } finally {
    place.ariaBusy = null;
  }
}

/**
 * Follow a run until it ends or parks, and resolve with the `complete` event's data.
 * `handlers` holds a function for each event of interest, called with its data and id, and
 * perhaps `connection(up)`. The browser reconnects by itself, and misses nothing.
 */
export function follow(run, handlers = {}) {
  const source = new EventSource(`/runs/${encodeURIComponent(run)}/stream`);
  return new Promise((resolve, reject) => {
    for (const name of EVENTS) {
      source.addEventListener(name, (event) => {
        // A lost connection is also named `error`, but it has no data.
        if (event.data) handlers[name]?.(JSON.parse(event.data), Number(event.lastEventId));
      });
    }
    source.addEventListener("open", () => handlers.connection?.(true));
    source.addEventListener("error", (event) => {
      if (event.data) return;
      handlers.connection?.(false);
      if (source.readyState === EventSource.CLOSED) {
        reject(new Error("The run can no longer be followed. Reload the page."));
      }
    });
    source.addEventListener("complete", (event) => {
      source.close();
      resolve(JSON.parse(event.data));
    });
  });
}
