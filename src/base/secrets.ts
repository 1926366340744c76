const OWN_VARIABLES =
  /^(ANTHROPIC_|SLACK_|SLIPWAY_|GH_TOKEN$|GITHUB_(TOKEN|APP_ID|PRIVATE_KEY|WEBHOOK_SECRET)$|DATABASE_URL$)/;
const SECRET_VARIABLES = /(TOKEN|KEY|SECRET|DATABASE_URL)$/;
// Removing a shorter value would mangle ordinary words.
const SHORTEST_SECRET = 8;

const secrets = new Set<string>();

/** Marks a value for `redact`, as it is and as it looks inside JSON. */
export function keepSecret(value: string): void {
  if (value.length >= SHORTEST_SECRET) secrets.add(value).add(JSON.stringify(value).slice(1, -1));
}

export function keepSecretsOf(env: NodeJS.ProcessEnv): void {
  for (const [name, value] of Object.entries(env)) {
    if (value && OWN_VARIABLES.test(name) && SECRET_VARIABLES.test(name)) keepSecret(value.trim());
  }
}

export function redact(text: string): string {
  let clean = text;
  for (const secret of secrets) clean = clean.replaceAll(secret, "[redacted]");
  return clean;
}

/** The environment for a child process: everything but Slipway's own settings and credentials. */
export const childEnv = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_VARIABLES.test(name)));
