// The WebAssembly module behind plain JavaScript. bridge/bridge.h is the other side.

/**
 * @typedef {{name: string, unit: string, lower: number, upper: number, value?: number,
 *   endsRigid?: boolean}} Quantity
 * @typedef {{title: string, action: string, eye: number[], target: number[], pull: number,
 *   limitScale: number, knobs: Quantity[]}} Exhibit
 * @typedef {{name: string, summary: string, seconds: number, hasWideBounds: boolean,
 *   exhibit?: Exhibit}} SceneInfo
 * @typedef {{scene: number, solver: number, substeps: number, time: number, dt: number,
 *   error: string, disturbed: boolean, ended: boolean, simd: number, bodies: number,
 *   joints: number, broken: number, awake: number, wide: number, direct: number, force: number,
 *   torque: number, gap: number, angle: number, knobs: number[], figures: Quantity[],
 *   followed?: number[], speed?: number, heading?: number[]}} Status
 * @typedef {{x: number, y: number, z: number}} Vector
 */

export const DRAW = { joints: 4, limits: 8 };
export const SIMD = { best: 0, portable: 1, wasm: 5 };
export const SOLVER = { auto: 0, wide: 1, direct: 2 };

/** Fails with a message for the user. @param {string} url */
async function compile(url) {
  const bytes = await fetch(url)
    .then((response) => {
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return response.arrayBuffer();
    })
    .catch((cause) => {
      throw new Error(`${url} could not be fetched: ${cause.message}.`, { cause });
    });
  return WebAssembly.compile(bytes).catch((cause) => {
    throw new Error(`${url} is damaged, or this browser lacks WebAssembly SIMD.`, { cause });
  });
}

/** @param {string} url */
export async function loadSimulation(url) {
  // The library reads a clock for its statistics. The C library links the rest but never calls it.
  const notSupported = () => 58;
  /** @type {Record<string | symbol, Function>} */
  const system = {
    /** @type {(clock: number, precision: bigint, result: number) => number} */
    clock_time_get(_clock, _precision, result) {
      const now = BigInt(Math.round(performance.now() * 1e6));
      new DataView(simulation.memory.buffer).setBigUint64(result, now, true);
      return 0;
    },
  };
  const imports = new Proxy({}, { get: (_, name) => system[name] ?? notSupported });
  const instance = await WebAssembly.instantiate(await compile(url), {
    wasi_snapshot_preview1: imports,
  });
  const simulation = new Simulation(instance.exports);
  return simulation;
}

export class Simulation {
  /** @type {Record<string, Function>} */
  #call;

  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    this.#call = /** @type {Record<string, Function>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#call._initialize();
    /** @type {SceneInfo[]} */
    this.scenes = JSON.parse(this.#text(this.#call.describe_scenes()));
  }

  /** A copy, since the next call may reuse or move the memory. @param {number} parcel */
  #bytes(parcel) {
    const [size, data] = new Uint32Array(this.memory.buffer, parcel, 2);
    return this.memory.buffer.slice(data, data + size);
  }

  /** @param {number} parcel */
  #text(parcel) {
    return new TextDecoder().decode(this.#bytes(parcel));
  }

  /** @param {number} scene @param {number} solver */
  open(scene, solver) {
    this.#call.open_scene(scene, solver);
  }

  step() {
    this.#call.step();
  }

  /** @returns {Status} */
  status() {
    return JSON.parse(this.#text(this.#call.describe_status()));
  }

  /** @param {number} solver */
  setSolver(solver) {
    this.#call.set_solver(solver);
  }

  /** @param {number} knob @param {number} value */
  turnKnob(knob, value) {
    this.#call.turn_knob(knob, value);
  }

  /**
   * @param {number} throttle @param {number} steering @param {boolean} action
   * @param {Vector} ahead the level direction in which the camera looks
   */
  steer(throttle, steering, action, ahead) {
    this.#call.steer(throttle, steering, action, ahead.x, ahead.z);
  }

  /**
   * @param {Vector} from @param {Vector} way
   * @returns {number} the fraction of the way at which a body was caught, or -1
   */
  grab(from, way) {
    return this.#call.grab(from.x, from.y, from.z, way.x, way.y, way.z);
  }

  /** @param {Vector} to @param {number} force */
  pull(to, force) {
    this.#call.pull(to.x, to.y, to.z, force);
  }

  release() {
    this.#call.release();
  }

  shapes() {
    return new Float32Array(this.#bytes(this.#call.view_shapes()));
  }

  /** @param {number} shape its place in the last list of shapes */
  triangles(shape) {
    return new Float32Array(this.#bytes(this.#call.view_triangles(shape)));
  }

  /** Each rope's tube, with position, normal and uv interleaved. @param {number} leastRadius */
  ropes(leastRadius) {
    const bytes = this.#bytes(this.#call.view_ropes(leastRadius));
    const tubes = [];
    for (let at = 0; at < bytes.byteLength;) {
      const [vertexCount, indexCount] = new Float32Array(bytes, at, 2);
      const vertices = new Float32Array(bytes, at + 8, 8 * vertexCount);
      const indices = new Uint32Array(bytes, at + 8 + vertices.byteLength, indexCount);
      tubes.push({ vertices, indices });
      at = indices.byteOffset + indices.byteLength;
    }
    return tubes;
  }

  /** @param {number} what SN_DRAW_ bits @param {number} scale */
  lines(what, scale) {
    return new Float32Array(this.#bytes(this.#call.view_lines(what, scale)));
  }

  save() {
    return this.#bytes(this.#call.save());
  }

  /** @param {ArrayBuffer} file @returns {string} why it was refused, or nothing */
  load(file) {
    const inbox = this.#call.open_inbox(file.byteLength);
    new Uint8Array(this.memory.buffer, inbox).set(new Uint8Array(file));
    return this.#text(this.#call.load());
  }

  /** @param {number} simd */
  determinismHash(simd) {
    return BigInt.asUintN(64, this.#call.determinism_hash(simd)).toString(16).padStart(16, '0');
  }
}
