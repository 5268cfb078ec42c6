#include <bit>
#include <fstream>

#include <doctest/doctest.h>

#include "library_support.hpp"

namespace library_test {
namespace {

void write_grey_pixel(const fs::path& file, float value) {
    fs::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    stream << "Pf\n1 1\n" << (std::endian::native == std::endian::little ? "-1" : "1") << "\n";
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    stream.write(bytes.data(), bytes.size());
}

}  // namespace

TEST_CASE("folders are compared, and can be cancelled") {
    const Folder folder;
    for (const char* name : {"shots/a.pfm", "gold/a.pfm", "gold/b.pfm"}) write_grey_pixel(folder / name, 1);
    write_grey_pixel(folder / "shots/b.pfm", 1.5F);
    const ibl::BatchReport report = ibl::compare_folders(folder / "shots", folder / "gold");
    REQUIRE(report.jobs.size() == 2);
    CHECK(report.jobs[0].passed());
    CHECK(report.jobs[1].output == folder / "shots/b.pfm");
    CHECK(report.jobs[1].comparison.value_or(ibl::Comparison{}).max_error == 0.5);
    CHECK(report.failed() == 1);
    CHECK(ibl::compare_folders(folder / "shots", folder / "gold", {.compare = {.fail = 0.6}}).failed() == 0);

    int heard = 0;
    const ibl::Observer observer{.cancelled = [&] { return heard > 0; }};
    CHECK_THROWS_AS(ibl::compare_folders(folder / "shots", folder / "gold", {.html_report = folder / "page/a.html"},
                                         observer, [&](const ibl::JobResult&) { ++heard; }),
                    ibl::Interrupted);
    CHECK(heard == 1);
    CHECK(fs::is_empty(folder / "page"));
}

}  // namespace library_test
