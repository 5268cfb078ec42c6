#pragma once
#include "shared/geometry.h"
SHARED_BEGIN

/// Four triangles side by side. Triangle i of packet p has the number 4 p + i. Spare places hold NaN, which no ray
/// hits.
typedef struct {
    float4 corners[3][3];  ///< by corner, then by axis
} TrianglePacket;
ASSERT_SIZE(TrianglePacket, 144);

/// What only shading needs of a triangle.
typedef struct {
    uint vertices[3];
    int instance;  ///< in the merged mesh, the one that the triangle came from
} TriangleSource;
ASSERT_SIZE(TriangleSource, 16);

enum { VERTEX_NORMAL, VERTEX_TANGENT, VERTEX_COLOR, VERTEX_UV0, VERTEX_UV1, VERTEX_ATTRIBUTES };

/// The merged mesh holds the triangles of all meshes that are used once, moved into common axes, since one tree is
/// faster than many that overlap. It is traced as an instance of its own, and the others only say how to shade.
enum { INSTANCE_TRACED, INSTANCE_MERGED, INSTANCE_MERGED_MESH };

typedef struct {
    Placement placement;
    /// The mesh's own, in the scene. The first w is -1 if they are mirrored, else 1. The second is 0, or 1 + the set of
    /// coordinates that its tangents were made from: those are two a vertex, of three floats (prepare/tangents.hpp).
    float4 axes[3];
    int root;
    int kind;
    int stored_in;                      ///< the instance in whose axes its triangles are stored, or -1 for the scene's
    int attributes[VERTEX_ATTRIBUTES];  ///< where each begins among the scene's attribute floats, or -1
} Instance;
ASSERT_SIZE(Instance, 128);

SHARED_END
