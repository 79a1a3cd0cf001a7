/** The screen where a picture becomes a hero, and is corrected until it is right. */
import "../styles/desk.css";
import "../styles/sidebar.css";
import "../styles/studio.css";
import type { Studio as Answer, HeroProject } from "../../schema";
import { art, html, setChildren, whenChanged } from "../dom";
import { Follower, workOf } from "../follower";
import {
  addPicture,
  type Edit,
  editHero,
  getHero,
  heroFileUrl,
  makeHero,
  nameOf,
} from "../hero-api";
import { dismissProblem, tellProblem } from "../notice";
import { SHELF_ADDRESS } from "../route";
import { solidOn } from "../solid";
import { Board } from "./board";
import { Dossier } from "./dossier";
import { Pictures } from "./pictures";
import { Toolbar } from "./toolbar";

export class Studio {
  private readonly title = html("h1");
  private readonly toolbar = new Toolbar(
    () => this.render(),
    () => this.edit({ kind: "undo" }),
  );
  private readonly board: Board;
  private readonly pictures: Pictures;
  private readonly dossier: Dossier;
  private readonly standee = html("div", { class: "standee" });
  private readonly podium = html("div", { class: "podium rays" }, this.standee);
  private readonly showSolid = solidOn(this.podium);
  private readonly follower = new Follower(
    (wait) => getHero(this.id, wait),
    (answer) => this.update(answer),
  );
  readonly element = html(
    "main",
    { class: "desk studio" },
    html(
      "header",
      {},
      html("a", { href: SHELF_ADDRESS, class: "action plain back" }, "Shelf"),
      this.title,
    ),
  );
  private answer?: Answer;
  /** Requests go one at a time, so that corrections arrive in the order they were made. */
  private queue = Promise.resolve();
  private unanswered = 0;

  constructor(private readonly id: string) {
    const edit = (edit: Edit) => this.edit(edit);
    this.board = new Board(id, {
      pin: (joint, at) => edit({ kind: "pin", joint, at }),
      point: (kind, at) => edit({ kind, picture: this.pictures.shown, at }),
    });
    this.pictures = new Pictures(id, {
      turn: () => this.render(),
      add: (file) => this.take(file),
      discard: (picture) => edit({ kind: "discard", picture }),
    });
    this.dossier = new Dossier(id, {
      edit,
      make: (quality) => void this.send(() => makeHero(id, quality)),
    });
    this.open().catch(tellProblem);
  }

  dispose(): void {
    this.follower.stop();
    this.toolbar.dispose();
    this.showSolid(null);
    this.element.remove();
  }

  /** A picture dropped on this screen is one more of the same hero. */
  async take(file: File): Promise<void> {
    await this.send(async () => {
      const answer = await addPicture(this.id, file);
      this.pictures.shown = answer.project.take.pictures.length - 1;
      return answer;
    });
  }

  private async open(): Promise<void> {
    const answer = await getHero(this.id);
    const { toolbar, board, pictures, podium, dossier } = this;
    const caption = html("h2", { class: "caption" }, "In the round");
    this.element.append(
      html("div", { class: "easel" }, toolbar.element, board.element, pictures.element),
      html(
        "aside",
        { class: "sidebar" },
        html("section", { class: "frame starring" }, caption, podium),
        dossier.element,
      ),
    );
    const wasInterrupted = !answer.project.take.file && !workOf(answer.job);
    await this.send(async () => (wasInterrupted ? makeHero(this.id, "quick") : answer));
  }

  private edit(edit: Edit): void {
    dismissProblem();
    if (edit.kind === "choose") this.toolbar.tool = "joints";
    void this.send(() => editHero(this.id, edit));
  }

  private send(request: () => Promise<Answer>): Promise<void> {
    this.unanswered++;
    this.element.ariaBusy = "true";
    this.queue = this.queue.then(async () => {
      await this.follower.follow(request());
      if (--this.unanswered > 0) return;
      this.element.ariaBusy = "false";
      this.board.settle();
    });
    return this.queue;
  }

  private update(answer: Answer): void {
    if (answer.job?.error && workOf(this.answer?.job ?? null)) tellProblem(answer.job.error);
    this.answer = answer;
    this.render();
  }

  private render(): void {
    if (!this.answer) return;
    const { project, job } = this.answer;
    const { take } = project;
    const work = workOf(job);
    this.title.textContent = nameOf(project);
    document.title = `${nameOf(project)} · Inkwalk`;
    this.pictures.show(take.pictures);
    const isFirst = this.pictures.shown === 0;
    const likeness = take.pictures[this.pictures.shown];
    const tool = this.toolbar.show(likeness, isFirst, project.earlier.length > 0);
    this.board.show(likeness, tool, isFirst ? skeletonOf(project) : [], take.pins);
    this.dossier.show(project, work);
    this.showStandee(take.pictures[0].cut?.file ?? null);
    // Software rendering would slow the very work that is being waited for.
    this.showSolid(take.file && !work ? heroFileUrl(this.id, take.file) : null);
  }

  private readonly showStandee = whenChanged((file: string | null) => {
    const unknown = html("b", { "aria-hidden": "true" }, "?");
    setChildren(this.standee, file ? art(heroFileUrl(this.id, file), "cutout sticker") : unknown);
  });
}

/** While the body is fitted again, the same figure's last skeleton stays up. */
function skeletonOf({ take, earlier }: HeroProject) {
  const [{ file, at }] = take.pictures;
  const fitted = [...earlier, take].findLast(({ joints }) => joints.length > 0);
  const isSame =
    fitted?.body === take.body &&
    fitted.pictures[0].file === file &&
    `${fitted.pictures[0].at}` === `${at}`;
  return isSame ? fitted.joints : [];
}
