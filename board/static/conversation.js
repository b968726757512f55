import { attempt, call, follow, load } from "./api.js";

const byId = (id) => document.getElementById(id);
const [composer, say, live, doing] = ["composer", "say", "live", "doing"].map(byId);
const { thread, verb } = byId("chat").dataset;
const address = `/board/${verb}/${encodeURIComponent(thread)}`;
const streamed = live.querySelector(".streamed");
let current = null;

const lastReply = () => [...document.querySelectorAll("#talk .reply")].at(-1);

/** Show the thread as the server now has it. False if its first turn never began. */
async function refresh() {
  const fresh = document.createElement("template");
  try {
    await load(fresh, address + location.search);
  } catch (error) {
    if (error.status === 404) return false;
    throw error;
  }
  for (const id of ["talk", "words", "side"]) byId(id).replaceWith(fresh.content.getElementById(id));
  document.title = fresh.content.querySelector("title").textContent;
  history.replaceState(null, "", address + location.search);
  return true;
}

async function watch(run) {
  current = run;
  await follow(run, {
    // A status with no message opens a stage, whose text starts afresh.
    status: ({ message }) => (message ? (doing.textContent = message) : (streamed.textContent = "")),
    tool_call: ({ name }) => (doing.textContent = `Using ${name}…`),
    connection: (up) => (doing.textContent = up ? "Thinking…" : "Reconnecting…"),
    chunk({ text }) {
      const following = live.getBoundingClientRect().bottom < innerHeight;
      streamed.append(text);
      if (following) live.scrollIntoView({ block: "nearest" });
    },
  });
  return (await call("GET", `/runs/${run}`)).decision;
}

/** One turn: `begin` gives its run. Typed words go back in the box unless the thread kept them. */
function turn(begin, { shown = "", typed = "" } = {}) {
  return attempt(composer, async () => {
    if (typed) say.value = "";
    live.querySelector(".said").textContent = shown;
    streamed.textContent = "";
    doing.textContent = "Thinking…";
    live.hidden = false;
    live.scrollIntoView({ block: "nearest" });
    let decision;
    try {
      decision = await watch(await begin());
      await refresh();
    } finally {
      live.hidden = true;
      current = null;
      if (!decision?.thread && !say.value) say.value = typed;
    }
    if (!decision?.thread) throw new Error(decision?.error ?? "That turn never began. Say it again.");
    present(lastReply());
  });
}

function present(reply) {
  reply?.scrollIntoView({ block: "start" });
  if (document.activeElement === say) {
    byId("announcer").textContent = [reply, document.querySelector(".choices")].map((each) => each?.innerText ?? "").join("\n");
  } else {
    // The button that was pressed is gone. From the reply, Tab leads to the next options.
    reply?.focus({ preventScroll: true });
  }
}

/** Words answer the turn on this page, which another tab or door may have left behind. */
const saying = (words) => async () => {
  try {
    const turn = Number(byId("talk").dataset.turns);
    return (await call("POST", `/conductors/${verb}`, { thread, say: words, turn })).run_id;
  } catch (error) {
    if (error.status !== 409) throw error;
    await refresh();
    throw new Error("The thread has moved on elsewhere, so that was not sent. Reply to its last question.");
  }
};

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = say.value;
  if (typed.trim()) turn(saying(typed), { shown: typed, typed });
});

say.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});

document.addEventListener("click", (event) => {
  const { say: words, label, resume } = event.target.closest("button")?.dataset ?? {};
  if (words !== undefined) turn(saying(words || null), { shown: label ?? words });
  if (resume) turn(() => call("POST", `/runs/${resume}/answer`).then(() => resume));
});

byId("stop").addEventListener("click", () => {
  if (current) attempt(live, () => call("POST", `/runs/${current}/cancel`));
});

lastReply()?.scrollIntoView({ block: "start" });
const running = document.querySelector("[data-running]")?.dataset.running;
if (running) turn(async () => running);
