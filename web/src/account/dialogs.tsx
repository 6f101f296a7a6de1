import { api } from "@/api/client";
import { refresh, useMe } from "@/api/queries";
import { projectUrl } from "@/lib/place";
import { Dialog } from "@/ui/Dialog";
import { toast } from "@/ui/toast";
import { Ask, AskForm, AskNewPassword, blameAccount } from "./AskForm";

export function NewProject({ onClose }: { onClose: () => void }) {
  const create = async ({ id }: { id: string }) => {
    const made = await api.post("/projects", { body: { id: id.trim().toLowerCase().replace(/\s+/g, "-") } });
    location.assign(projectUrl(made.id));
  };
  return (
    <Dialog title="New project" onClose={onClose}>
      <p className="text-muted">A project has its own agents, models, secrets, runs and members. You will be its owner.</p>
      <AskForm action="Create" blame={{ id: /exists already|cannot name/ }} onSubmit={create} onCancel={onClose}>
        <Ask name="id" label="Name" hint="Letters, digits and hyphens. It cannot be changed later." />
      </AskForm>
    </Dialog>
  );
}

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  const known = useMe().has_password;
  const change = async (body: { current: string; password: string }) => {
    await api.put("/me/password", { body });
    await refresh("me");
    onClose();
    toast("Your password is changed, and your other sessions have ended.");
  };
  const blame = { current: /current password|wrong passwords/, password: blameAccount.password };
  return (
    <Dialog title={known ? "Change password" : "Set a password"} onClose={onClose}>
      <AskForm action="Save password" blame={blame} onSubmit={change} onCancel={onClose}>
        {known && <Ask name="current" label="Current password" type="password" autoComplete="current-password" />}
        <AskNewPassword label="New password" />
      </AskForm>
    </Dialog>
  );
}
