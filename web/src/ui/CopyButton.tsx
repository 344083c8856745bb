import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { t } from "../app/language";
import { IconButton } from "./Button";

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  if (!globalThis.isSecureContext) return null; // plain HTTP has no clipboard
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t("Copied", "已复制") : t("Copy", "复制")}
      onBlur={() => setCopied(false)}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
    />
  );
}
