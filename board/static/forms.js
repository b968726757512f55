// A form with `data-route` runs that verb: an opinion shows below it, and a run's page opens.

import { attempt, call, follow } from "./api.js";

function given(form) {
  const values = JSON.parse(form.dataset.values ?? "{}");
  for (const { name, type, value, checked, defaultChecked } of form.querySelectorAll("[name]")) {
    if (type === "checkbox") values[name] = checked === defaultChecked ? undefined : checked;
    else if (value.trim()) values[name] = type === "textarea" ? value.split("\n").filter(Boolean) : value;
  }
  return values;
}

async function send(form, show) {
  const { route, chat } = form.dataset;
  if (route.startsWith("/faculties/")) return show(await call("POST", route, given(form), "text"));
  const { run_id: run, thread_id: thread } = await call("POST", route, given(form));
  if (chat) {
    // A thread has a page once its turn has begun. If it never does, the run's page says why.
    await follow(run, { status: ({ message }) => message && show(message) });
    const { decision } = await call("GET", `/runs/${run}`);
    if (decision?.thread) return location.assign(`/board/${chat}/${encodeURIComponent(thread)}`);
  }
  return location.assign(`/board/runs/${run}`);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.route) return;
  event.preventDefault();
  const show = (text) => form.querySelector("output")?.replaceChildren(text);
  show("");
  attempt(form, () => send(form, show));
});
