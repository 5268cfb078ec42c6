#include "model/companion_file.hpp"

#include <set>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/archive.hpp"

namespace ibl {

CompanionFiles::CompanionFiles(const std::filesystem::path& model, ModelOptions options)
    : model_(model), options_(std::move(options)), places_(model, options_.allowed_folders) {
    for (const std::filesystem::path& folder : options_.allowed_folders) {
        if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored))
            throw InputError(fmt::format("--allow-files {}: there is no such folder", to_utf8(folder)));
    }
}

const Companion& CompanionFiles::find(const std::filesystem::path& folder, const std::string& name,
                                      CompanionKind kind) {
    const auto [answer, is_new] = answers_.try_emplace({folder, name, kind});
    if (is_new && options_.archive) {
        answer->second = find_in_archive(folder, name);
    } else if (is_new) {
        answer->second = places_.find(folder, name, kind);
        requests_.push_back(answer->first);
        for (const std::filesystem::path& file : answer->second.files()) {
            found_.push_back(file);
            stamps_.push_back(stamps_of({file}).front());
        }
    }
    return answer->second;
}

Companion CompanionFiles::find_in_archive(const std::filesystem::path& folder, const std::string& name) const {
    const std::filesystem::path found = options_.archive->find(folder, path_of_companion(name));
    return {.file = found.empty() ? options_.archive->find(folder, path_of_companion(percent_decoded(name))) : found};
}

void CompanionFiles::claim_texels(std::int64_t texels) const {
    if (texels == 0) return;
    if (options_.before_decoding) options_.before_decoding(texels);
    if (texels > limits::texture_texels) {
        throw InputError(fmt::format("{}: its textures have more than the limit of {} texels", to_utf8(model_),
                                     limits::texture_texels));
    }
    require_memory(4 * texels, fmt::format("the textures of {}", to_utf8(model_)));
}

void CompanionFiles::record_in(Model& model) const {
    model.files = {options_.archive ? options_.archive->file() : model_};
    std::set<std::filesystem::path> listed;
    for (const std::filesystem::path& file : found_) {
        if (listed.insert(file).second) model.files.push_back(file);
    }
    if (requests_.empty()) return;
    const auto search = [model_file = model_, allowed = options_.allowed_folders, requests = requests_] {
        CompanionPlaces places(model_file, allowed);
        std::vector<std::filesystem::path> found;
        for (const auto& [folder, name, kind] : requests) {
            for (const std::filesystem::path& file : places.find(folder, name, kind).files()) found.push_back(file);
        }
        return found;
    };
    model.lookups = {{search, found_, stamps_}};
}

}  // namespace ibl
