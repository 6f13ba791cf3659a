#include "show/exhibit.h"

const exhibit *exhibit_by_index(size_t index) {
    static const exhibit *const all[] = {
        &wrecking_ball_exhibit, &chain_exhibit,    &beam_exhibit,
        &hammer_exhibit,        &shoulder_exhibit, &ragdolls_exhibit,
        &bridge_exhibit,        &gearbox_exhibit,  &car_exhibit};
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
    controls->knobs[knob] = fmin(fmax(value, e->knobs[knob].lower), e->knobs[knob].upper);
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

static sn_shape only_shape(const scene *s, sn_body body, sn_shape_def *def) {
    sn_shape shape = {0};
    sn_body_shapes(s->world, body, &shape, 1);
    sn_shape_get(s->world, shape, def, sizeof *def);
    return shape;
}

void exhibit_paint(scene *s, sn_body body, uint64_t paint) {
    sn_shape_def def = {0};
    sn_shape shape = only_shape(s, body, &def);
    def.user_data = paint;
    sn_shape_set(s->world, shape, &def);
}

void exhibit_set_mass(scene *s, sn_body body, double mass) {
    sn_shape_def def = {0};
    sn_shape shape = only_shape(s, body, &def);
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
    def.mask = 0;
    def.user_data = paint;
    sn_shape_create(s->world, body, &def);
}

void exhibit_soften(scene *s, double hertz, double damping_ratio) {
    for (int i = 0; i < s->joint_count; i++) {
        sn_joint_def def = scene_get_joint(s, s->joints[i]);
        def.linear_softness = (sn_softness){(float)hertz, (float)damping_ratio};
        def.angular_softness = def.linear_softness;
        scene_set_joint(s, s->joints[i], def);
    }
}
