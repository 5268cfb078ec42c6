#include "model/archive.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <zip.h>

#include "core/foreign_formats.hpp"
#include "core/limits.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/companion_places.hpp"
#include "model/formats.hpp"

namespace ibl {
namespace {

/// macOS adds these beside each file.
bool is_bookkeeping(const std::filesystem::path& name) {
    return to_utf8(name.filename()).starts_with("._") || std::find(name.begin(), name.end(), "__MACOSX") != name.end();
}

template <class Part>
std::ptrdiff_t common_parts(Part one, Part one_end, Part other, Part other_end) {
    const auto is_same = [](const auto& a, const auto& b) { return without_case(a) == without_case(b); };
    return std::mismatch(one, one_end, other, other_end, is_same).first - one;
}

}  // namespace

Archive::Archive(std::filesystem::path file, std::string bytes) : file_(std::move(file)) {
    add_files_of(file_, std::move(bytes));
}

void Archive::add_files_of(const std::filesystem::path& name, std::string bytes) {
    const std::string& held = held_.emplace_back(std::move(bytes));
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(held.data(), held.size(), 0, &error);
    zip_t* opened = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (opened == nullptr) {
        zip_source_free(source);
        throw InputError(fmt::format("{}: it is damaged, cut short or no zip: {}", to_utf8(name), cause));
    }
    opened_.emplace_back(opened, zip_discard);
    const auto count = static_cast<std::uint64_t>(zip_get_num_entries(opened, 0));
    for (std::uint64_t index = 0; index < count; ++index) {
        zip_stat_t facts;
        if (zip_stat_index(opened, index, 0, &facts) != 0) continue;
        if (facts.size > limits::unpacked_bytes - expanded_bytes_) {
            throw InputError(fmt::format("{}: it expands to more than the limit of {} bytes", to_utf8(name),
                                         limits::unpacked_bytes));
        }
        expanded_bytes_ += facts.size;
        // From the root, so that no name climbs out.
        const std::filesystem::path own = ("/" / path_of_companion(facts.name)).lexically_normal().relative_path();
        if (own.has_filename() && !is_bookkeeping(own)) entries_[name / own] = {opened, index, facts.size};
    }
}

std::vector<std::filesystem::path> Archive::files() const {
    std::vector<std::filesystem::path> names(entries_.size());
    std::ranges::transform(entries_, names.begin(), [](const auto& entry) { return entry.first; });
    return names;
}

std::vector<std::filesystem::path> Archive::best_models() const {
    std::vector<std::filesystem::path> models = files();
    std::erase_if(models, [](const auto& name) { return !model_format_of(name); });
    if (models.empty()) return models;
    const std::optional<ModelFormat> best = model_format_of(std::ranges::min(models, {}, model_format_of));
    std::erase_if(models, [&](const auto& name) { return model_format_of(name) != best; });
    return models;
}

std::filesystem::path Archive::find_model() {
    std::vector<std::filesystem::path> models = best_models();
    if (!models.empty() && model_format_of(models.front()) == ModelFormat::zip) {
        for (const std::filesystem::path& inner : models) add_files_of(inner, read(inner));
        models = best_models();
    }
    if (models.empty() || model_format_of(models.front()) == ModelFormat::zip) {
        for (const auto& [name, entry] : entries_) refuse_foreign_format(name);
        throw InputError(fmt::format("{}: it holds no model: no file in it ends in {}", to_utf8(file_),
                                     alternatives(std::span(model_extensions).first(model_extensions.size() - 1))));
    }
    if (models.size() == 1) return models.front();
    const auto shown = [&](std::size_t i) { return in_quotes(to_utf8(models[i].lexically_relative(file_))); };
    throw InputError(fmt::format("{}: it holds several models ({} in all), such as {} and {}; unpack it, and name one",
                                 to_utf8(file_), models.size(), shown(0), shown(1)));
}

std::filesystem::path Archive::find(const std::filesystem::path& folder, const std::filesystem::path& named) const {
    const std::filesystem::path whole = folder / named.relative_path();
    const std::vector<std::filesystem::path> wanted(whole.begin(), whole.end());
    std::filesystem::path best;
    std::tuple<bool, std::ptrdiff_t, std::ptrdiff_t> best_match;
    const std::u32string wanted_name = without_case(named.filename());
    for (const auto& [name, entry] : entries_) {
        if (without_case(name.filename()) != wanted_name) continue;
        const std::vector<std::filesystem::path> own(name.begin(), name.end());
        const std::tuple match(name.lexically_normal() == whole.lexically_normal(),
                               common_parts(own.rbegin(), own.rend(), wanted.rbegin(), wanted.rend()),
                               common_parts(own.begin(), own.end(), wanted.begin(), wanted.end()));
        if (match <= best_match) continue;
        best = name;
        best_match = match;
    }
    return best;
}

std::string Archive::read(const std::filesystem::path& file) const {
    const auto found = entries_.find(file);
    if (found == entries_.end()) throw InputError(fmt::format("{}: there is no such file", to_utf8(file)));
    const auto [owner, index, size] = found->second;
    require_memory(size, to_utf8(file));
    const std::scoped_lock lock(reading_);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> opened(zip_fopen_index(owner, index, 0), zip_fclose);
    if (!opened) throw InputError(fmt::format("{}: it cannot be read: {}", to_utf8(file), zip_strerror(owner)));
    // Asking for one byte more finds a size that lies, and has the checksum checked.
    std::string bytes(size + 1, '\0');
    const zip_int64_t count = zip_fread(opened.get(), bytes.data(), size + 1);
    if (std::cmp_not_equal(count, size) || zip_fread(opened.get(), &bytes.back(), 1) != 0)
        throw InputError(fmt::format("{}: it is damaged: its size or its checksum is wrong", to_utf8(file)));
    bytes.pop_back();
    return bytes;
}

}  // namespace ibl
