#include "job/view/board.hpp"

namespace ibl::view {

void Board::post(const Json& changes, std::string png) {
    const std::scoped_lock lock(mutex_);
    state_.update(changes);
    state_["serial"] = ++serial_;
    if (!png.empty()) {
        png_ = std::move(png);
        serial_of_png_ = serial_;
    }
    posted_.notify_all();
}

void Board::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    posted_.notify_all();
}

ViewportNews Board::news(std::uint64_t after, double seconds) {
    std::unique_lock lock(mutex_);
    posted_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return serial_ > after || is_closed_; });
    return {serial_, text_of(state_), serial_of_png_ > after ? png_ : ""};
}

}  // namespace ibl::view
