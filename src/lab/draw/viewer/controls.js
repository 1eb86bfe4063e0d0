// The buttons, keys and gestures.

/** A pass with more nodes than this starts folded. */
const MOST_UNFOLDED = 150;
/** A pointer that moves fewer pixels than this has clicked. */
const LONGEST_TAP = 6;
const cutoffs = [...steps.keys()].filter((step) => ["cutoff", "skip"].includes(steps[step]?.event));

let step = 0;
let chosen = passes[0]?.root;
let timer = null;
let addressTimer = null;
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

/** What the text talks about: the nodes that must be in sight, the chosen one first, and the cause of a cutoff. */
function topic() {
  const isDrawn = (node) => node?.parent.drawn?.includes(node) && shown.nodes.includes(node);
  const isOfStep = chosen === steps[step]?.node;
  const cause = causeOf(isOfStep ? step : stateAt(chosen, step) === "pruned" ? chosen.prunedAt : 0);
  const others = [];
  if (isOfStep && steps[step].event === "order") others.push(chosen.children.find((child) => child.movedFrom !== null) ?? chosen.children[0]);
  if (isOfStep) others.push(chosen.children.find((child) => child.prunedAt === step));
  if (isOfStep && step === lastStep) others.push(chosen.children.find((child) => child.isBest));
  return { subjects: [chosen, ...[cause, ...others].filter(isDrawn)], cause: isDrawn(cause) ? cause : null };
}

/** Lays the tree out anew. The chosen node stays where it is in the window, if it was there. */
function arrange() {
  describe();
  // A hidden frame has no size, and nothing could be placed in it.
  if (svg.clientWidth === 0) return;
  const before = shown.nodes.includes(chosen) ? inWindow(chosen) : null;
  layOut(passes[passAt(step)].root, childrenOf);
  const { subjects } = topic();
  if (!isViewSet) {
    const isOverview = step === 0 || step === lastStep;
    setScale(Math.min(suitableScale(subjects, isOverview), byId("focus").checked ? 1 : Infinity));
  }
  if (before) pin(chosen, before);
  if (!isViewSet) {
    fillWindow();
    // The chosen node's moves too, as far as they fit.
    chosen.drawn.toReversed().forEach(reveal);
  }
  subjects.toReversed().forEach(reveal);
  paint(step, topic());
  byId("fold").textContent = chosen.drawn.length < chosen.children.length ? "Unfold" : "Fold";
}

function describe() {
  describeStep(step);
  describeNode(chosen, step);
  byId("slider").value = step;
  byId("pass").value = passAt(step);
  for (const id of ["first", "back"]) byId(id).ariaDisabled = step === 0;
  for (const id of ["last", "forward", "leave"]) byId(id).ariaDisabled = step === lastStep;
  byId("cutoff").ariaDisabled = !nextCutoff();
  byId("fold").ariaDisabled = chosen.children.length === 0;
}

function nextCutoff() {
  return cutoffs.find((cutoff) => cutoff > step);
}

/** The step at which the search leaves the chosen node, or else the nearest one above it. */
function nextDeparture() {
  let node = chosen;
  while (node && !(node.steps.at(-1) > step)) node = node.parent;
  return node?.steps.at(-1) ?? step + 1;
}

/** Keeps the step in the address, or tells the page whose frame this is. Browsers limit how often an address may change. */
function publishStep() {
  clearTimeout(addressTimer);
  if (frameElement) frameElement.dispatchEvent(new CustomEvent("step", { detail: step }));
  else addressTimer = setTimeout(() => history.replaceState(null, "", `#step=${step}`), 300);
}

/** The step that the address or the frame names. A finished game has only its result to show. */
function askedStep() {
  const asked = frameElement?.dataset.step ?? location.hash.match(/^#step=(\d+)$/)?.[1];
  return Math.trunc(Number(asked)) || (passes[0].root.kind === "LEAF" ? lastStep : 0);
}

function goTo(number) {
  step = Math.min(Math.max(number, 0), lastStep);
  chosen = steps[step]?.node ?? passes[0].root;
  // The search does not unfold what the reader has folded.
  for (let node = chosen.parent; node; node = node.parent) if (folds.get(node)) chosen = node;
  if (step === lastStep) play(false);
  arrange();
  publishStep();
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

/** Chooses a node from the list, which on a phone lies below the tree. */
function showNode(node) {
  choose(node);
  document.scrollingElement.scrollTop = 0;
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
  paint(step, topic());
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
  cutoff: () => jump(nextCutoff() ?? step),
  leave: () => jump(nextDeparture()),
  "to-cutoff": () => {
    // This button is about to go, and the focus with it.
    svg.focus({ preventScroll: true });
    jump(chosen.prunedAt);
  },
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
  ArrowDown: actions.leave,
  PageUp: () => goToPass(passAt(step) - (step === passes[passAt(step)].root.steps[0])),
  PageDown: () => goToPass(passAt(step) + 1),
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  0: actions.fit,
  c: actions.cutoff,
  C: actions.cutoff,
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
  // A control that has the focus keeps the keys that it needs itself. A menu does without left and right.
  const isMenuKey = target.matches("select") && !["ArrowLeft", "ArrowRight"].includes(key);
  const isTaken = isMenuKey || (key === " " && target.matches("button, input[type=checkbox], summary"));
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
    if (travelled < LONGEST_TAP) return;
    if (other) changeView(() => zoomAt(apart(to) / apart(from), other.x, other.y));
    else changeView(() => Object.assign(view, { x: view.x + to.x - from.x, y: view.y + to.y - from.y }));
  };
  svg.onpointercancel = (event) => pointers.delete(event.pointerId);
  svg.onpointerup = (event) => {
    const { x, y } = placeOf(event);
    const node = pointers.delete(event.pointerId) && travelled < LONGEST_TAP && nodeAt(x, y);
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
  byId("all-pruned").onchange = describe;
  byId("focus").onchange = () => {
    folds.clear();
    arrange();
  };
  for (const menu of document.querySelectorAll("select")) {
    // After a choice by mouse, the arrow keys are the viewer's again.
    let isByPointer = false;
    menu.onpointerdown = () => (isByPointer = true);
    menu.onblur = () => (isByPointer = false);
    menu.addEventListener("change", () => isByPointer && menu.blur());
  }
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => jump(askedStep()));
  frameElement?.addEventListener("go", () => jump(askedStep()));
  listenToPointers();
  sizeBoard();
  goTo(askedStep());
  new ResizeObserver(arrange).observe(svg);
}

byId("legend").textContent = search.legend;
byId("notes").textContent = search.notes.join(" ");
for (const part of [byId("stepping"), byId("story"), byId("course")]) part.hidden = lastStep === 0;
if (passes.length > 0) start();
