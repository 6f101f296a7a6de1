import { useState } from "react";
import { Choice } from "@/ui/Choice";

const key = "beadle:theme";
const themes = [
  ["light", "Light"],
  ["dark", "Dark"],
  ["", "Auto"],
] as const;

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(key) ?? "";
}

export function ThemeChoice() {
  const [theme, setTheme] = useState(localStorage.getItem(key) ?? "");
  const choose = (next: string) => {
    localStorage.setItem(key, next);
    setTheme(next);
    applyTheme();
  };
  return <Choice label="Theme" className="flex" value={theme} options={themes} onChange={choose} />;
}
