import type { ReactNode } from "react";
import { cn } from "@/lib/cn";

export type Column<T> = {
  /** With none, the column holds a row's actions. */
  title?: string;
  cell: (row: T) => ReactNode;
  /** Left out on a narrow screen. */
  minor?: boolean;
  className?: string;
};

export function Table<T>({
  label,
  columns,
  rows,
  id,
}: {
  label: string;
  columns: Column<T>[];
  rows: T[];
  id: (row: T) => string | number;
}) {
  const classes = ({ title, minor, className }: Column<T>) =>
    cn("px-3 py-2.5 first:pl-4 last:pr-4", minor && "max-md:hidden", !title && "w-0 whitespace-nowrap py-1 text-right", className);
  return (
    <div className="card relative overflow-x-auto">
      <table aria-label={label} className="w-full">
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={i} className={cn("text-left", classes(column), "font-medium text-muted text-xs")}>
                {column.title ?? <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={id(row)} className="border-t">
              {columns.map((column, i) => (
                <td key={i} className={classes(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
