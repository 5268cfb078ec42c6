// Hands samples to the lanes and adds up their results. Each lane works through its own tasks (shared/film.h), and
// through a task's samples in order, so a sum never depends on how the work was divided.
#pragma once
#include "math/gather.cl"
#include "sampling/sobol.cl"
#include "shared/film.h"
#include "shared/settings.h"

typedef struct {
    global Tally* tallies;
    global uint* sample_counts;
    global const uint* unfinished;
    global const float4* caustics;  ///< a plane for each set of photons
} Film;

typedef struct {
    UInt task, sample;
    UInt stream;
    UInt pixel;
    Vec2 center;  ///< of the pixel
    Vec4 sum, excess;
    uint end_task;
} Worklist;

INLINE uint pixel_of_task(Film film, Launch launch, uint task) {
    const uint place = launch.first_pixel + (task >> launch.group_bits);
    return launch.listed ? film.unfinished[place] : place;
}

INLINE global Tally* tally_of(Film film, Launch launch, uint pixel, uint sample) {
    return film.tallies + (size_t)(sample % SAMPLE_GROUPS) * launch.band.pixels + (pixel - launch.band.first_pixel);
}

INLINE Mask has_work(const Worklist* work) { return work->task < work->end_task; }

INLINE void open_tasks(Worklist* work, Film film, Launch launch, constant Settings* settings, Mask lanes) {
    lanes &= has_work(work);
    const UInt group_offset = work->task & ((1u << launch.group_bits) - 1);
    work->sample = lanes ? launch.first_sample + group_offset : work->sample;
    UInt pixels = 0;
    FOR_EACH_LANE(lane, lanes) {
        const uint pixel = pixel_of_task(film, launch, LANE(uint, work->task, lane)),
                   sample = LANE(uint, work->sample, lane);
        LANE(uint, pixels, lane) = pixel;
        LANE(float, work->center.x, lane) = pixel % settings->camera.width + 0.5f;
        LANE(float, work->center.y, lane) = pixel / settings->camera.width + 0.5f;
        // A group's first sample does not read the film, so the film needs no clearing.
        Tally tally = {(float4)0.0f, (float4)0.0f};
        if (sample >= launch.band.first_sample + SAMPLE_GROUPS) tally = *tally_of(film, launch, pixel, sample);
        prefetch_address((global const float*)(tally_of(film, launch, pixel, sample) + LANES));
        write_lane(&work->sum, lane, tally.sum);
        write_lane(&work->excess, lane, tally.excess);
    }
    work->pixel = lanes ? pixels : work->pixel;
    work->stream = lanes ? sampler_stream(settings->seed, pixels, work->sample % SAMPLE_GROUPS) : work->stream;
}

INLINE void close_tasks(Worklist* work, Film film, Launch launch, Mask lanes) {
    FOR_EACH_LANE(lane, lanes) {
        const uint pixel = pixel_of_task(film, launch, LANE(uint, work->task, lane)),
                   sample = LANE(uint, work->sample, lane);
        *tally_of(film, launch, pixel, sample) = (Tally){read_lane(&work->sum, lane), read_lane(&work->excess, lane)};
        if (sample == launch.end_sample - 1 + SAMPLE_GROUPS) {
            film.sample_counts[pixel - launch.band.first_pixel] = launch.end_sample - launch.band.first_sample;
        }
    }
    work->task = lanes ? work->task + LANES : work->task;
}

/// Neighbouring lanes get neighbouring tasks, so they tend to meet the same material.
INLINE Worklist first_tasks(Film film, Launch launch, constant Settings* settings, uint work_item) {
    const uint share = launch.tasks_per_lane * LANES, first = work_item * share;
    const uint tasks = (launch.end_pixel - launch.first_pixel) << launch.group_bits;
    Worklist work = {.task = first + bits_as_uint(lane_numbers()), .end_task = min(first + share, tasks)};
    open_tasks(&work, film, launch, settings, ALL_LANES);
    return work;
}

INLINE Sampler current_sampler(const Worklist* work) {
    return sampler_at(work->stream, work->sample >> SAMPLE_GROUP_BITS);
}

/// The row of the film's caustics with the light that was found apart for the current samples of `lanes`. Its w has the
/// bits of caustics/glint.cl.
INLINE Int current_caustics(const Worklist* work, Launch launch, Mask lanes) {
    const UInt set = work->sample / SAMPLES_IN_ROUND * SAMPLE_GROUPS + work->sample % SAMPLE_GROUPS;
    return lanes ? bits_as_int(caustics_index(launch, set, work->pixel)) : 0;
}

/// The first row of the light groups' sums that belongs to the current tallies.
INLINE Int current_light_sums(const Worklist* work, Launch launch) {
    const UInt tally = work->sample % SAMPLE_GROUPS * launch.band.pixels + (work->pixel - launch.band.first_pixel);
    return bits_as_int(tally * launch.light_rows);
}

INLINE void add_compensated(Float* sum, Float* excess, Float value, Mask lanes) {
    // The bound keeps the sum of the most samples allowed finite. Only a shadow catcher's estimate may be negative.
    const Float corrected = clamped(is_nan(value) ? 0.0f : value, -1e31f, 1e31f) - *excess;
    const Float total = *sum + corrected;
    *excess = lanes ? (total - *sum) - corrected : *excess;
    *sum = lanes ? total : *sum;
}

/// Counts the finished samples of `lanes`, and moves those lanes on.
INLINE void record_samples(Worklist* work, Film film, Launch launch, constant Settings* settings, Mask lanes,
                           Vec3 color, Float alpha) {
    add_compensated(&work->sum.x, &work->excess.x, color.x, lanes);
    add_compensated(&work->sum.y, &work->excess.y, color.y, lanes);
    add_compensated(&work->sum.z, &work->excess.z, color.z, lanes);
    add_compensated(&work->sum.w, &work->excess.w, alpha, lanes);
    work->sample = lanes ? work->sample + SAMPLE_GROUPS : work->sample;
    const Mask finished = lanes & (work->sample >= launch.end_sample);
    if (!any_lane(finished)) return;
    close_tasks(work, film, launch, finished);
    open_tasks(work, film, launch, settings, finished);
}
