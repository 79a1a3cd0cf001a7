/** The microphone. It stays open a little while after an order, so that the next is not clipped. */
import { MICROPHONE } from "./listener";
import type { Tapped } from "./tap";
import tapUrl from "./tap?worker&url";

const OPEN_SECONDS = 45;
const REFUSALS: Record<string, string> = {
  NotAllowedError: MICROPHONE.refused,
  NotFoundError: MICROPHONE.missing,
};
const UNUSABLE = "The microphone cannot be used. Close other programs that have it, or type.";

interface Circuit {
  context: AudioContext;
  stream: MediaStream;
  tap: AudioWorkletNode;
}

async function connect(): Promise<Circuit> {
  const context = new AudioContext();
  try {
    await context.audioWorklet.addModule(tapUrl);
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
    const tap = new AudioWorkletNode(context, "tap", { numberOfOutputs: 0 });
    context.createMediaStreamSource(stream).connect(tap);
    return { context, stream, tap };
  } catch (error) {
    void context.close();
    throw new Error((error instanceof Error && REFUSALS[error.name]) || UNUSABLE);
  }
}

export class Microphone {
  private circuit?: Promise<Circuit>;
  private closing?: ReturnType<typeof setTimeout>;
  private recorded: Promise<unknown> = Promise.resolve();

  /**
   * Hands over sound until `released` settles, and resolves after the last of it. Rejects with a
   * message that is fit to show.
   */
  record(released: Promise<unknown>, onSound: (samples: Int16Array) => void): Promise<void> {
    // A quick second press waits for the last sound of the first.
    const recording = this.recorded.then(() => this.take(released, onSound));
    this.recorded = recording.catch(() => {});
    return recording;
  }

  private async take(released: Promise<unknown>, onSound: (samples: Int16Array) => void) {
    clearTimeout(this.closing);
    this.circuit ??= connect();
    const { context, stream, tap } = await this.circuit.catch((error) => {
      this.circuit = undefined;
      throw error;
    });
    void context.resume();
    await new Promise<void>((resolve) => {
      tap.port.onmessage = ({ data }: MessageEvent<Tapped>) => {
        onSound(data.samples);
        if (data.isLast) resolve();
      };
      tap.port.postMessage(true);
      void released.then(() => tap.port.postMessage(false));
    });
    // One that was unplugged is asked for afresh.
    this.closing = setTimeout(() => this.close(), stream.active ? 1000 * OPEN_SECONDS : 0);
  }

  close(): void {
    clearTimeout(this.closing);
    const shut = ({ context, stream }: Circuit) => {
      for (const track of stream.getTracks()) track.stop();
      void context.close();
    };
    this.circuit?.then(shut, () => {});
    this.circuit = undefined;
  }
}
