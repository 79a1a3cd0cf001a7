/** The third screen: the model, hero or splat file that the server was started with. */
import "./styles/viewer.css";
import type { Orbit } from "../orbit";
import { EXHIBIT_FOLDER_URL, getExhibit } from "./api";
import { html } from "./dom";
import { tellProblem } from "./notice";
import { ViewerTools } from "./viewer-tools";
import { webGl2Warning } from "./webgl";

const HINT = "Drag to turn. Scroll or pinch to zoom. Right-drag or two fingers to pan.";
const KEYS = "The 3D view. Arrow keys pan, Shift with them turns, and plus and minus zoom.";

export class Viewer {
  private readonly header = html("header");
  private readonly caption = html("p", { class: "caption", role: "status" }, "Unpacking…");
  private readonly view = html("div", {
    class: "view",
    role: "application",
    tabindex: 0,
    "aria-label": KEYS,
  });
  private readonly panel = html("div", { class: "frame" }, this.view, this.caption);
  readonly element = html("main", { class: "viewer" }, this.header, this.panel);
  private orbit?: Orbit;

  constructor() {
    this.open().catch((error) => {
      this.caption.remove();
      tellProblem(error);
    });
  }

  dispose(): void {
    this.element.remove();
    void this.orbit?.dispose();
  }

  private async open(): Promise<void> {
    const exhibit = await getExhibit();
    const { name, splats } = exhibit;
    const count = `${splats.toLocaleString("en")} ${splats === 1 ? "splat" : "splats"}`;
    this.header.append(html("h1", { title: name }, name), html("p", { class: "caption" }, count));
    document.title = `${name} · Inkwalk`;
    const warning = webGl2Warning("show splats");
    if (warning) return this.panel.replaceChildren(warning);

    const { Orbit } = await import("../orbit");
    let tools: ViewerTools | undefined;
    this.orbit = await Orbit.open({
      container: this.view,
      exhibit,
      folderUrl: EXHIBIT_FOLDER_URL,
      onTick: () => tools?.update(),
      onError: tellProblem,
    });
    if (!this.element.isConnected) return this.dispose();
    tools = new ViewerTools(this.orbit);
    this.element.append(tools.element);
    this.orbit.viewpoint.reset(); // The tools have taken some of the view's room.
    this.caption.textContent = HINT;
    for (const use of ["pointerdown", "wheel"]) {
      this.view.addEventListener(use, () => this.caption.remove(), { passive: true });
    }
  }
}
