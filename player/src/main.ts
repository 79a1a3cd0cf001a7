/** Shows the shelf, or the book, hero or exhibit that the address names. */
import "./theme.css";
import "./ui/styles/base.css";
import { Desk } from "./ui/desk";
import { acceptDrops, takePage } from "./ui/intake";
import { dismissProblem } from "./ui/notice";
import { EXHIBIT_ADDRESS, inAddress } from "./ui/route";
import { Shelf } from "./ui/shelf";
import { Studio } from "./ui/studio/studio";
import { Viewer } from "./ui/viewer";

let screen: { element: HTMLElement; dispose(): void } | undefined;

function screenInAddress() {
  const [book, hero] = [inAddress("book"), inAddress("hero")];
  if (book !== null) return new Desk(book);
  if (hero !== null) return new Studio(hero);
  return location.hash === EXHIBIT_ADDRESS ? new Viewer() : new Shelf();
}

function showScreen(): void {
  screen?.dispose();
  dismissProblem();
  screen = screenInAddress();
  document.body.prepend(screen.element);
  scrollTo(0, 0);
}

addEventListener("hashchange", showScreen);
acceptDrops((file) => (screen instanceof Studio ? screen.take(file) : takePage(file)));
showScreen();
