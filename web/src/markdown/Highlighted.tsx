import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";

const LONGEST = 20_000;
const lowlight = createLowlight(common);

export default function Highlighted({ code, language }: { code: string; language: string }) {
  if (code.length > LONGEST || !lowlight.registered(language)) return code;
  return lowlight.highlight(language, code).children.map(draw);
}

function draw(node: RootContent, key: number): ReactNode {
  if (node.type !== "element") return node.type === "text" ? node.value : null;
  return (
    <span key={key} className={[node.properties.className].flat().join(" ")}>
      {node.children.map(draw)}
    </span>
  );
}
