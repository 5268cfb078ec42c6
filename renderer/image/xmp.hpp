#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "image/image_source.hpp"

namespace ibl {

/// The properties of a file's XMP packets, whether they are written as attributes or as elements. A property's name
/// is its namespace followed by its own, such as `http://ns.adobe.com/hdr-gain-map/1.0/Gamma`.
class Xmp {
public:
    void add_packet(std::string_view packet);
    /// Does nothing unless the segment holds a packet.
    void add_jpeg_segment(std::string_view segment);

    /// Whether a packet that names the namespace is not well-formed. Such a packet gives no properties.
    bool is_damaged(std::string_view name_space) const { return damaged_.find(name_space) != std::string::npos; }

    /// The value, or the items of a list. None if the property is absent.
    std::vector<std::string> texts(const std::string& property) const;
    /// The same as numbers, with NaN for what is no number.
    std::vector<double> numbers(const std::string& property) const;

private:
    std::map<std::string, std::vector<std::string>> properties_;
    std::string damaged_;
};

/// Of a JPEG, PNG or TIFF. Other formats have none.
Xmp read_xmp(ImageSource& source);

}  // namespace ibl
