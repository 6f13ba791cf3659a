#include "server/area.h"

#include "server/body.h"
#include "server/commit.h"
#include "server/overlaps.h"

static void make_sensor(const object *owner, sn_shape_def *def) {
    (void)owner;
    def->flags = SN_SHAPE_SENSOR | SN_SHAPE_SENSES_SENSORS;
}

void area_commit(area *own) {
    if (!own->base.in) return;
    sn_body_def def;
    sn_body_def_init(&def, sizeof def);
    def.type = SN_KINEMATIC;
    object_write(&own->base, &def);
    object_commit_shapes(&own->base, false, make_sensor);
}

void area_set_space(area *own, space *in) {
    if (in == own->base.in) return;
    if (own->base.in) {
        overlaps_clear(own);
        object_leave_space(&own->base);
    }
    own->base.in = in;
    if (in) mark_changed(&own->base.named);
}

void area_destroy(area *own) {
    area_set_space(own, NULL);
    object_dismantle(&own->base);
    for (int i = 0; i < 2; i++) variant_drop(own->callbacks[i]);
    free(own);
}

/* Methods -------------------------------------------------------------------------------------- */

static void create(const gd_call *call) {
    area *made = object_create(AREA, sizeof *made);
    made->own_field = default_field();
    return_rid(call, made->base.named.rid);
}

static void set_space(const gd_call *call) {
    space *in;
    if (space_at(call, 0, &in)) area_set_space(call->target, in);
}

static void disturb_bodies_in(const area *own) {
    for (size_t i = 0; i < own->overlaps.count; i++) {
        body *inside = resource_find(own->overlaps.items[i].other, BODY);
        if (inside) body_field_changed(inside);
    }
}

static void set_transform(const gd_call *call) {
    area *own = call->target;
    sn_pose pose = object_take_scale(&own->base, call->arguments[0]);
    if (SAME_BITS(pose, own->base.state.pose)) return;
    own->base.state.pose = pose;
    if (own->base.in) mark_changed(&own->base.named);
    if (own->own_field.gravity_mode && own->own_field.is_point) disturb_bodies_in(own);
}

static void get_transform(const gd_call *call) {
    *(gd_transform *)call->result = object_transform(call->target);
}

static void set_space_param(space *in, const gd_call *call) {
    if (!field_set(&in->ambient, call)) return;
    space_write_settings(in);
    EACH_RESOURCE (body, inside, BODY)
        if (inside->base.in == in) body_field_changed(inside);
}

static void set_param(const gd_call *call) {
    if (((const resource *)call->target)->kind == SPACE) {
        set_space_param(call->target, call);
        return;
    }
    area *own = call->target;
    bool overrode = field_overrides(&own->own_field);
    if (field_set(&own->own_field, call) && (overrode || field_overrides(&own->own_field)))
        disturb_bodies_in(own);
}

static void get_param(const gd_call *call) {
    bool whole_space = ((const resource *)call->target)->kind == SPACE;
    field_get(whole_space ? &((const space *)call->target)->ambient
                          : &((const area *)call->target)->own_field,
              call);
}

/* With new pieces, the areas that overlap it look at it afresh. */
static void set_monitorable(const gd_call *call) {
    area *own = call->target;
    if (own->monitorable == bool_at(call, 0)) return;
    own->monitorable = bool_at(call, 0);
    for (size_t i = 0; i < own->base.shapes.count; i++)
        attachment_release(own->base.shapes.items[i]);
}

static void set_callback(const gd_call *call) {
    area *own = call->target;
    bool for_areas = call->method->datum;
    variant_replace(&own->callbacks[for_areas], callable_at(call, 0));
    if (own->base.in) overlaps_announce_again(own, for_areas);
}

const gd_method area_methods[] = {
    METHOD("_area_create", "r:", create),
    METHOD("_area_set_space", "-:Ar", set_space),
    METHOD("_area_set_transform", "-:At", set_transform),
    METHOD("_area_get_transform", "t:A", get_transform),
    METHOD("_area_set_param", "-:Wi*", set_param),
    METHOD("_area_get_param", "*:Wi", get_param),
    METHOD("_area_set_monitorable", "-:Ab", set_monitorable),
    METHOD_WITH("_area_set_monitor_callback", "-:Ac", set_callback, false),
    METHOD_WITH("_area_set_area_monitor_callback", "-:Ac", set_callback, true),
    END_OF_METHODS};
