"""Drives the viewer's page in Chromium, and checks the pixels that follow."""

import base64
import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np

from browser import start_browser
from closed_forms import compass_map
from model_files import write_image
from program import PROGRAM
from viewer import ViewerTest

ODD_NAME = "<b>it's $(touch x)</b> a.color"
SIDE = 64
MIDDLE = SIDE // 2
CAMERA = {"position": [0, 0, 5], "fov": 40}
FILM = {"width": SIDE, "height": SIDE, "tonemap": "clip", "exposure": -1}
BALL = {"type": "sphere", "name": "ball", "material": {"type": "mirror"}}


def linear(codes):
    values = np.asarray(codes)[..., :3]
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


class PageTest(ViewerTest):
    """A mirror ball under a map whose colour is its direction. So the middle pixel tells where the camera is."""

    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_window_size(1200, 900)

    def open(self, *options, **sections):
        write_image(self.folder / "compass.exr", compass_map())
        scene = {"camera": CAMERA, "film": FILM, "environment": {"file": "compass.exr"}, "objects": [BALL]}
        self.write_scene("scene.json", **scene | sections)
        self.start("--no-denoise", *options)
        self.browser.get_log("browser")
        self.browser.get(self.url)
        self.addCleanup(self.browser.get, "about:blank")
        return self.settle()

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def until(self, holds):
        deadline = time.monotonic() + 120
        while not (result := holds()):
            self.assertLess(time.monotonic(), deadline, self.find("body").text)
            time.sleep(0.02)
        return result

    def settle(self):
        """The finished picture, as the screen has it."""
        self.until(lambda: self.find("#picture").get_attribute("data-state") == "finished")
        address = self.browser.execute_script("return document.getElementById('picture').toDataURL()")
        (self.folder / ".seen.png").write_bytes(base64.b64decode(address.split(",")[1]))
        self.assertEqual(self.browser.get_log("browser"), [])
        return self.read_image(".seen.png")

    def after(self, action, *arguments, **options):
        command = self.find("#command").text
        action(*arguments, **options)
        self.until(lambda: self.find("#command").text != command)
        return self.settle()

    def place(self, x, y):
        box = self.find("#picture").rect
        return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}

    def mouse(self, kind, point, **keys):
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind} | self.place(*point) | keys)

    def drag(self, start, end, button="left", modifiers=0):
        held = {"button": button, "buttons": {"left": 1, "right": 2}[button], "modifiers": modifiers}
        self.mouse("mousePressed", start, **held)
        for point in np.linspace(start, end, 5)[1:]:
            self.mouse("mouseMoved", point, **held)
        self.mouse("mouseReleased", end, **held | {"buttons": 0})

    def click(self, x, y):
        self.drag((x, y), (x, y))

    def touch(self, starts, ends):
        def send(kind, points):
            touches = [self.place(*point) | {"id": number} for number, point in enumerate(points)]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

        send("touchStart", starts)
        for points in np.linspace(starts, ends, 20)[1:]:
            send("touchMove", points)
        send("touchEnd", [])

    def type_in(self, name, value):
        field = self.until(lambda: self.browser.find_elements("name", f"{name} value"))[0]
        field.send_keys("\ue009a\ue000", str(value), "\n")  # Ctrl-A first

    def choose(self, name, value):
        self.find(f'select[name="{name}"] option[value="{value}"]').click()

    def write(self, button, name):
        self.find(button).click()
        self.find("#name").send_keys("\ue009a\ue000", name, "\n")

    def assert_middle_mirrors(self, picture, direction):
        middle = linear(picture[MIDDLE - 1 : MIDDLE + 1, MIDDLE - 1 : MIDDLE + 1]).mean(axis=(0, 1))
        self.assert_close(2 * middle - 1, direction, 0.04)

    def ball_in(self, picture):
        """Its middle and its width, in sides of the picture. It must be black."""
        y, x = np.nonzero(linear(picture)[..., 1] < 0.25)
        return (x.mean() + 0.5) / SIDE, (y.mean() + 0.5) / SIDE, 2 * np.sqrt(len(x) / np.pi) / SIDE

    def open_black_ball(self, **sections):
        return self.open(objects=[BALL | {"material": {"color": 0}}], environment={"color": 1}, **sections)

    def test_dragging_orbits_and_can_be_undone_and_redone(self):
        first = self.open()
        self.assert_middle_mirrors(first, [0, 0, 1])
        self.assert_middle_mirrors(self.after(self.drag, (0.75, 0.5), (0.25, 0.5)), [1, 0, 0])
        last = self.after(self.touch, [(0.5, 0.25)], [(0.5, 0.5)])
        self.assert_middle_mirrors(last, [0.707, 0.707, 0])
        self.assert_middle_mirrors(self.after(self.find("#undo").click), [1, 0, 0])
        np.testing.assert_array_equal(self.after(self.find("#picture").send_keys, "\ue009z"), first)
        self.after(self.find("#redo").click)
        np.testing.assert_array_equal(self.after(self.find("#redo").click), last)

    def test_shift_dragging_turns_the_map(self):
        self.open()
        # What lay on the left comes round to the front, as the pointer went.
        self.assert_middle_mirrors(self.after(self.drag, (0.25, 0.5), (0.75, 0.5), modifiers=8), [-1, 0, 0])

    def test_panning_and_zooming_with_the_mouse_and_with_fingers(self):
        flat = {"type": "orthographic", "view_height": 8}
        self.assert_close(self.ball_in(self.open_black_ball(camera=flat)), [0.5, 0.5, 0.25], 0.03)
        self.assert_close(self.ball_in(self.after(self.drag, (0.5, 0.5), (0.7, 0.4), "right")), [0.7, 0.4, 0.25], 0.03)
        together = [(0.4, 0.5), (0.6, 0.5)], [(0.2, 0.6), (0.4, 0.6)]
        self.assert_close(self.ball_in(self.after(self.touch, *together)), [0.5, 0.5, 0.25], 0.03)
        apart = [(0.4, 0.5), (0.6, 0.5)], [(0.3, 0.5), (0.7, 0.5)]
        self.assert_close(self.ball_in(self.after(self.touch, *apart)), [0.5, 0.5, 0.5], 0.03)
        scrolled = self.after(self.mouse, "mouseWheel", (0.5, 0.5), deltaX=0, deltaY=462)
        self.assert_close(self.ball_in(scrolled), [0.5, 0.5, 0.25], 0.03)

    def test_scrolling_brings_a_perspective_camera_nearer(self):
        self.open_black_ball()
        scrolled = self.after(self.mouse, "mouseWheel", (0.5, 0.5), deltaX=0, deltaY=462)
        self.assert_close(self.ball_in(scrolled)[2], np.tan(np.arcsin(0.1)) / np.tan(np.radians(20)), 0.03)

    def test_a_highlight_lands_where_it_is_clicked_and_its_gain_traces_nothing(self):
        self.open(environment={"color": 0.2})
        self.find("[value=highlight]").click()
        for x, y in (0.4, 0.4), (0.6, 0.55):
            rows, columns = np.nonzero(self.after(self.click, x, y)[..., 1] > 0.9)
            self.assert_close([(columns.mean() + 0.5) / SIDE, (rows.mean() + 0.5) / SIDE], [x, y], 0.015)
        serial = self.wait_for(bool)["serial"]
        self.assert_close(linear(self.after(self.type_in, "panel1", 0))[MIDDLE + 3, MIDDLE + 6], 0.1, 0.01)
        self.assert_close(linear(self.after(self.type_in, "Exposure", 1))[0, 0], 0.4, 0.01)
        warm = linear(self.after(self.type_in, "White", 10000))[0, 0]
        self.assertGreater(warm[0], 1.2 * warm[2])
        self.after(self.choose, "Curve", "agx")
        # Each change posts its description and its picture, and no coarse one.
        self.assertEqual(self.wait_for(bool)["serial"], serial + 4 * 2)

    def test_focus_and_layers_and_the_value_of_a_pixel(self):
        self.open()
        self.choose("Layer", "normal")
        self.until(lambda: np.abs(self.settle()[MIDDLE, MIDDLE, :3] - [0.5, 0.5, 1]).max() < 0.03)
        self.choose("Layer", "depth")
        self.until(lambda: self.settle()[0, 0, :3].max() == 0 and self.settle()[MIDDLE, MIDDLE, 0] > 0.9)
        self.mouse("mouseMoved", (0.5, 0.5))
        self.assert_close(float(self.until(lambda: self.find("#pixel").text)), 4, 0.01)
        self.find("[value=focus]").click()
        self.after(self.click, 0.5, 0.5)
        self.assertRegex(self.find("#command").text, r"camera.aperture=0.08.*camera.focus_distance=4(\.0)?\b")

    def test_thumbnails_choose_a_preset_or_a_named_map(self):
        (self.folder / "maps").mkdir()
        write_image(self.folder / "maps/green.exr", np.full((4, 8, 3), [0, 1.0, 0]))
        self.open("--maps", "maps")
        self.assert_close(linear(self.after(self.find("#maps [title=uniform]").click)), 0.5, 0.01)
        self.assert_close(linear(self.after(self.find("#maps [title='green.exr']").click)), [0, 0.5, 0], 0.01)
        widths = "return [...document.querySelectorAll('#maps img')].map(image => image.naturalWidth)"
        self.until(lambda: self.browser.execute_script(widths) == [160] * 8)

    def test_the_library_dresses_a_sphere_and_a_model(self):
        (self.folder / "m.obj").write_text("v -3 -3 0\nv 3 -3 0\nv 0 3 0\nf 1 2 3\n")
        shows_gold = "return document.querySelector('[name=Preset]').value == 'gold'"
        for thing in BALL, {"type": "mesh", "file": "m.obj"}:
            self.open(objects=[thing], environment={"color": 1})
            self.click(0.5, 0.5)
            self.until(lambda: self.browser.find_elements("name", "Preset"))
            red, _, blue = linear(self.after(self.choose, "Preset", "gold")[MIDDLE, MIDDLE])
            self.assertGreater(red, 2 * blue)
            self.until(lambda: self.browser.execute_script(shows_gold))

    def test_an_edit_that_is_refused_does_not_block_the_next(self):
        self.open()
        self.click(0.5, 0.5)
        self.until(lambda: self.browser.find_elements("name", "Preset"))
        self.browser.execute_script("arguments[0].add(new Option('', '../x'))", self.find("[name=Preset]"))
        self.choose("Preset", "../x")
        self.until(lambda: "cannot set" in self.find("#message").text)
        self.assertIn("400", self.browser.get_log("browser")[0]["message"])
        self.assert_middle_mirrors(self.after(self.drag, (0.75, 0.5), (0.25, 0.5)), [1, 0, 0])
        self.assert_middle_mirrors(self.after(self.find("#undo").click), [0, 0, 1])

    def test_a_models_material_is_edited_and_saving_rendering_and_the_command_all_agree(self):
        (self.folder / "m.mtl").write_text(f"newmtl {ODD_NAME}\nKd 0.5 0.5 0.5\nnewmtl other\nKd 0.5 0.5 0.5\n")
        corners = "".join(f"v {x} {y} 0\n" for x in (-3, 0, 3) for y in (-3, 3))
        (self.folder / "m.obj").write_text(
            f"mtllib m.mtl\n{corners}usemtl {ODD_NAME}\nf 1 3 4 2\nusemtl other\nf 3 5 6 4\n"
        )
        lamp = {"type": "sphere", "name": "lamp", "center": [0, 9, 9], "material": {"color": 0, "emission": 30}}
        self.open(objects=[{"type": "group", "objects": [lamp, {"type": "mesh", "file": "m.obj"}]}])
        self.click(0.25, 0.5)
        self.until(lambda: self.find("#material-name").text == ODD_NAME)
        self.assertEqual(self.browser.find_elements("css selector", "b"), [])
        self.after(self.choose, "Type", "mirror")
        self.until(lambda: not self.browser.find_elements("name", "Roughness"))
        self.after(self.choose, "Type", "pbr")
        self.after(self.type_in, "Metallic", 1)
        paint = "arguments[0].value = '#ff0000'; arguments[0].onchange()"
        seen = self.after(self.browser.execute_script, paint, self.find("[name=Color]"))
        self.assertLess(seen[MIDDLE, 16, 1], 0.1)
        self.assertGreater(seen[MIDDLE, 48, 1], 0.4)
        self.after(self.drag, (0.5, 0.5), (0.55, 0.52))
        self.after(self.type_in, "lamp", 2)
        seen = self.after(self.type_in, "map", 0.5)

        self.write("#save", "saved.json")
        self.until(lambda: not self.find("#unsaved").is_displayed())
        self.write("#render", "full.png")
        self.until(lambda: "Rendered" in self.find("#message").text)
        self.run_program("saved.json", "-o", "saved.png")
        path = {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(["sh", "-c", self.find("#command").text], cwd=self.folder, env=os.environ | path, check=True)
        self.assertNotIn("x", self.files())
        for name in "full.png", "picture.png":
            np.testing.assert_array_equal(self.read_image(name), self.read_image("saved.png"))
        self.assert_close(self.read_image("saved.png"), seen[..., : self.read_image("saved.png").shape[2]], 1.1 / 255)

    def test_it_asks_before_it_replaces_a_file_or_is_closed_with_edits(self):
        def asks_on_closing():
            return self.browser.execute_script("return !dispatchEvent(new Event('beforeunload', {cancelable: true}))")

        self.open()
        self.assertFalse(asks_on_closing())
        turned = self.after(self.drag, (0.75, 0.5), (0.25, 0.5))
        self.assertTrue(asks_on_closing())
        before = (self.folder / "scene.json").read_text()
        self.write("#save", "scene.json")
        self.until(lambda: self.find("#accept").text == "Replace")
        self.assertEqual((self.folder / "scene.json").read_text(), before)
        np.testing.assert_array_equal(self.after(self.find("#accept").click), turned)
        self.assert_close(json.loads((self.folder / "scene.json").read_text())["camera"]["position"], [5, 0, 0], 0.05)
        self.until(lambda: not asks_on_closing())

    def test_a_changed_file_is_picked_up_and_its_error_is_shown(self):
        self.open()
        scene = json.loads((self.folder / "scene.json").read_text())
        (self.folder / "scene.json").write_text(json.dumps(scene | {"<i>": 1}))
        self.until(lambda: "<i>" in self.find("#error").text)
        (self.folder / "scene.json").write_text(json.dumps(scene | {"camera": {"position": [-5, 0, 0]}}))
        self.until(lambda: not self.find("#error").is_displayed())
        self.assert_middle_mirrors(self.settle(), [-1, 0, 0])
