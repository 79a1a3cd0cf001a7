/** The tab for the story's names, its spots and its props. */
import type { Story, StorySpot } from "../../schema";
import { type Child, html } from "../dom";
import type { Bench, Position } from "./bench";
import {
  amount,
  chip,
  choice,
  freshKey,
  menu,
  type Option,
  optionsOf,
  orNone,
  pair,
  row,
  spoken,
  spotOptions,
  words,
} from "./fields";

const SPOT: StorySpot = {
  name: "",
  thing: null,
  position: null,
  height: null,
  stand: null,
  reach: null,
  character: null,
  action: "idle",
};

export function placeOptions(story: Story): Option[] {
  return [
    ["gone", "out of sight"],
    ["hands", "the reader's hands"],
    ["hero", "carried by the hero"],
    ...spotOptions(story),
  ];
}

export function moodOptions({ story, vocabulary }: Bench): Option[] {
  return optionsOf([...new Set([...Object.keys(story.moods), ...vocabulary.moods])]);
}

export function thingsTab(bench: Bench): Child[] {
  const { story, stage, place } = bench;
  const addSpot = (stem: string, spot: Partial<StorySpot>) => {
    const key = freshKey(stem, { ...story.spots, hero: 0, hands: 0, gone: 0, reader: 0 });
    story.spots[key] = { ...SPOT, ...spot };
    bench.changed(`spots.${key}`);
  };
  const addProp = () => {
    const key = freshKey("prop", story.props);
    const prop = (starts: Position) => ({
      name: "",
      model: "basket",
      file: null,
      size: 1,
      starts,
      yaw: 0,
    });
    stage.pick("the new prop", (position) => {
      story.props[key] = prop(position);
      bench.changed(`props.${key}`);
    });
  };
  const used = Object.values(story.spots).map(({ thing }) => thing);
  const drawn = [...place.things.entries()].filter(
    ([index, { drawn }]) => drawn && !used.includes(index),
  );
  return [
    words("Title", story, "title"),
    pair(
      words("The hero's name", story, "hero"),
      choice("Mood at the start", orNone(moodOptions(bench), "as drawn"), story, "mood"),
    ),
    html("h2", {}, "Places and figures"),
    ...Object.keys(story.spots).map((key) => spotCard(bench, key)),
    row(
      chip("Add a place", () =>
        stage.pick("the new place", (position) => addSpot("place", { position })),
      ),
      ...drawn.map(([thing, { label, kind }]) =>
        chip(`Add the ${label || kind}`, () => addSpot(label || kind, { thing })),
      ),
    ),
    html("h2", {}, "Props"),
    ...Object.keys(story.props).map((key) => propCard(bench, key)),
    row(chip("Add a prop", addProp)),
  ];
}

function spotCard(bench: Bench, key: string): HTMLElement {
  const { story, stage } = bench;
  const spot = story.spots[key];
  const where = (): Position => spot.position ?? bench.spots[key]?.position ?? [0, 0, 0];
  const move = (position: Position) => Object.assign(spot, { position, stand: null });
  const axis = (label: string, index: number) =>
    amount(label, where()[index], (value) =>
      move(where().map((one, i) => (i === index ? value : one)) as Position),
    );
  const body = () => {
    const isExtra = typeof bench.spots[key]?.character === "number";
    const place = () =>
      stage.pick(spot.name || spoken(key), (position) => {
        move(position);
        bench.changed(`spots.${key}`);
      });
    const remove = () => {
      delete story.spots[key];
      bench.changed();
    };
    return [
      words("Name", spot, "name"),
      html("p", { class: "aside" }, `Write {${key}} in any line for this name.`),
      !isExtra && pair(axis("Right (x)", 0), axis("Up (y)", 1), axis("Back (z)", 2)),
      row(
        !isExtra && chip("Move it", place),
        chip("Look at it", () => stage.visit(where())),
        chip("Remove", remove),
      ),
    ];
  };
  return bench.card(`spots.${key}`, () => spot.name || spoken(key), body);
}

function propCard(bench: Bench, key: string): HTMLElement {
  const { story, stage, vocabulary } = bench;
  const prop = story.props[key];
  const place = () =>
    stage.pick(prop.name || spoken(key), (position) => {
      prop.starts = position;
      bench.changed(`props.${key}`);
    });
  const remove = () => {
    delete story.props[key];
    for (const { moves, turns } of Object.values(story.steps)) {
      delete moves[key];
      delete turns[key];
    }
    bench.changed();
  };
  const body = () => {
    const { starts } = prop;
    return [
      pair(
        words("Name", prop, "name"),
        !prop.file && choice("Looks like", optionsOf(vocabulary.props), prop, "model"),
      ),
      menu("Starts", placeOptions(story), `${starts}`, (value) => {
        prop.starts = value === `${starts}` ? starts : value;
      }),
      pair(
        amount("Size", prop.size, (size) => Object.assign(prop, { size })),
        amount("Turn (degrees)", prop.yaw, (yaw) => Object.assign(prop, { yaw })),
      ),
      row(chip("Put it somewhere", place), chip("Remove", remove)),
      html("p", { class: "aside" }, "The world shows props as they were last saved."),
    ];
  };
  return bench.card(
    `props.${key}`,
    () => prop.name || spoken(key),
    body,
    () => stage.showAfter(null),
  );
}
