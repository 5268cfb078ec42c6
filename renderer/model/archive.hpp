#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

struct zip;

namespace ibl {

/// A zip, read in memory. Its files go by the paths that they would have if it were a folder.
class Archive {
public:
    /// Throws InputError if it is damaged, or expands past the limit.
    Archive(std::filesystem::path file, std::string bytes);

    const std::filesystem::path& file() const { return file_; }
    std::vector<std::filesystem::path> files() const;

    /// The model that it holds, in the best of its formats. Downloads often have it in a further zip, whose files then
    /// join these. Throws InputError if there is none, or several.
    std::filesystem::path find_model();

    /// The file that `named` means in `folder`, or else the one whose last parts match best, in any letter case. Empty
    /// if none has its name.
    std::filesystem::path find(const std::filesystem::path& folder, const std::filesystem::path& named) const;

    /// Any thread may call it. Throws InputError.
    std::string read(const std::filesystem::path& file) const;

private:
    struct Entry {
        zip* owner = nullptr;
        std::uint64_t index = 0;
        std::uint64_t bytes = 0;
    };

    void add_files_of(const std::filesystem::path& name, std::string bytes);
    std::vector<std::filesystem::path> best_models() const;

    std::filesystem::path file_;
    std::deque<std::string> held_;
    std::vector<std::shared_ptr<zip>> opened_;  ///< they read `held_`
    std::map<std::filesystem::path, Entry> entries_;
    std::uint64_t expanded_bytes_ = 0;
    mutable std::mutex reading_;
};

}  // namespace ibl
