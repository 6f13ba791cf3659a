#include "support/geometry.h"

#include <stdlib.h>

#include "geometry/mesh.h"

double ray_to_triangle(dvec origin, dvec way, const sn_vec3 corners[3], double slack) {
    dvec a = dv_from(corners[0]), from = dv_sub(origin, a);
    dvec ab = dv_sub(dv_from(corners[1]), a), ac = dv_sub(dv_from(corners[2]), a);
    double volume = dv_dot(ab, dv_cross(way, ac));
    double u = dv_dot(from, dv_cross(way, ac)) / volume;
    double v = dv_dot(way, dv_cross(from, ab)) / volume;
    double t = dv_dot(ac, dv_cross(from, ab)) / volume;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && t >= 0 && t <= 1 ? t : INFINITY;
}

void open_workbench(workbench *w) {
    *w = (workbench){0};
    w->call = (sn_call){.function = "test", .log = &w->errors};
}

void assert_failed_with(workbench *w, sn_status status, const char *words) {
    if (!strstr(w->errors.message, words)) fail_msg("no '%s' in '%s'", words, w->errors.message);
    assert_int_equal(w->call.status, status);
    assert_int_equal(w->memory.bytes, 0);
    open_workbench(w);
}

static void assert_same_hull(const sn_hull *a, const sn_hull *b) {
    assert_int_equal(a->bytes, b->bytes);
    assert_memory_equal(a + 1, b + 1, a->bytes - sizeof *a);
    assert_memory_equal(&a->center, &b->center,
                        offsetof(sn_hull, unit_mass) + sizeof(sn_mass) - offsetof(sn_hull, center));
}

static void assert_same_mesh(const sn_mesh *a, const sn_mesh *b) {
    assert_int_equal(a->bytes, b->bytes);
    assert_memory_equal(a + 1, b + 1, a->bytes - sizeof *a);
    assert_memory_equal(&a->bounds, &b->bounds, sizeof a->bounds);
}

static uint8_t *encode(const sn_geometry_data *geometry, size_t *size) {
    *size = sn_geometry_encode(geometry, NULL);
    uint8_t *bytes = malloc(*size);
    assert_int_equal(sn_geometry_encode(geometry, bytes), *size);
    return bytes;
}

void assert_survives_encoding(const sn_geometry_data *geometry) {
    workbench w;
    open_workbench(&w);
    size_t size;
    uint8_t *bytes = encode(geometry, &size);
    sn_geometry_data copy;
    assert_true(sn_geometry_decode(&w.call, &w.memory, geometry->type, bytes, size, &copy));
    assert_int_equal(copy.fingerprint, geometry->fingerprint);
    if (geometry->hull) assert_same_hull(geometry->hull, copy.hull);
    if (geometry->mesh) assert_same_mesh(geometry->mesh, copy.mesh);
    sn_geometry_release(&w.memory, &copy);
    assert_int_equal(w.memory.bytes, 0);
    free(bytes);
}

void assert_damage_is_harmless(const sn_geometry_data *geometry, uint64_t *seed, int trials) {
    static const uint32_t values[] = {0, 1, 3, 300, 0x10001, 0x7fc00000, 0x7f800000, 0xffffffff};
    for (int trial = 0; trial < trials; trial++) {
        workbench w;
        open_workbench(&w);
        size_t size;
        uint8_t *bytes = encode(geometry, &size);
        sn_geometry_data copy;
        size_t cut = random_bits(seed) % size;
        assert_false(sn_geometry_decode(&w.call, &w.memory, geometry->type, bytes, cut, &copy));

        uint8_t *word = bytes + (trial % 4 ? cut / 4 : cut % 3) * 4;
        uint64_t choice = random_bits(seed);
        if (choice & 256) {
            memcpy(word, &values[choice % SN_COUNT(values)], 4);
        } else {
            word[choice % 32 / 8] ^= (uint8_t)(1 << choice % 8);
        }
        if (sn_geometry_decode(&w.call, &w.memory, geometry->type, bytes, size, &copy)) {
            assert_survives_encoding(&copy);
            sn_geometry_release(&w.memory, &copy);
        }
        assert_int_equal(w.memory.bytes, 0);
        free(bytes);
    }
}
