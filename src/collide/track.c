/* The gap between two cores with flat sides, from where they were nearest a moment ago.
 *
 * The set of differences a - b is a polytope, and the witness nearly always spans a facet of it: a
 * vertex with a face, or an edge with an edge. If no difference lies beyond that facet and the
 * origin is over it, the facet gives the distance. Otherwise the search goes on as GJK. In overlap
 * it heads for a point just outside, over the origin, and so walks along the surface to the nearest
 * facet. */
#include "collide/gjk.h"

enum { MAX_ROUNDS = 12 };

typedef struct {
    sn_point normal; /* outward */
    double height;   /* of the origin over it */
    float room;      /* from the origin's foot to its rim; negative outside */
    sn_vec3 on_a;    /* the point of A that goes with the foot, from A's centre */
    uint32_t fourth; /* the last corner of a parallelogram, or SN_NONE */
} facet;

/* False if the three are in line. */
SN_INLINE bool measure_facet(const sn_solid *a, const sn_solid *b, sn_difference p[3], facet *f) {
    bool second = is_elbow(p[1].vertices, p[0].vertices, p[2].vertices);
    if (second || is_elbow(p[2].vertices, p[0].vertices, p[1].vertices)) {
        sn_difference held = p[0];
        p[0] = p[2 - second];
        p[2 - second] = held;
    }
    bool edges = is_elbow(p[0].vertices, p[1].vertices, p[2].vertices);
    sn_point u = d3_sub(p[1].at, p[0].at), v = d3_sub(p[2].at, p[0].at), area = d3_cross(u, v);
    double uu = d3_dot(u, u), vv = d3_dot(v, v), uv = d3_dot(u, v), squared = d3_dot(area, area);
    if (!(squared > 1e-10 * uu * vv + 1e-60)) return false;
    double inverse = 1 / squared, size = sqrt(squared);
    double along_u = -d3_dot(p[0].at, u), along_v = -d3_dot(p[0].at, v);
    float s = (float)((along_u * vv - along_v * uv) * inverse),
          t = (float)((along_v * uu - along_u * uv) * inverse);
    float width_s = (float)size / sqrtf((float)vv), width_t = (float)size / sqrtf((float)uu);
    float beyond = edges ? sn_min((1 - s) * width_s, (1 - t) * width_t)
                         : (1 - s - t) * (float)size / sqrtf((float)(uu + vv - 2 * uv));
    f->room = sn_min(sn_min(s * width_s, t * width_t), beyond);
    f->on_a = v3_add_scaled(v3_add_scaled(p[0].on_a, v3_sub(p[1].on_a, p[0].on_a), s),
                            v3_sub(p[2].on_a, p[0].on_a), t);
    f->fourth = edges ? p[0].vertices ^ p[1].vertices ^ p[2].vertices : SN_NONE;

    /* Outward is away from a point inside. A triangle's centre may be off the triangle. */
    sn_point out = b->kind == SN_SOLID_TRIANGLE
                       ? d3_from(p[0].on_a)
                       : d3_sub(p[0].at, d3_from(v3_sub(a->center, b->center)));
    f->normal = d3_scale(area, copysign(size * inverse, d3_dot(area, out)));
    f->height = -d3_dot(f->normal, p[0].at);
    return true;
}

/* Reduces the simplex to its part nearest `goal`, and returns the way from there to the goal. */
static sn_point head_for(sn_simplex *simplex, sn_point goal) {
    for (uint32_t i = 0; i < simplex->count; i++)
        simplex->points[i].at = d3_sub(simplex->points[i].at, goal);
    sn_point nearest = sn_simplex_reduce(simplex);
    for (uint32_t i = 0; i < simplex->count; i++)
        simplex->points[i].at = d3_add(simplex->points[i].at, goal);
    return d3_scale(nearest, -1);
}

SN_INLINE bool has_vertices(const sn_simplex *simplex, uint32_t vertices) {
    bool found = false;
    for (uint32_t i = 0; i < simplex->count; i++) found |= simplex->points[i].vertices == vertices;
    return found;
}

bool sn_track_gap(const sn_solid *a, const sn_solid *b, float limit, sn_witness *witness,
                  sn_core_gap *gap) {
    const double tolerance = 1e-6 * search_scale(a, b) + 1e-20;
    sn_simplex simplex;
    simplex.count = witness->count;
    for (uint32_t i = 0; i < simplex.count; i++)
        simplex.points[i] = vertex_difference(a, b, witness->vertices[i]);

    /* `upper` is the simplex's distance, if it has been reduced towards the origin itself. */
    sn_point direction = d3_from(witness->normal), best = direction;
    double lower = -INFINITY, upper = INFINITY;
    if (simplex.count < 3) {
        sn_point way = d3_scale(sn_simplex_reduce(&simplex), -1);
        double distance = d3_length(way);
        if (d3_dot(way, direction) > 0.5 * distance + tolerance)
            upper = distance, direction = d3_scale(way, 1 / distance);
    }
    for (int round = 0; round < MAX_ROUNDS; round++) {
        facet f;
        bool is_facet = simplex.count == 3 && measure_facet(a, b, simplex.points, &f);
        if (is_facet && upper == INFINITY) direction = f.normal;
        is_facet = is_facet && (upper == INFINITY || f.height > 0);
        sn_vec3 normal = d3_round(direction);
        uint32_t leading = leading_vertices(a, b, normal);
        bool known = has_vertices(&simplex, leading),
             flush = is_facet && (known || leading == f.fourth);
        sn_difference *next = &simplex.points[simplex.count];
        if (!flush || f.room < 0) *next = vertex_difference(a, b, leading);
        double parted = flush ? f.height : -d3_dot(next->at, direction);

        if (parted > limit) {
            *gap =
                (sn_core_gap){normal, (float)parted, v3_add(a->center, simplex.points[0].on_a), 0};
        } else if (is_facet && f.room >= 0 && f.height - parted <= tolerance) {
            if (-parted > sn_min(f.room, SN_SHALLOW * (a->inner_radius - a->rounding +
                                                       b->inner_radius - b->rounding)))
                return false;
            *gap = (sn_core_gap){normal, (float)parted, v3_add(a->center, f.on_a), f.room};
        } else if (upper - parted <= tolerance) {
            *gap = (sn_core_gap){normal, (float)parted, sn_simplex_point_on_a(&simplex, a), 0};
        } else {
            if (parted > lower) lower = parted, best = direction;
            simplex.count += !known;
            bool apart = lower > 4 * tolerance;
            sn_point way = apart ? d3_scale(sn_simplex_reduce(&simplex), -1)
                                 : head_for(&simplex, d3_scale(best, 16 * tolerance - 2 * lower));
            double distance = d3_length(way);
            if (simplex.count == 4 || !(distance > tolerance)) return false;
            direction = d3_scale(way, 1 / distance);
            upper = apart ? distance : INFINITY;
            continue;
        }
        take_witness(&simplex, normal, witness);
        return true;
    }
    return false;
}
