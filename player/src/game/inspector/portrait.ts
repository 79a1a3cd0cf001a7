/** The hero's own picture, and the view that shows the model just as that picture does. */
import { Box3, Matrix4, type PerspectiveCamera, Quaternion, Vector3 } from "three";
import { html } from "../../ui/dom";
import type { Actor } from "../body/actor";
import { Skin } from "../body/flesh";
import { AS_DRAWN } from "../body/move";
import { Pose } from "../body/pose";
import { aim, centred, type Rect, type Size, type View } from "../drawing/lens";
import type { HeroFile } from "../figure/hero-file";

const SHARE_OF_HALF = 0.8;
/** Where a file has no camera, the pose is seen from straight ahead and this many sizes away. */
const FAR_OFF = 8;

/** The camera in the hero file's extras, in the cut-out's pixels. */
interface Source {
  size: [number, number];
  focal: number;
  principal: [number, number];
}

type Placed = Source & { world_from_camera: number[][] };

export class Portrait {
  readonly element: HTMLElement;
  readonly pose: Pose;
  private readonly source: Source;
  private readonly worldFromCamera = new Matrix4();

  /** Undefined for a hero that was not made from a picture. */
  static async of({ parser }: HeroFile, actor: Actor): Promise<Portrait | undefined> {
    const cutout = parser.json.images?.find(({ name }: { name?: string }) => name === "cutout");
    if (!cutout || !actor.can(AS_DRAWN)) return undefined;
    const bytes = await parser.getDependency("bufferView", cutout.bufferView);
    const picture = await createImageBitmap(new Blob([bytes], { type: "image/png" }));
    return new Portrait(picture, parser.json.extras.inkwalk.source, actor);
  }

  private constructor(picture: ImageBitmap, source: Placed | null | undefined, actor: Actor) {
    const { width, height } = picture;
    const canvas = html("canvas", {
      width,
      height,
      role: "img",
      "aria-label": "The source picture",
    });
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    const caption = (text: string) => html("p", { class: "caption" }, text);
    this.element = html(
      "div",
      { class: "side-by-side" },
      canvas,
      caption("The picture"),
      caption("The model"),
    );
    this.pose = new Pose(actor.build);
    actor.playback.move(AS_DRAWN).sample(0, this.pose, true);
    this.pose.place();
    if (source) this.worldFromCamera.fromArray(source.world_from_camera.flat()).transpose();
    this.source = source ?? this.guessSource({ width, height });
  }

  /** Lays the picture on the left of `room`, and aims `camera` to put the model on the right. */
  arrange(camera: PerspectiveCamera, size: Size, room: Size, scale: number): View {
    const {
      size: [width, height],
      focal,
      principal,
    } = this.source;
    const rect = centred({ width, height }, { ...room, width: room.width / 2 }, SHARE_OF_HALF);
    this.lay(rect, room);
    const zoom = rect.width / width;
    const [x, y] = [room.width / 2 + rect.x + principal[0] * zoom, rect.y + principal[1] * zoom];
    const eye = new Vector3().setFromMatrixPosition(this.worldFromCamera).multiplyScalar(scale);
    const view = { lens: { focal: focal * zoom, x, y }, eye, yaw: 0, pitch: 0 };
    aim(camera, view, size);
    camera.quaternion.copy(new Quaternion().setFromRotationMatrix(this.worldFromCamera));
    camera.updateMatrixWorld();
    return view;
  }

  private lay(rect: Rect, room: Size): void {
    for (const [name, pixels] of Object.entries({ ...rect, room: room.width })) {
      this.element.style.setProperty(`--${name}`, `${pixels}px`);
    }
  }

  private guessSource({ width, height }: Size): Source {
    const { build } = this.pose;
    const skin = new Skin(build);
    skin.follow(this.pose);
    const bounds = new Box3().setFromPoints(
      build.vertices.map((_, i) => skin.at(i, new Vector3())),
    );
    const extent = bounds.getSize(new Vector3());
    const away = FAR_OFF * extent.length();
    this.worldFromCamera.setPosition(bounds.getCenter(new Vector3()).add({ x: 0, y: 0, z: away }));
    const focal = away * Math.min(width / extent.x, height / extent.y);
    return { size: [width, height], focal, principal: [width / 2, height / 2] };
  }
}
