// tools/check-ports also runs these under Wine.

#include <cstdio>
#include <string>

#include <doctest/doctest.h>

#include "core/files.hpp"
#include "core/platform.hpp"
#include "core/temporary.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "support/paths.hpp"

namespace ibl::test {

TEST_CASE("a file whose name is in no single code page is written, replaced and listed") {
    const ScratchFolder folder;
    const std::string name = "größe-光-свет.txt";
    const std::string bytes = "a\r\nb\n\x1a.";  // what a file opened as text would change
    write_file(folder / path_from_utf8(name), "old");
    write_file(folder / path_from_utf8(name), bytes);
    CHECK(read_file(folder / path_from_utf8(name)) == bytes);
    CHECK(to_utf8(std::filesystem::directory_iterator(folder.path())->path().filename()) == name);
}

TEST_CASE("a temporary is cleared away only once it is closed") {
    const ScratchFolder folder;
    const Temporary temporary = open_temporary(folder.path());
    REQUIRE(temporary.file != nullptr);
    CHECK_FALSE(platform::remove_unless_locked(temporary.path));
    REQUIRE(std::fclose(temporary.file) == 0);
    CHECK(platform::remove_unless_locked(temporary.path));
    CHECK_FALSE(std::filesystem::exists(temporary.path));
}

TEST_CASE("a library that is missing is named in the error") {
    const ScratchFolder folder;
    CHECK_THROWS_WITH_AS(platform::load_library(folder / platform::library_file_name("absent", 1)),
                         doctest::Contains("absent"), InputError);
}

}  // namespace ibl::test
