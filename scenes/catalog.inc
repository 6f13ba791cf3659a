/* One line for each scene, in the demo's order: SCENE(x) lists x_scene. */

/* Spikes */
SCENE(weld)
SCENE(weld_capture)
SCENE(soft_weld)
SCENE(clamp)
SCENE(point)
SCENE(distance)
SCENE(hold)
SCENE(cone)
SCENE(shoulder)
SCENE(shoulder_drive)
SCENE(reach)
SCENE(muscle)
SCENE(drive)
SCENE(locked)
SCENE(toggles)
SCENE(wall)

/* Under load */
SCENE(chain_hang)
SCENE(chain_swing)
SCENE(chain_long)
SCENE(chain_snap)
SCENE(cantilever)
SCENE(crane)
SCENE(gears)
SCENE(wheel)
SCENE(car)
SCENE(car_fast)
SCENE(anvil)
SCENE(bridge)
SCENE(bridge_drop)

/* Kits */

/* To look at */
