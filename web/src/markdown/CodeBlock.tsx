import { lazy } from "react";
import { Boundary } from "../ui/Boundary";
import { CopyButton } from "../ui/CopyButton";

const Highlighted = lazy(() => import("./Highlighted"));

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div className="code">
      <CopyButton text={code} />
      <pre tabIndex={0}>
        <Boundary instead={code}>
          {language ? <Highlighted code={code} language={language} /> : code}
        </Boundary>
      </pre>
    </div>
  );
}
