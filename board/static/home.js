import { attempt, load } from "./api.js";

const REFRESH_MS = 4000;
const text = document.getElementById("text");
const digest = document.getElementById("digest");
const maintenance = document.getElementById("maintenance");

for (const example of document.querySelectorAll("[data-words]")) {
  example.addEventListener("click", () => {
    text.value = example.dataset.words;
    text.focus();
  });
}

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
