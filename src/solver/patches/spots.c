#include "solver/patches/spots.h"

/* As a share of the points' greater spread. It stands for the spread that a line of them lacks. */
#define LEAST_SPREAD 1e-7

/* In m^2, for points that all coincide. */
#define LEAST_AREA 1e-12

/* A load on the very rim takes most rounds, as each leaves two thirds of the width pressed. */
enum { MOST_PRESSURE_ROUNDS = 16 };

/* A corner counts if it stands out by this share of the outline's width in that direction. */
#define NOTABLE_CORNER 0.01f

/* Sums over points, each times its area. */
typedef struct {
    double area, x, y, xx, xy, yy;
} moments;

/* The same for some value at each. */
typedef struct {
    double sum, x, y;
} resultant;

SN_INLINE void add_point(moments *m, resultant *r, double x, double y, double area, double value) {
    double ax = area * x, ay = area * y;
    *m = (moments){m->area + area, m->x + ax,      m->y + ay,
                   m->xx + ax * x, m->xy + ax * y, m->yy + ay * y};
    *r = (resultant){r->sum + area * value, r->x + ax * value, r->y + ay * value};
}

/* The linear function that has this resultant over those points. */
static sn_slope slope_with(moments m, resultant r) {
    double x = m.x / m.area, y = m.y / m.area;
    double xx = m.xx - m.x * x, xy = m.xy - m.x * y, yy = m.yy - m.y * y;
    double least = LEAST_SPREAD * (fabs(xx) + fabs(yy)) + LEAST_AREA * (m.area + m.xx + m.yy);
    xx += least;
    yy += least;
    double about_x = r.x - r.sum * x, about_y = r.y - r.sum * y, scale = 1 / (xx * yy - xy * xy);
    double along_x = (yy * about_x - xy * about_y) * scale,
           along_y = (xx * about_y - xy * about_x) * scale;
    return (sn_slope){r.sum / m.area - along_x * x - along_y * y, along_x, along_y};
}

sn_slope sn_fit_gaps(const sn_spots *spots, uint32_t count) {
    moments m = {0};
    resultant gaps = {0};
    for (const sn_spots *at = spots; at < spots + count; at++)
        for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
            add_point(&m, &gaps, at->x[i], at->y[i], at->area[i], at->gap[i]);
    return slope_with(m, gaps);
}

void sn_fit_shares(const sn_spots *spots, double x, double y, float shares[SN_MANIFOLD_POINTS]) {
    moments m = {0};
    resultant unused = {0};
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
        add_point(&m, &unused, spots->x[i], spots->y[i], spots->area[i], 0);
    sn_slope slope = slope_with(m, (resultant){1, x, y});
    for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
        shares[i] = (float)(sn_slope_at(slope, spots->x[i], spots->y[i]) * spots->area[i]);
}

static bool presses_everywhere(const sn_spots *spots, uint32_t count, sn_slope pressure) {
    bool lifts = false;
    for (const sn_spots *at = spots; at < spots + count; at++)
        for (int i = 0; i < SN_MANIFOLD_POINTS; i++)
            lifts |= sn_slope_at(pressure, at->x[i], at->y[i]) < 0;
    return !lifts;
}

/* This is a rigid plate on a bed of springs that cannot pull. Newton's method finds its tilt, and
 * has converged when a round leaves the same points pressed. */
sn_slope sn_fit_pressure(const sn_spots *spots, uint32_t count, double x, double y) {
    sn_slope pressure = {1.0 / count, 0, 0};
    double last_area = 0;
    for (int round = 0; round < MOST_PRESSURE_ROUNDS; round++) {
        moments m = {0};
        resultant borne = {0};
        for (const sn_spots *at = spots; at < spots + count; at++) {
            for (int i = 0; i < SN_MANIFOLD_POINTS; i++) {
                double own = sn_slope_at(pressure, at->x[i], at->y[i]);
                add_point(&m, &borne, at->x[i], at->y[i], own > 0 ? at->area[i] : 0, own);
            }
        }
        if (!(m.area > 0)) return (sn_slope){1.0 / count, 0, 0};
        if (m.area == last_area) break;
        last_area = m.area;
        sn_slope change = slope_with(m, (resultant){1 - borne.sum, x - borne.x, y - borne.y});
        pressure = (sn_slope){pressure.level + change.level, pressure.along_x + change.along_x,
                              pressure.along_y + change.along_y};
        if (round == 0 && presses_everywhere(spots, count, pressure)) break;
    }
    return pressure;
}

/* The outline ---------------------------------------------------------------------------------- */

typedef struct {
    float x, y;
} place;

SN_INLINE place place_of(const sn_spots *spots, uint32_t corner) {
    const sn_spots *at = &spots[corner / SN_MANIFOLD_POINTS];
    return (place){at->x[corner % SN_MANIFOLD_POINTS], at->y[corner % SN_MANIFOLD_POINTS]};
}

static uint32_t furthest_from(const sn_spots *spots, uint32_t count, place from, float *distance) {
    uint32_t best = 0;
    float most = 0;
    for (uint32_t i = 0; i < count * SN_MANIFOLD_POINTS; i++) {
        place at = place_of(spots, i);
        float squared = (at.x - from.x) * (at.x - from.x) + (at.y - from.y) * (at.y - from.y);
        if (squared > most) most = squared, best = i;
    }
    *distance = sqrtf(most);
    return best;
}

/* The point that is furthest outside an edge. */
typedef struct {
    uint32_t corner;
    float share; /* of the width, by which it is; zero if that is slight */
} bulge;

static bulge bulge_of(const sn_spots *spots, uint32_t count, uint32_t from, uint32_t to,
                      float slight) {
    place a = place_of(spots, from), b = place_of(spots, to), out = {b.y - a.y, a.x - b.x};
    float most = 0, least = 0;
    uint32_t best = from;
    for (uint32_t i = 0; i < count * SN_MANIFOLD_POINTS; i++) {
        place at = place_of(spots, i);
        float height = (at.x - a.x) * out.x + (at.y - a.y) * out.y;
        least = sn_min(height, least);
        if (height > most) most = height, best = i;
    }
    bool notable = most > slight * sqrtf(out.x * out.x + out.y * out.y);
    return (bulge){best, notable ? most / (most - least) : 0};
}

/* Quickhull, taking the greatest bulge first. */
uint32_t sn_find_outline(const sn_spots *spots, uint32_t count, float slight,
                         uint32_t corners[SN_MOST_OUTLINE_POINTS]) {
    float length;
    corners[0] = furthest_from(spots, count, place_of(spots, 0), &length);
    corners[1] = furthest_from(spots, count, place_of(spots, corners[0]), &length);
    if (!(length > slight)) return 1;
    bulge bulges[SN_MOST_OUTLINE_POINTS] = {bulge_of(spots, count, corners[0], corners[1], slight),
                                            bulge_of(spots, count, corners[1], corners[0], slight)};
    uint32_t found = 2;
    for (; found < SN_MOST_OUTLINE_POINTS; found++) {
        uint32_t edge = 0;
        for (uint32_t i = 1; i < found; i++)
            if (bulges[i].share > bulges[edge].share) edge = i;
        if (!(bulges[edge].share > NOTABLE_CORNER)) break;
        for (uint32_t i = found; i > edge + 1; i--) {
            corners[i] = corners[i - 1];
            bulges[i] = bulges[i - 1];
        }
        corners[edge + 1] = bulges[edge].corner;
        for (uint32_t i = edge; i <= edge + 1; i++)
            bulges[i] = bulge_of(spots, count, corners[i], corners[(i + 1) % (found + 1)], slight);
    }
    return found;
}
