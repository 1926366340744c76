import { type Generated, type RawBuilder, sql } from "kysely";
import type { RunLabels } from "./types.ts";

// Free text is stored as JSON, because PostgreSQL refuses NUL and neither database keeps a lone surrogate.
// A `token` names the call that made a change, so that its retry can tell that it has committed.
export interface Tables {
  schema_version: { version: number };
  runs: RunLabels & {
    /** Orders runs that were created in the same millisecond. */
    position: Generated<number>;
    id: string;
    created_at: number;
    updated_at: number;
    last_seq: number;
    shown_seq: number;
    epoch: number;
    take_token: string | null;
    due_at: number | null;
    /** A worker that has not seen this event leaves the run due. */
    woken_seq: number;
    /** A time that `receive` asked for, and that had not come when the run was last taken. */
    later_at: number | null;
  };
  events: { run_id: string; seq: number; key: string; type: string; data: string; at: number; format: number };
  deliveries: { id: string; run_id: string; token: string; at: number };
  publishes: { repo: string; run_id: string };
  marks: { mark: string };
  /** A forgotten rule stays, so that its id is not used again and a repeat of its source does not bring it back. */
  rules: {
    id: number;
    source: string;
    repo: string;
    text: string;
    by: string;
    at: number;
    expires_at: number | null;
    forget_token: string | null;
  };
  flakes: { repo: string; test_hash: string; commit: string };
  spend: { token: string; usd: number; at: number };
}

/** Each entry takes the schema one version further. Never change one that has been released. */
export const migrations = (serial: RawBuilder<unknown>): RawBuilder<unknown>[][] => [
  [
    sql`create table runs (
      position ${serial} primary key, id text not null unique, state text not null,
      repo text, branch text, tag text, "commit" text, thread text, pr integer,
      created_at double precision not null, updated_at double precision not null,
      last_seq integer not null, shown_seq integer not null, epoch integer not null, take_token text,
      due_at double precision, woken_seq integer not null, later_at double precision)`,
    sql`create index runs_newest on runs (created_at, position)`,
    sql`create index runs_state on runs (state, created_at, position)`,
    sql`create index runs_repo on runs (repo, created_at, position)`,
    sql`create index runs_repo_state on runs (repo, state, created_at, position)`,
    sql`create index runs_tag on runs (repo, tag, created_at, position)`,
    sql`create index runs_pr on runs (repo, pr, created_at, position)`,
    sql`create index runs_commit on runs ("commit", repo, created_at, position)`,
    sql`create index runs_thread on runs (thread, created_at, position)`,
    sql`create index runs_due on runs (due_at, position) where due_at is not null`,
    sql`create index runs_unshown on runs (updated_at, position) where last_seq > shown_seq`,
    sql`create table events (
      run_id text not null references runs (id) on delete cascade, seq integer not null,
      key text not null, type text not null, data text not null, at double precision not null,
      primary key (run_id, seq), unique (run_id, key))`,
    sql`create table deliveries (
      id text primary key, run_id text not null, token text not null, at double precision not null)`,
    sql`create index deliveries_run on deliveries (run_id)`,
    sql`create table publishes (repo text primary key, run_id text not null)`,
    sql`create table marks (mark text primary key)`,
    sql`create table rules (
      id integer primary key, source text not null unique, repo text not null, text text not null,
      "by" text not null, at double precision not null, expires_at double precision, forget_token text)`,
    sql`create index rules_repo on rules (repo)`,
    sql`create table flakes (
      repo text not null, test_hash text not null, "commit" text not null, primary key (repo, test_hash, "commit"))`,
    sql`create table spend (token text primary key, usd double precision not null, at double precision not null)`,
    sql`create index spend_at on spend (at)`,
  ],
  [sql`alter table events add column format integer not null default 1`],
];
