// A stage file, edited at its checkpoint. Nothing that was typed, here or elsewhere, is lost.

import { attempt, call } from "./api.js";

const STALE = "The file was changed elsewhere, so your edit is not saved. Your text is still in the box: take what you want from the other, then replace it.";
const UNSEEN = "The file was changed elsewhere. This is how it reads now: look it over, then go on.";

/** Take over the textarea in `form`. `save` throws unless the file then reads as the box does. */
export function edit(form) {
  const part = (id) => form.querySelector(`#${id}`);
  const box = part("editor");
  const address = box.dataset.file;
  let version;
  let theirs;
  let saved = "";

  const dirty = () => box.value !== saved;

  function take(file) {
    box.value = file.text;
    box.readOnly = false;
    box.setSelectionRange(0, 0);
    [saved, version] = [box.value, file.version];
  }

  async function save() {
    if (!dirty()) {
      const file = await call("GET", address);
      if (file.version === version) return;
      take(file);
      throw new Error(UNSEEN);
    }
    const text = box.value;
    try {
      ({ version } = await call("PUT", address, { text, version }));
    } catch (error) {
      if (error.status !== 409) throw error;
      theirs = await call("GET", address);
      if (theirs.version === version) throw error;
      part("theirs").textContent = theirs.text;
      part("conflict").hidden = false;
      throw new Error(STALE);
    }
    saved = text;
    part("conflict").hidden = true;
    part("saved").textContent = "Saved";
  }

  box.addEventListener("input", () => {
    part("saved").textContent = dirty() ? "Not saved yet" : "";
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit(form.querySelector(".primary"));
  });
  part("save").addEventListener("click", () => attempt(form, save));
  part("keep-mine").addEventListener("click", async () => {
    version = theirs.version;
    await attempt(form, save);
    box.focus();
  });
  attempt(form, async () => take(await call("GET", address)));
  return { form, dirty, save };
}
