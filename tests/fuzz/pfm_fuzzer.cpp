#include "image_fuzzer.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    ibl::test::fuzz_source({bytes, size},
                           [](ibl::ImageSource& source) { ibl::test::require_whole(ibl::read_pfm(source)); });
    return 0;
}
