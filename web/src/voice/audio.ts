import captureUrl from "./capture.worklet?worker&url";

const PLAYED_RATE = 24_000;
const LEAD_SECONDS = 0.05;

/** Sends frames until the signal aborts, which also turns the browser's recording light off. */
export async function listen(
  onFrame: (frame: ArrayBuffer) => void,
  signal: AbortSignal,
): Promise<void> {
  const audio = { channelCount: 1, echoCancellation: true, noiseSuppression: true };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext();
  const release = () => {
    for (const track of stream.getTracks()) track.stop();
    void context.close();
  };
  if (signal.aborted) return release();
  signal.addEventListener("abort", release);
  await context.audioWorklet.addModule(captureUrl);
  if (signal.aborted) return;
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  capture.port.onmessage = ({ data }) => signal.aborted || onFrame(data);
  context.createMediaStreamSource(stream).connect(capture);
}

/** Plays frames end to end, however fast they come. */
export class Speaker {
  private readonly context = new AudioContext({ sampleRate: PLAYED_RATE });
  private readonly waiting = new Set<AudioBufferSourceNode>();
  private readonly onChange: (speaking: boolean) => void;
  private end = 0;

  constructor(onChange: (speaking: boolean) => void) {
    this.onChange = onChange;
  }

  play(frame: ArrayBuffer): void {
    const samples = Float32Array.from(
      new Int16Array(frame, 0, frame.byteLength >> 1),
      (sample) => sample / 0x8000,
    );
    if (!samples.length) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: PLAYED_RATE });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    const now = this.context.currentTime;
    const start = this.end > now ? this.end : now + LEAD_SECONDS;
    source.connect(this.context.destination);
    source.onended = () => {
      this.waiting.delete(source);
      if (!this.waiting.size) this.onChange(false);
    };
    source.start(start);
    this.end = start + buffer.duration;
    if (this.waiting.add(source).size === 1) this.onChange(true);
  }

  flush(): void {
    for (const source of this.waiting) source.stop();
    this.end = 0;
  }

  close(): void {
    void this.context.close();
  }
}
