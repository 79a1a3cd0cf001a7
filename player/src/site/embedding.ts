/** The code that puts this site in someone else's page. */
import { button, html } from "../ui/dom";

export const isOnDisk = location.protocol === "file:";

function embedCode(title: string): string {
  return html("iframe", {
    src: isOnDisk ? "https://example.com/your-site/" : location.origin + location.pathname,
    title,
    width: "100%",
    height: 680,
    allow: "fullscreen; microphone",
    loading: "lazy",
    style: "border: 0",
  }).outerHTML;
}

export function embedButton(title: string): HTMLElement {
  return button({ class: "link" }, () => showCode(embedCode(title)), "Embed");
}

function showCode(code: string): void {
  const field = html("textarea", { readonly: "", rows: 7, "aria-label": "Embed code" }, code);
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "frame card embedding", "aria-label": "Embed" },
    html("span", { class: "caption" }, "Pass it on"),
    html("p", {}, "Copy this into your own page, and the comic plays there."),
    field,
    button({ class: "action plain" }, () => dialog.close(), "Done"),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  field.select();
}
