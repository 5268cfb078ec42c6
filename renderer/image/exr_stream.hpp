#pragma once

#include <algorithm>

#include <ImfIO.h>

#include "image/image_source.hpp"

namespace ibl {

/// A source as OpenEXR wants it.
class SourceStream : public Imf::IStream {
public:
    explicit SourceStream(ImageSource& source) : Imf::IStream(source.name().c_str()), source_(source) {}

    bool read(char* bytes, int count) override {
        const auto size = static_cast<std::size_t>(count);
        std::copy_n(source_.take(size).data(), size, bytes);
        return source_.remaining() > 0;
    }
    std::uint64_t tellg() override { return source_.position(); }
    void seekg(std::uint64_t position) override { source_.seek(position); }

private:
    ImageSource& source_;
};

}  // namespace ibl
