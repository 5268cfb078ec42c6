// Any bytes give a sound scene, or an InputError that names the file. Leading lines `--set PATH=VALUE` are overrides.

#include <cstdlib>

#include "../support/sound_scene.hpp"
#include "ibl/error.hpp"
#include "loader/scene_loader.hpp"
#include "model/model.hpp"
#include "model/texture_file.hpp"

namespace {

std::vector<ibl::Override> take_overrides(std::string_view& input) {
    constexpr std::string_view option = "--set ";
    std::vector<ibl::Override> overrides;
    while (input.starts_with(option)) {
        const std::size_t sign = input.find('=');
        const std::size_t end = input.find('\n', sign);
        if (end == std::string_view::npos) break;
        overrides.push_back({.path = std::string(input.substr(option.size(), sign - option.size())),
                             .value = std::string(input.substr(sign + 1, end - sign - 1)),
                             .origin = "--set"});
        input.remove_prefix(end + 1);
    }
    return overrides;
}

}  // namespace

// Every texture is one texel, so that no file that an input names as one is opened.
std::shared_ptr<const ibl::TextureImage> ibl::load_texture(const std::filesystem::path& /*file*/,
                                                           const WarningSink& /*warn*/,
                                                           const std::function<void()>& /*before_decoding*/) {
    return std::make_shared<TextureImage>(1, 1, BulkVector<std::uint8_t>(4, 0));
}

// Stands in for the readers of models, so that an input cannot make the fuzzer open a file that it names as one.
std::shared_ptr<const ibl::Model> ibl::load_model(const std::filesystem::path& /*file*/, const WarningSink& /*warn*/,
                                                  const ModelOptions& /*options*/) {
    throw InputError("the fuzzer reads no models");
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    std::string_view input(bytes, size);
    const std::vector<ibl::Override> overrides = take_overrides(input);
    try {
        const ibl::Scene scene = ibl::parse_scene(std::string(input), "s.json", overrides, [](const std::string&) {});
        if (!ibl::test::is_sound(scene)) std::abort();
    } catch (const ibl::InputError& error) {
        if (!std::string_view(error.what()).starts_with("s.json:")) std::abort();
    }
    return 0;
}
