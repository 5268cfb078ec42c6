"""Names that would command a terminal are shown escaped, by every command."""

import json

from program import ProgramTest

CONTROLS = "\x1b\x07\r\n\t\x7f\x9b\u202e\u2066"
NAME = f"é{CONTROLS}z"
SHOWN = "é" + "".join(f"\\u{ord(character):04x}" for character in CONTROLS) + "z"


class ControlCharactersTest(ProgramTest):
    def printed(self, *arguments: str, status: int = 0) -> str:
        """It is decoded strictly, so it is valid UTF-8."""
        result = self.run_program(*arguments, status=status)
        text = result.stdout + result.stderr
        self.assertEqual(set(text) & set(CONTROLS) - {"\n"}, set(), arguments)
        return text

    def test_every_command_escapes_names(self) -> None:
        self.write_scene(f"all/{NAME}.json")
        (self.folder / "m.gltf").write_text(json.dumps({"asset": {"version": "2.0"}, "extensionsRequired": [NAME]}))
        for status, *arguments in (
            (0, f"all/{NAME}.json", "--sample-range", "0:16"),
            (0, "merge", f"{NAME}.exr", "-o", f"{NAME}.pfm"),
            (0, "batch", "all", "-o", "out"),
            (1, "batch", "all", "-o", "out", "--golden", "none"),
            (2, "compare", f"{NAME}.exr", f"{NAME}.hdr"),
            (2, "inspect", f"{NAME}.hdr"),
            (2, "inspect", "m.gltf"),
            (0, "devices", "--device", NAME),
            (3, "selftest", "--device", NAME),
            (2, "scene.json", "--set", f"objects.0.material={NAME}"),
        ):
            with self.subTest(arguments):
                self.assertIn(SHOWN, self.printed(*map(str, arguments), status=int(status)))

    def test_json_holds_the_name_itself(self) -> None:
        text = self.printed("scene.json", "-o", f"{NAME}.exr", "--json")
        self.assertEqual(json.loads(text)["outputs"], [f"{NAME}.exr"])

    def test_bytes_that_are_not_utf8_are_replaced(self) -> None:
        self.assertIn("a\ufffdb.hdr", self.printed("inspect", "a\udc9bb.hdr", status=2))

    def test_a_list_of_faults_keeps_its_lines(self) -> None:
        self.write_scene("scene.json", camera={"fov": 180}, typo=1)
        self.assertRegex(self.printed("scene.json", status=2), r"\Aerror: scene.json:1:.*\nscene.json:1:.*\n\Z")
