import { createContext, type ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Output } from "../engine/protocol";

/** In steps, since each change of width costs a new run. */
const emsIn = (pixels: number) => Math.min(Math.max(3 * Math.floor(pixels / 49), 18), 60);
const Ems = createContext(28);

/** A box whose reports break their formulas to fit it. */
export function Measured({ children }: { children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  const [ems, setEms] = useState<number>();
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const measure = () => setEms(emsIn(box.clientWidth));
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, []);
  return <div ref={ref}>{ems && <Ems.Provider value={ems}>{children}</Ems.Provider>}</div>;
}

/** The output that `Report` shows, for the nearest such box. */
export function useHtml(): Output {
  return { format: "html", fragment: true, beside_graph: true, ems: useContext(Ems) };
}
