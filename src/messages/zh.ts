// What Slipway says, in Simplified Chinese. Commands, settings and file names stay as they are typed.

import { bullets, fence, escapeMarkdown as md } from "../base/markdown.ts";
import type { Speak } from "../base/said.ts";
import { clip, shortSha } from "../base/text.ts";
import type { EN, Messages } from "./en.ts";

type Checks = Parameters<(typeof EN)["checks.troubled"]>[0];

const some = (names: string[], most = 8): string =>
  names.slice(0, most).join("、") + (names.length > most ? ` 等 ${names.length} 项` : "");
const code = (names: string[]): string =>
  some(
    names.map((name) => `\`${name}\``),
    5,
  );
const start = (tag: string | null): string => tag ?? "本次发布的起点";
const since = (tag: string | null): string => (tag ? `自 ${tag} 以来` : "目前");
const pkg = (folder: string): string => (folder ? `${folder} 中的包` : "此包");
const release = (tag: string | null): string => (tag ? `${tag} 的 GitHub Release` : "GitHub Release");
const leftTo = (finish: string | null): string => (finish ? `（\`finish: ${finish}\` 把它留给你）` : "");
const link = (name: string, url: string | null): string => (url ? `[${md(name)}](<${url}>)` : md(name));
const earlier = ({ previous, passedBefore }: { previous: string; passedBefore: boolean }): string =>
  `它在 ${previous} ${passedBefore ? "时通过" : "时没有运行"}`;

const WORDS: Record<string, string> = {
  queued: "排队中",
  answered: "已答复",
  preparing: "准备中",
  waiting_for_checks: "等待检查",
  proposed: "待批准",
  nothing_to_release: "无可发布内容",
  failed: "失败",
  cancelled: "已取消",
  publishing: "发布中",
  awaiting_merge: "等待合并",
  stalled: "已中断",
  published: "已发布",
  withdrawn: "已撤回",
  ready: "就绪",
  blocked: "受阻",
  unverified: "未验证",
  "nothing-to-release": "无可发布内容",
  major: "主版本",
  minor: "次版本",
  patch: "补丁版本",
  added: "新增",
  changed: "变更",
  deprecated: "弃用",
  removed: "移除",
  fixed: "修复",
  security: "安全",
  breaking: "破坏性",
};
const word = (name: string): string => WORDS[name] ?? name;

function checksIn({ checks }: Checks, pending = "未按时结束"): string {
  const endings = { failed: "失败", pending, missing: "没有上报", skipped: "被跳过", passed: "通过" };
  const lines = checks.map(
    ({ name, state, required, pull, unseen }) =>
      `${pull ? `拉取请求 #${pull} 上的` : ""}${required ? "必需检查 " : ""}${name} ${unseen ? "无法读取" : endings[state]}`,
  );
  return clip(lines.join("，"), 500);
}

const SETTINGS = ".github/slipway.yml";
const OUT_OF_TIME = "诊断时间（tests.diagnosis）已用完";
const REGISTRIES = "标签会保留，各包仓库也未改动：请自行在那里弃用或撤下该版本。";
const HELP_ON_GITHUB =
  "评论请以这些命令开头：`/slipway prepare [版本] [from 分支] [in 包]`、`/slipway approve 修订号 [理由]`、`/slipway refresh`、`/slipway undo`、`/slipway dismiss 名称`、`/slipway retry`、`/slipway cancel`、`/slipway hotfix #12 [onto 标签]`、`/slipway promote [标签]`、`/slipway withdraw 标签: 理由`、`/slipway freeze [until 日期]: 理由`、`/slipway unfreeze`；在拉取请求上还可以用 `/slipway review`。";

/** What an error that has no message of its own amounts to, by its code. Its details follow in English. */
const FAILURES: Record<string, string> = {
  already_published: "这个版本已经发布。下一个版本请说 `prepare`。",
  ambiguous_version: "无法确定这是哪个包的版本，请给出完整的标签。",
  bad_revision: "无法这样修订，当前修订不变。",
  bad_settings: "设置文件有误。",
  bad_version: "这不是有效的版本号。",
  branch_moved: "测试之后分支上又有了新提交，所以没有推送。请刷新。",
  branch_protected: "分支受保护，推送被拒绝。",
  called_off: "发布在完成之前被取消了。",
  commit_withdrawn: "测试过的提交已不在远程分支上。请刷新。",
  evidence_turned: "提案之后检查结果变了，所以没有发布，正在重新提案。",
  git_failed: "git 出错了。",
  github_credentials: "GitHub 不接受当前凭据。",
  github_denied: "Slipway 在 GitHub 上缺少权限。",
  github_not_found: "GitHub 上找不到它，或 Slipway 无权查看。",
  github_rate_limited: "GitHub 的调用额度已用完，请稍后重试。",
  github_refused: "GitHub 拒绝了请求。",
  github_unavailable: "GitHub 暂时不可用，请稍后重试。",
  memory_full: "规则太多或太长。",
  merge_refused: "拉取请求已合并，但内容与测试过的不同，所以没有打标签，正在重新提案。",
  no_number: "请给出拉取请求的编号，例如 `review #12`。",
  no_proposal: "这个话题里没有提案。请先说 `prepare`。",
  no_such_pull: "没有这个拉取请求。",
  not_approver: "只有审批人可以这样做。",
  not_branch_tip: "这个提交不是分支的最新提交。请先在那里推送一个分支。",
  publish_busy: "这个仓库的另一个版本正在发布，请稍后重试。",
  push_refused: "推送被仓库的规则拒绝。",
  remote_failed: "无法访问远程仓库。",
  tag_pushed: "标签已经推送，只能修改发布说明。",
  tag_taken: "这个标签已经存在，Slipway 从不移动标签。",
  unknown_package: "没有这个包。",
  unknown_ref: "没有这个分支、标签或提交。",
  unknown_repo: "这里没有这个仓库。",
  unknown_tag: "没有这个标签。",
  version_backwards: "这个版本比分支上已有的版本更低。",
  version_overtaken: "提案之后已有更新的版本发布。请刷新。",
  version_taken: "这个版本已经打过标签，请换一个。",
  workflows_denied: "Slipway 缺少 Workflows: write 权限。",
};

const card = (s: Speak): Messages => ({
  "word.state": ({ state }) => word(state),
  "word.verdict": ({ verdict }) => word(verdict),
  "word.category": ({ category }) => word(category),
  "word.authors": ({ authors }) => ({ model: "模型", rules: "规则", mixed: "模型和规则" })[authors],
  "word.more": ({ more }) => `另有 ${more} 项`,
  "title.of": ({ subject, status }) => `${subject}：${s(status)}`,
  "title.verdict": ({ verdict }) => word(verdict),
  "title.awaiting_merge": () => "等待拉取请求合并",
  "title.stalled": () => "尚未完成",
  "agent.main": () => "主代理",
  "agent.reader": () => "变更解读",
  "agent.notes": () => "发布说明",
  "agent.tests": () => "测试分析",
  "agent.changelog": () => "更新日志",
  "agent.reviewer": () => "复核",
  "agent.pull-review": () => "拉取请求审查",
  "fact.version": () => "版本",
  "fact.version_why": ({ version, why }) => `${version}。${s(why)}`,
  "fact.no_version": () => "无",
  "fact.packages": () => "包",
  "fact.previous": () => "上一个标签",
  "fact.no_previous": () => "无：这是首次发布",
  "fact.commit": () => "提交",
  "fact.on": ({ commit, branch }) => `${branch} 上的 ${commit}`,
  "fact.verdict": () => "结论",
  "fact.revision": () => "修订",
  "fact.cost": () => "费用",
  "fact.spent": ({ dollars, calls }) => (calls ? `${dollars}，调用模型 ${calls} 次` : "无：没有调用模型"),
  "part.revised": ({ revision }) => `修订 ${revision} 的变化`,
  "part.tests": () => "测试",
  "part.warnings": () => "警告",
  "part.api": () => "公开 API",
  "part.notes": ({ by, byHand }) => `发布说明（由${s(by)}撰写${byHand ? "，经人工编辑" : ""}）`,
  "part.changelog": ({ path, by }) => `${path ?? "更新日志"}（由${s(by)}撰写）`,
  "part.suggested": ({ path }) => `手工维护的${path ? ` ${path} ` : "更新日志"}中缺少`,
  "part.left_out": ({ changes }) => `未列出：${changes} 项变更`,
  "part.workflows": () => "批准后将触发",
  "part.learned": () => "沿用以往发布的做法",
  "part.diff": () => "发布提交",
  "part.next": ({ version, why }) => `随后提交 ${version}，${s(why)}`,
  "part.package": ({ name, from, version, tag, announced, why }) =>
    `${name ?? "整个仓库"}：${from ? `${from} → ` : ""}${version}（${tag ?? "无标签"}${tag && !announced ? "，不建 GitHub Release" : ""}）。${s(why)}`,
  "evidence.sources": ({ sources, noTest }) =>
    `依据：${sources.map((source) => ({ checks: "CI 检查", run: `Slipway 运行的测试${noTest ? "（CI 检查中没有测试）" : ""}`, reports: "所给的报告" })[source]).join("、")}。`,
  "evidence.check": ({ name, pull, why }) =>
    `${pull ? `拉取请求 #${pull} 上的 ` : ""}${name}${why ? `（${s(why)}）` : ""}`,
  "evidence.tests": ({ names }) => `CI 中的测试：${some(names, 4)}。`,
  "evidence.others": ({ names }) => `其他检查：${some(names, 4)}。`,
  "evidence.ignored": ({ names }) => `未计入：${some(names, 4)}。`,
  "attention.title": () => "需要注意",
  "attention.breaking": ({ changes }) => `破坏性变更：${some(changes, 4)}`,
  "attention.api": ({ names }) => `公开 API 不再兼容：${some(names, 2)}`,
  "attention.suggested": ({ lines }) => `更新日志缺少 ${lines} 条记录。`,
  "attention.more": ({ more }) => `另有 ${more} 项，见“详情”`,
  "outcome.approved": ({ revision, who }) => `${who} 批准了修订 ${revision}`,
  "outcome.was_approved": ({ revision, who, via }) =>
    `修订 ${revision} 已${via === "github" ? `由 \`${who}\` ` : via === "slack" ? "在 Slack 中" : "在终端中"}批准`,
  "outcome.approval": ({ approved, override }) => `${s(approved)}${override ? `，强制批准的理由：${override}` : "。"}`,
  "outcome.despite_freeze": ({ who, reason }) => `${who ? `${who} ` : "有人"}越过了冻结：${reason}`,
  "outcome.cancelled": ({ who }) => `已由 ${who} 取消。`,
  "outcome.arrived": () => "测试之后新增的提交",
  "outcome.done": () => "已完成",
  "outcome.not_done": () => "未完成",
  "comment.state": ({ state }) => `**状态：** ${s(state)}。`,
  "comment.approve": ({ command }) => `用 \`${command}\` 批准此修订。`,
  "comment.route": ({ route, command }) => `用 \`${command}\` 选择 \`${route}\`。`,
  "comment.go_on": () => "用 `/slipway retry` 或 `/slipway refresh` 继续，或用 `/slipway cancel` 停止。",
  "comment.rerun": () => "`/slipway rerun` 会重跑失败的部分并继续跟踪。",
  "comment.announce": () => "`/slipway announce` 会直接发出公告。",
  "comment.carry": () => "`/slipway carry` 会把这段更新日志同步到主分支。",
  "footer.run": ({ run }) => `运行 ${run}`,
  "footer.revision": ({ revision }) => `修订 ${revision}`,
  "footer.edited": ({ names }) => `编辑者 ${some(names, 2)}`,
  "button.approve": () => "批准",
  "button.approve_anyway": () => "仍然批准…",
  "button.despite_freeze": () => "越过冻结…",
  "button.merged": () => "已合并？发布",
  "button.merge-back": () => "发布并合并回去",
  "button.pull-request": () => "改用拉取请求",
  "button.major": ({ tag }) => `改为 ${tag}`,
  "button.edit": () => "编辑说明",
  "button.refresh": () => "刷新",
  "button.retry": () => "重试",
  "button.cancel": () => "取消",
  "page.notes": () => "完整说明",
  "page.changelog": () => "更新日志",
  "page.diff": () => "差异",
  "page.left-out": () => "未列出",
  "page.details": () => "详情",
  "page.close": () => "关闭",
  "page.cut": () => "内容太长，这里放不下。全文在话题里。",
  "page.no_room": ({ run }) =>
    `Slack 不允许在这里上传文件，其余内容用消息也放不下。全文见 \`slipway runs show ${run} --html FILE\`。`,
  "form.override": () => "仍然批准",
  "form.why": () => "为什么要发布？",
  "form.not_ready": ({ revision }) => `修订 ${revision} 尚未就绪。你的理由会被记录，并显示在卡片上。`,
  "form.frozen": ({ revision }) => `这将在冻结期间批准修订 ${revision}。你的理由会被记录，并显示在卡片上。`,
  "form.edit": () => "编辑发布说明",
  "form.save": () => "保存",
  "form.notes": () => "发布说明（Markdown）",
  "form.continued": () => "续",
  "refused.outsider": () => "我只为本工作区的成员服务。",
  "refused.not_approver": ({ repo, approvers }) =>
    approvers.length > 0
      ? `只有 ${approvers.join("、")} 可以批准 ${repo} 的发布。`
      : `没有人能在 Slack 中批准 ${repo} 的发布：slipway.config.yml 里它的 \`approvers\` 是空的。`,
  "refused.too_many": ({ most }) => `每人每分钟最多 ${most} 次请求（SLIPWAY_REQUESTS_PER_MINUTE）。请稍后再试。`,
  "refused.no_repo": ({ channel }) =>
    `这个频道没有配置仓库。请在 slipway.config.yml 中把 ${channel} 加到某个仓库的 \`channels\`。`,
  "refused.too_long": ({ most, length }) => `请求最多 ${most} 个字符，这条有 ${length} 个。`,
  "refused.other_repo": () => "这个话题的仓库不属于本频道。",
  "refused.no_run": () => "这次发布不属于本频道，或者它的记录已被删除。",
  "refused.long_notes": () => "发布说明太长，表单放不下。请直接告诉我要改什么。",
  "refused.empty_notes": () => "发布说明不能为空。",
  "refused.no_page": () => "当前修订没有这类内容。",
  "refused.no_reason": () => "强制批准需要理由。",
  "click.approve": () => "批准",
  "click.cancel": () => "取消",
  "click.edit": () => "编辑",
  "click.refresh": () => "刷新",
  "click.retry": () => "重试",
  "wait.over": ({ click }) => `这次${s(click)}已不在排队。最新情况见卡片。`,
  "wait.cancelled": () => "已取消。",
  "wait.working": ({ click }) => (click ? `正在处理这次${s(click)}…` : "正在阅读你的请求…"),
  "wait.queued": ({ click, behind }) =>
    `排队中：${behind ? "上面的工作完成后" : "一有空闲"}我就处理${click ? `这次${s(click)}` : ""}。`,
  "edit.lost": ({ who, revision, cause }) =>
    `${who}，你对修订 ${revision} 的编辑没有生效${cause ? `：${s(cause)}` : "。"}`,
  "edit.cancelled": () => "发布先被取消了。",
  "edit.text": () => "这是你的文本：",
  "edit.lines": () => "这是你写的那几行：",
  "edit.no_lines": () => "它只移动或删除了一些行。",
});

const history = (s: Speak): Messages => ({
  "skip.documentation": () => "文档",
  "skip.tests": () => "测试",
  "skip.CI": () => "持续集成",
  "skip.build": () => "构建",
  "skip.refactoring": () => "重构",
  "skip.chore": () => "杂务",
  "skip.release": () => "发布准备",
  "skip.fixup": () => "对另一个提交的更正",
  "skip.style": () => "代码风格",
  "skip.dependencies": () => "依赖更新",
  "skip.tooling": () => "项目工具",
  "skip.bot": () => "由机器人提交",
  "skip.label": ({ label }) => `带有 ${label} 标记`,
  "skip.marker": ({ marker }) => `标注了 ${marker}`,
  "skip.by_settings": () => "被 changes.exclude 排除",
  "skip.excluded": () => "被 .github/release.yml 排除",
  "skip.merge": () => "只是合并其他变更",
  "skip.no_entry": () => "与前后的变更不同，它没有更新日志记录",
  "skip.reverted": ({ change }) => `已被 ${change} 还原`,
  "skip.reverts": ({ change }) => `还原了从未发布的 ${change}`,
  "skip.shipped": ({ release }) => `已在 ${release} 中发布`,
  "skip.unlisted_fragment": () => "它的片段不写入更新日志",
  "skip.no_changeset": () => "没有 changeset",
  "skip.other_package": () => "属于另一个包",
  "skip.dropped": () => "应要求未列出",
  "skip.in_notes": ({ why }) => `不在发布说明中：${s(why)}`,
  "skip.in_changelog": ({ why }) => `不在更新日志中：${s(why)}`,
  "version.tagged": ({ tag }) => `这个提交已有标签 ${tag}。`,
  "version.asked": ({ asked }) => `请求指定了 ${asked}。`,
  "version.footer": ({ change, version }) => `${change} 的脚注写着 Release-As: ${version}。`,
  "version.branch_stage": ({ branch, stage }) => `分支 ${branch} 发布 ${stage} 预发布版。`,
  "version.branch_stable": ({ branch }) => `分支 ${branch} 发布正式版。`,
  "version.first": () => "这是首次发布。",
  "version.first_stated": () => "这是首次发布，版本号取自清单文件。",
  "version.prerelease": ({ previous }) => `接续 ${previous} 之后的预发布版。`,
  "version.calendar": () => "这里的版本号按日期编排。",
  "version.maintained": ({ bump, previous }) => `${word(bump)}，因为这个分支维护 ${previous}。`,
  "version.bumped": ({ bump, previous, cause }) => `${previous} 之后的${word(bump)}，因为${s(cause)}。`,
  "version.changeset": ({ bump, path, pre }) => `${word(bump)}，依据 ${path}${pre ? `，处于预发布模式“${pre}”` : ""}。`,
  "version.dependent": ({ name, version }) => `它现在必须依赖 ${name} ${version}。`,
  "version.shared": ({ name }) => `它与${name ? ` ${name} ` : "其他包"}保持同一版本。`,
  "version.follows": () => "它依赖的一个包要发布。",
  "version.pre_exit": () => "按 .changeset/pre.json 结束预发布。",
  "version.stated": () => "清单文件里已经是这个版本。",
  "cause.none": () => "没有与用户有关的变更",
  "cause.patch": () => "没有新增、移除或破坏任何功能",
  "cause.api": ({ names }) => `公开 API 变了：${names.slice(0, 3).join("、")}${names[3] ? " 等" : ""}`,
  "cause.breaking": ({ change, others, early }) =>
    `有破坏性变更 ${change}${others ? ` 等 ${others + 1} 项` : ""}${early ? "，且尚未到 1.0" : ""}`,
  "cause.category": ({ change, others, category }) =>
    `有“${word(category)}”类变更 ${change}${others ? ` 等 ${others + 1} 项` : ""}`,
  "history.stale_footer": ({ change, version }) =>
    `已忽略 ${change} 的脚注 Release-As: ${version}，因为该版本已被占用或低于上一版。`,
  "history.no_pulls": ({ problem }) => `无法读取拉取请求，标题和分类只来自提交。${problem}`,
  "history.config_ignored": ({ why }) => `已忽略 .github/release.yml：${s(why)}。修好后才会使用。`,
  "history.config_empty": () => "它没有 `changelog` 一节",
  "history.hidden_break": ({ version, previous, changes }) =>
    `${version} 看起来与 ${previous} 兼容，但含有破坏性变更：${changes.join("、")}。`,
  "history.go_major": ({ path, module, wanted, version }) =>
    `只要 ${path} 中的模块名还是 ${module}，Go 就取不到 ${version}。请先把它和相关导入改为 ${wanted}，或保持主版本不变。`,
  "history.go_moved": ({ path, module, major, version }) =>
    `只要 ${path} 中的模块名是 ${module}，Go 就取不到 ${version}。请指定 ${major}.0.0。`,
  "history.other_form": ({ version, usual }) => `${version} 的写法与以往的版本不同。要保持原有写法，请指定 ${usual}。`,
  "history.apart": ({ path }) => `${path} 有自己的清单和标签，所以不含它的变更。要发布它请指名。`,
  "history.no_commits": () => "本次发布的范围内没有提交。",
  "history.no_changesets": () => "没有 changeset 要求发布。请用 `changeset add` 添加，或指定版本直接发布。",
  "history.never_released": ({ names }) => `因为还没有标签而未包含：${some(names)}。首次发布请给出它的标签。`,
  "history.broken_member": ({ path, problem }) => `${path} 有问题（${problem}），所以未包含它的包。修好后才能发布。`,
  "history.foreign_tags": ({ tag }) =>
    `${tag} 这类标签没有算作发布。如果属于某个包，请用 --path 指名；否则用 --from 指定起点。`,
  "news.unknown_type": ({ path, types }) =>
    `未包含 ${path}，因为文件名里没有已知类型。请改名为 ISSUE.TYPE，类型可选 ${types.join("、")}。`,
  "merged.unread": ({ problem }) => `无法得知是否有已合并却未打标签的发布拉取请求。${problem}`,
});

const api = (): Messages => ({
  "api.switched_off": () => "仓库设置了 `api: false`。",
  "api.private": ({ folder }) => `${pkg(folder)}是私有的，没有公开 API。`,
  "api.application": ({ folder }) => `${pkg(folder)}是应用程序，没有公开 API。`,
  "api.cargo_workspace": ({ folder }) =>
    `${folder ? `${folder}/` : ""}Cargo.toml 是没有自身 crate 的工作区，只有其成员才有 API。`,
  "api.unsupported": ({ folder }) =>
    `${folder ? `${folder} 中` : "根目录"}没有 TypeScript、JavaScript、Python、Go 或 Rust 包。`,
  "api.first_release": () => "没有更早的版本可供比较。",
  "api.new_package": ({ folder }) => `${pkg(folder)}在上一版时还没有公开 API。`,
  "api.no_entry": ({ folder }) => `找不到${pkg(folder)}任何入口的源码。`,
  "api.lost_entry": ({ path, names }) => `找不到 ${path} 中 ${code(names)} 的源码。`,
  "api.empty": ({ folder }) => `${pkg(folder)}看不到公开名称，无法比较。`,
  "api.failed": ({ folder, problem }) => `无法比较${pkg(folder)}：${clip(problem, 200)}`,
  "api.unparsed": ({ path }) => `${path} 未能完整解析。`,
  "api.too_large": ({ path }) => `${path} 太大，无法解析。`,
  "api.dynamic": ({ path }) => `${path} 在运行时生成名称，这些看不到。`,
  "api.computed": ({ entry }) => `${entry} 在运行时生成导出，有些看不到。`,
  "api.macros": ({ path }) => `${path} 用宏生成名称，这些看不到。`,
  "api.outside": ({ path, names }) => `${path} 转导出了 ${code(names)}，其中的名称看不到。`,
  "api.doubtful": ({ names }) => `已看不到 ${code(names)}，但它可能来自未读取的代码。`,
  "api.more_unseen": ({ more }) => `另有 ${more} 处看不到。`,
  "api.parameters": ({ required, removed, unplaced }) =>
    [
      required.length > 0 && `必须传入 ${code(required)}`,
      removed.length > 0 && `不再接受 ${code(removed)}`,
      unplaced.length > 0 && `只接受按名称传入 ${code(unplaced)}`,
    ]
      .filter(Boolean)
      .join("，"),
  "compared.counts": (counts) =>
    `${(["removed", "changed", "added"] as const).flatMap((kind) => (counts[kind] > 0 ? `${word(kind)} ${counts[kind]} 项` : [])).join("，")}。`,
  "compared.same": ({ partly }) => (partly ? "能看到的部分没有变化。" : "名称和参数都没有变化。"),
  "compared.removed": ({ members }) => `已移除${members > 0 ? `，连同 ${members} 个成员` : ""}`,
  "compared.break": ({ name, path, what, by, dismissed }) =>
    `${path ? `${path} 中的 ` : ""}${name} ${what}（${by ?? "并非本次发布的变更所致"}${dismissed ? "，已忽略" : ""}）`,
  "compared.added": ({ names }) => `新增：${names}。`,
  "compared.unseen": () => "未比较：",
  "compared.major": ({ command }) => `如果这会影响用户，请改为主版本：${command}。`,
  "compared.dismiss": ({ command }) => `要忽略不影响任何人的一项：${command}。`,
});

const writing = (s: Speak): Messages => ({
  "progress.waiting": () => "等待中",
  "progress.history": () => "正在读取历史",
  "progress.planning": () => "正在规划",
  "progress.starting": () => "正在启动",
  "progress.writing": () => "正在撰写",
  "progress.reading": () => "正在阅读变更",
  "progress.checking": () => "正在逐条核对",
  "progress.batch": ({ number, of }) => `第 ${number} 批，共 ${of} 批`,
  "progress.by_rules": ({ what, why }) => `${s(what)}将由规则撰写：${why}。`,
  "progress.checks": ({ checks }) => `正在等待 GitHub 上的 ${checks} 项检查`,
  "progress.queued": () => "排在其他测试任务之后",
  "progress.running": ({ command }) => `正在运行 ${command}`,
  "progress.rerunning": ({ tests }) => `正在重跑 ${tests} 个失败的测试`,
  "progress.comparing": ({ tests, at }) => `正在 ${at} 上运行 ${tests} 个失败的测试`,
  "progress.bisecting": ({ commits }) => `正在 ${commits} 个提交中二分查找`,
  "progress.explaining": () => "正在解释失败原因",
  "progress.gathering": () => "正在汇总结果",
  "progress.done": () => "完成",
  "progress.turn": ({ run }) => `正在等待运行 ${run} 发布完毕`,
  "progress.no_comment": ({ problem }) => `GitHub 上的评论没有更新：${problem}`,
  "progress.card_wanted": () => "有人询问状态，正在查找卡片",
  "progress.freeze": () => "冻结开始或结束了",
  "summary.nothing": ({ since: tag }) => `${since(tag)}没有与用户有关的变更。如果仍要发布，请指定版本。`,
  "summary.unverified": ({ tests, summary }) => `本次发布未经验证。${s(tests)}${summary}`,
  "summary.release": ({ tag, since: last, changes, breaking, tests }) =>
    `${tag} ${last ? `相比 ${last} ` : ""}为用户带来 ${changes} 项变更${breaking ? `，其中 ${breaking} 项是破坏性的` : ""}。${s(tests)}`,
  "revised.version": ({ from, to }) => `版本：${from} → ${to}`,
  "revised.commit": ({ from, to }) => `提交：${from} → ${to}`,
  "revised.verdict": ({ from, to }) => `结论：${word(from)} → ${word(to)}`,
  "revised.arrived": ({ changes }) => `新增：${changes.join("、")}`,
  "revised.dropped": ({ changes }) => `去掉：${changes.join("、")}`,
  "revised.restored": ({ changes }) => `恢复：${changes.join("、")}`,
  "revised.dismissed": ({ names }) => `忽略：${code(names)}`,
  "revised.lines": ({ file, added, removed }) =>
    `${file ?? "发布说明"}：${added + removed === 0 ? "调整了顺序" : `增加 ${added} 行，删除 ${removed} 行`}`,
  "revised.in_pull": ({ file, pr }) => `${file ?? "发布说明"}：在拉取请求 #${pr} 中被编辑`,
  "revised.nothing": () => "没有变化。",
  "rules.request": ({ why }) => `请求由规则解读：${why}。`,
  "rules.plan": ({ why }) => `计划由规则制定：${why}。`,
  "rules.wrote": ({ what, why }) => `${s(what)}由规则撰写：${why}。`,
  "rules.read": ({ changes, why }) => `${changes.length} 项变更（${some(changes)}）由规则解读：${why}。`,
  "text.notes": () => "发布说明",
  "text.changelog": () => "更新日志",
  "text.summary": () => "摘要",
  "text.reading": () => "变更解读",
  "text.some": ({ of }) => `${s(of)}的一部分`,
  "text.entries": ({ entries, changes, of }) => `${s(of)}中的 ${entries} 条（${some(changes)}）`,
  "model.unrevised": ({ what, why }) => `${s(what)}的措辞没有按要求修改：${s(why)}。`,
  "model.absent": () => "没有可用的模型",
  "model.unexplained": ({ why }) => `没能解释测试失败的原因：${why}。`,
  "model.cannot": ({ what, why }) => `撰写${s(what)}时未能满足全部要求：${why}`,
  "reviewer.unchecked": ({ changes, why }) => `关于 ${some(changes)} 的描述未经复核：${why}。`,
  "reviewer.no_intro": ({ why }) => `引言已被删去：${why}。`,
  "reviewer.stands": ({ changes, why }) => `${some(changes)} 仍未列出，尽管：${why}。`,
  "reading.patch_breaks": ({ version, names }) => `${version} 是补丁版本，却破坏了 ${code(names)}。`,
  "reading.patch_adds": ({ version, changes }) => `${version} 是补丁版本，却有新增、弃用或移除：${some(changes)}。`,
  "reading.not_found": ({ names }) => `没有名为 ${code(names)} 的发现，无可忽略。`,
  "differs.only_notes": ({ changes }) => `发布说明中有、更新日志中没有：${some(changes)}。`,
  "differs.only_changelog": ({ changes }) => `更新日志中有、发布说明中没有：${some(changes)}。`,
  "differs.breaks_in_notes": ({ changes }) => `只在发布说明中标为破坏性：${some(changes)}。`,
  "differs.breaks_in_changelog": ({ changes }) => `只在更新日志中标为破坏性：${some(changes)}。`,
  "differs.version": ({ version, previous, changes }) =>
    `被描述为破坏性变更，但 ${version} 看起来与 ${previous} 兼容：${some(changes)}。`,
});

const files = (s: Speak): Messages => ({
  "untouched.file": ({ path, why }) => `${path} 保持不变：${s(why)}。`,
  "untouched.has_section": ({ version }) => `它已有 ${version} 一节`,
  "untouched.retired": () => "它声明已不再维护",
  "untouched.pointer": () => "它没有列出版本，只是指向别处",
  "untouched.no_headings": () => "其中没有识别出版本标题",
  "untouched.abandoned": ({ last, missed }) =>
    `它止于 ${last}，缺少之后的 ${missed} 个版本，看来已被弃用。要重新启用，请在 \`changelog\` 设置中指名；不想再看到提示，请设置 \`changelog: false\``,
  "untouched.behind": ({ version }) => `它没有 ${version} 一节，看来已不再维护`,
  "untouched.taken": ({ by, tag }) => `它要写入 ${by} 的一节，所以 ${tag} 没有。请给每个包在自己的目录里建更新日志`,
  "untouched.other_version": ({ version, since }) => `它的版本 ${version} 与 ${start(since)} 接不上`,
  "untouched.inherited": () => "它沿用工作区的版本",
  "changelog.gap": ({ path, previous }) => `${path} 没有 ${previous} 一节。请确认它仍在维护。`,
  "changelog.held": ({ path, entries, since, example }) =>
    `${path}：有 ${entries} 条自 ${start(since)} 起一直留在 Unreleased 下（如“${example}”）。`,
  "changelog.fragments_stay": ({ path }) => `片段没有删除，因为其内容没有写入 ${path}。`,
  "changelog.bump_only": () => "仅更新版本号。",
  "changelog.updates": () => "更新依赖",
  "changelog.update": ({ name, version }) => `把 \`${name}\` 更新到 ${version}`,
  "changelog.renamed": ({ path, from, to }) => `${path}：${from} 的未发布一节改为 ${to}。`,
  "bump.lock": ({ path }) => `${path} 在 version.files 中，但里面找不到这个包自己的条目。请用 version.command 更新它。`,
  "bump.no_match": ({ glob }) => `没有文件匹配 version.files 中的 ${glob}。`,
  "bump.unreadable": ({ path, problem }) => `${path} 有问题（${problem}），其中的版本号可能没有更新。`,
  "bump.no_mention": ({ path }) => `${path} 在 version.files 中，但里面没有上一个版本号。`,
  "bump.forgotten": ({ tags, paths }) =>
    `${tags[0]} 和 ${tags[1]} 的发布提交都改了 ${some(paths, 10)}，这次没有。如有需要，请在 ${SETTINGS} 中设置 version.files 或 version.command。`,
  "bump.clash": ({ path }) => `更新版本号时也改动了 ${path}，这处改动未采用。`,
  "bump.no_change": () => "version.command 没有改动任何文件。",
  "bump.failed": ({ problem, fix }) => `没有更新任何版本文件。${problem} ${fix}`,
  "learn.as_in": ({ tag }) => `与 ${tag} 相同`,
  "learn.build_number": ({ path, tag, value }) =>
    `${tag} 把 ${path} 中的一个编号升到了 ${value}，下一个无法推算。请手动或用 version.command 更新。`,
  "learn.marked": () => "带有 release-please 的标记",
  "learn.usual": () => "通常存放版本号的位置",
  "learn.no_file": ({ path, tag }) =>
    `${tag} 在 ${path} 中设置过版本号，但该文件已不存在。如果版本号换了文件，请写入 version.files。`,
  "learn.no_line": ({ path, tag, line }) =>
    `${tag} 在 ${path} 中设置过版本号，但那一行已不存在：${clip(line, 80)}。如仍需要，请手动修改，或把文件写入 version.files。`,
  "learn.doubtful": ({ path, tag, line }) =>
    `${path} 中有一行随 ${tag} 变成了该版本号，可能只是巧合：${line}。该行保持不变。如需跟进，请把该文件写入 version.files。`,
  "learn.other_value": ({ path, tag, value }) =>
    `${tag} 在 ${path} 中设置过版本号，但那一行现在是 ${value}，与之接不上。该行保持不变，如需跟进请手动修改。`,
  "ranges.outgrown": ({ path, name, range, version }) =>
    `${path} 要求 ${name} ${range}，不包含 ${version}。请放宽范围后重新准备发布。`,
  "ranges.fetched": ({ path, name, lock }) =>
    `${path} 对 ${name} 的版本范围保持不变，因为 ${lock} 从包仓库获取 ${name}。请在发布后更新，或改用 workspace: 范围。`,
});

const tests = (s: Speak): Messages => ({
  "tests.counts": ({ passed, failed, skipped, onlyFlaky, where, cause }) =>
    `${where ? `${s(where)}中` : ""}${[`${passed} 个通过`, failed > 0 && `${failed} 个失败${onlyFlaky ? "但重跑后通过" : ""}`, skipped > 0 && `${skipped} 个跳过`].filter(Boolean).join("，")}。${s(cause ?? "")}`,
  "tests.modules": ({ modules, orMore }) => `${orMore ? "至少 " : ""}${modules} 个模块`,
  "tests.no_counts": ({ command }) => `\`${command}\` 通过，没有计数。`,
  "tests.after_checks": ({ checks, tests, toDiagnose }) =>
    `${s(checks)}${toDiagnose ? "为诊断而在此运行的测试" : "测试"}：${s(tests)}`,
  "tests.excused": ({ result, causes }) => `${s(result ?? "")}这里无法验证本次发布。${causes.map(s).join("")}`,
  "checks.passed": ({ checks }) => `${checks} 项 CI 检查通过。检查不提供测试数量。`,
  "checks.troubled": (checks) => `CI 检查：${checksIn(checks)}。`,
  "checks.optional": (checks) => `在非必需的检查中，${checksIn(checks)}。`,
  "checks.unread": ({ problem }) => `无法读取 GitHub 的检查：${problem}`,
  "checks.turned": (checks) => `提案之后，${checksIn(checks, "正在重新运行")}。`,
  "checks.absent": ({ names }) => `${SETTINGS} 的 checks.tests 列出了 ${some(names, 5)}，但这个提交没有该检查。`,
  "checks.no_pull": ({ names }) => `拉取请求必需、但在这个提交的拉取请求上找不到：${some(names, 5)}。`,
  "checks.unseen": ({ source }) =>
    `GitHub 不允许 Slipway 读取${{ checks: "检查运行，所以只能看到 Actions 任务和提交状态", statuses: "提交状态", actions: " Actions 运行，所以无法判断任务由什么触发" }[source]}。`,
  "untested.needless": () => "没有运行测试。",
  "untested.asked": () => "按 --no-tests 的要求，没有运行测试。",
  "untested.failed": ({ problem, fix }) => `测试无法运行：${problem} ${fix}`,
  "untested.no_site": ({ problem, fix }) => `没有可运行测试的环境。${problem} ${fix}`,
  "untested.no_command": () => `找不到测试命令。请在 ${SETTINGS} 中设置 tests.command。`,
  "untested.lacking": ({ command, lack, sandboxed }) =>
    `\`${command}\` 在这里缺少东西（${lack}）。请安装它${sandboxed ? "，并用 slipway.config.yml 的 sandbox.paths、sandbox.env 或 sandbox.network 放行" : ""}，或在 ${SETTINGS} 中设置 tests.setup 和 tests.command。`,
  "untested.guessed_setup": ({ command, ending }) =>
    `推测的准备命令 \`${command}\` ${s(ending)}。请在 ${SETTINGS} 中设置 tests.setup。`,
  "problem.setup": ({ command, ending }) => `准备命令 \`${command}\` ${s(ending)}。`,
  "problem.ended": ({ command, ending, noneFailed }) =>
    `\`${command}\` ${s(ending)}${noneFailed ? "，但没有测试失败" : ""}。`,
  "problem.no_report": ({ command, ending, reports }) =>
    `\`${command}\` ${s(ending)}，且没有留下可读的报告（${reports.join("、")}）。`,
  "problem.no_test": ({ run }) => `没有执行任何测试${run ? `：\`${run.command}\` ${s(run.ending)}` : ""}。`,
  "problem.repeated": ({ fault }) => `重跑整套测试时没有通过：${s(fault)}`,
  "problem.failed": ({ failed, names }) => `${failed} 个测试失败：${names}。`,
  "problem.with_log": ({ sentence, log }) => `${s(sentence)}\n${log}`,
  "problem.unfinished": ({ command, ending, tests }) => `\`${command}\` ${s(ending)}。仍在运行：${some(tests, 5)}。`,
  "problem.cut_short": ({ tests }) => `开始后一直没有结束：${some(tests, 5)}。`,
  "ending.exit": ({ code }) => `以退出码 ${code} 结束`,
  "ending.output": () => "因输出超过 1 GiB 而被终止",
  "ending.timeout": ({ ms }) =>
    `在 ${ms % 60_000 === 0 ? `${ms / 60_000} 分钟` : `${ms / 1000} 秒`}后超时（${SETTINGS} 的 tests.timeout）`,
  "suite.partial": ({ left }) =>
    `未运行：${left.map(s).join("、")}。要运行更多，请在 ${SETTINGS} 中设置 tests.command。`,
  "suite.of_kind": ({ kind }) => `${kind} 测试`,
  "suite.of_manifest": ({ path }) => `${path} 对应的测试`,
  "suite.go_module": ({ path }) => `Go 模块 ${path}`,
  "suite.borrowed": ({ path, from }) =>
    `${path} 没有自己的测试命令，所以运行了${from ? ` ${from} ` : "仓库根目录"}的。`,
  "suite.uncounted": ({ command }) =>
    `\`${command}\` 只按退出码判断，没有计数。请在 ${SETTINGS} 的 tests.reports 中指明报告。`,
  "suite.uncommitted": () => "未提交的改动没有测试，也不属于本次发布。",
  "suite.dirtied": ({ paths }) => `测试改动了工作目录中的文件：${paths}。`,
  "suite.submodules": () => `子模块没有检出。请在 ${SETTINGS} 的 tests.setup 中获取。`,
  "suite.from_reports": () => "测试结果读自报告，假定它们来自这个提交且退出码为 0。",
  "suite.flaky": ({ names }) => `不稳定：${names}。`,
  "suite.unlisted": ({ listed, failed }) => `${failed} 个失败中只列出前 ${listed} 个。`,
  "suite.ci_steps_left": ({ workflow, commands }) =>
    `${workflow} 还运行 ${code(commands)}，Slipway 没有。要运行更多，请在 ${SETTINGS} 中设置 tests.command。`,
  "finding.only_read": () => "读自报告，没有重跑。",
  "finding.too_many": ({ most }) => `只诊断前 ${most} 个失败。`,
  "finding.failed": ({ problem }) => `诊断失败：${problem}`,
  "finding.retried": () => "测试框架重试时通过了。",
  "finding.flaky": () => "重跑后通过了。",
  "finding.flaked": ({ finding, times }) => `${s(finding)}至今已不稳定 ${times} 次。`,
  "finding.not_alone": () => "单独运行通过，但三次整体运行都失败，可能受其他测试影响。",
  "finding.no_rerun": () => "无法单独重跑。",
  "finding.late_rerun": () => `没有重跑：${OUT_OF_TIME}。`,
  "finding.no_previous": () => "重跑仍然失败。没有更早的版本可供比较。",
  "finding.pre_existing": ({ previous }) => `它在 ${previous} 上同样失败。`,
  "finding.broken_previous": ({ previous }) => `重跑仍然失败，在 ${previous} 上则无法构建或运行。`,
  "finding.late_previous": () => `重跑仍然失败，随后${OUT_OF_TIME}。`,
  "finding.excused": ({ cause, earlier }) => `在这里无法判断。${s(cause)}${s(earlier ?? "")}`,
  "finding.in_ci": ({ names, passesHere }) =>
    `它在 CI 的 ${some(names, 3)} 中失败。${passesHere ? "测试在这里是通过的。" : ""}`,
  "bisected.proved": (found) => `${earlier(found)}。二分查找表明它坏在 ${s(found.commit)}。`,
  "bisected.added": (found) => `${earlier(found)}，自从在 ${s(found.commit)} 中被添加、改名或启用后一直失败。`,
  "bisected.unsteady": (found) => `${earlier(found)}，但 ${found.sha} 前后的结果无法重现，所以不归咎于任何提交。`,
  "bisected.unproved": (found) =>
    `${earlier(found)}，在 ${found.sha} 失败。还剩 ${found.left} 个提交，未能确定原因：${found.late ? OUT_OF_TIME : "在那之前的提交上无法构建或运行"}。`,
  "bisected.commit": ({ sha, pr, title, author }) => `${sha}（${pr ? `#${pr}，` : ""}“${title}”，作者 ${author}）`,
  "place.old_runtime": ({ runtime, version, asked, source }) =>
    `这里的 ${runtime} 是 ${version}，而 ${source} 要求 ${asked}。请把更新的版本放到 PATH 中。`,
  "place.services": ({ workflow, services }) =>
    `${workflow} 为测试提供了这里没有的服务：${code(services)}。请启动它并设置变量，或以 CI 检查为依据。`,
  "place.secrets": ({ workflow, secrets }) =>
    `${workflow} 从机密中为测试提供 ${code(secrets)}。请在这里设置，或以 CI 检查为依据。`,
  "place.steps": ({ workflow, commands }) =>
    `${workflow} 会先运行 ${code(commands)}，Slipway 不会。请把测试所需写入 ${SETTINGS} 的 tests.setup。`,
  "place.output": ({ folders }) =>
    `测试用到 ${code(folders)}，它可能来自另一个提交，也看不出如何构建。请在 ${SETTINGS} 的 tests.setup 中构建。`,
  "place.submodules": ({ workflow }) =>
    `${workflow} 会检出子模块，副本里没有。请在 ${SETTINGS} 的 tests.setup 中获取。`,
  "place.packages": ({ packages, command }) =>
    `这里的 Python 没有安装当前的 ${code(packages)}，\`${command}\` 也失败了。请安装本项目，或在 ${SETTINGS} 中设置 tests.setup。`,
  "place.manager": ({ manager, reason }) =>
    `没有安装 ${manager}，Corepack 也无法启动它（${reason}）。请安装 ${manager}。`,
  "excuse.disk": ({ line }) => `磁盘已满${line ? `（${line}）` : ""}。请腾出空间，或把 TMPDIR 指向更大的磁盘。`,
  "excuse.runtime": ({ line }) => `工具链太旧（${line}）。请安装更新的版本。`,
  "excuse.program": ({ program }) => `找不到程序 ${program}。请安装它，在沙箱中还要用 sandbox.paths 放行。`,
  "excuse.unreachable": ({ line }) =>
    `无法访问某个服务或下载（${line}）。请提供它，在沙箱中还要用 sandbox.network 放行。`,
  "role.setting": ({ key }) => `列在 checks.${key} 中`,
  "role.unlisted": () => "不在 checks.tests 中",
  "role.event": ({ event }) => `由 ${event} 触发`,
  "role.own": () => "Slipway 自己的任务",
  "role.skipped": () => "已跳过",
  "role.tests_skipped": () => "跳过了测试",
  "role.awaits": () => "等待人工处理",
  "role.tolerated": () => "允许失败",
  "role.runs": ({ command }) => `运行 ${clip(command, 60)}`,
  "role.deploys": () => "部署或发布",
  "role.chore": () => "部署、预览或机器人",
  "role.name": () => "按名称判断",
  "role.no_tests": () => "其中没有找到测试",
  "role.required": ({ guess }) => `必需，不过${s(guess)}`,
  "role.pull_only": () => "只在拉取请求上运行",
});

const publishing = (s: Speak): Messages => ({
  "workflow.started": ({ path, triggers }) => `${path}，由${triggers.map(s).join("和")}触发`,
  "trigger.pull": () => "发布拉取请求",
  "trigger.push": ({ branch }) => `对 ${branch} 的推送`,
  "trigger.tag": () => "标签",
  "trigger.release": () => "发布",
  "workflow.tags": ({ path }) => `${path} 自己会打标签。设置 \`finish: commit\` 可把标签和发布留给它。`,
  "workflow.rival": ({ path }) =>
    `${path} 运行 release-please，它只给自己的拉取请求打标签。请移除它，以免两个工具同时发布。`,
  "workflow.releases": ({ path }) =>
    `${path} 自己会创建发布，Slipway 先创建的话它可能失败。设置 \`finish: tag\` 可把发布留给它。`,
  "workflow.missed": ({ path, type }) =>
    `${path} 不会运行：由草稿转成的发布只触发 \`published\`，不触发 \`${type}\`。请给它加上该类型。`,
  "workflow.many_tags": ({ path, tags }) =>
    `${path} 不会为这 ${tags} 个标签运行：一次推送超过三个时 GitHub 不发事件。请改由 \`release\` 触发，或手动启动。`,
  "workflow.job_token": ({ path }) =>
    `${path} 不会运行：任务自带令牌的操作不触发工作流。请给 Action 另一个 \`github-token\`。`,
  "releases.unread": ({ problem }) => `无法读取以往的 GitHub Release，所以每个有说明的包都会建一个。${problem}`,
  "tag.unsigned": ({ previous, tag }) => `${previous} 有签名，${tag} 不会有。设置 SLIPWAY_SIGNING_KEY 即可签名。`,
  "done.pull_opened": ({ pr }) => `创建了拉取请求 #${pr}`,
  "done.pull_merged": ({ pr }) => `合并了拉取请求 #${pr}`,
  "done.pull_closed": ({ pr }) => `关闭了拉取请求 #${pr}`,
  "done.commit": ({ commit, branch, merged }) => `把发布提交 ${commit} ${merged ? "合并" : "推送"}到了 ${branch}`,
  "done.tag": ({ tag }) => `推送了 ${tag}`,
  "done.draft": ({ tag }) => `起草了 ${release(tag)}`,
  "done.adopted": ({ tag, draft }) => `把说明写入了${draft ? "草稿" : "已发布的"} ${release(tag)}`,
  "done.release": ({ tag }) => `发布了 ${release(tag)}`,
  "done.next": ({ version }) => `版本已转到 ${version}`,
  "done.next_offered": ({ version, pr }) => `创建了转到 ${version} 的拉取请求 #${pr}`,
  "lacks.commit": () => "发布提交",
  "lacks.merge": ({ pr }) => `合并拉取请求 #${pr}`,
  "lacks.tag": ({ tag, finish }) => `标签 ${tag}${leftTo(finish)}`,
  "lacks.release": ({ tag, drafted, finish }) => `${drafted ? "正式发布 " : ""}${release(tag)}${leftTo(finish)}`,
  "lacks.next": ({ version, finish }) => `转到 ${version}${leftTo(finish)}`,
  "lacks.approval": ({ revision }) => `对修订 ${revision} 的批准`,
  "skipped.finish": ({ finish }) => `\`finish: ${finish}\` 在此之前停止`,
  "skipped.no_commit": () => "本次发布不改动文件",
  "found.tag": ({ tag, at }) => (at ? `标签 ${tag} 被移到了 ${shortSha(at)}` : `标签 ${tag} 已不在远程仓库`),
  "found.withdrawn": ({ tag }) => `${tag} 已被撤回`,
  "found.no_release": ({ tag }) => `${release(tag)} 已被删除或改回草稿`,
  "notice.verdict": ({ name, verdict, why }) =>
    md(verdict === "ready" ? `${name} 已就绪，等待批准。` : `${name} ${word(verdict)}。${s(why)}`),
  "notice.lapsed": ({ name, verdict }) =>
    md(`提案有变，对 ${name} 的批准已失效。现在的结论是“${word(verdict)}”，需要重新批准。`),
  "notice.published": ({ name, url }) => `${link(name, url)} 已发布。`,
  "notice.handed_over": ({ name, left }) => md(`${name} 中我的部分已完成。还差：${left.map(s).join("；")}。`),
  "notice.failed": ({ repo }) => `没能为 ${md(repo)} 生成提案，原因见卡片。`,
  "notice.stalled": ({ name, why }) => `${md(name)} 已中断。${s(why)}`,
  "policy.frozen": ({ repo, until, reason }) => `${repo} 已冻结${until ? `至 ${until}` : ""}：${reason}`,
  "policy.needs": ({ needed, has }) =>
    has > 0 ? `需要 ${needed} 人批准，已有 ${has} 人。` : `需要 ${needed} 人批准。`,
  "reply.frozen": ({ frozen }) => `${md(s(frozen))}\n\n除非越过冻结，否则不会批准发布或打标签。说 \`解冻\` 即可解除。`,
  "reply.unfrozen": ({ repo, waiting }) =>
    `${md(repo)} 已解冻。在审批人继续之前不会发布任何内容。${waiting ? `\n\n${s(waiting)}` : ""}`,
  "reply.channel": ({ open, freezes }) => [s(open), ...freezes.map((said) => md(s(said)))].join("\n\n"),
  "reply.not_frozen": ({ repo }) => `${md(repo)} 没有冻结。`,
  "reply.refused_by_freeze": ({ frozen, revision, via }) =>
    `这次批准被拒绝了。${md(s(frozen))}\n\n请在冻结结束后再批准，或${via === "github" ? `说 \`/slipway approve ${revision} despite freeze: 理由\`` : "点击“越过冻结”"}。`,
  "reply.self_approval": ({ who }) =>
    `${md(who)} 发起或编辑了本次发布，而 \`selfApproval\` 已关闭。必须由另一位审批人批准。`,
  "reply.voted": ({ who, revision, has, needed }) =>
    `${md(who)} 批准了修订 ${revision}。需要 ${needed} 人，已有 ${has} 人：还要另一位审批人批准。`,
  "reply.may_be_same": ({ revision, needed }) =>
    `修订 ${revision} 需要 ${needed} 个人，而 Slack 和 GitHub 上的审批人可能是同一个人。请都在其中一处批准，或在 slipway.config.yml 的 \`people\` 中写明对应关系。`,
  "reply.approvers_only": ({ repo }) => `只有 ${md(repo)} 的审批人可以这样做。请找他们中的一位。`,
  "reply.approved_already": () => "本次发布已获批准，只有审批人可以修改或取消。",
  "error.frozen": ({ frozen }) => `没有发布任何内容。${s(frozen)}。审批人可以越过冻结，或在冻结结束后重试。`,
  "error.no_reason": () => "冻结需要理由。请说 `冻结：理由` 或 `冻结至 YYYY-MM-DD：理由`。",
  "error.bad_date": ({ until }) => `${until} 不是将来的日期。请写成 YYYY-MM-DD，或带 UTC 时间写成 YYYY-MM-DD HH:MM。`,
});

const upkeep = (): Messages => ({
  "version.hotfix": ({ tag, changes }) => `热修复：${tag} 加上 ${some(changes)}。`,
  "version.promotion": ({ tag }) => `把 ${tag} 的代码作为正式版发布。`,
  "hotfix.new_branch": ({ branch, tag }) => `批准后会从 ${tag} 创建分支 ${branch}。`,
  "hotfix.onto_withdrawn": ({ tag }) => `${tag} 已撤回，而这个补丁基于它的代码。`,
  "hotfix.waiting": ({ branch, changes }) => `${branch} 上还有 ${some(changes)}，也会一并发布。`,
  "promotion.lacks_fixes": ({ tag, changes }) =>
    `它缺少 ${tag} 已有的 ${some(changes)}，升级后会失去这些修复。请说 \`prepare rc\` 生成新的候选版。`,
  "promotion.left_behind": ({ branch, tag, commits }) =>
    `${branch} 在 ${tag} 之后还有 ${commits} 个提交，留给下一个版本。`,
  "attention.dropped": ({ changes }) => `已从说明中去掉，但代码仍会发布：${some(changes)}`,
  "reply.still_ships": ({ revision, changes }) =>
    `修订 ${revision} 已在卡片上。它不再提到 ${md(some(changes))}，但这些代码仍会发布。如果只想发布部分变更，请取消后说 \`热修复 #N\`。`,
  "done.kept": ({ branch, paths }) => `${some(paths, 5)} 保留了 ${branch} 后来的改动`,
  "error.no_fixes": () => "热修复需要指明变更。请说 `热修复 #12` 或 `热修复 #12 #13 到 v2.2.1`。",
  "error.no_stable": ({ example }) =>
    example
      ? `这里每个包各自发布。请指明要修复的版本，如 \`到 ${example}\`。`
      : "没有可修复的正式版。首次发布请说 `prepare`。",
  "hotfix.spent": ({ changes }) =>
    `已经发布，所以从未发布的记录或片段中移除：${some(changes)}。在热修复的话题里说 \`同步日志\`，可带回它自己的一节。`,
  "hotfix.uncarried": ({ changes }) =>
    `已经发布，但仍留在未发布的记录中，所以会再次列出：${some(changes)}。请在热修复的话题里说 \`同步日志\`，或手动删除。`,
  "error.uncarried_version": ({ tag, path }) =>
    `changesets 从 ${path} 中的版本算起，得到 ${tag}，而它已从另一个分支发布。请在那次热修复的话题里说 \`同步日志\`，或把那里的版本改为最新的补丁版本。`,
  "error.no_such_release": ({ tag, known }) =>
    `没有版本 ${tag}。${known.length > 0 ? `最近的有 ${some(known, 5)}。` : "首次发布请说 `prepare`。"}`,
  "error.onto_prerelease": ({ tag }) => `${tag} 是预发布版，而热修复针对正式版。请指明正式版，或说 \`prepare rc\`。`,
  "error.patched_since": ({ tag, later }) => `${tag} 之后已有 ${later}，补丁不能丢掉它的修复。请改为 \`到 ${later}\`。`,
  "error.branch_diverged": ({ branch, tag }) =>
    `分支 ${branch} 不包含 ${tag}，从它发补丁可能丢失已发布的内容。请把 ${tag} 合并进去，或给分支改名。`,
  "error.not_merged": ({ change, branch }) =>
    `${change} 还没有合并到 ${branch}。请先合并：热修复只取 ${branch} 上已有的变更。`,
  "error.unknown_change": ({ change, branch }) =>
    `${branch} 上没有变更 ${change}。请检查编号、确认已合并，或给出它的提交。`,
  "error.already_shipped": ({ change, tag }) =>
    `${change} 已经发布：${tag} 里就有。请去掉它，或用 \`到\` 指明更早的版本。`,
  "error.pick_conflict": ({ change, tag, branch, paths, missing, all }) =>
    `${change} 无法应用到 ${tag}：${some(paths)} 有冲突。${missing.length > 0 ? `它很可能依赖 ${tag} 缺少的 ${some(missing, 3)}。` : ""}没有写入任何内容。请${missing.length > 0 ? `说 \`热修复 ${all.join(" ")} 到 ${tag}\`，或` : ""}手动移植到 ${branch} 后说 \`prepare patch from ${branch}\`。`,
  "error.no_candidate": () => "没有等待转正的预发布版。请先说 `prepare rc`。",
  "error.not_prerelease": ({ tag }) => `${tag} 已经是正式版。请指明预发布版，或只说 \`转正\`。`,
  "error.promoted_already": ({ tag, stable }) => `${stable} 已经发布，${tag} 无法转正。新的候选版请说 \`prepare rc\`。`,
  "error.candidate_adrift": ({ tag }) =>
    `${tag} 不在任何用于发布的分支上，发布提交无处可放。请先在 ${tag} 处推送一个分支。`,
  "error.candidate_withdrawn": ({ tag }) => `${tag} 已被撤回。新的候选版请说 \`prepare rc\`。`,
  "error.ci_tags_tip": ({ tag, branch }) =>
    `在 \`finish: commit\` 下，CI 会给 ${branch} 的最新提交打标签，而那已不是 ${tag} 的代码。请发新的候选版，或设置 \`finish: tag\`。`,
  "title.withdrawal": ({ name }) => `撤回 ${name}`,
  "title.to_withdraw": () => "待批准",
  "title.withdrawing": () => "进行中",
  "title.withdrawn": () => "已完成",
  "fact.reason": () => "理由",
  "part.withdrawal": () => "批准后将",
  "withdrawal.marks_release": ({ tag }) => `把 ${release(tag)} 标为已撤回`,
  "withdrawal.moves_latest": ({ tag }) => `把 ${tag} 设为 Latest`,
  "withdrawal.marks_changelog": ({ path, branch }) => `在 ${branch} 的 ${path} 中把它标为已撤回`,
  "withdrawal.tells": ({ channels }) => `通知 ${channels.join("、")}`,
  "withdrawal.no_successor": () => "没有其他 GitHub Release 可以成为 Latest，所以它可能仍显示为 Latest。",
  "withdrawal.untouched": () => REGISTRIES,
  "done.yanked": ({ tag }) => `把 ${release(tag)} 标为了已撤回`,
  "done.latest": ({ tag }) => `把 ${tag} 设为了 Latest`,
  "done.yanked_section": ({ branch, pr }) =>
    pr ? `创建了标记 ${branch} 更新日志的拉取请求 #${pr}` : `标记了 ${branch} 的更新日志`,
  "lacks.yank": () => "标记 GitHub Release",
  "lacks.yank-changelog": () => "标记更新日志",
  "lacks.recall": () => "通知收到过公告的频道",
  "notice.to_withdraw": ({ name, reason }) => md(`撤回 ${name} 需要批准：${reason}`),
  "notice.withdrawn": ({ name }) => md(`${name} 已撤回。${REGISTRIES}`),
  "announcement.withdrawn": ({ name, reason, instead }) =>
    `**${md(name)} 已撤回**：${md(reason)}${instead ? `\n\n最新版本是 ${md(instead)}。` : ""}`,
  "reply.withdrawn_already": ({ tag }) => md(`${tag} 已经撤回。`),
  "reply.another": () => "这个话题的发布已经结束，新的发布会在下面另起一张卡片。",
  "reply.preparing": () => "正在准备提案，完成后会显示在这里。",
  "error.withdraw_what": () => "撤回需要版本和理由。请说 `撤回 v2.3.0：理由`。",
  "error.withdrawn_already": ({ tag }) => `${tag} 已经撤回。要替换它，请说 \`热修复 #N\` 或 \`prepare\`。`,
  "error.nothing_to_mark": ({ tag }) =>
    `${tag} 没有 GitHub Release，没有更新日志记录，也没有发过公告。Slipway 无可标记，请在包仓库中撤下它。`,
  "error.only_reason": ({ tag }) => `这个话题是撤回 ${tag}，只能修改理由。请重新说 \`撤回 ${tag}：理由\`。`,
  "error.other_package": ({ repo, own }) => `本频道只负责 ${repo} 的 ${own.join("、")}。请给出其中一个包的标签。`,
  "error.issue_taken": ({ name }) => `这个议题正在处理 ${name}。请先完成或取消它，或到另一个议题提出。`,
  "error.thread_taken": ({ name }) => `这个话题正在处理 ${name}。其他发布请另发一条消息提及我。`,
});

const after = (s: Speak): Messages => ({
  "part.after": () => "随后 Slipway 将",
  "after.watch": ({ names, minutes }) => `跟踪 ${some(names, 4)} ${minutes} 分钟`,
  "after.await": ({ minutes }) => `用 ${minutes} 分钟等待 CI 创建发布`,
  "after.notes": () => "把这份说明写入 CI 创建的发布",
  "after.announce": ({ channels }) => `在 ${channels.join("、")} 公告要点`,
  "after.comment": ({ pulls }) => `通知 ${pulls} 个拉取请求及其关闭的议题`,
  "after.carry": ({ branch }) => `询问是否把这段更新日志同步到 ${branch}`,
  "watch.running": ({ names, until }) => `正在跟踪 ${some(names, 4)}，直到 ${until} UTC。`,
  "watch.awaiting": ({ until }) => `正在等待 CI 的发布，直到 ${until} UTC。`,
  "watch.passed": ({ names }) => `${some(names, 4)} 已通过。`,
  "watch.failed": ({ name, job, step, ending }) =>
    `${name} ${job ? `在任务 ${job} ` : ""}${step ? `的步骤“${step}”` : ""}${{ cancelled: "被取消", timed_out: "超时", startup_failure: "无法启动" }[ending] ?? "失败"}。`,
  "watch.late": ({ running, absent, minutes }) =>
    `${minutes} 分钟过去，${[running.length > 0 && `${some(running, 4)} 仍在运行`, absent.length > 0 && `${some(absent, 4)} 还没有启动`].filter(Boolean).join("，") || "CI 还没有创建发布"}。`,
  "watch.blind": ({ why }) => `无法跟踪工作流。${why}`,
  "notice.passed": ({ name, passed }) => md(`${name}：${s(passed)}`),
  "notice.workflow_failed": ({ name, failed, url, cause, holds }) =>
    `${md(`${name}：${s(failed)}`)}[查看运行](<${url}>)。${holds ? "通过之前不会发出公告。" : ""}${cause ? `\n\n${fence(cause)}` : ""}`,
  "notice.unwatched": ({ name, why, holds }) =>
    md(`${name}：${s(why)}我已停止跟踪${holds ? "，也没有发出公告" : ""}。`),
  "notice.carry": ({ name, branch }) => md(`要把 ${name} 的更新日志同步到 ${branch} 吗？`),
  "notice.uncommented": ({ name, numbers, problem }) => md(`没能把 ${name} 的消息告知 ${some(numbers)}。${problem}`),
  "notice.shut_out": ({ channel }) =>
    `Slack 不允许我在 ${channel} 发消息。请检查 \`announce\` 中的频道 ID，并在那里输入 /invite @slipway。`,
  "announcement.released": ({ name, url, highlights }) => `**${link(name, url)} 已发布。**\n\n${highlights}`,
  "done.announced": ({ channels }) => `通知了 ${channels.length} 个频道`,
  "done.commented": ({ told }) => `评论了 ${told} 个拉取请求和议题`,
  "done.carried": ({ branch, pr }) =>
    pr ? `创建了把更新日志同步到 ${branch} 的拉取请求 #${pr}` : `把更新日志同步到了 ${branch}`,
  "reply.carried": ({ branch, pr }) =>
    md(pr ? `合并拉取请求 #${pr} 后，${branch} 就有这段更新日志了。` : `${branch} 的更新日志现在有这一节了。`),
  "reply.watching": ({ watching, rerun }) => md(`${rerun ? "失败的任务正在重跑。" : ""}${s(watching)}`),
  "reply.announcing": () => "不再等待 CI，已发出公告。",
  "reply.as_watched": ({ found, watched }) => `${s(found)}${md(s(watched))}`,
  "reply.confirm_offer": ({ offer }) => `要这样做，请审批人点击卡片上对应的按钮，或说 \`${offer}\`。`,
  "reply.not_on_offer": ({ offer }) =>
    ({ rerun: "本次发布没有失败的工作流，无需重跑。", announce: "本次发布没有被搁置的公告。" })[offer] ??
    "没有可同步的更新日志。热修复发布后才会提供，且只有一次。",
  "error.rerun_denied": ({ problem }) =>
    `无法重跑工作流（${problem}）。请给令牌或 App 授予 Actions: write，或在 GitHub 上重跑。`,
  "error.no_section": ({ path, branch }) => `${branch} 上没有 ${path}，或者这一节已从它自己的分支上消失。请手动复制。`,
  "button.rerun": () => "重跑失败的任务",
  "button.watch": () => "继续跟踪",
  "button.announce": () => "仍然公告",
  "button.carry": ({ branch }) => `同步到 ${branch}`,
});

const answers = (s: Speak): Messages => ({
  "status.of": ({ name, state }) => `${name || "这个请求"}：${s(state)}`,
  "status.run": ({ status, run, revision, verdict }) =>
    `${status}（运行 ${run}）。${revision ? `修订 ${revision} ${word(verdict)}。` : ""}`,
  "status.in": ({ status, link }) => `${s(status)}，见${s(link)}`,
  "status.thread": ({ url }) => `[它的话题](${url})`,
  "status.open": ({ runs }) => (runs.length > 0 ? `进行中：\n\n${bullets(runs.map(s))}` : "没有进行中的发布。"),
  "answer.no_commit": ({ what, repo }) => `在 ${repo} 中找不到 ${what} 的提交。`,
  "answer.shipped": ({ what, release }) => (release ? `${what} 最早随 ${release} 发布。` : `${what} 还没有发布。`),
  "answer.not_among": ({ what, name, commit }) => `${what} 不在 ${name} 的提交中，这些提交止于 ${commit}。`,
  "answer.left_out": ({ what, why }) => `${what} 未列出：${why}`,
  "answer.included": ({ what }) => `${what} 在本次发布中：`,
  "answer.culprit": ({ what }) => `二分查找找到了 ${what}。`,
  "error.no_proposal": () => "这个话题里没有提案。请到该发布自己的话题里问。",
  "unreleased.nothing": ({ since: tag }) => `${since(tag)}没有与用户有关的未发布变更。`,
  "unreleased.some": ({ since: tag, listed, others, next }) =>
    `${since(tag)}有 ${listed} 项与用户有关的变更，另有 ${others} 项无需列出。它们将成为 ${next}。`,
  "unreleased.compare": () => "比较",
  "overview.age": ({ days }) => (days === 0 ? "不到一天" : `${days} 天`),
  "overview.security": ({ n }) => `${n} 项安全修复`,
  "overview.breaking": ({ n }) => `${n} 项破坏性变更`,
  "overview.unread": ({ problem }) => `无法读取：${problem}`,
  "overview.a_release": () => "一次发布",
  "overview.summary": ({ due, all, unread }) =>
    `${all} 个仓库中有 ${due} 个有待发布的变更${unread > 0 ? `，${unread} 个无法读取` : ""}。`,
  "overview.due": ({ n, age, next }) => `${n} 项变更待发布${age ? `，最早的已等待 ${age}` : ""}。下一版是 ${next}`,
  "overview.more": ({ n }) => `另有 ${n} 个不那么急的`,
  "overview.quiet": ({ names }) => `已是最新：${names}。`,
  "reply.reviewing": ({ pr, url }) => `正在审查 [#${pr}](<${url}>)。`,
  "reply.reviewed": ({ pr, url, text, problem }) =>
    `**[对 #${pr} 的审查](<${url}>)**\n\n${text}${problem ? `\n\n它没有发到拉取请求上。${md(problem)}` : ""}`,
  "reply.not_reviewed": ({ pr, failure }) => `无法审查当前的 #${pr}。${s(failure)}`,
  "review.read": ({ head }) => `已就 ${shortSha(head)} 询问模型`,
  "review.not_asked": () => "没有人要求审查这个提交",
  "review.draft": () => "拉取请求还是草稿",
  "review.stranger": () => "作者没有写权限，有写权限的人和审批人也没有提出要求",
  "review.access_unknown": ({ problem }) => `无法核实作者的权限（${problem}）`,
});

const replies = (s: Speak): Messages => ({
  "reply.help": ({ repos }) =>
    `我负责准备发布，审批人点击“批准”后就发布。\n\n${bullets([
      "`准备发布`、`准备发 v2.3`、`prepare beta`、`prepare 3.1.4 from stable`、`prepare ui@2.0.0 core@1.4.1`",
      "`改成 3.0`、`去掉 #812`、`加上 #12`、`撤销`，或直接说发布说明要怎么改",
      "`dismiss Client.close`：这处 API 破坏不影响任何人",
      "`热修复 #12`、`热修复 #12 #13 到 v2.2.1`：只含这些变更的补丁",
      "`转正`、`转正 v2.3.0-rc.2`：把候选版的代码作为正式版发布",
      "`撤回 v2.3.0：理由`：把一个版本标为已撤回",
      "`冻结：理由`、`冻结至 2027-01-05：理由`、`解冻`",
      "打标签之后：`重跑` 失败的工作流、直接 `公告`、`同步日志` 到主分支",
      "`审查 #12`：拉取请求的更新日志、版本影响和可能的缺陷",
      "`未发布`、`为什么没有 #790？`、`#655 在哪个版本？`",
      "`状态`、`刷新`、`重试`、`取消`",
      "`记住：我们说工作区，不说项目`、`memory`、`forget 3`",
    ])}\n\n本频道的仓库：${repos.join("、")}。`,
  "reply.help_on_github": () => HELP_ON_GITHUB,
  "reply.none_on_issue": () => `这里没有进行中的发布。${HELP_ON_GITHUB}`,
  "reply.may_not_dismiss": ({ repo }) => `只有 ${md(repo)} 的审批人可以忽略 API 发现。请他们中的一位来说。`,
  "reply.failure": ({ code, problem, fix, said }) =>
    md(said ? s(said) : `${FAILURES[code] ?? "出错了。"}（${problem} ${fix}）`),
  "reply.not_done": ({ warnings }) => warnings.map((each) => md(s(each))).join("\n\n"),
  "reply.not_understood": ({ why }) =>
    `我没看懂：${md(why ?? "没有可用来解读的模型")}。\`帮助\` 会列出始终可用的命令。`,
  "reply.which_repo": ({ repos }) => `你指哪个仓库：${repos.join(" 还是 ")}？`,
  "reply.wrong_thread": ({ open }) => `请到该发布自己的话题里说。${s(open)}`,
  "reply.under_way": ({ tag, link }) => `${tag ?? "这次发布"} 已在${s(link)}中进行。请在那里修订或取消。`,
  "reply.revised": ({ revision }) => `修订 ${revision} 已在卡片上。`,
  "reply.nothing_arrived": ({ revision }) => `修订 ${revision} 之后没有新提交。`,
  "reply.half_published": () => "这个议题的发布只完成了一半。请先完成或取消。",
  "reply.may_not": ({ login, act, approvers }) =>
    `${md(login)} 无权对发布执行 ${act}。有权的是：${approvers.map((name) => `\`${name}\``).join("、") || "GitHub 上没有人，因为 `githubApprovers` 是空的"}。`,
  "reply.access_unknown": ({ login }) =>
    `${md(login)} 有写权限的话 Slipway 就会继续，但它没有可用来核实的 GitHub 凭据。`,
  "reply.no_access": ({ login, repo }) => `${md(login)} 需要 ${md(repo)} 的写权限才能使用 Slipway。`,
  "reply.click_approve": () => "文字不能批准发布。必须由审批人点击卡片上的“批准”。",
  "reply.name_revision": ({ revision }) => `请写明你读过的修订：\`/slipway approve ${revision}\`。`,
  "reply.no_proposal": () => "没有可批准的提案。",
  "reply.nothing_to_release": () => "没有可发布的内容。",
  "reply.published": ({ tag }) => md(`${tag} 已经发布。`),
  "reply.only_tag": ({ tag }) => md(`${tag} 已有标签，也没有需要创建的 GitHub Release。`),
  "reply.old_revision": ({ named, revision }) =>
    `修订 ${named} 不是当前修订，所以没有发布。请阅读修订 ${revision} 后再批准。`,
  "reply.too_early": ({ revision }) => `这次批准早于修订 ${revision} 写成，所以没有发布。请阅读后重新批准。`,
  "reply.not_approvable": ({ state }) => `本次发布的状态是“${word(state)}”。请刷新后批准新的修订。`,
  "reply.needs_override": ({ revision, verdict }) => `修订 ${revision} ${word(verdict)}，批准它需要给出理由。`,
  "reply.offer_gone": () => "这个选项已不可用，所以没有发布。",
  "reply.awaits_merge": ({ revision, pr }) => `修订 ${revision} 已获批准。合并拉取请求 #${pr} 即可发布。`,
  "reply.awaits_approval": ({ revision }) => `修订 ${revision} 仍需批准。`,
  "reply.merged_unapproved": ({ pr, revision, verdict }) =>
    `拉取请求 #${pr} 已合并。修订 ${revision} ${verdict === "ready" ? "仍需批准" : `${word(verdict)}，仍需给出理由强制批准`}。`,
  "reply.edited_after_merge": ({ pr }) => `#${pr} 的描述在合并后被编辑过。发布采用的是合并时的说明。`,
  "reply.overruled": ({ pr, paths, version }) =>
    md(`在 #${pr} 中，有人在 ${some(paths, 5)} 里写了别的版本。现已按提案改为 ${version}，其他编辑都保留。`),
  "reply.marks_gone": ({ pr }) => `#${pr} 的描述丢失了说明前后的标记，所以发布采用提案中的说明，不含那里的编辑。`,
  "reply.taken_up": ({ pr }) => `拉取请求 #${pr} 被重新打开，所以重新提案，需要再次批准。`,
  "reply.push_unknown": ({ tags, problem }) => md(`不知道 ${some(tags, 3)} 是否已到达远程仓库。${problem}`),
  "reply.as_found": ({ repo, name, run, differences }) =>
    md(
      differences.length === 0
        ? `${repo} ${name}：已发布（运行 ${run}）。`
        : `${repo} ${name} 在运行 ${run} 发布之后有变：${differences.map(s).join("，")}。`,
    ),
  "reply.from_tag": ({ tag, version }) =>
    `${md(tag)} 是一个版本，而 \`from\` 指的是要发布的分支。你的意思是？\n\n${bullets([
      `从那以后的变更：${md(["prepare", version, "since", tag].filter(Boolean).join(" "))}`,
      version
        ? `在它之上的修复：推送带修复的分支，然后说 ${md(`prepare ${version} from 分支`)}`
        : `那个版本的说明：${md(`prepare ${tag} from ${tag}`)}`,
    ])}`,
  "reply.cancel_published": () => "已经发布，无可取消。",
  "reply.cancel_nothing": () => "这个话题里没有进行中的工作。",
  "reply.withdrawn": ({ done, unclosed }) =>
    md(
      `${done.length > 0 ? `已完成且不会撤销：${done.map(s).join("、")}。` : ""}${unclosed ? `请手动关闭拉取请求 #${unclosed.pr}。${unclosed.problem}` : ""}`,
    ),
  "reply.rule": ({ id, text, by, day, until }) =>
    `规则 ${id}：${md(text)}（${by}，${day}${until ? `，有效至 ${until}` : ""}）`,
  "reply.remembered": ({ repo, rule }) => `已为 ${repo} 记住：\n\n${bullets([s(rule)])}`,
  "reply.rules": ({ repo, rules }) => `${repo} 的规则：\n\n${bullets(rules.map(s))}`,
  "reply.no_rules": ({ repo }) => `${repo} 还没有规则。审批人可以说 \`记住：…\`。`,
  "reply.no_such_rule": ({ repo, id }) => `${repo} 没有规则 ${id}。\`memory\` 会列出它的规则。`,
  "reply.forgot": ({ id, text }) => `已忘掉规则 ${id}：${md(text)}`,
  "reply.with_verdict": ({ text, revision, verdict }) => `${text}\n\n**修订 ${revision} ${word(verdict)}。**`,
  "reply.edit_replaced": ({ authors, editor, revision, lines }) =>
    `${authors.map((id) => `${md(id)}：`).join("")}${md(editor)} 同时编辑了相同的行，修订 ${revision} 采用了对方的文字。可用“编辑说明”找回被替换的内容：\n\n${lines}`,
  "reply.edit_restored": ({ authors, editor, lines }) =>
    `${authors.map((id) => `${md(id)}：`).join("")}${md(editor)} 改写了刚被删除的行，所以它们又回到了说明里：\n\n${lines}`,
});

const TOPICS = [card, history, api, writing, files, tests, publishing, upkeep, after, answers, replies];

export const CHINESE = {
  // A Chinese word in an English sentence does not make it Chinese, and Japanese shares the characters.
  recognises: (text: string): boolean =>
    (text.match(/\p{sc=Han}/gu)?.length ?? 0) > (text.match(/\b[a-z]{2,}\b/gi)?.length ?? 0) &&
    !/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text),
  messages: (speak: Speak): Messages => Object.assign({}, ...TOPICS.map((topic) => topic(speak))),
};
