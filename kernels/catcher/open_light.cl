// The irradiance that a surface would have with nothing in the way.
#pragma once
#include "light/lights.cl"
#include "math/table.cl"

INLINE Vec3 open_light_of_map(const Scene* scene, Vec3 normal) {
    constant Environment* environment = &scene->settings->environment;
    global const Irradiance* table = scene->irradiance;
    const Vec2 uv = environment_uv(environment, normal);
    const Between x = between_nodes(uv.x >= 1.0f ? uv.x - 1.0f : uv.x, IRRADIANCE_COLUMNS),
                  y = between_nodes(uv.y, IRRADIANCE_ROWS);
    const Int node = y.node * IRRADIANCE_COLUMNS + x.node;
    Vec3 rows[2];
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        global const float4* row = table->rest + i * IRRADIANCE_COLUMNS;
        rows[i] = blend(xyz(gather_row(row, node)), xyz(gather_row(row + 1, node)), x.fraction);
    }
    Vec3 sum = blend(rows[0], rows[1], y.fraction);
    const Vec3 in_map = turned_about_y(normal, environment->shift_cosine, environment->shift_sine);
    for (int i = 0; i < IRRADIANCE_SOURCES; ++i)
        sum =
            add_scaled(sum, broadcast(table->lights[i]), greater(dot3(broadcast(table->directions[i]), in_map), 0.0f));
    return scale(sum, environment->intensity);
}

/// Area lights are left out: theirs can only be sampled.
INLINE Vec3 open_light(const Scene* scene, const Surface* surface) {
    Vec3 sum = open_light_of_map(scene, surface->normal);
    for (int i = 0; USES(scene, PUNCTUAL_LIGHTS) && i < scene->settings->light_counts[LIGHT_PUNCTUAL]; ++i) {
        const Shine shine = shine_of(scene, i, surface->position);
        sum = add_scaled(sum, shine.irradiance, greater(dot3(shine.to_light, surface->normal), 0.0f));
    }
    return sum;
}
