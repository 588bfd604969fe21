import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { signal } from "@preact/signals";
import type { Engine } from "../engine/client";
import { jsonLines, type Reply, type Request } from "../engine/protocol";
import { working } from "./engines";

/** How long a run that nobody waits for may go on. To stop it costs a new start of the engine. */
const graceMs = 400;

/** Keeps up with a request that changes: at most one run is under way, and only the newest waits. */
class Follower<Key extends string> {
  readonly done = signal<{ request: Request<Key>; reply: Reply<Key> } | undefined>(undefined);
  /** The engine's last word on the run under way, or nothing if there is none. */
  readonly progress = signal<string | undefined>(undefined);
  #wanted: Request<Key> | undefined;
  #running: AbortController | undefined;

  constructor(private readonly engine: Engine) {}

  want(request: Request<Key> | undefined): void {
    this.#wanted = request;
    if (!request) this.done.value = undefined;
    const stale = this.#running;
    // An engine that is still loading is left to load.
    if (stale) void this.engine.jobs().then(() => setTimeout(() => stale.abort(), graceMs));
    else void this.#run();
  }

  stop = (): void => this.#running?.abort();
  retry = (): void => this.want(this.#wanted);

  async #run(): Promise<void> {
    while (this.#wanted) {
      const request = this.#wanted;
      this.#running = new AbortController();
      this.progress.value = "";
      const reply = await this.engine.run(request, {
        signal: this.#running.signal,
        onProgress: (text) => (this.progress.value = text),
      });
      if (request !== this.#wanted) continue;
      this.done.value = { request, reply };
      break;
    }
    this.#running = undefined;
    this.progress.value = undefined;
  }
}

export interface Run<Key extends string> {
  /** The last reply, which stays until the next one comes. */
  reply: Reply<Key> | undefined;
  /** Whether it answers the request as it is now. */
  fresh: boolean;
  progress: Follower<Key>["progress"];
  stop: () => void;
  retry: () => void;
}

const fileNumbers = new WeakMap<Uint8Array, number>();
let filesSeen = 0;

/** Equal for equal requests, without a look inside their data. */
function keyOf(request: Request | undefined): string {
  return JSON.stringify(request ?? null, (_, value: unknown) => {
    if (!(value instanceof Uint8Array)) return value;
    if (!fileNumbers.has(value)) fileNumbers.set(value, ++filesSeen);
    return fileNumbers.get(value);
  });
}

export function useJob<Key extends string>(request: Request<Key> | undefined, engine = working): Run<Key> {
  const [follower] = useState(() => new Follower<Key>(engine));
  const key = keyOf(request);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the key stands for the request
  useLayoutEffect(() => follower.want(request), [follower, key]);
  useEffect(() => () => follower.want(undefined), [follower]);
  const done = request && follower.done.value;
  const { progress, stop, retry } = follower;
  return { reply: done?.reply, fresh: keyOf(done?.request) === key, progress, stop, retry };
}

/** The values of a reply's JSON, one for each query or proof. */
export function useJson<Value>(reply: Reply<"json"> | undefined): Value[] | undefined {
  const json = reply?.ok ? reply.outputs.json : undefined;
  return useMemo(() => (json === undefined ? undefined : jsonLines<Value>(json)), [json]);
}
