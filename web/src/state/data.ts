import { computed, effect, signal } from "@preact/signals";
import { exampleNamed } from "./examples";
import { complain } from "./notice";
import { update, work, workId } from "./session";

export interface DataFile {
  name: string;
  bytes: Uint8Array;
}

/** Only ever in memory. The newest is first. */
export const dataFiles = signal<DataFile[]>([]);

export function addData(added: DataFile[]): void {
  const kept = work.value.sample ? [] : dataFiles.value;
  update({ sample: "", tab: "data" });
  dataFiles.value = [...added, ...kept.filter((old) => added.every(({ name }) => name !== old.name))];
}

export function removeData(file: DataFile): void {
  const kept = dataFiles.value.filter((other) => other !== file);
  update({ sample: "" });
  dataFiles.value = kept;
}

async function fetched({ name, address }: { name: string; address: string }): Promise<DataFile> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return { name, bytes: new Uint8Array(await response.arrayBuffer()) };
}

const sample = computed(() => exampleNamed(work.value.sample));

// Data belong to one piece of work. An example brings its own.
effect(() => {
  const id = workId.value;
  const example = sample.value;
  dataFiles.value = [];
  if (!example) return;
  Promise.all(example.data.map(fetched)).then(
    (files) => {
      if (workId.value === id && sample.value === example) dataFiles.value = files;
    },
    () => complain("The example's data could not be loaded."),
  );
});
