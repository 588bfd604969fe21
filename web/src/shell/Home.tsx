import { ArrowRight, PencilLine, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Figure } from "../picture/Figure";
import { gallery, showpiece } from "../state/examples";
import { notice } from "../state/notice";
import { asModel } from "../state/requests";
import { open } from "../state/session";
import { allSaved, forget, save, type Saved } from "../state/shelf";
import { useJob } from "../state/useJob";
import { IconButton } from "../ui/IconButton";
import { useHtml } from "../ui/Measured";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";

const blank = `dag {
  X [exposure]
  Y [outcome]
  X -> Y
}
`;

function Card({
  text,
  title,
  about,
  onOpen,
}: {
  text: string;
  title: string;
  about: string;
  onOpen: () => void;
}) {
  return (
    <button class="card" aria-label={`${title}. ${about}`} onClick={onOpen}>
      {text ? (
        <Figure text={text} size={[260, 130]} mostZoom={1.2} />
      ) : (
        <PencilLine class="figure blank" strokeWidth={1} />
      )}
      <strong>{title}</strong>
      <span>{about}</span>
    </button>
  );
}

function titleOf({ work }: Saved): string {
  if (work.practice) return `Practice: problem ${work.practice.seed}`;
  return /^(?:#|query) *(.+)/m.exec(work.text)?.[1] ?? "Untitled";
}

function Shelf() {
  const [saved, setSaved] = useState(allSaved);
  const [shown, setShown] = useState(4);
  const remove = ({ id, work }: Saved) => {
    forget(id);
    setSaved(allSaved());
    const run = () => {
      save(id, work);
      setSaved(allSaved());
    };
    notice.value = { tone: "good", text: "It is deleted.", action: { label: "Undo", run } };
  };
  if (saved.length === 0) return null;
  return (
    <section aria-label="Your work">
      <h2>Your work</h2>
      <ul class="cards">
        {saved.slice(0, shown).map((each) => (
          <li key={each.id} class="saved">
            <Card
              text={each.work.text}
              title={titleOf(each)}
              about={new Date(each.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
              onOpen={() => open(each.work, each.id)}
            />
            <IconButton icon={X} label="Delete" onClick={() => remove(each)} />
          </li>
        ))}
      </ul>
      {saved.length > shown && (
        <button class="quiet" onClick={() => setShown(Infinity)}>
          Show all {saved.length}
        </button>
      )}
    </section>
  );
}

function Showpiece() {
  const text = showpiece;
  const run = useJob({
    job: "derive",
    arguments: { graph: asModel(text) },
    outputs: { html: { ...useHtml(), brief: true } },
  });
  return (
    <div class="showpiece board">
      <Figure text={text} size={[440, 150]} mostZoom={1.8} />
      <Outcome run={run}>{({ html }) => <Report html={html} />}</Outcome>
      <button class="quiet" onClick={() => open({ text })}>
        See its proof <ArrowRight size={16} />
      </button>
    </div>
  );
}

export function Home() {
  return (
    <main class="home">
      <div class="hero">
        <div>
          <h1>Causal questions, answered with a proof.</h1>
          <p>
            Draw a graph and ask about an effect. docalc derives the formula step by step, or shows two models
            that no data could tell apart. It checks your own proofs too.
          </p>
          <div class="row-of">
            <button class="button primary" onClick={() => open({ text: blank })}>
              Draw or paste a graph
            </button>
            <button class="button" onClick={() => open({ practice: {} })}>
              Try an exercise
            </button>
          </div>
        </div>
        <Showpiece />
      </div>
      <Shelf />
      {Object.entries(gallery).map(([heading, examples]) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul class="cards">
            {examples.map(({ name, title, about, draft }) => (
              <li key={name}>
                <Card text={draft.text} title={title} about={about} onOpen={() => open(draft)} />
              </li>
            ))}
          </ul>
        </section>
      ))}
      <footer>
        Everything runs in this browser, and nothing that you enter leaves it.{" "}
        <a href="licences.txt">Licences</a>
      </footer>
    </main>
  );
}
