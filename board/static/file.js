// A file on a page of its own.

import { attempt } from "./api.js";
import { edit } from "./editor.js";

const { form, dirty, save } = edit(document.getElementById("editor").form);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(form, async () => {
    if (dirty()) await save();
    location.assign(form.dataset.back);
  });
});
addEventListener("beforeunload", (event) => dirty() && event.preventDefault());
