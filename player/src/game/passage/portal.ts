/** The comic page that lies over the world, with a hole in it where the panel has dissolved. */
import type { Panel } from "../../schema";
import { mixRects, type Pixel, type Rect, type Size } from "../drawing/lens";
import { type Blot, outline, spreadBlots } from "./blots";

const FRAME_PIXELS = 6;
const INK_RIM_PIXELS = 6;
/** It is painted anew for every frame, so a phone is spared its finest pixels. */
const FINEST_PIXEL_RATIO = 2;
/** How far the rest of the page sinks into the backdrop. */
const DIMMING = 0.55;

export interface Passage {
  /** Where the panel is on screen. */
  panel: Rect;
  /** Each runs from 0 to 1, in this order, on the way in. */
  zoomed: number;
  /** Stays at 0 in a book without in-between frames. */
  painted: number;
  dissolved: number;
  opened: number;
  /** Where the ink starts from. */
  origin: Pixel;
}

export class Portal {
  readonly canvas = document.createElement("canvas");
  private readonly pen: CanvasRenderingContext2D;
  private readonly ink: string;
  private readonly backdrop: string;
  /** The hero as it landed, which stays on the page until the ink takes it. */
  private landed?: HTMLCanvasElement;
  private shown = "";
  private hasPainted = false;

  constructor(
    private readonly image: CanvasImageSource,
    private readonly pageSize: [number, number],
    private readonly box: Panel["box"],
    private readonly between: CanvasImageSource[],
    isSoftware: boolean,
  ) {
    // This keeps the canvas on the CPU, which is much quicker than an imitation of a GPU.
    const pen = this.canvas.getContext("2d", { willReadFrequently: isSoftware });
    this.canvas.className = "iw-page";
    if (!pen) throw new Error("This browser cannot draw on a canvas. Try another browser.");
    this.pen = pen;
    const theme = getComputedStyle(document.documentElement);
    this.ink = theme.getPropertyValue("--ink");
    this.backdrop = theme.getPropertyValue("--night");
  }

  /** Copies a frame that has just been drawn, of the hero alone. */
  imprint(frame: HTMLCanvasElement): void {
    this.landed ??= document.createElement("canvas");
    Object.assign(this.landed, { width: frame.width, height: frame.height });
    this.landed.getContext("2d")?.drawImage(frame, 0, 0);
  }

  paint(passage: Passage, size: Size, hasLanded: boolean): void {
    const { canvas, pen } = this;
    if (passage.dissolved === 1) this.landed = undefined;
    if (canvas.toggleAttribute("hidden", passage.opened === 1)) return;
    const picture = JSON.stringify([passage, size, hasLanded]);
    if (picture === this.shown) return;
    this.shown = picture;
    this.clear(size);
    const margin = 2 * FRAME_PIXELS;
    const beyond = {
      x: -margin,
      y: -margin,
      width: size.width + 2 * margin,
      height: size.height + 2 * margin,
    };
    const frame = mixRects(passage.panel, beyond, passage.opened);

    this.paintPage(passage, size);
    if (this.landed && hasLanded) {
      // What spills over the panel's edge is never reached by the ink.
      pen.globalAlpha = Math.min(1, 2 * (1 - passage.dissolved));
      pen.drawImage(this.landed, 0, 0, size.width, size.height);
      pen.globalAlpha = 1;
    }
    if (passage.dissolved < 1) this.paintBetween(passage);
    if (passage.dissolved === 1) pen.clearRect(frame.x, frame.y, frame.width, frame.height);
    else this.dissolve(frame, spreadBlots(frame, passage.origin, passage.dissolved));
    pen.globalAlpha = passage.zoomed;
    pen.strokeStyle = this.ink;
    pen.lineWidth = FRAME_PIXELS;
    pen.lineJoin = "round";
    pen.strokeRect(frame.x, frame.y, frame.width, frame.height);
  }

  private clear(size: Size): void {
    const { canvas, pen } = this;
    const ratio = Math.min(devicePixelRatio, FINEST_PIXEL_RATIO);
    const [width, height] = [size.width, size.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height) {
      // The hero was drawn for the screen as it was before it turned.
      if (this.hasPainted) this.landed = undefined;
      Object.assign(canvas, { width, height });
    }
    this.hasPainted = true;
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, size.width + 1, size.height + 1);
  }

  private paintPage({ panel, zoomed }: Passage, size: Size): void {
    const { pen } = this;
    const [left, top, width] = this.box;
    const zoom = panel.width / width;
    pen.fillStyle = this.backdrop;
    pen.globalAlpha = Math.min(1, 3 * zoomed);
    pen.fillRect(0, 0, size.width, size.height);
    const [pageWidth, pageHeight] = this.pageSize.map((side) => side * zoom);
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(this.image, panel.x - left * zoom, panel.y - top * zoom, pageWidth, pageHeight);
    pen.globalAlpha = DIMMING * zoomed;
    pen.beginPath();
    pen.rect(0, 0, size.width, size.height);
    pen.rect(panel.x, panel.y, panel.width, panel.height);
    pen.fill("evenodd");
    pen.globalAlpha = 1;
  }

  /** Each frame fades in over the one before it, and the first over the printed panel. */
  private paintBetween({ panel, painted }: Passage): void {
    const { pen, between } = this;
    between.forEach((frame, index) => {
      const age = painted * between.length - index;
      if (age <= 0 || age >= 2) return;
      pen.globalAlpha = Math.min(1, age);
      pen.drawImage(frame, panel.x, panel.y, panel.width, panel.height);
    });
    pen.globalAlpha = 1;
  }

  /** Ink goes down first and smaller holes are cut from it, so that blots merge under one rim. */
  private dissolve(frame: Rect, blots: Blot[]): void {
    const { pen } = this;
    pen.save();
    pen.beginPath();
    pen.rect(frame.x, frame.y, frame.width, frame.height);
    pen.clip();
    pen.fillStyle = this.ink;
    for (const blot of blots) {
      const rim = Math.min(blot.radius, INK_RIM_PIXELS + 0.016 * blot.radius);
      this.fill({ ...blot, x: blot.x + rim / 4, y: blot.y + rim / 3, radius: blot.radius + rim });
    }
    pen.globalCompositeOperation = "destination-out";
    for (const blot of blots.filter(({ radius }) => radius > INK_RIM_PIXELS)) {
      this.fill({ ...blot, radius: Math.min(blot.radius, 2 * (blot.radius - INK_RIM_PIXELS)) });
    }
    pen.restore();
  }

  private fill(blot: Blot): void {
    this.pen.beginPath();
    for (const { x, y } of outline(blot)) this.pen.lineTo(x, y);
    this.pen.fill();
  }
}
