/** The tab for what can be done, and for what can be tried too soon. */
import type { Cue, Story, StoryStep } from "../../schema";
import { type Child, html } from "../dom";
import type { Bench } from "./bench";
import {
  blank,
  chip,
  choice,
  conditions,
  flag,
  freshKey,
  menu,
  type Option,
  optionsOf,
  orNone,
  pair,
  reordered,
  row,
  speakerOptions,
  spoken,
  spotName,
  spotOptions,
  withNames,
  words,
} from "./fields";
import { moodOptions, placeOptions } from "./things";

const ACTORS: Option[] = [
  ["reader", "the reader"],
  ["hero", "the hero"],
];
const SILENT: Cue = { effect: null, sound: null, caption: "" };

const targets = (story: Story): Option[] => [...spotOptions(story), ["hero", "the hero"]];

export function stepsTab(bench: Bench): Child[] {
  const { story } = bench;
  const spot = Object.keys(story.spots).at(-1) ?? "hero";
  const addStep = () => {
    const key = freshKey("step", story.steps);
    story.steps[key] = {
      needs: [],
      unless: [],
      actor: "reader",
      action: "talk",
      spot,
      optional: false,
      goal: "",
      prompt: "Take a look",
      hints: [],
      says: "",
      speaker: null,
      caption: "",
      cue: null,
      moves: {},
      turns: {},
      goes: {},
      flees: {},
      follows: [],
      acts: {},
      mood: null,
    };
    bench.changed(`steps.${key}`);
  };
  const addObstacle = () => {
    const key = freshKey("obstacle", story.obstacles);
    story.obstacles[key] = {
      needs: [],
      unless: [],
      action: "open",
      spot,
      prompt: "Try it",
      says: "Not yet.",
      cue: null,
    };
    bench.changed(`obstacles.${key}`);
  };
  return [
    html("p", { class: "aside" }, "The first step that can be done is the reader's goal."),
    ...Object.keys(story.steps).map((key) => stepCard(bench, key)),
    row(chip("Add a step", addStep)),
    html("h2", {}, "Tried too soon"),
    ...Object.keys(story.obstacles).map((key) => obstacleCard(bench, key)),
    row(chip("Add an obstacle", addObstacle)),
  ];
}

function stepCard(bench: Bench, key: string): HTMLElement {
  const { story, vocabulary, stage } = bench;
  const [step, id] = [story.steps[key], `steps.${key}`];
  const actions = () =>
    step.actor === "hero" ? vocabulary.hero_actions : vocabulary.reader_actions;
  const setActor = (actor: string) => {
    step.actor = actor as StoryStep["actor"];
    if (!actions().includes(step.action)) step.action = actor === "hero" ? "jump" : "talk";
    bench.changed(id);
  };
  const shift = (by: number) => () => {
    story.steps = reordered(story.steps, key, by);
    bench.changed(id);
  };
  const remove = () => {
    removeStep(story, key);
    bench.changed();
  };
  const body = () => [
    words("Prompt", step, "prompt"),
    pair(
      menu("Who", ACTORS, step.actor, setActor),
      choice("Does", optionsOf(actions()), step, "action"),
      choice("Where", targets(story), step, "spot"),
    ),
    words("Goal", step, "goal"),
    blank("Hints, one to a line", step.hints.join("\n"), (lines) => {
      step.hints = lines.split("\n").filter((line) => line.trim());
    }),
    words("Line", step, "says"),
    pair(
      choice("Said by", speakerOptions(story), step, "speaker"),
      choice("New mood", orNone(moodOptions(bench)), step, "mood"),
    ),
    cueFields(bench, step),
    ...conditions(
      step,
      Object.keys(story.steps).filter((other) => other !== key),
    ),
    pair(...Object.keys(story.props).map((prop) => moveField(story, step, prop))),
    pair(
      ...Object.keys(story.spots).map(
        (spot) =>
          typeof bench.spots[spot]?.character === "number" && errandField(story, step, spot),
      ),
    ),
    flag("Optional: never the goal", step, "optional"),
    row(chip("Earlier", shift(-1)), chip("Later", shift(1)), chip("Remove", remove)),
  ];
  return bench.card(
    id,
    () => withNames(story, step.prompt),
    body,
    () => stage.showAfter(key),
  );
}

function cueFields({ vocabulary }: Bench, part: { cue: Cue | null }): HTMLElement {
  const field = (label: string, key: "sound" | "effect", known: string[]) =>
    menu(label, orNone(optionsOf(known)), part.cue?.[key] ?? "", (value) => {
      const cue = { ...SILENT, ...part.cue, [key]: value || null };
      part.cue = cue.sound || cue.effect || cue.caption ? cue : null;
    });
  return pair(
    field("Sound", "sound", vocabulary.sounds),
    field("Effect", "effect", vocabulary.effects),
  );
}

function moveField(story: Story, { moves }: StoryStep, prop: string): HTMLElement {
  const was = moves[prop] ?? "";
  return menu(
    `${story.props[prop].name || spoken(prop)} goes to`,
    orNone(placeOptions(story), "–"),
    `${was}`,
    (value) => {
      if (value) moves[prop] = value === `${was}` ? was : value;
      else delete moves[prop];
    },
  );
}

function errandField(story: Story, step: StoryStep, who: string): HTMLElement {
  const ways = ["goes", "flees"] as const;
  const options = ways.flatMap((how) =>
    spotOptions(story)
      .filter(([to]) => to !== who)
      .map(([to, label]): Option => [`${how} ${to}`, `${how} to ${label}`]),
  );
  const sent = ways.find((how) => who in step[how]);
  const now = step.follows.includes(who) ? "follows" : sent ? `${sent} ${step[sent][who]}` : "";
  return menu(
    spotName(story, who),
    orNone([["follows", "follows the reader"], ...options], "–"),
    now,
    (value) => {
      step.follows = step.follows
        .filter((one) => one !== who)
        .concat(value === "follows" ? [who] : []);
      for (const how of ways) {
        if (value.startsWith(`${how} `)) step[how][who] = value.slice(how.length + 1);
        else delete step[how][who];
      }
    },
  );
}

/** Whatever needed the step now needs what it did. */
function removeStep(story: Story, key: string): void {
  const inherited = story.steps[key].needs;
  delete story.steps[key];
  const { steps, obstacles, barriers, endings } = story;
  for (const part of [steps, obstacles, barriers, endings].flatMap((table) =>
    Object.values<{ needs: string[]; unless: string[] }>(table),
  )) {
    const needs = part.needs.flatMap((need) => {
      const left = need
        .split("|")
        .map((one) => one.trim())
        .filter((one) => one !== key);
      return left.length ? [left.join(" | ")] : inherited;
    });
    part.needs = [...new Set(needs)];
    part.unless = part.unless.filter((one) => one !== key);
  }
  for (const shot of [...story.page, ...Object.values(endings).flatMap(({ shots }) => shots)])
    if (shot.after === key) shot.after = null;
}

function obstacleCard(bench: Bench, key: string): HTMLElement {
  const { story, vocabulary } = bench;
  const obstacle = story.obstacles[key];
  const remove = () => {
    delete story.obstacles[key];
    bench.changed();
  };
  return bench.card(
    `obstacles.${key}`,
    () => withNames(story, obstacle.prompt),
    () => [
      words("Prompt", obstacle, "prompt"),
      pair(
        choice("Does", optionsOf(vocabulary.reader_actions), obstacle, "action"),
        choice("Where", targets(story), obstacle, "spot"),
      ),
      words("Why it does not work", obstacle, "says"),
      cueFields(bench, obstacle),
      ...conditions(obstacle, Object.keys(story.steps)),
      row(chip("Remove", remove)),
    ],
  );
}
