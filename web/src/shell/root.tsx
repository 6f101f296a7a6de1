import { createRootRoute, createRoute, lazyRouteComponent } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Shell } from "./Shell";

export const root = createRootRoute({
  component: Shell,
  validateSearch: (search) => search as Record<string, string | undefined>,
});

/** A page whose code is loaded when it is first wanted. */
export const page = <const P extends string>(path: P, load: () => Promise<{ default: () => ReactNode }>) =>
  createRoute({ getParentRoute: () => root, path, component: lazyRouteComponent(load) });
