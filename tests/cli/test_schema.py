"""The scene schema as a validator sees it. unit/loader_schema_test.cpp holds it against the loader."""

import json
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

SCENES = Path(__file__).resolve().parents[2] / "scenes"
SCHEMA = json.loads((SCENES / "scene.schema.json").read_text(encoding="utf-8"))


class SchemaTest(unittest.TestCase):
    def test_the_examples_name_the_schema_and_fit_it(self) -> None:
        Draft202012Validator.check_schema(SCHEMA)
        examples = [path for path in SCENES.glob("*.json") if path.name != "scene.schema.json"]
        self.assertTrue(examples)
        for path in examples:
            with self.subTest(path.name):
                lines = path.read_text(encoding="utf-8").splitlines()
                scene = json.loads("".join(line for line in lines if not line.lstrip().startswith("//")))
                self.assertEqual(scene["$schema"], "scene.schema.json")
                Draft202012Validator(SCHEMA).validate(scene)

    def test_faults_do_not_fit(self) -> None:
        for fault in (
            {"environment": {"color": 1, "file": "sky.exr"}},
            {"materials": {"chrome": {"type": "mirror", "ior": 2}}},
            {"objects": [{"radius": 1}]},
            {"objects": [{"type": "group", "objects": [{"type": "sphere", "radius": 0}]}]},
            {"objects": [{"type": "plane", "transform": {"scale": 2, "matrix": [[1, 0, 0, 0]] * 4}}]},
        ):
            with self.subTest(fault):
                self.assertFalse(Draft202012Validator(SCHEMA).is_valid({"environment": {"color": 1}} | fault))
