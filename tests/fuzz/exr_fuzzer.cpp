#include "image/provenance.hpp"
#include "image_fuzzer.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    ibl::test::fuzz_source({bytes, size}, [](ibl::ImageSource& source) {
        const ibl::Image image = ibl::in_rec709(ibl::read_exr(source, ibl::ImageContent::everything));
        ibl::test::require_whole(image);
        for (const ibl::SampleRange& range : ibl::read_provenance(image).value_or(ibl::Provenance{}).sample_ranges) {
            if (range.first >= range.end) std::abort();
        }
    });
    return 0;
}
