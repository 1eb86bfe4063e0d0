// A form's fields as text, in the page's address and back, and what is said while its result is out of date.

function fieldsOf(form) {
  return [...form.elements].filter((field) => field.name);
}

function valueOf(field) {
  return field.type === "checkbox" ? (field.checked ? "1" : "") : field.value;
}

function usualValueOf(field) {
  if (field.options) return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value;
  return field.type === "checkbox" ? "" : field.defaultValue;
}

export function values(form) {
  return Object.fromEntries(fieldsOf(form).map((field) => [field.name, valueOf(field)]));
}

/** The part of an address that names this view and its settings. It follows the #, so no server sees it. */
export function addressOf(view, form, changes = {}) {
  const changed = Object.entries({ ...values(form), ...changes }).filter(([name, value]) => value !== usualValueOf(form.elements[name]));
  const settings = new URLSearchParams(changed).toString();
  return `#${view}${settings && "?"}${settings}`;
}

export function restore(form, settings) {
  for (const field of fieldsOf(form)) {
    const value = settings.get(field.name) ?? usualValueOf(field);
    if (field.type === "checkbox") field.checked = ["1", "true", "on"].includes(value);
    else field.value = value;
    if (value !== usualValueOf(field)) field.closest(".settings")?.setAttribute("open", "");
  }
}

/** Dims the form's result, which is about to be replaced. */
export function showBusy(form) {
  form.parentElement.classList.add("busy");
  form.parentElement.querySelector(".state").textContent = "Searching…";
}

/** Shows an answer's fault beside its field, in the place of any earlier one. Tells whether the answer can be used. */
export function accept(form, answer) {
  if (!answer) return false;
  form.querySelector(".fault")?.remove();
  for (const field of fieldsOf(form)) ["aria-invalid", "aria-describedby"].forEach((name) => field.removeAttribute(name));
  const { fault, failure } = answer;
  const message = fault && `${fault.message.replace(/^[a-z]/, (first) => first.toUpperCase())}.`;
  form.parentElement.className = fault || failure ? "stale" : "";
  form.parentElement.querySelector(".state").textContent = failure ? `The engine could not run: ${failure}. Reload the page to try again.` : (message ?? "");
  if (!fault) return !failure;

  const field = form.elements[fault.field];
  const note = Object.assign(document.createElement("p"), { id: `${form.id}-fault`, className: "fault", textContent: message });
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", note.id);
  field.closest(".field").append(note);
  field.closest("details")?.setAttribute("open", "");
  return false;
}
