import { useState } from "preact/hooks";

interface Props {
  label: string;
  orientation: "vertical" | "horizontal";
  /** The first part's share at the start, in per cent. */
  start: number;
}

/** Parts its parent in two, by setting `--share` there. */
export function Divider({ label, orientation, start }: Props) {
  const [share, setShare] = useState(start);
  const set = (divider: HTMLElement, wanted: number) => {
    const to = Math.round(Math.min(Math.max(wanted, 25), orientation === "vertical" ? 70 : 94));
    divider.parentElement?.style.setProperty("--share", `${to}%`);
    setShare(to);
  };
  return (
    <div
      role="separator"
      tabindex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={share}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const box = currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
        set(
          currentTarget,
          100 * (orientation === "vertical" ? (clientX - box.x) / box.width : (clientY - box.y) / box.height),
        );
      }}
      onKeyDown={({ currentTarget, key }) => {
        if (key.startsWith("Arrow"))
          set(currentTarget, share + (key === "ArrowLeft" || key === "ArrowUp" ? -5 : 5));
      }}
    />
  );
}
