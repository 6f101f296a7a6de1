/** The settings of a project that has published none. */
export const blankSettings = "kind: settings\nname: project\n";

export const tiers = ["fast", "balanced", "best"];
