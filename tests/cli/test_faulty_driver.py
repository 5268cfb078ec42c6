"""Drivers that cannot build some forms of the kernels, and one that the loader was never told of."""

import json
import subprocess

from program import BALL, BALL_COLOR, ProgramTest

# Stands between the program and the loader. Builds whose options hold a word of FAULTY end as FAULT says.
FAULTY_COMPILER = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int overflow(volatile char* above) {
    volatile char frame[4096] = {above[0]};
    return overflow(frame) + frame[1];
}

int clBuildProgram(void* program, unsigned count, void* devices, const char* options, void* notify, void* data) {
    const char* fault = getenv("FAULT");
    for (char* word = strtok(strdup(getenv("FAULTY")), " "); word; word = strtok(0, " ")) {
        if (!strstr(options, word)) continue;
        FILE* log = fopen("faults.log", "a");
        fprintf(log, "%s\n", word);
        fclose(log);
        if (!strcmp(fault, "abort")) abort();
        if (!strcmp(fault, "exit")) exit(1);
        if (!strcmp(fault, "overflow")) overflow(word);
        return -11;
    }
    int (*real)(void*, unsigned, void*, const char*, void*, void*) = dlsym(RTLD_NEXT, "clBuildProgram");
    return real(program, count, devices, options, notify, data);
}
"""
WIDE = "-DLANES=16 -DLANES=8"
RAYCAST = ("--set", "render.integrator=raycast")  # the quickest to build


class FaultyCompilerTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.library = self.folder / "faulty.so"
        command = ["cc", "-xc", "-w", "-shared", "-fPIC", "-o", self.library, "-"]
        subprocess.run(command, input=FAULTY_COMPILER, text=True, check=True)

    def env(self, fault, faulty=WIDE, cache=None):
        cache = cache or self.folder / fault
        return {"LD_PRELOAD": str(self.library), "FAULT": fault, "FAULTY": faulty, "IBL_CACHE_DIR": str(cache)}

    def take_faults(self):
        log = self.folder / "faults.log"
        log.touch()
        faults = log.read_text().split()
        log.unlink()
        return faults

    def test_the_next_form_is_taken_remembered_and_named_once(self):
        for fault in "refuse", "abort", "exit", "overflow":
            with self.subTest(fault):
                first = self.run_program("scene.json", *RAYCAST, "--json", env=self.env(fault))
                self.assertEqual(json.loads(first.stdout)["lanes"], 1)
                self.assertEqual(first.stderr.count("could not build"), 1)
                self.assertIn("--lanes 1", first.stderr)
                self.assertNotIn("damaged", first.stderr)
                self.assertTrue(self.take_faults())

                second = self.run_program("scene.json", *RAYCAST, "--json", env=self.env(fault))
                self.assertEqual((json.loads(second.stdout)["lanes"], second.stderr), (1, ""))
                self.assertEqual(self.take_faults(), [])

    def test_a_batch_comes_out_right_and_leaves_nothing_behind(self):
        self.run_program("batch", "scene.json", "-o", "out", "--report", "out/report.html", env=self.env("abort"))
        self.assert_close(self.read_image("out/scene.exr")[BALL][:3], BALL_COLOR, 1e-2)
        self.assertEqual([path.name for path in (self.folder / "out").glob(".*")], [])

    def test_a_cache_that_cannot_be_written_does_not_stop_it(self):
        env = self.env("abort", cache=self.folder / "scene.json")
        result = self.run_program("scene.json", *RAYCAST, "--json", env=env)
        self.assertEqual(json.loads(result.stdout)["lanes"], 1)

    def test_a_form_that_the_user_names_is_never_replaced(self):
        for fault in "refuse", "abort":
            with self.subTest(fault):
                result = self.run_program("scene.json", *RAYCAST, "--lanes", "16", env=self.env(fault), status=3)
                self.assertIn("leave out --lanes", result.stderr)
                self.assertNotIn("cache", result.stderr)
                self.assertNotIn("scene.exr", self.files())

    def test_nothing_is_remembered_if_every_form_fails(self):
        for fault in "refuse", "abort":
            with self.subTest(fault):
                result = self.run_program("scene.json", *RAYCAST, "--json", env=self.env(fault, "-DLANES"), status=3)
                self.assertIn("update the driver", json.loads(result.stdout)["error"])
                mended = self.run_program("scene.json", *RAYCAST, "--json", env=self.env(fault, "nothing"))
                self.assertGreater(json.loads(mended.stdout)["lanes"], 1)
                self.assertNotIn("warning", mended.stderr)


class UnregisteredDriverTest(ProgramTest):
    """PoCL plays NVIDIA's library, under its name."""

    def setUp(self):
        super().setUp()
        libraries = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True, check=True).stdout
        pocl = [word for word in libraries.split() if word.startswith("/") and "libpocl.so" in word]
        if not pocl or "libnvidia-opencl" in libraries or "Portable" not in self.run_program("devices").stdout:
            self.skipTest("this test needs the system's PoCL, and no driver of NVIDIA's")
        command = ["cc", "-shared", "-o", self.folder / "libnvidia-opencl.so.1", "-Wl,--no-as-needed", pocl[0]]
        subprocess.run(command, check=True)
        (self.folder / "vendors").mkdir()
        self.no_icd = {"OPENCL_VENDOR_PATH": str(self.folder / "vendors"), "OCL_ICD_VENDORS": ""}
        self.in_container = {"LD_LIBRARY_PATH": str(self.folder)}

    def test_it_renders_with_no_icd_file(self):
        self.assertIn("no OpenCL device", self.run_program("scene.json", env=self.no_icd, status=3).stderr)
        self.assert_close(self.render(env=self.no_icd | self.in_container)[BALL][:3], BALL_COLOR, 1e-2)

    def test_it_is_listed_once_if_it_has_one(self):
        listed = self.run_program("devices", "--json", env=self.in_container).stdout
        self.assertEqual(len(json.loads(listed)["devices"]), len(self.run_json("devices")["devices"]))

    def test_the_users_own_choice_of_drivers_holds(self):
        self.run_program("devices", env=self.in_container | {"OCL_ICD_VENDORS": str(self.folder / "vendors")}, status=3)
