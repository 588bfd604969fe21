import type { LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";

interface Props extends Omit<ComponentProps<"button">, "icon"> {
  icon: LucideIcon;
  label: string;
  /** The label shows too, where there is room. */
  worded?: boolean;
}

export function IconButton({ icon: Icon, label, worded, ...rest }: Props) {
  return (
    <button class="quiet" aria-label={label} title={label} {...rest}>
      <Icon size={17} strokeWidth={1.8} />
      {worded && <span class="word">{label}</span>}
    </button>
  );
}
