/** Puts a model's joints at a moment of a clip, without the clip's travel. */
import { type AnimationClip, AnimationMixer, type Object3D } from "three";

export class Poser {
  private readonly mixer: AnimationMixer;

  constructor(
    root: Object3D,
    private readonly clips: AnimationClip[],
  ) {
    this.mixer = new AnimationMixer(root);
    for (const clip of clips) {
      const track = clip.tracks.find(({ name }) => name === `${root.name}.position`);
      // Clips may share an accessor, so the values are copied before they change.
      if (track) {
        track.values = track.values.map((value, i) =>
          i % 3 === 2
            ? value - Number(clip.userData.speed ?? 0) * track.times[Math.floor(i / 3)]
            : value,
        );
      }
      this.mixer.clipAction(clip).play().paused = true;
    }
  }

  /** With `null`, it is the rest pose. */
  hold(name: string | null, seconds: number): void {
    for (const clip of this.clips) {
      const action = this.mixer.clipAction(clip);
      action.weight = clip.name === name ? 1 : 0;
      action.time = seconds;
    }
    this.mixer.update(0);
  }
}
