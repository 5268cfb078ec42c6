#include "render/programs.hpp"

namespace ibl {

Program path_program(const KernelForm& form, const Features& features) {
    return tracer_program("path.cl", form, features);
}

Program caustic_program(const KernelForm& form, const Features& features, int task) {
    Program program = tracer_program("caustics.cl", form, features);
    constexpr int from_lights = 1 << kernel::TASK_PHOTONS | 1 << kernel::TASK_SOURCES;
    const int own = (from_lights >> task & 1) != 0 ? from_lights : 1 << task;
    program.defines["TASKS"] = features.has(Feature::COMPACT_CODE) ? -1 : own;
    return program;
}

Program first_surfaces_program(const KernelForm& form, const Features& features) {
    return tracer_program("layers.cl", form, features, KernelPurpose::guides);
}

Program raycast_program(const KernelForm& form, const Features& features) {
    return tracer_program("raycast.cl", form, features, KernelPurpose::surfaces);
}

Program small_program() { return Program::from_file("entry/small.cl", {{"LANES", 1}}); }

}  // namespace ibl
