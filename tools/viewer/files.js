// Asks for the name of a file, and before one is replaced.

import { byId } from "./controls.js";

/**
 * `write` answers whether the file exists, in which case it has left it alone unless it was told to `replace` it.
 * @param {string} title
 * @param {string} suggested
 * @param {(name: string, replace: boolean) => Promise<{exists: boolean}>} write
 */
export function askForName(title, suggested, write) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("naming"));
  const name = /** @type {HTMLInputElement} */ (byId("name"));
  let replace = false;
  /** @type {(fault: string, asksToReplace: boolean) => void} */
  const show = (fault, asksToReplace) => {
    replace = asksToReplace;
    byId("naming-fault").textContent = fault;
    byId("accept").textContent = replace ? "Replace" : title;
  };
  byId("naming-title").textContent = title;
  name.value = suggested;
  name.oninput = () => show("", false);
  byId("dismiss").onclick = () => dialog.close();
  dialog.onsubmit = (event) => {
    event.preventDefault();
    write(name.value, replace).then(
      ({ exists }) => (exists ? show(`${name.value} exists. Replace it?`, true) : dialog.close()),
      (error) => show(error.message, false),
    );
  };
  show("", false);
  if (!dialog.open) dialog.showModal();
}
