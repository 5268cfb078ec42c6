#include "integrator/path.cl"
#include "integrator/worklist.cl"

/// Adds a launch's samples to the film. A lane whose path ends starts its next sample at once.
kernel void trace_paths(SCENE_PARAMETERS, Launch launch, global Tally* tallies, global uint* sample_counts) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    const Film film = {tallies, sample_counts};
    Worklist work = first_tasks(film, launch, settings);
    Path path = {.bounces = 0};
    Hit hit = {(Float)0.0f, (Int)NO_SHAPE};

    // A lane is idle, or in flight with a ray to trace, or landed with a hit to shade, or ended with a sample to record.
    Mask in_flight = NO_LANES, landed = NO_LANES, ended = NO_LANES;

    // Shading is the dear step, and most bounced rays escape. So each round traces twice, first the bounced rays and
    // then camera rays for the lanes that this freed, and nearly every lane has a hit to shade.
    for (bool camera_turn = true; any_lane(has_work(&work)); camera_turn = !camera_turn) {
        if (camera_turn) {
            in_flight = has_work(&work) & !landed;
            if (any_lane(in_flight)) start_path(&scene, &path, in_flight, current_sampler(&work), work.center);
        }
        Float alpha = 1.0f;
        if (any_lane(in_flight)) {
            const Hit found = nearest_hit(&scene.shapes, path.ray);
            hit.distance = in_flight ? found.distance : hit.distance;
            hit.shape = in_flight ? found.shape : hit.shape;
            const Mask escaped = in_flight & (found.shape == NO_SHAPE);
            alpha = escape(&scene, map, &path, escaped);
            landed |= in_flight & !escaped;
            ended |= escaped;
        }
        if (any_lane(ended)) record_samples(&work, film, launch, settings, ended, path.radiance, alpha);
        in_flight = ended = NO_LANES;
        if (camera_turn && any_lane(landed)) {
            in_flight = scatter(&scene, map, &path, hit, landed);
            ended = landed & !in_flight;
            landed = NO_LANES;
        }
    }
}
