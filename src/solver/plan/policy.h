/* Every number that the choice of treatment depends on. docs/solver.md has the rule itself. */
#pragma once

/* Work ----------------------------------------------------------------------------------------- */

/* What each thing costs in one substep. A unit is about one 6x6 product, or 7 ns in full lanes. A
 * bounded row or a contact is dear on the direct path, since it is iterated and may make the block
 * be factored again. */
enum {
    SN_WIDE_BODY_WORK = 2,
    SN_WIDE_JOINT_WORK = 3,
    SN_WIDE_GROUP_WORK = 2, /* for each group of rows besides the point */
    SN_WIDE_GEAR_WORK = 30, /* gears are not in lanes */
    SN_WIDE_CONTACT_WORK = 8,

    SN_DIRECT_BODY_WORK = 5,
    SN_DIRECT_JOINT_WORK = 4,
    SN_DIRECT_GROUP_WORK = 4, /* for locks and springs */
    SN_DIRECT_BOUNDED_WORK = 120,
    SN_DIRECT_GEAR_WORK = 20,
    SN_DIRECT_CONTACT_WORK = 150
};

/* Solving an island again after a break costs this besides, for each body, joint and contact. */
enum { SN_SETTING_UP_WORK = 80 };

/* An island that is one block gets this many products of fill for the square of its contacts
 * between moving bodies. A pile is cut in two by about the 2/3 power of them, and a cut costs its
 * cube. */
#define SN_FILL_WORK 0.5f

/* Direct work that any island may do in a substep without being charged. It covers a car, an arm or
 * a dozen contacts, for which exactness costs less than anyone would notice. */
#define SN_FREE_DIRECT_WORK 2600.0f

/* Each mechanism of an island has that much to stay direct with, up to this many. More share it. */
#define SN_FREE_MECHANISMS 4.0f

/* An overloaded island has this many contacts solved directly whatever wide would cost, since finer
 * substeps stiffen a light body under heavy ones but do not stop them rocking on it. */
#define SN_FREE_CONTACTS 192.0f

/* Finer substeps serve a pile of like masses well, if each body's girth is this many tolerances. It
 * gets only a few free contacts, and only to cure a rebound. */
#define SN_BULKY_TOLERANCES 50.0f
#define SN_FREE_LIKE_CONTACTS 8.0f

/* Direct leaves no error at all, so it is worth this many times the wide work that would only just
 * meet the tolerance. */
#define SN_DIRECT_WORTH 2.0f

/* But it is worth no more than this beyond that work, in a substep. One hard blow would otherwise
 * take a whole crowd there, and make the worst step several times the usual one. */
#define SN_MOST_DIRECT_PREMIUM 10000.0f

/* A direct part of a wide island counts this many times its work: it takes in its neighbours, has
 * lanes to itself, and makes the whole island wait for it in every pass. */
#define SN_BORDERED_PENALTY 4.0f

/* An island with more contacts between moving bodies is a pile. A block within it has borders on
 * all sides, so it is charged for that penalty, and takes in only the contacts that need it. */
enum { SN_PILE_CONTACTS = 192 };

/* Loose bodies can be such a part only if each demands this many times the level's substeps. */
#define SN_OUTLIER_DEMAND 2.0f

/* In m/s. A loaded body that moves faster meets new neighbours before they can be treated. */
#define SN_DRIVEN_SPEED 0.25f

/* The share of the budget that errors within SN_PEAK_TOLERANCES may use. The rest is kept for
 * impacts and overloads, so that the usual step stays well under the worst one. */
#define SN_ROUTINE_SHARE 0.25f

/* Posed mechanisms are solved directly whatever their loads, as long as all but the largest of one
 * make take no more than this share of the budget. By default that makes four humanoids. */
#define SN_POSED_SHARE 0.14f

/* In m/s. One that is already wide waits until a part of it moves this fast, which hides the change
 * of its pose. A motor at its cap between slower bodies has stalled. */
#define SN_HIDING_SPEED 0.25f

/* In m. The give of an anchored mechanism's servo counts at the arm of its load, up to this. */
#define SN_LONGEST_ARM 2.0f

/* A finer level is paid for the whole island, so one struck limb could double the work of a heap.
 * An island's demands are urgent only past 1 + this times the share of the budget that doubling its
 * substeps would take. Below that they are routine. */
#define SN_PATIENCE 2.0f

/* The 6x6 products that a mechanism's factorisation may take: a floor, plus so many for each joint,
 * or more if direct is forced. A chain takes 1 for each joint, a 10 x 10 net about 10. One that is
 * denser gets an extra that holds a 20 x 20 net, unless it has too many joints ever to fit. */
enum {
    SN_BASE_PRODUCTS = 3000,
    SN_JOINT_PRODUCTS = 16,
    SN_FORCED_JOINT_PRODUCTS = 200,
    SN_DENSE_PRODUCTS = 40000,
    SN_MOST_DENSE_JOINTS = 2500
};

/* Contacts between moving bodies that one block takes in. The fill of a pile's factor grows faster
 * than its contacts do, and is only estimated beforehand, so even those that are paid for have a
 * limit. Of the others a block takes an allowance, plus one for every so many joints, reaching so
 * many bodies deep. Contacts between two mere neighbours matter least, and stop sooner. */
enum {
    SN_MOST_BLOCK_CONTACTS = 512,
    SN_CONTACT_ALLOWANCE = 64,
    SN_JOINTS_FOR_A_CONTACT = 8,
    SN_BLOCK_REACH = 4,
    SN_NEIGHBOUR_ALLOWANCE = 16
};

/* Errors --------------------------------------------------------------------------------------- */

/* An error that is over in a few substeps may be this many tolerances. */
#define SN_PEAK_TOLERANCES 10.0f

/* A joint that folds to its limit is only a rough guess at a blow. It asks for no more than this
 * multiple of the substeps, and only the first doubling, which does the most good, is urgent. */
#define SN_MOST_FOLDING 4.0f
#define SN_URGENT_FOLDING 2.0f

/* A mass M that is stopped through a wide row on a body of mass m goes on for about this many times
 * sqrt(M / m) - 1 substeps. The row's damping keeps it below the 2 / pi of a bare spring. */
#define SN_STOPPING_SUBSTEPS 0.6f

/* In m/s. Bodies that close more slowly than this rest on each other, and their loads tell all. */
#define SN_RESTING_SPEED 0.01f

/* A stopped body does not hold back all of its mechanism at once, as the joints swing: no more than
 * this many times its own mass. */
#define SN_MOST_STOPPED_RATIO 25.0f

/* A body can stop this many times its mass before it is crushed any more than a like one would. */
#define SN_LIKE_MASS_RATIO 3.0f

/* Sweeps leave a share of a blow unsolved when it passes through a lighter body, and the heavy one
 * rebounds however fine the substeps are. Drops show about this share of its speed for each time
 * that it outweighs the other, up to the most. */
#define SN_REBOUND_SHARE 0.07f
#define SN_MOST_REBOUND_SHARE 0.25f

/* In m/s^2. A rebound's error is the height that it would reach on earth. */
#define SN_REBOUND_GRAVITY 9.81f

/* A corner of a flat body gives about this many times as easily as its centre, since the body
 * tilts. */
#define SN_CORNER_MOBILITY 3.5f

/* A node that meets one this many times as heavy, or bears that one's weight on earth, is left to
 * be crushed. If it were rigid and slippery, it would be squirted out at hundreds of times their
 * speed.
 */
#define SN_CRUSHING_RATIO 2e4f
#define SN_CRUSHING_GRAVITY 10.0f

/* In m. A contact's tolerance falls in proportion on a body of less girth than this, since a stack
 * tips by its sinking over its width. It stops at a share that any body's own weight stays within.
 */
#define SN_THIN_GIRTH 0.025f
#define SN_LEAST_TOLERANCE_SHARE 0.2f

/* In rad/s. Two bodies that press on each other tumble if their spins differ by more. */
#define SN_TUMBLING 0.1f

/* An island starts to churn when this share of its loaded contacts tumble, and this many more. With
 * twice that, its loose bodies may give by the share of their girths, up to so many tolerances. */
#define SN_CHURNING_SHARE 0.125f
#define SN_FEWEST_CHURNING 12.0f
#define SN_CHURNING_GIVE 0.25f
#define SN_CHURNING_TOLERANCES 100.0f

/* In radians a substep. Rows are linear, and a mechanism whose levers turn further loses power. */
#define SN_MOST_TURN 0.2f

/* A body wobbles if its spin is further from its angular momentum than the first angle, which is
 * well above rounding. It may then turn by the second in a substep: the direct path finds its
 * gyroscopic impulse only up to 1.5 rad, and past that the wobble grows. */
#define SN_LEAST_WOBBLE 1e-4f
#define SN_MOST_WOBBLING_TURN 1.0f

/* An anchor nearer to the axis of spin than this share of its body's radius of gyration counts only
 * in part, so that one which is on the axis but for rounding counts for nothing. */
#define SN_SHORT_LEVER 0.1f

/* An implicit substep h adds h w / 2 to a spring's damping ratio. It may add the spring's own ratio
 * plus this, which costs an undamped one 6% of its speed in a quarter of a swing. */
#define SN_STRAY_DAMPING 0.04f

/* In m and rad. A stiff spring that is further than this from its target is wound up. */
#define SN_WOUND_LENGTH 0.01f
#define SN_WOUND_ANGLE 0.05f

/* A mechanism is posed if motors hold more than this share of its joints. */
#define SN_HELD_SHARE 0.25f

/* A motor that only drags is mere friction, unless it can give its whole mechanism this
 * acceleration, a quarter of a weight on earth. A torque is taken to act on this lever. */
#define SN_HOLDING_ACCELERATION 2.5f /* m/s^2 */
#define SN_HOLDING_LEVER 0.25f       /* m */

/* Hysteresis ----------------------------------------------------------------------------------- */

/* In s. A demand fades over this time, which bridges the gaps between the blows of one landing. */
#define SN_DEMAND_MEMORY 0.05f

/* In s. A routine demand grows no faster than by its own size in this time, so that a load has to
 * last before it is held to the tolerance itself. */
#define SN_DEMAND_RISE 0.08f

/* Demands are cut off here, so that a vast one fades as soon as a large one. */
#define SN_MOST_DEMAND 32.0f

/* A treatment is given up only when the case for another is this many times as strong as it would
 * have to be otherwise. */
#define SN_HYSTERESIS 1.25f

/* In s. A node's stiffness may change by its own size in the first time, or so that its sag changes
 * by one tolerance in the second, whichever is faster. */
#define SN_EASING_TIME 0.15f
#define SN_SAGGING_TIME 0.4f

/* Below the stiffness for this many times its lasting demand, it softens by its own size in this
 * time, in s, which is long beside any bounce. */
#define SN_HELD_DEMAND 2.0f
#define SN_SOFTENING_TIME 3.0f

/* A posed mechanism of no more bodies than this bounces so quickly that its rows and servos damp
 * more than could be pumped. Its loads come and go with every stride, so it is not held back while
 * it moves. */
enum { SN_MOST_QUICK_BODIES = 32 };

/* Coupled loops -------------------------------------------------------------------------------- */

/* As shares of their size. Two loops that miss moving together by less than the first are true but
 * for rounding. By more than the second, plus the offset in m, they are meant to be a structure. */
#define SN_LEAST_LOOP_MISFIT 2e-6f
#define SN_MOST_LOOP_MISFIT 0.015f
#define SN_MOST_LOOP_OFFSET 0.005f

/* Their joints' play is this many times the misfit, which shows only part of the error in any one
 * pose. It is kept in steps of this many m. */
#define SN_SLACK_FOR_MISFIT 6.0f
#define SN_SLACK_STEP 1e-4f

/* Lumps ---------------------------------------------------------------------------------------- */

/* A lump has a fixed cost of about what this many welds take on the direct path. Bodies that fewer
 * hold together are left as they are. */
enum { SN_FEWEST_LUMP_WELDS = 8 };

/* In m and rad. A weld that is open by more is still being closed by the solver. A lump's
 * member that is out of place by no more than that gap is put there at once. */
#define SN_SEATED_GAP 0.0005
#define SN_SEATED_ANGLE 0.002

/* A weld that closes a loop may be left open by this share of those, and so stays seated. */
#define SN_AGREEING_SHARE 0.8

/* The solver closes this many open welds between lumps cheaply and exactly. More would put heavy
 * lumps on the wide path, which cannot hold them. The lump then takes in the open welds too, and
 * glides to its shape. If they cannot be closed, the mechanism has no lumps. */
enum { SN_MOST_OPEN_WELDS = 32 };

/* A lump glides at this speed, which is less than contacts push out at, plus this rate times the
 * way that is left. */
#define SN_GLIDE_SPEED 0.5f /* m/s */
#define SN_GLIDE_RATE 3.0f  /* 1/s */

/* Weld loads are good enough when their error is this share of them, in the mean square. */
#define SN_LOAD_ACCURACY 0.001

/* A weld's load is known well enough to break it when the error is this share of its threshold. */
#define SN_BREAK_ACCURACY 0.02

/* The iterations for a lump's weld loads in one step. While no weld may be at its threshold it gets
 * the usual work, counted in springs, but never fewer than the least. The next step goes on from
 * there. */
enum { SN_LEAST_LOAD_ITERATIONS = 3, SN_MOST_LOAD_ITERATIONS = 40, SN_USUAL_LOAD_WORK = 12000 };

/* The work of a step for each member and each weld of a lump, and for each spring in an iteration.
 */
enum { SN_MEMBER_WORK = 12, SN_WELD_WORK = 10, SN_SPRING_WORK = 4 };

/* Patches -------------------------------------------------------------------------------------- */

/* Fewer contacts than this cost little, and are left as they are. */
enum { SN_FEWEST_PATCH_CONTACTS = 8 };

/* The members' normals are within this many rad of the first's, and their points within this share
 * of the tolerance of one plane. */
#define SN_PATCH_ANGLE 0.01f
#define SN_PATCH_FLATNESS 0.2f

/* A plane that slips faster than this many m/s is halved up to so many
 * times, while the parts keep so many contacts. */
#define SN_PATCH_SLIP 0.1f
enum { SN_MOST_PATCH_CUTS = 6, SN_FEWEST_CELL_CONTACTS = 4 };

/* In m^2. A load that is spread over less has no lever to resist a twist with. */
#define SN_LEAST_PATCH_SPREAD 1e-8

/* The work of a step for each member. */
enum { SN_PATCH_MEMBER_WORK = 16 };
