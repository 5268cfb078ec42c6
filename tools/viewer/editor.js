// What the page wants to see, and what it last heard.

import { ask, newestOnly } from "./connection.js";
import { History } from "./history.js";

export class Editor {
  /**
   * @param {State} state
   * @param {Scene} scene
   * @param {() => number[]} room for the picture, in the screen's own pixels
   * @param {(error: Error) => void} complain
   */
  constructor(state, scene, room, complain) {
    this.state = state;
    /** It runs ahead of the state's during a gesture. */
    this.scene = scene;
    this.room = room;
    this.history = new History(state.wish || { edits: [], gains: {} });
    this.number = state.applied || 0;
    this.layer = "picture";
    this.denoise = state.denoise;
    /** Which panel a highlight moves. With none, it makes a new one. */
    this.panel = scene.panels.length - 1;
    /** @type {Surface | null} */
    this.picked = null;
    /** @type {Changes} */
    let taken = JSON.parse(JSON.stringify(this.history.changes));
    this.sendNewest = newestOnly(async (/** @type {Changes} */ wish) => {
      const sent = JSON.parse(JSON.stringify(wish));
      try {
        await ask("view", sent);
        taken = sent;
      } catch (error) {
        complain(/** @type {Error} */ (error));
        // Every wish holds all edits, so one that is refused would block the later ones.
        if (!this.history.differsFrom(taken)) return;
        this.history.withdraw(sent, taken);
        this.send();
      }
    });
    this.sent = Promise.resolve();
  }

  /** @param {boolean} isMoving */
  send(isMoving = false) {
    if (!isMoving) this.history.commit();
    const [width, height] = this.room();
    const { layer, denoise } = this;
    const wish = { ...this.history.changes, number: ++this.number, moving: isMoving, layer, denoise, width, height };
    this.sent = this.sendNewest(wish);
  }

  /**
   * After the wishes that were made before it.
   * @param {string} request
   * @param {object} body
   */
  async ask(request, body) {
    await this.sent;
    return ask(request, body);
  }

  /**
   * A listener for the control of a scene's key.
   * @param {string} path
   * @returns {(value: Value, isMoving?: boolean) => void}
   */
  setter(path) {
    return (value, isMoving = false) => {
      this.history.set(path, value);
      this.send(isMoving);
    };
  }

  /** @param {Camera} camera */
  moveCamera(camera) {
    this.scene.camera = camera;
    const tidy = (/** @type {number} */ value) => Number(value.toPrecision(9));
    this.history.set("camera.position", camera.position.map(tidy));
    this.history.set("camera.target", camera.target.map(tidy));
    this.history.set("camera.up", camera.up);
    if (camera.type === "orthographic") this.history.set("camera.view_height", tidy(camera.view_height));
    this.send(true);
  }
}
