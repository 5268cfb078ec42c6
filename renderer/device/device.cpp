#include "device/device.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <list>
#include <set>

#include <fmt/format.h>

#include "core/bulk_vector.hpp"
#include "core/memory.hpp"
#include "device/build_helper.hpp"
#include "device/driver_care.hpp"
#include "device/driver_crash.hpp"
#include "device/pocl_turns.hpp"
#include "device/program_builder.hpp"
#include "ibl/error.hpp"

namespace ibl {

using opencl::check;

struct Memory::Handle {
    cl::Memory memory;
    cl::CommandQueue queue;
    BulkVector<std::byte> on_host;  ///< what `memory` lies in, if it owns that
    cl::Buffer buffer() const { return cl::Buffer(memory(), true); }
};

struct Kernel::Handle {
    cl::Kernel kernel;
    cl_program program;
};

struct Device::State {
    BinaryCache cache;
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    std::map<Program, cl::Program> programs;
    Memory scratch;
    std::map<Program, std::shared_ptr<BuildHelper>> started;
    /// Each with its group size and the binary digits of its number of items, for which a driver may compile it anew.
    std::set<std::tuple<cl_program, std::string, std::size_t, int>> launched;
    std::unique_ptr<PoclTurns> turns;  ///< null for other drivers

    const cl::Program& built(const Program& program, const DeviceInfo& info) {
        if (const auto found = programs.find(program); found != programs.end()) return found->second;
        if (auto helper = started.extract(program)) helper.mapped()->wait();
        return programs.emplace(program, opencl::build(program, context, device, info, cache)).first->second;
    }
};

void Memory::show(std::size_t first_byte, std::size_t count,
                  const std::function<void(std::span<const std::byte>)>& reader) const {
    claim_drivers();
    cl_int status = CL_SUCCESS;
    void* mapped = handle_->queue.enqueueMapBuffer(handle_->buffer(), CL_TRUE, CL_MAP_READ, first_byte, count, nullptr,
                                                   nullptr, &status);
    check(status, "mapping a buffer");
    const auto unmap = [&](void* bytes) { handle_->queue.enqueueUnmapMemObject(handle_->memory, bytes); };
    const std::unique_ptr<void, decltype(unmap)> mapping(mapped, unmap);
    reader({static_cast<const std::byte*>(mapped), count});
}

Program Program::from_file(std::string_view name, std::map<std::string, int> defines) {
    return {fmt::format("#include \"{}\"\n", name), std::move(defines)};
}

Device::Device(std::string_view spec, BinaryCache cache)
    : state_(std::make_unique<State>(State{std::move(cache)})),
      info_(choose_device(list_devices(), spec)),
      forms_(info_, state_->cache) {
    state_->device = opencl::all_devices().at(info_.index);
    cl_int status = CL_SUCCESS;
    state_->context = cl::Context(state_->device, nullptr, nullptr, nullptr, &status);
    check(status, "opening " + info_.name);
    state_->queue = cl::CommandQueue(state_->context, state_->device, 0, &status);
    check(status, "creating a queue");
    if (is_pocl(info_) && info_.type == DeviceType::cpu) state_->turns = std::make_unique<PoclTurns>();
}

Device::~Device() { state_->queue.finish(); }

const BinaryCache& Device::cache() const { return state_->cache; }

bool Device::is_cached(const Program& program) const { return opencl::is_cached(program, info_, state_->cache); }

bool Device::has_built(const Program& program) const {
    return state_->programs.contains(program) || is_cached(program);
}

bool Device::can_start_building(const Program& program) const {
    return state_->cache.keeps_anything() && !is_building(program) && !has_built(program) && most_build_helpers() > 0;
}

void Device::start_building(const std::vector<Program>& programs) {
    const auto helper = std::make_shared<BuildHelper>(info_.index, programs);
    for (const Program& program : programs) state_->started.emplace(program, helper);
}

bool Device::is_building(const Program& program) const { return state_->started.contains(program); }

void Device::build(std::span<const Program> programs, const std::function<void()>& on_step) {
    const bool may_share = state_->cache.keeps_anything() && programs.size() > 1;
    std::vector<Program> lacking;
    std::ranges::copy_if(programs, std::back_inserter(lacking), [&](const Program& program) {
        return may_share && !is_building(program) && !has_built(program);
    });
    std::vector<std::vector<Program>> shares(lacking.empty() ? 0 : std::min(lacking.size(), most_build_helpers() + 1));
    for (std::size_t i = 0; i < lacking.size(); ++i) {
        // Dealt there and back, so that whoever has the dearest gets the cheapest too.
        const std::size_t turn = i % (2 * shares.size());
        shares[std::min(turn, 2 * shares.size() - 1 - turn)].push_back(lacking[i]);
    }
    std::list<BuildHelper> helpers;
    for (std::size_t i = 1; i < shares.size(); ++i) helpers.emplace_back(info_.index, shares[i]);
    for (const Program& program : shares.empty() ? lacking : shares.front()) {
        state_->built(program, info_);
        on_step();
    }
    for (BuildHelper& helper : helpers) {
        helper.wait();
        on_step();
    }
    for (const Program& program : programs) state_->built(program, info_);
}

Kernel Device::kernel(const Program& program, const std::string& name) {
    const cl::Program& built = state_->built(program, info_);
    cl_int status = CL_SUCCESS;
    Kernel kernel;
    kernel.name_ = name;
    kernel.handle_ =
        std::make_shared<Kernel::Handle>(Kernel::Handle{cl::Kernel(built, name.c_str(), &status), built()});
    check(status, "creating the kernel " + name);
    kernel.largest_group_ = kernel.handle_->kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(state_->device, &status);
    check(status, "asking for the work-group size of " + name);
    return kernel;
}

Memory Device::create_buffer(std::size_t bytes, bool read_only, void* host_memory) {
    if (bytes > info_.largest_buffer_bytes) {
        throw DeviceError(fmt::format("a buffer of {} MiB is needed, and {} allows {} MiB", bytes >> 20, info_.name,
                                      info_.largest_buffer_bytes >> 20));
    }
    const bool takes_host_memory = info_.type == DeviceType::cpu && host_memory == nullptr;
    if (takes_host_memory) require_memory(bytes, "a buffer of the device");
    cl_mem_flags flags = read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (host_memory != nullptr) flags |= CL_MEM_USE_HOST_PTR;
    // OpenCL has no empty buffers, and idle lanes read the first element of any array, even to use it as an index.
    std::array<std::byte, 256> zeros{};
    cl_int status = CL_SUCCESS;
    const cl::Buffer buffer =
        bytes > 0 ? cl::Buffer(state_->context, flags, bytes, host_memory, &status)
                  : cl::Buffer(state_->context, flags | CL_MEM_COPY_HOST_PTR, zeros.size(), zeros.data(), &status);
    check(status, "allocating a buffer");
    // A driver takes the memory only at the first use, and the next check must find it taken.
    if (takes_host_memory && !fits_in_memory(16 * bytes)) {
        check(state_->queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, bytes), "allocating a buffer");
        finish();
    }
    Memory memory;
    memory.handle_ = std::make_shared<Memory::Handle>(Memory::Handle{buffer, state_->queue});
    memory.bytes_ = bytes;
    return memory;
}

Memory Device::allocate(std::size_t bytes) { return create_buffer(bytes, false, nullptr); }

Memory Device::allocate_for_random_reads(std::size_t bytes) {
    if (info_.type != DeviceType::cpu || bytes > info_.largest_buffer_bytes) return allocate(bytes);
    BulkVector<std::byte> on_host(bytes);
    Memory memory = allocate_for(on_host);
    memory.handle_->on_host = std::move(on_host);
    return memory;
}

Memory Device::allocate_zeros(std::size_t bytes) {
    Memory memory = allocate(bytes);
    fill(memory, 0);
    return memory;
}

void Device::fill(const Memory& memory, int value) {
    if (memory.bytes() == 0) return;
    check(state_->queue.enqueueFillBuffer(memory.handle_->buffer(), cl_int{value}, 0, memory.bytes()),
          "filling a buffer");
}

Memory Device::scratch(std::size_t bytes) {
    if (!state_->scratch.handle_ || state_->scratch.bytes() < bytes) state_->scratch = allocate(bytes);
    return state_->scratch;
}

Memory Device::borrow_bytes(std::span<const std::byte> bytes) {
    if (info_.type != DeviceType::cpu || bytes.size() < fewest_bytes_in_place) return upload(bytes);
    return create_buffer(bytes.size(), true, const_cast<std::byte*>(bytes.data()));
}

Memory Device::allocate_for_bytes(std::span<std::byte> bytes) {
    return create_buffer(
        bytes.size(), false,
        info_.type == DeviceType::cpu && bytes.size() >= fewest_bytes_in_place ? bytes.data() : nullptr);
}

Memory Device::upload_image(std::span<const float> rgb, std::size_t width, std::size_t height) {
    if (info_.type == DeviceType::cpu) require_memory(4 * sizeof(float) * width * height, "the map as an image");
    cl_int status = CL_SUCCESS;
    const cl::Image2D image(state_->context, CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}, width, height, 0, nullptr, &status);
    check(status, "allocating an image");
    // In strips, so that the host never holds a second copy of a large map.
    const std::size_t strip_rows = std::clamp<std::size_t>((1 << 20) / width, 1, height);
    std::vector<float> strip(4 * width * strip_rows);
    for (std::size_t top = 0; top < height; top += strip_rows) {
        const std::size_t rows = std::min(strip_rows, height - top);
        for (std::size_t i = 0; i < rows * width; ++i) std::copy_n(&rgb[3 * (top * width + i)], 3, &strip[4 * i]);
        check(state_->queue.enqueueWriteImage(image, CL_TRUE, {0, top, 0}, {width, rows, 1}, 0, 0, strip.data()),
              "writing an image");
    }
    Memory memory;
    memory.handle_ = std::make_shared<Memory::Handle>(Memory::Handle{image, state_->queue});
    memory.bytes_ = 4 * sizeof(float) * width * height;
    return memory;
}

void Device::write(const Memory& memory, std::span<const std::byte> bytes, std::size_t first_byte) {
    if (bytes.empty()) return;
    check(state_->queue.enqueueWriteBuffer(memory.handle_->buffer(), CL_TRUE, first_byte, bytes.size(), bytes.data()),
          "writing a buffer");
}

void Device::copy(const Memory& from, const Memory& to) {
    if (from.bytes() == 0) return;
    check(state_->queue.enqueueCopyBuffer(from.handle_->buffer(), to.handle_->buffer(), 0, 0, from.bytes()),
          "copying a buffer");
}

void Device::read(const Memory& memory, std::span<std::byte> bytes, std::size_t first_byte) {
    if (bytes.empty()) return;
    check(state_->queue.enqueueReadBuffer(memory.handle_->buffer(), CL_TRUE, first_byte, bytes.size(), bytes.data()),
          "reading a buffer");
}

void Device::launch(const Kernel& kernel, std::size_t items, std::size_t group_size,
                    const std::vector<KernelArgument>& arguments) {
    if (items == 0) return;
    cl::Kernel& handle = kernel.handle_->kernel;
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const KernelArgument& argument = arguments[index];
        const cl_int status = argument.memory_ != nullptr
                                  ? handle.setArg(index, argument.memory_->handle_->memory)
                                  : handle.setArg(index, argument.value_.size(), argument.value_.data());
        if (status != CL_SUCCESS) check(status, fmt::format("setting argument {} of {}", index, kernel.name_));
    }
    const std::size_t rounded = (items + group_size - 1) / group_size * group_size;
    const auto enqueue = [&] {
        return state_->queue.enqueueNDRangeKernel(handle, cl::NullRange, cl::NDRange(rounded), cl::NDRange(group_size));
    };
    const bool may_compile =
        info_.type == DeviceType::cpu &&
        state_->launched.emplace(kernel.handle_->program, kernel.name_, group_size, std::bit_width(rounded)).second;
    const auto enqueue_and_wait = [&] {
        const cl_int status = enqueue();
        return status == CL_SUCCESS ? state_->queue.finish() : status;
    };
    const bool takes_turns = state_->turns && PoclTurns::are_needed();
    const auto run = [&] {
        check(may_compile   ? in_driver(DriverTask::first_launch, &info_, enqueue_and_wait)
              : takes_turns ? enqueue_and_wait()
                            : enqueue(),
              "launching " + kernel.name_);
    };
    if (!takes_turns) return run();
    state_->turns->take({kernel.handle_->program, kernel.name_, group_size}, rounded, run);
}

void Device::finish() { check(state_->queue.finish(), "running the kernels"); }

}  // namespace ibl
