// Debian's only PLY library is Assimp. Version 5.2.5 hangs on a file that is cut in its header, accepts one that is cut
// in its data, and would add about 8 ms to the start of every run.
#include "model/ply_reader.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/ply_header.hpp"
#include "model/polygon.hpp"
#include "model/words.hpp"

namespace ibl {
namespace {

/// The numbers after the header, in order. A double holds every type exactly.
class PlyValues {
public:
    PlyValues(const PlyHeader& header, std::string file)
        : rest_(header.body), encoding_(header.encoding), file_(std::move(file)) {}

    /// Calls `read_row` for each of the element's rows.
    template <class ReadRow>
    void each_row(const PlyElement& element, ReadRow read_row) {
        if (element.properties.empty()) return;
        element_ = element.name;
        for (row_ = 0; row_ < element.count; ++row_) read_row();
    }

    double next(PlyType type) { return encoding_ == PlyEncoding::ascii ? next_word() : next_bytes(type); }

    std::uint32_t next_below(PlyType type, std::uint64_t end, std::string_view what) {
        const double value = next(type);
        const bool in_range = value >= 0 && value < static_cast<double>(end);  // NaN is not
        if (!in_range) fail(fmt::format("{} {} is out of range", what, value));
        const auto whole = static_cast<std::uint32_t>(value);
        if (whole != value) fail(fmt::format("{} {} is not a whole number", what, value));
        return whole;
    }

    /// How many values of the property follow.
    std::uint32_t length(const PlyProperty& property) {
        if (!property.length_type) return 1;
        return next_below(*property.length_type, std::numeric_limits<std::uint32_t>::max(), "list length");
    }

    void skip(const PlyProperty& property) {
        for (std::uint32_t left = length(property); left > 0; --left) next(property.type);
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}: element {}, number {}: {}", file_, shown_word(element_), row_, cause));
    }

private:
    double next_word() {
        const std::string_view word = take_word(rest_);
        if (word.empty()) fail("the file is cut short");
        const auto value = number_in_word<double>(word);
        if (!value) fail(shown_word(word) + " is not a number");
        return *value;
    }

    double next_bytes(PlyType type) {
        if (rest_.size() < type.bytes) fail("the file is cut short");
        std::uint64_t bits = 0;
        for (unsigned i = 0; i < type.bytes; ++i) {
            const unsigned place = encoding_ == PlyEncoding::big_endian ? i : type.bytes - 1 - i;
            bits = bits << 8 | static_cast<unsigned char>(rest_[place]);
        }
        rest_.remove_prefix(type.bytes);
        if (type.kind == PlyType::Kind::real) {
            return type.bytes == 8 ? std::bit_cast<double>(bits)
                                   : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        }
        const unsigned spare_bits = type.kind == PlyType::Kind::signed_integer ? 64 - 8 * type.bytes : 0;
        return static_cast<double>(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
    }

    std::string_view rest_;
    PlyEncoding encoding_;
    std::string file_;
    std::string_view element_;
    std::uint64_t row_ = 0;
};

/// The places in a row of the properties that make up one attribute; empty if the element lacks any of them.
using PlyColumns = std::vector<std::size_t>;

/// Of the first spelling that the element has. Each is names with spaces between them.
PlyColumns ply_columns(const PlyElement& element, std::initializer_list<std::string_view> spellings) {
    for (std::string_view names : spellings) {
        PlyColumns columns;
        while (true) {
            const std::string_view name = take_word(names);
            if (name.empty()) return columns;
            const auto found = std::ranges::find(element.properties, name, &PlyProperty::name);
            if (found == element.properties.end() || found->length_type) break;
            columns.push_back(static_cast<std::size_t>(found - element.properties.begin()));
        }
    }
    return {};
}

/// Integers are sRGB over their type's range; floats are linear.
glm::vec4 ply_color(glm::vec4 stored, const PlyElement& element, const PlyColumns& columns) {
    glm::vec4 color(1);
    for (int i = 0; i < static_cast<int>(columns.size()); ++i) {
        const PlyType type = element.properties[columns[static_cast<std::size_t>(i)]].type;
        const bool integer = type.kind != PlyType::Kind::real;
        const float full = !integer ? 1.0F : type.bytes == 2 ? 65535.0F : 255.0F;
        color[i] = std::clamp(stored[i] / full, 0.0F, 1.0F);
        if (integer && i < 3) color[i] = srgb_to_linear(color[i]);
    }
    return color;
}

void read_ply_vertices(const PlyElement& element, PlyValues& values, Mesh& mesh) {
    const PlyColumns position = ply_columns(element, {"x y z"});
    const PlyColumns normal = ply_columns(element, {"nx ny nz"});
    const PlyColumns uv = ply_columns(element, {"s t", "u v", "texture_u texture_v", "texture_s texture_t"});
    const PlyColumns color = ply_columns(
        element, {"red green blue alpha", "red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue"});
    std::vector<double> row(element.properties.size());
    const auto gather = [&](const PlyColumns& columns) {
        glm::vec4 attribute(0);
        for (int i = 0; const std::size_t column : columns) {
            if (!(std::abs(row[column]) <= std::numeric_limits<float>::max())) {
                values.fail(fmt::format("{} is not finite", element.properties[column].name));
            }
            attribute[i++] = static_cast<float>(row[column]);
        }
        return attribute;
    };
    mesh.positions.reserve(element.count);
    values.each_row(element, [&] {
        for (std::size_t column = 0; const PlyProperty& property : element.properties) {
            for (std::uint32_t left = values.length(property); left > 0; --left)
                row[column] = values.next(property.type);
            ++column;
        }
        mesh.positions.emplace_back(gather(position));
        if (!normal.empty()) mesh.normals.emplace_back(gather(normal));
        if (!uv.empty()) mesh.uv_sets[0].push_back(glm::vec2(0, 1) + glm::vec2(1, -1) * glm::vec2(gather(uv)));
        if (!color.empty()) mesh.colors.push_back(ply_color(gather(color), element, color));
    });
}

bool lists_corners(const PlyProperty& property) {
    return property.length_type && (property.name == "vertex_indices" || property.name == "vertex_index");
}

/// For each face, the number of its corners and then the corners.
std::vector<std::uint32_t> read_ply_faces(const PlyElement& element, PlyValues& values, std::uint64_t vertices) {
    std::vector<std::uint32_t> faces;
    values.each_row(element, [&] {
        for (const PlyProperty& property : element.properties) {
            if (!lists_corners(property)) {
                values.skip(property);
                continue;
            }
            faces.push_back(values.length(property));
            for (std::uint32_t left = faces.back(); left > 0; --left) {
                faces.push_back(values.next_below(property.type, vertices, "vertex index"));
            }
        }
    });
    return faces;
}

}  // namespace

Mesh decode_ply(std::string_view bytes, const std::string& file) {
    const PlyHeader header = parse_ply_header(bytes, file);
    const auto vertex = std::ranges::find(header.elements, std::string_view("vertex"), &PlyElement::name);
    const auto face = std::ranges::find(header.elements, std::string_view("face"), &PlyElement::name);
    if (vertex == header.elements.end() || ply_columns(*vertex, {"x y z"}).empty()) {
        throw InputError(file + ": it has no vertex element with x, y and z");
    }
    if (vertex->count > std::numeric_limits<std::uint32_t>::max()) throw InputError(file + ": too many vertices");
    if (face == header.elements.end() || face->count == 0) {
        throw InputError(file + ": it has no faces, and a point cloud has no surface to render");
    }
    if (std::ranges::none_of(face->properties, lists_corners)) {
        throw InputError(file + ": its faces have no list named vertex_indices");
    }

    Mesh mesh;
    std::vector<std::uint32_t> faces;  // they may come before the vertices
    PlyValues values(header, file);
    for (const PlyElement& element : header.elements) {
        if (&element == &*vertex) {
            read_ply_vertices(element, values, mesh);
        } else if (&element == &*face) {
            faces = read_ply_faces(element, values, vertex->count);
        } else {
            values.each_row(element, [&] {
                for (const PlyProperty& property : element.properties) values.skip(property);
            });
        }
    }
    mesh.triangles.reserve(face->count);
    for (std::size_t at = 0; at < faces.size(); at += std::size_t{1} + faces[at]) {
        add_polygon(mesh, std::span(faces).subspan(at + 1, faces[at]), file);
    }
    return mesh;
}

Model read_ply(const std::filesystem::path& file, const WarningSink& /*warn*/) {
    Model model{.parts = {Model::Part{}}, .files = {file}};
    model.meshes.push_back(decode_ply(read_file(file), to_utf8(file)));
    model.materials.push_back({"", plain_material(!model.meshes[0].colors.empty())});
    return model;
}

}  // namespace ibl
