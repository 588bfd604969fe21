import { loadHost } from "./host";
import type { FromWorker, ToWorker } from "./protocol";

const tell = (message: FromWorker) => {
  postMessage(message);
};

const loading = loadHost().then((host) => {
  tell({ type: "ready", version: host.version, jobs: host.jobs });
  return host;
});

// An error that is reported here reaches the client, which discards this worker.
loading.catch(reportError);

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  loading
    .then((host) => {
      const reply = host.run(data, (text) => {
        tell({ type: "progress", text });
      });
      tell({ type: "reply", reply });
    })
    .catch(reportError);
});
