// Package memory reads Claude Code's memory folders, and works out what it loads of their indexes.
// It never writes.
//
// The folder is that of the main repository's root, so subfolders and worktrees share it, unless
// autoMemoryDirectory moves it. Two of the rules changed with Claude Code 2.1.330, so the version of a session that
// loads the index decides. Settings that one session was given with --settings are not seen, and a project's
// autoMemoryDirectory is followed even where Claude Code would first ask for trust.
package memory
