import type { Failure, FromWorker, Job, Reply, Request } from "./protocol";

export interface RunOptions {
  onProgress?: (text: string) => void;
  /** Drops a run that is waiting. One that has begun is stopped, which costs a new start of the engine. */
  signal?: AbortSignal;
}

interface Run {
  request: Request;
  options: RunOptions;
  settle: (reply: Reply) => void;
}

function failure(kind: Failure["kind"], cause: string): Reply {
  return { ok: false, error: { kind, cause, help: "", report: cause } };
}

const stopped = failure("stopped", "it was stopped");

/** The engine in a worker. Runs take turns; for work that must not wait, make a second `Engine`. */
export class Engine {
  #worker: Worker | undefined;
  #table: Promise<Job[]> = Promise.resolve([]);
  #running: Run | undefined;
  #waiting: Run[] = [];

  constructor() {
    this.#start();
  }

  /** The table of jobs, once the engine has loaded. It is empty if the engine cannot load. */
  jobs(): Promise<Job[]> {
    return this.#table;
  }

  /** It never rejects: a failure is a reply. */
  run<Key extends string>(request: Request<Key>, options: RunOptions = {}): Promise<Reply<Key>> {
    return new Promise<Reply>((settle) => {
      const run = { request, options, settle };
      this.#waiting.push(run);
      options.signal?.addEventListener("abort", () => {
        this.#abort(run);
      });
      if (options.signal?.aborted) this.#abort(run);
      this.#next();
    });
  }

  /** Ends the run in progress and all that wait. */
  stop(): void {
    for (const run of this.#waiting.splice(0)) run.settle(stopped);
    if (this.#running) this.#abort(this.#running);
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#table = new Promise((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === "ready") resolve(data.jobs);
        else if (data.type === "progress") this.#running?.options.onProgress?.(data.text);
        else if (!data.reply.ok && data.reply.error.kind === "crash") this.#discard(data.reply);
        else this.#finish(data.reply);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        resolve([]);
        this.#discard(failure("crash", event.message || "the engine could not be loaded"));
      };
    });
    return (this.#worker = worker);
  }

  #next(): void {
    if (this.#running) return;
    this.#running = this.#waiting.shift();
    if (this.#running) (this.#worker ?? this.#start()).postMessage(this.#running.request);
  }

  #finish(reply: Reply): void {
    this.#running?.settle(reply);
    this.#running = undefined;
    this.#next();
  }

  /** The next run starts another worker, so an engine that cannot load is not tried for ever. */
  #discard(reply: Reply): void {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(reply);
  }

  #abort(run: Run): void {
    this.#waiting = this.#waiting.filter((other) => other !== run);
    if (run === this.#running) this.#discard(stopped);
    else run.settle(stopped);
  }
}
