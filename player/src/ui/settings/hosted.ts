/** The server's choice of hosted models. While any is chosen, its questions are watched for. */
import type { Question, Settings, SettingsSheet } from "../../schema";
import { call, postJson } from "../api";
import { tellProblem } from "../notice";
import { type Answer, showQuestion } from "./question";

const SERVICES = "api/services";
const POLL_MILLISECONDS = 700;

let latest: SettingsSheet | undefined;
let listener: ((sheet: SettingsSheet) => void) | undefined;
let isWatching = false;
let shown: { id: string; dialog: HTMLDialogElement } | undefined;

export function usesAny(sheet: SettingsSheet | undefined): boolean {
  return Object.keys(sheet?.settings.use ?? {}).length > 0;
}

export async function loadSheet(): Promise<SettingsSheet> {
  return adopt(await (await call(SERVICES)).json());
}

export async function saveSettings(settings: Settings): Promise<SettingsSheet> {
  return adopt(await postJson(SERVICES, settings));
}

/** It replaces the last listener. */
export function onSheet(listen: (sheet: SettingsSheet) => void): void {
  listener = listen;
  if (latest) listen(latest);
}

export function followServices(): void {
  const load = () => void loadSheet().catch(console.warn);
  addEventListener("focus", load); // Another tab may have changed them.
  load();
}

function adopt(sheet: SettingsSheet): SettingsSheet {
  latest = sheet;
  listener?.(sheet);
  if (!isWatching) void watch();
  return sheet;
}

async function watch(): Promise<void> {
  isWatching = true;
  while (usesAny(latest) || shown) {
    // A server that is gone has no questions, and the screen says that it is gone.
    const questions: Question[] = await call(`${SERVICES}/questions`)
      .then((reply) => reply.json())
      .catch(() => []);
    show(questions[0]);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  isWatching = false;
}

function show(question: Question | undefined): void {
  if (question?.id === shown?.id) return;
  shown?.dialog.remove();
  const answer = (answer: Answer) =>
    postJson(`${SERVICES}/questions/${question?.id}`, answer).catch(tellProblem);
  shown = question && { id: question.id, dialog: showQuestion(question, answer) };
}
