// Runs on the audio thread: the microphone, at whatever rate, as frames of 16-bit samples at 16 kHz.
declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare class AudioWorkletProcessor {
  port: MessagePort;
}

const RATE = 16_000;
const FRAME = RATE / 25;

class Capture extends AudioWorkletProcessor {
  private readonly frame = new Int16Array(FRAME);
  private filled = 0;
  private phase = 0;
  private sum = 0;
  private count = 0;

  process(inputs: Float32Array[][]): boolean {
    for (const sample of inputs[0]?.[0] ?? []) {
      this.sum += sample;
      this.count += 1;
      this.phase += RATE;
      if (this.phase < sampleRate) continue;
      // The mean of the samples that it stands for, which damps what is too high to keep.
      for (; this.phase >= sampleRate; this.phase -= sampleRate) this.put(this.sum / this.count);
      this.sum = this.count = 0;
    }
    return true;
  }

  private put(sample: number): void {
    this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
    if (this.filled < FRAME) return;
    this.port.postMessage(this.frame.buffer);
    this.filled = 0;
  }
}

registerProcessor("capture", Capture);

export {};
