#pragma once

#include "ibl/observer.hpp"
#include "render/stage.hpp"

namespace ibl {

class Raycaster {
public:
    static Program program(const Stage& stage);

    /// Builds the kernel.
    explicit Raycaster(const Stage& stage);

    /// False if it was interrupted, which leaves the remaining rows transparent.
    bool render(Image& image, const Observer& observer) const;

private:
    void cast(unsigned first_row, unsigned end_row, const Memory& rgb, const Memory& alpha) const;

    const Stage& stage_;
    Kernel kernel_;
};

}  // namespace ibl
