import { Download, LogOut } from "lucide-react";
import { api, ok } from "../api/client";
import { download } from "../api/files";
import { useMe } from "../api/queries";
import { resetOtherTabs, resetPage } from "../api/signIn";
import { t } from "../app/language";
import { useStore } from "../app/store";
import { theme } from "../app/theme";
import { AskToDelete } from "../ui/Ask";
import { Button } from "../ui/Button";
import { Choice, Field } from "../ui/Form";
import { Screen, Section } from "../ui/Screen";
import { LanguageChoice } from "./LanguageChoice";
import { ModelSettings } from "./ModelSettings";

function resetAllTabs(): void {
  resetOtherTabs();
  resetPage();
}

export default function Settings() {
  const me = useMe().data;
  const word = t("delete", "删除");
  return (
    <Screen
      title={t("Settings", "设置")}
      lead={me?.signed_in ? t(`Signed in as ${me.learner}`, `已登录：${me.learner}`) : undefined}
      actions={
        me?.signed_in && (
          <Button icon={LogOut} onClick={() => ok(api.DELETE("/api/sign-in")).then(resetAllTabs)}>
            {t("Sign out", "退出登录")}
          </Button>
        )
      }
    >
      <ModelSettings />
      <Section title={t("Appearance", "外观")}>
        <LanguageChoice />
        <Choice
          label={t("Theme", "主题")}
          value={useStore(theme)}
          onChange={theme.set}
          options={[
            ["system", t("System", "跟随系统")],
            ["light", t("Light", "浅色")],
            ["dark", t("Dark", "深色")],
          ]}
        />
      </Section>
      <Section title={t("Your data", "你的数据")}>
        <div className="row">
          <Button icon={Download} onClick={() => download("archive")}>
            {t("Download everything", "下载全部数据")}
          </Button>
          <AskToDelete
            worded
            label={t("Delete everything", "删除全部数据")}
            onSubmit={() =>
              ok(api.DELETE("/api/me", { params: { query: { confirm: "everything" } } })).then(
                resetAllTabs,
              )
            }
          >
            <p>
              {t(
                "Every session, document, card and memory will be deleted for good.",
                "所有会话、资料、卡片和记忆都将被永久删除。",
              )}
            </p>
            <Field
              label={t(`Type “${word}” to confirm`, `输入“${word}”以确认`)}
              pattern={word}
              required
              autoComplete="off"
              autoCapitalize="off"
            />
          </AskToDelete>
        </div>
      </Section>
    </Screen>
  );
}
