// Package devserver knows what listens in each session's project, and runs the dev servers that the
// user starts.
//
// A server gets Pitwall's environment. The login shell runs it only when the package manager is not found
// otherwise, as with nvm. It outlives its session, and ends with Pitwall. Stop leaves a daemon that has left both
// the tree and its process group, such as a database, since others may use it. On Windows it leaves any process
// whose parent has ended.
package devserver
