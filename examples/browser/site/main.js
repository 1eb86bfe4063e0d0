// Shows the view that the address names, and keeps the address in step with its form.

import { connect4 } from "./connect4.js";
import { experiment } from "./experiment.js";
import { addressOf, restore } from "./forms.js";
import { trace } from "./trace.js";

/** Each view is a function that brings it up to date with its form. */
const views = { trace, experiment, connect4 };
/** How long typing must pause before the view follows, in milliseconds. */
const PAUSE = 250;

const formOf = (name) => document.getElementById(`${name}-form`);
const linkOf = (name) => document.getElementById(`${name}-link`);
let waiting = null;

function update(name) {
  clearTimeout(waiting);
  linkOf(name).href = addressOf(name, formOf(name));
  history.replaceState(null, "", linkOf(name).href);
  views[name](formOf(name));
}

function open() {
  const [, asked, settings] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const current = Object.hasOwn(views, asked) ? asked : "trace";
  for (const name of Object.keys(views)) {
    formOf(name).parentElement.hidden = name !== current;
    linkOf(name).ariaCurrent = name === current ? "page" : null;
  }
  // The keys must not go to a view that is hidden.
  if (document.activeElement.closest("[hidden]")) linkOf(current).focus();
  restore(formOf(current), new URLSearchParams(settings));
  update(current);
}

for (const name of Object.keys(views)) {
  // A view that changes its own fields submits its form, as the Enter key does.
  formOf(name).onsubmit = (event) => {
    event.preventDefault();
    if (!formOf(name).parentElement.hidden) update(name);
  };
  // A field that its view also writes waits until it is left, or the view would fight the typing.
  formOf(name).onchange = ({ target }) => "waits" in target.dataset && formOf(name).requestSubmit();
  formOf(name).oninput = ({ target }) => {
    clearTimeout(waiting);
    linkOf(name).href = addressOf(name, formOf(name));
    if (!("waits" in target.dataset)) waiting = setTimeout(() => update(name), PAUSE);
  };
}
addEventListener("hashchange", open);
open();
