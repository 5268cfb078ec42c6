#include "model_fuzzer.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    ibl::test::fuzz_model("m.gltf", {bytes, size});  // a GLB is told by its first bytes
    return 0;
}
