#include "device/program_builder.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/memory.hpp"
#include "device/driver_crash.hpp"
#include "device/kernel_source.hpp"
#include "ibl/error.hpp"

namespace ibl::opencl {
namespace {

/// No relaxed maths: compensated sums and tests for NaN depend on the order of operations as written.
std::string build_options(const Program& program, const DeviceInfo& device) {
    std::string options = program.flush_denormals ? "-cl-std=CL1.2 -w -cl-denorms-are-zero" : "-cl-std=CL1.2 -w";
    for (const auto& [name, value] : program.defines) options += fmt::format(" -D{}={}", name, value);
    if (program.most_registers > 0 && std::ranges::count(device.extensions, "cl_nv_compiler_options") > 0)
        options += fmt::format(" -cl-nv-maxrregcount={}", program.most_registers);
    return options;
}

std::string cache_key(const std::string& source, const std::string& options, const DeviceInfo& info) {
    return Hasher()
        .add(source)
        .add(options)
        .add(info.platform)
        .add(info.name)
        .add(info.version)
        .add(info.driver_version)
        .hex();
}

std::optional<cl::Program> from_binary(const std::string& binary, const std::string& options,
                                       const cl::Context& context, const cl::Device& device, const DeviceInfo& info) {
    const cl::Program::Binaries binaries{{binary.begin(), binary.end()}};
    return in_driver(DriverTask::load_binary, &info, [&]() -> std::optional<cl::Program> {
        cl_int status = CL_SUCCESS;
        cl::Program program(context, {device}, binaries, nullptr, &status);
        if (status != CL_SUCCESS || program.build({device}, options.c_str()) != CL_SUCCESS) return std::nullopt;
        return program;
    });
}

cl::Program from_source(const std::string& source, const std::string& options, const cl::Context& context,
                        const cl::Device& device, const DeviceInfo& info) {
    cl_int status = CL_SUCCESS;
    cl::Program program(context, source, false, &status);
    check(status, "creating a program");
    status = in_driver(DriverTask::compile, &info, [&] { return program.build({device}, options.c_str()); });
    if (status == CL_SUCCESS) return program;
    if (status == CL_OUT_OF_HOST_MEMORY) check(status, "building the kernels");
    const DriverFault fault = likely_fault(DriverTask::compile, &info);
    std::string message = fmt::format("the driver did not build the kernels: {}. {}\n  options: {}",
                                      status_name(status), fault.advice, options);
    std::istringstream log(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    for (std::string line; std::getline(log, line);) message += "\n  " + line;
    if (fault.lies_in_compiler) throw CompilerError(message);
    throw DeviceError(message);
}

}  // namespace

bool is_cached(const Program& program, const DeviceInfo& info, const BinaryCache& cache) {
    return cache.find(cache_key(expand_includes(program.source), build_options(program, info), info)).has_value();
}

cl::Program build(const Program& program, const cl::Context& context, const cl::Device& device, const DeviceInfo& info,
                  const BinaryCache& cache) {
    const std::string source = expand_includes(program.source);
    const std::string options = build_options(program, info);
    const std::string key = cache_key(source, options, info);
    if (const auto binary = cache.find(key)) {
        if (auto cached = from_binary(*binary, options, context, device, info)) return *cached;
    }
    constexpr std::uint64_t least_for_a_compiler = 128 << 20;
    require_memory(least_for_a_compiler, "building the kernels");
    cl::Program built = from_source(source, options, context, device, info);
    cl_int status = CL_SUCCESS;
    // PoCL finishes compiling only here.
    const auto binaries =
        in_driver(DriverTask::compile, &info, [&] { return built.getInfo<CL_PROGRAM_BINARIES>(&status); });
    if (status == CL_SUCCESS && binaries.size() == 1)
        cache.store(key, std::string(binaries[0].begin(), binaries[0].end()));
    return built;
}

}  // namespace ibl::opencl
