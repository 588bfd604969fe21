import { picture } from "../state/picture";

export function asksNothing(): boolean {
  const drawn = picture.value;
  return drawn !== undefined && !drawn.has_query && !drawn.fault;
}

export function Invitation() {
  return (
    <div class="invitation">
      <strong>What would you like to know?</strong>
      <p>
        Draw a graph, or paste one. Make one node the <span class="chip exposure">exposure</span> and another
        the <span class="chip outcome">outcome</span>, or type a question, such as{" "}
        <code>query P(Y | do(X))</code>.
      </p>
    </div>
  );
}
