import "./mindmap.css";
import { BookOpen, ListChecks, Maximize, Minus, ZoomIn, ZoomOut } from "lucide-react";
import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Shapes } from "../api/types";
import { t } from "../app/language";
import { Inline } from "../markdown/Markdown";
import { Button, IconButton } from "../ui/Button";

type Branch = Shapes["BranchItem"];

const STEP = 1.2;
const [LEAST, LEGIBLE, MOST] = [0.4, 0.8, 2];

export default function MindMap({
  topic,
  branches,
  ask,
}: {
  topic: string;
  branches: Branch[];
  ask(message: string): void;
}) {
  const [zoom, setZoom] = useState(1);
  const [chosen, setChosen] = useState<{ path: string; label: string }>();
  const viewport = useRef<HTMLDivElement>(null);
  const zoomBy = (factor: number) => setZoom(Math.min(MOST, Math.max(LEAST, zoom * factor)));
  function fit(least = LEAST) {
    const drawn = viewport.current?.firstElementChild?.getBoundingClientRect().width;
    if (!viewport.current || !drawn) return;
    setZoom(Math.max(least, Math.min(1, (zoom * (viewport.current.clientWidth - 1)) / drawn)));
  }
  const fitLegibly = useEffectEvent(() => fit(LEGIBLE));
  useLayoutEffect(() => {
    if (branches.length) fitLegibly();
  }, [branches.length]);
  // "Causes" alone would be explained as a topic of its own.
  const subject = chosen?.path
    ? t(`${chosen.label} in ${topic}`, `${topic}中的${chosen.label}`)
    : topic;
  return (
    <>
      <div
        className="mindmap"
        ref={viewport}
        onPointerMove={({ currentTarget, buttons, pointerType, movementX, movementY }) => {
          if (buttons === 1 && pointerType === "mouse")
            currentTarget.scrollBy(-movementX, -movementY);
        }}
      >
        <ul style={{ zoom }}>
          <Node
            branch={{ label: topic, children: branches }}
            path=""
            chosen={chosen?.path}
            onChoose={setChosen}
          />
        </ul>
      </div>
      <div className="row pager">
        <IconButton icon={ZoomOut} label={t("Zoom out", "缩小")} onClick={() => zoomBy(1 / STEP)} />
        <IconButton icon={ZoomIn} label={t("Zoom in", "放大")} onClick={() => zoomBy(STEP)} />
        <IconButton icon={Maximize} label={t("Fit", "适应宽度")} onClick={() => fit()} />
        <span className="spacer" />
        {chosen ? (
          <>
            <Button icon={BookOpen} onClick={() => ask(`/explain ${subject}`)}>
              {t("Explain", "讲解")}
            </Button>
            <Button icon={ListChecks} onClick={() => ask(`/quiz ${subject}`)}>
              {t("Quiz me", "考考我")}
            </Button>
          </>
        ) : (
          <small>{t("Pick a node to go into it", "点选节点，深入学习")}</small>
        )}
      </div>
    </>
  );
}

interface NodeProps {
  branch: Branch;
  /** The positions that lead to it from the root, such as ".2.0". */
  path: string;
  chosen?: string;
  onChoose(node: { path: string; label: string }): void;
}

function Node({ branch: { label, children }, path, chosen, onChoose }: NodeProps) {
  const depth = path.split(".").length - 1;
  const [open, setOpen] = useState(depth < 2);
  return (
    <li data-depth={depth}>
      <button
        type="button"
        className="node"
        aria-pressed={chosen === path}
        onClick={() => onChoose({ path, label })}
      >
        <Inline text={label} />
      </button>
      {children.length > 0 && (
        <button
          type="button"
          className="fold"
          aria-expanded={open}
          aria-label={t(`Branches of ${label}`, `${label}的分支`)}
          onClick={() => setOpen(!open)}
        >
          {open ? <Minus /> : children.length}
        </button>
      )}
      {open && children.length > 0 && (
        <ul>
          {children.map((child, index) => (
            <Node key={index} branch={child} path={`${path}.${index}`} {...{ chosen, onChoose }} />
          ))}
        </ul>
      )}
    </li>
  );
}
