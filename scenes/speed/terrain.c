/* Compounds and convex shapes on meshes and height fields. */
#include "speed/props.h"
#include "speed/speed.h"

/* Logs ----------------------------------------------------------------------------------------- */

enum { PRISMS = 22 };

#define PRISM_HEIGHT 1.0
#define TAPER 0.95

double waves_height(double x, double z) { return 0.4 * wave(x, 0.1) * wave(z, 0.07); }

void add_waves(scene *s, double cell) {
    add_terrain(s, (terrain_spec){SN_MESH, (int)(WAVES_WIDTH / cell), (int)(WAVES_LENGTH / cell),
                                  cell, waves_height});
}

/* Each stands on its thick end, leaning and already turning its own way. */
static void add_logs(scene *s, double cell) {
    s->shape.group = 0;
    add_waves(s, cell);
    sn_geometry prisms[PRISMS];
    double radius = 0.75;
    for (int i = 0; i < PRISMS; i++) {
        prisms[i] = add_prism(s, 6, PRISM_HEIGHT, radius, TAPER * radius);
        radius *= TAPER;
    }
    double pitch = 1 / ceil(sqrt(s->variant.count));
    for (int i = 0; i < s->variant.count; i++) {
        dvec way = unit_circle(PI * scatter(i, 0)), axis = dv(way.x, 0, way.y);
        dvec at = dv_add(grid_place(i, s->variant.count, 100 * pitch, 150 * pitch), dv(0, 1, 0));
        sn_body log = scene_body(s, (dpose){at, dq_about(dv_scale(axis, 0.2))});
        for (int k = 0; k < PRISMS; k++)
            attach_hull(s, log, prisms[k], dp_at(0, PRISM_HEIGHT * k, 0));
        scene_set_motion(s, log, dv(0, 0, 0), dv_scale(axis, 0.3));
    }
}

static void build_coarse_logs(scene *s) { add_logs(s, 1); }
static void build_logs(scene *s) { add_logs(s, 0.5); }
static void build_dense_logs(scene *s) { add_logs(s, 0.25); }

const scene_def coarse_logs_scene = {.name = "logs-100",
                                     .summary = "50 logs of 22 prisms topple on cells of 1 m",
                                     .kind = SCENE_SHOW,
                                     .seconds = 500.0 / 60,
                                     .count = 50,
                                     .build = build_coarse_logs};

const scene_def logs_scene = {.name = "logs-50",
                              .summary = "those logs on cells of 0.5 m",
                              .kind = SCENE_SHOW,
                              .seconds = 500.0 / 60,
                              .count = 50,
                              .build = build_logs};

const scene_def dense_logs_scene = {.name = "logs-25",
                                    .summary = "those logs on cells of 0.25 m",
                                    .kind = SCENE_SHOW,
                                    .seconds = 500.0 / 60,
                                    .count = 50,
                                    .build = build_dense_logs};

/* Convex shapes -------------------------------------------------------------------------------- */

/* Hills of 0.6 m, inside a bank that keeps what rolls from leaving. */
static double hollow(double x, double z) {
    double bank = fmax(fmax(fabs(x), fabs(z)) - 26, 0);
    return 0.6 * wave(x, 0.08) * wave(z, 0.11) + 0.1 * wave(x + 0.7 * z, 0.3) + 0.2 * bank * bank;
}

static dvec layer_place(int index, int count) {
    (void)count;
    int layer = index / 441;
    dvec at = dv_step(grid_place(index % 441, 441, 2.4, 2.4), scatter_vector(index, 8), 0.3);
    return dv_add(at, dv(0, 2 + 2 * layer, 0));
}

static void add_shapes_on(scene *s, uint32_t type) {
    s->shape.group = 0;
    add_terrain(s, (terrain_spec){type, 127, 127, 0.5, hollow});
    add_assorted_shapes(s, s->variant.count, 0.6, layer_place);
}

/* They are thrown every way at up to 14 m/s and 14 rad/s, and come to lie across several ridges. */
static void build_planks(scene *s) {
    enum { IN_LAYER = 100 };
    s->shape.group = 0;
    add_terrain(s, (terrain_spec){SN_MESH, 127, 127, 0.5, hollow});
    for (int i = 0; i < s->variant.count; i++) {
        int layer = i / IN_LAYER;
        dvec at = dv_add(grid_place(i % IN_LAYER, IN_LAYER, 4.5, 4.5), dv(0, 3 + 4 * layer, 0));
        sn_body plank = scene_box(s, (dpose){at, scatter_rotation(i, 4)}, dv(3, 0.08, 0.4), 30);
        scene_set_motion(s, plank, dv_scale(scatter_vector(i, 1), 8),
                         dv_scale(scatter_vector(i, 7), 8));
    }
}

const scene_def planks_scene = {.name = "planks",
                                .summary = "200 planks of 3 m are thrown tumbling on those hills",
                                .kind = SCENE_SHOW,
                                .seconds = 4,
                                .count = 200,
                                .build = build_planks};

static void build_on_mesh(scene *s) { add_shapes_on(s, SN_MESH); }
static void build_on_field(scene *s) { add_shapes_on(s, SN_HEIGHT_FIELD); }

const scene_def shapes_on_mesh_scene = {.name = "shapes-on-mesh",
                                        .summary = "2000 convex shapes of all kinds fall on hills",
                                        .kind = SCENE_SHOW,
                                        .seconds = 5,
                                        .count = 2000,
                                        .build = build_on_mesh};

const scene_def shapes_on_field_scene = {.name = "shapes-on-field",
                                         .summary = "the same, with the hills as a height field",
                                         .kind = SCENE_SHOW,
                                         .seconds = 5,
                                         .count = 2000,
                                         .build = build_on_field};
