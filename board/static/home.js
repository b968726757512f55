import { attempt, call, follow, load } from "./api.js";

const REFRESH_MS = 4000;
const prompt = document.getElementById("prompt");
const text = document.getElementById("text");
const digest = document.getElementById("digest");
const maintenance = document.getElementById("maintenance");
const welcome = document.getElementById("welcome");

prompt.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!text.value.trim()) return;
  attempt(prompt, async () => {
    const { run_id: run } = await call("POST", "/conductors/route", { text: text.value });
    location.assign(`/board/runs/${run}`);
  });
});

for (const example of prompt.querySelectorAll("[data-words]")) {
  example.addEventListener("click", () => {
    text.value = example.dataset.words;
    text.focus();
  });
}

welcome?.querySelector("button").addEventListener("click", () => attempt(welcome, async () => {
  const doing = welcome.querySelector("[role=status]");
  doing.textContent = "Reading the notes…";
  try {
    const turn = { thread: `examples-${Date.now().toString(36)}`, say: "Use the example notes" };
    const { run_id: run } = await call("POST", "/conductors/journey", turn);
    await follow(run, { status: ({ message }) => message && (doing.textContent = message) });
    const { decision } = await call("GET", `/runs/${run}`);
    if (decision.error) throw new Error(decision.error);
    location.assign(`/board/journey/${turn.thread}`);
  } finally {
    doing.textContent = "";
  }
}));

/** Replace the content only when it differs, so that it is not announced or refocused for nothing. */
async function update(element, address, settled = () => true) {
  const fresh = document.createElement("div");
  await load(fresh, address);
  if (settled() && fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}

function check(again) {
  return attempt(maintenance, async () => {
    const reading = maintenance.querySelector("[role=status]");
    await update(reading, `/board/maintenance?again=${again}`);
    // The server holds each of these for a moment, which paces the loop.
    while (reading.querySelector("[data-pending]")) await update(reading, "/board/maintenance");
  });
}

maintenance.querySelector("button").addEventListener("click", () => check(true));
check(false);

const idle = () => !document.hidden && !digest.querySelector(":focus, [open]") && getSelection().isCollapsed;
// A refresh that fails leaves the last digest, and the next one tries again.
setInterval(() => idle() && update(digest, "/board/digest", idle).catch(() => {}), REFRESH_MS);
