"""Small glTF files that move, for the tests of animation."""

import base64
import json

import numpy as np

CARD = np.float32([[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]])


class Gltf:
    """A square of side 1 that faces +Z, as mesh 0 on node 0."""

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "animations": []}
        self.primitive = {
            "attributes": {"POSITION": self.add(CARD)},
            "indices": self.add(np.uint16([0, 1, 2, 0, 2, 3])),
        }
        self.json |= {"meshes": [{"primitives": [self.primitive]}], "nodes": [{"mesh": 0}]}

    def add(self, values):
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[values[0].size]
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.data += values.tobytes()
        view, component = len(self.json["accessors"]), 5126 if values.dtype == np.float32 else 5123
        self.json["accessors"].append(
            {"bufferView": view, "componentType": component, "count": len(values), "type": kind}
        )
        return view

    def clip(self, name, path, times, values, interpolation="LINEAR", node=0):
        sampler = {"input": self.add(np.float32(times)), "output": self.add(np.float32(values))}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.json["animations"].append(
            {"name": name, "samplers": [sampler | {"interpolation": interpolation}], "channels": [channel]}
        )
        return self

    def skinned(self):
        """Its lower edge follows node 1, and its upper one node 2."""
        joints, weights = np.uint16([[0] * 4] * 2 + [[1] * 4] * 2), np.float32([[1, 0, 0, 0]] * 4)
        self.primitive["attributes"] |= {"JOINTS_0": self.add(joints), "WEIGHTS_0": self.add(weights)}
        self.json |= {"nodes": [{"mesh": 0, "skin": 0}, {}, {}], "skins": [{"joints": [1, 2]}]}
        return self

    def write(self, path):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        path.write_text(json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]}))
