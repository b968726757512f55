// Keep a page true without a reload. What has not changed stays as the reader left it.

import { load } from "./api.js";

const BETWEEN_LOOKS = 2000;
const main = document.querySelector("main[data-pulse]");
const rendered = new WeakMap();
let turn = Promise.resolve();

/** Note each part as the server sent it, before a reader opens it or types in it. */
export function remember(element) {
  if (element.matches("[data-parts]")) [...element.children].forEach(remember);
  else rendered.set(element, element.outerHTML);
  return element;
}

/** Make the children of `shown` those of `fresh`. `swap` replaces one that has changed. */
export function patch(shown, fresh, swap = replace) {
  const kind = (each) => `${each.tagName}#${each.id}${each.matches("[data-parts]") ? each.className : "-"}`;
  const left = [...shown.children];
  let previous = null;
  for (const part of [...fresh.children]) {
    const at = left.findIndex((each) => kind(each) === kind(part));
    let [now] = at < 0 ? [] : left.splice(at, 1);
    if (!now) now = remember(part);
    else if (now.matches("[data-parts]")) patch(now, part, swap);
    else if (rendered.get(now) !== part.outerHTML) now = swap(now, part);
    // Moving an element takes the keyboard from it, so one that is in order stays.
    const inOrder = now.parentNode === shown && (!previous || previous.compareDocumentPosition(now) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!inOrder) previous ? previous.after(now) : shown.prepend(now);
    previous = now;
  }
  for (const gone of left) if (!inUse(gone)) gone.remove();
}

const typedIn = (part) => [...part.querySelectorAll("input, textarea")].some((each) => each.type !== "checkbox" && each.value !== each.defaultValue);

function inUse(part) {
  const held = typedIn(part) || part.matches("[aria-busy=true], :has([aria-busy=true])");
  if (held && main) main.dataset.pulse = ""; // It is still out of date, so look again.
  return held;
}

export function replace(shown, fresh) {
  if (inUse(shown)) return shown;
  remember(fresh);
  const twin = (of, selector) => [...fresh.querySelectorAll(selector)].find((each) => each.cloneNode(true).isEqualNode(of));
  for (const summary of shown.querySelectorAll("[open]:not(.streamed) > summary")) twin(summary, "summary")?.parentNode.setAttribute("open", "");
  const focused = shown.contains(document.activeElement) && document.activeElement;
  shown.replaceWith(fresh);
  if (focused) (twin(focused, focused.tagName) ?? fresh.closest("[tabindex]"))?.focus({ preventScroll: true });
  return fresh;
}

/** Show the page as the server now has it. One at a time, so that an old reply never wins. */
export function refresh() {
  turn = turn.catch(() => {}).then(async () => {
    if (!main) return;
    const page = document.createElement("template");
    await load(page, location.pathname + location.search);
    const fresh = page.content.querySelector("main");
    // A template's <noscript> is parsed as markup, and the page's own as text.
    fresh.querySelector("noscript")?.remove();
    main.dataset.pulse = fresh.dataset.pulse;
    patch(main, fresh);
    await Promise.all([...main.querySelectorAll("script[src]")].map((each) => import(each.src)));
    document.dispatchEvent(new Event("board:changed"));
  });
  return turn;
}

async function look(anyway) {
  if (document.hidden || !getSelection().isCollapsed || document.querySelector("dialog[open]")) return;
  const pulse = await fetch("/board/pulse").then((reply) => (reply.ok ? reply.text() : null));
  if (pulse && (anyway || pulse !== main.dataset.pulse)) await refresh();
}

if (main) {
  remember(main);
  // A look that fails leaves the page as it is, and the next one tries again.
  const again = () => setTimeout(() => look(false).catch(() => {}).finally(again), BETWEEN_LOOKS);
  again();
  // The notes are edited in another window, which the pulse does not show.
  addEventListener("focus", () => look(true).catch(() => {}));
}
