// Package ledger keeps the history of responses in SQLite. It counts each one once, whatever the
// files and the order in which they are read, and holds tokens but no dollars and no text.
//
// Claude Code deletes its transcripts, so the ledger soon is the only record. Every commit is
// therefore also added to a backup, and what is read is checked against seals. A ledger that fails
// a check is rebuilt before it answers. History is lost only when the same responses are damaged
// in both files and their transcripts are gone, and reports then say so.
//
// Several processes can use a ledger at once. Each operation holds a shared lock, and whatever
// replaces the ledger or its backup holds that lock alone.
//
// # The backup
//
// ledger.db.backup holds the same as the ledger, as lines that each have a checksum. If it has changed, the tray
// checks the whole ledger once a day and writes the backup afresh, and without a tray a command does that once a
// week. A new backup replaces the old only once it has been read back and holds all that the old one did. A damaged
// ledger is kept as ledger.db.damaged-*. A file that a newer Pitwall wrote is refused and left untouched.
//
// # Moved folders and other machines
//
// A config folder is known by the responses that it holds. It takes over the history of another path when the
// transcripts have left that path, it holds most of what that path should still have had, and it had next to no
// sessions of its own meanwhile. A folder that was moved with no transcript in it has nothing to be known by, so
// its history stays under the old path.
//
// A response that several machines hold counts once: as this machine's, or else as that of the first to send it. No
// machine can change what another recorded, and each passes on only its own history.
//
// # Changing the format
//
// schema.sql describes it. Raise format, teach salvage.go to read the old one, and add a dump of that to the tests.
// When a transcript comes to yield more than it did, raise readerRevision, and each is read once more.
package ledger
