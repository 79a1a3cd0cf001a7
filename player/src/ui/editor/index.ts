/** The story editor: the live world beside forms for the same file that a text editor changes. */
import "./editor.css";
import type { Book } from "../../schema";
import { getBook } from "../api";
import { button, type Child, html, setChildren } from "../dom";
import { Draft } from "./draft";
import { chip, spoken } from "./fields";
import { Forms } from "./forms";
import { Stage } from "./stage";

export interface EditorOptions {
  container: HTMLElement;
  bookId: string;
  book: Book;
  pageImage?: CanvasImageSource;
}

type Outcome = "play" | "close";

/** Resolves when the author leaves. The book may have changed by then. */
export async function editStory({ container, bookId, book }: EditorOptions): Promise<Outcome> {
  const editor = new Editor(bookId, book, await Draft.open(bookId));
  const guard = (event: Event) => editor.draft.isUnsaved && event.preventDefault();
  container.append(editor.dialog);
  editor.dialog.showModal();
  addEventListener("beforeunload", guard);
  try {
    return await new Promise((resolve) => editor.run(resolve));
  } finally {
    removeEventListener("beforeunload", guard);
    await editor.dispose();
  }
}

class Editor {
  readonly dialog = html("dialog", { class: "editor", "aria-label": "Story editor" });
  private readonly verdict = html("div", { class: "editor-verdict caption", role: "status" });
  private readonly stage: Stage;
  private readonly forms: Forms;
  private leave = (_outcome: Outcome): void => {};
  /** What the verdict says, so that it is not read out again at every key. */
  private told = "";

  constructor(
    private readonly bookId: string,
    private readonly book: Book,
    readonly draft: Draft,
  ) {
    const fail = (error: unknown) =>
      this.tell(true, error instanceof Error ? error.message : `${error}`);
    const choose = (spot: string) => void this.forms.turnTo("Things", `spots.${spot}`);
    const preview = (ending: string, index: number) => this.preview(ending, index).catch(fail);
    this.stage = new Stage(bookId, choose, fail);
    this.forms = new Forms(draft, this.stage, book.adventure.world.place, preview);
    draft.onChange = () => this.refresh();
    draft.onError = fail;
  }

  run(leave: (outcome: Outcome) => void): void {
    const { dialog, draft, stage } = this;
    const save = () => void this.save().catch(draft.onError);
    const play = () => void draft.save().then((isSaved) => isSaved && leave("play"), draft.onError);
    this.leave = leave;
    setChildren(
      dialog,
      html(
        "header",
        {},
        html("h1", {}, "Story editor"),
        html("code", {}, draft.saved.file),
        button({ class: "action plain" }, () => this.close(), "Close"),
        button({ class: "action plain", title: "Ctrl+S" }, save, "Save"),
        button({ class: "action", title: "Ctrl+Enter" }, play, "Play it"),
      ),
      stage.element,
      this.forms.element,
      this.verdict,
    );
    dialog.addEventListener("keydown", (event) => {
      // The page behind has keys of its own.
      event.stopPropagation();
      const command = event.ctrlKey || event.metaKey;
      if (event.key === "Escape") stage.dismiss() || this.close();
      else if (command && event.key === "s") save();
      else if (command && event.key === "Enter") play();
      else return;
      event.preventDefault();
    });
    dialog.addEventListener("close", () => leave("close"));
    dialog.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    stage.show(this.book.adventure);
    this.refresh();
  }

  async dispose(): Promise<void> {
    this.draft.dispose();
    this.dialog.close();
    this.dialog.remove();
    await this.stage.dispose();
  }

  private async save(): Promise<boolean> {
    const { version } = this.draft.saved;
    if (!(await this.draft.save())) return false;
    const { book } =
      version === this.draft.saved.version ? { book: null } : await getBook(this.bookId);
    if (book) this.stage.show(book.adventure);
    return true;
  }

  private async preview(ending: string, index: number): Promise<void> {
    if (await this.save())
      await this.stage.showPicture(
        this.draft.picture(ending, index),
        `Shot ${index + 1}, as it is drawn`,
      );
  }

  private close(): void {
    if (!this.draft.isUnsaved) {
      this.leave("close");
      return;
    }
    const stay = chip("Keep editing", () => void this.forms.turnTo("Things"));
    this.told = "";
    this.tell(
      true,
      "Your changes are not saved.",
      stay,
      chip("Discard them", () => this.leave("close")),
    );
    stay.focus();
  }

  private refresh(): void {
    const { proof, story, isUnsaved } = this.draft;
    const { mistake, states } = proof;
    const { forms } = this;
    forms.refresh();
    const [section, key] = forms.open.split(".");
    const chosen = section === "steps" ? story?.steps[key]?.spot : section === "spots" && key;
    const markers = Object.entries(story?.spots ?? {}).flatMap(([id, spot]) => {
      const position = spot.position ?? proof.spots[id]?.position;
      const { height } = proof.spots[id] ?? {};
      return position
        ? [{ id, label: spot.name || spoken(id), position, height, selected: id === chosen }]
        : [];
    });
    this.stage.pin(markers);
    if (mistake) {
      const { line, cause } = mistake;
      const show = line !== null && chip("Show the line", () => void forms.goTo(line));
      this.tell(
        true,
        `${line ? `Line ${line}: ` : ""}${cause} The last good version still plays.`,
        show,
      );
    } else {
      const proved = `Every ending can be reached, on foot, with no dead end in ${states} states.`;
      this.tell(false, `${isUnsaved ? "Not saved yet." : "Saved."} ${proved}`);
    }
  }

  private tell(isWarning: boolean, text: string, ...controls: Child[]): void {
    if (text === this.told) return;
    this.told = text;
    this.verdict.classList.toggle("warning", isWarning);
    setChildren(this.verdict, html("span", {}, text), ...controls);
  }
}
