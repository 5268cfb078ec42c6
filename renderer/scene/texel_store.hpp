#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "core/bulk_vector.hpp"

namespace ibl {

using TexelReader = std::function<void(std::span<const std::byte> texels)>;

/// Memory that holds an image's texels.
class TexelMemory {
public:
    virtual ~TexelMemory() = default;
    virtual void read(const TexelReader& reader) const = 0;
};

class HostTexels final : public TexelMemory {
public:
    explicit HostTexels(BulkVector<std::uint8_t> bytes) : bytes_(std::move(bytes)) {}
    void read(const TexelReader& reader) const override { reader(std::as_bytes(std::span(bytes_))); }

private:
    BulkVector<std::uint8_t> bytes_;
};

/// Where an image's texels lie, which is one place at a time: on the host at first, and then on the device that last
/// rendered them. Only DeviceTexels moves them. Any thread may read them.
class TexelStore {
public:
    explicit TexelStore(std::shared_ptr<const TexelMemory> memory) : memory_(std::move(memory)) {}

    void read(const TexelReader& reader) {
        const std::scoped_lock lock(mutex_);
        memory_->read(reader);
    }

    /// `copy` holds the same texels, so the memory that held them so far is let go.
    void move_to(std::shared_ptr<const TexelMemory> copy) {
        const std::scoped_lock lock(mutex_);
        memory_ = std::move(copy);
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const TexelMemory> memory_;
};

}  // namespace ibl
