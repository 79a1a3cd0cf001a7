/** Runs on the audio thread. While it is told to, it sends on the microphone as 16 kHz PCM. */
declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

export interface Tapped {
  samples: Int16Array;
  isLast: boolean;
}

const RATE = 16_000;
const SAMPLES_AT_ONCE = RATE / 10;
const FULL_SCALE = 32767;

class Tap extends AudioWorkletProcessor {
  private isOn = false;
  private samples: number[] = [];
  /** Of the sample that is being made: its sum so far, and the share of its time that has passed. */
  private sum = 0;
  private share = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<boolean>) => {
      this.isOn = data;
      if (!data) this.send(true);
    };
  }

  process([[input]]: Float32Array[][]): boolean {
    for (const value of (this.isOn && input) || []) {
      for (let left = RATE / sampleRate; left > 0; ) {
        const taken = Math.min(left, 1 - this.share);
        [this.sum, this.share, left] = [this.sum + taken * value, this.share + taken, left - taken];
        if (this.share < 1 - 1e-9) continue;
        this.samples.push(FULL_SCALE * Math.max(-1, Math.min(1, this.sum)));
        this.sum = this.share = 0;
      }
    }
    if (this.samples.length >= SAMPLES_AT_ONCE) this.send(false);
    return true;
  }

  private send(isLast: boolean): void {
    this.port.postMessage({ samples: Int16Array.from(this.samples), isLast } satisfies Tapped);
    this.samples = [];
  }
}

registerProcessor("tap", Tap);
