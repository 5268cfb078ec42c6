// All the tracing for caustics is one kernel, because a driver compiles what kernels share anew for each of them. The
// bits of TASKS say which kinds of task a build has.
#include "caustics/tasks/gather.cl"
#include "caustics/tasks/glints.cl"
#include "caustics/tasks/photons.cl"
#include "caustics/tasks/sources.cl"

INLINE bool is_task(CausticTask task, int kind) { return (TASKS >> kind & 1) && task.kind == kind; }

/// The buffers are those that the task's function takes, in its order.
kernel void run_caustic_task(SCENE_PARAMETERS, CausticTask task, global void* first, global void* second,
                             global void* third, global void* fourth) {
    Scene scene = SCENE_FROM_PARAMETERS;
    use_light_sums(&scene, task.kind == TASK_GATHER ? fourth : second, task.pixels.light_rows);
    const uint item = task.first_item + get_global_id(0);
    if (item >= task.end_item) return;
    if (is_task(task, TASK_PHOTONS)) trace_photons(&scene, map, task.sets, item, first, second, third);
    if (is_task(task, TASK_GATHER))
        gather_caustics(&scene, map, task.sets, task.pixels, item, task.is_survey, first, second, third, fourth);
    if (is_task(task, TASK_GLINTS)) search_glints(&scene, map, task.search, item, task.is_survey, first, second);
    if (is_task(task, TASK_SOURCES)) survey_sources(&scene, map, item, first);
}
