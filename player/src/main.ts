/** Shows the shelf, or the book that the address names. */
import "./theme.css";
import "./ui/styles/base.css";
import { Desk } from "./ui/desk";
import { acceptDroppedPages } from "./ui/intake";
import { dismissProblem } from "./ui/notice";
import { bookInAddress } from "./ui/route";
import { Shelf } from "./ui/shelf";

let screen: Shelf | Desk | undefined;

function showScreen(): void {
  screen?.dispose();
  dismissProblem();
  const id = bookInAddress();
  screen = id === null ? new Shelf() : new Desk(id);
  document.body.prepend(screen.element);
  scrollTo(0, 0);
}

addEventListener("hashchange", showScreen);
acceptDroppedPages();
showScreen();
