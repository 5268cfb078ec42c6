// The controls for the light, the picture and the camera.

import { distanceOf } from "./camera.js";
import { byId, fill, make, menu, rounded, slider, toggle } from "./controls.js";

/** @typedef {import("./editor.js").Editor} Editor */

const NEW_PANEL = "a new one";

/** @param {Editor} editor */
export function addMaps(editor) {
  const buttons = editor.state.maps.map((name, number) => {
    const image = make("img", { loading: "lazy", src: `thumbnail?map=${number}`, alt: "" });
    return make("button", { title: name, onclick: () => editor.setter("environment.map")(number) }, image, name);
  });
  byId("maps").replaceChildren(...buttons);
}

/** @param {Editor} editor */
function lightRows(editor) {
  const { rotation, panels } = editor.scene;
  const rows = [slider("Rotation", rotation, { low: -180, high: 180, step: 1 }, editor.setter("environment.rotation"))];
  if (panels.length === 0) return rows;
  const names = [...panels.map(({ name }, index) => `${index + 1}: ${name || "unnamed"}`), NEW_PANEL];
  const choose = (/** @type {string} */ _, /** @type {number} */ index) => {
    editor.panel = index;
    fill("light", lightRows(editor));
  };
  rows.push(menu("Panel", names[editor.panel] || NEW_PANEL, names, choose));
  const panel = panels[editor.panel];
  if (!panel) return rows;
  const set = (/** @type {string} */ key) => editor.setter(`environment.panels.${editor.panel}.${key}`);
  const [width, height] = panel.size;
  const angles = { low: 1, high: 120, step: 1 };
  if (panel.is_disc) return [...rows, slider("Size", width, angles, set("size"))];
  return [
    ...rows,
    slider("Width", width, angles, (value, isMoving) => set("size")([value, height], isMoving)),
    slider("Height", height, angles, (value, isMoving) => set("size")([width, value], isMoving)),
  ];
}

/** @param {Editor} editor */
function groupRows(editor) {
  const { gains } = editor.history.changes;
  return (editor.state.groups || []).map(({ name, is_kept: isKept }) => {
    const [, gain] = Object.entries(gains).find(([group]) => group === name) || [name, 1];
    return slider(isKept ? name : `${name} (not saved)`, gain, { low: 0, high: 4 }, (value, isMoving) => {
      editor.history.changes.gains = { ...editor.history.changes.gains, [name]: value };
      editor.send(isMoving);
    });
  });
}

/** @param {Editor} editor */
function filmRows(editor) {
  const { scene, state } = editor;
  /**
   * @param {string} label
   * @param {"exposure" | "white_balance"} key
   * @param {number} usual
   * @param {{low: number, high: number, step: number}} range
   */
  const automaticOr = (label, key, usual, range) => {
    const [value, set] = [scene[key], editor.setter(`film.${key}`)];
    const automatic = toggle(`Auto ${label.toLowerCase()}`, value === "auto", (isOn) => set(isOn ? "auto" : usual));
    return value === "auto" ? [automatic] : [slider(label, value, range, set), automatic];
  };
  const rows = [
    ...automaticOr("Exposure", "exposure", 0, { low: -5, high: 5, step: 0.05 }),
    ...automaticOr("White", "white_balance", 6500, { low: 2500, high: 10000, step: 50 }),
    menu("Curve", scene.tonemap, scene.tonemaps, (curve) => editor.setter("film.tonemap")(curve)),
    menu("Layer", editor.layer, state.layers || [], (layer) => {
      editor.layer = layer;
      editor.send();
    }),
    slider("Samples", scene.samples, { low: 4, high: 1024, step: 4 }, editor.setter("render.samples")),
  ];
  const denoise = (/** @type {boolean} */ isOn) => {
    editor.denoise = isOn;
    editor.send();
  };
  return state.can_denoise ? [...rows, toggle("Denoise", editor.denoise, denoise)] : rows;
}

/** @param {Editor} editor */
function cameraRows(editor) {
  const { camera } = editor.scene;
  if (camera.type === "panorama") return [];
  const lens = slider("Aperture", camera.aperture, { low: 0, high: rounded(distanceOf(camera) / 15) }, editor.setter("camera.aperture"));
  if (camera.type === "orthographic") return [lens];
  return [slider("Field of view", camera.fov, { low: 5, high: 120, step: 1 }, editor.setter("camera.fov")), lens];
}

/** @param {Editor} editor */
export function showSidebar(editor) {
  const { map, groups = [], command = "" } = editor.state;
  [...byId("maps").children].forEach((button, number) => button.setAttribute("aria-pressed", String(number === map)));
  fill("light", lightRows(editor));
  fill("groups", groupRows(editor));
  fill("film", filmRows(editor));
  fill("camera", cameraRows(editor));
  byId("groups-section").hidden = groups.length === 0;
  byId("command").textContent = `${command} -o picture.png`;
}
