// The small kernels that know no scene. They are one program, since a driver takes most of a second over each.
#include "caustics/sums.cl"
#include "guiding/fit.cl"
#include "post/display.cl"
#include "post/resolve.cl"
