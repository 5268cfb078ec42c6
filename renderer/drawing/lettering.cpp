#include "drawing/lettering.hpp"

#include <pango/pangoft2.h>
#include <glm/common.hpp>

#include "core/text.hpp"

namespace ibl {
namespace {

template <class Object>
std::unique_ptr<Object, void (*)(void*)> owned_by_us(Object* object) {
    return {object, g_object_unref};
}

auto line_of(const std::string& text, void* context) {
    auto layout = owned_by_us(pango_layout_new(static_cast<PangoContext*>(context)));
    pango_layout_set_text(layout.get(), valid_utf8(text).c_str(), -1);
    pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
    return layout;
}

}  // namespace

Lettering::Lettering(int letter_pixels)
    : letter_pixels_(letter_pixels),
      context_(owned_by_us(pango_font_map_create_context(owned_by_us(pango_ft2_font_map_new()).get()))) {
    PangoFontDescription* font = pango_font_description_from_string("sans-serif");
    pango_font_description_set_absolute_size(font, letter_pixels * PANGO_SCALE);
    pango_context_set_font_description(static_cast<PangoContext*>(context_.get()), font);
    pango_font_description_free(font);
}

bool Lettering::write(DisplayImage& canvas, glm::ivec2 top_left, int width, const std::string& text,
                      const Paint& paint) const {
    const auto layout = line_of(text, context_.get());
    pango_layout_set_width(layout.get(), width * PANGO_SCALE);
    pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_alignment(layout.get(), PANGO_ALIGN_CENTER);

    std::vector<unsigned char> ink(static_cast<std::size_t>(width) * line_height());
    FT_Bitmap bitmap{.rows = static_cast<unsigned>(line_height()),
                     .width = static_cast<unsigned>(width),
                     .pitch = width,
                     .buffer = ink.data(),
                     .num_grays = 256,
                     .pixel_mode = FT_PIXEL_MODE_GRAY};
    pango_ft2_render_layout(&bitmap, layout.get(), 0,
                            letter_pixels_ * 11 / 10 - PANGO_PIXELS(pango_layout_get_baseline(layout.get())));
    auto next = ink.begin();
    for (int y = 0; y < line_height(); ++y) {
        for (int x = 0; x < width; ++x)
            blend(canvas, top_left + glm::ivec2(x, y), paint, static_cast<float>(*next++) / 255);
    }
    return pango_layout_get_unknown_glyphs_count(layout.get()) == 0;
}

void Lettering::write_centred(DisplayImage& canvas, glm::ivec2 top, const std::string& text) const {
    const int width = width_of(text) + 2;
    write(canvas, top - glm::ivec2(width / 2, letter_pixels_ * 4 / 10), width, text, paints::white);
}

int Lettering::width_of(const std::string& text) const {
    int width = 0;
    pango_layout_get_pixel_size(line_of(text, context_.get()).get(), &width, nullptr);
    return width;
}

}  // namespace ibl
