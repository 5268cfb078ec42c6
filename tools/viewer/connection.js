// The page's requests.

/**
 * @param {string} request
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function ask(request, body) {
  const response = await fetch(request, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Sends only the newest of the values that it is given, and one at a time.
 * @template T
 * @param {(value: T) => Promise<void>} send
 * @returns {(value: T) => Promise<void>}
 */
export function newestOnly(send) {
  /** @type {T[]} */
  let waiting = [];
  let sending = Promise.resolve();
  const sendWaiting = async () => {
    for (const value of waiting.splice(0)) await send(value);
  };
  return (value) => {
    const isQueued = waiting.length > 0;
    waiting = [value];
    if (!isQueued) sending = sending.then(sendWaiting, sendWaiting);
    return sending;
  };
}

/**
 * Hears each new state, with its picture if that is new too. It ends when the program does.
 * @param {(state: State, picture: ImageBitmap | null) => void} hear
 * @returns {Promise<never>}
 */
export async function follow(hear) {
  for (let after = 0; ; ) {
    const response = await fetch(`news?after=${after}`);
    if (!response.ok) throw new Error(await response.text());
    const bytes = new Uint8Array(await response.arrayBuffer());
    const end = bytes.indexOf("\n".charCodeAt(0));
    /** @type {State} */
    const state = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    const png = bytes.subarray(end + 1);
    if (state.serial > after) hear(state, png.length > 0 ? await createImageBitmap(new Blob([png])) : null);
    after = state.serial;
  }
}
