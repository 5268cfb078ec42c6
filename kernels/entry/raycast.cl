#include "camera/camera.cl"
#include "integrator/raycast.cl"

/// A work-item shades LANES neighbouring pixels of one row.
kernel void cast_rays(SCENE_PARAMETERS, uint first_row, uint end_row, global float* rgb, global float* alpha) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint width = settings->camera.width, items_per_row = (width + LANES - 1) / LANES;
    const uint item = get_global_id(0), row = first_row + item / items_per_row, left = item % items_per_row * LANES;
    if (row >= end_row) return;

    const Int column = (int)left + lane_numbers();
    Vec4 color = raycast(&scene, map, camera_ray(&settings->camera, vec2(to_float(column) + 0.5f, row + 0.5f)));
    FOR_EACH_LANE(lane, column < (int)width) {
        const uint pixel = (row - first_row) * width + left + lane;
        const float4 value = read_lane(&color, lane);
        vstore3(fmin(value.xyz, FLT_MAX), pixel, rgb);
        alpha[pixel] = value.w;
    }
}
