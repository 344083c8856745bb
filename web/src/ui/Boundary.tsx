import { Component, type ReactNode, Suspense } from "react";
import { t } from "../app/language";
import { Failure, Loading } from "./Loaded";

/** Around what loads on demand, which fails when the server is down or has been upgraded. */
export class Boundary extends Component<{ children: ReactNode; instead?: ReactNode }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    const { children, instead } = this.props;
    if (!this.state.failed)
      return <Suspense fallback={instead ?? <Loading />}>{children}</Suspense>;
    const problem = t("This part of the page could not be shown.", "这部分内容无法显示。");
    return instead ?? <Failure error={problem} retry={() => location.reload()} />;
  }
}
