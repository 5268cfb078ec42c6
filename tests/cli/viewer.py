"""Starts `ibl-render view`, and talks to it as its page does."""

import http.client
import json
import signal
import subprocess
from urllib.parse import urlsplit

from program import PROGRAM, ProgramTest


class ViewerTest(ProgramTest):
    def start(self, *options, scene="scene.json"):
        command = [PROGRAM, "view", scene, "--no-browser", "--json", "--quiet", *options]
        self.viewer = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE)
        self.addCleanup(self.stop, self.viewer)
        self.url = json.loads(self.viewer.stdout.readline())["url"]
        self.address = urlsplit(self.url)

    def stop(self, viewer):
        with viewer:
            viewer.send_signal(signal.SIGINT)
            self.assertEqual(viewer.wait(30), 130)

    def request(self, method, path, body=None, headers=None, token=True):
        """Gives the response, with its `content`."""
        connection = http.client.HTTPConnection(self.address.hostname, self.address.port, timeout=120)
        self.addCleanup(connection.close)
        query = ("&" if "?" in path else "?") + self.address.query if token else ""
        connection.request(method, path + query, body, {"Connection": "close"} | (headers or {}))
        response = connection.getresponse()
        response.content = response.read()
        return response

    def ask(self, request, status=200, **body):
        response = self.request("POST", f"/{request}", json.dumps(body))
        self.assertEqual(response.status, status, response.content)
        return json.loads(response.content) if status == 200 else response.content.decode()

    def wait_for(self, holds):
        """Gives the first state that does."""
        state = {"serial": 0}
        while True:
            last, state = (
                state,
                json.loads(self.request("GET", f"/news?after={state['serial']}").content.split(b"\n")[0]),
            )
            if holds(state):
                return state
            self.assertGreater(state["serial"], last["serial"], state)
