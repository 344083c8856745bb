import { language, t } from "../app/language";
import { Choice } from "../ui/Form";

export function LanguageChoice() {
  return (
    <Choice
      label={t("Language", "语言")}
      value={language.get()}
      onChange={language.set}
      options={[
        ["en", "English"],
        ["zh", "中文"],
      ]}
    />
  );
}
