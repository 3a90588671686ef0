// Package review says what each turn of a session changed, what its tests said, and what is worth a
// look. It observes the session's Fold, and looks at the disk only for the top of its repository.
//
// When the tests turn green, all that the turn did to them since the failure is judged together, so a line that
// comes back or moves is no change. A rename, a new argument, a further assertion and the turn's own tests are
// harmless. A call that was refused raises nothing, and a command in a branch counts only with evidence that it
// ran.
//
// # Limits
//
//   - The transcript does not say whether `cat > file` made the file, or whether the target of `cp a.go src` is a
//     folder. A file that the session had not met counts as new, and a target with no extension as a folder.
//   - tests-edited says that an expectation changed unasked, and not that the new one is wrong.
//   - false-green knows English well, and the plainest phrase in eight other languages.
package review
