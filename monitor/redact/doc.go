// Package redact makes outside text safe to show and to store.
//
// The rules_*.go files define a secret once, for the display and for the mod's guard. The less surely a name means
// a secret, the more its value has to look like one: under "password" any literal is masked, under "token" a plain
// word is not, and under "key" only a long random value is. References, type names, placeholders, prose and what is
// public stay as they are. Only the secret is replaced, so every line keeps its number. Time grows in line with the
// text, also in JavaScript's backtracking engine.
//
// # Limits
//
//   - A secret with no known form, name or place cannot be told from other text, nor can one that a command has
//     encoded or cut apart.
//   - A plain word where code could stand is read as code, as in connect(password=swordfish).
//   - Lines from the middle of a certificate look just like those of a private key, and are masked.
//   - Claude Code's own copies of mentioned files and large outputs stay unmasked on the disk.
package redact
