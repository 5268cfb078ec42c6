// Joins the picture, the gestures and the controls.

import { distanceOf, orbited, panned, zoomed } from "./camera.js";
import { ask, follow, newestOnly } from "./connection.js";
import { byId, make, rounded } from "./controls.js";
import { Editor } from "./editor.js";
import { askForName } from "./files.js";
import { listenForGestures } from "./gestures.js";
import { History } from "./history.js";
import { showMaterial } from "./material.js";
import { addMaps, showSidebar } from "./sidebar.js";

const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
const stage = byId("stage");
const room = () => [stage.clientWidth, stage.clientHeight].map((side) => side * devicePixelRatio);
const tool = () => /** @type {HTMLInputElement} */ (document.querySelector("[name=tool]:checked")).value;

/** @type {(id: string, text: string) => void} */
function showText(id, text) {
  byId(id).textContent = text;
  byId(id).hidden = text === "";
}

let fading = 0;
/** @param {string} text */
function tell(text) {
  showText("message", text);
  clearTimeout(fading);
  fading = setTimeout(() => showText("message", ""), 6000);
}

/** @param {Error} error */
const complain = (error) => tell(error.message);

/** @param {Scene} scene */
function fitCanvas({ width, height }) {
  const zoom = Math.min(stage.clientWidth / width, stage.clientHeight / height);
  Object.assign(canvas.style, { width: `${Math.floor(width * zoom)}px`, height: `${Math.floor(height * zoom)}px` });
}

/** @type {(editor: Editor, surface: Surface) => void} */
function placeHighlight(editor, surface) {
  const { panels } = editor.scene;
  const direction = surface.direction.map(rounded);
  if (panels[editor.panel]) return editor.setter(`environment.panels.${editor.panel}.direction`)(direction);
  editor.panel = panels.length;
  editor.setter("environment.panels.+")({ name: `panel${panels.length + 1}`, direction, size: 20, intensity: 15 });
}

/** @type {(editor: Editor, x: number, y: number) => Promise<void>} */
async function click(editor, x, y) {
  /** @type {{surface?: Surface}} */
  const { surface } = await editor.ask("pick", { x, y });
  if (tool() === "material") {
    Object.assign(editor, { picked: surface || null });
    return showMaterial(editor);
  }
  if (!surface) return tell("There is no surface there.");
  if (tool() === "highlight") return placeHighlight(editor, surface);
  const { camera } = editor.scene;
  if (camera.aperture === 0) editor.history.set("camera.aperture", rounded(distanceOf(camera) / 60));
  editor.setter("camera.focus_distance")(Number(surface.distance.toPrecision(6)));
}

/** @param {Editor} editor */
function listenToPicture(editor) {
  const showPixel = newestOnly(async (/** @type {object} */ point) => {
    const { values } = await ask("pixel", point);
    byId("pixel").textContent = values.map((/** @type {number} */ value) => rounded(Number(value))).join("  ");
  });
  listenForGestures(canvas, {
    orbit: (across, down) => editor.moveCamera(orbited(editor.scene.camera, across, down)),
    pan: (across, down) => editor.moveCamera(panned(editor.scene.camera, across, down)),
    zoom: (factor) => editor.moveCamera(zoomed(editor.scene.camera, factor)),
    turn: (across) => {
      editor.scene.rotation = ((((editor.scene.rotation + 180 * across + 180) % 360) + 360) % 360) - 180;
      editor.setter("environment.rotation")(rounded(editor.scene.rotation), true);
    },
    end: () => editor.send(),
    click: (x, y) => click(editor, x, y).catch(complain),
    hover: (x, y) => showPixel({ x, y }).catch(() => {}),
  });
  byId("tools").onchange = () => canvas.classList.toggle("aiming", tool() !== "material");
  new ResizeObserver(() => {
    fitCanvas(editor.scene);
    editor.send();
  }).observe(stage);
}

/** @param {Editor} editor */
function listenToButtons(editor) {
  const names = { ...editor.state.names };
  const step = (/** @type {"undo" | "redo"} */ way) => {
    editor.history[way]();
    editor.send();
  };
  const save = () =>
    askForName("Save scene", names.scene, async (name, replace) => {
      const answer = await editor.ask("save", { name, replace });
      Object.assign(names, { scene: name });
      if (answer.is_source) Object.assign(editor, { history: new History({ edits: [], gains: {} }) }).send();
      return answer;
    });
  byId("undo").onclick = () => step("undo");
  byId("redo").onclick = () => step("redo");
  byId("save").onclick = save;
  byId("render").onclick = () =>
    askForName("Render", names.picture, (name, replace) => editor.ask("render", { name: (names.picture = name), replace }));
  byId("cancel").onclick = () => ask("cancel", {}).catch(complain);
  byId("copy").onclick = () => navigator.clipboard.writeText(byId("command").textContent || "").catch(complain);
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]") || !["s", "y", "z"].includes(key)) return;
    event.preventDefault();
    if (key === "s") save();
    else step(key === "y" || event.shiftKey ? "redo" : "undo");
  });
  addEventListener("beforeunload", (event) => {
    if (editor.history.differsFrom(editor.state.saved)) event.preventDefault();
  });
}

/** @param {State} state */
function statusOf({ busy, picture, scene }) {
  if (busy || !picture || !scene) return busy || "Starting";
  if (picture.samples === 0) return "Coarse";
  return `${picture.samples}${picture.finished ? "" : ` of ${scene.samples}`} samples${picture.denoised ? ", denoised" : ""}`;
}

/** @type {(editor: Editor, state: State) => void} */
function update(editor, state) {
  const last = editor.state;
  const { history } = editor;
  editor.state = state;
  const summary = (/** @type {State} */ one) => JSON.stringify([one.described, one.scene, one.command, one.groups]);
  const isCurrent = state.described === editor.number;
  if (state.scene && isCurrent && summary(state) !== summary(last)) {
    editor.scene = JSON.parse(JSON.stringify(state.scene));
    fitCanvas(editor.scene);
    showSidebar(editor);
    showMaterial(editor).catch(complain);
  }
  if (state.message && state.message !== last.message) tell(state.message);
  byId("unsaved").hidden = !history.differsFrom(state.saved);
  Object.assign(byId("undo"), { disabled: history.past.length < 2 });
  Object.assign(byId("redo"), { disabled: history.future.length === 0 });
  byId("rendering").hidden = typeof state.render !== "number";
  Object.assign(byId("progress"), { value: state.render || 0 });
  const isAnswered = isCurrent && state.applied === editor.number;
  canvas.dataset.state = !isAnswered ? "behind" : state.picture && state.picture.finished ? "finished" : "refining";
}

/** @type {Editor | null} */
let editor = null;

/** @type {(state: State, picture: ImageBitmap | null) => void} */
function hear(state, picture) {
  if (picture) {
    Object.assign(canvas, { width: picture.width, height: picture.height });
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).drawImage(picture, 0, 0);
    picture.close();
  }
  document.title = `${state.title} – ibl-render`;
  byId("title").textContent = state.title;
  byId("status").textContent = statusOf(state);
  showText("error", state.error || "");
  const warnings = state.warnings || [];
  byId("warnings-section").hidden = warnings.length === 0;
  byId("warnings").replaceChildren(...warnings.map((warning) => make("li", {}, warning)));
  if (!editor && state.scene) {
    editor = new Editor(state, JSON.parse(JSON.stringify(state.scene)), room, complain);
    addMaps(editor);
    showSidebar(editor);
    listenToPicture(editor);
    listenToButtons(editor);
  }
  if (editor) update(editor, state);
}

window.history.replaceState(null, "", "/"); // a cookie holds the token from now on
follow(hear).catch(() => showText("error", "The viewer has ended, or cannot be reached. Reload the page to try again."));
