import { t } from "../app/language";
import { Link } from "../app/navigation";
import { useModel } from "./useModel";

/** On a first run this is how the learner finds out what answers them. */
export function ModelLine() {
  const model = useModel().data;
  if (!model) return <p className="model-line" />;
  const answers = t(`Answers come from ${model.name}.`, `当前由 ${model.name} 回答。`);
  const weak = model.small || model.problem;
  return (
    <p className="model-line">
      {model.problem ?? model.notice ?? answers}{" "}
      {model.editable && (
        <Link href="/app/settings">
          {weak ? t("Set up a model", "设置模型") : t("Change", "更换")}
        </Link>
      )}
    </p>
  );
}
