/** The inspector inside a world, as a panel that is opened over it. */
import { button } from "../../ui/dom";
import { shelfHeroes } from "../../ui/shelf-heroes";
import type { Size } from "../drawing/lens";
import type { Stage } from "../drawing/stage";
import type { Hud } from "../hud/hud";
import type { Game } from "../story/game";
import { Inspector } from "./panel";

export class Drawer {
  private inspector?: Inspector;

  constructor(
    private readonly game: Game,
    private readonly stage: Stage,
    private readonly hud: Hud,
    private readonly heroUrl: URL,
    /** A published book has no shelf of heroes to choose from. */
    private readonly hasShelf: boolean,
  ) {}

  /** What it leaves free of the window, beside or above it, for the hero and its picture. */
  room({ width, height }: Size): Size {
    const element = this.game.star.isComparing ? this.open?.element : undefined;
    if (!element) return { width, height };
    const { offsetLeft, offsetTop } = element;
    const isBeside = offsetLeft * height > offsetTop * width;
    return isBeside ? { width: offsetLeft, height } : { width, height: offsetTop };
  }

  toggle(): true {
    if (this.open) this.close();
    else {
      this.inspector ??= this.make();
      this.hud.element.append(this.inspector.element);
      if (document.pointerLockElement) document.exitPointerLock();
    }
    return true;
  }

  update(): void {
    this.open?.update();
    this.hud.element.classList.toggle("iw-comparing", this.game.star.isComparing);
  }

  /** Closes it, and leaves the hero as the way out should show it. */
  reset(): void {
    this.close();
    this.game.star.figure.look = "splats";
  }

  private get open(): Inspector | undefined {
    return this.inspector?.element.isConnected ? this.inspector : undefined;
  }

  private close(): void {
    this.inspector?.element.remove();
    this.game.star.resume();
  }

  private make(): Inspector {
    const { game, stage, hud } = this;
    const inspector = new Inspector({
      star: game.star,
      stage,
      first: { name: "This book's hero", url: this.heroUrl.href },
      perform: (action) => game.trick(action),
      onSwap: () => {},
      onError: (error) => hud.pointers.say(error instanceof Error ? error.message : `${error}`),
    });
    const close = button({ class: "control" }, () => this.close(), "Close");
    inspector.tools.append(close);
    if (this.hasShelf) shelfHeroes().then((heroes) => inspector.offer(heroes), console.warn);
    return inspector;
  }
}
