#pragma once

#include <filesystem>

#include "core/temporary.hpp"
#include "image/image.hpp"

namespace ibl {

/// Makes a film of a batch's pictures, through ffmpeg.
class Video {
public:
    /// Throws InputError unless ffmpeg is there, and can write such a file.
    Video(std::filesystem::path file, double fps);

    /// Frames are counted from 0, and come in any order and from any thread.
    void set(std::size_t frame, const DisplayImage& picture) const;

    /// Whole or not at all. Throws InputError.
    void write() const;

private:
    std::filesystem::path file_;
    double fps_;
    std::vector<std::string> encoding_;
    TemporaryFolder frames_;
};

}  // namespace ibl
