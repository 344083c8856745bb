import { Check, CircleAlert, FileText, KeyRound, X } from "lucide-react";
import { t } from "../app/language";
import { useStore } from "../app/store";
import { Ask } from "../ui/Ask";
import { IconButton } from "../ui/Button";
import { Field } from "../ui/Form";
import type { Upload, Uploads } from "./uploads";

export function UploadList({ uploads }: { uploads: Uploads }) {
  const files = useStore(uploads.state);
  return (
    <ul className="uploads" aria-live="polite">
      {files.map((upload) => {
        const { id, file, sent, status, locked } = upload;
        const error = locked ? whyLocked(upload) : upload.error;
        return (
          <li key={id} data-status={status}>
            {error ? <CircleAlert /> : status ? <Check /> : <FileText />}
            <span className="spacer">
              {error?.includes(file.name) ? (
                error
              ) : (
                <>
                  {file.name} <small>{error ?? stateOf(upload)}</small>
                </>
              )}
            </span>
            {!status && <progress aria-label={file.name} value={sent < 1 ? sent : undefined} />}
            {locked && (
              <Ask
                icon={KeyRound}
                label={t("Enter the password", "输入密码")}
                action={t("Open", "打开")}
                onSubmit={(field) => {
                  uploads.remove(id);
                  uploads.add([file], field("password"));
                }}
              >
                <Field
                  name="password"
                  type="password"
                  label={file.name}
                  autoComplete="off"
                  required
                />
              </Ask>
            )}
            <IconButton icon={X} label={t("Dismiss", "移除")} onClick={() => uploads.remove(id)} />
          </li>
        );
      })}
    </ul>
  );
}

function whyLocked({ password }: Upload): string {
  return password ? t("That password is wrong", "密码不对") : t("It needs a password", "需要密码");
}

function stateOf({ status, sent, document }: Upload): string {
  if (document?.unread.length) return t("Some of it could not be read", "有部分内容无法读取");
  if (status === "added") return t("Added", "已添加");
  if (status === "replaced") return t("Replaced the earlier version", "已替换旧版本");
  if (status === "unchanged") return t("Already in the library", "资料库里已有");
  if (sent === 1) return t("Reading…", "正在读取…");
  return sent ? t("Sending…", "正在上传…") : t("Waiting…", "等待中…");
}
