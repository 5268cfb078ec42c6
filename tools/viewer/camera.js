// Moves a camera about its target, with +Y up.

/** @type {(a: Vector, b: Vector, factor: number) => Vector} */
const addScaled = (a, b, factor) => a.map((value, i) => value + factor * b[i]);

/** @param {Camera} camera */
export const distanceOf = (camera) => Math.hypot(...addScaled(camera.position, camera.target, -1));

/** @param {Camera} camera */
function anglesOf(camera) {
  const [x, y, z] = addScaled(camera.position, camera.target, -1);
  return { azimuth: Math.atan2(x, z), elevation: Math.atan2(y, Math.hypot(x, z)) };
}

/**
 * @param {number} azimuth
 * @param {number} elevation
 */
function axesAt(azimuth, elevation) {
  const [sine, cosine, rise, flat] = [Math.sin(azimuth), Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation)];
  return { right: [cosine, 0, -sine], up: [-sine * rise, flat, -cosine * rise], back: [sine * flat, rise, cosine * flat] };
}

/**
 * Each of these takes a drag, in heights of the picture.
 * @type {(camera: Camera, across: number, down: number) => Camera}
 */
export function orbited(camera, across, down) {
  const { azimuth, elevation } = anglesOf(camera);
  const steepest = 0.499 * Math.PI;
  const tilted = Math.min(Math.max(elevation + Math.PI * down, -steepest), steepest);
  const { back } = axesAt(azimuth - Math.PI * across, tilted);
  return { ...camera, position: addScaled(camera.target, back, distanceOf(camera)), up: [0, 1, 0] };
}

/** @type {(camera: Camera, across: number, down: number) => Camera} */
export function panned(camera, across, down) {
  const { azimuth, elevation } = anglesOf(camera);
  const { right, up } = axesAt(azimuth, elevation);
  const isFlat = camera.type === "orthographic";
  const height = isFlat ? camera.view_height : 2 * distanceOf(camera) * Math.tan((camera.fov * Math.PI) / 360);
  const moved = (/** @type {Vector} */ point) => addScaled(addScaled(point, right, -across * height), up, down * height);
  return { ...camera, position: moved(camera.position), target: moved(camera.target) };
}

/** @type {(camera: Camera, factor: number) => Camera} */
export function zoomed(camera, factor) {
  if (camera.type === "orthographic") return { ...camera, view_height: camera.view_height / factor };
  return { ...camera, position: addScaled(camera.target, addScaled(camera.position, camera.target, -1), 1 / factor) };
}
