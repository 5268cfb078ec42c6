#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "ibl/options.hpp"
#include "image/color_space.hpp"
#include "image/image.hpp"

namespace ibl {

/// One view of one display of an OpenColorIO config.
class OcioView {
public:
    static bool is_asked_for(const SaveOptions& options) {
        return options.ocio_config || options.ocio_display || options.ocio_view;
    }

    /// Reads the config and its LUTs as they are now. Throws an InputError that lists the names there are.
    explicit OcioView(const SaveOptions& options);

    /// Changes whenever its results may.
    std::string identity() const;

    /// The config, and the LUTs that this view uses.
    std::vector<std::filesystem::path> files() const;

    bool is_for_srgb() const;

    /// Linear Rec. 709 to the display's values, three a pixel and in place. A config that has no space that we know is
    /// taken to work in `working`.
    void apply(BulkVector<float>& rgb, ColorSpace working) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

}  // namespace ibl
