// Materials for the paints of scenes/show/exhibit.h, with textures drawn on the spot.
import * as THREE from 'three';

export const PAINT = {
  plain: 0,
  stone: 1,
  steel: 2,
  wood: 4,
  brick: 5,
  orange: 6,
  tyre: 8,
  gear: 9,
  rack: 10,
  link: 11,
};
export const SKY = 0xdfe7f0;

/** @param {number} size @param {(pen: CanvasRenderingContext2D) => void} draw */
function tile(size, draw) {
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  draw(/** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')));
  const texture = new THREE.CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.anisotropy = 8;
  return texture;
}

/** Four squares of a metre. */
const squares = tile(256, (pen) => {
  pen.fillStyle = '#8d9db0';
  pen.fillRect(0, 0, 256, 256);
  for (let i = 0; i < 4; i++) {
    pen.fillStyle = i % 3 ? '#aebccc' : '#a5b4c6';
    pen.fillRect((i % 2) * 128 + 1, (i >> 1) * 128 + 1, 126, 126);
  }
});
squares.repeat.set(0.5, 0.5);

/** Three strands, laid round each other. */
const strands = tile(96, (pen) => {
  for (let y = 0; y < 96; y++) {
    for (let x = 0; x < 96; x++) {
      pen.fillStyle = `hsl(36 48% ${26 + 38 * Math.abs(Math.sin(((x + y) * Math.PI) / 32))}%)`;
      pen.fillRect(x, y, 1, 1);
    }
  }
});

/** @param {number} color */
const solid = (color, roughness = 0.55, metalness = 0) =>
  new THREE.MeshStandardMaterial({ color, roughness, metalness });

export const ground = new THREE.MeshStandardMaterial({ map: squares, roughness: 1 });
export const rope = new THREE.MeshStandardMaterial({ map: strands, roughness: 0.9 });
export const glass = new THREE.MeshStandardMaterial({
  color: 0x35c2ff,
  roughness: 0.1,
  transparent: true,
  opacity: 0.3,
  depthTest: false,
  depthWrite: false,
});

/** By paint. */
export const paints = [
  solid(0x4a8fe0),
  solid(0x8b96a3, 0.9),
  solid(0xb9c2cc, 0.38, 0.45),
  solid(0x39424e, 0.35, 0.6),
  solid(0xc8935a, 0.75),
  solid(0xc65a3c, 0.85),
  solid(0xff7d26, 0.42),
  solid(0x2f7be0, 0.42),
  solid(0x22262c, 0.85),
  solid(0xe8b84a, 0.36, 0.55),
  solid(0x6f7b89, 0.38, 0.6),
  solid(0x77828f, 0.32, 0.7),
  solid(0xe0182d, 0.25),
  glass,
  solid(0x5f9a3a, 0.6),
];

/** @param {number} radius */
export const isPinion = (radius) => radius < 0.25;

/** @param {number[]} colors */
const rough = (...colors) => colors.map((color) => solid(color, 0.85));

/** Neighbours of these paints take different shades, so that they can be told apart. */
const shades = new Map([
  [PAINT.brick, rough(0xc65a3c, 0xd46d48, 0xb54e36, 0xcc6446, 0xdb7b55)],
  [PAINT.wood, rough(0xc8935a, 0xa9763f, 0xd4a46c, 0xb58149, 0xbf8d58)],
]);

/** @param {number} paint @param {number} index the shape's */
export function materialFor(paint, index) {
  const choices = shades.get(paint);
  return choices?.[(index + (index >> 3)) % choices.length] ?? paints[paint] ?? paints[PAINT.plain];
}
