#include "model_fuzzer.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    // Each format skips the other's lines, so one text serves as both.
    ibl::test::put_model_file("m.mtl", {bytes, size});
    ibl::test::fuzz_model("m.obj", {bytes, size});
    return 0;
}
