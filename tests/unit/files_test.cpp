#include <doctest/doctest.h>

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "support/paths.hpp"

namespace ibl::test {

TEST_CASE("a file that is never committed leaves the old one whole and nothing beside it") {
    const ScratchFolder folder;
    write_file(folder / "out.txt", "old");
    AtomicFile(folder / "out.txt").write("new");
    CHECK(read_file(folder / "out.txt") == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("writing makes missing folders and goes through links") {
    const ScratchFolder folder;
    write_file(folder / "a/b/out.txt", "old");
    std::filesystem::create_symlink(folder / "a/b/out.txt", folder / "link.txt");
    write_file(folder / "link.txt", "new");
    CHECK(read_file(folder / "a/b/out.txt") == "new");
}

TEST_CASE("a folder can be neither read nor written as a file") {
    const ScratchFolder folder;
    CHECK_THROWS_AS(read_file(folder.path()), InputError);
    CHECK_THROWS_AS(check_writable(folder.path()), InputError);
}

}  // namespace ibl::test
