import { expect, test } from "vitest";
import type { Edge, Graph, Spot, State } from "../../schema";
import { Quest } from "./quest";

function spot(x: number): Spot {
  return { name: "", position: [x, 0, 0], stand: [x, 0, 1], height: 1, reach: 2, character: null };
}

function edge(step: string, actor: Edge["actor"], at: string, to: string): Edge {
  return { step, actor, action: "dig", spot: at, prompt: step, to } as Edge;
}

function state(...edges: Edge[]): State {
  const obstacles = [{ spot: "west", action: "open", prompt: "locked", says: "", cue: null }];
  return { marker: edges[0]?.spot ?? null, edges, obstacles } as State;
}

const GRAPH: Graph = {
  title: "",
  opening: "",
  start: "start",
  spots: { west: spot(-5), east: spot(5) },
  props: {},
  endings: {},
  page: [],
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

function offered(x: number, isWalledOff = false) {
  const spots = { at: (name: string) => GRAPH.spots[name], isWalledOff: () => isWalledOff };
  return new Quest(GRAPH).offers(at(x), spots).map(({ prompt, inReach }) => [prompt, inReach]);
}

test("offers what is in reach first, and an obstacle only there, after what works", () => {
  expect(offered(-3.1)).toEqual([
    ["ask", true],
    ["locked", true],
    ["peek", false],
    ["dig", false],
  ]);
  expect(offered(2.9)).toEqual([
    ["peek", false],
    ["dig", false],
    ["ask", false],
  ]);
  expect(offered(-3.1, true).some(([, inReach]) => inReach)).toBe(false);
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
