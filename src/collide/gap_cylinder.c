/* A cylinder against a box. The gap to one face, edge or corner of the box has a closed form, or
 * nearly, so this walks from feature to feature until one proves to be the nearest. All is in the
 * box's frame. */
#include "collide/gap.h"

enum { MOST_FEATURES = 8, MOST_STEPS = 12 };

/* In radians: a normal may lean this far out of its feature's cone, as the axes are floats. */
#define CONE_TOLERANCE 2e-7

/* An overlap is taken for the least if its feature goes on for this many times its depth. */
#define ROOM_FOR_DEPTH 8

typedef struct {
    double center[3], axis[3], radius, half_height;
} cylinder;

/* The gap to a feature, with an edge or a face taken to have no end. */
typedef struct {
    double normal[3]; /* from the cylinder to the box */
    double on_box[3];
    double distance;
} feature_gap;

static void gap_to_corner(const cylinder *c, const double corner[3], feature_gap *gap) {
    double radial[3], height = 0, squared = 0;
    for (int i = 0; i < 3; i++) height += (corner[i] - c->center[i]) * c->axis[i];
    for (int i = 0; i < 3; i++) {
        radial[i] = corner[i] - c->center[i] - height * c->axis[i];
        squared += radial[i] * radial[i];
    }
    double length = sqrt(squared), side = length - c->radius, end = fabs(height) - c->half_height;
    double outwards = side > end, along = 1 - outwards;
    gap->distance = side > end ? side : end;
    if (side > 0 && end > 0) {
        gap->distance = sqrt(side * side + end * end);
        outwards = side / gap->distance;
        along = end / gap->distance;
    }
    outwards /= length + 1e-100;
    for (int i = 0; i < 3; i++) {
        gap->normal[i] = outwards * radial[i] + (height < 0 ? -along : along) * c->axis[i];
        gap->on_box[i] = corner[i];
    }
}

/* The point (a cos, b sin) of an ellipse that is nearest to (x, y), where 0 < a <= b, x > 0 and
 * y >= 0. It has cos = a x / w and sin = b y / (w + b^2 - a^2) for some w > 0. One over the length
 * of (cos, sin) is concave in w, so Newton's method rises to the root and never passes it. */
static bool nearest_on_ellipse(double a, double b, double x, double y, double *cosine,
                               double *sine) {
    double ax = a * x, by = b * y, spread = b * b - a * a;
    double w = sqrt(ax * ax + by * by) - spread;
    w = w > ax ? w : ax;
    for (int step = 0; step < MOST_STEPS; step++) {
        double near = 1 / w, far = 1 / (w + spread);
        *cosine = ax * near;
        *sine = by * far;
        double cc = *cosine * *cosine, ss = *sine * *sine;
        if (cc + ss < 1 + 1e-9) return true;
        w += (sqrt(cc + ss) - 1) * (cc + ss) / (cc * near + ss * far);
    }
    return false;
}

/* Seen along the edge, which runs along axis `k`, each rim is an ellipse and the edge is a point.
 * In that view u is along the cylinder's axis, v is across it, and both point to the edge. */
static bool gap_to_edge(const cylinder *c, const double corner[3], int k, feature_gap *gap) {
    const int i = (k + 1) % 3, j = (k + 2) % 3;
    const double r = c->radius, to[2] = {corner[i] - c->center[i], corner[j] - c->center[j]};
    double slant = sqrt(c->axis[i] * c->axis[i] + c->axis[j] * c->axis[j]), along = c->axis[k];
    double u[2] = {1, 0};
    if (slant > 1e-12) u[0] = c->axis[i] / slant, u[1] = c->axis[j] / slant;
    double x = to[0] * u[0] + to[1] * u[1], y = to[1] * u[0] - to[0] * u[1];
    double v[2] = {y < 0 ? u[1] : -u[1], y < 0 ? -u[0] : u[0]};
    if (x < 0) u[0] = -u[0], u[1] = -u[1], along = -along;
    x = fabs(x);
    y = fabs(y);

    double past_rim = x - c->half_height * slant, normal[2] = {0, 1}, offset;
    if (past_rim <= 0) {
        gap->distance = y - r;
        /* Any deeper, and the way out may be through an end. */
        if (gap->distance < past_rim && gap->distance < -r * along * along) return false;
        offset = x / (slant + 1e-100) * along;
    } else {
        double a = r * (fabs(along) < 1e-9 ? 1e-9 : fabs(along) < 1 ? fabs(along) : 1);
        double cosine, sine;
        if (!nearest_on_ellipse(a, r, past_rim, y, &cosine, &sine)) return false;
        double scale = 1 / sqrt(r * r * cosine * cosine + a * a * sine * sine);
        normal[0] = r * cosine * scale;
        normal[1] = a * sine * scale;
        gap->distance = normal[0] * (past_rim - a * cosine) + normal[1] * (y - r * sine);
        offset = c->half_height * along + (along < 0 ? r : -r) * cosine * slant;
    }
    gap->normal[i] = normal[0] * u[0] + normal[1] * v[0];
    gap->normal[j] = normal[0] * u[1] + normal[1] * v[1];
    gap->normal[k] = 0;
    gap->on_box[i] = corner[i];
    gap->on_box[j] = corner[j];
    gap->on_box[k] = c->center[k] + offset;
    return true;
}

/* The face is square to axis `k`. */
static void gap_to_face(const cylinder *c, const double corner[3], int k, feature_gap *gap) {
    const int i = (k + 1) % 3, j = (k + 2) % 3;
    double towards = corner[k] < 0 ? 1 : -1, along = towards * c->axis[k];
    double slant = sqrt(c->axis[i] * c->axis[i] + c->axis[j] * c->axis[j]);
    double shift =
        (along < 0 ? -c->half_height : c->half_height) - c->radius * along / (slant + 1e-100);
    gap->distance =
        towards * (corner[k] - c->center[k]) - c->half_height * fabs(along) - c->radius * slant;
    gap->normal[i] = gap->normal[j] = 0;
    gap->normal[k] = towards;
    gap->on_box[i] = c->center[i] + shift * c->axis[i];
    gap->on_box[j] = c->center[j] + shift * c->axis[j];
    gap->on_box[k] = corner[k];
}

/* A feature is a corner, and a bit for each axis along which it runs from there. */
static bool gap_to_feature(const cylinder *c, const double corner[3], unsigned runs,
                           feature_gap *gap) {
    switch (runs) {
    case 0: gap_to_corner(c, corner, gap); return true;
    case 1:
    case 2:
    case 4: return gap_to_edge(c, corner, (int)(runs >> 1), gap);
    case 7: return false;
    default: gap_to_face(c, corner, (int)((7 - runs) >> 1), gap); return true;
    }
}

SN_INLINE sn_vec3 rounded(const double v[3]) { return v3((float)v[0], (float)v[1], (float)v[2]); }

bool sn_gap_from_cylinder(const sn_solid *a, const sn_solid *b, sn_gap *gap) {
    sn_vec3 center = mat3_apply_transposed(b->axes, v3_sub(a->center, b->center));
    sn_vec3 axis = mat3_apply_transposed(b->axes, a->axes.y);
    cylinder c = {{center.x, center.y, center.z}, {axis.x, axis.y, axis.z}, a->half.x, a->half.y};
    /* Rounding has left the axis near enough to a unit vector for one step of Newton's method. */
    double scale =
        1.5 - 0.5 * (c.axis[0] * c.axis[0] + c.axis[1] * c.axis[1] + c.axis[2] * c.axis[2]);
    const double half[3] = {b->half.x, b->half.y, b->half.z};
    double corner[3];
    for (int i = 0; i < 3; i++) {
        c.axis[i] *= scale;
        corner[i] = c.center[i] < 0 ? -half[i] : half[i];
    }
    unsigned runs = 0;
    for (int round = 0; round < MOST_FEATURES; round++) {
        feature_gap found;
        if (!gap_to_feature(&c, corner, runs, &found)) return false;
        double room = INFINITY, lean = CONE_TOLERANCE;
        int tightest = 0, leaning = -1;
        for (int i = 0; i < 3; i++) {
            double inside = half[i] - fabs(found.on_box[i]);
            double outwards = corner[i] < 0 ? -found.normal[i] : found.normal[i];
            if (runs >> i & 1 && inside < room) room = inside, tightest = i;
            if (outwards > lean) lean = outwards, leaning = i;
        }
        if (room < 0) {
            /* The nearest point is off the feature, so go to the border that it is beyond. */
            corner[tightest] = found.on_box[tightest] < 0 ? -half[tightest] : half[tightest];
            runs ^= 1u << tightest;
        } else if (leaning >= 0) {
            /* The box comes nearer along that axis. */
            runs |= 1u << leaning;
        } else {
            double shallow = SN_SHALLOW * sn_min(a->inner_radius, b->inner_radius);
            if (!(-found.distance * ROOM_FOR_DEPTH <= room && -found.distance <= shallow))
                return false;
            sn_vec3 normal = mat3_apply(b->axes, rounded(found.normal));
            sn_vec3 on_box = v3_add(b->center, mat3_apply(b->axes, rounded(found.on_box)));
            float distance = (float)found.distance;
            bool on_face = runs & (runs - 1);
            *gap = (sn_gap){normal, distance, v3_add_scaled(on_box, normal, -distance), true,
                            on_face ? (float)room : 0};
            return true;
        }
    }
    return false;
}
