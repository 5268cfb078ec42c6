// Draws bounces and shadow rays from a cell's tables. Each is divided by its probability, so a poor guide adds noise
// but no bias.
#pragma once
#include "guiding/bins.cl"
#include "guiding/guidance.cl"

INLINE Int table_word(const Scene* scene, Int cell, Int word) {
    return gather_int(scene->guide_tables->bin_of_ticket, cell * (TICKETS + BINS) + word);
}

INLINE Int tickets_of_bin(const Scene* scene, Int cell, Int bin) { return table_word(scene, cell, TICKETS + bin); }

/// Of the guide and the material together.
INLINE Float bounce_pdf(const Guidance* guidance, Int tickets, Vec3 direction, Float bsdf_pdf) {
    return (1.0f - guidance->guided) * bsdf_pdf +
           guidance->guided * (1.0f / TICKETS) * to_float(tickets & FIELD_MASK) / solid_angle_of_bin(direction);
}

/// Draws from the guide or the material. The sample keeps the material's pdf, by which its width is told.
REUSED BsdfSample guided_sample(const Scene* scene, const Path* path, const Vertex* vertex, Guidance* guidance,
                                Float choice) {
    constant Environment* environment = &scene->settings->environment;
    const Vec2 u = pair_for(path, DIMENSION_DIRECTION);
    const Mask is_guided = u.x < guidance->guided;
    const Float again =
        lesser(is_guided ? u.x / guidance->guided : (u.x - guidance->guided) / (1.0f - guidance->guided), BELOW_ONE);
    const Int ticket = to_int(again * (float)TICKETS);
    const Int drawn = table_word(scene, guidance->cell, ticket) & FIELD_MASK;
    BsdfSample sample = bsdf_sample(&vertex->bsdf, vec2(again, u.y), choice);

    const Vec3 direction =
        choose(is_guided, direction_in_bin(environment, drawn, vec2(again * (float)TICKETS - to_float(ticket), u.y)),
               from_frame(vertex->frame, sample.light));
    guidance->bin = is_guided ? drawn : bin_of_direction(environment, direction);
    const Int tickets = tickets_of_bin(scene, guidance->cell, guidance->bin);
    const Vec3 light = to_frame(vertex->frame, direction);
    BsdfSample of_guide = weighed((LobeSample){light, ALL_LANES}, bsdf_evaluate(&vertex->bsdf, light));
    of_guide.eta = 1.0f;
    of_guide.lobe = LOBE_diffuse;
    of_guide.flags = SCATTER_DIFFUSE | side_of_scattering(light);
    sample = choose_bsdf_sample(is_guided, of_guide, sample);
    const Float factor = sample.pdf / bounce_pdf(guidance, tickets, direction, sample.pdf);
    sample.weight = scale(sample.weight, (guidance->guided > 0.0f) & (sample.pdf > 0.0f) ? factor : 1.0f);
    return sample;
}

/// The pdf of the shadow rays over that of the bounce, for a direction that reads `texel`, if its luminance is 1.
REUSED Float shadow_odds(const Scene* scene, const Guidance* guidance, TexelAddress texel, Vec3 direction,
                         Float bsdf_pdf) {
    const Int bin = bin_of_texel(&scene->settings->guiding, &scene->settings->environment, texel, direction);
    const Int tickets = tickets_of_bin(scene, guidance->cell, bin);
    const Float power = bits_as_float(gather_int((global const int*)scene->map_bins->power, bin));
    const Float pdf = guidance->shadow_rays * (1.0f / TICKETS) * to_float(tickets >> FIELD_BITS) / power;
    return pdf / greater(bounce_pdf(guidance, tickets, direction, bsdf_pdf), 1e-20f);
}

/// The bounce's MIS weight for light of the map.
INLINE Float guided_mis_weight(const Scene* scene, Float odds, Vec3 radiance) {
    return 1.0f / (1.0f + odds * (luminance(radiance) / greater(scene->settings->environment.intensity, 1e-30f)));
}

/// Neighbouring values of `u` give neighbouring directions. The sample stands for one of all the vertex's shadow rays.
INLINE MapSample guided_map_sample(const Scene* scene, const Guidance* guidance, Float u, UInt bits, Int* bin) {
    const Float position = lesser(u, BELOW_ONE) * (float)TICKETS;
    const Int ticket = to_int(position), word = table_word(scene, guidance->cell, ticket);
    *bin = word >> FIELD_BITS & FIELD_MASK;
    const Float tickets = to_float(tickets_of_bin(scene, guidance->cell, *bin) >> FIELD_BITS);
    const Float within = (to_float(word >> 2 * FIELD_BITS) + (position - to_float(ticket))) / tickets;
    MapSample sample = sample_in_bin(&scene->settings->guiding, &scene->settings->environment, scene->map_bins, *bin,
                                     lesser(within, BELOW_ONE), bits);
    sample.solid_angle *= (float)TICKETS / (guidance->shadow_rays * tickets);
    return sample;
}
