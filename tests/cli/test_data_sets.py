"""A folder of models as views with their cameras, on one device or on two."""

import json
import subprocess

import numpy as np

from animated import Gltf
from program import ProgramTest

SMALL = "--size", "32x24", "--samples", "4"
TETRAHEDRON = "v 5 0 0\nv 9 0 0\nv 5 2 0\nv 5 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}

# Stands between the program and the loader. The second queue to launch a kernel fails from its third launch on.
FAILING_DEVICE = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

int clEnqueueNDRangeKernel(void* queue, void* a, unsigned b, void* c, void* d, void* e, unsigned f, void* g, void* h) {
    static void* first;
    static int launches;
    __sync_bool_compare_and_swap(&first, 0, queue);
    if (queue != first && ++launches > 2) return -5;
    if (launches <= 2) usleep(50000);
    int (*real)(void*, void*, unsigned, void*, void*, void*, unsigned, void*, void*) = dlsym(RTLD_NEXT, __func__);
    return real(queue, a, b, c, d, e, f, g, h);
}
"""


class DataSetTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "models").mkdir()
        (self.folder / "models/a.obj").write_text(TETRAHEDRON)

    def test_a_resumed_set_has_no_partial_picture(self):
        (self.folder / "out").mkdir()
        batch = "batch", "models", "-o", "out", "--views", "2", *SMALL
        for resumes, left in ([], ["a.0002.partial.exr"]), (["--skip-existing"], []):
            (self.folder / "out/a.0002.partial.exr").write_text("some samples")
            self.run_program(*batch, *resumes)
            self.assertEqual([file.name for file in self.folder.glob("out/*partial*")], left)

    def test_the_views_are_even_and_their_cameras_are_true(self):
        batch = (
            "batch",
            "models",
            "-o",
            "out",
            "--normalize",
            "--views",
            "12",
            "--cameras",
            "nerf/transforms.json",
            *SMALL,
        )
        batch += "--layers", "position,id", "--skip-existing"
        jobs = self.run_json(*batch)["jobs"]
        transforms = json.loads((self.folder / "nerf/transforms.json").read_text())
        matrices = np.array([frame["transform_matrix"] for frame in transforms["frames"]])
        self.assertEqual(matrices.tolist(), [job["camera"]["to_world"] for job in jobs])
        distances = np.linalg.norm(matrices[:, :3, 3], axis=1)
        self.assert_close(distances, distances[0])
        backwards = matrices[:, :3, 2]
        self.assert_close(backwards.mean(0), 0, 0.05)
        self.assertLess((backwards @ backwards.T - np.eye(12)).max(), np.cos(np.radians(45)))
        focal = 16 / np.tan(transforms["camera_angle_x"] / 2)
        for frame, matrix in zip(transforms["frames"], matrices, strict=True):
            name = f"nerf/{frame['file_path']}"
            rows, columns = np.nonzero(self.read_layer(name, "id"))
            points = self.read_layer(name, "position")[rows, columns]
            self.assertLessEqual(np.abs(points).max(), 0.5001)
            own = (points - matrix[:3, 3]) @ matrix[:3, :3]
            self.assert_close(own[:, :2] * [-focal, focal] / own[:, 2:] + [15.5, 11.5], np.c_[columns, rows], 1e-2)

        self.assertEqual(self.run_json(*batch)["skipped"], 12)
        self.assertEqual(json.loads((self.folder / "nerf/transforms.json").read_text()), transforms)

    def test_no_view_is_from_under_the_ground(self):
        jobs = self.run_json("batch", "models", "-o", "out", "--views", "4", "--ground", "floor", *SMALL)["jobs"]
        self.assertGreater(min(job["camera"]["to_world"][1][2] for job in jobs), 0)

    def test_empty_and_dark_pictures_are_marked_even_when_skipped(self):
        for name, material in (
            ("clear", {"alphaMode": "MASK", "alphaCutoff": 2}),
            ("black", {"extensions": {"KHR_materials_unlit": {}}}),
        ):
            model = Gltf()
            model.primitive["material"] = 0
            model.json["materials"] = [material | {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}]
            model.write(self.folder / f"models/{name}.gltf")
        for options in ("--format", "png"), ("--set", "environment.visible=false"), ("--layers", "mask"):
            for _ in "made", "skipped":
                report = self.run_json(
                    "batch", "models", "-o", "out", "--skip-existing", "--report", "page.html", *SMALL, *options
                )
                self.assertEqual([job.get("blank") for job in report["jobs"]], [None, "dark", "empty"], options)
                self.assertIn("empty or dark: 2", (self.folder / "page.html").read_text())


class SeveralDevicesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        devices = json.loads(self.run_program("devices", "--json", env=TWO_DEVICES).stdout)["devices"]
        self.pair = ",".join(str(one["index"]) for one in devices if one["platform"] == "Portable Computing Language")
        if "," not in self.pair:
            self.skipTest("this test needs a PoCL that can show two devices")
        objects = [{"type": "sphere", "material": {"type": "pbr"}}]
        self.write_scene("scene.json", environment={"preset": "studio"}, objects=objects)

    def with_failure(self):
        library = self.folder / "failing.so"
        subprocess.run(
            ["cc", "-xc", "-w", "-shared", "-fPIC", "-o", library, "-"], input=FAILING_DEVICE, text=True, check=True
        )
        return TWO_DEVICES | {"LD_PRELOAD": str(library)}

    def test_two_render_the_picture_of_one_and_outlast_a_failure(self):
        layers = "--layers", "variance,diffuse,depth,lights"
        alone = self.render(*layers)
        for env in TWO_DEVICES, self.with_failure():
            done = self.run_program(
                "scene.json", "-o", "both.exr", "-o", "both.png", *layers, "--device", self.pair, env=env
            )
            self.assertEqual("take over" in done.stderr, "LD_PRELOAD" in env)
            self.assert_close(self.read_image("both.exr"), alone, 1e-5)

    def test_two_go_on_while_their_launches_grow(self):
        options = "--size", "256x256", "--samples", "32", "--kernels", "general"
        both = self.render(*options, "--device", self.pair, env={"POCL_DEVICES": "basic basic"})
        self.assert_close(both, self.render(*options), 1e-4)

    def test_two_share_a_batch_and_outlast_a_failure(self):
        batch = "batch", "scene.json", "--turntable", "8", "--turn", "environment"
        self.run_program(*batch, "-o", "alone")
        for folder, env in ("both", TWO_DEVICES), ("rest", self.with_failure()):
            done = self.run_program(*batch, "-o", folder, "--device", self.pair, env=env)
            self.assertEqual("take over" in done.stderr, "LD_PRELOAD" in env)
            for frame in range(1, 9):
                self.assert_close(*(self.read_image(f"{own}/scene.{frame:04}.exr") for own in (folder, "alone")), 0)
