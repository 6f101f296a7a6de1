import { type ClassValue, clsx } from "clsx";
import { twMerge } from "tailwind-merge";

/** Joins class names. Of two that clash, the later wins. */
export const cn = (...classes: ClassValue[]) => twMerge(clsx(classes));
