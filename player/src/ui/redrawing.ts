/** The ending changes before the reader's eyes: rubbed out, pencilled, inked, coloured. */
import type { Ending, PageReading, Palette } from "../schema";
import brush from "./art/brush.svg";
import eraser from "./art/eraser.svg";
import pen from "./art/pen.svg";
import pencil from "./art/pencil.svg";
import { art, html, pen2d } from "./dom";
import { type Box, corners, type Point, pathOf } from "./outlines";
import type { Face } from "./sheet";
import { hatching, partOf } from "./strokes";
import { underdrawings } from "./underdrawing";

/** About what a screen shows of a page; more would only slow the strokes. */
const MOST_PIXELS = 1_600_000;
const SECONDS_PER_PANEL = 1.5;
/** A tool hurries, to get through a page of many panels in this long. */
const MOST_SECONDS_PER_TOOL = 6;
/** The next tool sets off once the last is this many panels ahead. */
const HEAD_START = 0.9;
const STROKES = { rubbing: 9, drawing: 13 };
/** An eraser leaves a ghost of what was there. */
const GHOST = 0.05;

type Area = { box: Box; polygon: Point[] };

export class Redrawing {
  private readonly tools = html("div", { class: "tools" });
  private board: CanvasRenderingContext2D;
  private size: Point;
  private skipped = false;
  private rubbedOut = Promise.resolve();

  constructor(
    private readonly page: HTMLImageElement,
    private readonly reading: PageReading,
    private readonly palette: Palette,
    private readonly show: (face: Face) => void,
  ) {
    this.size = reading.size;
    this.board = this.copyOf(page);
    this.present();
  }

  /** Starts at once, while the new panels are still being rendered. */
  rubOutAfter(played: number): void {
    const blank = this.copyOf(this.page);
    this.whiten(blank, [{ polygon: corners([0, 0, ...this.size]) }]);
    const later = this.reading.panels.slice(played + 1);
    this.rubbedOut = this.sweep(eraser, blank, later, STROKES.rubbing, 0).then(() =>
      this.tools.append(art(pencil, "tool is-poised")),
    );
  }

  /** Resolves when the last stroke is down. */
  async draw(ending: Ending, image: HTMLImageElement): Promise<void> {
    await this.rubbedOut;
    this.tools.replaceChildren();
    const areas = ending.redrawn.map((box) => this.areaOf(box));
    this.size = ending.size;
    this.board = this.copyOf(image);
    const finished = this.copyOf(image);
    const { width, height } = finished.canvas;
    const pixels = finished.getImageData(0, 0, width, height).data;
    const { pencils, inks } = underdrawings(pixels, width, this.palette);
    const [pencilled, inked] = [pencils, inks].map((layer) => {
      const sheet = pen2d(width, height);
      sheet.putImageData(new ImageData(layer, width), 0, 0);
      return sheet;
    });
    this.whiten(this.board, areas, 1);
    this.present();
    await Promise.all([
      this.sweep(pencil, pencilled, areas, STROKES.drawing, 0),
      this.sweep(pen, inked, areas, STROKES.drawing, HEAD_START),
      this.sweep(brush, finished, areas, STROKES.rubbing, 2 * HEAD_START),
    ]);
  }

  skip(): void {
    this.skipped = true;
  }

  private get zoom(): number {
    return Math.min(2, Math.sqrt(MOST_PIXELS / (this.size[0] * this.size[1])));
  }

  private present(): void {
    this.show({ size: this.size, layers: [this.board.canvas, this.tools] });
  }

  /** A canvas with the picture on it, to be drawn on in the page's pixels. */
  private copyOf(image: HTMLImageElement): CanvasRenderingContext2D {
    const [width, height] = this.size;
    const sheet = pen2d(Math.round(width * this.zoom), Math.round(height * this.zoom));
    sheet.scale(this.zoom, this.zoom);
    sheet.imageSmoothingQuality = "high";
    sheet.drawImage(image, 0, 0, width, height);
    return sheet;
  }

  private whiten(sheet: CanvasRenderingContext2D, areas: Pick<Area, "polygon">[], by = 1 - GHOST) {
    sheet.fillStyle = `rgb(${this.palette.paper.join(" ")} / ${by})`;
    for (const { polygon } of areas) sheet.fill(new Path2D(pathOf(polygon)));
  }

  /** A redrawn panel keeps its slanted frame; those of an added strip are plain boxes. */
  private areaOf(box: Box): Area {
    const panel = this.reading.panels.find((panel) => `${panel.box}` === `${box}`);
    return panel ?? { box, polygon: corners(box) };
  }

  /** One tool goes through the panels in order, and leaves `layer` showing behind it. */
  private async sweep(
    picture: string,
    layer: CanvasRenderingContext2D,
    areas: Area[],
    strokes: number,
    panelsBehind: number,
  ): Promise<void> {
    const paint = this.board.createPattern(layer.canvas, "no-repeat");
    if (!paint) return;
    paint.setTransform(new DOMMatrix().scale(1 / this.zoom));
    const tool = art(picture, "tool");
    const pace = 1000 * Math.min(SECONDS_PER_PANEL, MOST_SECONDS_PER_TOOL / areas.length);
    const start = performance.now() + panelsBehind * pace;
    for (const [index, area] of areas.entries()) {
      for (let share = 0; share < 1 && !this.skipped; ) {
        share = ((await new Promise(requestAnimationFrame)) - start) / pace - index;
        if (share <= 0) continue;
        const [x, y] = this.stroke(area, paint, strokes, share);
        tool.style.left = `${(100 * x) / this.size[0]}%`;
        tool.style.top = `${(100 * y) / this.size[1]}%`;
        if (!tool.parentNode) this.tools.append(tool);
      }
    }
    tool.remove();
  }

  /** Returns where the tool's tip is. */
  private stroke(area: Area, paint: CanvasPattern, strokes: number, share: number): Point {
    const { board } = this;
    const { points, width } = hatching(area.box, strokes);
    const line = partOf(points, share);
    board.save();
    board.clip(new Path2D(pathOf(area.polygon)));
    Object.assign(board, { strokeStyle: paint, lineCap: "round", lineJoin: "round" });
    board.lineWidth = width;
    board.stroke(new Path2D(`M${line.join("L")}`));
    board.restore();
    return line[line.length - 1];
  }
}
