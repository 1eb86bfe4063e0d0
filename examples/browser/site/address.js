// @ts-check
// Keeps the page's address, and the links to its views, in step with the forms.

import { addressOf } from "./forms.js";

/** The links to the views. Each names its form, which two views may share. */
export const links = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("nav a"))];

/** @param {HTMLAnchorElement} link */
export const viewOf = (link) => link.id.replace("-link", "");
/** @param {HTMLAnchorElement} link */
export const formOf = (link) => /** @type {HTMLFormElement} */ (document.getElementById(link.dataset.form ?? ""));
export const currentLink = () => links.find((link) => link.ariaCurrent) ?? links[0];

export function updateLinks() {
  for (const link of links) link.href = addressOf(viewOf(link), formOf(link));
}

export function updateAddress() {
  updateLinks();
  history.replaceState(null, "", currentLink().href);
}

/** Lets the browser's Back button return to the forms as they are now. */
export function keepInHistory() {
  updateAddress();
  history.pushState(null, "", location.href);
}
