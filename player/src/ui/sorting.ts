/** Decides how many comics a drop holds, and asks where that cannot be told. */
import "./settings/settings.css";
import { button, html } from "./dom";
import { type Named, sharedStem } from "./sending";

const WHOLE_COMIC = /\.(cb[zrt7]|zip|rar|tar|pdf|epub|inkwalk)$/i;

/** Each comic's files; none if the reader thinks better of it. */
export async function comicsAmong(files: Named[]): Promise<Named[][]> {
  const byTop = new Map<string, Named[]>();
  for (const named of files) {
    const [top] = named.path.split("/");
    if (!byTop.has(top)) byTop.set(top, []);
    byTop.get(top)?.push(named);
  }
  const apart = [...byTop.values()];
  const isWhole = (top: string) => WHOLE_COMIC.test(top);
  if (apart.length < 2 || [...byTop.keys()].some(isWhole)) return apart;
  const answer = await ask(apart.length, sharedStem(files) !== null);
  return answer === "apart" ? apart : answer === "together" ? [files] : [];
}

function ask(count: number, seemOne: boolean): Promise<string> {
  const choice = (value: string, isLikely: boolean, label: string, more: string) =>
    button(
      { class: `frame way-to-sort ${value}`, ...(isLikely && { autofocus: "" }) },
      () => dialog.close(value),
      html("span", { class: "leaves" }, html("i"), html("i"), html("i")),
      html("b", {}, label),
      more,
    );
  const title = `${count} at once!`;
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "frame hosted sorting", "aria-label": title },
    html("span", { class: "caption" }, "Suddenly…"),
    html("h2", {}, title),
    html(
      "div",
      { class: "ways" },
      choice("apart", !seemOne, `${count} comics`, "Make a book of each"),
      choice("together", seemOne, "One comic", "These are its pages"),
    ),
    html(
      "div",
      { class: "answers" },
      button({ class: "link" }, () => dialog.close(), "Never mind"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}
