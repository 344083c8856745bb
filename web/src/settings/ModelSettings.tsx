import { useState } from "react";
import { api, ok } from "../api/client";
import { refresh, useMe } from "../api/queries";
import type { Shapes } from "../api/types";
import { t } from "../app/language";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Choice, Field, type Fields, Form } from "../ui/Form";
import { Failure, Loaded } from "../ui/Loaded";
import { Section } from "../ui/Screen";
import { useModel } from "./useModel";

type Model = Shapes["ModelView"];
type Provider = Shapes["ModelChoice"]["provider"];

export function ModelSettings() {
  const model = useModel();
  const owner = useMe().data?.owner;
  const [tried, setTried] = useState<Shapes["ModelTest"]>();
  async function test() {
    setTried(undefined);
    setTried(await ok(api.POST("/api/model/test")));
  }
  const seconds = tried?.seconds.toFixed(1);
  return (
    <Section
      title={t("Model", "模型")}
      actions={owner && <Button onClick={test}>{t("Test", "测试")}</Button>}
    >
      <Loaded query={model}>
        {(found) => (
          <>
            <InUse model={found} />
            {tried?.error && <Failure error={tried.error} />}
            {tried?.ok && (
              <p className="eyebrow" role="status">
                {t(
                  `It works: the model answered in ${seconds} s.`,
                  `连接正常，模型用 ${seconds} 秒作出了回答。`,
                )}
              </p>
            )}
            {found.editable ? (
              <ModelForm model={found} onTested={setTried} />
            ) : (
              <small>
                {owner
                  ? t(
                      "TUTOR_MODEL is set, so the model cannot be changed here.",
                      "已设置 TUTOR_MODEL，无法在此更换模型。",
                    )
                  : t("Only the owner can change the model.", "只有管理员可以更换模型。")}
              </small>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function InUse({ model }: { model: Model }) {
  if (model.problem) return <Failure error={model.problem} />;
  return (
    <Facts
      rows={[
        [t("In use", "正在使用"), model.name],
        [t("For light turns", "轻量任务"), model.fast !== model.name && model.fast],
        [t("Fallback", "备用"), model.fallback],
        [t("Server", "服务器"), model.address],
        [t("Limits", "局限"), model.notice],
      ]}
    />
  );
}

interface ModelFormProps {
  model: Model;
  onTested(result: Shapes["ModelTest"] | undefined): void;
}

function ModelForm({ model, onTested }: ModelFormProps) {
  const options: [Provider, string][] = [
    ["gemini", "Gemini"],
    ["kimi", "Kimi"],
    ["openai", t("Local or OpenAI-compatible", "本地或 OpenAI 兼容")],
  ];
  const present = options.find(([name]) => name === model.provider)?.[0];
  const [provider, setProvider] = useState(present ?? "gemini");
  const [key, setKey] = useState("");
  const [typedAddress, setTypedAddress] = useState<string>();
  const [needsNoKey, setNeedsNoKey] = useState(false);
  const kept = provider === present ? model : undefined;
  const anyServer = provider === "openai";
  const keyAddress = model.key_addresses?.[provider];
  const address = typedAddress ?? keyAddress ?? kept?.address ?? "";
  // The server never sends a stored key to a new address.
  const needsKeyAgain = anyServer && !!keyAddress && address.replace(/\/+$/, "") !== keyAddress;
  const dropsKey = needsKeyAgain && needsNoKey;
  async function save(field: Fields) {
    const body = {
      provider,
      name: field("name") || null,
      key: dropsKey ? "" : key.trim() || null,
      address: field("address") || null,
    };
    onTested(undefined);
    const result = await ok(api.POST("/api/model/test", { body }));
    if (!result.ok) throw new Error(`${t("Nothing was saved.", "未保存。")} ${result.error}`);
    await ok(api.PUT("/api/model", { body }));
    setKey("");
    setNeedsNoKey(false);
    refresh();
    onTested(result);
  }
  function getKeyPlaceholder(): string {
    if (needsKeyAgain) return t("Enter the key for the new address", "请填写新地址的密钥");
    if (keyAddress) return t("Leave empty to keep it", "留空则保持不变");
    return anyServer ? t("A local server needs none", "本地服务器无需填写") : "";
  }
  const forget = (
    <Button className="quiet" onClick={() => ok(api.DELETE("/api/model")).then(refresh)}>
      {t("Forget the saved keys and model", "清除已保存的密钥和模型")}
    </Button>
  );
  return (
    <div className="panel">
      <Form
        action={t("Save and test", "保存并测试")}
        onSubmit={save}
        beside={model.saved && forget}
      >
        <Choice
          label={t("Provider", "服务商")}
          value={provider}
          options={options}
          onChange={setProvider}
        />
        {anyServer && (
          <Field
            name="address"
            type="url"
            label={t("Server address", "服务器地址")}
            placeholder="http://localhost:11434/v1"
            value={address}
            onChange={(event) => setTypedAddress(event.target.value)}
            required
          />
        )}
        <Field
          key={provider}
          name="name"
          label={t("Model name", "模型名称")}
          defaultValue={kept?.name ?? ""}
          placeholder={anyServer ? "" : t("Leave empty for the default", "留空则使用默认模型")}
          required={anyServer}
        />
        <Field
          type="password"
          autoComplete="off"
          label={t("API key", "API 密钥")}
          placeholder={getKeyPlaceholder()}
          required={needsKeyAgain}
          disabled={dropsKey}
          hint={t(
            "It is kept on the server, and never sent back to this page.",
            "密钥只保存在服务器上，不会再传回本页。",
          )}
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
        {needsKeyAgain && (
          <label className="row">
            <input
              type="checkbox"
              checked={needsNoKey}
              onChange={(event) => setNeedsNoKey(event.target.checked)}
            />
            {t(
              "This server needs no key: delete the saved one",
              "这个服务器无需密钥，删除已保存的密钥",
            )}
          </label>
        )}
      </Form>
    </div>
  );
}
