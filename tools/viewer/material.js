// The controls of the material that was picked. The program's table of parameters says which there are.

import { byId, colorWell, fill, make, menu, slider, toggle } from "./controls.js";

/** @typedef {import("./editor.js").Editor} Editor */

/**
 * @param {Parameter} parameter
 * @param {(value: Value, isMoving?: boolean) => void} set
 */
function control({ key, kind, value, low, high, textured, description }, set) {
  const words = key[0].toUpperCase() + key.slice(1).replace(/_/g, " ");
  const label = words.replace(/\bior\b/i, "IOR") + (textured ? " (texture)" : "");
  // Many limits are far beyond any usual value.
  const usual = high <= 360 ? { low, high } : { low: 0, high: Math.max(4 * Number(value), 10) };
  const row = Array.isArray(value)
    ? colorWell(label, value, high > 1, set)
    : kind === "flag"
    ? toggle(label, value !== 0, set)
    : slider(label, value, kind === "whole" ? { ...usual, step: 1 } : usual, (chosen, isMoving) => set(Math.max(chosen, low), isMoving));
  row.title = textured ? `${description} A value replaces the texture.` : description;
  return row;
}

/** @param {Editor} editor */
export async function showMaterial(editor) {
  const picked = editor.picked;
  /** @type {{material: Material | null}} */
  const { material } = picked ? await editor.ask("material", picked) : { material: null };
  if (picked !== editor.picked) return;
  byId("material-section").hidden = !material;
  if (!material) return;

  // A model's material keeps the keys that its new type has too. Earlier edits may have others, so they go.
  const setType = (/** @type {string} */ type) => {
    editor.history.forget(material.path);
    if (material.is_model) editor.setter(`${material.path}.type`)(type);
    else editor.setter(material.path)({ type });
  };
  const editOf = (/** @type {string} */ preset) =>
    material.is_model ? { path: `${material.path}.preset`, value: preset } : { path: material.path, value: { preset } };
  const edits = editor.history.changes.edits.map((edit) => JSON.stringify(edit));
  const worn = material.presets.find((preset) => edits.includes(JSON.stringify(editOf(preset))));
  const presets = menu("Preset", worn || "", ["", ...material.presets], (preset) => {
    editor.history.forget(material.path);
    if (preset === "") editor.send();
    else editor.setter(editOf(preset).path)(editOf(preset).value);
  });
  const rowsOf = (/** @type {boolean} */ areUsual) =>
    material.parameters
      .filter((parameter) => parameter.is_usual === areUsual)
      .map((parameter) => control(parameter, editor.setter(`${material.path}.${parameter.key}`)));
  const open = byId("material").querySelector("details[open]") !== null;
  const more = make("details", { open }, make("summary", {}, "More"), ...rowsOf(false));
  byId("material-name").textContent = material.title;
  fill("material", [presets, menu("Type", material.type, material.types, setType), ...rowsOf(true), more]);
}
