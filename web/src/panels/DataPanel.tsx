import { Sheet, Upload, X } from "lucide-preact";
import { openData } from "../shell/files";
import { dataFiles, removeData } from "../state/data";
import { picture } from "../state/picture";
import { askData, mainData, optionsOf, setOption } from "../state/requests";
import { update, work } from "../state/session";
import { Choice } from "../ui/Choice";
import { FileButton } from "../ui/FileButton";
import { IconButton } from "../ui/IconButton";
import { useHtml } from "../ui/Measured";
import { Options } from "../ui/Options";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";
import { useModelJob } from "./useModelJob";

const methods = [
  ["estimate", "Estimate"],
  ["eval", "Exact values"],
  ["bounds", "Bounds"],
  ["graph test", "Test the graph"],
] as const;

function Files() {
  const files = dataFiles.value;
  const isUsed = (name: string) => name === mainData() || picture.value?.files.includes(name);
  return (
    <div class={`files ${files.length === 0 ? "none" : ""}`}>
      {files.map((file) => (
        <span key={file.name} class="file">
          <Sheet size={16} /> {file.name}
          {!isUsed(file.name) && <small>not used</small>}
          <IconButton icon={X} label={`Remove ${file.name}`} onClick={() => removeData(file)} />
        </span>
      ))}
      <FileButton
        class={files.length === 0 ? "drop-zone" : "quiet"}
        label="Choose data"
        multiple
        onFiles={openData}
      >
        <Upload size={files.length === 0 ? 22 : 16} />
        {files.length > 0 ? (
          "Another file"
        ) : (
          <>
            <strong>Drop a CSV file here, or choose one</strong>
            <small>
              It needs a column for each variable. It stays in this tab: it is not sent, stored or put in the
              link.
            </small>
          </>
        )}
      </FileButton>
    </div>
  );
}

function Method({ job }: { job: string }) {
  const needsNoData = picture.value?.has_model ? ["eval", "bounds"].includes(job) : optionsOf(job).symbolic;
  const ready = picture.value && (dataFiles.value.length > 0 || needsNoData || picture.value.fault);
  const outputs = { html: useHtml() };
  const run = useModelJob(ready ? { ...askData(), outputs } : undefined);
  const take = (offer: object) => {
    for (const [name, value] of Object.entries(offer)) setOption(job, name, String(value));
  };
  return (
    <>
      <Options job={job} />
      <Outcome run={run} onOffer={take}>
        {({ html }) => <Report class="numbers" html={html} />}
      </Outcome>
    </>
  );
}

export function DataPanel() {
  const { dataJob } = work.value;
  return (
    <>
      <Files />
      <Choice label="Method" options={methods} value={dataJob} onChange={(job) => update({ dataJob: job })} />
      <Method key={dataJob} job={dataJob} />
    </>
  );
}
