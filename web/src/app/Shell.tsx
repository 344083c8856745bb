import { Menu, SquarePen } from "lucide-react";
import { lazy, useEffect, useState } from "react";
import { useMe } from "../api/queries";
import { stayConnected } from "../api/socket";
import { Chat } from "../chat/Chat";
import { openSource } from "../library/opening";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/Button";
import { t } from "./language";
import { address, navigate } from "./navigation";
import { Sidebar } from "./Sidebar";
import { useStore } from "./store";
import { useLocalZone } from "./useLocalZone";

const SCREENS = new Map([
  ["today", lazy(() => import("../today/Today"))],
  ["review", lazy(() => import("../today/Review"))],
  ["cards", lazy(() => import("../cards/Deck"))],
  ["library", lazy(() => import("../library/Library"))],
  ["knows", lazy(() => import("../knows/Knows"))],
  ["settings", lazy(() => import("../settings/Settings"))],
]);
const SourcePanel = lazy(() => import("../library/SourcePanel"));

export function Shell() {
  const url = useStore(address);
  const source = useStore(openSource);
  const [menuOpen, setMenuOpen] = useState(false);
  const name = url.pathname.split("/")[2] ?? "";
  const session = url.searchParams.get("session");
  const Screen = SCREENS.get(name);
  const signedIn = useMe().data?.signed_in;
  useLocalZone();
  useEffect(() => {
    if (signedIn) stayConnected();
  }, [signedIn]);
  useEffect(
    () =>
      address.subscribe(() => {
        setMenuOpen(false);
        openSource.set(null);
      }),
    [],
  );
  return (
    <div className="shell" data-menu={menuOpen}>
      <a className="skip button" href="#main">
        {t("Skip to content", "跳到正文")}
      </a>
      <header className="topbar">
        <IconButton
          icon={Menu}
          label={t("Menu", "菜单")}
          aria-expanded={menuOpen}
          onClick={() => setMenuOpen(!menuOpen)}
        />
        <span className="wordmark">tutorgraph</span>
        <IconButton
          icon={SquarePen}
          label={t("New session", "新会话")}
          onClick={() => navigate("/app")}
        />
      </header>
      <Sidebar screen={name} session={session} />
      <main id="main" tabIndex={-1}>
        <Boundary key={url.href}>{Screen ? <Screen /> : <Chat session={session} />}</Boundary>
      </main>
      {source && (
        <Boundary>
          <SourcePanel key={JSON.stringify(source)} source={source} />
        </Boundary>
      )}
    </div>
  );
}
