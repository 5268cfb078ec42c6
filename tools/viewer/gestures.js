// Tells what the mouse, the fingers and the keys mean. Drags are in heights of the picture, and points run from 0 to 1.

/**
 * @typedef {object} Gestures
 * @property {(across: number, down: number) => void} orbit
 * @property {(across: number, down: number) => void} pan
 * @property {(factor: number) => void} zoom
 * @property {(across: number) => void} turn
 * @property {() => void} end
 * @property {(x: number, y: number) => void} click
 * @property {(x: number, y: number) => void} hover
 */

const PIXELS_OF_CLICK = 4;
const MILLISECONDS_OF_PAUSE = 200;

/**
 * @param {HTMLElement} element
 * @param {Gestures} on
 */
export function listenForGestures(element, on) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let isDrag = false;
  let pause = 0;

  /** @type {(event: MouseEvent) => [number, number]} */
  const pointOf = (event) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  };
  /** @type {(one: MouseEvent, other: MouseEvent) => number} */
  const gap = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  const endAfterPause = () => {
    clearTimeout(pause);
    pause = setTimeout(on.end, MILLISECONDS_OF_PAUSE);
  };

  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    isDrag = pointers.size > 1;
  });
  element.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return on.hover(...pointOf(event));
    isDrag = isDrag || gap(event, last) > PIXELS_OF_CLICK;
    if (!isDrag) return;
    pointers.set(event.pointerId, event);
    const across = (event.clientX - last.clientX) / element.clientHeight;
    const down = (event.clientY - last.clientY) / element.clientHeight;
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      on.pan(across / 2, down / 2);
      on.zoom(Math.max(gap(event, other), 1) / Math.max(gap(last, other), 1));
    } else if (event.shiftKey) {
      on.turn(across);
    } else if (event.buttons > 1 || event.ctrlKey || event.metaKey) {
      on.pan(across, down);
    } else {
      on.orbit(across, down);
    }
  });
  const release = (/** @type {PointerEvent} */ event) => {
    if (!pointers.delete(event.pointerId) || pointers.size > 0) return;
    if (isDrag) on.end();
    else if (event.type === "pointerup" && event.button === 0) on.click(...pointOf(event));
  };
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", release);

  const scroll = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    on.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.0015))); // a touchpad's pinch comes with Ctrl
    endAfterPause();
  };
  element.addEventListener("wheel", scroll, { passive: false });

  /** @type {Record<string, [number, number]>} */
  const arrows = { ArrowLeft: [-0.03, 0], ArrowRight: [0.03, 0], ArrowUp: [0, -0.03], ArrowDown: [0, 0.03] };
  element.addEventListener("keydown", (event) => {
    if (!(event.key in arrows)) return;
    event.preventDefault();
    if (event.shiftKey) on.turn(arrows[event.key][0]);
    else on.orbit(...arrows[event.key]);
    endAfterPause();
  });
}
