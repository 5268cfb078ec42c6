"""The selftest command."""

from program import ProgramTest


class SelftestTest(ProgramTest):
    def test_every_check_passes_and_has_a_line(self) -> None:
        report = self.run_json("selftest")
        self.assertEqual((report["passed"], report["failed"]), (len(report["checks"]), 0))
        lines = self.run_program("selftest").stdout.splitlines()
        self.assertEqual(sum(line.startswith("ok") for line in lines), report["passed"])
        for topic in ("matmul", "min(A + C)", "--texture image", "render"):
            self.assertTrue(any(topic in line for line in lines), topic)

    def test_a_missing_device_is_status_3(self) -> None:
        self.assertIn("error", self.run_json("selftest", "--device", "no such device", status=3))
