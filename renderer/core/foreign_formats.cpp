#include "core/foreign_formats.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

struct ForeignFormat {
    std::array<std::string_view, 4> extensions;
    std::string_view kind;
    std::string_view command;
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {{".usd", ".usda", ".usdc", ".usdz"},
     "a USD scene",
     R"(blender -b --python-expr "import bpy; bpy.ops.wm.read_factory_settings(use_empty=True); )"
     R"(bpy.ops.wm.usd_import(filepath='IN.usd'); bpy.ops.export_scene.gltf(filepath='OUT.glb'))"
     R"(")"},
    {{".step", ".stp"}, "a STEP model", "gmsh IN.step -2 -o OUT.stl"},
    {{".blend"},
     "a Blender file (.blend)",
     R"(blender -b IN.blend --python-expr "import bpy; bpy.ops.export_scene.gltf(filepath='OUT.glb'))"
     R"(")"},
    {{".heic", ".heif"}, "a HEIC picture", "heif-convert IN.heic OUT.png"},
});

const ForeignFormat* foreign_format_of(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_utf8(file.extension()));
    for (const ForeignFormat& format : foreign_formats) {
        if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) return &format;
    }
    return nullptr;
}

}  // namespace

bool is_foreign_format(const std::filesystem::path& file) { return foreign_format_of(file) != nullptr; }

void refuse_foreign_format(const std::filesystem::path& file) {
    if (const ForeignFormat* format = foreign_format_of(file)) {
        throw InputError(fmt::format("{}: it is {}, which is not read; convert it with `{}`", to_utf8(file),
                                     format->kind, format->command));
    }
}

}  // namespace ibl
