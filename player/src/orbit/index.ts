/** The orbit view: one model or capture, to be turned and played. */

import { sizeOf } from "../game/drawing/lens";
import { Painter } from "../game/drawing/painter";
import { Stage } from "../game/drawing/stage";
import { prefersStillness } from "../game/easing";
import { StickFigure } from "../game/figure/stick-figure";
import { isStepped, Loop, type Play } from "../game/loop";
import type { Exhibit } from "../schema";
import { Poser } from "./poser";
import { probe } from "./probe";
import { loadSubject, type Subject } from "./subject";
import { Timeline } from "./timeline";
import { Viewpoint } from "./viewpoint";
import { Wireframe } from "./wireframe";

/** How long a picture is still before it gets its sharp frame. */
const REST_SECONDS = 0.25;

export interface OrbitOptions {
  /** It must have a size of its own. The canvas fills it, and it takes the mouse and keys. */
  container: HTMLElement;
  exhibit: Exhibit;
  /** The exhibit's files are fetched relative to this. */
  folderUrl: string;
  /** Called as time moves on. */
  onTick(): void;
  onError(error: unknown): void;
}

export class Orbit implements Play {
  readonly stage: Stage;
  readonly painter: Painter;
  readonly loop = new Loop(this);
  readonly timeline: Timeline;
  readonly viewpoint: Viewpoint;
  /** Whether each guide shows. One that the subject lacks is absent. */
  readonly guides: { mesh?: boolean; bones?: boolean } = {};
  private readonly poser?: Poser;
  private readonly wireframe?: Wireframe;
  private readonly stickFigure?: StickFigure;

  static async open(options: OrbitOptions): Promise<Orbit> {
    const subject = await loadSubject(options.exhibit, new URL(options.folderUrl, location.href));
    const orbit = new Orbit(options, subject);
    if (isStepped()) window.orbit = probe(orbit);
    else orbit.loop.start();
    return orbit;
  }

  private constructor(
    private readonly options: OrbitOptions,
    readonly subject: Subject,
  ) {
    const { container, exhibit } = options;
    const { mesh, skeleton, clips = [] } = subject.figure ?? {};
    const durations = new Map(clips.map(({ name, duration }) => [name, duration]));
    this.timeline = new Timeline(durations, prefersStillness());
    if (mesh) {
      this.wireframe = new Wireframe(mesh, skeleton);
      this.guides.mesh = false;
    }
    this.stage = new Stage([subject.splats.mesh], { hasMeshes: mesh !== undefined });
    if (this.wireframe) this.stage.add(this.wireframe.object);
    container.append(this.stage.canvas);
    if (skeleton) {
      this.poser = new Poser(skeleton.bones[0], clips);
      this.stickFigure = new StickFigure(skeleton);
      this.guides.bones = false;
    }
    this.viewpoint = new Viewpoint(container, exhibit);
    this.painter = new Painter(this.stage, {
      size: () => sizeOf(container),
      describe: () => this.describePicture(),
      arrange: () => this.arrange(),
    });
  }

  tick(seconds: number): void {
    this.timeline.advance(seconds);
    this.painter.tick(seconds);
    this.options.onTick();
  }

  draw(): Promise<void> {
    return this.painter.draw(REST_SECONDS);
  }

  fail(error: unknown): void {
    void this.loop.stop();
    this.options.onError(error);
  }

  async dispose(): Promise<void> {
    delete window.orbit;
    this.viewpoint.dispose();
    await this.loop.stop();
    this.wireframe?.dispose();
    this.subject.splats.dispose();
    await this.stage.dispose();
  }

  private describePicture(): string {
    const { timeline, viewpoint, guides } = this;
    return JSON.stringify([timeline.clip, timeline.seconds, viewpoint.describe(), guides]);
  }

  private arrange(): () => void {
    const { timeline, guides, stickFigure } = this;
    const size = sizeOf(this.options.container);
    const { camera, canvas } = this.stage;
    const focal = this.viewpoint.aim(camera, size);
    this.poser?.hold(timeline.clip, timeline.seconds);
    this.subject.splats.show(camera.position, focal);
    if (this.wireframe) this.wireframe.object.visible = Boolean(guides.mesh);
    return () => {
      if (!stickFigure || !guides.bones) return stickFigure?.element.remove();
      stickFigure.draw(camera, size);
      if (!stickFigure.element.isConnected) canvas.after(stickFigure.element);
    };
  }
}
