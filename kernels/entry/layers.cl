#include "integrator/camera_ray.cl"
#include "integrator/first_surface.cl"
#include "shared/film.h"

/// A work-item does LANES pixels in a row of the picture's order. The means are over the camera rays of the first
/// `samples` samples.
kernel void first_surfaces(SCENE_PARAMETERS, uint first_pixel, uint end_pixel, uint samples, int as_guide,
                           global FirstSurface* surfaces) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    constant Camera* camera = &settings->camera;
    const UInt pixel = first_pixel + (uint)get_global_id(0) * LANES + bits_as_uint(lane_numbers());
    const Mask wanted = pixel < end_pixel;
    if (!any_lane(wanted)) return;
    const Vec2 center = vec2(to_float(pixel % camera->width) + 0.5f, to_float(pixel / camera->width) + 0.5f);
    const Ray center_ray = camera_ray(camera, center);

    Vec3 albedo_sum = grey(0.0f), normal_sum = grey(0.0f), finish_sum = grey(0.0f);
    Path path = {.bounces = 0};
    for (uint sample = 0; sample < max(samples, 1u); ++sample) {
        const UInt stream = sampler_stream(settings->seed, pixel, sample % SAMPLE_GROUPS);
        start_path(&scene, &path, ALL_LANES, sampler_at(stream, sample >> SAMPLE_GROUP_BITS), center);
        if (samples == 0) path.ray = center_ray;  // as `raycast` does
        SurfaceWalker walker = {as_guide != 0};
        surface_walk(&scene, map, &walker, &path, ALL_LANES, as_guide ? MOST_GUIDE_BOUNCES : 0);
        albedo_sum = add(albedo_sum, walker.albedo);
        normal_sum = add(normal_sum, walker.normal);
        finish_sum = add(finish_sum, walker.finish);
    }

    Hit hit = nearest_hit(&scene, center_ray, wanted);
    const Float slant = camera->projection == PROJECTION_PANORAMA
                            ? (Float)1.0f
                            : dot3(center_ray.direction, broadcast(camera->forward));
    Float along_view = hit.shape == NO_SHAPE ? 1e10f : hit.distance * slant;
    FOR_EACH_LANE(lane, wanted) {
        global FirstSurface* own = surfaces + get_global_id(0) * LANES + lane;
        const float3 finish = lane_of(finish_sum, lane) / (float)max(samples, 1u);
        vstore3(lane_of(albedo_sum, lane) / (float)max(samples, 1u), 0, own->albedo);
        vstore3(lane_of(normal_sum, lane) / (float)max(samples, 1u), 0, own->normal);
        own->roughness = finish.x;
        own->metallic = finish.y;
        own->mask = finish.z;
        own->depth = LANE(float, along_view, lane);
        own->shape = LANE(int, hit.shape, lane);
        own->triangle = LANE(int, hit.triangle, lane);
        own->weights[0] = LANE(float, hit.weights.x, lane);
        own->weights[1] = LANE(float, hit.weights.y, lane);
    }
}
