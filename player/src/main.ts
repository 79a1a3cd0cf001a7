/** Shows the shelf, or the book or exhibit that the address names. */
import "./theme.css";
import "./ui/styles/base.css";
import { Desk } from "./ui/desk";
import { acceptDroppedPages } from "./ui/intake";
import { dismissProblem } from "./ui/notice";
import { bookInAddress, EXHIBIT_ADDRESS } from "./ui/route";
import { Shelf } from "./ui/shelf";
import { Viewer } from "./ui/viewer";

let screen: Shelf | Desk | Viewer | undefined;

function showScreen(): void {
  screen?.dispose();
  dismissProblem();
  const id = bookInAddress();
  if (location.hash === EXHIBIT_ADDRESS) screen = new Viewer();
  else screen = id === null ? new Shelf() : new Desk(id);
  document.body.prepend(screen.element);
  scrollTo(0, 0);
}

addEventListener("hashchange", showScreen);
acceptDroppedPages();
showScreen();
