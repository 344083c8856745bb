import { Download, Printer } from "lucide-react";
import type { RefObject } from "react";
import { download, type ExportForm } from "../api/files";
import type { Artifact } from "../api/types";
import { t } from "../app/language";
import { Button, IconButton } from "../ui/Button";
import { Menu } from "../ui/Menu";

const NAMES = { apkg: "Anki", csv: "CSV", markdown: "Markdown", mermaid: "Mermaid", opml: "OPML" };
const FORMS: Record<string, (ExportForm & keyof typeof NAMES)[]> = {
  flashcards: ["apkg", "csv", "markdown"],
  mindmap: ["markdown", "mermaid", "opml"],
};

export function Exports({
  artifact,
  frame,
}: {
  artifact: Artifact;
  frame: RefObject<HTMLElement | null>;
}) {
  const query = { artifact: artifact.id };
  return (
    <div className="row exports">
      {artifact.type !== "flashcards" && (
        <IconButton
          icon={Printer}
          label={t("Print", "打印")}
          onClick={() => printAlone(frame.current)}
        />
      )}
      <Menu icon={Download} label={t("Export", "导出")}>
        {(FORMS[artifact.type] ?? ["markdown" as const]).map((form) => (
          <Button key={form} className="quiet" onClick={() => download(form, query)}>
            {NAMES[form]}
          </Button>
        ))}
        {artifact.sitting && !artifact.sitting.holds_back && (
          <Button className="quiet" onClick={() => download("markdown", { ...query, keys: true })}>
            {t("Markdown, with answers", "Markdown（含答案）")}
          </Button>
        )}
      </Menu>
    </div>
  );
}

function printAlone(element: HTMLElement | null): void {
  element?.classList.add("printing");
  addEventListener("afterprint", () => element?.classList.remove("printing"), { once: true });
  print();
}
