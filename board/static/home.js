import { attempt, load } from "./api.js";

const maintenance = document.getElementById("maintenance");

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.words) return;
  document.getElementById("text").value = target.dataset.words;
  document.getElementById("text").focus();
});

/** Replace the content only when it differs, so that it is not announced or refocused for nothing. */
async function update(element, address) {
  const fresh = document.createElement("div");
  await load(fresh, address);
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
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
// What a finished run changed may have mended a finding.
let latest = document.querySelector("#recent a")?.href;
document.addEventListener("board:changed", () => {
  const before = latest;
  latest = document.querySelector("#recent a")?.href;
  if (latest !== before) check(false);
});
