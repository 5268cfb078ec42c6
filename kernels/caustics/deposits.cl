// The photons that a path leaves, before they are stored.
#pragma once
#include "math/vector.cl"

/// A photon for each lane.
typedef struct {
    Vec3 position, to_light, flux;
    Float facts;
    Float camera_weight;  ///< as in a Photon
    Float worth;
} Deposit;

INLINE Deposit choose_deposit(Mask mask, Deposit a, Deposit b) {
    return (Deposit){choose(mask, a.position, b.position),
                     choose(mask, a.to_light, b.to_light),
                     choose(mask, a.flux, b.flux),
                     mask ? a.facts : b.facts,
                     mask ? a.camera_weight : b.camera_weight,
                     mask ? a.worth : b.worth};
}

/// A path has room for two, so that memory is bounded and none is lost: the worthiest, and one that stands for the
/// rest.
typedef struct {
    Deposit best, other;
    Float others_worth;
    Int origin;  ///< of both: a LightOrigin
} Deposits;

INLINE void keep(Deposits* kept, Deposit fresh, Float chance) {
    const Mask is_best = fresh.worth > kept->best.worth;
    const Deposit beaten = choose_deposit(is_best, kept->best, fresh);
    kept->best = choose_deposit(is_best, fresh, kept->best);
    kept->others_worth += beaten.worth;
    kept->other = choose_deposit(chance * kept->others_worth < beaten.worth, beaten, kept->other);
}
