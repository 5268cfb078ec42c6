"""STL, FBX, Collada, 3MF and zips, each written here as its specification has it."""

import struct
import zipfile

import numpy as np

from model_files import write_image
from program import ProgramTest

CORNERS = (0, 0, 0), (1, 0, 0), (0, 2, 3)
STL = (
    "solid a\nfacet normal 0 0 0\nouter loop\n"
    + "".join("vertex {} {} {}\n".format(*c) for c in CORNERS)
    + "endloop\nendfacet\nendsolid a\n"
)
OBJ = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 3\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_images><image id="i"><init_from>{image}</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><phong>
<diffuse><texture texture="i" texcoord="uv"/></diffuse><specular><color>1 1 1 1</color></specular>
</phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 2 3</float_array><technique_common>
<accessor source="#pa" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source>
<source id="u"><float_array id="ua" count="3">0.5 0.5 0</float_array><technique_common>
<accessor source="#ua" count="1" stride="3"><param name="S"/><param name="T"/><param name="P"/></accessor>
</technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#u" offset="1"/><p>0 0 1 0 2 0</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>"""
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension:  {
 FBXVersion: 7400
}
GlobalSettings:  {
 Properties70:  {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",10
 }
}
Objects:  {
 Geometry: 1, "Geometry::a", "Mesh" {
  Vertices: *9 {
   a: 0,0,0,1,0,0,0,2,3
  }
  PolygonVertexIndex: *3 {
   a: 0,1,-3
  }
 }
 Model: 2, "Model::a", "Mesh" {
 }
}
Connections:  {
 C: "OO",2,0
 C: "OO",1,2
}
"""
THREE_MF = {
    "_rels/.rels": '<Relationships><Relationship Target="/3D/3dmodel.model" Id="r" '
    'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
    "3D/3dmodel.model": '<model unit="centimeter"><resources><basematerials id="1">'
    '<base name="a" displaycolor="#8040FF"/>'
    '</basematerials><object id="2" type="model" pid="1" pindex="0"><mesh><vertices>'
    + "".join('<vertex x="{}" y="{}" z="{}"/>'.format(*corner) for corner in CORNERS)
    + '</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>'
    '<build><item objectid="2"/></build></model>',
}
SRGB = np.array([128, 64, 255])
LINEAR = ((SRGB / 255 + 0.055) / 1.055) ** 2.4
TINY = "--size", "24x24", "--samples", "4", "-o", "out.exr"


class ModelFormatsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_image(self.folder / "paint.png", np.full((2, 2, 3), SRGB, np.uint8))
        self.png = (self.folder / "paint.png").read_bytes()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, str):
            path.write_text(content)
            return name
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in content.items():
                archive.writestr(member, data)
        return name

    def bounds(self, *words):
        box = self.run_json(*words, *TINY)["bounds"]
        return np.array([box["min"], box["max"]])

    def color(self, name, *options):
        self.run_program(name, *TINY, "--layers", "albedo,mask", *options)
        return self.read_layer("out.exr", "albedo").sum((0, 1)) / self.read_layer("out.exr", "mask").sum()

    def refusal(self, *words):
        return self.run_program(*words, status=2).stderr

    def test_units_and_up_axes(self):
        files = (
            ("a.STL", STL + "solid empty\nendsolid empty\n", 1),
            ("a.dae", COLLADA.format(image="paint.png"), 0.5),
            ("a.fbx", FBX, 0.1),
            ("a.3mf", THREE_MF, 0.01),
        )
        for name, content, metres in files:
            with self.subTest(name):
                self.assert_close(self.bounds(self.write(name, content)) / metres, [[0, 0, -2], [1, 3, 0]], 1e-5)
                self.assert_close(self.bounds(name, "--up", "y") / metres, [[0, 0, 0], [1, 2, 3]], 1e-5)

    def test_normalize_comes_after_up_and_before_the_transform(self):
        options = "--up", "z", "--normalize", "--set", "objects.0.transform.scale=6"
        self.assert_close(self.bounds(self.write("a.obj", OBJ), *options), [[-1, -3, -2], [1, 3, 2]], 1e-5)

    def test_colours_and_textures(self):
        self.assert_close(self.color(self.write("a.dae", COLLADA.format(image="C:/work/Paint.PNG"))), LINEAR, 1e-3)
        self.assert_close(self.color(self.write("a.3mf", THREE_MF)), LINEAR, 1e-3)
        self.assertIn("left out", self.run_program(self.write("b.dae", COLLADA.format(image="lost.png")), *TINY).stderr)

    def test_a_model_may_name_only_its_own_files(self):
        model = self.write("own/a.dae", COLLADA.format(image="../paint.png"))
        self.assertIn("--allow-files", self.refusal(model))
        self.assert_close(self.color(model, "--allow-files", "."), LINEAR, 1e-3)
        zipped = self.write("a.zip", {"a.dae": COLLADA.format(image=self.folder / "paint.png")})
        self.assertIn("left out", self.run_program(zipped, *TINY).stderr)

    def test_a_zip_is_read_where_it_lies(self):
        inner = {"a.obj": OBJ, "a.stl": STL, "a.mtl": "newmtl m\nmap_Kd D:\\x\\paint.png\n", "__MACOSX/._a.obj": "junk"}
        self.write("plain.zip", inner | {"../textures/paint.png": self.png})
        self.write("inner.zip", inner)
        self.write(
            "nested.zip", {"source/a.zip": (self.folder / "inner.zip").read_bytes(), "textures/paint.png": self.png}
        )
        before = self.files()
        for name in "plain.zip", "nested.zip":
            self.assert_close(self.color(name), LINEAR, 1e-3)
        self.assertEqual(self.files(), before | {"out.exr"})

    def test_zips_that_are_refused(self):
        self.assertIn("several models", self.refusal(self.write("two.zip", {"a.stl": STL, "b.stl": STL})))
        self.assertIn("no model", self.refusal(self.write("none.zip", {"a.txt": ""})))
        self.assertIn("USD", self.refusal(self.write("usd.zip", {"a.usdc": ""})))
        self.assertIn("no zip", self.refusal(self.write("text.zip", "text")))
        path = self.folder / self.write("a.zip", {"a.stl": STL})
        for size, cause in (0xFFFFFFF0, "limit of 4000000000 bytes"), (10, "damaged"):
            data = bytearray(path.read_bytes())
            struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
            path.write_bytes(data)
            self.assertIn(cause, self.refusal("a.zip"))

    def test_foreign_formats_are_refused_by_name(self):
        for name, kind, command in (
            ("a.usdz", "USD", "blender"),
            ("a.STEP", "STEP", "gmsh"),
            ("a.blend", "Blender", "blender"),
            ("a.heic", "HEIC", "heif-convert"),
        ):
            self.write(name, "data")
            for words in (name,), ("inspect", name), ("scene.json", "--environment", name):
                self.assertRegex(self.refusal(*words), f"{name}: it is a {kind}.*`{command} ")

    def test_a_damaged_file_costs_only_its_job(self):
        self.write("in/good.stl", STL)
        self.write("in/cut.fbx", FBX[:400])
        # Assimp follows this node into itself until its stack is gone.
        looped = COLLADA.replace("<node>", '<node id="n"><instance_node url="#n"/>')
        self.write("in/looped.dae", looped.format(image="none.png"))
        jobs = self.run_json("batch", "in", "-o", "out", *TINY[:4], status=1)["jobs"]
        self.assertEqual(
            [(job["name"], job["status"]) for job in jobs], [("cut", "error"), ("good", "ok"), ("looped", "error")]
        )
        self.assertIn("looped.dae: it", jobs[2]["message"])
