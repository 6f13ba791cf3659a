/* The scenes and the state of the open one, as JSON. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "bridge.h"
#include "measure.h"

static parcel out;

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...) {
    enum { ROOM = 128 };
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(parcel_grow(&out, ROOM), ROOM, format, arguments);
    va_end(arguments);
    out.size -= ROOM - length;
}

/* Every value is followed by a comma, and the last is taken back here. */
static void end(char bracket) {
    if (out.data[out.size - 1] == ',') out.size--;
    put("%c,", bracket);
}

static const parcel *finish(char bracket) {
    end(bracket);
    out.size--;
    return &out;
}

static void put_text(const char *key, const char *text) {
    put("\"%s\":\"", key);
    for (; text && *text; text++) {
        bool plain = (unsigned char)*text >= ' ' && *text != '"' && *text != '\\';
        put(plain ? "%c" : "\\u%04x", *text);
    }
    put("\",");
}

/* JSON has no NaN or infinity, but a number too large to hold reads as infinite. */
static void put_number(const char *key, double value) {
    if (key) put("\"%s\":", key);
    if (isfinite(value)) {
        put("%.9g,", value);
    } else {
        put("%s1e999,", value < 0 ? "-" : "");
    }
}

static void put_flag(const char *key, bool value) {
    put("\"%s\":%s,", key, value ? "true" : "false");
}

static void put_numbers(const char *key, const double *values, int count) {
    put("\"%s\":[", key);
    for (int i = 0; i < count; i++) put_number(NULL, values[i]);
    end(']');
}

static void put_point(const char *key, dvec p) { put_numbers(key, (double[]){p.x, p.y, p.z}, 3); }

/* Leaves its object open. */
static void begin_quantity(const char *name, const char *unit, double lower, double upper) {
    put("{");
    put_text("name", name);
    put_text("unit", unit);
    put_number("lower", lower);
    put_number("upper", upper);
}

static void put_exhibit(const exhibit *e) {
    put("\"exhibit\":{");
    put_text("title", e->title);
    put_text("action", e->action);
    put_point("eye", e->eye);
    put_point("target", e->target);
    put_number("pull", e->pull);
    put_number("limitScale", e->limit_scale);
    put("\"knobs\":[");
    for (const exhibit_knob *knob = e->knobs; knob < e->knobs + EXHIBIT_KNOBS; knob++) {
        begin_quantity(knob->name, knob->unit, knob->lower, knob->upper);
        put_flag("endsRigid", knob->ends_rigid);
        end('}');
    }
    end(']');
    end('}');
}

const parcel *describe_scenes(void) {
    out.size = 0;
    put("[");
    const scene_def *def;
    const exhibit *shown;
    for (int number = 0; (def = scene_numbered(number, &shown)); number++) {
        put("{");
        put_text("name", def->name);
        put_text("summary", def->summary);
        put_number("seconds", def->seconds);
        put_flag("hasWideBounds", def->kind == SCENE_JOINT);
        if (shown) put_exhibit(shown);
        end('}');
    }
    return finish(']');
}

/* Breaking switches a joint off, but so may a scene. */
static bool is_breakable(const scene *s, sn_joint joint) {
    sn_joint_def def = scene_get_joint(s, joint);
    return isfinite(def.break_force) || isfinite(def.break_torque);
}

static void put_joint_loads(const scene *s) {
    LIST(sn_joint, joints, count, sn_world_joints, s->world);
    double force = 0, torque = 0, gap = 0, angle = 0;
    int broken = 0;
    for (size_t i = 0; i < count; i++) {
        sn_joint_state state = scene_joint_state(s, joints[i]);
        broken += state.flags & SN_JOINT_OFF && is_breakable(s, joints[i]);
        if (joints[i].id == current.drag.id || state.flags & SN_JOINT_OFF) continue;
        force = worse(force, dv_length(dv_from(state.force)));
        torque = worse(torque, dv_length(dv_from(state.torque)));
        gap = worse(gap, state.linear_error);
        angle = worse(angle, state.angular_error);
    }
    free(joints);
    put_number("joints", (double)count - sn_joint_exists(s->world, current.drag));
    put_number("broken", broken);
    put_number("force", force);
    put_number("torque", torque);
    put_number("gap", gap);
    put_number("angle", angle);
}

static void put_figures(const scene *s) {
    put("\"figures\":[");
    for (int i = 0; i < scene_figure_count(s->def); i++) {
        const scene_figure *figure = &s->def->figures[i];
        begin_quantity(figure->name, figure->unit, figure->lower, scene_upper_bound(s, i));
        if (s->measured[i]) put_number("value", s->values[i]);
        end('}');
    }
    end(']');
}

static void put_followed(const scene *s, sn_body body) {
    dvec forward = current.exhibit->forward;
    put_point("followed", scene_center(s, body));
    put_number("speed", dv_length(scene_velocity(s, body)));
    if (dv_length(forward) > 0) put_point("heading", dq_rotate(scene_pose(s, body).q, forward));
}

const parcel *describe_status(void) {
    const scene *s = &current.scene;
    sn_stats stats = {0};
    sn_world_stats(s->world, &stats, sizeof stats);
    out.size = 0;
    put("{");
    put_flag("disturbed", current.disturbed);
    put_flag("ended", has_ended());
    put_number("scene", current.number);
    put_number("solver", s->variant.solver);
    put_number("substeps", s->variant.substeps);
    put_number("time", s->time);
    put_number("dt", s->dt);
    put_text("error", s->error);
    put_number("simd", stats.simd);
    put_number("bodies", stats.bodies);
    put_number("awake", stats.awake_bodies);
    put_number("wide", stats.wide_joints);
    put_number("direct", stats.direct_joints);
    put_joint_loads(s);
    put_figures(s);
    const exhibit_controls *controls = current.exhibit ? s->state : NULL;
    put_numbers("knobs", controls ? controls->knobs : NULL, controls ? EXHIBIT_KNOBS : 0);
    if (controls && controls->followed.id) put_followed(s, controls->followed);
    return finish('}');
}
