/** Turns what Python understood into things for the hero to do, one after another. */
import type { Order, Surroundings, Understanding } from "../../schema";
import { express } from "../mind/acting";
import { ahead, distance, type Place2D } from "../place/ground";
import { TOY_KINDS, type ToyKind } from "../things/toy";
import { conduct } from "./conduct";
import type { Scene, Site } from "./scene";

const ASIDE_METRES = 3;
/** From the way that the reader looks. */
const DIRECTIONS: Record<string, number> = { left: Math.PI / 2, right: -Math.PI / 2, away: 0 };
/** A toy this near to where it is brought has been fetched already, and is thrown again. */
const FETCHED_METRES = 1.5;
const FETCHING = ["fetch", "pick_up", "carry", "catch"];
const PLAIN = { target: null, times: 1, seconds: null, speed: null };
/** Orders that are done where the hero is, whatever they name. */
const PLACELESS = ["drop", "stop"];
/** "Again, twenty times" of twenty orders is as much as is remembered. */
const MOST_TASKS = 400;

/** What a line is understood against. Places are as they were when it was said. */
export interface Moment {
  surroundings: Surroundings;
  sites: Map<string, Site>;
}

interface Task {
  order: Order;
  site?: Site;
}

function spotAt({ x, z }: Place2D): Site {
  return { at: () => ({ x, z }), stand: () => ({ x, z }), radius: 0 };
}

export class Obedience {
  private last: Task[] = [];

  constructor(private readonly scene: Scene) {}

  get moment(): Moment {
    const { scene } = this;
    const { hero, actions } = scene.star;
    const toys = TOY_KINDS.map((key) => ({ key, names: [key], portable: true }));
    const landmarks = scene.landmarks();
    const sites = new Map<string, Site>(landmarks.map((one) => [one.key, one]));
    sites.set("there", spotAt(scene.gaze)).set("reader", spotAt(hero.company.station(true)));
    for (const [key, turn] of Object.entries(DIRECTIONS))
      sites.set(key, spotAt(ahead(hero.actor, scene.viewer.yaw + turn, ASIDE_METRES)));
    if (hero.toy)
      sites.set(hero.toy.kind, { at: () => hero.toy?.position ?? hero.actor, radius: 0 });
    const things = [...toys, ...landmarks].map(({ key, names, portable }) => ({
      key,
      names,
      portable,
    }));
    const surroundings = {
      hero: scene.heroName,
      clips: actions,
      things,
      requests: scene.requests(),
    };
    return { surroundings, sites };
  }

  obey({ heard, orders, forbidden }: Understanding, { sites }: Moment): void {
    const { star } = this.scene;
    const { hero } = star;
    if (!heard.trim()) return;
    star.resume();
    const tasks = this.tasksOf(orders, sites);
    const doing = [
      hero.actor.action,
      ...(hero.isFree ? [] : this.last.map(({ order }) => order.action)),
    ];
    if (!tasks.length && forbidden.some((action) => doing.includes(action)))
      tasks.push({ order: { action: "stop", ...PLAIN } });
    // Neither praise nor chatter calls it off an errand.
    const isRemark = tasks.every(({ order }) => order.action === "praise");
    if (isRemark && (hero.onErrand || hero.isFetching)) {
      if (tasks.length) this.scene.onPraise();
    } else if (tasks.length) {
      hero.carryOut(tasks.map((_, index) => () => this.begin(tasks, index)));
    } else if (!forbidden.length) hero.obey(express(hero.actor, "head_tilt", "shrug"));
  }

  private tasksOf(orders: Order[], sites: Map<string, Site>): Task[] {
    const tasks: Task[] = [];
    const said: Task[] = [];
    for (const order of orders) {
      if (order.action !== "again") {
        const task = { order, site: sites.get(order.target ?? "") };
        tasks.push(task);
        if (!["praise", "stop"].includes(order.action)) said.push(task);
        continue;
      }
      const repeated = (said.length ? said.slice(-1) : this.last).map((task) => ({
        ...task,
        order: { ...task.order, speed: order.speed ?? task.order.speed },
      }));
      for (let done = 0; done < order.times; done++) tasks.push(...repeated);
    }
    if (said.length) this.last = said;
    return tasks.slice(0, MOST_TASKS);
  }

  private begin(tasks: Task[], index: number): void {
    const { scene } = this;
    const { hero } = scene.star;
    const { order, site } = tasks[index];
    const { action, target } = order;
    const toy = TOY_KINDS.find((kind) => kind === target);
    // "Go to the tree and dig" digs by the tree.
    if (!toy && scene.takeStep(action, site ?? tasks[index - 1]?.site)) return;
    const hasToy = toy || (!site && (hero.toy || action === "fetch" || action === "catch"));
    if (FETCHING.includes(action) && hasToy) {
      this.fetch(toy ?? (action === "catch" ? "disc" : undefined), order);
      return;
    }
    if (action === "praise") scene.onPraise();
    if (hero.actor.can(action)) scene.onTrick(action);
    // What only the reader can take, it shows them.
    const showing = ["sniff", "point"].find((name) => hero.actor.can(name)) ?? "go";
    const done = action === "fetch" ? { ...order, action: showing } : order;
    const place = PLACELESS.includes(action) ? undefined : site;
    hero.obey(conduct(hero, done, place, index === tasks.length - 1));
  }

  /** A toy that is not lying about is thrown first. */
  private fetch(kind: ToyKind | undefined, { action }: Order): void {
    const { scene } = this;
    const { toy, company } = scene.star.hero;
    const isOut = toy && distance(toy.position, company.station(false)) > FETCHED_METRES;
    const isWanted = toy && toy.kind === (kind ?? toy.kind) && action !== "catch";
    if (isWanted && (isOut || action !== "fetch"))
      scene.star.hero.retrieve(toy, (outcome) => scene.onFetched(outcome));
    else scene.throwToy(kind ?? toy?.kind ?? "ball");
  }
}
