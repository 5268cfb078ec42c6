#include <doctest/doctest.h>

#include "core/files.hpp"
#include "device/binary_cache.hpp"
#include "device/device_info.hpp"
#include "device/kernel_source.hpp"
#include "ibl/error.hpp"
#include "support/paths.hpp"

namespace ibl::test {
namespace {

std::vector<DeviceInfo> workstation() {
    const DeviceType gpu = DeviceType::gpu;
    return {
        {.index = 0, .platform = "Portable", .name = "Big CPU", .compute_units = 128, .megahertz = 4000},
        {.index = 1,
         .name = "Integrated",
         .type = gpu,
         .compute_units = 96,
         .megahertz = 2000,
         .shares_host_memory = true},
        {.index = 2, .name = "Card 1030", .type = gpu, .compute_units = 3, .megahertz = 1500},
        {.index = 3, .name = "Card 4090", .type = gpu, .compute_units = 64, .megahertz = 1500},
        {.index = 4,
         .name = "Broken",
         .type = gpu,
         .usable = false,
         .compute_units = 999,
         .megahertz = 1500,
         .why_unusable = "it is too old"},
    };
}

TEST_CASE("the default device is the strongest usable card, and else the CPU") {
    const auto devices = workstation();
    CHECK(choose_device(devices, "").index == 3);
    CHECK(choose_device({devices[0], devices[1]}, "").index == 1);
    CHECK(choose_device({devices[0], devices[4]}, "").index == 0);
}

TEST_CASE("a device is chosen by type, index or part of a name") {
    const auto devices = workstation();
    for (const auto& [spec, index] :
         {std::pair{"CPU", 0U}, {"gpu", 3U}, {"1", 1U}, {"1030", 2U}, {"card", 3U}, {"portable", 0U}}) {
        CHECK(choose_device(devices, spec).index == index);
    }
    for (const char* spec : {"4", "9", "broken", "abacus"}) {
        CHECK_THROWS_WITH_AS(choose_device(devices, spec), doctest::Contains("3: Card 4090"), DeviceError);
    }
    CHECK_THROWS_WITH_AS(choose_device(devices, "broken"), doctest::Contains("not usable: it is too old"), DeviceError);
}

TEST_CASE("the binary cache returns what was stored, and nothing of a damaged entry") {
    const ScratchFolder folder;
    const BinaryCache cache(folder.path());
    const std::string binary("bi\0nary", 7);
    CHECK_FALSE(cache.find("key").has_value());
    cache.store("key", binary);
    CHECK(cache.find("key") == binary);

    const std::string entry = read_file(folder / "key.bin");
    write_file(folder / "other.bin", entry);
    CHECK_FALSE(cache.find("other").has_value());
    const std::string cut = entry.substr(0, entry.size() - 1);
    for (const std::string& damaged : {std::string(), cut, cut + "?", entry + "?"}) {
        write_file(folder / "key.bin", damaged);
        CHECK_FALSE(cache.find("key").has_value());
    }
}

TEST_CASE("a binary cache that cannot be written is no error") {
    const ScratchFolder folder;
    write_file(folder / "file", "");
    for (const BinaryCache& cache : {BinaryCache(folder / "file" / "cache"), BinaryCache(std::nullopt)}) {
        CHECK_NOTHROW(cache.store("key", "binary"));
        CHECK_FALSE(cache.find("key").has_value());
    }
}

TEST_CASE("includes are expanded once each, and lines keep their numbers") {
    const std::string text = expand_includes("#include \"math/trig.cl\"\n#include \"math/vector.cl\"\nthird\n");
    const std::string start = "#line 1 \"math/vector.cl\"";
    CHECK(text.find(start) != std::string::npos);
    CHECK(text.find(start) == text.rfind(start));
    CHECK(text.find("#include \"") == std::string::npos);
    CHECK(text.ends_with("#line 3 \"program\"\nthird\n"));
    CHECK_THROWS_WITH_AS(expand_includes("#include \"lost.cl\""), doctest::Contains("lost.cl"), DeviceError);
}

}  // namespace
}  // namespace ibl::test
