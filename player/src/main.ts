/** Shows the shelf, or the book, hero or exhibit that the address names. */
import "./theme.css";
import "./ui/styles/base.css";
import { NOT_ANSWERING } from "./game/reach";
import { Desk } from "./ui/desk";
import { getHero, heroFileUrl, nameOf } from "./ui/hero-api";
import { acceptDrops, takeComic } from "./ui/intake";
import { dismissProblem } from "./ui/notice";
import { Pages } from "./ui/pages";
import { EXHIBIT_ADDRESS, inAddress, studioOf } from "./ui/route";
import { followServices } from "./ui/settings/hosted";
import { Shelf } from "./ui/shelf";
import { Studio } from "./ui/studio/studio";
import { Viewer } from "./ui/viewer";

type Screen = Shelf | Pages | Desk | Studio | Viewer;

let screen: Screen | undefined;

function screenInAddress(): Screen {
  const [book, hero] = [inAddress("book"), inAddress("hero")];
  if (book !== null) return new Desk(book);
  if (hero !== null) return new Studio(hero);
  const [pages, ending] = [inAddress("pages"), inAddress("ending")];
  if (pages !== null) return new Pages(pages, "page");
  if (ending !== null) return new Pages(ending, "ending");
  return location.hash === EXHIBIT_ADDRESS ? new Viewer() : new Shelf();
}

/** A hero that is unfinished, or gone, has no playground: its studio says why. */
async function playgroundFor(id: string): Promise<() => Screen> {
  const project = (await getHero(id).catch(() => null))?.project;
  const file = project?.take.file;
  if (!file) return () => new Studio(id);
  return () =>
    new Viewer({ url: heroFileUrl(id, file), name: nameOf(project), back: studioOf(id) });
}

async function showScreen(): Promise<void> {
  const [{ hash }, player] = [location, inAddress("playground")];
  const open = player === null ? screenInAddress : await playgroundFor(player);
  if (location.hash !== hash) return;
  screen?.dispose();
  dismissProblem();
  screen = open();
  document.body.prepend(screen.element);
  scrollTo(0, 0);
}

// Whoever imported the part tells of this error, and the browser's own words are only its address.
addEventListener("vite:preloadError", ({ payload }) => {
  console.warn(payload.message);
  payload.message = NOT_ANSWERING;
});
addEventListener("hashchange", showScreen);
acceptDrops(() => (screen instanceof Studio ? screen.take.bind(screen) : takeComic));
void showScreen();
followServices();
