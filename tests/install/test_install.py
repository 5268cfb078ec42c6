"""Installs and packages the build in IBL_BUILD, and uses the result from elsewhere."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

import OpenImageIO

BUILD = Path(os.environ["IBL_BUILD"])
COMMANDS = ("render", "batch", "compare", "merge", "inspect", "devices", "selftest")


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.run_here("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        # Nothing may remember where it was installed.
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")
        cls.program = cls.prefix / "bin/ibl-render"

    @classmethod
    def run_here(cls, *command):
        done = subprocess.run(command, cwd=cls.folder, capture_output=True, text=True, timeout=600, check=False)
        if done.returncode != 0:
            raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def options_of(self, command):
        return set(
            re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", self.run_here(self.program, command, "--help"), re.MULTILINE)
        )

    def size_of(self, picture):
        spec = OpenImageIO.ImageBuf(str(self.folder / picture)).spec()
        return spec.width, spec.height

    def test_an_example_scene_finds_its_map_and_its_model(self):
        scenes = self.prefix / "share/ibl-render/scenes"
        self.run_here(self.program, scenes / "knot.json", "--size", "16x9", "--samples", "1")
        self.assertEqual(self.size_of("knot.exr"), (16, 9))
        self.assertTrue((scenes / "scene.schema.json").is_file())

    def test_the_library_example_builds_against_the_package_and_runs(self):
        source = self.prefix / "share/doc/ibl-render/docs/example"
        generator = ["-G", "Ninja"] if shutil.which("ninja") else []
        self.run_here("cmake", "-S", source, "-B", "example", *generator, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_here("cmake", "--build", "example")
        output = self.run_here("example/example", self.prefix / "share/ibl-render/assets/studio.exr", "gold.png")
        self.assertIn("agree within their noise", output)
        self.assertEqual(self.size_of("gold.png"), (320, 180))

    def test_the_public_headers_need_only_the_standard_library(self):
        headers = list((self.prefix / "include/ibl").iterdir())
        self.assertTrue(headers)
        for header in headers:
            for included in re.findall(r"#include (.*)", header.read_text(encoding="utf-8")):
                self.assertRegex(included, r'^(<[a-z_]+>|"ibl/\w+\.hpp")$', header)

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_is_valid_and_has_every_option(self):
        page = self.prefix / "share/man/man1/ibl-render.1"
        done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, check=True)
        self.assertEqual(done.stderr, b"")
        for command in COMMANDS:
            self.assertLessEqual(self.options_of(command), set(re.findall(r"--[a-z-]+", done.stdout.decode())))

    def bash_offers(self, *words):
        script = """source "$0"; COMP_WORDS=(ibl-render "$@"); COMP_CWORD=$#
                    _ibl_render ibl-render "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\\n' "${COMPREPLY[@]}" """
        completion = self.prefix / "share/bash-completion/completions/ibl-render"
        return set(filter(None, self.run_here("bash", "-c", script, completion, *words).splitlines()))

    def test_bash_completes_commands_options_values_and_files(self):
        self.assertEqual(self.bash_offers("co"), {"compare"})
        for command in COMMANDS:
            self.assertEqual(self.bash_offers(command, "--"), self.options_of(command))
        self.assertEqual(self.bash_offers("a.json", "--tonemap", "a"), {"agx", "aces"})
        self.assertEqual(self.bash_offers("a.json", "--tonemap", "=", "n"), {"neutral"})
        self.assertEqual(self.bash_offers("a.json", "--samples", ""), set())
        self.assertEqual(self.bash_offers("batch", "--golden", "mov"), {"moved here"})

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh_completes_commands_options_and_values(self):
        # Completion runs only in a terminal. Each line is completed, and then echoed instead of run.
        script = r"""
            zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; ibl-render() { echo GOT:\$*. }"
            for line in ${@[2,-1]}; do zpty -w shell "ibl-render $line"$'\t'; done
            zpty -w shell exit; zpty -r shell
        """
        typed = ["selft", "batch --update-g", "a.json --tonemap ne", "compare --mode=th"]
        output = self.run_here("zsh", "-fc", script, "zsh", self.prefix / "share/zsh/site-functions", *typed)
        expected = ["selftest", "batch --update-golden", "a.json --tonemap neutral", "compare --mode=threshold"]
        self.assertEqual(re.findall(r"GOT:([a-z].*)\.", output), expected)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_the_packages_hold_it_all_and_the_deb_names_its_dependencies(self):
        self.run_here("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "packages")
        (deb,), (archive,) = (list((self.folder / "packages").glob(kind)) for kind in ("*.deb", "*.tar.gz"))
        installed = {file.relative_to(self.prefix).as_posix() for file in self.prefix.rglob("*") if not file.is_dir()}
        with tarfile.open(archive) as tar:
            self.assertEqual({member.name.split("/", 1)[1] for member in tar if not member.isdir()}, installed)
        listing = self.run_here("dpkg-deb", "--contents", deb)
        self.assertEqual([name for name in installed if f"./usr/{name}" not in listing], [])
        for package in "libopenexr", "opencl-icd", "libstdc++6":
            self.assertIn(package, self.run_here("dpkg-deb", "--field", deb, "Depends"))
