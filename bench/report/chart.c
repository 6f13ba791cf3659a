#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/report.h"

/* In pixels. */
enum { WIDTH = 720, TOP = 56, BAR_LEFT = 150, BAR_LENGTH = 480, BAR_PITCH = 16, SCENE_GAP = 14 };

static const struct {
    const char *name, *column, *colour;
} series[] = {{"Sinew", "Sinew ms", "#d9480f"},
              {"Box3D", "Box3D ms", "#4c6ef5"},
              {"Jolt", "Jolt ms", "#12a184"},
              {"Bullet", "Bullet ms", "#98a2ad"}};

enum { SERIES = sizeof series / sizeof series[0], SCENE_HEIGHT = SERIES * BAR_PITCH + SCENE_GAP };

static bool starts_scene(const report *r, size_t index) {
    return report_starts_row(r, index) && !strcmp(r->cells[index].table, "speed");
}

static void draw_scene(const report *r, const report_cell *name, int top, FILE *out) {
    const report_cell *times[SERIES];
    double slowest = 0;
    for (size_t i = 0; i < SERIES; i++) {
        times[i] = report_find(r, name->row, series[i].column);
        if (times[i]) slowest = fmax(slowest, strtod(times[i]->text, NULL));
    }
    fprintf(out, "<text x='16' y='%d' font-size='14' font-weight='600'>%s</text>\n", top + 12,
            name->text);
    for (size_t i = 0; i < SERIES; i++, top += BAR_PITCH) {
        if (!times[i]) continue;
        double length = BAR_LENGTH * strtod(times[i]->text, NULL) / slowest;
        fprintf(out, "<text x='%d' y='%d' text-anchor='end'>%s</text>", BAR_LEFT - 6, top + 11,
                series[i].name);
        fprintf(out, "<rect x='%d' y='%d' width='%.1f' height='13' rx='2' fill='%s'/>", BAR_LEFT,
                top, length, series[i].colour);
        fprintf(out, "<text x='%.1f' y='%d'>%s ms</text>\n", BAR_LEFT + length + 6, top + 11,
                times[i]->text);
    }
}

void report_draw_chart(const report *r, FILE *out) {
    int height = TOP;
    for (size_t i = 0; i < r->count; i++) height += starts_scene(r, i) ? SCENE_HEIGHT : 0;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='11' fill='#212529'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='16' y='24' font-size='16' font-weight='600'>Median time of a step</text>\n"
            "<text x='16' y='41'>Shorter is better. Each scene has its own scale.</text>\n",
            WIDTH, height, WIDTH, height);
    int top = TOP;
    for (size_t i = 0; i < r->count; i++) {
        if (!starts_scene(r, i)) continue;
        draw_scene(r, &r->cells[i], top, out);
        top += SCENE_HEIGHT;
    }
    fputs("</svg>\n", out);
}
