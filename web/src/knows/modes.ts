import { t } from "../app/language";

export function modeName(mode: string): string {
  if (mode === "deep") return t("Deep thinking", "深度思考");
  return mode === "light" ? t("Light thinking", "轻量思考") : t("No model", "未调用模型");
}
