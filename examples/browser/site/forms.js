// A form's fields as text, in the page's address and back, and the message beside a field.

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
export function addressOf(view, form) {
  const changed = fieldsOf(form).filter((field) => valueOf(field) !== usualValueOf(field));
  const settings = new URLSearchParams(changed.map((field) => [field.name, valueOf(field)])).toString();
  return `#${view}${settings && "?"}${settings}`;
}

export function restore(form, settings) {
  for (const field of fieldsOf(form)) {
    const value = settings.get(field.name) ?? usualValueOf(field);
    if (field.type === "checkbox") field.checked = ["1", "true", "on"].includes(value);
    else field.value = value;
  }
}

/** Shows an answer's fault beside its field, in the place of any earlier one. Tells whether the answer can be used. */
export function accept(form, answer) {
  if (!answer) return false;
  form.querySelector(".fault")?.remove();
  for (const field of fieldsOf(form)) ["aria-invalid", "aria-describedby"].forEach((name) => field.removeAttribute(name));
  form.parentElement.classList.toggle("stale", Boolean(answer.fault));
  if (!answer.fault) return true;

  const { field: name, message } = answer.fault;
  const field = form.elements[name] ?? fieldsOf(form)[0];
  const note = Object.assign(document.createElement("p"), { id: `${form.id}-fault`, className: "fault", role: "alert" });
  note.textContent = `${message.replace(/^[a-z]/, (first) => first.toUpperCase())}.`;
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", note.id);
  field.closest(".field").append(note);
  field.closest("details")?.setAttribute("open", "");
  return false;
}
