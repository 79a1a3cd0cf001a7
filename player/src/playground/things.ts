/** What stands in the playground, as it is seen. */
import {
  BoxGeometry,
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  DodecahedronGeometry,
  ExtrudeGeometry,
  type Group,
  Shape,
  SphereGeometry,
  Vector2,
} from "three";
import { chance } from "../game/chance";
import { inked, piece } from "../game/drawing/toon";
import { ahead, distance } from "../game/place/ground";
import { clearance, FENCE, MAT, MEADOW, OBSTACLES, type Obstacle } from "./meadow";

const PAINT = {
  cream: "#fffaee",
  red: "#d93a2b",
  yellow: "#ffd23f",
  wood: "#e2ac62",
  darkWood: "#b97c3e",
  bark: "#94623a",
  bricks: ["#d9694a", "#e07d58", "#c95a40"],
  leaves: ["#4fa85c", "#63b962", "#3f9858"],
  grass: "#5fa548",
  stone: "#b9b6bd",
  dark: "#332b38",
};
const PICKETS = 190;
const TUFTS = 420;
const FLOWERS = 90;

type Maker = (thing: Required<Obstacle>, random: () => number) => BufferGeometry[];

function block(width: number, height: number, depth: number, x: number, y: number, z: number) {
  return new BoxGeometry(width, height, depth).translate(x, y, z);
}

/** A board with a pointed top, standing on the ground. */
function gable(width: number, eaves: number, height: number, depth: number): BufferGeometry {
  const half = width / 2;
  const corners = [
    [-half, 0],
    [half, 0],
    [half, eaves],
    [0, height],
    [-half, eaves],
  ];
  const outline = new Shape(corners.map(([x, y]) => new Vector2(x, y)));
  return new ExtrudeGeometry(outline, { depth, bevelEnabled: false }).translate(0, 0, -depth / 2);
}

function foliage(radius: number, y: number, random: () => number): BufferGeometry[] {
  return Array.from({ length: 8 }, (_, i) => {
    const { x, z } = ahead(
      { x: 0, z: 0 },
      i + 0.4 * random(),
      i < 6 ? 0.52 * radius : 0.15 * radius,
    );
    const ball = new SphereGeometry(radius * (0.44 + 0.14 * random()), 18, 12);
    return piece(
      ball.translate(x, y + radius * (i < 6 ? 0.15 * random() : 0.5), z),
      PAINT.leaves[i % 3],
    );
  });
}

const MAKERS: Record<Obstacle["kind"], Maker> = {
  kennel: ({ width, depth, height }) => {
    const eaves = 0.6 * height;
    const pitch = Math.atan2(height - eaves, width / 2);
    const roof = [1, -1].flatMap((side) =>
      [0, 1, 2].map((row) => {
        const board = block(
          0.34,
          0.05,
          depth + 0.2,
          side * (0.15 + 0.3 * row),
          0.05 - 0.012 * row,
          0,
        );
        return piece(board.rotateZ(-side * pitch).translate(0, height, 0), PAINT.red);
      }),
    );
    const arch = new CylinderGeometry(0.27, 0.27, 0.03, 24).rotateX(Math.PI / 2);
    return [
      piece(gable(width, eaves, height, depth), PAINT.yellow),
      piece(block(0.54, 0.5, 0.03, 0, 0.25, depth / 2), PAINT.dark, 0),
      piece(arch.translate(0, 0.5, depth / 2), PAINT.dark, 0),
      piece(block(0.36, 0.11, 0.03, 0, 0.92, depth / 2), PAINT.cream),
      ...roof,
    ];
  },
  wall: ({ width, depth, height }, random) => {
    const [rows, columns] = [4, 7];
    const [long, tall] = [width / columns, (height - 0.06) / rows];
    const bricks = Array.from({ length: rows * (columns + 1) }, (_, i) => {
      const [row, column] = [i % rows, Math.floor(i / rows)];
      const [from, to] = [0, 1].map(
        (end) => Math.min(columns, Math.max(0, column + end - (row % 2) / 2)) * long,
      );
      const brick = block(
        to - from - 0.025,
        tall - 0.025,
        depth,
        (from + to - width) / 2,
        (row + 0.5) * tall,
        0,
      );
      return to > from ? [piece(brick, PAINT.bricks[Math.floor(3 * random())], 0.6)] : [];
    });
    return [
      ...bricks.flat(),
      piece(block(width - 0.05, height - 0.06, depth - 0.04, 0, height / 2 - 0.03, 0), PAINT.cream),
      piece(block(width + 0.08, 0.06, depth + 0.08, 0, height - 0.03, 0), PAINT.cream),
    ];
  },
  crate: ({ width }) => {
    const [slat, half] = [0.13 * width, width / 2];
    const sides = [0, 1, 2, 3].flatMap((side) =>
      [
        block(slat, width, slat, half - slat / 2, half, half - slat / 2),
        block(width - 2 * slat, slat, slat, 0, slat / 2, half - 0.6 * slat),
        block(width - 2 * slat, slat, slat, 0, width - slat / 2, half - 0.6 * slat),
        block(1.1 * width, slat, slat, 0, 0, 0)
          .rotateZ(Math.PI / 4)
          .translate(0, half, half - 0.75 * slat),
      ].map((board) => piece(board.rotateY((side * Math.PI) / 2), PAINT.wood, 0.8)),
    );
    return [
      piece(block(width - slat, width - 0.02, width - slat, 0, half, 0), PAINT.darkWood),
      ...sides,
    ];
  },
  tree: ({ width, height }, random) => [
    piece(
      new CylinderGeometry(0.3 * width, width / 2, height, 12).translate(0, height / 2, 0),
      PAINT.bark,
    ),
    ...foliage(1.35, height + 0.2, random),
  ],
  bush: ({ width }, random) => foliage(width / 2, 0.2 * width, random),
  rock: ({ width, height }) => [
    piece(
      new DodecahedronGeometry(0.54)
        .scale(width, 1.6 * height, width)
        .translate(0, 0.2 * height, 0),
      PAINT.stone,
    ),
  ],
};

function fence(): BufferGeometry[] {
  const { radius, height } = FENCE;
  const picket = piece(
    gable(0.13, height - 0.09, height, 0.03).translate(0, 0, radius),
    PAINT.cream,
    0.75,
  );
  const span = (2 * Math.PI * radius) / PICKETS;
  const rails = [0.3, 0.68].map((share) =>
    piece(block(span, 0.05, 0.02, 0, share * height, radius + 0.03), PAINT.cream, 0.6),
  );
  return Array.from({ length: PICKETS }, (_, i) =>
    [picket, ...rails].map((part) => part.clone().rotateY((2 * Math.PI * i) / PICKETS)),
  ).flat();
}

function plants(random: () => number): BufferGeometry[] {
  const blade = new ConeGeometry(0.012, 0.08, 3, 1, true).translate(0, 0.04, 0);
  const tuft = [-1, 0, 1].map((lean) =>
    piece(
      blade
        .clone()
        .rotateZ(0.5 * lean)
        .translate(-0.012 * lean, 0, 0),
      PAINT.grass,
      0,
    ),
  );
  const petals = new CylinderGeometry(0.036, 0.02, 0.012, 7).translate(0, 0.035, 0);
  const heart = piece(
    new CylinderGeometry(0.013, 0.013, 0.012, 6).translate(0, 0.042, 0),
    PAINT.yellow,
    0,
  );
  const flowers = [PAINT.cream, "#ffb3c1"].map((colour) => [
    piece(petals.clone(), colour, 0.35),
    heart,
  ]);
  return Array.from({ length: TUFTS + FLOWERS }, (_, i) => {
    const place = ahead(MAT, 2 * Math.PI * random(), FENCE.radius * random() ** 0.6);
    if (clearance(place) < 0 || distance(place, MAT) < MAT.radius + 0.1) return [];
    const turn = Math.PI * random();
    return (i < TUFTS ? tuft : flowers[i % 2]).map((part) =>
      part.clone().rotateY(turn).translate(place.x, MEADOW.height(place), place.z),
    );
  }).flat();
}

export function things(): Group {
  const random = chance(5);
  const obstacles = OBSTACLES.flatMap((thing) =>
    MAKERS[thing.kind]({ depth: thing.width, ...thing }, random).map((part) =>
      part.rotateY(thing.yaw).translate(thing.x, 0, thing.z),
    ),
  );
  return inked([...obstacles, ...fence(), ...plants(random)]);
}
