/** Labelled blanks, each bound to one value. Their `input` events tell the editor of a change. */
import type { Story } from "../../schema";
import { button, type Child, html } from "../dom";

export type Option = [value: string, label: string];
type KeysOf<Owner, Value> = { [K in keyof Owner]: Owner[K] extends Value ? K : never }[keyof Owner];

const LONGEST_LINE = 400;

function labelled(label: string, control: HTMLElement): HTMLElement {
  control.ariaLabel = label;
  return html("label", {}, label, control);
}

export function blank(label: string, value: string, set: (value: string) => void): HTMLElement {
  const input = html("textarea", { rows: 1, maxlength: LONGEST_LINE, dir: "auto" }, value);
  input.addEventListener("input", () => set(input.value));
  return labelled(label, input);
}

export function words<Owner>(label: string, owner: Owner, key: KeysOf<Owner, string>): HTMLElement {
  return blank(label, owner[key] as string, (value) =>
    Object.assign(owner as object, { [key]: value }),
  );
}

export function amount(label: string, value: number, set: (value: number) => void): HTMLElement {
  const input = html("input", { type: "number", step: 0.1, value: Number(value.toFixed(2)) });
  input.addEventListener("input", () => input.value && set(input.valueAsNumber));
  return labelled(label, input);
}

/** A value that is not among `options`, as a text editor may leave, is offered too. */
export function menu(
  label: string,
  options: Option[],
  value: string,
  set: (value: string) => void,
) {
  const all: Option[] = options.some(([one]) => one === value)
    ? options
    : [[value, value], ...options];
  const select = html(
    "select",
    {},
    ...all.map(([one, text]) => html("option", { value: one }, text)),
  );
  select.value = value;
  select.addEventListener("input", () => set(select.value));
  return labelled(label, select);
}

/** The option whose value is "" stands for null. */
export function choice<Owner>(
  label: string,
  options: Option[],
  owner: Owner,
  key: KeysOf<Owner, string | null>,
): HTMLElement {
  return menu(label, options, (owner[key] as string | null) ?? "", (value) =>
    Object.assign(owner as object, { [key]: value || null }),
  );
}

function tick(label: string, checked: boolean, set: (checked: boolean) => void): HTMLElement {
  const box = html("input", { type: "checkbox" });
  box.checked = checked;
  box.addEventListener("input", () => set(box.checked));
  return html("label", { class: "tick" }, box, label);
}

export function flag<Owner>(label: string, owner: Owner, key: KeysOf<Owner, boolean>): HTMLElement {
  return tick(label, owner[key] as boolean, (on) => Object.assign(owner as object, { [key]: on }));
}

/** Which steps something needs, and which rule it out. */
export function conditions(part: { needs: string[]; unless: string[] }, steps: string[]): Child[] {
  const legends = { needs: "Needs", unless: "Unless" };
  return (["needs", "unless"] as const).map((key) =>
    html(
      "fieldset",
      {},
      html("legend", {}, legends[key]),
      ...[...new Set([...steps, ...part[key]])].map((step) =>
        tick(spoken(step).replaceAll("|", "or"), part[key].includes(step), (on) => {
          part[key] = on ? [...part[key], step] : part[key].filter((one) => one !== step);
        }),
      ),
    ),
  );
}

export const pair = (...fields: Child[]) => html("div", { class: "pair" }, ...fields);
export const row = (...parts: Child[]) => html("div", { class: "row" }, ...parts);
export const chip = (label: string, action: () => void) => button({ class: "chip" }, action, label);
export const spoken = (key: string) => key.replaceAll(/[_-]/g, " ");
export const optionsOf = (keys: string[]): Option[] => keys.map((key) => [key, spoken(key)]);
export const orNone = (options: Option[], none = "none"): Option[] => [["", none], ...options];

export function spotName(story: Story, key: string): string {
  return story.spots[key]?.name || `the ${spoken(key)}`;
}

export function spotOptions(story: Story): Option[] {
  return Object.keys(story.spots).map((key) => {
    const { name } = story.spots[key];
    return [key, name ? `${key}: ${name}` : key];
  });
}

export function speakerOptions(story: Story): Option[] {
  return orNone(
    [["hero", "the hero"], ["reader", "the reader"], ...spotOptions(story)],
    "narrator",
  );
}

/** A line much as the reader will see it, for a heading. */
export function withNames(story: Story, line: string): string {
  const filled = line.replaceAll(/\{([\w-]+)\}/g, (whole, key: string) => {
    if (key === "hero") return story.hero || "our hero";
    if (Object.hasOwn(story.names, key)) return story.names[key];
    if (Object.hasOwn(story.spots, key)) return spotName(story, key);
    return Object.hasOwn(story.props, key) ? story.props[key].name || spoken(key) : whole;
  });
  return filled.charAt(0).toUpperCase() + filled.slice(1);
}

export function freshKey(stem: string, taken: object): string {
  const plain = stem.toLowerCase().replaceAll(/[^a-z]+/g, "_");
  let key = plain;
  for (let number = 2; key in taken; number++) key = `${plain}_${number}`;
  return key;
}

export function swapped<Item>(items: Item[], index: number, by: number): Item[] {
  const moved = [...items];
  moved.splice(Math.max(0, index + by), 0, ...moved.splice(index, 1));
  return moved;
}

export function reordered<Value>(table: Record<string, Value>, key: string, by: number) {
  return Object.fromEntries(swapped(Object.entries(table), Object.keys(table).indexOf(key), by));
}
