/** The settings: who takes each step, where their own servers are, and the month's cap. */
import "./settings.css";
import type { ServiceState, Settings, SettingsSheet, StepState } from "../../schema";
import { button, html, setChildren } from "../dom";
import { saveSettings } from "./hosted";
import { gauge, money } from "./spending";

const GROUPS: Record<string, StepState["step"][]> = {
  "The book": ["read", "world", "story", "paint", "between"],
  "Your own heroes": ["portrait", "rig", "appearance", "reference", "coat"],
  "Talking to them": ["speech", "orders"],
};

export function openSettings(sheet: SettingsSheet): void {
  const { settings, spent } = structuredClone(sheet);
  const problem = html("p", { class: "caption warning", role: "alert", hidden: "" });
  const cap = html("input", {
    type: "number",
    min: 0,
    step: "any",
    required: "",
    value: settings.cap,
  });
  const groups = Object.entries(GROUPS).map(([title, steps]) =>
    html(
      "section",
      {},
      html("h3", {}, title),
      ...sheet.steps
        .filter(({ step }) => steps.includes(step))
        .map((one) => row(one, sheet, settings)),
    ),
  );
  const purse = html(
    "section",
    { class: "purse" },
    html("h3", {}, "Pocket money"),
    html("label", {}, "Never spend more than $", cap, " a month"),
    gauge(spent, 0, settings.cap),
    html(
      "p",
      { class: "aside" },
      `About ${money(spent)} is spent. You are asked before each cost.`,
    ),
  );
  const form = html(
    "form",
    {},
    html("h2", {}, "Who does what?"),
    html("p", {}, "Nothing leaves this computer unless you choose a service for a step."),
    html("div", { class: "crew" }, ...groups, purse),
    html(
      "div",
      { class: "answers" },
      problem,
      button({ class: "link" }, () => dialog.close(), "Cancel"),
      html("button", { class: "action" }, "Save"),
    ),
  );
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "frame hosted settings", "aria-label": "Hosted models" },
    html("span", { class: "caption" }, "Hosted models"),
    form,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    saveSettings({ ...settings, cap: cap.valueAsNumber }).then(
      () => dialog.close(),
      (error: Error) => Object.assign(problem, { hidden: false, textContent: error.message }),
    );
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

function row({ step, label }: StepState, sheet: SettingsSheet, settings: Settings): HTMLElement {
  const terms = html("div", { class: "terms" });
  const able = sheet.services.filter(({ steps }) => steps.includes(step));
  const chips = [null, ...able].map((service) => {
    const choose = () => {
      put(settings.use, step, service?.name);
      put(settings.models, step, undefined);
      show();
    };
    const name = service?.title.replace(/^The | server$|^World Labs /g, "") ?? "Here";
    return button({ class: "chip", value: service?.name ?? "" }, choose, name);
  });
  const show = () => {
    const chosen = able.find(({ name }) => name === settings.use[step]);
    for (const chip of chips) chip.ariaPressed = `${chip.value === (chosen?.name ?? "")}`;
    setChildren(terms, ...(chosen ? termsOf(chosen, step, settings) : []));
  };
  show();
  return html(
    "div",
    { class: "duty", role: "group", "aria-label": label },
    html("span", {}, label),
    html("div", { class: "offers" }, ...chips),
    terms,
  );
}

function termsOf(service: ServiceState, step: string, settings: Settings): HTMLElement[] {
  const { name, lacks, price, own_address, has_models, address } = service;
  const field = (
    label: string,
    values: Partial<Record<string, string>>,
    key: string,
    usual: string,
  ) => {
    const input = html("input", { placeholder: usual, maxlength: 300, spellcheck: "false" });
    input.value = values[key] ?? "";
    input.addEventListener("input", () => put(values, key, input.value.trim()));
    return html("label", {}, label, input);
  };
  return [
    html("p", { class: "aside" }, `It is ${price}.`),
    ...(own_address ? [field("Address", settings.addresses, name, address)] : []),
    ...(has_models ? [field("Model", settings.models, step, "the usual one")] : []),
    ...(lacks ? [html("p", { class: "lack" }, `${lacks}, and start Inkwalk again.`)] : []),
  ];
}

function put(values: Partial<Record<string, string>>, key: string, value?: string): void {
  if (value) values[key] = value;
  else delete values[key];
}
