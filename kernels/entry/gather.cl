#include "caustics/gathering.cl"
#include "integrator/camera_ray.cl"

KERNEL_BODY void gather_item(const Scene* scene, MapTexels map, PhotonMap photons, Launch launch, uint first_place,
                             global const uint* unfinished, global float4* caustics, bool is_survey) {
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
    Walker walker = {photons};
    // A photon has bounced at least once.
    walk(scene, map, &walker, &path, wanted, scene->settings->max_bounces - 1);
    Vec4 landing = walker.landing;
    const Vec3 light = path.radiance;
    FOR_EACH_LANE(lane, wanted) {
        if (is_survey) {
            caustics[first_place + lane] = read_lane(&landing, lane);
        } else {
            caustics[caustics_index(launch, set, LANE(uint, pixel, lane))] = (float4)(lane_of(light, lane), 0.0f);
        }
    }
}

/// An item is LANES pixels for one set. A survey writes where each pixel's path lands instead of its light.
kernel void gather_caustics(SCENE_PARAMETERS, PhotonSets sets, global const Photon* photons, global const int* cells,
                            Launch launch, global const uint* unfinished, global float4* caustics, int is_survey) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const uint item = sets.first_item + get_global_id(0),
               items_in_set = (launch.end_pixel - launch.first_pixel + LANES - 1) / LANES;
    if (item >= sets.end_item) return;
    gather_item(&scene, map, (PhotonMap){sets, item / items_in_set, photons, cells}, launch,
                launch.first_pixel + item % items_in_set * LANES, unfinished, caustics, is_survey);
}
