import type { ComponentChildren } from "preact";

interface Props {
  class?: string;
  label: string;
  multiple?: boolean;
  onFiles: (files: File[]) => Promise<void>;
  children: ComponentChildren;
}

export function FileButton({ class: look = "button", label, multiple, onFiles, children }: Props) {
  return (
    <label class={look} title={label}>
      <input
        type="file"
        aria-label={label}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          void onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      {children}
    </label>
  );
}
