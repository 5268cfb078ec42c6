// Rows of controls. All text goes in as text, since names come from models.

/**
 * Hears a control's value, and whether it is still being dragged.
 * @template T
 * @typedef {(value: T, isMoving: boolean) => void} Listener
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Leaves them alone while the user drags or types in one, and otherwise keeps the focus on the one that had it.
 * @param {string} id
 * @param {HTMLElement[]} rows
 */
export function fill(id, rows) {
  const box = byId(id);
  const focused = document.activeElement;
  const hasFocus = focused instanceof HTMLInputElement || focused instanceof HTMLSelectElement;
  if (box.querySelector("input:active, input[type=color]:focus, input[data-typing]")) return;
  const name = hasFocus && box.contains(focused) ? focused.name : "";
  box.replaceChildren(...rows);
  const again = [...box.querySelectorAll("input"), ...box.querySelectorAll("select")].find((one) => one.name === name);
  if (again) again.focus();
}

/** @type {(label: string, ...inputs: HTMLElement[]) => HTMLElement} */
const row = (label, ...inputs) => make("label", { className: "row" }, make("span", {}, label), ...inputs);

/** @param {number} value */
export const rounded = (value) => Number(value.toPrecision(4));

/**
 * The field beside it takes values beyond its ends too.
 * @param {string} label
 * @param {number} value
 * @param {{low: number, high: number, step?: number}} range
 * @param {Listener<number>} hear
 */
export function slider(label, value, { low, high, step = (high - low) / 200 }, hear) {
  const [min, max] = [Math.min(low, value), Math.max(high, value)].map(String);
  const bar = make("input", { type: "range", name: label, min, max, step: String(step), value: String(value) });
  const field = make("input", { type: "number", name: `${label} value`, step: "any", value: String(rounded(value)) });
  field.setAttribute("aria-label", label);
  bar.oninput = () => {
    field.value = String(rounded(bar.valueAsNumber));
    hear(field.valueAsNumber, true);
  };
  bar.onchange = () => hear(rounded(bar.valueAsNumber), false);
  field.oninput = () => field.setAttribute("data-typing", "");
  field.onblur = () => field.removeAttribute("data-typing");
  field.onchange = () => {
    field.removeAttribute("data-typing");
    if (Number.isFinite(field.valueAsNumber)) hear(field.valueAsNumber, false);
  };
  return row(label, bar, field);
}

/** @type {(label: string, value: string, choices: string[], hear: (choice: string, index: number) => void) => HTMLElement} */
export function menu(label, value, choices, hear) {
  const options = choices.map((choice) => make("option", { value: choice, selected: choice === value }, choice));
  const select = make("select", { name: label }, ...options);
  select.onchange = () => hear(select.value, select.selectedIndex);
  return row(label, select);
}

/** @type {(label: string, checked: boolean, hear: Listener<boolean>) => HTMLElement} */
export function toggle(label, checked, hear) {
  const box = make("input", { type: "checkbox", name: label, checked });
  box.onchange = () => hear(box.checked, false);
  return row(label, box);
}

/**
 * For linear light. A colour that may be brighter than white gets a field for its strength.
 * @type {(label: string, color: Vector, mayBeBright: boolean, hear: Listener<Vector>) => HTMLElement}
 */
export function colorWell(label, color, mayBeBright, hear) {
  const encoded = (/** @type {number} */ x) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
  const decoded = (/** @type {number} */ x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
  const strength = Math.max(...color, 1);
  const digits = color.map((x) => Math.round(255 * encoded(x / strength)).toString(16).padStart(2, "0"));
  const well = make("input", { type: "color", name: label, value: `#${digits.join("")}` });
  const field = make("input", { type: "number", name: `${label} strength`, step: "any", value: String(rounded(strength)) });
  field.setAttribute("aria-label", field.name);
  const chosen = () =>
    [1, 3, 5].map((at) => rounded((field.valueAsNumber || 0) * decoded(parseInt(well.value.slice(at, at + 2), 16) / 255)));
  well.oninput = () => hear(chosen(), true);
  well.onchange = field.onchange = () => {
    well.blur();
    hear(chosen(), false);
  };
  return row(label, well, ...(mayBeBright ? [field] : []));
}
