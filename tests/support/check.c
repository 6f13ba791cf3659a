#include "support/check.h"

#include <stdlib.h>

#include "math/rotation.h"

void check_between(double value, double lower, double upper, const char *text, const char *file,
                   int line) {
    if (value >= lower && value <= upper) return;
    print_error("%s is %.9g, outside [%.9g, %.9g]\n", text, value, lower, upper);
    _fail(file, line);
}

uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 10) : otherwise;
}

int case_count(int quick) { return setting("SINEW_LONG", 0) ? 20 * quick : quick; }

/* SplitMix64. */
uint64_t random_bits(uint64_t *seed) {
    uint64_t z = *seed += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

float random_between(uint64_t *seed, float lower, float upper) {
    return lower + (upper - lower) * ((float)(random_bits(seed) >> 40) / 16777216.0f);
}

sn_vec3 random_vector(uint64_t *seed, float radius) {
    sn_vec3 v;
    do {
        v.x = random_between(seed, -1, 1);
        v.y = random_between(seed, -1, 1);
        v.z = random_between(seed, -1, 1);
    } while (v3_dot(v, v) > 1);
    return v3_scale(v, radius);
}

sn_quat random_rotation(uint64_t *seed) {
    sn_quat q;
    do {
        sn_vec3 v = random_vector(seed, 1);
        q = (sn_quat){v.x, v.y, v.z, random_between(seed, -1, 1)};
    } while (quat_dot(q, q) > 1 || quat_dot(q, q) < 0.01f);
    return quat_normalize(q);
}
