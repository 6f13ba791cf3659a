/* One line for each scene, in the demo's order: SCENE(x) lists x_scene. */

/* Spikes */

/* Under load */

/* Kits */

/* To look at */
