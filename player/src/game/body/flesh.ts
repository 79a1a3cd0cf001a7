/** The outermost points of a hero's mesh, and how deep they are in the ground. */
import { Matrix4, Vector3 } from "three";
import type { Ground } from "../place/ground";
import type { Build } from "./build";
import type { Feet } from "./feet";
import { solveLeg } from "./legs";
import type { Pose } from "./pose";

/** The furthest points of a part in these directions are near enough its hull. */
const WAYS_OUT = [-2, -1, 0, 1, 2]
  .flatMap((x, _, steps) => steps.flatMap((y) => steps.map((z) => new Vector3(x, y, z))))
  .filter((way) => Math.max(...way.toArray().map(Math.abs)) === 2);
/** In body lengths. Points nearer together than this tell the same. */
const SPACING = 0.012;
/** A point that several joints share can lie this much further from its own than at rest. */
const SLACK = 1.3;
/** What can be lifted on its own. All else that is too low lifts the whole trunk. */
const LOOSE_PARTS = /^(neck|tail_\d+|(left|right)(_ear|_ear_tip|UpperArm))$/;
/** In body lengths: the ground begins to push this far above itself, and gives way this far. */
const CUSHION = { above: 0.008, give: 0.003 };
const DEEPEST_POWER = 16;

/** It sets in gradually, so that meeting the ground is no jolt. */
function lift(pressed: number): number {
  const { above, give } = CUSHION;
  const soft = above + give;
  return pressed > 2 * soft ? pressed - soft : Math.max(0, pressed) ** 2 / (4 * soft);
}

/** Where a vertex of the mesh is, for any pose. */
export class Skin {
  private readonly matrices: Float64Array;
  private readonly joints: Uint8Array;
  private readonly weights: Float64Array;

  constructor(private readonly build: Build) {
    const { skinIndex, skinWeight } = build.mesh.attributes;
    const slots = { length: 4 * skinIndex.count };
    this.joints = Uint8Array.from(slots, (_, i) => skinIndex.getComponent(i >> 2, i & 3));
    this.weights = Float64Array.from(slots, (_, i) => skinWeight.getComponent(i >> 2, i & 3));
    this.matrices = new Float64Array(16 * build.names.length);
  }

  follow({ world }: Pose): void {
    const [matrix, size, origin] = [new Matrix4(), new Vector3(), new Vector3()];
    world.forEach((frame, joint) => {
      frame.carry(origin.copy(this.build.rest[joint]).negate());
      matrix.compose(origin, frame.rotation, size.setScalar(frame.scale));
      this.matrices.set(matrix.elements, 16 * joint);
    });
  }

  at(vertex: number, target: Vector3): Vector3 {
    const { matrices: m, joints, weights } = this;
    const { x, y, z } = this.build.vertices[vertex];
    target.set(0, 0, 0);
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
      const weight = weights[slot];
      const i = 16 * joints[slot];
      if (weight === 0) continue;
      target.x += weight * (m[i] * x + m[i + 4] * y + m[i + 8] * z + m[i + 12]);
      target.y += weight * (m[i + 1] * x + m[i + 5] * y + m[i + 9] * z + m[i + 13]);
      target.z += weight * (m[i + 2] * x + m[i + 6] * y + m[i + 10] * z + m[i + 14]);
    }
    return target;
  }
}

interface Patch {
  owner: number;
  /** The joint that lifts it. */
  lifter: number;
  vertices: number[];
  radius: number;
}

export class Flesh {
  readonly skin: Skin;
  private readonly patches: Patch[] = [];

  constructor(private readonly build: Build) {
    this.skin = new Skin(build);
    const { vertices, owners, rest, names, length } = build;
    const parts = names.map((): number[] => []);
    owners.forEach((owner, vertex) => void parts[owner].push(vertex));
    parts.forEach((part, owner) => {
      const kept: number[] = [];
      for (const way of part.length ? WAYS_OUT : []) {
        const far = part.reduce((a, b) => (vertices[a].dot(way) >= vertices[b].dot(way) ? a : b));
        const isNew = (other: number) =>
          vertices[other].distanceTo(vertices[far]) > SPACING * length;
        if (kept.every(isNew)) kept.push(far);
      }
      for (const lifter of new Set(kept.map((vertex) => this.lifterOf(vertex)))) {
        const own = kept.filter((vertex) => this.lifterOf(vertex) === lifter);
        const radius = SLACK * Math.max(...own.map((at) => vertices[at].distanceTo(rest[owner])));
        this.patches.push({ owner, lifter, vertices: own, radius });
      }
    });
  }

  /** The outermost vertices of a joint and of all that hangs from it. */
  hullOf(joint: number): number[] {
    const part = this.build.subtrees[joint];
    return this.patches.flatMap(({ owner, vertices }) => (part.includes(owner) ? vertices : []));
  }

  /** Lifts whatever is in the ground, by `share` of what it needs. */
  clear(pose: Pose, feet: Feet, ground: Ground, share: number): void {
    const length = this.build.length * pose.root.scale;
    const raised: number[] = [];
    this.pressures(pose, ground, length).forEach((pressed, joint) => {
      const foot = feet.all.find(({ leg }) => [leg.top, leg.knee, leg.foot].includes(joint));
      const already = foot ? 0 : (raised[this.build.parents[joint]] ?? 0);
      const rise = share * length * lift(pressed - already / length);
      raised.push(already + rise);
      if (foot?.leg.foot === joint) foot.position.y += rise;
      else if (!foot && rise > 0) pose.shift(joint, new Vector3(0, rise, 0));
    });
    for (const foot of feet.all) {
      const { top, knee, ankle } = foot.leg;
      if (raised[0] + raised[foot.leg.foot] > 0) solveLeg(pose, foot);
      // The thigh and the shin are lifted as they lie, and the foot stays.
      const rises = [raised[top], Math.hypot(raised[top], raised[knee]), 0];
      if (rises[1] === 0) continue;
      [top, knee, ankle].forEach((joint, i) => {
        pose.shift(joint, new Vector3(0, rises[i] - (rises[i - 1] ?? 0), 0));
      });
    }
  }

  /**
   * For each joint, how far into the cushion the flesh that it lifts goes, in body lengths. A high
   * power's mean stands in for the deepest point, as that would jolt when another takes over.
   */
  private pressures(pose: Pose, ground: Ground, length: number): number[] {
    const powers = pose.world.map(() => 0);
    const point = new Vector3();
    this.skin.follow(pose);
    for (const { owner, lifter, vertices, radius } of this.patches) {
      const { position, scale } = pose.world[owner];
      const floor = ground.height(position);
      if (position.y - floor > radius * scale + CUSHION.above * length) continue;
      for (const vertex of vertices) {
        const depth = ground.height(this.skin.at(vertex, point)) - point.y;
        const pressed = depth / length + CUSHION.above;
        if (pressed > 0) powers[lifter] += pressed ** DEEPEST_POWER;
      }
    }
    return powers.map((sum) => sum && sum ** (1 / DEEPEST_POWER));
  }

  private lifterOf(vertex: number): number {
    const { legs, owners, subtrees, rest, vertices, names } = this.build;
    const away = (joint: number) => vertices[vertex].distanceTo(rest[joint]);
    const leg = legs.find(({ top }) => subtrees[top].includes(owners[vertex]));
    const parts = leg ? [leg.top, leg.knee, leg.ankle].sort((a, b) => away(a) - away(b)) : [];
    if (leg && parts[0] !== leg.top) {
      if (!subtrees[leg.knee].includes(owners[vertex])) return leg.top;
      return parts[0] === leg.knee ? leg.knee : leg.foot;
    }
    return this.build.chain(0, owners[vertex]).findLast((at) => LOOSE_PARTS.test(names[at])) ?? 0;
  }
}
