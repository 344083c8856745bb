import "./settings.css";
import { ApiError, api, ok } from "../api/client";
import { resetOtherTabs } from "../api/signIn";
import { t } from "../app/language";
import { Field, type Fields, Form } from "../ui/Form";
import { LanguageChoice } from "./LanguageChoice";

export function SignIn() {
  async function signIn(field: Fields) {
    await ok(api.POST("/api/sign-in", { body: { token: field("token") } })).catch((error) => {
      const refused = error instanceof ApiError && error.status === 401;
      throw refused ? new Error(t("That token is not valid.", "这个令牌无效。")) : error;
    });
    resetOtherTabs();
    location.reload(); // so that nothing of an earlier learner stays in memory
  }
  return (
    <main className="sign-in">
      <img src="/app/icon.svg" alt="" width={40} height={40} />
      <h1>{t("Sign in to tutorgraph", "登录 tutorgraph")}</h1>
      <Form action={t("Sign in", "登录")} onSubmit={signIn}>
        <Field
          name="token"
          type="password"
          label={t("Token", "令牌")}
          hint={t(
            "Whoever runs this tutor can give you one. If that is you, run: tutor user add owner",
            "请向这个站点的管理员索取。如果你就是管理员，请运行：tutor user add owner",
          )}
          autoComplete="current-password"
          required
        />
      </Form>
      <LanguageChoice />
    </main>
  );
}
