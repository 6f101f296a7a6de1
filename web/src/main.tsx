import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { setNonce } from "get-nonce";
import { createRoot } from "react-dom/client";
import { Gate } from "./account/Gate";
import { queries } from "./api/queries";
import { nonce } from "./lib/place";
import { router } from "./shell/router";
import { applyTheme } from "./shell/Theme";
import { Failure } from "./ui/Notice";
import { Toaster } from "./ui/toast";
import "./styles.css";

setNonce(nonce);
applyTheme();

createRoot(document.getElementById("root") as HTMLElement).render(
  "rawJSON" in JSON ? (
    <QueryClientProvider client={queries}>
      <Gate>
        <RouterProvider router={router} />
      </Gate>
      <Toaster />
    </QueryClientProvider>
  ) : (
    <Failure className="m-4" error="This browser is too old to show numbers exactly. Use Chrome 126, Firefox 135, Safari 18.4 or later." />
  ),
);
