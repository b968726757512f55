// The piece beside its evidence: choose a sentence, ask the gate, publish.

import { attempt, call } from "/board/static/api.js";

const $ = (id) => document.getElementById(id);
const sentences = [...document.querySelectorAll(".sentence")];
const findingOf = (sentence) => $(sentence.getAttribute("aria-controls"));
const VERDICTS = {
  GREEN: ["good", "Every check passed."],
  YELLOW: ["warn", "You will be asked about these before it goes."],
  RED: ["bad", "It cannot be published until this is mended."],
};
let chosen;

function make(tag, className, ...content) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

const withCode = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));

/** Only the chosen sentence is a tab stop, so that Tab leaves the text in one step. */
function choose(sentence) {
  chosen = sentence;
  for (const each of sentences) {
    each.tabIndex = each === sentence ? 0 : -1;
    each.ariaCurrent = each === sentence ? "true" : null;
    findingOf(each).classList.toggle("shown", each === sentence);
  }
  for (const passage of findingOf(sentence).querySelectorAll("blockquote")) {
    const near = passage.querySelector(".near")?.offsetTop ?? 0;
    passage.scrollTop = near < passage.clientHeight * 0.6 ? 0 : near - passage.clientHeight / 4;
  }
}

function visit(sentence) {
  if (!sentence) return;
  $("evidence").classList.add("open");
  choose(sentence);
  sentence.focus({ preventScroll: true });
  sentence.scrollIntoView({ block: "nearest" });
}

function nextProblem() {
  const at = sentences.indexOf(chosen) + Number($("evidence").classList.contains("open"));
  return [...sentences.slice(at), ...sentences].find((each) => each.matches(".troubled"));
}

function close() {
  $("evidence").classList.remove("open");
  chosen.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !event.target.matches(".sentence")) return;
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (step) visit(sentences[sentences.indexOf(chosen) + step]);
  else if (event.key.toLowerCase() === "n") visit(nextProblem());
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
}

async function askTheGate() {
  $("verdict").replaceChildren(make("p", "muted", make("span", "spinner"), " Checking…"));
  const asking = call("POST", "/faculties/vitals", { article: $("publish").dataset.article });
  const { verdict, reasons } = await asking.finally(() => $("verdict").replaceChildren());
  const [tone, meaning] = VERDICTS[verdict];
  const badge = (level) => make("span", `badge ${VERDICTS[level][0]}`, level);
  const items = reasons.map(({ level, message, mend }) =>
    make("li", "", badge(level), " ", message, make("p", "muted small", ...withCode(mend))));
  $("verdict").append(make("p", `notice ${tone}`, make("strong", "", verdict), ". ", meaning));
  if (items.length) $("verdict").append(make("ul", "list reasons", ...items));
  $("deliver").querySelector("button").disabled = verdict === "RED";
}

if (sentences.length) {
  const worstFirst = [".unsupported", ".doubtful", ".troubled", "*"];
  choose(worstFirst.flatMap((kind) => sentences.filter((each) => each.matches(kind)))[0]);
  for (const sentence of sentences) {
    sentence.addEventListener("click", (event) => {
      event.preventDefault();
      visit(sentence);
    });
  }
  $("piece").addEventListener("keydown", onKey);
  $("close-evidence").addEventListener("click", close);
  $("next-problem")?.addEventListener("click", () => visit(nextProblem()));
}
if ($("check")) $("check").addEventListener("click", () => attempt($("gate"), askTheGate));
else if ($("gate")) attempt($("gate"), askTheGate);
