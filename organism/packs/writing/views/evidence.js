// The piece beside its evidence: choose a sentence, by pointer or by keyboard.

const $ = (id) => document.getElementById(id);
const findingOf = (sentence) => $(sentence.getAttribute("aria-controls"));
let sentences;
let chosen;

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
    passage.scrollTop = near < passage.clientHeight / 3 ? 0 : near - passage.clientHeight / 6;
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

/** The board replaces the piece when it changes, so this runs again then. */
function begin() {
  sentences = [...document.querySelectorAll(".sentence")];
  if (!sentences.length || chosen?.isConnected) return;
  const worstFirst = [".unsupported", ".doubtful", ".troubled", "*"];
  choose(worstFirst.flatMap((kind) => sentences.filter((each) => each.matches(kind)))[0]);
}

document.addEventListener("click", (event) => {
  const sentence = event.target.closest(".sentence");
  if (sentence) event.preventDefault();
  if (event.target.id === "close-evidence") close();
  else visit(event.target.id === "next-problem" ? nextProblem() : sentence);
});
document.addEventListener("keydown", onKey);
document.addEventListener("board:changed", begin);
begin();
