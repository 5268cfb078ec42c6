// Debian's only PLY library is Assimp. Version 5.2.5 hangs on a file that is cut in its header, accepts one that is cut
// in its data, and would add about 8 ms to the start of every run.
#include "model/ply/parser.hpp"

#include <array>
#include <ranges>

#include "core/color.hpp"
#include "model/fine_positions.hpp"
#include "model/ply/values.hpp"

namespace ibl {
namespace {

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

PlyColumns ply_color_columns(const PlyElement& element) {
    return ply_columns(element,
                       {"red green blue alpha", "red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue"});
}

/// The file counts v from the bottom, and a mesh from the top.
glm::vec2 ply_uv(glm::vec2 stored) { return glm::vec2(0, 1) + glm::vec2(1, -1) * stored; }

bool lists_corners(const PlyProperty& property) {
    return property.length_type && (property.name == "vertex_indices" || property.name == "vertex_index");
}

bool lists_uvs(const PlyProperty& property) { return property.length_type && property.name == "texcoord"; }

bool has_faces(const PlyElement& element) {
    return (element.name == "face" || element.name == "tristrips") && element.count > 0;
}

class PlyParser {
public:
    PlyParser(const PlyHeader& header, const PlyElement& vertex, const std::string& file)
        : header_(header), vertex_(vertex), values_(header, file) {
        ply_.texture_files.assign(header.texture_files.begin(), header.texture_files.end());
    }

    PlyContent run() {
        for (const PlyElement& element : header_.elements) {
            row_.assign(element.properties.size(), 0);
            lists_.clear();
            for (const PlyProperty& property : element.properties)
                lists_.push_back(lists_corners(property) ? &indices_ : lists_uvs(property) ? &uvs_ : nullptr);
            if (&element == &vertex_) {
                read_vertices();
            } else if (has_faces(element)) {
                read_faces(element);
            } else {
                values_.each_row(element, [&] {
                    for (const PlyProperty& property : element.properties) values_.skip(property);
                });
            }
        }
        fill_gaps();
        ply_.origin = fine_.recentre(ply_.vertices.positions, ply_.corners);
        return std::move(ply_);
    }

private:
    void read_row(const PlyElement& element) {
        for (std::size_t column = 0; const PlyProperty& property : element.properties) {
            if (!property.length_type) {
                row_[column] = values_.next(property.type);
            } else if (lists_[column] != nullptr) {
                values_.read_list(property, *lists_[column]);
            } else {
                values_.skip(property);
            }
            ++column;
        }
    }

    glm::dvec4 gather(const PlyElement& element, const PlyColumns& columns) const {
        glm::dvec4 attribute(0);
        for (int i = 0; const std::size_t column : columns)
            attribute[i++] = values_.finite(row_[column], element.properties[column].name);
        return attribute;
    }

    /// Exporters leave NaN where faces have no area. Where a normal is 0, the face's own serves.
    glm::vec3 gather_normal(const PlyColumns& columns) const {
        const glm::dvec3 normal(row_[columns[0]], row_[columns[1]], row_[columns[2]]);
        const bool fits = glm::all(glm::lessThanEqual(glm::abs(normal), glm::dvec3(std::numeric_limits<float>::max())));
        return fits ? normal : glm::dvec3(0);
    }

    void read_vertices() {
        const PlyColumns position = ply_columns(vertex_, {"x y z"});
        const PlyColumns normal = ply_columns(vertex_, {"nx ny nz"});
        const PlyColumns uv = ply_columns(vertex_, {"s t", "u v", "texture_u texture_v", "texture_s texture_t"});
        const PlyColumns color = ply_color_columns(vertex_);
        Mesh& mesh = ply_.vertices;
        mesh.positions.reserve(vertex_.count);
        if (!normal.empty()) mesh.normals.reserve(vertex_.count);
        values_.each_row(vertex_, [&] {
            read_row(vertex_);
            const glm::dvec3 exact = gather(vertex_, position);
            fine_.add(exact, mesh.positions.emplace_back(exact));
            if (!normal.empty()) mesh.normals.push_back(gather_normal(normal));
            if (!uv.empty()) mesh.uv_sets[0].push_back(ply_uv(glm::vec2(gather(vertex_, uv))));
            if (!color.empty()) mesh.colors.push_back(ply_color(gather(vertex_, color), vertex_, color));
        });
    }

    void read_faces(const PlyElement& element) {
        // The vertices' colours are the finer ones.
        const PlyColumns color = ply_color_columns(vertex_).empty() ? ply_color_columns(element) : PlyColumns();
        const PlyColumns texture = ply_columns(element, {"texnumber"});
        const bool is_strip = element.name == "tristrips";
        uvs_.clear();
        if (ply_.face_sizes.empty()) {
            ply_.face_sizes.reserve(element.count);
            ply_.corners.reserve(std::min<std::uint64_t>(3 * element.count, header_.body.size()));
        }
        values_.each_row(element, [&] {
            read_row(element);
            if (!uvs_.empty() && uvs_.size() != 2 * indices_.size())
                values_.fail(fmt::format("texcoord has {} numbers for {} corners", uvs_.size(), indices_.size()));
            const std::size_t first = ply_.face_sizes.size();
            if (is_strip) {
                add_strips();
            } else {
                add_face(std::views::iota(std::size_t{0}, indices_.size()));
            }
            const auto give_new_faces = [&](auto& list, auto earlier, auto value) {
                list.resize(first, earlier);
                list.resize(ply_.face_sizes.size(), value);
            };
            if (!color.empty())
                give_new_faces(ply_.face_colors, glm::vec4(1), ply_color(gather(element, color), element, color));
            if (!texture.empty() && !ply_.texture_files.empty())
                give_new_faces(ply_.face_textures, 0U, texture_number(row_[texture[0]]));
        });
    }

    std::uint32_t texture_number(double value) const {
        if (value < 0) return PlyContent::no_texture;
        return values_.index_below(value, ply_.texture_files.size(), "texnumber");
    }

    /// -1 begins a new strip. Every other triangle of a strip is listed against its winding.
    void add_strips() {
        for (std::size_t at = 0, length = 0; at < indices_.size(); ++at) {
            const bool ends = indices_[at] == -1 || indices_[at] == std::numeric_limits<std::uint32_t>::max();
            length = ends ? 0 : length + 1;
            if (length < 3) continue;
            add_face(length % 2 == 1 ? std::array{at - 2, at - 1, at} : std::array{at - 1, at - 2, at});
        }
    }

    /// `places` are in the row's lists.
    template <class Places>
    void add_face(const Places& places) {
        ply_.face_sizes.push_back(static_cast<std::uint32_t>(places.size()));
        if (!uvs_.empty()) ply_.corner_uvs.resize(ply_.corners.size(), ply_uv({0, 0}));
        for (const std::size_t at : places) {
            ply_.corners.push_back(values_.index_below(indices_[at], vertex_.count, "vertex index"));
            if (uvs_.empty()) continue;
            ply_.corner_uvs.push_back(
                ply_uv({values_.finite(uvs_[2 * at], "texcoord"), values_.finite(uvs_[2 * at + 1], "texcoord")}));
        }
    }

    /// The last faces may lack what earlier ones have.
    void fill_gaps() {
        if (!ply_.corner_uvs.empty()) ply_.corner_uvs.resize(ply_.corners.size(), ply_uv({0, 0}));
        if (!ply_.face_colors.empty()) ply_.face_colors.resize(ply_.face_sizes.size(), glm::vec4(1));
        if (!ply_.face_textures.empty()) ply_.face_textures.resize(ply_.face_sizes.size(), 0);
    }

    const PlyHeader& header_;
    const PlyElement& vertex_;
    PlyValues values_;
    std::vector<double> row_;                  ///< its properties that are not lists
    std::vector<double> indices_;              ///< of the row
    std::vector<double> uvs_;                  ///< of the row
    std::vector<std::vector<double>*> lists_;  ///< for each property, which of those two it fills, if any
    FinePositions fine_;
    PlyContent ply_;
};

}  // namespace

PlyContent parse_ply(std::string_view bytes, const std::string& file) {
    const PlyHeader header = parse_ply_header(bytes, file);
    const auto vertex = std::ranges::find(header.elements, std::string_view("vertex"), &PlyElement::name);
    if (vertex == header.elements.end() || ply_columns(*vertex, {"x y z"}).empty()) {
        throw InputError(file + ": it has no vertex element with x, y and z");
    }
    if (vertex->count > std::numeric_limits<std::uint32_t>::max()) throw InputError(file + ": too many vertices");
    if (std::ranges::none_of(header.elements, has_faces)) {
        throw InputError(file + ": it has no faces, and a point cloud has no surface to render");
    }
    for (const PlyElement& element : header.elements) {
        if (has_faces(element) && std::ranges::none_of(element.properties, lists_corners))
            throw InputError(file + ": its faces have no list named vertex_indices");
    }
    return PlyParser(header, *vertex, file).run();
}

}  // namespace ibl
