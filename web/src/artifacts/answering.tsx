import { Check, X } from "lucide-react";
import { useState } from "react";
import type { Question } from "../api/types";
import { t } from "../app/language";
import { Inline } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { isSendKey } from "../ui/keys";

interface Props {
  question: Question;
  /** As it was sent ("A, C"), or as the server words it once it is marked ("A. One; C. Three"). */
  given: string;
  locked: boolean;
  onDraft(answer: string): void;
  onAnswer(answer: string): void;
}

const letterOf = (index: number) => String.fromCharCode(65 + index);

export function Options({ question, given, locked, onDraft, onAnswer }: Props) {
  const [ticked, setTicked] = useState<string[]>();
  const lettered = question.kind !== "truefalse";
  const isGiven = (option: string, name: string) =>
    given.split(", ").includes(name) ||
    `; ${given}; `.includes(`; ${lettered ? `${name}. ` : ""}${option}; `);
  const options = question.options.map((option, index) => {
    const name = lettered ? letterOf(index) : option;
    return {
      option,
      name,
      chosen: ticked && !locked ? ticked.includes(name) : isGiven(option, name),
    };
  });
  const picked = options.filter((one) => one.chosen).map((one) => one.name);
  function pick(name: string) {
    if (locked) return;
    if (question.kind !== "multi") return onAnswer(name);
    const now = picked.includes(name) ? picked.filter((one) => one !== name) : [...picked, name];
    setTicked(now);
    onDraft(now.join(", "));
  }
  return (
    <div className="options">
      {options.map(({ option, name, chosen }) => {
        const right = question.key?.includes(option);
        const verdict = right ? "right" : chosen && question.key ? "wrong" : undefined;
        return (
          <button
            key={name}
            type="button"
            className="option"
            data-verdict={verdict}
            aria-pressed={chosen}
            aria-disabled={locked}
            onClick={() => pick(name)}
          >
            {lettered && <span className="letter">{name}</span>}
            <Inline text={option} />
            {verdict &&
              (right ? (
                <Check aria-label={t("Right", "正确")} />
              ) : (
                <X aria-label={t("Wrong", "错误")} />
              ))}
          </button>
        );
      })}
      {question.kind === "multi" && !locked && (
        <Button disabled={!picked.length} onClick={() => onAnswer(picked.join(", "))}>
          {t("Answer", "作答")}
        </Button>
      )}
    </div>
  );
}

export function WrittenAnswer({ given, locked, onDraft, onAnswer }: Props) {
  const [typed, setTyped] = useState<string>();
  const text = locked ? given : (typed ?? given);
  const canSend = !locked && !!text.trim() && text.trim() !== given;
  if (locked && !given) return null;
  return (
    <div className="written">
      <textarea
        rows={1}
        aria-label={t("Your answer", "你的答案")}
        placeholder={t("Your answer", "你的答案")}
        readOnly={locked}
        value={text}
        onChange={({ target }) => {
          setTyped(target.value);
          onDraft(target.value.trim());
        }}
        onKeyDown={(event) => {
          if (!isSendKey(event)) return;
          event.preventDefault();
          if (canSend) onAnswer(text.trim());
        }}
      />
      {!locked && (
        <Button disabled={!canSend} onClick={() => onAnswer(text.trim())}>
          {t("Answer", "作答")}
        </Button>
      )}
    </div>
  );
}
