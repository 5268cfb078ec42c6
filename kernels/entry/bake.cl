#include "bake/cube.cl"
#include "bake/prefilter.cl"
#include "environment/lookup.cl"
#include "material/split_sum.cl"
#include "math/single.cl"

/// An item is a tile of LANES texels, which open much the same patches. `texels` are six sides in reading order.
kernel void prefilter_cube(uint first_item, uint end_item, constant CubeSide* sides, uint size,
                           global const MapPatch* patches, int count, float alpha, global float* texels) {
    enum { ACROSS = LANES == 1 ? 1 : 4, DOWN = LANES / ACROSS };
    const uint item = first_item + get_global_id(0), columns = (size + ACROSS - 1) / ACROSS,
               rows = (size + DOWN - 1) / DOWN;
    if (item >= end_item) return;
    const uint side = item / (columns * rows);
    Int x = (int)(item % columns * ACROSS) + lane_numbers() % ACROSS,
        y = (int)(item / columns % rows * DOWN) + lane_numbers() / ACROSS;
    const Vec3 axis = normalized(point_on_side(sides[side], size, to_float(x) + 0.5f, to_float(y) + 0.5f));
    const Vec3 sum = prefiltered(patches, count, axis, alpha);
    FOR_EACH_LANE(lane, (x < (int)size) & (y < (int)size))
        vstore3(lane_of(sum, lane), (side * size + LANE(int, y, lane)) * size + LANE(int, x, lane), texels);
}

/// The mean of a grid of lookups in one texel of a side. `peak` receives the brightest.
INLINE float3 mean_of_texel(constant Environment* environment, MapTexels map, CubeSide side, uint size, float2 corner,
                            int steps, float* peak) {
    Vec4 sum = {0};
    Float most = 0.0f;
    for (int first = 0; first < steps * steps; first += LANES) {
        const Float number = to_float(first + lane_numbers()) + 0.5f, row = to_float(to_int(number / (float)steps));
        const Vec3 point =
            point_on_side(side, size, corner.x + (number / (float)steps - row), corner.y + (row + 0.5f) / (float)steps);
        const Float per_length = inverse_sqrt(dot3(point, point));
        const Float weight = row < (float)steps ? square(per_length) * per_length * (1.0f / (steps * steps)) : 0.0f;
        const Vec3 radiance = environment_radiance(environment, map, point);
        sum = (Vec4){sum.x + radiance.x * weight, sum.y + radiance.y * weight, sum.z + radiance.z * weight,
                     sum.w + weight};
        most = weight > 0.0f ? greater(most, largest(radiance)) : most;
    }
    float4 total = 0.0f;
    *peak = 0.0f;
    for (int lane = 0; lane < LANES; ++lane) {
        total += read_lane(&sum, lane);
        *peak = max(*peak, LANE(float, most, lane));
    }
    return total.xyz / total.w;
}

/// An item is one texel. Its lookups are about a texel of the map apart, and closer where they find something `bright`.
kernel void average_cube(uint first_item, uint end_item, constant CubeSide* sides, uint size,
                         constant Environment* environment, MapTexels map, float bright, global float* texels) {
    const uint item = first_item + get_global_id(0);
    if (item >= end_item) return;
    const CubeSide side = sides[item / (size * size)];
    const float2 corner = (float2)(item % size, item / size % size);
    const float3 middle = lane_of(normalized(point_on_side(side, size, corner.x + 0.5f, corner.y + 0.5f)), 0);
    // Towards a pole the map's texels grow narrow.
    const float sine = max(sqrt(max(1.0f - middle.y * middle.y, 0.0f)), 0.2f);
    const float map_texel = PI * min(environment->texel_height, 2.0f * environment->texel_width * sine);
    int steps = max((int)(2.0f / size * dot_single(middle, side.out.xyz) / map_texel) + 1, 4);
    float3 mean;
#pragma unroll 1
    for (int pass = 0; pass < 2; ++pass, steps *= 4) {
        float peak;
        mean = mean_of_texel(environment, map, side, size, corner, steps, &peak);
        if (peak < max(bright, 1.2f * largest_single(mean))) break;
    }
    vstore3(mean, item, texels);
}

/// An item is LANES texels of a row: the scale and the bias of the split sum (Karis, 2013).
kernel void tabulate_split_sum(uint first_item, uint end_item, uint size, global float* texels) {
    const uint item = first_item + get_global_id(0);
    if (item >= end_item) return;
    const Float cosine = (to_float((int)(item * LANES % size) + lane_numbers()) + 0.5f) / (float)size;
    const Float roughness = (item * LANES / size + 0.5f) / size;
    const Vec2 sums = integrate_reflection(ggx_alpha(roughness), vec3(sqrt(1.0f - square(cosine)), 0.0f, cosine), 1024);
    const Vec3 split = vec3(sums.x - sums.y, sums.y, 0.0f);
    FOR_EACH_LANE(lane, ALL_LANES) vstore3(lane_of(split, lane), item * LANES + lane, texels);
}
