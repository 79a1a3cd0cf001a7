/** Takes the whole of a phone's screen, and undoes any pinch, from which a game allows no way back. */

const WHOLE = "width=device-width, initial-scale=1, maximum-scale=1, viewport-fit=cover";

/** Returns a function that gives the page back its own settings. */
export function takeScreen(): () => void {
  const meta = document.querySelector<HTMLMetaElement>("meta[name=viewport]");
  if (!meta) return () => {};
  const own = meta.content;
  meta.content = WHOLE;
  return () => {
    meta.content = own;
  };
}
