interface Props<Value> {
  label: string;
  options: readonly (readonly [Value, string])[];
  value: Value;
  onChange: (value: Value) => void;
  look?: "segments" | "tabs";
}

/** One of a few. Radio buttons underneath give it their keys. */
export function Choice<Value>({ label, options, value, onChange, look = "segments" }: Props<Value>) {
  return (
    <div class={look} role="radiogroup" aria-label={label}>
      {options.map(([option, title]) => (
        <label key={title}>
          <input type="radio" name={label} checked={option === value} onChange={() => onChange(option)} />
          <span>{title}</span>
        </label>
      ))}
    </div>
  );
}
