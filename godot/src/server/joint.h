/* Godot's five joints, each of which is the library's one joint with other settings. */
#pragma once

#include "server/body.h"

/* The values of PhysicsServer3D.JointType. */
typedef enum { PIN, HINGE, SLIDER, CONE_TWIST, GENERIC_6DOF, NO_JOINT } joint_type;

/* Of each type's parameters and flags, those that the library can act on. */
enum { HINGE_UPPER = 1, HINGE_LOWER = 2, HINGE_MOTOR_SPEED = 6, HINGE_MOTOR_IMPULSE = 7 };
enum { HINGE_USES_LIMIT, HINGE_USES_MOTOR, HINGE_FLAGS };
enum { SLIDER_UPPER = 0, SLIDER_LOWER = 1, SLIDER_TWIST_UPPER = 11, SLIDER_TWIST_LOWER = 12 };
enum { CONE_SWING_SPAN, CONE_TWIST_SPAN };
enum {
    LINEAR_LOWER = 0,
    LINEAR_UPPER = 1,
    LINEAR_MOTOR_SPEED = 5,
    ANGULAR_LOWER = 10,
    ANGULAR_UPPER = 11,
    ANGULAR_MOTOR_SPEED = 17,
    MOST_JOINT_PARAMETERS = 22
};
/* What follows either motor's speed. */
enum { MOTOR_CAP = 1, SPRING_STIFFNESS, SPRING_DAMPING, SPRING_EQUILIBRIUM };
enum {
    USES_LINEAR_LIMIT,
    USES_ANGULAR_LIMIT,
    USES_ANGULAR_SPRING,
    USES_LINEAR_SPRING,
    USES_ANGULAR_MOTOR,
    USES_LINEAR_MOTOR,
    MOST_JOINT_FLAGS
};

enum { MOST_EXTRAS = 32 };

/* What scripts have set through SinewServer. It outlasts a remaking of the joint. */
typedef struct {
    uint32_t given; /* a bit for each row of the table in joint_extras.c */
    float values[MOST_EXTRAS][4];
} joint_extras;

typedef struct {
    resource named;
    joint_type type;
    body *bodies[2]; /* NULL is the world */
    gd_transform frames[2];
    float parameters[3][MOST_JOINT_PARAMETERS]; /* by axis; only the 6DOF joint has three */
    bool flags[3][MOST_JOINT_FLAGS];
    bool keeps_apart, tended;
    bool off, broken; /* a remade joint is mended, but stays off if a script has said so */
    uint32_t priority;
    joint_extras *extras; /* NULL until there are some */
    rid_list gears;
    space *in;
    sn_joint handle; /* null unless its bodies are in one space */
} joint;

void joint_commit(joint *own);

/* Destroys the library's joint. It is made again when its bodies are in one space. */
void joint_withdraw(joint *own);

/* Leaves it of no type, and on no bodies. */
void joint_clear(joint *own);
void joint_destroy(joint *own);

/* Gives a 6DOF joint's motor the spin that it has in frame B now. False once it needs no more. */
bool joint_steer_motor(joint *own);

/* joint_def.c */

/* Fills in the frames, ranges and drives. */
void joint_describe(const joint *own, sn_joint_def *def);

/* The spin that a 6DOF joint's three motors ask for, in frame B. Zero unless all three run. */
sn_vec3 joint_motor_spin(const joint *own);

/* joint_extras.c */

bool joint_has_ellipse(const joint *own);
void joint_apply_extras(const joint *own, sn_joint_def *def);

extern const gd_method joint_methods[], joint_extra_methods[];
