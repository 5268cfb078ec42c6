// Gathers sets of photons for each pixel.
#pragma once
#include "caustics/gathering.cl"
#include "caustics/glint.cl"
#include "integrator/camera_ray.cl"

/// An item is LANES pixels for one set. A survey writes where each pixel's path lands instead of its light.
KERNEL_BODY void gather_caustics(const Scene* scene, MapTexels map, PhotonSets sets, Launch launch, uint item,
                                 bool is_survey, global const Photon* stored, global const int* cells,
                                 global const uint* unfinished, global float4* caustics) {
    const uint items_in_set = (launch.end_pixel - launch.first_pixel + LANES - 1) / LANES;
    const uint first_place = launch.first_pixel + item % items_in_set * LANES;
    const PhotonMap photons = {sets, item / items_in_set, stored, cells};
    const uint set = photons.sets.first_set + photons.set, width = scene->settings->camera.width;
    const Mask wanted = first_place + bits_as_uint(lane_numbers()) < launch.end_pixel;
    UInt pixel = 0;
    Vec2 center = vec2(0.0f, 0.0f);
    FOR_EACH_LANE(lane, wanted) {
        const uint own = launch.listed ? unfinished[first_place + lane] : first_place + lane;
        LANE(uint, pixel, lane) = own;
        LANE(float, center.x, lane) = own % width + 0.5f;
        LANE(float, center.y, lane) = own / width + 0.5f;
    }
    const uint seed = is_survey ? 0 : scene->settings->seed ^ 0x40000000u;
    Path path = {.bounces = 0};
    start_path(scene, &path, ALL_LANES,
               sampler_at(sampler_stream(seed, pixel, set % SAMPLE_GROUPS), set / SAMPLE_GROUPS), center);
    if (has_light_sums(scene)) {
        path.sums_row = bits_as_int(caustics_index(launch, set, pixel)) + 1;
        clear_light_sums(scene, path.sums_row, wanted);
    }
    GatherWalker walker = {photons};
    // A photon has bounced at least once.
    gather_walk(scene, map, &walker, &path, wanted, scene->settings->max_bounces - 1);
    Vec4 landing = walker.landing;
    const Vec3 light = path.radiance;
    Int uncovered = (bits_as_int(1.0f - path.alpha) + GLINT_CELL_BITS / 2) & ~GLINT_CELL_BITS;
    FOR_EACH_LANE(lane, wanted) {
        if (is_survey) {
            caustics[first_place + lane] = read_lane(&landing, lane);
        } else {
            caustics[caustics_index(launch, set, LANE(uint, pixel, lane))] =
                (float4)(lane_of(light, lane), as_float(LANE(int, uncovered, lane)));
        }
    }
}
