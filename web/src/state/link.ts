import { Unzlib, strFromU8, strToU8, zlibSync } from "fflate";
import { toWork, type Work } from "./work";

// The work is in the fragment, which a browser sends to no server.
const prefix = "#1.";
const mostCharacters = 20_000_000;
const chunk = 4096;

export function toFragment(work: Work): string {
  const base64 = btoa(strFromU8(zlibSync(strToU8(JSON.stringify(work))), true));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the link is damaged. It unpacks piece by piece, so that a short link cannot fill the memory. */
export function fromFragment(fragment: string): Work {
  if (!fragment.startsWith(prefix)) throw new Error("not a link of docalc");
  const packed = strToU8(atob(fragment.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/")), true);
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let json = "";
  const stream = new Unzlib((bytes, last) => (json += decoder.decode(bytes, { stream: !last })));
  for (let at = 0; at < packed.length; at += chunk) {
    stream.push(packed.subarray(at, at + chunk), at + chunk >= packed.length);
    if (json.length > mostCharacters) throw new Error("too long");
  }
  return toWork(JSON.parse(json));
}
