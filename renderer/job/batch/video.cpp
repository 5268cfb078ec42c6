#include "job/batch/video.hpp"

#include <fmt/format.h>

#include "core/child_process.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"

namespace ibl {
namespace {

/// The second word is the encoder.
std::vector<std::string> encoding_for(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    if (extension == ".gif")
        return {"-c:v", "gif", "-vf", "split[a][b];[a]palettegen=reserve_transparent=0[colors];[b][colors]paletteuse",
                "-f",   "gif"};
    if (extension != ".mp4" && extension != ".webm")
        throw InputError(fmt::format("--video {}: the name must end in .mp4, .webm or .gif", to_utf8(file)));
    std::vector<std::string> words =
        extension == ".mp4"
            ? std::vector<std::string>{"-c:v", "libx264", "-crf", "16", "-movflags", "+faststart", "-f", "mp4"}
            : std::vector<std::string>{"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-f", "webm"};
    // Left to itself, ffmpeg converts by BT.601 and does not say so, and players then assume BT.709. They want even
    // sides too.
    words.insert(
        words.end(),
        {"-vf",
         "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p",
         "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv"});
    return words;
}

std::filesystem::path writable_folder_of(const std::filesystem::path& file) {
    check_writable(file);
    return resolved(file).parent_path();
}

}  // namespace

Video::Video(std::filesystem::path file, double fps)
    : file_(std::move(file)), fps_(fps), encoding_(encoding_for(file_)), frames_(writable_folder_of(file_)) {
    const ChildOutcome listing = run_program({"ffmpeg", "-hide_banner", "-encoders"});
    if (listing.ending != ChildOutcome::Ending::done)
        throw InputError(
            fmt::format("--video {}: this needs ffmpeg, and none that runs is on the PATH", to_utf8(file_)));
    if (listing.output.find("Encoders:") != std::string::npos && listing.output.find(encoding_[1]) == std::string::npos)
        throw InputError(
            fmt::format("--video {}: the ffmpeg on the PATH lacks the encoder {}", to_utf8(file_), encoding_[1]));
}

void Video::set(std::size_t frame, const DisplayImage& picture) const {
    // A film has no alpha, so it lies over black.
    DisplayImage opaque{.width = picture.width, .height = picture.height, .rgba = picture.rgba};
    for (std::size_t i = 0; i < opaque.rgba.size(); ++i)
        opaque.rgba[i] =
            i % 4 == 3 ? 255 : static_cast<std::uint8_t>((picture.rgba[i] * picture.rgba[i | 3] + 127) / 255);
    write_image(frames_.path() / fmt::format("{}.png", frame), opaque);
}

void Video::write() const {
    std::string pattern = "file:";
    for (const char letter : to_utf8(frames_.path())) pattern.append(letter == '%' ? 2 : 1, letter);
    const std::filesystem::path made = frames_.path() / "film";
    std::vector<std::string> words{
        "ffmpeg", "-nostdin", "-loglevel",     "error", "-framerate", fmt::format("{}", fps_),
        "-f",     "image2",   "-start_number", "0",     "-i",         pattern + "/%d.png"};
    words.insert(words.end(), encoding_.begin(), encoding_.end());
    words.push_back("file:" + to_utf8(made));
    if (const ChildOutcome outcome = run_program(std::move(words)); outcome.ending != ChildOutcome::Ending::done)
        throw InputError(
            fmt::format("{}: ffmpeg failed: {}", to_utf8(file_), escape_controls(outcome.output.substr(0, 500))));
    write_file(file_, read_file(made));
}

}  // namespace ibl
