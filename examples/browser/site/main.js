// Shows the view that the address names, and has it follow its form.

import { currentLink, formOf, links, updateAddress, updateLinks, viewOf } from "./address.js";
import { connect4 } from "./connect4.js";
import { experiment } from "./experiment.js";
import { restore, showBusy } from "./forms.js";
import "./generator.js";
import { orders } from "./orders.js";
import { trace } from "./trace.js";

/** Each view is a function that brings it up to date with its form. */
const views = { trace, orders, experiment, connect4 };
/** How long typing must pause before the view follows, in milliseconds. */
const PAUSE = 250;

let waiting = null;

function update() {
  clearTimeout(waiting);
  updateAddress();
  showBusy(formOf(currentLink()));
  views[viewOf(currentLink())](formOf(currentLink()));
}

function open(address) {
  const [, asked, settings] = new URL(address).hash.match(/^#?([^?]*)\??(.*)$/s);
  const current = links.find((link) => viewOf(link) === asked) ?? links[0];
  document.body.dataset.shown = viewOf(current);
  for (const link of links) {
    formOf(link).parentElement.hidden = formOf(link) !== formOf(current);
    link.ariaCurrent = link === current ? "page" : null;
  }
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== viewOf(current);
  // The keys must not go to a view that is hidden.
  if (document.activeElement.closest("[hidden]")) current.focus();
  restore(formOf(current), new URLSearchParams(settings));
  update();
}

for (const form of document.forms) {
  // A view that changes its own fields submits its form, as the Enter key does.
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!form.parentElement.hidden) update();
  };
  // A field that its view also writes waits until it is left, or the view would fight the typing.
  form.onchange = ({ target }) => "waits" in target.dataset && form.requestSubmit();
  form.oninput = ({ target }) => {
    updateLinks();
    if (target.matches("[data-waits], #engine-first, #generator *")) return;
    if (target.matches("select, [type=checkbox]")) return update();
    clearTimeout(waiting);
    showBusy(form);
    waiting = setTimeout(update, PAUSE);
  };
}
for (const menu of document.querySelectorAll("select")) {
  // After a choice by mouse, the keys are the view's again.
  let isByPointer = false;
  menu.onpointerdown = () => (isByPointer = true);
  menu.onblur = () => (isByPointer = false);
  menu.onchange = () => isByPointer && menu.blur();
}
// The event comes late, and the old view may have written its own address back meanwhile.
addEventListener("hashchange", ({ newURL }) => open(newURL));
document.getElementById("loading").remove();
open(location.href);
