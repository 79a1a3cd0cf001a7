/** The live world beside the forms: pins on its spots, picking, and a shot's picture. */
import type { Survey } from "../../game";
import type { Adventure, Framing } from "../../schema";
import { folderUrl } from "../api";
import { button, html, setChildren } from "../dom";
import { loadGame } from "../engines";
import type { Position } from "./bench";

const HELP = "Drag or use the arrows to look. W A S D move, R and F rise and fall.";
const centimetres = (point: Position) => point.map((one) => Number(one.toFixed(2))) as Position;

type Markers = Parameters<Survey["setMarkers"]>[0];

export class Stage {
  private readonly view = html("div", { class: "editor-view" });
  private readonly help = html(
    "p",
    { class: "caption", "aria-live": "polite" },
    "Setting the scene…",
  );
  private readonly inset = html("div", { class: "editor-inset frame", hidden: "" });
  readonly element = html("div", { class: "editor-stage frame" }, this.view, this.help, this.inset);
  private survey?: Survey;
  private adventure?: Adventure;
  private opening: Promise<void> = Promise.resolve();
  private markers: Markers = [];
  private picking?: { take(position: Position): void; from: Element | null };

  constructor(
    private readonly bookId: string,
    private readonly onChoose: (spot: string) => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Loads the world, and loads it again where a saved story has other props or states. */
  show(adventure: Adventure): void {
    const reopen = async () => {
      const props = (one?: Adventure) => JSON.stringify(one?.graph.props);
      if (this.adventure && props(this.adventure) === props(adventure)) {
        this.adventure.graph = adventure.graph;
        return;
      }
      const framing = this.survey?.framing();
      this.help.textContent = "Setting the scene…";
      await this.survey?.dispose();
      this.survey = undefined;
      this.adventure = { ...adventure };
      const { Survey } = await loadGame();
      this.survey = await Survey.open({
        container: this.view,
        adventure: this.adventure,
        bookUrl: folderUrl(this.bookId),
        onPick: (position) => this.picked(position),
        onChoose: this.onChoose,
        onError: this.onError,
      });
      if (framing) this.survey.frame(framing);
      this.survey.setMarkers(this.markers);
      if (!this.picking) this.help.textContent = HELP;
    };
    this.opening = this.opening.then(reopen).catch(this.onError);
  }

  pin(markers: Markers): void {
    if (JSON.stringify(markers) === JSON.stringify(this.markers)) return;
    this.markers = markers;
    this.survey?.setMarkers(markers);
  }

  /** The saved story's world once `step` is done, or at the start. */
  showAfter(step: string | null): void {
    const graph = this.adventure?.graph;
    if (!graph) return;
    const edges = Object.values(graph.states).flatMap(({ edges }) => edges);
    this.survey?.showState(edges.find((edge) => edge.step === step)?.to ?? graph.start);
  }

  pick(what: string, take: (position: Position) => void): void {
    this.picking = { take, from: document.activeElement };
    this.help.textContent = `Click the ground for ${what}, or aim and press Enter. Esc cancels.`;
    this.element.classList.add("picking");
    this.view.querySelector<HTMLElement>("[tabindex]")?.focus();
  }

  /** Puts away a picture or a pick. Returns whether there was either. */
  dismiss(): boolean {
    const was = Boolean(this.picking) || !this.inset.hidden;
    if (this.picking?.from instanceof HTMLElement) this.picking.from.focus();
    this.picking = undefined;
    this.inset.hidden = true;
    this.element.classList.remove("picking");
    if (this.survey) this.help.textContent = HELP;
    return was;
  }

  framing(): Framing | null {
    const view = this.survey?.framing();
    if (!view) return null;
    const { eye, target, width } = view;
    return { eye: centimetres(eye), target: centimetres(target), width: Number(width.toFixed(2)) };
  }

  frame(framing: Framing): void {
    this.survey?.frame(framing);
  }

  /** Turns to a spot, from a few steps before it. */
  visit([x, , z]: Position): void {
    const back = 3.5 / Math.max(Math.hypot(x, z), 0.01);
    this.frame({ eye: [x - x * back, 1.7, z - z * back], target: [x, 0.5, z], width: 3 });
  }

  async showPicture(coming: Promise<Blob>, alt: string): Promise<void> {
    const close = button(
      { class: "round", "aria-label": "Close the picture" },
      () => this.dismiss(),
      "×",
    );
    setChildren(this.inset, html("p", { role: "status" }, "Inking…"));
    this.inset.hidden = false;
    try {
      const src = URL.createObjectURL(await coming);
      const image = html("img", { src, alt });
      image.addEventListener("load", () => URL.revokeObjectURL(src));
      setChildren(this.inset, image, close);
    } catch (error) {
      this.inset.hidden = true;
      throw error;
    }
  }

  async dispose(): Promise<void> {
    await this.opening;
    await this.survey?.dispose();
  }

  private picked(position: Position): void {
    const { picking } = this;
    if (!picking) return;
    this.dismiss();
    picking.take(centimetres(position));
  }
}
