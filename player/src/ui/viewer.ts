/** The third screen: a hero in the playground, or a model or splat file in the orbit view. */
import "./styles/viewer.css";
import { usesTouch, watchInput } from "../game/input/device";
import type { Orbit } from "../orbit";
import type { Exhibit } from "../schema";
import { EXHIBIT_FOLDER_URL, getExhibit } from "./api";
import { html } from "./dom";
import { loadOrbit } from "./engines";
import { tellProblem } from "./notice";
import { SHELF_ADDRESS } from "./route";
import { openPlayground } from "./viewer-playground";
import { claimRig } from "./viewer-rigs";
import { ViewerTools } from "./viewer-tools";
import { webGl2Warning } from "./webgl";

const HINTS = {
  mouse: "Drag to turn. Scroll to zoom. Right-drag to pan.",
  touch: "Drag to turn. Pinch to zoom. Drag two fingers to pan.",
};
const KEYS = "The 3D view. Arrow keys pan, Shift with them turns, and plus and minus zoom.";

/** A hero from the shelf, and the address that leads back to it. */
export interface ShelfHero {
  url: string;
  name: string;
  back: string;
}

export class Viewer {
  private readonly title = html("h1");
  private readonly header = html("header", {}, this.title);
  private readonly caption = html("p", { class: "caption", role: "status" }, "Unpacking…");
  private readonly view = html("div", {
    class: "view",
    role: "application",
    tabindex: 0,
    "aria-label": KEYS,
  });
  private readonly panel = html("div", { class: "frame" }, this.view, this.caption);
  readonly element = html("main", { class: "viewer" }, this.header, this.panel);
  private shown?: { dispose(): Promise<void> };

  /** Without a hero, it shows a rig that was just dropped in, or else the exhibit. */
  constructor(hero?: ShelfHero) {
    watchInput();
    this.open(hero).catch((error) => {
      this.caption.remove();
      tellProblem(error);
    });
    for (const use of ["pointerdown", "wheel"]) {
      this.view.addEventListener(use, () => this.shown && this.caption.remove(), { passive: true });
    }
  }

  dispose(): void {
    this.element.remove();
    void this.shown?.dispose();
  }

  private readonly say = (text: string): void => {
    this.caption.textContent = text;
    if (text) this.panel.append(this.caption);
    else this.caption.remove();
  };

  private readonly name = (name: string): void => {
    this.title.textContent = this.title.title = name;
    document.title = `${name} · Inkwalk`;
  };

  private async open(hero: ShelfHero | undefined): Promise<void> {
    const subject = hero ?? claimRig() ?? (await getExhibit());
    this.name(subject.name);
    if ("url" in subject) {
      const href = hero?.back ?? SHELF_ADDRESS;
      this.header.prepend(html("a", { class: "action plain", href }, hero ? "← Back" : "← Shelf"));
    }
    const warning = webGl2Warning("show splats");
    if (warning) return this.panel.replaceChildren(warning);

    const { element, panel, view, say, name } = this;
    const page = { element, panel, view, say, name };
    if ("url" in subject) this.shown = await openPlayground(page, subject);
    else if (subject.kind === "hero") {
      const url = `${EXHIBIT_FOLDER_URL}figure.glb`;
      this.shown = await openPlayground(page, { name: subject.name, url });
    } else this.shown = await this.openOrbit(subject);
    if (!this.element.isConnected) this.dispose();
  }

  private async openOrbit(exhibit: Exhibit): Promise<Orbit> {
    const { splats } = exhibit;
    const count = `${splats.toLocaleString("en")} ${splats === 1 ? "splat" : "splats"}`;
    this.header.append(html("p", { class: "caption" }, count));
    const { Orbit } = await loadOrbit();
    let tools: ViewerTools | undefined;
    const orbit = await Orbit.open({
      container: this.view,
      exhibit,
      folderUrl: EXHIBIT_FOLDER_URL,
      onTick: () => tools?.update(),
      onError: tellProblem,
    });
    tools = new ViewerTools(orbit);
    this.element.append(tools.element);
    orbit.viewpoint.reset(); // The tools have taken some of the view's room.
    this.say(HINTS[usesTouch() ? "touch" : "mouse"]);
    return orbit;
  }
}
