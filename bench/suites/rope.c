/* A long rope from the kit, carrying a heavy load, with its mesh rebuilt after every step. */
#include <stdlib.h>

#include "common/support.h"
#include "kits/kits.h"
#include "suites/suites.h"

enum { LINKS = 1000, LOAD = 100, STEPS = 180 };
#define LINK_LENGTH 0.1

static sn_rope hang_rope(scene *s) {
    dvec end = dv(0, -LINKS * LINK_LENGTH, 0);
    sn_rope_def def;
    sn_rope_def_init(&def, sizeof def);
    def.link_length = (float)LINK_LENGTH;
    def.at_b = end;
    def.b = scene_sphere(s, end, 0.15, LOAD);
    scene_set_motion(s, def.b, dv(2, 0, 0), dv(0, 0, 0));
    return sn_rope_create(s->world, &def);
}

/* With a buffer for every attribute and for the indices. */
static sn_rope_mesh_def prepare_mesh(const sn_world *world, sn_rope rope) {
    sn_rope_mesh_def mesh;
    sn_rope_mesh_def_init(&mesh, sizeof mesh);
    sn_rope_mesh(world, rope, &mesh, &mesh.vertex_capacity, &mesh.index_capacity);
    mesh.positions = allocate(mesh.vertex_capacity, mesh.position_stride);
    mesh.normals = allocate(mesh.vertex_capacity, mesh.normal_stride);
    mesh.uvs = allocate(mesh.vertex_capacity, mesh.uv_stride);
    mesh.indices = allocate(mesh.index_capacity, mesh.index_size);
    return mesh;
}

void measure_rope(const bench_options *options, report *r) {
    show_progress("rope", "1000 links and their mesh");
    scene s;
    scene_open(&s, NULL, &(scene_variant){.simd = options->settings.simd});
    sn_rope rope = hang_rope(&s);
    sn_rope_mesh_def mesh = prepare_mesh(s.world, rope);
    require(!s.error[0], s.error);

    double step_times[STEPS];
    double mesh_times[STEPS];
    double worst_stretch = 0;
    for (int i = 0; i < STEPS; i++) {
        double start = clock_now(options->thread_time);
        sn_world_step(s.world, BENCH_STEP);
        double stepped = clock_now(options->thread_time);
        sn_rope_mesh(s.world, rope, &mesh, NULL, NULL);
        mesh_times[i] = clock_now(options->thread_time) - stepped;
        step_times[i] = stepped - start;
        worst_stretch = worse(worst_stretch, scene_rope_stretch(&s, rope));
    }
    require(!s.error[0], s.error);

    double step = median(step_times, STEPS);
    double meshing = median(mesh_times, STEPS);
    report_row(r, "rope");
    report_count(r, "links", sn_rope_links(s.world, rope, NULL, 0));
    report_count(r, "load kg", LOAD);
    report_number(r, "stretch %", 100 * worst_stretch);
    report_count(r, "vertices", mesh.vertex_capacity);
    report_number(r, "step ms", 1e3 * step);
    report_number(r, "mesh ms", 1e3 * meshing);
    report_number(r, "% of a 60 Hz frame", 100 * (step + meshing) / BENCH_STEP);
    free(mesh.positions);
    free(mesh.normals);
    free(mesh.uvs);
    free(mesh.indices);
    scene_close(&s);
}
