/** The Share dialog: a book as a website, as its new pages, or as one file. */
import "./share.css";
import type { ShareRequest, Sharing } from "../../schema";
import { BOOKS, call, pageUrl } from "../api";
import { button, type Child, html } from "../dom";
import { tellProblem } from "../notice";

const MAX_TITLE = 200;
const MAX_CREDITS = 4000;
/** Long enough for any browser to have begun saving. */
const KEPT_MILLISECONDS = 60_000;
const DONE = {
  site: "Unzip it on any web host. “Embed” on its page gives the code for an iframe.",
  other: "It is with your downloads.",
};

type Kind = "site" | "png" | "pdf" | "cbz" | "inkwalk";

const shareUrl = (id: string) => `${BOOKS}/${encodeURIComponent(id)}/share`;

export function shareButton(id: () => string): HTMLButtonElement {
  const open = async () => showDialog(id(), await (await call(shareUrl(id()))).json());
  return button({ class: "action plain" }, () => open().catch(tellProblem), "Share");
}

/** Returns the name that it is saved under. */
async function download(id: string, title: string, kind: Kind, request: ShareRequest) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(request);
  const blob = await (
    await call(`${shareUrl(id)}/${kind}`, { method: "POST", headers, body })
  ).blob();
  const name = `${title}.${blob.type === "application/zip" ? "zip" : kind}`;
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
  return name;
}

function listOf(id: string, { pages }: Sharing): HTMLElement {
  const items = pages.map(({ number }) =>
    html(
      "li",
      {},
      html("img", { src: `${pageUrl(id, number)}/thumbnail`, alt: "", loading: "lazy" }),
      `Page ${number + 1}`,
    ),
  );
  return html("ul", { class: "originals", "aria-label": "Original pages" }, ...items);
}

function section(heading: string, words: string, ...rest: Child[]): HTMLElement {
  return html("section", {}, html("h3", {}, heading), html("p", {}, words), ...rest);
}

function showDialog(id: string, sharing: Sharing): void {
  const title = html("input", { value: sharing.title, maxlength: MAX_TITLE, dir: "auto" });
  const credits = html(
    "textarea",
    { rows: 3, maxlength: MAX_CREDITS, dir: "auto" },
    sharing.credits,
  );
  credits.placeholder = "Who made it, and on what terms";
  const endings = sharing.endings.map(({ name, title, is_played }) =>
    html("option", { value: name }, `${title} (${is_played ? `take ${name}` : "not played yet"})`),
  );
  const ending = html("select", { "aria-label": "Ending" }, ...endings);
  const status = html("p", { role: "status" });
  const save = async (kind: Kind) => {
    forms.disabled = true;
    status.className = "caption is-busy";
    status.textContent = kind === "site" ? "Drawing every ending in advance…" : "At the printer’s…";
    try {
      const request = { title: title.value, credits: credits.value, ending: ending.value || null };
      const name = await download(id, title.value.trim() || sharing.title, kind, request);
      status.className = "caption done";
      status.textContent = `Saved ${name}. ${DONE[kind === "site" ? kind : "other"]}`;
    } catch (error) {
      if (!dialog.open) tellProblem(error);
      status.className = "caption warning";
      status.textContent = error instanceof Error ? error.message : `${error}`;
    }
    forms.disabled = false;
  };
  const saver = (kind: Kind, label: string, look = "action plain") =>
    button({ class: look }, () => save(kind), label);
  const forms = html(
    "fieldset",
    {},
    section(
      "A website",
      "Anyone can play it, on a phone too, with nothing to install.",
      saver("site", "Save the site", "action"),
    ),
    section(
      "The new pages",
      "Alone as PNG, or in their place in the whole comic.",
      endings.length > 0 && ending,
      html("div", { class: "row" }, saver("png", "PNG"), saver("pdf", "PDF"), saver("cbz", "CBZ")),
    ),
    section(
      "The whole book",
      "One file for another Inkwalk, with every page read, your story, wishes and endings, and the picture that each hero was made from.",
      saver("inkwalk", "Save the book"),
    ),
  );
  const count = sharing.pages.length;
  const originals = section(
    count > 1 ? `${count} original pages go with it` : "This original page goes with it",
    "The art may be someone else’s. Share it only if you have the right to.",
    listOf(id, sharing),
    html("label", {}, "Title", title),
    html("label", {}, "Credits", credits),
  );
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "frame share", "aria-label": "Share" },
    html("span", { class: "caption" }, "Pass it on"),
    html("div", { class: "columns", tabindex: -1, autofocus: "" }, originals, forms),
    html(
      "footer",
      {},
      status,
      button({ class: "link" }, () => dialog.close(), "Close"),
    ),
  );
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
