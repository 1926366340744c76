export const STYLE = `
:root { color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --well: #f4f3ef; --rule: #e2e0d9; --ink: #22262b; --quiet: #61666e;
  --call: #35679b; --on-call: #fff; --work: #a9c4b8; --rejected: #d98a1f; --failed: #bb4038; --warm: #fcf3e2; }
@media (prefers-color-scheme: dark) { :root {
  --page: #14171b; --card: #1c2026; --well: #252a31; --rule: #313741; --ink: #e3e6ea; --quiet: #9ca4af;
  --call: #86b3e3; --on-call: #10161d; --work: #406356; --rejected: #e6a74c; --failed: #ee8880; --warm: #2f2819; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1000px; margin: auto; padding: 32px 24px 64px; overflow-wrap: anywhere; }
h1, h2, h3, h4, p, ul { margin: 0; }
h1, h2, h3, h4, b { font-weight: 600; }
h1 { font-size: 27px; letter-spacing: -.01em; }
h2 { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 4px 16px;
  margin: 28px 0 10px; font-size: 17px; }
h3, h4 { font-size: 15px; }
a { color: var(--call); text-underline-offset: 2px; }
small, .quiet { color: var(--quiet); font-size: 13px; font-weight: 400; }
code, pre { font: 12.5px/1.55 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: 6px 0; padding: 10px 12px; max-height: 480px; overflow: auto; white-space: pre-wrap;
  background: var(--well); border-radius: 6px; }
summary { cursor: pointer; }
summary::marker { color: var(--quiet); font-size: 11px; }
table { margin: 6px 0; border-collapse: collapse; font-size: 13px; }
td { padding: 2px 16px 2px 0; vertical-align: top; white-space: pre-wrap; }
td:not(:last-child) { color: var(--quiet); white-space: nowrap; }
td:first-child { text-align: right; }
:target { outline: 2px solid var(--call); outline-offset: 4px; border-radius: 4px; scroll-margin-top: 96px; }
.card { margin-bottom: 12px; padding: 16px 20px; background: var(--card); border: 1px solid var(--rule);
  border-radius: 10px; }
.scripted, .failure { width: fit-content; margin-top: 10px; padding: 3px 12px; font-size: 13px;
  border: 1px dashed var(--quiet); border-radius: 14px; }
.failure { color: var(--failed); border: 1px solid; white-space: pre-wrap; }
.tag { padding: 1px 8px; color: var(--quiet); background: var(--well); font-size: 12px; border-radius: 9px; }
.lines { white-space: pre-wrap; }
.plus, .minus { display: block; background: #2ea04326; } .minus { background: #f8514926; }
.fold { margin-top: 4px; font-size: 13.5px; }

.legend { display: flex; flex-wrap: wrap; gap: 0 16px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px; }
.call { background: var(--call); } .work { background: var(--work); }
.rejected { background: var(--rejected); } .failed { background: var(--failed); }
.chart { margin: 14px 0 8px; overflow-x: auto; }
.lane { min-width: 880px; display: grid; grid-template-columns: 104px 1fr 190px; gap: 0 16px; align-items: center; padding: 3px 0; }
.agent { font-size: 13.5px; }
.cost { color: var(--quiet); font-size: 12px; font-variant-numeric: tabular-nums; }
.cost b { margin-right: 4px; color: var(--ink); }
.track { position: relative; height: calc(var(--rows) * 24px - 2px); background: var(--well); border-radius: 5px; }
.bar { position: absolute; top: calc(var(--row) * 24px); height: 22px; min-width: 3px;
  color: var(--on-call); font-size: 12px; line-height: 22px; text-align: center;
  text-decoration: none; white-space: nowrap; border-radius: 4px; }
.bar.work { color: var(--ink); }
.bar .within { display: block; overflow: hidden; }
.bar .after, .bar .before { position: absolute; color: var(--ink); background: var(--well); }
.bar .after { left: calc(100% + 5px); } .bar .before { right: calc(100% + 5px); }
.bar.rejected { color: #10161d; z-index: 1; min-width: 7px; outline: 2px solid var(--card); }
.axis { position: relative; grid-column: 2; height: 22px; border-top: 1px solid var(--rule); }
.axis span { position: absolute; padding-top: 5px; transform: translateX(-50%); color: var(--quiet); font-size: 11px;
  white-space: nowrap; background: linear-gradient(var(--quiet) 0 0) top / 1px 4px no-repeat; }
.rejection { margin: 8px 0; padding: 8px 14px; background: var(--warm); font-size: 13.5px;
  border-left: 3px solid var(--rejected); border-radius: 0 6px 6px 0; }
.rejection a { color: inherit; font-weight: 600; }
.rejection ul { padding: 0; } .rejection li { list-style: none; }

.notes h4 { margin: 12px 0 2px; } .notes > h4:first-child { margin-top: 0; }
.line { padding: 2px 0; } p.line { padding-left: 12px; }
.evidence { margin: 6px 0 10px 3px; padding-left: 16px; font-size: 13.5px; border-left: 2px solid var(--rule); }
.omitted, .turn { margin-top: 12px; border-top: 1px solid var(--rule); }
.turn { padding-top: 10px; } .turn h4 .quiet { margin-left: 6px; }
`;
