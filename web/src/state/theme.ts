const key = "docalc.theme";
const root = document.documentElement;
const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)").matches;

try {
  root.dataset.theme = localStorage.getItem(key) ?? "";
} catch {
  // Without storage, the system's choice holds.
}

/** Goes against the system's choice, or back to following it. */
export function toggleTheme(): void {
  const against = systemIsDark() ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === against ? "" : against;
  localStorage.setItem(key, root.dataset.theme);
}
