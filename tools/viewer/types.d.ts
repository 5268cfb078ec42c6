// What the program and its page tell each other. The other side is renderer/job/view.

type Vector = number[];
type Value = number | string | boolean | Vector | { [key: string]: Value };

/** As for `--set`. */
interface Edit { path: string; value: Value }

/** All that can be undone. */
interface Changes { edits: Edit[]; gains: Record<string, number> }

interface Camera {
  type: "perspective" | "orthographic" | "panorama";
  position: Vector;
  target: Vector;
  up: Vector;
  fov: number;
  view_height: number;
  aperture: number;
}

interface Panel { name: string; size: Vector; is_disc: boolean }

interface Scene {
  width: number;
  height: number;
  samples: number;
  camera: Camera;
  exposure: number | "auto";
  tonemap: string;
  tonemaps: string[];
  white_balance: number | "auto";
  rotation: number;
  panels: Panel[];
}

interface Parameter {
  key: string;
  kind: "number" | "whole" | "color" | "flag";
  value: number | Vector;
  low: number;
  high: number;
  textured: boolean;
  is_usual: boolean;
  description: string;
}

interface Material { title: string; path: string; is_model: boolean; type: string; types: string[]; presets: string[]; parameters: Parameter[] }

interface Surface { direction: Vector; distance: number; object: number; part: number }

/** The keys from `scene` on are missing until the kernels are built. */
interface State {
  serial: number;
  title: string;
  maps: string[];
  can_denoise: boolean;
  denoise: boolean;
  names: { scene: string; picture: string };
  saved: Changes;
  busy?: string;
  error?: string;
  message?: string;
  warnings?: string[];
  render?: number | null;
  scene?: Scene;
  /** The numbers of the wishes that `scene` and the picture answer. */
  described?: number;
  applied?: number;
  wish?: Changes;
  map?: number;
  groups?: { name: string; is_kept: boolean }[];
  layers?: string[];
  command?: string;
  picture?: { samples: number; denoised: boolean; finished: boolean };
}
