// A run, live. Each event on its stream means that the server's view of it is worth fetching again.

import { attempt, call, follow, load } from "./api.js";
import { edit } from "./editor.js";
import { patch, remember, replace } from "./live.js";

const $ = (id) => document.getElementById(id);
const run = $("run").dataset.run;
const EVENTS = ["status", "chunk", "tool_call", "tool_result", "consult", "review", "artifact"];
const MOVED_ON = "The run has moved on, and your edit was not saved. Copy what you need, then reload the page.";
const BETWEEN_FETCHES = 120;
const BETWEEN_LOOKS = 4000;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
let editor;
let status;
let stale = false;
let fetching;
let following = false;

function swap(shown, fresh) {
  if (shown.id !== "now") return replace(shown, fresh);
  if (!editor?.dirty()) return turnTo(shown, fresh);
  editor.form.querySelector(".error").textContent = MOVED_ON;
  return shown;
}

/** Show the next question or the outcome, and take the keyboard there if it has nowhere else. */
function turnTo(shown, fresh) {
  shown.replaceWith(remember(fresh));
  editor = $("editor") ? edit($("editor").form) : undefined;
  const heading = fresh.querySelector("h2");
  $("announcer").textContent = heading?.textContent ?? "";
  if (heading && document.activeElement === document.body) {
    fresh.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  return fresh;
}

async function fetchView() {
  const told = await call("GET", `/runs/${run}`);
  status = told.status;
  const view = document.createElement("template");
  await load(view, `/board/runs/${run}/live?status=${status}`);
  // A reader who is at the end of the stages stays there as they grow.
  const atTheEnd = $("working").getBoundingClientRect().top < innerHeight;
  patch($("run"), view.content.firstElementChild, swap);
  if (atTheEnd && status === "running") $("working").scrollIntoView({ block: "nearest" });
  // A run that the server could not begin has no log to say why.
  if (told.error && status !== "failed") throw new Error(told.error);
}

/** One fetch at a time, however fast the events come, and always one after the last of them. */
function refresh() {
  stale = true;
  fetching ??= attempt($("connection"), async () => {
    while (stale) {
      stale = false;
      await fetchView();
      if (stale) await pause(BETWEEN_FETCHES);
    }
  }).finally(() => { fetching = undefined; });
  return fetching;
}

async function watch() {
  await refresh();
  if (following || !["running", "queued"].includes(status)) return;
  following = true;
  // A stream that cannot be had is made up for by looking now and then.
  await follow(run, Object.fromEntries(EVENTS.map((name) => [name, refresh]))).catch(() => {});
  following = false;
  await refresh();
}

const ACTIONS = {
  async cancel() {
    if (editor?.dirty()) await editor.save();
    await call("POST", `/runs/${run}/cancel`);
  },
  dismiss: () => call("POST", `/runs/${run}/dismiss`),
  async resume() {
    if (editor?.dirty()) await editor.save();
    await call("POST", `/runs/${run}/answer`);
  },
  async answer(form, button) {
    const answer = new FormData(form, button).get("answer") ?? undefined;
    if (editor?.dirty() || button?.matches(".primary")) await editor?.save();
    await call("POST", `/runs/${run}/answer`, { answer, checkpoint: form.dataset.checkpoint });
  },
};

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.action) return;
  event.preventDefault();
  attempt(event.target, async () => {
    await ACTIONS[event.target.dataset.action](event.target, event.submitter);
  }).then(watch);
});
addEventListener("beforeunload", (event) => editor?.dirty() && event.preventDefault());
// Another door may answer or resume it.
setInterval(() => document.hidden || status === "done" || watch(), BETWEEN_LOOKS);

remember($("run"));
editor = $("editor") ? edit($("editor").form) : undefined;
watch();
