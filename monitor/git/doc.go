// Package git reads working trees, and never changes them or runs what a repository names.
//
// Git runs after a Bash call or an edit, at a turn's end, when HEAD, the index or the branch's refs change, and
// while the CI tab shows. At rest it does not run, so a file that the user edits shows at the next of these. It
// takes no index lock, and runs no fsmonitor, hook, filter, signature check or lazy fetch that the repository
// configures. Filters in the user's own config, such as Git LFS, still run.
//
// # Limits
//
//   - Changes inside a submodule do not count in the tree around it, though a moved submodule commit does.
//   - With a filter that only the repository configures, such as git-crypt, a file that was merely touched can
//     count as modified.
package git
