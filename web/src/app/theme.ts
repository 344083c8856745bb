import { createPreference } from "./store";

export const theme = createPreference("theme", ["system", "light", "dark"], "system");

export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
}
