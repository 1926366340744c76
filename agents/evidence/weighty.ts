// People upgrade at once for a security fix and plan around a speed-up, so neither is taken on the model's word.

import type { Statement } from "./claims.ts";

const SECURITY_CLAIM = /vulnerab|security (?:fix|flaw|hole|issue|risk)|exploit|attacker|漏洞/i;
const ADVISORY = /\b(?:CVE|GHSA|RUSTSEC|PYSEC)-\w|vulnerab|\bsecurity\b|漏洞|安全/i;
// Common in code, so they count only in what people wrote.
const SECURITY_SIGN =
  /secur|exploit|attack|malicious|crafted|untrusted|sanitis|sanitiz|escap|bypass|spoof|leak|overflow|unauthori|open redirect|timing-safe|constant[- ]time/i;

/** To name one of these takes evidence of that very one. */
const ATTACKS: Record<string, RegExp> = {
  "cross-site scripting": /\bXSS\b|cross.site script|inject\w{0,3} (?:a )?script|script inject/i,
  "request forgery": /\b[CS]SRF\b|request forgery/i,
  "code execution": /\bRCE\b|(?:remote|arbitrary) code|code execution/i,
  "an injection": /\b(?:SQL|command|shell|header|argument|CRLF|log) injection/i,
  "a path traversal": /(?:path|directory) traversal|zip.?slip/i,
  "prototype pollution": /prototype pollution|__proto__/i,
  "a denial of service":
    /\b(?:Re|D)?DoS\b|[Dd]enial.of.[Ss]ervice|[Bb]acktrack(?:ing)? (?:protection|attack)|[Cc]atastrophic backtrack/,
};

const SPEED_CLAIM =
  /faster|quicker|as fast|spe(?:eds?|d)[- ]?up|(?:better|improve\w*) performance|less (?:memory|CPU)|更快|提速/i;
const SPEED_SIGN =
  /\bperf\b|performan|\bfast|speed|quick|optimi[sz]|slow|quadratic|exponential|O\(n|latency|\balloc|memory|efficien|overhead|\bcach|\blaz[yi]|\d ?[mµun]s\b|⚡|:zap:|性能|优化|速|快/i;
const FACTOR = /\b\d+(?:\.\d+)? ?(?:%|[x×](?!\w)|times\b)|\b(?:twice|half|double[sd]?)\b/gi;

/** The weighty things that a statement claims without support. `said` is what people wrote, and `all` has the diff too. */
export function unfounded({ text, section }: Statement, said: string, all: string): string[] {
  const attacks = Object.entries(ATTACKS);
  const named = attacks.filter(([, attack]) => attack.test(text));
  const isSecurity = ADVISORY.test(all) || SECURITY_SIGN.test(said) || attacks.some(([, attack]) => attack.test(all));
  if ((section === "security" || SECURITY_CLAIM.test(text)) && !isSecurity) return ["a security fix"];
  const invented = named.filter(([, attack]) => !attack.test(all)).map(([name]) => name);
  if (!SPEED_CLAIM.test(text)) return invented;
  if (!SPEED_SIGN.test(said)) return [...invented, "a speed-up"];
  const measured = factorsIn(all);
  return [
    ...invented,
    ...factorsIn(text).flatMap((factor) => (measured.includes(factor) ? [] : `a gain of ${factor}`)),
  ];
}

const factorsIn = (text: string): string[] =>
  (text.match(FACTOR) ?? []).map((factor) =>
    factor
      .toLowerCase()
      .replace(" ", "")
      .replace(/×|times/, "x")
      .replace(/^(?:twice|half|double.?)$/, "2x"),
  );
