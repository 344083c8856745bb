import "./screen.css";
import type { ReactNode } from "react";

interface Props {
  title: string;
  lead?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Screen({ title, lead, actions, children }: Props) {
  return (
    <div className="screen">
      <title>{`${title} · tutorgraph`}</title>
      <header>
        <div>
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Section({ title, lead, actions, children }: Props) {
  return (
    <section className="section">
      <header>
        <h2>{title}</h2>
        <div className="row">{actions}</div>
      </header>
      {lead && <p className="muted lead">{lead}</p>}
      {children}
    </section>
  );
}
