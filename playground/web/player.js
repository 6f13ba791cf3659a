// Runs the open scene in real time and keeps the picture up with it.
import { Dragger } from './dragger.js';
import { Driver } from './driver.js';
import { Readout } from './readout.js';
import { DRAW } from './simulation.js';
import { notify } from './widgets.js';

/** After a longer frame the simulation slows down rather than fall ever further behind. */
const LONGEST_FRAME = 0.1;

/** With more joints than this, their frames and limits would hide a measured scene. */
const FEW_JOINTS = 8;

export class Player extends EventTarget {
  paused = false;
  speed = 1;
  /** SN_DRAW_ bits. */
  overlays = 0;

  driver = new Driver();

  #readout = new Readout();
  #pausedAtEnd = false;
  #steppedSinceFrame = false;
  #owed = 0;
  #lineScale = 0.2;

  /**
   * Sends "change" when the scene, its settings or the pause have changed.
   * @param {import('./simulation.js').Simulation} simulation
   * @param {import('./stage.js').Stage} stage
   * @param {number} scene
   */
  constructor(simulation, stage, scene) {
    super();
    this.simulation = simulation;
    this.stage = stage;
    this.dragger = new Dragger(simulation, stage);
    simulation.open(scene, 0);
    this.status = simulation.status();
    this.#adopt(true);
  }

  get info() {
    return this.simulation.scenes[this.status.scene];
  }

  /** Whether the keys and the pad steer something. */
  get steered() {
    return Boolean(this.info.exhibit?.action);
  }

  /** Takes up a world that has just been opened or loaded. @param {boolean} isNewScene */
  #adopt(isNewScene) {
    this.status = this.simulation.status();
    notify('');
    this.#readout.clear();
    this.driver.forgetTaps();
    this.stage.cast.forget();
    this.stage.cast.follow(this.simulation, 0);
    const { exhibit } = this.info;
    if (isNewScene) {
      if (exhibit) this.stage.lookFrom(exhibit.eye, exhibit.target);
      else this.stage.lookAtCast();
      this.dragger.strength = exhibit?.pull ?? 500;
      const bare = !exhibit && this.status.joints <= FEW_JOINTS;
      this.#lineScale = exhibit?.limitScale || this.stage.distance / (bare ? 16 : 40);
      this.overlays = bare ? DRAW.joints | DRAW.limits : exhibit?.limitScale ? DRAW.limits : 0;
    }
    this.changed();
  }

  changed() {
    this.status = this.simulation.status();
    this.stage.stale = true;
    this.dispatchEvent(new Event('change'));
  }

  /** A pause at the end of a measured scene is not the user's, so it does not carry over. */
  #leaveEnd() {
    if (this.#pausedAtEnd) this.paused = this.#pausedAtEnd = false;
  }

  /** @param {number} scene */
  open(scene) {
    this.#leaveEnd();
    this.simulation.open(scene, this.status.solver);
    this.#adopt(true);
  }

  /** Starts again, with an exhibit's knobs and camera where they are. */
  reset(solver = this.status.solver) {
    const { scene, knobs } = this.simulation.status();
    this.#leaveEnd();
    this.simulation.open(scene, solver);
    knobs.forEach((value, i) => this.simulation.turnKnob(i, value));
    this.#adopt(!this.info.exhibit);
  }

  /** A measured scene starts again, since it is judged on one solver. @param {number} solver */
  setSolver(solver) {
    if (this.info.exhibit) {
      this.simulation.setSolver(solver);
      this.changed();
    } else if (solver !== this.status.solver) {
      this.reset(solver);
    }
  }

  /** @param {ArrayBuffer} file @returns {string} why it was refused, or nothing */
  load(file) {
    const refusal = this.simulation.load(file);
    if (!refusal) this.#adopt(this.simulation.status().scene !== this.status.scene);
    return refusal;
  }

  /** @param {boolean} paused */
  setPaused(paused) {
    this.paused = paused;
    this.#pausedAtEnd = false;
    this.changed();
  }

  step() {
    const before = this.status;
    this.dragger.pull();
    this.driver.steer(this.simulation, this.stage.ahead);
    const start = performance.now();
    this.simulation.step();
    const cost = performance.now() - start;
    this.status = this.simulation.status();
    this.#readout.record(this.status, cost);
    this.#steppedSinceFrame = true;
    this.stage.stale = true;
    const { broken, error, ended, disturbed, time } = this.status;
    if (broken && !before.broken) notify(`A joint broke at ${time.toFixed(2)} s`);
    if (error) {
      this.setPaused(true);
    } else if (ended && !before.ended && !disturbed && !this.paused) {
      this.setPaused(true);
      this.#pausedAtEnd = true;
    }
  }

  /** @param {number} seconds since the last frame */
  frame(seconds) {
    const { dt } = this.status;
    this.#owed = this.paused ? 0 : this.#owed + Math.min(seconds, LONGEST_FRAME) * this.speed;
    // Aiming for half a step in hand keeps a 60 Hz screen at one step a frame despite jitter.
    for (; this.#owed > dt / 2 && !this.paused; this.#owed -= dt) this.step();
    if (!this.stage.stale) return;

    const { followed, heading } = this.status;
    this.stage.cast.follow(this.simulation, this.stage.distance);
    // A camera that followed what the mouse holds would carry the mouse along, without end.
    if (this.#steppedSinceFrame && !this.dragger.holding && !this.info.exhibit)
      this.stage.keepCastInView();
    this.#steppedSinceFrame = false;
    if (followed && !this.dragger.holding) this.stage.chase(followed, heading);
    this.stage.overlay.show(this.simulation.lines(this.overlays, this.#lineScale));
    this.stage.render();
    this.#readout.show(this.info, this.status);
  }
}
