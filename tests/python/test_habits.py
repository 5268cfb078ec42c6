import gc
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import ibl_render as ibl

START = """
import ibl_render as ibl
renderer, scene = ibl.Renderer(), ibl.Scene({"environment": {"color": 2}, "objects": [{"type": "sphere"}]})
def render(**options): return renderer.render(scene, **{"samples": 1, "size": (64, 64)} | options)
"""


def test_arrays_are_views_that_outlive_their_picture(renderer, ball):
    rgb = renderer.render(ball).rgb
    gc.collect()
    renderer.render(ball, seed=1)
    assert not rgb.flags.owndata and not rgb.flags.writeable and rgb.dtype == np.float32
    np.testing.assert_allclose(rgb, 0.5, rtol=1e-4)


def test_progress_comes_on_this_thread_and_may_stop_the_render(renderer, ball):
    heard = []
    renderer.render(ball, progress=lambda share: heard.append((share, threading.current_thread())))
    assert heard == sorted(heard) and heard[-1] == (1, threading.current_thread())
    with pytest.raises(ZeroDivisionError):
        renderer.render(ball, samples=2**24, size=(256, 256), progress=lambda _: 1 / 0)
    assert renderer.render(ball).samples == 16


def test_a_warning_points_at_the_user(renderer, ball):
    ball.set("environment.file", np.array([[np.nan, 1]]))
    with pytest.warns(ibl.RenderWarning, match="environment.file") as heard:
        renderer.render(ball)
    assert heard[0].filename == __file__


@pytest.mark.parametrize("is_compiling", [False, True])
def test_ctrl_c_stops_an_endless_render_and_the_next_one_works(is_compiling, monkeypatch, tmp_path):
    if is_compiling:
        monkeypatch.setenv("IBL_CACHE_DIR", str(tmp_path))
        monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path))
    script = f"""{START}
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
{"" if is_compiling else "render()"}
try:
    print(flush=True)
    render(samples=2**24)
except KeyboardInterrupt:
    print(render().rgb[0, 0, 0].round(3))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(0.7)
        process.send_signal(signal.SIGINT)
        try:
            assert process.communicate(timeout=120)[0] == "2.0\n"
        finally:
            process.kill()


def test_a_forked_child_reads_files_and_is_told_how_to_render(python):
    script = f"""{START}
import os, sys
render().save("a.exr")
ibl.Picture.read("a.exr")
if os.fork() == 0:
    ibl.Picture.read("a.exr").save("b.exr")
    for attempt in render, ibl.Renderer:
        try:
            attempt()
        except ibl.DeviceError as error:
            print(error)
    sys.exit()
assert os.wait()[1] == 0 and ibl.compare(render(), "b.exr")
"""
    assert python("-c", script).stdout.count("spawn") == 2


def test_with_no_driver_the_error_says_how_to_get_one(python, tmp_path):
    error = python("-c", START, status=1, OCL_ICD_VENDORS=str(tmp_path)).stderr
    assert "DeviceError" in error and "pocl" in error.lower()


def test_a_picture_tells_where_its_time_went(renderer, ball):
    picture = renderer.render(ball)
    assert list(picture.times) == ["load", "build", "render", "write"]
    assert picture.times["render"] > 0 and picture.times["write"] == 0
    picture.save("ball.exr")
    assert picture.times["write"] > 0


def test_after_warm_no_scene_builds_kernels(renderer, ball, caplog):
    renderer.warm()
    caplog.clear()
    ball.set("objects.ball.material", {"type": "pbr", "sheen_color": 1, "anisotropy": 0.5, "transmission": 0.5})
    renderer.render(ball, layers=["depth"], kernels="general")
    assert not caplog.records
