#include <float.h>
#include <math.h>

#include "base/compiler.h"
#include "fuzz/fuzz.h"

static uint32_t take_byte(input *in) { return in->next < in->end ? *in->next++ : 0; }

uint32_t pick(input *in, uint32_t count) {
    uint32_t value = take_byte(in);
    if (count > 256) value |= take_byte(in) << 8;
    return value % count;
}

uint32_t any_word(input *in) {
    uint32_t low = pick(in, 65536);
    return low | pick(in, 65536) << 16;
}

float awkward_number(input *in) {
    static const float numbers[] = {0,     1e-42f, 1e-30f, 1e-18f,  1e-9f,    1e-6f, 1e-3f,
                                    1,     3.11f,  1e3f,   1e6f,    1e7f,     1e9f,  1e15f,
                                    1e18f, 1e24f,  1e30f,  FLT_MAX, INFINITY, NAN};
    uint32_t choice = pick(in, 3 * SN_COUNT(numbers));
    return (choice % 3 ? 1.0f : -1.0f) * numbers[choice / 3];
}

float any_size(input *in, float scale) {
    uint32_t byte = take_byte(in);
    if (in->wild && byte >= 248) return awkward_number(in);
    /* Round numbers come often: they make things touch and line up exactly. */
    return byte < 64 ? scale * (float)(byte % 5) / 4 : scale * (float)(byte - 63) / 192;
}

float any_number(input *in, float scale) {
    float size = any_size(in, scale);
    return take_byte(in) & 1 ? -size : size;
}

sn_vec3 any_vector(input *in, float scale) {
    sn_vec3 v;
    v.x = any_number(in, scale);
    v.y = any_number(in, scale);
    v.z = any_number(in, scale);
    return v;
}

sn_quat any_rotation(input *in) {
    return pick(in, 2) ? sn_quat_from_rotation(any_vector(in, 3.14159265f)) : (sn_quat){0, 0, 0, 1};
}

sn_pose any_pose(input *in, float scale) {
    sn_vec3 p = any_vector(in, scale);
    return (sn_pose){{p.x, p.y, p.z}, any_rotation(in)};
}
