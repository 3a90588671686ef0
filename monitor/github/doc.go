// Package github asks GitHub about the pull requests, checks and review threads of branches.
//
// Each repository and branch is polled once, however many sessions and clones share it. A poll costs one point of
// the quota, and one more for each further hundred checks or threads. When points run short, the fast polls slow
// down first. Retry-After and an exhausted quota are obeyed, also across restarts. What is already so when a branch
// is first seen is not news.
//
// # Limits
//
//   - A branch with more than 2,000 checks or threads is refused.
//   - Workflows with no jobs are looked for among a commit's last 100 check suites. A token that cannot read suites
//     misses them, and GitHub's overall state leaves them out too.
//   - It is tested against a local server that is held to GitHub's published schema, and not against github.com.
package github
