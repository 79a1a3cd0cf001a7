/** The parts of the overlay that are pinned to places in the world. */
import type { PerspectiveCamera, Vector3 } from "three";
import { type Size, sight } from "../drawing/lens";
import { clamp } from "../easing";
import { worded } from "../input/device";
import { ARROW, box, burst, moveTo, rays, shape, TAIL } from "./shapes";

/** Keeps the marker clear of the goal above and the prompt below. */
const MARKER_MARGIN = { x: 56, y: 110 };
/** Keeps a balloon below the title and the way back. */
const BALLOON_MARGIN = { x: 24, y: 84 };
/** On an upright screen the tools go down the side. */
const UPRIGHT_BALLOON_TOP = 216;
const BALLOON_TAIL_PIXELS = 34;
const FLOURISH_SECONDS = 1.8;

/** Long enough to read at a child's pace. */
function readingSeconds(text: string): number {
  return 3 + text.length / 14;
}

function isOverhead(angle: number): boolean {
  return Math.sin(angle) < -0.7;
}

interface Pinned {
  element: HTMLElement;
  at: Vector3;
  secondsLeft: number;
}

export class Pointers {
  private readonly arrow = shape("arrow", ARROW);
  private readonly label = box("marker-label");
  private readonly marker = box("marker", box("marker-bob", this.arrow), this.label);
  readonly narration = box("narration");
  /** The reader's own words. */
  readonly thought = box("thought");
  readonly hints = box("hints");
  private readonly speech = box("speech");
  readonly element = box("pointers", this.marker, this.speech);
  private target: Vector3 | undefined;
  private speaker: Vector3 | undefined;
  private lineSecondsLeft = 0;
  private hintSecondsLeft = 0;
  private flourishes: Pinned[] = [];

  constructor() {
    for (const part of [this.speech, this.narration, this.thought, this.hints])
      part.role = "status";
  }

  mark(target: Vector3 | undefined, label: string): void {
    this.target = target;
    if (this.label.textContent !== label) this.label.textContent = label;
  }

  /** A balloon over `speaker`, or without one a caption. */
  say(text: string, speaker?: Vector3): void {
    this.hush();
    this.speaker = speaker;
    this.lineSecondsLeft = readingSeconds(text);
    if (speaker) this.speech.append(box("balloon", worded(text), shape("tail", TAIL)));
    else if (text) this.narration.append(box("caption", worded(text)));
  }

  think(text: string): void {
    this.hush();
    this.lineSecondsLeft = readingSeconds(text);
    if (text) this.thought.append(box("balloon", worded(text), shape("tail", TAIL)));
  }

  /** An empty one takes the last away. */
  hint(text: string): void {
    this.hintSecondsLeft = text ? 2 * readingSeconds(text) : Number.POSITIVE_INFINITY;
    this.hints.replaceChildren(...(text ? [box("caption", worded(text))] : []));
  }

  /** Rays around something that has come to light. They follow `at` as it changes. */
  shine(at: Vector3): void {
    this.pin(box("flourish", shape("rays", rays(14))), at);
  }

  exclaim(word: string, at: Vector3): void {
    this.pin(box("flourish", box("sound", shape("burst", burst(11)), box("word", word))), at);
  }

  update(seconds: number): void {
    this.lineSecondsLeft -= seconds;
    this.hintSecondsLeft -= seconds;
    if (this.lineSecondsLeft <= 0) this.hush();
    if (this.hintSecondsLeft <= 0) this.hint("");
    for (const flourish of this.flourishes) {
      flourish.secondsLeft -= seconds;
      if (flourish.secondsLeft <= 0) flourish.element.remove();
    }
    this.flourishes = this.flourishes.filter(({ secondsLeft }) => secondsLeft > 0);
  }

  place(camera: PerspectiveCamera, size: Size): void {
    this.placeMarker(camera, size);
    this.placeBalloon(camera, size);
    for (const { element, at } of this.flourishes) {
      const sighting = sight(at, camera, size, { x: 0, y: 0 });
      element.hidden = !sighting.inView;
      moveTo(element, sighting);
    }
  }

  private hush(): void {
    this.speaker = undefined;
    this.speech.replaceChildren();
    this.narration.replaceChildren();
    this.thought.replaceChildren();
    this.lineSecondsLeft = Number.POSITIVE_INFINITY;
  }

  private pin(element: HTMLElement, at: Vector3): void {
    element.hidden = true;
    this.element.prepend(element);
    this.flourishes.push({ element, at, secondsLeft: FLOURISH_SECONDS });
  }

  private placeMarker(camera: PerspectiveCamera, size: Size): void {
    const { target, marker } = this;
    marker.toggleAttribute(
      "hidden",
      !target || this.flourishes.length > 0 || Boolean(this.speaker?.equals(target)),
    );
    if (!target) return;
    const sighting = sight(target, camera, size, MARKER_MARGIN);
    // Overhead counts as found: there the arrow still points down at the spot.
    const found = sighting.inView || isOverhead(sighting.angle);
    marker.classList.toggle("iw-away", !found);
    marker.style.setProperty("--angle", `${found ? Math.PI / 2 : sighting.angle}rad`);
    moveTo(marker, sighting);
  }

  private placeBalloon(camera: PerspectiveCamera, size: Size): void {
    const balloon = this.speech.firstElementChild;
    if (!this.speaker || !(balloon instanceof HTMLElement)) return;
    const { x, y, angle, inView } = sight(this.speaker, camera, size, { x: 0, y: 0 });
    // A tail would point at the wrong thing while the speaker is off to one side.
    balloon.classList.toggle("iw-unseen", !inView && !isOverhead(angle));
    const [width, height] = [balloon.offsetWidth, balloon.offsetHeight];
    const above = y - height - BALLOON_TAIL_PIXELS;
    // With no room overhead it moves aside, off the speaker's face.
    const top = size.width < size.height ? UPRIGHT_BALLOON_TOP : BALLOON_MARGIN.y;
    const aside = clamp((top - above) / height, 0, 1);
    balloon.style.setProperty("--aside", `${aside}`);
    const left = clamp(
      x - 0.35 * width + 0.75 * width * aside,
      BALLOON_MARGIN.x,
      size.width - width - BALLOON_MARGIN.x,
    );
    moveTo(this.speech, { x: left, y: clamp(above, top, size.height - 3 * height) });
  }
}
