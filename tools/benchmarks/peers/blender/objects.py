"""Our objects and cameras, as Blender's."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from benchmarks.peers.blender.nodes import Section, make_material, make_point_cloud_tree, triple
from benchmarks.peers.blender.packed import packed_mesh, packed_points

#: Our +Y is Blender's +Z.
TO_BLENDER = Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))
PLANE_HALF_WIDTH = 1e4


def link(data: Any, matrix: Any) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    placed.matrix_world = TO_BLENDER @ matrix
    bpy.context.scene.collection.objects.link(placed)
    return placed


def to_matrix(transform: Section) -> Any:
    if "matrix" in transform:
        return Matrix(transform["matrix"])
    rotation = Euler(tuple(map(math.radians, transform.get("rotate", (0, 0, 0)))))
    return Matrix.LocRotScale(transform.get("translate"), rotation, triple(transform.get("scale", 1)))


def new_mesh(name: str, vertices: list[list[float]], faces: list[list[int]]) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    return mesh


@cache
def sphere_mesh() -> Any:
    """20,480 smooth triangles: within 0.03 % of a unit sphere."""
    builder, mesh = bmesh.new(), bpy.data.meshes.new("sphere")
    bmesh.ops.create_icosphere(builder, subdivisions=6, radius=1)
    builder.to_mesh(mesh)
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    return mesh


@cache
def obj_mesh(file: Path, with_materials: bool) -> Any:
    if file.suffix.lower() == ".ply":
        bpy.ops.import_mesh.ply(filepath=str(file))
    elif file.suffix.lower() == ".obj":
        bpy.ops.wm.obj_import(filepath=str(file))
    else:
        raise ValueError(f"{file}: only glTF, OBJ and PLY models can be given to Cycles")
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    if len(bpy.context.selected_objects) > 1:
        bpy.ops.object.join()
    # The importer's change of axes is in the object, so the mesh alone is as the file has it.
    mesh = bpy.context.active_object.data
    bpy.data.objects.remove(bpy.context.active_object)
    if not with_materials:
        mesh.materials.clear()
    return mesh


@cache
def shared_material(as_json: str) -> Any:
    return make_material(json.loads(as_json))


def add_surface(mesh: Any, matrix: Any, material: Any) -> None:
    if not mesh.materials:
        mesh.materials.append(None)
    slot = link(mesh, matrix).material_slots[0]
    slot.link = "OBJECT"  # instances of one mesh differ in material
    slot.material = material


def add_points(mesh: Any, matrix: Any, material: Any, radius: float) -> None:
    link(mesh, matrix).modifiers.new("spheres", "NODES").node_group = make_point_cloud_tree(material, radius)


def add_gltf(file: Path, matrix: Any, material: Section | None) -> None:
    """The model keeps its own materials unless one is given."""
    vars(np).setdefault("bool", bool)  # Blender 3.4's importer uses this alias, which NumPy 1.24 lacks
    bpy.ops.import_scene.gltf(filepath=str(file))
    for part in bpy.context.selected_objects:
        if not part.parent:
            part.matrix_world = TO_BLENDER @ matrix @ TO_BLENDER.inverted() @ part.matrix_world
        if material and part.type == "MESH":
            part.data.materials.clear()
            part.data.materials.append(shared_material(json.dumps(material)))


def add_shape(shape: Section, matrix: Any, material: Section, folder: Path) -> None:
    shader = shared_material(json.dumps(material))
    if shape["type"] == "sphere":
        matrix = matrix @ to_matrix({"translate": shape.get("center"), "scale": shape.get("radius", 1)})
        # Cycles' points cannot be hit from inside, and are not sampled as lamps.
        if material["type"] == "glass" or material.get("emission"):
            add_surface(sphere_mesh(), matrix, shader)
        else:
            add_points(new_mesh("point", [[0, 0, 0]], []), matrix, shader, radius=1)
    elif shape["type"] == "packed_spheres":
        add_points(packed_points(folder / shape["points"]), matrix, shader, shape["radius"])
    elif shape["type"] == "packed_mesh":
        add_surface(packed_mesh(folder / shape["points"], folder / shape["corners"]), matrix, shader)
    elif shape["type"] == "plane":
        tilt = Vector(shape.get("normal", (0, 1, 0))).to_track_quat("Z", "Y")
        square = new_mesh("plane", [[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]], [[0, 1, 2, 3]])
        add_surface(square, matrix @ Matrix.LocRotScale(shape.get("point"), tilt, triple(PLANE_HALF_WIDTH)), shader)
    else:
        add_surface(obj_mesh(folder / shape["file"], with_materials=False), matrix, shader)


def add_group(group: Section, materials: Section, folder: Path, parent: Any = None, inherited: Any = None) -> None:
    for member in group.get("objects", []):
        matrix = (parent or Matrix()) @ to_matrix(member.get("transform", {}))
        material = member.get("material", inherited)
        if isinstance(material, str):
            material = materials[material]
        if member["type"] == "group":
            add_group(member, materials, folder, matrix, material)
        elif member.get("file", "").lower().endswith((".gltf", ".glb")):
            add_gltf(folder / member["file"], matrix, material)
        elif member["type"] == "mesh" and not material:
            link(obj_mesh(folder / member["file"], with_materials=True), matrix)
        else:
            add_shape(member, matrix, material or {"type": "diffuse"}, folder)


def add_portal(center: list[float], inwards: list[float], width: float, height: float) -> None:
    """An upright opening, through which Cycles then samples the map."""
    data = bpy.data.lights.new("portal", "AREA")
    data.shape, data.size, data.size_y = "RECTANGLE", width, height
    data.cycles.is_portal = True
    outwards, up = -Vector(inwards), Vector((0, 1, 0))
    link(data, Matrix.LocRotScale(center, Matrix([up.cross(outwards), up, outwards]).transposed(), None))


def add_camera(camera: Section) -> Any:
    position = Vector(camera.get("position", (0, 0, 5)))
    view = Vector(camera.get("target", (0, 0, 0))) - position
    right = view.cross(Vector(camera.get("up", (0, 1, 0))))
    axes = Matrix([axis.normalized() for axis in (right, right.cross(view), -view)]).transposed()

    data = bpy.data.cameras.new("camera")
    data.type = {"perspective": "PERSP", "orthographic": "ORTHO", "panorama": "PANO"}[camera.get("type", "perspective")]
    data.cycles.panorama_type = "EQUIRECTANGULAR"
    data.sensor_fit = "VERTICAL"
    data.angle_y = math.radians(camera.get("fov", 40))
    data.ortho_scale = camera.get("view_height", 2)
    data.clip_start, data.clip_end = view.length / 1000, 10 * PLANE_HALF_WIDTH
    if radius := camera.get("aperture", 0):
        data.dof.use_dof = True
        data.dof.focus_distance = camera.get("focus_distance", view.length)
        data.dof.aperture_fstop = (data.lens / 1000 if data.type == "PERSP" else 1) / (2 * radius)
    return link(data, Matrix.LocRotScale(position, axes, None))
