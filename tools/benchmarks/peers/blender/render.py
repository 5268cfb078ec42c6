"""Renders one of our scenes with Cycles.

usage: blender --background --python render.py -- SCENE SAMPLES OUTPUT.exr
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy

# Blender does not put a script's package on the path.
sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from benchmarks.peers.blender.nodes import Section, make_world
from benchmarks.peers.blender.objects import add_camera, add_group, add_portal


def set_film(render: Any, film: Section) -> None:
    render.resolution_x, render.resolution_y = film.get("width", 1280), film.get("height", 720)
    render.use_compositing = render.use_sequencer = False
    image = render.image_settings
    image.file_format = "OPEN_EXR"
    image.color_mode, image.color_depth = "RGBA", "32"


def set_integrator(cycles: Any, settings: Section, samples: int) -> None:
    """Turns off all that trades the right answer for less noise, and all that would skip samples."""
    cycles.samples, cycles.seed = samples, settings.get("seed", 0)
    # Cycles still gathers direct light after its last bounce; we count that as one more.
    for kind in "max", "diffuse", "glossy", "transmission":
        setattr(cycles, f"{kind}_bounces", max(settings.get("max_bounces", 1024) - 1, 0))
    for bias in "sample_clamp_direct", "sample_clamp_indirect", "blur_glossy", "light_sampling_threshold":
        setattr(cycles, bias, 0)
    for feature in "use_denoising", "use_adaptive_sampling", "use_auto_tile":
        setattr(cycles, feature, False)


def set_sampling(cycles: Any) -> None:
    """The map's importance stays at the map's own resolution, the default, because twice that is no better."""
    # Sobol has 3 % less error than the default pattern. It is a developer's option.
    preferences = bpy.context.preferences
    preferences.view.show_developer_ui = preferences.experimental.use_cycles_debug = True
    cycles.sampling_pattern = "SOBOL"
    # Roulette from the first bounce, the default, gives 10 to 40 % more error; waiting longer gains little.
    cycles.min_light_bounces = 2


def build_scene(file: Path, samples: int) -> Any:
    description = json.loads(file.read_text(encoding="utf-8"))
    film, environment = description.get("film", {}), description["environment"]
    bpy.data.batch_remove(bpy.data.objects)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.world = make_world(environment, file.parent)
    scene.render.film_transparent = not environment.get("visible", True)
    scene.camera = add_camera(description.get("camera", {}))
    add_group(description, description.get("materials", {}), file.parent)
    for portal in description.get("portals", []):
        add_portal(*portal)
    set_film(scene.render, film)
    scene.cycles.pixel_filter_type = film.get("filter", "blackman_harris").upper()
    set_integrator(scene.cycles, description.get("render", {}), samples)
    set_sampling(scene.cycles)
    return scene


def main(file: str, samples: str, output: str) -> None:
    render = build_scene(Path(file), int(samples)).render
    render.filepath = output
    bpy.ops.render.render(write_still=True)
    print(f"Film: {render.resolution_x} x {render.resolution_y}")


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
