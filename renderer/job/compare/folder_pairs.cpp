#include "job/compare/folder_pairs.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/file_search.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view difference_ending = ".diff.png";

/// The files of one name.
struct Namesakes {
    std::vector<std::string> images;
    std::vector<std::string> goldens;
};

std::string less_extension(const std::string& file) { return file.substr(0, file.rfind('.')); }

/// Leaves out the differences that an earlier run drew, unless a golden shows that the name is an image's own.
void forget_differences(std::map<std::string, Namesakes>& names, const fs::path& folder, const fs::path& differences) {
    std::erase_if(names, [&](const auto& named) {
        const auto& [images, goldens] = named.second;
        return goldens.empty() && images.size() == 1 && images.front().ends_with(difference_ending) &&
               is_within(resolved(folder / path_from_utf8(images.front())), differences);
    });
}

std::string why_unpaired(const Namesakes& files, const fs::path& folder, const fs::path& golden_folder) {
    const auto listed = [](const fs::path& root, std::vector<std::string> names) {
        for (std::string& name : names) name = to_utf8(root / path_from_utf8(name));
        return fmt::format("{}", fmt::join(names, " and "));
    };
    const std::string images = listed(folder, files.images);
    const std::string goldens = listed(golden_folder, files.goldens);
    if (goldens.empty())
        return fmt::format("the golden is missing: {} has none for {}", to_utf8(golden_folder), images);
    if (images.empty()) return fmt::format("the image is missing: {} has none for {}", to_utf8(folder), goldens);
    return fmt::format("the pair is ambiguous: {} against {}. Keep one file of this name in each folder", images,
                       goldens);
}

/// An output would replace an image if it is one, by whatever path or link.
void check_images_are_spared(const std::map<std::string, Namesakes>& names, const fs::path& folder,
                             const fs::path& golden_folder, const std::map<std::string, std::string_view>& outputs) {
    const auto spare = [&](const fs::path& image) {
        if (const auto output = outputs.find(file_identity(image)); output != outputs.end())
            throw InputError(fmt::format("{}: {} would replace this image", to_utf8(image), output->second));
    };
    for (const auto& [name, files] : names) {
        for (const std::string& image : files.images) spare(folder / path_from_utf8(image));
        for (const std::string& golden : files.goldens) spare(golden_folder / path_from_utf8(golden));
    }
}

/// From the mask, and each file that will be written, to the option that asks for it.
std::map<std::string, std::string_view> claim_outputs(const std::vector<FolderPair>& pairs,
                                                      const FolderOptions& options) {
    std::map<std::string, std::string_view> outputs;
    const auto claim = [&](const fs::path& file, std::string_view option) {
        if (const auto [earlier, is_new] = outputs.emplace(file_identity(file), option); !is_new)
            throw InputError(fmt::format("{}: both {} and {} name this file", to_utf8(file), earlier->second, option));
    };
    if (options.compare.mask) claim(*options.compare.mask, "--mask");
    if (options.html_report) claim(*options.html_report, "--report");
    if (options.junit_report) claim(*options.junit_report, "--junit");
    for (const FolderPair& pair : pairs) {
        if (options.difference_folder && pair.fault.empty())
            claim(difference_of(pair, *options.difference_folder), "--diff");
    }
    return outputs;
}

}  // namespace

std::vector<FolderPair> pair_folders(const fs::path& folder, const fs::path& golden_folder,
                                     const FolderOptions& options) {
    const auto left_out = [&](const fs::path& other_folder) {
        std::vector<fs::path> paths{resolved(other_folder)};
        if (options.compare.mask) paths.push_back(resolved(*options.compare.mask));
        return paths;
    };
    std::map<std::string, Namesakes> names;
    for (const std::string& file : images_below(folder, left_out(golden_folder)))
        names[less_extension(file)].images.push_back(file);
    for (const std::string& file : images_below(golden_folder, left_out(folder)))
        names[less_extension(file)].goldens.push_back(file);
    if (options.difference_folder) forget_differences(names, folder, resolved(*options.difference_folder));
    if (names.empty()) {
        throw InputError(
            fmt::format("{}: there are no images in this folder, nor in {}", to_utf8(folder), to_utf8(golden_folder)));
    }

    std::vector<FolderPair> pairs;
    for (const auto& [name, files] : names) {
        const auto only = [](const std::vector<std::string>& some) { return some.size() == 1 ? some.front() : ""; };
        if (files.images.size() == 1 && files.goldens.size() == 1) {
            pairs.push_back({name, files.images.front(), files.goldens.front()});
        } else if (files.images == files.goldens) {
            for (const std::string& file : files.images) pairs.push_back({file, file, file});
        } else {
            pairs.push_back(
                {name, only(files.images), only(files.goldens), why_unpaired(files, folder, golden_folder)});
        }
    }
    check_images_are_spared(names, folder, golden_folder, claim_outputs(pairs, options));
    return pairs;
}

fs::path difference_of(const FolderPair& pair, const fs::path& difference_folder) {
    return difference_folder / path_from_utf8(pair.name + std::string(difference_ending));
}

}  // namespace ibl
