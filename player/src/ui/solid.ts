/** A hero turning on a podium. */
import { html, whenChanged } from "./dom";
import { loadGame } from "./engines";
import { tellProblem } from "./notice";
import { hasWebGl2 } from "./webgl";

/** Returns a function that shows the hero at a URL, or with null frees the graphics card. */
export function solidOn(podium: HTMLElement): (url: string | null) => void {
  let turntable: { container: HTMLElement; shown: ReturnType<typeof spin> } | undefined;
  return whenChanged((url: string | null) => {
    turntable?.container.remove();
    void turntable?.shown.then((hero) => hero?.dispose());
    turntable = undefined;
    if (url === null || !hasWebGl2()) return;
    const container = html("div", { class: "turntable", role: "img", "aria-label": "The hero" });
    podium.append(container);
    turntable = { container, shown: spin(container, url) };
  });
}

async function spin(container: HTMLElement, url: string) {
  try {
    const { showHero } = await loadGame();
    if (!container.isConnected) return;
    const hero = await showHero({ container, url });
    container.classList.add("is-ready");
    return hero;
  } catch (error) {
    if (container.isConnected) tellProblem(error);
  }
}
