import { useEffect, useErrorBoundary } from "preact/hooks";
import { AnswerPanel } from "../panels/AnswerPanel";
import { DataPanel } from "../panels/DataPanel";
import { AdjustmentPanel, AssumptionsPanel } from "../panels/GraphPanels";
import { Practice } from "../panels/Practice";
import { ProofPanel } from "../panels/ProofPanel";
import { notice } from "../state/notice";
import { update, work, workId } from "../state/session";
import { tabs } from "../state/work";
import { Choice } from "../ui/Choice";
import { Divider } from "../ui/Divider";
import { Measured } from "../ui/Measured";
import { openDropped, openPasted } from "./files";
import { Header } from "./Header";
import { Home } from "./Home";
import { Model } from "./Model";

const panels = {
  answer: { title: "Answer", Panel: AnswerPanel },
  adjustment: { title: "Adjustment", Panel: AdjustmentPanel },
  assumptions: { title: "Assumptions", Panel: AssumptionsPanel },
  proof: { title: "Your proof", Panel: ProofPanel },
  data: { title: "Data", Panel: DataPanel },
};

function Workbench() {
  const { tab } = work.value;
  const { title, Panel } = panels[tab];
  return (
    <main class="workbench">
      <Model />
      <Divider label="Width of the model" orientation="vertical" start={45} />
      <section class="panels" aria-label={title}>
        <Choice
          label="Panel"
          look="tabs"
          options={tabs.map((each) => [each, panels[each].title] as const)}
          value={tab}
          onChange={(to) => update({ tab: to })}
        />
        <div class="panel" key={tab}>
          <Measured>
            <Panel />
          </Measured>
        </div>
      </section>
    </main>
  );
}

function Notice() {
  const shown = notice.value;
  const close = () => (notice.value = undefined);
  useEffect(() => {
    const timer = shown && !shown.stays ? setTimeout(close, shown.tone === "bad" ? 12_000 : 6000) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="notices" role="alert">
      {shown && (
        <p class={`notice ${shown.tone}`}>
          {shown.text}
          <button
            onClick={() => {
              close();
              shown.action?.run();
            }}
          >
            {shown.action?.label ?? "Close"}
          </button>
        </p>
      )}
    </div>
  );
}

export function App() {
  const [fault] = useErrorBoundary((error) => reportError(error)) as [unknown, unknown];
  const id = workId.value;
  const { practice } = work.value;
  useEffect(() => {
    addEventListener("paste", openPasted);
    return () => removeEventListener("paste", openPasted);
  }, []);
  const takeFiles = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void openDropped([...event.dataTransfer.files]);
  };
  if (fault) {
    return (
      <p class="invitation">
        The page met a fault of its own. Your work is listed on <a href={location.pathname}>the front page</a>
        .
      </p>
    );
  }
  return (
    <div class="app" onDragOver={takeFiles} onDrop={takeFiles}>
      <Header />
      {id === undefined ? (
        <Home />
      ) : practice ? (
        <Practice key={id} state={practice} />
      ) : (
        <Workbench key={id} />
      )}
      <Notice />
    </div>
  );
}
