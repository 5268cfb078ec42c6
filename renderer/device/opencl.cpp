#include "device/opencl.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "core/memory.hpp"
#include "core/platform.hpp"
#include "device/driver_care.hpp"
#include "device/driver_crash.hpp"
#include "ibl/error.hpp"

namespace ibl {

std::string_view opencl::status_name(cl_int status) {
#define NAMED(code) \
    { code, #code }
    // clang-format off
    const std::initializer_list<std::pair<cl_int, std::string_view>> names = {
        NAMED(CL_DEVICE_NOT_FOUND), NAMED(CL_DEVICE_NOT_AVAILABLE), NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), NAMED(CL_OUT_OF_RESOURCES), NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), NAMED(CL_MEM_COPY_OVERLAP), NAMED(CL_IMAGE_FORMAT_MISMATCH),
        NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED), NAMED(CL_BUILD_PROGRAM_FAILURE), NAMED(CL_MAP_FAILURE),
        NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET), NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_COMPILE_PROGRAM_FAILURE), NAMED(CL_LINKER_NOT_AVAILABLE), NAMED(CL_LINK_PROGRAM_FAILURE),
        NAMED(CL_DEVICE_PARTITION_FAILED), NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE), NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_DEVICE_TYPE), NAMED(CL_INVALID_PLATFORM), NAMED(CL_INVALID_DEVICE),
        NAMED(CL_INVALID_CONTEXT), NAMED(CL_INVALID_QUEUE_PROPERTIES), NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_HOST_PTR), NAMED(CL_INVALID_MEM_OBJECT), NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
        NAMED(CL_INVALID_IMAGE_SIZE), NAMED(CL_INVALID_SAMPLER), NAMED(CL_INVALID_BINARY),
        NAMED(CL_INVALID_BUILD_OPTIONS), NAMED(CL_INVALID_PROGRAM), NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
        NAMED(CL_INVALID_KERNEL_NAME), NAMED(CL_INVALID_KERNEL_DEFINITION), NAMED(CL_INVALID_KERNEL),
        NAMED(CL_INVALID_ARG_INDEX), NAMED(CL_INVALID_ARG_VALUE), NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS), NAMED(CL_INVALID_WORK_DIMENSION), NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE), NAMED(CL_INVALID_GLOBAL_OFFSET), NAMED(CL_INVALID_EVENT_WAIT_LIST),
        NAMED(CL_INVALID_EVENT), NAMED(CL_INVALID_OPERATION), NAMED(CL_INVALID_GL_OBJECT),
        NAMED(CL_INVALID_BUFFER_SIZE), NAMED(CL_INVALID_MIP_LEVEL), NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_PROPERTY), NAMED(CL_INVALID_IMAGE_DESCRIPTOR), NAMED(CL_INVALID_COMPILER_OPTIONS),
        NAMED(CL_INVALID_LINKER_OPTIONS), NAMED(CL_INVALID_DEVICE_PARTITION_COUNT)};
    // clang-format on
#undef NAMED
    for (const auto& [code, name] : names) {
        if (code == status) return name;
    }
    return "an error of the driver's own";
}

namespace {

template <cl_device_info Name>
auto query(const cl::Device& device) {
    cl_int status = CL_SUCCESS;
    auto value = device.getInfo<Name>(&status);
    opencl::check(status, "asking a device about itself");
    return value;
}

/// Some drivers pad names with spaces or zeros.
std::string trimmed(const std::string& text) {
    const std::string_view padding(" \0", 2);
    const std::size_t first = text.find_first_not_of(padding);
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

DeviceType type_of(const cl::Device& device) {
    const cl_device_type type = query<CL_DEVICE_TYPE>(device);
    if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
    return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::accelerator;
}

/// Empty if it can run the kernels.
std::string obstacle_of(const cl::Device& device) {
    // Both read "OpenCL [C ]MAJOR.MINOR ...", so they compare as text.
    const std::string version = trimmed(query<CL_DEVICE_VERSION>(device));
    if (version < "OpenCL 1.2") return fmt::format("it has {}, and 1.2 is needed", version);
    if (query<CL_DEVICE_AVAILABLE>(device) == 0) return "its driver says that it is not available";
    if (query<CL_DEVICE_COMPILER_AVAILABLE>(device) == 0) return "its driver has no compiler";
    const std::string language = trimmed(query<CL_DEVICE_OPENCL_C_VERSION>(device));
    if (language < "OpenCL C 1.2") return fmt::format("its compiler has {}, and 1.2 is needed", language);
    if (query<CL_DEVICE_ENDIAN_LITTLE>(device) == 0) return "it is big-endian";
    return "";
}

/// NVIDIA's container runtimes bring the driver's library, but not the .icd file that tells the loader of it. So it is
/// asked as the loader would ask. Its objects carry their own table of functions, through which the loader calls.
void add_unregistered_platform(std::vector<cl::Platform>& platforms) try {
    if (platform::environment_variable("OCL_ICD_VENDORS")) return;  // the user has chosen the drivers
    void* library = platform::load_library("libnvidia-opencl.so.1");
    using FindFunction = void* (*)(const char* name);
    using ListPlatforms = cl_int (*)(cl_uint most, cl_platform_id * found, cl_uint * count);
    const auto find = reinterpret_cast<FindFunction>(platform::find_function(library, "clGetExtensionFunctionAddress"));
    const auto list = find == nullptr ? nullptr : reinterpret_cast<ListPlatforms>(find("clIcdGetPlatformIDsKHR"));
    cl_platform_id found = nullptr;
    cl_uint count = 0;
    if (list == nullptr || list(1, &found, &count) != CL_SUCCESS || count == 0) return;
    if (std::ranges::none_of(platforms, [&](const cl::Platform& known) { return known() == found; }))
        platforms.emplace_back(found);
} catch (const InputError&) {
    // Most machines have no such library.
}

}  // namespace

void opencl::check(cl_int status, std::string_view doing) {
    if (status == CL_SUCCESS) return;
    std::string advice;
    if (status == CL_OUT_OF_HOST_MEMORY) advice = "; " + not_enough_memory("the driver");
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        advice = "; the device's memory is full: free some, or choose another --device";
    throw DeviceError(fmt::format("OpenCL failed while {}: {} ({}){}", doing, status_name(status), status, advice));
}

std::vector<cl::Device> opencl::all_devices() {
    claim_drivers();
    require_room_for_driver();
    // With no driver the loader reports an error, and a driver whose hardware is gone does so too. Neither must hide
    // the other platforms' devices.
    std::vector<cl::Platform> platforms;
    in_driver(DriverTask::start, nullptr, [&] {
        if (cl::Platform::get(&platforms) != CL_SUCCESS) platforms.clear();
        add_unregistered_platform(platforms);
    });
    require_room_for_driver_threads();
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        const auto list = [&] { return platform.getDevices(CL_DEVICE_TYPE_ALL, &devices); };
        if (in_driver(DriverTask::start, nullptr, list) != CL_SUCCESS) continue;
        all.insert(all.end(), devices.begin(), devices.end());
    }
    if (all.empty()) throw DeviceError("there is no OpenCL device. " + no_device_advice());
    return all;
}

DeviceInfo opencl::describe(const cl::Device& device, std::size_t index) {
    cl_int status = CL_SUCCESS;
    const std::string platform = cl::Platform(query<CL_DEVICE_PLATFORM>(device)).getInfo<CL_PLATFORM_NAME>(&status);
    check(status, "asking a platform for its name");
    const bool has_images = query<CL_DEVICE_IMAGE_SUPPORT>(device) != 0;
    const std::string obstacle = obstacle_of(device);
    DeviceInfo info{
        .index = index,
        .platform = trimmed(platform),
        .name = trimmed(query<CL_DEVICE_NAME>(device)),
        .type = type_of(device),
        .version = trimmed(query<CL_DEVICE_VERSION>(device)),
        .driver_version = trimmed(query<CL_DRIVER_VERSION>(device)),
        .usable = obstacle.empty(),
        .address_bits = query<CL_DEVICE_ADDRESS_BITS>(device),
        .compute_units = query<CL_DEVICE_MAX_COMPUTE_UNITS>(device),
        .megahertz = query<CL_DEVICE_MAX_CLOCK_FREQUENCY>(device),
        .vector_width = query<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device),
        .shares_host_memory = query<CL_DEVICE_HOST_UNIFIED_MEMORY>(device) != 0,
        .memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device),
        .largest_buffer_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device),
        .local_memory_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(device),
        .largest_work_group = query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device),
        .largest_image_width = has_images ? query<CL_DEVICE_IMAGE2D_MAX_WIDTH>(device) : 0,
        .largest_image_height = has_images ? query<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(device) : 0,
        .why_unusable = obstacle,
    };
    std::istringstream words(trimmed(query<CL_DEVICE_EXTENSIONS>(device)));
    for (std::string word; words >> word;) info.extensions.push_back(word);
    return info;
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> infos;
    for (const cl::Device& device : opencl::all_devices()) infos.push_back(opencl::describe(device, infos.size()));
    return infos;
}

}  // namespace ibl
