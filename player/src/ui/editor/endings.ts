/** The tab for the endings, and for framing their shots. */
import type { StoryEnding, StoryShot } from "../../schema";
import { type Child, html } from "../dom";
import type { Bench } from "./bench";
import {
  amount,
  chip,
  choice,
  conditions,
  flag,
  freshKey,
  optionsOf,
  orNone,
  pair,
  reordered,
  row,
  speakerOptions,
  spotOptions,
  swapped,
  withNames,
  words,
} from "./fields";

const SHOT: StoryShot = {
  after: null,
  size: "medium",
  action: "idle",
  spot: null,
  caption: "",
  says: "",
  speaker: null,
  sound: "",
  framing: null,
  hero: null,
  seconds: null,
  mood: null,
  flash: 0,
  effect: null,
};

export function endingsTab(bench: Bench): Child[] {
  const { story } = bench;
  const add = () => {
    const key = freshKey("ending", story.endings);
    const needs = Object.keys(story.steps).slice(-1);
    const ending: StoryEnding = {
      title: "A New Ending",
      needs,
      unless: [],
      best: false,
      early: false,
      goal: "",
      shots: [{ ...SHOT }],
    };
    story.endings = { [key]: ending, ...story.endings };
    bench.changed(`endings.${key}`);
  };
  return [
    html(
      "p",
      { class: "aside" },
      "The reader earns the first ending that fits what they have done.",
    ),
    ...Object.keys(story.endings).map((key) => endingCard(bench, key)),
    row(chip("Add an ending", add)),
  ];
}

function endingCard(bench: Bench, key: string): HTMLElement {
  const { story } = bench;
  const [ending, id] = [story.endings[key], `endings.${key}`];
  const shift = (by: number) => () => {
    story.endings = reordered(story.endings, key, by);
    bench.changed(id);
  };
  const addShot = () => bench.changed(`${id}.shots.${ending.shots.push({ ...SHOT }) - 1}`);
  const remove = () => {
    delete story.endings[key];
    bench.changed();
  };
  return bench.card(
    id,
    () => withNames(story, ending.title),
    () => [
      words("Title", ending, "title"),
      ...conditions(ending, Object.keys(story.steps)),
      row(flag("The best ending", ending, "best"), flag("For leaving early", ending, "early")),
      ...ending.shots.map((_, index) => shotCard(bench, key, index)),
      row(
        chip("Add a shot", addShot),
        chip("Earlier", shift(-1)),
        chip("Later", shift(1)),
        chip("Remove ending", remove),
      ),
    ],
  );
}

function shotCard(bench: Bench, key: string, index: number): HTMLElement {
  const { story, stage, vocabulary } = bench;
  const ending = story.endings[key];
  const shot = ending.shots[index];
  const idOf = (at: number) => `endings.${key}.shots.${at}`;
  const set = (change: Partial<StoryShot>) => {
    Object.assign(shot, change);
    bench.changed(idOf(index));
  };
  const standHero = () =>
    stage.pick("the hero to stand on", (position) => {
      const [x, , z] = stage.framing()?.eye ?? [0, 0, 0];
      const yaw = Math.round((Math.atan2(x - position[0], z - position[2]) * 180) / Math.PI);
      set({ hero: { position, yaw } });
    });
  const shift = (by: number) => () => {
    ending.shots.splice(0, Infinity, ...swapped(ending.shots, index, by));
    bench.changed(idOf(ending.shots.indexOf(shot)));
  };
  const remove = () => {
    ending.shots.splice(index, 1);
    bench.changed(`endings.${key}`);
  };
  const show = () => {
    stage.showAfter(shot.after ?? ending.needs.at(-1) ?? null);
    if (shot.framing) stage.frame(shot.framing);
  };
  const body = () => {
    const { hero, framing } = shot;
    return [
      words("Caption", shot, "caption"),
      words("Balloon", shot, "says"),
      pair(
        choice("Said by", speakerOptions(story), shot, "speaker"),
        words("Sound", shot, "sound"),
      ),
      pair(
        choice(
          "Moment",
          orNone(optionsOf(Object.keys(story.steps)), "as things were left"),
          shot,
          "after",
        ),
        choice("The hero does", optionsOf(vocabulary.hero_actions), shot, "action"),
      ),
      pair(
        choice("With", orNone(spotOptions(story), "nothing"), shot, "spot"),
        !framing && choice("Size", optionsOf(["wide", "medium", "close"]), shot, "size"),
      ),
      pair(
        framing &&
          amount("Metres in view", framing.width, (width) => Object.assign(framing, { width })),
        hero &&
          amount("The hero's turn (degrees)", hero.yaw, (yaw) => Object.assign(hero, { yaw })),
      ),
      row(
        chip("Use this view", () => set({ framing: stage.framing() })),
        chip("Stand the hero", standHero),
        (framing || hero) && chip("Automatic", () => set({ framing: null, hero: null })),
        chip("Save and draw", () => bench.preview(key, index)),
      ),
      row(
        chip("Earlier shot", shift(-1)),
        chip("Later shot", shift(1)),
        ending.shots.length > 1 && chip("Remove shot", remove),
      ),
    ];
  };
  const title = () =>
    `${index + 1}. ${withNames(story, shot.caption || shot.says || shot.sound || "No words")}`;
  return bench.card(idOf(index), title, body, show);
}
