// Who is no person.

const BOT =
  /\[bot\]|[-_ ](ro)?bot$|^(dependabot|renovate|greenkeeper|scala[- ]steward|depfu|github[- ]actions?|pre-commit-ci|slipway$|weblate$|hosted weblate)/i;
const BUILD_SERVER =
  /^(jenkins|teamcity|circleci|buildkite|(gitlab|travis|drone)?[- ]?ci|(azure|bitbucket)[- ]pipelines)$/i;

/** Accounts such as `acmebot`. Talbot, Abbot and Cabot are names. */
const MACHINE_USER = /^[a-z\d-]{4,}(?<!tal|ab|[ch]a)(bot|machine)$/;

/** Claude and Devin are people's names too, so most assistants are known by their addresses. */
const ASSISTANT_ADDRESS =
  /^(noreply@(anthropic|openai)\.com|codex@openai\.com|cursoragent@cursor\.com|gemini[\w-]*@google\.com|junie@jetbrains\.com|agent@warp\.dev|\w+@(aider\.chat|all-hands\.dev|opencode\.ai)|amp@ampcode\.com|(\d+\+)?copilot@(users\.noreply\.)?github\.com)$/i;
const ASSISTANT_NAME =
  /^((github )?copilot|cursor ?agent|codex|chatgpt|gemini[- ](cli|code)|claude( code| opus| sonnet| haiku|\[bot\])|devin[- ]ai|google-labs-jules|openhands|qwen[- ]coder?|aider)(?![a-z])|\(aider\)$/i;

export const isBot = (name: string, email = ""): boolean =>
  BOT.test(name) ||
  BUILD_SERVER.test(name) ||
  MACHINE_USER.test(name) ||
  ASSISTANT_NAME.test(name) ||
  ASSISTANT_ADDRESS.test(email) ||
  /\[bot\]@|^slipway@/i.test(email);

/** A bot that does chores. An assistant's work is judged as anyone's is. */
export const isAutomation = (name: string): boolean => BOT.test(name) && !ASSISTANT_NAME.test(name);
