#include "geometry/cloud.h"

#include <stdio.h>

bool sn_check_cloud(sn_call *call, const char *field, sn_cloud cloud, float limit) {
    for (size_t i = 0; i < cloud.count; i++) {
        sn_vec3 point = sn_cloud_point(cloud, i), size = v3_abs(point);
        if (size.x <= limit && size.y <= limit && size.z <= limit) continue;
        char name[48];
        (void)snprintf(name, sizeof name, "%s[%u]", field, (unsigned)i);
        return sn_check_vector(call, name, point, limit);
    }
    return true;
}
