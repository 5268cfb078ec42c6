#include "integrator/camera_ray.cl"
#include "integrator/path.cl"
#include "integrator/worklist.cl"

/// A lane whose path ends starts its next sample at once.
KERNEL_BODY void trace_tasks(const Scene scene, MapTexels map, Film film, Launch launch, uint work_item) {
    constant Settings* settings = scene.settings;
    Worklist work = first_tasks(film, launch, settings, work_item);
    Path path = {.bounces = 0};
    Branches branches = {.count = 0};
    PathWalker walker = {.trial.cell = NO_TRIAL, .branches = &branches};
    Hit hit = no_hit();

    // A lane is idle, or in flight with a ray to trace, or landed with a hit to shade, or ended with a sample to
    // record, or paused on its way through a body.
    Mask in_flight = NO_LANES, landed = NO_LANES, ended = NO_LANES, paused = NO_LANES;

    // Shading is the dear step, and most bounced rays escape. So each round traces twice, first the bounced rays and
    // then camera rays for the lanes that this freed, and nearly every lane has a hit to shade.
    for (bool camera_turn = true; any_lane(has_work(&work)); camera_turn = !camera_turn) {
        if (camera_turn) {
            in_flight = has_work(&work) & !landed & !paused;
            if (any_lane(in_flight)) {
                const Vec2 in_pixel = start_path(&scene, &path, in_flight, current_sampler(&work), work.center);
                if (USES(&scene, GUIDING)) walker.pixel_light = in_flight ? -1.0f : walker.pixel_light;
                if (has_light_sums(&scene)) path.sums_row = current_light_sums(&work, launch);
                if (USES(&scene, CAUSTICS))
                    begin_with_caustics(&scene, &path, in_flight, in_pixel, film.caustics,
                                        current_caustics(&work, launch, in_flight));
            }
        }
        in_flight |= paused;
        if (any_lane(in_flight)) {
            Hit found;
            const Mask arrived = path_travel(&scene, map, &walker, &path, &found, in_flight,
                                             HAS_BODIES && !is_learning(&scene) ? &paused : 0);
            hit = choose_hit(in_flight, found, hit);
            landed |= arrived;
            ended |= in_flight & !arrived & !paused;
        }
        if (USES(&scene, GUIDING) && any_lane(ended)) {
            const Mask resumed = resume_branches(&branches, &path, &hit, ended);
            landed |= resumed;
            ended &= !resumed;
        }
        if (any_lane(ended)) {
            if (is_learning(&scene)) end_trials(&scene, &walker.trial, luminance(path.radiance), NO_LANES, ended);
            record_samples(&work, film, launch, settings, ended, clamped_sample(&scene, path.radiance), path.alpha);
        }
        in_flight = ended = NO_LANES;
        if (camera_turn && any_lane(landed)) {
            Path waiting;
            if (any_lane(paused)) waiting = path;
            in_flight = path_scatter(&scene, map, &walker, &path, hit, landed, settings->max_bounces);
            if (any_lane(paused)) copy_path(&path, &waiting, paused);
            ended = landed & !in_flight;
            landed = NO_LANES;
        }
    }
}

/// Adds a launch's samples to the film.
kernel void trace_paths(SCENE_PARAMETERS, Launch launch, global Tally* tallies, global uint* sample_counts,
                        global const uint* unfinished, global const float4* caustics, global float4* light_sums,
                        global uint* notes, global CellTally* cell_tallies) {
    Scene scene = SCENE_FROM_PARAMETERS;
    use_light_sums(&scene, light_sums, launch.light_rows);
    scene.notes = notes;
    scene.cell_tallies = cell_tallies;
    trace_tasks(scene, map, (Film){tallies, sample_counts, unfinished, caustics}, launch, get_global_id(0));
}
