// The library's debug drawing, over the scene: thick lines, and a tinted fan inside each limit.
import * as THREE from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';

const LINE_FLOATS = 10;
const INK = { first: 4, limit: 10, reached: 11 };

/** Contact, three axes, rigid, turning, limit, limit reached, force, mouse. */
const COLORS = [
  0xe0218a, 0xe5484d, 0x1fa855, 0x2f6fed, 0x303842, 0xf2b01e, 0x0aa5a0, 0xf03e3e, 0x8b3dff,
  0x171c24,
].map((color) => new THREE.Color(color).toArray());

export class Overlay extends THREE.Group {
  #lines = new LineSegments2(
    new LineSegmentsGeometry(),
    new LineMaterial({ vertexColors: true, linewidth: 2.5, depthTest: false, transparent: true }),
  );
  #fans = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshBasicMaterial({
      vertexColors: true,
      transparent: true,
      opacity: 0.16,
      side: THREE.DoubleSide,
      depthWrite: false,
    }),
  );

  constructor() {
    super();
    this.#lines.renderOrder = 1;
    this.add(this.#fans, this.#lines);
  }

  /** @param {Float32Array} lines as bridge/view.c lays them out */
  show(lines) {
    this.visible = lines.length > 0;
    if (!this.visible) return;
    const [ends, endColors, corners, cornerColors] = /** @type {number[][]} */ ([[], [], [], []]);
    for (let at = 0; at < lines.length; at += LINE_FLOATS) {
      const ink = lines[at];
      const color = COLORS[ink - INK.first];
      ends.push(...lines.subarray(at + 1, at + 7));
      endColors.push(...color, ...color);
      if (ink !== INK.limit && ink !== INK.reached) continue;
      corners.push(...lines.subarray(at + 1, at + 10));
      cornerColors.push(...color, ...color, ...color);
    }
    this.#lines.geometry.dispose();
    this.#lines.geometry = new LineSegmentsGeometry().setPositions(ends).setColors(endColors);
    this.#fans.geometry.dispose();
    this.#fans.geometry = new THREE.BufferGeometry()
      .setAttribute('position', new THREE.Float32BufferAttribute(corners, 3))
      .setAttribute('color', new THREE.Float32BufferAttribute(cornerColors, 3));
  }
}
