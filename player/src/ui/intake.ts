/** The three ways in for a page: dropped anywhere, pasted, or picked. */
import { uploadPage } from "./api";
import { html } from "./dom";
import { dismissProblem, tellProblem } from "./notice";
import { addressOf } from "./route";

const { classList } = document.documentElement;

async function take(files: FileList | null | undefined): Promise<void> {
  if (!files?.length) return;
  if (files.length > 1) return tellProblem("That is several files. Drop one page at a time.");
  dismissProblem();
  classList.add("is-uploading");
  try {
    location.hash = addressOf((await uploadPage(files[0])).id);
  } catch (error) {
    tellProblem(error);
  } finally {
    classList.remove("is-uploading");
  }
}

export function acceptDroppedPages(): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    classList.add("is-dragging");
  });
  addEventListener("dragleave", () => classList.remove("is-dragging"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    classList.remove("is-dragging");
    const { files, items } = event.dataTransfer ?? {};
    if (items?.[0]?.webkitGetAsEntry()?.isDirectory) {
      tellProblem("That is a folder. Drop one page from inside it.");
    } else if (files?.length) void take(files);
    else tellProblem("That is not a file. Save the picture first, or copy it and paste it here.");
  });
  addEventListener("paste", (event) => void take(event.clipboardData?.files));
}

export function pagePicker(): HTMLInputElement {
  const input = html("input", {
    type: "file",
    accept: "image/png,image/jpeg,image/webp",
    class: "unseen",
    "aria-label": "Choose a comic page",
  });
  input.addEventListener("change", async () => {
    await take(input.files);
    input.value = "";
  });
  return input;
}
