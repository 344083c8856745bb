import "./screen.css";
import type { ReactNode } from "react";
import { percent } from "../app/formats";

/** A row of a bar chart. The figure says in words what the bar shows. */
export function Meter({
  share,
  figure,
  children,
}: {
  share: number;
  figure: string;
  children: ReactNode;
}) {
  return (
    <span className="metered">
      <span>{children}</span>
      <span className="meter">
        <i style={{ width: percent(share) }} />
      </span>
      <span>{figure}</span>
    </span>
  );
}
