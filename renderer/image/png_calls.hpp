#pragma once

#include <array>
#include <cerrno>
#include <csetjmp>
#include <new>
#include <string_view>

#include <png.h>

namespace ibl {

/// Gives libpng's structure a place for its faults. libpng is C, so no exception may pass through it.
class PngCalls {
public:
    /// False after a fault, which leaves `calls` by a jump: it must own nothing. Throws if memory ran out.
    template <class Calls>
    bool complete(png_structp png, const Calls& calls) {
        if (png == nullptr) throw std::bad_alloc();
        errno = 0;
        if (setjmp(png_jmpbuf(png)) == 0) {  // NOLINT(cert-err52-cpp)
            calls();
            return true;
        }
        if (errno == ENOMEM) throw std::bad_alloc();
        return false;
    }

    /// The last error or warning.
    std::string_view message() const { return message_.data(); }
    void forget_message() { message_ = {}; }

    static void on_warning(png_structp png, const char* message) {
        auto& kept = static_cast<PngCalls*>(png_get_error_ptr(png))->message_ = {};
        std::string_view(message).copy(kept.data(), kept.size() - 1);
    }
    static void on_error(png_structp png, const char* message) {
        on_warning(png, message);
        png_longjmp(png, 1);
    }

private:
    std::array<char, 128> message_{};
};

}  // namespace ibl
