// Passes OpenCode's events to `lastgood hook`, and its replies to the model.
// Installed by `lastgood setup`, and removed by its --remove.
import { execFile } from "node:child_process";

const PROGRAM = "lastgood";
const PATIENCE = 10_000;

export const LastGood = async ({ client, directory }) => {
  // The project and the user may each have a copy of this plugin.
  const served = (globalThis.lastgoodDirectories ??= new Set());
  if (served.has(directory)) return {};
  served.add(directory);

  const parents = new Map();
  const created = new Set();
  const interrupted = new Set();
  const briefs = new Map(); // by the id of each main session that has started
  const isHeadless = process.argv.includes("run"); // `opencode run` exits when it is first idle
  let queue = Promise.resolve();

  const run = (payload) =>
    new Promise((resolve) => {
      const child = execFile(PROGRAM, ["hook"], { timeout: PATIENCE }, (_, output) => resolve(output));
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });

  const mainOf = async (id) => {
    if (!parents.has(id)) parents.set(id, (await client.session.get({ path: { id } })).data?.parentID);
    return parents.get(id) ? mainOf(parents.get(id)) : id;
  };

  // Resolves to the text for the model, if there is any. It never fails.
  const hook = (name, id, fields = {}) =>
    (queue = queue
      .then(async () => {
        const main = await mainOf(id);
        const who = { client: "opencode", session_id: main, agent_id: main === id ? undefined : id };
        const reply = JSON.parse(await run({ hook_event_name: name, cwd: directory, ...who, ...fields }));
        return reply.reason ?? reply.hookSpecificOutput.additionalContext;
      })
      .catch(() => ""));

  const start = (id, source) => briefs.set(id, hook("SessionStart", id, { source }));

  const stop = async (id) => {
    if (interrupted.delete(id)) return hook("Interrupt", id);
    const text = await hook("Stop", id, { is_last_turn: isHeadless });
    if (text) client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text }] } }).catch(() => {});
  };

  return {
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID;
      if (type === "session.created") created.add(id);
      if (type === "permission.asked") await hook("PermissionRequest", id);
      if (type === "permission.replied") await hook("PermissionReplied", id);
      if (!briefs.has(id)) return;
      if (type === "session.error" || (type === "permission.replied" && properties.reply === "reject")) {
        interrupted.add(id);
      }
      if (type === "session.compacted") start(id, "compact");
      if (type === "session.idle") await stop(id);
    },

    "chat.message": async ({ sessionID: id }, { parts }) => {
      if ((await mainOf(id).catch(() => id)) !== id) return;
      if (!briefs.has(id)) start(id, created.has(id) ? "startup" : "resume");
      interrupted.delete(id);
      const text = await hook("UserPromptSubmit", id);
      const { id: last, messageID } = parts.at(-1) ?? {};
      if (text && last) parts.push({ id: `${last}z`, sessionID: id, messageID, type: "text", text, synthetic: true });
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const brief = await briefs.get(sessionID);
      if (brief) system.push(brief);
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const response = tool === "bash" ? { exit: result.metadata?.exit, output: result.output } : {};
      const text = await hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args, tool_response: response });
      if (!text) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text }); // from an MCP server
      else result.output += `\n\n${text}`;
    },

    dispose: async () => {
      served.delete(directory);
      await Promise.all([...briefs.keys()].map((id) => hook("SessionEnd", id)));
    },
  };
};
