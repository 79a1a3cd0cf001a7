import { expect, test } from "vitest";
import type { Edge, Graph, Spot, State } from "../schema";
import { Quest } from "./quest";

function spot(x: number): Spot {
  return { name: "", position: [x, 0, 0], stand: [x, 0, 1], height: 1, reach: 2, character: null };
}

function edge(step: string, actor: Edge["actor"], at: string, to: string): Edge {
  return { step, actor, action: "dig", spot: at, prompt: step, to } as Edge;
}

function state(...edges: Edge[]): State {
  return { marker: edges[0]?.spot ?? null, edges } as State;
}

const GRAPH: Graph = {
  title: "",
  opening: "",
  start: "start",
  spots: { west: spot(-5), east: spot(5) },
  props: {},
  endings: {},
  states: {
    start: state(
      edge("ask", "reader", "west", "asked"),
      edge("peek", "reader", "east", "end"),
      edge("dig", "hero", "east", "end"),
    ),
    asked: state(edge("dig", "hero", "east", "dug")),
    dug: state(),
    end: state(),
  },
};
const at = (x: number) => ({ x, z: 0, yaw: 1 });

test("offers each actor the nearest of its own steps, and says if it is in reach", () => {
  const quest = new Quest(GRAPH);
  expect(quest.offer("reader", at(-3.1))).toMatchObject({ edge: { step: "ask" }, inReach: true });
  expect(quest.offer("reader", at(2.9))).toMatchObject({ edge: { step: "peek" }, inReach: false });
  expect(quest.offer("hero", at(-5))).toMatchObject({ edge: { step: "dig" }, inReach: false });
});

test("an order that ends after the story has moved on follows the new state's edge", () => {
  const quest = new Quest(GRAPH);
  const [ask, peek, dig] = quest.state.edges;
  quest.follow(ask, at(-4), at(0));
  expect(quest.follow(peek, at(4), at(0))).toBe(false);
  expect(quest.finished).toBe(false);
  quest.recordTrick("sit", at(1), at(2));
  quest.follow(dig, at(4), at(5));
  expect([quest.stateName, quest.finished]).toEqual(["dug", true]);
  expect(quest.deeds.map(({ kind, name, hero }) => [kind, name, hero.position[0]])).toEqual([
    ["step", "ask", 0],
    ["trick", "sit", 2],
    ["step", "dig", 5],
  ]);
});
