// Plays a film whose frames each replace the markup of a few slots of the picture.

/**
 * @typedef {object} Film
 * @property {string[]} strings Whatever the frames refer to by number.
 * @property {number[][]} frames The turn, its move, the status, then pairs of a slot and its markup.
 * @property {number} speed
 */

/** How long a step within a move and the end of a move are shown, in milliseconds. */
const STEP_TIME = 170;
const MOVE_TIME = 400;
const SLIDE_TIME = 150;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @type {Film} */
const { strings, frames, speed } = JSON.parse(element("film", HTMLScriptElement).text);
const picture = element("picture", HTMLElement);
const scrub = element("scrub", HTMLInputElement);
const route = element("route", HTMLInputElement);
const pace = element("speed", HTMLSelectElement);
const playButton = element("play", HTMLButtonElement);
const slots = [...picture.querySelectorAll(".slot")];
const end = frames.length - 1;
const mayGlide = !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** For each frame, the slots that it changes, with their markup before and after. */
const changes = (() => {
  const held = slots.map((slot) => slot.innerHTML);
  return frames.map((frame) => {
    const list = [];
    for (let nth = 3; nth < frame.length; nth += 2) {
      const slot = frame[nth];
      list.push({ slot, before: held[slot], after: strings[frame[nth + 1]] });
      held[slot] = strings[frame[nth + 1]];
    }
    return list;
  });
})();

let shown = 0;
/** The pending animation frame, or 0 while paused. */
let playing = 0;

/** @param {number} frame */
const isSettled = (frame) => frame === end || frames[frame + 1][0] !== frames[frame][0];
const rate = () => speed * Number(pace.value);

/** @param {Element} slot */
function placeOf(slot) {
  const stamp = slot.firstElementChild;
  return stamp instanceof SVGUseElement ? [stamp.x.baseVal.value, stamp.y.baseVal.value] : null;
}

/**
 * @param {Element} slot
 * @param {string} markup
 * @param {boolean} glide Whether a piece slides to its new place.
 */
function fill(slot, markup, glide) {
  const from = placeOf(slot);
  slot.innerHTML = markup;
  const to = placeOf(slot);
  if (glide && from && to && slot.classList.contains("piece")) {
    const transform = [`translate(${from[0] - to[0]}px, ${from[1] - to[1]}px)`, "none"];
    slot.animate({ transform }, { duration: SLIDE_TIME / rate(), easing: "ease-out" });
  }
}

/** @param {number} wanted */
function seek(wanted) {
  const target = Math.max(0, Math.min(end, wanted));
  const glide = mayGlide && Math.abs(target - shown) === 1;
  /** @type {Map<number, string>} */
  const markup = new Map();
  while (shown < target) for (const { slot, after } of changes[++shown]) markup.set(slot, after);
  while (shown > target) for (const { slot, before } of changes[shown--]) markup.set(slot, before);
  for (const [slot, text] of markup) fill(slots[slot], text, glide);

  const [turn, move, status] = frames[shown];
  const progress = turn === 0 ? "Start" : `Move ${turn} of ${frames[end][0]}: ${strings[move]}`;
  element("progress", HTMLOutputElement).value = progress;
  element("status", HTMLElement).textContent = strings[status];
  scrub.value = String(shown);
  picture.classList.toggle("at-end", shown === end);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  playButton.ariaLabel = "Play";
}

function play() {
  if (shown === end) seek(0);
  let due = performance.now();
  const tick = () => {
    const now = performance.now();
    // After a while in a hidden tab, go on from the same place.
    due = Math.max(due, now - 100);
    let frame = shown;
    while (frame < end && due <= now) due += (isSettled(++frame) ? MOVE_TIME : STEP_TIME) / rate();
    if (frame !== shown) seek(frame);
    if (shown === end) pause();
    else playing = requestAnimationFrame(tick);
  };
  playButton.ariaLabel = "Pause";
  playing = requestAnimationFrame(tick);
}

/** @param {number} frame */
function stopAt(frame) {
  pause();
  seek(frame);
}

/** @param {1 | -1} way */
function skipMove(way) {
  let frame = shown + way;
  while (frame > 0 && frame < end && !isSettled(frame)) frame += way;
  stopAt(frame);
}

const buttons = {
  first: () => stopAt(0),
  back: () => stopAt(shown - 1),
  play: () => (playing ? pause() : play()),
  forward: () => stopAt(shown + 1),
  last: () => stopAt(end),
};

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  " ": buttons.play,
  arrowleft: buttons.back,
  arrowright: buttons.forward,
  arrowup: () => skipMove(-1),
  arrowdown: () => skipMove(1),
  home: buttons.first,
  end: buttons.last,
  r: () => route.click(),
};

for (const [id, act] of Object.entries(buttons)) {
  element(id, HTMLButtonElement).addEventListener("click", act);
}
scrub.addEventListener("input", () => stopAt(Number(scrub.value)));
route.addEventListener("change", () => picture.classList.toggle("with-route", route.checked));
document.addEventListener("keydown", (event) => {
  const act = keys[event.key.toLowerCase()];
  const isForControl = event.target === pace || (event.target === route && event.key === " ");
  if (!act || isForControl || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  act();
});

scrub.max = String(end);
element("controls", HTMLElement).hidden = end === 0;
seek(0);
