"""Our materials and environments, as Blender's node trees."""

import math
from pathlib import Path
from typing import Any

import bpy

#: A part of a scene file.
Section = dict[str, Any]


def triple(value: float | list[float]) -> list[float]:
    return value if isinstance(value, list) else [value] * 3


def color(value: float | list[float] | str) -> list[float]:
    if not isinstance(value, str):
        return [*triple(value), 1]
    encoded = [byte / 255 for byte in bytes.fromhex(value.removeprefix("#"))]
    return color([c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in encoded])


def add_node(tree: Any, kind: str, inputs: dict[str | int, Any], **properties: Any) -> Any:
    """Each input is a value or another node's output. Returns the new node's first output."""
    node = tree.nodes.new(kind)
    for name, value in properties.items():
        setattr(node, name, value)
    for socket, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[socket])
        else:
            node.inputs[socket].default_value = value
    return node.outputs[0] if node.outputs else None


def empty_tree(owner: Any) -> Any:
    owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree


def add_bsdf(tree: Any, material: Section) -> Any:
    kind, ior = material["type"], material.get("ior", 1.5)
    tint = color(material.get("color", 1 if kind in ("mirror", "glass") else 0.8))
    if kind == "diffuse":
        return add_node(tree, "ShaderNodeBsdfDiffuse", {"Color": tint})
    if kind == "mirror":
        return add_node(tree, "ShaderNodeBsdfGlossy", {"Color": tint}, distribution="SHARP")
    if kind == "glass":
        roughness = material.get("roughness", 0)
        glass: dict[str | int, Any] = {"Color": tint, "IOR": ior, "Roughness": roughness}
        return add_node(tree, "ShaderNodeBsdfGlass", glass, distribution="GGX" if roughness else "SHARP")
    if kind != "pbr":
        raise ValueError(f"a {kind} material cannot be given to Cycles")
    if material.get("subsurface"):
        body: dict[str | int, Any] = {"Color": tint, "Radius": triple(material["subsurface_radius"]), "Scale": 1}
        return add_node(tree, "ShaderNodeSubsurfaceScattering", body, falloff="RANDOM_WALK_FIXED_RADIUS")
    principled: dict[str | int, Any] = {
        "Base Color": tint,
        "Metallic": material.get("metallic", 0),
        "Roughness": material.get("roughness", 0.5),
        "Specular": ((ior - 1) / (ior + 1)) ** 2 / 0.08,
        "Clearcoat": material.get("clearcoat", 0),
        "Clearcoat Roughness": material.get("clearcoat_roughness", 0.03),
    }
    # Single scattering is the faster of Cycles' two models.
    return add_node(tree, "ShaderNodeBsdfPrincipled", principled, distribution="GGX")


def make_material(material: Section) -> Any:
    made = bpy.data.materials.new(material["type"])
    tree = empty_tree(made)
    surface = add_bsdf(tree, material)
    if material.get("emission"):
        emission = add_node(tree, "ShaderNodeEmission", {"Color": color(material["emission"])})
        surface = add_node(tree, "ShaderNodeAddShader", {0: surface, 1: emission})
    add_node(tree, "ShaderNodeOutputMaterial", {"Surface": surface})
    return made


def make_world(environment: Section, folder: Path) -> Any:
    world = bpy.data.worlds.new("environment")
    tree = empty_tree(world)
    if "file" in environment:
        image = bpy.data.images.load(str(folder / environment["file"]))
        radiance = add_node(tree, "ShaderNodeTexEnvironment", {}, image=image)
        # Blender turns the lookup, where we turn the map.
        degrees = (90 if environment.get("layout") == "mitsuba" else 0) - environment.get("rotation", 0)
        radiance.node.texture_mapping.rotation[2] = math.radians(degrees)
    else:
        radiance = color(environment["color"])
    light = add_node(tree, "ShaderNodeBackground", {"Color": radiance, "Strength": environment.get("intensity", 1)})
    add_node(tree, "ShaderNodeOutputWorld", {"Surface": light})
    return world


def make_point_cloud_tree(material: Any, radius: float) -> Any:
    """Geometry nodes that turn each vertex into a sphere, which Cycles intersects analytically."""
    tree = bpy.data.node_groups.new("spheres", "GeometryNodeTree")
    for sockets in tree.inputs, tree.outputs:
        sockets.new("NodeSocketGeometry", "Geometry")
    mesh = add_node(tree, "NodeGroupInput", {})
    points = add_node(tree, "GeometryNodeMeshToPoints", {"Mesh": mesh, "Radius": radius})
    shaded = add_node(tree, "GeometryNodeSetMaterial", {"Geometry": points, "Material": material})
    add_node(tree, "NodeGroupOutput", {0: shaded})
    return tree
