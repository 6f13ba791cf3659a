#include "parts.h"
#include "speed/speed.h"

static void build(scene *s) {
    dpose base = s->place;
    scene_ground(s, dp_at(0, 0, 0));
    car_spec car = car_defaults();
    car.steer = 0;
    for (int i = 0; i < s->variant.count; i++) {
        start_copy(s, base, (dpose){grid_place(i, s->variant.count, 5, 8), dq_identity()});
        add_car(s, car);
    }
    s->place = base;
}

const scene_def cars_scene = {.name = "cars",
                              .summary = "400 cars of 1500 kg on 15 kg wheels drive straight",
                              .kind = SCENE_SHOW,
                              .seconds = 2,
                              .count = 400,
                              .build = build};
