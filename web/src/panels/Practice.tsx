import { ArrowRight, Lightbulb } from "lucide-preact";
import { topics, type Exercise } from "../engine/protocol";
import { Figure } from "../picture/Figure";
import { cut } from "../state/picture";
import { besideGraph, json } from "../state/requests";
import { open, update } from "../state/session";
import { useJob, useJson } from "../state/useJob";
import type { Practice as State } from "../state/work";
import { Editor } from "../text/Editor";
import { Choice } from "../ui/Choice";
import { Outcome } from "../ui/Outcome";
import { Report } from "../ui/Report";
import { marksOf, type Checked } from "./checked";
import { Faults } from "./Faults";

const difficulties = [
  [1, "Easy"],
  [2, "Medium"],
  [3, "Hard"],
] as const;
const verdicts = {
  right: ["good", "Right."],
  wrong: ["bad", "Not yet."],
  undecided: ["doubtful", "Undecided."],
} as const;

function Settings({ state }: { state: State }) {
  const pose = (change: Partial<State>) =>
    update({ practice: { ...state, hints: 0, solution: false, draft: "", answer: "", ...change } });
  return (
    <div class="settings">
      <Choice
        label="Topic"
        look="tabs"
        options={Object.entries(topics)}
        value={state.topic}
        onChange={(topic) => pose({ topic })}
      />
      <div class="row-of">
        <Choice<number>
          label="Difficulty"
          options={difficulties}
          value={state.difficulty}
          onChange={(difficulty) => pose({ difficulty })}
        />
        <label class="field inline">
          <span>Problem</span>
          <input
            inputMode="numeric"
            pattern="\d{1,9}"
            required
            size={5}
            key={state.seed}
            defaultValue={String(state.seed)}
            onChange={({ currentTarget }) =>
              currentTarget.reportValidity() && pose({ seed: Number(currentTarget.value) })
            }
          />
        </label>
        <label class="field inline" title="Each name gets a problem of its own">
          <span>Student</span>
          <input
            placeholder="anyone"
            size={10}
            defaultValue={state.student}
            onChange={({ currentTarget }) => pose({ student: currentTarget.value.trim() })}
          />
        </label>
        <button class="button" onClick={() => pose({ seed: state.seed + 1 })}>
          Next problem <ArrowRight size={16} />
        </button>
      </div>
    </div>
  );
}

function Attempt({ state, exercise, solution }: { state: State; exercise: Exercise; solution: string }) {
  const set = (change: Partial<State>) => update({ practice: { ...state, ...change } });
  const { mark, hints, hint_count, choices, answer_form } = exercise;
  const check = mark?.check as Checked | undefined;
  return (
    <>
      <p class="question">{exercise.question}</p>
      {answer_form && (
        <div class="proof-box">
          <Editor
            label="Your answer"
            key={answer_form}
            placeholder={answer_form}
            value={state.draft}
            onChange={(draft) => set({ draft })}
            marks={check && state.draft === state.answer ? marksOf([check], state.answer) : []}
          />
        </div>
      )}
      <div class="row-of">
        {answer_form && (
          <button
            class="button primary"
            disabled={state.draft.trim() === ""}
            onClick={() => set({ answer: state.draft })}
          >
            Check
          </button>
        )}
        {choices.map((choice) => (
          <button
            key={choice}
            class="button choice"
            aria-pressed={state.answer === choice}
            onClick={() => set({ answer: choice })}
          >
            {choice}
          </button>
        ))}
        <button
          class="quiet apart"
          disabled={hints.length >= hint_count}
          onClick={() => set({ hints: hints.length + 1 })}
        >
          <Lightbulb size={16} /> Hint {hints.length}/{hint_count}
        </button>
        <button
          class="quiet"
          aria-pressed={state.solution}
          onClick={() => set({ solution: !state.solution })}
        >
          Solution
        </button>
      </div>
      <div aria-live="polite">
        {mark && (
          <div class={`callout mark ${verdicts[mark.verdict][0]}`}>
            <strong>{verdicts[mark.verdict][1]}</strong>
            <p>{mark.feedback}</p>
          </div>
        )}
        {check && <Faults proof={check} />}
        <ol class="hints">
          {hints.map((hint) => (
            <li key={hint}>{hint}</li>
          ))}
        </ol>
      </div>
      {exercise.solution && (
        <section class="part">
          <h2>Worked solution</h2>
          <Report html={solution} />
        </section>
      )}
    </>
  );
}

export function Practice({ state }: { state: State }) {
  const { topic, difficulty, seed, student, hints, solution, answer } = state;
  const run = useJob({
    job: "exercise",
    arguments: {
      topic,
      difficulty,
      seed,
      hints,
      solution,
      student: student || undefined,
      answer: answer || undefined,
    },
    outputs: { json, html: besideGraph },
  });
  const exercise = useJson<Exercise>(run.reply)?.[0];
  return (
    <main class="practice">
      <Settings state={state} />
      <Outcome run={run}>
        {({ html }) =>
          exercise && (
            <div class="exercise">
              <div class="board">
                <Figure text={exercise.problem} size={[480, 340]} mostZoom={2} cut={cut.value} />
                <button class="quiet" onClick={() => open({ text: exercise.problem })}>
                  Explore this graph
                </button>
              </div>
              <div>
                <Attempt state={state} exercise={exercise} solution={html} />
              </div>
            </div>
          )
        }
      </Outcome>
    </main>
  );
}
