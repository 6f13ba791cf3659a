/* Every tuned number of the direct path. Speeds are in m/s or rad/s, and lengths in m. */
#pragma once

/* The budget ----------------------------------------------------------------------------------- */

/* A round that factors costs one. A solve may spend SOLVE_ROUNDS, or RIGID_ROUNDS if only rigid
 * rows take part. Steady motion takes one or two. */
#define SOLVE_ROUNDS 4
#define RIGID_ROUNDS 2
#define SUBSTITUTION_ROUND 0.5 /* the cost of one that keeps the factor */

/* The solves of a step share this many more, which is what an impact takes. A large block gets no
 * more than SPARE_WORK over the number of its bodies and contacts, so its worst step is near its
 * usual one. */
#define SPARE_ROUNDS 24
#define SPARE_WORK 600

/* The geometry is brought up to date when the models have settled, or at the latest when fewer than
 * the first figure are left. An arc's correction is not made with fewer than the second. */
#define GEOMETRY_DEADLINE 3
#define ROUNDS_FOR_ARCS 2

/* Friction's caps are those of the last round's loads. After a few rounds they go only part of the
 * way there, since a load and its own friction can otherwise chase each other. */
enum { EAGER_ROUNDS = 3 };
#define FRICTION_FOLLOWING 0.6

/* The line search ends within this share past the minimum, or after so many halvings. */
#define OVERSHOOT 0.1
enum { MOST_HALVINGS = 16 };

/* Of Newton's method for a spring at its cap, which doubles its digits in each. */
enum { SPRING_STEPS = 5 };

/* Gains ---------------------------------------------------------------------------------------- */

/* In units of the effective mass of a row's own two bodies. A double's 16 digits pay for both the
 * stiffness and the accuracy of the motion that is left free. Redundant rows need more room, or
 * rounding would make them independent and lock the mechanism. */
#define TREE_GAIN 1e10
#define LOOP_GAIN 1e6

/* A light loop that may carry a heavy block gets this many times the block's mass, as far as the
 * second figure. */
#define LOOP_MASS_GAIN 5e3
#define MOST_LOOP_GAIN 1e8

/* Rows with bounds are no stiffer than they need be, since Newton's method takes longer steps on a
 * gentler function. A stop's gain is such that its last load would sink it at SINK_SPEED, and a
 * cap's such that HOLDING_SPEED would take it to its cap. Their anchors take up that speed. */
#define SINK_SPEED 0.005
#define HOLDING_SPEED 0.005

/* Those gains stay within these, in the same units as above. */
#define LEAST_LIMIT_GAIN 1e3
#define LIMIT_GAIN 5e10 /* so that a stop wins over a motor without a cap */
#define LEAST_HOLDING_GAIN 30
#define DRIVE_GAIN 1e9

/* A contact's gain is at least POINT_GAIN times its own effective mass. It is also between the
 * other two figures times the block's mass, since any of that mass may land on it. The points of a
 * contact are redundant, and higher gains would let rounding decide which of them carry the load.
 */
#define POINT_GAIN 100
#define CONTACT_GAIN 1
#define MOST_CONTACT_GAIN 1e8

/* Contacts with up to this many times their share of the block's weight all have the same gain. */
#define USUAL_LOAD 2

/* A gain is raised, at the cost of a factorisation, only if it is too low by this factor. */
#define GAIN_MARGIN 3

/* What counts as solved ------------------------------------------------------------------------ */

/* A speed below this is not worth another round. */
#define SLACK 1e-4
/* A contact that holds may give at this speed before its anchor is moved. */
#define CREEP 1e-3
/* A row that is further than this from its bound is not expected to stay on it. */
#define NEAR_SPEED 0.2

/* The shares by which a capped impulse may miss its cap, and its direction. */
#define DRIVE_MARGIN 5e-4
#define FRICTION_MARGIN 2e-2
#define DIRECTION_MARGIN 3e-2

/* A sliding row gets a gain along its slip if its impulse falls short of the true one by this
 * share, or if this share of its cap would stop its own two bodies. Either may come to rest. */
#define NOTABLE_SHORTFALL 0.1
#define LIGHT_SLIP 0.3

/* An impulse in a loop is taken for a stress between redundant rows if it would give the row's own
 * bodies this speed, and is this many times the last one. */
#define STRESS_SPEED 0.1
#define STRESS_GROWTH 1.5

/* Contacts ------------------------------------------------------------------------------------- */

/* Points this close touch. Their gaps are rounding, and closing them would only shift loads. */
#define TOUCHING_GAP 2e-5
/* Overlap deeper than this is pushed out. */
#define NOTABLE_OVERLAP 1e-4

/* A manifold is found again once its plane may be out by this much, and by this share of its gap.
 */
#define OUTDATED_GAP 2e-4
#define OUTDATED_SHARE 0.5

/* Times the estimate of a contact's error in wedge_allowance. */
#define WEDGE_MARGIN 1.5

/* Without any turning, such a contact may close at this share of its slip, up to CREEP. At rest it
 * must hold, or it would creep in and be pushed out for ever. */
#define WEDGE_SLOPE 0.02

/* A bounce may change a body's speed by this many times the most that the landing changed any. */
#define MOST_LEVERAGE 2

/* A blow is passed on from point to point only if it would give a point's own bodies no more than
 * this many times the fastest approach. A light body would have to rattle too often to stop a heavy
 * one. */
#define MOST_PASSED_SPEED 8

/* Projection ----------------------------------------------------------------------------------- */

/* A block's error counts in these, m and rad. Above one it is projected away after any substep, and
 * above the last figure at the end of a step. */
#define NOTABLE_LENGTH 2e-4
#define NOTABLE_ANGLE 4e-3
#define FINAL_ERROR 0.25

/* Beyond this, a projection allows for its own geometric stiffness. */
#define LARGE_ERROR 5

/* The most of a loop's error that a bias works on. Left alone, even an error this small would turn
 * a parallelogram inside out at its dead centre. */
#define BIASED_LOOP_LENGTH 2e-5

/* Projections follow each other up to this many times, while each leaves no more than this share.
 */
enum { MOST_PROJECTIONS = 3 };
#define PROJECTION_PROGRESS 0.9

/* A substep may leave the error this much larger before the contacts have to give way. */
#define MOST_OPENED 2.5

#define LARGEST_PROJECTED_TURN 0.5 /* rad: the rows mean little beyond */
#define LARGEST_PROJECTED_MOVE 10  /* times the largest correction: more comes from a wedge */

/* The gain of a motor that holds. It is well below a limit's, which must win. */
#define PROJECTED_MOTOR_GAIN 100

/* A substep is solved afresh if it gains this share more energy than was put in. That is looked for
 * only where a solve was rough or the error grew by one. */
#define NOTABLE_GAIN 0.01

/* Giving back angular momentum may raise a block's energy by this share in a second, beyond what
 * the step took from it. A projection changes the one without the other. */
#define RETURN_GAIN 0.05

/* Arcs ----------------------------------------------------------------------------------------- */

/* An arc is followed to within a share of the joint's levers, between two lengths, and to an angle.
 * What is left adds a little energy, so a block whose wobble is not being damped gets the last
 * share of those. */
#define ARC_SHARE 2e-4
#define LEAST_ARC_LENGTH 4e-6
#define MOST_ARC_LENGTH 2e-5
#define ARC_ANGLE 3e-5
#define FINE_ARCS 0.004

/* In those units. A correction leaves about a tenth of a small error, so one below the first figure
 * is not checked. Above the second, the iteration would not converge. */
#define SMALL_ARCS 10
#define WILD_ARCS 1000
#define SUDDEN_ARCS 100  /* the spins changed so much, as in a whip, that energy may have too */
#define ARC_PROGRESS 0.7 /* a correction must leave no more than this share */

/* In radians a substep. The predictor's series hold for swings up to the first, and for wheels that
 * spin by up to the second while they tilt by up to the third. The iteration on the gyroscopic
 * impulse is also stable up to the second. */
#define PREDICTED_SWING 0.5
#define PREDICTED_SPIN 1.5
#define PREDICTED_TILT 0.1

/* The share by which the gyroscopic impulse may raise a body's energy in a second. Smaller errors
 * come and go, and to cut off only their gains would brake the body. */
#define GYROSCOPIC_GAIN 0.02

/* A wheel has this share of the square of its spin about its hinge, and turns about that this many
 * times as fast as its carrier. */
#define WHEEL_SHARE 0.9
#define WHEEL_RATIO 3

/* Geometric stiffness -------------------------------------------------------------------------- */

/* An explicit step is stable up to the first strain, and is trusted with the second. A solve is
 * repeated with a new stiffness if a body's strain passes the stable one plus STRAIN_GROWTH times
 * the one that its stiffness was made for. */
#define STABLE_STRAIN 4
#define SAFE_STRAIN 2
#define STRAIN_GROWTH 2

/* The share of the way to a body's spin that its steady spin goes in a substep, and the most that
 * counts as steady, in radians a substep. */
#define STEADY_SPIN_RATE 0.2
#define FASTEST_STEADY_TURN 0.5

/* Stiffness may join at a body's spin up to this many times what a steady turn accounts for. */
#define STEADY_ALLOWANCE 1.5

/* The share of the stiffness that a body which touches something also has about its lever. Friction
 * would otherwise spin up a thin link about it. */
#define TWIST_STIFFNESS 0.02

/* In 1/rad: the most that a cone's rim is taken to curve. */
#define SHARPEST_RIM 30

/* The share of its bodies' reduced mass that a taut distance joint's stiffness may use up unaided.
 */
#define SAFE_SWAY 0.25

/* The share of the turning that taut distance joints have in common which is not damped. */
#define FREE_SWAY 0.9

/* The share of its largest inertia that a floating block is given about every axis, so that a
 * straight chain is not spun up about its own length to make good a small loss of momentum. */
#define LEAST_INERTIA_SHARE 1e-3

/* Crooked loops -------------------------------------------------------------------------------- */

/* For each joint, in rad. A loop that is out by less is true but for rounding. */
#define LEAST_CROOKEDNESS 2e-6f

/* More than this tilt in rad and this offset for each joint, or than the last figure in all, is
 * taken to be meant. */
#define MOST_TILT 0.02f
#define MOST_OFFSET 0.002f
#define LEAST_MEANT_DIMENSION 0.15f

/* A cycle is posed this many ways, so that no single pose can look crooked by chance. */
enum { CROOKED_POSINGS = 2 };

/* A joint's play is as large as its loop's error, up to these, in rad and m. Its length is its
 * angle on a lever of the last share of the loop's size, or of all of it if the loop is out by an
 * offset and not by a tilt. */
#define MOST_ANGULAR_PLAY 0.0075f
#define MOST_LINEAR_PLAY 5e-4f
#define PLAY_LEVER 0.1f

/* Less play than this would not be seen, and a loop's error is only estimated. */
#define LEAST_ANGULAR_PLAY 5e-5f
#define LEAST_LINEAR_PLAY 2e-5f

/* The play is used up by these shares of a weight, the second on a lever of the loop's size.
 * Stiffer springs would stall a weak motor. It is the weight on earth of the whole block, but of no
 * more than so many times the loop's own moving mass, so that a small linkage on a heavy vehicle
 * still runs. */
#define LINEAR_PLAY_LOAD 2.0f
#define ANGULAR_PLAY_LOAD 0.3f
#define PLAY_GRAVITY 10.0f
#define PLAY_MASS_RATIO 30.0f

/* An error of more than this many times the play is projected away. */
#define WIDEST_PLAY 3

/* A joint that is open by more than these, in rad and m, is so for its load and not for its loop's
 * error. A steady load then takes the last figure in substeps to open it by its play once more,
 * which is slow enough for projection to keep up. */
#define OVERLOADED_TILT (3.0 * MOST_ANGULAR_PLAY)
#define OVERLOADED_GAP (1.5 * MOST_OFFSET)
#define OVERLOADED_FIRMNESS 64
