#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "device/binary_cache.hpp"
#include "device/device_info.hpp"
#include "device/form_chooser.hpp"

namespace ibl {

/// A buffer or an image on a device. Copies refer to the same memory.
class Memory {
public:
    std::size_t bytes() const { return bytes_; }

    /// Shows a part of a buffer to `reader`, with no copy on a CPU. Any thread may call it, even once the Device is
    /// gone.
    void show(std::size_t first_byte, std::size_t count,
              const std::function<void(std::span<const std::byte>)>& reader) const;

private:
    friend class Device;
    struct Handle;
    std::shared_ptr<Handle> handle_;
    std::size_t bytes_ = 0;
};

class Kernel {
public:
    /// The most work-items that a group of this kernel may have.
    std::size_t largest_group() const { return largest_group_; }

private:
    friend class Device;
    struct Handle;
    std::shared_ptr<Handle> handle_;
    std::string name_;
    std::size_t largest_group_ = 1;
};

/// A Memory, or a value that is copied. It refers to what it was made from.
class KernelArgument {
public:
    KernelArgument(const Memory& memory) : memory_(&memory) {}

    template <class T>
    KernelArgument(const T& value) : value_(std::as_bytes(std::span(&value, 1))) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0 && !std::is_same_v<T, double>);
    }

private:
    friend class Device;
    const Memory* memory_ = nullptr;
    std::span<const std::byte> value_;
};

/// What to build: OpenCL C that may include the files of `kernels/`, and the macros that specialise it.
struct Program {
    std::string source;
    std::map<std::string, int> defines;
    bool flush_denormals = false;  ///< which makes division and square roots cheaper on a GPU
    int most_registers = 0;        ///< for each work-item, where the driver can be told; 0 leaves it to choose

    static Program from_file(std::string_view name, std::map<std::string, int> defines = {});

    /// Written out, since older standard libraries have no <=> for a map.
    bool operator<(const Program& other) const {
        return std::tie(source, defines, flush_denormals, most_registers) <
               std::tie(other.source, other.defines, other.flush_denormals, other.most_registers);
    }
};

/// One OpenCL device with an in-order queue, for one thread at a time. Every failure is a DeviceError.
class Device {
public:
    /// See `choose_device` for `spec`.
    explicit Device(std::string_view spec, BinaryCache cache = BinaryCache::for_this_user());
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    const DeviceInfo& info() const { return info_; }
    const BinaryCache& cache() const;
    FormChooser& forms() { return forms_; }

    bool is_cached(const Program& program) const;

    /// Whether it needs no compiler.
    bool has_built(const Program& program) const;

    /// Whether it needs one, and a helper could run that.
    bool can_start_building(const Program& program) const;

    /// Has a helper build them meanwhile. The first use of one of them waits for that.
    void start_building(const std::vector<Program>& programs);
    bool is_building(const Program& program) const;

    /// Builds ahead of their use, side by side where it can. The dearest should come first. `on_step` is called
    /// whenever some have become ready.
    void build(
        std::span<const Program> programs, const std::function<void()>& on_step = [] {});

    /// Builds the program on first use, or takes it from the cache.
    Kernel kernel(const Program& program, const std::string& name);

    /// True the first time that it is asked of a program.
    bool note_use(const Program& program) { return used_.insert(program).second; }

    Memory allocate(std::size_t bytes);
    Memory allocate_zeros(std::size_t bytes);
    /// On a CPU it gets huge pages. It must outlive the launches that use it.
    Memory allocate_for_random_reads(std::size_t bytes);

    /// At least `bytes`, for what one launch hands to the next. Every call may give the same memory, since a GPU takes
    /// longer to allocate than to run a small kernel.
    Memory scratch(std::size_t bytes);

    template <class Range>
    Memory upload(const Range& values) {
        const auto bytes = std::as_bytes(std::span(values));
        Memory memory = allocate(bytes.size());
        write(memory, bytes);
        return memory;
    }

    /// Read-only. A CPU device uses `values` in place, so they must outlive the result and the launches that use it.
    template <class Range>
    Memory borrow(const Range& values) {
        return borrow_bytes(std::as_bytes(std::span(values)));
    }

    /// For results that `download` will put into `values`. A CPU device writes them in place.
    template <class Range>
    Memory allocate_for(Range& values) {
        return allocate_for_bytes(std::as_writable_bytes(std::span(values)));
    }

    /// An image2d_t of RGBA floats.
    Memory upload_image(std::span<const float> rgb, std::size_t width, std::size_t height);

    /// Waits for the queue.
    template <class Range>
    void download(const Memory& memory, Range&& values, std::size_t first_byte = 0) {
        read(memory, std::as_writable_bytes(std::span(values)), first_byte);
    }

    void write(const Memory& memory, std::span<const std::byte> bytes, std::size_t first_byte = 0);

    /// Queues setting every four bytes to `value`.
    void fill(const Memory& memory, int value);

    /// Queues a copy of all of `from` to the start of `to`.
    void copy(const Memory& from, const Memory& to);

    /// Queues `items` work-items, rounded up to whole groups; the kernel must ignore the extra ones. The group size is
    /// always given, since some drivers compile the kernel again for each size that they pick.
    void launch(const Kernel& kernel, std::size_t items, std::size_t group_size,
                const std::vector<KernelArgument>& arguments);

    /// Waits for the queue.
    void finish();

private:
    Memory borrow_bytes(std::span<const std::byte> bytes);
    Memory allocate_for_bytes(std::span<std::byte> bytes);
    Memory create_buffer(std::size_t bytes, bool read_only, void* host_memory);
    void read(const Memory& memory, std::span<std::byte> bytes, std::size_t first_byte);

    struct State;
    std::unique_ptr<State> state_;
    DeviceInfo info_;
    FormChooser forms_;
    std::set<Program> used_;
};

/// A good size of group for a kernel whose work-items do little and share nothing.
inline std::size_t plain_group_size(const Kernel& kernel) { return std::min<std::size_t>(kernel.largest_group(), 256); }

}  // namespace ibl
