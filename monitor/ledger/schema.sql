-- Format 2. Times are Unix milliseconds. An id is a hash of what it names, so that every process
-- and every reading order arrives at the same one. A seal is a hash of the rest of its row.
--
-- Format 1 had no seals and no summary. A file whose first page is destroyed is read with this
-- schema, whatever its format, so new tables go last, and new columns just before the seal, with a
-- default. salvage.go lists those columns.

-- Config folders. A standing one was found without a variable naming it, and its history counts
-- even after the folder is gone. Another machine's folder has that machine's name and a colon in
-- front, here and in sessions.project and readings.account.
CREATE TABLE accounts (
  id INTEGER PRIMARY KEY, dir TEXT NOT NULL UNIQUE, standing INTEGER NOT NULL,
  client TEXT NOT NULL DEFAULT 'claude', seal INTEGER
);

-- How far each transcript has been read. stamp is a hash of its size and time of change.
CREATE TABLE files (
  id INTEGER PRIMARY KEY, account INTEGER NOT NULL, stamp INTEGER NOT NULL, skipped INTEGER NOT NULL,
  place TEXT NOT NULL, seal INTEGER
);

-- project is the first folder of the session; of two claims to it, the lower rank wins.
CREATE TABLE sessions (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, project TEXT NOT NULL, rank INTEGER NOT NULL,
  last_at INTEGER NOT NULL, seal INTEGER
);

-- What a price depends on. band is the prompt's length in whole steps of 100,000 tokens.
CREATE TABLE classes (
  id INTEGER PRIMARY KEY, model TEXT NOT NULL, fast INTEGER NOT NULL, region TEXT NOT NULL, band INTEGER NOT NULL
);

-- One row for each response. Ids are random, so rows lie in the order of their arrival: a commit
-- then rewrites only the narrow index, not the whole table. A row that changes moves to the end, so
-- that a row id tells another machine what it has yet to copy. packed holds, as Go's signed varints,
--   session, at, class
--   cause: why it rewrote a cold cache, or 0; bits above the third are the marks of idle.go
--   input, output, cache_read, cache_write_5m, cache_write_1h, searches
--   partial: 1 while its output count is not final
--   rank, born: they order the claims of several files to it; see also claimCopied in row.go
-- and then accounts (the ids of the config folders that hold a copy), a zero byte and agent.
CREATE TABLE responses (id INTEGER NOT NULL UNIQUE, packed BLOB NOT NULL, seal INTEGER);

-- Sums of responses, kept in the same transaction, from which every report is made.
-- By quarter of an hour, which every time zone's midnight is a multiple of:
CREATE TABLE period_sums (
  at INTEGER NOT NULL, accounts TEXT NOT NULL, class INTEGER NOT NULL,
  requests INTEGER NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, cache_read INTEGER NOT NULL,
  cache_write_5m INTEGER NOT NULL, cache_write_1h INTEGER NOT NULL, searches INTEGER NOT NULL, partial INTEGER NOT NULL,
  PRIMARY KEY (at, accounts, class)
) WITHOUT ROWID;

-- By session and five minutes. A response with a cause has a row of its own, at its exact time.
CREATE TABLE session_sums (
  session INTEGER NOT NULL, accounts TEXT NOT NULL, class INTEGER NOT NULL, agent TEXT NOT NULL,
  at INTEGER NOT NULL, cause INTEGER NOT NULL,
  requests INTEGER NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, cache_read INTEGER NOT NULL,
  cache_write_5m INTEGER NOT NULL, cache_write_1h INTEGER NOT NULL, searches INTEGER NOT NULL, partial INTEGER NOT NULL,
  PRIMARY KEY (session, accounts, class, agent, at, cause)
) WITHOUT ROWID;

-- Readings of plan limits. resets_at is 0 when unknown. serial orders this machine's own by their
-- arrival, and is 0 for another's.
CREATE TABLE readings (
  at INTEGER NOT NULL, account TEXT NOT NULL, window TEXT NOT NULL, session TEXT NOT NULL,
  used REAL NOT NULL, resets_at INTEGER NOT NULL, serial INTEGER NOT NULL DEFAULT 0, seal INTEGER,
  PRIMARY KEY (at, account, window, session)
) WITHOUT ROWID;

-- One row of JSON, rewritten by every commit: what each table adds up to, and where the backup stands.
CREATE TABLE summary (id INTEGER PRIMARY KEY, json TEXT NOT NULL, seal INTEGER NOT NULL);

CREATE INDEX own_readings ON readings (serial) WHERE serial > 0;
