package state

// Repo is a branch that a live session works on, with its pull request and checks.
type Repo struct {
	Root   string `json:"root"`
	Branch string `json:"branch"`
}

// SessionGit is a session's working tree.
type SessionGit struct {
	Root string `json:"root"`
}
