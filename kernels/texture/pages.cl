// Where a texel lies: in one plain buffer, or in one of the pages that shared/texture.h describes.
#pragma once
#include "math/single.cl"
#include "shared/buffers.h"

#if HAS_TEXEL_PAGES
#define AS_PAGE_MEMBER(Element, name) global const Element* name;
#define AS_PAGE_CHOICE(Element, name) page = number == ++candidate ? texels.name : page;

/// Not an array, since one that is indexed at run time cannot stay in a GPU's registers.
typedef struct {
    bool is_paged;  ///< the general build has room for pages in any case
    global const uint* first;
    FURTHER_TEXEL_PAGES(AS_PAGE_MEMBER)
} Texels;

INLINE global const uint* texel_in_pages(Texels texels, global const Texture* texture, uint index) {
    const uint words_each = texture->depth == DEPTH_BYTE ? 1 : texture->depth == DEPTH_SINGLE ? 4 : 2;
    const ulong word = (ulong)texture->first_texel * TEXEL_BLOCK_WORDS + (ulong)index * words_each;
    const uint bits = texels.first[SRGB_LEVELS], number = (uint)(word >> bits);
    global const uint* page = texels.first;
    uint candidate = 0;
    FURTHER_TEXEL_PAGES(AS_PAGE_CHOICE)
    return page + (word - ((ulong)number << bits));
}
#else
typedef global const uint* Texels;
#endif
