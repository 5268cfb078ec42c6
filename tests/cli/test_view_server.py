"""What the viewer's server refuses, and what it may read and write."""

import json
import socket
import time
from pathlib import Path

import numpy as np

from model_files import write_image
from viewer import ViewerTest


def is_finished(state):
    return state.get("picture", {}).get("finished")


class ServerTest(ViewerTest):
    def test_a_request_needs_the_token_and_this_host_and_origin(self):
        self.start()
        own = f"127.0.0.1:{self.address.port}"
        cookie = {"Cookie": "other=1; " + self.request("GET", "/").getheader("Set-Cookie").split(";")[0]}
        cases = [
            (403, False, {}),
            (403, False, {"Cookie": cookie["Cookie"][:-1] + "x"}),
            (200, False, cookie),
            (200, True, {"Host": "localhost:9", "Origin": "http://localhost:9"}),
            (200, True, {"Origin": f"http://{own}"}),
            (403, True, {"Host": "example.org"}),
            (403, True, {"Host": "localhost.example.org"}),
            (403, True, {"Origin": "http://example.org"}),
            (403, True, {"Origin": "null"}),
            (403, False, cookie | {"Origin": "http://127.0.0.1:9"}),
        ]
        for status, token, headers in cases:
            for method, path, body in ("GET", "/", None), ("GET", "/news?after=0", None), ("POST", "/cancel", "{}"):
                with self.subTest(path, token=token, **headers):
                    self.assertEqual(self.request(method, path, body, headers, token).status, status)
        self.assertEqual(self.request("GET", "/?token=", token=False).status, 403)

    def test_it_listens_on_one_address_and_shares_no_port(self):
        self.start()
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", self.address.port), 5)
        taken = self.run_program("view", "scene.json", "--no-browser", "--port", str(self.address.port), status=2)
        self.assertIn("in use", taken.stderr)

    def test_a_faulty_scene_ends_it_at_once(self):
        self.write_scene("scene.json", camera={"fov": 999})
        self.assertIn("camera.fov", self.run_program("view", "scene.json", "--no-browser", status=2).stderr)

    def test_malformed_and_large_requests_are_refused_and_it_goes_on(self):
        self.start()
        bodies = (
            "",
            "{",
            "[" * 100_000,
            "[" * 50_000 + "]" * 50_000,
            b"\xff",
            '{"number": "1"}',
            '{"number": 1, "edits": [1]}',
        )
        for name in "view", "pick", "material", "save", "render", "nothing":
            for body in bodies:
                with self.subTest(name, body=body[:30]):
                    self.assertEqual(self.request("POST", f"/{name}", body).status, 400)
        self.assertEqual(self.request("POST", "/view", headers={"Content-Length": str(1 << 30)}).status, 413)
        self.assertEqual(self.request("POST", "/view", headers={"Transfer-Encoding": "chunked"}).status, 411)
        for path in "/news?after=x", "/thumbnail?map=99", "/../scene.json", "/scene.json", "/" + "a" * 5000:
            self.assertIn(self.request("GET", path).status, (400, 404))
        self.wait_for(is_finished)

    def test_an_edit_can_name_no_file(self):
        write_image(self.folder / "1.exr", np.ones((4, 8, 3)))
        self.start()
        edits = {
            "environment.file": "1.exr",
            "environment": {"file": "1.exr"},
            "environment.map": 99,
            "objects.+": {"type": "mesh", "file": "m.obj"},
            "objects.0.file": 1,
            "objects.0.material": {"color": "1.exr"},
            "objects.0.material.color": "1.exr",
            "objects.0.material.roughness": {"file": "1.exr"},
            "objects.0.material.textures": 1,
            "objects.0.material.color.file": 1,
        }
        for path, value in edits.items():
            with self.subTest(path):
                self.ask("view", 400, number=1, edits=[{"path": path, "value": value}])

    def test_it_writes_only_new_files_beside_the_scene_and_those_that_were_named(self):
        self.write_scene("work/scene.json")
        for name in "work/other.json", "work/other.png", "named.png":
            (self.folder / name).write_text("kept")
        (self.folder / "work/link.json").symlink_to("../elsewhere.json")
        self.start("-o", "named.png", scene="work/scene.json")
        before = self.files()
        for name in (
            "../up.json",
            str(self.folder / "far.json"),
            ".hidden.json",
            "other.json",
            "link.json",
            "run.sh",
            "a\0.json",
        ):
            with self.subTest(name):
                self.ask("save", 400, name=name, replace=True)
        self.ask("render", 400, name="other.png", replace=True)
        self.ask("render", 400, name="scene.json", replace=True)
        self.assertTrue(self.ask("save", name="scene.json")["exists"])
        self.assertTrue(self.ask("render", name="named.png")["exists"])
        self.assertEqual(self.files(), before)
        self.assertEqual(
            {(self.folder / name).read_text() for name in before - {"scene.json", "work/scene.json"}}, {"kept"}
        )

        self.ask("render", name="named.png", replace=True)
        self.wait_for(lambda state: "Rendered" in state.get("message", ""))
        self.assertEqual(self.read_image("named.png").shape[:2], (16, 24))

    def test_saving_over_the_scene_lets_no_edit_or_option_act_twice(self):
        panel = {"direction": [0, 45], "intensity": 2}
        self.start("--set", f"environment.panels.+={json.dumps(panel)}")
        self.ask("view", number=1, edits=[{"path": "environment.panels.+", "value": panel}], gains={"map": 0.5})
        for _ in range(2):
            self.assertTrue(self.ask("save", name="scene.json", replace=True)["is_source"])
            light = json.loads((self.folder / "scene.json").read_text())["environment"]
            self.assertEqual((light["panels"], light["intensity"]), ([panel, panel], 0.5))

    def test_a_cancelled_render_writes_nothing(self):
        self.start("--samples", "10000000")
        self.ask("render", name="long.png")
        self.ask("cancel")
        self.wait_for(lambda state: "cancelled" in state.get("message", ""))
        self.assertEqual(self.files(), {"scene.json"})

    def test_once_it_has_finished_it_posts_nothing_and_rests(self):
        def ticks():
            return sum(map(int, Path(f"/proc/{self.viewer.pid}/stat").read_text().split()[13:15]))

        self.start()
        state, before = self.wait_for(is_finished), ticks()
        time.sleep(2)
        self.assertLessEqual(ticks() - before, 10)
        self.assertEqual(self.wait_for(is_finished), state)
