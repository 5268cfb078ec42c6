"""batch --vary and --sheet."""

import numpy as np

from program import BALL, SKY, ProgramTest

COLORS = "objects.0.material.color=0:0.6:4"


class Sweeps(ProgramTest):
    def sweep(self, *options, status=0):
        return self.run_json("batch", "scene.json", "-o", "out", *options, status=status)

    def test_each_combination_is_a_job_with_its_values(self):
        jobs = self.sweep("--vary", "environment.intensity=[1, 2]", "--vary", COLORS)["jobs"]
        self.assertEqual(len(jobs), 8)
        self.assertEqual(jobs[5]["name"], "scene__intensity=2__color=0.2")
        for job in jobs:
            self.assert_close(self.read_image(job["output"])[BALL][:3], np.prod(list(job["values"].values())))

    def test_values_never_leave_the_folder_or_share_a_file(self):
        jobs = self.sweep("--vary", 'name=["../../a", "a/b", "a_b", "A_B", ""]')["jobs"]
        self.assertEqual(len({job["output"].lower() for job in jobs}), 5)
        self.assertEqual({name.count("/") for name in self.files() - {"scene.json"}}, {1})

    def test_bad_and_endless_sweeps_are_refused(self):
        for values in "0:1", "0:1:0", "0:1:2.5", "a:b:3", "[]", "[1,", "0:inf:2", "[" * 9999:
            self.assertIn("--vary", self.sweep("--vary", f"camera.fov={values}", status=2)["error"])
        many = [word for key in "abcdef" for word in ("--vary", f"{key}=0:1:1000")]
        self.assertIn("may have 100000", self.sweep(*many, status=2)["error"])
        self.assertEqual(self.files(), {"scene.json"})

    def test_the_sheet_has_each_picture_in_its_place(self):
        curve = ("--format", "png", "--tonemap", "clip")
        jobs = self.sweep("--vary", "environment.intensity=[1, 0.5]", "--vary", COLORS, *curve, "--sheet", "sheet.png")[
            "jobs"
        ]
        windows = np.lib.stride_tricks.sliding_window_view(self.read_image("sheet.png"), (16, 24, 3))
        places = [np.argwhere((windows == self.read_image(job["output"])).all(axis=(2, 3, 4, 5)))[0] for job in jobs]
        self.assertEqual([len({place[axis] for place in places}) for axis in (0, 1)], [2, 4])
        self.assertEqual([tuple(place) for place in places], sorted(tuple(place) for place in places))

    def test_labels_are_drawn_in_any_script(self):
        sheets = []
        for word in "金属", "木材", "сталь", "معدن", "<b>&":
            result = self.run_program(
                "batch", "scene.json", "-o", "out", "--vary", f'name=["a", "{word}"]', "--sheet", "sheet.png"
            )
            self.assertEqual(result.stderr, "")
            sheets.append(self.read_image("sheet.png").tobytes())
        self.assertEqual(len(set(sheets)), 5)

    def test_a_bad_value_fails_alone(self):
        jobs = self.sweep("--vary", "environment.intensity=[-1, 3]", "--sheet", "sheet.png", status=1)["jobs"]
        self.assertEqual([job["status"] for job in jobs], ["error", "ok"])
        self.assert_close(self.read_image(jobs[1]["output"])[SKY][:3], 3)
        self.assertIn("sheet.png", self.files())
