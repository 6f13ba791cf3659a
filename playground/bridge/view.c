/* What there is to see, as floats. */
#include <sinew/rope.h>
#include <stdlib.h>

#include "bridge.h"
#include "measure.h"

static parcel out;

/* Shapes --------------------------------------------------------------------------------------- */

/* The geometry of each shape that view_shapes last listed. */
static parcel geometries;

/* Type, paint, ink, three sizes, position and rotation. A geometry's slot stands for its sizes. */
static void add_shape(void *context, sn_shape shape, const sn_shape_def *def, const sn_pose *at,
                      uint32_t ink) {
    const bool *in_rope = context;
    if (in_rope[(uint32_t)sn_shape_body(current.scene.world, shape).id]) return;
    dvec size =
        def->type == SN_BOX ? dv_from(def->half_extents) : dv(def->radius, def->half_height, 0);
    if (def->type >= SN_HULL) size = dv((uint32_t)def->geometry.id, 0, 0);
    double paint = current.exhibit ? (double)def->user_data : PAINT_PLAIN;
    ADD_FLOATS(&out, def->type, paint, ink, size.x, size.y, size.z, at->p.x, at->p.y, at->p.z,
               at->q.x, at->q.y, at->q.z, at->q.w);
    *(sn_geometry *)parcel_grow(&geometries, sizeof def->geometry) = def->geometry;
}

/* By body slot. A rope is shown as its tube, not as its links. */
static bool *find_rope_links(const sn_world *world) {
    LIST(sn_body, bodies, body_count, sn_world_bodies, world);
    bool *in_rope = allocate(body_count ? (uint32_t)bodies[body_count - 1].id + 1 : 1);
    LIST(sn_rope, ropes, rope_count, sn_world_ropes, world);
    for (size_t i = 0; i < rope_count; i++) {
        size_t links = sn_rope_links(world, ropes[i], bodies, body_count);
        for (size_t k = 0; k < links && k < body_count; k++)
            if (sn_body_exists(world, bodies[k])) in_rope[(uint32_t)bodies[k].id] = true;
    }
    free(bodies);
    free(ropes);
    return in_rope;
}

const parcel *view_shapes(void) {
    out.size = geometries.size = 0;
    sn_draw_def def;
    sn_draw_def_init(&def, sizeof def);
    def.what = SN_DRAW_SHAPES;
    def.shape = add_shape;
    def.context = find_rope_links(current.scene.world);
    sn_world_draw(current.scene.world, &def);
    free(def.context);
    return &out;
}

/* Three corners for each triangle. */
const parcel *view_triangles(uint32_t shape_index) {
    sn_geometry geometry = ((const sn_geometry *)geometries.data)[shape_index];
    size_t count = sn_geometry_triangles(current.scene.world, geometry, NULL, 0);
    out.size = 0;
    sn_geometry_triangles(current.scene.world, geometry,
                          parcel_grow(&out, 3 * count * sizeof(sn_vec3)), count);
    return &out;
}

/* Ropes ---------------------------------------------------------------------------------------- */

enum { VERTEX_FLOATS = 8 };

/* Its counts of vertices and indices; position, normal and uv for each vertex; 32-bit indices. */
static void add_rope(const sn_world *world, sn_rope rope, float least_radius) {
    sn_rope_info info = {0};
    sn_rope_inspect(world, rope, &info, sizeof info);
    sn_rope_mesh_def def;
    sn_rope_mesh_def_init(&def, sizeof def);
    def.sides = 12;
    def.smoothing = 2;
    def.radius = fmaxf(info.radius, least_radius);
    def.texture_length = 8 * info.radius;
    if (sn_rope_mesh(world, rope, &def, &def.vertex_capacity, &def.index_capacity)) return;

    ADD_FLOATS(&out, def.vertex_capacity, def.index_capacity);
    size_t floats = VERTEX_FLOATS * def.vertex_capacity;
    float *vertices = parcel_grow(&out, (floats + def.index_capacity) * sizeof *vertices);
    def.position_stride = def.normal_stride = def.uv_stride = VERTEX_FLOATS * sizeof *vertices;
    def.positions = vertices;
    def.normals = vertices + 3;
    def.uvs = vertices + 6;
    def.indices = vertices + floats;
    sn_rope_mesh(world, rope, &def, NULL, NULL);
}

const parcel *view_ropes(float least_radius) {
    out.size = 0;
    LIST(sn_rope, ropes, count, sn_world_ropes, current.scene.world);
    for (size_t i = 0; i < count; i++) add_rope(current.scene.world, ropes[i], least_radius);
    free(ropes);
    return &out;
}

/* Lines ---------------------------------------------------------------------------------------- */

/* Beyond the library's own. */
enum { DRAW_FORCES = 256 };
enum { INK_FORCE = SN_INK_LIMIT_REACHED + 1, INK_MOUSE };

typedef struct {
    uint32_t what;
    sn_point pivot; /* the last dot: for a limit's lines, the joint that they belong to */
} sketch;

/* Ink, both ends, and a third point that makes it a fan. */
static void add_line(void *context, sn_point from, sn_point to, uint32_t ink) {
    const sketch *s = context;
    bool of_joint = ink >= SN_INK_AXIS_X && ink <= SN_INK_TURNING;
    if (of_joint && !(s->what & SN_DRAW_JOINTS)) return;
    ADD_FLOATS(&out, ink, from.x, from.y, from.z, to.x, to.y, to.z, s->pivot.x, s->pivot.y,
               s->pivot.z);
}

static void note_dot(void *context, sn_point at, uint32_t ink) {
    (void)ink;
    ((sketch *)context)->pivot = at;
}

static dvec anchor_on_b(const sn_joint_def *def) {
    return dp_point(scene_pose(&current.scene, def->b), dv_from(def->frame_b.p));
}

/* The largest is `length` long. */
static void add_forces(sketch *s, double length) {
    LIST(sn_joint, joints, count, sn_world_joints, current.scene.world);
    double largest = 1e-3;
    for (size_t i = 0; i < count; i++)
        largest =
            worse(largest, dv_length(dv_from(scene_joint_state(&current.scene, joints[i]).force)));
    for (size_t i = 0; i < count; i++) {
        sn_joint_def def = scene_get_joint(&current.scene, joints[i]);
        dvec at = anchor_on_b(&def),
             force = dv_from(scene_joint_state(&current.scene, joints[i]).force);
        add_line(s, at, dv_step(at, force, length / largest), INK_FORCE);
    }
    free(joints);
}

const parcel *view_lines(uint32_t what, float scale) {
    out.size = 0;
    sketch s = {.what = what};
    sn_draw_def def;
    sn_draw_def_init(&def, sizeof def);
    def.what = (what & ~DRAW_FORCES) | (what & SN_DRAW_LIMITS ? SN_DRAW_JOINTS : 0);
    def.scale = scale;
    def.line = add_line;
    def.dot = note_dot;
    def.context = &s;
    sn_world_draw(current.scene.world, &def);
    if (what & DRAW_FORCES) add_forces(&s, 3 * scale);
    if (sn_joint_exists(current.scene.world, current.drag)) {
        sn_joint_def drag = scene_get_joint(&current.scene, current.drag);
        add_line(&s, anchor_on_b(&drag), dv_from(drag.frame_a.p), INK_MOUSE);
    }
    return &out;
}
