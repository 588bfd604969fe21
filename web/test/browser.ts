import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

export interface Site {
  browser: Browser;
  address: string;
  close: () => Promise<void>;
}

/** Serves the site as the manual does, though from a sub-folder, and starts the Chromium on the PATH. */
export async function openSite(): Promise<Site> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("There is no chromium on the PATH.");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const command = "-u -m http.server --bind 127.0.0.1 --directory ../build-web 0".split(" ");
  const server = spawn("python3", command, { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => server.kill());
  const port = /port (\d+)/.exec(String(await once(server.stdout, "data")))?.[1] ?? "";
  return {
    browser,
    address: `http://127.0.0.1:${port}/site/`,
    close: async () => {
      await browser.close();
      server.kill();
    },
  };
}
