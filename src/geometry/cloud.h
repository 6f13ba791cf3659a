/* Points as a caller hands them over. */
#pragma once

#include <string.h>

#include "base/call.h"
#include "math/vector.h"

/* `count` points of three floats, `stride` bytes apart and not necessarily aligned. */
typedef struct {
    const void *data;
    size_t count, stride;
} sn_cloud;

/* Adding zero turns -0 into 0, so that equal points have equal bits. */
static inline sn_vec3 sn_cloud_point(sn_cloud cloud, size_t index) {
    sn_vec3 point;
    memcpy(&point, (const unsigned char *)cloud.data + index * cloud.stride, sizeof point);
    return v3_add(point, v3_zero());
}

/* Whether every coordinate is within +-limit. `field` names the array. */
bool sn_check_cloud(sn_call *call, const char *field, sn_cloud cloud, float limit);
