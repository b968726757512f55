// A form with `data-route` runs that verb, and one with `data-post` calls that route.

import { attempt, call, follow, load } from "./api.js";
import { refresh } from "./live.js";

const $ = (id) => document.getElementById(id);
const answerOf = (form) => form.parentNode.querySelector(":scope > .answer");

async function given(form, button) {
  const values = { ...JSON.parse(form.dataset.values ?? "{}"), ...JSON.parse(button?.dataset.values ?? "{}") };
  for (const { name, type, value, checked, defaultChecked, dataset } of form.querySelectorAll("[name]")) {
    if (type === "checkbox") values[name] = checked === defaultChecked ? undefined : checked;
    else if (!value.trim()) continue;
    else if ("pasted" in dataset) values[name] = (await call("POST", "/pasted", { text: value })).id;
    else values[name] = "many" in dataset ? value.split("\n").filter(Boolean) : value;
  }
  return values;
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function agreed(question, words) {
  $("confirm-question").textContent = question;
  $("confirm-yes").textContent = words;
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => $("confirm").addEventListener("close", () => resolve($("confirm").returnValue === "yes"), { once: true }));
}

async function consult(form, values, show) {
  const { route, save } = form.dataset;
  show("Working…");
  const reply = await call("POST", route, values, save ? "text/plain" : "text/html").finally(() => show(""));
  if (save) {
    download(save, `${reply}\n`);
    return show(`Saved as ${save}`);
  }
  answerOf(form).innerHTML = reply;
  // So that it is still there on coming back from a citation.
  if (!("auto" in form.dataset)) history.replaceState({ ...history.state, [form.id]: reply }, "");
  return form.dispatchEvent(new Event("board:answered", { bubbles: true }));
}

/** Resolves with the run's id if it has ended well, and this page is to say so. */
async function start(form, values, show) {
  const { route, chat, stay } = form.dataset;
  const { run_id: run, thread_id: thread } = await call("POST", route, values);
  if (chat || stay !== undefined) {
    show("Working…");
    await follow(run, { status: ({ message }) => message && show(message) }).finally(() => show(""));
    const { status, decision } = await call("GET", `/runs/${run}`);
    // A thread has a page once its turn has begun. If it never does, the run's page says why.
    if (decision?.thread) return location.assign(`/board/${chat}/${encodeURIComponent(thread)}`);
    if (!chat && status === "done") return run;
    if (!chat && status === "failed") {
      const said = document.createElement("div");
      await load(said, `/board/runs/${run}/outcome`);
      await call("POST", `/runs/${run}/dismiss`); // It has been seen, beside its form.
      throw Object.assign(new Error(), { html: [...said.querySelectorAll("p, pre")].map((each) => each.innerHTML).join("\n") });
    }
  }
  return location.assign(`/board/runs/${run}`);
}

const typed = (form) => String(new URLSearchParams(new FormData(form)));

async function send(form, button) {
  const { route, post, confirm } = form.dataset;
  if (confirm && !(await agreed(confirm, button.textContent))) return;
  const show = (text) => form.querySelector("output")?.replaceChildren(text);
  const sent = typed(form);
  const done = await attempt(form, async () => {
    if (post) return call("POST", post);
    const values = await given(form, button);
    return route.startsWith("/faculties/") ? void (await consult(form, values, show)) : start(form, values, show);
  });
  if (!done) return;
  if (typed(form) === sent) form.reset();
  await attempt($("flash"), async () => {
    $("flash").replaceChildren();
    await refresh();
    if (post) return;
    await load($("flash"), `/board/runs/${done}/outcome`);
    $("flash").focus();
  });
}

const sending = new WeakMap();

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.route && !form.dataset.post) return;
  event.preventDefault();
  // While one is under way, the same again is a double click, and anything else waits its turn.
  const [earlier, fields] = [sending.get(form), typed(form)];
  if (earlier?.fields === fields) return;
  const own = { fields, ended: Promise.resolve(earlier?.ended).then(() => send(form, submitter)) };
  sending.set(form, own);
  await own.ended;
  if (sending.get(form) === own) sending.delete(form);
});

document.addEventListener("click", async ({ target }) => {
  const text = target.closest(".copyable")?.querySelector("pre");
  if (!text) return;
  if (target.dataset.save) download(target.dataset.save, text.textContent);
  if (!("copy" in target.dataset)) return;
  try {
    await navigator.clipboard.writeText(text.textContent);
    target.textContent = "Copied";
  } catch {
    // A page that came over plain HTTP from another machine has no clipboard.
    getSelection().selectAllChildren(text);
    target.textContent = "Selected: copy it";
  }
  setTimeout(() => (target.textContent = "Copy"), 3000);
});

const asked = new WeakSet();
function askUnbidden() {
  for (const form of document.querySelectorAll("form[data-auto]")) {
    if (!asked.has(form)) send(form);
    asked.add(form);
  }
}

document.addEventListener("board:changed", askUnbidden);
askUnbidden();
for (const [id, html] of Object.entries(history.state ?? {})) if ($(id)) answerOf($(id)).innerHTML = html;
