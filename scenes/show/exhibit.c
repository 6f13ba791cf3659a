#include "show/exhibit.h"

const exhibit *exhibit_by_index(size_t index) {
    static const exhibit *const all[] = {
        &wrecking_ball_exhibit, &chain_exhibit,    &beam_exhibit,   &hammer_exhibit,
        &shoulder_exhibit,      &ragdolls_exhibit, &bridge_exhibit, &gearbox_exhibit,
        &stack_exhibit,         &car_exhibit,      &tank_exhibit,   &block_car_exhibit,
        &character_exhibit,     &tackle_exhibit};
    return index < COUNT_OF(all) ? all[index] : NULL;
}

bool exhibit_open(scene *s, const exhibit *e, const scene_variant *variant) {
    if (!scene_open(s, &e->def, variant)) return false;
    exhibit_controls *controls = s->state;
    for (int i = 0; i < EXHIBIT_KNOBS; i++) controls->knobs[i] = e->knobs[i].initial;
    e->tune(s, controls->knobs);
    return !s->error[0];
}

void exhibit_turn(scene *s, const exhibit *e, int knob, double value) {
    exhibit_controls *controls = s->state;
    const exhibit_knob *range = &e->knobs[knob];
    bool rigid = range->ends_rigid && (value == 0 || value > range->upper);
    controls->knobs[knob] = rigid ? 0 : fmin(fmax(value, range->lower), range->upper);
    e->tune(s, controls->knobs);
}

sn_body exhibit_block(scene *s, dvec center, dvec sides, uint64_t paint) {
    sn_shape_def usual = s->shape;
    s->shape.group = 0;
    s->shape.user_data = paint;
    sn_body block = scene_box(s, (dpose){center, dq_identity()}, sides, 0);
    s->shape = usual;
    return block;
}

sn_shape exhibit_shape(const scene *s, sn_body body, sn_shape_def *def) {
    sn_shape shape = {0};
    sn_body_shapes(s->world, body, &shape, 1);
    sn_shape_get(s->world, shape, def, sizeof *def);
    return shape;
}

void exhibit_paint(scene *s, sn_body body, uint64_t paint) {
    sn_shape_def def = {0};
    sn_shape shape = exhibit_shape(s, body, &def);
    def.user_data = paint;
    sn_shape_set(s->world, shape, &def);
}

void exhibit_set_mass(scene *s, sn_body body, double mass) {
    sn_shape_def def = {0};
    sn_shape shape = exhibit_shape(s, body, &def);
    def.mass = (float)mass;
    sn_shape_set(s->world, shape, &def);
}

void exhibit_trim(scene *s, sn_body body, uint32_t type, dpose on_body, dvec half_size,
                  uint64_t paint) {
    sn_shape_def def;
    sn_shape_def_init(&def, sizeof def);
    def.type = type;
    def.frame = (sn_frame){dv_narrow(on_body.p), dq_narrow(on_body.q)};
    def.half_extents = dv_narrow(half_size);
    def.radius = def.half_extents.x;
    def.half_height = def.half_extents.y;
    def.density = 0;
    def.category = def.mask = 0;
    def.user_data = paint;
    sn_shape_create(s->world, body, &def);
}

void exhibit_hills(scene *s) {
    enum { SAMPLES = 97 };
    const float spacing = 2.5f;
    float heights[SAMPLES * SAMPLES];
    const double reach = spacing * (SAMPLES - 1) / 2;
    for (int row = 0; row < SAMPLES; row++) {
        for (int column = 0; column < SAMPLES; column++) {
            double x = column * spacing - reach, z = row * spacing - reach;
            double out = fmax(dv_length(dv(x, 0, z)) - 30, 0) / (reach - 30);
            double roll = unit_circle(x / 7).y * unit_circle(z / 9).x + unit_circle((x + z) / 17).y;
            heights[row * SAMPLES + column] =
                (float)(fmin(4 * out, 1) * 1.3 * roll + 100 * out * out * out * out * out);
        }
    }
    sn_body_def body = s->body;
    sn_shape_def shape = s->shape;
    s->body.type = SN_STATIC;
    s->shape.type = SN_HEIGHT_FIELD;
    s->shape.group = 0;
    s->shape.geometry =
        sn_height_field_create(s->world, heights, SAMPLES, SAMPLES, (sn_vec3){spacing, 1, spacing});
    scene_shape(s, scene_body(s, dp_at(-reach, 0, -reach)), 0);
    s->body = body;
    s->shape = shape;
}

void exhibit_crates(scene *s, dpose foot, int rows, double side, double mass) {
    sn_shape_def usual = s->shape;
    s->shape.group = 0;
    s->shape.user_data = PAINT_WOOD;
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < rows - row; i++) {
            dpose at = dp_at(1.05 * side * (i - (rows - 1 - row) / 2.0), side * (row + 0.5), 0);
            scene_box(s, dp_mul(foot, at), dv(side, side, side), mass);
        }
    }
    s->shape = usual;
}

void exhibit_soften(scene *s, double hertz, double damping_ratio) {
    for (int i = 0; i < s->joint_count; i++) {
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        def.linear_softness = (sn_softness){(float)hertz, (float)damping_ratio};
        def.angular_softness = def.linear_softness;
        scene_set_joint(s, s->joints[i], def);
    }
}
