// The buttons, keys and gestures, and the text beside the tree.

const byId = (id) => document.getElementById(id);
/** A pass with more nodes than this starts folded. */
const MOST_UNFOLDED = 150;
/** The tree starts no smaller than this, even if it does not fit. */
const READABLE_SCALE = 0.7;

let step = 0;
let chosen = passes[0]?.root;
let timer = null;
/** Whether the reader has moved or zoomed the view, which then stays as it is. */
let isViewSet = false;
/** The nodes that the reader has folded (true) or unfolded (false). */
const folds = new Map();

function isAbove(node, below) {
  while (below && below.ply > node.ply) below = below.parent;
  return below === node;
}

function childrenOf(node) {
  const isAside = byId("focus").checked && !isAbove(node, steps[step]?.node ?? passes[0].root);
  const holdsChosen = node !== chosen && isAbove(node, chosen);
  if (!holdsChosen && (folds.get(node) ?? isAside)) return [];
  if (byId("as-tried").checked || !node.isOutOfOrder) return node.children;
  return (node.byPlace ??= node.children.toSorted((a, b) => (a.place ?? -1) - (b.place ?? -1)));
}

/** Lays the tree out anew. The chosen node stays where it is in the window, if it was there. */
function arrange() {
  const before = shown.nodes.includes(chosen) ? { x: chosen.x, y: chosen.y } : null;
  const root = passes[passAt(step)].root;
  const isNewPass = shown.nodes[0] !== root;
  layOut(root, childrenOf);
  if (!isViewSet && (isNewPass || fittingScale() >= READABLE_SCALE)) {
    centre(byId("focus").checked ? Math.min(1, Math.max(fittingScale(), READABLE_SCALE)) : Math.max(fittingScale(), READABLE_SCALE));
  } else if (before) {
    view.x += (before.x - chosen.x) * view.scale;
    view.y += (before.y - chosen.y) * view.scale;
  }
  if (!isViewSet) fillWidth();
  reveal(chosen);
  paint(step, chosen);
  describe();
}

function describe() {
  const { nodes = 0, evaluations = 0, sentence } = steps[step] ?? {};
  const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  byId("sentence").textContent = sentence ?? "Nothing is searched yet: press Next or the right arrow key.";
  byId("counts").textContent = `Step ${step} of ${lastStep}. So far ${count(nodes, "node")}, ${count(evaluations, "evaluation")}.`;
  byId("slider").value = step;
  byId("pass").value = passAt(step);
  for (const id of ["first", "back"]) byId(id).ariaDisabled = step === 0;
  for (const id of ["last", "forward"]) byId(id).ariaDisabled = step === lastStep;

  const { alpha, beta, value } = factsAt(chosen, step);
  const state = stateAt(chosen, step);
  const kinds = { MAX: "MAX moves", MIN: "MIN moves", CHANCE: "A chance node", LEAF: "A leaf" };
  const states = { ahead: "Not reached yet", open: "Being searched", pruned: "Pruned", done: lastStep > 0 && "Searched" };
  const name = chosen.parent ? `After ${lineTo(chosen).join(" ")}` : "The root";
  byId("node-name").textContent = chosen.label ? `${name}: ${chosen.label}` : name;
  const facts = [kinds[chosen.kind], states[state], alpha && `α=${alpha}, β=${beta}`, value && `Value ${value}`];
  if (chosen.kind !== "LEAF" && chosen.given && lastStep > 0) facts.push(`Estimate ${chosen.given}`);
  byId("node-facts").textContent = facts.filter(Boolean).map((fact) => `${fact}.`).join(" ");
  byId("board").textContent = search.boards[chosen.board] ?? "";
  byId("fold").textContent = chosen.drawn.length < chosen.children.length ? "Unfold" : "Fold";
  byId("fold").ariaDisabled = chosen.children.length === 0;
  byId("moved").textContent = passes[passAt(step)].moved ??= movedText(passes[passAt(step)]);
}

/** What the orderer has moved forward in a pass, the nodes nearest the root first. */
function movedText(pass) {
  const MOST = 4;
  const moved = pass.nodes.filter((node) => node.movedFrom !== null).sort((a, b) => a.ply - b.ply);
  const texts = moved.slice(0, MOST).map((node) => {
    const place = node.parent.parent ? `after ${lineTo(node.parent).join(" ")}` : "at the root";
    return `move ${node.move} ${place}, from ${ordinal(node.movedFrom)}`;
  });
  const others = moved.length > MOST ? `; and ${moved.length - MOST} more` : "";
  return moved.length ? `Moved forward in this pass: ${texts.join("; ")}${others}.` : "";
}

function goTo(number) {
  step = Math.min(Math.max(number, 0), lastStep);
  chosen = steps[step]?.node ?? passes[0].root;
  // The search does not unfold what the reader has folded.
  for (let node = chosen.parent; node; node = node.parent) if (folds.get(node)) chosen = node;
  if (step === lastStep) play(false);
  arrange();
}

function play(isOn) {
  clearInterval(timer);
  if (isOn && step === lastStep) goTo(0);
  timer = isOn ? setInterval(() => goTo(step + 1), byId("speed").value) : null;
  byId("play").textContent = isOn ? "Pause" : "Play";
}

function jump(number) {
  play(false);
  goTo(number);
}

function goToPass(pass) {
  jump(pass < 0 ? 0 : (passes[pass]?.root.steps[0] ?? lastStep));
}

function choose(node) {
  chosen = node ?? chosen;
  arrange();
}

function chooseSibling(offset) {
  const level = shown.nodes.filter((node) => node.ply === chosen.ply);
  choose(level[level.indexOf(chosen) + offset]);
}

function toggleFold() {
  if (chosen.children.length > 0) folds.set(chosen, chosen.drawn.length > 0);
  arrange();
}

function changeView(change) {
  isViewSet = true;
  change();
  paint(step, chosen);
}

function zoom(factor) {
  changeView(() => zoomAt(factor, chosen.x * view.scale + view.x, chosen.y * view.scale + view.y));
}

const actions = {
  first: () => jump(0),
  back: () => jump(step - 1),
  play: () => play(timer === null && lastStep > 0),
  forward: () => jump(step + 1),
  last: () => jump(lastStep),
  "zoom-in": () => zoom(1.4),
  "zoom-out": () => zoom(1 / 1.4),
  fit: () => changeView(() => centre(fittingScale())),
  fold: toggleFold,
};

const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  End: actions.last,
  ArrowUp: () => jump(chosen.steps[0] < step ? chosen.steps[0] : (chosen.parent?.steps[0] ?? step - 1)),
  ArrowDown: () => jump(chosen.steps.at(-1) > step ? chosen.steps.at(-1) : step + 1),
  PageUp: () => goToPass(passAt(step) - (step === passes[passAt(step)].root.steps[0])),
  PageDown: () => goToPass(passAt(step) + 1),
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  0: actions.fit,
  f: toggleFold,
  F: toggleFold,
};

const keysWithShift = {
  ArrowUp: () => choose(chosen.parent),
  ArrowDown: () => choose(chosen.drawn[0] ?? chosen.children[0]),
  ArrowLeft: () => chooseSibling(-1),
  ArrowRight: () => chooseSibling(1),
};

function onKey(event) {
  const { key, target } = event;
  // A control that has the focus keeps the keys that it needs itself.
  const isTaken = target.matches("select") || (key === " " && target.matches("button, input[type=checkbox], summary"));
  const action = (event.shiftKey && keysWithShift[key]) || keys[key];
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/** One pointer drags the tree, two pinch it, and one that does not move is a click. */
function listenToPointers() {
  const pointers = new Map();
  let travelled = 0;
  const placeOf = (event) => {
    const { left, top } = svg.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  svg.onpointerdown = (event) => {
    svg.setPointerCapture(event.pointerId);
    travelled = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
  };
  svg.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return;
    const other = [...pointers.values()].find((place) => place !== from);
    const apart = (place) => Math.max(1, Math.hypot(place.x - other.x, place.y - other.y));
    pointers.set(event.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    if (other) changeView(() => zoomAt(apart(to) / apart(from), other.x, other.y));
    else changeView(() => Object.assign(view, { x: view.x + to.x - from.x, y: view.y + to.y - from.y }));
  };
  svg.onpointercancel = (event) => pointers.delete(event.pointerId);
  svg.onpointerup = (event) => {
    const { x, y } = placeOf(event);
    const node = pointers.delete(event.pointerId) && travelled < 6 && nodeAt(x, y);
    if (node === chosen) toggleFold();
    else if (node) choose(node);
  };
  const onWheel = (event) => {
    event.preventDefault();
    const { x, y } = placeOf(event);
    changeView(() => zoomAt(Math.exp(-event.deltaY / 400), x, y));
  };
  svg.addEventListener("wheel", onWheel, { passive: false });
}

function start() {
  const nodes = passes.flatMap((pass) => pass.nodes);
  for (const node of nodes) {
    node.isOutOfOrder = node.children.some((child, turn) => child.place < node.children[turn - 1]?.place);
  }
  byId("focus").checked = lastStep > 0 && passes.some((pass) => pass.nodes.length > MOST_UNFOLDED);
  byId("as-tried").checked = nodes.some((node) => node.movedFrom !== null);
  byId("as-tried").parentElement.hidden = !nodes.some((node) => node.isOutOfOrder);
  byId("slider").max = lastStep;
  passes.forEach(({ reach }, pass) => byId("pass").add(new Option(`Pass ${pass + 1}, ${reach}`, pass)));
  byId("pass").hidden = passes.length < 2;

  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  byId("slider").oninput = () => jump(Number(byId("slider").value));
  byId("pass").onchange = () => goToPass(Number(byId("pass").value));
  byId("speed").onchange = () => play(timer !== null);
  byId("as-tried").onchange = arrange;
  byId("focus").onchange = () => {
    folds.clear();
    arrange();
  };
  addEventListener("keydown", onKey);
  listenToPointers();
  arrange();
  new ResizeObserver(arrange).observe(svg);
}

byId("notes").textContent = search.notes.join(" ");
for (const part of [byId("stepping"), byId("story"), byId("focus").parentElement]) part.hidden = lastStep === 0;
if (passes.length > 0) start();
